"""Conditions on figures in a question: "above $1 billion", "in the year with the most capex"."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.document.model import Cell, Figure
from crossfoot.question.analysis import Question
from crossfoot.question.words import phrase_pattern

_ABOVE = r"(?:(?:greater|more|higher|larger|bigger)\ than|above|over|exceed(?:s|ed|ing)?)"
_BELOW = r"(?:(?:less|lower|smaller|fewer)\ than|below|under)"
_LIMIT = phrase_pattern(
    rf"""\b(?: (?P<above>{_ABOVE}) | (?P<below>{_BELOW}) | (?P<from>at\ least) | (?P<to>at\ most)
             | (?P<within>between|in\ the\ range\ of) )\ $"""
)
_SIGN = phrase_pattern(
    r"\b(?:(?:is|are|was|were)\ (positive|negative)|(positive|negative)\ ones)\b"
)
_AFTER_A_BOUND = phrase_pattern(
    r"\s*(?:$|[,.?？(]|(?:in|for|at|on|during|as|each|what|how|sum|add)\b)"
)
"""Unlike "over 5 years" and "under $500 million facilities", a bound ends its phrase."""
_TIMES = ("years", "months", "weeks", "days")
_LEFT_OUT = phrase_pattern(r"\b(?:excluding|without|except|not)\b")

_MOST = r"(?:most|largest|highest|greatest|biggest)"
_EXTREME = rf"(?:the\ )?(?P<extreme>{_MOST}|least|lowest|smallest|fewest)"
_IN_THE_YEAR = r"\b(?:in|for|during)\ the\ (?:fiscal\ )?years?\ "
_END = r"(?=[,?？(]|\ (?:what|how)\b|$)"
_WHERE = rf"{_IN_THE_YEAR}(?:where|when|in\ which)\ "
_EXTREME_YEAR = (
    phrase_pattern(
        rf"""{_IN_THE_YEAR}(?:with|of|that\ had)\ {_EXTREME}\ ?(?:(?:amount|value)\ of\ )?
             (?P<subject>.+?){_END}"""
    ),
    phrase_pattern(rf"{_WHERE}(?P<subject>.+?)\ (?:is|was|are|were)\ {_EXTREME}{_END}"),
)
_SUBJECT = r"(?P<subject>.+?)\ ?(?:\b(?:is|was|are|were)\ )?$"
_TESTED_YEARS = phrase_pattern(_WHERE + _SUBJECT)
_TESTED_LINE = phrase_pattern(rf"\b(?:where|when|whose|with)\ {_SUBJECT}")


@dataclass(frozen=True, slots=True)
class Bounds:
    """The figures above `low` and below `high`, of which either may be absent."""

    start: int
    end: int
    low: Figure | None = None
    high: Figure | None = None
    inclusive: bool = False
    negated: bool = False

    def choose(self, cells: Sequence[Cell]) -> list[Cell]:
        return [cell for cell in cells if self._hold(cell) != self.negated]

    def suits(self, cell: Cell) -> bool:
        """A percentage is no bound for an amount, nor dollars for a percentage."""
        units = {bound.unit == "percent" for bound in (self.low, self.high) if bound and bound.unit}
        return units <= {cell.unit == "percent"}

    def _hold(self, cell: Cell) -> bool:
        sides = ((self.low, 1), (self.high, -1))
        margins = [sign * _excess(cell, bound) for bound, sign in sides if bound]
        return min(margins) >= 0 if self.inclusive else min(margins) > 0


@dataclass(frozen=True, slots=True)
class Extreme:
    largest: bool

    def choose(self, cells: Sequence[Cell]) -> list[Cell]:
        """Costs that are all printed as negatives go by size."""
        amounts = [(cell.value or 0) * (cell.scale or 1) for cell in cells]
        if max(amounts) <= 0:
            amounts = [-amount for amount in amounts]
        best = max(amounts) if self.largest else min(amounts)
        return [cell for cell, amount in zip(cells, amounts, strict=True) if amount == best]


@dataclass(frozen=True, slots=True)
class Clause:
    """The words that choose years, rows or columns by the figures of the line `subject`."""

    start: int
    end: int
    subject: str
    test: Bounds | Extreme


def _excess(cell: Cell, bound: Figure) -> Fraction:
    """A bound with no scale of its own, such as the 500 of "above 500", is taken as printed."""
    value = cell.value or Fraction(0)
    if bound.unit == "percent" or (bound.scale or 1) > 1:
        return value * (cell.scale or 1) - bound.value * (bound.scale or 1)
    in_percent = cell.unit == "percent" and cell.scale in (None, 1)
    return value * (100 if in_percent else 1) - bound.value


def bounds(question: Question) -> Bounds | None:
    text, figures = question.text, question.figures

    def negated(start: int) -> bool:
        return bool(_LEFT_OUT.search(text, 0, start))

    if sign := _SIGN.search(text):
        zero = Figure("0", Fraction(0), *sign.span())
        low, high = (zero, None) if "positive" in sign[0].lower() else (None, zero)
        return Bounds(*sign.span(), low, high, negated=negated(sign.start()))
    for figure, following in zip(figures, (*figures[1:], None), strict=False):
        limit = _LIMIT.search(text, 0, figure.start)
        last = following if limit and limit["within"] else figure
        if limit and last and last.unit not in _TIMES and _AFTER_A_BOUND.match(text, last.end):
            return Bounds(
                limit.start(),
                last.end,
                low=figure if limit.lastgroup in ("above", "from", "within") else None,
                high=last if limit.lastgroup in ("below", "to", "within") else None,
                inclusive=limit.lastgroup in ("from", "to", "within"),
                negated=negated(limit.start()),
            )
    return None


def where_clause(question: Question, test: Bounds) -> Clause | None:
    found = _TESTED_LINE.search(question.text, 0, test.start)
    return Clause(found.start(), test.end, found["subject"].strip(), test) if found else None


def year_clause(question: Question) -> Clause | None:
    for pattern in _EXTREME_YEAR:
        if found := pattern.search(question.text):
            largest = bool(phrase_pattern(_MOST).match(found["extreme"]))
            return Clause(*found.span(), found["subject"].strip(), Extreme(largest))
    if (test := bounds(question)) and (found := _TESTED_YEARS.search(question.text, 0, test.start)):
        return Clause(found.start(), test.end, found["subject"].strip(), test)
    return None
