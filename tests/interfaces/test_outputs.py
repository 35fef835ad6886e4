"""No command loses what a file held."""

import csv
import errno
import gzip
import json
import os
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.corpus.store import BUNDLED
from unnegate.formats import output
from unnegate.formats.output import OutputError, together, write_file, writing
from unnegate.generator.baseline.settings import WEIGHTS

PROGRAM = [sys.executable, "-m", "unnegate"]
FINE = '{"text": "Fine."}\n'
FULL = OSError(errno.ENOSPC, "No space left on device")
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes or links")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def study(cli):
    """A project, study.db, with a labeller and one task to rewrite."""
    cli("analyze", "The seller didn't ship the right parts.", "-o", "records.jsonl")
    cli("annotate", "create", "study.db", "records.jsonl")
    assert cli("annotate", "invite", "study.db", "writer", "--model").exit_code == 0


def snapshot():
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def refused(cli, arguments, message):
    before, result = snapshot(), cli(*arguments.split())
    assert result.exit_code == 2 and message in result.stderr, (arguments, result.stderr)
    assert snapshot() == before


WRITERS = [
    "analyze Fine. -o",
    "interpret Fine. --json -o",
    "rewrite Fine. -o",
    "corpus stats records.jsonl -o",
    "corpus export records.jsonl -o",
    "evaluate records.jsonl --sheet",
    "annotate tasks study.db writer -o",
    "annotate answers study.db -o",
    "annotate export study.db -o",
]


@pytest.mark.parametrize("command", WRITERS)
def test_no_command_writes_over_work_or_under_a_false_name(cli, study, command):
    Path("mined/.work").mkdir(parents=True)
    Path("mined/.work/manifest.json").write_text("{}")
    Path("answers.txt").write_text('{"task": "5b1f0c7e92ad", "correctness": 4}\n')
    Path("half.txt").write_bytes(b'{"task": "5b1f0c7e92ad", "slots": [{"fill": "caf\xe9')
    Path("link").symlink_to("study.db")
    for target, message in {
        "study.db": "would overwrite",
        "link": "would overwrite",
        "study.db-wal": "journal",
        "study.db-shm": "journal",
        "study.db-journal": "journal",
        "mined/all.jsonl": "results of mining",
        "mined/.work/manifest.json": "results of mining",
        "answers.txt": "holds answers",
        "half.txt": "holds answers",
        "x.xlsx": "as a .xlsx file",
        "x.parquet": "as a .parquet file",
        "x.jsonl.bz2": "as a .bz2 file",
    }.items():
        refused(cli, f"{command} {target}", message)


@pytest.mark.parametrize(
    "arguments",
    ["analyze Fine. -o x.html", "analyze Fine. --json -o x.csv", "rewrite Fine. -o x.csv"],
)
def test_a_name_that_promises_another_format_is_refused(cli, arguments):
    refused(cli, arguments, "the output is")


def test_a_file_of_tasks_is_replaced_unless_it_has_answers_to_import(cli, study):
    export, path = "annotate tasks study.db writer -o tasks.jsonl", Path("tasks.jsonl")
    assert cli(*export.split()).exit_code == cli(*export.split()).exit_code == 0
    path.write_text(json.dumps(json.loads(path.read_text()) | {"slots": ["invalid"] * 2}))
    refused(cli, export, "not yet imported")
    cli("annotate", "import", "study.db", path)
    assert cli(*export.split()).exit_code == 0 and path.read_text() == ""


def test_exported_answers_are_replaced_after_a_correction(cli, study):
    task = json.loads(cli("annotate", "tasks", "study.db", "writer").stdout)
    for mark in ("invalid", "not specified"):
        cli("annotate", "import", "study.db", "-", input=json.dumps(task | {"slots": [mark] * 2}))
        assert cli("annotate", "answers", "study.db", "-o", "all.jsonl").exit_code == 0
        assert mark in Path("all.jsonl").read_text()


@pytest.fixture
def rows():
    with gzip.open(BUNDLED, "rt", encoding="utf-8") as bundled:
        Path("rows.jsonl").write_text("".join(next(bundled) for _ in range(60)), "utf-8")


def fail_once(monkeypatch, owner, name, error, call):
    """Make a function raise an error in place of its call of this number."""
    real, calls = getattr(owner, name), count(1)

    def failing(*arguments):
        if next(calls) == call:
            raise error
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)


