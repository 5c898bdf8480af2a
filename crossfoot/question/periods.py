"""The periods that a question asks about.

Dates, quarters and durations are found as they are in a report. This adds what only a question
says: "yoy", "the June quarter", "the last three years", "since year-end".
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import Enum, auto

from crossfoot.document.periods import UNSAID, When, find_periods


class Kind(Enum):
    NAMED = auto()
    """A date, year, quarter or duration: `when` says all."""
    YEAR_END = auto()
    LATEST = auto()
    YEAR_BEFORE = auto()
    """A comparison with a year earlier."""
    QUARTER_BEFORE = auto()
    LAST_YEARS = auto()
    """`count` years, up to the year named or else the latest."""
    TRAILING = auto()
    """The twelve months up to the period named, or else the latest."""


@dataclass(frozen=True, slots=True)
class AskedPeriod:
    start: int
    end: int
    """With `start`, character offsets in the question."""
    when: When = UNSAID
    kind: Kind = Kind.NAMED
    count: int = 0
    """Of years, or with a length of three months, of quarters."""
    ends_a_range: bool = False
    """Whether all the periods from the one before are meant: "2021 to 2023"."""


_QUARTER = When(months=3)
_YEAR = When(months=12)
_COUNTS = ("two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"(\d\d?|{'|'.join(_COUNTS)})"
_NTH = ("second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_RANKS = {word: n for words in (_COUNTS, _NTH) for n, word in enumerate(words, 2)}
_RANK = re.compile(rf"(?<![\d.,])(\d{{1,3}})(?![\d.,]?\d)|\b({'|'.join(_RANKS)})\b")
_THROUGH = re.compile(r"\s*(?:to|through|thru|until|[-–—])\s*(?:the )?", re.IGNORECASE)
_BETWEEN = re.compile(r"\bbetween (?:the )?$", re.IGNORECASE)
_ORDINAL = r"(?:first|second|third|fourth|1st|2nd|3rd|4th)"
_AGAINST = r"(?:vs\.?|versus|from|than|since|over|against|on|to|with)(?: the)?"
_EARLIER = r"(?:prior|previous|preceding)"
_LATEST = r"(?:latest|most recent|current|this|last|past)"
_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:(?<=in )|(?<=of )|(?<=to )|(?<=ed )|(?<=nce )"
    r"|(?<=from )|(?<=for )|(?<=and )|(?<=vs ))may|may(?= q)"
)

_Meaning = tuple[When, Kind, int]


def _is(kind: Kind, when: When = UNSAID) -> Callable[[str], _Meaning]:
    return lambda _: (when, kind, 0)


def _as_in_a_report(template: str) -> Callable[[str], _Meaning]:
    return lambda said: (find_periods(template.format(said))[0].when, Kind.NAMED, 0)


def _last_years(said: str) -> _Meaning:
    return UNSAID, Kind.LAST_YEARS, rank_in(said) or 0


def _last_quarters(said: str) -> _Meaning:
    return _QUARTER, Kind.NAMED, rank_in(said) or 0


def rank_in(text: str) -> int | None:
    """The first small whole number, in words or digits: 3 for "three", "third" and "3rd"."""
    found = _RANK.search(text.lower())
    return found and int(found[1] or _RANKS[found[2]])


# At each place the first pattern that matches wins.
_PHRASES: tuple[tuple[str, Callable[[str], _Meaning]], ...] = (
    (
        r"[tl]tm|(?:trailing|last|past|rolling)[- ](?:twelve|12)[- ]months?",
        _is(Kind.TRAILING, _YEAR),
    ),
    (r"yoy|y[/-]y|y-o-y|year[- ](?:over|on|to)[- ]year", _is(Kind.YEAR_BEFORE)),
    (
        r"qoq|q[/-]q|q-o-q|quarter[- ](?:over|on|to)[- ]quarter|sequential(?:ly)?"
        rf"|{_EARLIER} quarter|{_AGAINST} last quarter|a quarter (?:earlier|ago)",
        _is(Kind.QUARTER_BEFORE, _QUARTER),
    ),
    (
        rf"(?:{_AGAINST}|same (?:period|time|point)(?: of)?|(?<=quarter )(?:of )?)"
        r" ?(?:last|past) (?:fiscal )?year(?![- ]end)"
        rf"|(?:a |one |the )?year[- ](?:earlier|ago|before)|{_EARLIER}[- ](?:fiscal )?year(?![s-])",
        _is(Kind.YEAR_BEFORE),
    ),
    (
        rf"(?:last|past|latest|recent|these|those|all)(?: the)? {_COUNT}[- ](?:fiscal )?y(?:ea)?rs?"
        rf"|{_COUNT}[- ](?:fiscal )?y(?:ea)?rs?(?: period)? end(?:ed|ing)"
        rf"|{_COUNT}[- ]y(?:ea)?r(?= (?:period|average|avg|total|cagr|growth))"
        rf"|(?:(?<=over the )|(?<=for the )|(?<=across the )|(?<=during the )){_COUNT} years",
        _last_years,
    ),
    (rf"(?:last|past|latest) {_COUNT} quarters", _last_quarters),
    (r"(?:last|final) quarter(?= (?:of|in) )", _is(Kind.NAMED, When(months=3, quarter=4))),
    (rf"{_LATEST} (?:fiscal )?quarter", _is(Kind.LATEST, _QUARTER)),
    (
        r"(?:fiscal )?year[- ]?end|end of (?:the |last )?(?:fiscal )?year"
        r"|(?<=since the )(?:start|beginning) of the (?:fiscal )?year"
        r"|end of(?= (?:fiscal|fy|(?:19|20)\d\d))",
        _is(Kind.YEAR_END),
    ),
    (
        rf"{_LATEST} (?:fiscal )?(?:year|period)(?![- ]end)|latest|most recent|currently|now",
        _is(Kind.LATEST),
    ),
    (rf"{_ORDINAL}(?=(?:,| and| to| or| vs\.?)(?: the)? {_ORDINAL}\b.{{0,16}}quarter)",
     _as_in_a_report("{} quarter")),
    (
        r"(?<!per )(?<!\ba )(?<!each )(?<!one[- ])(?:quarter(?:ly)?|qtr)(?![- ]end\b)",
        _is(Kind.NAMED, _QUARTER),
    ),
    (r"(?:(?<=for the )|(?<=whole )|(?<=entire ))year", _is(Kind.NAMED, _YEAR)),
    (r"so far(?: this (?:fiscal )?year)?", _is(Kind.NAMED, When(to_date=True))),
    (_MONTH, _as_in_a_report("{}")),
    (r"(?<= ['’])\d\d", _as_in_a_report("CY{}")),
)  # fmt: skip
_FIND = re.compile(
    "|".join(rf"\b(?P<p{index}>{pattern})\b" for index, (pattern, _) in enumerate(_PHRASES)),
    re.IGNORECASE,
)
_JOINS = re.compile(r"[\s,'’-]*(?:(?:of|in|for|the|end(?:ed|ing))\s+)*", re.IGNORECASE)
_SHORT_RANGE = re.compile(r"(?<!\d[-/])(?<!\d)(?:19|20)?(\d\d)[-–](\d\d)$")
_SINCE = re.compile(r"\bsince\b", re.IGNORECASE)


def asked_periods(text: str) -> tuple[AskedPeriod, ...]:
    """Every period that the question names or implies, in order."""
    own = list(_phrases(text))
    # "Three years ended 2018" is not "years ended 2018", nor "year-end 2008" twelve months.
    spans = [period for period in own if period.kind in (Kind.LAST_YEARS, Kind.TRAILING)]
    rest = text
    for span in spans:
        rest = rest[: span.start] + " " * (span.end - span.start) + rest[span.end :]
    dated = list(_dated(rest))
    taken = {offset for period in dated for offset in range(period.start, period.end)}
    found = dated + [period for period in own if taken.isdisjoint(range(period.start, period.end))]
    found = _joined(text, sorted(found, key=lambda period: period.start))
    since = _SINCE.search(text)
    if since and len(found) == 1 and found[0].start >= since.end():
        found.insert(0, AskedPeriod(since.start(), since.end(), kind=Kind.LATEST))
    for n in range(1, len(found)):
        before, this = found[n - 1], found[n]
        between = _BETWEEN.search(text, max(before.start - 12, 0), before.start)
        if between or _THROUGH.fullmatch(text, before.end, this.start) or since:
            found[n] = replace(this, ends_a_range=True)
    return tuple(found)


def _phrases(text: str) -> Iterator[AskedPeriod]:
    for match in _FIND.finditer(text):
        meaning = _PHRASES[int(str(match.lastgroup)[1:])][1]
        yield AskedPeriod(match.start(), match.end(), *meaning(match.group()))


def _dated(text: str) -> Iterator[AskedPeriod]:
    for mention in find_periods(text):
        short = _SHORT_RANGE.search(text, mention.start, mention.end)
        years = int(short[2]) - int(short[1]) if short else 0
        when = mention.when
        if short and when.year and not when.day and years > 1:
            # In a question "2019-21" and "FY22-24" are ranges, never a month or one year.
            first = when.year - when.year % 100 + int(short[1])
            yield AskedPeriod(mention.start, short.end(1), When(first, fiscal=when.fiscal))
            yield AskedPeriod(short.start(2), mention.end, When(first + years, fiscal=when.fiscal))
        elif when != When(fiscal=True):
            yield AskedPeriod(mention.start, mention.end, when)


def _joined(text: str, periods: list[AskedPeriod]) -> list[AskedPeriod]:
    """One period from "June" "quarter" "2025", and from "year-end" "2008"."""
    joined: list[AskedPeriod] = []
    for period in periods:
        last = joined[-1] if joined else None
        if last and _JOINS.fullmatch(text, last.end, period.start) and _completes(last, period):
            fiscal = last.when.fiscal or period.when.fiscal
            when = replace(period.when.within(last.when), fiscal=fiscal)
            at_year_end = Kind.YEAR_END in (last.kind, period.kind) and not when.month
            kind = Kind.YEAR_END if at_year_end else Kind.NAMED
            joined[-1] = AskedPeriod(last.start, period.end, when, kind)
        else:
            joined.append(period)
    return joined


def _completes(first: AskedPeriod, second: AskedPeriod) -> bool:
    one, other = first.when, second.when
    clash = (
        (one.year and other.year) or (one.month and other.month) or (one.months and other.months)
    )
    return not clash and {first.kind, second.kind} <= {Kind.NAMED, Kind.YEAR_END}
