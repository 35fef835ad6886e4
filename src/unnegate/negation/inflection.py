"""Word forms. The only home of lemminflect, each of whose tables loads on first use."""

import re
from functools import lru_cache

_CLITICS = {
    "'s": "be",
    "'re": "be",
    "'m": "be",
    "ai": "be",
    "'ve": "have",
    "'ll": "will",
    "'d": "would",
}
#: Where the table's first past form is the rarer one.
_PAST = {
    "bid": "bid", "bet": "bet", "broadcast": "broadcast", "cost": "cost", "fit": "fit",
    "forecast": "forecast", "kneel": "knelt", "light": "lit", "quit": "quit", "shine": "shone",
    "speed": "sped", "spit": "spat", "wed": "wed", "wind": "wound",
}  # fmt: skip
_AN = re.compile(
    r"(?!uni(?![mn]|de)|u[bfklrstv][aeiou]|uk|unani|eu|ew|once|one\b)[aeiou]"
    r"|hour|hono|honest|heir|8|1[18](?!\d)|x\b"
)


@lru_cache(maxsize=4096)
def inflect(word: str, tag: str) -> str:
    """Return the form of a lower-case verb or noun for a Penn Treebank tag, such as VBD or NNS."""
    from lemminflect import getInflection

    if tag == "VBD" and word in _PAST:
        return _PAST[word]
    return next(iter(getInflection(word, tag)), word)


@lru_cache(maxsize=4096)
def lemmatize(verb: str) -> str:
    """Return the base form of a lower-case verb."""
    from lemminflect import getLemma

    return _CLITICS.get(verb) or next(iter(getLemma(verb, "VERB")), verb)


@lru_cache(maxsize=4096)
def is_base_verb(word: str) -> bool:
    """Tell whether the dictionary has this word as the base form of a verb."""
    from lemminflect import getAllInflections

    return "VBZ" in getAllInflections(word, "VERB")


@lru_cache(maxsize=16384)
def word_classes(word: str) -> frozenset[str]:
    """Return what the dictionary says that a lower-case word can be: NOUN, VERB, ADJ, ADV."""
    from lemminflect import getAllLemmas

    return frozenset(getAllLemmas(word))


def is_common_word(word: str) -> bool:
    """Tell whether the dictionary has this lower-case word, in any form."""
    return bool(word_classes(word))


def article(word: str) -> str:
    """Return "a" or "an", whichever stands before this word."""
    if re.match(r"[A-Z]{1,3}(?![A-Za-z])", word):  # spelt out: "an MRI", "a UN envoy"
        return "an" if word[0] in "AEFHILMNORSX" else "a"
    return "an" if _AN.match(word.lower()) else "a"
