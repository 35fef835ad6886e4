"""Opening a file or standard input as lines of text, with errors that name the cause."""

import codecs
import gzip
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from unnegate.errors import InputError

#: The most characters in one row of a table or of JSON Lines.
MAX_ROW = 10_000_000
#: The most characters in a document that is held whole, as any is for editing.
MAX_DOCUMENT = 10_000_000
_SAVE_TEXT, _SAVE_TABLE = "save it as .txt first", "save it as .csv first"
_UNPACK, _CONVERT = "unpack it first", "convert it to Markdown first"
#: Formats that are neither read nor written: what each is, and what to do about it.
FOREIGN = {
    suffix: f"{name}: {advice}"
    for suffixes, name, advice in (
        (".docx .doc", "a Word document", _SAVE_TEXT),
        (".odt", "an OpenDocument text", _SAVE_TEXT),
        (".pdf", "a PDF document", _SAVE_TEXT),
        (".rtf", "a Rich Text document", _SAVE_TEXT),
        (".pages", "a Pages document", _SAVE_TEXT),
        (".srt .vtt .ass .ssa", "a file of subtitles", _SAVE_TEXT),
        (".tex", "a LaTeX document", _CONVERT),
        (".adoc .asciidoc", "an AsciiDoc document", _CONVERT),
        (".org", "an Org document", _CONVERT),
        (".ipynb", "a Jupyter notebook", _CONVERT),
        (".mo", "a compiled gettext catalogue", "give its .po file"),
        (".epub", "an EPUB book", _SAVE_TEXT),
        (".pptx .ppt .odp", "a presentation", _SAVE_TEXT),
        (".xlsx .xlsm .xls", "an Excel workbook", _SAVE_TABLE),
        (".ods", "an OpenDocument spreadsheet", _SAVE_TABLE),
        (".parquet", "a Parquet table", _SAVE_TABLE),
        (".arrow .feather", "an Arrow table", _SAVE_TABLE),
        (".db .sqlite .sqlite3", "an SQLite database", "export its text first"),
        (".pkl .pickle .spacy .npy .npz .h5", "a file of Python objects", "export its text first"),
        (".png .jpg .jpeg", "an image", "type or extract its text first"),
        (".bz2", "compressed with bzip2", _UNPACK),
        (".xz", "compressed with xz", _UNPACK),
        (".zst", "compressed with Zstandard", _UNPACK),
        (".zip", "a ZIP archive", _UNPACK),
        (".7z .rar .tar .tgz", "an archive", _UNPACK),
    )
    for suffix in suffixes.split()
}
#: Those among them that hold prose.
UNREAD_PROSE = {suffix for suffix, what in FOREIGN.items() if what.endswith((_SAVE_TEXT, _CONVERT))}
#: What the first bytes tell of a file whose name does not.
_SIGNATURES = {
    b"%PDF-": FOREIGN[".pdf"],
    b"{\\rtf1": FOREIGN[".rtf"],
    b"PK\x03\x04": "a ZIP archive or an office document: unpack it, or save it as .txt or .csv",
    b"SQLite format 3\0": FOREIGN[".db"],
    b"BZh91AY&SY": FOREIGN[".bz2"],
    b"\xfd7zXZ": FOREIGN[".xz"],
    b"\x1f\x8b": "compressed with gzip: unpack it, or end its name in .gz",
}
# Codecs of one byte order leave the mark in the text, so that a rewritten file keeps both.
_MARKS = {
    "\ufeff".encode(name): name
    for name in ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
}


