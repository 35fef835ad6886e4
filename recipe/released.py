"""Sheets of the first release's own answers, so that the verifier starts from real mistakes.

    python -m recipe.released DATA ADAPTER FOLDER PART   # ADAPTER: that of release 0.1.0

Each part is a thousand labelled sentences, none of which that adapter was trained on.
"""

import random
import sys
from pathlib import Path

from recipe import rating
from recipe.rounds import likeliest, questions
from recipe.sources import everything, kept
from unnegate import generator

PART, BEAMS = 1000, 3


def main(data: Path, adapter: Path, folder: Path, part: int) -> None:
    sentences, draw = everything(data), random.Random(0)
    real, written = list(kept("labels", "real-*")), list(kept("labels", "written-*"))
    rows = draw.sample(draw.sample(real, 6000) + draw.sample(written, 4000), 10_000)
    rows = rows[part * PART : (part + 1) * PART]
    asked = list(questions([(sentences[row["id"]], row["cue"]) for row in rows]))
    items = likeliest(generator.load(adapter), asked, BEAMS, "release")
    rating.write_sheets(f"release-{part}", list(items), sentences, folder)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]), int(sys.argv[4]))
