"""Choosing the interpretations of each negation, or the reason to abstain."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from unnegate.generator.candidates import Candidate, Question
from unnegate.generator.model import Generator, Proposal
from unnegate.generator.prompts import HINTS
from unnegate.generator.view import View
from unnegate.generator.wording import content, is_directive
from unnegate.interpretation.guards import objection
from unnegate.interpretation.placing import neighbours, place
from unnegate.interpretation.standards import Answer, Standard
from unnegate.records import Interpretation, Negation, Record, Relation, Span

#: The longest sentence that the generator is given, in words and in characters.
MAX_WORDS, MAX_CHARACTERS = 100, 1000

#: An implied or contextual reading is sought where the generator's hint reaches this.
_MIN_HINT = {"implied": 0.025, "contextual": 0.08}
#: A search ends where the generator is this sure that there is nothing to find.
_MAX_CHANCE_OF_NOTHING = 0.8
#: An implied reading this likely to keep the whole meaning is one more paraphrase.
_PARAPHRASE = 0.7


@dataclass
class _Case:
    """The work on one negation."""

    question: Question
    answers: dict[Relation, Answer] = field(default_factory=dict)
    tried: set[tuple[Relation, str]] = field(default_factory=set)
    objections: Counter[str] = field(default_factory=Counter)
    doubt: str | None = None

    def settled(self, relation: Relation) -> bool:
        return relation in self.answers and self.answers[relation].is_sure

    def gains(self, answer: Answer) -> bool:
        relation = answer.candidate.relation
        paraphrase = relation == "implied" and answer.chances.whole >= _PARAPHRASE
        if paraphrase and "entailed" in self.answers:
            return False
        return relation not in self.answers or answer.merit > self.answers[relation].merit

    def reason(self) -> str:
        objections = [reason for reason, _ in self.objections.most_common(1)]
        return self.doubt or next(iter(objections), "the generator knows no natural rewrite")


class Interpreter:
    """Generates candidates, guards and verifies them, and keeps the best of each relation."""

    def __init__(self, generator: Generator) -> None:
        self.generator = generator

    def interpret(
        self, records: Sequence[Record], min_confidence: float | None = None, faithful: bool = False
    ) -> list[Record]:
        """Give each negation of analysed records its interpretations, or a reason for none.

        ``faithful`` asks for one answer that keeps the whole meaning and improves the text.
        """
        standard = Standard(min_confidence, faithful)
        opened = [list(_open(record)) for record in records]
        cases = [case for each in opened for case in each if isinstance(case, _Case)]
        first = self._answer(cases, "entailed", standard)
        for relation in () if faithful else HINTS:
            hinted = [
                case
                for case, proposal in zip(cases, first, strict=True)
                if proposal.hints.get(relation, 1) >= _MIN_HINT[relation]
                and _may_have(case.question, relation)
            ]
            self._answer(hinted, relation, standard)
        return [
            replace(record, negations=tuple(map(_close, record.negations, each)))
            for record, each in zip(records, opened, strict=True)
        ]

    def _answer(self, cases: list[_Case], relation: Relation, standard: Standard) -> list[Proposal]:
        """Try each case's first answer, which is returned, and search on where it will not do."""
        first = self._try(cases, relation, 1, standard)
        unsettled = [
            case
            for case, proposal in zip(cases, first, strict=True)
            if not case.settled(relation) and proposal.nothing < _MAX_CHANCE_OF_NOTHING
            if not _already_given(case, proposal)
        ]
        self._try(unsettled, relation, self.generator.prompts.beams, standard)
        return first

    def _try(
        self, cases: list[_Case], relation: Relation, beams: int, standard: Standard
    ) -> list[Proposal]:
        proposals = self.generator.propose([case.question for case in cases], relation, beams)
        queues = [
            (case, _admitted(case, proposal.candidates, standard))
            for case, proposal in zip(cases, proposals, strict=True)
        ]
        while turn := [
            (case, *entry)
            for case, queue in queues
            if not case.settled(relation) and (entry := next(queue, None))
        ]:
            verdicts = self.generator.judge([candidate for _, candidate, _ in turn])
            for (case, candidate, text), chances in zip(turn, verdicts, strict=True):
                answer = Answer(candidate, text, chances)
                if doubt := standard.doubt(answer):
                    case.doubt = case.doubt or doubt
                elif case.gains(answer):
                    case.answers[relation] = answer
        return proposals