class Source:
    """A file, gzipped if its name ends in ``.gz``, or standard input for ``-``.

    A byte-order mark overrules ``encoding``. With none given, the text is UTF-8 and no error
    advises ``--encoding``.
    """

    def __init__(self, path: str | Path, encoding: str | None = None) -> None:
        self.path = None if str(path) == "-" else Path(path)
        self.name = str(self.path or "standard input")
        if self.path is None and sys.stdin is None:
            raise InputError("standard input is closed: give a text or a file")
        self._has_option = encoding is not None
        self.encoding = encoding or "utf-8"
        self.bytes_read = 0
        """How far into a regular file the reading has come."""
        self.ragged = False
        """Whether the reading has found that later rows may have other fields, as in JSON."""
        self.header: list[str] = []
        """The cells of the header that the reading has found, blank and repeated ones included."""
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding)
        except LookupError:
            raise InputError(f"unknown encoding '{encoding}': try cp1252 or utf-16") from None
        if codecs.lookup(self.encoding).name == "utf-8-sig":
            self.encoding = "utf-8"

    @property
    def suffix(self) -> str:
        """The file's extension in lower case, ``.gz`` aside."""
        return suffix_of(self.path) if self.path else ""

    def status(self) -> os.stat_result | None:
        """Return what the system knows of the file, unless it is a stream in memory."""
        try:
            return os.stat(self.path or sys.stdin.fileno())  # noqa: PTH116
        except io.UnsupportedOperation:
            return None
        except OSError as error:
            raise self._unreadable(error) from None

    @property
    def live(self) -> bool:
        """Whether this is a pipe or terminal, whose next line may be long in coming."""
        status = self.status()
        return status is not None and not stat.S_ISREG(status.st_mode)

    def read(self) -> str:
        """Return the whole text as it is."""
        pieces, size = [], 0
        for piece in self.pieces(MAX_DOCUMENT):
            pieces.append(piece)
            if (size := size + len(piece)) > MAX_DOCUMENT:
                raise InputError(
                    f"{self.name} is over the limit of {MAX_DOCUMENT:,} characters "
                    "for one document: split it"
                )
        return "".join(pieces)

    def pieces(self, size: int = MAX_ROW + 1) -> Iterator[str]:
        """Yield the lines as they are, ends included, a longer one in pieces of ``size``."""
        try:
            with self._open() as (raw, text):
                seekable = raw.seekable()
                while piece := text.readline(size):
                    if "\0" in piece:
                        raise self._not_text("holds a NUL character", "utf-16-le")
                    if seekable:
                        self.bytes_read = raw.tell()
                    yield piece
        except UnicodeError:
            expected = codecs.lookup(self.encoding).name.upper()
            raise self._not_text(f"is not {expected} text", "cp1252") from None
        except (OSError, EOFError, zlib.error) as error:
            raise self._unreadable(error) from None

    def lines(self, pieces: Iterable[str] | None = None) -> Iterator[str]:
        """Yield whole lines, ends included and byte-order marks left out."""
        for number, line in enumerate(pieces or self.pieces(), 1):
            if len(line) > MAX_ROW:
                raise self.error(number, f"longer than the limit of {MAX_ROW:,} characters")
            yield line.removeprefix("\ufeff")

    def error(self, line: int, fault: str) -> InputError:
        """Return the error for a fault on a line."""
        return InputError(f"{self.name}, line {line}: {fault}")

    def _not_text(self, fault: str, likely: str) -> InputError:
        if self.suffix in FOREIGN:
            return InputError(f"{self.name} is {FOREIGN[self.suffix]}")
        advice = (
            f"needs another --encoding, such as {likely}"
            if self._has_option
            else "must be saved as UTF-8"
        )
        return InputError(f"{self.name} {fault}: it is binary, or {advice}")

    def _unreadable(self, error: Exception) -> InputError:
        return InputError(f"cannot read {self.name}: {getattr(error, 'strerror', None) or error}")

    def _recognise(self, head: bytes) -> None:
        """Refuse a format that is not text, and heed a byte-order mark."""
        for signature, what in _SIGNATURES.items():
            if head.startswith(signature):
                raise InputError(f"{self.name} is {FOREIGN.get(self.suffix, what)}")
        marked = (name for mark, name in _MARKS.items() if head.startswith(mark))
        self.encoding = next(marked, self.encoding)

    @contextmanager
    def _open(self) -> Iterator[tuple[BinaryIO, io.TextIOWrapper]]:
        with ExitStack() as stack:
            raw: Any
            if self.path:
                raw = stack.enter_context(self.path.open("rb"))
            elif self.live:
                # A reader of our own: Python aborts at exit if a thread still waits on sys.stdin.
                raw = os.fdopen(sys.stdin.fileno(), "rb", closefd=False)
            else:
                raw = io.BufferedReader(cast(Any, sys.stdin.buffer))
                stack.callback(lambda: raw.closed or raw.detach())
            binary: Any = gzip.GzipFile(fileobj=raw) if is_gzip(self.path) else raw
            self._recognise(binary.peek(16))
            text = io.TextIOWrapper(binary, self.encoding, newline="")
            stack.callback(lambda: raw.closed or text.detach())
            yield raw, text


def is_gzip(path: Path | None) -> bool:
    """Tell whether a file's name marks it as gzipped."""
    return path is not None and path.suffix.lower() == ".gz"


def suffix_of(path: Path) -> str:
    """Return a file's extension in lower case, ``.gz`` aside."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
