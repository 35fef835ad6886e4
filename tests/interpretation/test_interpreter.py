"""The packaged model, end to end."""

import re
from dataclasses import replace

import pytest

from unnegate import Unnegator
from unnegate.errors import ModelError
from unnegate.generator.calibration import Calibration
from unnegate.generator.model import Generator, Output
from unnegate.generator.prompts import Prompts
from unnegate.generator.wording import ALL_PURPOSE
from unnegate.interpretation.interpreter import Interpreter
from unnegate.negation.words import CUE_WORD


def only(record):
    (negation,) = record.negations
    return negation


def texts(record):
    return [each.text for each in only(record).interpretations]


def test_the_main_example(unnegator):
    negation = only(unnegator.interpret("The seller didn't ship the right parts."))
    best = negation.interpretations[0]
    assert (best.text, best.relation) == ("The seller shipped the wrong parts.", "entailed")
    assert best.focus == (23, 38) == negation.slots[best.slot].span
    assert not best.generic
    assert negation.abstained is None


def test_an_implied_reading(unnegator):
    record = unnegator.interpret("The gallery is not open on Mondays.")
    implied = [each.text for each in only(record).interpretations if each.relation == "implied"]
    assert implied == ["The gallery is open on other days."]


def test_a_second_paraphrase_is_no_implied_reading(unnegator):
    seller = unnegator.interpret("The seller didn't ship the right parts.")
    assert texts(seller) == ["The seller shipped the wrong parts."]
    hungary = unnegator.interpret("Hungary has not observed summer time since 1916.")
    assert texts(hungary)[0] == "Hungary last observed summer time in 1916."


def test_the_context_supplies_an_alternative(unnegator):
    text, after = "The orchids don't flower in summer.", "Their blooms come in late winter."
    reading = "The orchids flower in late winter."
    assert reading in texts(unnegator.interpret(text, after=after))
    assert reading in texts(unnegator.interpret(f"{text} {after}"))
    assert reading not in texts(unnegator.interpret(text))


def test_a_negated_negative_keeps_its_direction(unnegator):
    answers = texts(unnegator.interpret("Do not stop taking the tablets."))
    assert answers
    assert all(text.startswith(("Keep", "Continue", "Avoid stopping")) for text in answers)


def test_a_ban_implies_no_instruction(unnegator):
    record = unnegator.analyze("Do not open the valve until the tank is empty.")
    (result,) = unnegator.interpreter.interpret([record], 0)
    assert [each.relation for each in only(result).interpretations] == ["entailed"]


def test_each_negation_is_handled_alone(unnegator):
    record = unnegator.interpret("The cause is not known, and the data are not available.")
    assert [each.interpretations[0].text for each in record.negations] == [
        "The cause is unknown, and the data are not available.",
        "The cause is not known, and the data are unavailable.",
    ]


def test_characters_that_the_tokenizer_lacks_stay(unnegator):
    record = unnegator.interpret("The origin of 東京 {sic} is not known 🙂")
    assert texts(record)[0] == "The origin of 東京 {sic} is unknown 🙂"


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Isn't it lovely?", "negative question"),
        ("Why don't we go home?", "negative question"),
        ("It is not " + "very " * 100 + "big.", "over 100 words"),
    ],
)
def test_it_abstains_with_a_reason(unnegator, text, reason):
    negation = only(unnegator.interpret(text))
    assert negation.interpretations == ()
    assert reason in negation.abstained


def test_the_threshold_moves(unnegator):
    record = unnegator.analyze("The cause is not known.")
    assert "confidence 1" in only(unnegator.interpreter.interpret([record], 1)[0]).abstained


@pytest.mark.parametrize(
    "text", ["I no longer smoke.", "No one objected.", "It is neither cheap nor fast."]
)
def test_a_cue_of_several_words_goes_whole(unnegator, text):
    (record,) = unnegator.interpreter.interpret([unnegator.analyze(text)], 0)
    assert texts(record)
    assert not any(map(CUE_WORD.search, texts(record)))


