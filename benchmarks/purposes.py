"""How many rated answers the guard on purposes refuses, and on how many sentences of each genre.

    python -m benchmarks.purposes DATA [--sealed]

DATA is the source text that recipe/README.md describes. No model is run.
"""

import argparse
from collections import Counter
from pathlib import Path

from benchmarks.quality import is_correct
from recipe.edits import applied
from recipe.sources import everything, kept
from unnegate.generator.view import View
from unnegate.interpretation.purposes import moves_purpose


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--sealed", action="store_true", help="count on the sealed test")
    options = parser.parse_args()
    sentences, rated, refused, genres = everything(options.data), Counter(), Counter(), {}
    for row in kept("ratings"):
        sentence = sentences.get(row["id"])
        if not sentence or (sentence.split == "test") != options.sealed:
            continue
        view, kind = View(sentence.text), "correct" if is_correct(row["rating"]) else "false"
        edited = view.fold(applied(sentence.text, row["edits"]))
        rated[kind] += 1
        if moves_purpose(view.text, view.locate(row["cue"]), edited):
            refused[kind] += 1
            genres[sentence.id] = sentence.genre
    for kind, count in rated.items():
        print(f"{refused[kind]} of {count} {kind} answers refused")
    print(dict(Counter(genres.values())))


if __name__ == "__main__":
    main()
