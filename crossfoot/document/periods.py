"""Dates, years, quarters and durations, as reports and questions write them.

>>> [(m.when.year, m.when.months) for m in find_periods("six months ended June 30, 2025 and 2024")]
[(2025, 6), (2024, 6)]

Text is cut into pieces ("six months ended", "June 30", "2025"), and neighbours that do not
contradict each other are joined into one mention.
"""

import calendar
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import date

from crossfoot.document.memo import memo
from crossfoot.document.model import Period


@dataclass(frozen=True, slots=True)
class When:
    """What some words say about time. Any part may be unsaid."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None
    quarter: int | None = None
    half: int | None = None
    fiscal: bool = False
    """Whether the year is called a fiscal year."""
    to_date: bool = False
    """Whether it says "year to date", which has no fixed length."""
    either_way: bool = False
    """Whether `month` and `day` could be the other way round, as in 01/02/2024."""

    def within(self, outer: "When") -> "When":
        """This, with what it leaves unsaid taken from `outer`."""
        if outer is UNSAID or self is UNSAID:
            return self if outer is UNSAID else outer
        dated = self if self.month or (self.quarter and self.quarter != outer.quarter) else outer
        timed = self if self.months or self.to_date else outer
        return When(
            self.year or outer.year,
            dated.month,
            dated.day,
            timed.months,
            timed.quarter or (outer.quarter if timed.months == 3 else None),
            timed.half,
            self.fiscal or (outer.fiscal and not (self.year and self.month)),
            timed.to_date,
            dated.either_way or self.either_way,
        )

    def period(self) -> Period | None:
        """None without a year. A month with no day ends on its last day."""
        if not self.year:
            return None
        end = None
        if self.month:
            last = calendar.monthrange(self.year, self.month)[1]
            end = date(self.year, self.month, min(self.day or last, last))
        fiscal_year = self.year if self.fiscal and not end else None
        return Period(self.year, end, self.months, self.quarter, fiscal_year)


UNSAID = When()


@dataclass(frozen=True, slots=True)
class Mention:
    start: int
    end: int
    """With `start`, character offsets, the end excluded."""
    when: When


_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_COUNT_WORDS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen"
)
_COUNTS = {word: count for count, word in enumerate(_COUNT_WORDS.split(), 1)}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_ORDINALS = {"fi": 1, "se": 2, "th": 3, "fo": 4, "1s": 1, "2n": 2, "3r": 3, "4t": 4}

_MONTH = (
    r"(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t(?:ember)?)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])(?: ?\.)?"
)
_YEAR = r"((?:19|20)\d\d)"
_ANY_YEAR = r"['’]?((?:19|20)?\d\d)(?!\d|[.,]\d| ?%)"
_DAY = r"([12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?"
_COUNT = rf"(\d\d?|(?:{'|'.join(_TENS)})(?:[- ][a-z]{{3,5}})?|{'|'.join(_COUNTS)})"
_ENDED = r"(?:[- ]periods?)?[- ]?end(?:ed|ing)"
_PART_YEAR = r"(three|six|nine|twelve|3|6|9|12)"
_NOT_AN_AGE = r"(?<!than )(?<!within )(?<!over )(?<!next )(?<!after )(?<!under )(?<!\d to )(?<!\d-)"
_NOT_AN_AMOUNT = r"(?!\d|[.,]\d{1,3}(?!\d)| ?%| (?:m|b|tr)illion| thousand)"


def _year(digits: str) -> int:
    year = int(digits)
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _month(name: str) -> int:
    return _MONTHS.index(name[:3].lower()) + 1


def _count(words: str) -> int:
    if words.isdigit():
        return int(words)
    return sum(_TENS.get(word) or _COUNTS.get(word, 0) for word in re.split("[- ]", words.lower()))


def _numeric_date(first: str, mark: str, second: str, year: str) -> When | None:
    month, day = int(first), int(second)
    either_way = mark != "." and month != day and max(month, day) <= 12
    if month > 12 or (mark == "." and day <= 12):
        month, day = day, month
    valid = 1 <= month <= 12 and 1 <= day <= 31
    return When(_year(year), month, day, either_way=either_way) if valid else None


def _split_year(year: str, rest: str) -> When | None:
    """ "2018/19" is the year that ends in 2019, and "2018-03" is a month."""
    if int(rest) == (int(year) + 1) % 100:
        return When(int(year) + 1, fiscal=True)
    return When(int(year), int(rest)) if 1 <= int(rest) <= 12 else When(int(year))


def _quarter(number: str, year: str | None = None) -> When:
    quarter = int(number) if number.isdigit() else _ORDINALS[number[:2].lower()]
    return When(_year(year) if year else None, months=3, quarter=quarter)


def _half(number: str, year: str | None = None) -> When:
    half = int(number) if number.isdigit() else _ORDINALS[number[:2].lower()]
    return When(_year(year) if year else None, months=6, half=half)


# For lower-case text. The first pattern that matches at a place wins; its groups are the arguments
# of its function.
_PIECES: tuple[tuple[str, Callable[..., When | None]], ...] = (
    (
        rf"{_YEAR}[-/.](1[0-2]|0?[1-9])[-/.]{_DAY}(?:[ t]\d\d:\d\d(?::\d\d)?)?(?!\d)",
        lambda year, month, day: When(int(year), int(month), int(day)),
    ),
    (rf"(\d\d?)([-/.])(\d\d?)[-/.]{_ANY_YEAR}", _numeric_date),
    (rf"(1[0-2]|0?[1-9])/{_YEAR}(?!\d)", lambda month, year: When(int(year), int(month))),
    (
        rf"{_DAY}[-/]{_MONTH}[-/]{_ANY_YEAR}",
        lambda day, month, year: When(_year(year), _month(month), int(day)),
    ),
    (
        rf"{_DAY}(?: of)? ?{_MONTH}(?! ?\d\d?(?!\d))",
        lambda day, month: When(None, _month(month), int(day)),
    ),
    (rf"{_MONTH}-{_DAY}(?=,? {_YEAR})", lambda month, day, _: When(None, _month(month), int(day))),
    (rf"{_MONTH}(?:-| ?['’]){_ANY_YEAR}", lambda month, year: When(_year(year), _month(month))),
    (
        rf"{_MONTH} ?{_DAY}(?:(?=(?:19|20)\d\d(?!\d))|(?!\d|\.\d| ?%))",
        lambda month, day: When(None, _month(month), int(day)),
    ),
    (
        rf"{_MONTH}(?=(?: ?,| of)? ?(?:19|20)\d\d(?!\d)|$)",
        lambda month: When(month=_month(month)),
    ),
    (rf"(?:q|qtr\.? ?|quarter )([1-4])(?:[-/ ]?{_ANY_YEAR}|(?!\d))", _quarter),
    (rf"([1-4])q(?:[- ]?{_ANY_YEAR}|\b|(?=fy))", _quarter),
    (r"(first|second|third|fourth|1st|2nd|3rd|4th)[- ](?:fiscal )?(?:quarter|qtr)s?\b", _quarter),
    (rf"h([12])(?:[- ]?{_ANY_YEAR}|\b)", _half),
    (rf"([12])h(?:[- ]?{_ANY_YEAR}|\b)", _half),
    (r"(first|second|1st|2nd)[- ]half\b", _half),
    (r"first (two|three) quarters\b", lambda count: When(months=3 * _count(count))),
    (
        r"(?:fy|fiscal(?: years?)?)[- ]?(?:19|20)?\d\d[/-](\d\d)(?!\d)",
        lambda year: When(_year(year), fiscal=True),
    ),
    (
        rf"(?:(?:fye?|ye)[- ]?|f(?=\d\d\b)|(?:fiscal|financial)(?: years?)? ?)"
        rf"{_ANY_YEAR}(?![-/]\d\d?\b)",
        lambda year: When(_year(year), fiscal=True),
    ),
    (rf"cy ?{_ANY_YEAR}", lambda year: When(_year(year))),
    (rf"{_YEAR}m(0[1-9]|1[0-2])\b", lambda year, month: When(int(year), int(month))),
    (rf"{_YEAR}[-/–](\d\d)(?![\d/-])", _split_year),
    (rf"(?<![$€£¥])(?<![$€£¥] ){_YEAR}{_NOT_AN_AMOUNT}", lambda year: When(int(year))),
    (
        rf"{_PART_YEAR}-?(?= (?:and|or|&) (?:six|nine|twelve|6|9|12)[- ]months?\b)",
        lambda count: When(months=_count(count)),
    ),
    (rf"{_COUNT}[- ]?(?:fiscal )?months?{_ENDED}", lambda count: When(months=_count(count))),
    (
        rf"{_COUNT}[- ]?weeks?(?:{_ENDED}|$)",
        lambda count: When(months=round(_count(count) * 7 / 30.44) or None),
    ),
    (
        rf"{_NOT_AN_AGE}(?:first )?{_PART_YEAR}[- ]?(?:months?|mos?)\b(?! or | libor| and over)",
        lambda count: When(months=_count(count)),
    ),
    (r"([369])m(?=[- ]?(?:fy|20\d\d))", lambda count: When(months=int(count))),
    (r"([369])m['’]?(\d\d)\b", lambda count, year: When(_year(year), months=int(count))),
    (r"(two|three) (?:fiscal )?quarters ended", lambda count: When(months=3 * _count(count))),
    (rf"(?:fiscal )?quarter(?:s|ly)?{_ENDED}|quarter[- ]to[- ]date|qtd\b", lambda: When(months=3)),
    (rf"half[- ]years?(?:{_ENDED})?", lambda: When(months=6)),
    (rf"(?:fiscal )?years?{_ENDED}|full[- ]year\b|[tl]tm\b", lambda: When(months=12)),
    (rf"month{_ENDED}", lambda: When(months=1)),
    (r"year[- ]to[- ]date|ytd\b", lambda: When(to_date=True)),
    (r"(?:fiscal(?: years?)?|fy)\b", lambda: When(fiscal=True)),
)
# The patterns are tried only where a piece could start: at such a word, or after the digits or
# letters of another piece, as in "2024Q1" and "June 302025".
_STARTS = re.compile(
    r"\b(?:\d(?!\d\d(?!\d))|jan|feb|mar(?:ch|\b|\d)|apr|may|ju[nl]|aug|se[pcv]|oct|nov"
    r"|dec(?:em|\b|\d)|q|h[12]|half|fi[rsfv]|financial (?:y|\d)|f[y\d]|f(?:our|orty|ull)"
    r"|one|t[we][oeln]|th[ri][er]|six|eigh|nine|eleven|cy|year|ye[- ]?\d|ytd|[tl]tm|month)"
    r"|[qfh](?<=[\dq].)|[12](?:(?<=[a-z]{3}.)|(?<=[a-z] [123]\d.)|(?<=[a-z] \d.))\d{3}"
)
_FIND = re.compile(
    r"(?<!\d\.)(?:"
    + "|".join(f"(?:{pattern})(?P<p{index}>)" for index, (pattern, _) in enumerate(_PIECES))
    + ")"
)
_GROUPS = [re.compile(pattern).groups for pattern, _ in _PIECES]
_JOINS = re.compile(r"[\s,(-]*(?:(?:of|in|on|for|to|the|end(?:ed|ing)|periods?)\s+)*", re.I)
_HAS_ITS_YEAR = re.compile(rf",? ?{_YEAR}")
_RANGES = re.compile(r"to|[,-]", re.IGNORECASE)
_LISTS = re.compile(
    r"\s*,?\s*(?:and|or|&|vs\.?|versus|(?:as )?compared (?:to|with)|to|through|[-–/])?\s*", re.I
)


def _pieces(text: str) -> Iterator[Mention]:
    # Patterns that ignore case take twice as long. "İ" alone grows when it is lowered.
    text, position = text.replace("İ", "I").lower(), 0
    while start := _STARTS.search(text, position):
        match = _FIND.match(text, start.start())
        position = (match or start).end()
        if match:
            index, mark = int(str(match.lastgroup)[1:]), match.lastindex or 0
            if when := _PIECES[index][1](*map(match.group, range(mark - _GROUPS[index], mark))):
                yield Mention(match.start(), match.end(), when)


def _completed(when: When, before: When) -> When:
    """After the word "fiscal", even a full date is in a fiscal year."""
    whole = when.within(before)
    return replace(whole, fiscal=True) if before.fiscal else whole


def _joined(text: str) -> list[Mention]:
    mentions: list[Mention] = []
    for piece in _pieces(text):
        gap = text[mentions[-1].end : piece.start] if mentions else "."
        if "nd" in gap and mentions[-1].when.year and _HAS_ITS_YEAR.match(text, piece.end):
            # "Fiscal 2024 ended February 1, 2025": the date is in a year of its own.
            name = mentions[-1].when
            if piece.when.day and not name.month and _JOINS.fullmatch(gap):
                months = name.months or (12 if name.fiscal else None)
                mentions.append(replace(piece, when=replace(piece.when, months=months)))
                continue
        if _JOINS.fullmatch(gap):
            old, new = mentions[-1].when, piece.when
            timed = old.months and new.months and (old.months != new.months or new.quarter)
            twice = (old.year and new.year) or (old.month and new.month)
            # A date never follows its year, except in a header: "2019 March 31".
            ranged = (old.year or old.month) and new.month and _RANGES.search(gap)
            if not (timed or twice or ranged):
                both = _completed(new, old)
                if both.to_date or old.to_date:
                    quarter = old.quarter or new.quarter
                    both = replace(
                        both, months=(quarter and 3 * quarter) or both.months, quarter=None
                    )
                mentions[-1] = Mention(mentions[-1].start, piece.end, both)
                continue
        mentions.append(piece)
    return mentions


@memo
def find_periods(text: str) -> tuple[Mention, ...]:
    """Every mention of time, in order.

    The members of a list complete each other: in "three and six months ended June 30, 2025 and
    2024" the first is (3 months, June 30, 2025), and the last (6 months, June 30, 2024).
    """
    mentions = _joined(text)
    listed = [
        index
        for index in range(1, len(mentions))
        if _LISTS.fullmatch(text, mentions[index - 1].end, mentions[index].start)
    ]
    for index in listed:
        before, this = mentions[index - 1].when, mentions[index].when
        if this.year and not this.months and (before.year or before.month):
            mentions[index] = replace(mentions[index], when=_completed(this, before))
    for index in reversed(listed):
        this, after = mentions[index - 1].when, mentions[index].when
        if not this.year:
            mentions[index - 1] = replace(mentions[index - 1], when=this.within(after))
    return tuple(mentions)


def without_periods(text: str) -> str:
    """The text with each mention of time blanked out, and so with the same offsets."""
    parts, position = [], 0
    for mention in find_periods(text):
        parts += [text[position : mention.start], " " * (mention.end - mention.start)]
        position = mention.end
    return "".join([*parts, text[position:]])
