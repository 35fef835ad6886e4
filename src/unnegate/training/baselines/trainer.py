"""Training a baseline, with early stopping and a checkpoint after each epoch."""

import hashlib
import json
import logging
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

from unnegate.errors import InputError, ModelError
from unnegate.formats.output import write_file
from unnegate.formats.targets import check_absent
from unnegate.generator.baseline.model import Baseline, equal_lengths, read_card
from unnegate.training.baselines.data import Pair

# isort: split
# The import above names the extra to install if PyTorch is missing.
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from unnegate.generator.baseline.settings import CARD, CHECKPOINT, FORMAT, WEIGHTS, Settings
from unnegate.generator.baseline.vocabulary import MAX_TOKENS, PAD, START, Vocabulary, tokenize

log = logging.getLogger(__name__)
#: The share of training over which the learning rate rises. It then falls linearly.
_WARMUP = 0.02
Encoded = tuple[list[int], list[int]]
Weights = dict[str, torch.Tensor]


class Epoch(NamedTuple):
    """The mean loss a token, in nats, over one epoch and on the development set after it."""

    number: int
    train_loss: float
    dev_loss: float


def train_baseline(
    train: Sequence[Pair],
    dev: Sequence[Pair],
    folder: Path,
    settings: Settings,
    report: Callable[[Epoch], None] = lambda epoch: None,
) -> Baseline:
    """Train on (sentence, interpretation) pairs, going on from what the folder already holds."""
    train, dev = _usable(train, "training"), _usable(dev, "development")
    stamp = json.dumps([FORMAT, asdict(settings), settings.epoch_limit, train, dev])
    signature = hashlib.sha256(stamp.encode()).hexdigest()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    if (folder / CARD).exists():
        _check_signature(folder, read_card(folder).get("training", {}).get("signature"), signature)
        log.info("%s is already trained", folder)
        return Baseline.load(folder, device)
    if not (folder / CHECKPOINT).exists():
        check_absent(folder, [WEIGHTS])
    folder.mkdir(parents=True, exist_ok=True)

    torch.manual_seed(settings.seed)
    run = _Run(Baseline(settings, Vocabulary.build(train), device), signature)
    examples, held_out = run.encode(train), run.encode(dev)
    if (folder / CHECKPOINT).exists():
        run.resume(folder / CHECKPOINT)
    while len(run.history) < min(settings.epoch_limit, run.best_epoch + settings.patience):
        run.epoch(examples, held_out)
        run.checkpoint(folder / CHECKPOINT)
        report(run.history[-1])

    run.network.load_state_dict(run.best)
    run.network.eval()
    training = {"signature": signature, "pairs": len(train), "best_epoch": run.best_epoch}
    run.baseline.save(folder, training | {"epochs": [each._asdict() for each in run.history]})
    (folder / CHECKPOINT).unlink()
    return run.baseline


