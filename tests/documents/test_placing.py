"""How edits are placed in a document."""

import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from unnegate import Unnegator


@pytest.mark.parametrize(
    "document",
    [
        "It is {}.",
        "\ufeffIt is {}.\r\n\r\nFine.  \r\n",
        "It is {}.\rFine.\r",
        "**It is {}.**",
        "It is *{}*, I _think_.",
        "It is <b>{}</b>.",
        "- [ ] It is {}.\n  1. It is {}.\n",
        "-\tA list.\n\n\tIt is {}.",
        "The `not` flag is {}; see [this](http://x.org/a_(not)) or https://x.org/not-so.",
        "Tom &amp; Ann\\'s car is {}.[^1]\n\n[^1]: It is {}.",
        'She said "go", but it is {}.',
        "The boys' 12\" knife from the '90s is {}.",
        "| a | b |\n|---|---|\n| It is {}. | A \\| B is {}. |\n",
        "> [!WARNING]\n> It is {}.",
        "---\n\nIt is {}.\n\n---\n",
        "It   is\xa0{}  today.",
        "It is {} in these cases:\n\n- rain",
        "it is {}",
    ],
)
def test_only_the_edited_words_change(rewrite, document):
    result = rewrite(document.replace("{}", "not safe"))
    assert result.text == document.replace("{}", "unsafe")
    assert (len(result.changes), result.left) == (document.count("{}"), [])


@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("It is not\nsafe to go.", "It is unsafe\nto go."),
        ("- It is not\r\n  safe.", "- It is\r\n  unsafe."),
        ("It does not\nsupport Java.", "It lacks\nsupport for Java."),
        ("It does not support **Java**.", "It lacks support for **Java**."),
        ("It does not support `not`.", "It lacks support for `not`."),
        ("It does not have [a lid](lid.md).", "It lacks [a lid](lid.md)."),
        ("**Do not touch** the wire.", "**Avoid touching** the wire."),
        ("The door is not open and it is not safe.", "The door is closed and it is unsafe."),
        ("It is not red and it is not safe.", "It is not red and it is unsafe."),
    ],
)
def test_edits_keep_markup_and_line_breaks(rewrite, document, expected):
    assert rewrite(document).text == expected


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        ("It is **not** safe.", "markup"),
        ("It is not *safe*.", "markup"),
        ("It is not [safe](a.md).", "link"),
        ("See [why it is not safe](a.md).", "link"),
        ("See [it is not safe].\n\n[it is not safe]: a.md", "link"),
        ("It is ~~not~~ safe.", "struck"),
        ("It is <del>very</del> not safe.", "struck"),
        ("It is not safe ![for](a.png) us.", "image"),
        ("It is not  \nsafe.", "forced line break"),
        ("The value is not `a`.", "code"),
        ("It is not safe-\nguarded.", "broken"),
        ("It is not bold.", "markup"),
        ("Not over 5 people came.", "start of a line"),
        ("# It is not safe", "heading"),
        ("It is not safe\n===", "heading"),
        ("> It is fine.\nIt is not safe.", "quotation"),
        ("<blockquote>\n\nIt is not safe.\n\n</blockquote>", "quotation"),
        ("He said <q>it is not safe</q>.", "quotation"),
        ('He said, "Stop. It is not safe. Go."', "quotation"),
        ("He said, “It is “very” not safe.”", "quotation"),
        ("He said, 'The boys' ball is not safe.'", "quotation"),
        ("He said, ‘I think it’s not safe’.", "quotation"),
        ("He said , `` It is not safe . ''", "quotation"),
        ("He said, &quot;It is not safe.&quot;", "quotation"),
        ('"It is not safe.\n\n"Go home."', "quotation"),
        ("“Listen.\n\nIt is not safe.\n\nGo home.”", "quotation"),
        ('It is not safe," he said.', "quotation"),
        ("Do not touch:\n\n- wires\n- pipes", "lead into"),
        ("It is not safe to:\n\n- swim", "lead into"),
        ("It does not have\n\n```\nmake\n```", "incomplete"),
        ("It is not safe\n\nto say so.", "incomplete"),
        ("| a |\n|---|\n| It is not safe |", "incomplete"),
        ("It is not safe" + " and very cold" * 80 + ".", "long"),
    ],
    ids=lambda value: value[:40],
)
def test_a_negation_is_left_where_an_edit_could_do_harm(rewrite, document, reason):
    result = rewrite(document)
    assert result.text == document
    assert [reason in left.reason for left in result.left] == [True]


