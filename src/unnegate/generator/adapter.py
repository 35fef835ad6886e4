"""An adapter's folder: its card, and turning it into a model that runs."""

import hashlib
import json
import logging
import shutil
from pathlib import Path
from typing import Any

from unnegate.errors import ModelError
from unnegate.formats.output import write_file
from unnegate.generator import format1
from unnegate.generator.base import BASE_MODEL, VOCABULARY, base_folder
from unnegate.generator.calibration import Calibration
from unnegate.generator.prompts import Prompts
from unnegate.models.cache import cached

PACKAGED = Path(__file__).with_name("packaged")
CONFIG, WEIGHTS = "adapter_config.json", "adapter_model.safetensors"
#: Holds the format's version, which covers the prompts, the calibration and how it was trained.
CARD, FORMAT = "unnegate.json", 2

log = logging.getLogger(__name__)


def prepare(path: Path) -> Path:
    """Return the int8 model for an adapter, building it once. A built model is returned as is."""
    folder = path.parent if path.name in (CONFIG, WEIGHTS) else path
    built = all((folder / name).is_file() for name in ("model.bin", VOCABULARY))
    if not built and not all((folder / name).is_file() for name in (CONFIG, WEIGHTS)):
        raise ModelError(
            f"{path} is not a model: give a folder made by 'unnegate train', "
            "or a generator that 'unnegate models list' shows"
        )
    read_card(folder)
    if built:
        return folder
    digest = hashlib.sha256()
    for name in (CONFIG, WEIGHTS, CARD):
        if (folder / name).exists():
            digest.update((folder / name).read_bytes())
    return cached(f"generator-{digest.hexdigest()[:12]}", lambda target: _build(folder, target))


def read_card(folder: Path) -> tuple[Prompts, Calibration]:
    """Return the prompts and the calibration of a model. One with no card has format 1."""
    card: dict[str, Any] = read_json(folder / CARD) if (folder / CARD).exists() else {"format": 1}
    if card.get("format") not in (1, FORMAT):
        raise ModelError(
            f"{folder} has model format {card.get('format')}, and this unnegate reads "
            f"formats 1 and {FORMAT}: upgrade unnegate"
        )
    weights = card.get("calibration", {})
    try:
        if card["format"] == 1:
            return format1.Format1Prompts(), Calibration(format1.named(weights))
        return Prompts(), Calibration(weights)
    except (AttributeError, TypeError, ValueError) as error:
        raise ModelError(
            f"the calibration in {folder / CARD} does not fit this unnegate ({error}): "
            "train the adapter again"
        ) from error


def write_card(folder: Path, **fields: Any) -> None:
    """Write a model's card."""
    write_file(folder / CARD, json.dumps({"format": FORMAT, **fields}, indent=2) + "\n")


def read_json(path: Path) -> dict[str, Any]:
    """Read a card or a configuration."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"cannot read {path}: {error}") from error


def base_of(adapter: Path) -> str:
    """Return the name or folder of the model that an adapter was trained on."""
    return read_json(adapter / CONFIG).get("base_model_name_or_path") or BASE_MODEL


def _build(adapter: Path, folder: Path) -> None:
    from safetensors import SafetensorError

    from unnegate.generator.convert import Lora, convert

    config, name, download = read_json(adapter / CONFIG), base_of(adapter), folder / "download"
    try:
        lora = Lora(adapter / WEIGHTS, config)
        base = base_folder(name, config.get("revision"), download)
        log.info("Merging the adapter and converting to int8, into %s", folder.parent)
        convert(base, lora, folder)
    except (KeyError, ValueError, TypeError, SafetensorError) as error:
        raise ModelError(f"{adapter} is not a plain LoRA adapter for {name}: {error}") from error
    shutil.copyfile(base / VOCABULARY, folder / VOCABULARY)
    if (adapter / CARD).exists():
        shutil.copyfile(adapter / CARD, folder / CARD)
    shutil.rmtree(download, ignore_errors=True)
