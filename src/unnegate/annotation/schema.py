"""The project file's tables, and the migrations between their versions."""

import sqlite3
from collections.abc import Callable

#: Marks an SQLite file as a project: "UNEG".
APPLICATION_ID = 0x554E4547

_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE labellers (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    kind TEXT NOT NULL CHECK (kind IN ('person', 'model')),
    link_hash TEXT UNIQUE
);
CREATE TABLE sentences (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, data TEXT NOT NULL);
CREATE TABLE negations (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    sentence INTEGER NOT NULL REFERENCES sentences,
    data TEXT NOT NULL
);
CREATE INDEX negations_of_sentence ON negations (sentence);

-- A task rewrites a negation, or judges one text that stands for it.
CREATE TABLE tasks (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('rewrite', 'validate', 'rate')),
    negation INTEGER NOT NULL REFERENCES negations,
    text TEXT,
    position INTEGER NOT NULL,
    live INTEGER NOT NULL DEFAULT 1,  -- 0 once every author has withdrawn the text
    missing INTEGER NOT NULL          -- answers still wanted
);
CREATE INDEX tasks_of_negation ON tasks (negation, kind);
CREATE INDEX queue ON tasks (kind, position, missing) WHERE live AND missing > 0;

-- Where a text came from: a labeller's answer, or else the imported records.
CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    labeller INTEGER REFERENCES labellers,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    data TEXT NOT NULL,
    UNIQUE (task, labeller)
);
CREATE TABLE answers (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    labeller INTEGER NOT NULL REFERENCES labellers,
    kind TEXT NOT NULL,
    data TEXT NOT NULL,
    saved REAL NOT NULL,
    UNIQUE (task, labeller)
);
CREATE INDEX answers_of_labeller ON answers (labeller, kind, id);

-- Someone who rates a text and later writes the same one is no longer its independent judge.
CREATE VIEW counted AS SELECT * FROM answers WHERE NOT EXISTS (
    SELECT 1 FROM sources WHERE task = answers.task AND labeller = answers.labeller
);
CREATE TABLE leases (
    task INTEGER NOT NULL REFERENCES tasks,
    labeller INTEGER NOT NULL REFERENCES labellers,
    expires REAL NOT NULL,
    PRIMARY KEY (task, labeller)
) WITHOUT ROWID;
CREATE INDEX leases_of_labeller ON leases (labeller);
CREATE TABLE marks (
    task INTEGER NOT NULL REFERENCES tasks,
    labeller INTEGER NOT NULL REFERENCES labellers,
    mark TEXT NOT NULL CHECK (mark IN ('skipped', 'assisted')),
    PRIMARY KEY (task, labeller, mark)
) WITHOUT ROWID;

-- Who has seen a text of which negation, and so can no longer write for it independently.
CREATE TABLE shown (
    negation INTEGER NOT NULL REFERENCES negations,
    labeller INTEGER NOT NULL REFERENCES labellers,
    PRIMARY KEY (negation, labeller)
) WITHOUT ROWID
"""

_HISTORY = """
-- Counts an answer's corrections, so that a stale tab cannot replace what it has not seen.
ALTER TABLE answers ADD COLUMN version INTEGER NOT NULL DEFAULT 1;

-- What each labeller has answered or skipped, in order.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    task INTEGER NOT NULL REFERENCES tasks,
    labeller INTEGER NOT NULL REFERENCES labellers,
    kind TEXT NOT NULL,
    UNIQUE (task, labeller)
);
CREATE INDEX history_of_labeller ON history (labeller, kind, id);
INSERT INTO history (task, labeller, kind) SELECT task, labeller, kind FROM answers ORDER BY id;
INSERT OR IGNORE INTO history (task, labeller, kind)
SELECT task, labeller, kind FROM marks JOIN tasks ON id = task WHERE mark = 'skipped';
INSERT OR IGNORE INTO shown
SELECT negation, labeller FROM answers a JOIN tasks t ON t.id = a.task WHERE t.kind != 'rewrite'
"""


def create_tables(db: sqlite3.Connection) -> None:
    """Version 2, the oldest that is read."""
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    _run(db, _TABLES)


def keep_history(db: sqlite3.Connection) -> None:
    """Version 3: answers have versions, and skips have a place among them."""
    _run(db, _HISTORY)


def _run(db: sqlite3.Connection, script: str) -> None:
    # executescript would commit the transaction that makes a migration all or nothing.
    for statement in script.split(";\n"):
        db.execute(statement)


#: Each version, which a file keeps as its ``user_version``, with the step that leads to it.
MIGRATIONS: dict[int, Callable[[sqlite3.Connection], None]] = {2: create_tables, 3: keep_history}
