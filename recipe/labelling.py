"""Sheets for labellers, and their answers as label files. guides/labelling.md has the format.

python -m recipe.labelling sheets DATA LIST FOLDER   # LIST: ids and cues, as in sentences/
python -m recipe.labelling collect FOLDER/NAME       # NAME.answers to labels/NAME.jsonl
"""

import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from recipe.edits import edits_between
from recipe.sources import HERE, Sentence, outside, read_lines, sentence_id, write_lines
from unnegate.negation.words import CUE_WORD

SHEET_SIZE, SHARE_IN_CONTEXT, CONTEXT_WORDS = 400, 0.35, 35
MARKS = {
    "+": {"relation": "entailed", "whole": True, "better": True},
    "=": {"relation": "entailed", "whole": True, "better": False},
    "~": {"relation": "entailed", "whole": False},
    "i": {"relation": "implied"},
    "c": {"relation": "contextual"},
}
WRONG = {"x": "entailed", "y": "contextual"}
_STRAIGHT = str.maketrans("’‘“”\xa0", "''\"\" ")


def shown(sentence: Sentence, cue: int, in_context: bool) -> str:
    """Return a sentence with its cue marked, and perhaps its neighbours."""
    text = sentence.text
    word = next(m for m in re.finditer(r"[^\W_]+(?:['’‘`´]\w+)*", text) if m.end() > cue)
    lines = [f"{text[: word.start()]}⟦{word[0]}⟧{text[word.end() :]}"]
    if in_context and sentence.before:
        lines.append("  < " + " ".join(sentence.before.split()[-CONTEXT_WORDS:]))
    if in_context and sentence.after:
        lines.append("  > " + " ".join(sentence.after.split()[:CONTEXT_WORDS]))
    return "\n".join(lines)


def write_sheets(name: str, items: list[tuple[Sentence, int]], folder: Path) -> None:
    draw = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(items), SHEET_SIZE):
        path = folder / f"{name}-{start // SHEET_SIZE + 1:02}"
        keys, lines = [], []
        for number, (sentence, cue) in enumerate(items[start : start + SHEET_SIZE], 1):
            in_context = draw.random() < SHARE_IN_CONTEXT
            keys.append({"id": sentence.id, "text": sentence.text, "cue": cue})
            keys[-1]["context"] = in_context and bool(sentence.before or sentence.after)
            lines.append(f"{number} {shown(sentence, cue, in_context)}\n")
        write_lines(path.with_suffix(".key"), keys)
        path.with_suffix(".txt").write_text("".join(lines), encoding="utf-8")


def rewritten(text: str, cue: int, change: str) -> str:
    """Apply ``old => new && old => new``; one of the changes must hold the cue."""
    plain, result, done = text.translate(_STRAIGHT), "", 0
    parts = [re.split(r" ?=> ?", part) for part in re.sub("[⟦⟧]", "", change).split(" && ")]
    if any(len(part) != 2 or not part[0].strip() for part in parts):
        raise ValueError("expected: old words => new words")
    met = False
    for old, new in ((old.strip(), new.strip()) for old, new in parts):
        pattern = r"(?<![^\W_])" * old[0].isalnum() + re.escape(old.translate(_STRAIGHT))
        pattern += r"(?![^\W_]|'t\b)" * old[-1].isalnum()
        spans = [m.span(1) for m in re.compile(f"(?=({pattern}))").finditer(plain, done)]
        at_cue = [span for span in spans if span[0] <= cue < span[1]]
        if not spans:
            raise ValueError(f"the sentence does not have these words here: {old}")
        start, end = (at_cue or spans)[0]
        met |= bool(at_cue)
        if "’" in text:
            new = new.replace("'", "’")
        if not new and text[end : end + 1] in " .,;:!?" and text[start - 1 : start] == " ":
            start -= 1
        result, done = result + text[done:start] + new, end
    result += text[done:]
    if not met or len(CUE_WORD.findall(result)) >= len(CUE_WORD.findall(text)):
        raise ValueError("the marked cue must go, and no other may come")
    return result


def add_label(row: dict, text: str, line: str) -> None:
    mark, _, change = line.partition(" ")
    row.setdefault("labels", [])
    if mark == "-":
        row["none"] = True
    elif mark in WRONG:
        edits = edits_between(text, rewritten(text, row["cue"], change))
        row.setdefault("tempting", []).append({"relation": WRONG[mark], "edits": edits})
    elif mark in MARKS:
        edits = edits_between(text, rewritten(text, row["cue"], change))
        row["labels"].append({**MARKS[mark], "edits": edits})
    else:
        raise ValueError(f"unknown mark {mark}")


def on_sheet(keys: list[dict], lines: list[str], faults: list[str]) -> Iterator[dict]:
    for line in lines:
        number, _, rest = line.partition(" ")
        try:
            add_label(row := keys[int(number) - 1], row["text"], rest)
        except (ValueError, IndexError) as error:
            faults.append(f"{line}\n    {error}")
    for number, row in enumerate(keys, 1):
        if "labels" not in row:
            faults.append(f"{number} has no answer")
        elif row["labels"] or row.get("none"):
            yield {name: value for name, value in row.items() if name != "text"}


def written(lines: list[str], faults: list[str]) -> Iterator[dict]:
    rows: list[dict] = []
    for line in lines:
        mark, _, rest = line.partition(" ")
        try:
            if mark == "S":
                text = re.sub("[⟦⟧]", "", rest)
                rows.append({"id": sentence_id(text), "text": text, "cue": rest.find("⟦")})
            elif mark in "<>":
                rows[-1] |= {"before" if mark == "<" else "after": rest, "context": True}
            else:
                add_label(rows[-1], rows[-1]["text"], line)
        except ValueError as error:
            faults.append(f"{rows[-1]['text']} | {line}\n    {error}")
    return (row for row in rows if row["cue"] >= 0 and (row.get("labels") or row.get("none")))


def collect(path: Path) -> None:
    answers = path.with_suffix(".answers").read_text(encoding="utf-8")
    lines, faults = [line.strip() for line in answers.splitlines() if line.strip()], []
    if path.with_suffix(".key").exists():
        rows = list(on_sheet(list(read_lines(path.with_suffix(".key"))), lines, faults))
    else:
        rows = list(written(lines, faults))
    write_lines(HERE / "labels" / f"{path.stem}.jsonl", rows)
    print(*faults, f"{len(rows)} sentences kept, {len(faults)} faults", sep="\n")


def listed(sentences: dict[str, Sentence], path: Path) -> list[tuple[Sentence, int]]:
    pairs = map(str.split, path.read_text().splitlines())
    return [(sentences[key], int(cue)) for key, cue in pairs]


if __name__ == "__main__":
    command, *paths = sys.argv[1], *map(Path, sys.argv[2:])
    if command == "sheets":
        name = "real" if paths[1].stem == "labels" else paths[1].stem
        write_sheets(name, listed(outside(paths[0]), paths[1]), paths[2])
    else:
        collect(paths[0])
