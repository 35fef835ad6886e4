"""Filling a project from records."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from unnegate.annotation.labellers import add_labeller
from unnegate.annotation.project import Project, StudyDesign
from unnegate.annotation.tasks import KINDS, add_task, digest, recount
from unnegate.corpus.context import context_of
from unnegate.corpus.labels import interpretation_labels
from unnegate.records import Negation, Record, Span


def add_records(
    project: Project, records: Iterable[Record], rewrite: bool = True, system: str | None = None
) -> dict[str, int]:
    """Add all records or none, and return the number of new tasks of each kind.

    Each negation is to be rewritten, unless ``rewrite`` is off or it comes with a system's
    output. An interpretation that it comes with is to be validated, or rated if it names a
    ``system``. Given a ``system``, the first interpretation is taken as that system's output.
    """
    with project.transaction() as db:
        settings = project.settings
        last = db.execute("SELECT ifnull(max(id), 0) FROM tasks").fetchone()[0]
        for whole in records:
            for record in by_sentence(whole):
                key = digest(record.extra.get("id"), record.before, record.text, record.after)
                bare = replace(record, negations=()).to_dict()
                sentence = _stored(db, "sentences", key, data=json.dumps(bare))[0]
                for negation in record.negations:
                    if system is not None:
                        negation = _as_output(negation, system)
                    _add(
                        project, db, settings, (sentence, key), negation, rewrite and system is None
                    )
        added = db.execute("SELECT kind, count(*) FROM tasks WHERE id > ? GROUP BY kind", (last,))
        return dict.fromkeys(KINDS, 0) | dict(map(tuple, added))


def by_sentence(record: Record) -> Iterator[Record]:
    """Yield a record for each negated sentence of a paragraph, with the rest as its context."""
    sentences: dict[Span, list[Negation]] = defaultdict(list)
    for negation in record.negations:
        sentences[negation.sentence].append(negation)
    for (start, end), negations in sentences.items():
        before, after = context_of(record, start, end)
        moved = tuple(_moved(each, -start) for each in negations)
        yield Record(record.text[start:end], moved, before, after, record.extra)


def _moved(negation: Negation, offset: int) -> Negation:
    def move(span: Span) -> Span:
        return span[0] + offset, span[1] + offset

    return replace(
        negation,
        sentence=move(negation.sentence),
        cue=tuple(map(move, negation.cue)),
        scope=tuple(map(move, negation.scope)),
        # The list below a heading is no part of its sentence.
        denied=tuple(move(span) for span in negation.denied if span[1] <= negation.sentence[1]),
        slots=tuple(replace(slot, span=move(slot.span)) for slot in negation.slots),
        interpretations=tuple(
            replace(each, focus=each.focus and move(each.focus))
            for each in negation.interpretations
        ),
    )


def _as_output(negation: Negation, system: str) -> Negation:
    first = negation.interpretations[:1]
    return replace(
        negation, interpretations=tuple(replace(each, extra={"system": system}) for each in first)
    )


def _add(
    project: Project,
    db: sqlite3.Connection,
    settings: StudyDesign,
    sentence: tuple[int, str],
    negation: Negation,
    rewrite: bool,
) -> None:
    key = digest(sentence[1], negation.cue)
    bare = json.dumps(replace(negation, interpretations=()).to_dict())
    number, stored = _stored(db, "negations", key, sentence=sentence[0], data=bare)
    # A negation that is added again keeps its first slots, which answers may refer to.
    templates = [slot["template"] for slot in json.loads(stored)["slots"]]
    labelled = [(each, interpretation_labels(each)) for each in negation.interpretations]
    if rewrite and not any(labels.get("system") for _, labels in labelled):
        add_task(db, "rewrite", (number, key), templates, settings.writers)
    for each, labels in labelled:
        if templates != [slot.template for slot in negation.slots]:
            each = replace(each, slot=None)
        kind = "rate" if labels.get("system") else "validate"
        task = add_task(db, kind, (number, key), " ".join(each.text.split()), settings.judges)
        db.execute(
            """INSERT INTO sources (task, data) SELECT :task, :data WHERE NOT EXISTS (
            SELECT 1 FROM sources WHERE task = :task AND labeller IS NULL
            AND json_extract(data, '$.system') IS json_extract(:data, '$.system'))""",
            {"task": task, "data": json.dumps(each.to_dict())},
        )
        # The authors named in an exported corpus never validate their own text here either.
        for author in labels.get("authors") or ():
            who = add_labeller(project, author["labeller"], author.get("kind"))
            db.execute(
                """INSERT OR IGNORE INTO sources (task, labeller, withdrawn, data)
                VALUES (?, ?, 1, '{}')""",
                (task, who.id),
            )
        recount(db, task, settings.judges)


def _stored(db: sqlite3.Connection, table: str, key: str, **values: Any) -> sqlite3.Row:
    """Return the id and data of the row with this key, adding it if there is none."""
    marks = ", ?" * len(values)
    db.execute(
        f"INSERT OR IGNORE INTO {table} (key, {', '.join(values)}) VALUES (?{marks})",
        (key, *values.values()),
    )
    return db.execute(f"SELECT id, data FROM {table} WHERE key = ?", (key,)).fetchone()
