"""Reading, writing, splitting, counting and exporting corpora."""

import csv
import json
import re
from dataclasses import replace
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate.corpus.paper_split import paper_split
from unnegate.corpus.splits import is_long, split_of
from unnegate.corpus.stats import corpus_stats
from unnegate.corpus.store import read_corpus, write_corpus
from unnegate.errors import InputError
from unnegate.records import Interpretation, Negation, Record, Slot


def said(text="It is gone.", **labels):
    return Interpretation(text, extra=labels)


def record(text, *interpretations, answers=None, **extra):
    slots = tuple(Slot(dep, (0, 1), "___", {"answer": a}) for dep, a in (answers or {}).items())
    rewritten = {"rewritten_by": [{"labeller": "writer", "kind": "model"}]} if answers else {}
    negation = Negation(
        (0, len(text)),
        ((0, 1),),
        "verbal",
        True,
        (),
        "It is.",
        slots,
        interpretations,
        None,
        rewritten,
    )
    return Record(text, (negation,), extra=extra)


@pytest.fixture
def save(tmp_path):
    def write(*records):
        write_corpus(records, tmp_path / "corpus.jsonl")
        return tmp_path / "corpus.jsonl"

    return write


@given(text=st.text(min_size=1), name=st.sampled_from(["a.jsonl", "a.jsonl.gz"]))
def test_any_text_survives_writing_and_reading(tmp_path_factory, text, name):
    path, records = tmp_path_factory.getbasetemp() / name, [record(text, said(text, novelty=2))]
    assert write_corpus(records, path) == 1
    assert list(read_corpus(path)) == records


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"corpus_format": 1', '"corpus_format": 2', "upgrade unnegate"),
        ('"negations"', '"interpretations"', "unnegate analyze --json"),
        ('"It is not here."', '"It"', "was the text edited"),
        ('"It is not here."', "7", "'text' that is a string"),
        ('"counterpart"', '"opposite"', "lacks the field 'counterpart'"),
        ('"cue": [[0, 1]]', '"cue": "not"', "is not as"),
        ('"correctness": 4', '"correctness": "4"', "from 1 to 4"),
        ('"slot": null', '"ratings": [4]', "each with its 'labeller'"),
        ('"slot": null', '"ratings": [{"labeller": "a", "novelty": 9}]', "from 1 to 3"),
        ('"slot": null', '"progress": {"wanted": "2"}', "'answers' and 'wanted'"),
        ('"slot": null', '"slot": 3', "not one of its negation's slots"),
    ],
)
def test_a_faulty_row_is_refused_with_its_line(save, old, new, reason):
    path = save(record("It is not here.", said(correctness=4)))
    path.write_text(path.read_text() + path.read_text().replace(old, new))
    with pytest.raises(InputError, match=f"line 2: .*{reason}"):
        list(read_corpus(path))


def test_a_record_is_one_line_for_every_reader(save):
    assert len(save(record("It is\u2028not\x85here.")).read_text().splitlines()) == 1


def test_a_failed_write_leaves_the_old_file(save, tmp_path):
    path = save(record("It is not here."))
    before = path.read_bytes()
    with pytest.raises(InputError):
        write_corpus(read_corpus(tmp_path / "missing.jsonl"), path)
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


MANY = [
    record(
        f"Bus {number} is not here{' at all' * 5 * (number % 2)}.",
        said("It is late.", correctness=3),
        said("It is here.", correctness=2),
        said("It is is.", correctness=4, system="baseline"),
        said("It is away."),
    )
    for number in range(300)
]


@given(seed=st.integers())
def test_the_split_keeps_test_rows_out_of_training(seed):
    parts = paper_split(MANY, seed, test=4, dev=30)
    reserved = {each.text for each in MANY if split_of({"text": each.text}) == "test"}
    train, dev, test = ({r.text for r in side} for side in (parts.train, parts.dev, parts.test))
    assert test <= reserved
    assert not (train | dev) & reserved
    assert (len(dev), len(train | dev), parts.unused) == (
        30,
        300 - len(reserved),
        len(reserved) - 8,
    )
    assert [is_long(each.text) for each in parts.test] == [False] * 4 + [True] * 4


