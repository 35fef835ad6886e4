import json
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unnegate import Record
from unnegate.negation.denial.concepts import is_denied
from unnegate.negation.table import packaged_rows
from unnegate.negation.words import word_set

TEXTS = Path(__file__).parents[2] / "recipe" / "denied"

#: What is denied stands in brackets.
MARKED = """
The seller didn't [ship the right parts].
No [redness], [warmth], [bruising] or [tenderness].
No [murmurs], [rubs], [gallops].
He has a limp, but no [pain].
No [headache] but has a sore throat.
No [swelling], although the joint is still painful.
No [fever], mild cough.
No [pain], walks well.
A room without a [view] costs less.
zero [sugar] cola
No [pericardial or pleural effusions] are seen.
There is no [fluid in the pelvis].
No [cracks] in the walls or ceiling.
No [change] in the rash.
Denies [nausea], reports chills.
Negative for [fracture], [bleed], and [mass effect].
Denies any [symptoms] including [fever] or [cough].
The test for [influenza] was negative.
[Pneumonia] was ruled out.
Pneumonia cannot be [ruled out].
He does not [deny] chest pain.
No [allergies] except penicillin.
[Allergies]: none
[Pool]: no | Garage: yes
[Tobacco]: denies
hotels without a [pool] near the beach
flat, no [garden], close to station
burger no [onions] extra pickles
no [credit check] chicago
no [annual fee] credit cards
no [bake] cheesecake
no [smoking history]
No [fee schedule] was sent.
headphones without [microphone] amazon
laptop without [touchscreen] 15 inch
Items not included: [stand] and [cables].
Not included in the price: [tips], [drinks]
We do not accept any of the following: [cheques], [cash]
all fruit except [bananas] and [grapes]
phones other than [iphone]
non-[dairy] creamer
[nut]- and [dairy]-free cake
[gluten] free bread
The abdomen is non[tender].
[Batteries] and [cables] are not included.
Towels are provided, but [sheets] are not.
Not included: [flights], [extra bags]
It does not come with a [box] or [papers].
It lacks a [lid].
[Smoke detector] missing in the hallway.
No pages are [missing].
The leak has not been [repaired].
The owner did not [fix] the leak.
The leak was not [found].
If you cannot [come], any friend at home or work may.
Sofa has never been [used].
Everything works except the [ice maker].
None of the outlets are [grounded].
The furnace fails to [ignite].
She does not [smoke] or [drink alcohol].
I don't think the bus is [late].
She never [leaves] without her keys.
It has neither [heat] nor [light].
portrait, no [glasses], red hair, soft lighting
lake --no [boats], [tall buildings]
It is not gluten free.
It is not without risk.
lasagna without [ricotta] slow cooker
coffee maker no [plastic] stainless steel
smart tv not [samsung] 55 inch
hotel not [las vegas]
no [drill] curtain rod
no [sugar] banana bread
no [iron deficiency]
no [fire resistant door]
soap without [essential oils]
salad no [onions] [tomatoes] or [olives]
headphones no [bluetooth], wired
[wire] free bra
[gluten] [dairy] [egg] free muffins
pizza hold the [olives]
Everything works apart from the [ice maker].
No [A/C], heater works.
Denies [n/v], [photophobia], tolerating diet.
The [handrail] on the stairs is missing.
The [cover] for the sump pump is missing.
[Caulk] at the tub and sink is missing.
The [room] with a bath is unavailable.
A room with the [bath] missing.
Paint peeling and [caulk] missing.
Missing [shingles] and damaged flashing.
Lack of [ventilation] causes mould.
[Guards] were not in place.
Not [all] outlets have covers.
Not [far] from the beach.
Nothing in the box is [broken].
We do not allow guests to [smoke].
At no point did he [lie].
a cat without a [tail] and a dog with a bone
Smoke alarm [working]: no
Boiler [serviced]: no
[Issues] with the roof: none
[Pool]: no Spa: yes
Spa: yes [Pool]: no
[Elevator]: no (third floor)
[Alcohol use]: never
[Pets]: no. 2 bedrooms
Any [pets]? No.
"[wifi]": false
Gutters: nothing to [report]
"""


def denied(record):
    return [record.text[start:end] for each in record.negations for start, end in each.denied]


@pytest.mark.parametrize("case", [str, str.lower, str.upper])
@pytest.mark.parametrize("marked", MARKED.strip().splitlines())
def test_what_is_denied(unnegator, marked, case):
    record = unnegator.analyze(case(re.sub(r"[][]", "", marked)))
    assert record.negations
    assert denied(record) == re.findall(r"\[(.*?)\]", case(marked))


HEADED = [
    "Not included:\n- [batteries]\n- [carrying case]\n\nIncluded:\n- manual",
    "Not included:\n[Flights]\n[Travel insurance]\nIncluded:\nBreakfast",
    "Excludes:\r\n1. [Flights]\r\n2. [Visa fees]\r\n",
    "The price does not include:\n• [meals] and [drinks]\n• [tips]\nBook today.",
    "Denies:\n- [fever]\n- [chills]\nReports:\n- cough",
    "## Not included\n\n- [Towels]\n\n## Included\n- soap",
    "**Not allowed:**\n* [pets]\n  - ask about guide dogs\n* No [parties]",
    "<b>Not included:</b><ul><li>[Flights]</li><li>[Meals]</li></ul><p>Tours daily</p>",
    "Do not:\n- [smoke]\n- [feed the ducks]",
    "- Not included:\n  - [oars]\n- Boat",
    "Includes:\n- breakfast\nExcludes:\n- [flights]",
    "includes:\n- tea\nexcludes:\n- [wine]",
    "- No [pets]\n- Garden",
    "Excludes:\n- [Tips]. It offers:\n- Lunch",
    "No [pets]\n- Garden",
    "[Pets]: no\n- Garden",
    "[Batteries] not included\n- Two year warranty",
    "Not [available]\n- Ships in 3 days",
    "Do not [use] if:\n- the seal is broken",
]


