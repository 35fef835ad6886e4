"""From the sources that a user names to files, and from a file to its pages."""

import gzip
import hashlib
import logging
import os
import re
import zlib
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from unnegate import documents
from unnegate.errors import InputError
from unnegate.formats.readers import SUFFIXES, Format, read
from unnegate.formats.source import MAX_ROW, Source, is_gzip, suffix_of
from unnegate.formats.tables import choose
from unnegate.formats.targets import file_digest, is_mined
from unnegate.mining.download import Progress, fetch, is_url, user_agent
from unnegate.mining.dump import Seen, is_other_xml, read_dump
from unnegate.mining.pages import MAX_PAGE, TOO_LARGE, Page
from unnegate.negation.sentences import split_sentences
from unnegate.records import Record

#: A long text file is read as several pages of about this many characters.
_STRETCH = 100_000
#: Also matches the parts of a large wiki, such as "pages-articles1.xml-p1p41242.bz2".
_DUMP_NAME = re.compile(r"\.xml(-p\d+p\d+)?(\.bz2|\.gz)?$", re.IGNORECASE)
#: A table, a catalogue or a .json file in a folder is seldom its text, so those must be named.
_ONLY_IF_NAMED = (".json", ".csv", ".tsv", ".tab", ".po", ".pot", ".arb")
#: Wikimedia publishes these lists in the folder of a dump.
_BESIDE_DUMPS = re.compile(r"-multistream-index\d*\.txt|(?:md5|sha1|sha256)sums\.txt")
_ARCHIVES = (".7z", ".zip", ".tar", ".tgz", ".xz", ".zst", ".parquet")
log = logging.getLogger(__name__)


class File(NamedTuple):
    """A file to mine. Its ``name`` is the same on any machine."""

    path: Path
    name: str
    size: int
    sha256: str
    modified: int

    def to_dict(self) -> dict[str, Any]:
        """Return what identifies the file."""
        return {"name": self.name, "bytes": self.size, "sha256": self.sha256}


def check(sources: Sequence[str | Path], output: Path, contact: str | None = None) -> None:
    """Refuse a source that cannot be read, before anything is downloaded or written."""
    for url in filter(is_url, sources):
        user_agent(str(url), contact)
    for path in (Path(source) for source in sources if not is_url(source)):
        if not path.exists():
            raise InputError(f"{path} does not exist: give a file, a folder or an http(s) URL")
        if not path.is_dir() and not path.is_file():
            raise InputError(f"{path} is not a regular file, so a run could not resume from it")
        if path.resolve() == output.resolve():
            raise InputError(f"{path} is both a source and the output folder: choose another -o")


def collect(
    sources: Sequence[str | Path],
    output: Path,
    downloads: Path,
    progress: Progress,
    contact: str | None = None,
) -> list[File]:
    """List the files of the sources in a fixed order, each once, downloading the remote ones."""
    names: dict[Path, tuple[Path, str]] = {}
    for source in sources:
        path = Path(source)
        if is_url(source):
            fetched = fetch(str(source), downloads, progress, contact)
            found = [(each, each.name) for each in fetched]
        elif path.is_dir():
            found = [(each, each.relative_to(path).as_posix()) for each in _walk(path, output)]
        else:
            found = [(path, path.name)]
        for each, name in found:
            names.setdefault(each.resolve(), (each, name))
    for path in [path for path in names if _is_packed_copy(path, names)]:
        log.info("Left out %s, a packed copy of another source", names.pop(path)[1])
    files = []
    total, done = sum(path.stat().st_size for path in names), 0
    for path, name in names.values():
        progress("Checking sources", done, total)
        status = path.stat()
        files.append(File(path, name, status.st_size, file_digest(path), status.st_mtime_ns))
        done += files[-1].size
    return files


