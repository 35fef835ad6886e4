"""One parser and one generator, shared by the requests in hand."""

import threading
from collections.abc import Hashable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from itertools import groupby, islice
from typing import Any, cast

from unnegate.generator.runtime import Runtime, Shape
from unnegate.interpretation.interpreter import Interpreter
from unnegate.negation.table import CueTable
from unnegate.pipeline import Unnegator
from unnegate.records import Negation, Record
from unnegate.service.batching import Batcher, Ticket

_RECORDS_TO_PARSE, _NEGATIONS_TO_INTERPRET = 512, 128
#: A request with no more negations than this gets its verdicts ahead of any search. They take a
#: tenth of the time, and it can then join that search.
_FEW = 3


class Models:
    """Loads an ``Unnegator``'s models, and gives each a thread that works in batches."""

    def __init__(self, unnegator: Unnegator) -> None:
        self.unnegator = unnegator
        analyzer, generator = unnegator.analyzer, unnegator.interpreter.generator
        self.runtime = cast(Runtime, generator.network)
        baseline: Any = generator.writer
        self.parser = Batcher(
            lambda table, records: list(analyzer.pipe(records, table)), lambda _: _RECORDS_TO_PARSE
        )
        self.generator = Batcher(self.runtime.run, lambda shape: shape.room)
        # One sentence at a time, as on the command line, where a batch could change a close call.
        self.writer = Batcher(lambda beams, one: baseline.search(one, beams), lambda _: 1)
        #: Requests take turns at the guards, or each would load their word tables for itself.
        self.turn = threading.Lock()

    def borrow(self, ticket: Ticket, min_confidence: float | None = None) -> Unnegator:
        """Return an ``Unnegator`` for one request, whose work goes into the shared batches."""
        borrowed = copy(self.unnegator)
        loan: Any = _Loan(self, ticket)
        borrowed.analyzer = borrowed.interpreter = loan
        if min_confidence is not None:
            borrowed.min_confidence = min_confidence
        return borrowed

    def close(self) -> None:
        """Stop the threads."""
        for batcher in (self.parser, self.generator, self.writer):
            batcher.close()


@dataclass
class _Loan:
    """Stands in for the ``Analyzer``, the ``Interpreter`` and a baseline's ``Writer``.

    Each request goes through its own searches and verdicts, and waits for no other's.
    """

    models: Models
    ticket: Ticket

    def pipe(self, records: Iterable[Record], table: CueTable | None = None) -> Iterator[Record]:
        return iter(self.models.parser.run(table, list(records), self.ticket))

    def interpret(
        self, records: Sequence[Record], min_confidence: float | None = None, faithful: bool = False
    ) -> list[Record]:
        shared, network = self.models.unnegator.interpreter.generator, self.models.runtime
        run = partial(self._run, sum(len(record.negations) for record in records) <= _FEW)
        own = replace(shared, network=network.through(run), writer=shared.writer and self)
        pairs = ((record, negation) for record in records for negation in record.negations)
        answered: list[Negation] = []
        while part := list(islice(pairs, self.ticket.step or _NEGATIONS_TO_INTERPRET)):
            with self.models.turn:
                results = Interpreter(own).interpret(_records(part), min_confidence, faithful)
            answered += (negation for record in results for negation in record.negations)
            self.ticket.done += len(part)
        done = iter(answered)
        return [
            replace(each, negations=tuple(islice(done, len(each.negations)))) for each in records
        ]

    def search(self, sentences: Sequence[str], beams: int) -> list[Any]:
        return self._wait(self.models.writer, beams, sentences)

    def _run(self, few: bool, shape: Shape, rows: list[Any]) -> list[Any]:
        return self._wait(self.models.generator, shape, rows, urgent=few and not shape.beams)

    def _wait(
        self, batcher: Batcher, key: Hashable, items: Sequence[Any], urgent: bool = False
    ) -> list[Any]:
        self.models.turn.release()
        try:
            return batcher.run(key, items, self.ticket, urgent)
        finally:
            self.models.turn.acquire()


def _records(pairs: list[tuple[Record, Negation]]) -> list[Record]:
    """Return each record with only those of its negations."""
    runs = (list(run) for _, run in groupby(pairs, key=lambda pair: id(pair[0])))
    return [replace(run[0][0], negations=tuple(each for _, each in run)) for run in runs]
