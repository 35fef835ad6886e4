"""Cutting English into words and marks, where no parser is at hand."""

import re

_CLITIC = r"n['’]t\b|(?<=\w)['’](?:s|re|ve|ll|d|m)\b"
#: "didn't" gives "did" and "n't", while "x-ray" and "3.5" stay whole. Trained baselines need this.
TOKEN = re.compile(rf"\w+(?=n['’]t\b)|{_CLITIC}|\w+(?:-\w+|[.,:]\d+)*|\S", re.IGNORECASE)


def word_set(words: str) -> frozenset[str]:
    """Return the words of a list that is written as running text."""
    return frozenset(words.split())
