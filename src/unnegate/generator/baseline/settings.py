"""The four architectures, the training settings, and the files of a baseline's folder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from unnegate.errors import InputError

FORMAT = 1
CARD, WEIGHTS = "baseline.json", "baseline.safetensors"
CHECKPOINT = "baseline-checkpoint.safetensors"


@dataclass(frozen=True)
class Architecture:
    """One configuration of the network."""

    epochs: int
    """The default limit, which keeps training on the bundled corpus to minutes."""
    scorer: Literal["additive", "general"] | None = None
    input_feeding: bool = False
    """Attend with the new state and feed the result on, rather than with the previous state."""
    layers: int = 1
    """In the encoder and in the decoder. All but the bottom ones are residual."""


ARCHITECTURES = {
    "basic": Architecture(epochs=30),
    "bahdanau": Architecture(epochs=20, scorer="additive"),
    "luong": Architecture(epochs=20, scorer="general", input_feeding=True),
    "gnmt": Architecture(epochs=16, scorer="additive", layers=3),
}


@dataclass(frozen=True)
class Settings:
    """Everything besides the sentences that decides the trained weights."""

    arch: str
    epochs: int | None = None
    width: int = 128
    batch_size: int = 64
    learning_rate: float = 6e-3
    dropout: float = 0.25
    patience: int = 4
    """Training stops after this many epochs without a lower development loss."""
    seed: int = 0

    def __post_init__(self) -> None:
        if self.arch not in ARCHITECTURES:
            choices = ", ".join(ARCHITECTURES)
            raise InputError(f"unknown architecture {self.arch!r}: choose from {choices}")
        if self.width not in range(2, 2049, 2):
            raise InputError(f"the width must be an even number from 2 to 2048, not {self.width}")
        if min(self.epoch_limit, self.batch_size, self.patience) < 1:
            raise InputError("epochs, batch size and patience must each be at least 1")
        if not 0 < self.learning_rate <= 1:
            raise InputError(f"the learning rate must be in (0, 1], not {self.learning_rate}")

    @property
    def epoch_limit(self) -> int:
        """The most epochs that training runs."""
        return ARCHITECTURES[self.arch].epochs if self.epochs is None else self.epochs


def is_baseline(folder: str | Path | None) -> bool:
    """Tell whether a folder holds a baseline, finished or not."""
    return folder is not None and any(Path(folder, name).is_file() for name in (CARD, CHECKPOINT))
