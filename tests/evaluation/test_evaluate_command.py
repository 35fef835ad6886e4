import csv
import json
from hashlib import sha256
from unicodedata import normalize

import pytest

from unnegate.annotation.intake import by_sentence
from unnegate.corpus.store import write_corpus
from unnegate.records import Interpretation, Negation, Record

ROWS = [
    {
        "text": "The seller didn't ship the right parts.",
        "references": ["The seller shipped the wrong parts."],
    },
    {"text": "The door is not open.", "references": ["The door is closed.", "The door is shut."]},
]
LINES = [ROWS[0]["references"][0], "The door is open."]


def jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def door(number, split, *interpretations):
    text = f"Door {number} is not open."
    cue, labels = (
        (text.index("not"), text.index(" open")),
        [Interpretation(f"Door {number} is shut.")],
    )
    counterpart, given = text.replace("not ", ""), (*labels, *interpretations)
    negation = Negation((0, len(text)), (cue,), "verbal", True, (), counterpart, (), given)
    return Record(text, (negation,), extra={"split": split})


@pytest.fixture
def gold(tmp_path):
    return jsonl(tmp_path / "gold.jsonl", ROWS)


@pytest.fixture
def outputs(tmp_path):
    (path := tmp_path / "outputs.txt").write_text("\n".join(LINES) + "\n")
    return path


@pytest.fixture
def scores(cli):
    def run(*arguments):
        result = cli("evaluate", *arguments, "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_the_table_shows_both_trivial_baselines(cli, gold, outputs):
    lines = cli("evaluate", gold, "--outputs", outputs).stdout.splitlines()
    assert [line.split()[0] for line in lines[:4]] == ["all", "outputs", "copy", "counterpart"]
    assert lines[1].split()[-4:] == ["100.0%", "0.0%", "50.0%", "50.0%"]
    assert lines[3].split()[-1] == "100.0%"
    assert "nrefs:var|bs:1000" in lines[-2]


def test_the_packaged_model_is_the_default(scores, gold):
    result = scores(gold, "--min-confidence", 0)
    assert (result["coverage"], result["equals_counterpart"]) == (1, 0)


def test_outputs_as_windows_saves_them_with_a_last_abstention(scores, gold, outputs):
    outputs.write_bytes(f"\ufeff{LINES[0]} \r\n\r\n".encode())
    result = scores(gold, "--outputs", outputs)
    assert (result["coverage"], result["equals_reference"]) == (0.5, 0.5)


def test_outputs_may_be_records(scores, cli, tmp_path):
    records = [door(1, "test"), door(2, "test")]
    write_corpus(records, corpus := tmp_path / "corpus.jsonl")
    assert scores(corpus, "--outputs", corpus)["bleu"] == 100
    write_corpus(records[::-1], swapped := tmp_path / "swapped.jsonl")
    assert "another text" in cli("evaluate", corpus, "--outputs", swapped).stderr


def test_a_sheet_is_filled_and_read_back(scores, cli, gold, outputs, tmp_path):
    arguments, sheet = (gold, "--outputs", outputs), tmp_path / "sheet.jsonl"
    scores(*arguments, "--sheet", sheet)
    assert scores(*arguments, "--ratings", sheet)["unrated"] == 2
    rows = [json.loads(line) for line in sheet.read_text().splitlines()]
    for row in rows:
        row.update(correctness=4 if "wrong" in row["output"] else 1, grammaticality=4)
    result = scores(*arguments, "--ratings", jsonl(sheet, rows))
    assert (result["correct"], result["grammatical"], result["good"]) == (0.5, 1, 0.5)
    assert "may hold ratings" in cli("evaluate", *arguments, "--sheet", sheet).stderr


@pytest.mark.parametrize(("name", "separator"), [("sheet.csv", ","), ("sheet.TSV", "\t")])
def test_a_sheet_named_as_a_table_is_one(scores, outputs, tmp_path, name, separator):
    rows = [ROWS[0] | {"before": '=1+1, "café"\nsaid he.'}, ROWS[1] | {"after": "- Why?"}]
    arguments, sheet = (jsonl(tmp_path / "g.jsonl", rows), "--outputs", outputs), tmp_path / name
    scores(*arguments, "--sheet", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        header, *cells = csv.reader(file, delimiter=separator)
    assert header == ["id", "before", "text", "after", "output", "correctness", "grammaticality"]
    assert {row[3] for row in cells} == {"", "'- Why?"}
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header, *([*r[:5], 4, 4] for r in cells)])
    assert scores(*arguments, "--ratings", sheet)["rated"] == 2


