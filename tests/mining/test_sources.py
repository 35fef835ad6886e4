"""Dumps, JSON Lines and folders to pages."""

import bz2
import gzip
import json

import pytest

from unnegate.errors import InputError
from unnegate.formats.source import MAX_ROW
from unnegate.mining.dump import read_dump
from unnegate.mining.pages import MAX_PAGE
from unnegate.mining.sources import collect, read_pages
from unnegate.mining.workspace import RESULTS


def pages_of(path, data=None, **options):
    if data is not None:
        path.write_bytes(data)
    files = collect([path], path / "out", path / "out", lambda *_: None)
    return [page for file in files for page in read_pages(file, **options)]


def multistream(data):
    return b"".join(bz2.compress(data[at : at + 500]) for at in range(0, len(data), 500))


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("w.xml", bytes),
        ("W.XML.BZ2", bz2.compress),
        ("w-multistream1.xml-p1p9.bz2", multistream),
        ("w.xml.gz", gzip.compress),
        ("Export", lambda data: b"\xef\xbb\xbf" + data),
        ("w.xml", lambda data: data.decode().encode("utf-16")),
    ],
)
def test_every_packing_gives_the_same_pages(tmp_path, wiki, name, pack):
    pages = pages_of(tmp_path / name, pack(wiki))
    assert [(page.title, page.id) for page in pages[::7]] == [("Baker", "1"), ("Singer", "8")]
    assert pages == pages_of(tmp_path / "plain.xml", wiki)


def test_only_articles_are_mined_in_old_and_new_schemas(tmp_path, dump_of):
    def page(title, head="", revision="<text>Text.</text>"):
        return f"<page><title>{title}</title>{head}<revision>{revision}</revision></page>"

    data = dump_of(
        "<siteinfo><namespaces><namespace key='0'/><namespace>Portal</namespace></namespaces>"
        "</siteinfo>",
        page("Talk:Cat", "<ns>1</ns>"),
        page("Portal:Cat"),
        page("User talk:Cat"),
        page("Cats", "<ns>0</ns><redirect title='Cat'/>"),
        page("Kitty", revision="<text>#Redirect [[Cat]]</text>"),
        page("Q1", "<ns>0</ns>", "<model>json</model><text>{}</text>"),
        ("Huge", "a" * (MAX_PAGE + 1)),
        page("Alien: Earth"),
        page("Hidden", revision="<text deleted='deleted'/>"),
    )
    assert [page.skipped for page in pages_of(tmp_path / "w.xml", data)] == [
        *["other namespace"] * 3, *["redirect"] * 2, "not wikitext", "too large", None, None,
    ]  # fmt: skip


def test_a_history_gives_its_latest_revision(tmp_path, dump_of):
    revisions = "".join(
        f"<revision><timestamp>{year}</timestamp><text>In {year}.</text>"
        "<content><text>Another slot.</text></content></revision>"
        for year in (2001, 2020, 2010)
    )
    data = dump_of(f"<page><title>A</title>{revisions}</page>")
    assert [page.text for page in pages_of(tmp_path / "w.xml", data)] == ["In 2020."]


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("w.xml", lambda data: data[:1200]),
        ("w.xml", lambda data: data.removesuffix(b"</mediawiki>\n")),
        ("w.xml", lambda data: data[:1200] + b"\0" + data[1200:]),
        ("w.xml.bz2", lambda data: multistream(data)[:-30]),
        ("w.xml.bz2", lambda data: multistream(data[:1500])),
        ("w.xml.bz2", lambda data: multistream(data[:1500]) + b"junk" + multistream(data[1500:])),
        ("w.xml.gz", lambda data: gzip.compress(data)[:-4]),
    ],
)
def test_damage_names_the_last_good_page(tmp_path, wiki, name, damage):
    path, seen = tmp_path / name, []
    path.write_bytes(damage(wiki))
    with pytest.raises(InputError, match="cut short or corrupt") as caught:
        for page in read_dump(path):
            seen.append(page.title)
    assert f"after the page '{seen[-1]}'" in str(caught.value)


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("w.xml", b'<!DOCTYPE m [<!ENTITY a "b">]><mediawiki>&a;</mediawiki>', "entities"),
        ("w.xml", b"<html></html>", "not a MediaWiki dump"),
        ("w.xml", b"<mediawiki>" + b"<a>" * 99, "nest too deeply"),
        ("w.xml", b"", "before any page"),
        ("w.xml", b'<?xml version="1.0" encoding="big5"?><mediawiki/>', "corrupt"),
        ("w.xml.bz2", b"not bzip2", "corrupt"),
        ("w.xml.7z", b"7z", "unpack it first"),
        ("a.jsonl", b'{"text": "A."}\n{"text": ', "line 2"),
        ("a.jsonl", b'{"body": "A."}', "--column"),
        ("a.txt", "Café.".encode("cp1252"), "--encoding"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, data, message):
    with pytest.raises(InputError, match=message):
        pages_of(tmp_path / name, data)


