"""The languages that Markdown and prompts embed: tags, comments, templates, formulas and scripts.

They pay no heed to paragraphs, so they are found first, and masked for the block parser by
marks of the same length.
"""

import re
from collections import defaultdict
from typing import NamedTuple

from unnegate.documents import names
from unnegate.documents.parts import MAYBE_CODE, QUOTATION, Comment, Skipped
from unnegate.documents.scanning import BLANK, TAG, Scanner
from unnegate.records import Span

#: Markup within a sentence, code within a sentence, a forced line break, the edge of a paragraph,
#: and a block of code.
UNSEEN, NAME, NEWLINE, EDGE, BLOCK = "\x01", "\x02", "\x05", "\x03", "\x04"
#: A template tag that prints nothing itself, and so parts words as a line break does.
CONDITION = re.compile(r"\{%[-+ ]*+(?:(?:end|el|els)?(?:if|for\b|unless)|else|empty)")
_MARGIN = r"^[ \t>]*+(?:(?:[-*+]|\d{1,9}[.)])[ \t]++)*+"
_OPENING = re.compile(
    rf"""(?=[<{{%$\\`]|^)(?:
      {_MARGIN}(?: (?P<fence>`{{3,}}+(?![^\n]*`)|~{{3,}}+) | (?P<colons>:{{3,}}+|/{{3,}}+(?=\s|\Z))
        | (?P<box>(?:!!!|\?\?\?\+?|===[!+]?)[ ]*+(?=[\w"]))
        | (?P<definition>(?:\[(?://|comment)\]:[ ](?:\#|<>)|\*\[[^]\n]++\]:).*+) )
    | ^(?P<script>import[ ]++(?:type[ ]++)?(?:['"{{*]|[\w$]++(?:,[ ]*[{{*]|[ ]++from[ ]++['"]))
        | export[ ]++(?:[{{*]|(?:const|let|var|function|default|async|class|type|interface)\b))
    | (?P<comment><!--|\{{\s*+/\*|\{{\#(?![\w-]++[ }}])|\{{\{{-?[ ]*+(?:/\*|!--)|%%|\{{::comment)
    | (?P<formula>\$\$|\\begin\{{[\w*]++\}}|\\\[(?=\s))
    | (?P<shortcode>\{{\{{[<%]|\{{%) | (?P<brace>\{{)
    | (?P<tag></?{TAG}) | (?P<data><!\[CDATA\[|<\?(?:xml|php|=)|<%|<!DOCTYPE)
    | \\. | (?<!`)(?P<ticks>`++)
        (?:[^\n]|\n(?![ \t>]*+(?:\n|```|~~~))){{1,2000}}?(?<!`)(?P=ticks)(?!`))
    """,
    re.VERBOSE | re.MULTILINE,
)
_CLOSERS = {"<!": "-->", "{#": r"#\}", "%%": "%%", "{:": r"\{:/\w*+\}"}
_CLOSERS |= {"<![": r"\]\]>", "<?": r"\?>", "<%": "%>", "<!D": ">"}
_MATHS = re.compile(r"\\\[|align|equation|eqn|gather|multline|split|array|matrix|cases|math")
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
_IN_SCRIPT = re.compile(r"`[^`]{0,20000}+`|[({\[]|\n(?=[ \t]*+\n)|\Z")
_DIRECTIVE = re.compile(r"[ \t]*+(?:\{(?P<myst>[\w:-]++)\}|\{[^\n}]*+\}|(?P<name>[\w.-]*+))")
_OPTIONS = re.compile(
    r"\n[ \t]*+---\n(?:.++\n)*?[ \t]*+---$|(?:\n([ \t]*+):[\w-]++:.*+(?:\n\1[ \t]++\S.*+)*+)*",
    re.MULTILINE,
)
_NAMES_A_LANGUAGE = re.compile(r"\s(?:code|codelang|lang|language)=")
_WORDS = re.compile(r"\{ ?\w++[.,]? \w")
_BRACE_FOLLOWS = re.compile(r"\s*+-?\}")
_WORD_AND_SPACE = re.compile(r"[A-Za-z] ")
_PUNCTUATED_AS_CODE = re.compile(r"""[={(\[*/;'"]""")
_INDENTED_CONTENT = re.compile(r"(?:[ \t]*+\n)++([ \t]*+)")
_BOX_TITLE = re.compile(r'(?P<kind>[\w-]*+)(?:[\w -]*+"(?P<quoted>.+)"|(?P<bare>.*+))')
_QUOTED = re.compile(r"[ \t]*+>")


