"""Work from many threads, done by one thread in shared batches."""

import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

#: The wait for returning callers: a share of the last batch's time, and its limit in seconds.
_PATIENCE, _MAX_PATIENCE = 0.1, 0.5


@dataclass
class Ticket:
    """What the side that waits for a request and the side that works on it tell each other."""

    step: int | None = None
    """The most items that it puts in one batch, so that its progress moves often."""
    done: int = 0
    """The negations that the generator has finished."""
    cancelled: bool = False


@dataclass(eq=False)
class _Call:
    key: Hashable
    items: Sequence[Any]
    ticket: Ticket
    results: list[Any] = field(default_factory=list)
    outcome: Future[list[Any]] = field(default_factory=Future)

    def next_items(self, most: int) -> Sequence[Any]:
        start = len(self.results)
        return self.items[start : start + min(most, self.ticket.step or most)]


_Batch = list[tuple[_Call, Sequence[Any]]]


class Batcher:
    """Calls ``work(key, items)`` on up to ``size`` items that have the same key.

    Callers get equal shares of a batch, so a short call never waits for the end of a long one.
    With ``counted``, finished items are added to their ticket.
    """

    def __init__(
        self, work: Callable[[Any, list[Any]], Sequence[Any]], size: int, counted: bool = False
    ) -> None:
        self._work, self._size, self._counted = work, size, counted
        self._calls: deque[_Call] = deque()
        self._changed = threading.Condition()
        self._open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def run(self, key: Hashable, items: Sequence[Any], ticket: Ticket) -> list[Any]:
        """Wait for the result of each item. A cancelled ticket raises ``CancelledError``."""
        if not items:
            return []
        call = _Call(key, items, ticket)
        with self._changed:
            if not self._open:
                raise CancelledError
            self._calls.append(call)
            self._changed.notify()
        return call.outcome.result()

    def close(self) -> None:
        """Finish the batch in hand, and cancel the rest."""
        with self._changed:
            self._open = False
            self._changed.notify()
        self._thread.join()

    def _serve(self) -> None:
        expected, deadline = 1, 0.0
        while self._open or self._calls:
            batch = self._take(expected, deadline)
            began = time.monotonic()
            self._do(batch)
            ended = time.monotonic()
            deadline = ended + min(_PATIENCE * (ended - began), _MAX_PATIENCE)
            with self._changed:
                # Those who are answered now tend to ask again at once. Without a wait for them,
                # the callers would split into two halves that take turns.
                expected = len(self._calls) + len(batch)
                for call, _ in batch:
                    if len(call.results) == len(call.items):
                        call.outcome.set_result(call.results)
                    elif not call.outcome.done():
                        self._calls.append(call)

    def _take(self, expected: int, deadline: float) -> _Batch:
        with self._changed:
            self._changed.wait_for(lambda: self._calls or not self._open)
            patience = deadline - time.monotonic()
            self._changed.wait_for(lambda: len(self._calls) >= expected or self._full(), patience)
            for call in [each for each in self._calls if each.ticket.cancelled or not self._open]:
                self._calls.remove(call)
                call.outcome.cancel()
            alike = [call for call in self._calls if call.key == self._calls[0].key][: self._size]
            batch: _Batch = []
            room = self._size
            # The short calls go first, and what they leave of their shares goes to the long.
            for call in sorted(alike, key=lambda each: len(each.next_items(self._size))):
                self._calls.remove(call)
                batch.append((call, call.next_items(room // (len(alike) - len(batch)))))
                room -= len(batch[-1][1])
            return batch

    def _full(self) -> bool:
        return sum(len(call.next_items(self._size)) for call in self._calls) >= self._size

    def _do(self, batch: _Batch) -> None:
        if not batch:
            return
        try:
            results = self._work(batch[0][0].key, [item for _, items in batch for item in items])
        except Exception as error:
            if len(batch) == 1:
                batch[0][0].outcome.set_exception(error)
            else:
                # One caller's text must not fail the others.
                for entry in batch:
                    self._do([entry])
            return
        start = 0
        for call, items in batch:
            call.results += results[start : start + len(items)]
            call.ticket.done += self._counted * len(items)
            start += len(items)
