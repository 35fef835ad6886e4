"""The routes."""

from collections import deque
from dataclasses import asdict
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from starlette.exceptions import HTTPException

from unnegate.documents import FORMATS
from unnegate.errors import InputError
from unnegate.negation.table import paper_table
from unnegate.records import Record
from unnegate.rewriting import Rewrite
from unnegate.rewriting.drafts import Draft
from unnegate.service import bodies, schema
from unnegate.service.batching import Ticket
from unnegate.service.gate import Gate
from unnegate.service.queues import Queue
from unnegate.service.sharing import Models
from unnegate.web.pages import Pages, reply

_PAGES = Pages("unnegate.service")
_REFUSALS = {
    400: "The body is not JSON",
    401: "The token is missing or wrong",
    403: "The Host or Origin header is foreign",
    408: "The body took too long to arrive",
    413: "Too many bytes or negation words: /health states the limits",
    422: "A field or parameter cannot be used, or the list is too long",
    503: "The queue is full",
}
MinConfidence = Annotated[
    float | None, Query(ge=0, le=1, description="Abstain below this probability of being correct")
]
Format = Annotated[
    str, Query(description="The document's format", json_schema_extra={"enum": [*FORMATS]})
]


def create_app(
    models: Models, token: str | None = None, limits: schema.Limits | None = None
) -> FastAPI:
    """Return the service. Given a ``token``, it works only for callers who send it."""
    limits, release = limits or schema.Limits(), version("unnegate")
    # FastAPI's own pages of documentation load their scripts from the internet.
    app = FastAPI(
        title="unnegate",
        summary="Finds negation in English and says what is the case.",
        version=release,
        docs_url=None,
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
    )
    app.add_middleware(Gate, token=token)
    for kind in (HTTPException, InputError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    # Two queues, so that analysis is let in while the generator's is full.
    parsing, generating = Queue(limits, models.unnegator.table), Queue(limits, paper_table())

    def job(name: str, result: Any) -> Any:
        return app.post(
            f"/v1/{name}",
            response_model=result | list[result],
            response_description="One result, or a list for a list",
            responses={
                status: {"model": schema.Error, "description": meaning}
                for status, meaning in _REFUSALS.items()
            },
            openapi_extra=bodies.description(limits),
            # The gate checks the token. This only puts it in the description.
            dependencies=[Depends(HTTPBearer(auto_error=False))] if token else [],
        )

    @job("interpret", schema.Record)
    async def interpret(request: Request, min_confidence: MinConfidence = None) -> Response:
        """Say what is the case for each negation, or why there is no answer."""

        def work(records: list[Record], ticket: Ticket) -> list[dict[str, Any]]:
            done = models.borrow(ticket, min_confidence).process(records)
            return [record.to_dict() for record in done]

        return await generating.answer(request, work)

    @job("analyze", schema.Record)
    async def analyze(request: Request) -> Response:
        """Find each negation's cue, scope and what it denies, without the generator."""

        def work(records: list[Record], ticket: Ticket) -> list[dict[str, Any]]:
            done = models.borrow(ticket).process(records, interpret=False)
            return [record.to_dict() for record in done]

        return await parsing.answer(request, work)

    @job("rewrite", schema.Rewrite)
    async def rewrite(
        request: Request, format: Format = "markdown", min_confidence: MinConfidence = None
    ) -> Response:
        """Turn a document into affirmative prose, with each edit and each negation left."""
        if format not in FORMATS:
            raise InputError(f"the parameter 'format' must be one of {', '.join(FORMATS)}")

        def work(records: list[Record], ticket: Ticket) -> list[dict[str, Any]]:
            drafts = [Draft(record.text, format) for record in records]
            deque(models.borrow(ticket, min_confidence).rewrite_all(drafts), maxlen=0)
            return list(map(_rewritten, records, map(Draft.result, drafts)))

        return await generating.answer(request, work)

    @app.get("/health")
    async def health() -> schema.Health:
        """Tell that the service is up, with its limits and the length of its queues."""
        requests = {"analyze": parsing.length, "generator": generating.length}
        return schema.Health(status="ok", version=release, limits=limits, requests=requests)

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return _PAGES.page("page.html", formats=FORMATS, limits=limits)

    return app


def _rewritten(record: Record, result: Rewrite) -> dict[str, Any]:
    """Return a rewrite with the input's own fields. One that is in the way gets a prefix."""
    lists = ("changes", "left", "skipped")
    own = {name: list(map(asdict, getattr(result, name))) for name in lists}
    fields = {**record.extra, "text": result.text}
    for name in own.keys() & fields.keys():
        free = name
        while free in fields:
            free = f"input_{free}"
        fields[free] = fields.pop(name)
    return fields | own


async def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return reply({"error": error.detail}, error.status_code, error.headers)
    if isinstance(error, RequestValidationError):
        fault = error.errors()[0]
        return reply({"error": f"the parameter '{fault['loc'][-1]}': {fault['msg']}"}, 422)
    return reply({"error": str(error)}, 422)
