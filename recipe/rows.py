"""The labels and ratings, joined with their sentences as rows that training reads."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from recipe.edits import applied
from recipe.rating import scores
from recipe.sources import Sentence, benchmark_sentences, kept
from unnegate.negation.words import CUE_WORD

#: A missing label proves little, so only these shares of them teach that there is no reading.
SHARE_ABSENT = {"implied": 0.06, "contextual": 0.15}
_LABELLERS = ("labels", "old")


def rows(
    sentences: dict[str, Sentence],
    split: str,
    labels: Iterable[str],
    ratings: Iterable[str],
    seed: int = 0,
) -> Iterator[dict]:
    """Yield a row for each negation of a split that the files with these patterns speak of."""
    found: dict[tuple[str, int], dict] = defaultdict(dict)
    shown: dict[tuple[str, int], dict] = {}
    for row in (row for pattern in labels for row in kept("labels", pattern)):
        shown[row["id"], row["cue"]] = row
        for label in row["labels"]:
            found[row["id"], row["cue"]][_key(label)] = label
    for row in (row for pattern in ratings for row in kept("ratings", pattern)):
        label = {"relation": row["relation"], "edits": row["edits"], **scores(row["rating"])}
        known = found[row["id"], row["cue"]]
        if row["system"] == "old":
            shown.setdefault((row["id"], row["cue"]), {"context": True})
        # An old label that an editor refused has been redone, and counts as a system's output.
        redone = (row["system"], row["relation"], label["accepted"]) == ("old", "entailed", False)
        if (redone or row["system"] not in _LABELLERS) and known.get(_key(row), row).get("system"):
            label["system"] = row["system"]
        known[_key(row)] = label

    held_out = {each.text.lower() for each in benchmark_sentences() if split == "train"}
    for key, cue in sorted(found.keys() | shown.keys()):
        sentence = sentences.get(key)
        if not sentence or sentence.split != split or sentence.text.lower() in held_out:
            continue
        given = [
            label | {"text": applied(sentence.text, label["edits"])}
            for label in found[key, cue].values()
        ]
        absent = _absent(sentence, shown.get((key, cue)), random.Random(f"{seed}{key}"))
        negation = {
            "cue": cue_spans(sentence.text, cue),
            "interpretations": given,
            "absent": absent,
        }
        yield {**sentence._asdict(), "negations": [negation]}


def cue_spans(text: str, start: int) -> list[tuple[int, int]]:
    """Return the cue of the word at an offset, and each *nor* that continues it."""
    first, *later = (cue for cue in CUE_WORD.finditer(text) if cue.end() > start)
    nors = re.match(r"(?:nor )*", "".join(f"{cue[0].lower()} " for cue in later))[0].split()
    return [cue.span() for cue in (first, *later[: len(nors)])]


def _key(label: dict) -> str:
    return f"{label['relation']}{label['edits']}"


def _absent(sentence: Sentence, labelled: dict | None, draw: random.Random) -> list[str]:
    if not labelled:
        return []
    absent = ["entailed"] * labelled.get("none", False)
    absent += ["implied"] * (draw.random() < SHARE_ABSENT["implied"])
    if labelled.get("context") and (sentence.before or sentence.after):
        # A context that we wrote and that gives no reading was written to mislead.
        absent += ["contextual"] * (
            "text" in labelled or draw.random() < SHARE_ABSENT["contextual"]
        )
    return absent
