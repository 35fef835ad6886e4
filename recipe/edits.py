"""Rewrites stored as offsets and our own new words, so that they hold no outside text."""

import re
from difflib import SequenceMatcher

Edit = tuple[int, int, str]


def edits_between(text: str, edited: str) -> list[Edit]:
    old, new = (re.findall(r"\s*(?:\w+(?:['’]\w+)*|\S)|\s+", each) for each in (text, edited))
    return [
        (len("".join(old[:start])), len("".join(old[:end])), "".join(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(
            None, old, new, autojunk=False
        ).get_opcodes()
        if kind != "equal"
    ]


def applied(text: str, edits: list[Edit]) -> str:
    for start, end, words in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    return text
