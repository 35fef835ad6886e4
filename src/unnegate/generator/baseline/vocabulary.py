"""Sentences to token ids and back, with numbered placeholders for the words that are copied.

A source word outside the vocabulary becomes the next free placeholder, and the same placeholder
in the output brings it back (the copyable model of Luong et al., ACL 2015). This needs no
attention, so names and rare words reach the output of all four architectures alike.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from unnegate.tokens import TOKEN

PAD, START, END, UNKNOWN, FIRST_PLACEHOLDER = range(5)
#: The longest sentence that a baseline reads or writes, in tokens.
MAX_TOKENS = 100
FIRST_WORD = FIRST_PLACEHOLDER + 48

_FREQUENT_WORDS, _EDITED_WORDS = 200, 2000
_TOKEN = re.compile(rf"(\s*)({TOKEN.pattern})", TOKEN.flags)
_CLOSING = re.compile(r"n't|'\w+|[.,;:!?%)\]”]")
_OPENING = re.compile(r"[(\[“$£€]")


class Token(NamedTuple):
    """A word or mark: its folded form, its spelling and the space before it."""

    key: str
    spelling: str
    gap: str


class Encoded(NamedTuple):
    """A source sentence, with the words that its placeholders stand for."""

    tokens: list[Token]
    ids: list[int]
    placeholders: dict[str, int]


def tokenize(sentence: str) -> list[Token]:
    """Split a sentence into words, clitics and marks."""
    found = _TOKEN.findall(" ".join(sentence.split()))
    return [Token(_key(spelling), spelling, gap) for gap, spelling in found]


class Vocabulary:
    """The words that both sides share, each in its usual spelling."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {_key(word): at for at, word in enumerate(words, FIRST_WORD)}

    def __len__(self) -> int:
        return FIRST_WORD + len(self.words)

    @classmethod
    def build(cls, pairs: Iterable[tuple[str, str]]) -> "Vocabulary":
        """Keep the most frequent words, and those that at least two rewrites add or remove."""
        frequent: Counter[str] = Counter()
        edited: Counter[str] = Counter()
        spellings: Counter[str] = Counter()
        for pair in pairs:
            source, target = map(tokenize, pair)
            frequent.update(token.key for token in source)
            edited.update(sorted({token.key for token in source} ^ {token.key for token in target}))
            spellings.update(token.spelling for token in source[1:] + target[1:])
        keys = [key for key, _ in frequent.most_common(_FREQUENT_WORDS)]
        keys += [key for key, count in edited.most_common(_EDITED_WORDS) if count > 1]
        usual = {_key(spelling): spelling for spelling, _ in reversed(spellings.most_common())}
        return cls([usual.get(key, key) for key in dict.fromkeys(keys)])

    def source(self, sentence: str) -> Encoded:
        """Encode a source sentence, with an end mark."""
        tokens = tokenize(sentence)
        rare = dict.fromkeys(token.key for token in tokens if token.key not in self._ids)
        placeholders = dict(zip(rare, range(FIRST_PLACEHOLDER, FIRST_WORD), strict=False))
        return Encoded(tokens, self._encode(tokens, placeholders), placeholders)

    def target(self, sentence: str, source: Encoded) -> list[int]:
        """Encode a source's interpretation, with an end mark."""
        return self._encode(tokenize(sentence), source.placeholders)

    def decode(self, ids: Iterable[int], source: Encoded) -> str:
        """Write ids as a sentence, spaced and spelled like the source where they follow it."""
        copied = {at: key for key, at in source.placeholders.items()}
        keys = ["", *(token.key for token in source.tokens)]
        follows = {(keys[at], token.key): token for at, token in enumerate(source.tokens)}
        # A sentence's first word tells nothing of its case, unless it is rare enough for a name.
        spellings = {
            token.key: token.spelling
            for at, token in enumerate(source.tokens)
            if at or token.key in source.placeholders
        }
        text = previous = ""
        for at in ids:
            word = copied.get(at) or self.words[at - FIRST_WORD]
            key = _key(word)
            word = spellings.get(key, word)
            if token := follows.get((previous, key)):
                text += token.gap + token.spelling
            elif not text:
                text = (
                    word[0].upper() + word[1:] if source.tokens[0].spelling[0].isupper() else word
                )
            else:
                text += word if _CLOSING.fullmatch(key) or _OPENING.match(previous) else f" {word}"
            previous = key
        return text

    def _encode(self, tokens: list[Token], placeholders: dict[str, int]) -> list[int]:
        ids = (self._ids.get(each.key) or placeholders.get(each.key, UNKNOWN) for each in tokens)
        return [*ids, END]


def _key(spelling: str) -> str:
    return spelling.lower().replace("’", "'")
