"""A request's body as records, or the reason to refuse it."""

import asyncio
import json
import math
from typing import Any, NoReturn

from fastapi import HTTPException, Request
from pydantic import ValidationError

from unnegate.errors import InputError
from unnegate.formats.readers import record_of
from unnegate.records import Record
from unnegate.service.schema import Input, Limits

_EXPECTED = 'a JSON object such as {"text": "..."}'


def description(limits: Limits) -> dict[str, Any]:
    """Return the body's part of an OpenAPI operation."""
    one = Input.model_json_schema()
    many = {
        "type": "array",
        "items": {"anyOf": [one, {"type": "string"}]},
        "maxItems": limits.records,
    }
    content = {"application/json": {"schema": {"anyOf": [one, many]}}}
    return {"requestBody": {"required": True, "content": content}}


async def read(request: Request, limits: Limits) -> tuple[list[Record], bool]:
    """Return the records, and whether they came as a list.

    The body is read as JSON whatever type it claims, since ``curl -d`` calls everything a form.
    """
    check_size(int(request.headers.get("content-length", 0)), limits.bytes, "bytes")
    body = bytearray()
    try:
        async with asyncio.timeout(limits.seconds):
            async for piece in request.stream():
                body += piece
                check_size(len(body), limits.bytes, "bytes")
    except TimeoutError:
        raise HTTPException(408, f"the body did not arrive in {limits.seconds} seconds") from None
    value = _decode(body)
    if not isinstance(value, list):
        return [_record(value, "the body")], False
    check_size(len(value), limits.records, "records", status=422)
    items = ({"text": each} if isinstance(each, str) else each for each in value)
    return [_record(each, f"item {number}") for number, each in enumerate(items, 1)], True


def check_size(size: int, limit: int, what: str, status: int = 413) -> None:
    """Refuse a request that holds too much."""
    if size > limit:
        raise HTTPException(status, f"a request holds at most {limit:,} {what}: send it in parts")


def _decode(body: bytearray) -> Any:
    try:
        return json.loads(body, parse_float=_finite, parse_constant=_finite)
    except json.JSONDecodeError as error:
        _malformed(f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}")
    except UnicodeDecodeError:
        _malformed("it is not UTF-8")
    except (ValueError, RecursionError):
        _malformed("a number is too long, or the nesting too deep")


def _finite(number: str) -> float | None:
    """Python writes an empty cell as NaN, which is no JSON and so cannot be sent back."""
    return value if math.isfinite(value := float(number)) else None


def _malformed(fault: str) -> NoReturn:
    raise HTTPException(400, f"the body must be {_EXPECTED}, or a list of them ({fault})")


def _record(fields: Any, place: str) -> Record:
    if not isinstance(fields, dict):
        raise InputError(f"{place} must be {_EXPECTED}")
    try:
        Input.model_validate({name: fields[name] for name in Input.model_fields if name in fields})
        return record_of({**fields, "text": fields["text"] or ""})
    except ValidationError as error:
        name = error.errors()[0]["loc"][0]
        raise InputError(f"{place} needs a string as its field '{name}'") from None
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
