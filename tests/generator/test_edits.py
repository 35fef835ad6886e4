import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.generator.format1 import apply_edit, write_edit
from unnegate.generator.view import View
from unnegate.generator.windows import read_window, write_window
from unnegate.negation.words import CUE_WORD


def edited(sentence, edit, which=0):
    view = View(sentence)
    cue = view.locate(list(CUE_WORD.finditer(sentence))[which].start())
    result = apply_edit(view.text, cue, edit)
    return result and view.restore(result)


@pytest.mark.parametrize(
    ("sentence", "edit", "expected"),
    [
        ("He didn’t remember it.", "didn't remember = forgot", "He forgot it."),
        ("He didnt remember it.", "didn't remember = forgot", "He forgot it."),
        ("He did n't remember it .", "didn't remember = forgot", "He forgot it ."),
        ("He didn 't remember it.", "didn't remember = forgot", "He forgot it."),
        ("DO NOT OPEN THE LID", "do not open = avoid opening", "AVOID OPENING THE LID"),
        ("It is NOT safe.", "not safe = unsafe", "It is unsafe."),
        ("東京 is not {safe} 🙂 <b>", "is not = is hardly", "東京 is hardly {safe} 🙂 <b>"),
        ("Zoë did not see 東京.", "Zoe did not see X1 = X1 eluded Zoe", "東京 eluded Zoë."),
        ("It  is\r\n  not\u00a0known\there.", "not known = unknown", "It  is\r\n  unknown\there."),
        ("I do not eat it either.", "do not eat = avoid | either = too", "I avoid it too."),
        ("It’s not on.", "It's not on = That's off", "That’s off."),
    ],
)
def test_an_edit_leaves_every_other_character(sentence, edit, expected):
    assert edited(sentence, edit) == expected


def test_an_edit_goes_to_the_cue_that_was_asked_about():
    sentence = "A is not known and B is not known."
    assert edited(sentence, "not known = unknown", 1) == "A is not known and B is unknown."


@pytest.mark.parametrize("edit", ["none", "safe = unsafe", "not saf = x", "= x", "not = a = b"])
def test_an_edit_that_does_not_fit_is_dropped(edit):
    assert edited("It is not safe.", edit) is None


def test_a_stand_in_with_two_meanings_is_never_guessed():
    assert edited("Use { and not }.", "# and not # = only # # #") is None
    assert edited("I feel not 😀 but 😢", "not # but # = #") is None


def test_a_word_from_the_context_comes_back_as_it_was_written():
    view = View("He was not born in Warsaw.")
    assert view.read("Łódź or Zürich") == "X1 or Zurich"
    assert view.restore("He was born in X1 or Zurich.") == "He was born in Łódź or Zürich."
    assert view.restore("He was born in X2.") is None


@given(st.text(min_size=1).filter(str.strip))
def test_an_untouched_view_restores_the_sentence(sentence):
    view = View(sentence)
    assert view.restore(view.text) == sentence


@given(st.text(), st.text())
def test_any_text_around_an_edit_survives(left, right):
    view = View(f"{left} it is not frobnicated today {right}")
    result = view.restore(view.text.replace("not frobnicated", "plain"))
    assert result == f"{left} it is plain today {right}"


@pytest.mark.parametrize(
    "target",
    [
        "She avoids meat at home or at work too.",
        "Meat is something she avoids at home or at work.",
        "She eats meat only elsewhere.",
    ],
)
def test_a_written_edit_reads_back(target):
    text, cue = "She does not eat meat at home or at work either.", (9, 12)
    assert apply_edit(text, cue, write_edit(text, cue, target)) == target


@pytest.mark.parametrize(
    ("target", "window"),
    [
        ("So the old door is shut at the end of it", "door is shut at the end"),
        ("Someone shut the old door at the end of it", "[ Someone shut the old door at the end"),
        ("So the old door is open elsewhere", "door is open elsewhere ]"),
    ],
)
def test_a_window_is_the_change_and_the_words_round_it(target, window):
    text, cue = "So the old door is not open at the end of it", (19, 22)
    assert write_window(text, cue, target) == window
    assert read_window(text, cue, window) == target


@pytest.mark.parametrize(
    "window",
    ["", "none", "[ ]", "door is shut", "gate is shut at the end", "is not open at the end"],
)
def test_a_window_that_does_not_rejoin_round_the_cue_is_dropped(window):
    assert read_window("So the old door is not open at the end of it", (19, 22), window) is None


WORDS = st.lists(st.sampled_from("abc"), max_size=9)


@given(WORDS, WORDS, WORDS.filter(bool))
def test_a_window_reads_back_among_repeated_words(left, right, new):
    text, target = (" ".join([*left, *middle, *right]) for middle in (["not"], new))
    cue = text.index("not"), text.index("not") + 3
    assert read_window(text, cue, write_window(text, cue, target)) == target
