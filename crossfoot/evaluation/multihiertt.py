"""MultiHiertt: exact match and F1, over programs and spans."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from pathlib import Path

from crossfoot.datasets import multihiertt
from crossfoot.datasets.files import Record, layout, load
from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Document
from crossfoot.evaluation import official, text
from crossfoot.evaluation.case import Case, Scores, derived
from crossfoot.executor.display import decimal_text
from crossfoot.executor.trace import Trace

# Dev questions that FinQA's training set also has. They are answered, but not scored.
_SEEN_IN_TRAINING = frozenset(
    {
        "a60e6202dde64cbb9c7eb29ed5fd3fe2",
        "9b2dc866091743d7b190417a4307a3c4",
        "05be07b07d5a44ca8398c7ec38271bc6",
        "071e671820fa4f89b003923a38b03741",
        "9e8eb2e5a768431c99abaef9de32a4ec",
        "d67cd399e6b94bb4a6cdb39afaf0f8f4",
        "91afe10a7407428c9bbad202945e060e",
        "6cd056489ef745088e88f09c847c8ad9",
    }
)


def cases(path: Path, limit: int | None = None) -> list[Case]:
    with layout("MultiHiertt", path):
        return [_case(*page) for page in multihiertt.pages(load(path)[:limit])]


def _case(record: Record, document: Document) -> Case:
    qa, uid = record["qa"], record["uid"]
    case = Case(uid, document, multihiertt.question_of(record), predict=partial(_prediction, uid))
    if "answer" not in qa or uid in _SEEN_IN_TRAINING:
        return case
    gold = derived(multihiertt.example, record, document)
    kind = gold.kind if gold else "other " + ("program" if qa.get("program") else "span")
    return replace(case, kind=kind, expected=qa["answer"], gold=gold, score=partial(_scores, qa))


def _is_program(trace: Trace) -> bool:
    picks = trace.steps[-1].operation in ("lookup", "count")
    return isinstance(trace.value, Fraction) and not picks


def _span(trace: Trace) -> str:
    if isinstance(trace.value, bool):
        return "yes" if trace.value else "no"
    members = trace.value if isinstance(trace.value, tuple) else (trace.value,)
    return " ".join(
        each if isinstance(each, str) else decimal_text(Fraction(f"{float(each):.5f}"))
        for each in members
    )


def _scores(qa: Record, trace: Trace | None) -> Scores:
    exact = f1 = 0.0
    if trace is not None:
        gold, given = str(qa["answer"]), _span(trace)
        programs = bool(qa.get("program")) + _is_program(trace)
        wanted, got = parse_figure(gold), parse_figure(given)
        if programs and wanted and got:
            tolerance = min(abs(wanted.value) / 1000, Fraction(1, 10)) if programs == 1 else 0
            exact = f1 = abs(round(wanted.value, 5) - got.value) <= tolerance
        else:
            exact, f1 = text.match(gold, given)
    return {"exact match": exact, "F1": f1}


def _prediction(uid: str, trace: Trace | None) -> Record:
    """The official script does arithmetic with a program's answer, so that has to be a number."""
    answer = _span(trace) if trace else ""
    steps = official.rewritten(trace) if trace and _is_program(trace) else []
    return {
        "uid": uid,
        "predicted_ans": float(answer) if steps else answer,
        "predicted_program": official.tokens(steps) if steps else [],
    }
