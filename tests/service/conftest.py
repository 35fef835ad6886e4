"""The service on a real port, with the real models."""

import threading
from contextlib import ExitStack, closing
from copy import copy
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest

from unnegate.generator.model import Output
from unnegate.generator.prompts import NOTHING
from unnegate.interpretation.interpreter import Interpreter
from unnegate.service.app import create_app
from unnegate.service.schema import Limits
from unnegate.service.sharing import Models
from unnegate.web.listening import address, listen, server


class Valve:
    """Stands before the generator, notes each batch's size, and lets as many by as it is told."""

    def __init__(self, runtime):
        self.through, self.work, self.batches = runtime.through, runtime.run, []
        self.reached, self.passes = threading.Semaphore(0), None

    def silence(self):
        """Answer at once that there is nothing to say, where only the count matters."""
        self.work = lambda _, rows: [[Output(NOTHING, 0.0, (0.0, 0.0))] for _ in rows]

    def hold(self):
        self.reached, self.passes = threading.Semaphore(0), threading.Semaphore(0)

    def release(self, batches=10_000):
        if self.passes:
            self.passes.release(batches)

    def run(self, shape, rows):
        self.batches.append(len(rows))
        self.reached.release()
        assert not self.passes or self.passes.acquire(timeout=300)
        return self.work(shape, rows)


@pytest.fixture
def start(unnegator):
    """``start(token=None, writer=None, **limits)`` gives a ``url``, ``client`` and ``valve``."""
    with ExitStack() as stack:

        def start(token=None, writer=None, **limits):
            own, generator = copy(unnegator), unnegator.interpreter.generator
            valve = Valve(generator.network)
            own.interpreter = Interpreter(replace(generator, network=valve, writer=writer))
            models = stack.enter_context(closing(Models(own)))
            listener = stack.enter_context(listen("127.0.0.1", 0))
            url = address("127.0.0.1", listener)
            running = server(create_app(models, token, Limits(**limits)))
            thread = threading.Thread(target=running.run, args=[[listener]])
            thread.start()

            def stop():
                valve.release()
                running.should_exit = True
                thread.join()

            stack.callback(stop)
            client = stack.enter_context(httpx.Client(base_url=url, timeout=300, trust_env=False))
            client.get("/health")
            return SimpleNamespace(url=url, client=client, valve=valve, stop=stop, models=models)

        yield start


@pytest.fixture
def service(start):
    return start()