def test_the_split_has_correct_interpretations_only_and_ignores_the_order_of_rows():
    parts = paper_split(MANY, test=4, dev=30)
    assert parts == paper_split(reversed(MANY), test=4, dev=30) != paper_split(MANY, 1, 4, 30)
    texts = {each.text for r in parts.train + parts.test for each in r.negations[0].interpretations}
    assert texts == {"It is late.", "It is away."}


def test_a_sentence_that_stands_on_both_sides_is_used_on_neither():
    twice = [
        record("It is not so.", said(), split="test"),
        record("it is NOT so.", said(), split="train"),
    ]
    two = record("It is not red, nor blue.", said(), split="train")
    parts = paper_split([*twice, replace(two, negations=two.negations * 2)], test=0, dev=0)
    assert ([each.text for each in parts.train], parts.unused) == ([two.text] * 2, 2)


def test_split_command(cli, save, tmp_path):
    path = save(*MANY)
    assert "lower --test" in cli("corpus", "split", path).stderr
    result = cli("corpus", "split", path, "--test", 4, "--dev", 30, "-o", tmp_path / "s", "--json")
    assert json.loads(result.stdout)["test"] == {"negations": 8, "interpretations": 16}
    dev = list(read_corpus(tmp_path / "s" / "dev.jsonl"))
    assert {each.extra["split"] for each in dev} == {"dev", "train"}
    assert all(each.extra["split"] == split_of({"text": each.text}) for each in dev)


@pytest.mark.parametrize(
    ("name", "split"),
    [("Test", "test"), (" TRAIN", "train"), ("validation", "dev"), ("Val", "dev")],
)
def test_a_split_goes_by_its_usual_names(name, split):
    assert {split_of({"text": each.text, "split": name}) for each in MANY} == {split}


def test_an_empty_split_is_drawn_and_an_unknown_one_refused(save):
    for row in ({"text": each.text} for each in MANY):
        assert split_of(row | {"split": ""}) == split_of(row | {"split": None}) == split_of(row)
    with pytest.raises(InputError, match=r"line 1: 'split' must be .* not 'holdout'"):
        list(read_corpus(save(record("It is not so.", split="holdout"))))


WRITTEN = {"origin": "slot", "category": "times", "subcategory": "actual"}
MIXED = [
    record(
        "It is not A.",
        said(**WRITTEN, correctness=4, novelty=3),
        said("Earlier.", correctness=1),
        answers={"nsubj": "not specified", "prep": "known"},
    ),
    record("It is not B.", answers={"nsubj": "invalid"}),
    record("It is not C.", said(**WRITTEN), answers={"prep": "known"}),
    record("It is not D.", said(correctness=3), said(system="<b>x</b>", grammaticality=2)),
]


def test_the_protocol_is_counted_apart():
    stats = corpus_stats(MIXED)
    protocol = stats["protocol"]
    assert (stats["negations"], stats["interpretations"]) == (4, 4)
    assert (protocol["negations"], protocol["with_interpretation"]) == (2, 1)
    assert (protocol["interpretations"], protocol["earlier_interpretations"]) == (1, 1)
    assert protocol["correctness"] == {"1": 0, "2": 0, "3": 0, "4": 1}
    assert protocol["slots_by_dependency"]["nsubj"] == {
        "known": 0,
        "not specified": 1,
        "invalid": 1,
    }
    assert protocol["categories"]["times: actual"] == 1
    assert stats["unfinished"]["negations"] == 1
    assert stats["interpretations_only"]["correctness"]["3"] == 1
    assert stats["systems"]["<b>x</b>"]["grammaticality"]["2"] == 1


