"""The generator's output: the changed words, between unchanged ones that show where they stand.

A model that writes on into the rest of the sentence makes its words fit it, and stopping once it
has rejoined the sentence takes a third of the tokens. ``[`` and ``]`` are the sentence's ends.
"""

from itertools import takewhile

from unnegate.records import Span

_LEAD, _TRAIL = 2, 3


def write_window(text: str, cue: Span, edited: str) -> str | None:
    """Return the window that turns one text into the other, if the change holds the cue."""
    old, new = text.split(), edited.split()
    at = _word_at(text, cue)
    same_start = _shared(old, new)
    same_end = _shared(old[:at:-1], new[same_start:][::-1])
    if same_start > at:
        return None
    # Wider, where the unchanged words stand twice in the sentence.
    for extra in range(len(old)):
        start, spare = same_start - _LEAD - extra, same_end - _TRAIL - extra
        words = new[max(start, 0) : len(new) - max(spare, 0)]
        window = " ".join(["["] * (start < 0) + words + ["]"] * (spare < 0))
        if read_window(text, cue, window) == edited:
            return window
    return None


def read_window(text: str, cue: Span, window: str) -> str | None:
    """Return the edited text, or ``None`` if the window does not rejoin it round the cue."""
    old, new, at = text.split(), window.split(), _word_at(text, cue)
    starts = [n for n in range(at - _LEAD + 1) if old[n : n + _LEAD] == new[:_LEAD]]
    ends = [n for n in range(at + 1 + _TRAIL, len(old) + 1) if old[n - _TRAIL : n] == new[-_TRAIL:]]
    if new[:1] == ["["]:
        starts, new = [0], new[1:]
    if new[-1:] == ["]"]:
        ends, new = [len(old)], new[:-1]
    if not (starts and ends and new) or {*"[]*|"} & {*"".join(new)}:
        return None
    return " ".join(old[: starts[-1]] + new + old[ends[0] :])


def _shared(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(str.__eq__, old, new)))


def _word_at(text: str, cue: Span) -> int:
    return text.count(" ", 0, cue[0])
