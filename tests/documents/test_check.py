"""`unnegate check`, with scripted answers."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from unnegate.rewriting import answers

BAD, GOOD = "It is not safe.\n", "It is unsafe.\n"
pytestmark = pytest.mark.usefixtures("asked")


def make(files):
    for name, content in (dict.fromkeys(files, BAD) if isinstance(files, list) else files).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture
def found(cli):
    def found(*arguments):
        return [json.loads(line) for line in cli("check", "--json", *arguments).stdout.splitlines()]

    return found


@pytest.fixture
def files(found):
    return lambda *arguments: [each["file"] for each in found(*arguments)]


def test_an_edit_is_shown_in_its_line(cli):
    make({"a.md": "# Hi\n\n- 中 It is not\n  safe now.\n", "b.md": GOOD})
    result = cli("check")
    assert result.stdout.splitlines() == [
        "a.md:3:11: not safe now → unsafe now",
        "  3 | - 中 It is not",
        "    |            ^^^",
        "  4 |   safe now.",
        "    |   ^^^^^^^^",
    ]
    assert (result.exit_code, result.stderr) == (1, "1 edit in 2 files, 0 negations left\n")
    assert cli("check", "b.md").exit_code == 0


def test_a_long_line_is_clipped_and_a_control_character_is_not_passed_on(cli):
    make({"a.md": f"{'Go on. ' * 500}It is not safe. \x1b[2J {'Go on. ' * 500}"})
    shown = cli("check").stdout
    assert len(shown) < 500 and "\x1b" not in shown


def test_json_gives_the_place_of_the_old_words(found):
    make({"a.md": "\ufeff😀 It does not\r\nsupport Java."})
    place = {"file": "a.md", "line": 1, "column": 6, "end_line": 2, "end_column": 8}
    edit = {"old": "does not\r\nsupport", "new": "lacks\r\nsupport for", "confidence": 0.97}
    assert found() == [place | edit]


def test_github_annotations_are_escaped(cli):
    make(["a,b.md"])
    assert cli("check", "--github").stdout == (
        "::warning file=a%2Cb.md,line=1,endLine=1,col=7,endColumn=14,title=unnegate::"
        "not safe → unsafe\n"
    )


def test_all_adds_the_negations_that_need_a_person(cli, found):
    make({"a.md": 'It is not red. "It is not blue."\n<!-- unnegate off -->\nIt is not green.'})
    assert [(each["column"], each["old"], each["new"]) for each in found("--all")] == [
        (7, "not", None)
    ]
    assert (found(), cli("check", "--all").exit_code) == ([], 0)


def test_what_was_not_read_is_counted_and_explained(cli):
    make({"a.rst": f".. custom::\n\n   {BAD}", "b.docx": BAD})
    assert "1 block skipped (see --explain), 1 file not read (.docx)" in cli("check").stderr
    assert "a.rst:1:1: skipped the content of" in cli("check", "--explain").stderr


def test_folders_are_searched_as_git_sees_them(files, monkeypatch):
    ignored = ["build/a.md", "docs/a.tmp.md", "docs/sub/b.md", "private.md", "node_modules/a.md"]
    others = ["a.py", "a.json", "requirements.txt", "CMakeLists.txt", "LICENSE.md", "env/a.md"]
    wanted = [
        ".github/a.md",
        "docs/a.rst",
        "docs/keep.tmp.md",
        "docs/sub/a.html",
        "notice-board.md",
    ]
    make(ignored + others + wanted)
    make(
        {".gitignore": "/build/\r\n*.tmp.md\r\n!\r\n", "docs/.gitignore": "!keep.tmp.md\nsub/b.md"}
    )
    make({".git/info/exclude": "private.md", "env/pyvenv.cfg": ""})
    Path("docs/loop").symlink_to("..")
    assert files() == wanted
    assert files("build", "private.md", "./private.md") == ["build/a.md", "private.md"]
    assert files("--only-known", *others[:-1], "docs/a.rst") == ["docs/a.rst"]
    monkeypatch.chdir("docs")
    assert files() == ["a.rst", "keep.tmp.md", "sub/a.html"]


def test_outside_a_repository_the_current_folder_is_the_top(files):
    make({".gitignore": "build/", "docs/build/a.md": BAD, "docs/a.md": BAD})
    assert files() == files("docs") == ["docs/a.md"]


@pytest.mark.parametrize(
    ("name", "head"), [("unnegate.toml", ""), ("pyproject.toml", "[tool.unnegate]")]
)
def test_the_nearest_settings_hold(cli, files, monkeypatch, name, head):
    make({name: f'{head}\nexclude = ["old/"]\nkeep = ["IS NOT safe"]\nformats."*.tpl" = "html"'})
    make({"sure/unnegate.toml": "min-confidence = 0.99", "new/pyproject.toml": "[project]"})
    make({"new/a.md": "It is not\nsafe.", "sure/a.md": BAD})
    make(dict.fromkeys(["old/a.md", "new/b.tpl"], "It is not valid."))
    assert files() == ["new/b.tpl"]
    assert files("--min-confidence", "0.9") == ["new/b.tpl", "sure/a.md"]
    assert cli("rewrite", "--check", "-i", "new/a.md").exit_code == 0
    monkeypatch.chdir("new")
    assert "1 path excluded" in cli("check", "../old/a.md").stderr


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ("exlude = []", "unknown setting 'exlude'"),
        ('keep = "a"', "list of strings"),
        ("min-confidence = 95", "from 0 to 1"),
        ('formats.a = "word"', "one of markdown"),
        ("keep = [", "unnegate.toml"),
    ],
)
def test_bad_settings_are_named(cli, settings, fault):
    make({"unnegate.toml": settings, "a.md": BAD})
    result = cli("check", "--fix")
    assert (result.exit_code, fault in result.stderr, Path("a.md").read_text()) == (2, True, BAD)


def test_fix_goes_on_past_a_file_that_cannot_be_read(cli):
    make({"a.md": b"caf\xe9", "b.md": BAD.encode("utf-16"), "en.json": "{", "z.md": BAD})
    result = cli("check", "--fix")
    assert result.exit_code == 2 and "a.md is not UTF-8" in result.stderr
    assert Path("b.md").read_bytes() == GOOD.encode("utf-16") and Path("z.md").read_text() == GOOD
    make(["z.md"])
    assert cli("check", "--fix", "z.md").exit_code == 0


@pytest.mark.parametrize("end", ["q\n", ""])
def test_interactive_asks_about_each_edit(cli, end):
    make({"a.md": BAD * 4, "b.md": BAD})
    result = cli("check", "--fix", "--interactive", input=f"y\nwhat\nn\ne\nrisky\n{end}")
    assert Path("a.md").read_text() == f"{GOOD}{BAD}It is risky.\n{BAD}"
    assert (result.exit_code, Path("b.md").read_text()) == (1, BAD)


def test_words_that_would_break_a_file_are_asked_for_again(cli):
    make({"en.json": '{"a": "It is not safe."}'})
    cli("check", "--fix", "--interactive", input='e\n"risky"\ne\nrisky\n')
    assert Path("en.json").read_text() == '{"a": "It is risky."}'


@pytest.mark.parametrize("command", ["check --diff", "rewrite --diff -i"])
@pytest.mark.parametrize(
    ("name", "end"), [("my notes.md", "\n"), ("a.md", "\r"), ("a.md", "\r\n"), ('é"\t.md', "\n")]
)
def test_patch_applies_the_diff(cli, command, name, end):
    make({name: f"Hi.{end}{end}It is not safe.{end}Bye."})
    diff = cli(*command.split(), Path(name).absolute()).stdout_bytes
    subprocess.run(["patch", "-p0", "--batch"], input=diff, check=True, capture_output=True)
    assert Path(name).read_bytes() == f"Hi.{end}{end}It is unsafe.{end}Bye.".encode()


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("analyze docs/a.md", "-i docs/a.md"),
        ("interpret Fine. docs/a.md", "-i docs/a.md"),
        ("rewrite --check docs/a.md", "-i docs/a.md"),
        ("rewrite --check .", "unnegate check ."),
        ("rewrite --check -i docs", "unnegate check"),
        ("check gone.md", "gone.md"),
        ("check a.json", "--format locale"),
        ("check --interactive", "--fix"),
        ("check --fix --interactive --diff", "leave out --diff"),
        ("check --fix -", "unnegate rewrite"),
    ],
)
def test_a_mistaken_command_says_what_to_type(cli, command, advice):
    make(["docs/a.md", "a.json"])
    result = cli(*command.split())
    assert (result.exit_code, result.stdout, advice in result.stderr) == (2, "", True)


class TestCache:
    def test_only_new_sentences_are_asked_about(self, cli, asked, found):
        make({"a.md": f"{BAD}Run `a`. `b` is not red.", "b.md": BAD})
        first = found("--all")
        make({"c.md": "`c` is not red. It is not valid."})
        assert found("--all")[:3] == first
        assert asked == ["It is not safe.", "X1 is not red.", "It is not valid."]
        found("--no-cache", "b.md")
        assert "answers" in cli("models", "clear").stderr
        found("b.md")
        assert asked[3:] == ["It is not safe."] * 2

    def test_a_second_run_loads_no_model(self, found):
        make(["a.md"])
        first = found()
        script = (
            "import sys; from unnegate.cli import app\n"
            "app(['check', '--json'], standalone_mode=False)\n"
            "assert not {'spacy', 'ctranslate2', 'numpy'} & sys.modules.keys()"
        )
        again = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
        assert [json.loads(again.stdout)] == first

    def test_the_key_follows_the_model_and_the_code(self, monkeypatch, tmp_path):
        monkeypatch.setattr(answers, "_PACKAGE", tmp_path)
        seen = {answers.signature("mine", None, "cpu")}
        for name in ("interpretation/standards.py", "generator/packaged/a", "mine/model.bin"):
            for content in ("a", "b"):
                make({name: content})
                seen.add(answers.signature("mine", None, "cpu"))
        assert len(seen) == 7

    def test_it_is_bounded(self, cli, monkeypatch):
        monkeypatch.setattr(answers, "MAX_BYTES", 60_000)
        make({"a.md": " ".join(f"Door {number} is not red." for number in range(300))})
        cli("check")
        assert 20_000 < answers.Answers("").path.stat().st_size <= 60_000

    def test_a_damaged_cache_costs_no_result(self, cli):
        make({"a.md": BAD, str(answers.Answers("").path): "damaged" * 100})
        result = cli("check")
        assert result.exit_code == 1 and result.stderr.count("cannot be used") == 1
