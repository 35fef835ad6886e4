"""Listening on a port."""

import asyncio
import socket
from collections import deque

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from unnegate.errors import InputError

#: The most bytes of headers. One read from a socket is a quarter of this at most.
_MAX_HEADERS = 1 << 20


class _Http(HttpToolsProtocol):
    """uvicorn's quick parser, with two gaps closed.

    It would store a header of any length. And of several requests sent ahead on one connection,
    it would tell only the last that the client has left, while the first worked on.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        self._since_body = 0
        self._unanswered: deque[RequestResponseCycle] = deque()
        super().connection_made(transport)

    def connection_lost(self, exc: Exception | None) -> None:
        for cycle in self._unanswered:
            cycle.disconnected = True
            cycle.message_event.set()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._since_body += len(data)
        super().data_received(data)
        if self._since_body > _MAX_HEADERS:
            self.transport.close()

    def on_headers_complete(self) -> None:
        super().on_headers_complete()
        self._unanswered.append(self.cycle)

    def on_response_complete(self) -> None:
        self._unanswered.popleft()
        super().on_response_complete()

    def on_body(self, body: bytes) -> None:
        self._since_body = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._since_body = 0
        super().on_message_complete()


def listen(host: str, port: int) -> socket.socket:
    """Take a port, or say why it cannot be had."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0].lower()
        raise InputError(
            f"cannot listen on {_name(host)}:{port} ({cause}): try another --port"
        ) from None
    # Connections inherit this. Without it, a reply's body waits 40 ms behind its header.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, listener: socket.socket) -> str:
    """Return the address at which a listener is reached directly."""
    return f"http://{_name(host).lower()}:{listener.getsockname()[1]}"


def server(app: ASGIApp) -> uvicorn.Server:
    """Return a server that keeps no access log, which would hold every private link."""
    config = uvicorn.Config(
        app,
        http=_Http,
        log_level="warning",
        access_log=False,
        lifespan="off",
        ws="none",
        server_header=False,
    )
    return uvicorn.Server(config)


def _name(host: str) -> str:
    return f"[{host}]" if ":" in host else host
