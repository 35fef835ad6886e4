import csv
import gzip
import io
import json
import os
import signal
import subprocess
import sys

import pytest

from unnegate import Interpretation, Negation, Record
from unnegate.cli import COMMANDS
from unnegate.cli.display import Display

SELLER = "The seller didn't ship the right parts."
PROGRAM = [sys.executable, "-m", "unnegate"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals, pipes or links")


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def objects(text):
    return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command):
    assert command in cli("--help").stdout
    assert f"Usage: unnegate {command}" in cli(command, "--help").stdout


def test_analyze_marks_the_counterpart_as_the_opposite(cli):
    output = cli("analyze", SELLER, "Fine.").stdout
    assert "opposite  The seller shipped the right parts." in output
    assert "Fine.\n  no negation" in output and "\x1b" not in output


def test_a_terminal_gets_the_cue_and_the_new_words_in_colour_and_no_escapes_of_the_input():
    answer = Interpretation("It is unsafe\x1b[2J.", confidence=0.9)
    negation = Negation((0, 19), ((6, 9),), "verbal", True, (), "", interpretations=(answer,))
    (block,) = Display(True, True).blocks(Record("It is not safe\x1b[2J.", (negation,)), False)
    assert "\x1b[31m\x1b[1mnot\x1b[0m" in block and "\x1b[32m\x1b[1munsafe\x1b[0m" in block
    assert "\x1b[2J" not in block


def test_interpret_writes_the_same_record_as_the_library(cli, unnegator):
    (record,) = objects(cli("interpret", "--json", input=SELLER).stdout)
    assert record == unnegator.interpret(SELLER).to_dict()


def test_json_lines_on_standard_input_keep_their_order_and_fields(cli):
    rows = [{"id": 1, "text": SELLER}, {"id": 2, "text": ""}, {"id": 3, "text": "a\u2028\ud83d"}]
    result = cli("analyze", "--json", input="\n".join(map(json.dumps, rows)))
    assert [{"id": each["id"], "text": each["text"]} for each in objects(result.stdout)] == rows
    assert result.stderr == "1 negation in 3 records\n"


@pytest.mark.parametrize(
    ("text", "cue"), [("It did n't work .", "n't"), ("It\xa0is\xa0not\xa0red.", "not")]
)
def test_odd_spacing_is_kept_and_read(cli, text, cue):
    (record,) = objects(cli("analyze", "--json", input=text).stdout)
    assert record["text"] == text
    assert [text[slice(*each["cue"][0])] for each in record["negations"]] == [cue]


@pytest.mark.parametrize("command", ["interpret", "analyze", "rewrite"])
def test_empty_input_gives_empty_output(cli, command):
    result = cli(command, input="")
    assert (result.exit_code, result.stdout) == (0, "")


def test_an_over_long_sentence_abstains_with_that_reason(cli):
    text = "It is " + "very " * 500 + "cold and it is not dry."
    (record,) = objects(cli("interpret", "--json", input=text).stdout)
    assert record["text"] == text and "in pieces" in record["negations"][0]["abstained"]


def test_a_table_marks_the_piece_of_an_over_long_sentence(cli):
    text = "It is " + "very " * 500 + "cold and it is not dry."
    long, short = csv.DictReader(io.StringIO(cli("analyze", "--csv", text, SELLER).stdout))
    assert "in pieces" in long["abstained"] and short["abstained"] == ""


def test_a_table_keeps_its_rows_and_columns_and_runs_no_formula(cli, tmp_path):
    (tmp_path / "in.csv").write_text(
        "type;Review;score\n=1+1;It is not red. It is not big.;-5\nb;Fine.;2\n"
    )
    assert cli("analyze", "-i", "in.csv", "--column", "review", "-o", "out.csv").exit_code == 0
    first, second = csv.DictReader(io.StringIO((tmp_path / "out.csv").read_text("utf-8-sig")))
    assert list(first)[:4] == ["type", "Review", "score", "negations"]
    assert (first["type"], first["score"], first["negations"]) == ("'=1+1", "-5", "2")
    assert first["counterpart"] == "It is red.\nIt is big."
    assert first["unnegate_type"] == "verbal\nverbal"
    assert (second["Review"], second["negations"], second["cue"]) == ("Fine.", "0", "")


