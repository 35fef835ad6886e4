"""The table of cues: the packaged rows, a user's changes to them, and finding them in a text."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

from unnegate.errors import InputError
from unnegate.negation.markup import Plain
from unnegate.negation.words import APOSTROPHES, CUE_WORD, STRAIGHT, lower_case
from unnegate.records import FORMS, Form, Span

Direction = Literal["forward", "backward", "either", "verb", "label"]
#: A TOML file of rows, or the rows themselves.
Cues = str | PathLike[str] | Mapping[str, Any]

_FIELDS = {
    "form": str, "direction": str, "false": list, "only": list, "opposite": str, "list": bool,
    "exception": bool,
}  # fmt: skip
_PHRASE_END = r"(?=\s*(?:[^\w\s]|$))"
_VALUE_END = r"(?=[^\S\n]*(?:[.,;|()}\n]|$))"
#: How far from its cue a false use may reach, in characters.
_REACH = 80


@dataclass(frozen=True)
class Row:
    """One spelling of a cue."""

    cue: str
    form: Form = "lexical"
    direction: Direction = "forward"
    false: tuple[str, ...] = ()
    only: tuple[str, ...] = ()
    """If there are any, it is a cue in these phrases alone."""
    opposite: str = ""
    """What stands in its place in the counterpart."""
    list: bool = False
    """It denies a comma list to its end, though no "or" closes it."""
    exception: bool = False
    """After a negation it affirms: "no allergies except penicillin"."""

    @cached_property
    def patterns(self) -> tuple[re.Pattern[str], ...]:
        """Those of ``false`` and of ``only``."""
        cue = _literal(self.cue)
        return tuple(
            compile_uses(use.replace("~", cue) for use in uses) for uses in (self.false, self.only)
        )

    def is_false(self, text: str, span: Span) -> bool:
        """Tell whether a cue lies in one of its false uses, or outside its only true ones."""
        start, end = span
        false, only = (
            any(
                use.start() < end and start < use.end()
                for use in pattern.finditer(text, max(0, start - _REACH), end + _REACH)
            )
            for pattern in self.patterns
        )
        return false or bool(self.only and not only)


class Match(NamedTuple):
    """A lexical cue or an affix in a text."""

    row: Row
    start: int
    end: int


class CueTable:
    """The rows in force, and the forms to report."""

    def __init__(self, rows: Mapping[str, Row], forms: Iterable[str] = FORMS) -> None:
        self.rows, self.forms = dict(rows), frozenset(forms)
        self._beyond = {cue: row for cue, row in rows.items() if row.form != "word"}

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        """Match every row but the paper's. Branching on the first letter keeps it quick."""
        rows = sorted(self._beyond.values(), key=lambda row: (row.cue[0], -len(row.cue)))
        words = [row for row in rows if row.cue[0].isalnum()]
        branches = [
            f"{first}(?:{'|'.join(_spelling(row)[1:] for row in group)})"
            for first, group in groupby(words, key=lambda row: row.cue[0])
        ]
        others = [_spelling(row) for row in rows if not row.cue[0].isalnum()]
        return re.compile("|".join([rf"(?<![\w-])(?:{'|'.join(branches) or '(?!)'})", *others]))

    def places(self, text: str) -> list[int]:
        """Return where a text may hold a cue to report, besides the paper's."""
        if self.forms == {"word"}:
            return []
        return [found.end() - 1 for found in self._pattern.finditer(lower_case(text))]

    def may_negate(self, text: str) -> bool:
        """Tell whether a text, which may hold HTML, may have any cue to report."""
        shown = Plain(text).text
        return bool(CUE_WORD.search(shown) or self.places(shown))

    def matches(self, text: str) -> Iterator[Match]:
        """Yield the lexical cues and affixes of a tidy text in lower case, but for false uses."""
        for found in self._pattern.finditer(text):
            written = " ".join(found[0].split())
            bare = written.lstrip(":=|-–—? ")
            names = (written, f"{written}-", f"-{written}", f": {bare}")
            row = next(self._beyond[name] for name in names if name in self._beyond)
            start = found.end() - len(bare) if row.direction == "label" else found.start()
            if not row.is_false(text, (start, found.end())):
                yield Match(row, start, found.end())


def compile_uses(uses: Iterable[str]) -> re.Pattern[str]:
    """Return one pattern for false uses."""
    either = "|".join(uses).replace(" ?", r"\s*").replace("[- ]", r"[-\s]").replace(" ", r"\s+")
    either = either.replace("%", _PHRASE_END) or "(?!)"
    return re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.IGNORECASE)


def _literal(cue: str) -> str:
    words = r"\s+".join(map(re.escape, cue.split()))
    return words.replace("%", r"\x25").replace("'", f"[{APOSTROPHES}]")


