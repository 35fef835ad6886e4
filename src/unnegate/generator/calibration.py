"""From the verifier's and the generator's scores to probabilities."""

import math
from collections.abc import Mapping

from unnegate.generator.candidates import Candidate, Verdict
from unnegate.generator.features import FEATURES, features

Weights = Mapping[str, Mapping[str, float]]


class Calibration:
    """A logistic regression for each judgement. One that has none takes the verifier's word."""

    def __init__(self, weights: Weights) -> None:
        if strange := weights.keys() - set(Verdict._fields):
            raise ValueError(f"it calibrates {min(strange)!r}, which is no judgement")
        for name, given in weights.items():
            if differing := given.keys() ^ FEATURES.keys():
                raise ValueError(f"{name!r} differs in the feature {min(differing)!r}")
        self._weights = [
            {feature: float(weight) for feature, weight in weights[name].items()}
            if name in weights
            else {f"verifier: {name}": 1.0}
            for name in Verdict._fields
        ]

    def probabilities(self, candidate: Candidate, verdict: Verdict) -> Verdict:
        """Return the chance of each judgement, given the verifier's log-odds."""
        values = features(candidate, verdict)
        sums = (sum(w * values[name] for name, w in each.items()) for each in self._weights)
        return Verdict(*((1 + math.tanh(log_odds / 2)) / 2 for log_odds in sums))
