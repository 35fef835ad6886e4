"""reStructuredText, with Sphinx's directives and roles.

Docutils finds the blocks. It is shown no directive, so it reads no other file and runs nothing:
one that holds prose is shown as a footnote, and any other as a comment.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from unnegate.documents import inline, names
from unnegate.documents.parts import (
    HEADING,
    MAYBE_CODE,
    QUOTATION,
    Comment,
    Lines,
    Malformed,
    Part,
    Passage,
    Run,
    Skipped,
    trimmed,
)

_INLINE = inline.syntax(
    rf"""
      (?P<soft>{inline.SOFT})
    | (?P<link>(?<![\w`:])`(?!`)(?P<label>[^`<]{{1,500}}?)\s*+(?:<[^`<>]++>)?`__?)
    | (?P<code>``.{{1,2000}}?``(?!`) | (?::[\w:+.-]{{1,40}}:)?`[^`]{{1,2000}}+`(?:__?|:[\w:+.-]+:)?
        | \|[^|\s][^|]{{0,100}}+\|_{{0,2}} | (?<![\w.-])[^\W_]++(?:[.-][^\W_]++)*+__?(?!\w)
        | {inline.NAMES} | \{{\{{.{{0,500}}?\}}\}} | \{{[%\#].{{0,500}}?[%\#]\}})
    | (?P<unseen>[ ]?\[[\w\#*.-]{{1,40}}\]_ | \\[ ])
    | (?P<escape>\\[^\s\w])
    | (?P<emphasis>\*++)
    """
)
_BULLET = r"(?:[-*+]|\(?(?:[\d#]++|[A-Za-z])[.)])"
_INDENT = re.compile(rf"[ \t]*+(?:(?:{_BULLET}|\.\.)[ \t]++)*+")
#: Explicit markup other than a footnote or a link's target.
_EXPLICIT = re.compile(
    rf"(?P<margin>[ ]*+(?:{_BULLET}[ ]++)*+)\.\.(?:$|[ ]++(?![\[_])"
    r"(?:(?P<name>\w[\w:.+-]*?)[ ]?::(?:[ ]++|$))?)"
)
#: A directive further into a line, as in the cell of a table.
_INNER = re.compile(r"((?<![^\s|])\.\.[ ]++(?:\|[^|\n]++\|[ ]++)?\w[\w:.+-]*?[ ]?)::")
_STAND_IN = re.compile(r"\.\. (\d++)$", re.MULTILINE)
_OPTION = re.compile(r"[ ]*+:[\w-]++:(?:[ ]|$)")
_VERSIONS = ("versionadded", "versionchanged", "versionremoved", "deprecated")
_FOLLOWERS = (nodes.literal_block, nodes.Sequential, nodes.table, nodes.block_quote, nodes.comment)
_TABLE = "a table whose columns must line up"


def parts(text: str) -> Iterator[Part]:
    """Yield the prose, and leave out literal blocks, doctests and comments."""
    return _Reader(text).parts()


def _unparsed(text: str, lineno: int, memo: Any, parent: Any) -> tuple[list[Any], list[Any]]:
    """Stand in for the inline parser, and keep each block's text whole, with its line."""
    return [nodes.inline(text, text, first=lineno - 1)], []


class _Reader:
    def __init__(self, text: str) -> None:
        # Docutils ends a line at a form feed too, and widens tabs.
        self.masked = re.sub(r"[\t\v\f\x1c-\x1e\x85\u2028\u2029]", " ", text)
        self.text, self.lines = text, Lines(text)
        self.shown = [
            (indent := next(_INDENT.finditer(line))[0]).expandtabs() + rest[len(indent) :].lstrip()
            for line, rest in zip(text.split("\n"), self.masked.split("\n"), strict=True)
        ]
        self.hidden: dict[str, tuple[int, int, str | None]] = {}
        """The lines and the name of each comment or directive that is not read, by its stand-in."""
        self.quoted: set[int] = set()
        self._taken: dict[int, int] = {}
        self._leading: set[int] = set()

    def parts(self) -> Iterator[Part]:
        number = 0
        while number < len(self.shown):
            found = _EXPLICIT.match(self.shown[number])
            number = self._disguise(number, found) if found else number + 1
        self.masked, shown = (_INNER.sub(r"\1:;", t) for t in (self.masked, "\n".join(self.shown)))
        for node in self._parse(shown).findall(nodes.Element):
            self._leading |= {
                id(a) for a, b in pairwise(node.children) if isinstance(b, _FOLLOWERS)
            }
            if isinstance(node, nodes.literal_block):
                for line in _STAND_IN.findall(node.astext()):
                    self.hidden.pop(line, None)
            elif isinstance(node, nodes.system_message) and len(node) > 1 and node["level"] > 2:
                first = node.get("line", 1) - 1
                span = self.lines.span(first, first + node[1].astext().count("\n") + 1)
                yield Skipped(*span, "text in unclear markup")
            elif isinstance(node, nodes.inline) and not isinstance(node.parent, nodes.field_name):
                yield from self._passage(node)
        for first, last, name in self.hidden.values():
            span = self.lines.span(first, last)
            if name is None:
                yield Comment(*span)
            elif not names.holds_code(name):
                yield Skipped(*span, f"the content of the directive '{name}'")

    def _parse(self, shown: str) -> nodes.document:
        settings = frontend.get_default_settings(Parser)
        settings.report_level = settings.halt_level = 5
        settings.line_length_limit = len(self.text) * 8 + 100
        settings.file_insertion_enabled = settings.raw_enabled = False
        document, inliner = utils.new_document("", settings), states.Inliner()
        inliner.parse = _unparsed
        try:
            Parser(inliner=inliner).parse(shown, document)
        except RecursionError:
            raise Malformed(1, "its blocks are nested too deep to read") from None
        return document

    def _disguise(self, number: int, found: re.Match[str]) -> int:
        """Rewrite the explicit markup on a line, and return the next line to look at."""
        margin, name, rest = found["margin"], found["name"], self.shown[number][found.end() :]
        last = number + 1
        while last < len(self.shown) and not self.shown[last][: len(margin) + 1].strip():
            last += 1
        if not name and not rest and not "".join(self.shown[number + 1 : number + 2]).strip():
            return number + 1  # An empty comment owns nothing after it.
        if not name or not names.holds_prose(name):
            self.hidden[str(number)] = number, last, name
            self.shown[number:last] = [f"{margin}.. {number}", *[""] * (last - number - 1)]
            return last
        if name.lower() in names.LOCKS:
            self.quoted.update(range(number, last))
        is_content = name.lower() in names.NOTES or name.lower() in _VERSIONS
        rest = rest.partition(" ")[2] if name.lower() in _VERSIONS else rest
        self.shown[number] = f"{margin}.. [#] {rest if is_content else ''}"
        for line in range(number + 1, last):
            if not self.shown[line].strip() or (is_content and not _OPTION.match(self.shown[line])):
                break
            self.shown[line] = ""
        return number + 1

    def _passage(self, node: nodes.inline) -> Iterator[Part]:
        parent, first, lines = node.parent, node["first"], node.rawsource.split("\n")
        table = any(isinstance(each, nodes.entry) for each in _ancestors(node))
        places = next(filter(None, (self._find(lines, first + n, table) for n in (0, -1, 1))), None)
        if not places:
            yield Skipped(*self.lines.span(first, first + len(lines)), "text in unclear markup")
            return
        if any(map(_lacks_an_empty_line, _ancestors(node))):
            yield Skipped(places[0][0], places[-1][1], MAYBE_CODE)
            return
        runs: list[Run] = []
        for start, end in places if table else [(places[0][0], places[-1][1])]:
            runs += [Run(runs[-1].end, start, "\n")] if runs else []
            runs += inline.runs(_INLINE, self.text, start, end)
        lock = _TABLE if table else None
        if isinstance(parent, nodes.title | nodes.term):
            lock = HEADING
        elif first in self.quoted or isinstance(parent.parent, nodes.block_quote):
            lock = QUOTATION
        if runs := trimmed(runs):
            yield Passage(runs, lock, runs_on=id(parent) in self._leading)

    def _find(self, lines: list[str], first: int, table: bool) -> list[tuple[int, int]]:
        """Return where each line of a block stands, or nothing if it is not on these lines."""
        places = []
        for number, line in enumerate(map(str.strip, lines), first):
            start, end = self.lines.span(number, number + 1)
            if table:
                at = self.masked.find(line, self._taken.get(number, start), end)
            else:
                at = self.masked.rfind(line, start, end)
            if at < 0:
                return []
            places.append((at, at + len(line)))
        self._taken.update((number, end) for number, (_, end) in enumerate(places, first))
        return places


def _lacks_an_empty_line(node: nodes.Element) -> bool:
    """Tell code that follows its ``::`` at once, which Docutils takes for a definition."""
    return isinstance(node, nodes.definition) and node.parent[0].astext().endswith("::")


def _ancestors(node: nodes.Node) -> Iterator[nodes.Element]:
    while node.parent is not None:
        node = node.parent
        yield node
