"""Wikitext and plain text to clean sentences."""

import time
from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.mining.cleaning import clean_sentences
from unnegate.mining.pages import Page
from unnegate.mining.wikitext import UnparsableError


def clean(text, wikitext=True):
    dropped = Counter()
    records = list(clean_sentences(Page("T", "1", text, wikitext), dropped))
    return [record.text for record in records], dropped


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("{{em|not}}", "not"),
        ("{{ Template:Em |1=not}}", "not"),
        ("{{nowrap|{{strong|''not''}} [[a b|so]]}}", "not so"),
        ("{{lang|fr|pas}}", "pas"),
        ("Smith&regan &reg; A&notB &#233;", "Smith&regan ® A&notB é"),
        ("{{lang-de|nicht}}", "German: nicht"),
        ("{{transl|ar|ALA|kitab}}", "kitab"),
        ("{{sic|teh}} {{sic}}", "teh"),
        ("{{as of|2010|5|lc=y}}", "as of May 2010"),
        ("{{frac|1|2|3}}", "1 2/3"),
        ("{{val|3.5|u=kg}}", "3.5 kg"),
        ("{{formatnum:1200}}", "1200"),
        ("{{ill|Jan Berg|de}}", "Jan Berg"),
        ("{{HMS|Victory|1765}}", "HMS Victory"),
        ("''Eagle''{{'s}}", "Eagle's"),
        ("{{convert|5|km|mi}}", "5 kilometres"),
        ("{{convert|1|ft|m}}", "1 foot"),
        ("{{convert|5|km|mi|abbr=on}}", "5 km"),
        ("{{cvt|2|sqmi}}", "2 sq mi"),
        ("{{convert|5|to|7|m|ft|sp=us}}", "5 to 7 meters"),
        ("{{convert|6|ft|2|in|cm|0}}", "6 feet 2 inches"),
        ("{{convert|60|mi|km|adj=on}}", "60-mile"),
        ("{{convert|-2|C|0}}", "-2 °C"),
        ("{{convert|16|e6acre|e6ha}}", "16 million acres"),
        ("[[cat]]s [[Felis|too]]", "cats too"),
        ("[[Star Wars: Episode I]]", "Star Wars: Episode I"),
        ("[https://example.org/a?b=c not here]", "not here"),
        ("'''''very''''' ''Titanic'''s", "very Titanic's"),
        ("is<nowiki/>n't", "isn't"),
        ("<span style='a=b'>not</span>&nbsp;R&amp;B", "not R&B"),
        ("10<sup>-3</sup> H<sub>2</sub>O 4<sup>th</sup>", "10⁻³ H₂O 4th"),
        ("so<ref name=a/><ref>Not {{cite|x}}.\n\nNo.</ref>{{cn|date=May}}", "so"),
        ("so{{clarify|text=|date=May}}{{efn|text=Not so.}}", "so"),
        ("so<!-- not {{ -->{{efn|Not [[so]].}}", "so"),
        ("so\n<!-- a note -->\nvery", "so very"),
        ("not\n[[File:A.png|thumb|No cat.]]\nso", "not so"),
    ],
)
def test_inline_markup_is_rendered(markup, shown):
    assert clean(f"It is {markup} there.") == ([f"It is {shown} there."], {})


@pytest.mark.parametrize(
    ("markup", "reason"),
    [
        ("{{clarify|text=not|date=May 2020}}", "unknown template"),
        ("{{Vague|date=May| text = hardly}}", "unknown template"),
        ("{{mystery|not}}", "unknown template"),
        ("{{em|{{mystery}}}}", "unknown template"),
        ("{{nowrap|a=b}}", "unknown template"),
        ("{{convert|5|smoot}}", "unknown template"),
        ("{{convert|5|km|disp=output only}}", "unknown template"),
        ("{{#if:x|not}}", "unknown template"),
        ("\n{{mystery}}\nso", "unknown template"),
        ("<math>x</math>", "markup"),
        ("<s>not</s>", "markup"),
        ("<code>not</code>", "markup"),
        ("x<sup>n</sup>", "markup"),
        ("[[File:Symbol.svg|12px]]", "markup"),
        ("[[doi:10.1000/1]]", "markup"),
        ("[[rfc:2119]]", "markup"),
        ("[[voy:Paris]]", "markup"),
        ("[http://example.org]", "markup"),
        ("(<ref>x</ref>)", "markup"),
        ("<nowiki>{{x}}</nowiki>", "markup"),
        ("so }} very", "markup"),
        ("very " * 300, "too long"),
    ],
)
def test_a_sentence_with_anything_else_is_dropped_and_counted(markup, reason):
    text = f"Cats purr. It is {markup} Safe there. Dogs bark."
    assert clean(text) == (["Cats purr.", "Dogs bark."], {reason: 1})


