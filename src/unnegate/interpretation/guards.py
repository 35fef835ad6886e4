"""Faults of structure that reject a candidate whatever the model thinks of it.

Whether a rewrite is true is the verifier's to judge: a wrong one becomes a training example.
"""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from unnegate.generator.candidates import Candidate
from unnegate.generator.edits import changes
from unnegate.generator.wording import content
from unnegate.interpretation.bounds import flips_bound
from unnegate.interpretation.purposes import moves_purpose
from unnegate.negation.inflection import inflect, is_base_verb, is_common_word
from unnegate.negation.words import CUE_WORD

KEEPS_CUE = "every candidate kept the negation or added one"
OPPOSITE = "every candidate risked saying the opposite"
INVENTED = "every candidate added or lost a fact"
BROKEN = "every candidate was ungrammatical"
#: English words that the dictionary of inflections lacks.
WORDS = Path(__file__).with_name("words.txt")

#: With no other new word, these only stress the counterpart: "No one came" to "Everyone came".
_EMPHATIC = "always often every each all everyone everybody everything everywhere previously"
#: These leave it standing too: "is not very safe" to "is fairly safe", "cannot" to "can only".
_HEDGES = "only must may might should would fairly rather quite"
_DEGREES = "very too so particularly terribly especially could would"
_PARTS = re.compile(r"\b(?:some|half|both)\b", re.IGNORECASE)
_QUANTIFIER = re.compile(r"\b(?:(?<!at )all|every\w*|always|many|much)\b")
#: What may follow a cue that cancels it: "nothing but tea", "never fails to call".
_CANCELS = re.compile(r" (?:\w+ly )?(?:but|except|without|fail|doubt|hesitat|forg[eo]t|neglect)")
#: In "not safe just because it is natural", the reason is what is denied.
_DENIED_REASON = re.compile(r"\b(?:just|simply|merely|solely|only) because\b")
_UNTIL = re.compile(r"(?<!only )\b(?:until|till|unless|without)\b")
_QUALIFIED = re.compile(
    r" (?:be |been )?((?:serious|bad|severe|critical|ful|complete|total|whol|necessari)ly|always)"
    r" (\w+)"
)
_ITEM = r"[\w-]+"
_LIST = re.compile(rf"\b{_ITEM}(?:, {_ITEM})*,? (?:or|nor|and) {_ITEM}")


def objection(candidate: Candidate) -> str | None:
    """Return why a candidate must not be shown, or ``None``."""
    question, relation, edited, _ = candidate
    text = question.view.text
    changed = changes(text, edited, gap=1)
    if not any(start <= question.cue[0] < end for (start, end), _ in changed):
        return KEEPS_CUE
    old = " ".join(text[slice(*span)] for span, _ in changed).lower()
    new = " ".join(edited[slice(*span)] for _, span in changed).lower()
    lost, gained = _cues(text) - _cues(edited), _cues(edited) - _cues(text)
    if gained or not lost or lost["nor"] < question.nors:
        return KEEPS_CUE
    if lost.total() > 1 + question.nors or _says_nothing_new(candidate, old, new):
        return OPPOSITE
    if _hedges_counterpart(candidate) or _strands_clause(candidate):
        return OPPOSITE
    if flips_bound(text, question.cue[1], edited) or moves_purpose(text, question.cue, edited):
        return OPPOSITE
    known = f"{question.before} {text} {question.after}" if relation == "contextual" else text
    if _facts(edited) - _facts(known, every_word=True):
        return INVENTED
    if relation == "entailed" and _facts(text) - _facts(edited, every_word=True):
        return INVENTED
    if relation == "contextual" and not _draws_on_context(candidate, new):
        return INVENTED
    if _loses_qualifier(candidate) or (relation == "entailed" and _breaks_list(candidate)):
        return INVENTED
    if _stutters(edited) > _stutters(text) or _unclosed(edited) != _unclosed(text):
        return BROKEN
    return None if all(map(is_word, _words(new) - _words(known))) else BROKEN


def is_word(word: str) -> bool:
    """Tell whether a lower-case word exists, as *unpotable* and *shuting* do not."""
    return word in _listed() or is_common_word(word)


@cache
def _listed() -> frozenset[str]:
    return frozenset(WORDS.read_text(encoding="utf-8").split())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def _unclosed(text: str) -> tuple[int, int]:
    return text.count('"') % 2, text.count("(") - text.count(")")


def _cues(text: str) -> Counter[str]:
    return Counter(cue.lower() for cue in CUE_WORD.findall(text))


def _says_nothing_new(candidate: Candidate, old: str, new: str) -> bool:
    """Tell whether a candidate is the sentence less its cue, or the counterpart."""
    question, _, edited, _ = candidate
    said = content(edited) - content(_EMPHATIC)
    return any(
        not said - source and not (source - content(edited) and _may_shorten(candidate, old, new))
        for source in (content(question.view.text), content(question.counterpart))
    )


