"""A parsed sentence as plain objects, which are quick to read and can be mended."""

from __future__ import annotations

import re
from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import TYPE_CHECKING

from unnegate.negation.inflection import lemmatize
from unnegate.negation.markup import Plain, character_end
from unnegate.negation.tidy import is_headline
from unnegate.negation.words import STRAIGHT, lower_case, word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

#: What spaCy's tokenizer leaves in one piece: "isn´t", "daren't".
_FUSED = re.compile(r"[a-z]+(?=n't$)|can(?=not$)")
_CONJUNCTIONS = word_set("and but because since so although though as when while if unless")
_WORDLIKE = re.compile(r"[^\W_]|[%$£€&]")
QUOTES = word_set("\" ' `` '' “ ”")
_position = attrgetter("i")
_STEMS = {"ca": "can", "wo": "will", "sha": "shall"}


@dataclass(eq=False, slots=True, repr=False)
class Word:
    """A token. Offsets count from the start of its sentence."""

    text: str
    norm: str
    """In lower case with straight apostrophes; "won't" gives "will" and "n't"."""
    start: int
    end: int
    tag: str
    """Penn Treebank part of speech."""
    dep: str
    i: int = 0
    head: Word | None = None
    children: list[Word] = field(default_factory=list)
    previous: Word = field(init=False)
    """The word before, or at the sentence's edge a word with no text."""
    next: Word = field(init=False)
    is_punct: bool = field(init=False)
    """True for the sentence's edge too."""

    def __post_init__(self) -> None:
        self.is_punct = not _WORDLIKE.search(self.norm)

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"

    @property
    def lemma(self) -> str:
        """The base form of a verb, and any other word in lower case."""
        return lemmatize(self.norm) if self.is_verb else self.norm

    @property
    def is_verb(self) -> bool:
        return self.tag.startswith(("VB", "MD"))

    @property
    def is_noun(self) -> bool:
        return self.tag.startswith("NN")

    @property
    def is_clause_end(self) -> bool:
        """Nothing follows but a closing mark or another clause."""
        return (self.next.is_punct and not self.next.is_opening) or self.next.norm in _CONJUNCTIONS

    @property
    def is_opening(self) -> bool:
        """This is a quote that leads into the next word."""
        return self.norm in QUOTES and self.touches_next and not self.previous.touches_next

    @property
    def touches_next(self) -> bool:
        """No space follows, as in the parts of "re-enter" and "cannot"."""
        return bool(self.text and self.next.text) and self.end == self.next.start

    def following(self) -> Iterator[Word]:
        """Yield the rest of the sentence."""
        word = self.next
        while word.text:
            yield word
            word = word.next

    def child(self, *deps: str) -> Word | None:
        """Return the first dependent with one of these labels."""
        return next((child for child in self.children if child.dep in deps), None)

    def ancestors(self) -> Iterator[Word]:
        word = self.head
        while word:
            yield word
            word = word.head

    def subtree(self, keep: Callable[[Word], bool] | None = None) -> list[Word]:
        """Return this word and all below it in order, but for the branches that ``keep`` fails."""
        words = [self]
        for word in words:
            words.extend(filter(keep, word.children))
        return sorted(words, key=_position)

    def attach(self, head: Word | None, dep: str) -> None:
        """Hang this word from another. If that one is below it, that one takes its place."""
        if head is self:
            return
        if head and self in head.ancestors():
            head.attach(self.head, self.dep)
        if self.head:
            self.head.children.remove(self)
        self.head, self.dep = head, dep
        if head:
            insort(head.children, self, key=_position)


class Sentence:
    """A sentence as the user wrote it, and its words."""

    def __init__(self, text: str, words: list[Word]) -> None:
        self.text, self.words = text, words
        shown = Plain(text).text
        self.is_shouted = shown.isupper()
        self.is_headline = is_headline(shown)
        self.is_question = any(word.norm == "?" for word in words)


def build_sentence(
    text: str, tokens: Iterable[Token], origins: Sequence[int], shift: int = 0
) -> Sentence:
    """Copy spaCy's parse. ``origins[token.idx - shift]`` is a token's offset in ``text``."""
    words: list[Word] = []

    def add(norm: str, start: int, tag: str, dep: str) -> Word:
        end = character_end(text, origins[min(start + len(norm), len(origins)) - 1])
        start = origins[max(start, 0)]
        words.append(Word(text[start:end], norm, start, end, tag, dep, len(words)))
        return words[-1]

    copies: dict[int, tuple[Word, Token]] = {}
    for token in tokens:
        if token.is_space:
            continue
        norm, start = lower_case(token.text).translate(STRAIGHT), token.idx - shift
        stem = match[0] if (match := _FUSED.match(norm)) else norm
        word = add(stem, start, token.tag_, token.dep_)
        copies[token.i] = word, token
        if match:
            add(norm[len(stem) :], start + len(stem), "RB", "neg").attach(word, "neg")
    for word, token in copies.values():
        head = token.head
        while head.i not in copies and head.is_space and head.head.i != head.i:
            head = head.head
        if head.i != token.i and head.i in copies:
            word.head = copies[head.i][0]
            insort(word.head.children, word, key=_position)
        else:
            word.dep = "ROOT"
    _chain(words)
    return Sentence(text, words)


def _chain(words: list[Word]) -> None:
    edge = Word("", "", 0, 0, "", "", -1)
    edge.previous = edge.next = edge
    for previous, word, following in zip([edge, *words], words, [*words[1:], edge], strict=False):
        word.previous, word.next = previous, following
        if word.norm == "nt":
            word.norm = "n't"
        if word.norm == "n't":
            previous.norm = _STEMS.get(previous.norm, previous.norm)
