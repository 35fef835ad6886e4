"""Serving a project."""

import logging
import re
import secrets
from collections.abc import Callable

from unnegate.annotation.project import Project
from unnegate.annotation.web.app import create_app
from unnegate.errors import InputError
from unnegate.web.headers import LOOPBACK
from unnegate.web.listening import address, listen, server

log = logging.getLogger(__name__)
_URL = re.compile(r"https?://(?:\[[\da-f:.]+\]|[a-z\d_.-]+)(?::\d{1,5})?")


def serve(
    project: Project, host: str, port: int, url: str | None, ready: Callable[[str, str], None]
) -> None:
    """Serve until interrupted. ``ready`` gets the app's address and the owner's link."""
    if url is not None:
        # A browser leaves the default port out of the origin that it sends.
        url = re.sub(r"^(http:.*):80$|^(https:.*):443$", r"\1\2", url.lower().rstrip("/"))
        if not _URL.fullmatch(url):
            raise InputError("--url takes an address without a path, such as https://example.org")
    elif host in ("", "0.0.0.0", "::"):
        raise InputError("to listen on every interface, give the address that people use as --url")
    with listen(host, port) as listener:
        url = url or address(host, listener)
        if host not in LOOPBACK and url.startswith("http:"):
            log.warning("Links and answers cross the network unencrypted: use an HTTPS proxy.")
        project.configure(url=url)
        token = secrets.token_urlsafe(24)
        app = create_app(project, url, token)
        ready(url, f"{url}/join/{token}")
        server(app).run([listener])
