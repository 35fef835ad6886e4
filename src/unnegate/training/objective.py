"""Examples as batches of tokens, and what the adapter is trained to do on them."""

import random
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import torch
from sentencepiece import SentencePieceProcessor

from unnegate.generator.prompts import YES, Prompts
from unnegate.training.examples import UNKNOWN, Example

_FILLER, _IGNORED = 0, -100
#: A verdict is four tokens against an answer's dozen, and matters as much.
_WEIGHTS = {"write": 1.0, "avoid": 1.0, "judge": 1.5}


class Encoded(NamedTuple):
    """An example in tokens."""

    source: list[int]
    given: list[int]
    """What the decoder reads."""
    wanted: list[int]
    lesson: str


def source_ids(prompt: str, pieces: SentencePieceProcessor) -> list[int]:
    """Return a prompt's tokens, filled out as at run time."""
    ids = pieces.encode(prompt, add_eos=True)
    return ids + [_FILLER] * (Prompts().padded_length(len(ids)) - len(ids))


def encode(examples: Sequence[Example], pieces: SentencePieceProcessor) -> list[Encoded]:
    """Tokenise examples. A verifier always reads *yes*, so each judgement stands alone."""
    encoded = []
    for prompt, answer, lesson in examples:
        if lesson == "judge":
            wanted = [_IGNORED if w == UNKNOWN else pieces.encode(w)[0] for w in answer.split()]
            given = pieces.encode(YES) * len(wanted)
        else:
            wanted = given = pieces.encode(answer)
        encoded.append(Encoded(source_ids(prompt, pieces), [_FILLER, *given[:-1]], wanted, lesson))
    return encoded


def batches(encoded: list[Encoded], size: int, epochs: int, seed: int) -> list[list[Encoded]]:
    """Shuffle examples into batches whose prompts have one length."""
    draw, steps = random.Random(seed), []
    for _ in range(epochs):
        ordered = sorted(draw.sample(encoded, len(encoded)), key=lambda each: len(each.source))
        epoch = []
        for _, group in groupby(ordered, lambda each: len(each.source)):
            alike = sorted(group, key=lambda each: len(each.wanted) > 24)
            epoch += [alike[start : start + size] for start in range(0, len(alike), size)]
        steps += draw.sample(epoch, len(epoch))
    return steps


def token_scores(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    """Return the log-probability of each wanted token, and 0 where none is wanted."""
    longest = max(len(each.wanted) for each in batch)

    def padded(rows: list[list[int]], value: int) -> torch.Tensor:
        return torch.tensor([r + [value] * (longest - len(r)) for r in rows], device=model.device)

    logits = model(
        input_ids=torch.tensor([each.source for each in batch], device=model.device),
        decoder_input_ids=padded([each.given for each in batch], _FILLER),
        use_cache=False,
    ).logits
    wanted = padded([each.wanted for each in batch], _IGNORED)
    costs = torch.nn.functional.cross_entropy(
        logits.flatten(0, 1).float(), wanted.flatten(), reduction="none"
    )
    return -costs.view_as(wanted)


def loss(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    """Return the summed loss: -log p for an answer or a verdict, -log(1 - p) for one to avoid.

    The latter is unlikelihood (Welleck et al., ICLR 2020) over a whole answer. It fades once the
    answer is improbable, so it does not wear down the words that good answers share.
    """
    avoid = torch.tensor([each.lesson == "avoid" for each in batch], device=model.device)
    weights = torch.tensor([_WEIGHTS[each.lesson] for each in batch], device=model.device)
    likely = token_scores(model, batch).sum(1)
    unlikely = torch.log1p(-0.98 * likely.exp())
    return -(weights * torch.where(avoid, unlikely, likely)).sum()
