"""Telling code from prose where no markup says which a block is."""

import re
from collections.abc import Iterable

from unnegate.documents.parts import CODE, Run
from unnegate.documents.plain import SENTENCE_END

_CODE = re.compile(
    r"""
      [ ][=!]==?[ ] | => | && | \|\| | \);$ | [{}];?$ | \bis[ ]not[ ]None\b | \bNOT[ ]NULL\b
    | ^[ ]*+(?: [$][ ] | >>>[ ] | \#!/ | \#include\b | //[ ] | /\* | [\w.]++[ ][+:]?=[ ]
        | (?:assert|def|elif)[ ] | (?:if|while|return)[ ]not[ ]
        | (?:if|while|for)[ ].{0,200}:$(?=\n[ ]*+(?:return|raise|pass|print)\b)
        | (?:SELECT|WHERE|CREATE|ALTER)[ ] )
    """,
    re.VERBOSE | re.MULTILINE,
)


def words_of(runs: Iterable[Run]) -> str:
    """Return a paragraph with a name in place of what is known to be code."""
    return "".join("X" if run.lock == CODE else run.text for run in runs).strip()


def reads_as_sentences(text: str) -> bool:
    """Tell text that opens with a capital and closes with a stop."""
    return text.lstrip("\"“'‘(")[:1].isupper() and bool(SENTENCE_END.search(text[-8:]))


def looks_like_code(text: str) -> bool:
    """Tell a paragraph that has the marks of a program, and not the shape of sentences."""
    return not reads_as_sentences(text) and bool(_CODE.search(text))
