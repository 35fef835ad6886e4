"""From a sentence to its negations."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from unnegate.errors import ModelError
from unnegate.negation.counterpart import undo
from unnegate.negation.cues import Cue, find_cues
from unnegate.negation.denial.reading import Denial, Reading
from unnegate.negation.language import is_foreign
from unnegate.negation.lists import ends_in_colon
from unnegate.negation.scope import find_scope
from unnegate.negation.screening import TOO_LONG, Passage, passages
from unnegate.negation.slots import find_slots
from unnegate.negation.table import CueTable, Row, packaged_rows, paper_table
from unnegate.negation.tidy import tidy
from unnegate.negation.tree import Sentence, Word, build_sentence
from unnegate.records import Negation, NegationType, Span

if TYPE_CHECKING:
    from spacy import tokens

#: These need their negation, so "with any" is no counterpart of "without any".
_POLARITY = re.compile(r"\b(?:any\w*|ever|even|yet|either|nor|at all|whatsoever)\b", re.IGNORECASE)
_FIRST_ANY = re.compile(r"\s+any\b(?! (?:of|more|longer)\b)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Finding:
    """A negation and the word that its cue depends on, with ``lemma``, ``tag`` and ``dep``."""

    negation: Negation
    head: Word


def find_negations(
    doc: tokens.Doc,
    parse: Callable[[list[str]], Iterable[Sentence]] | None = None,
    table: CueTable | None = None,
) -> list[Negation]:
    """Return the negations of a parsed Doc, with offsets in ``doc.text``.

    ``parse``, such as ``Analyzer.parse``, gives a second reading of each sentence that the Doc's
    parser saw in a form that misleads it: wrapped, in capitals, or cut in another place. Without
    a ``table``, only the paper's cues count.
    """
    if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")):
        raise ModelError(
            "unnegate needs a Doc that is tagged and parsed: put it after the tagger and parser "
            "of a pipeline such as en_core_web_sm, and leave those enabled"
        )
    table = table or paper_table()
    sentences: dict[Passage, Sentence | None] = dict.fromkeys(passages(doc.text, table))
    again = []
    for passage in sentences:
        start, text = passage.start, passage.text
        span = doc.char_span(start, start + len(text), alignment_mode="expand")
        if span is None or not passage.needs_parse:
            continue
        if not parse or _is_well_parsed(span, text):
            sentences[passage] = build_sentence(text, span, range(len(text)), start)
        else:
            again.append(passage)
    if parse and again:
        sentences.update(zip(again, parse([passage.text for passage in again]), strict=True))
    return [
        negation
        for passage, sentence in sentences.items()
        for negation in analyze_passage(passage, sentence, table)
    ]


def _is_well_parsed(span: tokens.Span, text: str) -> bool:
    """Tell whether the Doc has this as one sentence, in plain text and unmerged tokens."""
    own = span.root.sent
    merged = any(" " in token.text for token in span)
    return not merged and own.text.strip() == text == tidy(text)[0]


def analyze_passage(passage: Passage, sentence: Sentence | None, table: CueTable) -> list[Negation]:
    """Return the negations of a passage, which has a parse if it needs one, in order.

    Those of a piece say why they abstain.
    """
    findings, others = _analyze(passage, sentence, table)
    negations = sorted([*(each.negation for each in findings), *others], key=lambda n: n.cue)
    return [
        each if passage.whole else replace(each, abstained=TOO_LONG)
        for each in negations
        if each.form in table.forms
    ]


def analyze_sentence(sentence: Sentence, offset: int = 0) -> list[Finding]:
    """Return the paper's negations in a sentence that starts at ``offset`` in its text."""
    if is_foreign(sentence.text):
        return []
    return _analyze(Passage(offset, sentence.text), sentence, paper_table())[0]


