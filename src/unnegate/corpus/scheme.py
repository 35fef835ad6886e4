"""The labels of a corpus: the paper's slot answers, categories and rating scales."""

import re
from dataclasses import replace

from unnegate.corpus.labels import interpretation_labels
from unnegate.errors import InputError
from unnegate.records import Interpretation, Negation, Record

KNOWN, NOT_SPECIFIED, INVALID = SLOT_ANSWERS = ("known", "not specified", "invalid")
#: Each category of the paper's Table 7, with its subcategories.
CATEGORIES: dict[str, tuple[str, ...]] = {
    "quantities": ("specific", "abstract"),
    "times": ("actual", "abstract"),
    "objects": (),
    "adjectives": (),
    "proper nouns": (),
    "others": (),
}
#: What each category and relation means, for labellers and for readers of the report.
MEANINGS = {
    "quantities: specific": "an exact amount: three years, 20%",
    "quantities: abstract": "a rough amount: few, most",
    "times: actual": "a date or a time: before 2012",
    "times: abstract": "a rough time: late, rarely",
    "objects": "the verb's object: needs water",
    "adjectives": "a quality or a manner: wrong, poorly",
    "proper nouns": "a name: Rome",
    "others": "anything else, such as the verb",
    "entailed": "certain from the sentence",
    "implied": "suggested by the sentence",
    "contextual": "needs the text around it",
}
#: The parts of a sentence that a slot can blank: the parser's labels for each, and an example.
_ROLES = {
    "subject": ("nsubj nsubjpass csubj csubjpass expl", "[She] left"),
    "object": ("dobj obj", "ate [the cake]"),
    "recipient": ("dative iobj", "gave [him] tea"),
    "agent": ("agent", "seen [by us]"),
    "adjective": ("acomp", "is [late]"),
    "complement": ("attr oprd xcomp", "is [a cook]"),
    "adverb": ("advmod npadvmod", "ran [fast]"),
    "prepositional phrase": ("prep obl", "sat [in bed]"),
    "clause": ("ccomp advcl parataxis", "said [it fits]"),
    "verb particle": ("prt", "gave [up]"),
    "conjunction": ("cc mark preconj", "[and] left"),
    "joined phrase": ("conj", "and [left]"),
    "interjection": ("intj", "[please] go"),
}
ROLES = {dep: role for role, (deps, _) in _ROLES.items() for dep in deps.split()}
ROLE_EXAMPLES = {role: example for role, (_, example) in _ROLES.items()}
OTHER_ROLE = "other part"
#: The name of each point of each scale, from 1 upwards (sections 4.5 and 6).
SCALES = {
    "correctness": ("Clearly false", "Probably false", "Probably true", "Clearly true"),
    "novelty": ("Same words", "Other words", "New"),
    "grammaticality": ("Not a sentence", "Mostly broken", "A few faults", "Grammatical"),
}
#: The lowest correctness that counts as correct.
CORRECT = 3


def references(negation: Negation) -> list[Interpretation]:
    """Return the interpretations to learn from: neither rated false nor a system's output."""
    return [
        each
        for each in negation.interpretations
        if not interpretation_labels(each).get("system") and not is_false(each)
    ]


def is_false(interpretation: Interpretation) -> bool:
    """Tell whether an interpretation was rated probably or clearly false."""
    return (interpretation_labels(interpretation).get("correctness") or CORRECT) < CORRECT


def only_references(record: Record) -> Record:
    """Return a record without false interpretations and system outputs."""
    kept = (replace(each, interpretations=tuple(references(each))) for each in record.negations)
    return replace(record, negations=tuple(kept))


def whole_number(value: object) -> int | None:
    """Read a number as a spreadsheet or pandas may have saved it: 4, 4.0 or "4"."""
    found = re.fullmatch(r"\s*(\d{1,18})(?:[.,]0+)?\s*", str(value))
    return int(found[1]) if found else None


def read_score(scale: str, value: object) -> int | None:
    """Return a score on a scale, or ``None`` for an empty cell, which pandas saves as NaN."""
    if value is None or value != value or not str(value).strip():
        return None
    score, top = whole_number(value), len(SCALES[scale])
    if score is None or not 1 <= score <= top:
        raise InputError(f"'{scale}' must be a whole number from 1 to {top}")
    return score
