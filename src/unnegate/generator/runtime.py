"""Running a converted model: strings in, strings and log-probabilities out."""

import math
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import ctranslate2
from sentencepiece import SentencePieceProcessor

from unnegate.errors import InputError, ModelError
from unnegate.generator.base import VOCABULARY
from unnegate.generator.model import Output
from unnegate.generator.prompts import HINTS, YES, Prompts
from unnegate.runner import available_cores

T = TypeVar("T")
Pieces = list[str]
_END, _FILLER = "</s>", "<pad>"
#: The most prompt tokens in a batch, beams counted. Each holds 200 kB while it is decoded.
_BATCH_TOKENS = 1024
_ANSWER_TOKENS = 64


class Runtime:
    """A sequence-to-sequence model under CTranslate2.

    Only prompts of one length share a batch, so a result never depends on its neighbours.
    """

    def __init__(
        self, folder: Path, prompts: Prompts, device: str = "cpu", threads: int | None = None
    ) -> None:
        if device not in ("cpu", "cuda"):
            raise InputError(f"unknown device {device!r}: choose cpu or cuda")
        if device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise ModelError("no CUDA GPU was found: use the device cpu")
        try:
            self._pieces = SentencePieceProcessor(model_proto=(folder / VOCABULARY).read_bytes())
            self._model = _load(folder, device, threads or min(available_cores(), 8))
        except (OSError, RuntimeError, ValueError, MemoryError) as error:
            raise ModelError(
                f"cannot load {folder}: {error}; 'unnegate models clear' discards a damaged copy"
            ) from error
        weakref.finalize(self, _drain, self._model)
        self._padded_length = prompts.padded_length
        self._stop, self._yes = (self._split(word) for word in (prompts.stop, YES))
        self._ends = [*self._stop, _END]
        if device == "cuda":
            self._try_gpu()

    def search(self, prompts: Sequence[str], beams: int) -> list[list[Output]]:
        """Return each prompt's finished answers, likeliest first. One beam also gives hints."""
        sources = [self._source(prompt) for prompt in prompts]

        def run(places: list[int]) -> list[list[Output]]:
            batch = [sources[at] for at in places]
            return self._greedy(batch) if beams == 1 else self._widely(batch, beams)

        return _batched([(len(source) * beams, 0) for source in sources], run)

    def score(self, prompts: Sequence[str], answers: Sequence[str]) -> list[list[float]]:
        """Return the log-probability of each token of each answer, and last of its end."""
        sources, targets = list(map(self._source, prompts)), list(map(self._split, answers))

        def run(places: list[int]) -> list[list[float]]:
            batch = ([side[at] for at in places] for side in (sources, targets))
            return [result.log_probs for result in self._model.score_batch(*batch)]

        return _batched([(len(s), len(t)) for s, t in zip(sources, targets, strict=True)], run)

    def _greedy(self, sources: list[Pieces]) -> list[list[Output]]:
        written: list[list[tuple[str, float]]] = [[] for _ in sources]
        hints: dict[int, list[float]] = {}
        ends, yes = self._ends, self._yes  # the model's thread must not be the last to hold self

        def take(step: Any) -> bool:
            if step.batch_id not in hints:
                written[step.batch_id].append((step.token, step.log_prob))
                if step.token in ends:
                    hints[step.batch_id] = []
                return False
            chance = math.exp(step.log_prob)
            hints[step.batch_id].append(chance if step.token in yes else 1 - chance)
            return len(hints[step.batch_id]) == len(HINTS)

        self._translate(sources, beam_size=1, callback=take)
        return [
            [Output(self._join([s for s, _ in steps]), sum(p for _, p in steps), hints[at])]
            if at in hints
            else []
            for at, steps in enumerate(written)
        ]

    def _widely(self, sources: list[Pieces], beams: int) -> list[list[Output]]:
        results = self._translate(
            sources, beam_size=beams, num_hypotheses=beams, end_token=self._ends
        )
        return [
            [
                Output(self._join(answer), score)
                for answer, score in zip(result.hypotheses, result.scores, strict=True)
                if answer[-1] in self._ends
            ]
            for result in results
        ]

    def _translate(self, sources: list[Pieces], **options: Any) -> Any:
        return self._model.translate_batch(
            sources,
            length_penalty=0,
            return_scores=True,
            return_end_token=True,
            disable_unk=True,
            max_decoding_length=_ANSWER_TOKENS,
            **options,
        )

    def _try_gpu(self) -> None:
        """CTranslate2 looks for CUDA's libraries only at its first batch."""
        try:
            self.score([YES], [YES])
        except RuntimeError as error:
            raise ModelError(
                f"cannot run on the GPU: {error}; install CUDA 12's cuBLAS, or use the device cpu"
            ) from error

    def _source(self, prompt: str) -> Pieces:
        pieces = [*self._split(prompt), _END]
        return pieces + [_FILLER] * (self._padded_length(len(pieces)) - len(pieces))

    def _split(self, text: str) -> Pieces:
        return self._pieces.encode(text, out_type=str)

    def _join(self, answer: Pieces) -> str:
        return self._pieces.decode(answer[:-1])


def _load(folder: Path, device: str, threads: int) -> Any:
    """Load a model in a thread that then ends, and takes its OpenMP team with it.

    GNU OpenMP counts an idle team too. With more threads than cores, it puts the model's team to
    sleep after each of a step's many small operations, which nearly halves the speed.
    """
    with ThreadPoolExecutor(1) as loader:
        loading = loader.submit(ctranslate2.Translator, str(folder), device, intra_threads=threads)
    return loading.result()


def _drain(model: Any) -> None:
    """Wait until the model's thread has let go of its last batch.

    It needs Python to drop a callback, and aborts the process if Python is shutting down by then.
    """
    while model.num_active_batches:
        time.sleep(0.001)


def _batched(shapes: Sequence[tuple[int, int]], run: Callable[[list[int]], list[T]]) -> list[T]:
    """Run the places of equal shape together. A shape starts with its size in tokens."""
    groups = defaultdict(list)
    for at, shape in enumerate(shapes):
        groups[shape].append(at)
    results: dict[int, T] = {}
    for (tokens, _), places in groups.items():
        count = min(len(places), math.ceil(len(places) * tokens / _BATCH_TOKENS))
        for batch in (places[part::count] for part in range(count)):
            results.update(zip(batch, run(batch), strict=True))
    return [results[at] for at in range(len(shapes))]
