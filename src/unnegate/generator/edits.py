"""Finding the words that a rewrite changed."""

import re
from difflib import SequenceMatcher

from unnegate.records import Span

#: Changes with fewer unchanged words than this between them are one edit.
GAP = 4


def changes(text: str, edited: str, gap: int = GAP) -> list[tuple[Span, Span]]:
    """Return the runs of whole words that differ, as (span in text, span in edited)."""
    old, new = (list(re.finditer(r"\w+(?:['’-]\w+)*|\S", each)) for each in (text, edited))
    matcher = SequenceMatcher(None, [m[0] for m in old], [m[0] for m in new], autojunk=False)
    runs: list[list[int]] = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        if runs and start - runs[-1][1] < gap:
            runs[-1][1::2] = end, new_end
        else:
            runs.append([start, end, new_start, new_end])
    return [(_span(old, *run[:2]), _span(new, *run[2:])) for run in runs]


def _span(words: list[re.Match[str]], start: int, end: int) -> Span:
    if start < end:
        return words[start].start(), words[end - 1].end()
    place = words[start - 1].end() if start else 0
    return place, place
