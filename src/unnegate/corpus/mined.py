"""The folder that ``unnegate mine`` writes, read as a corpus with statistics."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from unnegate.corpus.store import check_format
from unnegate.errors import InputError

STATS_FORMAT = 1
_LENGTH_BANDS = {"up to 5": range(6), "6 to 25": range(6, 26), "26 or more": range(26, 10**6)}
_TOTALS = ("sentences", "selected")
_COUNTS = ("negations_per_sentence", "lengths", "types", "cues", "slots_per_negation")


def corpus_file(path: Path) -> Path:
    """Return the selected sentences of a mined folder, and any other path as it is."""
    return path / "selected.jsonl" if path.is_dir() else path


def stats_file(path: Path) -> Path:
    """Return the statistics file of a mined folder, and any other path as it is."""
    return path / "stats.json" if path.is_dir() else path


def stats_beside(path: Path) -> Path | None:
    """Return the statistics file of a mined folder, given the folder or one of its two files."""
    file = corpus_file(path)
    stats = stats_file(file.parent)
    return stats if file.name in ("selected.jsonl", "all.jsonl") and stats.is_file() else None


def length_bands(lengths: Mapping[str, int]) -> dict[str, int]:
    """Sum the ``lengths`` of a stats.json into the bands of the paper's Table 2."""
    return {
        band: sum(n for length, n in lengths.items() if int(length) in members)
        for band, members in _LENGTH_BANDS.items()
    }


def read_mining(path: Path) -> dict[str, Any]:
    """Read a stats.json, or that of a folder."""
    path = stats_file(path)
    try:
        stats = json.loads(path.read_bytes())
        check_format(stats["format"], STATS_FORMAT)
        numbers = [
            stats["negations"],
            stats["sentences"]["total"],
            stats["sentences"]["negated"],
            stats["selected"]["negations"],
            *(number for name in _COUNTS for number in stats[name].values()),
            *{each["description"]: each["remaining"] for each in stats["filters"]}.values(),
            *{each["verb"]: each["count"] for each in stats["verbs"]}.values(),
            *map(int, stats["lengths"]),
        ]
        if not all(type(number) is int for number in numbers):
            raise ValueError
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not a stats.json as 'unnegate mine' writes it") from None
    return stats


def sum_mining(given: Iterable[dict[str, Any] | None]) -> dict[str, Any] | None:
    """Add up the statistics of several mining runs, counting each run once.

    A sum keeps its parts in ``runs``, so it can be added to.
    """
    every = (run for each in given if each for run in each.get("runs", [each]))
    runs = list({json.dumps(run.get("signature", run)): run for run in every}.values())
    if len(runs) < 2:
        return runs[0] if runs else None

    def total(counts: Iterable[Mapping[str, int]]) -> dict[str, int]:
        """Add up counts. Those of numbers stay in order, and others have the commonest first."""
        result: Counter[str] = Counter()
        for each in counts:
            result.update({name: n for name, n in each.items() if type(n) is int})
        return dict(sorted(result.most_common(), key=lambda n: n[0].isdecimal() and int(n[0])))

    verbs = total({each["verb"]: each["count"] for each in run["verbs"]} for run in runs)
    filters = [
        {
            "description": "; or ".join(dict.fromkeys(each["description"] for each in steps)),
            "active": any(each.get("active", True) for each in steps),
            "remaining": sum(each["remaining"] for each in steps),
        }
        for steps in zip(*(run["filters"] for run in runs), strict=False)
    ]
    return {
        "format": STATS_FORMAT,
        "negations": sum(run["negations"] for run in runs),
        **{name: total(run[name] for run in runs) for name in (*_TOTALS, *_COUNTS)},
        "filters": filters,
        "verbs": [{"verb": verb, "count": count} for verb, count in verbs.items()],
        "runs": runs,
    }