@pytest.mark.parametrize(
    "block",
    [
        "{{Infobox cat\n| note = It is not a dog.\n}}",
        "{{Mystery box|It is not a dog.}}",
        "[[File:A.jpg|thumb|It is not a [[dog]]. See [http://example.org this]]]",
        "[[File:A.jpg|thumb|It is open. It is not a dog.\n",
        "{|\n|-\n|\n{|\n| a\n|}\nIt is not a dog.\n|}",
        ":{| class=x\n|\nIt is not a dog.\n|}",
        "{{table start}}\n|-\n|\nIt is not a dog.\n|}",
        "<table><tr><td>\nIt is not a dog.\n</td></tr></table>",
        "<gallery>\nA.jpg|It is not a dog.\n</gallery>",
        '<div class="thumbcaption">It is not a dog.</div>',
        "* It is not a dog.\n# No.\n; No.\n: No.",
        "<!-- x -->* It is not a dog.",
        " It is not a dog.",
        "== It is not a dog. ==",
        "== References ==\nNot a book.\n=== More ===\nNo.\n== Life ==",
        "[[Category:Not dogs]]\n[[de:Katze]]\n__NOTOC__",
        "Not a sentence",
    ],
)
def test_what_is_not_prose_is_left_out(block):
    assert clean(f"Cats purr.\n\n{block}\n\nDogs bark.")[0] == ["Cats purr.", "Dogs bark."]


@pytest.mark.parametrize("heading", ["Notes", "Sources", "Gallery"])
def test_prose_is_kept_under_a_heading_that_may_also_open_a_list(heading):
    assert clean(f"== {heading} ==\nIt is not dry.\n* Not a book.")[0] == ["It is not dry."]


def test_footnotes_leave_sentences_apart_and_stops_attached():
    text = "Cats purr.<ref>a</ref><ref>b</ref>Dogs bark <ref>c</ref>. Owls hoot.{{x}} Bees hum."
    assert clean(text)[0] == ["Cats purr.", "Dogs bark.", "Owls hoot."]


def test_context_is_the_true_neighbour_or_nothing():
    page = Page("T", "1", "One ran. Two {{x}} ran. Six ran.\n\nTen ran.\n== H ==\nAll ran.", True)
    assert [(r.before, r.text, r.after) for r in clean_sentences(page, Counter())] == [
        ("", "One ran.", ""),
        ("", "Six ran.", "Ten ran."),
        ("Six ran.", "Ten ran.", ""),
        ("", "All ran.", ""),
    ]


def test_plain_text_is_unwrapped_and_needs_no_punctuation():
    text = "It is\r\nnot safe if x < 3.\n\nnot bad at all\n\nIt is {{em|not}} clean."
    assert clean(text, False) == (["It is not safe if x < 3.", "not bad at all"], {"markup": 1})


def test_plain_text_sheds_simple_html_and_drops_other_markup():
    text = "<p>It is <b>not</b> good.<br /><br />Skip it.</p> It is **bad**. It is \x1b[1mdull."
    assert clean(text, False) == (["It is not good.", "Skip it."], {"markup": 2})


MARKS = ["{{", "}}", "[[", "]]", "|", "<ref>", "</ref>", "<!--", "-->", "''", "'''", "\n", "\n\n",
         "{|", "|}", "=", "em", "convert", "5", "File:", "It is not so.", " ", "<b>",
         "&lt;"]  # fmt: skip


@given(st.lists(st.sampled_from(MARKS), max_size=30).map("".join))
def test_no_jumble_of_markup_reaches_a_sentence(text):
    for sentence in clean(f"A cat {text} is here.")[0]:
        assert not any(mark in sentence for mark in ("{", "}", "[[", "]]", "|", "<b", "<ref", "''"))
        assert sentence.isprintable()


@pytest.mark.parametrize(
    "unit",
    ["{{a|", "[[a|", "<ref>", "<ref>\n", "<b ", "<div ", "[//a ", "'' ", "{|\n", "a\n", " <!---->",
     "<!----> ", "}}", "(", '"', "<a", "&", "{{x}}"],
)  # fmt: skip
def test_broken_markup_takes_linear_time(unit):
    began = time.process_time()
    with suppress(UnparsableError):
        clean("A " + unit * (100_000 // len(unit)))
    assert time.process_time() - began < 1.5
