"""The spaCy component: ``nlp.add_pipe("unnegate")``.

spaCy imports this module for every pipeline that it builds, so the rules load only on use.
"""

from __future__ import annotations

import os
import warnings
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import accumulate
from multiprocessing import parent_process
from typing import TYPE_CHECKING, Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from unnegate.errors import InputError
from unnegate.negation.table import CueTable, load_table
from unnegate.records import Negation, Record

if TYPE_CHECKING:
    from unnegate.negation.analyzer import Analyzer
    from unnegate.pipeline import Unnegator

#: A Doc holds plain JSON under this key of ``user_data``, so that it can be serialised.
_KEY, _VERSION = "unnegate", 2
_ASSIGNS = [
    "doc._.negations",
    *(
        f"{kind}._.{name}"
        for kind in ("token", "span")
        for name in ("denied", "negated", "negation_cue", "negations")
    ),
]
_rebuilt: WeakKeyDictionary[Doc, _Rebuilt] = WeakKeyDictionary()
_NOT_INTERPRETED = "only the cues of the form 'word' are interpreted"


class _Rebuilt(NamedTuple):
    """A Doc's JSON, and the objects that were rebuilt from it."""

    stored: object
    negations: tuple[Negation, ...]
    reach: list[int]
    """Where each negation, or any before it, ends. A heading's list lies past its sentence."""


@dataclass(frozen=True, eq=False)
class DocNegation(Negation, dict[str, Any]):
    """A negation that is also its own JSON form, which ``Doc.to_json`` asks of an attribute."""

    def __post_init__(self) -> None:
        self.update(self.to_dict())

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == (other.to_dict() if isinstance(other, Negation) else other)

    def __ne__(self, other: object) -> bool:
        return not self == other


@Language.factory(
    "unnegate",
    default_config={
        "interpret": False,
        "model": None,
        "min_confidence": None,
        "device": "cpu",
        "cues": None,
        "forms": None,
    },
    requires=["token.tag", "token.dep"],
    assigns=_ASSIGNS,
)
def make_component(
    nlp: Language,
    name: str,
    interpret: bool,
    model: str | None,
    min_confidence: float | None,
    device: str,
    cues: str | dict[str, Any] | None,
    forms: list[str] | None,
) -> NegationComponent:
    """Build the component. docs/spacy.md describes its settings."""
    register_extensions()
    component = NegationComponent(
        nlp, interpret, model, min_confidence, device, load_table(cues, forms)
    )
    component.unnegator()  # refuses a bad setting now, not at the first negation
    return component


@dataclass(eq=False)
class NegationComponent:
    """Finds the negations of each Doc, and on request their interpretations."""

    nlp: Language
    interpret: bool
    model: str | None
    min_confidence: float | None
    device: str
    table: CueTable

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 64) -> Iterator[Doc]:
        """Annotate Docs lazily. The generator gets ``batch_size`` of them at a time."""
        for docs in minibatch(stream, batch_size if self.interpret else 1):
            for doc, negations in zip(docs, self._negations(docs), strict=True):
                _store(doc, negations)
                yield doc

    def unnegator(self) -> Unnegator:
        """Return this process's generator, which loads when first used."""
        return _unnegator(os.getpid(), self.model, self.min_confidence, self.device)

    @cached_property
    def _analyzer(self) -> Analyzer | None:
        from unnegate.negation.analyzer import Analyzer, has_parser

        return Analyzer(self.nlp) if has_parser(self.nlp) else None

    def _negations(self, docs: list[Doc]) -> list[tuple[Negation, ...]]:
        from unnegate.negation.analysis import find_negations

        # A Doc that is not parsed is refused before the pipeline's parts are looked up for good.
        parse = self._analyzer.parse if docs[0].has_annotation("DEP") and self._analyzer else None
        found = [tuple(find_negations(doc, parse, self.table)) for doc in docs]
        if not self.interpret or not any(found):
            return found
        records = [
            Record(doc.text, own).of_form("word") for doc, own in zip(docs, found, strict=True)
        ]
        if any(record.negations for record in records):
            records = self.unnegator().interpreter.interpret(records, self.min_confidence)
        return [
            _with_answers(own, record.negations, _NOT_INTERPRETED)
            for own, record in zip(found, records, strict=True)
        ]


def _with_answers(
    negations: Iterable[Negation], answered: Iterable[Negation], otherwise: str | None = None
) -> tuple[Negation, ...]:
    """Give negations the interpretations of those with the same cue, or else a reason."""
    by_cue = {each.cue: each for each in answered}
    return tuple(
        replace(each, interpretations=twin.interpretations, abstained=twin.abstained)
        if (twin := by_cue.get(each.cue))
        else replace(each, abstained=each.abstained or otherwise)
        for each in negations
    )


