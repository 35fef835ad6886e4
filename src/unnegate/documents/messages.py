"""Interface strings, as gettext and JSON quote them: words among placeholders and escapes."""

import html
import re
from collections.abc import Iterator

from unnegate.documents import inline, names
from unnegate.documents.parts import BREAK, CODE, Part, Passage, Run, Skipped, locked, trimmed

_BRACES = r"\{[^{}]*+\}"
for _ in range(4):
    _BRACES = rf"\{{(?:[^{{}}]++|{_BRACES})*+\}}"
_TOKEN = inline.syntax(
    rf"""
      (?P<soft>[ ]"[ \t]*+\n\s*+") | (?P<unseen>"[ \t]*+\n?\s*+")
    | (?P<hard>\\[nr] | [ ]?\|++[ ]? | <br[ ]?/?>)
    | (?P<escape>\\ud[89ab][\da-f]{{2}}\\u[\da-f]{{4}} | \\u[\da-f]{{4}} | \\[^\n]
        | {inline.ENTITY})
    | (?P<tag><(?![ ])(?P<closing>/)?(?P<name>\w*+)(?:[ ][^<>]{{0,500}}+)?/?> | <!--[^<>]*+>)
    | (?P<code>[$%]?{_BRACES} | %(?:\([^()]{{1,80}}\)|\d++\$)?[-+\#0]*+\d*+(?:\.\d++)?[a-z@]*+
        | \$t\([^()]*+\) | \$\w++\$? | @(?:\.\w++)?:[\w.]*\w | (?<![\w:]):[a-z]\w*+ | {inline.TICKS}
        | (?<=\])\([^()\s]++\) | {inline.NAMES} | (?<!\w)\w*+&(?!\#?\w++;)\w++
        | (?<!\w)_\w++ | (?<![\w&])\#(?!\w))
    """
)
_ESCAPES = {"t": " ", "b": " ", "f": " ", "a": " ", "v": " "}
_CHOICE = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|select)")
_BRANCH = re.compile(_BRACES)
_ONE_WORD = re.compile(r"\S*+")


def message(text: str, start: int, end: int, lock: str | None = None) -> Iterator[Part]:
    """Yield the string between the quotation marks at ``start - 1`` and ``end``.

    One with no space in it is a label or an identifier, and no sentence.
    """
    if _ONE_WORD.fullmatch(text, start, end):
        return
    runs = trimmed(_runs(text, start, end))
    choices = [run for run in runs if run.lock == CODE and _CHOICE.match(run.text)]
    if choices and len(runs) == 1 and _BRANCH.fullmatch(text, *runs[0][:2]):
        # A choice that is all of the message has a whole message in each branch.
        for branch in _BRANCH.finditer(text, runs[0].start + 1, runs[0].end):
            yield from message(text, branch.start() + 1, branch.end() - 1, lock)
        return
    for run in choices:
        yield Skipped(run.start, run.end, "a plural or select choice within a sentence")
    if runs:
        yield Passage(runs, lock, alone=True)


def _runs(text: str, start: int, end: int) -> Iterator[Run]:
    inside: list[str] = []
    # A tag that is never closed is a placeholder, as in "Enter <code> here".
    closed = set(re.findall(r"<\\?/(\w+)", text[start:end].lower()))
    for found in _TOKEN.finditer(text, start, end):
        kind, lock = found.lastgroup, inside[-1] if inside else None
        if kind == "plain":
            continue
        yield Run(start, found.start(), text[start : found.start()], lock)
        first, start = found.span()
        if kind == "tag":
            name = (found["name"] or "").lower()
            reason = CODE if names.is_code(name) else names.LOCKS.get(name)
            if name and name not in closed:
                yield from locked([Run(first, start, found[0], CODE)], lock)
            elif reason and not found["closing"]:
                inside.append(reason)
            elif reason and inside:
                inside.pop()
        elif kind == "code":
            yield from locked([Run(first, start, found[0], CODE)], lock)
        elif kind == "escape":
            yield Run(first, start, _unescape(found[0]), lock)
        elif kind != "unseen":
            yield Run(first, start, "\n", BREAK if kind == "hard" else lock)
    yield Run(start, end, text[start:end], inside[-1] if inside else None)


def _unescape(escape: str) -> str:
    if escape[0] == "&":
        return html.unescape(escape)
    if len(escape) == 2:
        return _ESCAPES.get(escape[1], escape[1])
    return bytes.fromhex(escape.lower().replace("\\u", "")).decode("utf-16-be", "replace")
