"""A project: one SQLite file, its transactions and its settings."""

from __future__ import annotations

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from unnegate.annotation.schema import APPLICATION_ID, MIGRATIONS
from unnegate.errors import InputError, UnnegateError
from unnegate.formats.targets import is_database

MAX_LABELLERS, MAX_MINUTES = 99, 7 * 24 * 60
#: The first with ``RETURNING``.
_SQLITE = (3, 35)
#: On macOS, only ``fullfsync`` gets a commit past the drive's own cache.
_PRAGMAS = ("fullfsync = ON", "journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON")


class StorageError(UnnegateError):
    """The project file cannot be read or written just now."""


class Stale(InputError):
    """A page asks to change something that has changed since the page showed it."""


@dataclass(frozen=True, slots=True)
class StudyDesign:
    """A project's settings: what its owner chooses."""

    writers: int = 1
    """How many labellers rewrite each negation."""
    judges: int = 1
    """How many labellers judge each interpretation or output."""
    lease_minutes: int = 30
    """How long an item that was opened in the browser stays reserved."""
    suggestions: bool = False
    url: str = "http://127.0.0.1:8765"
    """Where people reach the app: their links start with it."""

    def wanted(self, kind: str) -> int:
        """Return how many answers a task of this kind needs."""
        return self.writers if kind == "rewrite" else self.judges


class Project:
    """An open project file. Threads may share it, and other processes may open it too."""

    def __init__(self, path: str | Path, create: bool = False) -> None:
        self.path = Path(path)
        if sqlite3.sqlite_version_info < _SQLITE:
            raise StorageError(
                f"a project needs SQLite {_SQLITE[0]}.{_SQLITE[1]} or newer, and this Python has "
                f"{sqlite3.sqlite_version}: use a Python that is built with a newer one"
            )
        if create:
            if self.path.exists():
                raise InputError(f"{path} exists already: 'unnegate annotate add' adds to it")
            self.path.touch(0o600, exist_ok=False)
        elif not self.path.is_file():
            raise InputError(f"there is no project {path}: 'unnegate annotate create' makes one")
        elif not is_database(self.path):
            raise InputError(f"{path} is not a project: 'unnegate annotate create' makes one")
        self._lock = threading.RLock()
        with self._explained(), ExitStack() as failure:
            if create:
                failure.callback(_remove, self.path)
            self._db = sqlite3.connect(path, 30, isolation_level=None, check_same_thread=False)
            failure.callback(self._db.close)
            self._db.row_factory = sqlite3.Row
            self._prepare(create)
            failure.pop_all()

    def __enter__(self) -> Project:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the file."""
        with self._lock:
            self._db.close()

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[sqlite3.Connection]:
        """Do all of a block's work or none. It is on the disk when the outermost block ends."""
        with self._lock, self._explained():
            if self._db.in_transaction:
                yield self._db
                return
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._db:
                yield self._db

    def rows(self, query: str, *values: Any) -> list[sqlite3.Row]:
        """Return all rows of a query."""
        with self._lock, self._explained():
            return self._db.execute(query, values).fetchall()

    def get(self, name: str) -> Any:
        """Return a stored value, or ``None``."""
        rows = self.rows("SELECT value FROM settings WHERE name = ?", name)
        return json.loads(rows[0][0]) if rows else None

    def put(self, name: str, value: Any) -> None:
        """Store a value under a name."""
        with self.transaction() as db:
            db.execute("REPLACE INTO settings VALUES (?, ?)", (name, json.dumps(value)))

    @property
    def settings(self) -> StudyDesign:
        """The settings as they stand in the file, which another process may have changed."""
        return StudyDesign(**self.get("settings") or {})

    def configure(self, **changes: Any) -> None:
        """Change the settings that are not ``None``, and reopen or close tasks to match."""
        with self.transaction() as db:
            old = self.settings
            values = asdict(old)
            values |= {name: value for name, value in changes.items() if value is not None}
            new = StudyDesign(**values)
            self.put("settings", values)
            for kind in ("rewrite", "validate", "rate"):
                if more := new.wanted(kind) - old.wanted(kind):
                    db.execute(
                        "UPDATE tasks SET missing = missing + ? WHERE kind = ?", (more, kind)
                    )

    def _prepare(self, create: bool) -> None:
        if not create and self.rows("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database, not a project")
        version, oldest, newest = self._version(), min(MIGRATIONS), max(MIGRATIONS)
        if not (create or oldest <= version <= newest):
            raise InputError(
                f"{self.path} has schema version {version}, and this unnegate reads {oldest} to "
                f"{newest}" + (": upgrade unnegate" if version > newest else "")
            )
        for pragma in _PRAGMAS:
            self._db.execute(f"PRAGMA {pragma}")
        for number in range(max(version + 1, oldest), newest + 1):
            with self.transaction() as db:
                # Another process may have migrated while this one waited for the lock.
                if self._version() < number:
                    MIGRATIONS[number](db)
                    db.execute(f"PRAGMA user_version = {number}")
        if create:
            self.put("id", secrets.token_hex(4))

    def _version(self) -> int:
        return self.rows("PRAGMA user_version")[0][0]

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise StorageError(f"cannot use {self.path.name}: {error}") from error


@contextmanager
def new_project(path: str | Path) -> Iterator[Project]:
    """Create a project, and leave no file behind if filling it fails."""
    project = Project(path, create=True)
    try:
        with project:
            yield project
    except BaseException:
        _remove(project.path)
        raise


def _remove(path: Path) -> None:
    """Delete a database with its journals, which a full disk keeps SQLite from tidying away."""
    for ending in ("", "-wal", "-shm", "-journal"):
        path.with_name(path.name + ending).unlink(missing_ok=True)
