import threading
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.service.batching import Batcher, Ticket

CALLS = st.tuples(st.sampled_from("ab"), st.integers(0, 30), st.none() | st.integers(1, 4))


@given(st.lists(CALLS, max_size=12), st.integers(1, 9))
def test_each_caller_gets_its_own_results_in_order(calls, size):
    sizes = []

    def work(key, items):
        sizes.append(len(items))
        return [(key, item) for item in items]

    def call(number):
        key, length, step = calls[number]
        items, ticket = [(number, at) for at in range(length)], Ticket(step)
        assert batcher.run(key, items, ticket) == [(key, item) for item in items]
        assert ticket.done == length

    with closing(Batcher(work, size, counted=True)) as batcher, ThreadPoolExecutor(12) as pool:
        list(pool.map(call, range(len(calls))))
    assert all(1 <= each <= size for each in sizes)
    assert sum(sizes) == sum(length for _, length, _ in calls)


def held(*calls, ticket=None):
    """Run 20 items in batches of 4, with further calls made during the first batch."""
    batches, began, go = [], threading.Event(), threading.Event()

    def work(_, items):
        batches.append(items)
        began.set()
        go.wait()
        return [1 / item for item in items]

    with closing(Batcher(work, 4)) as batcher, ThreadPoolExecutor(9) as pool:
        futures = [pool.submit(batcher.run, None, range(1, 21), ticket or Ticket())]
        began.wait()
        futures += [pool.submit(batcher.run, None, items, Ticket()) for items in calls]
        while len(batcher._calls) < len(calls):
            go.wait(0.001)
        if ticket:
            ticket.cancelled = True
        go.set()
        pool.shutdown()
    return batches, futures


def test_short_calls_share_the_next_batch_of_a_long_one():
    batches, _ = held([100], [200])
    assert sorted(batches[1]) == [5, 6, 100, 200]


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
