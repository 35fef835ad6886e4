"""Telling the prose of one paragraph from its inline markup.

A format's syntax is a pattern whose groups have these names: ``soft`` and ``hard`` for line
breaks, ``code``, ``unseen``, ``escape``, ``link`` with its ``label``, ``strike`` and ``emphasis``.
"""

import html
import re
from collections.abc import Iterator

from unnegate.documents.parts import BREAK, CODE, LINK, STRUCK, Run, locked

#: Addresses, options, paths, file names and identifiers, which read as code in any format.
NAMES = r"""
      (?<![\w.+-])(?:[a-z][a-z+.-]{0,20}://|www\.|[\w.+-]++@)
        [^\s<>"\\\x01-\x05]*[^\s<>\\\x01-\x05.,;:!?*_~'"”’)\]]
    | (?<![\w-])(?:--?|[#@^])[a-z][\w-]*+
    | (?<![^\W_])[^\W_]++(?:_++[^\W_]++)++
    | (?<![\w./~-])(?:[~.]{0,2}/[\w.-]*[\w](?:/[\w.-]*\w)*+/?
        | [\w/-]++(?:\.(?-i:[a-z][a-z\d]++))++ | [\w.]++\(\))
"""
TICKS = r"(?<!`)(?P<ticks>`++).{1,2000}?(?<!`)(?P=ticks)(?!`)"
ENTITY = r"&\#?\w{1,30};"
SOFT = r"(?<![ \t])[ \t]*+\n[ \t]*+"
#: One tilde on each side strikes words too, but not in ~5, ~/bin or H~2~O.
_TILDES = re.compile(r"~~.{1,5000}?~~|(?<![\w~])~[^\W\d][^~]{0,5000}+(?<=\S)~(?![\w~])", re.DOTALL)


def syntax(pattern: str) -> re.Pattern[str]:
    """Compile a format's inline syntax. Passing over plain words at once makes it much faster."""
    plain = r"(?P<plain>(?:[a-z]++[,.]?[ ](?=[a-z]))++)"
    return re.compile(f"{plain}|{pattern}", re.VERBOSE | re.DOTALL | re.IGNORECASE)


def runs(
    pattern: re.Pattern[str], source: str, start: int, end: int, masked: str | None = None
) -> Iterator[Run]:
    """Yield the runs of ``source[start:end]``. The pattern is sought in ``masked``, if given."""
    text, strike = masked or source, None
    for match in pattern.finditer(text, start, end):
        kind, lock = match.lastgroup, strike and STRUCK
        if kind == "plain" or (kind == "emphasis" and not _is_emphasis(text, *match.span())):
            continue
        if kind == "strike" and not (match[0] == strike or _TILDES.match(text, match.start(), end)):
            continue
        if start < match.start():
            yield Run(start, match.start(), source[start : match.start()], lock)
        first, start = match.span()
        if kind == "link":
            label = runs(pattern, source, *match.span("label"), masked)
            yield from locked(label, lock or LINK)
        elif kind == "code":
            yield Run(first, start, source[first:start], lock or CODE)
        elif kind == "escape":
            yield Run(first, start, html.unescape(match[0].removeprefix("\\")), lock)
        elif kind in ("soft", "hard"):
            yield Run(first, start, "\n", lock or (BREAK if kind == "hard" else None))
        elif kind == "strike":
            strike = None if match[0] == strike else strike or match[0]
    if start < end:
        yield Run(start, end, source[start:end], strike and STRUCK)


def _is_emphasis(content: str, start: int, end: int) -> bool:
    """A mark is literal between spaces, as in 2 * 3, and so is an underscore inside a word."""
    sides = content[start - 1 : start] or " ", content[end : end + 1] or " "
    in_word = content[start] == "_" and all(side.isalnum() for side in sides)
    return not in_word and not all(side.isspace() for side in sides)
