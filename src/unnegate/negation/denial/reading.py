"""One sentence's cues of every form, how they cancel each other, and what each denies."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from unnegate.negation.denial import reach
from unnegate.negation.denial import vocabulary as v
from unnegate.negation.denial.phrases import Words, is_plural
from unnegate.negation.false_cues import code_spans
from unnegate.negation.inflection import is_common_word
from unnegate.negation.markup import character_end
from unnegate.negation.nouns import is_counted
from unnegate.negation.table import CueTable, Match, Row
from unnegate.negation.tidy import tidy
from unnegate.negation.words import lower_case
from unnegate.records import Span
from unnegate.tokens import TOKEN

#: The tokeniser parts "w/o", "n/v/d" and "and/or", and this joins them.
_SLASHED = re.compile(r"(?:(?!w/a)(?:[a-z]/)+[a-z]|and/or)\b|w/(?!\w\b)")
_BREAKS = frozenset((";", ":", "but", "though", "although", "however", "whereas", "while"))
#: "Not without risk" and "not sugar-free" affirm; so does a cue only this far from another.
_BETWEEN = v.BE | v.INDEFINITE | {"to", "able", "possible", "have", "has", "really", "completely"}


@dataclass(slots=True)
class Denial:
    """A cue and what it denies, with offsets in the sentence."""

    row: Row
    cue: Span
    first: int
    after: int
    """The cue's tokens are those from ``first`` to before ``after``."""
    denied: list[Span] = field(default_factory=list)
    swappable: bool = True
    """The row's opposite fits in the cue's place."""
    bare: bool = False
    """The first thing denied needs no article: "with nausea", but not "with pool"."""


