"""Markdown, with the dialects of GitHub, MyST, MkDocs, Docusaurus, Hugo and Obsidian."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

from unnegate.documents import inline
from unnegate.documents.embedded import BLOCK, EDGE, NAME, NEWLINE, UNSEEN, Embedded
from unnegate.documents.paragraphs import Paragraphs
from unnegate.documents.parts import (
    HEADING,
    MAYBE_CODE,
    QUOTATION,
    Comment,
    Lines,
    Part,
    Passage,
    Skipped,
    Spans,
)
from unnegate.records import Span

#: A rule with an empty line after it opens front matter only if a key comes next.
_FRONT_MATTER = re.compile(
    r"\s*+(---|\+\+\+|;;;)\w*+[ \t]*+\n(?:(?=\S)|\s*+(?:#.*+\n\s*+)*+(?:[\w\"'.-]++ ?[:=]|\[))"
    r"(?s:.*?)^(?:\1|\.\.\.)[ \t]*+$",
    re.MULTILINE,
)
_KEY = re.compile(r"[:=]")
#: MkDocs and Pelican also take front matter with no rules around it.
_BARE_FRONT_MATTER = re.compile(
    r"(?:title|authors?|date|summary|description|template):.*+(?:\n(?:[\w-]++:|[ ]{4}).*+)++",
    re.IGNORECASE,
)
_LABEL = r"(?:\\.|`[^`]{1,200}`|[^\[\]\\]|\[[^\[\]]{0,200}\]){0,1000}+"
_TARGET = r"(?:\((?:\\.|\"[^\"]{0,500}\"|[^()\\]|\([^()]{0,200}\)){0,2000}+\)|\[[^\[\]]{0,200}\])"
_INLINE = inline.syntax(
    rf"""
      (?P<hard>(?:\\|(?<![ ])[ ]{{2,}}+)\n[ \t>]*+ | {NEWLINE}++(?:\n[ \t>]*+)?)
    | (?P<soft>{inline.SOFT}[ \t>]*+)
    | (?P<code>{NAME}++ | {inline.TICKS} | <[a-z][\w+.-]*+[:@][^\s<>]*+> | {inline.NAMES}
        | \$(?=[^\s\d])[^$]{{1,300}}(?<=\S)\$(?!\d) | \\\(.{{1,300}}?\\\))
    | (?P<unseen>{UNSEEN}++ | !\[{_LABEL}\]{_TARGET}? | \[\^[^\[\]]{{1,100}}\]:?
        | (?<=[-*+.)][ ])\[[ x]\][ ])
    | (?P<link>\[(?P<label>{_LABEL})\]{_TARGET}?)
    | (?P<escape>\\[!-/:-@\[-`{{-~] | {inline.ENTITY})
    | (?P<strike>~~?)
    | (?P<emphasis>\*++|_++|==)
    """
)
_CALLOUT = re.compile(r"\[!(?P<kind>[\w-]++)\][+-]?(?P<title>.*+)[\s>]*+")
_NOTE = re.compile(r"(?i)\W{0,4}?(\*\*|__)(?:note|tip|hint|important|warning|caution):?\1")
_LIST = re.compile(r"\s*+(?:[-*+]|\d++[.)])[ \t]++[A-Z]")
_UNINDENTED = re.compile(r"^[^\s>]", re.MULTILINE)
_MASKED_LINE = re.compile(
    rf"^([ \t>]*+(?:(?:[-*+]|\d++[.)])[ ]++)?)[{EDGE}{BLOCK}][{EDGE}{BLOCK} \t]*+$", re.MULTILINE
)
#: Lists and quotes may nest this deep. The parser gives up a whole document at its own limit.
_DEEPEST = 60


def parts(text: str, indented_code: bool = True, in_doubt: bool = False) -> Iterator[Part]:
    """Yield the prose, and leave out front matter, code, formulas and link definitions.

    With ``in_doubt``, a block that is code only by its indent counts as skipped.
    """
    front = _FRONT_MATTER.match(text) or _BARE_FRONT_MATTER.match(text)
    embedded = Embedded(text, front.end() if front else 0)
    reader = _Reader(Paragraphs(embedded, _INLINE), in_doubt)
    if front:
        reader.comments(*front.span(), "#")
        if front.re is _BARE_FRONT_MATTER or not _KEY.search(front[0]):
            yield Skipped(*front.span(), "lines that may be front matter")
    reader.read(reader.skeleton(), 0, indented_code)
    code = Spans(reader.code)
    yield from (part for part in reader.paragraphs.asides() if part.start not in code)
    yield from reader.found
    # Indented code may hold a lone "<!--" or "{", which hides all up to the next "-->" or "}".
    for start, end, _ in embedded.masks:
        if start in code and (after := _UNINDENTED.search(text, start, end)):
            yield Skipped(after.start(), end, "text after code that leaves a mark open")


class _Reader:
    """Walks the block structure, and finds each block's place in the source."""

    def __init__(self, paragraphs: Paragraphs, in_doubt: bool) -> None:
        self.paragraphs, self.masked = paragraphs, paragraphs.masked
        self.lines = Lines(self.masked)
        self.found: list[Part] = []
        self.code: list[Span] = []
        self._place, self._in_doubt = 0, in_doubt
        components = [each for each in paragraphs.embedded.containers if not each.is_html]
        self._in_component = Spans(each[:2] for each in components)
        self._in_layout = Spans(each[:2] for each in components if each.indents)

    def skeleton(self) -> str:
        """Return the same lines in CommonMark: a masked line is a rule, and a box a list item."""
        lines = self.masked.split("\n")
        for start in self.paragraphs.embedded.boxes:
            number = self.lines.locate(start)[0] - 1
            lines[number] = lines[number][: start - self.lines.starts[number]] + "-   ___"
        return _MASKED_LINE.sub(r"\1___", re.sub(r"(?m)^[^\S\n]++$", "", "\n".join(lines)))

    def comments(self, start: int, end: int, mark: str) -> None:
        """Note the lines that start with a mark."""
        pattern = re.compile(rf"^[ \t>]*+{mark}.*+", re.MULTILINE)
        found = pattern.finditer(self.paragraphs.embedded.text, start, end)
        self.found += (Comment(*each.span()) for each in found)

    def read(self, text: str, shift: int, indented_code: bool, quoted: bool = False) -> None:
        """Read lines that stand ``shift`` lines into the document."""
        tokens, quotes = _parser(indented_code).parse(text), [quoted]
        for index, token in enumerate(tokens):
            first, last = (shift + line for line in token.map or (0, 0))
            if token.type == "blockquote_open":
                opening = "".join(each.content for each in tokens[index + 2 : index + 3])
                quotes.append(quotes[-1] or not _is_callout(opening))
            elif token.type == "blockquote_close":
                quotes.pop()
            elif token.type == "myst_line_comment":
                self.comments(*self.lines.span(first, last), "%")
            elif token.type == "too_deep":
                self.found.append(Skipped(*self.lines.span(first, last), "a list nested too deep"))
            elif token.type == "code_block" and self._is_content(token, first):
                self.read(token.content, first, False, quotes[-1])
            elif token.type == "code_block":
                self.code.append(span := self.lines.span(first, last))
                if self._in_doubt or span[0] in self._in_component or _LIST.match(token.content):
                    self.found.append(Skipped(*span, MAYBE_CODE))
            elif token.type == "inline" and token.content.strip():
                self._inline(token, first, _traits(tokens, index, quotes[-1]))

    def _is_content(self, block: Token, line: int) -> bool:
        """Tell the indented content of an element from code. In HTML, an empty line makes code."""
        start, end = self.lines.span(line, line + 1)
        if start in self._in_layout or (start in self._in_component and _LIST.match(block.content)):
            return True
        above = self.masked[slice(*self.lines.span(line - 1, line))]
        tagged = self.masked[start:end].lstrip(" \t>").startswith(EDGE)
        return start in self.paragraphs.in_element and (tagged or bool(above.strip(" \t>\n")))

    def _inline(self, token: Token, first: int, like: Passage) -> None:
        span = self._span(token.content, first, like.cell)
        if span is None:
            last = first + token.content.count("\n") + 1
            self.found.append(Skipped(*self.lines.span(first, last), "text in unclear markup"))
            return
        start, self._place = span
        if callout := _CALLOUT.match(self.masked, *span):
            self.found += self.paragraphs.read(*callout.span("title"), Passage((), HEADING))
            start = callout.end()
        self.found += self.paragraphs.read(start, span[1], like)

    def _span(self, content: str, first: int, cell: bool) -> Span | None:
        """Return where a block's content stands, which the parser gives only by its lines."""
        if cell:
            line = content.replace("|", "\\|")
            start, end = self.lines.span(first, first + 1)
            at = self.masked.find(line, max(self._place, start), end)
            return (at, at + len(line)) if at >= 0 else None
        lines = [
            (number, line.strip())
            for number, line in enumerate(content.split("\n"), first)
            if not (line.endswith("___") and _MASKED_LINE.match(self.masked, *self._line(number)))
        ] or [(first, "")]
        start, end = (self.masked.rfind(line, *self._line(n)) for n, line in (lines[0], lines[-1]))
        return (start, end + len(lines[-1][1])) if 0 <= start <= end else None

    def _line(self, number: int) -> Span:
        return self.lines.span(number, number + 1)


def _is_callout(opening: str) -> bool:
    """Tell a box that starts with ``[!TIP]`` or ``**Note:**`` from a quotation."""
    if marked := _CALLOUT.match(opening):
        return marked["kind"].lower() not in ("quote", "cite")
    return bool(_NOTE.match(opening))


def _traits(tokens: list[Token], index: int, quoted: bool) -> Passage:
    parent = tokens[index - 1].type
    following = tokens[index + 2].type if index + 2 < len(tokens) else ""
    return Passage(
        (),
        lock=QUOTATION if quoted else HEADING if parent in ("heading_open", "dt_open") else None,
        cell=parent in ("th_open", "td_open"),
        runs_on=following.endswith(("fence", "block", "list_open", "quote_open", "table_open")),
    )


@cache
def _parser(indented_code: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 100, "html": False}).enable("table")
    if not indented_code:
        parser.disable("code")
    parser.use(deflist_plugin).use(myst_block_plugin)
    parser.use(footnote_plugin, inline=False, move_to_end=False)
    parser.core.ruler.disable(["inline", "text_join"])
    parser.block.ruler.before("table", "too_deep", _too_deep)
    return parser


def _too_deep(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if state.level < _DEEPEST:
        return False
    state.line = line + 1
    while state.line < end and (
        state.isEmpty(state.line) or state.sCount[state.line] >= state.blkIndent
    ):
        state.line += 1
    state.push("too_deep", "", 0).map = [line, state.line]
    return True
