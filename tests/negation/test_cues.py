import pytest
from spacy.tokens import Doc

from unnegate.negation.analysis import analyze_sentence, find_negations


def cut(text, spans):
    return [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "cue", "kind", "root"),
    [
        ("She did not call.", ["not"], "verbal", True),
        ("I know that she didn’t call.", ["n’t"], "verbal", False),
        ("she didnt call", ["nt"], "verbal", True),
        ("She didn 't call.", ["n 't"], "verbal", True),
        ("They daren't cross.", ["n't"], "verbal", True),
        ("Penguins cannot fly.", ["cannot"], "verbal", True),
        ("No one called.", ["No one"], "verbal", True),
        ("It no longer works.", ["no longer"], "verbal", True),
        ("It has neither heat nor light.", ["neither", "nor"], "nominal", False),
        ("We have NO tickets.", ["NO"], "nominal", False),
        ("No British ships were lost.", ["No"], "nominal", False),
        ("There is no doubt that he lied.", ["no"], "nominal", False),
        ("She is no better.", ["no"], "adjectival", False),
        ("Not surprisingly, he lost.", ["Not"], "other", False),
        ("It's not just a toy.", ["not"], "verbal", True),
        ("Some waves can pass while others cannot.", ["cannot"], "verbal", False),
        ("You can't just leave, but you may call.", ["n't"], "verbal", True),
        ('This page is "not" about people.', ["not"], "verbal", True),
        ("No, he didn't.", ["n't"], "verbal", True),
        ("It is fatal if not treated.", ["not"], "verbal", False),
    ],
)
def test_cue_and_type(analyze, text, cue, kind, root):
    [negation] = analyze(text)
    assert (cut(text, negation.cue), negation.type, negation.root) == (cue, kind, root)


FALSE_CUES = """
She not only sang, she danced.
It is not just bread but soup.
We leave whether it rains or not.
Believe it or not, it works.
It may or may not rain.
It is difficult, if not impossible.
Last but not least, thank the cook.
More often than not he is late.
Tram No. 28 passes the cathedral.
No 12 Squadron was formed in May.
No, I like it.
He said no to the offer.
Answer yes or no at the prompt.
You have no doubt seen the news.
No matter how it ends, we stay.
No sooner had he left than it rained.
He lost a vote of no confidence.
Never mind.
Not!
He is a nobody.
It's cold, isn't it?
It is odd, is it not?
You'll come, won't you, Tom?
No Country for Old Men won four Oscars.
Never Let Me Go is a novel.
She sang "Don't Stop Me Now" twice.
He joined the Know Nothing movement.
Sen no Rikyu taught the tea ceremony.
Robert van 't Hoff was an architect.
He rose early, as is his wont.
We are tired of pious cant about thrift.
Cant is the language of thieves.
The speech was mere cant.
She despises cant and hypocrisy.
He spoke in thieves' cant.
Such cant annoys me.
It was Tom's wont on Sundays.
He kept to his usual wont.
The NOT gate flips a bit.
These cells release NO in response to stress.
The call returns None on failure.
Her favourite word is "no".
It is a not-for-profit firm with a go/no-go rule.
See https://example.com/not/found or write to no@example.com today.
Pass --no-cache and check is_not_empty.
Write `x is not None` here.
"""


@pytest.mark.parametrize("text", FALSE_CUES.strip().splitlines())
def test_false_cues(analyze, text):
    assert analyze(text) == ()


@pytest.mark.parametrize(
    "marked",
    [
        "[The patient has] no [fever or chills].",
        "If [the key does] not [turn], call the porter.",
        "[The room is] not [large], but it is bright.",
        "[He] opened the box but [did] not [find the ring].",
        "I think that [she did] not [pass the test].",
        "However, [we did] not [leave]; we stayed.",
        "The van arrived with no [spare tyre].",
        "[She did] not [come], although she wanted to.",
        '"[I do] not [know]," she said.',
        "[He did] not [eat or drink].",
        "[We had] no [idea], sir, [that you were ill].",
        "The people [who did] not [vote] stayed home.",
        "No [redness, warmth, bruising or tenderness].",
        "He has a limp, but no [pain].",
        "No [headache] but has a sore throat.",
        "No [swelling], although the joint is still painful.",
        "No [rash], however the itch persists.",
    ],
)
def test_scope(analyze, marked):
    text = marked.replace("[", "").replace("]", "")
    [negation] = analyze(text)
    assert cut(text, negation.scope) == [part.split("]")[0] for part in marked.split("[")[1:]]


def test_a_finding_has_its_head_word(analyzer):
    [sentence] = analyzer.parse(["The keys were not found."])
    [finding] = analyze_sentence(sentence)
    assert (finding.head.lemma, finding.head.tag, finding.head.dep) == ("find", "VBN", "ROOT")


def test_a_verb_that_the_parser_took_for_a_noun(nlp):
    doc = Doc(
        nlp.vocab,
        words=["The", "pump", "does", "not", "leak", "oil"],
        heads=[1, 2, 2, 2, 5, 2],
        deps=["det", "nsubj", "ROOT", "neg", "compound", "dobj"],
        tags=["DT", "NN", "VBZ", "RB", "NN", "NN"],
    )
    [negation] = find_negations(doc)
    assert (negation.counterpart, negation.type, negation.root) == (
        "The pump leaks oil",
        "verbal",
        True,
    )
    assert [slot.template for slot in negation.slots] == ["___ leaks oil", "The pump leaks ___"]
