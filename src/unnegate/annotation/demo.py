"""A small project made from the bundled corpus, to try the app on."""

import os
from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from unnegate.annotation.intake import add_records
from unnegate.annotation.labellers import add_labeller, holder_of, new_link
from unnegate.annotation.project import Project, new_project
from unnegate.annotation.tasks import digest
from unnegate.corpus.store import read_corpus
from unnegate.records import Interpretation, Record

_EACH = 50


def demo_project() -> Path:
    """Return the user's demo project, which is made on first use and keeps its answers."""
    path = user_data_path("unnegate", ensure_exists=True) / "demo.db"
    if path.exists():
        return path
    usable = (
        record
        for record in read_corpus()
        if len(record.negations) == 1
        and len(record.negations[0].slots) > 1
        and record.negations[0].interpretations
    )
    records = sorted(usable, key=lambda each: (not each.before, digest(each.text)))
    partial = path.with_name(f"demo.{os.getpid()}.partial")
    with new_project(partial) as project:
        add_records(project, (_unlabelled(each, 0) for each in records[0::3][:_EACH]))
        add_records(project, (_unlabelled(each, 1) for each in records[1::3][:_EACH]), False)
        add_records(
            project, (_unlabelled(each, 1) for each in records[2::3][:_EACH]), system="demo"
        )
    return partial.replace(path)


def guest_link(project: Project) -> str:
    """Return the path of the demo's link. It is kept, so that an open tab outlasts a restart."""
    with project.transaction():
        link = project.get("guest_link")
        if not (link and holder_of(project, link.rpartition("/")[2])):
            link = new_link(project, add_labeller(project, "Guest"))
            project.put("guest_link", link)
    return link


def _unlabelled(record: Record, keep: int) -> Record:
    """Return a record with ``keep`` of its interpretations, and none of its answers."""
    (negation,) = record.negations
    kept = negation.interpretations[:keep]
    negation = replace(
        negation,
        slots=tuple(replace(slot, extra={}) for slot in negation.slots),
        interpretations=tuple(Interpretation(each.text, each.relation) for each in kept),
        extra={},
    )
    return replace(record, negations=(negation,))
