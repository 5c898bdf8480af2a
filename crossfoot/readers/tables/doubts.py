"""Cells that only the rest of their table can settle.

Whether 2091 is a year, which side of an account is negative, and whether a text is a spoilt figure.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from crossfoot.document.figures import find_figures, parse_figure
from crossfoot.document.periods import find_periods
from crossfoot.document.scales import SCALES
from crossfoot.readers.tables.entries import Line
from crossfoot.readers.tables.hints import DURATIONS
from crossfoot.readers.tables.labels import is_time, is_unit
from crossfoot.readers.tables.stacks import STACKED

_GROUPED = re.compile(r"\d[, '’]\d{3}")
_INTRODUCES_YEARS = re.compile(r"year|fiscal|\bfy|end(?:ed|ing)|period|quarter|month|as (?:of|at)")
_YEAR_WORDS = re.compile(r"(?:fiscal|calendar|years?|fy|periods?|end(?:ed|ing)?|\W)+", re.I)
_SIDE = re.compile(r"[\d)] ?\(?([cd])r\b", re.IGNORECASE)
_RUPEES = re.compile(r"₹|\b(?:rs|inr)\b", re.IGNORECASE)
_NAMES_CODES = re.compile(
    r"\b(?:id|code|ref|reference|exhibit|sku|zip|phone)\b|(?:^notes?|\bno|\w number|#)\W*$", re.I
)
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]")
_RANGE_OR_RATIO = re.compile(r"[\d%)] ?[-−–—~/:] ?[-(+$€£.]*\d")


def settle_years(lines: list[Line]) -> None:
    """Take for amounts the likes of "Dover, 1939, 2091", which would pass for a header."""
    doubtful = {index for index, line in enumerate(lines) if _only_years(line)}
    if not doubtful:
        return
    sample = [line for line in lines[:200] if any(entry.amount for entry in line[1:])]
    if 2 * sum(is_time(line[0].text) for line in sample) <= len(sample):
        doubtful = {index for index in doubtful if not _calls_for_years(lines[index][0].text)}
    amounts = [entry for line in sample for entry in line[1:] if entry.amount]
    alike = any(len(entry.text) == 4 and entry.text.isdigit() for entry in amounts)
    # Where amounts have thousands separators, four bare digits are seldom one.
    grouped = not alike and any(_GROUPED.search(entry.text) for entry in amounts)
    columns = {entry.last for entry in amounts}
    # As in a list of leases or patents.
    of_years = len(doubtful) > max(2, len(sample))
    corners: set[str] = set()
    heads: set[tuple[int, ...]] = set()
    above: Line = []
    for index, line in enumerate(lines):
        if index in doubtful and not any(e.words and e.last in columns for e in line[1:]):
            years = _years(line)
            if _far_off(years):
                is_data = True
            elif not above or line[0].text in corners or (years in heads and not of_years):
                is_data = False
            elif any(entry.amount for entry in above):
                apart = line[0].source.bold or line[0].source.row > above[0].source.row + 1
                if grouped:
                    is_data = of_years or (not apart and max(years) - min(years) > 10)
                else:
                    in_a_row = alike and not apart and len(years) < 3
                    is_data = of_years or in_a_row or not _in_step(years)
            elif of_years:
                is_data = not _in_step(years) or _names_columns(above, line)
            else:
                unlike = _is_dated(above) or not _in_step(years)
                is_data = not grouped and unlike and _names_columns(above, line)
            for entry in line[1:] if is_data else ():
                entry.year = False
        if len(line) > 1:
            if not any(entry.amount for entry in line):
                corners.add(line[0].text)
                heads.add(_years(line))
            above = line


def _only_years(line: Line) -> bool:
    """Whether a labelled line has bare years, and no other figure."""
    years = False
    for entry in line[1:]:
        if entry.figure:
            if not (entry.year and entry.text.removesuffix(".0").isdigit()) or entry.source.header:
                return False
            years = True
    label = line[0]
    return years and (label.year or label.words) and not is_unit(label.text)


def _calls_for_years(label: str) -> bool:
    """As "December 31," or "Fiscal year" does in the corner of a table."""
    return is_time(label) or _YEAR_WORDS.fullmatch(label) is not None


def _years(line: Line) -> tuple[int, ...]:
    return tuple(int(entry.text[:4]) for entry in line[1:] if entry.year)


def _far_off(years: tuple[int, ...]) -> bool:
    """A projection looks that far ahead only to round years, or in even steps."""
    even = len(years) > 2 and len({after - year for year, after in pairwise(years)}) == 1
    return not even and any(year > 2060 and year % 5 for year in years)


def _in_step(years: tuple[int, ...]) -> bool:
    distinct = sorted(set(years))
    return len(distinct) > 1 and all(after - year == 1 for year, after in pairwise(distinct))


def _names_columns(above: Line, line: Line) -> bool:
    """Whether a line is a whole header by itself: a name over each cell, and no call for years."""
    if [entry.first for entry in above] != [entry.first for entry in line]:
        return False
    return _is_dated(above) or not any(_is_about_time(entry.text) for entry in above[1:])


def _is_dated(line: Line) -> bool:
    return any(found.when.year for entry in line[1:] for found in find_periods(entry.text))


def _is_about_time(text: str) -> bool:
    return is_time(text) or _INTRODUCES_YEARS.search(text.lower()) is not None


def settle_sides(lines: list[Line]) -> None:
    """Where a table marks only one side of its accounts, that side is the exception.

    So among unmarked balances "DR" is an overdraft, and "CR" on every figure negates none.
    """
    marked = [
        (entry, entry.figure, side[1].lower())
        for line in lines
        for entry in line
        if entry.figure and not entry.text[-1].isdigit() and (side := _SIDE.search(entry.text))
    ]
    sides = {side for _, _, side in marked}
    if not sides:
        return
    entries = [entry for line in lines for entry in line]
    crores = sides == {"c"} and any(_RUPEES.search(entry.text) for entry in entries)
    total = Counter(entry.last for entry in entries if entry.amount)
    mixed = Counter(entry.last for entry, _, _ in marked) != Counter(
        {entry.last: total[entry.last] for entry, _, _ in marked}
    )
    for entry, figure, letter in marked:
        if crores:
            bare = parse_figure(entry.text[: entry.text.lower().rindex("cr")].rstrip("( "))
            value = bare.value if bare else figure.value
            entry.figure = replace(figure, value=value, scale=SCALES["crore"])
        else:
            negative = letter == "c" if len(sides) > 1 else mixed
            scale = None if figure.scale == SCALES["crore"] else figure.scale
            value = -abs(figure.value) if negative else abs(figure.value)
            entry.figure = replace(figure, value=value, scale=scale)


def refuse_spoilt(header: list[Line], rows: list[Line]) -> None:
    """Make unreadable what is meant as a figure and is none: "<5", "1,2,3", "about 500".

    As mere text, it would be passed over by a sum or a maximum.
    """
    suspects = [
        entry
        for row in rows
        for entry in row
        if entry.figure is None and not entry.void and _is_spoilt(entry.text)
    ]
    if not suspects:
        return
    amounts = Counter(entry.last for row in rows for entry in row if entry.amount)
    texts = Counter(entry.last for row in rows for entry in row if entry.words)
    codes = {
        column
        for line in header
        for name in line
        if _NAMES_CODES.search(name.text)
        for column in range(name.first, name.last + 1)
    }
    for entry in suspects:
        if entry.last in codes:
            continue
        if amounts[entry.last] >= texts[entry.last] + bool(_WORD.search(entry.text)):
            stacked = _DIGIT.search(entry.source.text.partition("\n")[2])
            entry.refuse(STACKED if stacked else f"{entry.text[:40]!r} is not one exact number")


def _is_spoilt(text: str) -> bool:
    if len(text) > 200 or not _DIGIT.search(text):
        return False
    if _RANGE_OR_RATIO.search(text) or is_time(text):
        return False
    if not _WORD.search(text):
        return True
    # A word or two around one figure. A term such as "up to 5 years" is better left as text.
    figures = find_figures(text) if text.count(" ") < 3 else ()
    return len(figures) == 1 and figures[0].unit not in DURATIONS and not find_periods(text)
