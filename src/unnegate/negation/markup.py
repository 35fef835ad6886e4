"""HTML tags and entities inside a text, as in the cells of a scraped table."""

import html
import re
from collections.abc import Sequence

_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s<>"']+))*\s*/?>"""
_INLINE_TAG = (
    r"</?(?:a|abbr|b|big|cite|em|font|i|img|ins|mark|q|small|span|strong|sub|sup|u|wbr)"
    + _ATTRIBUTES
)
_BLOCK_TAG = (
    r"</?(?:article|blockquote|body|br|d[dlt]|div|h[1-6r]|html|li|[ou]l|p|section|table|tbody"
    rf"|t[dhr]|thead){_ATTRIBUTES}"
)
#: Scraping often escapes twice: "&amp;#39;".
_ENTITY = re.compile(r"&(?:amp;)?(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,8});", re.IGNORECASE)
_MARKUP = re.compile(
    rf"(?P<code>`[^`\n]{{1,200}}`)|(?P<inline>{_INLINE_TAG})|(?P<item><li{_ATTRIBUTES})"
    rf"|(?P<block>{_BLOCK_TAG})|{_ENTITY.pattern}",
    re.IGNORECASE,
)
_SHOWN: dict[str | None, str] = {"inline": "", "item": "\n\n• ", "block": "\n\n"}
_TAGS = re.compile(rf"(?:{_INLINE_TAG})*", re.IGNORECASE)


class Plain:
    """A text as a browser shows it, and the way back to the user's own characters."""

    def __init__(self, source: str) -> None:
        self.source = self.text = source
        self.origins: Sequence[int] = range(len(source))
        if ("<" in source or "&" in source) and _MARKUP.search(source):
            self._strip()

    def _strip(self) -> None:
        pieces: list[str] = []
        origins: list[int] = []
        done = 0
        for match in _MARKUP.finditer(self.source):
            shown = _SHOWN.get(match.lastgroup, _character(match[0]))
            if len(shown) > 1 and match.lastgroup not in _SHOWN:  # code, or no entity after all
                continue
            pieces += self.source[done : match.start()], shown
            origins += [*range(done, match.start()), *[match.start()] * len(shown)]
            done = match.end()
        self.text = "".join(pieces) + self.source[done:]
        self.origins = [*origins, *range(done, len(self.source))]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Return where a stretch of the plain text stands in the source."""
        return self.origins[start], character_end(self.source, self.origins[end - 1])

    def span_with_tags(self, start: int, end: int) -> tuple[int, int]:
        """The same, with the inline tags that touch it, so that "<b>Not</b>" stays a pair."""
        first, last = self.span(start, end)
        if self.text is self.source:
            return first, last
        gap = character_end(self.source, self.origins[start - 1]) if start else 0
        opening = self.source.find("<", gap + 1, first) if self.source[gap] != "<" else gap
        while 0 <= opening < first and not _TAGS.fullmatch(self.source, opening, first):
            opening = self.source.find("<", opening + 1, first)
        closing = _TAGS.match(self.source, last)
        return opening if 0 <= opening < first else first, closing.end() if closing else last


def _character(entity: str) -> str:
    return html.unescape(html.unescape(entity))


def character_end(source: str, start: int) -> int:
    """Return the end of the character at ``start``, which may be written as an entity."""
    entity = _ENTITY.match(source, start) if source[start] == "&" else None
    return entity.end() if entity and len(_character(entity[0])) == 1 else start + 1
