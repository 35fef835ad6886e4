"""Small projects, and real servers in their own process."""

import subprocess
import sys
from types import SimpleNamespace

import pytest

from unnegate.annotation.intake import add_records
from unnegate.annotation.labellers import add_labeller, new_link
from unnegate.annotation.project import Project
from unnegate.corpus.store import write_corpus
from unnegate.records import Interpretation, Negation, Record, Slot


def make_record(text, cue, counterpart, slots, *interpretations, **fields):
    def span(words):
        return text.index(words), text.index(words) + len(words)

    negation = Negation(
        (0, len(text)),
        (span(cue),),
        "verbal",
        True,
        ((0, len(text)),),
        counterpart,
        tuple(Slot(dep, span(was), counterpart.replace(was, "___")) for dep, was in slots.items()),
        tuple(Interpretation(each) if isinstance(each, str) else each for each in interpretations),
    )
    return Record(text, (negation,), **fields)


@pytest.fixture
def record():
    """``record(text, cue, counterpart, {dep: words}, *interpretations)``"""
    return make_record


@pytest.fixture
def records():
    return [
        make_record(
            "The seller didn't ship the right parts.",
            "n't",
            "The seller shipped the right parts.",
            {"nsubj": "The seller", "dobj": "the right parts"},
            before="We ordered two hinges.",
            after="Two handles came.",
            extra={"id": "seller"},
        ),
        make_record(
            "The ferry does not run in winter.",
            "not",
            "The ferry runs in winter.",
            {"nsubj": "The ferry", "prep": "in winter"},
        ),
        make_record("Never mind.", "Never", "Mind.", {}),
    ]


@pytest.fixture
def records_file(tmp_path, records):
    write_corpus(records, tmp_path / "records.jsonl")
    return tmp_path / "records.jsonl"


@pytest.fixture
def project(tmp_path, records):
    with Project(tmp_path / "study.db", create=True) as project:
        add_records(project, records)
        yield project


@pytest.fixture
def team(project):
    """Three labellers, each with the path of a private link."""
    people = {name: add_labeller(project, name) for name in ("writer", "second", "judge")}
    links = {name: new_link(project, who) for name, who in people.items()}
    return SimpleNamespace(**people, links=links)


@pytest.fixture
def wrong_parts():
    """An answer to the first record."""
    return {"slots": ["not specified", {"fill": "the wrong parts", "category": "adjectives"}]}


@pytest.fixture
def serve():
    """Start ``unnegate annotate ...``, which has a ``url`` and a ``link``, and can ``restart``."""
    started = []

    def start(*arguments, port=0):
        def stop():
            started[-1].kill()
            started[-1].wait()

        def restart():
            stop()
            return start(*arguments, port=url.rpartition(":")[2])

        command = [sys.executable, "-m", "unnegate", "annotate", *arguments, "--port", str(port)]
        started.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        link = started[-1].stdout.readline().split()[-1]
        url = link.partition("/join/")[0]
        return SimpleNamespace(link=link, url=url, stop=stop, restart=restart)

    yield start
    for process in started:
        process.kill()
        process.communicate()
