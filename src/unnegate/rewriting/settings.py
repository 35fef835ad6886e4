"""A repository's own settings: ``[tool.unnegate]`` in pyproject.toml, or unnegate.toml."""

import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pathspec import GitIgnoreSpec

from unnegate import documents
from unnegate.errors import InputError
from unnegate.formats.source import Source

_NAMES = ("exclude", "keep", "min-confidence", "formats")


@dataclass(frozen=True, eq=False)
class HouseStyle:
    """What one settings file asks. Its patterns are those of .gitignore, from its own folder."""

    folder: Path = Path()
    exclude: GitIgnoreSpec | None = None
    keep: tuple[str, ...] = ()
    min_confidence: float | None = None
    formats: list[tuple[GitIgnoreSpec, str]] = field(default_factory=list)

    def excludes(self, path: Path) -> bool:
        """Tell whether a file or folder is to be left alone."""
        return self.exclude is not None and self.exclude.match_file(seen_from(self.folder, path))

    def format_of(self, path: Path) -> str | None:
        """Return the format that the settings give a file, or else the one that its name shows."""
        given = (
            name for spec, name in self.formats if spec.match_file(seen_from(self.folder, path))
        )
        return next(given, None) or documents.format_of(absolute(path))


class Styles:
    """Finds the settings file nearest to each path, reading each once."""

    def __init__(self) -> None:
        self._known: dict[Path, HouseStyle] = {}

    def of(self, path: Path) -> HouseStyle:
        """Return the settings in a path's folder or above it, up to the top of its repository."""
        return self._in(absolute(path).parent)

    def _in(self, folder: Path) -> HouseStyle:
        if folder not in self._known:
            top = folder == folder.parent or (folder / ".git").exists()
            self._known[folder] = _read(folder) or (_DEFAULT if top else self._in(folder.parent))
        return self._known[folder]


_DEFAULT = HouseStyle()


def absolute(path: Path) -> Path:
    """Return a path from the root, with no ``..`` in it and its links as they are."""
    return Path(os.path.normpath(path.absolute()))


def seen_from(folder: Path, path: Path) -> str:
    """Return a path as a pattern in ``folder`` sees it: a folder's name ends in a slash."""
    return absolute(path).relative_to(folder).as_posix() + "/" * path.is_dir()


def _read(folder: Path) -> HouseStyle | None:
    for path in filter(Path.is_file, (folder / "unnegate.toml", folder / "pyproject.toml")):
        text = Source(path).read().removeprefix("\ufeff")
        if path.name == "pyproject.toml" and "unnegate" not in text:
            continue
        try:
            whole = tomllib.loads(text)
            tools = whole.get("tool")
            table = tools.get("unnegate") if isinstance(tools, dict) else None
            if table is not None or path.name == "unnegate.toml":
                return _style(folder, whole if table is None else table)
        except ValueError as error:
            raise InputError(f"{path}: {error}") from None
    return None


def _style(folder: Path, table: Any) -> HouseStyle:
    if not isinstance(table, Mapping):
        raise ValueError("tool.unnegate must be a table")
    table = {name.replace("_", "-"): value for name, value in table.items()}
    if unknown := sorted(table.keys() - set(_NAMES)):
        raise ValueError(f"unknown setting '{unknown[0]}': choose from {', '.join(_NAMES)}")
    for name in ("exclude", "keep"):
        value = table.setdefault(name, [])
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise ValueError(f"'{name}' must be a list of strings")
    threshold, formats = table.get("min-confidence"), table.get("formats", {})
    if threshold is not None and not (type(threshold) in (int, float) and 0 <= threshold <= 1):
        raise ValueError("'min-confidence' must be a number from 0 to 1")
    if not isinstance(formats, dict) or any(
        str(n) not in documents.FORMATS for n in formats.values()
    ):
        raise ValueError(f"'formats' must give each pattern one of {', '.join(documents.FORMATS)}")
    return HouseStyle(
        folder,
        GitIgnoreSpec.from_lines(each.removeprefix("./") for each in table["exclude"]),
        tuple(table["keep"]),
        threshold,
        [(GitIgnoreSpec.from_lines([pattern]), name) for pattern, name in formats.items()],
    )
