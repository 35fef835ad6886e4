"""Time every feature through the command line, the Python API, the spaCy component and the service.

    python benchmarks/speed.py ARTICLES.jsonl.gz [--scale 0.1] [--only analyze] [--rows REGEX]

ARTICLES holds a "text" field a line, 30 MB in all at scale 1. Each case is a fresh process, so
its time includes start-up and its peak memory is its own. Inputs of every size are distinct text.
"""

import argparse
import html
import json
import math
import os
import re
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from unnegate import read_records
from unnegate.documents import FORMATS
from unnegate.formats.jsonl import read_objects
from unnegate.models.cache import cache_folder, entries
from unnegate.negation.sentences import split_sentences
from unnegate.negation.words import CUE_WORD

SENTENCE = "The seller didn't ship the right parts."
PAGE, RUNNING_TEXT, TO_GENERATE, TO_PARSE = 3_000, 30_000_000, 2_000, 20_000
BULK = {"analyze": "negations*10", "interpret": "negations", "rewrite": "negations"}
PROGRAM = str(Path(sys.executable).with_name("unnegate"))

API = """
import json, sys, unnegate
for record in unnegate.Unnegator().pipe(unnegate.read_records(sys.argv[1]), interpret={interpret}):
    print(json.dumps(record.to_dict()))
"""
API_REWRITE = """
import sys, unnegate
print(unnegate.rewrite(open(sys.argv[1], encoding="utf-8").read(), markdown=False))
"""
SPACY = """
import json, sys, unnegate
from unnegate.models.parser import load_parser
nlp = load_parser()
{setup}
texts = (record.text for record in unnegate.read_records(sys.argv[1]))
for doc in nlp.pipe(texts, batch_size=64):
    {use}
"""
COMPONENT = SPACY.format(
    setup='nlp.add_pipe("unnegate", config=dict(interpret={interpret}))',
    use="print(json.dumps([negation.to_dict() for negation in doc._.negations]))",
)
PARSE_ALL = SPACY.format(setup="", use="pass")
CLIENTS = [sys.executable, Path(__file__).with_name("clients.py")]
#: For each format, a paragraph with a block of what surrounds prose in it.
BLOCKS = {
    "markdown": lambda n, text: f"## Part {n}\n\n{text}\n\n```python\nx = {n}\n```\n\n",
    "mdx": lambda n, text: f"<Callout id={{{n}}}>\n\n{html.escape(text)}\n\n</Callout>\n\n",
    "rst": lambda n, text: f"{text}\n\n.. code-block:: python\n\n   x = {n}\n\n",
    "html": lambda n, text: f'<div id="p{n}"><p>{html.escape(text)}</p><pre>x</pre></div>\n',
    "text": lambda n, text: f"{text}\n\n",
    "prompt": lambda n, text: f"<rules>\n{text}\n</rules>\n\n",
    "gettext": lambda n, text: f'msgid "key{n}"\nmsgstr {json.dumps(text, ensure_ascii=False)}\n\n',
    "locale": lambda n, text: f'"key{n}": {json.dumps(text)},\n',
}
FRAMES = {
    "gettext": ('msgid ""\nmsgstr "Language: en\\n"\n\n', ""),
    "locale": ("{\n", '"end": ""}'),
}
#: The most sentences in one of the files that `check` is given.
PER_FILE = 10


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(command):
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    notes = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    # `check` exits 1 when it has edits to offer, and so does Python after a traceback.
    fine = (0, 1) if "check" in command and b"Traceback" not in notes else (0,)
    if os.waitstatus_to_exitcode(status) not in fine:
        sys.exit(f"{command[:2]} failed:\n{notes.decode()}")
    unit = 1e6 if sys.platform == "darwin" else 1e3
    return Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / unit
    )


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


def paragraphs(articles):
    for article in read_objects(articles):
        yield from filter(None, map(str.strip, article["text"].splitlines()))


def up_to(texts, characters):
    for text in texts:
        yield text
        if (characters := characters - len(text)) <= 0:
            return


def negated(articles):
    for text in paragraphs(articles):
        sentences = (text[start:end] for start, end in split_sentences(text))
        yield from (each for each in sentences if len(CUE_WORD.findall(each)) == 1)


def write_inputs(articles, scale, negations, folder):
    """Write each input, and return its path by name."""
    inputs = {
        "sentence": [SENTENCE],
        "page": up_to(filter(CUE_WORD.search, paragraphs(articles)), PAGE),
        "text/100": up_to(paragraphs(articles), RUNNING_TEXT * scale / 100),
        "text/10": up_to(paragraphs(articles), RUNNING_TEXT * scale / 10),
        "text": up_to(paragraphs(articles), RUNNING_TEXT * scale),
        "negations/10": islice(negated(articles), max(1, round(negations / 10))),
        "negations": islice(negated(articles), negations),
        "negations*10": islice(negated(articles), max(1, round(TO_PARSE * scale))),
    }
    paths = {name: folder / f"{number}.txt" for number, name in enumerate(inputs)}
    for name, texts in inputs.items():
        with paths[name].open("w", encoding="utf-8") as file:
            file.writelines(f"{text}\n\n" for text in texts)
    return paths


