"""Who works on what: reservations that run out, skips, and what keeps writers independent."""

import json
import time
from collections.abc import Iterable, Sequence
from typing import Any

from unnegate.annotation import history
from unnegate.annotation.labellers import Labeller
from unnegate.annotation.project import Project
from unnegate.annotation.tasks import Task

# A labeller may take a task that they have not answered, written or skipped. Whoever was shown a
# text has seen an answer to its negation, and so cannot rewrite that negation independently.
_MINE = """
t.kind = :kind AND t.live
AND NOT EXISTS (SELECT 1 FROM history WHERE task = t.id AND labeller = :me)
AND NOT EXISTS (SELECT 1 FROM sources WHERE task = t.id AND labeller = :me)
AND (:kind != 'rewrite' OR NOT EXISTS (
    SELECT 1 FROM shown WHERE negation = t.negation AND labeller = :me))
"""
# So a text is kept from whoever is at work on its negation, or is needed as its next writer.
_STILL_WRITING = """
SELECT 1 FROM tasks r INDEXED BY tasks_of_negation
WHERE r.negation = t.negation AND r.kind = 'rewrite'
AND NOT EXISTS (SELECT 1 FROM shown WHERE negation = r.negation AND labeller = :me)
AND (
    r.key IN (SELECT value FROM json_each(:drafts))
    OR EXISTS (SELECT 1 FROM leases WHERE task = r.id AND labeller = :me AND expires > :now)
    OR r.missing > 0 AND EXISTS (SELECT 1 FROM answers WHERE task = r.id)
    AND NOT EXISTS (SELECT 1 FROM history WHERE task = r.id AND labeller = :me)
    AND r.missing > (
        SELECT count(*) FROM labellers o
        WHERE o.id != :me AND (o.link_hash NOT NULL OR o.kind = 'model')
        AND NOT EXISTS (SELECT 1 FROM history WHERE task = r.id AND labeller = o.id)
        AND NOT EXISTS (SELECT 1 FROM shown WHERE negation = r.negation AND labeller = o.id)))
"""
# A task is open while it wants more answers than others have reserved.
_OPEN = f"""
{_MINE} AND t.missing > 0 AND t.missing > (
    SELECT count(*) FROM leases WHERE task = t.id AND labeller != :me AND expires > :now)
AND (:kind = 'rewrite' OR NOT EXISTS ({_STILL_WRITING}))
"""


def reserve(
    project: Project,
    labeller: Labeller,
    kind: str,
    seconds: float,
    limit: int | None = 1,
    drafts: Sequence[str] = (),
) -> list[str]:
    """Reserve tasks for a labeller and return their keys, those reserved before coming first.

    ``drafts`` are the keys of the tasks for which the labeller holds unsaved work.
    """
    with project.transaction() as db:
        values = _values(labeller, kind, drafts) | {"limit": limit or -1}
        found = db.execute(
            f"""SELECT t.id, t.key FROM leases l CROSS JOIN tasks t ON t.id = l.task
            WHERE l.labeller = :me AND {_OPEN} ORDER BY t.position LIMIT :limit""",
            values,
        ).fetchall()
        if len(found) != limit:
            found += db.execute(
                f"""SELECT t.id, t.key FROM tasks t INDEXED BY queue WHERE {_OPEN}
                AND NOT EXISTS (SELECT 1 FROM leases WHERE task = t.id AND labeller = :me)
                ORDER BY t.position LIMIT :limit""",
                values | {"limit": limit - len(found) if limit else -1},
            )
        _hold(project, labeller, [number for number, _ in found], seconds)
    return [key for _, key in found]


def resume(
    project: Project, labeller: Labeller, kind: str, seconds: float, drafts: Sequence[str]
) -> str | None:
    """Reserve the first of these tasks that is not yet answered, even if another has it now."""
    with project.transaction() as db:
        found = db.execute(
            f"""SELECT t.id, t.key FROM json_each(:drafts) d CROSS JOIN tasks t ON t.key = d.value
            WHERE {_MINE} ORDER BY d.key LIMIT 1""",
            _values(labeller, kind, drafts),
        ).fetchall()
        _hold(project, labeller, [number for number, _ in found], seconds)
    return found[0][1] if found else None


