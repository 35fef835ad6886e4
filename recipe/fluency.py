"""How much less a small language model expects a rewrite than its sentence.

A rewrite that the verifier trusts and this model stumbles over is likely to be a mistake that
the verifier can learn from, so such rewrites are picked for rating.
"""

from collections.abc import Iterable, Sequence

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

MODEL, BATCH = "HuggingFaceTB/SmolLM2-135M-Instruct", 32


def changes_in_fluency(pairs: Sequence[tuple[str, str]]) -> list[float]:
    """Return each rewrite's log-probability less its sentence's."""
    scores = _log_probabilities({text for pair in pairs for text in pair})
    return [scores[rewrite] - scores[sentence] for sentence, rewrite in pairs]


@torch.inference_mode()
def _log_probabilities(texts: Iterable[str]) -> dict[str, float]:
    tokenizer = AutoTokenizer.from_pretrained(MODEL, padding_side="right")
    model = AutoModelForCausalLM.from_pretrained(MODEL, dtype=torch.float32)
    ordered, scores = sorted(texts, key=len), {}
    for start in range(0, len(ordered), BATCH):
        batch = ordered[start : start + BATCH]
        tokens = tokenizer([f"\n{text}" for text in batch], padding=True, return_tensors="pt")
        logits = model(**tokens).logits[:, :-1]
        wanted = logits.gather(-1, tokens.input_ids[:, 1:, None])[..., 0] - logits.logsumexp(-1)
        scores.update(
            zip(batch, (wanted * tokens.attention_mask[:, 1:]).sum(1).tolist(), strict=True)
        )
    return scores
