"""How well unnegate, negspacy and medspaCy tell which concepts a text denies.

    python benchmarks/denied.py FILE.jsonl [--third dev|held-out] [--peers PYTHON] [--misses]

Each line of FILE is a text with its concepts, or with one concept, as in the NegEx test kit:

    {"text": "Sofa, no stains, new legs", "absent": ["stains"], "present": ["Sofa", "legs"]}
    {"text": "Denies nausea.", "span": [7, 13], "denied": true}

A concept in "absent" or "present" is [start, end], or words of the text. Of words that occur
several times, the first that stand whole are meant. An optional "genre" gives a score for each.
Every tool gets each concept as a span, and F1 is that of the denied ones. PYTHON is an
interpreter that has negspacy and medspacy.
"""

import argparse
import hashlib
import json
import re
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from unnegate import Unnegator
from unnegate.formats.jsonl import read_objects
from unnegate.models.parser import fetch_parser
from unnegate.negation.denial.concepts import is_denied
from unnegate.records import Span

PEERS = """
import json, sys
import medspacy, spacy
from negspacy.negation import Negex
from negspacy.termsets import termset
from loguru import logger
from spacy.tokens import Span
logger.remove()
parser, concepts = json.load(sys.stdin)
nlp, clinical = spacy.load(parser, exclude=["ner"]), medspacy.load()
negex = {
    f"negspacy, {terms}": nlp.create_pipe(
        "negex", config={"neg_termset": termset(terms).get_patterns()}
    )
    for terms in ("en_clinical", "en")
}
def marked(doc, start, end):
    span = doc.char_span(start, end, alignment_mode="expand")
    doc.ents = [Span(doc, span.start, span.end, "CONCEPT")]
    return doc
answers = {name: [] for name in (*negex, "medspaCy")}
for text, (start, end) in concepts:
    doc = marked(nlp(text), start, end)
    for name, component in negex.items():
        doc.ents[0]._.negex = False
        answers[name].append(bool(component(doc).ents[0]._.negex))
    doc = marked(clinical(text, disable=["medspacy_context"]), start, end)
    doc = clinical.get_pipe("medspacy_context")(doc)
    answers["medspaCy"].append(bool(doc.ents[0]._.is_negated))
print(json.dumps(answers))
"""


class Concept(NamedTuple):
    text: str
    span: Span
    denied: bool
    genre: str


def read(path: Path) -> Iterator[Concept]:
    for row in read_objects(path):
        text, genre = row["text"], row.get("genre", "")
        if "span" in row:
            yield Concept(text, tuple(row["span"]), row["denied"], genre)
        for label in ("absent", "present"):
            for concept in row.get(label, ()):
                yield Concept(text, locate(concept, text), label == "absent", genre)


def locate(concept: str | list[int], text: str) -> Span:
    if not isinstance(concept, str):
        return concept[0], concept[1]
    words = re.escape(concept)
    found = re.search(rf"(?<!\w){words}(?!\w)", text, re.I) or re.search(words, text, re.I)
    if not found:
        raise SystemExit(f"{concept!r} is not in {text!r}")
    return found.span()


def third(text: str) -> str:
    """Divide by sentence, so that no sentence is on both sides."""
    return "dev" if int(hashlib.sha1(text.lower().encode()).hexdigest(), 16) % 3 else "held-out"


def scores(concepts: list[Concept], answers: list[bool]) -> str:
    counts = Counter(zip((concept.denied for concept in concepts), answers, strict=True))
    right, extra, missed = counts[True, True], counts[False, True], counts[True, False]
    precision, recall = right / max(1, right + extra), right / max(1, right + missed)
    f1 = 2 * right / max(1, 2 * right + extra + missed)
    return f"P {100 * precision:5.1f}  R {100 * recall:5.1f}  F1 {100 * f1:5.1f}"


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    options.add_argument("file", type=Path)
    options.add_argument("--third", choices=("dev", "held-out"), help="two thirds, or the last")
    options.add_argument("--peers", help="a Python interpreter that has negspacy and medspacy")
    options.add_argument("--case", choices=("lower", "upper", "title"), help="change every text")
    options.add_argument("--misses", action="store_true", help="print unnegate's wrong concepts")
    arguments = options.parse_args()
    concepts = [
        each for each in read(arguments.file) if arguments.third in (None, third(each.text))
    ]
    if arguments.case:
        recase = {"lower": str.lower, "upper": str.upper, "title": title_case}[arguments.case]
        concepts = [each._replace(text=recase(each.text)) for each in concepts]
    records = list(Unnegator().pipe((concept.text for concept in concepts), interpret=False))
    ours = [
        is_denied(text[start:end], start, record.negations)
        for (text, (start, end), *_), record in zip(concepts, records, strict=True)
    ]
    answers = {"unnegate": ours}
    if arguments.peers:
        given = json.dumps([str(fetch_parser()), [concept[:2] for concept in concepts]])
        answers |= json.loads(
            subprocess.check_output([arguments.peers, "-c", PEERS], input=given, text=True)
        )
    print(f"{len(concepts)} concepts, {sum(concept.denied for concept in concepts)} denied")
    for name, own in answers.items():
        print(f"{name:24}{scores(concepts, own)}")
    for genre in sorted({concept.genre for concept in concepts} - {""}):
        pairs = [pair for pair in zip(concepts, ours, strict=True) if pair[0].genre == genre]
        print(f"  {genre:22}{scores(*zip(*pairs, strict=True))}")
    for (text, (start, end), denied, _), record, answer in zip(
        concepts, records, ours, strict=True
    ):
        if arguments.misses and denied != answer:
            found = [text[a:b] for each in record.negations for a, b in each.denied]
            print(
                "missed" if denied else "extra ",
                f"{text[:start]}[{text[start:end]}]{text[end:]}",
                found,
            )


def title_case(text: str) -> str:
    return re.sub(r"(?<![\w'’])\w", lambda letter: letter[0].upper(), text)


if __name__ == "__main__":
    main()
