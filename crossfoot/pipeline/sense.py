"""Signs that a program is not of the form that its question asks for.

None is proof, so each only lowers a reading's rank among the generator's beams.
"""

import re
from fractions import Fraction
from typing import NamedTuple

from crossfoot.document.periods import without_periods
from crossfoot.executor.display import Value
from crossfoot.executor.trace import Trace, TracedStep
from crossfoot.question.analysis import Question
from crossfoot.question.words import phrase_pattern, stems

_PERCENT = r"(?:percent(?:age|ual)?|per\ cent|pct|%)"
_MOVE = r"(?:change|increase|decrease|decline|growth|reduction|rise|drop|higher|lower)"
_AMOUNT = phrase_pattern(rf"\bhow\ (?:many|much)\b | \bwhat\ {_PERCENT}")
_YES_OR_NO = phrase_pattern(r"(?:^|,\ )\W*(?:is|was|were|are|did|does|do|has|have|had)\b")
_OPEN = phrase_pattern(r"\b(?:what|which|how|who|when|where|or)\b")
_LABEL = phrase_pattern(
    r"""(?:^|,\ )\W*(?:(?:in|for|during)\ )?(?:which|who)\b(?!\ (?:are|is|\w+cludes?)\b)
      | \bwhat\ (?:year|quarter|segment|region|country)\ (?:had|has|was|saw|did)\b | ^top\ [a-z]
      | ^where\b.*\b(?:located|based|headquartered)\b | ^what\ (?:is|are|was|were)\ included\ in\b
      | ^what\ (?:does|do|did)\b.*\b(?:include|consist\ of|comprise)\W*$"""
)
_WHICH_THING = phrase_pattern(
    r"""\bwhich\ (?!(?:\S+\ ){0,4}(?:year|quarter|month|period|date|season|half|day|fy|time)
      |(?:is|was|one|had|has|of)\b)"""
)
_RELATIVE = phrase_pattern(
    rf"""{_PERCENT}\ {_MOVE} | {_MOVE}\ (?:in\ |as\ a\ )?{_PERCENT}\W*$ | \bwhat\ {_PERCENT}
      | \bgrowth\ rate | \brate\ of\ (?:return|growth) | \broi\b | \bratio\ of\b | \bhow\ fast
      | \b(?:portion|proportion|fraction)\ of | \b(?:what|as\ an?)\ (?:{_PERCENT}|share)\ of"""
)
_PART = phrase_pattern(rf"^(?!.*\b{_MOVE}).*(?:{_PERCENT}|portion|fraction|share)\ (?:\w+\ )?of\b")
_DIFFERENCE = phrase_pattern(
    r"""\b(?:differen(?:ce|t)|(?:net|the)\ change\ (?:in|of)|(?:percentage|basis)\ points?
      | how\ (?:much|many)\ (?:more|less|fewer|higher|lower)|by\ how\ (?:much|many))\b"""
)
_SUM = phrase_pattern(
    r"\band\b.*\b(?:combined|together)\b | \b(?:add\ up|sum\ of|combined)\b.*\band\b"
)
_GATHERED = phrase_pattern(
    r"""\+ | \b(?:total\w*|sum\w*|combined?|(?:al)?together|cumulative|aggregate|plus|add\w*|both
      |over|across|through|from|between|during|in\ all)\b"""
)
_PROJECTION = phrase_pattern(
    r"\b(?:will|would)\b.*\b(?:same|current)\ (?:\w+\ )?(?:rate|pace|growth)"
    r"| \b(?:same|current)\ (?:\w+\ )?(?:rate|pace|growth|trend)\b.*\b(?:will|would)\b"
)
_CHOICE = phrase_pattern(r"\b(?:or|between|among|vs|versus|and)\b")
_LIKE_WITH_LIKE = ("add", "subtract", "sum", "average", "greater", "max", "min", "argmax", "argmin")
_QUOTIENT = phrase_pattern(
    rf"""{_PERCENT} | \b(?:ratio|(?:pro)?portion|fraction|(?<!per\ )share|rate|margin|average|avg
      |mean|per(?!\ (?:\w+\ )?share)|gr[eo]w\w*|return|ro[aei]|times|yoy|qoq|fast\w*|slow\w*|cagr
      |multiple|relative|yield|price|divided|over|turnover|coverage|if|assum\w+|same|impl\w+
      |represent\w*|account\w*\ for|much\ of|part|fold|likely|slice|mix|each|annual\w*|weight)\b"""
)


