"""The figures of a project: the same in status and report, and recomputable from the export."""

import json
import random
from collections import Counter, defaultdict

import pytest

from unnegate.annotation.answers import save_answer
from unnegate.annotation.intake import add_records
from unnegate.annotation.labellers import add_labeller
from unnegate.annotation.offline import export_answers
from unnegate.annotation.progress import progress
from unnegate.annotation.project import Project
from unnegate.annotation.queue import reserve
from unnegate.annotation.results import project_records
from unnegate.annotation.tasks import find_task
from unnegate.corpus.agreement import alpha
from unnegate.corpus.stats import corpus_stats
from unnegate.corpus.store import read_corpus, write_corpus

TRUE = {"correctness": 4, "novelty": 2}


def answer(project, who, kind, given):
    task = find_task(project, reserve(project, who, kind, 60)[0])
    save_answer(project, who, task, given)
    return task


def stats(project):
    return corpus_stats(project_records(project))


def random_answer(chance, task):
    if task.kind != "rewrite":
        scores = {"correctness": chance.randint(1, 4)}
        if task.kind == "rate":
            return scores | {"grammaticality": chance.randint(1, 4)}
        return scores | ({"novelty": chance.randint(1, 3)} if scores["correctness"] > 2 else {})
    fill = {
        "fill": chance.choice(["late", "slow"]),
        "category": chance.choice(["objects", "others"]),
    }
    marks = (chance.choice([fill, fill, "invalid", "not specified"]) for _ in task.negation.slots)
    return {"slots": list(marks), "scratch": []}


@pytest.mark.parametrize("seed", range(4))
def test_the_export_alone_gives_every_figure(project, record, tmp_path, seed):
    chance = random.Random(seed)
    project.configure(writers=2, judges=2)
    slots = {"acomp": "early"}
    for numbers, texts, system in ((range(12), (), None), (range(20, 26), ("Late.",), "ours")):
        buses = [
            record(f"Bus {n} is not early.", "not", f"Bus {n} is early.", slots, *texts)
            for n in numbers
        ]
        add_records(project, buses, system=system)
    people = [add_labeller(project, f"model {n}", "model") for n in range(5)]
    for _ in range(70):
        who, kind = chance.choice(people), chance.choice(["rewrite", "rewrite", "validate", "rate"])
        for key in reserve(project, who, kind, 60):
            task = find_task(project, key)
            save_answer(project, who, task, random_answer(chance, task))

    write_corpus(project_records(project), tmp_path / "export.jsonl")
    exported, live = corpus_stats(read_corpus(tmp_path / "export.jsonl")), progress(project)
    for name in ("tasks", "agreement", "validated", "systems"):
        assert exported[name] == live[name]

    # The same figures once more, from the queue and from the labellers' raw answers.
    for kind in ("rewrite", "validate", "rate"):
        rows = project.rows("SELECT missing FROM tasks WHERE live AND kind = ?", kind)
        stages = Counter(["complete", "partly_done", "waiting"][missing] for (missing,) in rows)
        assert Counter(live["tasks"][kind]) == stages + Counter(total=len(rows))
    raw = defaultdict(lambda: defaultdict(list))
    for row in export_answers(project):
        for scale in row.keys() & {"correctness", "novelty", "grammaticality"}:
            raw[row["kind"], scale][row["task"]].append(row[scale])
        for number, slot in enumerate(row.get("slots", ())):
            raw["rewrite", "slots"][row["task"], number].append(
                slot if isinstance(slot, str) else "known"
            )
            if isinstance(slot, dict):
                raw["rewrite", "category"][slot["text"]].append(slot["category"])
    assert len(exported["agreement"]) >= 4
    for each in exported["agreement"]:
        items = raw[each["kind"], each["scale"]].values()
        assert each["alpha"] == pytest.approx(alpha(items, each["level"] == "ordinal"))
    given = Counter(mark for marks in raw["rewrite", "slots"].values() for mark in marks)
    assert (
        Counter(exported["protocol"]["slots"]) + Counter(exported["unfinished"]["slots"]) == given
    )


