"""HiTab: whether the list of answers matches."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from crossfoot.datasets import hitab
from crossfoot.datasets.files import Record, layout, load
from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Document
from crossfoot.evaluation import text
from crossfoot.evaluation.case import Case, Scores, derived
from crossfoot.executor.trace import Trace

_TOLERANCE = 1e-5


def cases(path: Path, limit: int | None = None) -> list[Case]:
    with layout("HiTab", path):
        return [_case(*page) for page in hitab.pages(path, load(path)[:limit])]


def prediction(trace: Trace | None) -> list[float | str]:
    """HiTab reads a cell "17.1%" as 17.1, so a result in such cells' own unit is as printed."""
    if trace is None:
        return []
    value = trace.value
    if isinstance(value, bool):
        return ["yes" if value else "no"]
    members = value if isinstance(value, tuple) else (value,)
    unitless = any(step.operation in ("divide", "count") for step in trace.steps)
    in_percent = any("%" in source.item.raw for source in trace.sources)
    factor = 100 if in_percent and not unitless else 1
    return [each if isinstance(each, str) else float(each * factor) for each in members]


def _case(record: Record, document: Document) -> Case:
    name, question = record["id"], " ".join(record["question"].split())
    case = Case(name, document, question, predict=lambda t: {"id": name, "answer": prediction(t)})
    if "answer" not in record:
        return case
    gold = derived(hitab.example, record, document) if "linked_cells" in record else None
    aggregations = record.get("aggregation") or ["none"]
    kind = aggregations[0] if len(aggregations) == 1 else "several"
    score = partial(_scores, record["answer"])
    return replace(case, kind=kind, expected=record["answer"], gold=gold, score=score)


def _scores(gold: Sequence[float | str], trace: Trace | None) -> Scores:
    given = prediction(trace)
    return {"accuracy": len(given) == len(gold) and all(map(_same, gold, given))}


def _same(gold: float | str, given: float | str) -> bool:
    one, other = _number(gold), _number(given)
    if one is not None and other is not None:
        return abs(one - other) < _TOLERANCE
    return text.tokens(str(gold)) == text.tokens(str(given))


def _number(answer: float | str) -> float | None:
    if not isinstance(answer, str):
        return answer
    figure = parse_figure(answer.removesuffix("%"))
    return float(figure.value) if figure else None
