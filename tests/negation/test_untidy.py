"""Text as it is scraped and posted: HTML, headline case and other languages."""

import pytest


@pytest.mark.parametrize(
    ("text", "cue", "denied", "counterpart"),
    [
        ("It is <b>not</b> safe.", "not", "safe", "It is safe."),
        ("We don&#39;t ship today.", "n&#39;t", "ship", "We ship today."),
        ("We don&amp;#39;t ship.", "n&amp;#39;t", "ship", "We ship."),
        ("It has no&nbsp;caf&eacute;", "no", "caf&eacute;", "It has a&nbsp;caf&eacute;"),
        ("<p>It fits.</p><p><i>Not</i> red<br>Cheap</p>", "Not", "red", "Red"),
        (
            '<li>Without <a href="/no">salt</a></li>',
            "Without",
            "salt",
            'With <a href="/no">salt</a>',
        ),
        ("Does Not Fit.", "Not", "Fit", "Fits."),
        ("Item Did Not Arrive.", "Not", "Arrive", "Item Arrived."),
        ("@team Not happy.", "Not", "happy", "@team happy."),
        ("Great phone Not cheap", "Not", "cheap", "Great phone cheap"),
        ("Quiet flat, NO pets", "NO", "pets", "Quiet flat, SOME pets"),
    ],
)
def test_markup_and_capitals(unnegator, text, cue, denied, counterpart):
    [negation] = unnegator.analyze(text).negations
    assert [text[slice(*span)] for span in (*negation.cue, *negation.denied)] == [cue, denied]
    assert negation.counterpart == counterpart


def test_a_tag_in_code_stays_text(unnegator):
    [negation] = unnegator.analyze("The `<p>` tag is not empty.").negations
    assert negation.counterpart == "The `<p>` tag is empty."


def test_a_tags_own_words_are_no_cues(unnegator):
    assert unnegator.analyze('It is <span class="not red">fine</span>.').negations == ()


@pytest.mark.parametrize(
    "text",
    [
        "Ela mora no centro da cidade.",
        "O gato dorme no sofá.",
        "El producto no funciona.",
        "No tengo dinero.",
        "No hay problema.",
        "Le livre dont je parle est sans images.",
        "Der Mann ist in Not.",
        "Kinder in Not",
        "Die Not ist groß.",
        "Not macht erfinderisch.",
    ],
)
def test_another_language_has_no_negation(unnegator, text):
    assert unnegator.analyze(text).negations == ()


@pytest.mark.parametrize(
    "text",
    [
        "no wifi",
        "no pico de gallo",
        "No foie gras",
        "No JVD, SOB, LE edema",
        "No hotels in Las Vegas",
        "Los Angeles no parking",
        "no jalapeño",
        "Not von Neumann",
        "Not Der Spiegel",
        "Ela mora no centro da cidade. She does not drive.",
    ],
)
def test_english_fragments_are_kept(unnegator, text):
    assert len(unnegator.analyze(text).negations) == 1


def test_the_summary_counts_other_languages(cli):
    lines = "No pets.\nEla mora no centro da cidade.\nDas ist ein gutes Buch.\n"
    summary = cli("analyze", "--format", "lines", input=lines).stderr
    assert "1 negation in 3 records, 2 not in English" in summary
