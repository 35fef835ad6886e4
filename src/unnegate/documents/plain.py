"""Plain text as paragraphs, each small enough to work on at once."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from unnegate.records import Span

Splitter = Callable[[str], Sequence[Span]]
#: The most characters in one record of a text file. A longer paragraph becomes several.
MAX_PARAGRAPH = 50_000
#: This much always follows a cut, so that the rest of an over-long sentence is over-long too.
_MARGIN = 5_000
SENTENCE_END = re.compile(r"""[.!?…]["'”’»)\]]{0,3}\s*$""")


def paragraphs(
    pieces: Iterable[str | None], split: Splitter, by_line: bool = False
) -> Iterator[str]:
    """Yield the text between blank lines, or each line, with ``\\n`` for every line end.

    ``None`` among the pieces is a pause in a pipe, which ends a paragraph after a sentence.
    """
    held: list[str] = []
    size, line_start = 0, True
    for piece in pieces:
        if piece is None:
            finished = bool(held) and line_start and bool(SENTENCE_END.search(held[-1]))
        else:
            line_end = piece.endswith(("\r", "\n"))
            line = piece.rstrip() if line_end else piece
            blank = line_start and not line.strip()
            if not blank:
                held.append(line + "\n" * line_end)
                size += len(held[-1])
            finished, line_start = blank or (by_line and line_end), line_end
        if finished:
            yield from _trimmed(cut("".join(held), split))
            held, size = [], 0
        elif size > MAX_PARAGRAPH:
            *ready, rest = cut("".join(held), split)
            yield from _trimmed(ready)
            held, size = [rest], len(rest)
    yield from _trimmed(cut("".join(held), split))


def cut(text: str, split: Splitter) -> Iterator[str]:
    """Yield a text in pieces of at most ``MAX_PARAGRAPH``, cut between sentences if it has any."""
    start = 0
    while len(text) - start > MAX_PARAGRAPH:
        window = text[start : start + MAX_PARAGRAPH - _MARGIN]
        starts = [first for first, _ in split(window)[1:]]
        size = starts[-1] if starts else window.rfind(" ", _MARGIN) + 1 or len(window)
        yield text[start : start + size]
        start += size
    yield text[start:]


def _trimmed(texts: Iterable[str]) -> Iterator[str]:
    return filter(None, map(str.strip, texts))
