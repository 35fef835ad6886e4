"""The paper's split (section 6), drawn so that it agrees with the permanent one."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from unnegate.corpus.scheme import references
from unnegate.corpus.splits import Split, identity, is_long, split_of
from unnegate.errors import InputError
from unnegate.records import Record


@dataclass(frozen=True, slots=True)
class PaperSplit:
    """Records of one negation each, which holds its correct interpretations only."""

    train: list[Record]
    dev: list[Record]
    test: list[Record]
    """The short sentences, then the long ones."""
    unused: int
    """Negations that are reserved for testing and were not drawn."""


def paper_split(
    records: Iterable[Record], seed: int = 0, test: int = 100, dev: int = 200
) -> PaperSplit:
    """Draw ``test`` short and as many long test sentences, and ``dev`` development sentences.

    Test sentences come only from rows whose ``split_of`` is test, and no such row is used for
    anything else. Development sentences come from dev rows first. All negations of a sentence
    stay on one side, and the order of the records does not change the draw. A record's
    ``split`` field is its permanent split, whichever side it is drawn for.
    """
    examples: dict[str, list[Record]] = defaultdict(list)
    sides: dict[str, set[Split]] = defaultdict(set)
    for record in records:
        side = split_of({**record.extra, "text": record.text})
        extra = {**record.extra, "split": side}
        for negation in record.negations:
            sentence = identity(record.text[slice(*negation.sentence)])
            sides[sentence].add(side)
            if correct := tuple(references(negation)):
                kept = replace(negation, interpretations=correct)
                examples[sentence].append(replace(record, negations=(kept,), extra=extra))

    def draw(sentence: str) -> bytes:
        return hashlib.sha256(f"{seed} {sentence}".encode(errors="replace")).digest()

    def side_of(sentences: list[str], most: int | None = None) -> list[Record]:
        return [each for sentence in sentences for each in examples[sentence][:most]]

    shuffled = sorted(examples, key=draw)
    reserved = [each for each in shuffled if sides[each] == {"test"}]
    short = [each for each in reserved if not is_long(each)]
    long = [each for each in reserved if is_long(each)]
    rest = [each for each in shuffled if "test" not in sides[each]]
    rest.sort(key=lambda each: sides[each] != {"dev"})
    if min(len(short), len(long)) < test or len(rest) <= dev:
        raise InputError(
            f"the split needs {test} short and {test} long test sentences and over {dev} others, "
            f"each with a correct interpretation; this corpus has {len(short)}, {len(long)} and "
            f"{len(rest)}: lower --test or --dev"
        )
    parts = (
        side_of(rest[dev:]),
        side_of(rest[:dev]),
        side_of(short[:test] + long[:test], most=1),
    )
    return PaperSplit(*parts, unused=sum(map(len, examples.values())) - sum(map(len, parts)))