def test_the_report_is_one_page_with_the_paper_beside_the_corpus(cli, save):
    path = save(*MIXED)
    assert re.search(
        r"with an interpretation +1 +50.0% +paper +77%", cli("corpus", "stats", path).stdout
    )
    page = cli("corpus", "stats", path, "--html").stdout
    assert all(part in page for part in ("Table 6", "Table 7", "Figure 3", "&lt;b&gt;x"))
    assert not re.search(r"<script|<link|src=|href=|url\(|<b>x", page)


def test_slots_that_are_kept_only_merged_do_not_stand_beside_the_paper(cli, save):
    (negation,) = MIXED[1].negations
    writers = [{"labeller": name, "kind": "person"} for name in ("one", "other")]
    merged = replace(MIXED[1], negations=(replace(negation, extra={"rewritten_by": writers}),))
    assert re.search(r"invalid +1 +100.0%\n", cli("corpus", "stats", save(merged)).stdout)


def test_an_empty_corpus_has_a_report(cli, save):
    assert "0 negations" in cli("corpus", "stats", save()).stdout


def test_mining_statistics_follow_the_sentences_into_a_project(cli, tmp_path):
    (tmp_path / "in.txt").write_text(
        "".join(f"Bus {n} does not stop at the mill.\n\n" for n in range(6))
    )
    mined, project = tmp_path / "mined", tmp_path / "study.db"
    assert cli("mine", tmp_path / "in.txt", "-o", mined, "--workers", 1).exit_code == 0
    assert cli("annotate", "create", project, mined).exit_code == 0
    for corpus in (mined, mined / "all.jsonl", project):
        assert "Left after each filter" in cli("corpus", "stats", corpus, "--html").stdout
    assert (
        "not a stats.json" in cli("corpus", "stats", mined, "--mining", mined / "all.jsonl").stderr
    )

    (tmp_path / "more.txt").write_text((tmp_path / "in.txt").read_text().replace("mill", "inn"))
    cli("mine", tmp_path / "more.txt", "-o", tmp_path / "more", "--workers", 1)
    assert cli("annotate", "add", project, tmp_path / "more", mined).exit_code == 0
    both = json.loads(cli("corpus", "stats", project, "--json").stdout)["mining"]
    assert (both["negations"], both["filters"][-1]["remaining"]) == (12, 12)
    assert both["verbs"] == [{"verb": "stop", "count": 12}]
    assert "sums over 2 runs" in cli("corpus", "stats", project, "--html").stdout


def test_no_cell_of_the_table_is_a_formula(cli, save, tmp_path):
    path = save(record('=1+1 is not "3",\nsee', said("@SUM(A1) café"), id="+x"), record("No."))
    cli("corpus", "export", path, "-o", tmp_path / "table.CSV")
    with (tmp_path / "table.CSV").open(encoding="utf-8-sig", newline="") as table:
        first, second = csv.DictReader(table)
    assert (first["id"], first["sentence"]) == ("'+x", '\'=1+1 is not "3",\nsee')
    assert (first["interpretation"], second["interpretation"]) == ("'@SUM(A1) café", "")


def test_parallel_files_stay_aligned(cli, save, tmp_path):
    path = save(record("It is\nnot\u2028here.", said("It is\raway."), said(correctness=1)), MANY[0])
    cli("corpus", "export", path, "--format", "parallel", "-o", tmp_path / "pairs")
    source, target = (
        (tmp_path / f"pairs.{end}").read_text().splitlines() for end in ("src", "tgt")
    )
    assert source == ["It is not here.", MANY[0].text, MANY[0].text]
    assert target == ["It is away.", "It is late.", "It is away."]


def test_an_export_never_replaces_its_input(cli, save):
    path = save(*MIXED)
    assert "would overwrite" in cli("corpus", "export", path, "--correct", "-o", path).stderr
    assert list(read_corpus(path)) == MIXED


def test_a_sentence_keeps_its_split_however_its_accents_are_saved():
    for number in range(100):
        text = f"Zoë's résumé {number} is not at the café, I fear."
        for row in ({"text": text}, {"text": "", "title": text}):
            decomposed = {name: normalize("NFD", value) for name, value in row.items()}
            assert split_of(decomposed) == split_of(row)
