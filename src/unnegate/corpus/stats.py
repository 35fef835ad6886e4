"""The figures of a corpus (section 5), with the paper's beside them."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from unnegate.corpus import stages
from unnegate.corpus.agreement import Agreement
from unnegate.corpus.labels import (
    Categorised,
    category_of,
    interpretation_labels,
    scores_of,
    slot_labels,
)
from unnegate.corpus.scheme import SCALES, SLOT_ANSWERS, is_false
from unnegate.corpus.splits import SPLITS, split_of
from unnegate.records import Interpretation, Negation, Record

FORMAT = 1
#: The group of each stage of the protocol. The groups never share a figure, because a negation
#: that merely came with an interpretation was chosen for having one.
GROUPS = {
    "complete": "protocol",
    "partly_done": "unfinished",
    "waiting": "waiting",
    None: "interpretations_only",
}
#: Sarabi et al. (2019), sections 4.2, 5 and 5.1 and Table 7. Shares are as printed there.
PAPER: dict[str, Any] = {
    "negations": 7469,
    "with_interpretation": 5770,
    "interpretations": 5989,
    "from_scratch": 2158,
    "slots": dict(zip(SLOT_ANSWERS, (3831, 11030, 1014), strict=True)),
    "category_shares": {
        "quantities: specific": 0.03,
        "quantities: abstract": 0.22,
        "times: actual": 0.04,
        "times: abstract": 0.11,
        "objects": 0.09,
        "adjectives": 0.27,
        "proper nouns": 0.02,
        "others": 0.22,
    },
    "correctness_shares": {"3": 0.13, "4": 0.77},
    "novelty_shares": {"1": 0.05, "2": 0.43, "3": 0.52},
}


def corpus_stats(records: Iterable[Record]) -> dict[str, Any]:
    """Return the totals of a corpus, and the figures of each group and each rated system."""
    work, groups = Work(), {name: _Group() for name in GROUPS.values()}
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    tallies["splits"].update(dict.fromkeys(SPLITS, 0))
    sentences, signature = 0, hashlib.sha256()
    for record in records:
        signature.update(json.dumps(record.to_dict(), sort_keys=True).encode())
        sentences += len({negation.sentence for negation in record.negations})
        for negation in record.negations:
            tallies["splits"][split_of({**record.extra, "text": record.text})] += 1
            tallies["labels"][str(record.extra.get("labels") or "unstated")] += 1
            tallies["types"][str(negation.type)] += 1
            tallies["relations"].update(each.relation for each in _own(negation))
            work.add(negation)
            groups[GROUPS[stages.protocol_stage(negation)]].add(negation)
    return {
        "format": FORMAT,
        "signature": signature.hexdigest()[:16],
        "sentences": sentences,
        "negations": tallies["splits"].total(),
        "interpretations": tallies["relations"].total(),
        **{name: dict(tallies[name]) for name in ("labels", "splits", "types", "relations")},
        **{name: group.figures() for name, group in groups.items()},
        **work.figures(),
        "paper": PAPER,
    }


class Work:
    """Progress, scores and agreement: the figures that a project shows while it runs."""

    def __init__(self) -> None:
        self._stages: Counter[tuple[str, stages.Stage]] = Counter()
        self._validated = _Scores()
        self._systems: dict[str, _Scores] = defaultdict(_Scores)
        self._agreement = Agreement()

    def add(self, negation: Negation) -> None:
        """Count a negation."""
        self._stages.update(stages.stages_of(negation))
        self._agreement.add(negation)
        for each in negation.interpretations:
            system = interpretation_labels(each).get("system")
            (self._systems[system] if system else self._validated).add(each)

    def figures(self) -> dict[str, Any]:
        """Return the figures as JSON."""
        counts = {
            kind: {stage: self._stages[kind, stage] for stage in stages.STAGES}
            for kind in stages.WORK
        }
        return {
            "tasks": {kind: {"total": sum(each.values()), **each} for kind, each in counts.items()},
            "validated": self._validated.figures(),
            "systems": {name: self._systems[name].figures() for name in sorted(self._systems)},
            "agreement": self._agreement.figures(),
        }


def _own(negation: Negation) -> list[Interpretation]:
    """Return the interpretations that are no system's output."""
    found = negation.interpretations
    return [each for each in found if not interpretation_labels(each).get("system")]