@pytest.mark.parametrize(
    "document",
    [
        "",
        "---\ntitle: It is not safe.\n---\n",
        "\ufeff+++\r\nnote = It is not safe.\r\n+++\r\n",
        "```\nIt is not safe.\n```",
        "~~~\n\nIt is not safe.",
        "- a\n\n      It is not safe.",
        "Run ``a ` it is not safe.`` now.",
        "Run <code>it is not safe</code> now.",
        "A <!-- It is not safe. --> note.",
        '![It is not safe.](a.png) and [b](b.md "It is not safe.")',
        "$$\n\nIt is not safe.\n\n$$",
        "{% highlight text %}\n\nIt is not safe.\n\n{% endhighlight %}",
    ],
)
def test_what_is_not_prose_is_not_read(rewrite, document):
    result = rewrite(document)
    assert (result.text, result.changes, result.left) == (document, [], [])


@pytest.mark.parametrize(
    "block",
    [
        "{% raw %}{{ x }}{% endraw %}",
        "{% highlight text %}It is not safe.{% endhighlight %}",
        "{{< highlight text >}}It is not safe.{{< /highlight >}}",
        "{{< highlight text >}}\n\nIt is not safe.\n\n{{< /highlight >}}",
        "{% highlight text %}\n{% raw %}\nIt is not safe.\n{% endraw %}\n{% endhighlight %}",
        "{% raw %}",
        "{% endhighlight %}",
        "$$ a = b\n$$",
        "$$\na = b $$",
        "Let $$ a = b\n$$",
        "$$ is the process.",
        "$$",
        "```\n$$\n```",
    ],
)
def test_an_odd_formula_or_template_tag_leaves_the_rest_as_it_is(rewrite, block):
    code = "{% highlight sh %}\n\nIt is not safe.\n\n{% endhighlight %}\n\n$$\nIt is not safe.\n$$"
    result = rewrite(f"{block}\n\nIt is not safe.\n\n{code}\n\nIt is not safe.")
    assert result.text == f"{block}\n\nIt is unsafe.\n\n{code}\n\nIt is unsafe."


def test_a_quotation_that_never_opened_reaches_back_to_the_start(rewrite):
    result = rewrite("It is not safe. " + "Go on.” " * 1500)
    assert [left.reason for left in result.left] == ["it is in a quotation"]


def test_an_indent_in_plain_text_is_code_only_if_it_reads_like_code(rewrite):
    document = "    It is\nnot safe.\n\n    It is not safe.\n\n    assert it is not safe\n"
    expected = document.replace("not safe.", "unsafe.")
    assert rewrite(document, markdown=False).text == expected


def test_places_are_those_of_the_original(rewrite):
    result = rewrite("Hi.\r\n\r\n- `a` is not open and *it* is not safe,\r\n  and is not red.")
    changes = [(c.line, c.column, c.old, c.new) for c in result.changes]
    assert changes == [(3, 10, "not open", "closed"), (3, 31, "not safe", "unsafe")]
    assert [(left.line, left.column, left.cue) for left in result.left] == [(4, 10, "not")]


GAPS = [" "] * 8 + ["\n", "\r\n", "\n  ", "  \n", "\n\n", "\n> ", "\n- ", " - ", " 1. ", " | "]
MARKS = ["{}"] * 8 + ["*{}*", "**{}", "{}**", "_{}_", "`{}`", "[{}", "{}](u)", "<i>{}</i>", "{}\\"]


@st.composite
def documents(draw):
    words = draw(
        st.sampled_from(["It is not safe here.", "It does not support Java.", "Do not touch it."])
    ).split()
    return "".join(
        draw(st.sampled_from(MARKS)).format(word) + draw(st.sampled_from(GAPS)) for word in words
    )


