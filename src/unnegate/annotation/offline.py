"""Tasks and answers as JSON Lines, for work done without the web app."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from unnegate.annotation.answers import save_answer
from unnegate.annotation.checks import checked
from unnegate.annotation.labellers import Labeller, add_labeller, find_labeller
from unnegate.annotation.project import Project
from unnegate.annotation.queue import reserve
from unnegate.annotation.tasks import find_task
from unnegate.corpus.store import check_format
from unnegate.errors import InputError
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.source import Source
from unnegate.formats.tables import fold

FORMAT = 1
#: Answers saved in one transaction: few enough that people in the web app never wait long.
_BATCH = 200


@dataclass(slots=True)
class Imported:
    """What became of a file's answers."""

    saved: int = 0
    unchanged: int = 0
    refused: list[str] = field(default_factory=list)
    """A message for each refused answer, with its line."""


def export_tasks(
    project: Project, labeller: Labeller, kind: str, limit: int | None = None, days: float = 7
) -> Iterator[dict[str, Any]]:
    """Reserve open tasks for a labeller, and yield them as the labeller may see them."""
    for key in reserve(project, labeller, kind, days * 24 * 3600, limit):
        yield {"format": FORMAT, "labeller": labeller.name, **find_task(project, key).shown()}


def export_answers(project: Project) -> Iterator[dict[str, Any]]:
    """Yield every answer in a form that imports again, rewritings before their validations."""
    for key, kind, name, nature, data in project.rows(
        """SELECT t.key, t.kind, l.name, l.kind, a.data FROM counted a
        JOIN tasks t ON t.id = a.task JOIN labellers l ON l.id = a.labeller
        WHERE t.live ORDER BY t.kind != 'rewrite', a.id"""
    ):
        head = {"format": FORMAT, "task": key, "kind": kind}
        yield {**head, "labeller": name, "labeller_kind": nature, **json.loads(data)}


def import_answers(
    project: Project, path: str | Path, labeller: Labeller | None = None
) -> Imported:
    """Save a file's acceptable answers and list the others. A repeated import changes nothing."""
    source, result = Source(path), Imported()
    rows = list(numbered_objects(source))
    for start in range(0, len(rows), _BATCH):
        with project.transaction():
            for line, row in rows[start : start + _BATCH]:
                try:
                    check_format(row.get("format", FORMAT), FORMAT)
                    task = find_task(project, row.get("task"))
                    saved = save_answer(project, _author(project, row, labeller), task, row)
                except InputError as error:
                    result.refused.append(str(source.error(line, str(error))))
                else:
                    result.saved += saved
                    result.unchanged += not saved
    return result


def is_imported(project: Project, row: dict[str, Any], written: float) -> bool:
    """Tell whether the project has an answer, or a correction of it that is newer than its file."""
    try:
        task = find_task(project, row.get("task"))
        answer = checked(task, row)
    except InputError:
        return False
    name = str(row.get("labeller") or "").casefold()
    return any(
        {**json.loads(data), "assisted": False} == {**answer, "assisted": False}
        or (name and saved > written)
        for who, data, saved in project.rows(
            """SELECT l.name, a.data, a.saved FROM answers a
            JOIN labellers l ON l.id = a.labeller WHERE a.task = ?""",
            task.id,
        )
        if name in ("", who.casefold())
    )


def _author(project: Project, row: dict[str, Any], default: Labeller | None) -> Labeller:
    name, kind = row.get("labeller"), row.get("labeller_kind")
    if name is None:
        if default is None:
            raise InputError("the answer names no 'labeller': add one, or pass --labeller")
        return default
    if default and str(name).casefold() != default.name.casefold():
        raise InputError(f"the answer is by {name!r:.70}, but --labeller says {default.name}")
    return add_labeller(project, name, fold(str(kind))) if kind else find_labeller(project, name)
