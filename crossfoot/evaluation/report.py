"""Scores answers, and sums the scores up by metric, kind of question and cause of error."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from crossfoot.evaluation.case import Case, Scores, best_guess
from crossfoot.evaluation.causes import cause, gold_trace, retrieved
from crossfoot.pipeline.result import Answer


@dataclass(frozen=True)
class Outcome:
    case: Case
    answer: Answer
    scores: Scores
    """Empty for a question that is not scored."""
    cause: str | None = None
    """None unless the answer is wrong."""


def outcome(case: Case, answer: Answer, *, every_recall: bool = False) -> Outcome:
    """With `every_recall`, a question whose gold operands were not found counts against recall."""
    if case.score is None:
        return Outcome(case, answer, {})
    scores = dict(case.score(best_guess(answer)))
    right = next(iter(scores.values())) == 1
    if case.gold or every_recall:
        scores["retriever recall"] = case.gold is not None and retrieved(case.gold, answer)
    return Outcome(case, answer, scores, None if right else cause(case, answer))


def summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """Only what `json.dumps` takes. A score is a percentage of the questions that have it."""
    metrics: dict[str, list[float]] = defaultdict(list)
    kinds: dict[str, list[float]] = defaultdict(list)
    scored = [each for each in outcomes if each.scores]
    for each in scored:
        kinds[each.case.kind].append(each.cause is None)
        for name, score in each.scores.items():
            metrics[name].append(score)
    return {
        "questions": len(outcomes),
        "scored": len(scored),
        "metrics": {name: _mean(scores) for name, scores in metrics.items()},
        "kinds": {kind: _mean(kinds[kind]) for kind in sorted(kinds, key=lambda k: -len(kinds[k]))},
        "errors": dict(Counter(each.cause for each in scored if each.cause).most_common()),
    }


def miss(wrong: Outcome) -> dict[str, Any]:
    case, trace = wrong.case, best_guess(wrong.answer)
    gold = gold_trace(case.gold) if case.gold else None
    return {
        "id": case.id,
        "question": case.question,
        "cause": wrong.cause,
        "expected": case.expected,
        "gold program": gold.text if gold else None,
        "answer": trace.display if trace else wrong.answer.reason,
        "program": trace.text if trace else None,
    }


def _mean(scores: Sequence[float]) -> dict[str, float]:
    return {"score": round(100 * sum(scores) / len(scores), 2), "questions": len(scores)}
