"""Noticing when a pipe goes quiet, so that work does not wait on input that is yet to come."""

import threading
from collections.abc import Iterable, Iterator
from queue import Empty, Queue
from typing import TypeVar

Item = TypeVar("Item")


def with_pauses(items: Iterable[Item], seconds: float) -> Iterator[Item | None]:
    """Yield the items, and ``None`` once each time that the next takes over ``seconds``."""
    queue: Queue[tuple[Item] | Exception] = Queue(maxsize=256)
    closed = threading.Event()

    def feed() -> None:
        try:
            for item in items:
                queue.put((item,))
                if closed.is_set():
                    return
            queue.put(StopIteration())
        except Exception as error:
            queue.put(error)

    threading.Thread(target=feed, daemon=True).start()
    paused = False
    try:
        while True:
            try:
                entry = queue.get(timeout=seconds)
            except Empty:
                # A wait with no end can miss Ctrl-C, and on Windows always does.
                if not paused:
                    yield None
                paused = True
                continue
            paused = False
            if isinstance(entry, StopIteration):
                return
            if isinstance(entry, Exception):
                raise entry
            yield entry[0]
    finally:
        closed.set()
        if queue.full():
            queue.get()
