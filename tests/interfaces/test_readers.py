import bz2
import csv
import gzip
import io
import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unnegate import InputError, read_records
from unnegate.documents import plain
from unnegate.evaluation.ratings import read_ratings
from unnegate.formats import source
from unnegate.formats.jsonl import read_objects
from unnegate.training.rows import read_splits

FIRST, SECOND = "It is not red, it is blue; really.", "Nobody came."


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")

    def read(name, content, **options):
        path = folder / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_records(path, **options))

    return read


def texts(records):
    return [record.text for record in records]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("start", ["", "\ufeff", "\n\n"])
@pytest.mark.parametrize("gap", ["\n\n", "\n \t\n", "\n\xa0\n\n\n"])
def test_text_is_read_by_paragraph(read, start, end, gap):
    content = f"{start}It is not \nred.{gap}Nobody came.".replace("\n", end)
    assert texts(read("a.txt", content)) == ["It is not\nred.", "Nobody came."]


def test_lines_format_makes_a_record_of_each_line(read):
    assert texts(read("a.txt", "not red\nnot blue\n", format="lines")) == ["not red", "not blue"]


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_long_paragraph_is_cut_between_sentences(read, gap):
    sentences = [f"Dr. Ames did not sign form {number}." for number in range(5000)]
    pieces = texts(read("a.txt", gap.join(sentences)))
    assert len(pieces) > 2 and max(map(len, pieces)) <= plain.MAX_PARAGRAPH
    assert all(piece.startswith("Dr. Ames") and piece.endswith(".") for piece in pieces)
    assert gap.join(pieces) == gap.join(sentences)


def test_the_tail_of_an_endless_sentence_is_never_taken_for_a_short_one(read):
    content = "word " * (plain.MAX_PARAGRAPH // 5) + "and it is not red."
    pieces = texts(read("a.txt", content))
    assert " ".join(pieces) == content and min(map(len, pieces)) > 4000


def test_markdown_gives_its_prose(read):
    content = (
        "---\ntitle: no\n---\n# A *title*\n\nIt is **not** [safe](http://x.org/no) &amp; `ok`.\n\n"
        "```\nnot code\n```\n\n- One is\n  not two.\n\n| a |\n|---|\n| Not so. |\n"
    )
    expected = ["A title", "It is not safe & `ok`.", "One is\nnot two.", "a", "Not so."]
    assert texts(read("a.MD", content)) == expected


@pytest.mark.parametrize(
    "struck",
    [
        "~~not~~",
        "~not~",
        "<del>not</del>",
        '<S class="a">not</S>',
        "<strike>*not*</strike>",
        "~~`not` [so](a.md)\nvery~~",
        "[~~not~~](a.md)",
        "<q><del>not</del></q>",
    ],
)
def test_struck_out_text_is_dropped(read, struck):
    assert texts(read("a.md", f"It is {struck} safe.\n\n{struck}")) == ["It is safe."]


@pytest.mark.parametrize("text", ["A ~~5 kg load is not safe.", "~ann is not ~5, nor H~2~O."])
def test_a_stray_tilde_strikes_nothing(read, text):
    assert texts(read("a.md", text)) == [text]


@pytest.mark.parametrize(
    "content",
    [
        f'id,text\n1,"{FIRST}"\n2,{SECOND}\n',
        f'\ufeffid,text\r\n1,"{FIRST}"\r\n2,{SECOND}',
        f'id,text\r1,"{FIRST}"\r2,{SECOND}\r',
        f'id;text\n1;"{FIRST}"\n2;{SECOND}\n',
        f'sep=;\nid;text\n1;"{FIRST}"\n2;{SECOND}\n',
        f"id\ttext\n1\t{FIRST}\n2\t{SECOND}\n",
        f'id, text\n1, "{FIRST}"\n2, {SECOND}\n',
        f'"id","TEXT "\n"1","{FIRST}"\n\n"2","{SECOND}",,\n',
        f'id,text,\n1,"{FIRST}",\n2,{SECOND},\n',
        f'```csv\nid,text\n1,"{FIRST}"\n2,{SECOND}\n```\n',
        f'Survey, spring\n\nid,Text\n1,"{FIRST}"\n2,{SECOND}\n',
        f'Text,\n,\nid,text\n1,"{FIRST}"\n2,{SECOND}\n',
    ],
)
def test_a_table_as_people_save_it(read, content):
    rows = [record.to_dict() for record in read("a.csv", content)]
    assert rows == [
        {"id": "1", "text": FIRST, "negations": []},
        {"id": "2", "text": SECOND, "negations": []},
    ]


def test_a_single_column_keeps_its_commas_and_quotes(read):
    content = f'text\n{FIRST}\n"Quoted, whole"\n"Stop," he said.\n'
    assert texts(read("a.csv", content)) == [FIRST, "Quoted, whole", '"Stop," he said.']


@pytest.mark.parametrize(
    "rows",
    [
        ["I don't like it.", "Do not call, text, or email me.", "Fine."],
        ["Do not call, text, or email me.", "No, no, no."],
        ["Not so.", "call, text, or email", "no, no, no"],
        ["no calls,text,or email", "Fine."],
        ["Not so.", "a word; sentence"],
    ],
)
def test_a_data_row_is_never_taken_for_the_header(read, rows):
    assert texts(read("a.csv", "\n".join(["text", *rows]))) == rows


@pytest.mark.parametrize("head", ["Text\nid, text", "Text\nSaved in May.\n\nid,text"])
def test_a_title_may_be_the_name_of_the_column(read, head):
    assert texts(read("a.csv", f'{head}\n1,"Not\nso\nred."\n')) == ["Not\nso\nred."]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["", '"Notes on the\ntext\ncolumn"\n'])