def write_document(texts, format, stem):
    """Write paragraphs as a document in a format, and return its path."""
    path, (head, tail) = stem.with_suffix(FORMATS[format].split()[0]), FRAMES.get(format, ("", ""))
    blocks = (BLOCKS[format](number, text) for number, text in enumerate(texts))
    path.write_text(head + "".join(blocks) + tail, encoding="utf-8")
    return path


def texts_of(path):
    return [record.text for record in read_records(path)]


def use_empty_store(folder):
    """Give the commands a cache that has the user's models, and no answers stored by `check`."""
    models = [entry for entry in entries() if not entry.name.startswith("answers")]
    os.environ["UNNEGATE_CACHE"] = str(folder)
    cache_folder().mkdir()
    for model in models:
        (cache_folder() / model.name).symlink_to(model.path)


def document_cases(paths, folder):
    """Yield the cases of `check`, on a folder in every format, and of reading each format."""
    texts, formats, tree = texts_of(paths["negations"]), list(FORMATS), folder / "tree"
    tree.mkdir()
    for number, at in enumerate(range(0, len(texts), PER_FILE)):
        format = formats[number % len(formats)]
        write_document(texts[at : at + PER_FILE], format, tree / f"part{number}")
    for run in ("first run", "second run"):
        yield "check", run, "negations", [PROGRAM, "check", tree]
    for name in ("sentence", "text/100", "text/10"):
        texts = texts_of(paths[name])
        for format in formats:
            path = write_document(texts, format, folder / f"document{paths[name].stem}")
            yield "formats", format, name, [PROGRAM, "analyze", "--json", "-i", path]


def service_cases(paths):
    """Yield the cases of 16 clients, which send one text or a list of 32 at a time."""
    for route, name in BULK.items():
        yield "serve", route, "sentence", [*CLIENTS, route, paths["sentence"]]
        yield "serve", route, name, [*CLIENTS, route, paths[name]]
    for name in ("sentence", BULK["analyze"]):
        yield "serve", "analyze, lists", name, [*CLIENTS, "analyze", paths[name], "--records", "32"]


def cases(paths, folder):
    """Yield (feature, interface, input, command)."""
    yield "start", "peer: import spacy", "", python("import spacy")
    yield "start", "import unnegate", "", python("import unnegate")
    yield "start", "--help", "", [PROGRAM, "--help"]
    yield "start", "interpret", "sentence", [PROGRAM, "interpret", SENTENCE]
    for feature, names in (
        ("analyze", ("sentence", "page", "text/10", "text", "negations*10")),
        ("interpret", ("sentence", "page", "negations/10", "negations")),
    ):
        for name in names:
            path, interpret = paths[name], feature == "interpret"
            yield feature, "command", name, [PROGRAM, feature, "--json", "-i", path]
            yield feature, "API", name, python(API.format(interpret=interpret), path)
            # A spaCy pipeline parses every sentence, so a tenth of the text is plenty.
            if name != "text":
                code = COMPONENT.format(interpret=interpret)
                yield feature, "component", name, python(code, path)
            if name != "text" and not interpret:
                yield feature, "peer: spaCy alone", name, python(PARSE_ALL, path)
    for name in ("sentence", "page", "negations/10", "negations"):
        yield "rewrite", "command", name, [PROGRAM, "rewrite", "-i", paths[name]]
        yield "rewrite", "API", name, python(API_REWRITE, paths[name])
    yield from service_cases(paths)
    yield from document_cases(paths, folder)
    for name in ("sentence", "page", "text/10", "text"):
        target = folder / f"mined-{paths[name].stem}"
        yield (
            "mine",
            "command",
            name,
            [PROGRAM, "mine", paths[name], "-o", target, "--workers", "1"],
        )
    yield "corpus", "command", "", [PROGRAM, "corpus", "stats"]
    for name in ("sentence", "negations"):
        texts = texts_of(paths[name])
        gold, outputs = folder / "gold.jsonl", folder / "outputs.txt"
        rows = (json.dumps({"text": text, "references": [text]}) for text in texts)
        gold.write_text("\n".join(rows), encoding="utf-8")
        outputs.write_text("\n".join(texts), encoding="utf-8")
        yield "evaluate", "command", name, [PROGRAM, "evaluate", gold, "--outputs", outputs]


