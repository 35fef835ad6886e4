"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from unnegate import documents
from unnegate.formats.readers import FORMATS

Texts = Annotated[
    list[str] | None,
    Argument(metavar="TEXT", help="Texts. With none and no -i, standard input is read."),
]
Inputs = Annotated[
    list[Path] | None,
    Option("--input", "-i", metavar="FILE", help="A file to read, or - for standard input."),
]
Output = Annotated[
    Path | None,
    Option("--output", "-o", metavar="FILE", help="Write here, in place of standard output."),
]
AsJson = Annotated[bool, Option("--json", help="Write JSON Lines, as -o FILE.jsonl does.")]
AsCsv = Annotated[bool, Option("--csv", help="Write a table, as -o FILE.csv or FILE.tsv does.")]
InputFormat = Annotated[
    str | None, Option(metavar="NAME", help=f"{', '.join(FORMATS)}. Default: by the extension.")
]
DocumentFormat = Annotated[
    str | None,
    Option(metavar="NAME", help=f"{', '.join(documents.FORMATS)}. Default: by the file's name."),
]
Diff = Annotated[bool, Option("--diff", help="Show the edits as a patch.")]
Explain = Annotated[
    bool, Option("--explain", help="Say why each negation is left, and what was skipped.")
]
Column = Annotated[
    str | None, Option(metavar="NAME", help="The column or field with the text. Default: text.")
]
Encoding = Annotated[str, Option(metavar="NAME", help="The input's encoding.")]
MinConfidence = Annotated[
    float | None,
    Option(metavar="P", help="Abstain below this probability of being correct, from 0 to 1."),
]
Model = Annotated[
    Path | None, Option(metavar="FOLDER", help="Your own adapter or model, for the packaged one.")
]
Parser = Annotated[
    str | None, Option(metavar="NAME", help="A spaCy package or folder. Default: en_core_web_sm.")
]
Cues = Annotated[
    Path | None, Option(metavar="FILE", help="A TOML file of cues to add or to switch off.")
]
Forms = Annotated[
    list[str] | None,
    Option("--form", metavar="NAME", help="Report only word, lexical or affix cues. Repeatable."),
]
Device = Annotated[str, Option(metavar="NAME", help="Where the generator runs: cpu or cuda.")]
Workers = Annotated[int, Option(min=1, metavar="N", help="Processes to share bulk work.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="A Dask scheduler to send bulk work to.")
]
