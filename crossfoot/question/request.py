"""Whether a question asks for a named formula, and what it wants done with its values.

Every word must be accounted for. A question that only mentions a formula ("what share of free
cash flow went to dividends") is no request, and is left to the models.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from crossfoot.question.analysis import Question
from crossfoot.question.glossary import Formula, Term
from crossfoot.question.intent import AVERAGE, CHANGE, FILLER, GROWTH, LEAST, LESS, MORE, MOST
from crossfoot.question.periods import Kind
from crossfoot.question.words import stems

MOST_QUALIFIERS = 3


class Want(Enum):
    VALUE = auto()
    CHANGE = auto()
    GROWTH = auto()
    AVERAGE = auto()
    HIGHEST = auto()
    LOWEST = auto()
    IS_HIGHER = auto()
    IS_LOWER = auto()


@dataclass(frozen=True, slots=True)
class Request:
    formula: Formula
    term: Term
    """Where the question names the formula."""
    want: Want
    qualifiers: tuple[str, ...]
    """The other words, as typed, which must name a segment: "Services" gross margin."""
    as_percent: bool


_RISE = stems("increase rise rose risen up expand widen") | MORE | GROWTH
_FALL = stems("decrease fall fell fallen decline drop down narrow shrink shrank compress") | LESS
_BETTER, _WORSE = stems("improve better best"), stems("worsen worse worst")
_GOOD_WHEN_HIGH = stems("margin return flow coverage profit ebitda")
_KNOWN = FILLER | CHANGE | GROWTH | AVERAGE | MORE | LESS | MOST | LEAST | _BETTER | _WORSE
_KNOWN |= stems("rate ratio")
_OF_SALES = re.compile(
    r"(?:(?:as an? )?(?:percent(?:age)?|%) of|\bon) (?:(?:total|net|consolidated|operating) )*"
    r"(?:sales|revenues?)",
    re.IGNORECASE,
)
_YES_OR_NO = re.compile(r"\W*(?:is|was|were|are|did|does|has|have)\b", re.IGNORECASE)
_WHICH = re.compile(r"\b(?:which|when|what (?:fiscal )?(?:year|quarter|period))\b", re.IGNORECASE)
_RELATIVE = re.compile(r"(?:percent(?:age)?|%|pct)(?! ?(?:points?|pts))", re.IGNORECASE)


def formula_request(question: Question, company: frozenset[str] = frozenset()) -> Request | None:
    """`company` holds the stems that may name the company, and so qualify nothing."""
    named = [(term, term.formula) for term in question.terms if term.formula]
    if not named or len({formula for _, formula in named}) > 1 or question.figures:
        return None
    term, formula = named[0]
    spans = [(each.start, each.end) for each, _ in named]
    of_sales = _OF_SALES.search(question.text, term.end, term.end + 40)
    if of_sales and "margin" in formula.name:
        spans.append(of_sales.span())
    rest = [w for w in question.subject if not any(start <= w.start < end for start, end in spans)]
    qualifiers = [word for word in rest if word.stem not in _KNOWN | company]
    said = frozenset(word.stem for word in rest)
    relative = any(_RELATIVE.match(question.text, word.start) for word in rest)
    want = _want(question, said | _direction(said, formula), relative)
    is_unclear = said & (_BETTER | _WORSE) and not _direction(said, formula)
    if want is None or len(qualifiers) > MOST_QUALIFIERS or (is_unclear and want != Want.CHANGE):
        return None
    as_percent = len(spans) > len(named) or (want is Want.VALUE and relative)
    return Request(formula, term, want, tuple(map(question.said, qualifiers)), as_percent)


def _direction(said: frozenset[str], formula: Formula) -> frozenset[str]:
    """What "better" or "worse" means for this formula, where that is plain."""
    if not stems(formula.name) & _GOOD_WHEN_HIGH:
        return frozenset()
    return stems("higher" if said & _BETTER else "lower" if said & _WORSE else "")


def _want(question: Question, said: frozenset[str], relative: bool) -> Want | None:
    rises, falls = bool(said & (_RISE | MOST)), bool(said & (_FALL | LEAST))
    if _WHICH.search(question.text):
        one_way = rises != falls and not said & (CHANGE | GROWTH)
        return (Want.HIGHEST if rises else Want.LOWEST) if one_way else None
    if said & (MOST | LEAST):
        return None
    if _YES_OR_NO.match(question.text) and rises != falls:
        return Want.IS_HIGHER if rises else Want.IS_LOWER
    kinds = {period.kind for period in question.periods}
    changes = said & CHANGE or rises or falls or kinds & {Kind.YEAR_BEFORE, Kind.QUARTER_BEFORE}
    if said & AVERAGE:
        return None if changes else Want.AVERAGE
    if changes:
        in_points = said & stems("point pts pp bps")
        return Want.GROWTH if (said & GROWTH or relative) and not in_points else Want.CHANGE
    return None if _YES_OR_NO.match(question.text) else Want.VALUE
