"""How well labellers agree, from the answers that a corpus keeps for each of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import permutations
from typing import Any

from unnegate.corpus.labels import category_of, interpretation_labels, scores_of, slot_labels
from unnegate.corpus.stages import judging, to_judge, writing, written
from unnegate.records import Negation

#: Each question's kind of work and scale, with its name in plain words and its level.
QUESTIONS = {
    ("rewrite", "slots"): ("Writers: is a slot known, not specified or invalid?", "nominal"),
    ("rewrite", "category"): ("Writers: the category of the same text", "nominal"),
    ("validate", "correctness"): ("Judges: correctness of an interpretation", "ordinal"),
    ("validate", "novelty"): ("Judges: novelty of an interpretation", "ordinal"),
    ("rate", "correctness"): ("Judges: correctness of a system's output", "ordinal"),
    ("rate", "grammaticality"): ("Judges: grammaticality of a system's output", "ordinal"),
}


def alpha(items: Iterable[Sequence[Any]], ordinal: bool = True) -> float | None:
    """Return Krippendorff's alpha of each item's labels, or ``None`` where it is undefined."""
    pairable = [Counter(labels) for labels in items if len(labels) > 1]
    overall = sum(pairable, Counter())
    if len(overall) < 2:
        return None
    # The ordinal distance of two labels is the interval distance of their mid-ranks.
    ranks, below = {}, 0
    for label in sorted(overall):
        ranks[label] = below + overall[label] / 2
        below += overall[label]

    def disagreement(counts: Counter[Any]) -> float:
        return sum(
            counts[one] * counts[other] * ((ranks[one] - ranks[other]) ** 2 if ordinal else 1)
            for one, other in permutations(counts, 2)
        ) / (counts.total() - 1)

    return 1 - sum(map(disagreement, pairable)) / disagreement(overall)


class Agreement:
    """Collects the items that two or more labellers answered."""

    def __init__(self) -> None:
        self._items: dict[tuple[str, str], list[list[Any]]] = defaultdict(list)

    def add(self, negation: Negation) -> None:
        """Take in a negation's answers. Those that a project is to replace do not count."""
        for slot in negation.slots if writing(negation)["answers"] else ():
            answers = slot_labels(slot).get("answers") or ()
            self._add("rewrite", "slots", (each["answer"] for each in answers))
        for each in written(negation):
            authors = interpretation_labels(each).get("authors") or ()
            self._add("rewrite", "category", map(category_of, authors))
        for kind, each in to_judge(negation):
            if judging(each)["answers"] > 1:
                scores = list(map(scores_of, interpretation_labels(each).get("ratings") or ()))
                for scale in {scale for given in scores for scale in given}:
                    self._add(kind, scale, (given.get(scale) for given in scores))

    def figures(self) -> list[dict[str, Any]]:
        """Return alpha for each question that has shared items."""
        return [
            {
                "kind": kind,
                "scale": scale,
                "level": level,
                "items": len(items),
                "alpha": alpha(items, ordinal=level == "ordinal"),
            }
            for (kind, scale), (_, level) in QUESTIONS.items()
            if (items := self._items.get((kind, scale)))
        ]

    def _add(self, kind: str, scale: str, labels: Iterable[Any]) -> None:
        if len(given := list(filter(None, labels))) > 1:
            self._items[kind, scale].append(given)
