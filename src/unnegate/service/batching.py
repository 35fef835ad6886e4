"""Work from many threads, done by one thread in shared batches."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

#: The wait for returning callers: a share of the last batch's time, and its limit in seconds.
_PATIENCE, _MAX_PATIENCE = 0.5, 0.03
#: Calls that have waited this many seconds are served in order, ahead of all others.
_OVERDUE = 10.0


@dataclass
class Ticket:
    """What the side that waits for a request and the side that works on it tell each other."""

    step: int | None = None
    """The most negations that it asks about at once, so that its progress moves often."""
    done: int = 0
    """The negations that the generator has finished."""
    cancelled: bool = False


@dataclass(eq=False)
class _Call:
    key: Hashable
    items: Sequence[Any]
    ticket: Ticket
    urgent: bool
    since: float = field(default_factory=time.monotonic)
    results: list[Any] = field(default_factory=list)
    outcome: Future[list[Any]] = field(default_factory=Future)

    def next_items(self, most: int) -> Sequence[Any]:
        start = len(self.results)
        return self.items[start : start + most]


_Batch = list[tuple[_Call, Sequence[Any]]]


class Batcher:
    """Calls ``work(key, items)`` on up to ``size(key)`` items that have the same key.

    The key whose callers have waited longest, all added up, goes next. Those callers get equal
    shares of the batch, so a short call never waits for the end of a long one.
    """

    def __init__(
        self, work: Callable[[Any, list[Any]], Sequence[Any]], size: Callable[[Any], int]
    ) -> None:
        self._work, self._size = work, size
        self._calls: deque[_Call] = deque()
        self._changed = threading.Condition()
        self._open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def run(
        self, key: Hashable, items: Sequence[Any], ticket: Ticket, urgent: bool = False
    ) -> list[Any]:
        """Wait for the result of each item. A cancelled ticket raises ``CancelledError``.

        An ``urgent`` call goes ahead of the others, unless one of them is overdue.
        """
        if not items:
            return []
        call = _Call(key, items, ticket, urgent)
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
                        call.since = ended
                        self._calls.append(call)

    def _take(self, expected: int, deadline: float) -> _Batch:
        with self._changed:
            self._changed.wait_for(lambda: self._calls or not self._open)
            patience = deadline - time.monotonic()
            self._changed.wait_for(lambda: len(self._calls) >= expected or self._full(), patience)
            for call in [each for each in self._calls if each.ticket.cancelled or not self._open]:
                self._calls.remove(call)
                call.outcome.cancel()
            return self._share(self._next_key()) if self._calls else []

    def _full(self) -> bool:
        return any(len(c.items) - len(c.results) >= self._size(c.key) for c in self._calls)

    def _next_key(self) -> Hashable:
        now, waits = time.monotonic(), defaultdict[Hashable, float](float)
        if now - self._calls[0].since > _OVERDUE:
            return self._calls[0].key
        for call in [each for each in self._calls if each.urgent] or self._calls:
            waits[call.key] += now - call.since
        return max(waits, key=waits.__getitem__)

    def _share(self, key: Hashable) -> _Batch:
        size = room = self._size(key)
        alike = [call for call in self._calls if call.key == key][:size]
        batch: _Batch = []
        # The short calls go first, and what they leave of their shares goes to the long.
        for call in sorted(alike, key=lambda each: len(each.next_items(size))):
            self._calls.remove(call)
            batch.append((call, call.next_items(room // (len(alike) - len(batch)))))
            room -= len(batch[-1][1])
        return batch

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
            start += len(items)