def structure(document):
    tokens = MarkdownIt().enable("table").parse(document)
    flat = [each for token in tokens for each in token.children or [token]]
    return [(t.type, t.content, t.attrs) for t in flat if t.type not in ("text", "softbreak")]


@settings(max_examples=300)
@given(documents())
def test_a_rewrite_keeps_the_structure_and_the_lines(rewrite, document):
    result = rewrite(document)
    assert structure(result.text) == structure(document)
    assert [result.text.count(end) for end in "\r\n"] == [document.count(end) for end in "\r\n"]
    assert (result.text != document) == bool(result.changes)


@pytest.mark.usefixtures("asked")
class TestCommand:
    BEFORE = (
        "\ufeff# Notes\r\n\r\nThe file is not valid.\r\n\r\n> It is not so.\r\n\r\nEnd".encode()
    )

    @pytest.fixture
    def path(self, tmp_path):
        (tmp_path / "in.md").write_bytes(self.BEFORE)
        return tmp_path / "in.md"

    @pytest.fixture
    def after(self, cli, path):
        return cli("rewrite", "-i", path).stdout_bytes

    def test_only_the_negation_changes(self, cli, path):
        result = cli("rewrite", "-i", "in.md", "--explain")
        assert result.stdout_bytes == self.BEFORE.replace(b"not valid", b"invalid")
        assert result.stderr.splitlines() == [
            "in.md:5:9: left not: it is in a quotation",
            "1 negation changed, 1 left",
        ]
        assert path.read_bytes() == self.BEFORE

    def test_check_fails_until_the_file_is_rewritten(self, cli, path, after):
        result = cli("rewrite", "--check", "-i", "in.md")
        assert (result.exit_code, result.stdout) == (1, "in.md:3:13: not valid → invalid\n")
        path.chmod(0o640)
        mode = path.stat().st_mode
        assert cli("rewrite", "--in-place", "-i", path).stdout == ""
        assert (path.read_bytes(), path.stat().st_mode) == (after, mode)
        assert cli("rewrite", "--check", "-i", path).exit_code == 0

    def test_the_diff_is_a_patch(self, cli, path):
        path.write_bytes(self.BEFORE.replace(b"End", b"The key is not valid."))
        expected = cli("rewrite", "-i", path).stdout_bytes
        patch = cli("rewrite", "--diff", "-i", "in.md").stdout_bytes
        subprocess.run(["git", "apply", "-p0"], input=patch, check=True, capture_output=True)
        assert path.read_bytes() == expected and expected.count(b"invalid") == 2

    def test_an_output_may_have_the_extension_of_its_format(self, cli):
        cli("rewrite", "<p>It is not safe.", "--format", "html", "-o", "out.html")
        assert Path("out.html").read_text() == "<p>It is unsafe.\n"

    def test_the_encoding_is_kept(self, cli):
        text = "The café’s file is not valid.\n"
        result = cli("rewrite", "--encoding", "cp1252", input=text.encode("cp1252"))
        assert result.stdout_bytes == text.replace("not valid", "invalid").encode("cp1252")

    def test_ctrl_c_leaves_a_whole_document_with_the_finished_edits(self, cli, monkeypatch):
        steps = Unnegator.rewrite_all

        def interrupted(*arguments, **options):
            yield next(steps(*arguments, **options))
            raise KeyboardInterrupt

        monkeypatch.setattr("unnegate.rewriting.drafts._BATCH", 1)
        monkeypatch.setattr(Unnegator, "rewrite_all", interrupted)
        result = cli("rewrite", "The file is not valid. The key is not valid.")
        assert result.exit_code == 130
        assert result.stdout == "The file is invalid. The key is not valid.\n"
        Path("out.md").write_text("old")
        told = cli("rewrite", "The file is not valid. The key is not valid.", "-o", "out.md").stderr
        assert "out.partial.md" in told and Path("out.md").read_text() == "old"
        assert Path("out.partial.md").read_text() == result.stdout
