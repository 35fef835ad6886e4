"""The scope of a negation, after the guidelines of CD-SCO (Morante and Daelemans 2012).

It is the clause that the cue negates, subject included, without the clauses and asides that
stand beside it and stay true.
"""

from collections.abc import Iterator
from itertools import islice

from unnegate.negation.cues import Cue
from unnegate.negation.tree import Sentence, Word
from unnegate.negation.verbs import SUBJECTS, coordinated_verbs, subject_of
from unnegate.negation.words import word_set
from unnegate.records import Span

#: Adverbs that comment on a clause from outside it.
_COMMENTS = word_set("""
    however surely certainly perhaps indeed therefore so then yet well now probably evidently
    apparently also moreover furthermore nevertheless nonetheless thus hence unfortunately
    fortunately obviously clearly instead otherwise besides anyhow anyway please maybe""")
#: The clauses that these open are asserted: "did not come, although he wanted to".
_ASSERTING = word_set("though although whereas while")
#: These limit the negation even from beyond a comma.
_LIMITING = word_set("until till without save except")
_CONNECTIVES = word_set("if as so for when")
_DASHES = word_set("-- — –")
_PERSONS = word_set("i he she we they")


def find_scope(cue: Cue, sentence: Sentence, denied: list[Span]) -> list[Word]:
    """Return the words that a cue negates, in order, without the cue or outer marks.

    What it ``denied`` is in its scope, wherever the parser hung the items of a list.
    """
    top = _top(cue)
    words = {*_own_words(top, cue), *_shared_subject(top)}
    last = max((word for word in words if not word.is_punct), key=lambda word: word.i, default=top)
    words.update(_run_on(last, top))
    start, end = _clause_limits(cue, sentence)
    if cue.kind == "no" or cue.head.dep == "conj":
        words -= _affirmed(cue, sentence, denied)
    kept = {word for word in words if start < word.i < end and not word.is_punct}
    if denied:
        listed = (word for word in sentence.words if denied[0][0] <= word.start < denied[-1][1])
        kept.update(word for word in listed if not word.is_punct)
    kept -= {*cue.words, *cue.partners}
    # A mark belongs to the scope where it stands between two of its words.
    return [
        word
        for word in sentence.words
        if word in kept or (word.is_punct and word.previous in kept and word.next in kept)
    ]


def _affirmed(cue: Cue, sentence: Sentence, denied: list[Span]) -> set[Word]:
    """Return what is set against a negated phrase: the limp in "has a limp, but no pain"."""
    first, affirmed = cue.words[0], set[Word]()
    if first.previous.norm in ("but", "and", ",", "yet", "though") and not cue.auxiliary:
        verb = next((word for word in first.ancestors() if word.is_verb), None)
        if verb is None or verb.i < first.i:
            affirmed.update(sentence.words[: first.i])
    last = denied[-1][1] if denied else 0
    rest = [word for word in first.following() if word.start >= last]
    if cue.kind == "no" and denied and len(rest) > 1:
        lead = rest[1] if rest[0].norm == "," else rest[0]
        fragment = not any(word.is_verb for word in sentence.words[: first.i])
        # "No cure but rest" is an exception, and stays.
        turns = lead.norm == "but" and (fragment or lead is rest[1] or lead.next.is_verb)
        remark = fragment and lead is rest[1] and not any(word.is_verb for word in rest[1:2])
        if (
            turns
            or lead.norm == "however"
            or (remark and not any(above.is_verb for above in first.ancestors()))
        ):
            affirmed.update(rest)
    return affirmed


def _top(cue: Cue) -> Word:
    """Return the head of the negated clause, or of the negated phrase where it stands alone."""
    word = cue.head
    if word.dep == "amod" and word.head and cue.kind == "not":  # "a not unusual case"
        return word.head
    while not word.is_verb and word.head:
        if word.dep in ("appos", "parataxis", "intj", "advcl"):
            break
        if word.norm == "with" and word.head.is_verb:  # "arrived with no tyre" still arrived
            return word.child("pobj", "pcomp") or word
        word = word.head
    return word


def _own_words(top: Word, cue: Cue) -> list[Word]:
    path = {cue.words[-1], *cue.words[-1].ancestors()}
    shared = set(coordinated_verbs(top)) if cue.auxiliary else set()

    def keep(word: Word) -> bool:
        if word in path or word in shared:
            return True
        if word.dep in ("cc", "conj"):
            return _is_negated_conjunct(word, cue, word.head in path)
        if word.head is top and top.is_verb:
            return _is_negated_with(word, top, cue)
        return word.dep not in ("intj", "parataxis") and not _is_vocative(word)

    words = top.subtree(keep)
    # In "paid to clean floors and not windows" the floors are cleaned.
    for word in path.intersection(words) - {top}:
        if word.dep == "conj" and word.head and word.head is not top and not cue.partners:
            affirmed = set(word.head.subtree()) - set(word.subtree())
            words = [each for each in words if each not in affirmed]
    return words


