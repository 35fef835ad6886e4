"""Saving answers, and turning what was written into tasks for validation."""

import json
import sqlite3
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from unnegate.annotation import history, queue
from unnegate.annotation.checks import Refusal, checked
from unnegate.annotation.labellers import Labeller
from unnegate.annotation.project import Project, Stale
from unnegate.annotation.tasks import Task, add_task, recount
from unnegate.records import Interpretation


class Saved(NamedTuple):
    """A labeller's answer to a task. Version 0 is the lack of one."""

    answer: dict[str, Any] | None = None
    version: int = 0


def save_answer(
    project: Project,
    labeller: Labeller,
    task: Task,
    given: Mapping[str, Any],
    replaces: int | None = None,
) -> bool:
    """Store a labeller's one answer to a task, and tell whether it is new or changed.

    An answer is taken even if the task's reservation ran out and another labeller answered too.
    ``replaces`` is the version that the labeller saw: a newer one is not overwritten.
    """
    answer, pair = checked(task, given), (task.id, labeller.id)
    with project.transaction() as db:
        if db.execute("SELECT 1 FROM sources WHERE task = ? AND labeller = ?", pair).fetchone():
            raise Refusal(f"{labeller.name} wrote this interpretation, so another must validate it")
        old, version = saved_answer(project, labeller, task)
        if task.kind == "rewrite":
            seen = queue.is_marked(project, labeller, task, "assisted")
            answer["assisted"] |= seen or bool(old and old["assisted"])
        if answer == old:
            return False
        if replaces not in (None, version):
            raise Stale("this item has been saved elsewhere since you opened it")
        if queue.is_final(project, labeller, task):
            raise Refusal(
                f"{labeller.name} has seen another's answer to this negation, "
                "and so can no longer write or change their own"
            )
        db.execute(
            """INSERT INTO answers (task, labeller, kind, data, saved) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (task, labeller)
            DO UPDATE SET data = excluded.data, saved = excluded.saved, version = version + 1""",
            (*pair, task.kind, json.dumps(answer), time.time()),
        )
        db.execute("DELETE FROM marks WHERE task = ? AND labeller = ? AND mark = 'skipped'", pair)
        queue.release(project, labeller, task)
        queue.show(project, labeller, [task.id])
        history.enter(project, labeller, task)
        settings = project.settings
        recount(db, task.id, settings.wanted(task.kind))
        if task.kind == "rewrite":
            _offer(db, labeller, task, answer, settings.judges)
    return True


def saved_answer(project: Project, labeller: Labeller, task: Task) -> Saved:
    """Return the labeller's answer to a task, with its version."""
    rows = project.rows(
        "SELECT data, version FROM answers WHERE task = ? AND labeller = ?", task.id, labeller.id
    )
    return Saved(json.loads(rows[0][0]), rows[0][1]) if rows else Saved()


def _offer(
    db: sqlite3.Connection, labeller: Labeller, task: Task, answer: dict[str, Any], judges: int
) -> None:
    """Queue an answer's texts for validation, and withdraw those that a correction dropped."""
    withdrawn = db.execute(
        """UPDATE sources SET withdrawn = 1 WHERE labeller = ? AND task IN (
        SELECT id FROM tasks WHERE negation = ?) RETURNING task""",
        (labeller.id, task.negation_id),
    )
    touched = {row[0] for row in withdrawn}
    for each in _interpretations(task, answer):
        number = add_task(db, "validate", (task.negation_id, task.negation_key), each.text, judges)
        db.execute(
            """INSERT INTO sources (task, labeller, data) VALUES (?, ?, ?)
            ON CONFLICT (task, labeller) DO UPDATE SET withdrawn = 0, data = excluded.data
            WHERE withdrawn""",
            (number, labeller.id, json.dumps(each.to_dict())),
        )
        touched.add(number)
    for number in touched:
        recount(db, number, judges)


def _interpretations(task: Task, answer: dict[str, Any]) -> Iterator[Interpretation]:
    rows = [*enumerate(answer["slots"]), *((None, each) for each in answer["scratch"])]
    for slot, row in rows:
        if isinstance(row, dict):
            labels = {name: row[name] for name in ("category", "subcategory") if name in row}
            origin = "scratch" if slot is None else "slot"
            yield Interpretation(
                row["text"],
                row["relation"],
                focus=None if slot is None else task.negation.slots[slot].span,
                slot=slot,
                extra={"origin": origin, **labels, "assisted": answer["assisted"]},
            )
