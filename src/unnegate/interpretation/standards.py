"""How good an answer must be, and which of two is the better."""

from typing import NamedTuple

from unnegate.generator.candidates import Candidate, Verdict

MIN_CONFIDENCE = 0.85
FAITHFUL_MIN_CONFIDENCE = 0.95
_MIN_GRAMMATICAL = 0.7
_MIN_WHOLE, _MIN_ACCEPTED = 0.88, 0.8
#: An answer of this merit ends the search.
_SURE = 0.6
#: How much surer an all-purpose answer must be to come before an informative one.
_GENERIC_HANDICAP = 0.15
#: The same for an answer that is only implied or contextual.
_INDIRECT_HANDICAP = 0.04


class Answer(NamedTuple):
    """A candidate that passed the guards, with its text as the user gets it."""

    candidate: Candidate
    text: str
    chances: Verdict

    @property
    def merit(self) -> float:
        """Higher for an answer that is likelier to be right, to read well and to inform."""
        correct, grammatical, _, accepted = self.chances
        handicap = _GENERIC_HANDICAP * self.candidate.generic
        handicap += _INDIRECT_HANDICAP * (self.candidate.relation != "entailed")
        return correct * (grammatical + accepted) / 2 - handicap

    @property
    def is_sure(self) -> bool:
        """Whether a wider search is unlikely to find a better answer."""
        return self.merit >= _SURE


class Standard:
    """What is asked of an interpretation or, if ``faithful``, of an edit to a document."""

    def __init__(self, min_confidence: float | None, faithful: bool) -> None:
        default = FAITHFUL_MIN_CONFIDENCE if faithful else MIN_CONFIDENCE
        self.threshold = default if min_confidence is None else min_confidence
        self.faithful = faithful

    def objection(self, candidate: Candidate) -> str | None:
        """Return why a candidate is not worth verifying. *Avoid* makes advice of a ban."""
        if self.faithful and candidate.generic:
            return "all-purpose wording, such as 'avoid' or 'fail to', would be no improvement"
        return None

    def doubt(self, answer: Answer) -> str | None:
        """Return why an answer falls short, or ``None``."""
        correct, grammatical, whole, accepted = answer.chances
        if correct < self.threshold:
            return f"no candidate reached confidence {self.threshold:g}"
        if grammatical < min(self.threshold, _MIN_GRAMMATICAL):
            return "no candidate was both true and grammatical"
        if self.faithful and whole < _MIN_WHOLE:
            return "no candidate kept the whole meaning"
        if self.faithful and accepted < _MIN_ACCEPTED:
            return "no candidate read as well as the sentence"
        return None
