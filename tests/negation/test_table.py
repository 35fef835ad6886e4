import json

import pytest

from unnegate import InputError, Unnegator
from unnegate.corpus.store import read_corpus

TEXT = "A flat without a lift, bereft of charm. It is not big. Ohne Balkon, and pet-free."


def found(record):
    return [
        (record.text[slice(*each.cue[0])], *(record.text[slice(*span)] for span in each.denied))
        for each in record.negations
    ]


@pytest.mark.parametrize(
    ("cues", "text", "expected"),
    [
        ({"ohne": "forward"}, "Ohne Balkon", [("Ohne", "Balkon")]),
        ({"86'd": "backward"}, "The soup is 86’d.", [("86’d", "soup")]),
        ({"n/a": "label"}, "Parking: N/A", [("N/A", "Parking")]),
        ({"-less": True}, "a sleeveless dress, unless", [("less", "sleeve")]),
        ({"un-": {"false": ["under"]}}, "unsalted nuts under foil", [("un", "salted")]),
        ({"without": False}, "tea without milk", []),
        ({"without": {"false": ["~ borders"]}}, "Doctors Without Borders", []),
        ({"less": {"only": ["~ the"]}}, "less salt, and less the wheels", [("less", "wheels")]),
        ({"never": False}, "I never eat, not now.", [("not", "now")]),
        ({"no": {"false": ["no worries"]}}, "No worries, no fee.", [("no", "fee")]),
    ],
)
def test_a_users_rows(nlp, cues, text, expected):
    assert found(Unnegator(parser=nlp, cues=cues).analyze(text)) == expected


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cues": {"withut": False}}, "cannot switch off 'withut'"),
        ({"cues": {"ohne": "sideways"}}, "direction must be one of"),
        ({"cues": {"ohne": {"way": "forward"}}}, "no field 'way'"),
        ({"cues": {"ohne": {"false": "x"}}}, "must be a list"),
        ({"cues": {"ohne": {"false": ["("]}}}, "no regular expression"),
        ({"cues": {"ohne": {"form": "word"}}}, "paper's cues alone"),
        ({"cues": {"": True}}, "no letter"),
        ({"cues": ["ohne"]}, "a file or a dict"),
        ({"cues": "missing.toml"}, "cannot read"),
        ({"forms": ["words"]}, "word, lexical, affix"),
    ],
)
def test_bad_rows_are_refused_at_once(settings, message):
    with pytest.raises(InputError, match=message):
        Unnegator(**settings)


def test_the_command_takes_a_file_and_forms(cli, tmp_path):
    path = tmp_path / "cues.toml"
    path.write_text('ohne = "forward"\r\n"bereft of" = false\r\n', encoding="utf-8-sig")
    shown = cli("analyze", TEXT, "--cues", path, "--form", "lexical").stdout
    rows = [line.split() for line in shown.splitlines() if line.startswith("  denied")]
    assert rows == [["denied", "lift"], ["denied", "Balkon"]]
    path.write_text("ohne forward")
    refused = cli("analyze", TEXT, "--cues", path)
    assert refused.exit_code == 2
    assert "is not a TOML file" in refused.stderr


def test_a_table_has_what_is_denied(cli):
    header, row = cli("analyze", "Denies fever or chills.", "--csv").stdout.splitlines()
    cells = dict(zip(header.split(","), row.split(","), strict=True))
    assert (cells["denied"], cells["form"]) == ("fever; chills", "lexical")


def test_the_generator_and_the_corpus_keep_to_the_papers_cues(nlp, tmp_path):
    unnegator = Unnegator(model="never loaded", parser=nlp, cues={"ohne": "forward"})
    assert unnegator.interpret("Tea without milk, ohne Zucker.").negations == ()
    assert unnegator.rewrite("Tea without milk.").text == "Tea without milk."
    path = tmp_path / "analysed.jsonl"
    path.write_text(json.dumps(unnegator.analyze(TEXT).to_dict()))
    [record] = read_corpus(path)
    assert found(record) == [("not", "big")]
