"""What each labeller has answered or skipped, in order: the way back and forward."""

from collections.abc import Iterable
from typing import NamedTuple

from unnegate.annotation.labellers import Labeller
from unnegate.annotation.project import Project
from unnegate.annotation.tasks import Task


class Place(NamedTuple):
    """Where an item stands. One that is not yet answered or skipped comes after all others."""

    number: int
    past: bool
    previous: str | None
    following: str | None


def enter(project: Project, labeller: Labeller, task: Task) -> None:
    """Put a task at the end of a labeller's history, unless it has a place there."""
    with project.transaction() as db:
        db.execute(
            "INSERT OR IGNORE INTO history (task, labeller, kind) VALUES (?, ?, ?)",
            (task.id, labeller.id, task.kind),
        )


def forget(project: Project, labeller: Labeller, tasks: Iterable[int]) -> None:
    """Take tasks that are no longer skipped out of a labeller's history, unless answered."""
    with project.transaction() as db:
        db.executemany(
            """DELETE FROM history WHERE task = :task AND labeller = :me
            AND NOT EXISTS (SELECT 1 FROM answers WHERE task = :task AND labeller = :me)""",
            [{"task": number, "me": labeller.id} for number in tasks],
        )


def place_of(project: Project, labeller: Labeller, kind: str, task: Task | None) -> Place:
    """Return a task's number, and the keys of the tasks before and after it."""
    mine = "FROM history h WHERE h.labeller = :me AND h.kind = :kind"
    key = "SELECT (SELECT key FROM tasks WHERE id = h.task)"
    with project.transaction(write=False) as db:
        pair = task and task.id, labeller.id
        own = db.execute("SELECT id FROM history WHERE task = ? AND labeller = ?", pair).fetchone()
        before, previous, following = db.execute(
            f"""SELECT (SELECT count(*) {mine} AND h.id < :at),
            ({key} {mine} AND h.id < :at ORDER BY h.id DESC LIMIT 1),
            ({key} {mine} AND h.id > :at ORDER BY h.id LIMIT 1)""",
            {"me": labeller.id, "kind": kind, "at": own[0] if own else 2**62},
        ).fetchone()
    return Place(before + 1, bool(own), previous, following)