def comparisons(costs, paths):
    """Yield (what is compared, ratio) for each target whose cases ran."""

    def seconds(*case):
        return costs[case].seconds if case in costs else math.nan

    def working(feature, interface, name):
        spent = seconds(feature, interface, name) - seconds(feature, interface, "sentence")
        return spent if spent > 0 else math.nan

    def rate(interface, name):
        return paths[name].stat().st_size / working("analyze", interface, name)

    spacy = seconds("start", "peer: import spacy", "")
    yield "--help / import spacy (target under 0.25)", seconds("start", "--help", "") / spacy
    first = seconds("start", "interpret", "sentence")
    yield "interpret, one sentence / import spacy (target under 5)", first / spacy
    ratio = rate("command", "text") / rate("peer: spaCy alone", "text/10")
    yield "analyze's rate / spaCy parsing it all, less start-up (target 8)", ratio
    for feature, name in BULK.items():
        command = working(feature, "command", name)
        yield f"{feature}: sentences a second, less start-up", len(texts_of(paths[name])) / command
        interfaces = [(feature, each, name) for each in ("command", "API", "component")]
        if len(times := [seconds(*case) for case in interfaces if case in costs]) > 1:
            yield f"{feature}: slowest / fastest interface (target 1.2)", max(times) / min(times)
        for route in (feature, f"{feature}, lists"):
            ratio = command / working("serve", route, name)
            yield f"serve {route}: rate with 16 clients / the command's (target 0.85)", ratio
    first, second = (seconds("check", f"{run} run", "negations") for run in ("first", "second"))
    yield "check: second run / first (target under 0.1)", second / first
    yield "check: first run / rewrite", first / seconds("rewrite", "command", "negations")
    for format in FORMATS:
        ratio = working("formats", format, "text/10") / working("formats", "text", "text/10")
        yield f"formats, {format}: time / that of plain text, less start-up", ratio
    for (feature, interface, name), small in costs.items():
        large = name.replace("/100", "/10") if name.endswith("/100") else name.removesuffix("/10")
        if large != name and (feature, interface, large) in costs:
            what = f"{feature}, {interface}"
            growth = working(feature, interface, large) / working(feature, interface, name)
            yield f"{what}: time at ten times the input, less start-up (linear: 10)", growth
            memory = costs[feature, interface, large].megabytes / small.megabytes
            yield f"{what}: memory at ten times the input (flat: 1)", memory


def arguments():
    features = [
        "start",
        "analyze",
        "interpret",
        "rewrite",
        "serve",
        "check",
        "formats",
        "mine",
        "corpus",
        "evaluate",
    ]
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("articles", type=Path)
    parser.add_argument("--scale", type=float, default=1.0, help="share of the large inputs")
    parser.add_argument("--negations", type=int, help="for the generator, whatever the scale")
    parser.add_argument("--only", nargs="+", choices=features, default=features)
    parser.add_argument(
        "--rows",
        type=re.compile,
        default="",
        help="run the rows that match, of those in --list",
    )
    parser.add_argument("--list", action="store_true", help="name the rows, and run none")
    return parser.parse_args()


def main():
    options, costs = arguments(), {}
    negations = options.negations or max(1, round(TO_GENERATE * options.scale))
    with TemporaryDirectory() as name:
        folder = Path(name)
        paths = write_inputs(options.articles, options.scale, negations, folder)
        if not options.list:
            subprocess.run([PROGRAM, "models", "fetch"], check=True, capture_output=True)
            use_empty_store(folder)
            print("| feature | interface | input | kB | seconds | CPU seconds | peak MB |")
            print("|---|---|---|---|---|---|---|")
        for feature, interface, size, command in cases(paths, folder):
            row = f"{feature} {interface} {size}".strip()
            if feature not in options.only or not options.rows.search(row):
                continue
            if options.list:
                print(row)
                continue
            # One sentence's time stands for start-up, and is taken off the others.
            repeats = 3 if size in ("", "sentence") and feature != "mine" else 1
            runs = [measure(command) for _ in range(repeats)]
            cost = costs[feature, interface, size] = Cost(*map(median, zip(*runs, strict=True)))
            kilobytes = f"{paths[size].stat().st_size / 1e3:,.1f}" if size else ""
            print(
                f"| {feature} | {interface} | {size} | {kilobytes} | {cost.seconds:.2f} "
                f"| {cost.cpu_seconds:.2f} | {cost.megabytes:.0f} |",
                flush=True,
            )
        print()
        for what, ratio in comparisons(costs, paths):
            if not math.isnan(ratio):
                print(f"{ratio:7.2f}  {what}")


if __name__ == "__main__":
    main()
