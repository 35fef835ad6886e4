"""The queue, agreement, and the project file."""

import sqlite3
from contextlib import closing
from unittest.mock import patch

import pytest

from unnegate.annotation import schema
from unnegate.annotation.answers import save_answer, saved_answer
from unnegate.annotation.history import place_of
from unnegate.annotation.intake import add_records
from unnegate.annotation.progress import progress
from unnegate.annotation.project import Project, StorageError
from unnegate.annotation.queue import is_final, mark, release, reserve, unskip, waiting
from unnegate.annotation.tasks import find_task
from unnegate.corpus.agreement import alpha
from unnegate.errors import InputError


def take(project, who, kind="rewrite", seconds=60):
    return find_task(project, reserve(project, who, kind, seconds)[0])


def test_each_item_goes_to_as_many_people_as_are_wanted(project, team):
    project.configure(writers=2)
    first, second, third = (take(project, who) for who in (team.writer, team.second, team.judge))
    assert first == second != third
    assert take(project, team.writer) == first


def test_raising_the_number_reopens_finished_items(project, team, wrong_parts):
    task = take(project, team.writer)
    save_answer(project, team.writer, task, wrong_parts)
    assert waiting(project, team.second, "rewrite") == 2
    project.configure(writers=2)
    assert take(project, team.second) == task
    assert take(project, team.writer) != task


def test_an_abandoned_item_returns_and_a_late_answer_is_still_kept(project, team, wrong_parts):
    task = take(project, team.writer, seconds=0)
    assert take(project, team.second) == task
    assert take(project, team.writer) != task
    assert save_answer(project, team.second, task, wrong_parts)
    assert save_answer(project, team.writer, task, wrong_parts)
    assert progress(project)["tasks"]["rewrite"] == {
        "total": 3,
        "complete": 1,
        "partly_done": 0,
        "waiting": 2,
    }


def test_skipping_and_releasing_free_an_item(project, team):
    task = take(project, team.writer)
    mark(project, team.writer, task, "skipped")
    assert take(project, team.writer) != task
    assert take(project, team.second) == task
    assert release(project, team.second) == release(project, team.writer) == 1
    unskip(project, team.writer, "rewrite")
    assert take(project, team.writer) == task


def test_a_judge_is_not_asked_to_rewrite_what_they_judged(project, team, wrong_parts):
    project.configure(writers=2)
    task = take(project, team.writer)
    save_answer(project, team.writer, task, wrong_parts)
    save_answer(project, team.judge, take(project, team.judge, "validate"), {"correctness": 1})
    assert take(project, team.judge) != task


def test_nor_is_one_who_only_saw_an_answer(project, team, wrong_parts):
    project.configure(writers=2)
    task = take(project, team.writer)
    save_answer(project, team.writer, task, wrong_parts)
    mark(project, team.judge, take(project, team.judge, "validate"), "skipped")
    unskip(project, team.judge, "validate")
    assert task.key not in reserve(project, team.judge, "rewrite", 0, None)
    assert waiting(project, team.judge, "rewrite") == 2


def test_a_text_is_kept_from_whoever_is_still_to_rewrite_its_negation(project, team, wrong_parts):
    project.configure(writers=2)
    task = take(project, team.writer)
    save_answer(project, team.writer, task, wrong_parts)
    assert waiting(project, team.second, "validate") == 1
    assert waiting(project, team.second, "validate", [task.key]) == 0
    assert take(project, team.second) == task
    assert waiting(project, team.second, "validate") == 0
    release(project, team.second)
    take(project, team.judge, "validate")
    assert waiting(project, team.second, "validate") == 0, "nobody else can write it now"
    mark(project, team.second, task, "skipped")
    release(project, team.judge)
    assert waiting(project, team.second, "validate") == 1


def test_alpha_matches_krippendorffs_worked_example():
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    items = [[int(each) for each in labels if each != "."] for labels in zip(*coders, strict=True)]
    assert alpha(items) == pytest.approx(0.815, abs=5e-4)
    assert alpha(items, ordinal=False) == pytest.approx(0.743, abs=5e-4)


@pytest.mark.parametrize("items", [[], [[1], [2]], [[4, 4], [4, 4]]])
def test_alpha_is_undefined_without_pairs_or_variation(items):
    assert alpha(items) is None


def test_agreement_counts_shared_items_only(project, team, record):
    project.configure(judges=2)
    texts = ("One.", "Two.", "Three.")
    add_records(project, [record("It is not.", "not", "It is.", {}, *texts)], rewrite=False)
    for who, scores in ((team.judge, (1, 2, 1)), (team.second, (1, 2))):
        for score in scores:
            save_answer(project, who, take(project, who, "validate"), {"correctness": score})
    assert progress(project)["agreement"] == [
        {"kind": "validate", "scale": "correctness", "level": "ordinal", "items": 2, "alpha": 1.0}
    ]


def test_a_migration_runs_once_and_a_failed_one_leaves_no_trace(project):
    def add_notes(db):
        db.execute("CREATE TABLE notes (text)")

    def fail(db):
        db.execute("DROP TABLE leases")
        raise KeyboardInterrupt

    known = max(schema.MIGRATIONS)
    with patch.dict(schema.MIGRATIONS, {known + 1: add_notes, known + 2: fail}):
        with pytest.raises(KeyboardInterrupt):
            Project(project.path)
        schema.MIGRATIONS.pop(known + 2)
        with Project(project.path) as reopened:
            assert reopened.rows("SELECT * FROM notes, leases") == []
    with pytest.raises(InputError, match=f"schema version {known + 1}.*upgrade"):
        Project(project.path)


def test_a_released_project_gains_its_history(project, team, wrong_parts):
    first = take(project, team.writer)
    save_answer(project, team.writer, first, wrong_parts)
    skipped = take(project, team.writer)
    mark(project, team.writer, skipped, "skipped")
    save_answer(project, team.judge, take(project, team.judge, "validate"), {"correctness": 1})
    for undo in ("DROP TABLE history", "ALTER TABLE answers DROP version", "DELETE FROM shown"):
        project.rows(undo)
    project.rows("PRAGMA user_version = 2")
    with Project(project.path) as opened:
        assert place_of(opened, team.writer, "rewrite", skipped) == (2, True, first.key, None)
        assert saved_answer(opened, team.writer, first).version == 1
        assert is_final(opened, team.judge, first)
        assert take(opened, team.writer).record.text == "Never mind."


def test_an_old_sqlite_is_named_before_a_file_is_made(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(StorageError, match=r"needs SQLite 3\.35"):
        Project(tmp_path / "new.db", create=True)
    assert not list(tmp_path.iterdir())


def test_a_commit_reaches_the_disk_on_macos_too(project):
    assert [project.rows(f"PRAGMA {name}")[0][0] for name in ("fullfsync", "synchronous")] == [1, 2]


def test_other_files_are_refused_and_left_alone(tmp_path, records_file):
    with closing(sqlite3.connect(tmp_path / "other.db")) as db:
        db.execute("CREATE TABLE mine (x)")
    for path in (tmp_path / "other.db", records_file):
        before = path.read_bytes()
        with pytest.raises(InputError, match="not a project"):
            Project(path)
        assert path.read_bytes() == before
