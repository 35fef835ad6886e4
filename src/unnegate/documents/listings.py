"""Telling code from prose where no markup says which a block is."""

import re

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


def reads_as_sentences(text: str) -> bool:
    """Tell text that opens with a capital and closes with a stop."""
    return text.lstrip("\"“'‘(")[:1].isupper() and bool(SENTENCE_END.search(text[-8:]))


def looks_like_code(text: str) -> bool:
    """Tell a paragraph that has the marks of a program, and not the shape of sentences."""
    return not reads_as_sentences(text) and bool(_CODE.search(text))