def _hedges_counterpart(candidate: Candidate) -> bool:
    """Tell whether a modal or a word of degree is all that parts it from the counterpart."""
    old, new = content(candidate.question.view.text), content(candidate.text)
    # "Some seeds did not sprout" does say that only some did.
    if _PARTS.search(candidate.question.view.text):
        return False
    return bool(new - old) and not (new - old - content(_HEDGES) or old - new - content(_DEGREES))


def _strands_clause(candidate: Candidate) -> bool:
    """Tell whether words that had their sense from the cue have outlived it."""
    text, edited = candidate.question.view.text.lower(), candidate.text.lower()
    clause = re.split(r"[;:(]|, ", text[candidate.question.cue[1] :])[0]
    if _DENIED_REASON.search(clause) and _DENIED_REASON.search(edited):
        return not candidate.generic
    # "not until dawn" is "only at dawn", and "only until dawn" is the opposite.
    return any(f"only {word}" in edited for word in _UNTIL.findall(clause))


def _may_shorten(candidate: Candidate, old: str, new: str) -> bool:
    """Tell whether a sentence stays true when words go with the cue and none takes its place."""
    question = candidate.question
    text = question.view.text.lower()
    lead, rest = text[: question.cue[0]], text[question.cue[1] :]
    # "does not have many friends" to "has some friends"
    if set(_QUANTIFIER.findall(old)) & set(_QUANTIFIER.findall(rest)) and "some" in new:
        return True
    # Otherwise the very word that the cue negates must go.
    negated = next(iter(content(rest)), None)
    if negated not in content(text) - content(candidate.text):
        return False
    # "nothing but tea", "not coffee but tea", "tea, not coffee"
    return bool(
        _CANCELS.match(rest)
        or re.search(r"\b(?:but|instead|rather|only)\b", old)
        or (re.search(r"(?:[,(-]|\b(?:and|but)) ?$", lead) and text.startswith("not", len(lead)))
    )


def _facts(text: str, every_word: bool = False) -> set[str]:
    """Return the numbers and names of a text, or all that could be one."""
    numbers = re.findall(r"(?:(?<!\S)-)?\d+(?:[.,:/]\d+)*", text)
    # In Title Case a capital marks no name.
    capitals = r"(?<=[a-z,] )[A-Z]\w+" if re.search(r"\b[a-z]{4}", text) else r"\bX\d+"
    names = re.findall(r"\w+" if every_word else capitals, CUE_WORD.sub("not", text))
    # Five letters let "Colombian" stand for "Colombia".
    return {*numbers, *(name.lower()[:5] for name in names if not name.isdigit())}


def _draws_on_context(candidate: Candidate, new: str) -> bool:
    """Tell whether the new words come from the context, bar one that joins them up."""
    question = candidate.question
    added = content(new).keys() - content(question.view.text).keys()
    offered = content(f"{question.before} {question.after}").keys()
    return bool(added & offered) and sum(len(word) > 3 for word in added - offered) <= 1


def _loses_qualifier(candidate: Candidate) -> bool:
    """Tell whether a prefix stands for the cue and its degree: "not badly hurt" to "unhurt"."""
    text, edited = candidate.question.view.text.lower(), candidate.text.lower()
    found = _QUALIFIED.match(text, candidate.question.cue[1])
    if not found or found[1] in edited:
        return False
    gained = " ".join(_words(edited) - _words(text.replace("n't", "")))
    return bool(re.fullmatch(rf"un(?!der|til|less)\w+|(?:i[lmnr]|dis|non){found[2]}", gained))


def _breaks_list(candidate: Candidate) -> bool:
    """Tell whether a list after the cue has lost an item, or been only partly inflected anew."""
    question = candidate.question
    edited = candidate.text.lower()
    kept, words = content(edited), _words(edited)
    # An item may give way to another word, as "safe" does to "unsafe".
    shorter = kept.total() < content(question.view.text).total()
    for found in _LIST.findall(question.view.text[question.cue[1] :].lower()):
        items = [item for item in re.split(r",? (?:or|nor|and) |, ", found) if content(item)]
        lost = sum(bool(content(item) - kept) for item in items)
        if shorter and 0 < lost < len(items):
            return True
        # "not to copy or resell" to "to refrain from copying or resell"
        if len(items) > 1 and all(map(is_base_verb, items)):
            turned = [inflect(item, "VBG") in words and item not in words for item in items]
            if turned[0] and any(item in words for item in items):
                return True
    return False


def _stutters(text: str) -> int:
    return len(re.findall(r"\b(\w+(?: \w+)?) \1\b", text.lower()))
