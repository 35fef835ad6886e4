"""The model that writes and judges interpretations, and all that its weights depend on."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unnegate.generator.model import Generator


def load(
    model: str | Path | None = None, device: str = "cpu", threads: int | None = None
) -> Generator:
    """Load the packaged adapter, a user's own or a baseline, preparing it on first use.

    A baseline only writes: the packaged adapter judges what it wrote.
    """
    from unnegate.generator.adapter import PACKAGED, prepare, read_card
    from unnegate.generator.baseline import is_baseline
    from unnegate.generator.model import Generator
    from unnegate.generator.runtime import Runtime

    writer = None
    if model and is_baseline(model):
        from unnegate.generator.baseline.model import Baseline

        writer, model = Baseline.load(model, device), None
    folder = prepare(Path(model or PACKAGED))
    prompts, calibration = read_card(folder)
    return Generator(Runtime(folder, prompts, device, threads), prompts, calibration, writer)
