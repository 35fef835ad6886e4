"""An adapter's candidates for a list of negations, with the verifier's word on each."""

import math
from collections.abc import Iterator

from recipe.edits import edits_between
from unnegate.generator.candidates import Question
from unnegate.generator.model import Generator
from unnegate.generator.prompts import NOTHING
from unnegate.generator.view import View
from unnegate.records import RELATIONS

MAX_CHANCE_OF_NOTHING = 0.8


def question_of(row: dict) -> Question:
    view = View(row["text"])
    known = (row[name] for name in ("before", "after", "counterpart", "nors"))
    return Question.about(view, view.locate(row["cue"]), *known)


def candidates(generator: Generator, rows: list[dict]) -> Iterator[dict]:
    """Yield each candidate, likeliest first, with the place of its row."""
    prompts = generator.prompts
    places = {question_of(row): place for place, row in enumerate(rows)}
    for relation in RELATIONS:
        asked = [q for q in places if relation != "contextual" or q.before or q.after]
        if relation != "entailed":
            nothing = generator.network.score(
                [prompts.generation(question, relation) for question in asked],
                [f"{NOTHING} {prompts.stop}"] * len(asked),
            )
            chances = (math.exp(sum(scores[:-1])) for scores in nothing)
            asked = [q for q, p in zip(asked, chances, strict=True) if p < MAX_CHANCE_OF_NOTHING]
        proposals = generator.propose(asked, relation, prompts.beams)
        found = [candidate for proposal in proposals for candidate in proposal.candidates]
        for candidate, verdict in zip(found, generator.verify(found), strict=True):
            view = candidate.question.view
            if text := view.restore(candidate.text):
                yield {
                    "place": places[candidate.question],
                    "relation": relation,
                    "edits": edits_between(view.sentence, text),
                    "likelihood": round(candidate.likelihood, 3),
                    "verdict": [round(each, 2) for each in verdict],
                }
