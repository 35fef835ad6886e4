"""Labelled sentences as the adapter's examples, for writing and for judging."""

import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal, NamedTuple

from unnegate.generator.candidates import Candidate, Question
from unnegate.generator.edits import changes
from unnegate.generator.prompts import HINTS, NO, NOTHING, YES, Prompts
from unnegate.generator.view import View
from unnegate.negation.words import CUE_WORD
from unnegate.records import RELATIONS, Span

Row = Mapping[str, Any]
#: Stands in a verdict for a judgement that nobody gave.
UNKNOWN = "?"
_PROMPTS = Prompts()


class Example(NamedTuple):
    """A prompt, and an answer to write, an answer to avoid, or a verdict to give."""

    prompt: str
    answer: str
    lesson: Literal["write", "avoid", "judge"] = "write"


class Rating(NamedTuple):
    """What is known of the four judgements of a `Verdict`."""

    correct: bool
    grammatical: bool | None
    whole: bool | None
    accepted: bool | None

    @classmethod
    def of(cls, fields: Row) -> "Rating":
        """Read an interpretation's JSON fields. An unrated one is correct and grammatical."""
        correct, grammar = (fields.get("correctness") or 4) >= 3, fields.get("grammaticality")
        grammatical = grammar == 4 if grammar else correct or None
        whole = fields.get("whole", fields.get("relation", "entailed") == "entailed" and None)
        return cls(correct, grammatical, correct and whole, correct and fields.get("accepted"))

    @property
    def sound(self) -> bool:
        """Whether it is both correct and grammatical."""
        return bool(self.correct and self.grammatical)


class Label(NamedTuple):
    """One interpretation of a corpus in the model's view, with its JSON fields."""

    candidate: Candidate
    rating: Rating
    fields: Row


def examples(rows: Iterable[Row], seed: int, vouch: float) -> Iterator[Example]:
    """Yield the examples in corpus records, or in rows that hold ``interpretations`` directly.

    A rated interpretation teaches the verifier. ``vouch`` is the share of the unrated ones that
    it sees as good, and of the counterparts that it sees as false.
    """
    draw = random.Random(seed)
    for row, negation in _negations(rows):
        found = list(_labels(row, negation))
        question = found[0].candidate.question if found else _question(row, negation)
        if not question:
            continue
        judged = [e[:2] for e in found if e.fields.get("correctness") or draw.random() < vouch]
        if question.counterpart and draw.random() < vouch:
            opposite = Candidate(question, "entailed", question.counterpart)
            judged.append((opposite, Rating.of({"correctness": 1})))
        for candidate, rating in judged:
            if changes(question.view.text, candidate.text):
                verdict = " ".join(UNKNOWN if x is None else YES if x else NO for x in rating)
                yield Example(_PROMPTS.verification(candidate), verdict, "judge")
        yield from _writing(question, found, negation.get("absent", ()))


def labels(rows: Iterable[Row]) -> Iterator[Label]:
    """Yield the interpretations that remove exactly one negation."""
    for row, negation in _negations(rows):
        yield from _labels(row, negation)


def _writing(question: Question, found: list[Label], absent: Iterable[str]) -> Iterator[Example]:
    """Teach the best answers of each relation, and teach against a system's worse ones."""
    present = {each.candidate.relation for each in found if _merit(each)}
    # Only a labeller looks for every kind of reading, so only then is a missing one a hint.
    labelled = absent or any(not each.fields.get("system") for each in found)
    hints = "".join(f" {YES if kind in present else NO}" for kind in HINTS) if labelled else ""
    for relation in RELATIONS:
        ending = hints if relation == "entailed" else ""
        rivals = [each for each in found if each.candidate.relation == relation]
        best = max(map(_merit, rivals), default=0)
        for label in rivals:
            if not (answer := _PROMPTS.write(label.candidate)):
                continue
            asked = _PROMPTS.generation(label.candidate.question, relation)
            refused = label.fields.get("system") and not label.rating.accepted
            if _merit(label) == best > 0:
                yield Example(asked, answer + ending)
            elif refused and (best or not label.rating.sound):
                yield Example(asked, answer, "avoid")
        if relation in absent and not best:
            yield Example(
                _PROMPTS.generation(question, relation), f"{NOTHING} {_PROMPTS.stop}{ending}"
            )


def _merit(label: Label) -> int:
    """Rank an answer as one to learn; 0 is not worth learning."""
    if not label.rating.sound or (label.fields.get("system") and not label.rating.accepted):
        return 0
    if label.rating.accepted is False:
        return 1
    return 2 if label.candidate.generic and label.rating.accepted else 3


def _negations(rows: Iterable[Row]) -> Iterator[tuple[Row, Row]]:
    for row in rows:
        plain = {name: row[name] for name in ("interpretations", "absent") if name in row}
        yield from ((row, negation) for negation in row.get("negations", [plain]))


def _labels(row: Row, negation: Row) -> Iterator[Label]:
    for fields in negation.get("interpretations", ()):
        if question := _question(row, negation, fields["text"]):
            relation, text = fields.get("relation", "entailed"), question.view.fold(fields["text"])
            yield Label(Candidate(question, relation, text), Rating.of(fields), fields)


def _question(row: Row, negation: Row, edited: str = "") -> Question | None:
    start, end = negation.get("sentence", (0, len(row["text"])))
    view = View(row["text"][start:end])
    if cues := negation.get("cue"):
        cue: Span | None = view.locate(cues[0][0] - start)
    else:
        cue = _removed_cue(view.text, view.fold(edited))
    if not cue:
        return None
    context = row.get("before") or "", row.get("after") or ""
    nors = len(cues) - 1 if cues else 0
    return Question.about(view, cue, *context, negation.get("counterpart", ""), nors)


def _removed_cue(text: str, edited: str) -> Span | None:
    """Find the one cue that an edit removes; neither/nor counts as one."""
    spans = [old for old, _ in changes(text, edited)]
    removed = [
        cue
        for cue in CUE_WORD.finditer(text)
        if any(start <= cue.start() < end for start, end in spans)
    ]
    if not removed or any(cue[0].lower() != "nor" for cue in removed[1:]):
        return None
    return View(text).locate(removed[0].start())
