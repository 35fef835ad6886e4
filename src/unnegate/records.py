"""The records that every part of unnegate exchanges, and their JSON form.

Spans are ``[start, end)`` in characters of the record's ``text``. Each record keeps the
JSON fields that it does not know in ``extra`` and writes them back.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

Span = tuple[int, int]
NegationType = Literal["verbal", "nominal", "adjectival", "other"]
Form = Literal["word", "lexical", "affix"]
FORMS: tuple[Form, ...] = ("word", "lexical", "affix")
Relation = Literal["entailed", "implied", "contextual"]
RELATIONS: tuple[Relation, ...] = ("entailed", "implied", "contextual")
BLANK = "___"


@dataclass(frozen=True, slots=True)
class Slot:
    """The counterpart with one dependent of the negated verb blanked."""

    dep: str
    span: Span
    template: str
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {"dep": self.dep, "span": list(self.span), "template": self.template, **self.extra}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Slot:
        """Read the JSON form."""
        return cls(data["dep"], _span(data["span"]), data["template"], _extra(cls, data))


@dataclass(frozen=True, slots=True)
class Interpretation:
    """A true statement that stands for the sentence, without one of its negations."""

    text: str
    relation: Relation = "entailed"
    focus: Span | None = None
    slot: int | None = None
    """Index of the negation's slot that holds the focus."""
    generic: bool = False
    """The cue was only swapped for an all-purpose negative, such as *fails to*."""
    confidence: float | None = None
    """Calibrated probability of being correct; ``None`` for a label in a corpus."""
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {
            "text": self.text,
            "relation": self.relation,
            "focus": None if self.focus is None else list(self.focus),
            "slot": self.slot,
            "generic": self.generic,
            "confidence": self.confidence,
            **self.extra,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Interpretation:
        """Read the JSON form."""
        return cls(
            text=data["text"],
            relation=data.get("relation", "entailed"),
            focus=_span(data["focus"]) if data.get("focus") else None,
            slot=data.get("slot"),
            generic=data.get("generic", False),
            confidence=data.get("confidence"),
            extra=_extra(cls, data),
        )


# It has no slots, so that the spaCy component's kind of it can be a dict too.
@dataclass(frozen=True)
class Negation:
    """One negation. ``counterpart`` and each interpretation stand for the span ``sentence``."""

    sentence: Span
    cue: tuple[Span, ...]
    type: NegationType
    root: bool
    scope: tuple[Span, ...]
    counterpart: str | None
    """The sentence with this negation undone: it says the **opposite** of the input.

    ``None`` where no such sentence is sensible, which is never so for the form ``word``.
    """
    slots: tuple[Slot, ...] = ()
    interpretations: tuple[Interpretation, ...] = ()
    abstained: str | None = None
    """Why there is no interpretation, once one was sought."""
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)
    denied: tuple[Span, ...] = ()
    """What is said to be absent, excluded or untrue: a span for each item of a list."""
    form: Form = "word"
    """``word`` for the paper's cues, ``lexical`` for *without* and its kin, or ``affix``."""

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        return {
            "sentence": list(self.sentence),
            "cue": [list(span) for span in self.cue],
            "form": self.form,
            "type": self.type,
            "root": self.root,
            "scope": [list(span) for span in self.scope],
            "denied": [list(span) for span in self.denied],
            "counterpart": self.counterpart,
            "slots": [slot.to_dict() for slot in self.slots],
            "interpretations": [each.to_dict() for each in self.interpretations],
            "abstained": self.abstained,
            **self.extra,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Negation:
        """Read the JSON form."""
        return cls(
            sentence=_span(data["sentence"]),
            cue=tuple(map(_span, data["cue"])),
            type=data["type"],
            root=data["root"],
            scope=tuple(map(_span, data["scope"])),
            counterpart=data["counterpart"],
            slots=tuple(map(Slot.from_dict, data.get("slots", ()))),
            interpretations=tuple(map(Interpretation.from_dict, data.get("interpretations", ()))),
            abstained=data.get("abstained"),
            extra=_extra(cls, data),
            denied=tuple(map(_span, data.get("denied", ()))),
            form=data.get("form", "word"),
        )


@dataclass(frozen=True, slots=True)
class Record:
    """A text, its neighbouring text, and the negations found in it."""

    text: str
    negations: tuple[Negation, ...] = ()
    before: str = ""
    after: str = ""
    extra: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def of_form(self, form: Form) -> Record:
        """Return the record with only the negations of one form."""
        return replace(self, negations=tuple(each for each in self.negations if each.form == form))

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form."""
        context = {"before": self.before, "after": self.after}
        return {
            **self.extra,
            "text": self.text,
            **{name: value for name, value in context.items() if value},
            "negations": [negation.to_dict() for negation in self.negations],
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Record:
        """Read the JSON form."""
        return cls(
            text=data["text"],
            negations=tuple(map(Negation.from_dict, data.get("negations", ()))),
            before=data.get("before") or "",
            after=data.get("after") or "",
            extra=_extra(cls, data),
        )


def _span(pair: Any) -> Span:
    start, end = pair
    return int(start), int(end)


def _extra(kind: Any, data: Mapping[str, Any]) -> dict[str, Any]:
    known = {each.name for each in fields(kind)} - {"extra"}
    return {name: value for name, value in data.items() if name not in known}
