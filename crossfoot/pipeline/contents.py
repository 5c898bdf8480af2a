"""The words and years that a document has anywhere, worked out once for each document."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import PurePath
from threading import Lock
from weakref import WeakKeyDictionary

from crossfoot.document.model import Document, Period, Table
from crossfoot.document.survey import survey
from crossfoot.question.calendars import calendar_of
from crossfoot.question.fiscal import end_point
from crossfoot.question.words import stems

LEGAL_FORM = r"(?i:inc|corp|corporation|ltd|limited|llc|plc|gmbh)\b"
_COMPANY = re.compile(rf"((?:[A-Z][\w&.-]*,? ){{1,5}}){LEGAL_FORM}")
_COVER = 40
"""How many sentences a cover page may have."""
_YEAR = re.compile(r"(?:19|20)\d\d")
_YEARS = re.compile(r"\b((?:19|20)\d\d) ?(?:[-–—/]|to|through) ?((?:19|20)?\d\d)\b")
OPENING = re.compile(r"\b(?:beginning|start|opening|jan(?:uary|\.)? 1)\b", re.IGNORECASE)
"""An opening balance is also the closing balance of the year before."""
_SHORT_YEAR = re.compile(r"(?:fy|f|[1-4][qh])(\d\d)")


class Contents:
    """Holds no reference to the document, so that a weak reference can own it."""

    def __init__(self, document: Document) -> None:
        self.name = PurePath(document.name).stem
        headers = {name for table in document.tables for name in _names(table)}
        headings = {heading for sentence in document.sentences for heading in sentence.headings}
        texts = [self.name, *headers, *headings, *(each.text for each in document.sentences)]
        self.stems = frozenset().union(*map(stems, texts))
        paths = (path for table in document.tables for path in table.paths)
        labels = map(stems, {name for path in paths for name in path})
        self.labels = frozenset().union(*(label for label in labels if len(label) <= 3))
        """The stems of the short row and column labels, among which are the segments' names."""
        cover = [sentence.text for sentence in document.sentences[:_COVER]]
        cover += [name for table in document.tables[:1] for name in (table.title, *table.headings)]
        owner = next(filter(None, map(_COMPANY.match, cover)), None)
        self.owner = stems(owner[1] if owner else "")
        """The stems of the company's name, where a line near the top starts with one."""
        self.calendar = calendar_of(document)
        self.periods = frozenset().union(*(survey(table).periods for table in document.tables))
        """Of the tables."""
        self.years = frozenset(self._years(headers))
        self.rolls_forward = any(map(OPENING.search, headers))
        self.interim = self._interim()
        """For a quarterly report, the period up to which it reports."""
        self._by_initial: dict[str, list[str]] = {}
        for stem in sorted(self.stems):
            self._by_initial.setdefault(stem[0], []).append(stem)

    def resembles(self, stem: str) -> bool:
        """Whether the document has the word, another form of it, or the word meant by a typo."""
        return stem in self.stems or resembles(stem, self._by_initial.get(stem[0], []))

    def _years(self, headers: set[str]) -> Iterator[int]:
        for period in self.periods:
            yield from (period.year, period.fiscal_year or period.year)
            if self.calendar and (point := end_point(period)):
                yield from ((point - 1) // 12, self.calendar.year_at(point))
        for stem in self.stems:
            if _YEAR.fullmatch(stem):
                yield int(stem)
            elif short := _SHORT_YEAR.fullmatch(stem):
                yield 2000 + int(short[1])
        for header in headers:
            yield from years_in(header)

    def _interim(self) -> Period | None:
        ended = [period for period in self.periods if period.end and period.months in (3, 6, 9, 12)]
        last = max(ended, key=lambda period: (period.end, period.months), default=None)
        if last and self.calendar:
            return last if ((end_point(last) or 0) - self.calendar.last_month) % 12 else None
        return last if last and last.months != 12 else None


def years_in(text: str) -> set[int]:
    """The years that a text names, with those inside a range such as "2019-2021"."""
    years = {int(stem) for stem in stems(text) if _YEAR.fullmatch(stem)}
    for first, last in _YEARS.findall(text) if years else ():
        years.update(range(int(first), int(first[: 4 - len(last)] + last) + 1))
    return years


def resembles(stem: str, others: list[str]) -> bool:
    """Whether one of `others` starts as `stem` does ("Europe", "European"), or nearly spells it."""
    if len(stem) < 4 or not stem.isalpha():
        return False
    near = [other for other in others if other[0] == stem[0] and len(other) >= 4]
    return any(
        stem.startswith(other)
        or other.startswith(stem)
        or (len(stem) > 6 and stem[:6] == other[:6])
        for other in near
        if abs(len(other) - len(stem)) <= 3
    ) or bool(get_close_matches(stem, near, n=1, cutoff=0.8))


def _names(table: Table) -> Iterator[str]:
    yield from (table.title, table.corner, table.lead, *table.headings, table.place.sheet or "")
    for path in table.paths:
        yield from path
    for cell in table.cells:
        if cell.value is None or _YEAR.fullmatch(cell.raw):
            yield cell.raw


_known: WeakKeyDictionary[Document, Contents] = WeakKeyDictionary()
_lock = Lock()


def contents(document: Document) -> Contents:
    with _lock:
        if document not in _known:
            _known[document] = Contents(document)
        return _known[document]
