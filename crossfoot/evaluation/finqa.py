"""FinQA: execution accuracy and program accuracy."""

from fractions import Fraction
from functools import partial
from pathlib import Path

from crossfoot.datasets import finqa
from crossfoot.datasets.files import Record, layout, load
from crossfoot.datasets.tokenised import plain
from crossfoot.document.model import Document
from crossfoot.evaluation import official
from crossfoot.evaluation.case import Case, Scores, derived
from crossfoot.executor.trace import Trace
from crossfoot.readers.inputs import to_document


def cases(path: Path, limit: int | None = None, *, raw: bool = False) -> list[Case]:
    """With `raw`, a page is what `crossfoot.answer` makes of the record, still tokenised."""
    with layout("FinQA", path):
        records = load(path)[:limit]
        if raw:
            return [_case(r, _untouched(r), r["qa"]["question"]) for r in records]
        return [_case(r, page, plain(r["qa"]["question"])) for r, page in finqa.pages(records)]


def executes_to(trace: Trace | None, answer: object) -> bool:
    """Equal after rounding to 5 places, with no tolerance."""
    if trace is not None and isinstance(trace.value, bool):
        return answer == ("yes" if trace.value else "no")
    if trace is None or not isinstance(trace.value, Fraction):
        return False
    return abs(trace.value) < 10**300 and round(float(trace.value), 5) == answer


def _untouched(record: Record) -> Document:
    return to_document(record["table"], record["pre_text"] + record["post_text"])


def _case(record: Record, page: Document, question: str) -> Case:
    predict = partial(_prediction, record)
    if "exe_ans" not in record["qa"]:
        return Case(record["id"], page, question, predict=predict)
    gold = derived(finqa.example, record, page)
    kind, score = gold.kind if gold else "other", partial(_scores, record)
    return Case(record["id"], page, question, kind, record["qa"]["exe_ans"], gold, score, predict)


def _scores(record: Record, trace: Trace | None) -> Scores:
    gold = official.steps_of(record["qa"]["program"])
    return {
        "execution accuracy": executes_to(trace, record["qa"]["exe_ans"]),
        "program accuracy": official.same_program(gold, official.rewritten(trace, record["table"])),
    }


def _prediction(record: Record, trace: Trace | None) -> Record:
    steps = official.rewritten(trace, record["table"])
    return {"id": record["id"], "predicted": official.tokens(steps)}
