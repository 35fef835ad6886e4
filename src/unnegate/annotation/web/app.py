"""The application: the gate, a desk for each person, and the owner's overview."""

from collections.abc import Callable
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError

from unnegate.annotation.checks import Refusal
from unnegate.annotation.project import Project, Stale
from unnegate.annotation.suggestions import Suggester
from unnegate.annotation.tasks import Task
from unnegate.annotation.web.desk import desk_routes
from unnegate.annotation.web.gate import Gate
from unnegate.annotation.web.owner import owner_routes
from unnegate.errors import InputError, UnnegateError
from unnegate.web.pages import reply


def create_app(
    project: Project,
    url: str,
    owner_token: str,
    suggest: Callable[[Task], list[dict[str, Any]]] | None = None,
) -> FastAPI:
    """Return the app of a project that people reach at ``url``."""
    app = FastAPI(openapi_url=None)
    app.include_router(desk_routes(project, suggest or Suggester()), prefix="/desk/{_}")
    app.include_router(owner_routes(project, url), prefix="/owner")
    app.add_middleware(Gate, project=project, url=url, owner_token=owner_token)
    app.add_exception_handler(UnnegateError, _explain)
    app.add_exception_handler(RequestValidationError, _explain)
    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, Refusal):
        return reply({"error": error.reason, "place": error.place}, 422)
    if isinstance(error, RequestValidationError):
        return reply({"error": "the request is not one that this app's pages send"}, 422)
    if isinstance(error, Stale):
        return reply({"error": str(error)}, 409)
    return reply({"error": str(error)}, 422 if isinstance(error, InputError) else 503)
