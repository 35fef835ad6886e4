"""Who is let in."""

import secrets

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from unnegate.web.headers import LOOPBACK, guarded, host_name
from unnegate.web.pages import reply

#: These hold nobody's text and start no work, so a probe or a browser needs no token for them.
_OPEN = ("/", "/health", "/openapi.json")


class Gate:
    """Refuses other sites' pages, and callers without the token if there is one.

    With no token the Host must be loopback: a site that points its own name at this machine
    would otherwise pass as the same origin. With a token, any name will do.
    """

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(Headers(scope=scope), scope["path"])
        await (refusal or self._app)(scope, receive, guarded(send))

    def _refusal(self, headers: Headers, path: str) -> Response | None:
        host = headers.get("host", "").lower()
        if not self._token and host_name(host) not in LOOPBACK:
            reason = "the Host is not localhost: for any other name, start the service with a token"
            return reply({"error": reason}, 403)
        if headers.get("origin") not in (None, f"http://{host}", f"https://{host}"):
            reason = (
                "the request comes from another site's page, or through a proxy that changes "
                "the Host header (in nginx: proxy_set_header Host $http_host)"
            )
            return reply({"error": reason}, 403)
        if self._token and path not in _OPEN:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            matches = secrets.compare_digest(given.strip().encode(), self._token.encode())
            if scheme.lower() != "bearer" or not matches:
                reason = "send the service's token in the header 'Authorization: Bearer TOKEN'"
                return reply({"error": reason}, 401, {"WWW-Authenticate": "Bearer"})
        return None