def test_a_workbook_is_refused_as_a_sheet(cli, gold, tmp_path):
    assert ".csv or .tsv" in cli("evaluate", gold, "--sheet", tmp_path / "sheet.xlsx").stderr


def test_a_rating_holds_for_its_own_context_only(scores, outputs, tmp_path):
    rows = [ROWS[1] | context for context in ({}, {"before": "Look."}, {"after": "Look."})]
    outputs.write_text("The door is locked.\n" * 3)
    arguments = jsonl(tmp_path / "g.jsonl", rows), "--outputs", outputs
    scores(*arguments, "--sheet", sheet := tmp_path / "sheet.jsonl")
    asked = [json.loads(line) for line in sheet.read_text().splitlines()]
    assert len({row["id"] for row in asked}) == 3
    [bare] = (row["id"] for row in asked if not row["before"] + row["after"])
    assert bare == sha256(b"The door is not open.\nThe door is locked.").hexdigest()[:12]
    rated = [row | {"correctness": 4, "grammaticality": 4} for row in asked if row["before"]]
    result = scores(*arguments, "--ratings", jsonl(sheet, rated))
    assert (result["rated"], result["unrated"]) == (1, 2)


@pytest.mark.parametrize("filler", ["We came\nlate.", "We came  late. " * 60 + "Yes."])
def test_a_sentence_rated_on_the_screen_counts_for_its_paragraph(scores, outputs, tmp_path, filler):
    text, output = (f"{filler} The door is {each}. {filler}" for each in ("not open", "shut"))
    start, rated = len(filler) + 1, {"system": "mine", "correctness": 4, "grammaticality": 4}
    given = (Interpretation("The door is shut.", extra=rated),)
    spans = (start, start + 21), ((start + 12, start + 15),)
    negation = Negation(*spans, "verbal", True, (), "The door is open.", (), given)
    write_corpus(by_sentence(Record(text, (negation,), "Listen.")), path := tmp_path / "p.jsonl")
    gold = jsonl(
        tmp_path / "g.jsonl", [{"text": text, "before": "Listen.", "references": [output]}]
    )
    for line, count in ((output, 1), (output + " It rained.", 0)):
        outputs.write_text(" ".join(line.split()))
        assert scores(gold, "--outputs", outputs, "--ratings", path)["rated"] == count


@pytest.mark.parametrize("decomposed", ["gold.jsonl", "outputs.txt", "ratings.csv"])
def test_a_rating_holds_however_its_accents_are_saved(scores, tmp_path, decomposed):
    text, output, before = "The café is not open.", "The café is closed.", "Zoë came."
    row = {"text": text, "before": before, "references": [output]}
    header = "text,output,before,correctness,grammaticality"
    files = {
        "gold.jsonl": json.dumps(row, ensure_ascii=False),
        "outputs.txt": output,
        "ratings.csv": f"{header}\n{text},{output},{before},4,4",
    }
    files[decomposed] = normalize("NFD", files[decomposed])
    for name, content in files.items():
        (tmp_path / name).write_text(content, "utf-8")
    gold, outputs, ratings = (tmp_path / name for name in files)
    result = scores(gold, "--outputs", outputs, "--ratings", ratings)
    assert (result["rated"], result["equals_reference"], result["bleu"]) == (1, 1, 100)


