"""One seeded, resumable optimisation loop for all three networks.

A run is a sequence of rounds. A round's batches depend on its number alone, so a checkpoint
needs only the weights, the optimiser's state and that number.
"""

import json
import os
import sys
import time
from collections import Counter
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn

WORKERS = 2
"""Batches in a step. Each has a thread, which on a CPU beats two threads in every product."""
CHECKPOINT_SECONDS = 120
WARM_UP = 0.03

Batch = TypeVar("Batch")


@dataclass
class Progress:
    rounds: int = 0
    examples: int = 0
    seconds: float = 0.0
    dropped: Counter[str] = field(default_factory=Counter)
    averaged: int = 0
    """How many rounds' weights are in the mean."""


@dataclass(frozen=True)
class Round(Generic[Batch]):
    batches: Sequence[tuple[Batch, int]]
    """Each with its number of examples."""
    drawn: int
    dropped: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Stage(Generic[Batch]):
    name: str
    model: nn.Module
    rates: Callable[[str], float]
    """The peak learning rate, by a parameter's name."""
    round: Callable[[int], Round[Batch]]
    loss: Callable[[Batch], Tensor]
    """Summed over the batch's examples."""
    examples: int
    minutes: float | None = None
    device: str = "cpu"
    half_precision: bool = True
    averaged: float = 0.0
    """The weights that it ends with are the mean of those after each round in this last share."""


def workers() -> ThreadPoolExecutor:
    """The pool for `fit`. It also sets the process up to share the cores between the workers."""
    torch.set_num_threads(max(1, (os.cpu_count() or 1) // WORKERS))
    torch.set_flush_denormal(True)
    sys.setswitchinterval(2e-4)  # torch waits for the GIL after every operation
    return ThreadPoolExecutor(WORKERS, initializer=torch.set_flush_denormal, initargs=(True,))


def fit(
    stage: Stage[Batch], folder: Path, pool: Executor, report: Callable[[str], None]
) -> Progress:
    model = stage.model.to(stage.device).train()
    optimiser = _optimiser(stage)
    checkpoint = folder / f"{stage.name}.safetensors"
    mean: dict[str, Tensor] = {}
    progress = _load(checkpoint, model, optimiser, mean) if checkpoint.exists() else Progress()
    saved_at = time.monotonic()
    started = saved_at - progress.seconds
    half = stage.half_precision and _has_bfloat16(stage.device)

    def done(examples: float) -> float:
        minutes = (time.monotonic() - started) / 60
        return max(examples / stage.examples, minutes / stage.minutes if stage.minutes else 0)

    def learn(batch: Batch, examples: int) -> float:
        with torch.autocast(stage.device.partition(":")[0], torch.bfloat16, enabled=half):
            loss = stage.loss(batch)
        (loss / examples).backward()
        return loss.item()

    rounds = _prepared_ahead(stage, progress.rounds)
    while done(progress.examples) < 1:
        current = next(rounds)
        total = 0.0
        for first in range(0, len(current.batches), WORKERS):
            batches, sizes = zip(*current.batches[first : first + WORKERS], strict=True)
            share = (first + len(batches) / 2) / len(current.batches)
            _schedule(optimiser, done(progress.examples + current.drawn * share))
            total += sum(pool.map(learn, batches, [sum(sizes)] * len(batches)))
            nn.utils.clip_grad_norm_(model.parameters(), 1.0, foreach=True)
            optimiser.step()
            optimiser.zero_grad()
        progress.rounds += 1
        progress.examples += current.drawn
        progress.dropped += current.dropped
        progress.seconds = time.monotonic() - started
        if stage.averaged and done(progress.examples) > 1 - stage.averaged:
            progress.averaged += 1
            for name, weights in model.state_dict().items():
                mean[name] = mean.get(name, weights).lerp(weights, 1 / progress.averaged)
        taught = max(sum(size for _, size in current.batches), 1)
        report(
            f"{stage.name}: {min(done(progress.examples), 1):.0%}, {progress.examples:,} examples, "
            f"loss {total / taught:.3f}, {progress.seconds / 60:.1f} min"
        )
        if time.monotonic() - saved_at > CHECKPOINT_SECONDS:
            _save(checkpoint, model, optimiser, progress, mean)
            saved_at = time.monotonic()
    rounds.close()
    _save(checkpoint, model, optimiser, progress, mean)
    model.load_state_dict(mean or model.state_dict())
    model.cpu().eval()
    return progress


def _prepared_ahead(stage: Stage[Batch], first: int) -> Generator[Round[Batch], None, None]:
    """Building inputs is mostly Python, and can go on while torch learns from the last round."""
    with ThreadPoolExecutor(1) as background:
        coming = background.submit(stage.round, first)
        for number in count(first + 1):
            current, coming = coming.result(), background.submit(stage.round, number)
            yield current


def _has_bfloat16(device: str) -> bool:
    if device.startswith("cuda"):
        return bool(torch.cuda.is_bf16_supported())
    return bool(torch.cpu._is_avx512_bf16_supported())


def _optimiser(stage: Stage[Batch]) -> torch.optim.AdamW:
    groups: dict[tuple[float, bool], list[Tensor]] = {}
    for name, parameter in stage.model.named_parameters():
        if parameter.requires_grad:
            groups.setdefault((stage.rates(name), parameter.ndim > 1), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak": rate, "weight_decay": 0.02 * decays}
            for (rate, decays), parameters in groups.items()
        ],
        betas=(0.9, 0.98),
        fused=True,
    )


def _schedule(optimiser: torch.optim.AdamW, done: float) -> None:
    """Warm up, hold, then fall to nothing over the last two thirds."""
    for group in optimiser.param_groups:
        group["lr"] = group["peak"] * max(0.0, min(done / WARM_UP, 1.0, 1.5 * (1 - done)))


def _save(
    path: Path,
    model: nn.Module,
    optimiser: torch.optim.AdamW,
    progress: Progress,
    mean: dict[str, Tensor],
) -> None:
    tensors = {f"model.{name}": tensor for name, tensor in model.state_dict().items()}
    tensors |= {f"mean.{name}": tensor for name, tensor in mean.items()}
    for number, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}.{name}": tensor for name, tensor in state.items()}
    facts = asdict(progress) | {"dropped": dict(progress.dropped)}
    partial = path.with_suffix(".partial")
    save_file(tensors, partial, metadata={"progress": json.dumps(facts)})
    os.replace(partial, path)


def _load(
    path: Path, model: nn.Module, optimiser: torch.optim.AdamW, mean: dict[str, Tensor]
) -> Progress:
    parts: dict[str, dict[str, Any]] = {}
    with safe_open(path, "pt") as file:
        facts = json.loads(file.metadata()["progress"])
        for key in file.keys():  # noqa: SIM118 (a safetensors file is not iterable)
            owner, _, name = key.partition(".")
            parts.setdefault(owner, {})[name] = file.get_tensor(key).clone()
    model.load_state_dict(parts.pop("model"))
    device = next(model.parameters()).device
    mean |= {name: tensor.to(device) for name, tensor in parts.pop("mean", {}).items()}
    state = {int(number): tensors for number, tensors in parts.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return Progress(**facts | {"dropped": Counter(facts["dropped"])})
