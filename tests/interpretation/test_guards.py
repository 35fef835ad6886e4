import pytest

from unnegate.generator.candidates import Candidate, Question
from unnegate.generator.view import View
from unnegate.interpretation import guards


@pytest.fixture
def objection(unnegator):
    def check(sentence, answer, relation="entailed", before=""):
        negation = unnegator.analyze(sentence).negations[0]
        view = View(sentence)
        cue = view.locate(negation.cue[0][0])
        question = Question.about(
            view, cue, before, "", negation.counterpart, len(negation.cue) - 1
        )
        return guards.objection(Candidate(question, relation, view.fold(answer), 0))

    return check


@pytest.mark.parametrize(
    ("sentence", "answer"),
    [
        ("She didn't go home.", "She went home."),
        ("She didn't go home.", "She did go home."),
        ("She didn't go home.", "She really went home."),
        ("He never lies.", "He always lies."),
        ("We don't have any milk.", "We have some milk."),
        ("There is no milk.", "There is a milk."),
        ("Nobody came.", "Somebody came."),
        ("They were not so opposed to it.", "They were opposed to it."),
        ("Do not stop taking the tablets.", "Stop taking the tablets."),
        ("No guest was a vegan.", "Every guest was a vegan."),
        ("Nobody saw it.", "Everyone saw it."),
        ("It had not been tried before.", "It had previously been tried."),
        ("Many of those who didn't pay left.", "Some of those who pay left."),
        ("I don't like it very much.", "I like it."),
        ("I don't like it at all.", "I like it."),
        ("I had not seen it before.", "I had seen it."),
        ("If it rains, never open the side windows.", "If it rains, open the windows."),
        ("The field cannot be empty.", "The field must be empty."),
        ("The gas is not very stable.", "The gas is fairly stable."),
        ("Do not eat within an hour of bed.", "Eat only within an hour of bed."),
        ("Do not restart it unless asked.", "Restart it only unless asked."),
        (
            "A bridge is not safe just because it is new.",
            "A bridge is unsafe just because it is new.",
        ),
        ("Give not less than a week's notice.", "Give at most a week's notice."),
        ("The load must not exceed 40 kg.", "The load must be at least 40 kg."),
        ("Arrive no earlier than 3 p.m.", "Arrive by 3 p.m."),
        ("Cancel no later than two days ahead.", "Cancel at most two days ahead."),
        ("Do not skip meals to lose weight.", "Eat every meal to lose weight."),
        ("Never disable the checks to fix it.", "Always keep the checks enabled to fix it."),
        ("Nobody skipped lunch to finish it.", "Everyone ate lunch to finish it."),
        ("It must not be removed to clean the blade.", "It must stay on to clean the blade."),
        ("Don't leave the lights on to deter thieves.", "Leave the lights off to deter thieves."),
        ("Don't turn off the lock to save time.", "Keep the lock turned on to save time."),
        ("Do not use a weak key to save typing.", "Use a strong key to save typing."),
        ("Do not run as root to fix it.", "Run as something other than root to fix it."),
        ("Don't lie in order to be liked.", "Tell the truth in order to be liked."),
        ("Don't mute the alarm so you can sleep.", "Keep the alarm on so you can sleep."),
        ("Do not stop them because you feel well.", "Keep taking them because you feel well."),
        ("Do not disable it for better speed.", "Keep it enabled for better speed."),
    ],
)
def test_a_reversal_is_refused(objection, sentence, answer):
    assert objection(sentence, answer) == guards.OPPOSITE


