"""Find negation in English and say what is the case."""

from unnegate.errors import InputError, MissingExtraError, ModelError, UnnegateError
from unnegate.pipeline import Unnegator, analyze, interpret, read_records, rewrite
from unnegate.records import Interpretation, Negation, Record, Slot
from unnegate.rewriting import Change, Left, Rewrite, Unread

__all__ = [
    "Change",
    "InputError",
    "Interpretation",
    "Left",
    "MissingExtraError",
    "ModelError",
    "Negation",
    "Record",
    "Rewrite",
    "Slot",
    "UnnegateError",
    "Unnegator",
    "Unread",
    "analyze",
    "interpret",
    "read_records",
    "rewrite",
]