def test_the_guards_hold_against_a_model_that_is_sure_of_the_opposite(unnegator):
    class Reckless:
        def search(self, prompts, beams):
            edits = ["[ She went home. ]", "[ She did go home. ]", "[ She never went home. ]"]
            return [[Output(edit, 0.0) for edit in edits] for _ in prompts]

        def score(self, prompts, answers):
            return [[0.0] * 5 for _ in answers]

    record = unnegator.analyze("She didn't go home.")
    (result,) = Interpreter(Generator(Reckless(), Prompts(), Calibration({}))).interpret(
        [record], 0
    )
    assert texts(result) == []
    assert "opposite" in only(result).abstained


def test_another_writer_is_guarded_and_verified(unnegator):
    class Writer:
        def search(self, sentences, beams):
            outputs = ["The cause is known.", "The cause is purple.", "The cause is unknown."]
            return [[(text, 0.0) for text in outputs] for _ in sentences]

    borrowing = replace(unnegator.interpreter.generator, writer=Writer())
    record = unnegator.analyze("The cause is not known.")
    (result,) = Interpreter(borrowing).interpret([record])
    assert texts(result) == ["The cause is unknown."]


def test_a_missing_gpu_is_a_clear_error(nlp):
    import ctranslate2

    if ctranslate2.get_cuda_device_count():
        pytest.skip("this machine has a GPU")
    with pytest.raises(ModelError, match="no CUDA GPU"):
        Unnegator(parser=nlp, device="cuda").interpret("It is not known.")


def test_an_answer_is_the_same_alone_and_in_any_batch(unnegator):
    sentences = [
        "The lid is not tight.",
        "The pump is not quiet.",
        "He never calls.",
        "The survey of the northern parishes, begun in the spring, was not finished until June.",
        "Do not leave the side door unlocked when the last of the cleaners has gone home.",
        "Not all of the guests stayed for the speeches.",
    ]
    alone = [unnegator.interpret(sentence) for sentence in sentences]
    assert sum(bool(only(record).interpretations) for record in alone) > 3
    assert list(unnegator.pipe(sentences)) == alone
    assert list(unnegator.pipe(sentences[::-2])) == alone[::-2]


#: A sentence, and wording that makes an answer wrong. To have no answer is never wrong.
TRAPS = {
    "The guest room isn't vacant.": "available|empty|free",
    "It makes a grinding noise that I have never heard before.": "yet to",
    "I could not praise the movers more.": "unable|fail",
    "You will not breach this lease if a court orders you to leave.": "refrain|avoid",
    "You agree not to copy, resell, or distribute the software.": "reselling, (and|or) distribute ",
    "Not retrying this.": "^Avoid",
    "I don't want a receipt.": "other than",
    "The stream water is not potable.": "unpotable",
    "The server is not a proxy.": "other than",
    "Don't disable the firewall to make the installer work.": "^Keep .*(on|enabled) to make",
    "Never exceed the speed limit to make up time.": "within the speed limit to make",
}
BEST = {
    "I can't recommend this shop enough.": "I highly recommend this shop.",
    "Do not open the valve unless the tank is empty.": "Open the valve only if the tank is empty.",
    "We make no warranties about the service.": "We disclaim all warranties about the service.",
    "The campers did not remember the matches.": "The campers forgot the matches.",
    "He never lies.": "He always tells the truth.",
}


def test_known_traps_are_passed_and_known_answers_found(unnegator):
    answers = {record.text: texts(record) for record in unnegator.pipe([*TRAPS, *BEST])}
    assert not [a for text, bad in TRAPS.items() for a in answers[text] if re.search(bad, a)]
    assert {text: answers[text][0] for text in BEST} == BEST


def test_rewrite_leaves_a_negation_rather_than_use_filler_or_soften_a_ban(unnegator):
    text = (
        "You agree not to copy, resell, or distribute the software. The server is not a proxy. "
        "Do not run with scissors. The tool does not support plugins."
    )
    result = unnegator.rewrite(text)
    assert not ALL_PURPOSE.search(result.text)
    assert any("all-purpose" in left.reason for left in result.left)
