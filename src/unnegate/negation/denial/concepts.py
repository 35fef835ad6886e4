"""Whether a concept that the user has marked, such as an entity, is denied."""

from collections.abc import Iterable

from unnegate.negation.denial import vocabulary as v
from unnegate.records import Negation, Span
from unnegate.tokens import TOKEN

_UNNAMING = v.INDEFINITE | v.DEFINITE | {"and", "or", "nor"}


def is_denied(concept: str, start: int, negations: Iterable[Negation]) -> bool:
    """Tell whether a negation denies the words ``concept``, which stand at ``start`` in its text.

    A concept counts by its name, which ends at a preposition, and without articles or the cue.
    So "no rash" is denied, but neither "dry skin without rash" nor "non-dairy milk".
    """
    tokens = [
        (token[0].lower(), (start + token.start(), start + token.end()))
        for token in TOKEN.finditer(concept)
    ]
    return any(_denies(tokens, negation) for negation in negations if negation.denied)


def _denies(tokens: list[tuple[str, Span]], negation: Negation) -> bool:
    inside: list[bool] = []
    for word, span in tokens:
        if is_within(span, negation.cue):
            if inside and not any(inside):
                return False
        elif inside and word in v.PREPOSITIONS:
            break
        elif word[0].isalnum() and word not in _UNNAMING:
            inside.append(is_within(span, negation.denied))
    return bool(inside) and (inside[-1] or (inside[0] and 2 * sum(inside) > len(inside)))


def is_within(span: Span, spans: Iterable[Span]) -> bool:
    """Tell whether one of some spans holds the whole of another."""
    return any(start <= span[0] and span[1] <= end for start, end in spans)