def test_finished_follows_the_settings(project, team, wrong_parts):
    def groups():
        figures = stats(project)
        names = ("protocol", "unfinished", "waiting", "interpretations_only")
        return [figures[name]["negations"] for name in names]

    assert groups() == [0, 0, 3, 0]
    answer(project, team.writer, "rewrite", wrong_parts)
    assert groups() == [0, 1, 2, 0]
    answer(project, team.judge, "validate", TRUE)
    assert groups() == [1, 0, 2, 0]
    project.configure(judges=2)
    assert groups() == [0, 1, 2, 0]
    assert not any(stats(project)["validated"]["correctness"].values())
    answer(project, team.second, "validate", {"correctness": 2})
    finished = stats(project)["protocol"]
    assert finished["correctness"] == {"1": 0, "2": 1, "3": 0, "4": 0}
    assert finished["judgements"]["correctness"] == {"1": 0, "2": 1, "3": 0, "4": 1}


def test_what_is_not_judged_is_no_failure(project, team, record, cli):
    buses = (record(f"Bus {n} is not here.", "not", "It is here.", {}, "Late.") for n in range(4))
    add_records(project, buses, rewrite=False)
    answer(project, team.judge, "validate", TRUE)
    report = " ".join(cli("corpus", "stats", project.path).stdout.split())
    assert "of 1 negation whose interpretations are all validated" in report
    assert "with one rated correct 1 100.0%" in report


def test_status_shows_scores_and_sets_withdrawn_ones_apart(project, team, wrong_parts, cli):
    task = answer(project, team.writer, "rewrite", wrong_parts)
    answer(project, team.judge, "validate", {"correctness": 1})
    corrected = {"slots": ["invalid", {"fill": "handles", "category": "objects"}]}
    save_answer(project, team.writer, task, corrected)
    answer(project, team.judge, "validate", TRUE)
    judge = json.loads(cli("annotate", "status", project.path, "--json").stdout)["labellers"][2]
    assert (judge["validate"], judge["withdrawn"]) == (1, 1)
    assert "4 clearly true 1 100.0%" in " ".join(
        cli("annotate", "status", project.path).stdout.split()
    )


@pytest.mark.parametrize(
    ("writers", "judges", "warning"),
    [(1, 2, ""), (2, 1, ""), (2, 2, "may not finish"), (1, 3, "cannot"), (4, 1, "4 writers")],
)
def test_three_people_are_warned_of_what_they_cannot_do(
    project, team, cli, writers, judges, warning
):
    said = cli(
        "annotate", "configure", project.path, "--writers", writers, "--judges", judges
    ).stderr
    assert warning in said if warning else not said


def test_a_negation_that_nobody_may_still_rewrite_is_warned_of(project, team):
    texts = [{"text": text, "category": "others"} for text in ("It erred.", "It slipped.")]
    answer(project, team.writer, "rewrite", {"slots": ["invalid"] * 2, "scratch": texts})
    answer(project, team.judge, "validate", TRUE)
    answer(project, team.second, "validate", TRUE)
    assert progress(project)["warnings"] == []
    project.configure(writers=2)
    (warning,) = progress(project)["warnings"]
    assert "wanted for 1 of the negations" in warning


def test_a_second_round_is_not_credited_with_the_first(project, team, wrong_parts, tmp_path):
    answer(project, team.writer, "rewrite", wrong_parts)
    answer(project, team.judge, "validate", TRUE)
    with Project(tmp_path / "again.db", create=True) as again:
        add_records(again, project_records(project))
        assert stats(again)["waiting"]["negations"] == 3
        answer(again, add_labeller(again, "new"), "rewrite", {"slots": ["invalid"] * 2})
        finished = stats(again)["protocol"]
    assert (finished["interpretations"], finished["earlier_interpretations"]) == (0, 1)
