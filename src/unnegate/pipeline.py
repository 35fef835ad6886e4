"""The Python API: texts in, records out."""

from __future__ import annotations

import re
import time
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from unnegate import generator
from unnegate.errors import InputError
from unnegate.formats import readers
from unnegate.formats.source import Source
from unnegate.negation.table import Cues, CueTable, load_table, paper_table
from unnegate.negation.words import CUE_WORD
from unnegate.records import Record
from unnegate.rewriting import Rewrite
from unnegate.rewriting.drafts import Draft, Step, work_through

if TYPE_CHECKING:
    from spacy.language import Language

    from unnegate.interpretation.interpreter import Interpreter
    from unnegate.negation.analyzer import Analyzer

#: A batch is full at this many cue words, for the parser alone or for the generator too.
_CUES_TO_PARSE, _CUES_TO_INTERPRET = 512, 128
_MAX_RECORDS, _MAX_CHARACTERS = 1000, 500_000
#: Seconds after which a batch from a slow source goes ahead unfilled.
PATIENCE = 0.5
# Half an emoji, as left by a cut-off post, is valid in JSON but crashes a tokenizer.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Unnegator:
    """Finds negations and says what is the case. Each model loads when first needed.

    Args:
        model: A folder with your own adapter or model, in place of the packaged one.
        parser: A spaCy pipeline, or the name or folder of one.
        min_confidence: Abstain below this probability of being correct, from 0 to 1.
        device: Where the generator runs: ``cpu`` or ``cuda``.
        threads: How many threads the generator may use.
        cues: Rows to add to the table of cues, or to switch off: a TOML file or a dict.
        forms: Which of ``word``, ``lexical`` and ``affix`` to report. By default, all.

    ``cues`` and ``forms`` bear on analysis alone: the generator keeps to the paper's cues.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        parser: Language | str | Path | None = None,
        min_confidence: float | None = None,
        device: str = "cpu",
        threads: int | None = None,
        cues: Cues | None = None,
        forms: Iterable[str] | None = None,
    ) -> None:
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise InputError(f"the minimum confidence must be from 0 to 1, not {min_confidence}")
        self.model, self.parser, self.min_confidence = model, parser, min_confidence
        self.device, self.threads = device, threads
        self.table = load_table(cues, forms)

    @cached_property
    def analyzer(self) -> Analyzer:
        """The parser and the rules."""
        from unnegate.models.parser import load_parser
        from unnegate.negation.analyzer import Analyzer

        parser = self.parser
        return Analyzer(load_parser(parser) if isinstance(parser, str | Path | None) else parser)

    @cached_property
    def interpreter(self) -> Interpreter:
        """The generator and its verifier."""
        from unnegate.interpretation.interpreter import Interpreter

        return Interpreter(generator.load(self.model, self.device, self.threads))

    def interpret(self, text: str, *, before: str = "", after: str = "") -> Record:
        """Return a text's negations, each with its interpretations or the reason for none."""
        return self.process([_single(text, before, after)])[0]

    def analyze(self, text: str, *, before: str = "", after: str = "") -> Record:
        """Return a text's negations: cue, what is denied, scope, counterpart and slots."""
        return self.process([_single(text, before, after)], interpret=False)[0]

    def rewrite(
        self,
        text: str,
        *,
        markdown: bool = True,
        format: str | None = None,
        keep: Iterable[str] = (),
    ) -> Rewrite:
        """Return a document in affirmative prose, with what was changed and what was left.

        Args:
            markdown: Unless a ``format`` is given, whether the text is Markdown or plain.
            format: ``markdown``, ``mdx``, ``rst``, ``html``, ``text``, ``prompt``, ``gettext``
                or ``locale``.
            keep: Phrases to leave as they are.
        """
        phrases = [keep] if isinstance(keep, str) else list(keep)
        draft = Draft(_single(text).text, format or ("markdown" if markdown else "text"), phrases)
        deque(self.rewrite_all([draft]), maxlen=0)
        return draft.result()

    def rewrite_all(
        self, drafts: Iterable[Draft], min_confidence: float | None = None, remember: bool = False
    ) -> Iterator[tuple[Draft, int | None]]:
        """Work on many documents, yielding each with the offset reached, or ``None`` when done.

        ``min_confidence`` holds unless this object has its own. With ``remember``, answers are
        kept in the user's cache.
        """
        threshold = min_confidence if self.min_confidence is None else self.min_confidence

        def interpret(records: Sequence[Record]) -> list[Record]:
            return self.interpreter.interpret(records, threshold, faithful=True)

        steps: tuple[Step, Step] = (
            partial(self._find, table=paper_table(), interpret=False),
            interpret,
        )
        if remember and isinstance(self.parser, str | Path | None):
            from unnegate.rewriting.answers import Answers, signature

            answers = Answers(signature(self.model, self.parser, self.device))
            steps = answers.around(steps[0], "analyze"), answers.around(steps[1], f"{threshold}")
        return work_through(drafts, *steps)

    def pipe(
        self, texts: Iterable[str | Record | Mapping[str, Any]], interpret: bool = True
    ) -> Iterator[Record]:
        """Yield one record for each text, record or JSON object, lazily and in order."""
        if isinstance(texts, str):
            raise InputError("pipe takes many texts: pass [text], or call interpret(text)")
        groups = batches(map(_record, texts), interpret, PATIENCE)
        return (record for batch in groups for record in self.process(batch, interpret))

    def process(self, records: Sequence[Record], interpret: bool = True) -> list[Record]:
        """Return the results of one batch."""
        return self._find(records, paper_table() if interpret else self.table, interpret)

    def _find(self, records: Sequence[Record], table: CueTable, interpret: bool) -> list[Record]:
        # The parser loads only for a text that may need it.
        if not any(table.may_negate(record.text) for record in records):
            return [replace(each, negations=()) if each.negations else each for each in records]
        done = list(self.analyzer.pipe(map(_encodable, records), table))
        if interpret and any(record.negations for record in done):
            done = self.interpreter.interpret(done, self.min_confidence)
        return [
            replace(record, negations=result.negations)
            for record, result in zip(records, done, strict=True)
        ]


