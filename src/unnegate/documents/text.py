"""Plain text, in which only an empty line has a meaning.

What is plainly something else is still kept from harm: tags, placeholders, fenced or indented
code, and the quoted lines of an email.
"""

import re
from collections.abc import Iterator

from unnegate.documents import inline
from unnegate.documents.embedded import NAME, NEWLINE, UNSEEN, Embedded
from unnegate.documents.paragraphs import Paragraphs
from unnegate.documents.parts import MAYBE_CODE, QUOTATION, Part, Passage, Skipped

#: A backtick before a word opens a quotation, as in `this', and closes no code.
_INLINE = inline.syntax(
    rf"""
      (?P<hard>{NEWLINE}++) | (?P<soft>{inline.SOFT}[ \t>]*+) | (?P<unseen>{UNSEEN}++)
    | (?P<code>{NAME}++ | {inline.TICKS}(?!\w) | {inline.NAMES}
        | (?<=\])\([^()\s]{{1,2000}}+\) | %(?:\(\w++\))?[sd]\b | \$[a-z_]\w*+)
    | (?P<strike>~~)
    """
)
_ITEM = r"(?:[-*+•]|\d{1,2}[.)])[ \t]"
_LINE = r"[^\S\n]*+\S.*+"
#: A paragraph ends at an empty line, at the next item of a list, and where quoting starts.
_PARAGRAPH = re.compile(
    rf"""^(?P<indent>[^\S\n]*+)(?: (?P<quote>>.*+(?:\n[ \t]*+>.*+)*+)
        | (?P<item>{_ITEM})?[^\S\n]*+\S.*+(?:(?<!::)\n(?![ \t]*+(?:>|{_ITEM})){_LINE})*+ )""",
    re.VERBOSE | re.MULTILINE,
)
_OPENS_CODE = re.compile(r"::\s*+\Z|\A\s*+\.\. [\w:-]*(?:code|highlight|math|raw)[\w-]*+::")
_LIST_FOLLOWS = re.compile(rf"\s*+{_ITEM}")


def parts(text: str) -> Iterator[Part]:
    """Yield each paragraph and list item."""
    paragraphs = Paragraphs(Embedded(text, plain=True), _INLINE)
    yield from paragraphs.asides()
    masked, done = paragraphs.masked, 0
    while found := _PARAGRAPH.search(masked, done):
        start, done = max(found.end("indent"), found.end("item")), found.end()
        like = Passage((), found["quote"] and QUOTATION, runs_on=_follows(masked, done))
        indented = not (found["item"] or start in paragraphs.in_element) and all(
            line.startswith(("    ", "\t")) for line in found[0].split("\n")
        )
        yield from paragraphs.read(start, done, like, indented)
        if _OPENS_CODE.search(found[0]):
            depth = len(found["indent"] + (found["item"] or "")) + 1
            block = re.compile(rf"(?:\s*\n(?:\t|[ ]{{{depth}}}).*+)++").match(masked, done)
            if block:
                done = block.end()
                yield Skipped(done - len(block[0].lstrip()), done, MAYBE_CODE)


def _follows(masked: str, end: int) -> bool:
    """Tell whether a list starts after the paragraph that ends here."""
    line = masked[masked.rfind("\n", 0, end) + 1 : end]
    return bool(_LIST_FOLLOWS.match(masked, end)) and not _LIST_FOLLOWS.match(line)
