"""Fits an exported model's judge on what was set aside, and then scores it on the dev sets."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from crossfoot.datasets.example import Example
from crossfoot.evaluation import finqa, hitab, multihiertt, tatqa
from crossfoot.evaluation.calibration import calibration_error, precision_curve
from crossfoot.evaluation.report import outcome, summary
from crossfoot.pipeline.asking import ask
from crossfoot.pipeline.hearing import hear_briefly
from crossfoot.pipeline.model import load_model
from crossfoot.training.judging import BRIEF, BRIEF_PRECISION, fit_judge, trials

DEV_FILES = {
    "finqa": (finqa.cases, ["finqa/dev.json"]),
    "tatqa": (tatqa.cases, ["tatqa/tatqa_dataset_dev.json"]),
    "hitab": (hitab.cases, ["hitab/dev_samples.jsonl"]),
    "multihiertt": (
        multihiertt.cases,
        ["multihiertt/dev_50.json", "multihiertt/dev_tables_only.json"],
    ),
}
FEWEST = 500
"""With fewer questions than this, the judge is kept as it is, and there is no first judge."""
POINTS = 20


def judged(
    folder: Path,
    questions: Iterable[tuple[str, list[Example]]],
    seed: int,
    report: Callable[[str], None],
) -> dict[str, Any]:
    """The manifest's "judge", and its "confidence": how it fared on questions it had not seen."""
    model = load_model(folder)
    tried = [trial for source, examples in questions for trial in trials(model, source, examples)]
    if len(tried) < FEWEST:
        return {}
    judge, fared = fit_judge(tried, seed)
    report(f"judge: {len(tried):,} questions, threshold {judge.threshold}")
    confidence = {source: curve_of(own) for source, own in fared.items()}
    return {"judge": asdict(judge), "confidence": confidence}


def first_judged(
    folder: Path,
    questions: Iterable[tuple[str, list[Example]]],
    seed: int,
    report: Callable[[str], None],
) -> dict[str, Any]:
    """The manifest's "first judge", and its "first confidence"."""
    examples = (example for _, own in questions for example in own)
    tried = trials(load_model(folder), BRIEF, examples, hear_briefly)
    if len(tried) < FEWEST:
        return {}
    judge, fared = fit_judge(tried, seed, {BRIEF: BRIEF_PRECISION})
    report(f"first judge: {len(tried):,} questions, threshold {judge.threshold}")
    return {"first judge": asdict(judge), "first confidence": curve_of(fared[BRIEF])}


def curve_of(fared: list[tuple[float, bool]]) -> dict[str, Any]:
    curve = precision_curve(fared)
    points = (curve[max(len(curve) * n // POINTS, 1) - 1] for n in range(1, POINTS + 1))
    return {
        "questions": len(fared),
        "calibration error": round(calibration_error(fared), 4),
        "threshold, coverage, precision": [" ".join(f"{x:.3f}" for x in own) for own in points],
    }


def assess(folder: Path, data: Path, report: Callable[[str], None]) -> dict[str, Any]:
    """The manifest's "scores". Nothing is fitted or chosen by them."""
    scores = {}
    for name, (read, files) in DEV_FILES.items():
        if cases := [case for f in files if (data / f).is_file() for case in read(data / f)]:
            answers = (ask(c.document, c.question, min_confidence=0, model=folder) for c in cases)
            pairs = zip(cases, answers, strict=True)
            outcomes = [outcome(*pair, every_recall=name == "finqa") for pair in pairs]
            scores[name] = {
                key: mean["score"] for key, mean in summary(outcomes)["metrics"].items()
            }
            report(f"{name}: " + ", ".join(f"{key} {x}" for key, x in scores[name].items()))
    return scores
