"""Getting the spaCy pipeline that parses sentences."""

from __future__ import annotations

import asyncio
import importlib.util
import logging
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from unnegate.errors import ModelError
from unnegate.models.cache import cached, download_error
from unnegate.models.openmp import brief_spins

if TYPE_CHECKING:
    from spacy.language import Language

PARSER, VERSION = "en_core_web_sm", "3.8.0"
CHANNEL = "conda-forge"
#: How often a request is repeated after a passing fault, and the seconds that one may take.
RETRIES, TIMEOUT = 3, 120
log = logging.getLogger(__name__)


def load_parser(name: str | Path | None = None) -> Language:
    """Load a spaCy package or folder, by default the small English one, without its NER."""
    # spaCy imports PyTorch where it is installed, and the generator then runs on its OpenMP.
    with brief_spins():
        import spacy

    source = name or fetch_parser()
    try:
        return spacy.load(source, exclude=["ner", "senter"])
    except (OSError, ValueError) as error:
        raise ModelError(
            f"cannot load the parser {source}: give an installed spaCy package or its folder"
        ) from error


def fetch_parser() -> str | Path:
    """Return the installed default parser, or else its folder in the cache, fetched once."""
    if importlib.util.find_spec(PARSER):
        return PARSER
    return cached(f"{PARSER}-{VERSION}", _build)


def _build(folder: Path) -> None:
    log.info("Fetching the parser %s %s from conda-forge (12 MB), once", PARSER, VERSION)
    package = folder / "package"
    try:
        # In a thread of its own, because a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _download(package)).result()
    except Exception as error:  # rattler's errors share no narrower base
        raise download_error(f"the parser {PARSER}", error) from error
    for path in list((package / "site-packages" / PARSER / f"{PARSER}-{VERSION}").iterdir()):
        path.rename(folder / path.name)
    shutil.rmtree(package)


async def _download(folder: Path) -> None:
    from rattler import Gateway
    from rattler.networking import Client
    from rattler.package_streaming import download_and_extract

    client = Client.default_client(max_retries=RETRIES, timeout=TIMEOUT)
    gateway = Gateway(cache_dir=folder / "index", client=client)
    spec = f"spacy-model-{PARSER}=={VERSION}"
    found = await gateway.query([CHANNEL], ["noarch"], [spec], recursive=False)
    record = next(record for records in found for record in records)
    await download_and_extract(client, record.url, folder, record.sha256)
