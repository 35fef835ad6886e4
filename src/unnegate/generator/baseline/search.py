"""Beam search over a batch of equally long sources."""

import torch
from torch import Tensor

from unnegate.generator.baseline.network import Network
from unnegate.generator.baseline.vocabulary import END, FIRST_WORD, START, UNKNOWN

Hypothesis = tuple[list[int], float]
_NEVER = float("-inf")


@torch.inference_mode()
def beam_search(network: Network, source: Tensor, beams: int, limit: int) -> list[list[Hypothesis]]:
    """Return each source's finished outputs with their log-probabilities, best first.

    The best has the highest mean a token, since the highest total favours one that breaks off.
    An output has 1 to ``limit`` tokens, and no placeholder that its source lacks.
    """
    count, device = len(source), source.device
    origin = torch.arange(count, device=device).repeat_interleave(beams)
    state = network.encode(source).select(origin)
    barred = torch.zeros(count, len(network.bias), device=device)
    barred[:, :FIRST_WORD] = _NEVER
    barred.scatter_(1, source, 0.0)
    barred[:, UNKNOWN] = _NEVER
    scores = torch.full((count, beams), _NEVER, device=device)
    scores[:, 0] = 0
    written = torch.full((count * beams, 1), START, device=device)
    finished: list[list[Hypothesis]] = [[] for _ in source]

    for step in range(limit + 1):
        prediction, state = network.decode(written[:, -1:], state)
        following = prediction.of_all(state.source).view(count, beams, -1)
        totals = following + barred[:, None] + scores[..., None]
        ends = totals[:, :, END].tolist()
        totals[:, :, END] = _NEVER
        scores, chosen = totals.flatten(1).topk(beams)
        prefixes = written.view(count, beams, -1)[:, :, 1:].tolist()
        for row, (kept, going_on) in enumerate(zip(finished, scores.tolist(), strict=True)):
            # An output ends only where ending would have earned it a place in the beam.
            floor = going_on[-1] if step < limit else _NEVER
            pairs = zip(prefixes[row], ends[row], strict=True)
            kept += [(prefix, score) for prefix, score in pairs if prefix and score > floor]
            if len(kept) >= beams and max(score for _, score in kept) >= going_on[0]:
                scores[row] = _NEVER
        if scores.isinf().all():
            break
        rows = origin * beams + (chosen // totals.shape[2]).flatten()
        written = torch.cat([written[rows], (chosen % totals.shape[2]).view(-1, 1)], 1)
        state = state.select(rows)
    return [sorted(kept, key=_mean, reverse=True)[:beams] for kept in finished]


def _mean(hypothesis: Hypothesis) -> float:
    ids, score = hypothesis
    return score / (len(ids) + 1)
