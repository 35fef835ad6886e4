"""What waiting, partly done and finished mean, for the overview, ``status`` and the report."""

from collections.abc import Iterator
from typing import Literal

from unnegate.corpus.labels import Progress, interpretation_labels, negation_labels, scores_of
from unnegate.records import Interpretation, Negation

Stage = Literal["waiting", "partly_done", "complete"]
STAGES: dict[Stage, str] = {
    "complete": "finished",
    "partly_done": "partly done",
    "waiting": "waiting",
}
#: What is counted by stage: its title, and what finishes it.
WORK = {
    "rewrite": ("Negations to rewrite", "it has as many writers as the project wants"),
    "validate": ("Interpretations to validate", "it has as many judges as the project wants"),
    "rate": ("System outputs to rate", "it has as many judges as the project wants"),
    "protocol": (
        "Negations to rewrite and validate",
        "it has all its writers, and everything that they wrote has all its judges",
    ),
}


def stage(*steps: Progress) -> Stage:
    """Work waits until it has an answer, and is complete once every step has all it wants."""
    if all(step["answers"] >= step["wanted"] for step in steps):
        return "complete"
    return "partly_done" if any(step["answers"] for step in steps) else "waiting"


def writing(negation: Negation) -> Progress:
    """Return a negation's writers. If no project says otherwise, a bare negation wants one."""
    labels = negation_labels(negation)
    writers = len(labels.get("rewritten_by") or ())
    wanted = int(bool(writers) or not negation.interpretations)
    return labels.get("progress") or {"answers": writers, "wanted": wanted}


def judging(interpretation: Interpretation) -> Progress:
    """Return an interpretation's judges. If no project says otherwise, it wants one."""
    labels = interpretation_labels(interpretation)
    judges = len(labels.get("ratings") or ()) or int(bool(scores_of(labels)))
    return labels.get("progress") or {"answers": judges, "wanted": 1}


def is_judged(interpretation: Interpretation) -> bool:
    """Tell whether an interpretation's scores are final, so that they may be counted."""
    return stage(judging(interpretation)) == "complete"


def written(negation: Negation) -> list[Interpretation]:
    """Return what a negation's writers wrote, without what it came with."""
    if not writing(negation)["answers"]:
        return []
    labelled = ((each, interpretation_labels(each)) for each in negation.interpretations)
    return [each for each, labels in labelled if labels.get("origin") and not labels.get("earlier")]


def protocol_stage(negation: Negation) -> Stage | None:
    """Return the stage of rewriting and validation together, or ``None`` if nobody is to write."""
    writers = writing(negation)
    return stage(writers, *map(judging, written(negation))) if writers["wanted"] else None


def to_judge(negation: Negation) -> Iterator[tuple[str, Interpretation]]:
    """Yield each text with its kind of judging. Systems that agree share one rating."""
    seen = set()
    for each in negation.interpretations:
        kind = "rate" if interpretation_labels(each).get("system") else "validate"
        if (key := (kind, *each.text.split())) not in seen:
            seen.add(key)
            yield kind, each


def stages_of(negation: Negation) -> Iterator[tuple[str, Stage]]:
    """Yield the kind and stage of each piece of work on a negation."""
    if whole := protocol_stage(negation):
        yield "protocol", whole
        yield "rewrite", stage(writing(negation))
    for kind, each in to_judge(negation):
        yield kind, stage(judging(each))