def test_ratings_in_a_table_give_their_lower_median(scores, gold, outputs, tmp_path):
    rows = [f"{ROWS[0]['text']};{LINES[0]};{points}" for points in ("4;4", "3;3")]
    table = ["Round 1", "Text;Output;Correctness;Grammaticality", *rows]
    (ratings := tmp_path / "ratings.csv").write_text("\r\n".join(table))
    result = scores(gold, "--outputs", outputs, "--ratings", ratings)
    assert (result["correct"], result["grammatical"], result["unrated"]) == (1, 0, 1)


def test_ratings_from_an_exported_project_are_not_references(scores, outputs, tmp_path):
    rated = {"system": "mine", "correctness": 4, "grammaticality": 3}
    record = door(1, "test", Interpretation("Door 1 closed.", extra=rated))
    write_corpus([record], corpus := tmp_path / "corpus.jsonl")
    outputs.write_text("Door 1 closed.")
    result = scores(corpus, "--outputs", outputs, "--ratings", corpus)
    assert (result["correct"], result["grammatical"], result["equals_reference"]) == (1, 0, 0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("outputs", "one line\n", "has 1 lines for 2 gold rows"),
        ("outputs", "a\nb\nc\n", "has 3 lines for 2 gold rows"),
        ("outputs", '{"output": "a"}\n{"output": "b"}\n', "is JSON"),
        ("gold", "", "no row with a reference"),
        ("gold", '{"text": "Not so.", "references": "So."}', "line 1: expected a corpus record"),
        ("gold", '{"references": ["So."]}', "line 1: 'text' must be a string"),
        ("ratings", '{"text": "a", "output": "b"}', "line 1: a rating needs"),
        (
            "ratings",
            '{"text": "a", "output": "b", "correctness": 5, "grammaticality": 4}',
            "'correctness' must be a whole number from 1 to 4",
        ),
    ],
)
def test_bad_files_get_one_line(cli, gold, outputs, tmp_path, name, content, message):
    files = {"gold": gold, "outputs": outputs, "ratings": jsonl(tmp_path / "ratings.jsonl", [])}
    files[name].write_text(content)
    result = cli("evaluate", gold, "--outputs", outputs, "--ratings", files["ratings"])
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr


def test_a_baseline_is_trained_and_scored(cli, scores, tmp_path):
    records = [door(number, "train" if number < 400 else "test") for number in range(405)]
    write_corpus(records, corpus := tmp_path / "corpus.jsonl")
    folder = tmp_path / "model"
    options = "--dev 10 --width 16 --epochs 6 --batch-size 32 --learning-rate 0.03"
    result = cli("train", "baseline", "--arch", "luong", corpus, "-o", folder, *options.split())
    assert (result.exit_code, result.stdout) == (0, f"{folder}\n")
    assert json.loads((folder / "baseline.json").read_text())["training"]["pairs"] == 390
    result = scores(corpus, "--model", folder, "--split", "test")
    assert (result["rows"], result["equals_reference"]) == (5, 1)
    assert "add --split test" in cli("evaluate", corpus, "--model", folder).stderr
    write_corpus(records[:3], corpus)
    assert "other sentences" in cli("evaluate", corpus, "--model", folder).stderr
    (outputs := tmp_path / "outputs.txt").write_text("Shut.\n\n\n\n \n")
    assert scores(corpus, "--outputs", outputs)["coverage"] == pytest.approx(1 / 3, abs=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--arch", "transformer"], "choose from basic, bahdanau, luong, gnmt"),
        (["--width", "7"], "even number"),
        (["--epochs", "0"], "at least 1"),
        ([], "lower --dev"),
    ],
)
def test_training_refuses_before_it_writes(cli, tmp_path, options, message):
    write_corpus([door(1, "train")], corpus := tmp_path / "corpus.jsonl")
    result = cli("train", "baseline", corpus, "-o", tmp_path / "model", *options)
    assert (result.exit_code, (tmp_path / "model").exists()) == (2, False)
    assert message in result.stderr
