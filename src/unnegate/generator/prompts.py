"""What the adapter is asked, in training and in use. Changing a prompt means a new format."""

from unnegate.generator.candidates import Candidate, Question, Verdict
from unnegate.generator.edits import changes
from unnegate.generator.windows import read_window, write_window
from unnegate.records import Relation, Span

#: The generator's answer when a sentence has no interpretation of the kind asked for.
NOTHING = "none"
YES, NO = "yes", "no"
#: After an entailed answer, the generator says whether it sees a reading of each of these kinds.
HINTS: tuple[Relation, ...] = ("implied", "contextual")
_TASKS = {"entailed": "affirm", "implied": "imply", "contextual": "instead"}


class Prompts:
    """The prompts of the present format."""

    #: The mark that ends an answer, and comes before the hints.
    stop = "|"
    #: How many of a `Verdict`'s judgements the verifier gives, one token each.
    questions = len(Verdict._fields)
    #: How wide a search is, when the first answer will not do.
    beams = 4
    #: How many words on each side of the change the verifier reads.
    premise_words, hypothesis_words = (6, 6), (14, 20)

    def generation(self, question: Question, relation: Relation) -> str:
        """Ask for an interpretation of the starred cue."""
        text, (cue, _) = question.view.text, question.cue
        marked = f"{text[:cue]}* {text[cue:]}"
        if relation == "contextual":
            marked = f"{question.before} [ {marked} ] {question.after}".strip()
        return f"{_TASKS[relation]}: {marked}"

    def verification(self, candidate: Candidate) -> str:
        """Ask about a candidate, with brackets round what changed."""
        question, relation, edited, _ = candidate
        text = question.view.text
        old, new = changes(text, edited, gap=len(text))[0]
        if relation == "contextual":
            premise = f"{question.before} {_bracket(text, old, 1000, 1000)} {question.after}"
        else:
            premise = _bracket(text, old, *self.premise_words)
        hypothesis = _bracket(edited, new, *self.hypothesis_words)
        return f"Premise: {premise.strip()} Hypothesis: {hypothesis} True?"

    def padded_length(self, length: int) -> int:
        """Return the length in tokens to which a prompt is filled out.

        The model reads the filler, and is trained with it. With few lengths, many prompts can
        share a batch that needs no padding of its own.
        """
        return length + -length % (8 if length <= 48 else 16)

    def read(self, question: Question, output: str) -> str | None:
        """Return the sentence that the generator's output stands for, if it fits."""
        return read_window(question.view.text, question.cue, output)

    def write(self, candidate: Candidate) -> str | None:
        """Return the output that stands for a candidate, if one does."""
        question = candidate.question
        window = write_window(question.view.text, question.cue, candidate.text)
        return window and f"{window} {self.stop}"


def _bracket(text: str, span: Span, before: int, after: int) -> str:
    lead, rest = text[: span[0]].split()[-before:], text[span[1] :].split()[:after]
    return " ".join([*lead, "[", *text[slice(*span)].split(), "]", *rest])
