"""A trained baseline: loading, saving and running it."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

from unnegate.errors import InputError, MissingExtraError, ModelError

try:
    import torch
except ImportError as error:
    raise MissingExtraError("a baseline", "train") from error
from safetensors import SafetensorError
from safetensors.torch import load_file, save

from unnegate.formats.output import write_file
from unnegate.generator.baseline.network import Network
from unnegate.generator.baseline.search import beam_search
from unnegate.generator.baseline.settings import CARD, CHECKPOINT, FORMAT, WEIGHTS, Settings
from unnegate.generator.baseline.vocabulary import MAX_TOKENS, Vocabulary

_SEARCH_ROWS = 256
#: How many tokens longer than its source an output may be.
_GROWTH = 10


class Baseline:
    """A network with its vocabulary and settings."""

    def __init__(self, settings: Settings, vocabulary: Vocabulary, device: str = "cpu") -> None:
        if device not in ("cpu", "cuda"):
            raise InputError(f"unknown device {device!r}: choose cpu or cuda")
        if device == "cuda" and not torch.cuda.is_available():
            raise ModelError("no CUDA GPU was found: use the device cpu")
        self.settings, self.vocabulary, self.device = settings, vocabulary, device
        self.network = Network(settings, len(vocabulary)).to(device).eval()

    @classmethod
    def load(cls, folder: str | Path, device: str = "cpu") -> "Baseline":
        """Load what ``unnegate train baseline`` wrote."""
        card = read_card(Path(folder))
        try:
            settings, vocabulary = Settings(**card["settings"]), Vocabulary(card["vocabulary"])
            baseline = cls(settings, vocabulary, device)
            baseline.network.load_state_dict(load_file(Path(folder, WEIGHTS)))
        except (
            AttributeError,
            KeyError,
            TypeError,
            OSError,
            RuntimeError,
            SafetensorError,
        ) as error:
            raise _damaged(Path(folder)) from error
        return baseline

    def save(self, folder: Path, training: Mapping[str, Any]) -> None:
        """Write the weights, and last the card, which marks the folder as finished."""
        weights = self.network.state_dict()
        write_file(folder / WEIGHTS, save({name: w.cpu().clone() for name, w in weights.items()}))
        card = {
            "format": FORMAT,
            "settings": asdict(self.settings),
            "training": training,
            "vocabulary": self.vocabulary.words,
        }
        write_file(folder / CARD, json.dumps(card))

    def search(self, sentences: Sequence[str], beams: int = 5) -> list[list[tuple[str, float]]]:
        """Return each sentence's outputs with their log-probabilities, best first.

        An empty sentence, or one of over ``MAX_TOKENS`` tokens, gets none.
        """
        sources = [self.vocabulary.source(sentence) for sentence in sentences]
        lengths = [len(source.tokens) for source in sources]
        places = (at for at, length in enumerate(lengths) if 0 < length <= MAX_TOKENS)
        results: list[list[tuple[str, float]]] = [[] for _ in sources]
        for batch in equal_lengths(places, lengths, max(1, _SEARCH_ROWS // beams)):
            ids = torch.tensor([sources[at].ids for at in batch], device=self.device)
            found = beam_search(self.network, ids, beams, lengths[batch[0]] + _GROWTH)
            for at, outputs in zip(batch, found, strict=True):
                results[at] = [(self.vocabulary.decode(o, sources[at]), p) for o, p in outputs]
        return results

    def outputs(self, sentences: Sequence[str]) -> list[str]:
        """Return each sentence's best output, unguarded, or an empty string."""
        return [found[0][0] if found else "" for found in self.search(sentences)]


def equal_lengths(places: Iterable[int], lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Yield batches of up to ``size`` places whose lengths are equal, in their given order."""
    for _, group in groupby(sorted(places, key=lengths.__getitem__), lengths.__getitem__):
        alike = list(group)
        count = -(-len(alike) // size)
        for part in range(count):
            yield alike[part * len(alike) // count : (part + 1) * len(alike) // count]


def read_card(folder: Path) -> dict[str, Any]:
    """Return a finished baseline's settings, vocabulary and record of training."""
    if not (folder / CARD).is_file():
        if (folder / CHECKPOINT).is_file():
            raise ModelError(f"{folder} is half trained: run the same training command to finish")
        raise ModelError(f"{folder} holds no baseline: make one with 'unnegate train baseline'")
    try:
        card = json.loads((folder / CARD).read_bytes())
        newer = card["format"] > FORMAT
    except (KeyError, TypeError, ValueError) as error:
        raise _damaged(folder) from error
    if newer:
        raise ModelError(f"{folder} was written by a newer unnegate: upgrade to use it")
    return card


def _damaged(folder: Path) -> ModelError:
    return ModelError(f"the baseline in {folder} is damaged: delete it and train it again")
