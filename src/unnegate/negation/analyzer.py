"""Analysing texts in bulk: only the sentences that hold a cue word are parsed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace
from itertools import islice
from threading import Lock
from typing import TYPE_CHECKING, Any

from unnegate.errors import ModelError
from unnegate.negation.analysis import analyze_passage
from unnegate.negation.blas import cpu_layers, numpy_blas
from unnegate.negation.screening import Passage, passages
from unnegate.negation.table import CueTable, paper_table
from unnegate.negation.tidy import tidy
from unnegate.negation.tree import Sentence, build_sentence
from unnegate.records import Negation, Record

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

#: The rules read tags and dependencies alone. The other parts cost a quarter of the time.
_NEEDED = ("tok2vec", "transformer", "curated_transformer", "tagger", "parser")
#: Sentences parsed at once, and the most records that are read ahead to find so many.
_BATCH, _READ_AHEAD = 64, 512
#: spaCy keeps every word that it meets. Past this many new ones, they last for one batch.
_KEPT_WORDS = 100_000
#: Parsing borrows the layers and the vocabulary, so threads take turns.
_PARSING = Lock()


class Analyzer:
    """Finds negations with the tagger and parser of a spaCy pipeline."""

    def __init__(self, nlp: Language) -> None:
        if not has_parser(nlp):
            raise ModelError(
                "unnegate needs a spaCy pipeline with a tagger and a parser, such as "
                f"en_core_web_sm; this one has {', '.join(nlp.pipe_names) or 'no components'}"
            )
        self._nlp = nlp
        self._parts: list[Any] = [
            part for name, part in nlp.pipeline if nlp.get_pipe_meta(name).factory in _NEEDED
        ]
        self._layers = cpu_layers(part.model for part in self._parts)
        self._full_vocabulary = len(nlp.vocab.strings) + _KEPT_WORDS

    def pipe(self, records: Iterable[Record], table: CueTable | None = None) -> Iterator[Record]:
        """Yield each record with its ``negations`` filled, lazily and in order.

        Without a ``table``, only the paper's cues count.
        """
        table = table or paper_table()
        batch: list[Record] = []
        found: list[tuple[int, Passage]] = []
        for record in records:
            found += ((len(batch), passage) for passage in passages(record.text, table))
            batch.append(record)
            if len(found) >= 2 * _BATCH or len(batch) >= _READ_AHEAD:
                yield from self._analyze(batch, found, table)
                batch, found = [], []
        yield from self._analyze(batch, found, table)

    def parse(self, sentences: Iterable[str]) -> Iterator[Sentence]:
        """Parse texts of one sentence each, lazily and in order, for ``analyze_sentence``."""
        sentences = iter(sentences)
        while batch := list(islice(sentences, _BATCH)):
            yield from self._parse(batch)

    def _analyze(
        self, batch: list[Record], found: list[tuple[int, Passage]], table: CueTable
    ) -> Iterator[Record]:
        negations: list[list[Negation]] = [[] for _ in batch]
        sentences = self.parse(passage.text for _, passage in found if passage.needs_parse)
        for index, passage in found:
            sentence = next(sentences) if passage.needs_parse else None
            negations[index] += analyze_passage(passage, sentence, table)
        for record, own in zip(batch, negations, strict=True):
            yield replace(record, negations=tuple(own))

    def _parse(self, texts: Sequence[str]) -> list[Sentence]:
        tidied = list(map(tidy, texts))
        vocab: Any = self._nlp.vocab  # its type stub lacks in_memory_zone
        with _PARSING, numpy_blas(self._layers):
            forget = len(vocab.strings) > self._full_vocabulary and not vocab.in_memory_zone
            with vocab.memory_zone() if forget else nullcontext():
                docs = [self._one_sentence(text) for text, _ in tidied]
                for part in self._parts:
                    docs = list(part.pipe(docs, batch_size=_BATCH))
                return [
                    build_sentence(text, doc, origins)
                    for text, doc, (_, origins) in zip(texts, docs, tidied, strict=True)
                ]

    def _one_sentence(self, text: str) -> Doc:
        """Tokenise a text, and forbid the parser to split it."""
        doc = self._nlp.make_doc(text)
        starts: Any = doc.to_array("SENT_START")
        starts.view("int64")[1:] = -1
        return doc.from_array(["SENT_START"], starts)


def has_parser(nlp: Language) -> bool:
    """Tell whether a pipeline tags and parses."""
    return {"tagger", "parser"} <= {nlp.get_pipe_meta(name).factory for name in nlp.pipe_names}
