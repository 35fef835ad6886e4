"""The one way to write a file: an older one gives way only to a complete new one."""

import gzip
import io
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, TextIO

from unnegate.errors import InputError
from unnegate.formats.source import is_gzip

#: A name here stands for something that is already open, as /dev/stdout does.
_DESCRIPTORS = (Path("/dev"), Path("/dev/fd"), Path("/proc/self/fd"))


class OutputError(InputError):
    """A file cannot be written."""


class Salvage(str):
    """A note on an exception, which tells the user where the finished work is."""


class _Draft(NamedTuple):
    """A file that is to take the place of ``target``, which the user calls ``path``."""

    file: Path
    path: Path
    target: Path
    movable: bool = True

    def salvage(self) -> Salvage:
        shown = self.file if self.path.is_symlink() else self.path.with_name(self.file.name)
        return Salvage(f"The finished part is in {shown}.")


#: The complete drafts that wait for the end of a ``together`` block.
_waiting: ContextVar[list[_Draft]] = ContextVar("waiting")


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


@contextmanager
def together() -> Iterator[None]:
    """Let the files that a block writes replace older ones only once all are complete."""
    drafts: list[_Draft] = []
    token = _waiting.set(drafts)
    try:
        yield
    except BaseException:
        for draft in drafts:
            draft.file.unlink(missing_ok=True)
        raise
    finally:
        _waiting.reset(token)
    _publish(drafts)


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
    draft = None
    try:
        draft = _Draft(_new_draft(target, hidden=not salvage), path, target)
        draft = draft._replace(movable=_inherit(draft.file, target))
        yield draft.file
        with draft.file.open("r+b") as file:
            os.fsync(file.fileno())
    except BaseException as error:
        failure = error
        if isinstance(error, OSError) and not (draft and error.filename):
            failure = _unwritable(path, error)
        if draft and salvage and draft.file.exists() and draft.file.stat().st_size:
            failure.add_note(draft.salvage())
        elif draft:
            draft.file.unlink(missing_ok=True)
        if failure is error:
            raise
        raise failure from error
    _publish([draft])


def _unwritable(path: Path, error: OSError) -> OutputError:
    return OutputError(f"cannot write {path}: {error.strerror or error}")


def _publish(drafts: list[_Draft]) -> None:
    """Put complete drafts in place, or leave that to the ``together`` block round them."""
    if (waiting := _waiting.get(None)) is not None:
        waiting += drafts
        return

    def left() -> list[_Draft]:
        return [draft for draft in drafts if draft.file.exists()]

    def finish() -> None:
        # Only a copy can run out of room, so the copies go first.
        _copy_in([draft for draft in left() if not draft.movable])
        for draft in left():
            with suppress(OSError):  # A file that is mounted into a container can only be filled.
                draft.file.replace(draft.target)
        _copy_in(left())

    try:
        try:
            finish()
        except KeyboardInterrupt:
            finish()  # The older content may be partly gone, so the new must be whole.
            raise
    except OSError as error:
        failure = _unwritable((left() or drafts)[0].path, error)
        for draft in left():
            failure.add_note(draft.salvage())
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


def _copy_in(drafts: list[_Draft]) -> None:
    """Fill the older files themselves. All grow first, so that a full disk finds them unchanged."""
    with ExitStack() as failure:
        for draft in drafts:
            size = draft.target.stat().st_size
            failure.callback(os.truncate, draft.target, size)
            _copy(draft, size)
        failure.pop_all()
    for draft in drafts:
        _copy(draft, 0)
        draft.file.unlink()


def _copy(draft: _Draft, start: int) -> None:
    with draft.file.open("rb") as new, draft.target.open("r+b") as old:
        new.seek(start)
        old.seek(start)
        shutil.copyfileobj(new, old)
        old.truncate()
        os.fsync(old.fileno())
