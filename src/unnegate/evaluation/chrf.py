"""chrF++ (Popović, 2017) from counts that add up, which sacreBLEU's interface does not give."""

import string
from collections import Counter
from collections.abc import Sequence
from typing import Any

CHARACTER_ORDER, WORD_ORDER, BETA = 6, 2, 2


def counts(output: str, references: Sequence[str]) -> list[int]:
    """Return the output's, the best reference's and their shared n-grams, for each order."""
    ours = _ngrams(output)

    def against(reference: str) -> list[int]:
        return [
            number
            for own, other in zip(ours, _ngrams(reference), strict=True)
            for number in (own.total() if other else 0, other.total(), (own & other).total())
        ]

    return max(map(against, references), key=score)


def score(counts: Sequence[int]) -> float:
    """Return the F-score, from 0 to 100, over the orders that both sides have."""
    orders = [counts[at : at + 3] for at in range(0, len(counts), 3) if all(counts[at : at + 2])]
    if not any(shared for _, _, shared in orders):
        return 0.0
    precision = sum(shared / own for own, _, shared in orders) / len(orders)
    recall = sum(shared / other for _, other, shared in orders) / len(orders)
    return 100 * (1 + BETA**2) * precision * recall / (BETA**2 * precision + recall)


def _ngrams(text: str) -> list[Counter[Any]]:
    words = tuple(part for word in text.split() for part in _parts(word))
    return [
        Counter(units[at : at + order] for at in range(len(units) - order + 1))
        for units, orders in (("".join(text.split()), CHARACTER_ORDER), (words, WORD_ORDER))
        for order in range(1, orders + 1)
    ]


def _parts(word: str) -> tuple[str, ...]:
    """Split off one mark, the last rather than the first."""
    if len(word) > 1 and word[-1] in string.punctuation:
        return word[:-1], word[-1]
    if len(word) > 1 and word[0] in string.punctuation:
        return word[0], word[1:]
    return (word,)
