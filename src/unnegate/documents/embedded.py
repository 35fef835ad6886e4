"""The languages that Markdown and prompts embed: tags, comments, templates, formulas and scripts.

They pay no heed to paragraphs, so they are found first, and masked for the block parser by
marks of the same length.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from unnegate.documents import names
from unnegate.documents.parts import QUOTATION, Comment, Skipped
from unnegate.records import Span

#: Markup within a sentence, code within a sentence, a forced line break, the edge of a paragraph,
#: and a block of code.
UNSEEN, NAME, NEWLINE, EDGE, BLOCK = "\x01", "\x02", "\x05", "\x03", "\x04"
_MARGIN = r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)*+"
_TAG = r"[A-Za-z][\w.-]*+(?::[A-Za-z][\w.-]*+)?(?=[\s>]|/>)"
_OPENING = re.compile(
    rf"""(?=[<{{%$\\`]|^)(?:
      {_MARGIN}(?: (?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+) | (?P<colons>:{{3,}}+|/{{3,}}+(?=\s|\Z))
        | (?P<box>(?:!!!|\?\?\?\+?|===[!+]?)[ ]++(?=[\w"]))
        | (?P<definition>\[(?://|comment)\]:[ ](?:\#|<>).*+) )
    | ^(?P<script>import[ ]++(?:['"{{*]|[\w$]++(?:,[ ]*[{{*]|[ ]++from[ ]++['"]))
        | export[ ]++(?:[{{*]|(?:const|let|var|function|default|async|class)\b))
    | (?P<comment><!--|\{{[ ]*+/\*|\{{\#(?![\w-]++[ }}])|\{{\{{-?[ ]*+(?:/\*|!--)|%%)
    | (?P<formula>\$\$|\\begin\{{[\w*]++\}}|\\\[(?=\s))
    | (?P<shortcode>\{{\{{[<%]|\{{%) | (?P<brace>\{{)
    | (?P<tag></?{_TAG}) | (?P<data><!\[CDATA\[|<\?\w|<!DOCTYPE)
    | \\. | (?<!`)(?P<ticks>`++)
        (?:[^\n]|\n(?![ \t>]*+(?:\n|```|~~~))){{1,2000}}?(?<!`)(?P=ticks)(?!`))
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"<!": "-->", "{#": r"#\}", "%%": "%%", "<![": r"\]\]>", "<?": r"\?>", "<!D": ">"}
#: A mark pairs only with the next of its kind, and a formula holds no code, nor an empty line
#: unless its $$ stands alone.
_DOLLARS = re.compile(
    r"\$\$(?=[ \t]*\n)(?:(?!\$\$|```|~~~|\{%|\{\{[<%]).)*+\$\$|\$\$(?:(?!\$\$|\n\n).)*+\$\$",
    re.DOTALL,
)
_SHORTCODE = re.compile(
    r"\{(?:\{[<%]|%[-+]?)\s*+(?P<closing>/\s*+|end)?(?P<name>[\w./-]*+)"
    r"(?:(?!\{\{[<%]|\{%).){0,2000}?(?:[>%]\}\}|%\})",
    re.DOTALL,
)
_NAMED = re.compile(rf"<(/?)({_TAG})|\{{(?:\{{[<%]|%[-+]?)\s*+(/\s*+|end)?([\w./-]++)")
_IN_TAG = re.compile(r"""=\s*+(?:"[^"]{0,5000}+"|'[^']{0,5000}+')|[{<>]|\n[ \t]*+\n""")
_IN_SCRIPT = re.compile(r"`[^`]{0,20000}+`|[({\[]|\n(?=[ \t]*+\n)|\Z")
_DIRECTIVE = re.compile(r"[ \t]*+(?:\{(?P<myst>[\w:-]++)\}|\{[^\n}]*+\}|(?P<name>[\w.-]*+))")
_OPTIONS = re.compile(r"(?:\n[ \t]*+---\n(?:.++\n)*?[ \t]*+---$|(?:\n[ \t]*+:[\w-]++:.*+)*+)", re.M)
_BOX_TITLE = re.compile(r'(?P<kind>[\w-]*+)(?:[\w -]*+"(?P<quoted>.+)"|(?P<bare>.*+))')
_BLANK = re.compile(r"\n[ \t>]*+\n")
_QUOTED = re.compile(r"[ \t]*+>")
_LINE_START = re.compile(r"(?:\A|\n)[ \t>]*+\Z")
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")


class _Tag(NamedTuple):
    name: str
    start: int
    end: int


