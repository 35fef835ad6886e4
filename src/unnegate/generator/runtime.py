"""Running a converted model: strings in, strings and log-probabilities out."""

import math
import time
import weakref
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from pathlib import Path
from typing import Any, NamedTuple

from unnegate.errors import InputError, ModelError
from unnegate.generator.base import VOCABULARY
from unnegate.generator.model import Output
from unnegate.generator.prompts import HINTS, YES, Prompts
from unnegate.models.openmp import brief_spins
from unnegate.runner import available_cores

with brief_spins():
    import ctranslate2
    from sentencepiece import SentencePieceProcessor

Pieces = list[str]
_END, _FILLER = "</s>", "<pad>"
#: The most tokens in a batch, read or written. Each holds 200 kB while the batch is decoded.
_BATCH_TOKENS = 1536
_USUAL_ANSWER_TOKENS, _ANSWER_TOKENS = 24, 64
#: Prompts up to each of these lengths are searched together. A step of a search reads all the
#: decoder's weights, which takes as long for one prompt as for ten.
_WIDTHS = (64, 112)


class Shape(NamedTuple):
    """What the rows of a batch have in common. With no ``beams``, given answers are scored."""

    width: int
    beams: int = 0
    answer: int = 0

    @property
    def room(self) -> int:
        """How many rows a batch holds."""
        return max(1, _BATCH_TOKENS // (self.width + self.beams * _USUAL_ANSWER_TOKENS))


Dispatch = Callable[[Shape, list[Any]], list[Any]]


class Runtime:
    """A sequence-to-sequence model under CTranslate2.

    A batch's width sets the order of its sums, and int8 arithmetic turns that into different
    answers. So a prompt always runs at one width, and its result never depends on its neighbours.
    """

    _dispatch: Dispatch | None = None

    def __init__(
        self, folder: Path, prompts: Prompts, device: str = "cpu", threads: int | None = None
    ) -> None:
        if device not in ("cpu", "cuda"):
            raise InputError(f"unknown device {device!r}: choose cpu or cuda")
        if device == "cuda" and not ctranslate2.get_cuda_device_count():
            raise ModelError("no CUDA GPU was found: use the device cpu")
        try:
            self._pieces = SentencePieceProcessor(model_proto=(folder / VOCABULARY).read_bytes())
            self._model = ctranslate2.Translator(
                str(folder), device, intra_threads=threads or min(available_cores(), 8)
            )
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
        sources = list(map(self._source, prompts))
        return self._by_shape([Shape(_width(len(source)), beams) for source in sources], sources)

    def score(self, prompts: Sequence[str], answers: Sequence[str]) -> list[list[float]]:
        """Return the log-probability of each token of each answer, and last of its end."""
        pairs = list(zip(map(self._source, prompts), map(self._split, answers), strict=True))
        return self._by_shape([Shape(len(s), answer=len(t)) for s, t in pairs], pairs)

    def through(self, dispatch: Dispatch) -> "Runtime":
        """Return a runtime that leaves it to ``dispatch`` to ``run`` its rows, among others'."""
        borrowed = copy(self)
        borrowed._dispatch = dispatch
        return borrowed

    def run(self, shape: Shape, rows: list[Any]) -> list[Any]:
        """Return the result of each row, working in as few batches as will hold them."""
        count, results = math.ceil(len(rows) / shape.room), [None] * len(rows)
        for part in range(count):
            results[part::count] = self._batch(shape, rows[part::count])
        return results

    def _by_shape(self, shapes: list[Shape], rows: list[Any]) -> list[Any]:
        groups = defaultdict(list)
        for shape, row in zip(shapes, rows, strict=True):
            groups[shape].append(row)
        run = self._dispatch or self.run
        results = {shape: iter(run(shape, group)) for shape, group in groups.items()}
        return [next(results[shape]) for shape in shapes]

    def _batch(self, shape: Shape, rows: list[Any]) -> list[Any]:
        if not shape.beams:
            sources, targets = map(list, zip(*rows, strict=True))
            return [result.log_probs for result in self._model.score_batch(sources, targets)]
        # CTranslate2 makes a batch as wide as its longest row, so a spare one may be needed.
        spare = []
        if max(map(len, rows)) < shape.width:
            spare = [_filled(min(rows, key=len), shape.width)]
        if shape.beams == 1:
            return self._greedy(rows, spare)
        return self._widely(rows + spare, shape.beams)[: len(rows)]

    def _greedy(self, sources: list[Pieces], spare: list[Pieces]) -> list[list[Output]]:
        written: list[list[tuple[str, float]]] = [[] for _ in sources]
        hints: dict[int, list[float]] = {}
        ends, yes = self._ends, self._yes  # the model's thread must not be the last to hold self

        def take(step: Any) -> bool:
            if step.batch_id == len(written):
                return True
            if step.batch_id not in hints:
                written[step.batch_id].append((step.token, step.log_prob))
                if step.token in ends:
                    hints[step.batch_id] = []
                return False
            chance = math.exp(step.log_prob)
            hints[step.batch_id].append(chance if step.token in yes else 1 - chance)
            return len(hints[step.batch_id]) == len(HINTS)

        self._translate(sources + spare, beam_size=1, callback=take)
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
        return _filled(pieces, self._padded_length(len(pieces)))

    def _split(self, text: str) -> Pieces:
        return self._pieces.encode(text, out_type=str)

    def _join(self, answer: Pieces) -> str:
        return self._pieces.decode(answer[:-1])


def _drain(model: Any) -> None:
    """Wait until the model's thread has let go of its last batch.

    It needs Python to drop a callback, and aborts the process if Python is shutting down by then.
    """
    while model.num_active_batches:
        time.sleep(0.001)


def _width(length: int) -> int:
    return next((width for width in _WIDTHS if length <= width), length)


def _filled(pieces: Pieces, length: int) -> Pieces:
    return pieces + [_FILLER] * (length - len(pieces))
