"""The headers that tell a foreign request, and those that guard every reply."""

import re

from starlette.datastructures import MutableHeaders
from starlette.types import Message, Send

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_HOST = re.compile(r"(?:\[([\da-f:.]+)\]|([\w.-]+))(?::\d+)?")
_GUARDS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def host_name(header: str) -> str | None:
    """Return the name in a Host header, without its port, if it is well formed."""
    found = _HOST.fullmatch(header.lower())
    return found and (found[1] or found[2])


def guarded(send: Send) -> Send:
    """Keep the reply that is sent out of caches and out of other sites' frames."""

    async def send_guarded(message: Message) -> None:
        if message["type"] == "http.response.start":
            MutableHeaders(scope=message).update(_GUARDS)
        await send(message)

    return send_guarded
