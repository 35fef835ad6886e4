"""Mapping one function over shards of work: in this process, on a process pool, or on Dask."""

from __future__ import annotations

import logging
import multiprocessing
import os
import signal
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import LifoQueue
from typing import Any, TypeVar

from unnegate.errors import InputError, MissingExtraError, UnnegateError

Shard = TypeVar("Shard")
Result = TypeVar("Result")
#: Shards in flight for each worker: enough that one slow shard leaves no worker idle.
AHEAD = 3
#: A shard that has outlived this many local workers is taken to be what kills them.
ATTEMPTS = 3
#: Seconds to wait for a Dask scheduler to answer, and for it to have a worker.
CONNECT_SECONDS, NO_WORKER_SECONDS = 10.0, 120.0
log = logging.getLogger(__name__)


class WorkerError(UnnegateError):
    """Workers keep dying, or a cluster cannot be reached."""


def map_shards(
    function: Callable[[Shard], Result],
    shards: Iterable[Shard],
    *,
    workers: int = 1,
    scheduler: str | None = None,
) -> Generator[Result, None, None]:
    """Yield ``function(shard)`` for each shard, in order, reading only a few shards ahead.

    One worker means this process. With more, or with the address of a Dask ``scheduler``, the
    function, shards and results must pickle, and a dead worker's shard is run again. Workers
    live for the whole call, so a function can keep its model in a ``functools.cache``.
    An error, from the function or from ``shards``, is raised after every earlier result.
    """
    if workers < 1:
        raise InputError(f"the number of workers must be at least 1, not {workers}")
    if workers == 1 and scheduler is None:
        yield from map(function, shards)
        return
    pending: deque[Callable[[], Result]] = deque()
    remaining, fault = iter(shards), None
    with closing(_Pool(workers) if scheduler is None else _Cluster(scheduler)) as engine:
        while True:
            try:
                shard = next(remaining)
            except StopIteration:
                break
            except Exception as error:
                fault = error
                break
            pending.append(engine.submit(function, shard))
            while len(pending) >= AHEAD * max(engine.size(), 1):
                yield pending.popleft()()
        while pending:
            yield pending.popleft()()
    if fault:
        raise fault


def available_cores() -> int:
    """Return the cores that this process may use, within a container's or Dask worker's share."""
    from joblib import cpu_count

    return min(cpu_count(), _Call.threads or cpu_count())


class _Pool:
    """Local processes with a pipe each.

    The standard pools share one result pipe, so a process that is killed while it writes can
    hang them, and any death fails every shard in flight.
    """

    def __init__(self, size: int) -> None:
        self._threads = ThreadPoolExecutor(size)
        self._workers = [_Worker() for _ in range(size)]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)

    def size(self) -> int:
        return len(self._workers)

    def submit(self, function: Callable[[Shard], Result], shard: Shard) -> Callable[[], Result]:
        return self._threads.submit(self._run, function, shard).result

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.retire()
        self._threads.shutdown()

    def _run(self, function: Callable[[Shard], Result], shard: Shard) -> Result:
        worker = self._idle.get()
        try:
            return worker.call(function, shard)
        finally:
            self._idle.put(worker)


class _Worker:
    """A process that starts on its first call, and again after it dies."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._live: tuple[BaseProcess, Connection] | None = None
        self._retired = False

    def call(self, function: Callable[[Shard], Result], shard: Shard) -> Result:
        for attempt in range(ATTEMPTS):
            pipe = self._connect()
            if attempt:
                log.info("A worker died; running its shard again")
            try:
                pipe.send((function, shard))
                result, error = pipe.recv()
            except (EOFError, OSError):
                self._stop()
                continue
            if error:
                raise error
            return result
        raise WorkerError(
            f"{ATTEMPTS} workers in turn died on the same shard; "
            "if memory ran out, use fewer workers"
        )

    def retire(self) -> None:
        self._retired = True
        self._stop()

    def _connect(self) -> Connection:
        with self._lock:
            if self._retired:
                raise WorkerError("the run has stopped")
            if self._live is None:
                context = multiprocessing.get_context("spawn")
                ours, theirs = context.Pipe()
                process = context.Process(target=_serve, args=(theirs,), daemon=True)
                process.start()
                theirs.close()
                self._live = process, ours
            return self._live[1]

    def _stop(self) -> None:
        with self._lock:
            if self._live:
                self._live[0].kill()
                self._live[0].join()
                self._live = None


def _serve(pipe: Connection) -> None:
    """Answer calls until the parent goes. Ctrl+C is the parent's to handle."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # The pool already fills the cores, so a numerical library's own threads only contend.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    try:
        while True:
            function, shard = pipe.recv()
            try:
                pipe.send((function(shard), None))
            except Exception as error:
                error.add_note(f"In the worker:\n{traceback.format_exc()}")
                pipe.send((None, error))
    except (EOFError, OSError):
        return


class _Cluster:
    """A Dask cluster, whose scheduler itself moves a dead worker's shards."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
        except ImportError as error:
            raise MissingExtraError("--scheduler", "cluster") from error
        self._address = address
        try:
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WorkerError(f"cannot reach a Dask scheduler at {address}: {error}") from error
        if not self.size():
            log.info("Waiting for a worker to join the scheduler at %s", address)

    def size(self) -> int:
        try:
            return sum(self._client.nthreads().values())
        except Exception as error:  # a closed client fails in several unrelated ways
            raise self._lost() from error

    def submit(self, function: Callable[[Shard], Result], shard: Shard) -> Callable[[], Result]:
        if self._client.status != "running":
            raise self._lost()
        future = self._client.submit(_Call(function, shard), pure=False)
        return lambda: self._result(future)

    def close(self) -> None:
        self._client.close()

    def _result(self, future: Any) -> Any:
        from concurrent.futures import CancelledError

        from distributed import KilledWorker

        deadline = time.monotonic() + NO_WORKER_SECONDS
        while True:
            try:
                return future.result(timeout=1)
            except KilledWorker as error:
                raise WorkerError(
                    "Dask workers keep dying on the same shard; see their logs and memory limit"
                ) from error
            except CancelledError as error:
                raise self._lost() from error
            except TimeoutError:
                if future.status == "error":
                    raise
            if self.size():
                deadline = time.monotonic() + NO_WORKER_SECONDS
            elif time.monotonic() > deadline:
                raise WorkerError(
                    f"the Dask scheduler at {self._address} has had no worker for "
                    f"{NO_WORKER_SECONDS:g} s: start one with 'dask worker {self._address}'"
                )

    def _lost(self) -> WorkerError:
        return WorkerError(f"lost the connection to the Dask scheduler at {self._address}")


class _Call:
    """A call that Dask cannot look into: it would search a bare shard for tasks and keys."""

    #: In a Dask worker, the number of threads that it was given.
    threads: int | None = None

    def __init__(self, function: Callable[[Any], Any], shard: Any) -> None:
        self.function, self.shard = function, shard

    def __call__(self) -> Any:
        from distributed import get_worker

        _Call.threads = get_worker().state.nthreads
        return self.function(self.shard)
