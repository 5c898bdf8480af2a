"""Row paths: which sections and parent rows each row stands under, and where they end."""

import re
from dataclasses import dataclass

from crossfoot.document.model import HeaderPath
from crossfoot.readers.tables.labels import clean, is_time, is_total
from crossfoot.readers.tables.layout import BodyRow
from crossfoot.readers.tables.subtotals import Figures, find_sums

LOOK_AHEAD = 80
_FILLER = re.compile(
    r"\b(?:total|net|cash|flows?|from|provided|used|by|in|for|of|and|the|loss)\b|s\b|[^a-z ]"
)
_SUMS_UP = re.compile(r"(?:net )?cash\b.*\bactivities|net\b", re.IGNORECASE)
_INCOME_LINES = re.compile(r"revenue|sales|cost|expense|other income|before", re.IGNORECASE)
_PROFIT = re.compile(
    r"gross (?:profit|margin)|(?:net|operating) \(?(?:income|loss|earnings|profit)"
    r"|(?:income|loss|earnings|profit)\W.{0,12}(?:before|from operations)",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Placed:
    """A data row, with the labels over it as printed."""

    row: BodyRow
    names: HeaderPath
    subtotal: bool
    section: int
    """Changes whenever a section row is passed."""


@dataclass(slots=True)
class _Section:
    row: BodyRow
    position: int
    end: int | None
    """The position of its last row, where a total or a sum settles that."""
    indented: bool
    """Whether its rows are indented under it, so that it ends where they do."""


def place_rows(rows: list[BodyRow], vectors: list[Figures]) -> list[Placed]:
    """`vectors` holds the figures of each of the rows."""
    totals = [bool(row.data) and (is_total(clean(row.text)) or not row.text) for row in rows]
    sums = find_sums(vectors, totals)
    parents = _parents(rows, vectors, totals, sums)
    stack: list[_Section] = []
    placed: list[Placed] = []
    section = 0
    for position, row in enumerate(rows):
        while stack and stack[-1].end is not None and stack[-1].end < position:
            stack.pop()
        if not row.data:
            _open(stack, rows, position)
            section += 1
            continue
        called_total = totals[position] and bool(row.text)
        subtotal = called_total or position in sums or parents.get(position, (0, False))[1]
        closing = called_total or (position in sums and not row.text)
        _leave(stack, row, position, closing)
        own = (*(label.text for label in row.labels[:-1]), row.text or "Total" * subtotal)
        names = (*(outer.row.text for outer in stack), *own)
        placed.append(Placed(row, tuple(filter(None, names)), subtotal, section))
        if position in parents:
            stack.append(_Section(row, position, parents[position][0], False))
        elif stack:
            _close(stack, rows, position, closing, sums.get(position))
    return placed


def _parents(
    rows: list[BodyRow], vectors: list[Figures], totals: list[bool], sums: dict[int, int]
) -> dict[int, tuple[int, bool]]:
    """For each data row with rows under it: the last of those, and whether they add up to it."""
    last = len(rows) - 1
    upward = find_sums(vectors[::-1], totals[::-1], (1,)) if 3 * len(sums) < len(rows) else {}
    parents = {
        last - position: (last - first, True)
        for position, first in upward.items()
        if last - position not in sums
        and rows[last - position].text
        and not any(index in sums for index in range(last - position, last - first + 1))
    }
    for position, row in enumerate(rows[:-1]):
        if not row.data or not row.text or rows[position + 1].indent <= row.indent:
            continue
        end = position
        while end < last and rows[end + 1].indent > row.indent and not totals[end + 1]:
            if sums.get(end + 1, end + 1) <= position:
                break
            end += 1
        adds_up = position in parents
        lone = end == position + 1 and not re.match("of which|incl", rows[end].text, re.I)
        if end > position and position not in sums and not lone:
            parents[position] = (max(end, parents[position][0]) if adds_up else end, adds_up)
    return parents


def _open(stack: list[_Section], rows: list[BodyRow], position: int) -> None:
    row = rows[position]
    after = rows[position + 1] if position + 1 < len(rows) else row
    new = _Section(row, position, _named_end(rows, position), after.indent > row.indent)
    if not (stack and stack[-1].position == position - 1):
        run = next((n for n, other in enumerate(rows[position : position + 5]) if other.data), 1)
        del stack[_kept_depth(stack, new, run) :]
    if stack and new.end is not None and stack[-1].end is not None:
        new.end = min(new.end, stack[-1].end)
    stack.append(new)


def _kept_depth(stack: list[_Section], new: _Section, run: int) -> int:
    """How many open sections survive a run of `run` new section rows."""
    row = new.row
    for depth, old in enumerate(stack):
        if row.banner or is_time(row.text):
            if old.row.banner == row.banner and is_time(old.row.text) == is_time(row.text):
                return depth
        elif old.end is None and not old.row.banner and _outdents(old, row):
            return depth
    if row.banner:
        return 0
    floor = 0
    for depth, old in enumerate(stack, 1):
        outranks = old.row.banner or (is_time(old.row.text) and not is_time(row.text))
        if old.end is not None or old.row.indent < row.indent or outranks:
            floor = depth
    styles = [_style(old.row) for old in stack[floor:]]
    if styles.count(_style(row)) == 1:
        return floor + styles.index(_style(row))
    if styles and _style(row) not in styles and _style(row) < styles[-1]:
        return len(stack)
    return max(floor, len(stack) - run)


def _outdents(section: _Section, row: BodyRow) -> bool:
    return row.indent < section.row.indent + section.indented * 1e-6 and (
        section.indented or not (section.row.text.isupper() or is_time(section.row.text))
    )


def _style(row: BodyRow) -> tuple[bool, bool]:
    """The greater, the more prominent."""
    return row.text.isupper(), row.labels[-1].source.bold


def _key(label: str) -> list[str]:
    return _FILLER.sub("", clean(label).lower()).split()


def _named_end(rows: list[BodyRow], position: int) -> int | None:
    """The row that sums a section by name: "Total revenues" for "Revenues:"."""
    key = _key(rows[position].text)
    for index in range(position + 1, min(len(rows), position + LOOK_AHEAD) if key else 0):
        row = rows[index]
        if (not row.data or is_total(row.text) or _SUMS_UP.match(row.text)) and _key(
            row.text
        ) == key:
            return index if row.data and index > position + 1 else None
    return None


def _leave(stack: list[_Section], row: BodyRow, position: int, closing: bool) -> None:
    """Close the sections that a data row is not in."""
    for depth, section in enumerate(stack):
        if section.end == position and not section.row.data:
            del stack[depth + 1 :]
            return
    while stack and stack[-1].end is None and row.text and not stack[-1].row.banner:
        section = stack[-1]
        if section.indented:
            bare_total = closing and not _key(row.text) and row.indent == section.row.indent
            over = row.indent <= section.row.indent and not bare_total
        else:
            past_costs = position > section.position + 1 and _PROFIT.match(row.text)
            name = section.row.text
            over = bool(past_costs and _INCOME_LINES.search(name) and len(name) < 40)
            over = over or (
                row.indent < section.row.indent
                and section.position < position - 1
                and not (name.isupper() or is_time(name) or section.row.labels[-1].source.bold)
            )
        if not over:
            break
        stack.pop()


def _close(
    stack: list[_Section], rows: list[BodyRow], position: int, closing: bool, first: int | None
) -> None:
    """Close the innermost section after its total, or after "Basic" and "Diluted"."""
    section, row = stack[-1], rows[position]
    after = rows[position + 1] if position + 1 < len(rows) else row
    if section.end is not None or section.row.banner or is_time(section.row.text):
        return
    if section.indented and after.indent > section.row.indent and row.indent > section.row.indent:
        return
    pair = clean(row.text).lower() == "diluted" and section.position == position - 2
    whole = first is not None and first <= section.position + 1
    if pair or (closing and (whole or first is None) and position > section.position + 1):
        stack.pop()
