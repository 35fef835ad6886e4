"""The outside text that labels refer to by id, and which of it is held out."""

import gzip
import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from unnegate.corpus.splits import split_of
from unnegate.corpus.store import BUNDLED

HERE = Path(__file__).parent
WIKIPEDIA = HERE / "sentences" / "wikipedia.tsv"
#: Repositories of which no sentence is trained or tuned on.
SEALED = {
    "basecamp/policies",
    "borgbackup/borg",
    "CivicActions/guidebook",
    "clef/handbook",
    "danielmiessler/fabric",
    "django-oscar/django-oscar",
    "encode/django-rest-framework",
    "gogs/gogs",
    "mozilla/legal-docs",
    "pypi/warehouse",
    "standardebooks/f-scott-fitzgerald_the-great-gatsby",
}
#: Genres with too few repositories to seal one: a twentieth of their documents is sealed.
SEALED_BY_DOCUMENT = {"health", "news", "web", "wikipedia"}
#: A file with more sentences than this is a collection of posts, abstracts or prompts.
COLLECTION = 300


class Sentence(NamedTuple):
    id: str
    text: str
    before: str = ""
    after: str = ""
    genre: str = "written"
    split: str = "train"


def sentence_id(text: str) -> str:
    return hashlib.sha1(text.encode()).hexdigest()[:10]


def read_lines(path: Path) -> Iterator[dict]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def write_lines(path: Path, rows) -> None:
    lines = (json.dumps(row, ensure_ascii=False, separators=(",", ":")) + "\n" for row in rows)
    path.write_text("".join(lines), encoding="utf-8")


def articles(data: Path) -> dict[str, dict]:
    return {row["id"]: row for row in read_lines(data / "text" / "enwiki-2018.jsonl.gz")}


def outside(data: Path) -> dict[str, Sentence]:
    """Return every outside sentence by its id. One that is held out anywhere is held out."""
    found = [*_varied(data), *_wikipedia(data), *_labelled_wikipedia(data)]
    found.sort(key=lambda sentence: ("train", "dev", "test").index(sentence.split))
    return {sentence.id: sentence for sentence in found}


def everything(data: Path) -> dict[str, Sentence]:
    """Return the outside sentences and our own, by id."""
    ours = [*kept("labels"), *read_lines(BUNDLED)]
    return (
        {
            row["id"]: Sentence(
                row["id"],
                row["text"],
                row.get("before", ""),
                row.get("after", ""),
                split="train" if row.get("split", "train") == "train" else "test",
            )
            for row in ours
            if "text" in row
        }
        | outside(data)
        | {each.id: each for each in benchmark_sentences()}
    )


def benchmark_sentences() -> Iterator[Sentence]:
    """Yield the written development and test sentences, each with its set as its genre."""
    for path in sorted((HERE.parent / "benchmarks" / "quality").glob("*/*.jsonl")):
        for row in read_lines(path):
            text, context = row["text"], (row.get("before", ""), row.get("after", ""))
            yield Sentence(sentence_id(text), text, *context, path.stem, path.parent.name)


def kept(folder: str, pattern: str = "*") -> Iterator[dict]:
    """Yield the rows of the files in labels/ or ratings/."""
    for path in sorted((HERE / folder).glob(f"{pattern}.jsonl")):
        yield from read_lines(path)


def _split(genre: str, document: str, sealable: bool = True) -> str:
    lot = int(sentence_id(document), 16) % 20
    if lot == 0 and sealable and genre in SEALED_BY_DOCUMENT:
        return "test"
    return "dev" if lot == 1 else "train"


def _varied(data: Path) -> Iterator[Sentence]:
    rows = list(read_lines(data / "text" / "varied.jsonl.gz"))
    sizes = Counter((row["source"], row["path"]) for row in rows)
    for row in rows:
        if row["source"] in SEALED:
            split = "test"
        elif sizes[row["source"], row["path"]] > COLLECTION:
            split = _split(row["genre"], row["id"], sealable=False)
        else:
            split = _split(row["genre"], row["source"] + row["path"])
        yield Sentence(row["id"], row["text"], row["before"], row["after"], row["genre"], split)


def _wikipedia(data: Path) -> Iterator[Sentence]:
    pages = articles(data)
    for line in WIKIPEDIA.read_text().splitlines():
        page, *offsets = line.split("\t")
        if page not in pages:
            continue
        first, start, end, last = map(int, offsets)
        whole, split = pages[page]["text"], _split("wikipedia", pages[page]["title"])
        before, text, after = whole[first:start].strip(), whole[start:end], whole[end:last].strip()
        yield Sentence(sentence_id(text), text, before, after, "wikipedia", split)


def _labelled_wikipedia(data: Path) -> Iterator[Sentence]:
    for row in read_lines(data / "interpretations" / "wikipedia.jsonl"):
        if (split := _split("wikipedia", row["title"])) != "test":
            split = "dev" if split_of(row) == "test" else split
            yield Sentence(row["id"], row["text"], row["before"], row["after"], "wikipedia", split)
