import textwrap
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.negation.sentences import split_sentences


def split(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Li did not see Mr. J. A. Smith at 5 p.m. on Friday.", "She left."],
        ["The U.S. Army did not sign, e.g. No. 5 or Fig. 2.", "It sold Acme Inc.", "The end came."],
        ["It rose 3.5% (see Matt. 24:15).", "Why?", "Nobody knows!"],
        ['"Why not?" she asked.', '"Stop!" John said.', 'He said, "Go."', "They went."],
        ["It grew after World War I.", "Farmers took vitamin D.", "John F. Kennedy did not."],
        ["So did I.", "Costs rose under Charles I.", "Spain wrote it in C.", "Users left."],
        ["He said no.", "She said yes."],
        ["It is not so ... or is it?", "Wait...", "The film Help! (1965) is not new.[3]", "Yes."],
        ["he didnt pay.", "she did not mind.", "why not?", "who knows"],
        ["He did n't go .", "`` She left . ''", "It rained ."],
    ],
)
@pytest.mark.parametrize("space", [" ", "  ", "\u00a0", "\n", "\r\n", "\n\n"])
def test_stops(sentences, space):
    assert split(space.join(sentences)) == sentences


@pytest.mark.parametrize(
    "lines",
    [
        ["I do not like tea", "I do not like coffee", "John likes both"],
        ["he didnt pay", "she did not mind", "nobody cared"],
        ["Early life", "John did not go to school in the village."],
        ["A heading that is longer than its text", "The end is not near."],
        ["Bring these things:", "Warm boots are not optional."],
    ],
)
def test_lines_without_stops(lines):
    assert split("\n".join(lines)) == lines


def test_marks_of_lists_headings_and_quotes_stay_outside():
    text = (
        "# No news\nnothing is new\n\n- Do not run\n- do not\n  shout\n1. Go\n2) Stop\n\n"
        "Title\n=====\n> It is\n> not so.\n\n| no | yes |\n| a | b |"
    )
    assert split(text) == [
        *("No news", "nothing is new", "Do not run", "do not\n  shout", "Go", "Stop", "Title"),
        *("It is\n> not so.", "| no | yes |", "| a | b |"),
    ]


@pytest.mark.parametrize("width", range(24, 80, 5))
def test_hard_wrapping_changes_nothing(width):
    sentences = [
        "The board of the United States Mint did not meet Mary Jones in May 1929, when she was 12.",
        'Her reply was short: "Nothing will change", she wrote to The Times.',
        "Dr. Brown and I never saw the letter that she sent from New York.",
    ]
    wrapped = textwrap.fill(" ".join(sentences), width)
    assert [each.replace("\n", " ") for each in split(wrapped)] == sentences


@given(st.text("aB no.?!\"'()[]1-#>\n\r\t\u00a0…", max_size=60))
def test_spans_are_ordered_and_trimmed(text):
    done = 0
    for start, end in split_sentences(text):
        assert done <= start < end <= len(text)
        assert text[start:end] == text[start:end].strip()
        done = end
    assert sum(each.count("B") for each in split(text)) == text.count("B")


@pytest.mark.parametrize("unit", [".", ". ", " ", "a", "a\n", "Mr. ", '."', "1.", "- ", "> "])
def test_time_is_linear(unit):
    began = time.process_time()
    split_sentences(f"Not {unit * 50_000} so.")
    assert time.process_time() - began < 2


@pytest.mark.parametrize("first", ["It runs on Mac OS X.", "They met Malcolm X.", "Take exit B."])
def test_a_name_that_ends_in_a_capital_ends_its_sentence(first):
    assert split_sentences(f"{first} Police did not come.")[0] == (0, len(first))
