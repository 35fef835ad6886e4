"""A project: one SQLite file, its transactions and its settings."""

from __future__ import annotations

import json
import secrets
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from unnegate.annotation.schema import APPLICATION_ID, MIGRATIONS
from unnegate.errors import InputError, UnnegateError
from unnegate.formats.targets import is_database

MAX_LABELLERS, MAX_MINUTES = 99, 7 * 24 * 60


class StorageError(UnnegateError):
    """The project file cannot be read or written just now."""


@dataclass(frozen=True, slots=True)
class Settings:
    """What the owner of a project chooses."""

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
        if create:
            if self.path.exists():
                raise InputError(f"{path} exists already: 'unnegate annotate add' adds to it")
            self.path.touch(0o600, exist_ok=False)
        elif not self.path.is_file():
            raise InputError(f"there is no project {path}: 'unnegate annotate create' makes one")
        elif not is_database(self.path):
            raise InputError(f"{path} is not a project: 'unnegate annotate create' makes one")
        self._lock = threading.RLock()
        with self._explained():
            self._db = sqlite3.connect(path, 30, isolation_level=None, check_same_thread=False)
            self._db.row_factory = sqlite3.Row
            try:
                self._prepare(create)
            except BaseException:
                self._db.close()
                raise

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
    def settings(self) -> Settings:
        """The settings as they stand in the file, which another process may have changed."""
        return Settings(**self.get("settings") or {})

    def configure(self, **changes: Any) -> None:
        """Change the settings that are not ``None``, and reopen or close tasks to match."""
        with self.transaction() as db:
            old = self.settings
            values = asdict(old)
            values |= {name: value for name, value in changes.items() if value is not None}
            new = Settings(**values)
            self.put("settings", values)
            for kind in ("rewrite", "validate", "rate"):
                if more := new.wanted(kind) - old.wanted(kind):
                    db.execute(
                        "UPDATE tasks SET missing = missing + ? WHERE kind = ?", (more, kind)
                    )

    def _prepare(self, create: bool) -> None:
        if not create and self.rows("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise InputError(f"{self.path} is another program's database, not a project")
        if (version := self._version()) > len(MIGRATIONS):
            raise InputError(
                f"{self.path} has schema version {version}, and this unnegate reads up to "
                f"{len(MIGRATIONS)}: upgrade unnegate"
            )
        for pragma in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            self._db.execute(f"PRAGMA {pragma}")
        for number, migrate in enumerate(MIGRATIONS[version:], version + 1):
            with self.transaction() as db:
                # Another process may have migrated while this one waited for the lock.
                if self._version() < number:
                    migrate(db)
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
        project.path.unlink()
        raise
