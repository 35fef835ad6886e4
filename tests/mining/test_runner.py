"""The shard runner on its process pool. Workers import their function, so these are built in."""

import builtins
import io
import itertools
import multiprocessing
import operator
import os
import pickle
import signal
import subprocess
import sys
from functools import partial

import pytest

from unnegate.errors import InputError, MissingExtraError
from unnegate.runner import AHEAD, WorkerError, available_cores, map_shards


def shell(script):
    return partial(subprocess.check_output, ["sh", "-c", script], text=True)


@pytest.mark.parametrize("workers", [1, 3])
def test_results_keep_the_order_of_shards(workers):
    shards = [shell(f"sleep {pause}; printf {pause}") for pause in (0.3, 0, 0.1)]
    assert list(map_shards(operator.call, shards, workers=workers)) == ["0.3", "0", "0.1"]


def test_reads_only_a_few_shards_ahead_and_leaves_no_process():
    before = set(multiprocessing.active_children())
    endless = itertools.count()
    results = map_shards(operator.neg, endless, workers=2)
    assert list(itertools.islice(results, 3)) == [0, -1, -2]
    results.close()
    assert next(endless) <= 3 + 2 * AHEAD
    assert set(multiprocessing.active_children()) <= before


def test_a_dead_workers_shard_is_run_again(tmp_path):
    kill_once = shell(f"mkdir '{tmp_path}/died' && kill -9 $PPID; printf b")
    shards = [shell("printf a"), kill_once, shell("printf c")]
    assert list(map_shards(operator.call, shards, workers=2)) == ["a", "b", "c"]
    assert (tmp_path / "died").exists()


def test_a_shard_that_always_kills_its_worker_is_an_error():
    with pytest.raises(WorkerError, match="died on the same shard"):
        list(map_shards(signal.raise_signal, [signal.SIGKILL], workers=2))


def test_an_error_in_the_function_follows_the_earlier_results():
    results = map_shards(int, ["1", "x", "3"], workers=2)
    assert next(results) == 1
    with pytest.raises(ValueError, match="'x'"):
        next(results)


def test_an_error_in_the_input_follows_the_earlier_results():
    def shards():
        yield from (1, 2)
        raise InputError("cut short")

    results = map_shards(operator.neg, shards(), workers=2)
    assert [next(results), next(results)] == [-1, -2]
    with pytest.raises(InputError, match="cut short"):
        next(results)


def test_one_worker_is_this_process():
    assert list(map_shards(operator.call, [os.getpid])) == [os.getpid()]


@pytest.mark.skipif(sys.platform != "linux", reason="needs control groups")
def test_a_containers_cpu_quota_limits_the_cores(monkeypatch):
    quota, exists, opened = "/sys/fs/cgroup/cpu.max", os.path.exists, open
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64))
    monkeypatch.setattr(os.path, "exists", lambda path: path == quota or exists(path))

    def read(path, *arguments, **options):
        if path == quota:
            return io.StringIO("250000 100000")
        return opened(path, *arguments, **options)

    monkeypatch.setattr(builtins, "open", read)
    assert available_cores() == 3


def test_a_dask_worker_keeps_to_its_threads():
    from distributed import LocalCluster

    with LocalCluster(n_workers=1, threads_per_worker=1, dashboard_address="127.0.0.1:0") as dask:
        address = dask.scheduler_address
        assert list(map_shards(operator.call, [available_cores], scheduler=address)) == [1]


def test_no_workers_is_refused():
    with pytest.raises(InputError, match="at least 1"):
        list(map_shards(abs, [1], workers=0))


def test_a_missing_extra_survives_the_way_from_a_worker():
    error = MissingExtraError("Training", "train")
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), str(copy)) == (MissingExtraError, str(error))