def _is_negated_with(word: Word, verb: Word, cue: Cue) -> bool:
    """Tell whether a dependent of the negated verb is inside the negation."""
    before = word.i < verb.i
    words = word.subtree()
    first, last = words[0], words[-1]
    edge = (last, last.next) if before else (first, first.previous)
    # "Do not, for any reason, open it" holds its aside.
    set_off = any(each.norm == "," for each in edge) and not cue.words[0].i < word.i < verb.i
    if word.dep in ("mark", "intj", "parataxis", "preconj") or _is_vocative(word):
        return False
    if word.dep == "ccomp":  # "What he did I cannot say", but not a clause spliced on before
        return not before or first.tag == "WP"
    if word.dep == "advcl":
        if before or first.norm in _ASSERTING or first.norm in ("for", "so"):
            return False
        return not set_off or first.norm in _LIMITING
    if word.dep == "advmod":
        comments = word.norm in _COMMENTS and word.i < cue.words[0].i
        return not (comments or set_off or (word.tag == "WRB" and verb.head))
    if word.dep in ("prep", "npadvmod") and set_off:
        return first.norm in _LIMITING
    return True


def _is_negated_conjunct(word: Word, cue: Cue, beside_cue: bool) -> bool:
    """Both are denied in "no milk or eggs", and the first in "no milk and six eggs"."""
    assert word.head
    link = word if word.dep == "cc" else word.head.child("cc")
    conjunct = word if word.dep == "conj" else word.head.child("conj")
    clause = conjunct is None or conjunct.child(*SUBJECTS) is not None
    if link and link.previous.is_punct and clause:
        return False
    if not beside_cue:
        return True
    alternative = link is not None and (link.norm == "or" or link in cue.partners)
    return alternative and word.i > cue.words[0].i


def _is_vocative(word: Word) -> bool:
    if word.dep not in ("npadvmod", "appos"):
        return False
    words = word.subtree()
    apart = words[0].previous.is_punct and words[-1].next.is_punct
    named = word.tag == "NNP" and word.dep == "npadvmod"
    return apart and (named or word.norm in ("sir", "madam") or words[0].norm in ("my", "dear"))


def _shared_subject(verb: Word) -> list[Word]:
    """Return the subject that "did not find it" has in "he looked but did not find it"."""
    subject = subject_of(verb) if verb.is_verb else None
    return subject.subtree() if subject and subject.head is not verb else []


def _run_on(last: Word, top: Word) -> Iterator[Word]:
    """Yield the words up to the next mark or conjunction, where the parser ends a clause early."""
    if any(above.i > last.i for above in top.ancestors()):  # "Those who did not vote | left"
        return
    # "We had no idea, sir, that you were ill" goes on after a short aside.
    if last.next.norm == ",":
        aside = next((word for word in islice(last.next.following(), 4) if word.is_punct), None)
        if aside and aside.norm == "," and aside.next.norm in ("that", "how", "of", "whether"):
            last = aside
    for word in last.following():
        if word.is_punct or word.tag == "CC" or word.norm in _ASSERTING | _CONNECTIVES:
            return
        yield word


def _clause_limits(cue: Cue, sentence: Sentence) -> tuple[int, int]:
    """Return the nearest breaks on each side of the cue, past which the parser often strays."""
    position = cue.words[0].i
    dashes = [word for word in sentence.words if word.norm in _DASHES]
    breaks = [word.i for word in sentence.words if _is_break(word, cue, len(dashes) % 2 == 1)]
    start = max((i for i in breaks if i < position), default=-1)
    end = min((i for i in breaks if i > position), default=len(sentence.words))
    return start, end


def _is_break(word: Word, cue: Cue, lone_dash: bool) -> bool:
    before, after = word.previous, word.next
    if word.norm in (";", ":") or (word.norm in _DASHES and lone_dash):
        return not (before.norm.isdigit() and after.norm.isdigit())
    if word.norm in _ASSERTING - {"while"} and word.i > cue.words[0].i:
        return before.norm not in ("as", "even") or before.previous.is_punct
    if word.norm == "nor":
        return word not in cue.partners and word not in cue.words
    joins = word.norm in ("but", "for") or (word.norm == "and" and before.is_punct)
    if joins and (after.norm in _PERSONS or (before.norm == "," and after.dep in SUBJECTS)):
        return True
    # '"I did not," said he'
    return word.norm in ('"', "''", "”") and before.norm in (",", "!", "?")