class Reading:
    """Reads a sentence in which the paper's cues are already found."""

    def __init__(self, sentence: str, table: CueTable) -> None:
        self._source, self._table = sentence, table
        tidied, self._origins = tidy(sentence)
        self._text = lower_case(tidied)
        self._spans = list(self._tokens())
        self._starts = [self._origins[start] for start, _ in self._spans]
        tokens = [self._text[start:end] for start, end in self._spans]
        self._words = Words(["or" if token == "and/or" else token for token in tokens])

    def _tokens(self) -> Iterator[Span]:
        done = 0
        for token in TOKEN.finditer(self._text):
            if token.start() >= done:
                slashed = "/" in self._text and _SLASHED.match(self._text, token.start())
                start, done = (slashed or token).span()
                yield start, done

    def denials(self, cues: list[tuple[Row, Span]]) -> list[Denial]:
        """Return a denial for each of the paper's cues, in their order, then those of the rest."""
        own = [self._denial(row, span) for row, span in cues]
        others = [each for each in self._other_cues() if not any(_overlap(each, o) for o in own)]
        for each in (*own, *others):
            if each.row.form != "affix":
                self._words.cues.update(range(each.first, each.after))
        standing: list[Denial] = []
        for each in sorted((*own, *others), key=lambda each: each.cue):
            if each.row.form != "affix":
                each.denied = [self._span(*found) for found in self._reach(each)]
            cancels = each.row.form != "word" and standing and self._cancel(standing[-1], each)
            if each.row.form == "word" or (each.denied and not cancels):
                standing.append(each)
        return own + [each for each in standing if each.row.form != "word" and each.denied]

    def _denial(self, row: Row, cue: Span) -> Denial:
        first = max(0, bisect_right(self._starts, cue[0]) - 1)
        return Denial(row, cue, first, max(first + 1, bisect_left(self._starts, cue[1])))

    def _place(self, start: int, end: int) -> Span:
        return self._origins[start], character_end(self._source, self._origins[end - 1])

    def _span(self, first: int, after: int) -> Span:
        return self._place(self._spans[first][0], self._spans[after - 1][1])

    def _other_cues(self) -> Iterator[Denial]:
        for match in self._table.matches(self._text):
            denial = self._denial(match.row, self._place(match.start, match.end))
            if any(start <= denial.cue[0] < end for start, end in code_spans(self._source)):
                continue
            if match.row.form == "affix":
                stems = self._prefixed if match.row.cue.endswith("-") else self._suffixed
                denial.denied = stems(match, denial.first)
                if not denial.denied:
                    continue
                if self._text[match.start - 1 : match.start] == "-":
                    denial.cue = self._place(match.start - 1, match.end)
            yield denial

    def _prefixed(self, match: Match, token: int) -> list[Span]:
        end = self._spans[token][1]
        if end <= match.end:  # "non smoking"
            spaced = self._words.is_content(token + 1) and is_common_word(self._words[token + 1])
            return [self._span(token + 1, token + 2)] if spaced else []
        stem = self._text[match.end : end]
        known = self._text[match.end - 1] == "-" or (len(stem) > 3 and is_common_word(stem))
        return [self._place(match.end, end)] if known else []

    def _suffixed(self, match: Match, token: int) -> list[Span]:
        words, start = self._words, self._spans[token][0]
        if start == match.start:  # "gluten free", but not "parking free" or "no pets, free wifi"
            token -= 1
            stem = words[token]
            if match.row.cue != "-free":
                return []
            if stem not in v.SPARED or is_plural(stem) or words[token + 2] in _GIVEN_FREE:
                return []
            found = [self._span(token, token + 1)]
        elif self._text[match.start - 1] == "-":
            found = [self._place(start, match.start - 1)]
        elif match.start - start > 2 and is_common_word(self._text[start : match.start]):
            found = [self._place(start, match.start)]
        else:
            return []
        linked = False
        while words[token - 1] in ("and", "or", "&", "/") or (linked and words[token - 1] == ","):
            token -= 2 + (words[token - 2] == ",")
            hanging = words[token] == "-"  # "nut- and dairy-free"
            token -= hanging
            if not words.is_content(token) or not (hanging or words[token] in v.SPARED):
                break
            found.insert(0, self._span(token, token + 1))
            linked = True
        while words.is_query and {words[token - 1], words[token]} <= v.ALLERGENS:
            token -= 1  # "gluten dairy egg free"
            found.insert(0, self._span(token, token + 1))
        return found

    def _reach(self, denial: Denial) -> list[reach.Range]:
        words, row, first, after = self._words, denial.row, denial.first, denial.after
        direction = row.direction
        if direction == "either":
            follows = words.is_content(after) and not words.is_adverb(after)
            named = follows or words[after] in v.INDEFINITE | v.DEFINITE | {":"}
            # "Two tiles missing near the door" ends here, and "a coat missing two buttons" goes on.
            direction = "forward" if named else "backward"
            denial.swappable = not named or row.cue != "absent"
        if direction == "verb":
            found = reach.verb(words, first, after)
        elif direction == "forward":
            found = reach.forward(words, first, after, row.list)
            denial.swappable &= not words[after].endswith("ing") or words.is_unwanted(after)
            head = found[0][1] - 1 if found else after
            denial.bare = words.is_unwanted(head) or not is_counted(words[head])
        elif direction == "label":
            found = reach.labelled(words, first)
        else:
            found = reach.backward(words, first)
            found = reach.tested(words, found) if row.cue in ("negative", "neg") else found
        return [(start, stop) for start, stop in found if start < stop <= len(words.tokens)]

    def _cancel(self, outer: Denial, inner: Denial) -> bool:
        """Tell whether an earlier negation undoes a cue, and if so keep it from what that names."""
        words = self._words
        between = words.tokens[outer.after : inner.first]
        if outer.row.form == "affix" or _BREAKS.intersection(between):
            return inner.row.exception and outer.row.form == "affix" and not between
        if inner.row.exception:
            return True
        gap = [at for at in range(outer.after, inner.first) if not words.is_adverb(at)]
        if inner.row.form == "affix" and inner.denied[-1][1] <= inner.cue[0]:
            gap = [at for at in gap if self._starts[at] < inner.denied[0][0]]
        if outer.row.direction not in ("backward", "label") and all(
            words[at] in _BETWEEN for at in gap
        ):
            if inner.row.form == "affix" and outer.row.direction != "verb":
                return True  # "no sugar-free drinks"
            if inner.row.form == "affix" or inner.row.cue in ("without", "w/o"):
                outer.denied = []
            elif outer.row.direction == "verb" or not outer.denied:
                outer.denied = [inner.cue]
            return True
        unbroken = all(map(words.is_word, range(outer.after, inner.first))) and "and" not in between
        if unbroken and inner.row.cue in ("without", "w/o"):  # "never leaves without her keys"
            return outer.row.direction == "verb" or words[outer.after] in ("entry", "access")
        backward = inner.denied and inner.denied[-1][1] <= inner.cue[0]
        quantified = outer.row.cue in ("no", "none", "nothing") and inner.row.form != "affix"
        if unbroken and backward and quantified:  # "no pages are missing"
            outer.denied = [inner.cue]
            return True
        return False


_GIVEN_FREE = frozenset(("shipping", "delivery", "parking", "wifi", "returns", "trial"))


def _overlap(one: Denial, other: Denial) -> bool:
    return one.cue[0] < other.cue[1] and other.cue[0] < one.cue[1]
