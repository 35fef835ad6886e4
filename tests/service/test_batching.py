import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.service.batching import Batcher, Ticket

CALLS = st.tuples(st.sampled_from("ab"), st.integers(0, 30), st.booleans())


@given(st.lists(CALLS, max_size=12), st.integers(1, 9))
def test_each_caller_gets_its_own_results_in_order(calls, size):
    sizes = []

    def work(key, items):
        sizes.append(len(items))
        return [(key, item) for item in items]

    def call(number):
        key, length, urgent = calls[number]
        items = [(number, at) for at in range(length)]
        assert batcher.run(key, items, Ticket(), urgent) == [(key, item) for item in items]

    with closing(Batcher(work, lambda _: size)) as batcher, ThreadPoolExecutor(12) as pool:
        list(pool.map(call, range(len(calls))))
    assert all(1 <= each <= size for each in sizes)
    assert sum(sizes) == sum(length for _, length, _ in calls)


def held(*calls, ticket=None, key=lambda items: None, urgent=None):
    """Run 20 items in batches of 4, with further calls made in order during the first batch."""
    batches, began, go = [], threading.Event(), threading.Event()

    def work(_, items):
        batches.append(items)
        began.set()
        go.wait()
        return [1 / item for item in items]

    with closing(Batcher(work, lambda _: 4)) as batcher, ThreadPoolExecutor(9) as pool:
        futures = [pool.submit(batcher.run, None, range(1, 21), ticket or Ticket())]
        began.wait()
        for count, items in enumerate(calls, 1):
            futures.append(pool.submit(batcher.run, key(items), items, Ticket(), items == urgent))
            while len(batcher._calls) < count:
                go.wait(0.001)
        if ticket:
            ticket.cancelled = True
        go.set()
        pool.shutdown()
    return batches, futures


def test_short_calls_share_the_next_batch_of_a_long_one():
    batches, _ = held([100], [200])
    assert sorted(batches[1]) == [5, 6, 100, 200]


def test_a_call_with_another_key_does_not_wait_for_the_end_of_a_long_one():
    batches, _ = held([100], key=tuple)
    assert batches[:3] == [[1, 2, 3, 4], [100], [5, 6, 7, 8]]


def test_an_urgent_call_goes_ahead_of_an_earlier_one():
    batches, _ = held([100], [200], key=tuple, urgent=[200])
    assert batches[1:3] == [[200], [100]]


def test_overdue_calls_go_in_order_before_a_crowd_or_an_urgent_call(monkeypatch):
    monkeypatch.setattr("unnegate.service.batching._OVERDUE", 0)
    batches, _ = held([100], [200], [200], [200], [300], key=tuple, urgent=[300])
    assert batches[1:4] == [[100], [200, 200, 200], [300]]


def test_a_failure_stays_with_its_caller():
    _, (long, bad, good) = held([0], [2])
    assert isinstance(bad.exception(), ZeroDivisionError)
    assert good.result() == [0.5]
    assert long.result() == [1 / item for item in range(1, 21)]


def test_a_cancelled_call_gets_no_further_batch():
    batches, (long, _) = held([100], ticket=Ticket())
    assert batches == [[1, 2, 3, 4], [100]]
    with pytest.raises(CancelledError):
        long.result()