@pytest.mark.parametrize(
    "names",
    [
        ["text", "Your\nname"],
        ["Your\r\nname", "text"],
        ['A "b"\nc', "text", "d\n\ne"],
        ["text", "Name, first; last", "Ref no."],
    ],
)
def test_a_heading_may_hold_line_ends_and_separators(read, names, title, separator):
    row, saved = dict.fromkeys(names, " as it is"), io.StringIO()
    csv.writer(saved, delimiter=separator, quoting=csv.QUOTE_ALL).writerows([names, row.values()])
    assert [each.extra for each in read("a.csv", title + saved.getvalue())] == [row]


def test_context_columns_are_found_in_any_letter_case(read):
    (record,) = read("a.csv", "Text,Before,AFTER\nNot so.,A.,B.\n")
    assert (record.before, record.after) == ("A.", "B.")
    assert record.to_dict() == {"text": "Not so.", "before": "A.", "after": "B.", "negations": []}
    (record,) = read("a.csv", "id,Before\n1,Not so.\n", column="before")
    assert (record.text, record.before) == ("Not so.", "")


def test_unquoted_tsv_keeps_its_quotes(read):
    content = 'text\tid\n"No," he said.\t1\nFine.\t2\n'
    assert texts(read("a.tsv", content)) == ['"No," he said.', "Fine."]


def test_a_chosen_column_loses_no_other(read):
    (record,) = read("a.csv", "Review,text,negations,,x,x\nNot so.,a,3,b,c,d\n", column="review")
    assert record.text == "Not so."
    assert list(record.extra.values()) == ["Not so.", "a", "3", "b", "c", "d"]
    assert record.to_dict()["input_text"] == "a" and record.to_dict()["input_negations"] == "3"


def test_json_lines_carry_context_and_other_fields(read):
    row = {"id": [1], "Text": "Not so.", "before": "A.", "after": ""}
    (record,) = read("data", f"\n{json.dumps(row)}\n\n")
    assert (record.text, record.before) == ("Not so.", "A.")
    assert record.to_dict()["id"] == [1] and record.to_dict()["after"] == ""


@pytest.mark.parametrize("name", ["a.json", "a"])
@pytest.mark.parametrize(
    "dump",
    [
        json.dumps,
        lambda rows: json.dumps(rows, indent=1).replace("\n", "\r\n"),
        lambda rows: "\ufeff" + json.dumps([row["text"] for row in rows], indent=1),
        lambda rows: json.dumps([row["text"] for row in rows]),
        lambda rows: "\n".join(json.dumps(row, indent=2) for row in rows),
    ],
)
def test_json_as_programs_save_it(read, name, dump):
    assert texts(read(name, dump([{"text": FIRST}, {"text": SECOND}]))) == [FIRST, SECOND]


