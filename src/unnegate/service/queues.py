"""A request from its admission to its reply."""

import asyncio
import json
import logging
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from fastapi import HTTPException, Request, Response
from starlette.requests import ClientDisconnect
from starlette.types import Receive, Scope, Send

from unnegate.errors import InputError
from unnegate.negation.markup import Plain
from unnegate.negation.table import CueTable
from unnegate.negation.words import CUE_WORD
from unnegate.records import Record
from unnegate.service import bodies
from unnegate.service.batching import Ticket
from unnegate.service.schema import Limits
from unnegate.web.pages import reply

log = logging.getLogger(__name__)
#: A client that accepts this type gets lines of progress, and then the result.
LINES = "application/x-ndjson"
_SECONDS_BETWEEN_LINES, _WATCHED_STEP = 0.25, 16

Work = Callable[[list[Record], Ticket], list[dict[str, Any]]]


class Queue:
    """Holds a limited number of requests, each with a thread that waits for the shared batches.

    ``table`` has the cues that count toward the limit beside the paper's.
    """

    def __init__(self, limits: Limits, table: CueTable) -> None:
        self._limits, self._table = limits, table
        self._threads = ThreadPoolExecutor(limits.requests)
        self.length = 0

    async def answer(self, request: Request, work: Work) -> Response:
        """Start the work on a request's records, or refuse it at once."""
        if self.length >= self._limits.requests:
            reason = f"the service has {self.length} such requests in hand: try again shortly"
            raise HTTPException(503, reason, {"Retry-After": "1"})
        self.length += 1
        try:
            records, many = await bodies.read(request, self._limits)
            cues = sum(self._cues(record.text) for record in records)
            bodies.check_size(cues, self._limits.cues, "negation words")
        except ClientDisconnect:
            self._leave()
            return Response(status_code=400)
        except BaseException:
            self._leave()
            raise
        watched = LINES in request.headers.get("accept", "")
        ticket = Ticket(step=_WATCHED_STEP if watched else None)
        loop = asyncio.get_running_loop()
        outcome = loop.run_in_executor(self._threads, _attempt, work, records, many, ticket)
        outcome.add_done_callback(self._leave)
        return _Reply(outcome, ticket, cues if watched else None)

    def _leave(self, _: object = None) -> None:
        self.length -= 1

    def _cues(self, text: str) -> int:
        shown = Plain(text).text.replace("\\u2019", "'")  # as a locale file may write it
        return len(CUE_WORD.findall(shown)) + len(self._table.places(shown))


def _attempt(work: Work, records: list[Record], many: bool, ticket: Ticket) -> Response:
    try:
        results = work(records, ticket)
        return reply(results if many else results[0])
    except InputError as error:
        return reply({"error": str(error)}, 422)
    except Exception as error:
        if not ticket.cancelled:
            # An exception's message may quote the text, so only its kind and place are logged.
            frames = "".join(traceback.format_tb(error.__traceback__))
            log.error("A request failed with %s:\n%s", type(error).__name__, frames)
        return reply({"error": f"the service failed on this text ({type(error).__name__})"}, 500)


class _Reply(Response):
    """Waits for the work, and cancels it if the client leaves. Given ``total``, shows progress."""

    def __init__(
        self, outcome: asyncio.Future[Response], ticket: Ticket, total: int | None
    ) -> None:
        super().__init__()
        self._outcome, self._ticket, self._total = outcome, ticket, total

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Once the body has been read, the only message left to come is the disconnection.
        gone = asyncio.ensure_future(receive())
        try:
            await self._wait(gone, send)
        except asyncio.CancelledError:
            pass  # A second Ctrl-C. The client is told below, where uvicorn would log a traceback.
        finally:
            self._ticket.cancelled = True
            gone.cancel()
        stopping = {"error": "the service is stopping"}
        last = self._outcome.result() if self._outcome.done() else reply(stopping, 503)
        if self._total is None:
            await last(scope, receive, send)
        else:
            body = bytes(last.body)
            line = b'{"result": %b}' % body if last.status_code == 200 else body
            await send({"type": "http.response.body", "body": line + b"\n"})

    async def _wait(self, gone: asyncio.Future[Any], send: Send) -> None:
        first = partial(asyncio.wait, (self._outcome, gone), return_when=asyncio.FIRST_COMPLETED)
        if self._total is None:
            await first()
            return
        # Without the second header, nginx holds the lines back until the last.
        headers = [(b"content-type", LINES.encode()), (b"x-accel-buffering", b"no")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        while not (await first(timeout=_SECONDS_BETWEEN_LINES))[0]:
            line = json.dumps({"done": self._ticket.done, "total": self._total}).encode() + b"\n"
            await send({"type": "http.response.body", "body": line, "more_body": True})
