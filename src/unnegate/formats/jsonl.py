"""JSON as people have it: one object a line, an array, or objects spread over several lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from unnegate.errors import InputError
from unnegate.formats.source import MAX_ROW, Source

_EXPECTED = 'expected one JSON object a line, such as {"text": "..."}, or an array of them'
_TOO_MUCH = "a number is too long, or the nesting too deep"
_SPREAD = re.compile(r"\s*(?:\[|\{\s*\Z)")
_SIGN = re.compile(r"[^\s\ufeff]")
_DECODER = json.JSONDecoder()


def read_objects(path: str | Path, encoding: str | None = None) -> Iterator[dict[str, Any]]:
    """Yield the objects of a file, which may be gzipped. Blank lines are skipped."""
    return (each for _, each in numbered_objects(Source(path, encoding)))


def numbered_objects(
    source: Source, pieces: Iterable[str] | None = None, bare: str | None = None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object with the number of its line, from ``pieces`` if reading has begun.

    Given ``bare``, a string or null in place of an object becomes the field of that name.
    """
    rest = iter(pieces or source.pieces())
    head = through_first_text(rest)
    spread = head and _SPREAD.match(head[-1].removeprefix("\ufeff"))
    for number, value in (_spread_values if spread else _line_values)(source, chain(head, rest)):
        if bare and isinstance(value, str | None):
            value = {bare: value}
        if not isinstance(value, dict):
            raise source.error(number, _EXPECTED)
        yield number, value


def through_first_text(pieces: Iterator[str]) -> list[str]:
    """Take the pieces up to and including the first that is not blank."""
    head = []
    for piece in pieces:
        head.append(piece)
        if _SIGN.search(piece):
            break
    return head


def _line_values(source: Source, pieces: Iterator[str]) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(source.lines(pieces), 1):
        if not line.strip():
            continue
        try:
            value = json.loads(line)
        except json.JSONDecodeError as error:
            fault = f"{error.msg.removesuffix(' at')} at column {min(error.pos + 1, len(line))}"
            raise source.error(number, f"expected one JSON object a line ({fault})") from None
        except (ValueError, RecursionError):
            raise source.error(number, _TOO_MUCH) from None
        yield number, value


def _spread_values(source: Source, pieces: Iterator[str]) -> Iterator[tuple[int, Any]]:
    """Yield each value, and each member in place of an array, holding one at a time."""
    text = _Scanner(source, pieces)
    while text.peek():
        if not text.take("["):
            yield text.value()
        elif not text.take("]"):
            yield text.value()
            while text.take(","):
                yield text.value()
            if not text.take("]"):
                fault = "lacks a comma" if text.peek() else "is cut short"
                raise source.error(text.line, f"the JSON array {fault}")


class _Scanner:
    """A place in a stream of JSON, with as much text after it as the next value needs."""

    def __init__(self, source: Source, pieces: Iterator[str]) -> None:
        self._source, self._pieces = source, pieces
        self._text, self._at, self.line = "", 0, 1

    def peek(self) -> str:
        """Move to the next character that is not a space, and return it."""
        while not (sign := _SIGN.search(self._text, self._at)):
            self._move(len(self._text))
            if not self._extend():
                return ""
        self._move(sign.start())
        return sign[0]

    def take(self, sign: str) -> bool:
        """Pass a character if it comes next."""
        found = self.peek() == sign
        self._at += found
        return found

    def value(self) -> tuple[int, Any]:
        """Pass the next value, and return it with its line."""
        self.peek()
        line = self.line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # No token runs over a line end, so more text cannot mend a fault before one.
                if self._text.find("\n", error.pos) >= 0 or not self._extend():
                    raise self._malformed(error) from None
            except (ValueError, RecursionError):
                raise self._source.error(line, _TOO_MUCH) from None
            else:
                self._move(end)
                return line, value

    def _malformed(self, error: json.JSONDecodeError) -> InputError:
        self._move(error.pos)
        ended = error.pos == len(self._text)
        fault = "is cut short" if ended else f"is malformed ({error.msg.removesuffix(' at')})"
        return self._source.error(self.line, f"the JSON {fault}")

    def _move(self, to: int) -> None:
        self.line += self._text.count("\n", self._at, to)
        self._at = to

    def _extend(self) -> bool:
        """Double the text in hand, so that a long value is decoded only a few times."""
        kept = self._text[self._at :]
        if len(kept) > MAX_ROW:
            raise self._source.error(self.line, f"longer than the limit of {MAX_ROW:,} characters")
        more, size = [], 0
        for piece in self._pieces:
            more.append(piece)
            if (size := size + len(piece)) > len(kept):
                break
        if more:
            self._text, self._at = kept + "".join(more), 0
        return bool(more)
