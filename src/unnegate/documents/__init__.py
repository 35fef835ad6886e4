"""A document in, and its prose out, with source positions.

Each format is a module of this package with one function, ``parts(text)``. It gets text whose
lines end in ``\\n``, and yields ``Passage``, ``Skipped`` and ``Comment`` in any order.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from itertools import pairwise
from pathlib import PurePath

from unnegate.documents.parts import Malformed, Part, Passage
from unnegate.errors import InputError

#: Each format's module, and its extensions. A module is imported when it is first needed.
FORMATS = {
    "markdown": ".md .markdown .mdown .mkd .qmd .rmd .myst .mdc",
    "mdx": ".mdx",
    "rst": ".rst .rest",
    "html": ".html .htm .xhtml",
    "text": ".txt .text",
    "prompt": ".prompt .prompty",
    "gettext": ".po .pot",
    "locale": ".arb",
}
SUFFIXES = {suffix: name for name, suffixes in FORMATS.items() for suffix in suffixes.split()}
_ENGLISH = re.compile(r"(?:^|[._-])en(?:[_-][a-z]{2})?$|^english$")
_STRINGS = {"messages", "strings", "translation", "translations", "locale", "i18n"}
_LOCALES = {"locale", "locales", "_locales", "i18n", "l10n", "lang", "translations"}
#: A language as a name, or at the end of one: fr, fil, es-419, zh-hans-cn, app.de, messages_pt_br.
_LANGUAGE = re.compile(
    r"(?:.*[._-](?!ui$)[a-z]{2}|(?!(?:ui|api|app|cli|faq|lib|nav|src|web)$)[a-z]{2,3})"
    r"(?:[_-](?:[a-z]{2}|\d{3}|han[st]|latn|cyrl))*"
)
#: Files that describe a package or configure a tool, wherever they lie.
_TOOLS = {"package", "package-lock", "composer", "tsconfig", "manifest", "_category_"}


def format_of(path: PurePath) -> str | None:
    """Return the format that a file's name shows.

    Most JSON and XML is not prose, so these need a name such as locales/en.json or prompt.xml.
    """
    name = PurePath(path.name.lower().removesuffix(".gz"))
    near = [name.stem, *(folder.name.lower() for folder in path.parents[:2])]
    if name.suffix in (".json", ".jsonc"):
        if name.stem in _TOOLS:
            return None
        folders = pairwise(part.lower() for part in path.parts[:-1])
        below = any(outer in _LOCALES and _ENGLISH.match(inner) for outer, inner in folders)
        if below or _ENGLISH.search(name.stem) or any(map(_ENGLISH.match, near[1:2])):
            return "locale"
        strings = name.stem in _STRINGS or not _LOCALES.isdisjoint(near[1:])
        return "locale" if strings and not any(map(_LANGUAGE.fullmatch, near[:2])) else None
    if name.suffix == ".arb" and not _ENGLISH.search(name.stem):
        return None
    if name.suffix == ".xml":
        return "prompt" if any("prompt" in each for each in near[:2]) else None
    return "rst" if name.name.endswith(".rst.txt") else SUFFIXES.get(name.suffix)


def read(document: str, format: str, name: str = "the document") -> list[Part]:
    """Return a document's parts in order. Offsets count every character of ``document``."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}: choose from {', '.join(FORMATS)}")
    body = document.removeprefix("\ufeff")
    text = body.replace("\r\n", "\n").replace("\r", "\n")
    try:
        parts = sorted(import_module(f"{__name__}.{format}").parts(text), key=lambda p: p.start)
    except Malformed as error:
        raise InputError(f"{name}, line {error.line}: {error}") from None
    if len(text) == len(document):
        return parts
    returns = [found.start() - count for count, found in enumerate(re.finditer("\r\n", body))]
    mark = len(document) - len(body)
    return [_moved(part, lambda at: at + mark + bisect_left(returns, at)) for part in parts]


def _moved(part: Part, move: Callable[[int], int]) -> Part:
    if isinstance(part, Passage):
        runs = [run._replace(start=move(run.start), end=move(run.end)) for run in part.runs]
        return replace(part, runs=runs)
    return part._replace(start=move(part.start), end=move(part.end))