def test_the_output_name_gives_its_format(cli, tmp_path):
    cli("analyze", SELLER, "-o", "out.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()))["text"] == SELLER


def test_a_bad_line_is_named_after_the_good_ones_are_written(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text(json.dumps({"text": SELLER}) + "\n{oops\n")
    result = cli("analyze", "-i", "in.jsonl", "-o", "out.jsonl")
    assert result.exit_code == 2 and result.stderr.startswith("Error: in.jsonl, line 2:")
    assert len(objects((tmp_path / "out.partial.jsonl").read_text())) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("analyze -i in.txt -o ./in.txt", "would overwrite"),
        ("rewrite -i in.txt -o in.txt", "--in-place"),
        ("analyze -i in.txt -i gone.txt -o old.txt", "cannot read gone.txt"),
        ("analyze -i . -o old.txt", "cannot read"),
        ("analyze -i binary.txt -o old.txt", "--encoding"),
        ("analyze -i in.txt --parser gone -o old.txt", "parser"),
        ("interpret -i in.txt --model gone -o old.txt", "gone"),
        ("rewrite -i in.txt --model gone -o old.txt", "gone"),
        ("interpret Fine. --min-confidence 80", "from 0 to 1"),
        ("analyze -i in.txt -o gone/out.txt", "no folder"),
        ("analyze -i in.txt --column a", "--format csv"),
        ("analyze Fine. --json --csv", "choose one"),
        ("rewrite -i in.txt -i old.txt", "several files"),
        ("rewrite -i code.py --in-place", "could damage"),
        ("rewrite Fine. --in-place", "-i"),
    ],
)
def test_a_failure_is_one_line_and_spares_every_file(cli, tmp_path, arguments, message):
    files = {"in.txt": SELLER.encode(), "old.txt": b"old", "binary.txt": b"\xff\0", "code.py": b""}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    result = cli(*arguments.split())
    assert result.exit_code == 2 and result.stderr.count("\n") == 1 and message in result.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


def test_redirected_input_is_not_overwritten(tmp_path):
    path = tmp_path / "in.txt"
    path.write_text(SELLER)
    with path.open() as stream:
        done = subprocess.run([*PROGRAM, "analyze", "-o", path], stdin=stream, capture_output=True)
    assert done.returncode == 2 and path.read_text() == SELLER


@posix
@pytest.mark.parametrize("line", ['{"text": "All is well."}\n', "All is well.\n"])
def test_a_slow_pipe_is_answered_and_ctrl_c_ends_it_quietly(line):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*PROGRAM, "interpret", "--json"],
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **pipes,
    ) as process:
        for _ in range(2):
            print(line, end="", file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["text"] == "All is well."
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stderr.read()) == (130, "Interrupted.\n")


@posix
def test_a_closed_pipe_ends_the_run_quietly(tmp_path):
    (tmp_path / "in.txt").write_text("All is well.\n\n" * 20_000)
    command = [*PROGRAM, "analyze", "-i", "in.txt", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(30), process.stderr.read()) == (141, b"")


def test_workers_write_the_same_bytes(cli, tmp_path):
    lines = (f"Box {n} is {'here' if n % 50 else 'not here'}.\n\n" for n in range(2500))
    (tmp_path / "in.txt").write_text("".join(lines))
    alone, shared = (cli("analyze", "-i", "in.txt", "--json", "--workers", n) for n in (1, 2))
    assert alone.stdout_bytes == shared.stdout_bytes and len(objects(alone.stdout)) == 2500
