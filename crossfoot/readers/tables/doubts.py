"""Cells that only the rest of their table can settle.

Whether 2091 is a year, which side of an account is negative, and whether a text is a spoilt figure.
"""

import re
from collections import Counter
from dataclasses import replace
from itertools import pairwise

from crossfoot.document.figures import parse_figure
from crossfoot.document.periods import find_periods
from crossfoot.document.scales import SCALES
from crossfoot.readers.tables.entries import Line
from crossfoot.readers.tables.labels import is_time, is_unit
from crossfoot.readers.tables.stacks import STACKED

_GROUPED = re.compile(r"\d[, '’]\d{3}")
_INTRODUCES_YEARS = re.compile(r"year|fiscal|\bfy|end(?:ed|ing)|period|quarter|month|as (?:of|at)")
_SIDE = re.compile(r"[\d)] ?\(?([cd])r\b", re.IGNORECASE)
_RUPEES = re.compile(r"₹|\b(?:rs|inr)\b", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d_]")
_RANGE_OR_RATIO = re.compile(r"[\d%)] ?[-−–—~/:] ?[-(+$€£.]*\d")


def settle_years(lines: list[Line]) -> None:
    """Take for amounts the likes of "Dover, 1939, 2091", which would pass for a header."""
    doubtful = {index for index, line in enumerate(lines) if _only_years(line)}
    if not doubtful:
        return
    amounts = [entry for line in lines[:200] for entry in line[1:] if entry.amount]
    # Where amounts have thousands separators, four bare digits are no amount.
    grouped = any(_GROUPED.search(entry.text) for entry in amounts)
    alike = not grouped and any(len(entry.text) == 4 and entry.text.isdigit() for entry in amounts)
    columns = {entry.last for entry in amounts}
    # As in a list of leases or patents.
    of_years = len(doubtful) > max(2, sum(any(e.amount for e in line) for line in lines[:200]))
    corners: set[str] = set()
    heads: set[tuple[int, ...]] = set()
    above: Line = []
    for index, line in enumerate(lines):
        in_body = any(entry.amount for entry in above)
        if index in doubtful and not any(e.words and e.last in columns for e in line[1:]):
            years = _years(line)
            if _far_off(years) or (above and years not in heads and _jumbled(years)):
                is_data = True
            elif of_years and above and line[0].text not in corners:
                is_data = in_body or not _in_step(years) or _names_columns(above, line)
            elif grouped or not above or line[0].text in corners or years in heads:
                is_data = False
            elif in_body:
                apart = line[0].source.bold or line[0].source.row > above[0].source.row + 1
                is_data = not _in_step(years) or (alike and not apart and len(years) < 3)
            else:
                is_data = _names_columns(above, line) and (_is_dated(above) or not _in_step(years))
            for entry in line[1:] if is_data else ():
                entry.year = False
        if len(line) > 1:
            if not any(entry.amount for entry in line):
                corners.add(line[0].text)
                heads.add(_years(line))
            above = line


def _only_years(line: Line) -> bool:
    """Whether a line with an ordinary label has bare years, and no other figure."""
    years = False
    for entry in line[1:]:
        if entry.figure:
            if not (entry.year and entry.text.removesuffix(".0").isdigit()) or entry.source.header:
                return False
            years = True
    label = line[0]
    return years and label.words and not (is_unit(label.text) or _is_about_time(label.text))


def _years(line: Line) -> tuple[int, ...]:
    return tuple(int(entry.text[:4]) for entry in line[1:] if entry.year)


def _far_off(years: tuple[int, ...]) -> bool:
    """A projection looks that far ahead only to round years, or in even steps."""
    even = len(years) > 2 and len({after - year for year, after in pairwise(years)}) == 1
    return not even and any(year > 2060 and year % 5 for year in years)


def _jumbled(years: tuple[int, ...]) -> bool:
    ordered = list(years) in (sorted(years), sorted(years, reverse=True))
    return not ordered and max(years) - min(years) > 15 and len(set(years)) == len(years)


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
    for entry, figure, side in marked:
        if crores:
            bare = parse_figure(entry.text[: entry.text.lower().rindex("cr")].rstrip("( "))
            value = bare.value if bare else figure.value
            entry.figure = replace(figure, value=value, scale=SCALES["crore"])
        else:
            negative = side == "c" if len(sides) > 1 else mixed
            scale = None if figure.scale == SCALES["crore"] else figure.scale
            value = -abs(figure.value) if negative else abs(figure.value)
            entry.figure = replace(figure, value=value, scale=scale)


def refuse_spoilt(rows: list[Line]) -> None:
    """Make unreadable what is meant as a figure and is none: "<5", "1,2,3", "?102".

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
    for entry in suspects:
        if amounts[entry.last] >= texts[entry.last]:
            stacked = _DIGIT.search(entry.source.text.partition("\n")[2])
            entry.refuse(STACKED if stacked else "it is not one exact number")


def _is_spoilt(text: str) -> bool:
    if len(text) > 200 or not _DIGIT.search(text):
        return False
    return not (_WORD.search(text) or _RANGE_OR_RATIO.search(text) or is_time(text))
