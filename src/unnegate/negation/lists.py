"""The items that stand below a heading such as "Not included:", one to a line."""

import re
from collections.abc import Iterator, Sequence

from unnegate.records import Span

#: The most characters in a heading, which is read again with each item.
_HEADING = 200
#: The most words in an item that has no bullet.
_BARE_ITEM = 6
#: With no colon, only these announce a list. "Not available" says something of the page.
_OPEN_ENDED = re.compile(
    r"\b(?:(?:in|ex)clude[ds]?|allowed|permitted|provided|contains?|denies|without|from)[*_]*$",
    re.IGNORECASE,
)
_BREAK = re.compile(r"[\n\r]")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r")
_COUNTER = re.compile(r"\w+(?!\])|\[.\]")


def ends_in_colon(heading: str) -> bool:
    """Tell whether a line ends in a colon, Markdown's emphasis aside."""
    return heading.rstrip("*_ ").endswith(":")


def items_below(text: str, sentences: Sequence[Span], index: int) -> Iterator[Span]:
    """Yield the first sentence of each item in the list that a sentence heads, if it heads one.

    The items share a kind of bullet. After a colon, short lines with no bullet are items too.
    """
    start, end = sentences[index]
    heading, own = text[start:end], _lead(text, sentences, index)
    colon = ends_in_colon(heading)
    labels = own is not None and ":" not in heading and _OPEN_ENDED.search(heading[-20:])
    if len(heading) > _HEADING or not (colon or labels) or heading.count(":") > 1:
        return
    bullet = _lead(text, sentences, index + 1) if index + 1 < len(sentences) else None
    if bullet is None or "#" in bullet or (bullet == own if bullet.strip() else not colon):
        return
    for at in range(index + 1, len(sentences)):
        lead, item = _lead(text, sentences, at), text[slice(*sentences[at])]
        if lead is not None and _indent(lead) > _indent(bullet):
            continue
        if lead not in (None, bullet) or ends_in_colon(item):
            return
        if lead is None:
            continue
        if not bullet.strip():
            parted = _BLANK_LINE.search(text, sentences[at - 1][1], sentences[at][0])
            if parted or ":" in item or item[-1] in ".!?" or len(item.split()) > _BARE_ITEM:
                return
        yield sentences[at]


def _lead(text: str, sentences: Sequence[Span], index: int) -> str | None:
    """Return the indent and bullet before a sentence, without its number. ``None`` in mid-line."""
    gap = text[sentences[index - 1][1] if index else 0 : sentences[index][0]]
    *above, lead = _BREAK.split(gap)
    return _COUNTER.sub("", lead).rstrip() if above or not index else None


def _indent(lead: str) -> int:
    return len(lead) - len(lead.lstrip())
