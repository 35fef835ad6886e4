"""What `check` and `rewrite` share: files in, and each one's result out, with a tally."""

import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import TextIO

import typer

from unnegate.cli import streams
from unnegate.cli.bulk import Settings, unnegator_for
from unnegate.errors import InputError
from unnegate.rewriting import Rewrite
from unnegate.rewriting.drafts import Draft
from unnegate.rewriting.files import File

log = logging.getLogger(__name__)
_COLOURS = {"-": "red", "+": "green", "@": "cyan"}


class Session:
    """One run over some files."""

    def __init__(self, settings: Settings, explain: bool, remember: bool = False) -> None:
        self.unnegator = unnegator_for(settings)
        self.explain, self.remember = explain, remember
        self.tally: Counter[str] = Counter()
        self.stop: KeyboardInterrupt | None = None

    def results(
        self,
        files: Sequence[File],
        draft_of: Callable[[File], Draft] = File.draft,
        progress: bool = True,
    ) -> Iterator[tuple[File, Rewrite]]:
        """Yield each file's result. After Ctrl-C, the last has the edits that were finished.

        A file that cannot be read is reported and counted, and the others go ahead.
        """
        waiting: dict[Draft, File] = {}

        def drafts(group: Iterable[File]) -> Iterator[Draft]:
            for file in group:
                try:
                    waiting[draft := draft_of(file)] = file
                except InputError as error:
                    self.fail(error)
                else:
                    yield draft

        try:
            with streams.progress(len(files) * 100, progress) as report:
                for threshold, group in groupby(files, lambda file: file.style.min_confidence):
                    steps = self.unnegator.rewrite_all(drafts(group), threshold, self.remember)
                    for draft, reached in steps:
                        if reached is None:
                            yield self._close(waiting.pop(draft), draft)
                        share = 100 * (reached or 0) // max(len(draft.original), 1)
                        report(self.tally["files"] * 100 + share, "Reading")
        except KeyboardInterrupt as stop:
            self.stop = stop
            yield from (self._close(f, draft) for draft, f in waiting.items() if draft.changes)

    def fail(self, error: InputError) -> None:
        """Report a fault of one file."""
        streams.note(f"Error: {error}")
        self.tally["failed"] += 1

    def skipped(self) -> str:
        """Return the part of a summary that counts the blocks that were not read."""
        count = self.tally["skipped"]
        hint = "" if self.explain else " (see --explain)"
        return f", {streams.count(count, 'block')} skipped{hint}" if count else ""

    def _close(self, file: File, draft: Draft) -> tuple[File, Rewrite]:
        result = draft.result()
        self.tally.update(
            files=1, edits=len(result.changes), left=len(result.left), skipped=len(result.skipped)
        )
        notes = [(e.line, e.column, f"left {e.cue}: {e.reason}") for e in result.left]
        notes += [(e.line, e.column, f"skipped {e.reason}") for e in result.skipped]
        for note in sorted(notes) if self.explain else ():
            log.info("%s:%d:%d: %s", file.name, *note)
        return file, result


def write(stream: TextIO, pieces: Iterable[str], patch: bool) -> None:
    """Write a document or the lines of a patch, which a terminal gets in colour."""
    colour = patch and streams.wants_colour(stream)
    for piece in map(streams.harmless, pieces) if stream.isatty() else pieces:
        stream.write(typer.style(piece, fg=_COLOURS.get(piece[0])) if colour else piece)
    stream.flush()
