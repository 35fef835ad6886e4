"""Starting and stopping the service."""

import logging
import re
from collections.abc import Callable
from contextlib import closing

from unnegate.errors import InputError
from unnegate.pipeline import Unnegator
from unnegate.service.app import create_app
from unnegate.service.sharing import Models
from unnegate.web.headers import LOOPBACK
from unnegate.web.listening import address, listen, server

log = logging.getLogger(__name__)
_TOKEN = re.compile(r"[!-~]{16,}")
_MAKE_ONE = "python -c 'import secrets; print(secrets.token_urlsafe())' makes one"


def serve(
    unnegator: Unnegator, host: str, port: int, token: str | None, ready: Callable[[str], None]
) -> None:
    """Load the models and serve until interrupted. ``ready`` gets the service's address."""
    if token is not None and not _TOKEN.fullmatch(token):
        raise InputError(f"a token needs 16 or more ASCII characters and no space: {_MAKE_ONE}")
    if host not in LOOPBACK and not token:
        raise InputError(f"any address but loopback needs a token in UNNEGATE_TOKEN: {_MAKE_ONE}")
    with listen(host, port) as listener, closing(Models(unnegator)) as models:
        if host not in LOOPBACK:
            log.warning("Texts and the token cross the network unencrypted: use an HTTPS proxy.")
        app = create_app(models, token)
        ready(address(host, listener))
        server(app).run([listener])