@cache
def _unnegator(
    process: int, model: str | None, min_confidence: float | None, device: str
) -> Unnegator:
    """A generator's threads survive neither a fork nor a pickle, so each process has its own."""
    from unnegate.pipeline import Unnegator

    # Workers share the cores. A forked one also inherits OpenMP's pool without its threads, and
    # would wait on them for ever.
    threads = 1 if parent_process() else None
    return Unnegator(model, min_confidence=min_confidence, device=device, threads=threads)


def register_extensions() -> None:
    """Add the attributes to Doc, Span and Token, as for reading saved Docs without a pipeline.

    One that another component has registered stays that component's, with a warning.
    """
    _register(Doc, "negations", _negations, _restore)
    for kind in (Token, Span):
        _register(kind, "denied", _denied)
        _register(kind, "negations", _covering)
        _register(kind, "negated", _negated)
        _register(kind, "negation_cue", _cue)


def _register(kind: Any, name: str, getter: Callable[[Any], object], setter: Any = None) -> None:
    _, _, present, _ = kind.get_extension(name) or (None, None, getter, None)
    if getattr(present, "__module__", None) == __name__:
        kind.set_extension(name, getter=getter, setter=setter, force=True)
    else:
        warnings.warn(
            f"{kind.__name__}._.{name} belongs to another component, so unnegate leaves it alone. "
            f"For unnegate's, first call {kind.__name__}.remove_extension({name!r})",
            stacklevel=2,
        )


def _length(doc: Doc) -> int:
    return doc[-1].idx + len(doc[-1]) if len(doc) else 0


def _store(doc: Doc, negations: tuple[Negation, ...]) -> None:
    rows = [negation.to_dict() for negation in negations]
    doc.user_data[_KEY] = {"version": _VERSION, "length": _length(doc), "negations": rows}


def _restore(doc: Doc, rows: Iterable[dict[str, Any]]) -> None:
    """Take the negations that ``Doc.from_json`` hands back."""
    _store(doc, tuple(map(Negation.from_dict, rows)))


def _load(doc: Doc) -> _Rebuilt:
    stored = doc.user_data.get(_KEY)
    if stored and stored["version"] > _VERSION:
        raise InputError("this Doc was saved by a newer unnegate: upgrade to read its negations")
    # DocBin drops user data by default, and Span.as_doc copies it with the old offsets.
    fits = stored and stored["length"] == _length(doc)
    if not (stored and fits and stored["version"] == _VERSION):
        from unnegate.negation.analysis import find_negations

        # Version 1 lacks what is denied, and has interpretations to keep.
        answered = map(Negation.from_dict, stored["negations"] if stored and fits else ())
        _store(doc, _with_answers(find_negations(doc, table=load_table()), answered))
        stored = doc.user_data[_KEY]
    if doc not in _rebuilt or _rebuilt[doc].stored is not stored:
        negations = tuple(map(DocNegation.from_dict, stored["negations"]))
        ends = (max(end for _, end in (each.sentence, *each.denied)) for each in negations)
        _rebuilt[doc] = _Rebuilt(stored, negations, list(accumulate(ends, max)))
    return _rebuilt[doc]


def _negations(doc: Doc) -> list[Negation]:
    return list(_load(doc).negations)


def _near(doc: Doc, start: int, end: int) -> Iterator[Negation]:
    """Yield the negations that may bear on a stretch of a Doc."""
    _, negations, reach = _load(doc)
    for at in range(bisect_right(reach, start), len(negations)):
        if negations[at].sentence[0] >= end:
            return
        yield negations[at]


def _denied(item: Token | Span) -> bool:
    from unnegate.negation.denial.concepts import is_denied, is_within

    if isinstance(item, Span):
        near = _near(item.doc, item.start_char, item.end_char)
        return is_denied(item.text, item.start_char, near)
    span = item.idx, item.idx + len(item)
    return any(is_within(span, negation.denied) for negation in _near(item.doc, *span))


def _covering(item: Token | Span) -> list[Negation]:
    """Return the negations whose scope holds a token, or a span's root, the narrowest first."""
    if isinstance(item, Span) and not len(item):
        return []
    token = item.root if isinstance(item, Span) else item
    start, end = token.idx, token.idx + len(token)
    covering = [
        negation
        for negation in _near(token.doc, start, end)
        if any(left < end and start < right for left, right in negation.scope)
    ]
    return sorted(covering, key=lambda each: sum(right - left for left, right in each.scope))


def _negated(item: Token | Span) -> bool:
    return bool(_covering(item))


def _cue(item: Token | Span) -> Span | None:
    covering = _covering(item)
    return item.doc.char_span(*covering[0].cue[0], alignment_mode="expand") if covering else None
