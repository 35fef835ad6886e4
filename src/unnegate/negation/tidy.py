"""A sentence as the parser likes it, and the way back to the user's own characters."""

import re
from collections.abc import Sequence
from functools import lru_cache

from unnegate.negation.markup import Plain
from unnegate.negation.words import APOSTROPHES, BARE_CONTRACTION, CUE_WORD, lower_case

_A = f"[{APOSTROPHES}]"
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_UNTIDY = re.compile(
    # "did n't", "didn 't", "it 's", "( so )", "then ,"
    rf"(?P<drop>(?<!\s)\s++(?=n{_A}t\b|{_A}(?:s|t|d|m|re|ve|ll)\b|[,.;:?!)](?![\w.]))"
    rf"|(?<=\()\s++|(?<=n{_A})\s(?=t\b)|[{_INVISIBLE}]"
    # Markdown's emphasis: "*not*", "_never_"
    r"|(?<![\w*])[*_]{1,3}(?=[^\W_])|(?<=[^\s*_])[*_]{1,3}(?![\w*]))"
    r"|(?P<space>\s*[\n\r][\s>]*|\s{2,}|[^\S ])"
    rf"|(?P<quote>`` ?| ?''|[“”„])|(?P<apostrophe>[{APOSTROPHES[1:]}])"
    rf"|(?P<bare>\b(?:{BARE_CONTRACTION})\b)",
    re.IGNORECASE,
)
_REPLACEMENTS = {"drop": "", "space": " ", "quote": '"', "apostrophe": "'"}
_LOWER_CASE_WORD = re.compile(
    r"(?<!\S)(?!(?:an?|the|of|for|to|in|on|at|by|and|or|but|with|from|as)\b)[a-z](?![A-Z/])"
)
_SHOUTED = re.compile(r"\b[A-Z][A-Z']+\b(?: +[A-Z][A-Z']*\b)*")


@lru_cache(maxsize=256)  # The parser and the rules for denial each read a sentence.
def tidy(sentence: str) -> tuple[str, Sequence[int]]:
    """Return the sentence in plain spacing, marks and case, with each character's origin."""
    plain = Plain(sentence)
    text, origins = _tidy(plain.text)
    return text, origins if plain.text is sentence else [plain.origins[at] for at in origins]


def _tidy(sentence: str) -> tuple[str, Sequence[int]]:
    pieces: list[str] = []
    origins: list[int] = []
    done = 0
    for match in _UNTIDY.finditer(sentence):
        start, end = match.span()
        pieces.append(sentence[done:start])
        origins.extend(range(done, start))
        if match.lastgroup != "bare":
            new = _REPLACEMENTS[str(match.lastgroup)]
            pieces.append(new)
            origins.extend([start] * len(new))
        else:
            pieces.append(f"{match[0][:-1]}'{match[0][-1]}")
            origins.extend([*range(start, end), end - 1])
        done = end
    pieces.append(sentence[done:])
    origins.extend(range(done, len(sentence)))
    return _quieten("".join(pieces)), origins


def _quieten(text: str) -> str:
    """Lower the capitals of "does NOT include" and "DO NOT ENTER", which parse as names."""
    if text.isupper() or is_headline(text):
        quiet = lower_case(text)
    else:
        quiet = _SHOUTED.sub(lambda run: run[0].lower() if _shouts_cue(run[0]) else run[0], text)
    if quiet == text:
        return text
    return re.sub(r"\bi\b", "I", text[0] + quiet[1:])


def _shouts_cue(capitals: str) -> bool:
    # Alone, "NO" and "NOR" are as often nitric oxide and a logic gate.
    return bool(CUE_WORD.search(capitals)) and capitals not in ("NO", "NOR")


def is_headline(text: str) -> bool:
    """Tell whether a whole sentence has a title's capitals: "Senate Does Not Pass the Bill"."""
    quotes = text.rstrip(".").endswith(('"', "”"))
    return not _LOWER_CASE_WORD.search(text) and len(text.split(None, 2)) > 1 and not quotes
