"""A project's answers as a corpus."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low
from typing import Any, TypeVar

from unnegate.annotation.labellers import Labeller, all_labellers
from unnegate.annotation.project import Project
from unnegate.corpus.labels import Progress, Signed, SlotAnswer, negation_labels
from unnegate.corpus.scheme import CORRECT, INVALID, KNOWN, NOT_SPECIFIED, SCALES, is_false
from unnegate.records import Interpretation, Negation, Record, Slot

_LABELS = {"person": "human-labelled", "model": "model-labelled"}
#: Sentences read in one transaction, so that an export never holds up the web app.
_BATCH = 200
#: What each writer says of a text, which the corpus keeps beside the merged labels.
_OWN = ("origin", "slot", "relation", "category", "subcategory", "assisted")
Item = TypeVar("Item", Negation, Slot, Interpretation)
Answer = tuple[Labeller, dict[str, Any]]
#: A text that came with the records has no labeller.
Source = tuple[Labeller | None, dict[str, Any]]


def project_records(project: Project) -> Iterator[Record]:
    """Yield every sentence with all that has been answered, false interpretations included."""
    last = project.rows("SELECT ifnull(max(id), 0) FROM sentences")[0][0]
    for start in range(1, last + 1, _BATCH):
        with project.transaction(write=False):
            records = list(_Batch(project, start, start + _BATCH - 1).records())
        yield from records


class _Batch:
    """All rows that belong to a range of sentences."""

    def __init__(self, project: Project, *bounds: int) -> None:
        def grouped(query: str) -> dict[int, list[Any]]:
            groups = defaultdict(list)
            for owner, *rest in project.rows(query, *bounds):
                groups[owner].append(rest)
            return groups

        def signed(table: str, condition: str) -> dict[int, list[Any]]:
            # CROSS JOIN fixes the order. Left to itself, SQLite scans all answers for each batch.
            groups = grouped(
                f"""SELECT t.id, x.labeller, x.data FROM negations n
                CROSS JOIN tasks t ON t.negation = n.id CROSS JOIN {table} x ON x.task = t.id
                WHERE n.sentence BETWEEN ? AND ? AND {condition} ORDER BY x.id"""
            )
            return {
                task: [(people.get(who), json.loads(data)) for who, data in rows]
                for task, rows in groups.items()
            }

        self.settings = project.settings
        people = {each.id: each for each in all_labellers(project)}
        self.sentences = project.rows(
            "SELECT id, data FROM sentences WHERE id BETWEEN ? AND ? ORDER BY id", *bounds
        )
        self.negations = grouped(
            "SELECT sentence, id, data FROM negations WHERE sentence BETWEEN ? AND ? ORDER BY id"
        )
        self.tasks = grouped(
            """SELECT n.id, t.id, t.kind FROM negations n JOIN tasks t ON t.negation = n.id
            WHERE n.sentence BETWEEN ? AND ? AND t.live ORDER BY t.id"""
        )
        self.answers = signed("counted", "t.live")
        self.sources = signed("sources", "NOT x.withdrawn")

    def records(self) -> Iterator[Record]:
        for sentence, data in self.sentences:
            record, rows = Record.from_dict(json.loads(data)), self.negations[sentence]
            negations = tuple(self._negation(number, json.loads(data)) for number, data in rows)
            labels = {
                _LABELS[who.kind]
                for number, _ in rows
                for task, _ in self.tasks[number]
                for who, _ in self.answers.get(task, ())
                if who
            }
            if labels:
                labels.add(str(record.extra.get("labels") or min(labels)))
                label = labels.pop() if len(labels) == 1 else "mixed"
                record = replace(record, extra={**record.extra, "labels": label})
            yield replace(record, negations=negations)

    def _negation(self, number: int, data: dict[str, Any]) -> Negation:
        negation = Negation.from_dict(data)
        if not negation_labels(negation).get("rewritten_by"):
            negation = _labelled(negation, progress=Progress(answers=0, wanted=0))
        found: list[Interpretation] = []
        tasks = self.tasks[number]
        rewritten = any(kind == "rewrite" and task in self.answers for task, kind in tasks)
        for task, kind in tasks:
            answers, sources = self.answers.get(task, []), self.sources.get(task, [])
            progress = Progress(answers=len(answers), wanted=self.settings.wanted(kind))
            if kind == "rewrite":
                negation = _labelled(_rewritten(negation, answers), progress=progress)
                continue
            if kind == "rate":
                texts = [Interpretation.from_dict(each) for _, each in sources]
            else:
                texts = [_merged(sources, rewritten)]
            found += (_labelled(_judged(each, answers), progress=progress) for each in texts)
        found.sort(key=is_false)
        abstained = None if found else negation.abstained
        return replace(negation, interpretations=tuple(found), abstained=abstained)


def _labelled(item: Item, **labels: Any) -> Item:
    return replace(item, extra={**item.extra, **labels})


def _rewritten(negation: Negation, answers: list[Answer]) -> Negation:
    if not answers:
        return negation
    slots = []
    for index, slot in enumerate(negation.slots):
        given = [_slot_answer(who, answer["slots"][index]) for who, answer in answers]
        votes = Counter(each["answer"] for each in given)
        unknown = INVALID if votes[INVALID] > votes[NOT_SPECIFIED] else NOT_SPECIFIED
        slots.append(_labelled(slot, answer=KNOWN if votes[KNOWN] else unknown, answers=given))
    writers = [_signed(who) for who, _ in answers]
    return _labelled(replace(negation, slots=tuple(slots)), rewritten_by=writers)


def _slot_answer(who: Labeller, given: str | dict[str, Any]) -> SlotAnswer:
    if isinstance(given, str):
        return {**_signed(who), "answer": given}
    return {**_signed(who), "answer": KNOWN, "text": given["text"]}


def _merged(sources: list[Source], rewritten: bool) -> Interpretation:
    """Return one interpretation for a text that several wrote, with its first author's labels."""
    imported = next((data for who, data in sources if not who), {})
    written = [(who, data) for who, data in sources if who]
    if not written:
        # A text from an earlier round is not the work of this round's writers.
        earlier = {"earlier": True} if rewritten and imported.get("origin") else {}
        return Interpretation.from_dict(imported | earlier)
    data = {name: each for name, each in imported.items() if name not in ("subcategory", "earlier")}
    data |= written[0][1] | {name: imported[name] for name in ("relation", "generic") if imported}
    data["authors"] = [
        {**_signed(who), **{name: own[name] for name in _OWN if name in own}}
        for who, own in written
    ]
    data["assisted"] = any(own["assisted"] for _, own in written)
    return Interpretation.from_dict(data)


def _judged(interpretation: Interpretation, answers: list[Answer]) -> Interpretation:
    """Add the ratings. Each score is their median, and the lower one where two are central."""
    if not answers:
        return interpretation
    extra = dict(interpretation.extra)
    for scale in SCALES:
        if scores := [answer[scale] for _, answer in answers if scale in answer]:
            extra[scale] = median_low(scores)
    if extra["correctness"] < CORRECT:
        extra.pop("novelty", None)
    for _, answer in answers:
        if not extra.get("category"):
            extra |= {name: answer[name] for name in ("category", "subcategory") if name in answer}
    extra["ratings"] = [{**_signed(who), **answer} for who, answer in answers]
    return replace(interpretation, extra=extra)


def _signed(who: Labeller) -> Signed:
    return {"labeller": who.name, "kind": who.kind}
