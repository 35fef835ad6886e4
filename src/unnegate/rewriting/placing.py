"""Placing an edit of a sentence in the source that holds it, character by character."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from unnegate.records import Span

NEW = -1
_EARLIER = "an earlier edit"
_PLAIN_WORDS = re.compile(r"""(?:[^\W_]|[\s'’,;.?!-])*""")
#: In plain text these are no markup, but they may be to whoever reads it.
_SYMBOL = re.compile(r"[][(){}<>*_~=#|\\]")


class Char(NamedTuple):
    """One character of prose."""

    text: str
    source: str
    """How the document writes it: a line break has its indent, an ampersand may be ``&amp;``."""
    offset: int
    """Where ``source`` starts in the document, or ``NEW``."""
    markup: str = ""
    """The unseen markup just before it, such as ``**`` or the target of a link."""
    lock: str | None = None
    """Why it must stay as it is."""


class Refusal(Exception):
    """An edit cannot be made without harm. The message says why."""


def text_of(chars: Sequence[Char]) -> str:
    """Return what a reader sees."""
    return "".join(char.text for char in chars)


class Placed(NamedTuple):
    """A sentence after an edit, and the source that takes the place of ``span`` to make it."""

    chars: list[Char]
    span: Span
    source: str


def edit(chars: list[Char], edited: str, changes: Sequence[tuple[Span, Span]]) -> Placed:
    """Replace a sentence's changed words, and keep all its markup and line breaks.

    ``changes`` pairs spans of the sentence with spans of ``edited``. The last of ``chars`` is
    the one after the sentence, which holds any closing markup.
    """
    text, result = text_of(chars[:-1]), list(chars)
    for old, new in reversed(changes):
        start, end, words = _exactly(text, old, edited, new)
        _splice(result, start, end, words)
    if text_of(result[:-1]).split() != edited.split():
        raise Refusal("the edit changes the spacing")
    # At the start of a line, "-", "#" or "1990." would open a list or a heading.
    openers = {char.offset for char in _line_openers(chars)}
    if any(c.offset not in openers and not c.text.isalpha() for c in _line_openers(result)):
        raise Refusal("the edit would move a number or symbol to the start of a line")
    return _difference(chars, result)


def _difference(old: list[Char], new: list[Char]) -> Placed:
    """Find the whole words that differ in the source, and lock them against later edits."""
    start, kept = 0, 1
    while start < min(len(old), len(new)) - 1 and old[start] == new[start]:
        start += 1
    while start + kept < min(len(old), len(new)) and old[-kept - 1] == new[-kept - 1]:
        kept += 1
    if old[-1] != new[-1] or old == new:
        raise Refusal("the edit crosses inline markup" if old != new else "no rewrite was found")

    def ragged(side: int) -> bool:
        texts = (text_of(each[start : len(each) - kept]) for each in (old, new))
        return any(not text or text[side].isspace() for text in texts)

    def free(char: Char) -> bool:
        return not (char.lock or char.markup)

    while kept > 1 and free(old[-kept]) and (ragged(-1) or _joined(old, len(old) - kept)):
        kept -= 1
    while start and free(old[start - 1]) and not old[start].markup:
        if not (ragged(0) or _joined(old, start)):
            break
        start -= 1
    was, now = old[start : len(old) - kept], new[start : len(new) - kept]
    if not was or any(char.lock == _EARLIER for char in was):
        raise Refusal(f"the edit reaches into {_EARLIER}")
    source = "".join(char.markup + char.source for char in now)
    lead = was[0].markup if source.startswith(was[0].markup) else ""
    span = was[0].offset - len(was[0].markup) + len(lead), was[-1].offset + len(was[-1].source)
    new[start : len(new) - kept] = [char._replace(lock=_EARLIER) for char in now]
    return Placed(new, span, source.removeprefix(lead))


def _joined(chars: list[Char], index: int) -> bool:
    return chars[index - 1].text.isalnum() and chars[index].text.isalnum()


def _exactly(text: str, old: Span, edited: str, new: Span) -> tuple[int, int, str]:
    """Return a change of words as a change of characters, with just the spaces that differ."""
    (start, end), (new_start, new_end) = _with_spaces(text, old), _with_spaces(edited, new)
    words = re.sub(r"\s+", " ", edited[new_start:new_end])
    if words.endswith(" ") and (kept := text[start:end].rstrip()) != text[start:end]:
        end, words = start + len(kept), words[:-1]
    if words.startswith(" ") and (kept := text[start:end].lstrip()) != text[start:end]:
        start, words = end - len(kept), words[1:]
    return start, end, words


def _with_spaces(text: str, span: Span) -> Span:
    return len(text[: span[0]].rstrip()), len(text) - len(text[span[1] :].lstrip())


def _splice(chars: list[Char], start: int, end: int, words: str) -> None:
    if 0 < start == end == len(chars) - 1:
        # Words added at the very end stay inside any closing markup.
        start, words = start - 1, chars[start - 1].text + words
    old, following = chars[start:end], chars[end]
    if reason := next((char.lock for char in old if char.lock), None):
        raise Refusal(f"the edit reaches into {reason}")
    if not old and start and following.lock and chars[start - 1].lock:
        raise Refusal(f"the edit reaches into {following.lock}")
    if not _PLAIN_WORDS.fullmatch(words):
        raise Refusal("the edit adds characters that could be read as markup")
    if _disturbs_markup(old, words, following) or _SYMBOL.search(text_of(old)):
        raise Refusal("the edit crosses inline markup")
    # A file that writes a curly apostrophe as an entity or an escape may be unable to hold one.
    spelling = {char.text: char.source for char in chars if not char.text.isascii()}
    new = [Char(each, spelling.get(each) or each, NEW, lock=_EARLIER) for each in words]
    if old and new:
        new[0] = new[0]._replace(markup=old[0].markup)
    elif new:
        new[0], chars[end] = new[0]._replace(markup=following.markup), following._replace(markup="")
    chars[start:end] = new
    # Each line break moves to a space: one among the new words, or else one beside them.
    places = [*range(start, start + len(new)), start + len(new), start - 1]
    spaces = [at for at in places if 0 <= at < len(chars) - 1 and chars[at].source == " "]
    breaks = [(at, char) for at, char in enumerate(old, start) if char.text == "\n"]
    for was, char in breaks:
        if not spaces:
            raise Refusal("the edit would remove a line break")
        at = min(spaces, key=lambda place: abs(place - was))
        spaces.remove(at)
        chars[at] = char._replace(markup=chars[at].markup)


def _disturbs_markup(old: list[Char], words: str, following: Char) -> bool:
    """An edit may lie inside markup, as in ``**not safe**``, if a word stays at each edge."""
    if not old:
        return bool(following.markup) and not (following.text.isspace() and words[:1] == " ")

    def kind(text: str) -> tuple[bool, bool]:
        return text.isalnum(), text.isspace()

    return (
        any(char.markup for char in old[1:])
        or (bool(old[0].markup) and (not words or kind(old[0].text) != kind(words[0])))
        or (bool(following.markup) and kind(old[-1].text) != kind(words[-1:] or old[-1].text))
    )


def _line_openers(chars: list[Char]) -> list[Char]:
    pairs = zip(["\n", *(char.text for char in chars)], chars[:-1], strict=False)
    return [char for previous, char in pairs if previous == "\n"]
