"""Fixtures that every area shares. Models load once a session."""

import pytest
from hypothesis import HealthCheck, settings
from typer.testing import CliRunner

from unnegate.cli import app
from unnegate.models.parser import load_parser

pytest_plugins = ["tests.browsing"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def nlp():
    """The default spaCy pipeline. A test that adds a component loads its own."""
    return load_parser()


@pytest.fixture(scope="session")
def parser(nlp):
    return nlp


@pytest.fixture(scope="session")
def unnegator(nlp):
    """An ``Unnegator`` at default settings, which loads the generator on first use."""
    from unnegate import Unnegator

    return Unnegator(parser=nlp)


@pytest.fixture(scope="session")
def cli():
    """Run a command in this process: ``cli("analyze", "-i", path, input=None)``.

    The result has ``exit_code`` (2 after an error), ``stdout`` and ``stderr``. An exception
    that a user would see as a traceback fails the test.
    """

    def run(*arguments, input=None, env=None):
        arguments = [str(each) for each in arguments]
        return CliRunner().invoke(app, arguments, input=input, env=env, catch_exceptions=False)

    return run
