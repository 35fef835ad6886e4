"""A negation as the model reads it, a rewrite of it, and the scores that a rewrite gets."""

from dataclasses import dataclass
from typing import NamedTuple

from unnegate.generator.view import View
from unnegate.generator.wording import is_generic
from unnegate.records import Relation, Span

#: The most context that the model reads on each side.
_CONTEXT_WORDS, _CONTEXT_CHARACTERS = 45, 450


@dataclass(frozen=True, eq=False)
class Question:
    """One negation as the model reads it; ``cue`` is a span of ``view.text``."""

    view: View
    cue: Span
    before: str
    after: str
    counterpart: str
    nors: int
    """How many *nor* continue the cue, and so must go with it."""

    @classmethod
    def about(
        cls,
        view: View,
        cue: Span,
        before: str = "",
        after: str = "",
        counterpart: str = "",
        nors: int = 0,
    ) -> "Question":
        """Bring the text on each side of a sentence, and its counterpart, into its view."""
        before = " ".join(before[-_CONTEXT_CHARACTERS:].split()[-_CONTEXT_WORDS:])
        after = " ".join(after[:_CONTEXT_CHARACTERS].split()[:_CONTEXT_WORDS])
        return cls(view, cue, view.read(before), view.read(after), view.fold(counterpart), nors)


class Candidate(NamedTuple):
    """A rewritten sentence, still in view, and the generator's log-probability of it."""

    question: Question
    relation: Relation
    text: str
    likelihood: float = 0.0

    @property
    def generic(self) -> bool:
        """Whether it only swaps the cue for an all-purpose negative."""
        return is_generic(self.question.view.text, self.text)


class Verdict(NamedTuple):
    """Four judgements of a candidate: log-odds from the verifier, or calibrated probabilities."""

    correct: float
    grammatical: float
    whole: float
    """It keeps the whole meaning and force."""
    accepted: float
    """An editor who prefers affirmative wording would take it as it stands."""
