"""The corpus file: JSON Lines of records, each of which names the format's version."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from unnegate.corpus.scheme import SCALES, SLOT_ANSWERS, whole_number
from unnegate.corpus.splits import split_of
from unnegate.errors import InputError
from unnegate.formats.jsonl import numbered_objects
from unnegate.formats.output import writing
from unnegate.formats.source import Source
from unnegate.formats.writers import write_rows
from unnegate.records import Negation, Record

FORMAT = 1
BUNDLED = Path(__file__).parent / "data" / "corpus.jsonl.gz"
_NAMES = ("category", "subcategory", "system")


def read_corpus(path: str | Path | None = None) -> Iterator[Record]:
    """Yield the records of a corpus, or of the bundled one. Mined files are corpora too."""
    source = Source(BUNDLED if path is None else path)
    for number, row in numbered_objects(source):
        try:
            yield _record(row)
        except InputError as error:
            raise source.error(number, str(error)) from None


def write_corpus(records: Iterable[Record], path: str | Path) -> int:
    """Write a corpus, gzipped if the name ends in ``.gz``, and return the number of records."""
    with writing(Path(path)) as stream:
        return write_rows(corpus_rows(records), stream, Path(path))


def corpus_rows(records: Iterable[Record]) -> Iterator[dict[str, Any]]:
    """Yield the JSON form of each record in a corpus file."""
    return ({"corpus_format": FORMAT, **record.to_dict()} for record in records)


def check_format(version: Any, supported: int) -> None:
    """Refuse the version of a stored format unless this release can read it."""
    if (number := whole_number(version)) is None:
        raise InputError(f"the format's version must be a whole number, not {version!r:.40}")
    if number > supported:
        raise InputError(
            f"format {version!r} is unknown to this unnegate, which reads up to format "
            f"{supported}: upgrade unnegate"
        )


def _record(row: dict[str, Any]) -> Record:
    check_format(row.pop("corpus_format", FORMAT), FORMAT)
    if not isinstance(row.get("text"), str):
        raise InputError("a record needs a 'text' that is a string")
    if "negations" not in row:
        raise InputError(
            "a record needs 'negations', and keeps its interpretations inside them: "
            "make records with 'unnegate mine' or 'unnegate analyze --json'"
        )
    try:
        record = Record.from_dict(row).of_form("word")
    except KeyError as error:
        raise InputError(f"a negation lacks the field {error}") from None
    except (TypeError, ValueError, AttributeError, OverflowError):
        raise InputError("'negations' is not as 'unnegate analyze --json' writes it") from None
    if not isinstance(record.before, str) or not isinstance(record.after, str):
        raise InputError("'before' and 'after' must be strings")
    if "split" in row:
        split_of(row)  # An unknown name is refused here, where its line is known.
    for negation in record.negations:
        _check(negation, record.text)
    return record


def _check(negation: Negation, text: str) -> None:
    start, end = negation.sentence
    spans = [*negation.cue, *(slot.span for slot in negation.slots)]
    if not (negation.cue and 0 <= start < end <= len(text)) or not all(
        start <= first <= last <= end for first, last in spans
    ):
        raise InputError("a negation's spans do not fit 'text': was the text edited?")
    if text[end : end + 1].strip() and not unicodedata.is_normalized("NFC", text):
        raise InputError("a negation's spans do not fit 'text': were its accents decomposed (NFD)?")
    texts = [negation.counterpart]
    _check_labels(negation.extra, "rewritten_by")
    for slot in negation.slots:
        texts += [slot.dep, slot.template]
        _check_labels(slot.extra, "answers")
        answers = [each.get("answer", "") for each in slot.extra.get("answers") or ()]
        if any(each not in (None, *SLOT_ANSWERS) for each in (slot.extra.get("answer"), *answers)):
            raise InputError(f"a slot's 'answer' must be one of: {', '.join(SLOT_ANSWERS)}")
    for each in negation.interpretations:
        texts += [each.text, each.relation]
        _check_labels(each.extra, "authors", "ratings")
        if each.slot not in (None, *range(len(negation.slots))):
            raise InputError("an interpretation's 'slot' is not one of its negation's slots")
    if not all(isinstance(each, str) for each in texts):
        raise InputError("a negation's texts and labels must be strings")


def _check_labels(labels: Mapping[str, Any], *lists: str) -> None:
    """Hold labels to the types in ``labels.py``. ``lists`` name those with each labeller's own."""
    for name in lists:
        answers = labels.get(name) or []
        if not isinstance(answers, list) or not all(
            isinstance(each, dict) and isinstance(each.get("labeller"), str) for each in answers
        ):
            raise InputError(f"'{name}' must be a list of objects, each with its 'labeller'")
        for each in answers:
            _check_labels(each)
    if (progress := labels.get("progress")) and not (
        isinstance(progress, dict)
        and all(type(progress.get(name)) is int for name in ("answers", "wanted"))
    ):
        raise InputError("'progress' must have the whole numbers 'answers' and 'wanted'")
    if not all(isinstance(labels.get(name) or "", str) for name in _NAMES):
        raise InputError("a negation's texts and labels must be strings")
    for scale, points in SCALES.items():
        if labels.get(scale) not in (None, *range(1, len(points) + 1)):
            raise InputError(f"'{scale}' must be a whole number from 1 to {len(points)}")
