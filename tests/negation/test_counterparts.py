import json
from pathlib import Path

import pytest

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").open("rb")]

#: One sentence a line, with the counterpart of each of its negations.
TABLE = """
She didn't lie to the court. | She lied to the court.
The cat did not lie on the mat. | The cat lay on the mat.
The sun didn't shine. | The sun shone.
He didn't google it. | He googled it.
She doesn't double-check her work. | She double-checks her work.
We didn't back the plan. | We backed the plan.
The water didn't even boil. | The water even boiled.
The plan did not in fact work. | The plan in fact worked.
They did not, however, reach the summit. | They, however, reached the summit.
She did not (as far as I know) resign. | She (as far as I know) resigned.
She did not so much as smile. | She so much as smiled.
If it does not, stop, think and retry. | If it does, stop, think and retry.
Those who did not were fined. | Those who did were fined.
She likes tea but he doesn't. | She likes tea but he does.
He didn't use to smoke. | He used to smoke.
He don't care. | He cares.
Didn't see it. | Saw it.
I didn't not like it. | I did not like it. | I didn't like it.

He did not stop, look or listen. | He stopped, looked or listened.
She didn't cook the rice or wash the dishes. | She cooked the rice or washed the dishes.
She doesn't smoke, drink, or gamble. | She smokes, drinks, or gambles.
It doesn't sync, back up files or export notes. | It syncs, backs up files or exports notes.
He didn't want to eat or drink. | He wanted to eat or drink.
Tests didn't show signs of damage or wear. | Tests showed signs of damage or wear.
He didn't buy milk or water. | He bought milk or water.
He did not go home and sleep. | He went home and slept.
He did not pace up and down. | He paced up and down.
The report doesn't say who paid or explain why. | The report says who paid or explains why.
He did not eat nor drink. | He ate and drank.

Who didn't sign the form? | Who signed the form?
Why don't you call her? | Why do you call her?
Doesn't water boil at 100 degrees? | Does water boil at 100 degrees?
Does the printer not work? | Does the printer work?
Didn't you lock the door or close the window? | Did you lock the door or close the window?
Aren't I lucky? | Am I lucky?
Tom and I are not ready. | Tom and I are ready.
Don't ever do that again. | Do that again.
Never, ever do that. | Do that.
Do not, under any circumstances, open it. | Under some circumstances, open it.

He ain't got any money. | He has got some money.
The dogs ain't hungry. | The dogs are hungry.
He need not apply. | He needs to apply.
You oughtn't to go. | You ought to go.
I cant find it | I can find it
The poor cant afford it. | The poor can afford it.
The rich can but the poor cant. | The rich can but the poor can.
The car wont start. | The car will start.
I asked, but Tom wont. | I asked, but Tom will.
He isn`t here. | He is here.
YOU CANNOT PARK HERE | YOU CAN PARK HERE
Senate Does Not Pass Budget | Senate Passes Budget
It does *not* work. | It works.
**Do not** unplug the router. | Unplug the router.
He ca n't swim . | He can swim .
(Not now.) | (Now.)
It was a not unreasonable request. | It was an unreasonable request.
A does not equal B. | A equals B.
This page is "not" about people. | This page is about people.
Not ever. | Sometimes.
I hope not. | I hope so.
If not, call me. | If so, call me.
Not at all. | Somewhat.
It is a loan, not a gift. | It is a loan, and a gift.

I don't like it either. | I like it too.
I don't like either of them. | I like one of them.
He hasn't yet replied. | He has already replied.
We're not there yet. | We're already there.
He is not rich, yet he is happy. | He is rich, yet he is happy.
It doesn't work any more. | It still works.
I can't do this any longer. | I can still do this.
Don't you live here anymore? | Do you still live here?
Nobody lives here anymore. | Somebody still lives here.
He isn't any taller than me. | He is taller than me.
We didn't get any sleep at all last night. | We got some sleep last night.
The shop is not open at all times. | The shop is open at all times.
He did not leave without any money. | He left without any money.
I don't care if anyone sees. | I care if anyone sees.
Don't take just any seat. | Take just any seat.
It isn't the best film ever made. | It is the best film ever made.
Anyone who doesn't pay must leave. | Anyone who pays must leave.

It has no fee, which matters to any team. | It has a fee, which matters to any team.
It isn't a toy, which matters to any team. | It is a toy, which matters to any team.
We didn't ask Ann, who helps anyone. | We asked Ann, who helps anyone.
I don't own tools, some of which fit any car. | I own tools, some of which fit any car.
I didn't lend it (which anyone may) to anyone. | I lent it (which anyone may) to someone.
I don't know a tool which fits any car. | I know a tool which fits some car.

She is ready and I'm not. | She is ready and I am.
They’re not, but we are. | They are, but we are.
I have checked, and it's not. | I have checked, and it is.
She has left but he's not. | She has left but he has.
They had eaten but we'd not. | They had eaten but we had.
I'd never! | I would!
I'm really not. | I really am.
I'm not either. | I am too.
We're not anymore. | We are still.
I'm not any more. | I am still.
It's not as big. | It's as big.
I'm not ready. | I'm ready.
Let's not. | Let's.

There is no easy answer. | There is an easy answer.
There is no evidence of fraud. | There is some evidence of fraud.
She has no university degree. | She has a university degree.
There is no such thing. | There is such a thing.
There was no other choice. | There was another choice.
It costs no more than ten dollars. | It costs more than ten dollars.
There was little or no damage. | There was much damage.
He is by no means rich. | He is rich.
No smoking. | Smoking.
No one ever said anything. | Someone said something.
No-one came. | Someone came.
No one but Ann knew. | Someone other than Ann knew.
He ate nothing but bread. | He ate something other than bread.
None of the students has any idea. | Some of the students have some idea.
None of it matters. | Some of it matters.
He is no longer able to walk. | He is still able to walk.
We will wait no longer. | We will wait longer.

Neither answer is correct. | Both answers are correct.
Neither of them was ready. | Both of them were ready.
Neither John nor Mary likes fish. | Both John and Mary like fish.
He neither smokes nor drinks. | He both smokes and drinks.
Neither did I. | So did I.
He didn't call, nor did he write. | He called, nor did he write. | He didn't call, and he wrote.
At no time did the pilot lose control. | At some time the pilot lost control.
Never before has the city seen such floods. | The city has seen such floods before.
No longer does he sing. | He still sings.
Nowhere in the contract does it say that. | Somewhere in the contract it says that.
Not everyone is a fan. | Everyone is a fan.
Not far from here is a lake. | Far from here is a lake.
"""
ROWS = [line.split(" | ") for line in TABLE.splitlines() if line]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_reported_cases(analyze, case):
    found = [negation.counterpart for negation in analyze(case["text"])]
    assert (len(found) == 1 and found[0] in case["accept"]) or found == case["accept"]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0])