def test_json_lines_keep_title_id_and_context(tmp_path):
    lines = [
        {"id": 0, "Title": "A", "text": "One.", "before": "Zero."},
        {"text": "Two."},
        {"text": "a" * (MAX_PAGE + 1)},
    ]
    data = gzip.compress("\r\n\r\n".join(map(json.dumps, lines)).encode())
    assert [
        (page.title, page.id, page.before, page.text, page.skipped)
        for page in pages_of(tmp_path / "a.jsonl.gz", data)
    ] == [
        ("A", "0", "Zero.", "One.", None),
        (None, None, "", "Two.", None),
        (None, None, "", "", "too large"),
    ]


def test_a_row_too_long_to_read_is_counted_too(tmp_path):
    rows = [{"text": "a" * (MAX_ROW + 5)}, {"text": "One."}]
    pages = pages_of(tmp_path / "a.jsonl", "\n".join(map(json.dumps, rows)).encode())
    assert [(page.text, page.skipped) for page in pages] == [("One.", None), ("", "too large")]


def test_a_folder_gives_its_text_files_in_order(tmp_path):
    for name in ("b.TXT", "a/c.md", ".git/x.txt", "out/summary.txt", "cover.png", "meta.json"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("It is *not* so.\n\nYes.")
    assert [(page.title, page.text) for page in pages_of(tmp_path)] == [
        ("a/c.md", "It is not so.\n\nYes."),
        ("b.TXT", "It is *not* so.\n\nYes."),
    ]


def test_a_folder_leaves_out_what_was_mined_before(tmp_path):
    finished = [f"old/{name}" for name in RESULTS]
    for name in ("own/all.txt", *finished, "cut/.work/manifest.json", "cut/sample.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True, parents=True)
        (tmp_path / name).write_text('{"text": "It is not so."}')
    assert [page.title for page in pages_of(tmp_path)] == ["own/all.txt"]
    with pytest.raises(InputError, match="results of mining"):
        pages_of(tmp_path / "old")


def test_a_text_file_beyond_the_page_limit_is_read_whole(tmp_path):
    paragraph = "It is not so. " * 100 + "\n\n"
    count = MAX_PAGE // len(paragraph) + 1
    pages = pages_of(tmp_path / "book.txt", (paragraph * count).encode())
    assert sum(page.text.count("It is not so.") for page in pages) == 100 * count


def test_a_folder_of_dumps_gives_each_page_once(tmp_path, wiki, cli, rows):
    def of(site):
        base = f"<siteinfo><base>https://{site}.example.org/wiki/Main</base></siteinfo><page>"
        return wiki.replace(b"<page>", base.encode(), 1)

    files = {
        "en-pages-articles.xml": of("en"),
        "en-pages-articles-multistream.xml.bz2": bz2.compress(of("en")),
        "en-pages-articles-multistream-index.txt": b"600:1:It is not a page.",
        "en-pages-articles.xml.bz2-rss.xml": b'<?xml version="1.0"?>\n<rss version="2.0"/>',
        "en-abstract.xml.gz": gzip.compress(b"<feed></feed>"),
        "simple-pages-articles.xml": of("simple"),
        "a.txt": b"It is not so.",
        "a.txt.gz": gzip.compress(b"It is not so."),
    }
    (tmp_path / "in").mkdir()
    for name, data in files.items():
        (tmp_path / "in" / name).write_bytes(data)
    assert cli("mine", tmp_path / "in", "-o", tmp_path / "out", "--workers", 1).exit_code == 0
    assert len(rows(tmp_path / "out" / "all.jsonl")) == 8 + 8 + 1
    assert json.loads((tmp_path / "out" / "stats.json").read_text())["pages"]["mined"] == 17
