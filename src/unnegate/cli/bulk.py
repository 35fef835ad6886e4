"""What `interpret` and `analyze` share: records in, worked on in batches, and written out."""

import json
import logging
from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TextIO

from unnegate.cli import streams
from unnegate.errors import InputError
from unnegate.formats.output import is_stream
from unnegate.formats.readers import SUFFIXES, Format, read
from unnegate.formats.source import Source, suffix_of
from unnegate.formats.streaming import with_pauses
from unnegate.formats.targets import JSON, TABLES, check_extension
from unnegate.formats.writers import EXCEL_MARK, TableWriter, object_writer
from unnegate.negation.language import is_foreign
from unnegate.negation.sentences import split_sentences
from unnegate.pipeline import PATIENCE, Unnegator, batches
from unnegate.records import Record
from unnegate.runner import available_cores, map_shards

log = logging.getLogger(__name__)
#: Seconds of silence on a pipe after which the records so far are answered.
_PAUSE = 0.1


class Settings(NamedTuple):
    """The arguments of an ``Unnegator``, in a form that can be sent to a worker."""

    model: Path | None = None
    parser: str | None = None
    min_confidence: float | None = None
    device: str = "cpu"
    threads: int | None = None
    cues: str | None = None
    """The user's rows as JSON, since a worker may not have their file."""
    forms: tuple[str, ...] | None = None

    def unnegator(self) -> Unnegator:
        arguments = self._asdict()
        arguments["cues"] = self.cues and json.loads(self.cues)
        return Unnegator(**arguments)


class _Place(NamedTuple):
    """How the reading stood at the end of a batch."""

    bytes_read: int
    uniform: bool
    """Every record to come has the fields of those so far."""
    quiet: bool
    """A pipe has paused, and may be waiting for the answers."""


@dataclass
class Job:
    """One run of a command."""

    interpret: bool
    settings: Settings
    texts: Sequence[str]
    inputs: Sequence[Path]
    output: Path | None
    as_json: bool
    as_csv: bool
    format: str | None
    column: str | None
    encoding: str
    workers: int
    scheduler: str | None
    also_read: Sequence[Path] = ()
    """Files of settings, which the output may not replace either."""

    def run(self) -> None:
        """Work through the input, writing each batch as soon as it is done."""
        streams.refuse_paths(self.texts)
        paths = self.inputs or ([] if self.texts else [Path("-")])
        sources = [Source(path, self.encoding) for path in paths]
        output = streams.output_path(self.output)
        streams.check_output(output, [*sources, *map(Source, self.also_read)])
        kind = self._output_format(output)
        streams.note_waiting(sources)
        places: deque[_Place] = deque()
        work = partial(_process, self._worker_settings(), self.interpret)
        shards = self._batches(sources, places)
        tally: Counter[str] = Counter()
        to_file = output is not None and not is_stream(output)
        with ExitStack() as stack:
            stream = stack.enter_context(streams.open_output(output, salvage=True, styled=not kind))
            table = None
            if kind in (Format.CSV, Format.TSV):
                separator = "," if kind == Format.CSV else "\t"
                table = TableWriter(stream, separator, self.interpret, EXCEL_MARK * to_file)
                stack.callback(lambda: table.release(self._header(sources)))
            write = table.write if table else stack.enter_context(self._writer(stream, kind))
            results = map_shards(work, shards, workers=self.workers, scheduler=self.scheduler)
            stack.enter_context(closing(results))
            # Results that scroll by on the terminal are their own progress report.
            report = stack.enter_context(streams.progress(_size(sources), not stream.isatty()))
            for batch in results:
                for record in batch:
                    write(record)
                    tally["records"] += 1
                    tally["foreign"] += not record.negations and is_foreign(record.text)
                    tally["negations"] += len(record.negations)
                    tally["answered"] += sum(bool(n.interpretations) for n in record.negations)
                place = places.popleft()
                if table and (place.uniform or (place.quiet and not to_file)):
                    table.release(self._header(sources))
                stream.flush()
                report(place.bytes_read, self._summary(tally))
            if table:
                table.finish(self._header(sources))
        if sources or tally["foreign"]:
            log.info("%s", self._summary(tally))

    def _worker_settings(self) -> Settings:
        self.settings.unnegator()  # A bad setting is reported even if no negation comes.
        if self.workers == 1 or self.scheduler:
            return self.settings
        return self.settings._replace(threads=max(1, available_cores() // self.workers))

    def _batches(self, sources: list[Source], places: deque[_Place]) -> Iterator[list[Record]]:
        """Yield the batches, and note how the reading stood at the end of each."""
        quiet = False

        def records() -> Iterator[Record | None]:
            nonlocal quiet
            yield from map(Record, self.texts)
            for source in sources:
                found = read(source, split_sentences, self.format, self.column)
                for record in with_pauses(found, _PAUSE) if source.live else found:
                    quiet = record is None
                    yield record

        live = any(source.live for source in sources)
        single = len(sources) + bool(self.texts) == 1
        for batch in batches(records(), self.interpret, PATIENCE if live else None):
            uniform = single and not any(source.ragged for source in sources)
            places.append(_Place(sum(source.bytes_read for source in sources), uniform, quiet))
            yield batch

    def _output_format(self, output: Path | None) -> Format | None:
        named = SUFFIXES.get(suffix_of(output)) if output else None
        if self.as_json and self.as_csv:
            raise InputError("choose one of --json and --csv")
        if output and self.as_json:
            check_extension(output, JSON, "JSON Lines")
        elif output and self.as_csv:
            check_extension(output, TABLES, "a table, named .csv or .tsv")
        elif output:
            check_extension(output, (*JSON, *TABLES), ".jsonl, .json, .csv, .tsv or .txt")
        if self.as_json:
            return Format.JSONL
        if self.as_csv:
            return Format.TSV if named == Format.TSV else Format.CSV
        return Format(named) if named in (Format.JSONL, Format.CSV, Format.TSV) else None

    def _header(self, sources: list[Source]) -> list[str]:
        """Return the header of the input, if it is one table."""
        return sources[0].header if len(sources) == 1 and not self.texts else []

    @contextmanager
    def _writer(self, stream: TextIO, kind: Format | None) -> Iterator[Callable[[Record], object]]:
        if kind == Format.JSONL:
            with object_writer(stream, self.output) as write:
                yield lambda record: write(record.to_dict())
            return
        from unnegate.cli.display import Display

        display, gap = Display(self.interpret, streams.wants_colour(stream)), ""

        def show(record: Record) -> None:
            nonlocal gap
            for block in display.blocks(record, show_affirmative=bool(self.texts)):
                stream.write(gap + block)
                gap = "\n"

        yield show

    def _summary(self, tally: Counter[str]) -> str:
        found = streams.count(tally["negations"], "negation")
        answered = f", {tally['answered']:,} answered" if self.interpret else ""
        foreign = f", {tally['foreign']:,} not in English" if tally["foreign"] else ""
        return f"{found} in {streams.count(tally['records'], 'record')}{answered}{foreign}"


@cache
def unnegator_for(settings: Settings) -> Unnegator:
    """Return this process's ``Unnegator``, which keeps its models from batch to batch."""
    return settings.unnegator()


def _process(settings: Settings, interpret: bool, records: list[Record]) -> list[Record]:
    return unnegator_for(settings).process(records, interpret)


def _size(sources: list[Source]) -> int | None:
    statuses = [None if source.live else source.status() for source in sources]
    sizes = [status.st_size for status in statuses if status]
    return sum(sizes) if sources and len(sizes) == len(sources) else None
