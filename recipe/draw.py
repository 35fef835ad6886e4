"""Draw the sentences: which are sealed, which tune, which get labels and which feed the rounds.

    python -m recipe.draw DATA

It ran once, before any training. Its results are the files in sentences/.
"""

import random
import re
import sys
from collections import defaultdict
from pathlib import Path

from recipe.sources import HERE, WIKIPEDIA, articles, outside, read_lines
from unnegate.negation.sentences import split_sentences
from unnegate.negation.words import CUE_WORD

#: The commonest false cues, which the analysis drops before the generator is asked.
FALSE_CUE = re.compile(
    r"\b(?:not only|or not\b(?! \w)|whether or not|no(?=[,.!]|\. ?\d)|no matter|no doubt)", re.I
)
TEST_PER_GENRE, LABELS = 60, {"varied": 24_400, "wikipedia": 6_200}


def cues(text: str) -> list[int]:
    """Return where each negation's cue starts, roughly, without a parser."""
    found = list(CUE_WORD.finditer(FALSE_CUE.sub(lambda m: "_" * len(m[0]), text)))
    return [m.start() for n, m in enumerate(found) if not n or m[0].lower() != "nor"]


def index_wikipedia(data: Path, draw: random.Random) -> None:
    found = []
    for page in articles(data).values():
        text = page["text"]
        spans = split_sentences(text)
        for before, (start, end), after in zip(spans, spans[1:], spans[2:], strict=False):
            sentence = text[start:end]
            clean = re.fullmatch(r"[A-Z][^\n]+\.", sentence) and not re.search(r" [,.)]", sentence)
            if clean and len(sentence.split()) <= 36 and cues(sentence):
                found.append((page["id"], before[0], start, end, after[1]))
    chosen = sorted(draw.sample(found, min(len(found), 10_500)))
    WIKIPEDIA.write_text("".join("\t".join(map(str, row)) + "\n" for row in chosen))


def main(data: Path) -> None:
    draw = random.Random(0)
    index_wikipedia(data, draw)
    old = {row["id"] for row in read_lines(data / "interpretations" / "wikipedia.jsonl")}
    sentences = sorted(s for s in outside(data).values() if s.id not in old and cues(s.text))
    draw.shuffle(sentences)
    lists, room = defaultdict(list), dict(LABELS)
    for each in sentences:
        kind = "wikipedia" if each.genre == "wikipedia" else "varied"
        if each.split == "test":
            if len(lists[each.genre]) < TEST_PER_GENRE:
                lists[each.genre].append(each)
                lists["test"].append(each)
        elif each.split == "dev":
            lists["dev"].append(each)
        elif len(each.text.split()) <= 60:
            lists["labels" if room[kind] > 0 else "rounds"].append(each)
            room[kind] -= 1
    for name in ("test", "dev", "labels", "rounds"):
        lines = (f"{each.id}\t{draw.choice(cues(each.text))}\n" for each in lists[name])
        (HERE / "sentences" / f"{name}.tsv").write_text("".join(lines))
        print(name, len(lists[name]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