class _Tag(NamedTuple):
    name: str
    start: int
    end: int


class Container(NamedTuple):
    """The content of an element or shortcode that holds paragraphs."""

    start: int
    end: int
    is_html: bool
    indents: bool
    """Its first line is set in from its tag, so an indent within it is only layout."""


class Embedded(Scanner):
    """The result of one pass over a text, from ``start`` on.

    In ``plain`` text fences are masked too, and the marks of Markdown's dialects mean nothing.
    """

    def __init__(self, text: str, start: int = 0, plain: bool = False) -> None:
        super().__init__(text)
        self._plain = plain
        self.notes: list[Skipped | Comment] = []
        self.locks: list[tuple[int, int, str]] = []
        self.titles: list[Span] = []
        self.boxes: list[int] = []
        """Where each box opens whose content is indented, as after ``!!! note``."""
        self.containers: list[Container] = []
        self.masks = [(0, start, BLOCK)]
        self._open: dict[str, list[_Tag]] = defaultdict(list)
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
        for start, end, mark in sorted(self.masks):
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
        if self._plain and self.text.startswith("~~~~", start) and self.ends_line(end):
            return None  # A rule, or the line under a title.
        column = self.column(start)
        closing = self.closing_line(start, end, column + 3)
        name = self.match(_DIRECTIVE, end)["myst"]
        if name and names.holds_prose(name):
            if closing:
                self._ends[closing] = start
            return self._directive(start, end, closing)
        if not closing:
            return self._rest(start) if self._plain else None
        if name and not names.holds_code(name) and name not in ("r", "julia", "ojs"):
            self.notes.append(Skipped(start, closing, f"the content of the directive '{name}'"))
        elif self._plain and self.text[start:end] != "```":
            self.notes.append(Skipped(start, closing, MAYBE_CODE))
        elif self._juts_out(start, closing, column):
            return self._skip(start, closing, MAYBE_CODE)
        return self._mask(start, closing, BLOCK) if self._plain else closing

    def _juts_out(self, start: int, end: int, column: int) -> bool:
        """Tell a fence in a list whose lines start further left, which CommonMark cuts short."""
        *lines, last = self.text[start:end].split("\n")[1:]
        is_level = len(last) - len(last.lstrip()) == column
        return is_level and any(line[:column].strip() for line in lines)

    def _colons(self, start: int, end: int) -> int | None:
        opening = self.match(_DIRECTIVE, end)
        name = opening["myst"] or opening["name"] or ""
        closing = self.closing_line(start, end, 40) if name.lower() not in names.NOTES else None
        # With no end, "::: json" is how mkdocstrings names a module.
        if names.holds_code(name) and "." not in name and (closing or opening["myst"]):
            return self._mask(start, closing, BLOCK) if closing else self._rest(start)
        if opening["myst"] and not names.holds_prose(name):
            reason = f"the content of the directive '{name}'"
            return self._skip(start, closing, reason) if closing else self._rest(start)
        return self._directive(start, end, closing)

    def _directive(self, start: int, end: int, closing: int | None) -> int:
        """Mask the first line and the options of a box whose content is prose."""
        opening, line_end = self.match(_DIRECTIVE, end), self.line_end(end)
        name = (opening["myst"] or opening["name"] or "").lower()
        if closing and name in names.LOCKS:
            self.locks.append((start, closing, names.LOCKS[name]))
        if opening["myst"] in names.NOTES and self.text[opening.end() : line_end].strip():
            return self._mask(start, opening.end(), EDGE)
        self.titles.append((opening.end(), line_end))
        end = self.match(_OPTIONS, line_end).end() if opening["myst"] else line_end
        return self._mask(start, end, EDGE)

    def _box(self, start: int, end: int) -> int | None:
        line_end = self.line_end(end)
        title = self.match(_BOX_TITLE, end)
        if self.text[start] == "=" and not title["quoted"]:
            return None
        self.boxes.append(start)
        self.titles.append(title.span("quoted" if title["quoted"] else "bare"))
        if title["kind"] in ("quote", "cite"):
            indent = self.column(start) + 1
            body = re.compile(rf"(?:\n[ \t]*+(?=\n)|\n(?:\t|[ ]{{{indent}}}).*+)*+")
            self.locks.append((start, self.match(body, line_end).end(), QUOTATION))
        return self._mask(start, line_end, EDGE)

    def _definition(self, start: int, end: int) -> int:
        self.notes.append(Comment(start, end))
        return self._mask(start, end, EDGE)

    def _script(self, start: int, end: int) -> int | None:
        """An MDX import or export runs to the first empty line outside its brackets."""
        if not _PUNCTUATED_AS_CODE.search(self.text, start, self.line_end(end)):
            return None  # A wrapped line of prose may start with "export default settings".
        end = start
        while (found := _IN_SCRIPT.search(self.text, end)) and found[0].strip():
            end = self.brackets.get(found.start(), found.end())
        end = found.start() if found else end
        return self._skip(start, end, MAYBE_CODE) if self._plain else self._mask(start, end, BLOCK)

    def _comment(self, start: int, end: int) -> int | None:
        closer = _CLOSERS.get(self.text[start : start + 2], r"(?:\*/|--)\s*+-?\}\}?")
        closing = self.find(closer, end)
        stars = self.find(r"\*/", end) if self.text.endswith("/*", start, end) else None
        if stars and not _BRACE_FOLLOWS.match(self.text, stars):
            return self._brace(start, end)  # An expression that starts with a comment.
        if not closing:
            return self._rest(start) if self.starts_line(start) else None
        self.notes.append(Comment(start, closing))
        if closer == "%%" and not self.starts_line(start) and self.spreads(start, closing):
            return self._skip(start, closing, "text between %% marks, which may be a comment")
        return self._hide(start, closing, UNSEEN, EDGE)

    def _data(self, start: int, end: int) -> int | None:
        opening = self.text[start : start + 3]
        closing = self.find(_CLOSERS.get(opening) or _CLOSERS[opening[:2]], end)
        if closing and opening == "<![":
            return self._skip(start, closing, "a CDATA section")
        if closing and opening in ("<%#", "<%-"):
            self.notes.append(Comment(start, closing))
        return closing and self._hide(start, closing)

    def _formula(self, start: int, end: int) -> int | None:
        opening = self.text[start:end]
        if opening == "$$":
            found = _DOLLARS.match(self.text, start)
            return found and self._hide(start, found.end())
        closer = r"\]" if opening == r"\[" else opening.replace("begin", "end", 1)
        closing = self.find(re.escape(closer), end)
        in_sentence = not (self.starts_line(start) or self.ends_line(end))
        if not closing or (in_sentence and self.spreads(start, closing)):
            return None
        if not _MATHS.search(opening):
            return self._skip(start, closing, "a LaTeX environment")
        return self._hide(start, closing)

    def _brace(self, start: int, end: int) -> int | None:
        closing = self.brackets.get(start)
        if not closing or (not self.starts_line(start) and self.spreads(start, closing)):
            return None
        if self.text.find("\n", start, closing) >= 0 or _WORDS.match(self.text, start):
            return self._skip(start, closing, "text in braces")
        return self._mask(start, closing, NAME)

    def _shortcode(self, start: int, end: int) -> int | None:
        """Hugo's ``{{< name >}}`` and ``{{% name %}}``, and ``{% name %}`` of Liquid and Jinja."""
        found = _SHORTCODE.match(self.text, start)
        if not found:
            return None
        name, end, opening = found["name"], found.end(), self.text[start : start + 3]
        if end in self._ends:
            return self._mask(start, end, EDGE)
        closer = self.closers.get(start)
        closing = _SHORTCODE.match(self.text, closer) if closer else None
        mark = NEWLINE if CONDITION.match(found[0]) else NAME
        if not closing:
            return self._hide(start, end, mark, EDGE)
        if name == "comment":
            self.notes.append(Comment(start, closing.end()))
            return self._hide(start, closing.end(), UNSEEN, EDGE)
        if names.is_code(name):
            return self._hide(start, closing.end())
        # In some themes of Hugo, a {{< tab >}} holds code unless it says otherwise.
        in_doubt = names.hints_at_code(name) or bool(_NAMES_A_LANGUAGE.search(found[0]))
        in_doubt = in_doubt or (opening, name) == ("{{<", "tab")
        if not in_doubt and (names.holds_prose(name) or opening == "{{%"):
            self._ends[closing.end()] = start
            self._contain(_Tag(name, start, end), closing.end())
            return self._mask(start, end, EDGE)
        if in_doubt or opening == "{{<" or name in ("capture", "set", "filter"):
            return self._skip(start, closing.end(), f"the content of the shortcode '{name}'")
        return self._hide(start, end, mark, EDGE)

    def _tag(self, start: int, end: int) -> int | None:
        name = self.text[start:end].lstrip("</")
        tag_end = self.tag_end(end, is_component=name[0].isupper() and self.starts_line(start))
        if tag_end is None:
            return None
        tag, opened = _Tag(name, start, tag_end), self._open[name.lower()]
        if self.text[start + 1] == "/":
            self._paired(opened.pop(), tag) if opened else self._unpaired(tag)
        elif self.text[tag_end - 2] == "/" or name.lower() in ("br", "img", "hr", "wbr"):
            self._unpaired(tag)
        elif closing := self._unread(tag):
            return closing
        else:
            opened.append(tag)
        return tag_end

    def _unread(self, tag: _Tag) -> int | None:
        """Mask an element that holds code or data, and return where it ends."""
        name, start, end = tag
        marked = names.marks_code(self.text[start:end])
        if not (marked or names.holds_code(name) or names.holds_sample(name)):
            return None
        closer = self.closers.get(start)
        closing = closer and self.tag_end(closer + 2)
        if not closing:
            is_raw = name.lower() in ("pre", "script", "style")
            return self._rest(start) if is_raw and self.starts_line(start) else None
        # A sentence may only speak of a tag: "Put it in <code> tags."
        after_word = _WORD_AND_SPACE.fullmatch(self.text, start - 2, start)
        is_spoken_of = after_word and self.text[end] == " "
        if is_spoken_of and self.spreads(start, closing):
            return None
        # A prompt's <style> holds advice on writing, and no CSS.
        is_advice = name == "style" and "{" not in self.text[end:closing]
        if names.is_code(name) and not (is_spoken_of or is_advice):
            return self._hide(start, closing)
        return self._skip(start, closing, f"the content of <{name}>, which may be code or data")

    def _paired(self, opening: _Tag, closing: _Tag) -> None:
        name = opening.name.lower()
        before = self.text[opening.start - 1 : opening.start] == ">"
        after = self.text.startswith("<", closing.end)
        whole = (before or self.starts_line(opening.start)) and (
            after or self.ends_line(closing.end)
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
        source = self.text[tag.start : tag.end]
        lock = names.lock_of(name, source)
        if lock and source[1] != "/" and name != "title":
            end = self.find(BLANK, tag.end) if name != "blockquote" else None
            self.locks.append((tag.end, end or len(self.text), lock))

    def _contain(self, opening: _Tag, end: int) -> None:
        known = opening.name in names.BLOCK or opening.name in names.INLINE
        content = _INDENTED_CONTENT.match(self.text, opening.end)
        indents = content is not None and len(content[1].expandtabs(4)) > self.column(opening.start)
        self.containers.append(Container(opening.end, end, known, indents))
        if lock := names.lock_of(opening.name.lower(), self.text[opening.start : opening.end]):
            self.locks.append((opening.end, end, lock))

    def _mask(self, start: int, end: int, mark: str) -> int:
        self.masks.append((start, end, mark))
        return end

    def _hide(self, start: int, end: int, inline: str = NAME, alone: str = BLOCK) -> int:
        """Mask what is part of a sentence in one way, and what stands alone in another."""
        if self.spreads(start, end):
            return self._mask(start, end, BLOCK)
        return self._mask(start, end, alone if self.alone(start, end) else inline)

    def _skip(self, start: int, end: int, reason: str) -> int:
        self.notes.append(Skipped(start, end, reason))
        return self._hide(start, end)

    def _rest(self, start: int) -> int:
        self.notes.append(Skipped(start, len(self.text), "all after a mark that is never closed"))
        return self._mask(start, len(self.text), BLOCK)
