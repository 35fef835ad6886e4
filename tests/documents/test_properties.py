"""In every format, edits can be undone byte for byte and leave the structure as it is.

The structure is what an independent parser, or the format's own, makes of the whole document.
"""

import io
import json
import re
from html.parser import HTMLParser

import pytest
from babel.messages.pofile import read_po
from docutils import nodes
from docutils.core import publish_doctree
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.container import container_plugin

from unnegate import InputError, documents
from unnegate.documents.parts import Passage

SENTENCES = [
    "It is not safe here.",
    "It does not support Java.",
    "Do not touch it.",
    "The door is not open and it is not safe",
]
PLAIN, SPACES = ["§"] * 10, [" "] * 12


def symbols(text):
    return re.sub(r"[A-Za-z ]", "", text)


def markdown(document):
    parser = MarkdownIt().enable("table").use(admon_plugin).use(container_plugin, "tip")
    flat = [each for token in parser.parse(document) for each in token.children or [token]]
    return [
        (t.type, symbols(t.content) if t.type == "html_block" else t.content, t.attrs)
        for t in flat
        if t.type not in ("text", "softbreak")
    ]


def rst(document):
    tree = publish_doctree(document, settings_overrides={"report_level": 5, "halt_level": 5})
    whole = (nodes.literal, nodes.literal_block, nodes.comment, nodes.title, nodes.reference)
    return [(n.tagname, isinstance(n, whole) and n.astext()) for n in tree.findall(nodes.Element)]


def html(document):
    events, parser = [], HTMLParser()
    parser.handle_starttag = parser.handle_endtag = parser.handle_comment = lambda *e: (
        events.append(e)
    )
    parser.feed(document)
    return events, re.findall("<code>.*?</code>", document)


def placeholders(text):
    return re.findall(r"%s|\{\w+\.?\}|</?b>|[\n\t\"]", text)


def gettext(document):
    catalogue = read_po(io.BytesIO(document.lstrip("\ufeff").encode()), abort_invalid=True)
    return [(each.id, placeholders(each.string)) for each in catalogue if each.id]


def locale(document):
    return {key: placeholders(each) for key, each in json.loads(document.lstrip("\ufeff")).items()}


MARKDOWN = (
    ["*§*", "**§", "§**", "`§`", "[§", "§](u)", "<i>§</i>", "§\\", "{§}", "<!--§-->"],
    ["\n", "\n", "\n  ", "  \n", "\n\n", "\n> ", "\n- ", " 1. ", " | ", "\n    "],
    ["§", "!!! note\n    §", ":::tip\n§\n:::", "<Box>\n§\n</Box>", "> [!NOTE]\n> §", "- §"],
    markdown,
)
MESSAGES = ["<b>§</b>", "{§}", "§ %s", '\\"§\\"', "§\\n", "§\\t"]
#: For each format: marks around a word, gaps between words, frames, and the structure.
GRAMMARS = {
    "markdown": MARKDOWN,
    "mdx": MARKDOWN,
    "prompt": MARKDOWN,
    "text": (["*§*", "`§`", "(§)", "<a>§</a>"], ["\n", "\n  ", "\n\n", "\n- "], ["§"], symbols),
    "rst": (
        ["*§*", "**§", "§**", "``§``", ":emphasis:`§`", "`§ <u>`_", "§\\", "§::"],
        ["\n", "\n", "\n   ", "\n\n", "\n\n   ", "\n- ", "\n\n.. ", "\n=========\n"],
        ["§", ".. note:: §", "- §", ":field: §", "| §"],
        rst,
    ),
    "html": (
        ["<b>§</b>", "<i>§", "§</i>", "<code>§</code>", "<a href=u>§</a>", "§&amp;", "<!--§-->"],
        ["\n", "\n   ", "<br>", "</p><p>", "&nbsp;"],
        ["§", "<p>§</p>", "<ul><li>§</ul>", "<pre>§</pre>"],
        html,
    ),
    "gettext": (MESSAGES, [' "\n"', '"\n" '], ['msgid "It is not safe."\nmsgstr "§"\n'], gettext),
    "locale": (MESSAGES, ["\\u0020", " | "], ['{\n"It is not safe.": "§"\n}'], locale),
}


@st.composite
def written(draw, format):
    marks, gaps, frames, _ = GRAMMARS[format]
    words = " ".join(draw(st.lists(st.sampled_from(SENTENCES), min_size=1, max_size=2))).split()
    body = "".join(
        draw(st.sampled_from(PLAIN * 3 + marks)).replace("§", word)
        + draw(st.sampled_from(SPACES * 2 + gaps))
        for word in words
    )
    document = draw(st.sampled_from(frames)).replace("§", body)
    return document.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@pytest.mark.parametrize("format", documents.FORMATS)
@settings(max_examples=100)
@given(st.data())
def test_edits_undo_to_the_same_bytes_and_keep_the_structure(rewrite, format, data):
    document, structure = data.draw(written(format)), GRAMMARS[format][-1]
    result = rewrite(document, format=format)
    undone = result.text
    for change in result.changes:
        assert undone[change.start :].startswith(change.new)
        undone = undone[: change.start] + change.old + undone[change.start + len(change.new) :]
        assert structure(result.apply([change])) == structure(document)
    assert undone == document
    assert structure(result.text) == structure(document)
    assert re.findall("[\r\n]", result.text) == re.findall("[\r\n]", document)


PIECES = [
    "<a>",
    "</a>",
    "<pre>",
    "</pre>",
    "<X",
    "<!--",
    "-->",
    "<![",
    "{{<",
    "{{%",
    ">}}",
    "%}}",
    "{%",
    "%}",
    "{",
    "}",
    "/*",
    "*/",
    "```",
    "`",
    ":::",
    "{note}",
    "..",
    "note::",
    "::",
    "!!!",
    "===",
    "$$",
    "%%",
    "%",
    "|",
    "---",
    ">",
    "-",
    "[",
    "]",
    "(",
    ")",
    "\\",
    '"',
    "msgid",
    "msgstr",
    "export",
    "const",
    "&",
    "not",
    "a",
]


@pytest.mark.parametrize("format", documents.FORMATS)
@settings(max_examples=200)
@given(
    st.lists(st.sampled_from([*PIECES, *["\n", " "] * 10, "\r", "\t", "    ", "\0"]), max_size=30)
)
def test_any_text_gives_runs_in_order_or_a_message(format, pieces):
    document = "".join(pieces)
    try:
        parts = documents.read(document, format)
    except InputError as error:
        assert "line" in str(error)
        return
    runs = [run for part in parts if isinstance(part, Passage) for run in part.runs]
    edges = [0, *(edge for run in runs for edge in run[:2]), len(document)]
    assert edges == sorted(edges)
