"""The permanent division of labelled sentences into training, development and test."""

import hashlib
import re
from collections.abc import Mapping
from typing import Any, Literal
from unicodedata import normalize

from unnegate.errors import InputError

Split = Literal["train", "dev", "test"]
SPLITS: tuple[Split, ...] = ("train", "dev", "test")
_NAMES: dict[str, Split] = {
    "train": "train", "training": "train", "test": "test", "testing": "test", "dev": "dev",
    "devel": "dev", "development": "dev", "val": "dev", "valid": "dev", "validation": "dev",
}  # fmt: skip
#: The paper calls a sentence of up to this many tokens short.
SHORT_TOKENS = 12
_TOKEN = re.compile(r"\w+(?=n['’]t\b)|n['’]t\b|['’]\w+|\w+|[^\w\s]")


def is_long(sentence: str) -> bool:
    """Tell whether a sentence is long by the paper's measure."""
    return len(_TOKEN.findall(normalize("NFC", sentence))) > SHORT_TOKENS


def identity(text: str) -> str:
    """Return what stays of a text however its letter case, spaces and accents are saved."""
    return " ".join(normalize("NFC", text).casefold().split())


def split_of(row: Mapping[str, Any]) -> Split:
    """Return the split of a JSON row, which never depends on the other rows.

    A ``split`` field decides. Otherwise a row with a ``title`` goes with its article, and any
    other goes by its text. Long sentences are scarce among the latter, so more are held out.
    """
    given = row.get("split")
    if given is not None and (name := str(given).strip().casefold()):
        if name not in _NAMES:
            raise InputError(
                f"'split' must be train, dev (or validation) or test, not {given!r:.40}"
            )
        return _NAMES[name]
    title = row.get("title")
    key = identity(str(title or row["text"]))
    draw = int.from_bytes(hashlib.sha256(key.encode(errors="replace")).digest()[:4], "big") % 100
    if draw < (30 if not title and is_long(row["text"]) else 5):
        return "test"
    return "dev" if draw >= 96 else "train"
