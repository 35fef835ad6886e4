"""Fine-tuning the LoRA adapter that writes and judges interpretations."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from sentencepiece import SentencePieceProcessor
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from transformers import T5ForConditionalGeneration
from transformers.utils import cached_file
from transformers.utils.logging import disable_progress_bar, set_verbosity_error

from unnegate.errors import InputError
from unnegate.formats.output import write_file
from unnegate.formats.targets import check_absent
from unnegate.generator.adapter import CARD, CONFIG, WEIGHTS, base_of, write_card
from unnegate.generator.base import BASE_MODEL, VOCABULARY, pinned_revision
from unnegate.models.cache import download_error
from unnegate.training.examples import Example
from unnegate.training.objective import batches, encode, loss

_CHECKPOINT = "checkpoint.safetensors"
_WARMUP_STEPS = 30
_RANK, _ALPHA = 16, 32
_LINEAR_LAYERS = ["q", "k", "v", "o", "wi_0", "wi_1", "wo"]


@dataclass(frozen=True)
class Training:
    """Everything besides the examples that decides the trained weights."""

    epochs: int = 1
    learning_rate: float = 5e-4
    batch_size: int = 16
    seed: int = 0
    base: str | None = None
    """The default is the base of ``start_from``, or else Flan-T5-large."""
    start_from: str | None = None
    """The folder of an adapter to go on from."""
    frozen_layers: int = 0
    """How many of the encoder's first layers stay as they are, which saves time."""


def train_generator(
    examples: Sequence[Example],
    folder: Path,
    settings: Training,
    report: Callable[[int, int, float], None] = lambda step, steps, loss: None,
    finish: Callable[[], object] = lambda: None,
    checkpoint_steps: int = 50,
) -> None:
    """Train an adapter into a folder, resuming from the checkpoint there if there is one.

    ``finish`` runs once the weights are written, and again on resuming if it was interrupted.
    """
    if not examples:
        raise InputError("the corpus has no training sentence with an interpretation")
    if (folder / WEIGHTS).exists() and not (folder / _CHECKPOINT).exists():
        raise InputError(f"{folder} already holds a trained adapter: choose another folder")
    if not (folder / _CHECKPOINT).exists():
        check_absent(folder, [CARD, CONFIG])
    start = Path(settings.start_from) if settings.start_from else None
    if start and not (start / WEIGHTS).is_file():
        raise InputError(f"{start} holds no adapter to start from")
    torch.manual_seed(settings.seed)
    base = settings.base or (base_of(start) if start else BASE_MODEL)
    model = _adapted(load_base(base), base, start)
    model.get_encoder().block[: settings.frozen_layers].requires_grad_(False)
    encoded = encode(examples, load_pieces(base))
    steps = batches(encoded, settings.batch_size, settings.epochs, settings.seed)

    # The model computes in bfloat16 where it can, but small updates need float32 to add up.
    working = [each for each in model.parameters() if each.requires_grad]
    shared = parameters_to_vector(working).detach()
    vector_to_parameters(shared, working)
    master = shared.to(torch.float32, copy=True)
    optimizer = torch.optim.AdamW([master], weight_decay=0.01, fused=True)
    signature = digest([asdict(settings), examples])
    folder.mkdir(parents=True, exist_ok=True)

    for step in range(_resume(folder / _CHECKPOINT, signature, master, optimizer), len(steps)):
        shared.copy_(master)
        # A short batch counts for less, as each example should count the same.
        cost = loss(model, steps[step]) / settings.batch_size
        master.grad = parameters_to_vector(torch.autograd.grad(cost, working)).float()
        torch.nn.utils.clip_grad_norm_(master, 5.0)
        share = min((step + 1) / _WARMUP_STEPS, 1 - step / len(steps))
        optimizer.param_groups[0]["lr"] = settings.learning_rate * share
        optimizer.step()
        if (step + 1) % checkpoint_steps == 0 or step + 1 == len(steps):
            state = {"weights": master, **optimizer.state[master]}
            _write(folder / _CHECKPOINT, state, signature=signature, step=str(step + 1))
        report(step + 1, len(steps), cost.item())

    vector_to_parameters(master, working)
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    model.peft_config["default"].save_pretrained(folder)
    _write(folder / WEIGHTS, {name: each.half() for name, each in weights.items()})
    told = asdict(settings) | {"base": base, "start_from": start and start.name}
    write_card(folder, training=[told | {"examples": len(examples), "digest": digest(examples)}])
    finish()
    (folder / _CHECKPOINT).unlink()


def digest(value: Any) -> str:
    """Return the SHA-256 of a value's JSON."""
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def load_base(base: str) -> Any:
    """Load a Flan-T5 model onto the GPU if there is one, in bfloat16 where that is fast."""
    disable_progress_bar()
    set_verbosity_error()
    device = "cuda" if torch.cuda.is_available() else "cpu"
    fast = device == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16")
    try:
        return T5ForConditionalGeneration.from_pretrained(
            str(Path(base).resolve()) if Path(base).is_dir() else base,
            revision=pinned_revision(base),
            dtype=torch.bfloat16 if fast else torch.float32,
            dropout_rate=0.0,
            # On short sentences these two are faster than the defaults, and compute the same.
            attn_implementation="eager",
            dense_act_fn="gelu_pytorch_tanh",
        ).to(device)
    except OSError as error:
        raise download_error(base, error) from error


def load_pieces(base: str) -> SentencePieceProcessor:
    """Load a base model's tokenizer."""
    path = cached_file(base, VOCABULARY, revision=pinned_revision(base))
    return SentencePieceProcessor(model_proto=Path(path).read_bytes())


def _adapted(model: Any, base: str, start: Path | None) -> Any:
    if start:
        config = LoraConfig.from_pretrained(str(start))
        config.inference_mode = False
    else:
        config = LoraConfig(r=_RANK, lora_alpha=_ALPHA, target_modules=_LINEAR_LAYERS)
    config.revision, config.base_model_name_or_path = pinned_revision(base), None
    model = get_peft_model(model, config, autocast_adapter_dtype=False)
    if start:
        try:
            loaded = set_peft_model_state_dict(model, load_file(start / WEIGHTS))
        except (RuntimeError, SafetensorError) as error:
            raise InputError(f"{start} does not fit {base}") from error
        if loaded.unexpected_keys:
            raise InputError(f"{start} does not fit {base}")
    return model.train()


def _write(path: Path, tensors: dict[str, torch.Tensor], **metadata: str) -> None:
    write_file(path, save(tensors, metadata or None))


def _resume(path: Path, signature: str, master: torch.Tensor, optimizer: Any) -> int:
    if not path.exists():
        return 0
    with safe_open(path, "pt") as saved:
        if saved.metadata()["signature"] != signature:
            raise InputError(
                f"{path} comes from other data or settings: delete it or choose another folder"
            )
        master.copy_(saved.get_tensor("weights"))
        optimizer.state[master] = {
            part: saved.get_tensor(part).to(master.device, copy=True)
            for part in ("step", "exp_avg", "exp_avg_sq")
        }
        return int(saved.metadata()["step"])
