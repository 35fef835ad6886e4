"""What is accepted as an answer, and what it becomes in the corpus."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from unnegate.annotation.answers import save_answer
from unnegate.annotation.checks import Refusal, checked, objection
from unnegate.annotation.intake import add_records
from unnegate.annotation.labellers import add_labeller
from unnegate.annotation.project import Project
from unnegate.annotation.queue import reserve
from unnegate.annotation.results import project_records
from unnegate.annotation.tasks import Task, find_task
from unnegate.negation.analyzer import Analyzer
from unnegate.records import Interpretation, Record


def take(project, who, kind="rewrite"):
    return find_task(project, reserve(project, who, kind, 60)[0])


def first_negation(project):
    return next(project_records(project)).negations[0]


def filled(**slot):
    return {"slots": ["invalid", {"category": "objects", **slot}]}


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (filled(fill="no parts"), "slot 2: it still has the negation cue “no”"),
        (filled(fill="NOTHING"), "cue “NOTHING”"),
        (filled(fill="x", text="The seller didn’t ship x."), "cue “n’t”"),
        (filled(fill="parts we cant use"), "cue “cant”"),
        (filled(fill="The right  parts"), "says the opposite"),
        (filled(text="The seller shipped ___."), "blank is still empty"),
        (filled(fill="Not specified"), "mark the slot instead"),
        (filled(fill="Invalid"), "mark the slot instead"),
        (filled(fill=" "), "empty"),
        (filled(fill="a\0b"), "control character"),
        (filled(fill="word " * 200), "500 characters longer"),
        (filled(fill="nails", category=None), "needs a category"),
        (filled(fill="few parts", category="quantities"), "specific or abstract"),
        (filled(fill="nails", subcategory="abstract"), "no subcategories"),
        (filled(fill="nails", relation="true"), "entailed, implied, contextual"),
        ({"slots": ["invalid", None]}, "slot 2: fill the blank"),
        ({"slots": ["invalid"]}, "list of 2 answers"),
        (
            {"slots": ["invalid"] * 2, "scratch": [{"text": "It never came."}]},
            "scratch 1: it still",
        ),
    ],
)
def test_a_faulty_rewriting_is_refused_with_its_reason(project, team, answer, reason):
    with pytest.raises(Refusal, match=reason):
        save_answer(project, team.writer, take(project, team.writer), answer)
    assert "rewritten_by" not in first_negation(project).extra


def test_other_negations_may_stay(project, team, record):
    text = "It is not safe, and we don't like it."
    add_records(project, [record(text, "not", text.replace("not ", ""), {"acomp": "safe"})])
    task = find_task(project, reserve(project, team.writer, "rewrite", 60, None)[-1])
    assert objection(task, "It is risky, and we do not like it.", 0) is None
    assert "cue" in objection(task, "It isn't secure, and we don't like it.", None)


BOTH = "It is not safe, and we don't like it."
WORDING = [
    ("The ticket is not valid.", "The ticket is invalid.", None),
    ("The code is not correct.", "The code is invalid.", None),
    ("The bus does not stop at gate 1.", "The bus stops at gate No. 2.", None),
    ("The bus does not stop at gate 1.", "The bus stops at gate No 2.", None),
    ("The bus does not stop here.", "The bus passes, no matter who waits.", None),
    ("The bus does not stop here.", "No 2 buses stop here.", "cue “No”"),
    ("Gate No. 2 is not open.", "Gate No. 2 has no way in.", "cue “no”"),
    ("She does not have any money.", "She has any money.", "opposite"),
    ("She doesn't have any money.", "She does have money.", "opposite"),
    ("She does not have any money.", "She lacks any money.", None),
    ("She has no money.", "She has any money.", "opposite"),
    ("He did not see anyone.", "He saw anyone.", "opposite"),
    ("He has not arrived yet.", "He has arrived yet.", "opposite"),
    ("He has not arrived yet.", "He has yet to arrive.", None),
    ("They do not work here anymore.", "They work here.", "opposite"),
    ("They do not work here anymore.", "They did work here.", None),
    ("It won't help at all.", "It will help at all.", "opposite"),
    ("We cannot ever go.", "We can ever go.", "opposite"),
    (BOTH, "It is not safe, and we dislike it.", "cue “not”"),
    (BOTH, "We dislike it, and it isn't safe.", "cue “n't”"),
    (BOTH, "We do not like it, as it is risky.", None),
    ("I cannot swim and I cannot dive.", "I can't swim and I sink.", "cue “n't”"),
    ("I cannot swim and I cannot dive.", "I sink and I can't dive.", None),
]


@pytest.mark.parametrize(("sentence", "text", "reason"), WORDING)
def test_wording_is_judged_against_the_first_cue(nlp, sentence, text, reason):
    (record,) = Analyzer(nlp).pipe([Record(sentence)])
    negation = record.negations[0]
    task = Task(1, "key", "rewrite", None, record, negation, 1, "key")
    for slot in (None, *range(len(negation.slots))):
        found = objection(task, text, slot)
        assert reason in found if reason else found is None


@pytest.mark.parametrize("fill", ["handles", "handles.", "handles!"])
def test_a_typed_full_stop_is_not_doubled(project, team, fill):
    stored = checked(take(project, team.writer), filled(fill=fill))
    assert stored["slots"][1]["text"] == "The seller shipped handles."


def test_labels_are_read_in_any_spelling_and_a_first_word_gets_its_capital(project, team):
    slots = [{"fill": "a rival", "category": "Proper_Nouns"}, "Not-Specified"]
    first, second = checked(take(project, team.writer), {"slots": slots})["slots"]
    assert (first["text"], first["category"]) == (
        "A rival shipped the right parts.",
        "proper nouns",
    )
    assert second == "not specified"


@pytest.mark.parametrize(
    "scores",
    [(4, None), (2, 1), (5, 1), (0, None), (True, None), ("a", 1), (3, 4), (3.5, 1), (None, None)],
)
def test_novelty_is_rated_exactly_when_an_interpretation_is_correct(
    project, team, wrong_parts, scores
):
    save_answer(project, team.writer, take(project, team.writer), wrong_parts)
    task = take(project, team.judge, "validate")
    with pytest.raises(Refusal):
        checked(task, dict(zip(("correctness", "novelty"), scores, strict=True)))


NAMES = st.sampled_from(["fill", "text", "category", "subcategory", "relation"])
VALUES = st.none() | st.integers() | st.text() | st.sampled_from(["objects", "nails", [], {}])
ROWS = st.just("invalid") | VALUES | st.dictionaries(NAMES, VALUES)


@settings(suppress_health_check=list(HealthCheck))
@given(slots=st.tuples(ROWS, ROWS).map(list), scratch=st.lists(ROWS, max_size=1) | VALUES)
def test_any_json_is_refused_or_stored_in_a_form_that_passes_again(project, team, slots, scratch):
    task = take(project, team.writer)
    try:
        stored = checked(task, {"slots": slots, "scratch": scratch})
    except Refusal as refusal:
        assert refusal.reason
    else:
        assert checked(task, stored) == stored


def test_several_answers_are_combined(project, team, wrong_parts):
    project.configure(writers=2, judges=2)
    save_answer(project, team.writer, take(project, team.writer), wrong_parts)
    same = filled(fill="the wrong parts")
    save_answer(project, team.second, take(project, team.second), same)
    model = add_labeller(project, "reader", "model")
    for who, scores in (
        (team.judge, {"correctness": 4, "novelty": 3}),
        (model, {"correctness": 2}),
    ):
        save_answer(project, who, take(project, who, "validate"), scores)
    negation = first_negation(project)
    (found,) = negation.interpretations
    assert [slot.extra["answer"] for slot in negation.slots] == ["not specified", "known"]
    assert (found.slot, found.focus, found.extra["category"]) == (1, (23, 38), "adjectives")
    authors = [(each["labeller"], each["category"]) for each in found.extra["authors"]]
    assert authors == [("writer", "adjectives"), ("second", "objects")]
    assert [each["kind"] for each in found.extra["ratings"]] == ["person", "model"]
    assert (found.extra["correctness"], found.extra.get("novelty")) == (2, None)
    assert next(project_records(project)).extra["labels"] == "mixed"


def test_a_corrected_text_is_validated_anew_and_the_old_rating_stays_with_the_old_text(
    project, team, wrong_parts
):
    task = take(project, team.writer)
    save_answer(project, team.writer, task, wrong_parts)
    save_answer(project, team.judge, take(project, team.judge, "validate"), {"correctness": 1})
    save_answer(project, team.writer, task, filled(fill="handles"))
    (found,) = first_negation(project).interpretations
    assert (found.text, found.extra.get("correctness")) == ("The seller shipped handles.", None)
    assert take(project, team.judge, "validate").text == found.text
    save_answer(project, team.writer, task, wrong_parts)
    assert [each.extra["correctness"] for each in first_negation(project).interpretations] == [1]
    assert reserve(project, team.judge, "validate", 60) == []


def test_nobody_validates_their_own_text(project, team, wrong_parts, tmp_path):
    rewriting = take(project, team.writer)
    save_answer(project, team.writer, rewriting, wrong_parts)
    assert reserve(project, team.writer, "validate", 60) == []
    task = take(project, team.judge, "validate")
    with pytest.raises(Refusal, match="wrote this"):
        save_answer(project, team.writer, task, {"correctness": 1})

    save_answer(project, team.judge, task, {"correctness": 1})
    with pytest.raises(Refusal, match="has seen another's answer"):
        save_answer(project, team.judge, rewriting, wrong_parts)

    with Project(tmp_path / "again.db", create=True) as again:
        add_records(again, project_records(project))
        assert reserve(again, add_labeller(again, "Writer"), "validate", 60) == []
        assert reserve(again, add_labeller(again, "new"), "validate", 60) == [task.key]


def test_outputs_are_shuffled_and_one_rating_serves_systems_that_agree(project, team, record):
    def outputs(number):
        texts = {"a": "Late.", "b": "Late.", "c": "Early."}
        given = (Interpretation(text, extra={"system": name}) for name, text in texts.items())
        return record(f"Bus {number} is not here.", "not", "It is here.", {}, *given)

    assert add_records(project, map(outputs, range(9))) == {"rewrite": 0, "validate": 0, "rate": 18}
    tasks = [find_task(project, key) for key in reserve(project, team.judge, "rate", 60, None)]
    assert [task.id for task in tasks] != sorted(task.id for task in tasks)
    for task in tasks:
        scores = {"correctness": 4 if task.text == "Late." else 1, "grammaticality": 2}
        save_answer(project, team.judge, task, scores)
    rated = [*project_records(project)][-1].negations[0].interpretations
    assert {e.extra["system"]: e.extra["correctness"] for e in rated} == {"a": 4, "b": 4, "c": 1}


def test_a_paragraph_becomes_sentences_in_context(project, nlp):
    text = "We called. The shop did not answer. It rained. The bus never came."
    add_records(project, Analyzer(nlp).pipe([Record(text, after="We walked.")]))
    shop, bus = [*project_records(project)][-2:]
    assert (shop.before, shop.text) == ("We called.", "The shop did not answer.")
    assert shop.after == "It rained. The bus never came. We walked."
    assert bus.text[slice(*bus.negations[0].cue[0])] == "never"
    assert bus.text[slice(*bus.negations[0].slots[0].span)] == "The bus"


def test_an_untouched_task_without_slots_is_no_answer(project, team):
    task = find_task(project, reserve(project, team.writer, "rewrite", 60, None)[-1])
    assert task.shown()["slots"] == []
    with pytest.raises(Refusal, match="needs 'scratch'"):
        save_answer(project, team.writer, task, task.shown())
    assert save_answer(project, team.writer, task, task.shown() | {"scratch": []})
