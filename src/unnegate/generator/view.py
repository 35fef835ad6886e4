"""A sentence as the model reads it, and the way back to the user's own characters."""

import re
import unicodedata
from collections import defaultdict
from difflib import SequenceMatcher

from unnegate.negation.words import APOSTROPHES, BARE_CONTRACTION, CUE_WORD
from unnegate.records import Span

_LETTER = r"(?:[^\W_]|[\u0300-\u036f])"
# A word runs on over an apostrophe, and over the space in a tokenised "did n't".
_JOINT = rf"(?: (?=n[{APOSTROPHES}]t\b)|(?<=n) [{APOSTROPHES}](?=t\b)|[{APOSTROPHES}_])"
_TOKEN = re.compile(rf"(\s*)(https?://\S*[\w/]|{_LETTER}(?:{_JOINT}?{_LETTER})*|\S)", re.IGNORECASE)
_PLAIN = str.maketrans(
    dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("–—−‑‐", "-")
)
# The tokenizer lacks the other symbols, or the prompts give them a meaning.
_SYMBOLS = frozenset("!\"#$%&'()+,-./:;>?@_£€°")
_BRACKETS = {"[": "(", "]": ")"}


class View:
    """A sentence in characters that the tokenizer has, token for token with the original."""

    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self._shouted = sentence.isupper()
        self._stand_ins: dict[str, str] = {}
        self._originals: dict[str, set[str]] = defaultdict(set)
        self._tokens = list(_TOKEN.finditer(sentence))
        self._words = [self._fold(token[2]) for token in self._tokens]
        self.text = self.read(sentence)

    def read(self, text: str) -> str:
        """Fold a text of the user's, such as the context, so that an edit may quote from it."""
        for _, word in _TOKEN.findall(text):
            self._originals[self._fold(word)].add(word)
        return self.fold(text)

    def fold(self, text: str) -> str:
        """Return another text, such as a rewrite of the sentence, as the model reads it."""
        pieces = (" " * bool(space) + self._fold(word) for space, word in _TOKEN.findall(text))
        return "".join(pieces).strip()

    def locate(self, offset: int) -> Span:
        """Return the span in ``text`` of the token at an offset of the sentence."""
        token = next(token for token in self._tokens if token.end() > offset)
        end = len(self.fold(self.sentence[: token.end()]))
        return end - len(self._fold(token[2])), end

    def restore(self, edited: str) -> str | None:
        """Carry an edit of ``text`` over to the sentence, whose other characters all stay.

        Returns ``None`` if the edit touches a stand-in whose meaning is in doubt.
        """
        if edited.count("#") != self.text.count("#"):
            return None
        new = _TOKEN.findall(edited)
        matcher = SequenceMatcher(None, self._words, [word for _, word in new], autojunk=False)
        pieces = []
        for kind, start, end, new_start, new_end in matcher.get_opcodes():
            for step, (space, word) in enumerate(new[new_start:new_end]):
                old = self._tokens[start + step] if start + step < end else None
                original = old[2] if old and kind == "equal" else self._unfold(word)
                if original is None:
                    return None
                pieces += [old[1] if old and old[1] and space else space, original]
        return self._tokens[0][1] + "".join(pieces) + self.sentence[self._tokens[-1].end() :]

    def _fold(self, word: str) -> str:
        if word.isascii() and word.isalpha() and not CUE_WORD.match(word):
            return word.lower() if self._shouted else word
        plain = unicodedata.normalize("NFKD", word.translate(_PLAIN))
        plain = re.sub(r"[\u0300-\u036f ]", "", plain)
        if not word[0].isalnum():
            plain = _BRACKETS.get(plain, plain)
            return plain if plain in _SYMBOLS else "#"
        if not re.fullmatch(r"[A-Za-z0-9'_]+", plain):
            return self._stand_ins.setdefault(word, f"X{len(self._stand_ins) + 1}")
        if self._shouted or (plain.isupper() and CUE_WORD.search(plain)):
            plain = plain.lower()
        if re.fullmatch(BARE_CONTRACTION, plain, re.IGNORECASE):
            return f"{plain[:-1]}'{plain[-1]}"
        return plain

    def _unfold(self, word: str) -> str | None:
        originals = self._originals.get(word, set())
        if re.fullmatch(r"X\d+|#", word) and len(originals) != 1:
            return None
        if originals and word not in originals:
            return min(originals) if len(originals) == 1 else None
        if "’" in self.sentence:
            word = word.replace("'", "’")
        return word.upper() if self._shouted else word
