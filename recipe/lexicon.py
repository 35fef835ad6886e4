"""List the English words that the dictionary of inflections lacks, for the guard on coined words.

python -m recipe.lexicon DATA
"""

import re
import sys
from collections import Counter
from pathlib import Path

from recipe.sources import articles, everything, kept
from unnegate.interpretation.guards import WORDS
from unnegate.negation.inflection import is_common_word

#: In running text, a word must stand in this many sentences or articles.
MIN_USES = 3


def words(text: str) -> set[str]:
    return set(re.findall(r"\b[a-z]{3,}\b", text))


def main(data: Path) -> None:
    texts = [each.text for each in everything(data).values() if each.split == "train"]
    texts += [page["text"] for page in articles(data).values()]
    found = {w for w, n in Counter(w for t in texts for w in words(t)).items() if n >= MIN_USES}
    good = [label for row in kept("labels") for label in row["labels"]]
    good += [row for row in kept("ratings", "old-*") if row["rating"].startswith("4 4")]
    found.update(w for label in good for *_, new in label["edits"] for w in words(new.lower()))
    WORDS.write_text("".join(f"{word}\n" for word in sorted(found) if not is_common_word(word)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