@pytest.mark.parametrize("error", [FULL, KeyboardInterrupt()])
@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("split --test 0 --dev 2 --format jsonl", 3),
        ("split --test 0 --dev 2 --format parallel", 6),
        ("export --format parallel", 2),
    ],
)
def test_files_that_belong_together_are_all_old_after_a_failure(
    cli, rows, monkeypatch, command, files, error
):
    arguments = f"corpus {command} rows.jsonl -o data".split()
    assert cli(*arguments).exit_code == 0
    Path("rows.jsonl").write_bytes(b"".join(Path("rows.jsonl").read_bytes().splitlines(True)[:30]))
    before = snapshot()
    fail_once(monkeypatch, os, "fsync", error, call=files)
    assert cli(*arguments).exit_code in (2, 130) and snapshot() == before
    assert cli(*arguments).exit_code == 0 and snapshot() != before


@posix
@pytest.mark.parametrize(
    ("owner", "step", "call", "error", "content"),
    [
        (output, "_copy", 2, FULL, b"old"),
        (output, "_copy", 4, KeyboardInterrupt(), b"newer"),
        (Path, "replace", 2, KeyboardInterrupt(), b"newer"),
        (Path, "replace", 1, OSError(errno.EBUSY, "mounted"), b"newer"),
    ],
)
def test_a_fault_while_files_take_their_places_leaves_no_mixture(
    monkeypatch, owner, step, call, error, content
):
    paths = list(map(Path, "abcd"))
    for path in paths:
        path.write_text("old")
    for name in "cd":
        Path(f"{name}.link").hardlink_to(name)
    fail_once(monkeypatch, owner, step, error, call)
    with suppress(OutputError, KeyboardInterrupt), together():
        for path in paths:
            write_file(path, "newer")
    assert {path.read_bytes() for path in Path().glob("[a-d]*")} == {content}


@pytest.mark.parametrize(("format", "name"), [("jsonl", "test.jsonl"), ("parallel", "dev.tgt")])
def test_a_split_replaces_only_its_own_files(cli, rows, format, name):
    split = f"corpus split rows.jsonl --test 0 --dev 2 --format {format} -o"
    assert cli(*split.split(), "data").exit_code == 0
    assert cli(*split.split(), "data", "--seed", 1).exit_code == 0
    Path("own").mkdir()
    for folder in ("data", "own"):
        Path(folder, name).write_text("mine")
        refused(cli, f"{split} {folder}", name)


@pytest.mark.parametrize(
    ("command", "name"),
    [("train baseline --epochs 1 --width 8", WEIGHTS), ("mine a.txt", "all.jsonl.previous")],
)
def test_a_folder_keeps_the_files_that_it_had(cli, command, name):
    Path("a.txt").write_text("It is not red.")
    Path("own").mkdir()
    Path("own", name).write_text("mine")
    refused(cli, f"{command} -o own", f"already holds {name}")


@pytest.mark.parametrize("extension", [".jsonl", ".csv", ".jsonl.gz"])
def test_a_bad_line_spares_the_older_file_and_names_the_finished_part(cli, extension):
    Path("in.jsonl").write_text(FINE + "{oops\n")
    Path(f"out{extension}").write_text("old")
    for name in (f"out.partial{extension}", f"out.partial2{extension}"):
        result = cli("analyze", "-i", "in.jsonl", "-o", f"out{extension}")
        assert result.exit_code == 2 and name in result.stderr
        (record,) = map(json.loads, cli("analyze", "-i", name, "--json").stdout.splitlines())
        assert record["text"] == "Fine." and Path(f"out{extension}").read_text() == "old"