def _is_packed_copy(path: Path, others: Container[Path]) -> bool:
    """Tell a.txt.gz beside the same a.txt. The pages of dumps are told apart as they are read."""
    if not is_gzip(path) or suffix_of(path) not in SUFFIXES or path.with_suffix("") not in others:
        return False
    with suppress(OSError, EOFError, zlib.error), gzip.open(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == file_digest(path.with_suffix(""))
    return False  # Reading it names the damage.


def _walk(folder: Path, output: Path) -> list[Path]:
    def fail(error: OSError) -> None:
        raise error

    if is_mined(folder):
        raise InputError(f"{folder} holds the results of mining: name the files to mine")
    paths, output = [], output.resolve()
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [n for n in folders if n[0] != "." and Path(parent, n).resolve() != output]
        for name in [n for n in folders if is_mined(Path(parent, n))]:
            log.info("Left out %s, which holds the results of mining", Path(parent, name))
            folders.remove(name)
        paths += [Path(parent, name) for name in names if name[0] != "."]
    known = sorted(filter(_is_minable, paths), key=lambda path: path.parts)
    if not known:
        raise InputError(f"{folder} holds no .txt, .md, .rst, .html, .jsonl or .xml file")
    if others := set(paths) - set(known):
        log.info("Left out %d other files in %s, such as %s", len(others), folder, min(others).name)
    return known


def _is_minable(path: Path) -> bool:
    text = suffix_of(path) in SUFFIXES and suffix_of(path) not in _ONLY_IF_NAMED
    if not path.is_file() or _BESIDE_DUMPS.search(path.name):
        return False
    return text or (bool(_DUMP_NAME.search(path.name)) and not is_other_xml(path))


def read_pages(
    file: File,
    encoding: str = "utf-8",
    column: str | None = None,
    advance: Callable[[int], None] = lambda _: None,
    seen: Seen | None = None,
) -> Iterator[Page]:
    """Yield a file's pages, calling ``advance`` with the number of its bytes read so far."""
    if _is_dump(file.path, encoding):
        yield from read_dump(file.path, advance, seen)
        return
    source = _Source(file.path, encoding)
    is_prose = source.suffix in documents.SUFFIXES
    records = read(source, split_sentences, column=None if is_prose else column)
    for page in _pages(records, file.name):
        advance(source.bytes_read)
        yield page
    yield from [Page(None, None, skipped=TOO_LARGE)] * source.passed_over


class _Source(Source):
    """Passes over a row of JSON Lines that is too long to read, where other commands stop."""

    passed_over = 0

    def pieces(self, size: int = MAX_ROW + 1) -> Iterator[str]:
        is_jsonl, skipping = SUFFIXES.get(self.suffix) == Format.JSONL, False
        for piece in super().pieces(size):
            # An array is read member by member, and has no rows to pass over.
            is_jsonl = is_jsonl and (skipping or not piece.lstrip("\ufeff \t").startswith("["))
            if skipping or (is_jsonl and len(piece) > MAX_ROW and piece.startswith("{")):
                skipping = not piece.endswith(("\n", "\r"))
                if len(piece) > MAX_ROW and skipping:
                    continue
                self.passed_over, piece = self.passed_over + 1, "\n"
            yield piece


def _is_dump(path: Path, encoding: str) -> bool:
    suffix = suffix_of(path)
    if suffix in _ARCHIVES or (suffix == ".bz2" and Path(path.stem.lower()).suffix in SUFFIXES):
        raise InputError(f"{path} cannot be read as it is: unpack it first")
    if suffix == ".bz2" or _DUMP_NAME.search(path.name):
        return True
    # A URL such as .../Special:Export/Cat gives a dump no extension.
    first = "" if suffix in SUFFIXES else next(Source(path, encoding).pieces(), "")
    return first.lstrip("\ufeff").startswith(("<mediawiki", "<?xml"))


def _pages(records: Iterable[Record], name: str) -> Iterator[Page]:
    """Make a page of each row. The paragraphs of a text file, which have no fields, join up."""
    paragraphs: list[str] = []
    size = 0
    for record in records:
        if record.extra:
            title, page_id = _field(record, "title"), _field(record, "page_id", "id")
            if max(map(len, (record.text, record.before, record.after))) > MAX_PAGE:
                yield Page(title, page_id, skipped=TOO_LARGE)
            else:
                yield Page(title, page_id, record.text, before=record.before, after=record.after)
            continue
        if size > _STRETCH:
            yield Page(name, name, "\n\n".join(paragraphs))
            paragraphs, size = [], 0
        paragraphs.append(record.text)
        size += len(record.text)
    if paragraphs:
        yield Page(name, name, "\n\n".join(paragraphs))


def _field(record: Record, *names: str) -> str | None:
    name = choose(list(record.extra), names)
    return None if name is None or record.extra[name] is None else str(record.extra[name])
