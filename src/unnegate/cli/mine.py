"""``unnegate mine``: negations from Wikipedia dumps and other text."""

import logging
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from unnegate.cli import options, streams
from unnegate.mining.selection import Filters

log = logging.getLogger(__name__)

_PAPER = Filters()


def mine(
    output: Annotated[
        Path, Option("--output", "-o", metavar="DIR", help="The folder for the results.")
    ],
    sources: Annotated[
        list[str] | None,
        Argument(
            metavar="[SOURCE]...",
            help="MediaWiki dumps, JSON Lines, text files, folders or http(s) URLs.",
        ),
    ] = None,
    workers: Annotated[
        int | None, Option(min=1, metavar="N", help="Processes. Default: one a core, up to 16.")
    ] = None,
    scheduler: options.Scheduler = None,
    parser: options.Parser = None,
    column: options.Column = None,
    encoding: options.Encoding = "utf-8",
    contact: Annotated[
        str | None,
        Option(
            metavar="ADDRESS",
            help="Your email address or web page, sent with downloads. Wikimedia requires it. "
            "Default: UNNEGATE_CONTACT.",
        ),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace results that come from some other input.")
    ] = False,
    cues: Annotated[
        str, Option(metavar="LIST", help="Select these cues, or with '' all.")
    ] = ",".join(_PAPER.cues),
    verbal: Annotated[bool, Option(help="Filter 1: only verbal negations.")] = _PAPER.verbal,
    root: Annotated[bool, Option(help="Filter 2: only negations of the root.")] = _PAPER.root,
    min_verb_count: Annotated[
        int, Option(min=0, metavar="N", help="Filter 3: only verbs negated this often.")
    ] = _PAPER.min_verb_count,
    max_per_verb: Annotated[
        int, Option(min=0, metavar="N", help="Filter 4: sample this many negations a verb.")
    ] = _PAPER.max_per_verb,
    drop_interjections: Annotated[
        bool, Option("--drop-interjections/--keep-interjections", help="Filter 5.")
    ] = _PAPER.drop_interjections,
    min_tokens: Annotated[
        int, Option(min=0, metavar="N", help="Filter 6: the shortest sentence.")
    ] = _PAPER.min_tokens,
    max_tokens: Annotated[
        int, Option(min=0, metavar="N", help="Filter 6: the longest sentence.")
    ] = _PAPER.max_tokens,
    max_verbal: Annotated[
        int, Option(min=0, metavar="N", help="Filter 7: the most verbal negations in a sentence.")
    ] = _PAPER.max_verbal,
    drop_questions: Annotated[
        bool, Option("--drop-questions/--keep-questions", help="Filter 8: wh-questions.")
    ] = _PAPER.drop_questions,
    exclude_words: Annotated[
        str, Option(metavar="LIST", help="Filter 9: no sentence with one of these words.")
    ] = ",".join(_PAPER.exclude_words),
    seed: Annotated[int, Option(metavar="N", help="The seed of filter 4.")] = _PAPER.seed,
) -> None:
    """Collect negations into DIR/all.jsonl, DIR/selected.jsonl and DIR/stats.json.

    Run a command again to resume it. With no SOURCE, a finished run in DIR is selected from
    again, without parsing. 0 or '' switches a filter off.
    """
    from unnegate.mining import run
    from unnegate.mining.statistics import summary
    from unnegate.runner import available_cores

    filters = Filters(
        cues=tuple(cues.replace(",", " ").split()),
        verbal=verbal,
        root=root,
        min_verb_count=min_verb_count,
        max_per_verb=max_per_verb,
        drop_interjections=drop_interjections,
        min_tokens=min_tokens,
        max_tokens=max_tokens,
        max_verbal=max_verbal,
        drop_questions=drop_questions,
        exclude_words=tuple(exclude_words.split(",")),
        seed=seed,
    )
    with streams.progress(100) as report:

        def progress(task: str, done: int, total: int | None) -> None:
            report(100 * done // total if total else 0, task)

        if sources:
            stats = run.mine(
                sources,
                output,
                filters,
                parser=parser,
                workers=workers or min(available_cores(), 16),
                scheduler=scheduler,
                encoding=encoding,
                column=column,
                contact=contact,
                overwrite=overwrite,
                progress=progress,
            )
        else:
            stats = run.reselect(output, filters, progress)
    print(streams.harmless(summary(stats)), end="")
    emptied = next((step["name"] for step in stats["filters"] if not step["remaining"]), None)
    if emptied == "frequent":
        log.warning(
            "Nothing is selected: no verb is negated %d times. "
            "For a small input, run again with --min-verb-count 0",
            min_verb_count,
        )
