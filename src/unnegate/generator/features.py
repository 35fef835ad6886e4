"""The named inputs of the calibration. Changing what one means needs a new name."""

import math
from collections.abc import Callable

from unnegate.generator.candidates import Candidate, Verdict
from unnegate.generator.wording import content, is_directive


class _Evidence:
    def __init__(self, candidate: Candidate, verdict: Verdict) -> None:
        self.verdict, self.likelihood = verdict, candidate.likelihood
        self.relation = candidate.relation
        self.text, self.edited = candidate.question.view.text.lower(), candidate.text.lower()
        self.generic = candidate.generic
        self.directive = is_directive(self.text, candidate.question.cue)
        self.old, self.new = content(self.text), content(self.edited)


def _adds(words: str) -> Callable[[_Evidence], float]:
    """All-purpose wording can smuggle in an attempt, a will, an inability or an alternative."""
    return lambda e: e.edited.count(words) > e.text.count(words)


FEATURES: dict[str, Callable[[_Evidence], float]] = {
    "bias": lambda e: 1.0,
    "verifier: correct": lambda e: e.verdict.correct,
    "verifier: grammatical": lambda e: e.verdict.grammatical,
    "verifier: whole": lambda e: e.verdict.whole,
    "verifier: accepted": lambda e: e.verdict.accepted,
    "log-likelihood": lambda e: max(e.likelihood, -12.0),
    "generic": lambda e: e.generic,
    "implied": lambda e: e.relation == "implied",
    "contextual": lambda e: e.relation == "contextual",
    "implied log-likelihood": lambda e: (e.relation == "implied") * max(e.likelihood, -12.0),
    "contextual log-likelihood": lambda e: (e.relation == "contextual") * max(e.likelihood, -12.0),
    "adds: fail": _adds("fail"),
    "adds: avoid": _adds("avoid"),
    "adds: refrain": _adds("refrain"),
    "adds: unable": _adds("unable"),
    "adds: other than": _adds("other than"),
    "adds: lack": _adds("lack"),
    "adds: without": _adds("without"),
    "adds: yet to": _adds("yet to"),
    "directive": lambda e: e.directive,
    "generic directive": lambda e: e.directive and e.generic,
    "words lost": lambda e: min((e.old - e.new).total(), 4),
    "words gained": lambda e: min((e.new - e.old).total(), 4),
    "log-length": lambda e: math.log(len(e.text) / 60),
    "likelihood": lambda e: math.exp(e.likelihood),
    "informative likelihood": lambda e: math.exp(e.likelihood) * (not e.generic),
}


def features(candidate: Candidate, verdict: Verdict) -> dict[str, float]:
    """Return the value of each feature for a candidate and the verifier's log-odds."""
    evidence = _Evidence(candidate, verdict)
    return {name: float(feature(evidence)) for name, feature in FEATURES.items()}
