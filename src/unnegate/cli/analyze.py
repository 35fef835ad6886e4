"""`unnegate analyze`: negations without the generator."""

import json

from unnegate.cli import options
from unnegate.cli.bulk import Job, Settings
from unnegate.negation.table import read_cues


def analyze(
    texts: options.Texts = None,
    inputs: options.Inputs = None,
    output: options.Output = None,
    as_json: options.AsJson = False,
    as_csv: options.AsCsv = False,
    format: options.InputFormat = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    cues: options.Cues = None,
    forms: options.Forms = None,
    parser: options.Parser = None,
    workers: options.Workers = 1,
    scheduler: options.Scheduler = None,
) -> None:
    """Show each negation's cue, what it denies, its scope, counterpart and slots.

    The counterpart is the sentence with the negation undone, so it says the opposite.
    """
    rows = json.dumps(read_cues(cues), default=str) if cues else None
    Job(
        interpret=False,
        settings=Settings(parser=parser, cues=rows, forms=tuple(forms) if forms else None),
        texts=texts or [],
        inputs=inputs or [],
        output=output,
        as_json=as_json,
        as_csv=as_csv,
        format=format,
        column=column,
        encoding=encoding,
        workers=workers,
        scheduler=scheduler,
        also_read=[cues] if cues else [],
    ).run()
