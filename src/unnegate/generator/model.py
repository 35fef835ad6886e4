"""Writing candidate interpretations with the model, and judging them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from unnegate.generator.calibration import Calibration
from unnegate.generator.candidates import Candidate, Question, Verdict
from unnegate.generator.prompts import HINTS, NOTHING, YES, Prompts
from unnegate.records import Relation


class Output(NamedTuple):
    """An answer, its log-probability, and the probability of each hint that followed it."""

    text: str
    likelihood: float
    hints: Sequence[float] = ()


class Network(Protocol):
    """What a generator needs of `unnegate.generator.runtime.Runtime`."""

    def search(self, prompts: Sequence[str], beams: int, /) -> list[list[Output]]: ...

    def score(self, prompts: Sequence[str], answers: Sequence[str], /) -> list[list[float]]: ...


class Writer(Protocol):
    """A model that answers each sentence with its likeliest rewrites, as a baseline does."""

    def search(self, sentences: Sequence[str], beams: int, /) -> list[list[tuple[str, float]]]: ...


class Proposal(NamedTuple):
    """What one search found for one question."""

    candidates: list[Candidate]
    nothing: float = 0.0
    """The probability that there is no such interpretation, where the search came upon it."""
    hints: Mapping[Relation, float] = {}
    """The probability that the question has a reading of each other kind, where it is known."""


@dataclass
class Generator:
    """An adapter ready to run. A ``writer`` takes over the writing alone."""

    network: Network
    prompts: Prompts
    calibration: Calibration
    writer: Writer | None = None

    def propose(
        self, questions: Sequence[Question], relation: Relation, beams: int
    ) -> list[Proposal]:
        """Return each question's distinct candidates, likeliest first."""
        if self.writer:
            return [self._borrow(self.writer, each, relation, beams) for each in questions]
        asked = [self.prompts.generation(question, relation) for question in questions]
        proposals = []
        for question, outputs in zip(questions, self.network.search(asked, beams), strict=True):
            distinct: dict[str, Candidate] = {}
            for output, likelihood, _ in outputs:
                text = self.prompts.read(question, output)
                if text and text != question.view.text:
                    distinct.setdefault(text, Candidate(question, relation, text, likelihood))
            nothing = sum(math.exp(each.likelihood) for each in outputs if each.text == NOTHING)
            hints = dict(zip(HINTS, outputs[0].hints if outputs else (), strict=False))
            proposals.append(Proposal(list(distinct.values()), nothing, hints))
        return proposals

    def adopt(self, offers: Sequence[Candidate]) -> list[Candidate | None]:
        """Give sentences written elsewhere their likelihood; ``None`` if one misses the cue."""
        outputs = [self.prompts.write(offer) for offer in offers]
        asked = [self.prompts.generation(*o[:2]) for o, w in zip(offers, outputs, strict=True) if w]
        scores = iter(self.network.score(asked, [output for output in outputs if output]))
        end = -1 if self.prompts.stop else None  # the stop mark stands for the end
        return [
            offer._replace(likelihood=sum(next(scores)[:end])) if output else None
            for offer, output in zip(offers, outputs, strict=True)
        ]

    def verify(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        """Return the verifier's log-odds. One that it does not give repeats the last."""
        asked, count = [self.prompts.verification(c) for c in candidates], self.prompts.questions
        scored = self.network.score(asked, [" ".join([YES] * count)] * len(asked))
        places = [min(place, count - 1) for place in range(len(Verdict._fields))]
        return [Verdict(*(_log_odds(scores[place]) for place in places)) for scores in scored]

    def judge(self, candidates: Sequence[Candidate]) -> list[Verdict]:
        """Return each candidate's calibrated probabilities."""
        return list(map(self.calibration.probabilities, candidates, self.verify(candidates)))

    def _borrow(
        self, writer: Writer, question: Question, relation: Relation, beams: int
    ) -> Proposal:
        if relation != "entailed":
            return Proposal([])
        (outputs,) = writer.search([question.view.sentence], beams)
        offers = [Candidate(question, relation, question.view.fold(text)) for text, _ in outputs]
        return Proposal([each for each in self.adopt(offers) if each])


def _log_odds(log_probability: float) -> float:
    capped = min(log_probability, -1e-4)
    return capped - math.log(-math.expm1(capped))
