"""A round of learning from the adapter's own mistakes: ask it, and have its answers rated.

python -m recipe.rounds ask DATA FOLDER NAME         # NAME: round-1, round-2 or dev
python -m recipe.rounds propose ADAPTER FOLDER NAME  # best on a GPU
python -m recipe.rounds sheets DATA FOLDER NAME
python -m recipe.rounds unfluent DATA FOLDER NAME    # one more sheet, of likely hard negatives
python -m recipe.rounds likeliest DATA FOLDER NAME ADAPTER  # propose and sheets, for a CPU
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from recipe import rating
from recipe.edits import applied, edits_between
from recipe.labelling import listed
from recipe.proposing import candidates, question_of
from recipe.sources import (
    HERE,
    Sentence,
    benchmark_sentences,
    everything,
    kept,
    read_lines,
    write_lines,
)
from unnegate import Unnegator
from unnegate.generator import load
from unnegate.generator.adapter import base_of, read_card
from unnegate.generator.candidates import Candidate
from unnegate.generator.model import Generator
from unnegate.interpretation.guards import objection
from unnegate.negation.words import CUE_WORD

DEV_SENTENCES = 650


def negations(name: str, sentences: dict[str, Sentence]) -> list[tuple[Sentence, int]]:
    """Return a round's real sentences, and the written ones that it has not trained on."""
    if name == "dev":
        ours = [s for s in benchmark_sentences() if s.split == "dev" and s.genre != "everyday"]
        real = listed(sentences, HERE / "sentences" / "dev.tsv")[:DEV_SENTENCES]
        return real + [(s, cue.start()) for s in ours if (cue := CUE_WORD.search(s.text))]
    if name not in ("round-1", "round-2"):
        raise SystemExit(f"rounds.tsv has sentences for round-1 and round-2 alone, not for {name}")
    real = listed(sentences, HERE / "sentences" / "rounds.tsv")[int(name[-1]) - 1 :: 2]
    return real + [(sentences[row["id"]], row["cue"]) for row in kept("labels", f"{name}-*")]


def questions(asked: list[tuple[Sentence, int]]) -> Iterator[dict]:
    """Yield each negation as the product would put it to the generator, less the false cues."""
    records = Unnegator().pipe((sentence.text for sentence, _ in asked), interpret=False)
    for (sentence, cue), record in zip(asked, records, strict=True):
        for negation in record.of_form("word").negations:
            start, end = negation.cue[0]
            if start - 7 <= cue < end and not negation.abstained:
                known = {"counterpart": negation.counterpart, "nors": len(negation.cue) - 1}
                yield sentence._asdict() | known | {"cue": cue}
                break


def admitted(asked: list[dict], proposed: Iterator[dict]) -> Iterator[list[dict]]:
    """Yield the candidates that pass the guards, for each negation and relation."""
    groups = defaultdict(list)
    for each in proposed:
        row = asked[each["place"]]
        question, text = question_of(row), applied(row["text"], each["edits"])
        if not objection(Candidate(question, each["relation"], question.view.fold(text))):
            groups[each["place"], each["relation"]].append(row | each | {"rewrite": text})
    yield from groups.values()


def worth_rating(group: list[dict], draw: random.Random) -> list[dict]:
    """Return the generator's favourite, the verifier's, and often one more."""
    first, *others = group
    if first["relation"] != "entailed":
        return [first] if first["likelihood"] > -3.5 else []
    others.sort(key=lambda each: each["verdict"][-1], reverse=True)
    return [first, *others[:1], *draw.sample(others[1:], bool(others[1:]) * (draw.random() < 0.3))]


def unfluent(proposed: list[dict], count: int = 500) -> list[dict]:
    """Return the least fluent third of some unrated candidates that the verifier trusts."""
    from recipe.fluency import changes_in_fluency

    rated = {(row["id"], str(row["edits"])) for row in kept("ratings")}
    trusted = [
        each
        for each in random.Random(0).sample(proposed, len(proposed))
        if each["relation"] == "entailed" and each["verdict"][1] > 1
        if (each["id"], str(each["edits"])) not in rated
    ][: 3 * count]
    drops = changes_in_fluency([(each["text"], each["rewrite"]) for each in trusted])
    return [trusted[at] for at in sorted(range(len(trusted)), key=drops.__getitem__)[:count]]


def likeliest(generator: Generator, asked: list[dict], beams: int, system: str) -> Iterator[dict]:
    """Yield each negation's two likeliest admitted candidates, unverified: a round for a CPU."""
    proposals = generator.propose(list(map(question_of, asked)), "entailed", beams)
    for row, proposal in zip(asked, proposals, strict=True):
        for each in [each for each in proposal.candidates if not objection(each)][:2]:
            if text := each.question.view.restore(each.text):
                label = {"relation": "entailed", "edits": edits_between(row["text"], text)}
                yield rating.item(row, label, system)


def main(command: str, source: Path, folder: Path, name: str, adapter: str = "") -> None:
    asked_at, proposed_at = (folder / f"{name}.{kind}" for kind in ("questions", "candidates"))
    if command == "ask":
        write_lines(asked_at, questions(negations(name, everything(source))))
    elif command == "propose":
        from recipe.network import TorchNetwork

        generator = Generator(TorchNetwork(base_of(source), source), *read_card(source))
        write_lines(proposed_at, candidates(generator, list(read_lines(asked_at))))
    elif command == "likeliest":
        items = likeliest(load(adapter), list(read_lines(asked_at)), 2, name)
        rating.write_sheets(name, list(items), everything(source), folder)
    else:
        draw, groups = (
            random.Random(0),
            admitted(list(read_lines(asked_at)), read_lines(proposed_at)),
        )
        if command == "unfluent":
            chosen, sheets = unfluent([e for group in groups for e in group]), f"{name}-unfluent"
        else:
            chosen, sheets = [e for group in groups for e in worth_rating(group, draw)], name
        items = [rating.item(each, each, name) for each in chosen]
        rating.write_sheets(sheets, items, everything(source), folder)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), *sys.argv[4:])
