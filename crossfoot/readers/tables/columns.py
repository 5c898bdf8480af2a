"""The columns of a table, and the header path of each."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise

from crossfoot.document.model import HeaderPath
from crossfoot.document.periods import find_periods
from crossfoot.readers.tables.entries import Entry, Line
from crossfoot.readers.tables.labels import clean, is_time, is_unfinished, is_unit

_FRAGMENT = re.compile(
    r"(?:\b(?:weighted|average|gross|net|estimated|unrealized|accumulated|fair|total|other|number"
    r"|additional|aggregate|remaining|carrying|amortized|percent(?:age)?|exercise|contractual)|%)$",
    re.IGNORECASE,
)
_CHANGE = re.compile(r"change|increase|decrease|varian|growth|^\W*[$%]\W*$|amount|percent", re.I)

Level = list[Entry | None]
"""For each column, the entry of one header row that stands over it."""


def anchor_columns(entries: Iterable[Entry]) -> dict[tuple[int, int], int]:
    """The column of each extent: one that all the overlapping extents cover.

    A figure that takes in the column of the `$` so lands under one that does not.
    """
    groups: list[list[tuple[int, int]]] = []
    for extent in sorted({(entry.first, entry.last) for entry in entries}, key=lambda e: e[1]):
        position = bisect_left(groups, extent[0], key=lambda group: group[0][1])
        if position == len(groups):
            groups.append([])
        groups[position].append(extent)
    return {extent: anchor for group in groups for anchor in [max(group)[0]] for extent in group}


def column_names(lines: list[Line], columns: list[int]) -> list[HeaderPath]:
    """For each column, the headers over it as printed, outermost first."""
    levels = [_covering(line, columns) for line in lines]
    spanned = any(entry.last > entry.first for line in lines for entry in line)
    for depth in reversed(range(len(levels))):
        level, below = levels[depth], levels[depth + 1 :]
        if len(lines[depth]) == 1 and not clean(lines[depth][0].text):
            if not spanned or lines[depth][0].first == lines[depth][0].last:
                levels[depth] = [lines[depth][0]] * len(columns)
        elif not spanned and None in level and below:
            levels[depth] = _spread(level, below)
    if not spanned:
        _join_repeats(levels[:-1])
    widths = {id(entry): level.count(entry) for level in levels for entry in _distinct(level)}
    return [_names([level[index] for level in levels], widths) for index in range(len(columns))]


def _join_repeats(levels: list[Level]) -> None:
    """A header written again over each of its columns is one header that spans them."""
    for depth, level in enumerate(levels):
        for index in range(1, len(level)):
            left, entry = level[index - 1 : index + 1]
            if left and entry and left.text == entry.text and not _FRAGMENT.search(entry.text):
                siblings = all(upper[index - 1] is upper[index] for upper in levels[:depth])
                level[index] = left if siblings else entry


def _covering(line: Line, columns: list[int]) -> Level:
    level: Level = [None] * len(columns)
    strays = []
    for entry in line:
        start, stop = bisect_left(columns, entry.first), bisect_right(columns, entry.last)
        level[start:stop] = [entry] * (stop - start)
        if start == stop:
            strays.append((entry, start))
    for entry, after in strays:
        # A header may stand over the `$` or a spacer beside its figures.
        for index in (after, after - 1):
            near = 0 <= index < len(columns) and abs(columns[index] - entry.last) <= 2
            if near and level[index] is None:
                level[index] = entry
                break
    return level


def _distinct(level: Level) -> Line:
    return list({id(entry): entry for entry in level if entry}.values())


def _spread(level: Level, below: list[Level]) -> Level:
    """Give each header the columns that it spanned, in a file that keeps no spans."""
    entries = _distinct(level)
    below = sorted(below, key=lambda lower: None in lower)
    under = [
        next((clean(entry.text) for entry in column if entry and clean(entry.text)), "")
        for column in zip(*below, strict=True)
    ]
    if (
        not entries
        or not any(under)
        or all(is_unfinished(entry.text) and not is_time(entry.text) for entry in entries)
    ):
        return level
    if groups := _repeating_groups(under, len(entries)):
        spread: Level = [None] * len(level)
        for entry, group in zip(entries, groups, strict=True):
            spread[group.start : group.stop] = [entry] * len(group)
        return spread
    spread = list(level)
    starts = [index for index, entry in enumerate(level) if entry]
    for step in (1, -1):
        for start in starts:
            header, index = level[start], start + step
            while header and 0 <= index < len(level) and spread[index] is None:
                if not _reaches(header.text, under[start], under[index], step):
                    break
                spread[index] = header
                index += step
    return spread


def _repeating_groups(names: list[str], count: int) -> list[range] | None:
    """`count` runs of columns, where the names under them start again for each."""
    if count < 2:
        return None
    for offset in range(min(3, len(names))):
        starts = [index for index, name in enumerate(names) if name and name == names[offset]]
        if len(starts) == count and all(after - start > 1 for start, after in pairwise(starts)):
            stop = min(len(names), 2 * starts[-1] - starts[-2])
            return [range(start, end) for start, end in pairwise([*starts, stop])]
    years = [index for index, name in enumerate(names) if is_time(name)]
    if count == 2 and len(years) > 1 and years == list(range(len(years))):
        rest = names[len(years) :]
        if len(rest) > 1 and all(_CHANGE.search(name) for name in rest):
            return [range(len(years)), range(len(years), len(names))]
    return None


def _reaches(header: str, own: str, other: str, step: int) -> bool:
    """Whether a header over the column named `own` also covers its neighbour named `other`."""
    if not own or not other:
        return False
    if is_time(own):
        if _CHANGE.search(header) and step < 0:
            return False
        return is_time(other) or (step > 0 and is_time(header) and bool(_CHANGE.search(other)))
    if find_periods(header):
        return True
    return not (is_time(other) or _FRAGMENT.search(header) or is_unfinished(header))


def _names(entries: Level, widths: dict[int, int]) -> HeaderPath:
    """The headers over one column. A name that wrapped over several rows is made whole."""
    names: list[str] = []
    above: Entry | None = None
    for entry in filter(None, entries):
        if above and above.text == entry.text:
            continue
        if above and widths[id(above)] == widths[id(entry)] and _wraps(above, entry, widths):
            names[-1] += " " + entry.text
        else:
            names.append(entry.text)
        above = entry
    return tuple(names)


def _wraps(above: Entry, entry: Entry, widths: dict[int, int]) -> bool:
    if is_unfinished(above.text) or above.text.lower().endswith(("ended", "months")):
        return True
    if widths[id(entry)] > 1 and (
        entry.first == entry.last or is_time(above.text) or is_time(entry.text)
    ):
        return False
    aligned = (above.first, above.last) == (entry.first, entry.last)
    return aligned and not (is_unit(entry.text) or above.year or entry.year)