def waiting(project: Project, labeller: Labeller, kind: str, drafts: Sequence[str] = ()) -> int:
    """Count the tasks that a labeller could take now, stopping at 1,000 to stay quick."""
    with project.transaction(write=False) as db:
        query = f"""SELECT count(*) FROM (
            SELECT 1 FROM tasks t INDEXED BY queue WHERE {_OPEN} LIMIT 1000)"""
        return db.execute(query, _values(labeller, kind, drafts)).fetchone()[0]


def show(project: Project, labeller: Labeller, tasks: Iterable[int]) -> None:
    """Record that a labeller has seen the texts of the judging tasks among these."""
    with project.transaction() as db:
        db.executemany(
            """INSERT OR IGNORE INTO shown
            SELECT negation, ? FROM tasks WHERE id = ? AND kind != 'rewrite'""",
            [(labeller.id, number) for number in tasks],
        )


def is_final(project: Project, labeller: Labeller, task: Task) -> bool:
    """Tell whether a rewriting is closed to a labeller, who has seen another answer to it."""
    query = "SELECT 1 FROM shown WHERE negation = ? AND labeller = ?"
    return task.kind == "rewrite" and bool(project.rows(query, task.negation_id, labeller.id))


def mark(project: Project, labeller: Labeller, task: Task, name: str) -> None:
    """Record that a labeller ``skipped`` a task, which frees it, or was ``assisted`` in it."""
    with project.transaction() as db:
        db.execute("INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", (task.id, labeller.id, name))
        if name == "skipped":
            release(project, labeller, task)
            history.enter(project, labeller, task)


def is_marked(project: Project, labeller: Labeller, task: Task, name: str) -> bool:
    """Tell whether a task has this mark of a labeller's."""
    query = "SELECT 1 FROM marks WHERE task = ? AND labeller = ? AND mark = ?"
    return bool(project.rows(query, task.id, labeller.id, name))


def unskip(project: Project, labeller: Labeller, kind: str, task: Task | None = None) -> None:
    """Offer a labeller one or all of the tasks of a kind that they skipped once more."""
    with project.transaction() as db:
        undone = db.execute(
            """DELETE FROM marks WHERE labeller = ? AND mark = 'skipped' AND task = ifnull(?, task)
            AND (SELECT kind FROM tasks WHERE id = task) = ? RETURNING task""",
            (labeller.id, task and task.id, kind),
        ).fetchall()
        history.forget(project, labeller, [number for (number,) in undone])


def release(project: Project, labeller: Labeller, task: Task | None = None) -> int:
    """Return one or all of a labeller's reserved tasks to the queue, and count them."""
    with project.transaction() as db:
        query = "DELETE FROM leases WHERE labeller = ? AND task = ifnull(?, task)"
        return db.execute(query, (labeller.id, task and task.id)).rowcount


def count_skipped(project: Project, labeller: Labeller, kind: str) -> int:
    """Count the unfinished tasks of one kind that a labeller skipped."""
    query = """SELECT count(*) FROM marks CROSS JOIN tasks ON id = task
        WHERE labeller = ? AND mark = 'skipped' AND kind = ? AND live AND missing > 0"""
    return project.rows(query, labeller.id, kind)[0][0]


def count_answered(project: Project, labeller: Labeller, kind: str) -> int:
    """Count a labeller's answers of one kind."""
    query = "SELECT count(*) FROM answers WHERE labeller = ? AND kind = ?"
    return project.rows(query, labeller.id, kind)[0][0]


def _values(labeller: Labeller, kind: str, drafts: Sequence[str]) -> dict[str, Any]:
    return {"kind": kind, "me": labeller.id, "now": time.time(), "drafts": json.dumps(drafts)}


def _hold(project: Project, labeller: Labeller, tasks: list[int], seconds: float) -> None:
    with project.transaction() as db:
        db.executemany(
            """INSERT INTO leases VALUES (?, ?, ?) ON CONFLICT (task, labeller)
            DO UPDATE SET expires = max(expires, excluded.expires)""",
            [(number, labeller.id, time.time() + seconds) for number in tasks],
        )
        show(project, labeller, tasks)