def test_an_array_on_one_line_may_be_longer_than_a_row(read):
    rows = [{"text": "é" * 100_000}] * 20
    assert texts(read("a.json", json.dumps(rows))) == ["é" * 100_000] * 20


def test_a_missing_or_null_text_is_an_empty_record(read):
    content = '{"id": 1}\n{"id": 2, "body": null}\n{"body": NaN}\n{"body": 42}\n{"body": "No."}\n{}'
    records = read("a.jsonl", content, column="body")
    assert texts(records) == ["", "", "", "42", "No.", ""] and records[0].extra["id"] == 1


@pytest.mark.parametrize("above", ["", "\ufeff\n", "sep=;\n"])
@pytest.mark.parametrize("head", ["id,text", "id;Text", "id\ttext", "id, text", '"id","text"'])
def test_a_table_is_known_without_its_extension(read, above, head):
    separator, head = head.strip('"id')[0], above + head
    assert texts(read("a", f"{head}\n1{separator}No.\n2{separator}Yes.\n")) == ["No.", "Yes."]


@pytest.mark.parametrize(
    "text",
    [
        "Call, text, or email\nus, but not now",
        "yes,no",
        '["No", he said]',
        "[\nnot so",
        "Text\nNo.",
    ],
)
def test_prose_is_taken_for_no_table_or_json(read, text):
    assert texts(read("a", text)) == [text]


def test_a_single_column_keeps_its_empty_rows(read):
    assert texts(read("a.csv", 'text\n\nNo.\n \n\nYes.\n""\n\n')) == [
        "",
        "No.",
        " ",
        "",
        "Yes.",
        "",
    ]


def test_quotes_in_tsv_join_lines_but_never_whole_cells(read):
    content = 'text\tnote\n"Two\r\nlines"\ta\n"Not so\tat 5"\n'
    assert texts(read("a.tsv", content)) == ["Two\r\nlines", '"Not so']


