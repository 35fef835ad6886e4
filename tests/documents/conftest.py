"""The generator's answers are scripted here, so that each case tries the reading and the placing
of a known edit. The parser is the real one."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from unnegate import Interpretation, Unnegator

EDITS = {
    "not safe": "unsafe",
    "not open": "closed",
    "not valid": "invalid",
    "does not have": "lacks",
    "does not support": "lacks support for",
    "Do not touch": "Avoid touching",
    "not many": "few",
    "Not over 5": "5 or fewer",
    "doesn’t matter": "is anyone’s choice",
    "No new mail": "Your new mail is absent",
    "not bold": "*plain*",
    "not X1": "other than X2",
}


def scripted(records, min_confidence=None):
    for record in records:
        (negation,) = record.negations
        start, end = negation.sentence
        answers = [
            Interpretation(
                record.text[start:at] + new + record.text[at + len(old) : end], confidence=0.97
            )
            for old, new in EDITS.items()
            if (at := record.text.find(old, max(0, negation.cue[0][0] - 5))) >= 0
            and (min_confidence or 0) <= 0.97
            and at <= negation.cue[0][0]
        ]
        yield replace(record, negations=(replace(negation, interpretations=tuple(answers)),))


@pytest.fixture(scope="module")
def rewrite(nlp):
    unnegator = Unnegator(parser=nlp)
    unnegator.interpreter = SimpleNamespace(interpret=lambda records, *_, **__: scripted(records))
    return unnegator.rewrite


@pytest.fixture
def asked(nlp, tmp_path, tmp_path_factory, monkeypatch):
    """Run commands in an empty folder, with a cache of their own. Lists the sentences asked."""
    sentences = []

    def interpret(records, min_confidence, faithful):
        sentences.extend(record.text for record in records)
        return list(scripted(records, min_confidence))

    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("UNNEGATE_CACHE", str(cache))
    monkeypatch.setattr("unnegate.models.parser.load_parser", lambda _: nlp)
    interpreter = SimpleNamespace(interpret=interpret)
    monkeypatch.setattr(Unnegator, "interpreter", property(lambda _: interpreter))
    return sentences
