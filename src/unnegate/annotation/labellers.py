"""The people and models who label, and their private links."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Any

from unnegate.annotation.project import Project
from unnegate.errors import InputError

KINDS = ("person", "model")
MAX_NAME = 60
_SELECT = "SELECT id, name, kind FROM labellers"


@dataclass(frozen=True, slots=True)
class Labeller:
    """A person or a model."""

    id: int
    name: str
    kind: str


def add_labeller(project: Project, name: Any, kind: Any = "person") -> Labeller:
    """Add a labeller, or return the one who has this name and kind already."""
    name = _clean(name)
    if kind not in KINDS:
        raise InputError(f"a labeller is a person or a model, not {kind!r}")
    with project.transaction() as db:
        db.execute("INSERT OR IGNORE INTO labellers (name, kind) VALUES (?, ?)", (name, kind))
        labeller = find_labeller(project, name)
    if labeller.kind != kind:
        raise InputError(f"{labeller.name} is recorded as a {labeller.kind}, not as a {kind}")
    return labeller


def all_labellers(project: Project) -> list[Labeller]:
    """Return the labellers in the order in which they were added."""
    return [Labeller(*row) for row in project.rows(f"{_SELECT} ORDER BY id")]


def find_labeller(project: Project, name: Any) -> Labeller:
    """Return the labeller of this name, in any letter case."""
    if rows := project.rows(f"{_SELECT} WHERE name = ?", _clean(name)):
        return Labeller(*rows[0])
    known = ", ".join(each.name for each in all_labellers(project)) or "nobody"
    raise InputError(
        f"there is no labeller {name!r} (the project has {known}): "
        "add one with 'unnegate annotate invite'"
    )


def new_link(project: Project, labeller: Labeller) -> str:
    """Return the path of a new private link, which ends the old one. Only its hash is kept."""
    if labeller.kind != "person":
        raise InputError(f"{labeller.name} is a model: it works through 'unnegate annotate tasks'")
    token = secrets.token_urlsafe(24)
    with project.transaction() as db:
        db.execute("UPDATE labellers SET link_hash = ? WHERE id = ?", (_hash(token), labeller.id))
    return f"/join/{token}"


def revoke(project: Project, labeller: Labeller) -> None:
    """End a labeller's link and return their reserved tasks. Their answers stay."""
    with project.transaction() as db:
        db.execute("UPDATE labellers SET link_hash = NULL WHERE id = ?", (labeller.id,))
        db.execute("DELETE FROM leases WHERE labeller = ?", (labeller.id,))


def open_links(project: Project) -> dict[str, str]:
    """Return each person who has a link, with a serial that tells it from their earlier ones."""
    query = "SELECT name, substr(link_hash, 1, 8) FROM labellers WHERE link_hash NOT NULL"
    return dict(map(tuple, project.rows(query)))


def holder_of(project: Project, token: str) -> Labeller | None:
    """Return the labeller whose link ends in this token."""
    rows = project.rows(f"{_SELECT} WHERE link_hash = ?", _hash(token))
    return Labeller(*rows[0]) if rows else None


def _clean(name: Any) -> str:
    name = " ".join(name.split()) if isinstance(name, str) else ""
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise InputError(f"a labeller's name has 1 to {MAX_NAME} printable characters")
    return name


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