def _analyze(
    passage: Passage, sentence: Sentence | None, table: CueTable
) -> tuple[list[Finding], list[Negation]]:
    """Return the negations of the paper's cues, and those of the others."""
    text, offset = passage.text, passage.start
    cues, rows = [], []
    for cue in find_cues(sentence) if sentence else ():
        span = cue.words[0].start, cue.words[-1].end
        row = table.rows.get(cue.spelling)
        # The packaged false uses were ruled out before the parse.
        if row and (row is packaged_rows()[row.cue] or not row.is_false(text, span)):
            cues.append(cue)
            rows.append((row, span))
    if not cues and table.forms == {"word"}:
        return [], []
    denials = Reading(text, table).denials(rows)
    listed = _listed(passage, rows, table)
    findings = [
        _finding(cue, denial.denied, listed.get(denial.cue, denial).denied, sentence, offset)
        for cue, denial in zip(cues, denials, strict=False)
        if sentence
    ]
    others = {each.cue: each for each in denials} | listed
    return findings, [
        _negation(each, text, offset) for each in others.values() if each.row.form != "word"
    ]


def _listed(passage: Passage, rows: list[tuple[Row, Span]], table: CueTable) -> dict[Span, Denial]:
    """Return the denials of a heading that reach its list, by cue. Each item is read after it."""
    found: dict[Span, Denial] = {}
    for start, item in passage.items:
        heading = passage.text + (" " if ends_in_colon(tidy(passage.text)[0]) else ": ")
        for denial in Reading(heading + item, table).denials(rows):
            below = [span for span in denial.denied if span[0] >= len(heading)]
            if below and denial.cue[0] < len(heading):
                whole = found.setdefault(denial.cue, replace(denial, denied=[], swappable=False))
                whole.denied += _moved(below, start - passage.start - len(heading))
    return found


def _finding(
    cue: Cue, within: list[Span], denied: list[Span], sentence: Sentence, offset: int
) -> Finding:
    """Describe one of the paper's cues. ``within`` is what it denies in its sentence alone."""
    scope = find_scope(cue, sentence, within)
    counterpart = undo(cue, scope, sentence)
    verbal = cue.type == "verbal"
    negation = Negation(
        sentence=(offset, offset + len(sentence.text)),
        cue=_spans([*cue.words, *cue.partners], offset),
        type=cue.type,
        root=verbal and cue.head.head is None,
        scope=_spans(scope, offset),
        counterpart=counterpart.render(),
        slots=tuple(find_slots(cue, counterpart, offset)) if verbal else (),
        denied=_moved(denied, offset),
    )
    return Finding(negation, cue.head)


def _negation(denial: Denial, text: str, offset: int) -> Negation:
    """Describe a lexical cue or an affix. With no parse, its scope is what it denies."""
    row = denial.row
    kind: NegationType = "verbal" if row.direction == "verb" else "nominal"
    return Negation(
        sentence=(offset, offset + len(text)),
        cue=_moved([denial.cue], offset),
        type="adjectival" if row.form == "affix" else kind,
        root=False,
        scope=_moved([(denial.denied[0][0], denial.denied[-1][1])], offset),
        counterpart=_swapped(denial, text),
        denied=_moved(denial.denied, offset),
        form=row.form,
    )


def _swapped(denial: Denial, text: str) -> str | None:
    """Return the sentence with the cue's opposite in its place, if that makes a sentence."""
    (start, end), new = denial.cue, denial.row.opposite
    old = text[start:end]
    if denial.bare and (first := _FIRST_ANY.match(text, end)):
        end = first.end()
    if not (new and denial.swappable) or _POLARITY.search(text, end, denial.denied[-1][1] + 8):
        return None
    if old.isupper():
        new = new.upper()
    elif old[0].isupper():
        new = new.title() if old.istitle() else new.capitalize()
    return text[:start] + new + text[end:]


def _moved(spans: list[Span], offset: int) -> tuple[Span, ...]:
    return tuple((offset + start, offset + end) for start, end in spans)


def _spans(words: list[Word], offset: int) -> tuple[Span, ...]:
    """Return one span for each run of adjacent words."""
    spans: list[Span] = []
    for before, word in zip([None, *words], words, strict=False):
        start = spans.pop()[0] if word.previous is before else offset + word.start
        spans.append((start, offset + word.end))
    return tuple(spans)
