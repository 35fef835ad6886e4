"""A system's scores, always beside those of two baselines that understand nothing."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from unnegate.corpus.splits import is_long
from unnegate.errors import InputError
from unnegate.evaluation.gold import Item, one_line
from unnegate.evaluation.overlap import Overlap
from unnegate.evaluation.ratings import Ratings, rating_of

FORMAT = 1
Scores = dict[str, Any]
_Rows = Sequence[tuple[Item, str]]


def evaluate(
    items: Sequence[Item], outputs: Sequence[str], ratings: Ratings | None = None
) -> Scores:
    """Return a system's scores, with those of the copy and the counterpart under ``baselines``."""
    scores = score(items, outputs, ratings)
    baselines = {name: score(items, each, ratings) for name, each in trivial_outputs(items).items()}
    return {"format": FORMAT, **scores, "baselines": baselines}


def trivial_outputs(items: Sequence[Item]) -> dict[str, list[str]]:
    """Return the input itself, which stays negated, and its counterpart, which is false."""
    return {
        "copy": [item.text for item in items],
        "counterpart": [item.counterpart or "" for item in items],
    }


def score(items: Sequence[Item], outputs: Sequence[str], ratings: Ratings | None = None) -> Scores:
    """Score one output for each item: over all rows, and under ``short`` and ``long``."""
    if len(outputs) != len(items):
        raise InputError(f"there are {len(outputs):,} outputs for {len(items):,} rows")
    if not any(item.references for item in items):
        raise InputError("no row has a reference to score against")
    rows = list(zip(items, map(one_line, outputs), strict=True))
    references = [list(map(one_line, item.references)) for item in items]
    overlap = Overlap([output for _, output in rows], references)

    def part(places: Sequence[int]) -> Scores:
        chosen = [rows[at] for at in places]
        rated = {} if ratings is None else _rated(chosen, ratings)
        return {"rows": len(chosen), **overlap.scores(places), **_checks(chosen), **rated}

    long = [is_long(item.text) for item in items]
    return {
        **part(range(len(rows))),
        "short": part([at for at, each in enumerate(long) if not each]),
        "long": part([at for at, each in enumerate(long) if each]),
        "signatures": overlap.signatures(),
    }


def _checks(rows: _Rows) -> Scores:
    return {
        "coverage": _share(item.answered_by(output) for item, output in rows),
        "cue_left": _share(item.keeps_cue(output) for item, output in rows),
        "equals_reference": _share(
            output in map(one_line, item.references) for item, output in rows
        ),
        "equals_counterpart": _share(
            item.answered_by(output) and output == one_line(item.counterpart or "")
            for item, output in rows
        ),
    }


def _rated(rows: _Rows, ratings: Ratings) -> Scores:
    answers = [
        rating_of(item, output, ratings) for item, output in rows if item.answered_by(output)
    ]
    rated = [each for each in answers if each]
    good = sum(each.correct and each.grammatical for each in rated)
    categories = Counter(each.category for each in rated if each.correct and each.category)
    return {
        "rated": len(rated),
        "unrated": len(answers) - len(rated),
        "correct": _share(each.correct for each in rated),
        "grammatical": _share(each.grammatical for each in rated),
        # Over all rows, so that abstaining cannot raise it, and known only once all is rated.
        "good": good / len(rows) if rows and len(rated) == len(answers) else None,
        "categories": dict(categories.most_common()),
    }


def _share(flags: Iterable[bool]) -> float | None:
    counts = Counter(flags)
    return counts[True] / counts.total() if counts else None
