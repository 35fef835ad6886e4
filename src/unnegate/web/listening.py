"""Listening on a port."""

import socket

import uvicorn
from starlette.types import ASGIApp

from unnegate.errors import InputError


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
        app, log_level="warning", access_log=False, lifespan="off", ws="none", server_header=False
    )
    return uvicorn.Server(config)


def _name(host: str) -> str:
    return f"[{host}]" if ":" in host else host
