"""Fitting an adapter's probabilities to rated outputs that it has not trained on."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from unnegate import generator
from unnegate.generator.adapter import CARD, read_json, write_card
from unnegate.generator.calibration import Weights
from unnegate.generator.candidates import Verdict
from unnegate.generator.features import FEATURES, features
from unnegate.training.examples import Rating, Row, labels

#: With fewer rated outputs than this, the verifier's own probability is the better guess.
MIN_RATED = 200
_RIDGE = 3.0


def calibrate(folder: Path, rows: Iterable[Row]) -> int:
    """Add a calibration to an adapter's card, and return on how many rated outputs it rests."""
    outputs = [e for e in labels(rows) if e.fields.get("system") and e.fields.get("correctness")]
    if len(outputs) < MIN_RATED:
        return 0
    model = generator.load(folder)
    adopted = model.adopt([label.candidate for label in outputs])
    ratings = [label.rating for label, each in zip(outputs, adopted, strict=True) if each]
    candidates = [each for each in adopted if each]
    weights = fit(list(map(features, candidates, model.verify(candidates))), ratings)
    card = read_json(folder / CARD) | {"calibration": weights, "calibrated_on": len(ratings)}
    write_card(folder, **card)
    return len(ratings)


def fit(evidence: Sequence[dict[str, float]], ratings: Sequence[Rating]) -> Weights:
    """Return the weights of each judgement that has enough ratings."""
    inputs = np.array([[each[name] for name in FEATURES] for each in evidence])
    weights = {}
    for name, outcomes in zip(Verdict._fields, np.array(ratings, dtype=float).T, strict=True):
        if (known := ~np.isnan(outcomes)).sum() >= MIN_RATED:
            weights[name] = dict(
                zip(FEATURES, _regress(inputs[known], outcomes[known]), strict=True)
            )
    return weights


def _regress(inputs: np.ndarray, outcomes: np.ndarray) -> list[float]:
    """Fit a ridge logistic regression by Newton's method."""
    weights = np.zeros(inputs.shape[1])
    for _ in range(25):
        chances = (1 + np.tanh(inputs @ weights / 2)) / 2
        gradient = inputs.T @ (chances - outcomes) + _RIDGE * weights
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + _RIDGE * np.eye(len(weights))
        weights -= np.linalg.solve(curvature, gradient)
    return list(weights.round(4).tolist())
