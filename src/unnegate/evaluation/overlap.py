"""BLEU-4 and chrF++ as sacreBLEU scores them, with bootstrap intervals.

sacreBLEU's own bootstrap holds all resamples at once, a gigabyte for 10,000 rows. Here the counts
for each sentence are taken once, and summed for any subset or resample.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF

from unnegate.evaluation import chrf

RESAMPLES, SEED = 1000, 12345


class Overlap:
    """The n-gram counts of outputs against their references. A row with none is left out."""

    def __init__(self, outputs: Sequence[str], references: Sequence[Sequence[str]]) -> None:
        bleu = BLEU()

        def bleu_counts(output: str, given: Sequence[str]) -> list[int]:
            found = bleu.corpus_score([output], [[each] for each in given])
            return [found.sys_len, found.ref_len, *found.counts, *found.totals]

        self._counts = {
            name: {
                row: count(output, given)
                for row, (output, given) in enumerate(zip(outputs, references, strict=True))
                if given
            }
            for name, count in (("bleu", bleu_counts), ("chrf", chrf.counts))
        }
        sizes = {len(given) for given in references if given}
        self._references = sizes.pop() if len(sizes) == 1 else "var"

    def scores(self, rows: Sequence[int]) -> dict[str, Any]:
        """Return each metric over some rows, from 0 to 100, with its 95% percentile interval."""
        result: dict[str, Any] = {}
        for name, score in (("bleu", _bleu), ("chrf", chrf.score)):
            known = self._counts[name]
            counts = np.array([known[row] for row in rows if row in known], dtype=float)
            result[name] = result[f"{name}_interval"] = None
            if size := len(counts):
                draw = np.random.default_rng(SEED)
                picks = (draw.integers(size, size=size) for _ in range(RESAMPLES))
                totals = [counts.sum(0), *(np.bincount(p, minlength=size) @ counts for p in picks)]
                whole, *resampled = (score(each.astype(int).tolist()) for each in totals)
                result[name] = round(whole, 4)
                result[f"{name}_interval"] = np.percentile(resampled, [2.5, 97.5]).round(4).tolist()
        return result

    def signatures(self) -> dict[str, str]:
        """Return sacreBLEU's record of each metric's settings and version."""
        metrics = {"bleu": BLEU(), "chrf": CHRF(chrf.CHARACTER_ORDER, chrf.WORD_ORDER, chrf.BETA)}
        signatures = {}
        for name, metric in metrics.items():
            metric.corpus_score([""], [[""]])  # A metric has a signature only once it has scored.
            signature = metric.get_signature()
            signature.info.update(nrefs=self._references, bs=RESAMPLES, seed=SEED)
            signatures[name] = str(signature)
        return signatures


def _bleu(counts: list[int]) -> float:
    return BLEU.compute_bleu(counts[2:6], counts[6:], counts[0], counts[1], "exp").score
