"""One parser and one generator, shared by the requests in hand."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import groupby, islice
from typing import Any

from unnegate.negation.table import CueTable
from unnegate.pipeline import Unnegator
from unnegate.records import Negation, Record
from unnegate.service.batching import Batcher, Ticket

_RECORDS_TO_PARSE, _NEGATIONS_TO_INTERPRET = 512, 64


class Models:
    """Loads an ``Unnegator``'s models, and gives each a thread that works in batches."""

    def __init__(self, unnegator: Unnegator) -> None:
        self.unnegator = unnegator
        self._analyzer, self._interpreter = unnegator.analyzer, unnegator.interpreter
        self.parser = Batcher(self._parse, _RECORDS_TO_PARSE)
        self.generator = Batcher(self._interpret, _NEGATIONS_TO_INTERPRET, counted=True)

    def borrow(self, ticket: Ticket, min_confidence: float | None = None) -> Unnegator:
        """Return an ``Unnegator`` for one request, whose work goes into the shared batches."""
        borrowed = copy(self.unnegator)
        loan: Any = _Loan(self, ticket)
        borrowed.analyzer = borrowed.interpreter = loan
        if min_confidence is not None:
            borrowed.min_confidence = min_confidence
        return borrowed

    def close(self) -> None:
        """Stop both threads."""
        self.parser.close()
        self.generator.close()

    def _parse(self, table: CueTable | None, records: list[Record]) -> list[Record]:
        return list(self._analyzer.pipe(records, table))

    def _interpret(
        self, standard: tuple[float | None, bool], pairs: list[tuple[Record, Negation]]
    ) -> list[Negation]:
        runs = (list(run) for _, run in groupby(pairs, key=lambda pair: id(pair[0])))
        records = [replace(run[0][0], negations=tuple(each for _, each in run)) for run in runs]
        done = self._interpreter.interpret(records, *standard)
        return [negation for record in done for negation in record.negations]


@dataclass
class _Loan:
    """Stands in for the ``Analyzer`` and the ``Interpreter``."""

    models: Models
    ticket: Ticket

    def pipe(self, records: Iterable[Record], table: CueTable | None = None) -> Iterator[Record]:
        return iter(self.models.parser.run(table, list(records), self.ticket))

    def interpret(
        self, records: Sequence[Record], min_confidence: float | None = None, faithful: bool = False
    ) -> list[Record]:
        # The unit is the negation, so that one long text cannot fill a batch.
        pairs = [(record, negation) for record in records for negation in record.negations]
        done = iter(self.models.generator.run((min_confidence, faithful), pairs, self.ticket))
        return [
            replace(each, negations=tuple(islice(done, len(each.negations)))) for each in records
        ]