class Oddities(NamedTuple):
    """Each is 1 where it holds, and otherwise 0."""

    wrong_kind: float
    """A number for "which", a label for "how much", or the like."""
    trivial: float
    """A figure divided by, taken from or compared with itself, or with a second print of it."""
    unlike: float
    """An amount and a percentage, or a bare constant, that are added, subtracted or compared."""
    squared: float
    """An amount in millions times another."""
    no_quotient: float
    unasked_quotient: float
    over_the_whole: float
    """A part of something that is more than all of it."""
    no_difference: float
    no_sum: float
    unasked_sum: float
    """Years added up, where "in 2024 and 2023" may want each of them."""
    no_projection: float
    by_a_percentage: float
    """An amount divided by a percentage, where a proportion was asked for."""
    echo: float
    """An answer that the question itself states, and does not offer as a choice."""


def oddities(question: Question, trace: Trace) -> Oddities:
    text, value = question.text, trace.value
    is_number = isinstance(value, Fraction)
    done = {step.operation for step in trace.steps if not _converts(step)}
    names = " ".join(
        " ".join((*getattr(s.item, "row_path", ()), *getattr(s.item, "column_path", ())))
        for s in trace.sources
    )
    in_percent = "%" in names or "percent" in names.lower() or trace.unit in ("percent", "points")

    def lacks(asked: re.Pattern[str], *operations: str) -> bool:
        is_done = done.intersection(operations) or asked.search(names)
        return is_number and not is_done and bool(asked.search(text))

    signs = (
        _is_wrong_kind(text, value),
        any(map(_is_trivial, trace.steps)),
        any(_is_unlike(step, *_LIKE_WITH_LIKE) or _adds_a_constant(step) for step in trace.steps),
        any(map(_is_squared, trace.steps)),
        lacks(_RELATIVE, "divide") and not in_percent,
        is_number and "divide" in done and not _QUOTIENT.search(text),
        isinstance(value, Fraction) and value > 1 and "divide" in done and bool(_PART.search(text)),
        lacks(_DIFFERENCE, "subtract", "add", "sum"),
        lacks(_SUM, "add", "sum"),
        _adds_years(trace) and len(question.years) > 1 and not _GATHERED.search(text),
        lacks(_PROJECTION, "multiply", "add"),
        bool(_RELATIVE.search(text)) and any(_is_unlike(s, "divide") for s in trace.steps),
        _echoes(question, trace),
    )
    return Oddities(*map(float, signs))


def _is_wrong_kind(text: str, value: Value) -> bool:
    closed = bool(_YES_OR_NO.search(text))
    if isinstance(value, bool):
        return not closed and bool(_OPEN.search(text))
    if isinstance(value, Fraction):
        wants_label = _LABEL.search(text) and not _AMOUNT.search(text)
        return bool(wants_label) or (closed and not _OPEN.search(text))
    labels = [value] if isinstance(value, str) else value
    if _WHICH_THING.search(text) and not any(without_periods(label).strip() for label in labels):
        return True
    return bool(_AMOUNT.search(text)) or (closed and not _OPEN.search(text))


def _converts(step: TracedStep) -> bool:
    """Whether it only changes a scale."""
    by = step.operands[-1]
    return step.operation in ("divide", "multiply") and by.constant and by.value in (1e3, 1e6, 1e9)


def _is_trivial(step: TracedStep) -> bool:
    if step.operation not in ("divide", "subtract", "greater"):
        return False
    one, other = step.operands
    if one.operand == other.operand:
        return True
    periods = [each.source.item.period if each.source else None for each in (one, other)]
    over_time = all(periods) and periods[0] != periods[1]
    return one.value == other.value and (step.operation == "divide" or not over_time)


def _is_unlike(step: TracedStep, *operations: str) -> bool:
    units = {each.source.item.unit == "percent" for each in step.operands if each.source}
    return step.operation in operations and len(units) > 1


def _adds_years(trace: Trace) -> bool:
    years = {source.item.period.year for source in trace.sources if source.item.period}
    return trace.steps[-1].operation in ("add", "sum") and len(years) > 1


def _adds_a_constant(step: TracedStep) -> bool:
    scaled = any(each.source and (each.source.item.scale or 1) > 1 for each in step.operands)
    constant = any(each.constant and each.value for each in step.operands)
    return step.operation in ("add", "subtract") and scaled and constant


def _is_squared(step: TracedStep) -> bool:
    """Shares in thousands times a price is no square, since a price has no scale."""
    scales = [each.quantity.scale or 1 for each in step.operands if each.quantity]
    return step.operation == "multiply" and min(scales) >= 10**6


def _echoes(question: Question, trace: Trace) -> bool:
    value = trace.value
    if isinstance(value, Fraction):
        stated = {figure.value for figure in question.figures} | question.years
        return len(trace.steps) == 1 and value in stated
    if isinstance(value, bool) or _CHOICE.search(question.text):
        return False
    labels = [value] if isinstance(value, str) else value
    return any(stems(label) and stems(label) <= question.stems for label in labels)
