"""Finding direct quotations, whose words belong to someone else."""

import re
from collections.abc import Iterator

from unnegate.records import Span

_DOUBLE = re.compile(r"""["“”„«»]|``|''""")
# An apostrophe inside a word, or for lost letters as in 'tis and the '90s, is no quotation mark.
_SINGLE = re.compile(
    r"(?P<opens>(?<![\w.,!?)\]'’`])['‘`]"
    r"(?!(?:\d\ds?|t[iw]a?s|em|til|n|s|re|ve|ll|d|m)\b)(?=[^\s'`]))"
    r"|(?<![\s'])['’](?![\w'])"
)


def quotations(text: str) -> list[Span]:
    """Return the quoted spans of a paragraph, erring on the side of more.

    A quotation that never closes ends past the text, and one that never opened starts at -1.
    """
    return [*_double(text), *_single(text)]


def _double(text: str) -> Iterator[Span]:
    depth, start = 0, -1
    for mark in _DOUBLE.finditer(text):
        before, after = (
            text[mark.start() - 1 : mark.start()] or " ",
            text[mark.end() : mark.end() + 1] or " ",
        )
        if mark[0] in ("„", "«", "``") or (mark[0] == "“" and before.isspace()):
            opens = True
        elif mark[0] in "”»":
            opens = False
        elif before.isspace() and after.isspace():
            opens = not depth
        else:
            opens = before.isspace() or (not depth and not after.isspace() and after not in ".,;:)")
        if opens:
            start, depth = start if depth else mark.start(), depth + 1
        elif depth == 1 or not (depth or before.isdigit()):  # A 12" record quotes nothing.
            yield start, mark.end()
            start, depth = -1, 0
        elif depth:
            depth -= 1
    if depth:
        yield start, len(text) + 1


def _single(text: str) -> Iterator[Span]:
    # The first closing mark may be a possessive, as in 'the boys' ball', so a quotation runs
    # to the last one before the next opens.
    start = end = None
    for mark in _SINGLE.finditer(text):
        if not mark["opens"]:
            if start is not None:
                end = mark.end()
            elif text[mark.start() - 1 : mark.start()] in (".", ",", "!", "?"):
                start, end = -1, mark.end()
        elif start is None or end is not None:
            if start is not None and end is not None:
                yield start, end
            start, end = mark.start(), None
    if start is not None:
        yield start, end or len(text) + 1
