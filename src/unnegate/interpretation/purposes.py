"""A purpose that belongs to the negated act, and so cannot pass to the opposite act.

*Never speed to save time* is not *Always drive slowly to save time*. The parser often takes such
a purpose for a complement, so the words decide, and a doubtful infinitive counts as a purpose.
"""

import re
from collections.abc import Iterator

from unnegate.generator.wording import content, is_directive, is_generic
from unnegate.negation.inflection import is_base_verb, lemmatize
from unnegate.records import Span

#: An infinitive after one of these verbs completes it: "did not allow him to leave".
_VERBS = (
    "advise afford agree allow appear arrange ask attempt authorise authorize begin believe bother"
    " care cause cease choose claim come compel consider continue dare decide decline design enable"
    " encourage entitle expect fail find force forget get guarantee happen have help hesitate hope"
    " intend invite know learn like manage mean need neglect obligate oblige offer permit persuade"
    " plan prefer prepare pretend promise prove refuse remember require say seek seem show start"
    " suppose take teach tell tend think trust try use wait want wish"
)
#: And so does one just after these words: "is not safe to drink", "has no right to vote".
_HEADS = (
    "ability able advisable afraid anything appropriate attempt authority bound chance desire"
    " difficult due duty easy effort eligible enough free going hard how intention likely long"
    " necessary need obligation opportunity option permission plan plans possible ready reason"
    " right safe sufficient time way what where whether willing"
)
_COMPLETED_VERBS, _COMPLETED_HEADS = frozenset(_VERBS.split()), frozenset(_HEADS.split())
_LINK = re.compile(
    r" (?:(?:just |simply |merely )?(?:(?P<marked>in order |so as )?to (?P<verb>\w+)"
    r"|(?P<cause>because) \w+)|so (?:that|i|you|we|he|she|it|they) \w+"
    r"|for (?:better|greater|faster|extra|the sake of))"
)
_CLAUSE_END = re.compile(r"[;:(]|, | - | (?:but|if|unless|when|once|until|how|who|which)\b")
_COPULA = re.compile(r"(?:\b(?:is|are|was|were|am)|'m|'re|'s) ?(?:not|never|n't)$")


def moves_purpose(text: str, cue: Span, edited: str) -> bool:
    """Tell whether a rewrite has changed the negated act, and kept what that act was for."""
    text, edited = text.lower(), edited.lower()
    swapped = edited.count("other than") > text.count("other than")
    if is_generic(text, edited) and not swapped:
        return False  # "avoid" and its kin govern all that the cue did.
    gone = content(text) - content(edited)
    return any(
        re.search(rf"(?<!\beven)(?<!\bonly){re.escape(link)}\b", edited)
        and (swapped or any(content(word) & gone and not _takes_infinitive(word) for word in words))
        for words, link in _purposes(text, cue)
    )


def _purposes(text: str, cue: Span) -> Iterator[tuple[list[str], str]]:
    """Yield the words between the cue and each purpose in its clause, and how the purpose opens."""
    clause = _CLAUSE_END.split(text[cue[1] :])[0]
    for link in _LINK.finditer(clause):
        words = re.findall(r"\w+", clause[: link.start()])
        if link["cause"] and not is_directive(text, cue):
            continue  # "He didn't come because he was ill" gives the reason for staying away.
        if link["verb"] and not link["marked"]:
            states = _COPULA.search(text[: cue[1]]) and len(words) == 1  # "is not wise to go"
            if states or not is_base_verb(link["verb"]) or any(map(_takes_infinitive, words[-1:])):
                continue
        yield words, link[0]


def _takes_infinitive(word: str) -> bool:
    return word in _COMPLETED_HEADS or lemmatize(word) in _COMPLETED_VERBS