def _spelling(row: Row) -> str:
    if row.direction == "label":
        return rf"(?:[:=|–—?]|-(?<=\s-))[^\S\n]*{_literal(row.cue[2:])}{_VALUE_END}"
    if row.form != "affix":
        return _literal(row.cue) + r"(?![\w-])"
    stem = _literal(row.cue.strip("-"))
    if row.cue.startswith("-"):
        return rf"{stem}(?![\w-])"
    # Without its hyphen, "no" is one of the paper's cues or the start of any word.
    return rf"{stem}(?:-(?=\w)|(?= ?[^\W\d]{{3}}))" if stem != "no" else rf"{stem}-(?=\w)"


@cache
def packaged_rows() -> dict[str, Row]:
    """Return the rows that come with unnegate."""
    text = files("unnegate.negation").joinpath("cues.toml").read_text(encoding="utf-8")
    return _changed({}, tomllib.loads(text))


@cache
def paper_table() -> CueTable:
    """Return the table that reports the cues of Sarabi et al. (2019) alone."""
    return CueTable(packaged_rows(), ["word"])


def load_table(cues: Cues | None = None, forms: Iterable[str] | None = None) -> CueTable:
    """Return the packaged table with a user's rows laid over it, reporting these forms."""
    forms = FORMS if forms is None else [forms] if isinstance(forms, str) else list(forms)
    if not forms or set(forms) - set(FORMS):
        raise InputError(f"the forms must be some of {', '.join(FORMS)}, not {list(forms)}")
    rows = packaged_rows()
    return CueTable(rows if cues is None else _changed(rows, read_cues(cues), own=True), forms)


def read_cues(cues: Cues) -> Mapping[str, Any]:
    """Return a user's rows, from their file if they are in one."""
    if isinstance(cues, Mapping):
        return cues
    if not isinstance(cues, str | PathLike):
        raise InputError(f'cues must be a file or a dict such as {{"sin": "forward"}}: {cues!r}')
    try:
        return tomllib.loads(Path(cues).read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"cannot read the cues in {cues}: {error.strerror}") from error
    except ValueError as error:
        raise InputError(f"{cues} is not a TOML file of cues in UTF-8: {error}") from error


def _changed(rows: dict[str, Row], changes: Mapping[str, Any], own: bool = False) -> dict[str, Row]:
    rows = dict(rows)
    for key, value in changes.items():
        cues = [" ".join(lower_case(cue).translate(STRAIGHT).split()) for cue in key.split(",")]
        for number, cue in enumerate(cues):
            if value is not False:
                row = _row(cue, _fields(key, value, number, len(cues)), rows.get(cue))
                if own and (row.form == "word") != (cue in rows and rows[cue].form == "word"):
                    raise InputError(f"cue {cue!r}: the form 'word' is for the paper's cues alone")
                rows[row.cue] = row
            elif not rows.pop(cue, None):
                raise InputError(f"cannot switch off {cue!r}: no cue is spelt so")
    return rows


def _fields(key: str, value: Any, number: int, spellings: int) -> dict[str, Any]:
    """Return the checked fields of one of a row's spellings."""
    if value is True or isinstance(value, str):
        value = {} if value is True else {"direction": value}
    if not isinstance(value, Mapping):
        raise InputError(f"cue {key!r}: give a direction, false, or a table of fields")
    for name, given in value.items():
        if name not in _FIELDS:
            raise InputError(f"cue {key!r}: no field {name!r}; choose from {', '.join(_FIELDS)}")
        if not isinstance(given, _FIELDS[name]):
            raise InputError(f"cue {key!r}: {name} must be a {_FIELDS[name].__name__}")
    for name, choices in (("form", FORMS), ("direction", get_args(Direction))):
        if value.get(name, choices[0]) not in choices:
            raise InputError(f"cue {key!r}: {name} must be one of {', '.join(choices)}")
    fields = dict(value)
    if "opposite" in fields:
        opposites = fields["opposite"].split(",")
        if len(opposites) != spellings:
            raise InputError(f"cue {key!r}: give one opposite for each spelling")
        fields["opposite"] = opposites[number].strip()
    return fields


def _row(cue: str, fields: dict[str, Any], old: Row | None) -> Row:
    if not any(map(str.isalnum, cue)):
        raise InputError(f"the cue {cue!r} has no letter or digit")
    if fields.get("direction") == "label" and not cue.startswith(": "):
        cue = f": {cue}"
    prefix, suffix = cue.endswith("-"), cue.startswith("-") and cue[1:].isalpha()
    row = old or Row(cue, "affix" if prefix or suffix else "lexical")
    for name in ("false", "only"):
        fields[name] = (*getattr(row, name), *map(str, fields.get(name, ())))
    row = replace(row, **fields)
    if row.form == "affix" and not (prefix or suffix):
        raise InputError(f"cue {cue!r}: write an affix with its hyphen, as in non- and -free")
    try:
        row.patterns  # noqa: B018
    except re.error as error:
        raise InputError(f"cue {cue!r}: a phrase is no regular expression: {error}") from error
    return replace(row, direction="label") if cue.startswith(": ") else row
