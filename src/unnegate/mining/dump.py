"""Reading MediaWiki XML as a stream, whatever its schema version."""

import bz2
import gzip
import re
import sqlite3
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn
from xml.parsers import expat

from unnegate.errors import InputError
from unnegate.mining.pages import MAX_PAGE, TOO_LARGE, Page

_BLOCK = 2**16
_MAX_DEPTH = 32
_DECOMPRESSORS: dict[str, Any] = {".bz2": bz2.BZ2File, ".gz": gzip.open}
#: The last two come from a declared encoding that expat lacks.
_DAMAGE = (expat.ExpatError, OSError, EOFError, zlib.error, LookupError, ValueError)
_ROOT = re.compile(rb"<(?:[\w.-]+:)?(\w[\w.-]*)[\s/>]")
_REDIRECT = re.compile(r"\s*#redirect\b", re.IGNORECASE)
# The oldest schemas list no namespaces, and before 0.6 only its title tells a page's own.
_NAMESPACES = "media special user project wikipedia file image mediawiki template help category"
#: The elements whose text is kept, by parent. A contributor and a revision also have an id.
_FIELDS = {
    "page": ("title", "ns", "id"),
    "revision": ("text", "model", "timestamp"),
    "siteinfo": ("base",),
    "namespaces": ("namespace",),
}


class Seen:
    """The pages of the dumps read so far, in a temporary file since a wiki can have millions."""

    def __init__(self) -> None:
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE pages (wiki, name, PRIMARY KEY (wiki, name)) WITHOUT ROWID")
        self.repeats = 0

    def is_new(self, wiki: str, page: Page) -> bool:
        """Tell whether a page comes for the first time. Within a known wiki, its id decides."""
        key = wiki, page.id if wiki and page.id else f"{page.id} {page.title}"
        if self._db.execute("SELECT 1 FROM pages WHERE wiki = ? AND name = ?", key).fetchone():
            self.repeats += 1
            return False
        if page.text or page.skipped:  # A stub dump has no text, and must not hide a full one.
            self._db.execute("INSERT INTO pages VALUES (?, ?)", key)
        return True

    def close(self) -> None:
        """Delete the file."""
        self._db.close()


def is_other_xml(path: Path) -> bool:
    """Tell XML whose root shows that it is no dump, such as the feed that announces one."""
    with suppress(*_DAMAGE), path.open("rb") as raw:
        root = _ROOT.search(_unpacked(path, raw).read(_BLOCK))
        return bool(root and root[1] != b"mediawiki")
    return False  # Reading it names the damage.


def _unpacked(path: Path, raw: Any) -> Any:
    decompress = _DECOMPRESSORS.get(path.suffix.lower())
    return decompress(raw) if decompress else raw


def read_dump(
    path: Path, advance: Callable[[int], None] = lambda _: None, seen: Seen | None = None
) -> Iterator[Page]:
    """Yield each page not yet ``seen``, calling ``advance`` with the file's bytes read so far."""
    reader = _Reader(path, seen)
    with path.open("rb") as raw:
        stream = _unpacked(path, raw)
        while True:
            try:
                block = stream.read1(_BLOCK)
                reader.feed(block)
            except _DAMAGE as error:
                yield from reader.take()
                if isinstance(error, InputError):
                    raise
                raise InputError(
                    f"{path} is cut short or corrupt {reader.place()}, "
                    f"within its first {raw.tell():,} bytes: {error}"
                ) from None
            advance(raw.tell())
            yield from reader.take()
            if not block:
                return


class _Reader:
    """Expat handlers that hold one page at a time, and no more of it than the limit."""

    def __init__(self, path: Path, seen: Seen | None) -> None:
        self._path, self._seen, self._wiki = path, seen, ""
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = self._doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._characters
        self._namespaces = {"talk"} | {
            name + talk for name in _NAMESPACES.split() for talk in ("", " talk")
        }
        self._open: list[str] = []
        self._pieces: list[str] | None = None
        self._length = self._fed = 0
        self._fields: dict[str, str] = {}
        self._latest: dict[str, str] = {}
        self._revision: dict[str, str] = {}
        self._pages: list[Page] = []
        self._last_title: str | None = None

    def feed(self, block: bytes) -> None:
        self._parser.Parse(block, not block)
        self._fed += len(block)
        # Expat keeps an unfinished tag or comment in memory, and reads it again with each block.
        if (self._fed - self._parser.CurrentByteIndex) % 2**32 > 4 * MAX_PAGE:
            self._refuse("a tag or comment never ends")

    def take(self) -> list[Page]:
        pages, self._pages = self._pages, []
        return pages

    def place(self) -> str:
        return f"after the page {self._last_title!r}" if self._last_title else "before any page"

    def _refuse(self, fault: str) -> NoReturn:
        raise InputError(f"{self._path}, line {self._parser.CurrentLineNumber}: {fault}")

    def _doctype(self, *_: object) -> None:
        self._refuse("a DOCTYPE can expand entities, and is refused: no MediaWiki dump has one")

    def _start(self, name: str, _: object) -> None:
        name = name.rpartition(":")[2]
        if not self._open and name != "mediawiki":
            self._refuse(f"not a MediaWiki dump: it starts with <{name[:40]}>, not <mediawiki>")
        if len(self._open) > _MAX_DEPTH:
            self._refuse("not a MediaWiki dump: its elements nest too deeply")
        if self._open and name in _FIELDS.get(self._open[-1], ()):
            self._pieces, self._length = [], 0
        elif name == "redirect":
            self._fields[name] = ""
        self._open.append(name)

    def _characters(self, text: str) -> None:
        if self._pieces is not None and self._length <= MAX_PAGE:
            self._pieces.append(text)
            self._length += len(text)

    def _end(self, _: str) -> None:
        name = self._open.pop()
        if self._pieces is not None:
            value, self._pieces = "".join(self._pieces), None
            if name == "namespace":
                self._namespaces.add(value.lower())
            elif name == "base":
                self._wiki = value.partition("//")[2].rpartition("/")[0]  # its main page's folder
            else:
                (self._revision if self._open[-1] == "revision" else self._fields)[name] = value
        elif name == "revision":
            if self._revision.get("timestamp", "") >= self._latest.get("timestamp", ""):
                self._latest = self._revision
            self._revision = {}
        elif name == "page":
            page = self._page()
            if self._seen is None or self._seen.is_new(self._wiki, page):
                self._pages.append(page)
            self._last_title, self._fields, self._latest = page.title, {}, {}

    def _page(self) -> Page:
        title, text = self._fields.get("title", "").strip(), self._latest.get("text", "")
        prefix, colon, _ = title.partition(":")
        by_title = "1" if colon and prefix.lower() in self._namespaces else "0"
        skipped = None
        if self._fields.get("ns", by_title).strip() != "0":
            skipped = "other namespace"
        elif "redirect" in self._fields or _REDIRECT.match(text):
            skipped = "redirect"
        elif self._latest.get("model", "wikitext").strip() != "wikitext":
            skipped = "not wikitext"
        elif len(text) > MAX_PAGE:
            skipped = TOO_LARGE
        page_id = self._fields.get("id", "").strip() or None
        return Page(title, page_id, "" if skipped else text, wikitext=True, skipped=skipped)