def batches(
    records: Iterable[Record | None], interpret: bool, patience: float | None = None
) -> Iterator[list[Record]]:
    """Group records by the work that they hold.

    ``None`` ends a batch early, and so do ``patience`` seconds. An error from ``records`` is
    raised after the records before it.
    """
    limit = _CUES_TO_INTERPRET if interpret else _CUES_TO_PARSE
    batch: list[Record] = []
    cues, size, began = 0, 0, time.monotonic()
    try:
        for record in records:
            if record:
                batch.append(record)
                cues, size = cues + len(CUE_WORD.findall(record.text)), size + len(record.text)
            full = cues >= limit or size >= _MAX_CHARACTERS or len(batch) >= _MAX_RECORDS
            late = record is None or (patience and time.monotonic() - began > patience)
            if batch and (full or late):
                yield batch
                batch, cues, size, began = [], 0, 0, time.monotonic()
    except Exception:
        if batch:
            yield batch
        raise
    if batch:
        yield batch


def read_records(
    path: str | Path,
    *,
    format: str | None = None,
    column: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Record]:
    """Yield the records of a file as the command line reads it, ready for ``Unnegator.pipe``."""
    from unnegate.negation.sentences import split_sentences

    return readers.read(Source(path, encoding), split_sentences, format, column)


def interpret(text: str, *, before: str = "", after: str = "") -> Record:
    """Say what is the case for each negation in a text, at default settings."""
    return _default().interpret(text, before=before, after=after)


def analyze(text: str, *, before: str = "", after: str = "") -> Record:
    """Find each negation, what it denies, its scope, counterpart and slots, with no generator."""
    return _default().analyze(text, before=before, after=after)


def rewrite(
    text: str, *, markdown: bool = True, format: str | None = None, keep: Iterable[str] = ()
) -> Rewrite:
    """Turn a document into affirmative prose, at default settings. See ``Unnegator.rewrite``."""
    return _default().rewrite(text, markdown=markdown, format=format, keep=keep)


@cache
def _default() -> Unnegator:
    return Unnegator()


def _single(text: str, before: str = "", after: str = "") -> Record:
    return replace(_record({"text": text, "before": before, "after": after}), extra={})


def _record(item: str | Record | Mapping[str, Any]) -> Record:
    if isinstance(item, Record):
        return item
    if isinstance(item, str):
        return Record(item)
    if isinstance(item, Mapping):
        return readers.record_of(dict(item))
    raise InputError(
        f"expected a string, a Record or a dict with 'text', not {type(item).__name__}"
    )


def _encodable(record: Record) -> Record:
    text, before, after = (
        _SURROGATE.sub("\ufffd", each) for each in (record.text, record.before, record.after)
    )
    return Record(text, before=before, after=after)
