"""The one way to write a file: an older one gives way only to a complete new one."""

import gzip
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from unnegate.errors import InputError
from unnegate.formats.source import is_gzip

#: A name here stands for something that is already open, as /dev/stdout does.
_DESCRIPTORS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


class OutputError(InputError):
    """A file cannot be written."""


class Salvage(str):
    """A note on an exception, which tells the user where the finished work is."""


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file with these bytes, or with this text as UTF-8."""
    with _replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def writing(path: Path, encoding: str = "utf-8", salvage: bool = False) -> Iterator[TextIO]:
    """Open a text file, gzipped if so named, that takes the place of ``path`` once complete.

    A pipe or device gets each line at once. With ``salvage``, a failure leaves what was flushed
    in a file such as out.partial.jsonl, and the exception carries a ``Salvage`` note.
    """
    if is_stream(path):
        with path.open("ab") as raw, _Text(raw, path, encoding) as stream:
            yield stream
        return
    with _replacing(path, salvage) as draft:
        settled = 0
        try:
            with draft.open("wb") as raw, _Text(raw, path, encoding) as stream:
                try:
                    yield stream
                finally:
                    settled = stream.settled
        except BaseException as error:
            # A full disk cuts the last record in two. A header alone is not worth keeping.
            if isinstance(error, OSError) or not settled:
                os.truncate(draft, settled)
            raise


def is_stream(path: Path) -> bool:
    """Tell whether a path is a pipe or a device, which cannot be replaced."""
    return path.exists() and (
        path.absolute().parent in _DESCRIPTORS or not (path.is_file() or path.is_dir())
    )


def check_place(path: Path) -> None:
    """Refuse a path at which no file can be written."""
    if path.is_dir():
        raise OutputError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise OutputError(f"cannot write {path}: there is no folder {path.parent}")
    if path.exists() and not os.access(path, os.W_OK):
        raise OutputError(f"cannot write {path}: it is read-only")


class _Text(io.TextIOWrapper):
    """Writes line ends as they are, and remembers the file's size at the last flush."""

    def __init__(self, raw: BinaryIO, path: Path, encoding: str) -> None:
        # With no name or time in it, the same results make the same bytes.
        binary: Any = gzip.GzipFile("", "wb", 6, raw, mtime=0) if is_gzip(path) else raw
        super().__init__(binary, encoding, "backslashreplace", newline="")
        self._raw, self.settled = raw, 0

    def flush(self) -> None:
        super().flush()
        self.settled = os.fstat(self._raw.fileno()).st_size


@contextmanager
def _replacing(path: Path, salvage: bool = False) -> Iterator[Path]:
    """Give an empty file to fill, which then becomes the file that ``path`` leads to."""
    check_place(path)
    target = Path(os.path.realpath(path))
    draft, complete = None, False
    try:
        draft = _new_draft(target, hidden=not salvage)
        movable = _inherit(draft, target)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        complete = True
        if not (movable and _moved(draft, target)):
            _copy_into(draft, target)
            draft.unlink()
    except BaseException as error:
        failure = error
        if isinstance(error, OSError) and (complete or not draft or not error.filename):
            failure = OutputError(f"cannot write {path}: {error.strerror or error}")
        if draft and draft.exists() and (complete or (salvage and draft.stat().st_size)):
            shown = draft if path.is_symlink() else path.with_name(draft.name)
            failure.add_note(Salvage(f"The finished part is in {shown}."))
        elif draft:
            draft.unlink(missing_ok=True)
        if failure is error:
            raise
        raise failure from error


def _new_draft(target: Path, hidden: bool) -> Path:
    """Create a file beside the target, with its extension, and never over another file."""
    extension = "".join(target.suffixes[-2 if is_gzip(target) else -1 :])
    stem = "." * hidden + target.name.removesuffix(extension)[:60]
    numbers = count(1)
    while True:
        number = next(numbers)
        draft = target.with_name(f"{stem}.partial{number if number > 1 else ''}{extension}")
        with suppress(FileExistsError):
            draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
            return draft


def _inherit(draft: Path, target: Path) -> bool:
    """Give the draft an older file's owner and mode. Tell whether renaming it loses nothing."""
    if not target.exists():
        return True
    old, new = target.stat(), draft.stat()
    try:
        if (old.st_uid, old.st_gid) != (new.st_uid, new.st_gid):
            os.chown(draft, old.st_uid, old.st_gid)
        shutil.copystat(target, draft)
    except OSError:
        return False
    os.utime(draft)
    return old.st_nlink == 1


def _moved(draft: Path, target: Path) -> bool:
    """Rename the draft if possible: a file that is mounted into a container can only be filled."""
    with suppress(OSError):
        draft.replace(target)
        return True
    return False


def _copy_into(draft: Path, target: Path) -> None:
    """Fill the older file itself. It grows first, so that a full disk finds it unchanged."""
    size = target.stat().st_size
    try:
        _copy(draft, target, size)
    except BaseException:
        os.truncate(target, size)
        raise
    try:
        _copy(draft, target, 0)
    except KeyboardInterrupt:
        _copy(draft, target, 0)  # The older content is partly gone, so the new must be whole.
        raise


def _copy(draft: Path, target: Path, start: int) -> None:
    with draft.open("rb") as new, target.open("r+b") as old:
        new.seek(start)
        old.seek(start)
        shutil.copyfileobj(new, old)
        old.truncate()
        os.fsync(old.fileno())
