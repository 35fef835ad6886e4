"""`unnegate serve`: the HTTP service and its page."""

from typing import Annotated

from typer import Option

from unnegate.cli import options
from unnegate.cli.streams import note
from unnegate.pipeline import Unnegator


def serve(
    host: Annotated[
        str, Option(metavar="ADDRESS", help="Where to listen. Any but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="N", help="0 takes a free one.")] = 8766,
    token: Annotated[
        str | None,
        Option(
            envvar="UNNEGATE_TOKEN",
            metavar="SECRET",
            help="What callers must send as a bearer token. Prefer the variable: "
            "other users of the machine can see a command's arguments.",
        ),
    ] = None,
    min_confidence: options.MinConfidence = None,
    model: options.Model = None,
    device: options.Device = "cpu",
    parser: options.Parser = None,
    cues: options.Cues = None,
    forms: options.Forms = None,
) -> None:
    """Keep the models loaded, behind a page to try and an HTTP service to call.

    POST {"text": "..."}, or a list of such records, to /v1/interpret, /v1/analyze or /v1/rewrite.
    /openapi.json describes them.
    """
    from unnegate.service import server

    def ready(address: str) -> None:
        note("The models are loaded. Open this address, or post to it; Ctrl-C stops the service.")
        print(address, flush=True)

    unnegator = Unnegator(model, parser, min_confidence, device, cues=cues, forms=forms or None)
    server.serve(unnegator, host, port, token, ready)
