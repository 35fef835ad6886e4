"""Pages and replies. Styles and scripts are inline, so no route is open to strangers."""

import json
import secrets
from collections.abc import Mapping
from typing import Any

from fastapi.responses import HTMLResponse, Response
from jinja2 import ChoiceLoader, Environment, PackageLoader


class Pages:
    """The templates of one app, over the shared ones and the report's palette and charts."""

    def __init__(self, package: str) -> None:
        folders = [PackageLoader(name) for name in (package, "unnegate.web", "unnegate.corpus")]
        self._templates = Environment(
            loader=ChoiceLoader(folders), autoescape=True, auto_reload=False
        )

    def page(self, template: str, status: int = 200, **values: Any) -> HTMLResponse:
        """Return a page in which only its own script and style may run."""
        nonce = secrets.token_urlsafe(16)
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
            "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'"
        )
        html = self.render(template, nonce=nonce, **values).encode(errors="replace")
        return HTMLResponse(html, status, {"Content-Security-Policy": policy})

    def render(self, template: str, **values: Any) -> str:
        """Return a template's HTML, with every value escaped."""
        return self._templates.get_template(template).render(**values)


def reply(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    """Return JSON in ASCII, which can hold any string that a record can."""
    return Response(json.dumps(value), status, headers, "application/json")
