"""An adapter under PyTorch, which writes and judges thousands of candidates at once on a GPU."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path

import torch
from peft import PeftModel

from unnegate.generator.model import Output
from unnegate.generator.prompts import Prompts
from unnegate.training.generator import load_base, load_pieces
from unnegate.training.objective import Encoded, source_ids, token_scores

BATCH_TOKENS, ANSWER_TOKENS = 60_000, 28


class TorchNetwork:
    """Stands in for `unnegate.generator.runtime.Runtime`, less the hints."""

    def __init__(self, base: str, adapter: Path) -> None:
        self.pieces = load_pieces(base)
        self.model = PeftModel.from_pretrained(load_base(base), adapter).merge_and_unload().eval()
        (self.stop,) = self.pieces.encode(Prompts.stop)

    @torch.inference_mode()
    def search(self, prompts: Sequence[str], beams: int) -> list[list[Output]]:
        found: list[list[Output]] = [[] for _ in prompts]
        for places, sources in self._batches(prompts, BATCH_TOKENS // beams):
            ids = torch.tensor(sources, device=self.model.device)
            result = self.model.generate(
                input_ids=ids,
                attention_mask=torch.ones_like(ids),
                num_beams=beams,
                num_return_sequences=beams,
                length_penalty=0.0,
                max_new_tokens=ANSWER_TOKENS,
                decoder_start_token_id=0,
                eos_token_id=self.stop,
                pad_token_id=0,
                output_scores=True,
                return_dict_in_generate=True,
            )
            pairs = zip(result.sequences.tolist(), result.sequences_scores.tolist(), strict=True)
            for row, (tokens, score) in enumerate(pairs):
                if self.stop in tokens:
                    words = [t for t in tokens[1 : tokens.index(self.stop)] if t < len(self.pieces)]
                    found[places[row // beams]].append(Output(self.pieces.decode(words), score))
        return found

    @torch.inference_mode()
    def score(self, prompts: Sequence[str], answers: Sequence[str]) -> list[list[float]]:
        scores: list[list[float]] = [[] for _ in prompts]
        for places, sources in self._batches(prompts, BATCH_TOKENS // 4):
            targets = [self.pieces.encode(answers[at], add_eos=True) for at in places]
            batch = [Encoded(s, [0, *t[:-1]], t, "") for s, t in zip(sources, targets, strict=True)]
            rows = token_scores(self.model, batch).tolist()
            for at, target, row in zip(places, targets, rows, strict=True):
                scores[at] = row[: len(target)]
        return scores

    def _batches(self, prompts: Sequence[str], tokens: int) -> Iterator[tuple[list, list]]:
        sources = [source_ids(prompt, self.pieces) for prompt in prompts]
        order = sorted(range(len(sources)), key=lambda at: len(sources[at]))
        for length, group in groupby(order, lambda at: len(sources[at])):
            alike, size = list(group), tokens // length
            for places in (alike[start : start + size] for start in range(0, len(alike), size)):
                yield places, [sources[at] for at in places]
