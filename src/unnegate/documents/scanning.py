"""Where a mark closes, and where it stands in its line, without going over the text each time."""

import re
from collections import defaultdict
from functools import cached_property

TAG = r"[A-Za-z][\w.-]*+(?::[A-Za-z][\w.-]*+)?(?=[\s>]|/>)"
BLANK = r"\n[ \t>]*+\n"
_NAMED = re.compile(rf"<(/?)({TAG})|\{{(?:\{{[<%]|%[-+]?)\s*+(/\s*+|end)?([\w./-]++)")
_IN_TAG = re.compile(r"""=\s*+(?:"[^"]{0,5000}+"|'[^']{0,5000}+')|[{<>]|\n[ \t]*+\n""")
_LINE_START = re.compile(r"(?:\A|\n)[ \t>]*+\Z")
_LINE_END = re.compile(r"[ \t]*+(?:\n|\Z)")
_REST_OF_LINE = re.compile(".*+")


class Scanner:
    """Answers questions about the offsets of one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._last: dict[str, tuple[int, re.Match[str] | None]] = {}

    def match(self, pattern: re.Pattern[str], start: int) -> re.Match[str]:
        """Match a pattern that may be empty."""
        return next(pattern.finditer(self.text, start))

    def find(self, pattern: str, start: int) -> int | None:
        """Return where the next match ends. The last search for a pattern is used if it holds."""
        since, found = self._last.get(pattern, (start + 1, None))
        if start < since or (found and found.start() < start):
            found = re.compile(pattern, re.MULTILINE).search(self.text, start)
            self._last[pattern] = start, found
        return found and found.end()

    def spreads(self, start: int, end: int) -> bool:
        """Tell whether a stretch holds an empty line."""
        blank = self.find(BLANK, start)
        return blank is not None and blank <= end

    def alone(self, start: int, end: int) -> bool:
        """Tell whether a stretch has its lines to itself."""
        return self.starts_line(start) and self.ends_line(end)

    def starts_line(self, start: int) -> bool:
        """Tell whether only an indent or the marks of a quotation come before an offset."""
        return bool(_LINE_START.search(self.text, max(start - 80, 0), start))

    def ends_line(self, end: int) -> bool:
        """Tell whether only space comes after an offset."""
        return bool(_LINE_END.match(self.text, end))

    def column(self, start: int) -> int:
        """Return how many characters of its line come before an offset."""
        return start - self.text.rfind("\n", 0, start) - 1

    def line_end(self, start: int) -> int:
        """Return where the line of an offset ends."""
        return self.match(_REST_OF_LINE, start).end()

    def closing_line(self, start: int, end: int, indent: int) -> int | None:
        """Return where the fence ends that opens with the marks ``text[start:end]``."""
        mark = re.escape(self.text[start])
        pattern = rf"^[ \t>]{{0,{indent}}}{mark}{{{end - start},}}+(?=[ \t]*+$)"
        return self.find(pattern, self.line_end(end))

    def tag_end(self, start: int, is_component: bool = False) -> int | None:
        """Return where a tag ends. Only that of a component may hold an empty line."""
        while found := _IN_TAG.search(self.text, start):
            if found[0] == ">":
                return found.end()
            if found[0][0] not in ("={\n" if is_component else "={"):
                break
            start = self.brackets.get(found.start(), found.end())
        return None

    @cached_property
    def closers(self) -> dict[int, int]:
        """Where the closing mark of each element and shortcode starts."""
        closers: dict[int, int] = {}
        stacks: dict[str, list[int]] = defaultdict(list)
        for found in _NAMED.finditer(self.text):
            stack = stacks[found[0][0] + (found[2] or found[4]).lower()]
            if not (found[1] or found[3]):
                stack.append(found.start())
            elif stack:
                closers[stack.pop()] = found.start()
        return closers

    @cached_property
    def brackets(self) -> dict[int, int]:
        """Where each bracket is closed."""
        pairs: dict[int, int] = {}
        stacks: dict[str, list[int]] = {"(": [], "[": [], "{": []}
        for found in re.finditer(r"[][(){}]", self.text):
            if found[0] in stacks:
                stacks[found[0]].append(found.start())
            elif stack := stacks["([{"[")]}".index(found[0])]]:
                pairs[stack.pop()] = found.end()
        return pairs
