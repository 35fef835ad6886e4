"""A gettext catalogue. Its English is each ``msgstr`` that is in English, or else the ``msgid``.

A ``msgid`` is the key by which the program finds the message, so it is read but never edited.
"""

import re
from collections.abc import Iterator

from unnegate.documents.messages import message
from unnegate.documents.parts import KEY, TRANSLATED, Comment, Malformed, Part
from unnegate.records import Span

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_TOKEN = re.compile(
    rf"(?P<comment>#.*+)|(?P<keyword>msg(?:ctxt|id_plural|id|str))(?:\[\d++\])?\s*+"
    rf"(?P<strings>{_STRING}(?:\s*+{_STRING})*+)|\S"
)
_LANGUAGE = re.compile(r'(?:"|\\n)Language:[ ]*+([A-Za-z]++)')
_ENGLISH = re.compile(r"(?i)\b(?:the|this|is|are|be|not|cannot|you|your|and|of|with|to)\b")
_EMPTY = re.compile(r'["\s]*+')


def parts(text: str) -> Iterator[Part]:
    """Yield each message, and leave out the header, contexts and obsolete entries."""
    entries: list[tuple[list[Span], list[Span]]] = []
    for token in _TOKEN.finditer(text):
        keyword, (start, end) = token["keyword"], token.span("strings")
        if token["comment"]:
            yield Comment(*token.span())
        elif not keyword or (not entries and keyword not in ("msgid", "msgctxt")):
            line = text.count("\n", 0, token.start()) + 1
            raise Malformed(line, "expected msgid, msgstr or a comment, as in a gettext catalogue")
        elif keyword != "msgctxt":
            entries += [([], [])] if keyword == "msgid" else []
            if not _EMPTY.fullmatch(text, start, end):
                entries[-1][keyword == "msgstr"].append((start + 1, end - 1))
    header = "".join(text[a - 1 : b] for keys, values in entries if not keys for a, b in values)
    if language := _LANGUAGE.search(header):
        english = language[1].lower() in ("en", "english")
    else:
        # Django writes catalogues whose language is blank, so the words must tell.
        translated = [(keys, values) for keys, values in entries if keys and values]
        counts = [
            sum(len(_ENGLISH.findall(text, *entry[side][0])) for entry in translated)
            for side in (0, 1)
        ]
        english = counts[0] <= 2 * counts[1]
    for keys, values in entries:
        editable = english and keys and values
        for span in values if editable else keys:
            yield from message(
                text, *span, lock=None if editable else KEY if english else TRANSLATED
            )
