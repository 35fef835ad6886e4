"""Files as each release wrote them open whole. They are never written again."""

import json
import shutil
import unicodedata
from pathlib import Path

import pytest

from unnegate.corpus.store import corpus_rows, read_corpus
from unnegate.errors import InputError


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("0.1.0"), tmp_path / "copy"))


def parsed(text):
    return [json.loads(line) for line in text.splitlines()]


def stored(name):
    return parsed(Path(name).read_text("utf-8"))


def within(new, old):
    """Return ``new`` without the fields that later versions add to ``old``."""
    if isinstance(old, dict):
        return {name: within(new[name], value) for name, value in old.items()}
    if isinstance(old, list):
        return [within(*pair) for pair in zip(new, old, strict=True)]
    return new


def assert_whole(rows, name):
    assert within(rows, stored(name)) == stored(name) != []


def test_a_corpus():
    assert_whole(list(corpus_rows(read_corpus("corpus.jsonl"))), "corpus.jsonl")


def test_a_corpus_that_another_program_saved_again():
    text, path = Path("corpus.jsonl").read_text("utf-8"), Path("again.jsonl")
    path.write_text(text.replace('"corpus_format": 1', '"corpus_format": 1.0'), "utf-8")
    assert list(read_corpus(path)) == list(read_corpus("corpus.jsonl"))
    path.write_text(unicodedata.normalize("NFD", text), "utf-8")
    with pytest.raises(InputError, match=r"line 3: .*accents"):
        list(read_corpus(path))


def test_a_project_keeps_its_answers_and_its_open_task(cli):
    assert_whole(parsed(cli("annotate", "export", "project.db").stdout), "corpus.jsonl")
    assert_whole(parsed(cli("annotate", "answers", "project.db").stdout), "answers.jsonl")
    (task,) = parsed(cli("annotate", "tasks", "project.db", "writer").stdout)
    assert within(task, stored("tasks.jsonl")[2]) == stored("tasks.jsonl")[2]


def test_tasks_and_answers_fit_a_project_made_anew(cli):
    cli("annotate", "create", "new.db", "mined")
    assert "4 saved" in cli("annotate", "import", "new.db", "answers.jsonl").stderr
    assert_whole(parsed(cli("annotate", "export", "new.db").stdout), "corpus.jsonl")
    task = stored("tasks.jsonl")[2]
    answer = json.dumps(task | {"slots": ["invalid"] * len(task["slots"])})
    assert "1 saved" in cli("annotate", "import", "new.db", "-", input=answer).stderr


def test_a_mined_folder_is_read_and_selected_from_again(cli):
    assert cli("corpus", "stats", "mined").exit_code == 0
    old = shutil.copytree("mined", "old")
    assert cli("mine", "-o", "mined", "--min-verb-count", 0).exit_code == 0
    for name in ("all.jsonl", "selected.jsonl"):
        assert_whole(stored(f"mined/{name}"), f"{old}/{name}")
    before, after = (json.loads(Path(each, "stats.json").read_bytes()) for each in (old, "mined"))
    for name in ("pages", "sentences", "negations", "selected"):
        assert within(after[name], before[name]) == before[name]


def test_a_baseline():
    from unnegate.generator.baseline.model import Baseline

    outputs = Baseline.load(Path("baseline")).outputs(["Door 7 is not open.", "Door 9 is not wet."])
    assert outputs == ["Door 7 is closed.", "Door 9 is dry."]
