"""Finding the cues of a sentence, and the word that each one negates."""

from dataclasses import dataclass
from typing import Literal

from unnegate.negation.false_cues import candidate_cues, is_false
from unnegate.negation.tree import Sentence, Word
from unnegate.negation.verbs import AUXILIARIES, PRONOUNS, auxiliary_of, negated_verb
from unnegate.records import NegationType

Kind = Literal["not", "never", "no", "no longer", "pronoun", "neither", "nor"]
_KINDS: dict[str, Kind] = {
    "not": "not", "n't": "not", "never": "never", "no": "no", "neither": "neither", "nor": "nor",
    **dict.fromkeys(("nothing", "nobody", "noone", "no-one", "none", "nowhere"), "pronoun"),
}  # fmt: skip


@dataclass(slots=True)
class Cue:
    """The words that make one negation."""

    kind: Kind
    words: list[Word]
    """Adjacent words, as in "no one"."""
    partners: list[Word]
    """Each "nor" that continues it."""
    head: Word
    """Its syntactic head, or its own last word where it has none."""
    auxiliary: Word | None = None
    """The auxiliary or copula that "not" follows."""

    @property
    def spelling(self) -> str:
        """The name of its row in the table of cues."""
        written = " ".join(word.norm for word in self.words if not word.is_punct)
        return {"can not": "cannot", "noone": "no one", "no-one": "no one"}.get(written, written)

    @property
    def type(self) -> NegationType:
        if self.head is self.words[-1]:
            return "other"
        if self.head.is_verb:
            return "verbal"
        if self.head.is_noun:
            return "nominal"
        return "adjectival" if self.head.tag.startswith("JJ") else "other"


def find_cues(sentence: Sentence) -> list[Cue]:
    """Return the cues in order, and mend the parse round them."""
    candidates = list(candidate_cues(sentence.text))
    cues: list[Cue] = []
    for word in sentence.words:
        kind = _KINDS.get(word.norm)
        if not kind or not any(start < word.end and word.start < end for start, end in candidates):
            continue
        if is_false(word, sentence):
            continue
        if kind == "nor" and (opener := _continued(word, cues)):
            opener.partners.append(word)
        else:
            cues.append(_read(kind, word, sentence))
    for cue in cues:
        if cue.kind == "neither" and cue.partners:
            cue.head = _coordination_head(cue)
    return cues


def _continued(nor: Word, cues: list[Cue]) -> Cue | None:
    """Return the cue that "nor" continues, unless it opens a clause: "nor did he write"."""
    waiting = [cue for cue in cues if cue.kind == "neither" and not cue.partners]
    if waiting and nor.next.next.norm not in PRONOUNS:  # "neither is nor has a"
        return waiting[-1]
    return cues[-1] if cues and not opens_inversion(nor) else None


def opens_inversion(word: Word) -> bool:
    """Tell whether an auxiliary and then its subject follow: "never have I", "nor is it"."""
    auxiliary = word.next
    if auxiliary.norm not in AUXILIARIES:
        return False
    after = auxiliary.next
    return after.norm in PRONOUNS or after.tag.startswith(("DT", "NN", "PRP", "JJ", "CD"))


def _read(kind: Kind, word: Word, sentence: Sentence) -> Cue:
    words = [word]
    if kind == "not" and (auxiliary := auxiliary_of(word)):
        verb = negated_verb(word, auxiliary, sentence)
        _hang(word, verb)
        if auxiliary.norm == "can" and word.norm == "not" and auxiliary.touches_next:
            words.insert(0, auxiliary)
        return Cue(kind, words, [], verb, auxiliary)
    if kind == "no":
        kind, words = _read_no(word)
    if kind in ("never", "no longer") and (adverb_head := _verb_beside(words)):
        _hang(words[-1], adverb_head)
    elif kind == "nor" and (clause := _clause_after(word)):
        _hang(word, clause)
    elif kind == "no" and not (word.head and word.head.i > word.i):
        word.attach(word.next, "det")
    last = words[-1]
    for part in words[:-1]:
        _hang(part, last)
    head = last.head or last
    if head.dep in ("aux", "auxpass") and head.head:
        head = head.head
    return Cue(kind, words, [], head)


def _hang(word: Word, head: Word) -> None:
    """Make a word a leaf of ``head``, which takes over any dependents that it was given."""
    if head not in (word, word.head):
        word.attach(head, "neg")
        for child in list(word.children):
            child.attach(head, child.dep)


def _read_no(word: Word) -> tuple[Kind, list[Word]]:
    after, beyond = word.next, word.next.next
    if after.norm == "-":  # "no-one"
        return "pronoun", [word, after, beyond]
    counts = after.dep == "nummod" and beyond.tag.startswith(("NN", "JJ"))  # "no one person can"
    if after.norm == "one" and not counts:
        return "pronoun", [word, after]
    if after.norm == "longer" and beyond.norm != "than":
        return "no longer", [word, after]
    return "no", [word]


def _verb_beside(words: list[Word]) -> Word | None:
    """Return the verb that an adverb modifies, if the parser gave it to no verb."""
    head = words[-1].head
    if head and head.is_verb:
        return None
    return next((word for word in (words[-1].next, words[0].previous) if word.is_verb), None)


def _clause_after(nor: Word) -> Word | None:
    """Return the main verb of the clause that "nor" opens."""
    verb = next((word for word in nor.following() if word.is_verb), None)
    return verb.head if verb and verb.dep in ("aux", "auxpass") else verb


def _coordination_head(cue: Cue) -> Word:
    """Return the first of the two words that "neither ... nor" joins."""
    neither, nor = cue.words[0], cue.partners[0]
    for head in (neither.head, nor.head):
        if head and neither.i < head.i < nor.i:
            return head
    return cue.head
