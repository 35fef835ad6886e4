"""The speed and memory of `interpret`, beside the same model under transformers and beside SmolLM2.

    python benchmarks/generator.py [--sentences 96]

Each system runs in a process of its own on the everyday test sentences; loading is not timed.
"""

import argparse
import resource
import subprocess
import sys
import time
from pathlib import Path

from unnegate import Unnegator
from unnegate.formats.jsonl import read_objects
from unnegate.generator.adapter import BASE_MODEL, BASE_REVISION, PACKAGED

SYSTEMS = ("unnegate", "transformers-float32", "transformers-bfloat16", "smollm2")
_BATCH = 32


class Reference:
    """The packaged adapter under transformers and peft, merged, with the product's search."""

    def __init__(self, dtype):
        import torch
        from peft import PeftModel
        from transformers import AutoTokenizer, T5ForConditionalGeneration

        torch.set_grad_enabled(False)
        self.tokenizer = AutoTokenizer.from_pretrained(BASE_MODEL, revision=BASE_REVISION)
        base = T5ForConditionalGeneration.from_pretrained(BASE_MODEL, revision=BASE_REVISION)
        self.model = PeftModel.from_pretrained(base, PACKAGED).merge_and_unload()
        self.model.to(getattr(torch, dtype)).eval()

    def search(self, prompts, beams):
        found = []
        for batch in self._batches(prompts):
            result = self.model.generate(
                **batch,
                num_beams=beams,
                num_return_sequences=beams,
                length_penalty=0.0,
                early_stopping=True,
                max_new_tokens=56,
                output_scores=True,
                return_dict_in_generate=True,
            )
            texts = self.tokenizer.batch_decode(result.sequences, skip_special_tokens=True)
            found += zip(texts, result.sequences_scores.tolist(), strict=True)
        return [found[start : start + beams] for start in range(0, len(found), beams)]

    def score(self, prompts, answers):
        scores = []
        for batch, target in zip(self._batches(prompts), self._batches(answers), strict=True):
            logits = self.model(**batch, labels=target.input_ids).logits.float().log_softmax(-1)
            rows = logits.gather(-1, target.input_ids[..., None])[..., 0]
            pairs = zip(rows, target.attention_mask.bool(), strict=True)
            scores += (row[mask].tolist() for row, mask in pairs)
        return scores

    def _batches(self, texts):
        for start in range(0, len(texts), _BATCH):
            batch = list(texts[start : start + _BATCH])
            yield self.tokenizer(batch, padding=True, return_tensors="pt")


def seconds(system, sentences):
    if system == "smollm2":
        from few_shot import rewrite

        # Its first answer comes after loading and one batch; the time per batch follows from there.
        answers = rewrite(sentences)
        times = [time.perf_counter() for _ in answers]
        later = [each for each in times if each - times[0] > 0.1]
        return (later[-1] - times[0]) / len(later) * len(sentences)
    unnegator = Unnegator()
    if system != "unnegate":
        unnegator.interpreter.model = Reference(system.partition("-")[2])
    unnegator.interpret("It is not warm yet.")
    began = time.perf_counter()
    list(unnegator.pipe(sentences))
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--sentences", type=int, default=96, help="more than 25")
    parser.add_argument("--only", choices=SYSTEMS)
    options = parser.parse_args()
    if not options.only:
        for system in SYSTEMS:
            subprocess.run([sys.executable, *sys.argv, "--only", system], check=True)
        return
    rows = read_objects(Path(__file__).with_name("quality") / "everyday.jsonl")
    sentences = [row["text"] for row in rows][: options.sentences]
    speed = len(sentences) / seconds(options.only, sentences)
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{options.only:<22} {speed:6.2f} sentences a second, peak {memory:,.0f} MB")


if __name__ == "__main__":
    main()