@posix
def test_a_full_disk_spares_the_older_file_and_keeps_whole_records():
    import resource

    Path("in.jsonl").write_text(FINE * 5000)
    Path("out.jsonl").write_text("old")
    done = subprocess.run(
        [*PROGRAM, "analyze", "-i", "in.jsonl", "-o", "out.jsonl"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (80_000, 80_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and done.stderr.startswith("Error: cannot write out.jsonl: ")
    assert "out.partial.jsonl" in done.stderr and Path("out.jsonl").read_text() == "old"
    assert len(list(map(json.loads, Path("out.partial.jsonl").read_text().splitlines()))) == 2000


@posix
def test_ctrl_c_spares_the_older_file():
    Path("out.jsonl").write_text("old")
    with subprocess.Popen(
        [*PROGRAM, "analyze", "-o", "out.jsonl"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        # More than a pipe holds, so this returns only once batches are done.
        print(FINE * 20_000, file=process.stdin, flush=True)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130 and "out.partial.jsonl" in process.stderr.read()
    assert Path("out.jsonl").read_text() == "old"
    assert all(map(json.loads, lines := Path("out.partial.jsonl").read_text().splitlines()))
    assert len(lines) >= 1000


@posix
def test_pipes_and_devices_are_written_through(cli, study):
    os.mkfifo("pipe")
    with subprocess.Popen(["cat", "pipe"], stdout=subprocess.PIPE) as reader:
        assert cli("corpus", "export", "records.jsonl", "-o", "pipe").exit_code == 0
        assert b"The seller" in reader.stdout.read() and Path("pipe").is_fifo()
    with Path("log").open("a") as log:
        print("first", file=log, flush=True)
        subprocess.run([*PROGRAM, "analyze", "Fine.", "-o", "/dev/stdout"], stdout=log, check=True)
    assert Path("log").read_text().startswith("first\nFine.")


@posix
@given(st.binary(), st.binary(), st.booleans())
def test_a_replaced_file_keeps_its_links_owner_and_mode(tmp_path_factory, old, new, linked):
    folder = tmp_path_factory.mktemp("links")
    path, soft, hard = (folder / name for name in ("file", "soft", "hard"))
    path.write_bytes(old)
    path.chmod(0o640)
    if os.geteuid() == 0:
        os.chown(path, 1234, 2345)
    soft.symlink_to(path)
    if linked:
        hard.hardlink_to(path)
    before = path.stat()
    with pytest.raises(KeyboardInterrupt), writing(soft) as stream:
        stream.write("half")
        raise KeyboardInterrupt
    assert path.read_bytes() == old
    write_file(soft, new)
    assert soft.is_symlink() and [each.read_bytes() for each in folder.iterdir()] == [new] * (
        2 + linked
    )
    after = path.stat()
    assert (after.st_mode, after.st_uid, after.st_gid) == (0o100640, before.st_uid, before.st_gid)


@posix
@pytest.mark.parametrize(
    ("mark", "codec", "named"),
    [
        ("\ufeff", "utf-16-be", "utf-16"),
        ("\ufeff", "utf-16-le", "utf-8"),
        ("", "utf-8", "utf-8-sig"),
        ("\ufeff", "utf-8", "utf-8-sig"),
        ("", "cp1252", "cp1252"),
    ],
)
def test_editing_in_place_keeps_the_encoding_and_takes_a_file_once(cli, mark, codec, named):
    text = mark + "Café.\r\n\r\nThe cause is {}.\r\n"
    Path("a.md").write_bytes(text.format("not known").encode(codec))
    Path("soft.md").symlink_to("a.md")
    Path("hard.md").hardlink_to("a.md")
    files = [f"-i{name}.md" for name in ("soft", "a", "a", "hard")]
    assert cli("rewrite", *files, "--in-place", "--encoding", named).exit_code == 0
    assert list(snapshot().values()) == [text.format("unknown").encode(codec)] * 3


def test_a_table_has_a_column_for_every_field_and_a_mark_for_excel(cli):
    Path("in.jsonl").write_text(FINE * 1500 + '{"text": "Café.", "tag": "late"}\n', "utf-8")
    assert cli("analyze", "-i", "in.jsonl", "-o", "out.csv").exit_code == 0
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbftext,tag,negations,")
    with Path("out.csv").open(encoding="utf-8-sig") as file:
        assert [row["tag"] for row in csv.DictReader(file)] == [""] * 1500 + ["late"]


@posix
@pytest.mark.parametrize(
    "arguments",
    [
        "analyze -i a.txt --csv",
        "analyze -i a.txt --json",
        "rewrite -i a.txt",
        "rewrite -i a.txt --diff",
        "analyze -i \x1b]0;gone\x07",
    ],
)
def test_a_terminal_gets_no_control_character(arguments):
    words = "The cause is not known.\n\n" * ("--diff" in arguments)
    Path("a.txt").write_text(f"{words}Red \x1b[2J \x9b2J \x07 \x08.\n", "utf-8")
    screen, terminal = os.openpty()
    environment = os.environ | {"TERM": "dumb"}
    subprocess.run(
        [*PROGRAM, *arguments.split()], stdout=terminal, stderr=terminal, env=environment
    )
    # A terminal passes its output on in pieces, so a mark of our own shows where it ends.
    os.write(terminal, b"THE END")
    shown = b""
    while not shown.endswith(b"THE END"):
        shown += os.read(screen, 10_000)
    shown = shown.decode()
    os.close(screen)
    os.close(terminal)
    assert ("2J" in shown or "gone" in shown) and not set(shown) & set("\x1b\x9b\x07\x08")


def test_a_file_named_json_is_json(cli, study):
    for command in (
        "analyze Fine. Good.",
        "analyze Fine. --json",
        "corpus export records.jsonl",
        "annotate export study.db",
        "annotate tasks study.db writer",
        "annotate answers study.db",
    ):
        assert cli(*command.split(), "-o", "out.json").exit_code == 0
        assert cli(*command.split(), "-o", "out.jsonl").exit_code == 0
        lines = Path("out.jsonl").read_text("utf-8").splitlines()
        assert json.loads(Path("out.json").read_bytes()) == list(map(json.loads, lines))


def test_the_finished_part_of_a_json_file_is_json(cli):
    Path("bad.jsonl").write_text("{oops\n")
    assert cli("analyze", "-i", "bad.jsonl", "-o", "out.json").exit_code == 2
    assert list(snapshot()) == ["bad.jsonl"]
    Path("bad.jsonl").write_text(FINE + "{oops\n")
    assert cli("analyze", "-i", "bad.jsonl", "-o", "out.json").exit_code == 2
    assert json.loads(Path("out.partial.json").read_bytes()) == [{"text": "Fine.", "negations": []}]


def test_a_json_array_of_results_is_scored(cli):
    Path("gold.jsonl").write_text('{"text": "It is not safe.", "references": ["It is risky."]}')
    cli("analyze", "It is not safe.", "-o", "out.json")
    assert cli("evaluate", "gold.jsonl", "--outputs", "out.json").exit_code == 0


def test_a_new_project_lands_on_no_journal_or_mined_folder(cli, study):
    Path("mined/.work").mkdir(parents=True)
    Path("mined/.work/manifest.json").write_text("{}")
    refused(cli, "annotate create study.db-wal records.jsonl", "journal")
    refused(cli, "annotate create mined/new.db records.jsonl", "results of mining")
    refused(cli, "annotate create new.xlsx records.jsonl", "SQLite")


def test_the_file_of_cues_is_an_input(cli):
    Path("cues.txt").write_text('"86ed" = "backward"')
    refused(cli, "analyze Fine. --cues cues.txt -o cues.txt", "would overwrite cues.txt")


@pytest.mark.parametrize("header", [",Text,note,note", "id,sentence,Before,negations"])
def test_a_table_keeps_its_header_and_empty_rows(cli, header):
    Path("in.csv").write_text(f"{header}\n,,,\n1,Fine.,a,b\n\n, ,,\n2,Good.,,\n,,,\n")
    assert cli("analyze", "-i", "in.csv", "-o", "out.csv").exit_code == 0
    given, written = (
        list(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))
        for name in ("in.csv", "out.csv")
    )
    assert [row[:4] for row in written] == list(filter(None, given))
    assert written[0][4] not in given[0]


@pytest.mark.parametrize(
    "content",
    ["id,Text\n", "id,text,,\n" + "1,Fine.,,\n" * 1500 + "2,Fine.,,see me\n3,Good.,,\n"],
    ids=["no row", "late note"],
)
def test_a_table_with_no_row_or_a_late_note_comes_out_whole(cli, content):
    Path("in.csv").write_text(content)
    assert cli("analyze", "-i", "in.csv", "-o", "out.csv").exit_code == 0
    given = list(csv.reader(content.splitlines()))
    written = csv.reader(Path("out.csv").read_text("utf-8-sig").splitlines())
    assert [row[: len(given[0])] for row in written] == given
