"""``unnegate annotate``, from records to a corpus without the web app."""

import json
import resource
import socket
import subprocess
import sys

import pytest

from unnegate.annotation.intake import by_sentence
from unnegate.corpus.store import write_corpus


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def jsonl(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


@pytest.fixture
def annotate(cli, tmp_path, records_file):
    """Run a subcommand on a new project with two models in it."""

    def run(command, *arguments, path=tmp_path / "offline.db", **options):
        return cli("annotate", command, path, *arguments, **options)

    assert "3 to rewrite" in run("create", records_file).stderr
    run("invite", "writer", "judge", "--model")
    return run


def test_the_whole_protocol_offline(annotate, cli, tmp_path, records_file, wrong_parts):
    seller, ferry, mind = lines(annotate("tasks", "writer").stdout)
    assert seller["slots"][1]["template"] == "The seller shipped ___."
    assert annotate("tasks", "judge").stdout == ""
    scratch = [{"text": "Forget it.", "category": "others"}]
    answers = jsonl(
        seller | wrong_parts, ferry | {"slots": ["invalid"] * 2}, mind | {"scratch": scratch}
    )
    assert "3 saved" in annotate("import", "-", input=answers).stderr
    assert "0 saved, 3 already there" in annotate("import", "-", input=answers).stderr

    assert annotate("tasks", "writer", "--kind", "validate").stdout == ""
    tasks = annotate("tasks", "judge", "--kind", "validate").stdout
    assert "writer" not in tasks
    scores = ({"task": task["task"], "correctness": 4, "novelty": 2} for task in lines(tasks))
    assert annotate("import", "-", "--labeller", "judge", input=jsonl(*scores)).exit_code == 0

    assert "of 2 interpretations finished 2 100.0%" in " ".join(annotate("status").stdout.split())
    annotate("export", "-o", tmp_path / "corpus.jsonl.gz")
    stats = json.loads(cli("corpus", "stats", tmp_path / "corpus.jsonl.gz", "--json").stdout)
    assert stats["labels"] == {"model-labelled": 3}
    assert (stats["protocol"]["negations"], stats["protocol"]["with_interpretation"]) == (3, 2)
    assert stats["protocol"]["slots"] == {"known": 1, "not specified": 1, "invalid": 2}

    rebuilt = tmp_path / "rebuilt.db"
    annotate("create", records_file, path=rebuilt)
    assert annotate("import", "-", input=annotate("answers").stdout, path=rebuilt).exit_code == 0
    assert annotate("export", path=rebuilt).stdout == annotate("export").stdout


def test_refused_lines_are_listed_and_the_others_kept(annotate, wrong_parts):
    task = lines(annotate("tasks", "writer", "--limit", 1).stdout)[0]
    good = task | wrong_parts
    faults = [
        (task, "slot 1: the text is empty"),
        (good | {"task": "ffff"}, "this project has no task 'ffff'"),
        (good | {"format": 2}, "format 2 is unknown"),
        (good | {"labeller": "wrtier"}, "there is no labeller 'wrtier'"),
        (good | {"labeller": None}, "the answer names no 'labeller'"),
        (good | {"labeller_kind": "person"}, "writer is recorded as a model"),
    ]
    result = annotate("import", "-", input=jsonl(*(row for row, _ in faults), good))
    assert result.exit_code == 2
    for line, (_, reason) in enumerate(faults, 1):
        assert f"line {line}: {reason}" in result.stderr
    assert len(lines(annotate("answers").stdout)) == 1


def test_adding_is_all_or_nothing_and_never_doubles(annotate, records_file, tmp_path):
    assert "0 to rewrite" in annotate("add", records_file).stderr
    broken = tmp_path / "broken.jsonl"
    broken.write_text(records_file.read_text().replace("ferry", "train") + "{oops\n")
    assert "line 4" in annotate("add", broken).stderr
    assert len(lines(annotate("export").stdout)) == 3
    assert annotate("create", broken, path=tmp_path / "new.db").exit_code == 2
    assert not list(tmp_path.glob("new.db*"))


@pytest.mark.parametrize("room", [0, 5_000, 40_000, 150_000])
def test_a_create_that_runs_out_of_room_leaves_nothing(tmp_path, record, room):
    many = (record(f"Bus {n} is not here.", "not", "It is here.", {}) for n in range(2000))
    write_corpus(many, tmp_path / "many.jsonl")
    done = subprocess.run(
        [sys.executable, "-B", "-m", "unnegate", "annotate", "create", "new.db", "many.jsonl"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert (done.returncode, "cannot use new.db" in done.stderr) == (2, True), done.stderr
    assert "New tasks" not in done.stderr
    assert [each.name for each in tmp_path.iterdir()] == ["many.jsonl"]


def test_a_project_is_never_overwritten(annotate, records_file, tmp_path, project):
    assert "exists already" in annotate("create", records_file).stderr
    for target in (tmp_path / "offline.db", project.path):
        assert "would overwrite" in annotate("export", "-o", target).stderr
    assert len(lines(annotate("export").stdout)) == 3


def test_the_server_refuses_what_it_cannot_serve(annotate, cli, tmp_path):
    assert "no project" in cli("annotate", tmp_path / "missing.db").stderr
    assert "No such command" in cli("annotate", "statsu").stderr
    assert "--url" in annotate("serve", "--host", "0.0.0.0").stderr
    assert "without a path" in annotate("serve", "--url", "https://example.org/app").stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in annotate("serve", "--port", taken.getsockname()[1]).stderr


@pytest.mark.parametrize(
    ("correctness", "novelty", "saved"),
    [
        ("4", " 2 ", (4, 2)),
        (4.0, "2.0", (4, 2)),
        ("1", "", (1, None)),
        (2.0, float("nan"), (2, None)),
        (3.5, 2, None),
        (True, None, None),
        ("5", 2, None),
    ],
)
def test_scores_as_a_spreadsheet_saves_them(annotate, wrong_parts, correctness, novelty, saved):
    seller = lines(annotate("tasks", "writer").stdout)[0]
    annotate("import", "-", input=jsonl(seller | wrong_parts))
    task = lines(annotate("tasks", "judge", "--kind", "validate").stdout)[0]
    task |= {"format": "1", "labeller_kind": "Model "}
    given = jsonl(task | {"correctness": correctness, "novelty": novelty})
    result = annotate("import", "-", input=given)
    assert ("whole number from 1 to 4" in result.stderr) == (saved is None)
    answers = [row for row in lines(annotate("answers").stdout) if row["kind"] == "validate"]
    assert [(row["correctness"], row.get("novelty")) for row in answers] == [saved] * bool(saved)


def test_a_heading_is_annotated_without_its_list(unnegator):
    [heading] = by_sentence(unnegator.analyze("Not included:\n- towels"))
    assert (heading.text, heading.negations[0].denied) == ("Not included:", ())
