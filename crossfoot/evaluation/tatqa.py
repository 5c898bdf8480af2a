"""TAT-QA: exact match and F1 of an answer together with its scale."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path

from crossfoot.datasets import tatqa
from crossfoot.datasets.files import Record, layout, load
from crossfoot.document.figures import find_figures
from crossfoot.document.model import Document
from crossfoot.evaluation import tatqa_metric
from crossfoot.evaluation.case import Case, Scores, derived
from crossfoot.executor.display import decimal_text
from crossfoot.executor.trace import Trace
from crossfoot.executor.units import PROPORTIONS

_SCALES = {
    "": Fraction(1),
    "thousand": Fraction(10**3),
    "million": Fraction(10**6),
    "billion": Fraction(10**9),
    "percent": Fraction(1, 100),
}
_NAMES = {scale: name for name, scale in _SCALES.items()}


def cases(path: Path, limit: int | None = None) -> list[Case]:
    with layout("TAT-QA", path):
        pages = ((record, tatqa.page(record)) for record in load(path))
        every = (_case(record, qa, page) for record, page in pages for qa in record["questions"])
        return list(islice(every, limit))


def prediction(trace: Trace | None) -> tuple[list[str], str]:
    """The answer and its scale. A percentage or points are in percent, whatever the page prints."""
    if trace is None:
        return [], ""
    value, scale = trace.value, trace.scale or Fraction(1)
    if isinstance(value, bool):
        return ["yes" if value else "no"], ""
    members = value if isinstance(value, tuple) else (value,)
    numbers = [member for member in members if isinstance(member, Fraction)]
    if not numbers:
        return list(map(str, members)), ""
    name = "percent" if trace.unit in PROPORTIONS else _NAMES.get(scale, "")
    return [decimal_text(round(number * scale / _SCALES[name], 4)) for number in numbers], name


def _case(record: Record, qa: Record, page: Document) -> Case:
    case = Case(qa["uid"], page, " ".join(qa["question"].split()), predict=_entry)
    if "answer" not in qa:
        return case
    gold, score = derived(tatqa.example, record, qa, page), partial(_scores, qa)
    expected = [qa["answer"], qa.get("scale", "")]
    case = replace(case, kind=qa["answer_type"], expected=expected, gold=gold, score=score)
    is_quoted = isinstance(qa["answer"], list)
    return replace(case, restates=partial(_restates, qa["answer"])) if is_quoted else case


def _restates(spans: list[str], trace: Trace) -> bool:
    """A span quotes the page: "$2.8 billion" for 2,780 million, or "2019" for "June 30, 2019"."""
    value = trace.value
    if not isinstance(value, Fraction):
        labels = prediction(trace)[0]
        return len(labels) == len(spans) and all(any(s in n for n in labels) for s in spans)
    if len(spans) > 1 or not (figures := find_figures(spans[0])):
        return False
    quoted = figures[0]
    scaled = value * (trace.scale or 1), quoted.value * (quoted.scale or 1)
    amounts = (value, quoted.value), scaled
    return any(abs(abs(ours) - abs(gold)) <= abs(gold) / 100 for ours, gold in amounts)


def _entry(trace: Trace | None) -> list[object]:
    answers, scale = prediction(trace)
    return [answers[0] if len(answers) == 1 else answers, scale]


def _scores(qa: Record, trace: Trace | None) -> Scores:
    gold = qa["answer"] if isinstance(qa["answer"], list) else [qa["answer"]]
    exact, f1 = tatqa_metric.match(list(map(str, gold)), qa.get("scale") or "", *prediction(trace))
    if qa["answer_type"] == "arithmetic":
        return {"exact match": exact, "F1": exact, "exact match, arithmetic": exact}
    return {"exact match": exact, "F1": exact if qa["answer_type"] == "count" else f1}
