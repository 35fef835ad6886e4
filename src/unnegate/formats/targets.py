"""Where an output may not land, and what its name may not promise."""

import hashlib
import json
import os
import re
import sqlite3
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any

from unnegate.errors import InputError
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.output import OutputError, check_place, is_stream, together, write_file
from unnegate.formats.source import FOREIGN, Source, suffix_of

JSON, TABLES = (".jsonl", ".ndjson", ".json"), (".csv", ".tsv", ".tab")
DATABASES = (".db", ".sqlite", ".sqlite3")
#: The extensions that promise a format. Any other, such as .out or .tmp, promises none.
_PROMISING = {
    *(*JSON, *TABLES, *FOREIGN, ".html", ".htm", ".xml", ".yaml", ".yml", ".toml", ".rtf"),
    *(".tex", ".conll", ".conllu", ".src", ".tgt", ".svg", ".ipynb"),
    *(".avro", ".orc", ".msgpack", ".bson", ".hdf5", ".duckdb", ".sql", ".rds", ".dta", ".sav"),
}
#: The files of a finished mining run.
MINED = ("all.jsonl", "selected.jsonl", "summary.txt", "stats.json")
#: Lists the digests of the files that a command wrote into a folder.
LEDGER = ".unnegate.json"
_JOURNAL = re.compile(r"-(?:wal|shm|journal)\Z")
_TASK = re.compile(r'"task"\s*:\s*"[0-9a-f]{12}"')
_ANSWER_FIELDS = {"scratch", "correctness", "novelty", "grammaticality", "category"}

#: Tells whether a project already has an answer, given as its line of JSON.
Imported = Callable[[dict[str, Any]], bool]


def check_output(
    path: Path, sources: Iterable[Source] = (), imported: Imported | None = None, advice: str = ""
) -> None:
    """Refuse to write over an input, a project, mined results or answers that exist only there."""
    check_place(path)
    if path.exists():
        check_not_input(path.stat(), sources, advice)
    if is_stream(path):
        return
    target = Path(os.path.realpath(path))
    check_not_mined(target.parent, path)
    if is_database(target):
        raise OutputError(f"the output would overwrite the database {path}: choose another file")
    if is_database(owner := target.with_name(_JOURNAL.sub("", target.name) or target.name)):
        raise OutputError(f"{path} is the journal of {owner.name}: choose another file")
    if target.is_file() and _holds_answers(path, imported or (lambda _: False)):
        fault = "are not yet imported: import them, or" if imported else "would be lost:"
        raise OutputError(f"{path} holds answers that {fault} choose another file")


def check_not_input(output: os.stat_result, sources: Iterable[Source], advice: str = "") -> None:
    """Refuse an output that is one of the inputs, under any name."""
    for source in sources:
        status = source.status()
        if status and stat.S_ISREG(status.st_mode) and os.path.samestat(status, output):
            raise OutputError(
                f"the output would overwrite {source.name}: choose another file{advice}"
            )


def check_not_mined(folder: Path, output: Path) -> None:
    """Refuse an output in a mined folder, whose files belong to its run."""
    folder = folder.resolve()
    owners = (each.parent for each in (folder, *folder.parents) if each.name == ".work")
    if mined := next(filter(is_mined, (folder, *owners)), None):
        raise OutputError(
            f"cannot write {output} into {mined.name}, which holds the results of mining: "
            "choose another folder"
        )


def check_extension(path: Path, written: Collection[str], what: str) -> None:
    """Refuse a name that promises another format than ``what``, whose extensions are given."""
    suffix = suffix_of(path)
    if suffix in _PROMISING and suffix not in written:
        raise OutputError(f"cannot write {path} as a {suffix} file: the output is {what}")


@contextmanager
def filling(folder: Path, paths: Sequence[Path]) -> Iterator[None]:
    """Let a block write all of these files or none, and replace only what such a block left."""
    if folder.exists() and not folder.is_dir():
        raise OutputError(f"{folder} is a file, and -o takes a folder")
    check_not_mined(folder, folder)
    ledger: dict[str, str] = {}
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        ledger = dict(json.loads((folder / LEDGER).read_bytes())["files"])
    for path in paths:
        if path.is_file() and file_digest(path) != ledger.get(path.name):
            raise OutputError(
                f"{path} is not as this command last wrote it: remove it, or choose another folder"
            )
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with together():
            yield
    finally:
        ledger |= {path.name: file_digest(path) for path in paths if path.is_file()}
        if ledger:
            write_file(folder / LEDGER, json.dumps({"format": 1, "files": ledger}) + "\n")


def check_absent(folder: Path, names: Iterable[str]) -> None:
    """Refuse to begin filling a folder that already has a file of one of these names."""
    check_not_mined(folder, folder)
    for name in names:
        if (folder / name).exists():
            raise OutputError(f"{folder} already holds {name}: choose another folder")


def file_digest(path: Path) -> str:
    """Return a file's SHA-256."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_mined(folder: Path) -> bool:
    """Tell whether a run has written into a folder, even if its ``.work`` was deleted since."""
    return (folder / ".work" / "manifest.json").is_file() or all(
        (folder / name).is_file() for name in MINED
    )


def is_database(path: Path) -> bool:
    """Tell whether a path is an SQLite file, such as a project."""
    if not path.is_file():
        return False
    # Closing any other handle on the file would drop this process's SQLite locks on it.
    try:
        db = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)
    except sqlite3.DatabaseError:
        return False
    try:
        return db.execute("PRAGMA page_count").fetchone()[0] > 0
    except sqlite3.DatabaseError as error:
        return error.sqlite_errorname != "SQLITE_NOTADB"
    finally:
        db.close()


def _holds_answers(path: Path, imported: Imported) -> bool:
    """Tell a file of annotation tasks in which someone has written what no project has."""
    # Latin-1 reads any bytes, and an editor may have saved the file in a legacy encoding.
    pieces, head = Source(path, "latin-1").pieces(), list[str]()
    with suppress(InputError):
        head += islice(pieces, 20)
    if not any(map(_TASK.search, head)):
        return False
    try:
        rows = (row for _, row in numbered_objects(Source(path)))
        return any(_is_answer(row) and not imported(row) for row in rows)
    except InputError:
        return True  # It is half edited.


def _is_answer(row: dict[str, Any]) -> bool:
    slots = row.get("slots") or []
    blank = isinstance(slots, list) and all(
        isinstance(slot, dict) and slot.keys() == {"dep", "template", "was"} for slot in slots
    )
    return not blank or not _ANSWER_FIELDS.isdisjoint(row)
