"""Whether a text still negates, or merely drops its negation. No parser is needed to tell."""

import re
from collections import Counter
from itertools import takewhile

from unnegate.negation.false_cues import candidate_cues
from unnegate.negation.words import APOSTROPHES, plain_cue, word_set
from unnegate.records import Negation, Span

#: "Platform No 2", where "no" is a number.
_NUMBER = re.compile(r"(?<=\w )No ?#?\d")
#: The stems that "n't" changes: "won't", "can't".
_STEMS = {"wo": "will", "ca": "can", "sha": "shall"}
_ENDING = re.compile(rf"n ?[{APOSTROPHES}]? ?t$|(?<=can)not$", re.IGNORECASE)
#: Words that only a negation brings, and those that take their place without it.
_NEGATIVE = word_set("ever yet anymore either whatsoever")
_POSITIVE = word_set("some sometimes already still too")
_DO = word_set("do does did")


def words(text: str) -> list[str]:
    """Return a text's words in lower case."""
    return re.findall(r"\w+", text.casefold())


def leftover_cue(text: str, sentence: str, negation: Negation) -> str | None:
    """Return a cue of a text that is new, or is the very one to remove. The others may stay."""
    frame, cues = negation.counterpart or "", _cues(text)
    allowed = Counter(plain_cue(frame[slice(*span)]) for span in _cues(frame))
    for span in cues:
        word = text[slice(*span)]
        allowed[plain_cue(word)] -= 1
        if allowed[plain_cue(word)] < 0:
            return word
    # In a sentence with several, the words around a cue tell which one it is.
    originals = _cues(sentence)
    own = [each for each in originals if any(_overlap(each, cue) for cue in negation.cue)]
    for span in cues:
        fits = {each: _fit(text, span, sentence, each) for each in originals}
        others = (fit for each, fit in fits.items() if each not in own)
        if max((fits[each] for each in own), default=0) > max(others, default=0):
            return text[slice(*span)]
    return None


def only_drops_cue(text: str, sentence: str, negation: Negation) -> bool:
    """Tell whether a text is the sentence less its negation: "She has any money"."""
    own = set(words(sentence))
    bare = sentence
    for start, end in reversed(negation.cue):
        bare = f"{bare[:start]}{_verb_in(bare[start:end])} {bare[end:]}"
    brought = (_POSITIVE & set(words(negation.counterpart or ""))) - own
    ignored = brought | (own & (_NEGATIVE | _DO)) | ({"some"} if own & {"any", "no"} else set())

    def core(each: str) -> list[str]:
        each = re.sub(r"\bat all\b", "", each, flags=re.IGNORECASE)
        plain = (re.sub(r"^any(?=$|one$|body$|thing$|where$)", "some", w) for w in words(each))
        return [_STEMS.get(word, word) for word in plain if word not in ignored]

    return core(text) in (core(negation.counterpart or bare), core(bare))


def _cues(text: str) -> list[Span]:
    return [span for span in candidate_cues(text) if not _NUMBER.match(text, span[0])]


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _fit(text: str, span: Span, sentence: str, original: Span) -> int:
    """Count the words in a row that stand around the same cue in a text and in the sentence."""
    if plain_cue(text[slice(*span)]) != plain_cue(sentence[slice(*original)]):
        return 0
    before = zip(_before(text, span)[::-1], _before(sentence, original)[::-1], strict=False)
    after = zip(words(text[span[1] :]), words(sentence[original[1] :]), strict=False)
    return sum(len([*takewhile(lambda pair: pair[0] == pair[1], side)]) for side in (before, after))


def _before(text: str, cue: Span) -> list[str]:
    return [_STEMS.get(each, each) for each in words(text[: cue[0]] + _verb_in(text[slice(*cue)]))]


def _verb_in(cue: str) -> str:
    """Return the verb that "cannot" or "dont" holds."""
    return _ENDING.sub("", cue) if _ENDING.search(cue) else ""