@pytest.mark.parametrize(
    ("sentence", "answer", "reason"),
    [
        ("It is not safe.", "It is not safe.", guards.KEEPS_CUE),
        ("It is not safe.", "It is not harmless.", guards.KEEPS_CUE),
        ("It is not safe.", "It is never safe.", guards.KEEPS_CUE),
        ("It is neither red nor blue.", "It is far from red nor blue.", guards.KEEPS_CUE),
        ("He did not eat nor drink.", "He refused to eat nor drink.", guards.KEEPS_CUE),
        ("Do not exceed 2.5 mg.", "Take at most 5 mg.", guards.INVENTED),
        ("It did not open in 1990.", "It opened in 1991.", guards.INVENTED),
        ("She does not live in Rome.", "She lives in Paris.", guards.INVENTED),
        ("He wasn't badly hurt.", "He was uninjured.", guards.INVENTED),
        ("The map is not always accurate.", "The map is inaccurate.", guards.INVENTED),
        ("Do not shut the gate.", "Avoid shuting the gate.", guards.BROKEN),
        ("The water is not potable.", "The water is unpotable.", guards.BROKEN),
        ("It has not rained since 1990.", "It has been dry for years.", guards.INVENTED),
        ("He did not thank Anna or leave.", "He was rude and stayed.", guards.INVENTED),
        ("Do not bring tea, milk or sugar.", "Leave tea and milk.", guards.INVENTED),
        (
            "You agree not to copy, resell, or distribute it.",
            "You agree to refrain from copying, reselling, and distribute it.",
            guards.INVENTED,
        ),
        ("It is not as fast as hoped.", "It is slower than hoped hoped.", guards.BROKEN),
    ],
)
def test_other_faults_are_refused(objection, sentence, answer, reason):
    assert objection(sentence, answer) == reason


@pytest.mark.parametrize(
    ("sentence", "answer"),
    [
        ("The seller didn't ship the right parts.", "The seller shipped the wrong parts."),
        ("Do not stop taking the tablets.", "Keep taking the tablets."),
        ("Do not stop taking the tablets.", "Avoid stopping the tablets."),
        ("The water is not potable.", "The water is undrinkable."),
        ("Agree not to copy or sell it.", "Agree to refrain from copying or selling it."),
        ("Item Is Not Valid", "Item Is Invalid"),
        ("It is not red but blue.", "It is blue."),
        ("No guest was present.", "Every guest was absent."),
        ("It was not known before.", "It was previously unknown."),
        ("Reply no later than Friday.", "Reply by Friday."),
        ("Do not open the gate.", "Avoid opening the gate."),
        ("Bring tea, not coffee.", "Bring tea."),
        ("He never fails to call.", "He always calls."),
        ("He did not eat nor drink.", "He failed to eat or drink."),
        ("Not all birds fly.", "Some birds fly."),
        ("It did not open until May.", "It opened in May."),
        ("She has not replied.", "She has yet to reply."),
        ("It is neither red nor blue.", "It is a colour other than red or blue."),
        ("It is not safe and it is not cheap.", "It is unsafe and it is not cheap."),
        ("Invite no fewer than six people.", "Invite at least six people."),
        ("Cancel no later than two days ahead.", "Cancel at least two days ahead."),
        ("It must not be less than 3 or more than 5.", "It must be at least 3 and at most 5."),
        ("Half the seeds never sprouted.", "Only half the seeds sprouted."),
        ("Do not restart it unless asked.", "Restart it only if asked."),
        ("The map is not always accurate.", "The map is sometimes inaccurate."),
        ("A cheap lock is not necessarily safe.", "A cheap lock may be unsafe."),
        ("Do not skip meals to lose weight.", "Eat every meal, even to lose weight."),
        ("Do not skip meals to lose weight.", "Avoid skipping meals to lose weight."),
        (
            "Staff must not unlock it to save time.",
            "Staff are forbidden to unlock it to save time.",
        ),
        ("To avoid a shock, do not open the cover.", "To avoid a shock, keep the cover closed."),
        ("Do not close the lid, to let steam out.", "Keep the lid open, to let steam out."),
        ("Don't forget to lock the gate.", "Remember to lock the gate."),
        ("They did not allow him to leave.", "They forbade him to leave."),
        ("It is not fair to blame her.", "It is unfair to blame her."),
        ("He didn't stay because he was ill.", "He left because he was ill."),
    ],
)
def test_a_true_answer_passes(objection, sentence, answer):
    assert objection(sentence, answer) is None


def test_a_contextual_answer_uses_the_context_alone(objection):
    asked = "She does not live in Rome."
    context = {"relation": "contextual", "before": "She moved to Paris."}
    assert objection(asked, "She lives in Paris.", **context) is None
    assert objection(asked, "She lives in Lyon.", **context) == guards.INVENTED
