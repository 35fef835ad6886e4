"""A mining run: sources to shards, and shards to results."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from unnegate.errors import InputError
from unnegate.formats.writers import json_line
from unnegate.mining import sources as inputs
from unnegate.mining.download import Progress
from unnegate.mining.dump import Seen
from unnegate.mining.pages import Page
from unnegate.mining.selection import Filters, Selector
from unnegate.mining.shards import SHARD_SIZE, Shard, divide, mine_shard
from unnegate.mining.signature import toolchain
from unnegate.mining.statistics import Statistics, summary
from unnegate.mining.workspace import ALL, RESULTS, SELECTED, STATS, SUMMARY, Workspace
from unnegate.records import Record
from unnegate.runner import map_shards

log = logging.getLogger(__name__)


def _quiet(task: str, done: int, total: int | None) -> None:
    """Show no progress."""


def mine(
    sources: Sequence[str | Path],
    output: str | Path,
    filters: Filters | None = None,
    *,
    parser: str | None = None,
    workers: int = 1,
    scheduler: str | None = None,
    encoding: str = "utf-8",
    column: str | None = None,
    contact: str | None = None,
    overwrite: bool = False,
    shard_size: int = SHARD_SIZE,
    progress: Progress = _quiet,
) -> dict[str, Any]:
    """Mine files, folders and URLs into the folder ``output``, and return the statistics.

    Shards that an earlier run finished are not mined again.
    """
    if not sources or isinstance(sources, str):
        raise InputError("give a list of one or more sources")
    space = Workspace(Path(output))
    inputs.check(sources, space.folder, contact)
    tools = toolchain(parser)
    with space.claimed(overwrite):
        earlier = space.manifest()
        files = inputs.collect(sources, space.folder, space.downloads, progress, contact)
        paths = {str(file.path.resolve()): file.sha256 for file in files}
        _protect(space, paths, overwrite)
        manifest: dict[str, Any] = {
            "sources": [file.to_dict() for file in files],
            "tools": list(tools),
            "reading": {"encoding": encoding, "column": column, "shard_size": shard_size},
        }
        changed = [name for name in manifest if earlier and earlier[name] != manifest[name]]
        manifest["paths"] = paths
        if earlier and not changed and all(map(space.has, earlier["shards"])):
            log.info("The input is already mined: selecting again, without parsing")
            space.write_manifest(earlier | manifest)
            return _write_results(space, earlier, filters or Filters(), progress)
        if changed:
            log.info("Changed since the last run: %s. Mining again", ", ".join(changed))

        keys: list[str] = []

        def unfinished() -> Iterator[Shard]:
            for shard in divide(_pages(files, encoding, column, progress), tools, shard_size):
                keys.append(shard.key)
                if not space.has(shard.key):
                    yield shard

        space.begin(manifest)
        work, fresh = partial(mine_shard, parser, tools), 0
        with closing(map_shards(work, unfinished(), workers=workers, scheduler=scheduler)) as done:
            for mined in done:
                space.save(mined)
                fresh += 1
        if fresh < len(keys):
            log.info("Reused %d finished shards, and mined %d", len(keys) - fresh, fresh)
        manifest["shards"] = keys
        space.write_manifest(manifest)
        return _write_results(space, manifest, filters or Filters(), progress)


def reselect(
    output: str | Path, filters: Filters | None = None, progress: Progress = _quiet
) -> dict[str, Any]:
    """Apply other filters to a finished run, with neither its sources nor a parser."""
    space = Workspace(Path(output))
    if space.manifest():
        with space.claimed(overwrite=False):
            if manifest := space.manifest():
                return _write_results(space, manifest, filters or Filters(), progress)
    raise InputError(f"{output} holds no finished run to select from: name a SOURCE to mine")


def _protect(space: Workspace, paths: dict[str, str], overwrite: bool) -> None:
    """Refuse to overwrite a source, or to discard hours of work on some other input."""
    for path in (space.folder / name for name in RESULTS):
        if str(path.resolve()) in paths:
            raise InputError(f"{path} is a source and would be overwritten: change -o")
    if not overwrite and (lost := space.lost_source(paths)):
        raise InputError(
            f"{space.folder} holds a run on different input, and its {lost} is not among these "
            "sources: choose another -o, or add --overwrite to discard the work on it"
        )


def _pages(
    files: Sequence[inputs.File], encoding: str, column: str | None, progress: Progress
) -> Iterator[Page]:
    total, done = sum(file.size for file in files), 0

    def advance(position: int) -> None:
        progress("Mining", done + position, total)

    with closing(Seen()) as seen:
        for file in files:
            yield from inputs.read_pages(file, encoding, column, advance, seen)
            if file.path.stat().st_mtime_ns != file.modified:
                raise InputError(f"{file.path} changed during the run: run again once it is whole")
            done += file.size
        if seen.repeats:
            log.info("Left out %s pages that an earlier dump also holds", f"{seen.repeats:,}")


def _write_results(
    space: Workspace, manifest: dict[str, Any], filters: Filters, progress: Progress
) -> dict[str, Any]:
    keys, selector, statistics = manifest["shards"], Selector(filters), Statistics()

    def lines(first_pass: bool) -> Iterator[str]:
        for index, key in enumerate(keys):
            progress("Counting" if first_pass else "Selecting", index, len(keys))
            mined = space.load(key)
            if first_pass:
                statistics.tally.add(mined.tally)
            yield from mined.lines

    with space.stage(ALL) as file:
        for number, line in enumerate(lines(first_pass=True)):
            file.write(line)
            row = json.loads(line)
            statistics.add(row)
            selector.observe(number, row)
    with space.stage(SELECTED) as file:
        for number, row in enumerate(map(json.loads, lines(first_pass=False))):
            if kept := selector.select(number, row):
                statistics.add_selected(kept)
                file.write(json_line(Record.from_dict({**row, "negations": kept})))
    stats = statistics.to_dict(manifest, filters, selector.report())
    for name, text in ((SUMMARY, summary(stats)), (STATS, json.dumps(stats, indent=1) + "\n")):
        with space.stage(name) as file:
            file.write(text)
    space.publish(keys)
    return stats
