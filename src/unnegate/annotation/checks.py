"""What makes an answer acceptable. The web app and the import share these rules."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from unnegate.annotation.tasks import ASKED, Task
from unnegate.annotation.wording import leftover_cue, only_drops_cue, words
from unnegate.corpus.scheme import (
    CATEGORIES,
    CORRECT,
    INVALID,
    NOT_SPECIFIED,
    ROLES,
    SCALES,
    read_score,
)
from unnegate.errors import InputError
from unnegate.records import BLANK, RELATIONS

#: How many characters an interpretation may have beyond those of its sentence.
MAX_GROWTH = 500
MAX_SCRATCH = 20


class Refusal(InputError):
    """An answer cannot be saved. ``place`` is the row at fault, such as ``slot 2``."""

    def __init__(self, reason: str, place: str | None = None) -> None:
        super().__init__(f"{place}: {reason}" if place else reason)
        self.reason, self.place = reason, place


def checked(task: Task, answer: Mapping[str, Any]) -> dict[str, Any]:
    """Return an answer in its stored form, or raise a ``Refusal``."""
    return _rewriting(task, answer) if task.kind == "rewrite" else _judgement(task, answer)


def objection(task: Task, text: str, slot: int | None) -> str | None:
    """Return why a text is no interpretation. The sentence's other cues may stay."""
    sentence, negation = task.record.text, task.negation
    if len(text) > len(sentence) + MAX_GROWTH:
        return f"it is over {MAX_GROWTH} characters longer than the sentence"
    if text.count(BLANK) > sentence.count(BLANK):
        return "the blank is still empty"
    if slot is not None and (mark := _typed_mark(task, text, slot)):
        return f"“{mark}” is typed into the blank: mark the slot instead"
    if word := leftover_cue(text, sentence, negation):
        return f"it still has the negation cue “{word}”: say what is the case instead"
    if words(text) == words(sentence):
        return "it repeats the negated sentence"
    if only_drops_cue(text, sentence, negation):
        return "it only drops the negation, and so says the opposite of the sentence"
    return None if words(text) else "it has no words"


def _typed_mark(task: Task, text: str, index: int) -> str | None:
    """Return the name of a mark that stands in a blank. "The ticket is invalid" is no such case."""
    slot = task.negation.slots[index]
    describes = ROLES.get(slot.dep) in ("adjective", "complement", "joined phrase")
    fits = describes or "valid" in task.record.text[slice(*slot.span)].lower()
    marks = (NOT_SPECIFIED, "ns") if fits else (NOT_SPECIFIED, "ns", INVALID)
    typed = words(text.replace("_", " "))
    return next((m for m in marks if typed == words(slot.template.replace(BLANK, m, 1))), None)


def _judgement(task: Task, answer: Mapping[str, Any]) -> dict[str, Any]:
    scores: dict[str, Any] = {}
    for scale in ASKED[task.kind]:
        try:
            score = read_score(scale, answer.get(scale))
        except InputError as error:
            raise Refusal(str(error)) from None
        if scale == "novelty" and scores["correctness"] < CORRECT:
            if score is not None:
                raise Refusal("novelty is rated only when correctness is 3 or 4")
        elif score is None:
            raise Refusal(f"{scale} needs a score, from 1 to {len(SCALES[scale])}")
        else:
            scores[scale] = score
    return scores | (_category(answer) if answer.get("category") else {})


def _rewriting(task: Task, answer: Mapping[str, Any]) -> dict[str, Any]:
    slots, scratch = answer.get("slots") or [], answer.get("scratch") or []
    wanted = len(task.negation.slots)
    if not isinstance(slots, list) or len(slots) != wanted:
        raise Refusal(f"'slots' must be a list of {wanted} answers, one for each slot")
    if not isinstance(scratch, list) or len(scratch) > MAX_SCRATCH:
        raise Refusal(f"'scratch' must be a list of at most {MAX_SCRATCH} interpretations")
    # An exported task without slots has "slots": [] before anyone has answered it.
    if not wanted and not isinstance(answer.get("scratch"), list):
        raise Refusal("a task without slots needs 'scratch', as [] if there is nothing to say")
    result: dict[str, Any] = {"slots": [], "scratch": []}
    for number, given in enumerate(slots, 1):
        with _at(f"slot {number}"):
            result["slots"].append(_slot(task, number - 1, given))
    for number, given in enumerate(scratch, 1):
        with _at(f"scratch {number}"):
            if not isinstance(given, dict):
                raise Refusal("expected an object with 'text' and 'category'")
            text = _text(given.get("text"))
            result["scratch"].append(_written(task, text, None, given))
    return result | {"assisted": answer.get("assisted") is True}


def _slot(task: Task, slot: int, given: Any) -> str | dict[str, Any]:
    if isinstance(given, str) and (mark := _label(given)) in (NOT_SPECIFIED, INVALID):
        return mark
    if not isinstance(given, dict):
        raise Refusal(f"fill the blank, or mark it '{NOT_SPECIFIED}' or '{INVALID}'")
    left, _, right = task.negation.slots[slot].template.partition(BLANK)
    if given.get("fill") is None:
        text = _text(given.get("text"))
        fits = text.startswith(left) and text.endswith(right)
        fill = text[len(left) : len(text) - len(right)] if fits else ""
    else:
        fill = _text(given["fill"])
        opening = fill if any(map(str.isalnum, left)) else fill[0].upper() + fill[1:]
        text = _text(given.get("text") or left + _joined(opening, right))
    return {"fill": fill or None, **_written(task, text, slot, given)}


def _joined(fill: str, right: str) -> str:
    """Keep one mark where a fill ends with the mark that follows its blank."""
    doubled = re.fullmatch(r"[.!?]{2}|([,;:])\1", fill[-1] + right[:1])
    return (fill[:-1] if doubled else fill) + right


def _written(task: Task, text: str, slot: int | None, given: Mapping[str, Any]) -> dict[str, Any]:
    if reason := objection(task, text, slot):
        raise Refusal(reason)
    relation = _label(given.get("relation") or "implied")
    if relation not in RELATIONS:
        raise Refusal(f"'relation' must be one of: {', '.join(RELATIONS)}")
    return {"text": text, **_category(given), "relation": relation}


def _category(given: Mapping[str, Any]) -> dict[str, str]:
    category, subcategory = _label(given.get("category")), _label(given.get("subcategory"))
    if category not in CATEGORIES:
        raise Refusal(f"it needs a category: {', '.join(CATEGORIES)}")
    if not CATEGORIES[category]:
        if subcategory:
            raise Refusal(f"the category {category} has no subcategories")
        return {"category": category}
    if subcategory not in CATEGORIES[category]:
        raise Refusal(f"{category} need a subcategory: {' or '.join(CATEGORIES[category])}")
    return {"category": category, "subcategory": subcategory}


def _text(value: Any) -> str:
    text = " ".join(value.split()) if isinstance(value, str) else ""
    if not text:
        raise Refusal("the text is empty")
    if any(unicodedata.category(each) in ("Cc", "Cs") for each in text):
        raise Refusal("the text has a control character")
    return text


def _label(value: Any) -> str:
    return " ".join(re.split(r"[\s_-]+", str(value or "").lower())).strip()


@contextmanager
def _at(place: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.reason, place) from None
