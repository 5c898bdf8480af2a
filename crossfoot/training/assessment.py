"""Scores an exported model on the dev sets, and calibrates its confidence on half of each.

Calibration sets the confidence and its threshold, never which guess is best, so the accuracy on
both halves stays a fair figure.
"""

import math
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from crossfoot.datasets import synthetic
from crossfoot.datasets import tatqa as tatqa_data
from crossfoot.datasets.example import Example
from crossfoot.evaluation import finqa, hitab, multihiertt, tatqa
from crossfoot.evaluation.calibration import (
    calibration_error,
    fit_weights,
    precision_curve,
    threshold_for,
)
from crossfoot.evaluation.case import Case, Scores
from crossfoot.evaluation.report import outcome, summary
from crossfoot.executor.interpreter import run
from crossfoot.executor.scales import align_scales
from crossfoot.executor.trace import Trace
from crossfoot.pipeline.confidence import Calibration
from crossfoot.pipeline.decision import decide
from crossfoot.pipeline.guesses import Guesses, guess
from crossfoot.pipeline.model import load_model
from crossfoot.pipeline.pools import WARNINGS
from crossfoot.question.analysis import analyse
from crossfoot.training.corpus import TRAIN_FILES

DEV_FILES = {
    "finqa": (finqa.cases, ["finqa/dev.json"]),
    "tatqa": (tatqa.cases, ["tatqa/tatqa_dataset_dev.json"]),
    "hitab": (hitab.cases, ["hitab/dev_samples.jsonl"]),
    "multihiertt": (
        multihiertt.cases,
        ["multihiertt/dev_50.json", "multihiertt/dev_tables_only.json"],
    ),
}
PRECISION = 0.9
"""The default threshold is the lowest that gives this on the calibration questions.

Some of their gold answers are wrong, so even the surest readings score only about 0.95.
"""
HELD_OUT = 800
"""Synthetic questions in phrasings that training never sees. No dev set has unanswerable ones."""
HELD_OUT_SEED = -1_000_003
FEWEST = 200


@dataclass(frozen=True)
class _Tried:
    source: str
    case: Case
    guesses: Guesses

    @property
    def right(self) -> bool:
        return self.case.judge(self.guesses.ranked[0].trace)

    @property
    def right_in_substance(self) -> bool:
        """What the confidence is fitted to. Its error is measured by the official rules alone."""
        return self.right or self.case.restates(self.guesses.ranked[0].trace)

    @property
    def calibrates(self) -> bool:
        """Halved by table, so that no page is on both sides."""
        cells = (cell.raw for table in self.case.document.tables[:1] for cell in table.cells)
        return self.source == "synthetic" or zlib.crc32(" ".join(cells).encode()) % 2 == 0


def assess(folder: Path, data: Path, report: Callable[[str], None]) -> dict[str, Any]:
    """The manifest's "scores" and, given enough questions, its "calibration"."""
    model, tried, scores = load_model(folder), [], {}

    def attempt(case: Case) -> Guesses:
        return guess(model, case.document, analyse(" ".join(case.question.split())))

    for name, cases in _dev_sets(data):
        with ThreadPoolExecutor(2) as pool:
            own = [
                _Tried(name, *pair) for pair in zip(cases, pool.map(attempt, cases), strict=True)
            ]
        answers = [(each.case, decide(each.guesses, model.calibration, 0)) for each in own]
        outcomes = [outcome(*pair, every_recall=name == "finqa") for pair in answers]
        scores[name] = {
            metric: mean["score"] for metric, mean in summary(outcomes)["metrics"].items()
        }
        report(f"{name}: " + ", ".join(f"{key} {score}" for key, score in scores[name].items()))
        tried += [each for each in own if each.guesses.ranked and each.case.score]

    fitting = [each for each in tried if each.calibrates]
    checking = [each for each in tried if not each.calibrates]
    if min(len(fitting), len(checking)) < FEWEST:
        return {"scores": scores}
    signals = [each.guesses.ranked[0].signals for each in fitting]
    right = [each.right_in_substance for each in fitting]
    weights = fit_weights(signals, right, WARNINGS)
    confidence = Calibration(weights).confidence
    fitted = list(zip(map(confidence, signals), right, strict=True))
    judged = [(confidence(each.guesses.ranked[0].signals), each.right) for each in checking]
    threshold = math.ceil(100 * (threshold_for(fitted, PRECISION) or 1)) / 100
    error, curve = calibration_error(judged), precision_curve(judged)
    report(f"confidence: threshold {threshold}, calibration error {error:.3f}")
    scores["confidence"] = {
        "questions": len(checking),
        "calibration error": round(error, 4),
        "threshold, coverage, precision": [
            " ".join(f"{figure:.3f}" for figure in curve[len(curve) * n // 25 - 1])
            for n in range(1, 26)
        ],
    }
    return {"scores": scores, "calibration": asdict(Calibration(weights, threshold))}


def _dev_sets(data: Path) -> Iterator[tuple[str, list[Case]]]:
    for name, (read, files) in DEV_FILES.items():
        if cases := [case for f in files if (data / f).is_file() for case in read(data / f)]:
            yield name, cases
    if (pages := data / TRAIN_FILES["tatqa"][1]).is_file():
        documents = list(tatqa_data.documents(pages).values())
        examples = synthetic.examples(documents, HELD_OUT, HELD_OUT_SEED, held_out=True)
        yield "synthetic", [_case(example) for example in examples.kept]


def _case(example: Example) -> Case:
    """Of an unanswerable question, every guess is wrong."""

    def amount(trace: Trace) -> object:
        value = trace.value
        return value * (trace.scale or 1) if isinstance(value, Fraction) else value

    def score(trace: Trace | None) -> Scores:
        if trace is None or example.program is None:
            return {"accuracy": False}
        given = analyse(example.question).figures
        program = align_scales(example.program, example.document, given=given)
        right = amount(trace) == amount(run(program, example.document, given=given))
        return {"accuracy": right} | {"accuracy on answerable": right}

    gold = example if example.program else None
    return Case(example.id, example.document, example.question, example.kind, None, gold, score)
