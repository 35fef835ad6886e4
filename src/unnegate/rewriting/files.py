"""From the paths that a writer names to the documents in them, and back to the disk."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from unnegate import documents
from unnegate.errors import InputError
from unnegate.formats.output import writing
from unnegate.formats.source import FOREIGN, UNREAD_PROSE, Source
from unnegate.rewriting.drafts import Draft
from unnegate.rewriting.settings import HouseStyle, Styles, absolute, seen_from

_NOT_OURS = {".git", ".hg", ".svn", ".tox", ".nox", "node_modules", "site-packages"}
#: A folder that holds one of these is an environment or a cache.
_MADE_BY_TOOLS = ("pyvenv.cfg", "CACHEDIR.TAG", "conda-meta")
#: Files with a document's extension that are read by programs, or whose words are fixed by law.
_NOT_PROSE = re.compile(
    r"(?:CMake\w+|robots|SOURCES|(?:(?:dev|test|docs?)[_-])?(?:requirements|constraints).*)\.txt$"
    r"|(?:LICEN[CS]E|COPYING|NOTICE|THIRD.PARTY)|(?i:licen[cs]e)\.\w+$"
)
_Rules = list[tuple[Path, GitIgnoreSpec]]


class File(NamedTuple):
    """A document to work on, with the settings that hold for it."""

    source: Source
    format: str
    style: HouseStyle

    @property
    def name(self) -> str:
        """Its path as given, or ``-``."""
        return self.source.path.as_posix() if self.source.path else "-"

    def draft(self) -> Draft:
        """Read and parse it."""
        return Draft(self.source.read(), self.format, self.style.keep, self.source.name)

    def overwrite(self, original: str, text: str) -> None:
        """Replace its text, unless someone else has changed it since it was read."""
        if self.source.path is None or self.source.read() != original:
            raise InputError(
                f"{self.source.name} changed while it was being rewritten, and is left as it is"
            )
        with writing(self.source.path, self.source.encoding) as stream:
            stream.write(text)


class _Typed(Source):
    def __init__(self, text: str) -> None:
        super().__init__(os.devnull)
        self.path, self.name, self.text = None, "the text", text

    def read(self) -> str:
        return self.text


class Finder:
    """Finds documents. ``format`` is that of the files that are named, and of standard input."""

    def __init__(self, format: str | None, encoding: str) -> None:
        if format not in (None, *documents.FORMATS):
            raise InputError(
                f"unknown format '{format}': choose from {', '.join(documents.FORMATS)}"
            )
        self.format, self.encoding, self.styles = format, encoding, Styles()
        self.excluded: list[Path] = []
        """The named paths that the settings exclude."""
        self.foreign: list[Source] = []
        """The files in folders that hold prose in a format that cannot be read."""

    def named(self, path: Path) -> File:
        """Return a file that was asked for. Code and other markup are refused."""
        source = Source(path, self.encoding)
        source.status()
        style = self.styles.of(path) if source.path else HouseStyle()
        format = self.format or (style.format_of(path) if source.path else None)
        format = format or {"": "markdown", ".xml": "prompt"}.get(source.suffix)
        if format:
            return File(source, format, style)
        if source.suffix in FOREIGN:
            raise InputError(f"{source.name} is {FOREIGN[source.suffix]}")
        choice = "locale" if source.suffix == ".json" else "with " + ", ".join(documents.FORMATS)
        raise InputError(
            f"the name of {source.name} shows no format of document, and editing could damage it: "
            f"if it is one, add --format {choice}"
        )

    def typed(self, text: str) -> File:
        """Return a text from the command line as a file with no path."""
        return File(_Typed(text), self.format or "markdown", HouseStyle())

    def within(self, paths: Iterable[Path], only_known: bool = False) -> list[File]:
        """Return the named files and the documents in the named folders, each once.

        With ``only_known``, a named file is passed over if it would be in a folder.
        """
        files: list[File] = []
        for path in paths:
            Source(path).status()
            if str(path) != "-" and self.styles.of(path).excludes(path):
                self.excluded.append(path)
            elif path.is_dir():
                files += self._walk(path, _rules_above(absolute(path)))
            else:
                files += self._known(path) if only_known else [self.named(path)]
        return distinct(files)

    def _walk(self, folder: Path, rules: _Rules) -> Iterator[File]:
        rules = [*rules, *_rules(absolute(folder), ".gitignore")]
        for path in sorted(folder.iterdir()):
            if path.is_symlink() or path.name in _NOT_OURS or _ignored(path, rules):
                continue
            if self.styles.of(path).excludes(path):
                continue
            if path.is_file():
                yield from self._known(path)
            elif path.is_dir() and not any((path / name).exists() for name in _MADE_BY_TOOLS):
                yield from self._walk(path, [] if (path / ".git").exists() else rules)

    def _known(self, path: Path) -> Iterator[File]:
        style, source = self.styles.of(path), Source(path, self.encoding)
        format = style.format_of(path)
        if format and not _NOT_PROSE.match(path.name) and path.suffix != ".gz":
            yield File(source, format, style)
        elif source.suffix in UNREAD_PROSE:
            self.foreign.append(source)


def distinct(files: Iterable[File]) -> list[File]:
    """Return each file once, however many names or links lead to it."""
    seen: dict[object, File] = {}
    for file in files:
        status = file.source.status()
        seen.setdefault((status.st_dev, status.st_ino) if status else file.name, file)
    return list(seen.values())


def _rules_above(folder: Path) -> _Rules:
    """Return the rules above a folder, up to its repository's top, or else the current folder."""
    chain = [folder, *folder.parents]
    tops = (index for index, each in enumerate(chain) if (each / ".git").exists())
    top = next(tops, chain.index(Path.cwd()) if Path.cwd() in chain else 0)
    rules = _rules(chain[top], ".git/info/exclude")
    rules += [rule for each in chain[top:0:-1] for rule in _rules(each, ".gitignore")]
    # Whoever names an ignored folder wants it read.
    return [] if top and _ignored(folder, rules) else rules


def _rules(folder: Path, name: str) -> _Rules:
    if not (folder / name).is_file():
        return []
    lines = []
    for line in (folder / name).read_text("utf-8-sig", "replace").splitlines():
        with suppress(ValueError):  # Git passes over a pattern that is malformed.
            GitIgnoreSpec.from_lines([line])
            lines.append(line)
    return [(folder, GitIgnoreSpec.from_lines(lines))]


def _ignored(path: Path, rules: _Rules) -> bool:
    """The nearest .gitignore that speaks of a path decides."""
    verdicts = (spec.check_file(seen_from(folder, path)).include for folder, spec in rules[::-1])
    return next((verdict for verdict in verdicts if verdict is not None), False)