class _Scores:
    """The scores of the interpretations that have all their judges: merged, and each judge's."""

    def __init__(self) -> None:
        self._count = 0
        self._merged: Counter[tuple[str, int]] = Counter()
        self._given: Counter[tuple[str, int]] = Counter()

    def add(self, interpretation: Interpretation) -> None:
        self._count += 1
        if stages.is_judged(interpretation):
            labels = interpretation_labels(interpretation)
            self._merged.update(scores_of(labels).items())
            for rating in labels.get("ratings") or (labels,):
                self._given.update(scores_of(rating).items())

    def figures(self) -> dict[str, Any]:
        def by_scale(counts: Counter[tuple[str, int]]) -> dict[str, dict[str, int]]:
            return {
                scale: {str(point): counts[scale, point] for point in range(1, len(names) + 1)}
                for scale, names in SCALES.items()
            }

        merged, given = by_scale(self._merged), by_scale(self._given)
        return {"interpretations": self._count, **merged, "judgements": given}


class _Group:
    """Slots and categories are counted as each writer gave them, which the merge would inflate."""

    _COUNTS = (
        *("negations", "with_interpretation", "judged", "with_correct", "from_scratch", "assisted"),
        *("earlier_interpretations", "rewritings", "rewritings_with_interpretation", "merged_only"),
    )

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._scores = _Scores()
        self._slots: dict[str, Counter[str]] = defaultdict(Counter)
        self._categories: Counter[str] = Counter(dict.fromkeys(PAPER["category_shares"], 0))

    def add(self, negation: Negation) -> None:
        own, writers = _own(negation), stages.writing(negation)["answers"]
        counted = stages.written(negation) if writers else own
        labels = list(map(interpretation_labels, counted))
        judged = bool(counted) and all(map(stages.is_judged, counted))
        self._counts.update(
            negations=1,
            with_interpretation=bool(counted),
            judged=judged,
            with_correct=judged and not all(map(is_false, counted)),
            from_scratch=sum(each.get("origin") == "scratch" for each in labels),
            assisted=sum(bool(each.get("assisted")) for each in labels),
            earlier_interpretations=len(own) - len(counted),
        )
        for each in counted:
            self._scores.add(each)
        for merged in labels:
            given: list[Categorised] = [*filter(category_of, merged.get("authors") or ())]
            self._categories.update(filter(None, map(category_of, given or [merged])))
        if writers:
            authors = {who["labeller"] for each in labels for who in each.get("authors") or ()}
            fruitful = len(authors) or bool(labels)
            self._counts.update(rewritings=writers, rewritings_with_interpretation=fruitful)
            self._add_slots(negation, writers)

    def _add_slots(self, negation: Negation, writers: int) -> None:
        for slot in negation.slots:
            labels = slot_labels(slot)
            if answers := labels.get("answers"):
                self._slots[slot.dep].update(each["answer"] for each in answers)
            elif answer := labels.get("answer"):
                self._slots[slot.dep][answer] += 1
                self._counts["merged_only"] += writers > 1

    def figures(self) -> dict[str, Any]:
        def answers(counts: Counter[str]) -> dict[str, int]:
            return {answer: counts[answer] for answer in SLOT_ANSWERS}

        commonest = sorted(self._slots, key=lambda dep: (-self._slots[dep].total(), dep))
        return {
            **{name: int(self._counts[name]) for name in self._COUNTS},
            **self._scores.figures(),
            "slots": answers(sum(self._slots.values(), Counter())),
            "slots_by_dependency": {dep: answers(self._slots[dep]) for dep in commonest},
            "categories": dict(self._categories),
        }