def _may_have(question: Question, relation: Relation) -> bool:
    if relation == "contextual":
        return bool(question.before or question.after)
    # What a ban implies is no instruction: "not until dawn" does not say "do so at dawn".
    return not is_directive(question.view.text, question.cue)


def _open(record: Record) -> Iterator[_Case | str]:
    """Yield each negation's case, or the reason why it has none."""
    for negation, (before, after) in zip(record.negations, neighbours(record), strict=True):
        start, end = negation.sentence
        if negation.abstained:
            yield negation.abstained
        elif end - start > MAX_CHARACTERS or len(record.text[start:end].split()) > MAX_WORDS:
            yield f"the sentence is over {MAX_WORDS} words or {MAX_CHARACTERS} characters long"
        else:
            view = View(record.text[start:end])
            cue = view.locate(negation.cue[0][0] - start)
            if _is_leading_question(view.text, cue):
                yield "a negative question expects a yes, and denies nothing"
            else:
                nors = len(negation.cue) - 1
                counterpart = negation.counterpart or ""
                yield _Case(Question.about(view, cue, before, after, counterpart, nors))


def _is_leading_question(text: str, cue: Span) -> bool:
    """Tell whether a cue opens a question such as "Isn't it lovely?" or "Why not ask?"."""
    lead, rest = text[: cue[0]].lower(), text[cue[0] :].lower()
    if "?" not in rest:
        return False
    if re.search(r"\bwhy $", lead):
        return bool(re.match(r"not |don't (?:we|you|i) ", rest))
    opens = re.search(r"""(?:^|[,;:"(-]|\b(?:and|but|so)) ?$""", lead)
    return bool(opens and re.match(r"\w+n't ", rest))


def _admitted(
    case: _Case, candidates: list[Candidate], standard: Standard
) -> Iterator[tuple[Candidate, str]]:
    """Yield the new candidates that pass the guards, each with its text as the user gets it."""
    for candidate in candidates:
        if candidate[1:3] in case.tried or _restates(case, candidate):
            continue
        case.tried.add(candidate[1:3])
        if reason := objection(candidate) or standard.objection(candidate):
            case.objections[reason] += 1
        elif text := case.question.view.restore(candidate.text):
            yield candidate, text


def _already_given(case: _Case, proposal: Proposal) -> bool:
    """Tell whether the likeliest reading of another kind is the entailed answer itself."""
    entailed = case.answers.get("entailed")
    return entailed is not None and any(
        each.relation != "entailed" and each.text == entailed.candidate.text
        for each in proposal.candidates
    )


def _restates(case: _Case, candidate: Candidate) -> bool:
    """Tell whether a candidate repeats an answer: "sent the wrong" after "shipped the wrong"."""
    said, words = content(case.question.view.text), content(candidate.text)
    given = [content(answer.candidate.text) for answer in case.answers.values()]
    if candidate.relation == "implied":
        return any(each == words or (each - said and each - said <= words) for each in given)
    return words in given


def _close(negation: Negation, case: _Case | str) -> Negation:
    if isinstance(case, str):
        return replace(negation, abstained=case)
    interpretations = tuple(
        Interpretation(
            answer.text,
            answer.candidate.relation,
            *place(negation, case.question.view.sentence, answer.text),
            generic=answer.candidate.generic,
            confidence=round(answer.chances.correct, 3),
        )
        for answer in sorted(case.answers.values(), key=lambda answer: -answer.merit)
    )
    reason = None if interpretations else case.reason()
    return replace(negation, interpretations=interpretations, abstained=reason)
