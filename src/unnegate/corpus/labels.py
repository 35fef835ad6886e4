"""The types of the labels that a corpus keeps in the ``extra`` of its records.

Each merged label has every labeller's own answer beside it. Corpora are checked as they are
read, so these functions only name the type.
"""

from typing import Required, TypedDict, cast

from unnegate.records import Interpretation, Negation, Slot


class Progress(TypedDict):
    """How many labellers have answered an item, and how many its project wants."""

    answers: int
    wanted: int


class Signed(TypedDict):
    """Who gave an answer. ``kind`` is ``person`` or ``model``."""

    labeller: str
    kind: str


class Categorised(TypedDict, total=False):
    """One of the paper's categories."""

    category: str
    subcategory: str


class Scores(TypedDict, total=False):
    """Points on the scales, from 1 upwards."""

    correctness: int
    novelty: int
    grammaticality: int


class SlotAnswer(Signed, total=False):
    """One writer's answer to a slot, with the resulting ``text`` if it is known."""

    answer: Required[str]
    text: str


class Author(Signed, Categorised, total=False):
    """One writer of an interpretation, with the labels that this writer gave it."""

    origin: str
    slot: int | None
    relation: str
    assisted: bool


class Rating(Signed, Scores, Categorised):
    """One judge's scores."""


class NegationLabels(TypedDict, total=False):
    """What is known of a negation's rewriting."""

    rewritten_by: list[Signed]
    progress: Progress


class SlotLabels(TypedDict, total=False):
    """The merged ``answer`` to a slot, and each writer's."""

    answer: str
    answers: list[SlotAnswer]


class InterpretationLabels(Scores, Categorised, total=False):
    """The merged labels of an interpretation, and each writer's and judge's."""

    origin: str
    earlier: bool
    assisted: bool
    system: str
    authors: list[Author]
    ratings: list[Rating]
    progress: Progress


def negation_labels(negation: Negation) -> NegationLabels:
    """Return a negation's labels."""
    return cast(NegationLabels, negation.extra)


def slot_labels(slot: Slot) -> SlotLabels:
    """Return a slot's labels."""
    return cast(SlotLabels, slot.extra)


def interpretation_labels(interpretation: Interpretation) -> InterpretationLabels:
    """Return an interpretation's labels."""
    return cast(InterpretationLabels, interpretation.extra)


def scores_of(labels: Scores) -> dict[str, int]:
    """Return the point on each scale that has one."""
    given = ((scale, labels.get(scale)) for scale in Scores.__annotations__)
    return {scale: cast(int, point) for scale, point in given if point}


def category_of(labels: Categorised) -> str | None:
    """Return a category under its full name, such as ``times: actual``."""
    return ": ".join(filter(None, (labels.get("category"), labels.get("subcategory")))) or None