@pytest.mark.parametrize("marked", HEADED)
def test_a_heading_denies_its_own_list(unnegator, marked):
    record = unnegator.analyze(re.sub(r"[][]", "", marked))
    assert denied(record) == re.findall(r"\[(.*?)\]", marked)


FALSE_FRIENDS = """
Send it without delay.
That goes without saying.
CT with and without contrast
Feel free to call; parking is free of charge.
A carefree, toll-free, hands-free day.
It is nonsense, nonetheless.
We were missing you.
It is perfect except for a scratch.
Admitted to rule out sepsis.
Sepsis must be ruled out.
Gram negative rods and negative feedback.
It fell below zero overnight.
Set it in a sans serif face.
He resolved to leave the no-fly zone.
See https://example.com/without/sugar or `lacks(x)` today.
All of them stood apart from the crowd.
All is well aside from the leak.
Hold the cheese knife firmly.
Interviewer: No, I agree.
The answer is: no.
Item: No. 5
Is the roof sound? No.
Lungs: negative
The term is AWOL (Absent Without Leave).
"""


@pytest.mark.parametrize("text", FALSE_FRIENDS.strip().splitlines())
def test_false_friends(unnegator, text):
    assert unnegator.analyze(text).negations == ()


@pytest.mark.parametrize(
    ("text", "cue", "form", "counterpart"),
    [
        ("Hotels Without A Pool", "Without", "lexical", "Hotels With A Pool"),
        ("NEGATIVE FOR ANY EFFUSION", "NEGATIVE FOR", "lexical", "POSITIVE FOR EFFUSION"),
        ("Pool: no", "no", "lexical", "Pool: yes"),
        ("He left without paying.", "without", "lexical", None),
        ("a flat without any garden", "without", "lexical", None),
        ("It fails to start.", "fails to", "lexical", None),
        ("non-dairy creamer", "non-", "affix", None),
        ("sugar-free gum", "-free", "affix", None),
    ],
)
def test_cue_form_and_counterpart(unnegator, text, cue, form, counterpart):
    record = unnegator.analyze(text)
    [negation] = record.negations
    assert (text[slice(*negation.cue[0])], negation.form) == (cue, form)
    assert negation.counterpart == counterpart
    assert Record.from_dict(json.loads(json.dumps(record.to_dict()))) == record


def test_each_line_of_a_form_is_its_own_field(unnegator):
    assert denied(unnegator.analyze("pets: no\nparking: yes\nlift: none")) == ["pets", "lift"]


@pytest.mark.parametrize(
    ("text", "concept", "expected"),
    [
        ("No rash.", "No rash", True),
        ("No cracks in the wall.", "cracks in the wall", True),
        ("No cracks in the wall.", "the wall", False),
        ("Dry skin without rash.", "Dry skin without rash", False),
        ("non-dairy creamer", "non-dairy creamer", False),
        ("The abdomen is nontender.", "nontender", False),
    ],
)
def test_a_marked_concept(unnegator, text, concept, expected):
    assert is_denied(concept, text.index(concept), unnegator.analyze(text).negations) is expected


@pytest.mark.parametrize(("name", "share"), [("development", 0.99), ("hard", 0.95)])
def test_the_development_texts_stay_right(unnegator, name, share):
    rows = [json.loads(line) for line in (TEXTS / f"{name}.jsonl").read_text("utf-8").splitlines()]
    verdicts = [
        is_denied(record.text[start:end], start, record.negations) == (label == "absent")
        for record in unnegator.pipe(rows, interpret=False)
        for label in ("absent", "present")
        for start, end in record.extra[label]
    ]
    assert sum(verdicts) / len(verdicts) > share


WORDS = [
    *packaged_rows(),
    *sorted(
        word_set("""no not never none the a any pool rash pets is are be to of in and or but
    such as including
    has do free non included that ? , , . : - / ( ) " <b> </b> <br> &amp; &#39; İ \u200b""")
    ),
]


@settings(max_examples=300)
@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from([" "] * 6 + ["", "\n"]))))
def test_any_jumble_of_cues_gives_sound_spans(unnegator, words):
    text = "".join(word + space for word, space in words)
    negations = unnegator.analyze(text).negations
    assert [each.cue for each in negations] == sorted(each.cue for each in negations)
    for negation in negations:
        start, end = negation.sentence
        edges = [start, *(edge for span in negation.denied for edge in span), end]
        assert edges == sorted(edges)
        assert all(text[slice(*span)].strip() for span in (*negation.cue, *negation.denied))
        assert negation.form == "word" or negation.denied


def test_any_two_cues_side_by_side_deny_something_or_are_dropped(unnegator):
    cues = sorted(cue for cue, row in packaged_rows().items() if row.form == "lexical")
    seconds = ("without", "missing", "non-stick", "sugar-free", "except")
    texts = [f"The lid is {first} {second} tea." for first in cues for second in seconds]
    for record in unnegator.pipe(texts, interpret=False):
        assert all(each.denied for each in record.negations if each.form != "word")
