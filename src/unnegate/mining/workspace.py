"""The output folder: finished shards, and results that appear whole or not at all."""

import gzip
import json
import logging
import shutil
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TextIO

from filelock import FileLock, Timeout

from unnegate.errors import InputError
from unnegate.formats.output import write_file, writing
from unnegate.formats.targets import MINED
from unnegate.mining.shards import Mined, Tally

#: The version of the manifest and the shards.
FORMAT = 1
#: stats.json is published last and withdrawn first, so it is there only beside complete results.
ALL, SELECTED, SUMMARY, STATS = RESULTS = MINED
#: A title can hold half a surrogate pair, which JSON can spell and UTF-8 cannot.
_ESCAPE = "backslashreplace"
log = logging.getLogger(__name__)


class DamagedShardError(InputError):
    """A stored shard is missing or unreadable."""


class Workspace:
    """An output folder, with the state of its run under ``.work``."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._work = folder, folder / ".work"
        self.downloads = self._work / "downloads"
        self._manifest, self._shards = self._work / "manifest.json", self._work / "shards"
        self._staging = self._work / "staging"

    @contextmanager
    def claimed(self, overwrite: bool) -> Iterator[None]:
        """Hold the folder for one run."""
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{self.folder} is a file, and -o takes a folder")
        names = (name + end for end in ("", ".previous") for name in RESULTS)
        found = [name for name in names if (self.folder / name).exists()]
        if found and not self._manifest.exists() and not overwrite:
            raise InputError(
                f"{self.folder} already holds {found[0]}: choose another -o, or add --overwrite"
            )
        self._staging.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self._work / "lock", timeout=0):
                yield
        except Timeout:
            raise InputError(f"another run is mining into {self.folder}") from None

    def manifest(self) -> dict[str, Any] | None:
        """Return the sources, tools and shard keys of the run, if it mined all of its input."""
        manifest = self._state()
        return manifest if "shards" in manifest else None

    def lost_source(self, paths: Mapping[str, str]) -> str | None:
        """Name a source with work stored here that ``paths``, a digest for each, leave out.

        A source that has changed keeps its path, and one that has moved keeps its digest.
        """
        state, kept = self._state(), set(paths.values())
        kept |= {digest for path, digest in state.get("paths", {}).items() if path in paths}
        lost = (each["name"] for each in state.get("sources", ()) if each["sha256"] not in kept)
        return next(lost, None) if any(self._shards.glob("*/[!.]*.gz")) else None

    def _state(self) -> dict[str, Any]:
        try:
            manifest = json.loads(self._manifest.read_bytes())
            newer = manifest["format"] > FORMAT
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}
        if newer:
            raise InputError(f"{self.folder} comes from a newer unnegate: upgrade, or change -o")
        return manifest

    def begin(self, manifest: dict[str, Any]) -> None:
        """Mark the run unfinished. Earlier results are kept aside until new ones replace them."""
        if (self.folder / STATS).exists():
            log.info("The earlier results are kept as *.previous until this run is complete")
        for name in reversed(RESULTS):
            if (self.folder / name).exists():
                (self.folder / name).replace(self.folder / f"{name}.previous")
        self.write_manifest(manifest)

    def write_manifest(self, manifest: dict[str, Any]) -> None:
        """Record the state of the run."""
        write_file(self._manifest, json.dumps({"format": FORMAT, **manifest}))

    def has(self, key: str) -> bool:
        """Tell whether a shard is finished and intact."""
        try:
            self._read(key)
        except DamagedShardError:
            return False
        return True

    def save(self, mined: Mined) -> None:
        """Store a finished shard: its tally on the first line, then its records."""
        text = json.dumps(vars(mined.tally)) + "\n" + "".join(mined.lines)
        path = self._path(mined.key)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_file(path, gzip.compress(text.encode(errors=_ESCAPE), compresslevel=3))

    def load(self, key: str) -> Mined:
        """Return a finished shard."""
        head, *lines = (line.decode() for line in self._read(key).splitlines(keepends=True))
        counts = json.loads(head)
        skipped, dropped = Counter(counts["skipped"]), Counter(counts["dropped"])
        tally = Tally(counts["pages"], counts["sentences"], skipped, dropped)
        return Mined(key, tally, lines)

    def stage(self, name: str) -> AbstractContextManager[TextIO]:
        """Open a result for writing, out of sight until ``publish``."""
        return writing(self._staging / name)

    def publish(self, keys: Iterable[str]) -> None:
        """Move the staged results into place, and delete the shards that are not among ``keys``."""
        (self.folder / STATS).unlink(missing_ok=True)
        for name in RESULTS:
            (self._staging / name).replace(self.folder / name)
            (self.folder / f"{name}.previous").unlink(missing_ok=True)
        wanted = {f"{key}.gz" for key in keys}
        for path in self._shards.glob("*/*.gz"):
            if path.name not in wanted:
                path.unlink()
        shutil.rmtree(self._staging)

    def _path(self, key: str) -> Path:
        return self._shards / key[:2] / f"{key}.gz"

    def _read(self, key: str) -> bytes:
        try:
            if data := gzip.decompress(self._path(key).read_bytes()):
                return data
        except (OSError, EOFError, zlib.error):
            pass
        raise DamagedShardError(
            f"{self._path(key)} is missing or damaged: run again with the sources to redo it"
        )
