"""HTML, whole or in fragments, and with the tags of a template language in it."""

import re
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser

from unnegate.documents import inline, names
from unnegate.documents.embedded import CONDITION, EDGE, NAME, NEWLINE, UNSEEN
from unnegate.documents.listings import looks_like_code, words_of
from unnegate.documents.parts import (
    BREAK,
    CODE,
    MAYBE_CODE,
    STRUCK,
    Comment,
    Lines,
    Malformed,
    Part,
    Passage,
    Run,
    Skipped,
    locked,
    trimmed,
)

_INLINE = inline.syntax(
    rf"""
      (?P<soft>{inline.SOFT}) | (?P<escape>{inline.ENTITY}) | (?P<unseen>{UNSEEN}++)
    | (?P<hard>{NEWLINE}++)
    | (?P<code>{NAME}++ | {inline.NAMES} | \{{[^{{}}]{{0,200}}+\}} | \\\(.{{1,300}}?\\\)
        | \\\[.{{1,2000}}?\\\] | \$\$.{{1,2000}}?\$\$)
    """
)
#: Template code may hold angle brackets, so it is masked before the parser sees it.
_TEMPLATE = re.compile(
    r"""\A(---|\+\+\+)\n.{0,20000}?\n\1\n
    | (?P<comment>\{\#(?![\w-]++[ ]?\{).{0,5000}?\#\} | \{\{-?[ ]*+(?:/\*|!--).{0,5000}?[/-][ ]?\}\}
        | \{%-?[ ]*comment\b.{0,5000}?endcomment[ -]*%\} | <%(?:--|\#).{0,5000}?%>)
    | \{%-?[ ]*highlight\b.{0,20000}?endhighlight[ -]*%\}
    | \{\{(?:(?!</(?:code|pre|script)>).){0,2000}?\}\} | \{%(?:(?!</(?:code|pre)>).){0,2000}?%\}
    | <%.{0,5000}?%> | <\?php\b.{0,20000}?(?:\?>|\Z)""",
    re.VERBOSE | re.DOTALL,
)
#: Front matter, and the template tags that stand between sentences.
_STRUCTURE = re.compile(
    r"---|\+\+\+|\{%[- ]*+(?:end)?(?:block\w*|trans\s*-?%|extends|load|macro|include|highlight)"
)
_EDGES = re.compile(f"{EDGE}++")
_VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source"}
_VOID |= {"track", "wbr"}
_INLINE_CODE = {"code", "kbd", "samp", "tt", "var", "math", "svg"}
#: A class may only look like that of code, as highlight-box does.
_IN_DOUBT = re.compile(r"<p[\s>]|\A[^>]*translate=|\A<(?:xmp|listing|plaintext)", re.IGNORECASE)
_LITERAL = {"xmp", "listing", "plaintext"}
_FOLLOWERS = {"ul", "ol", "dl", "pre", "table", "blockquote"}


def parts(text: str) -> Iterator[Part]:
    """Yield the text of the elements. Attributes, code, scripts and styles are left out."""
    templates = list(_TEMPLATE.finditer(text))
    masked = _TEMPLATE.sub(_mask, text)
    if (unclosed := masked.find("<!--", masked.rfind("-->") + 1)) >= 0:
        yield Skipped(unclosed, len(text), "all after a comment that is never closed")
        text, masked = text[:unclosed], masked[:unclosed]
    reader, tags_end = _Reader(text, masked), masked.rfind(">") + 1
    try:
        # The parser would search to the end from each "<" that no ">" follows.
        reader.feed(masked[:tags_end] + masked[tags_end:].replace("<", " "))
        reader.close()
    except AssertionError as error:  # How the parser reports an unknown "<![" section.
        raise Malformed(reader.getpos()[0], f"this is not HTML ({error})") from None
    yield from (Comment(*each.span()) for each in templates if each["comment"])
    yield from reader.found


def _mask(template: re.Match[str]) -> str:
    mark = UNSEEN if template["comment"] else EDGE if _STRUCTURE.match(template[0]) else NAME
    return (NEWLINE if CONDITION.match(template[0]) else mark) * len(template[0])


