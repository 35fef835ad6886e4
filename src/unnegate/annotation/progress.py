"""How far a project has come, and how well its labellers agree."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import Any

from unnegate.annotation.labellers import all_labellers
from unnegate.annotation.project import Project
from unnegate.annotation.tasks import ASKED, KINDS
from unnegate.corpus.scheme import KNOWN


def progress(project: Project) -> dict[str, Any]:
    """Return the state of the tasks, each labeller's counts, and the agreement."""
    with project.transaction(write=False):
        tasks = {kind: {"total": 0, "complete": 0} for kind in KINDS}
        for kind, total, complete in project.rows(
            "SELECT kind, count(*), sum(missing <= 0) FROM tasks WHERE live GROUP BY kind"
        ):
            tasks[kind] = {"total": total, "complete": complete}
        people = {
            each.id: {"name": each.name, "kind": each.kind}
            | dict.fromkeys((*KINDS, "reserved", "skipped"), 0)
            for each in all_labellers(project)
        }
        for labeller, what, number in project.rows(
            """SELECT labeller, kind, count(*) FROM answers GROUP BY 1, 2
            UNION ALL SELECT labeller, 'reserved', count(*) FROM leases WHERE expires > ? GROUP BY 1
            UNION ALL SELECT labeller, mark, count(*) FROM marks
            WHERE mark = 'skipped' GROUP BY 1""",
            time.time(),
        ):
            people[labeller][what] = number
        answers = project.rows(
            """SELECT a.task, a.kind, a.data FROM counted a JOIN tasks t ON t.id = a.task
            WHERE t.live AND a.task IN (SELECT task FROM answers GROUP BY 1 HAVING count(*) > 1)"""
        )
    return {"tasks": tasks, "labellers": list(people.values()), "agreement": _agreement(answers)}


def alpha(items: Iterable[Sequence[Any]], ordinal: bool = True) -> float | None:
    """Return Krippendorff's alpha of each item's labels, or ``None`` where it is undefined."""
    pairable = [labels for labels in items if len(labels) > 1]
    counts = Counter(label for labels in pairable for label in labels)
    if len(counts) < 2:
        return None
    # The ordinal distance of two labels is the interval distance of their mid-ranks.
    ranks, below = {}, 0
    for label in sorted(counts):
        ranks[label] = below + counts[label] / 2
        below += counts[label]

    def disagreement(labels: Counter[Any]) -> float:
        distances = (
            labels[a] * labels[b] * ((ranks[a] - ranks[b]) ** 2 if ordinal else 1)
            for a, b in combinations(labels, 2)
        )
        return sum(distances) / (labels.total() - 1)

    return 1 - sum(disagreement(Counter(each)) for each in pairable) / disagreement(counts)


def _agreement(answers: Iterable[Any]) -> list[dict[str, Any]]:
    labels: dict[tuple[str, str], dict[Any, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for task, kind, data in answers:
        answer = json.loads(data)
        for number, slot in enumerate(answer.get("slots", ())):
            labels[kind, "slots"][task, number].append(slot if isinstance(slot, str) else KNOWN)
        for scale in ASKED.get(kind, ()):
            if scale in answer:
                labels[kind, scale][task].append(answer[scale])
    return [
        {
            "kind": kind,
            "scale": scale,
            "level": "nominal" if scale == "slots" else "ordinal",
            "items": shared,
            "alpha": alpha(labels[kind, scale].values(), ordinal=scale != "slots"),
        }
        for kind in KINDS
        for scale in ASKED.get(kind, ("slots",))
        if (shared := sum(len(each) > 1 for each in labels[kind, scale].values()))
    ]
