import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF

from unnegate.errors import InputError
from unnegate.evaluation.gold import Item
from unnegate.evaluation.overlap import Overlap
from unnegate.evaluation.ratings import Rating, blind_sheet, rating_id
from unnegate.evaluation.scoring import evaluate, score
from unnegate.records import Interpretation, Negation, Record

LONG = "After the storm had passed over the harbour, the old ferry {}."
ITEMS = [
    Item(
        "The seller didn't ship the right parts.",
        ("The seller shipped the wrong parts.", "The seller shipped other parts."),
        counterpart="The seller shipped the right parts.",
    ),
    Item("The door is not open.", ("The door is closed.",), counterpart="The door is open."),
    Item("She never married.", ("She remained single.",), counterpart="She married."),
    Item(
        LONG.format("did not move"), (LONG.format("stayed put"),), counterpart=LONG.format("moved")
    ),
]
OUTPUTS = ["The seller shipped other parts.", "The door is open.", "", ITEMS[3].text]
SENTENCES = st.lists(
    st.sampled_from(["a", "dog", "ran", "far", ".", "(a)", "(far", "dog,"]), max_size=8
).map(" ".join)


@settings(max_examples=30)
@given(st.lists(st.tuples(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3)), min_size=1))
def test_overlap_equals_sacrebleu(rows):
    outputs, references = zip(*rows, strict=True)
    streams = [[each[at] if at < len(each) else None for each in references] for at in range(3)]
    scores = Overlap(outputs, references).scores(range(len(rows)))
    for name, metric in {"bleu": BLEU(), "chrf": CHRF(word_order=2)}.items():
        assert scores[name] == pytest.approx(metric.corpus_score(outputs, streams).score, abs=1e-3)


def test_intervals_and_signatures_agree_with_sacrebleu():
    references = [f"The {n} doors are closed on day {n % 7}." for n in range(80)]
    outputs = [each if n % 3 else "The doors are shut." for n, each in enumerate(references)]
    overlap, metric = Overlap(outputs, [[each] for each in references]), BLEU()
    theirs = metric.corpus_score(outputs, [references], n_bootstrap=1000)
    low, high = overlap.scores(range(80))["bleu_interval"]
    assert (high - low) / 2 == pytest.approx(theirs._ci, abs=0.5)
    assert overlap.signatures()["bleu"] == str(metric.get_signature())


def test_checks_tell_answers_from_copies_opposites_and_abstentions():
    scores = score(ITEMS, OUTPUTS)
    shares = ("coverage", "cue_left", "equals_reference", "equals_counterpart")
    assert [scores[name] for name in shares] == [0.5, 0.25, 0.25, 0.25]
    assert (scores["short"]["rows"], scores["long"]["rows"]) == (3, 1)
    assert (scores["long"]["coverage"], scores["long"]["cue_left"]) == (0, 1)


def test_the_trivial_baselines_have_high_bleu_and_are_exposed():
    copy, counterpart = evaluate(ITEMS, OUTPUTS)["baselines"].values()
    assert min(copy["bleu"], counterpart["bleu"]) > 45
    assert (copy["coverage"], copy["cue_left"], counterpart["equals_counterpart"]) == (0, 1, 1)


def test_abstaining_lowers_bleu():
    perfect = [item.references[0] for item in ITEMS]
    assert score(ITEMS, perfect)["bleu"] == 100
    assert score(ITEMS, [*perfect[:3], ""])["bleu"] < 50
    assert score(ITEMS, [""] * 4)["bleu"] == 0


def test_a_row_without_references_counts_for_coverage_alone():
    scores = score([ITEMS[1], Item("Not now.", ())], ["The door is closed.", ""])
    assert (scores["bleu"], scores["coverage"], scores["long"]["bleu"]) == (100, 0.5, None)


def test_unequal_lengths_are_an_error():
    with pytest.raises(InputError, match="3 outputs for 4 rows"):
        score(ITEMS, OUTPUTS[:3])


@pytest.mark.parametrize(
    ("text", "reference", "output", "kept"),
    [
        ("It isn't open.", "It is closed.", "It is never open.", True),
        ("It isn’t open.", "It is closed.", "It isnt open.", True),
        ("It is not known.", "It is unknown.", "It is notably unknown.", False),
        ("No. 5 is not open.", "No. 5 is closed.", "No. 5 is shut.", False),
        ("No. 5 is not open.", "No. 5 is closed.", "No. 5 is not open.", True),
        ("No. 5 is not open.", "No. 5 is closed.", "Number 5 is not open.", True),
        ("It is neither hot nor cold.", "It is mild.", "It is not hot or cold.", True),
    ],
)
def test_a_cue_is_left(text, reference, output, kept):
    assert Item(text, (reference,)).keeps_cue(output) is kept


def test_ratings_count_answers_only_and_good_needs_them_all():
    ratings = {
        rating_id(ITEMS[0].text, OUTPUTS[0]): Rating(3, 4, "adjectives"),
        rating_id(ITEMS[3].text, OUTPUTS[3]): Rating(4, 4),
    }
    partly = score(ITEMS, OUTPUTS, ratings)
    assert (partly["rated"], partly["unrated"], partly["good"]) == (1, 1, None)
    ratings[rating_id(ITEMS[1].text, OUTPUTS[1])] = Rating(1, 4, "adjectives")
    fully = score(ITEMS, OUTPUTS, ratings)
    assert (fully["correct"], fully["grammatical"], fully["good"]) == (0.5, 1, 0.25)
    assert fully["categories"] == {"adjectives": 1}


def test_the_sheet_is_blind_and_holds_each_unrated_answer_once():
    perfect = [item.references[0] for item in ITEMS]
    ratings = {rating_id(ITEMS[2].text, perfect[2]): Rating(4, 4)}
    sheet = blind_sheet(ITEMS, [OUTPUTS, perfect, perfect], ratings)
    assert sorted(row["output"] for row in sheet) == sorted(
        [*OUTPUTS[:2], *perfect[:2], perfect[3]]
    )
    assert sheet == blind_sheet(ITEMS[::-1], [perfect[::-1], OUTPUTS[::-1]], ratings)


def test_a_corpus_record_asks_for_the_negation_that_is_labelled():
    def negation(sentence, cue, counterpart, *interpretations):
        return Negation(sentence, (cue,), "verbal", True, (), counterpart, (), interpretations)

    text = "I never win. It is not open."
    first = negation((0, 12), (2, 7), "I win.", Interpretation("I always lose."))
    labels = [
        Interpretation("It is shut."),
        Interpretation("It is gone.", extra={"correctness": 2}),
    ]
    second = negation((13, 28), (19, 22), "It is open.", *labels)
    item = Item.from_record(Record(text, (negation((0, 12), (2, 7), "I win."), second)))
    assert item.references == ("I never win. It is shut.",)
    assert item.counterpart == "I never win. It is open."
    assert item.output_in(Record(text, (first, second))) == "I never win. It is shut."
    assert item.output_in(Record(text, (first,))) == ""


@pytest.mark.parametrize("spellings", [("\u00e9", "e\u0301"), ("e\u0301", "\u00e9")])
def test_an_accent_matches_however_it_is_saved(spellings):
    reference, output = (f"The caf{letter} is closed." for letter in spellings)
    assert score([Item("It is not open.", (reference,))], [output])["bleu"] == 100