@pytest.mark.parametrize("codec", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_byte_order_mark_gives_the_encoding(read, codec, encoding):
    assert texts(read("a.tsv", "\ufefftext\nisn’t".encode(codec), encoding=encoding)) == ["isn’t"]


@pytest.mark.parametrize("content", [b"output\ncaf\xe9", b"id,text\n1,a"])
def test_a_reader_without_options_advises_none(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(InputError, match=r"UTF-8|header row") as caught:
        read_ratings(tmp_path / "a.csv")
    assert " --" not in str(caught.value)


def test_labels_for_training_advise_no_option(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(b'{"text": "caf\xe9"}')
    with pytest.raises(InputError, match="must be saved as UTF-8"):
        read_splits([tmp_path / "a.jsonl"])


def test_gzip_and_other_encodings(read):
    assert texts(read("a.jsonl.gz", gzip.compress(b'{"text": "No."}'))) == ["No."]
    for encoding in ("cp1252", "utf-16"):
        assert texts(read("a.txt", "isn’t".encode(encoding), encoding=encoding)) == ["isn’t"]


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.csv", "a.jsonl", "a"])
def test_an_empty_file_has_no_records(read, name):
    assert read(name, "") == read(name, "\ufeff\r\n") == []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "isn’t".encode("cp1252"), "--encoding"),
        ("a.docx", b"PK\3\4", "a Word document"),
        ("a.xlsx", b"PK\3\4", "an Excel workbook: save it as .csv"),
        ("a.txt", b"%PDF-1.4\nIt is not.", "a PDF document"),
        ("a.txt.bz2", bz2.compress(b"No."), "bzip2: unpack"),
        ("a.csv", gzip.compress(b"text"), "gzip"),
        ("a.tsv", 'id\ttext\n1\ta\n2\t"Not so\n3\tb\n4\tat 5"\n', "line 3: the quote .* line 5"),
        ("a.tsv", 'text\n"Not so\nb\nat 5"\n', "line 2: the quote"),
        ("a.json", '[\n{"text": "a"},\n{"text": oops}\n]', "line 3: the JSON is malformed"),
        ("a.json", '[{"text": "a"}, {"text": "b"}', "cut short"),
        ("a.json", '[{"text": "a"}\n{"text": "b"}]', "line 2: .* lacks a comma"),
        ("a", "id,review\n1,Not so.\n", "--column.*'review'"),
        ("a.txt", "isn't".encode("utf-16-le"), "--encoding"),
        ("a.txt", b"\x89PNG\0\0", "binary"),
        ("a.txt.gz", gzip.compress(b"It is not." * 99)[:-9], "cannot read"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": ', "line 3: expected one JSON object"),
        ("a.jsonl", "[1]", "line 1: expected one JSON object"),
        ("a.jsonl", '{"a":' * 100_000, "line 1"),
        ("a.jsonl", '{"body": "a"}', "line 1: no field 'text'.*--column.*'body'"),
        ("a.jsonl", '{"text": []}', "line 1: 'text' must be a string"),
        ("a.jsonl", '{"text": "a", "before": 3}', "line 1: 'before'"),
        ("a.csv", "Title\nid;review\n1;a\n", "--column.*'id', 'review'"),
        ("a.csv", "id,text\n1,a\n2,not red, but blue\n", "line 3: 3 cells"),
        ("a.csv", 'id,text\n1,"open\n2,b\n', "line 2: a quoted cell"),
        ("a.csv", "Not so.\nDo not call, text, or email me.\n", "add a header row"),
        ("a.csv", "text,Text\na,b\n", "two columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_fault_is_named(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_limits_are_refusals(read):
    huge = "a" * (source.MAX_ROW + 1)
    with pytest.raises(InputError, match="line 1: longer than the limit"):
        read("a.jsonl", huge)
    with pytest.raises(InputError, match="over the limit"):
        read("a.md", huge)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*gone\.jsonl"):
        list(read_objects(tmp_path / "gone.jsonl"))


@pytest.mark.parametrize(
    "unit",
    ["[", "`a ``", "<a ", "![a](", " ", "a.", "{{", "$a ", "<!--", "*", "~a ", "\n{% raw %}"],
)
def test_unclosed_markup_takes_no_quadratic_time(read, unit):
    began = time.process_time()
    assert read("a.md", "It is not " + unit * (60_000 // len(unit)) + " red")
    assert time.process_time() - began < 3


SCRAPS = [*'\n\r\t ,;"{}[]|`*>-#<\\:\ufeff\x0c\u2028é', "text", "not", '{"text":', "---", "    "]


@given(
    st.sampled_from(["a.txt", "a.md", "a.csv", "a.tsv", "a.jsonl", "a", "a.gz"]),
    st.binary() | st.lists(st.sampled_from(SCRAPS), max_size=40).map("".join),
)
def test_any_file_gives_records_or_one_clear_line(read, name, content):
    try:
        assert all(isinstance(record.text, str) for record in read(name, content))
    except InputError as error:
        assert name in str(error) and "\n" not in str(error)


CELLS = st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff"))


@given(st.lists(CELLS), st.sampled_from(",;\t"))
def test_what_a_spreadsheet_saves_is_read_back(read, cells, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("id", "text"), *enumerate(cells)])
    try:
        assert texts(read("a.csv", saved.getvalue())) == cells
    except InputError as error:
        assert separator == "\t" and "the quote here" in str(error)


@given(st.lists(st.dictionaries(st.sampled_from("ab"), CELLS)), st.none() | st.integers(0, 2))
def test_a_json_array_is_read_back(read, rows, indent):
    rows = [{**row, "text": str(row)} for row in rows]
    assert [each.extra for each in read("a.json", json.dumps(rows, indent=indent))] == rows


@given(CELLS)
def test_plain_text_loses_no_word(read, content):
    assert " ".join(texts(read("a.txt", content))).split() == content.split()


def test_context_that_pandas_left_empty_is_none(read):
    [record] = read("a.jsonl", '{"text": "Fine.", "before": NaN, "after": null}')
    assert (record.before, record.after) == ("", "")
