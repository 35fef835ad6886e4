"""Finding the model that an adapter was trained on."""

import errno
import json
import logging
import math
import time
from pathlib import Path

from unnegate.models.cache import download_error
from unnegate.models.retrying import MAX_WAIT, PASSING_FAULTS, PAUSES, retry_after

BASE_MODEL = "google/flan-t5-large"
#: The revisions that unnegate holds to, and the size of each download.
_PINNED = {
    BASE_MODEL: ("0613663d0d48ea86ba8cb3d7a44f0f65dc596a2a", "3.1 GB"),
    "google/flan-t5-base": ("7bcac572ce56db69c1ea7c8af255c5d7c9672fc2", "990 MB"),
}
VOCABULARY = "spiece.model"
_WHOLE, _INDEX = "model.safetensors", "model.safetensors.index.json"
log = logging.getLogger(__name__)


def pinned_revision(base: str) -> str | None:
    """Return the revision of a base model that unnegate holds to, if any."""
    return _PINNED[base][0] if base in _PINNED else None


def weight_files(folder: Path) -> list[Path]:
    """Return the files of a model's weights: one, or its shards."""
    if not (folder / _INDEX).is_file():
        return [folder / _WHOLE]
    shards = json.loads((folder / _INDEX).read_bytes())["weight_map"].values()
    return [folder / name for name in sorted(set(shards))]


def base_folder(name: str, revision: str | None, download: Path) -> Path:
    """Find a base model on this machine, or else download it."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    if Path(name).is_dir():
        return Path(name)
    revision = revision or pinned_revision(name)

    def fetch(file: str) -> None:
        for pause in (*PAUSES, None):
            try:
                hf_hub_download(name, file, revision=revision, local_dir=download)
                return
            except Exception as error:
                if pause is None or (asked := _wait_after(error)) > MAX_WAIT:
                    raise
                time.sleep(max(pause, asked))

    hub_log = logging.getLogger("huggingface_hub")
    level = hub_log.level
    try:
        if isinstance(config := try_to_load_from_cache(name, "config.json", None, revision), str):
            kept = Path(config).parent
            if all(file.is_file() for file in (kept / VOCABULARY, *weight_files(kept))):
                return kept
        size = f" ({_PINNED[name][1]})" if name in _PINNED else ""
        log.info("Fetching %s%s from the Hugging Face hub, once", name, size)
        hub_log.setLevel(logging.ERROR)  # it would report each retry
        fetch("config.json")
        fetch(VOCABULARY)
        try:
            fetch(_WHOLE)
        except RemoteEntryNotFoundError:
            fetch(_INDEX)
            for shard in weight_files(download):
                fetch(shard.name)
    except Exception as error:  # the hub passes on the errors of its HTTP library
        if getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise download_error(name, error) from error
    finally:
        hub_log.setLevel(level)
    return download


def _wait_after(error: Exception) -> float:
    """Return the least pause after a fault that the hub's client gives up on, or infinity.

    It retries a broken connection, but not a 503 or silence in place of the file.
    """
    response = getattr(error, "response", None)
    if response is not None and response.status_code in PASSING_FAULTS:
        return retry_after(response.headers.get("Retry-After", ""))
    # The class belongs to one HTTP library or another, by the client's version.
    return 0 if type(error).__name__ == "ReadTimeout" else math.inf