class Embedded:
    """The result of one pass over a text, from ``start`` on.

    In ``plain`` text fences are masked too, and the marks of Markdown's dialects mean nothing.
    """

    def __init__(self, text: str, start: int = 0, plain: bool = False) -> None:
        self.text, self._plain = text, plain
        self.notes: list[Skipped | Comment] = []
        self.locks: list[tuple[int, int, str]] = []
        self.titles: list[Span] = []
        self.boxes: list[int] = []
        """Where each box opens whose content is indented, as after ``!!! note``."""
        self.containers: list[tuple[int, int, bool]] = []
        """Each element that holds paragraphs, and whether HTML knows its name."""
        self._masks = [(0, start, BLOCK)]
        self._open: dict[str, list[_Tag]] = defaultdict(list)
        self._missing: set[str] = set()
        self._ends: dict[int, int] = {}
        while match := _OPENING.search(text, start):
            kind = match.lastgroup or "ticks"
            handle = getattr(self, f"_{kind}", None)
            if plain and (kind in ("box", "colons") or match[0] in ("%%", "$$")):
                handle = None
            start = (handle and handle(*match.span(kind))) or match.end()
        for tag in (tag for tags in self._open.values() for tag in tags):
            self._unpaired(tag)

    def masked(self) -> str:
        """Return the text with a mark in place of each embedded character. Lines stay lines."""
        pieces, done = list[str](), 0
        for start, end, mark in sorted(self._masks):
            lines = self.text[max(start, done) : end].split("\n")
            quoted = lines[1:] and _QUOTED.match(self.text, self.text.rfind("\n", 0, start) + 1)
            for number, line in enumerate(lines):
                margin = len(line) - len(line.lstrip(" \t>" if quoted else " \t")) if number else 0
                # What a block holds may be indented in any way, and must not end a list.
                inner = mark == BLOCK and 0 < number < len(lines) - 1
                lines[number] = " " * len(line) if inner else line[:margin].ljust(len(line), mark)
            pieces += self.text[done:start], "\n".join(lines)
            done = max(done, end)
        return "".join(pieces) + self.text[done:]

    def _fence(self, start: int, end: int) -> int | None:
        if end in self._ends:
            return self._mask(start, end, EDGE)
        column = start - self.text.rfind("\n", 0, start) - 1
        closing = self._closing_line(start, end, column + 3)
        name = self._match(_DIRECTIVE, end)["myst"]
        if name and names.holds_prose(name):
            if closing:
                self._ends[closing] = start
            return self._directive(start, end, closing)
        if not closing:
            return self._rest(start) if self._plain else None
        if name and not names.holds_code(name) and name not in ("r", "julia", "ojs"):
            self.notes.append(Skipped(start, closing, f"the content of the directive '{name}'"))
        return self._mask(start, closing, BLOCK) if self._plain else closing

    def _colons(self, start: int, end: int) -> int | None:
        opening = self._match(_DIRECTIVE, end)
        name = opening["myst"] or opening["name"] or ""
        closing = self._closing_line(start, end, 40) if name.lower() not in names.NOTES else None
        if names.holds_code(name) and "." not in name:
            return self._mask(start, closing, BLOCK) if closing else self._rest(start)
        if opening["myst"] and not names.holds_prose(name):
            reason = f"the content of the directive '{name}'"
            return self._skip(start, closing, reason) if closing else self._rest(start)
        return self._directive(start, end, closing)

    def _directive(self, start: int, end: int, closing: int | None) -> int:
        """Mask the first line and the options of a box whose content is prose."""
        opening, line_end = self._match(_DIRECTIVE, end), self._line_end(end)
        name = (opening["myst"] or opening["name"] or "").lower()
        if closing and name in names.LOCKS:
            self.locks.append((start, closing, names.LOCKS[name]))
        if opening["myst"] in names.NOTES and self.text[opening.end() : line_end].strip():
            return self._mask(start, opening.end(), EDGE)
        self.titles.append((opening.end(), line_end))
        end = self._match(_OPTIONS, line_end).end() if opening["myst"] else line_end
        return self._mask(start, end, EDGE)

    def _box(self, start: int, end: int) -> int | None:
        line_end = self._line_end(end)
        title = self._match(_BOX_TITLE, end)
        if self.text[start] == "=" and not title["quoted"]:
            return None
        self.boxes.append(start)
        self.titles.append(title.span("quoted" if title["quoted"] else "bare"))
        if title["kind"] in ("quote", "cite"):
            indent = start - self.text.rfind("\n", 0, start)
            body = re.compile(rf"(?:\n[ \t]*+(?=\n)|\n(?:\t|[ ]{{{indent}}}).*+)*+")
            self.locks.append((start, self._match(body, line_end).end(), QUOTATION))
        return self._mask(start, line_end, EDGE)

    def _definition(self, start: int, end: int) -> int:
        self.notes.append(Comment(start, end))
        return self._mask(start, end, EDGE)

    def _script(self, start: int, end: int) -> int:
        """An MDX import or export runs to the first empty line outside its brackets."""
        end = start
        while (found := _IN_SCRIPT.search(self.text, end)) and found[0].strip():
            end = self._pairs.get(found.start(), found.end())
        return self._mask(start, found.start() if found else end, BLOCK)

    def _comment(self, start: int, end: int) -> int | None:
        closer = _CLOSERS.get(self.text[start : start + 2], r"(?:\*/|--)\s*+-?\}\}?")
        closing = self._find(closer, end)
        if not closing:
            return self._rest(start) if self._starts_line(start) else None
        self.notes.append(Comment(start, closing))
        if closer == "%%" and not self._starts_line(start) and self._spreads(start, closing):
            return self._skip(start, closing, "text between %% marks, which may be a comment")
        return self._hide(start, closing, UNSEEN, EDGE)

    def _data(self, start: int, end: int) -> int | None:
        opening = self.text[start : start + 3]
        closing = self._find(_CLOSERS.get(opening) or _CLOSERS[opening[:2]], end)
        if closing and opening == "<![":
            return self._skip(start, closing, "a CDATA section")
        return closing and self._hide(start, closing)

    def _formula(self, start: int, end: int) -> int | None:
        opening = self.text[start:end]
        if opening == "$$":
            found = _DOLLARS.match(self.text, start)
            return found and self._hide(start, found.end())
        closer = r"\]" if opening == r"\[" else opening.replace("begin", "end", 1)
        closing = self._find(re.escape(closer), end)
        return closing and self._hide(start, closing)

    def _brace(self, start: int, end: int) -> int | None:
        closing = self._pairs.get(start)
        if not closing or (not self._starts_line(start) and self._spreads(start, closing)):
            return None
        if self._alone(start, closing) and self.text.find("\n", start, closing) >= 0:
            return self._skip(start, closing, "a block in braces")
        return self._mask(start, closing, BLOCK if self._spreads(start, closing) else NAME)

    def _shortcode(self, start: int, end: int) -> int | None:
        """Hugo's ``{{< name >}}`` and ``{{% name %}}``, and ``{% name %}`` of Liquid and Jinja."""
        found = _SHORTCODE.match(self.text, start)
        if not found:
            return None
        name, end, opening = found["name"], found.end(), self.text[start : start + 3]
        if end in self._ends:
            return self._mask(start, end, EDGE)
        closer = None if found["closing"] else self._closer("{" + name, end)
        closing = _SHORTCODE.match(self.text, closer) if closer else None
        if closing and names.holds_code(name):
            return self._hide(start, closing.end())
        if closing and (names.holds_prose(name) or opening == "{{%"):
            self._ends[closing.end()] = start
            self._contain(_Tag(name, start, end), closing.end())
            return self._mask(start, end, EDGE)
        if closing and (opening == "{{<" or name in ("capture", "set", "filter")):
            return self._skip(start, closing.end(), f"the content of the shortcode '{name}'")
        return self._hide(start, end, NAME, EDGE)

    def _tag(self, start: int, end: int) -> int | None:
        name = self.text[start:end].lstrip("</")
        tag_end = self._tag_end(end, is_component=name[0].isupper() and self._starts_line(start))
        if tag_end is None:
            return None
        tag, opened = _Tag(name, start, tag_end), self._open[name.lower()]
        if self.text[start + 1] == "/":
            self._paired(opened.pop(), tag) if opened else self._unpaired(tag)
        elif self.text[tag_end - 2] == "/" or name.lower() in ("br", "img", "hr", "wbr"):
            self._unpaired(tag)
        elif (code := names.holds_code(name)) or names.holds_sample(name):
            closer = self._closer("<" + name, tag_end)
            closing = closer and self._tag_end(closer + 2)
            # A prompt's <style> holds advice on writing, and no CSS.
            if closing and code and (name != "style" or "{" in self.text[tag_end:closing]):
                return self._hide(start, closing)
            if closing:
                return self._skip(start, closing, f"the content of <{name}>, which may be data")
            if name.lower() in ("pre", "script", "style") and self._starts_line(start):
                return self._rest(start)
            opened.append(tag)
        else:
            opened.append(tag)
        return tag_end

    def _paired(self, opening: _Tag, closing: _Tag) -> None:
        name = opening.name.lower()
        before = self.text[opening.start - 1 : opening.start] == ">"
        after = self.text.startswith("<", closing.end)
        whole = (before or self._starts_line(opening.start)) and (
            after or _LINE_END.match(self.text, closing.end)
        )
        block = name in names.BLOCK or (name not in names.INLINE and whole)
        for tag in (opening, closing):
            self._hide(tag.start, tag.end, EDGE if block else UNSEEN, EDGE)
        self._contain(opening, closing.end)

    def _unpaired(self, tag: _Tag) -> None:
        """A lone tag that HTML does not know is a placeholder, as in "open <file>"."""
        name = tag.name.lower()
        if name in ("br", "img"):
            self._mask(tag.start, tag.end, NEWLINE if name == "br" else UNSEEN)
        else:
            mark = EDGE if name in names.BLOCK else UNSEEN if name in names.INLINE else NAME
            self._hide(tag.start, tag.end, mark, EDGE)
        if name in names.LOCKS and self.text[tag.start + 1] != "/" and name != "title":
            end = self._find(_BLANK.pattern, tag.end) if name != "blockquote" else None
            self.locks.append((tag.end, end or len(self.text), names.LOCKS[name]))

    def _contain(self, opening: _Tag, end: int) -> None:
        known = opening.name in names.BLOCK or opening.name in names.INLINE
        self.containers.append((opening.end, end, known))
        if lock := names.LOCKS.get(opening.name.lower()):
            self.locks.append((opening.end, end, lock))

    def _mask(self, start: int, end: int, mark: str) -> int:
        self._masks.append((start, end, mark))
        return end

    def _hide(self, start: int, end: int, inline: str = NAME, alone: str = BLOCK) -> int:
        """Mask what is part of a sentence in one way, and what stands alone in another."""
        if self._spreads(start, end):
            return self._mask(start, end, BLOCK)
        return self._mask(start, end, alone if self._alone(start, end) else inline)

    def _skip(self, start: int, end: int, reason: str) -> int:
        self.notes.append(Skipped(start, end, reason))
        return self._hide(start, end)

    def _rest(self, start: int) -> int:
        self.notes.append(Skipped(start, len(self.text), "all after a mark that is never closed"))
        return self._mask(start, len(self.text), BLOCK)

    def _alone(self, start: int, end: int) -> bool:
        return self._starts_line(start) and bool(_LINE_END.match(self.text, end))

    def _starts_line(self, start: int) -> bool:
        return bool(_LINE_START.search(self.text, max(start - 80, 0), start))

    def _spreads(self, start: int, end: int) -> bool:
        return bool(_BLANK.search(self.text, start, end))

    def _line_end(self, start: int) -> int:
        return self._match(re.compile(".*+"), start).end()

    def _match(self, pattern: re.Pattern[str], start: int) -> re.Match[str]:
        """Match a pattern that may be empty."""
        return next(pattern.finditer(self.text, start))

    def _find(self, pattern: str, start: int) -> int | None:
        """Return where the next match ends. A search that fails is not made again."""
        if pattern not in self._missing:
            if found := re.compile(pattern, re.MULTILINE).search(self.text, start):
                return found.end()
            self._missing.add(pattern)
        return None

    def _closing_line(self, start: int, end: int, indent: int) -> int | None:
        mark = re.escape(self.text[start])
        pattern = rf"^[ \t>]{{0,{indent}}}{mark}{{{end - start},}}+(?=[ \t]*+$)"
        return self._find(pattern, self._line_end(end))

    def _tag_end(self, start: int, is_component: bool = False) -> int | None:
        """Return where a tag ends. Only that of a component may hold an empty line."""
        while found := _IN_TAG.search(self.text, start):
            if found[0] == ">":
                return found.end()
            if found[0][0] not in ("={\n" if is_component else "={"):
                break
            start = self._pairs.get(found.start(), found.end())
        return None

    def _closer(self, key: str, start: int) -> int | None:
        """Return where an element or shortcode closes, unless another of its name opens first."""
        marks = self._named[key.lower()]
        index = bisect_left(marks, (start, False))
        return marks[index][0] if index < len(marks) and marks[index][1] else None

    @cached_property
    def _named(self) -> dict[str, list[tuple[int, bool]]]:
        marks = defaultdict(list)
        for found in _NAMED.finditer(self.text):
            key = found[0][0] + (found[2] or found[4]).lower()
            marks[key].append((found.start(), bool(found[1] or found[3])))
        return marks

    @cached_property
    def _pairs(self) -> dict[int, int]:
        """Where each bracket is closed."""
        pairs: dict[int, int] = {}
        stacks: dict[str, list[int]] = {"(": [], "[": [], "{": []}
        for found in re.finditer(r"[][(){}]", self.text):
            if found[0] in stacks:
                stacks[found[0]].append(found.start())
            elif stack := stacks["([{"[")]}".index(found[0])]]:
                pairs[stack.pop()] = found.end()
        return pairs
