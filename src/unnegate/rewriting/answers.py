"""Remembering what the models said of each sentence, so that only new sentences need them."""

import hashlib
import json
import logging
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial
from importlib.metadata import packages_distributions, version
from pathlib import Path

from unnegate.models.cache import cache_folder
from unnegate.records import Negation, Record
from unnegate.rewriting.drafts import Step

log = logging.getLogger(__name__)
#: When the answers take more than this, the half that was used longest ago is dropped.
MAX_BYTES = 50_000_000
_PACKAGE = Path(__file__).parent.parent
#: All that decides an answer, the packaged adapter included.
_DECIDING = ("generator", "interpretation", "negation", "models", "records.py", "tokens.py")
_LIBRARIES = ("spacy", "ctranslate2", "lemminflect")
#: A larger file is known by its size and date, since reading it would cost more than a run.
_MAX_READ = 1_000_000
_DAY = 86_400
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, value TEXT, used INTEGER);
"""


def signature(model: str | Path | None, parser: str | Path | None, device: str) -> str:
    """Return a digest that changes with the models, the code around them or their libraries."""
    packages = packages_distributions().get(str(parser), []) if parser else []
    versions = [version(name) for name in (*_LIBRARIES, *packages)]
    digest = hashlib.sha256(json.dumps([str(model), str(parser), device, versions]).encode())
    own = [Path(each) for each in (model, parser) if each]
    # An adapter may be named by one of its files.
    roots = [
        *(_PACKAGE / name for name in _DECIDING),
        *(p.parent if p.is_file() else p for p in own),
    ]
    for path in _files(roots):
        status = path.stat()
        digest.update(f"{path.name} {status.st_size}".encode())
        small = status.st_size <= _MAX_READ
        digest.update(path.read_bytes() if small else str(status.st_mtime_ns).encode())
    return digest.hexdigest()


def _files(roots: Iterable[Path]) -> Iterator[Path]:
    for root in roots:
        paths = [root, *sorted(root.rglob("*"))]
        yield from (path for path in paths if path.is_file() and "__pycache__" not in path.parts)


class Answers:
    """The stored answers of the models that have one signature."""

    def __init__(self, signature: str) -> None:
        self.signature, self._usable = signature, True
        self.path = cache_folder() / "answers-1" / "answers.sqlite"

    def around(self, step: Step, name: str) -> Step:
        """Return a step that calls ``step`` only on new records. ``name`` gives its settings."""

        def remembering(records: Sequence[Record]) -> list[Record]:
            keys = [self._key(name, record) for record in records]
            known: dict[bytes, str] = {}
            self._attempt(partial(_load, keys, known))
            if new := {k: each for k, each in zip(keys, records, strict=True) if k not in known}:
                results = zip(new, step(list(new.values())), strict=True)
                fresh = {key: json.dumps(result.to_dict()["negations"]) for key, result in results}
                self._attempt(partial(_store, fresh))
                known |= fresh
            return [
                Record(record.text, tuple(map(Negation.from_dict, json.loads(known[key]))))
                for key, record in zip(keys, records, strict=True)
            ]

        return remembering

    def _key(self, name: str, record: Record) -> bytes:
        question = [self.signature, name, record.text, [each.cue for each in record.negations]]
        return hashlib.sha256(json.dumps(question).encode()).digest()

    def _attempt(self, action: Callable[[sqlite3.Connection], object]) -> None:
        """Run one transaction. A cache that fails costs time, and never a result."""
        if not self._usable:
            return
        try:
            # The sentences are the user's own text.
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, timeout=30)) as db, db:
                db.executescript(_SCHEMA)
                action(db)
        except (OSError, sqlite3.Error) as error:
            self._usable = False
            log.warning(
                "Going on without the stored answers, as %s cannot be used (%s). "
                "If it is damaged, delete it.",
                self.path,
                error,
            )


def _load(keys: Sequence[bytes], known: dict[bytes, str], db: sqlite3.Connection) -> None:
    among, today = f"key IN ({', '.join('?' * len(keys))})", int(time.time() // _DAY)
    known.update(db.execute(f"SELECT key, value FROM answers WHERE {among}", keys))
    db.execute(f"UPDATE answers SET used = ? WHERE used < ? AND {among}", [today, today, *keys])


def _store(fresh: dict[bytes, str], db: sqlite3.Connection) -> None:
    rows = [(key, value, int(time.time() // _DAY)) for key, value in fresh.items()]
    db.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    if db.execute(query).fetchone()[0] > MAX_BYTES:
        db.execute(
            "DELETE FROM answers WHERE rowid IN (SELECT rowid FROM answers"
            " ORDER BY used, rowid LIMIT (SELECT count(*) / 2 FROM answers))"
        )
