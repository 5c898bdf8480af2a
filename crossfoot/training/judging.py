"""Fits the judge, on questions that no network was trained on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
import torch

from crossfoot.datasets.example import Example
from crossfoot.document.model import Document
from crossfoot.evaluation.calibration import threshold_for
from crossfoot.evaluation.wtq import matches
from crossfoot.executor.claims import last_place
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.pipeline.decision import Hearing
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.features import Features
from crossfoot.pipeline.hearing import hear
from crossfoot.pipeline.judge import Judge
from crossfoot.pipeline.model import Model
from crossfoot.pipeline.readings import result_of
from crossfoot.question.frame import Frame
from crossfoot.training.corpus import AUTHORED

PRECISIONS = {AUTHORED[0]: 0.98, "records": 0.97, "wtq": 0.85}
"""The default threshold is the lowest that gives all of these, with a standard error to spare.

On filings it goes by the authored questions. Generated ones are made to be far harder than
people's, and their labels are less sure.
"""
BRIEF = "filings, heard briefly"
BRIEF_PRECISION = 0.985
"""Of the first judge, on authored and generated questions: what a full hearing gives on them."""
UNITS = 12
NETWORKS = 5
"""Their scores are averaged, which steadies a fit on a few thousand questions."""
DECAY = 5
STEPS = 250
FOLDS = 3


@dataclass(frozen=True)
class Trial:
    source: str
    group: int
    """The same for the questions about one report, which are never split between folds."""
    features: Sequence[Features]
    right: Sequence[bool]
    barred: Sequence[bool]
    """For each reading: whether it is right, and whether there is an objection to it."""


def trials(
    model: Model,
    source: str,
    examples: Iterable[Example],
    hear: Callable[[Model, Document, Frame], Hearing | None] = hear,
) -> list[Trial]:
    found: list[Trial] = []
    groups: dict[object, int] = {}
    for example in examples:
        frame = model.reader.read(" ".join(example.question.split()), model.glossary)
        hearing = hear(model, example.document, frame)
        try:
            program, meant = example.program, example.frame or frame
            gold = executed(program, example.document, meant) if program else None
        except ProgramError:
            continue
        if hearing and (readings := hearing.readings):
            right = [gold is not None and is_right(each.trace, gold) for each in readings]
            if example.answers:
                right = [matches(example.answers, each.trace) for each in readings]
            barred = [bool(hearing.failure or each.review.objection) for each in readings]
            group = groups.setdefault(example.document.name or id(example.document), len(groups))
            found.append(Trial(source, group, hearing.features, right, barred))
    return found


def is_right(trace: Trace, gold: Trace) -> bool:
    if isinstance(gold.value, Fraction) and isinstance(trace.value, Fraction):
        ours, theirs = trace.value * (trace.scale or 1), gold.value * (gold.scale or 1)
        if gold.unit == "percent" and gold.steps[-1].operation == "lookup":
            # A ratio that was worked out is right if the report prints it rounded.
            unit = last_place(gold.steps[-1].operands[0], gold.steps) * (gold.scale or 1)
            if len(trace.sources) > 1 and 2 * abs(ours - theirs) <= unit:
                return True
        return ours == theirs or (trace.value == gold.value and not (trace.scale and gold.scale))
    return result_of(trace) == result_of(gold)


def fit_judge(
    tried: Sequence[Trial], seed: int = 0, precisions: Mapping[str, float] = PRECISIONS
) -> tuple[Judge, dict[str, list[tuple[float, bool]]]]:
    """Also, for each source, how its best readings fared under judges that had not seen them."""
    judged: dict[str, list[tuple[float, bool]]] = {}
    for fold in range(FOLDS):
        judge = _fitted([each for each in tried if each.group % FOLDS != fold], seed)
        for trial in (each for each in tried if each.group % FOLDS == fold):
            confidences = judge.confidences(trial.features)
            best = int(np.argmax(confidences))
            if not trial.barred[best]:
                judged.setdefault(trial.source, []).append((confidences[best], trial.right[best]))
    wanted = {name: precisions[name] for name in judged if name in precisions}
    wanted = wanted or dict.fromkeys(judged, max(precisions.values()))
    needed = (_needed(judged[name], precision) for name, precision in wanted.items())
    threshold = np.ceil(100 * max([0.5, *needed])) / 100
    return replace(_fitted(tried, seed), threshold=float(threshold)), judged


def _needed(fared: Sequence[tuple[float, bool]], precision: float) -> float:
    error = (precision * (1 - precision) / len(fared)) ** 0.5
    return threshold_for(fared, precision + error) or 1


def _fitted(tried: Sequence[Trial], seed: int) -> Judge:
    names = list({name: 0 for each in tried for own in each.features for name in own})
    rows = [
        [*(own.get(name, 0.0) for name in names), 1.0] for each in tried for own in each.features
    ]
    given = torch.tensor(rows, dtype=torch.float32)
    sizes = torch.tensor([len(each.features) for each in tried])
    # Position 0 of each question stands for "none of them".
    present = torch.arange(int(sizes.max()) + 1) <= sizes[:, None]
    places = present.clone()
    places[:, 0] = False
    right = torch.zeros_like(present)
    right[places] = torch.tensor([flag for each in tried for flag in each.right])
    right[:, 0] = ~right.any(1)

    generator = torch.Generator().manual_seed(seed)
    hidden = (
        torch.randn(len(names) + 1, NETWORKS * UNITS, generator=generator) * 0.1
    ).requires_grad_()
    units = (torch.randn(NETWORKS, UNITS, generator=generator) * 0.1).requires_grad_()
    direct = torch.zeros(len(names) + 1, NETWORKS, requires_grad=True)
    optimiser = torch.optim.Adam([hidden, units, direct], 0.03)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimiser, STEPS)
    for _ in range(STEPS):
        own = (torch.tanh(given @ hidden).unflatten(1, (NETWORKS, UNITS)) * units).sum(2)
        scores = torch.zeros(*present.shape, NETWORKS).masked_scatter(
            places[..., None], own + given @ direct
        )
        every, wanted = (
            scores.masked_fill(~m[..., None], -1e4).logsumexp(1) for m in (present, right)
        )
        penalty = DECAY * (
            hidden.square().sum() + units.square().sum() + direct[:-1].square().sum()
        )
        optimiser.zero_grad()
        (((every - wanted).sum() + penalty) / len(tried)).backward()
        optimiser.step()
        schedule.step()
    output = torch.cat([units.flatten() / NETWORKS, direct.mean(1)])
    return Judge(names, _plain(hidden), _plain(output), 1.0)


def _plain(weights: torch.Tensor) -> list:  # type: ignore[type-arg]
    return list(weights.detach().double().numpy().round(3).tolist())
