"""A few-shot chat model as a system to compare with: greedy and batched.

    python benchmarks/few_shot.py "The door is not open." ...

The instruction and examples are read once, and every batch starts from their attention cache.
"""

import copy
import sys
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

SMOLLM2 = "HuggingFaceTB/SmolLM2-1.7B-Instruct", "31b70e2e869a7173562077fd711b654946d38674"
GRANITE = "ibm-granite/granite-3.3-2b-instruct", "707f574c62054322f6b5b04b6d075f0a8f05e0f0"
INSTRUCTION = (
    "Rewrite the sentence so that it stays true but has no negation word "
    "(not, n't, never, no, nothing, nobody, none). Change as little as possible."
)
EXAMPLES = [
    ("The seller didn't ship the right parts.", "The seller shipped the wrong parts."),
    ("Not all of the cabins have heating.", "Some of the cabins lack heating."),
    ("My aunt never married.", "My aunt remained single."),
    ("Do not leave the gate open at night.", "Keep the gate closed at night."),
    ("Guests do not have to book a table.", "Booking a table is optional for guests."),
]
_BATCH = 25
#: How many tokens longer than its sentence an answer may be.
_GROWTH = 12


def rewrite(sentences: Sequence[str], peer: tuple[str, str] = SMOLLM2) -> Iterator[tuple[str, str]]:
    """Load a model and read the examples. The result yields each sentence with its answer."""
    (name, revision), gpu = peer, torch.cuda.is_available()
    fast = gpu or torch.cpu.get_capabilities().get("avx512_bf16")
    tokenizer = AutoTokenizer.from_pretrained(name, revision=revision)
    model = AutoModelForCausalLM.from_pretrained(
        name, revision=revision, dtype=torch.bfloat16 if fast else torch.float32
    ).to("cuda" if gpu else "cpu")
    turns = [{"role": "system", "content": INSTRUCTION}]
    for question, answer in EXAMPLES:
        turns += [{"role": "user", "content": question}, {"role": "assistant", "content": answer}]

    def prompt(sentence: str) -> list[int]:
        chat = [*turns, {"role": "user", "content": sentence}]
        text = tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False)
        return tokenizer.encode(text, add_special_tokens=False)

    pairs = zip(prompt("A"), prompt("B"), strict=True)
    shared = next(at for at, (one, other) in enumerate(pairs) if one != other)
    cache = read_prefix(model, prompt("A")[:shared])
    stops = {tokenizer.eos_token_id, *tokenizer.encode("\n", add_special_tokens=False)}
    suffixes = {sentence: prompt(sentence.strip())[shared:] for sentence in sentences}
    ordered = sorted(suffixes, key=lambda sentence: len(suffixes[sentence]))
    batches = (ordered[start : start + _BATCH] for start in range(0, len(ordered), _BATCH))
    return (
        (sentence, tokenizer.decode(answer, skip_special_tokens=True).strip())
        for batch in batches
        for sentence, answer in zip(
            batch, continue_greedily(model, cache, [suffixes[s] for s in batch], stops), strict=True
        )
    )


@torch.inference_mode()
def read_prefix(model: Any, prefix: list[int]) -> Any:
    """Return the attention cache of the tokens that all prompts start with."""
    return model(torch.tensor([prefix], device=model.device), logits_to_keep=1).cache


@torch.inference_mode()
def continue_greedily(
    model: Any, prefix: Any, suffixes: Sequence[list[int]], stops: Collection[int]
) -> list[list[int]]:
    """Return what follows the cached prefix and each suffix. A finished row leaves the batch."""
    cache, longest = copy.deepcopy(prefix), max(map(len, suffixes))
    cache.batch_repeat_interleave(len(suffixes))
    # Padding stands between prefix and suffix, masked and skipped by the positions.
    ids = torch.tensor([[0] * (longest - len(each)) + each for each in suffixes])
    known = [1] * prefix.get_seq_length()
    mask = torch.tensor(
        [known + [0] * (longest - len(each)) + [1] * len(each) for each in suffixes]
    )
    ids, mask = ids.to(model.device), mask.to(model.device)
    answers: list[list[int]] = [[] for _ in suffixes]
    rows = list(range(len(suffixes)))
    while rows:
        positions = mask.cumsum(1)[:, -ids.shape[1] :] - 1
        logits = model(
            ids,
            attention_mask=mask,
            position_ids=positions,
            cache=cache,
            logits_to_keep=1,
        ).logits
        ids, going_on = logits.argmax(2), []
        for at, (row, token) in enumerate(zip(rows, ids[:, 0].tolist(), strict=True)):
            if token not in stops:
                answers[row].append(token)
                if len(answers[row]) < len(suffixes[row]) + _GROWTH:
                    going_on.append(at)
        if going_on and len(going_on) < len(rows):
            cache.batch_select_indices(torch.tensor(going_on, device=model.device))
        rows, ids = [rows[at] for at in going_on], ids[going_on]
        mask = torch.nn.functional.pad(mask[going_on], (0, 1), value=1)
    return answers


if __name__ == "__main__":
    for pair in rewrite(sys.argv[1:]):
        print(*pair, sep="\t")