class _Reader(HTMLParser):
    """Collects runs until a block element opens or closes."""

    def __init__(self, text: str, masked: str) -> None:
        super().__init__()
        self.text, self.masked, self.starts = text, masked, Lines(masked).starts
        self.found: list[Part] = []
        self._runs: list[Run] = []
        self._data: int | None = None
        self._open: list[str] = []
        self._counts: Counter[str] = Counter()
        self._locks: dict[str, int] = {}
        """The depth of the outermost open element that gives each lock."""
        self._unread: tuple[int, int] | None = None
        """The depth and offset of an element that is not read."""

    def handle_data(self, data: str) -> None:
        if self._data is None and not self._unread:
            self._data = self._here()

    def handle_comment(self, data: str) -> None:
        start = self._end_data()
        self.found.append(Comment(start, start + len(data) + len("<!--")))

    def handle_decl(self, decl: str) -> None:
        self._end_data()

    handle_pi = unknown_decl = handle_decl  # type: ignore[assignment]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, source = self._end_data(), self.get_starttag_text() or ""
        if tag == "br" and not self._unread:
            self._runs.append(Run(start, start + len(source), "\n", BREAK))
        elif not _is_inline(tag) and not self._unread:
            self._end_passage(runs_on=tag in _FOLLOWERS)
        if tag in _VOID:
            return
        if names.holds_code(tag) or names.marks_code(source) or tag in _LITERAL:
            self._unread = self._unread or (len(self._open), start)
        if lock := names.lock_of(tag, source):
            self._locks.setdefault(lock, len(self._open))
        self._open.append(tag)
        self._counts[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        start = self._end_data()
        if not _is_inline(tag) and not self._unread and tag not in _VOID:
            self._end_passage()
        # Closing an element closes all that is open inside it.
        for _ in range(len(self._open) if self._counts[tag] else 0):
            self._counts[closed := self._open.pop()] -= 1
            if self._unread and self._unread[0] == len(self._open):
                self._end_unread(self.masked.find(">", start) + 1, closed, closed == tag)
            self._locks = {k: depth for k, depth in self._locks.items() if depth < len(self._open)}
            if closed == tag:
                break

    def close(self) -> None:
        super().close()
        self._end_data(len(self.text))
        self._end_passage()
        if self._unread:
            self._end_unread(len(self.text), self._open[self._unread[0]], closed=False)

    def _here(self) -> int:
        line, column = self.getpos()
        return self.starts[line - 1] + column

    def _end_data(self, end: int | None = None) -> int:
        end = self._here() if end is None else end
        if self._data is not None:
            for edge in _EDGES.finditer(self.masked, self._data, end):
                self._add(inline.runs(_INLINE, self.text, self._data, edge.start(), self.masked))
                self._end_passage()
                self._data = edge.end()
            self._add(inline.runs(_INLINE, self.text, self._data, end, self.masked))
        self._data = None
        return end

    def _add(self, runs: Iterator[Run]) -> None:
        lock = STRUCK if STRUCK in self._locks else next(iter(self._locks), None)
        self._runs += locked(runs, lock)

    def _end_unread(self, end: int, tag: str, closed: bool) -> None:
        _, start = self._unread or (0, end)
        if not closed:
            self.found.append(Skipped(start, end, f"<{tag}>, which is never closed"))
        elif not names.is_code(tag) and _IN_DOUBT.search(self.text[start:end]):
            self.found.append(Skipped(start, end, f"<{tag}>, which is marked as literal text"))
        if _is_inline(tag):
            self._add(iter([Run(start, end, re.sub("<[^<>]*>", "", self.text[start:end]), CODE)]))
        self._unread = None

    def _end_passage(self, runs_on: bool = False) -> None:
        if runs := trimmed(self._runs):
            cell = bool(self._open) and self._open[-1] in ("td", "th")
            self.found.append(
                Skipped(runs[0].start, runs[-1].end, MAYBE_CODE)
                if looks_like_code(words_of(runs))
                else Passage(runs, cell=cell, runs_on=runs_on)
            )
        self._runs = []


def _is_inline(tag: str) -> bool:
    """A custom element is taken to be inline, as browsers take it."""
    return tag in names.INLINE or tag in _INLINE_CODE or "-" in tag
