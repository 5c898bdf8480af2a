"""What a worker keeps of an answer for a grid: plain values, with a formula over its sources."""

from contextlib import suppress
from fractions import Fraction

from crossfoot.batch.work import Record
from crossfoot.document.calendar import end_point
from crossfoot.document.model import Period
from crossfoot.executor.display import is_currency
from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.spreadsheet import formula
from crossfoot.executor.trace import Trace
from crossfoot.explain.uses import source_place, source_words
from crossfoot.explain.words import period_words
from crossfoot.facts.model import Quantity
from crossfoot.pipeline.minorities import attributed
from crossfoot.pipeline.periods import in_words
from crossfoot.pipeline.result import Answer


def cell_record(answer: Answer) -> Record:
    answer = attributed(answer)
    document, trace = answer.document, answer.trace
    period = max(answer.periods, key=_lateness, default=None)
    names = document.facts.company.names if document else ()
    record: Record = {"company": names[0] if names else None, "status": answer.status}
    if trace is None:
        return record | {"reason": answer.reason}
    if reason := _stale(answer, period) or _no_one_figure(trace):
        return record | {"status": "not_found", "reason": reason}
    whole = answer.to_dict()
    record |= {
        "value": whole["value"],
        "amount": whole["amount"],
        "scale": whole["scale"],
        "unit": trace.unit,
        "display": trace.display,
        "confidence": whole["confidence"],
        "notes": whole["notes"],
        "reference_program": trace.reference_text,
        "is_amount": _is_amount(trace),
        "period": period_words(_plain(period)) or None,
        "end": period.end.isoformat() if period and period.end else None,
        "months": period.months if period else None,
        "formula": None,
        "sources": [
            {
                **source.to_dict(),
                "label": source_words(source),
                "place": source_place(source),
                "when": period_words(_plain(source.item.period)),
            }
            for source in trace.sources
        ],
    }
    with suppress(SymbolicError):  # A label has no formula, and is written as it is.
        record["formula"] = formula(trace, named=lambda source: f"[{source.name}]")
    return record


def _stale(answer: Answer, period: Period | None) -> str | None:
    """Last year's figure, in a row of this year's, would be taken for this year's."""
    latest = answer.document.facts.calendar.latest if answer.document else None
    if not (period and latest) or answer.turns[-1].frame.question.periods:
        return None
    ends = end_point(period), end_point(latest)
    if (ends[0] or 0) < (ends[1] or 0) if period.end else period.year < latest.year - 1:
        return f"The last figure is for {in_words(period)}, before the report's own period."
    return None


def _no_one_figure(trace: Trace) -> str | None:
    is_list = isinstance(trace.value, tuple)
    return "The answer is a list, and a cell holds one figure." if is_list else None


def _is_amount(trace: Trace) -> bool:
    """Whether it is given in the grid's scale, as money and counts of shares are."""
    quantity = trace.steps[-1].quantity
    if not isinstance(trace.value, Fraction) or quantity is None or quantity.each:
        return False
    facts = trace.document.facts if trace.document else None
    kinds = {facts.meaning(s.item, s.within).quantity for s in trace.sources} if facts else set()
    if kinds == {Quantity.PER_SHARE} or trace.unit in ("percent", "points"):
        return False
    return is_currency(trace.unit) or trace.unit == "shares" or (trace.scale or 1) > 1


def _lateness(period: Period) -> tuple[int, int]:
    return end_point(period) or 12 * period.year + 3 * (period.quarter or 4), period.months or 0


def _plain(period: Period | None) -> Period | None:
    """Companies name their years differently, so beside each other they go by their dates."""
    return Period(period.year, period.end, period.months) if period and period.end else period
