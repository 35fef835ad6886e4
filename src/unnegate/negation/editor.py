"""Changing some words of a sentence while every other character stays."""

import re
from collections.abc import Iterable, Iterator, Sequence

from unnegate.negation.inflection import article
from unnegate.negation.tree import Sentence, Word
from unnegate.records import BLANK

_EMPHASIS = re.compile(r"[*_]+$|<(\w+)[^<>]*>$")


class Editor:
    """Collects changes to a sentence, and mends the spaces, capitals and articles round them."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._new: dict[Word, str] = {}
        self._before: dict[Word, str] = {}
        self._after: dict[Word, str] = {}

    def replace(self, word: Word, text: str) -> None:
        """Put lower-case ``text`` in a word's place, in that word's case."""
        self._new[word] = self._cased(text, word)

    def delete(self, words: Iterable[Word]) -> None:
        self._new.update(dict.fromkeys(words, ""))

    def insert_before(self, word: Word, text: str) -> None:
        self._before[word] = self._cased(text)

    def insert_after(self, word: Word, text: str) -> None:
        self._after[word] = " ".join(filter(None, (self._after.get(word), self._cased(text))))

    def is_changed(self, word: Word) -> bool:
        return word in self._new

    def is_deleted(self, word: Word) -> bool:
        return self._new.get(word) == ""

    def render(self, blank: Sequence[Word] = ()) -> str:
        """Return the changed sentence, with one blank in place of the adjacent words ``blank``."""
        pieces: list[str] = []
        removed: Word | None = None
        gap = ""
        for space, word, new in self._pieces(blank):
            if not removed:
                gap = space
            elif space or new:
                gap = _close_gap(gap, space, removed)
            if not new or (removed and new == "," and removed.previous.norm in ("", ",")):
                removed = removed or word
                continue
            if removed and new in (".", "?", "!") and pieces[-1:] == [","]:
                del pieces[-2:]
            if removed and _passes_capital(removed):
                new = _capitalised(new)
            if removed and pieces and pieces[-1] != BLANK and _follows_article(removed):
                pieces[-1] = pieces[-1][0] + self._cased(article(new)[1:])
            pieces += gap, new
            removed = None
        tail = self.sentence.text[self.sentence.words[-1].end :]
        return "".join(pieces) + (_close_gap(gap, tail, removed) if removed else tail)

    def _pieces(self, blank: Sequence[Word]) -> Iterator[tuple[str, Word, str]]:
        """Yield each word's gap from the one before, the word, and its new text."""
        text, words = self.sentence.text, self.sentence.words
        if blank:
            words = words[: blank[0].i + 1] + words[blank[-1].i + 1 :]
        for word in words:
            new, last = self._new.get(word, word.text), word
            if blank and word is blank[0]:
                new, last = BLANK, blank[-1]
            if word in self._before or last in self._after:
                new = " ".join(filter(None, (self._before.get(word), new, self._after.get(last))))
            yield text[word.previous.end : word.start], word, new

    def _cased(self, text: str, model: Word | None = None) -> str:
        if self.sentence.is_shouted or (model and len(model.text) > 1 and model.text.isupper()):
            return text.upper()
        return _capitalised(text) if model and model.text[:1].isupper() else text


def _capitalised(text: str) -> str:
    """A word such as "iPhones" keeps its own spelling."""
    return text if text[1:2].isupper() else text[:1].upper() + text[1:]


def _passes_capital(removed: Word) -> bool:
    """The capital of "Don't" opens a sentence, and those of "so, DO NOT" only stress it."""
    opens = removed.previous.is_punct and (removed.previous.norm != "," or removed.text.istitle())
    return opens and removed.text[0].isupper()


def _follows_article(removed: Word) -> bool:
    """Tell "a not unusual case" from "Plan A does not apply"."""
    before = removed.previous
    return before.norm in ("a", "an") and before.dep == "det" and removed.norm in ("not", "never")


def _close_gap(left: str, right: str, removed: Word) -> str:
    """Return one gap for those on either side of removed words."""
    while marks := _EMPHASIS.search(left):  # "*not*" and "<b>not</b>" go with their marks
        closer = f"</{marks[1]}>" if marks[1] else marks[0]
        if not right.startswith(closer):
            break
        left, right = left[: marks.start()], right[len(closer) :]
    if not left and not removed.previous.is_punct:  # "isn't here"
        return right
    if not left[-1:].isspace():  # "(not here)"
        return left + right.lstrip()
    if not right[:1].isspace():  # "if not."
        return left.rstrip() + right
    return right if left == " " else left  # a line break stays
