"""Pages and replies. Styles and scripts are inline, so no route is open to strangers."""

import json
import secrets
from typing import Any

from fastapi.responses import HTMLResponse, Response
from jinja2 import ChoiceLoader, Environment, PackageLoader

#: The overview draws the report's charts.
_FOLDERS = ChoiceLoader(
    [PackageLoader("unnegate.annotation.web"), PackageLoader("unnegate.corpus")]
)
_TEMPLATES = Environment(loader=_FOLDERS, autoescape=True, auto_reload=False)


def page(template: str, status: int = 200, **values: Any) -> HTMLResponse:
    """Return a page in which only its own script and style may run."""
    nonce = secrets.token_urlsafe(16)
    policy = (
        f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
        "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
    )
    html = render(template, nonce=nonce, **values)
    return HTMLResponse(html.encode(errors="replace"), status, {"Content-Security-Policy": policy})


def render(template: str, **values: Any) -> str:
    """Return a template's HTML, with every value escaped."""
    return _TEMPLATES.get_template(template).render(**values)


def reply(value: Any, status: int = 200) -> Response:
    """Return JSON in ASCII, which can hold any string that a record can."""
    return Response(json.dumps(value), status, media_type="application/json")
