"""Who is let in. Every request passes here, and whatever is not allowed is refused."""

import secrets
from urllib.parse import urlsplit

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse, RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from unnegate.annotation.labellers import holder_of
from unnegate.annotation.project import Project
from unnegate.annotation.web.pages import page
from unnegate.web.headers import LOOPBACK, guarded, host_name

MAX_BODY = 500_000
_COOKIE_SECONDS = 90 * 24 * 3600
_FOR_LABELLER = (
    "Open your private link to continue. If it has stopped working, "
    "ask the project's owner for a new one."
)
_FOR_OWNER = (
    "The owner's link is new each time the app starts: "
    "open the one that 'unnegate annotate' printed last."
)


class Gate:
    """Checks the host, the origin and the link's token, which a cookie carries after one visit.

    Each person works under a path of their own, and their cookie is limited to it. Two people
    can therefore share a browser, and no tab ever saves under the other's name.
    """

    def __init__(self, app: ASGIApp, project: Project, url: str, owner_token: str) -> None:
        self._app, self._project, self._url = app, project, url
        self._owner_token = owner_token.encode()
        self._hosts = {*LOOPBACK, urlsplit(url).hostname}
        self._cookie = f"unnegate-{project.get('id')}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            request = Request(scope)
            answer = self._refusal(request) or await run_in_threadpool(self._admit, request)
            await (answer or self._app)(scope, receive, guarded(send))

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "").lower()
        if not (name := host_name(host)) or name not in self._hosts:
            reason = (
                f"This request is for the host {host[:100]!r}, which is not the app's address. "
                "A proxy must pass on the browser's Host header (in nginx: proxy_set_header Host "
                "$host), and the app's --url must be the address that people open."
            )
            return _refuse(request, 400, reason)
        if request.method == "GET":
            return None
        if headers.get("origin") not in (None, self._url, f"http://{host}"):
            reason = "This page is not at the app's address: start the app with it as --url."
            return _refuse(request, 403, reason)
        if (
            headers.get("sec-fetch-site") not in (None, "same-origin")
            # No form and no other site's script can send this type without our consent.
            or headers.get("content-type", "").partition(";")[0] != "application/json"
        ):
            return _refuse(request, 403, "Only this app's own pages may post to it, as JSON.")
        length = headers.get("content-length", "")
        if "transfer-encoding" in headers or not length.isdecimal() or int(length) > MAX_BODY:
            return _refuse(request, 413, f"A post must state a length of at most {MAX_BODY} bytes.")
        return None

    def _admit(self, request: Request) -> Response | None:
        path = request.scope["path"]
        joining = request.method == "GET" and path.startswith("/join/")
        token = path.removeprefix("/join/") if joining else request.cookies.get(self._cookie, "")
        if secrets.compare_digest(token.encode(errors="replace"), self._owner_token):
            home = "/owner/"
        elif labeller := holder_of(self._project, token):
            home, request.state.labeller = f"/desk/{labeller.id}/", labeller
        else:
            return _refuse(request, 403, _advice(path))
        if not joining:
            return None if path.startswith(home) else _refuse(request, 403, _advice(path))
        response = RedirectResponse(home, 303)
        secure = self._url.startswith("https:")
        response.set_cookie(
            self._cookie, token, _COOKIE_SECONDS, path=home, secure=secure, httponly=True
        )
        return response


def _advice(path: str) -> str:
    """Say how to get in. A dead link alone does not tell whose it was."""
    if path.startswith("/owner"):
        return _FOR_OWNER
    return _FOR_LABELLER if path.startswith("/desk") else f"{_FOR_LABELLER} {_FOR_OWNER}"


def _refuse(request: Request, status: int, reason: str) -> Response:
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return page("closed.html", status, reason=reason)
    return JSONResponse({"error": reason}, status)