def test_each_negation_is_undone_alone(analyze, row):
    assert [negation.counterpart for negation in analyze(row[0])] == row[1:]


def test_every_other_character_stays(analyze):
    [negation] = analyze("İlke’s  café\u00a0☕ didn’t\tserve “crêpes” — 100 %.")
    assert negation.counterpart == "İlke’s  café\u00a0☕\tserved “crêpes” — 100 %."


@pytest.mark.parametrize(
    ("text", "templates"),
    [
        # Table 8 of Sarabi et al. (2019)
        (
            "Phosgene usually does not cause its worst effects right away.",
            [
                "___ usually causes its worst effects right away.",
                "Phosgene ___ causes its worst effects right away.",
                "Phosgene usually causes ___ right away.",
                "Phosgene usually causes its worst effects ___.",
            ],
        ),
        (
            "Hungary has not observed summer time since 1916.",
            [
                "___ has observed summer time since 1916.",
                "Hungary has observed ___ since 1916.",
                "Hungary has observed summer time ___.",
            ],
        ),
        (
            "This does not stop him from finding ways to try to get more money.",
            [
                "___ stops him from finding ways to try to get more money.",
                "This stops ___ from finding ways to try to get more money.",
                "This stops him ___.",
            ],
        ),
        ("It was not built by us.", ["___ was built by us.", "It was built ___."]),
        ("Nobody trusts the forecast.", ["Somebody trusts ___."]),
        ("Never have I seen it.", ["___ have seen it.", "I have seen ___."]),
        ("There are no tickets.", []),
    ],
)
def test_slots(analyze, text, templates):
    [negation] = analyze(text)
    assert [slot.template for slot in negation.slots] == templates


def test_the_whole_record(analyze):
    [negation] = analyze("The seller didn't ship the right parts.")
    assert negation.to_dict() == {
        "sentence": [0, 39],
        "cue": [[14, 17]],
        "form": "word",
        "type": "verbal",
        "root": True,
        "scope": [[0, 14], [18, 38]],
        "denied": [[18, 38]],
        "counterpart": "The seller shipped the right parts.",
        "slots": [
            {"dep": "nsubj", "span": [0, 10], "template": "___ shipped the right parts."},
            {"dep": "dobj", "span": [23, 38], "template": "The seller shipped ___."},
        ],
        "interpretations": [],
        "abstained": None,
    }