class _Run:
    """A network in training, with all that a checkpoint holds."""

    def __init__(self, baseline: Baseline, signature: str) -> None:
        self.baseline, self.signature = baseline, signature
        self.network, self.settings = baseline.network, baseline.settings
        self.optimizer = torch.optim.AdamW(self.network.parameters(), betas=(0.9, 0.98), fused=True)
        self.history: list[Epoch] = []
        self.best: Weights = {}

    @property
    def best_epoch(self) -> int:
        return min(self.history, key=lambda epoch: epoch.dev_loss).number if self.history else 0

    def encode(self, pairs: Sequence[Pair]) -> list[Encoded]:
        vocabulary = self.baseline.vocabulary
        sources = ((vocabulary.source(source), target) for source, target in pairs)
        return [(source.ids, vocabulary.target(target, source)) for source, target in sources]

    def epoch(self, examples: list[Encoded], held_out: list[Encoded]) -> None:
        # Each epoch has its own seed, so a resumed run repeats an unbroken one exactly.
        done = len(self.history)
        draw = random.Random(f"{self.settings.seed} {done}")
        torch.manual_seed(draw.getrandbits(32))
        batches = self._batches(draw.sample(examples, len(examples)))
        draw.shuffle(batches)
        tokens, total = _tokens(examples), 0.0
        self.network.train()
        for step, batch in enumerate(batches):
            progress = (done + (step + 0.5) / len(batches)) / self.settings.epoch_limit
            share = min(progress / _WARMUP, 1 - progress)
            self.optimizer.param_groups[0]["lr"] = self.settings.learning_rate * share
            loss = self._loss(batch)
            # One divisor for all batches gives a token the same weight in a small batch.
            (loss * len(batches) / tokens).backward()
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), 1.0, foreach=True)
            self.optimizer.step()
            self.optimizer.zero_grad()
            total += loss.item()
        self.network.eval()
        with torch.no_grad():
            dev_total = sum(self._loss(batch).item() for batch in self._batches(held_out))
        if not math.isfinite(dev_total):
            raise ModelError("training diverged: lower the learning rate")
        self.history.append(Epoch(done + 1, total / tokens, dev_total / _tokens(held_out)))
        if self.best_epoch == done + 1:
            self.best = {name: each.clone() for name, each in self.network.state_dict().items()}

    def checkpoint(self, path: Path) -> None:
        tensors: Weights = {}
        for name, weights in self.network.named_parameters():
            parts = {"last": weights.detach(), "best": self.best[name]}
            parts |= self.optimizer.state[weights]
            tensors |= {f"{name}/{part}": value.cpu().clone() for part, value in parts.items()}
        notes = {"signature": self.signature, "log": json.dumps(self.history)}
        write_file(path, save(tensors, notes))

    def resume(self, path: Path) -> None:
        try:
            opened: Any = safe_open(path, "pt", self.baseline.device)
        except SafetensorError as error:
            raise ModelError(f"{path} is damaged: delete it to start again") from error
        with opened as saved:
            _check_signature(path.parent, (saved.metadata() or {}).get("signature"), self.signature)
            self.history = [Epoch(*each) for each in json.loads(saved.metadata()["log"])]
            for name, weights in self.network.named_parameters():
                weights.data.copy_(saved.get_tensor(f"{name}/last"))
                self.best[name] = saved.get_tensor(f"{name}/best").clone()
                self.optimizer.state[weights] = {
                    part: saved.get_tensor(f"{name}/{part}").clone()
                    for part in ("step", "exp_avg", "exp_avg_sq")
                }
        log.info("Resuming after epoch %d", len(self.history))

    def _batches(self, examples: list[Encoded]) -> list[list[Encoded]]:
        """Group equally long sources, and among them targets of like length."""
        places = sorted(range(len(examples)), key=lambda at: len(examples[at][1]) // 3)
        lengths = [len(source) for source, _ in examples]
        groups = equal_lengths(places, lengths, self.settings.batch_size)
        return [[examples[at] for at in group] for group in groups]

    def _loss(self, batch: list[Encoded]) -> torch.Tensor:
        device, longest = self.baseline.device, max(len(target) for _, target in batch)
        sources = torch.tensor([source for source, _ in batch], device=device)
        padded = [[START, *target] + [PAD] * (longest - len(target)) for _, target in batch]
        targets = torch.tensor(padded, device=device)
        fast = device == "cpu" and bool(torch.cpu.get_capabilities().get("avx512_bf16"))
        with torch.autocast("cpu", torch.bfloat16, enabled=fast):
            prediction, _ = self.network.decode(targets[:, :-1], self.network.encode(sources))
        return -prediction.of(targets[:, 1:], sources)[targets[:, 1:] != PAD].sum()


def _tokens(examples: list[Encoded]) -> int:
    return sum(len(target) for _, target in examples)


def _usable(pairs: Sequence[Pair], name: str) -> list[Pair]:
    kept = [pair for pair in pairs if all(0 < len(tokenize(side)) <= MAX_TOKENS for side in pair)]
    if not kept:
        raise InputError(f"the corpus has no {name} sentence with a correct interpretation")
    if len(kept) < len(pairs):
        log.info("Left out %d %s pairs of over %d tokens", len(pairs) - len(kept), name, MAX_TOKENS)
    return kept


def _check_signature(folder: Path, found: str | None, signature: str) -> None:
    if found != signature:
        raise InputError(
            f"{folder} holds a baseline from other data or settings: "
            "delete it or choose another folder"
        )
