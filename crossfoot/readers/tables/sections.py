"""Row paths: which sections and parent rows each row stands under, and where they end."""

import re
from dataclasses import dataclass
from functools import lru_cache

from crossfoot.document.model import HeaderPath
from crossfoot.facts.sums import Figures, find_sums
from crossfoot.readers.tables.labels import clean, is_time, is_total
from crossfoot.readers.tables.layout import BodyRow

LOOK_AHEAD = 80
_FILLER = re.compile(
    r"\b(?:total|net|cash|flows?|from|provided|generated|used|by|in|for|of|and|the"
    r"|loss)\b|s\b|[^a-z ]"
)
_BALANCE_SHEET = (["asset"], ["liabilitie"])
_SUMS_UP = re.compile(r"(?:net )?cash\b.*\bactivities|net\b", re.IGNORECASE)
_NO_PARENT = re.compile(r"\b(?:balances?|beginning|opening|net (?:income|loss|earnings))\b", re.I)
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
    sums = {position: found.first for position, found in find_sums(vectors, totals).items()}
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
        if stack and sums.get(position) == stack[-1].position + 1 and not _PROFIT.match(row.text):
            closing = closing or stack[-1].indented
            if closing and stack[-1].end is None and row.indent <= stack[-1].row.indent:
                stack[-1].end = (
                    None if is_time(stack[-1].row.text) or stack[-1].row.banner else position
                )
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
    # A row that is summed along with the next one stands beside it, not over it.
    beside = {
        index
        for total, first in sums.items()
        for index in range(max(first, total - LOOK_AHEAD), total + 1)
    }
    free = [
        bool(row.data and row.text) and position not in beside and not is_time(row.text)
        for position, row in enumerate(rows)
    ]
    upward = find_sums(vectors[::-1], totals[::-1], (1,)) if any(free) else {}
    parents = {
        last - position: (last - found.first, True)
        for position, found in upward.items()
        if free[last - position]
    }
    for position, row in enumerate(rows[:-1]):
        # Where the first row is indented, parents come after their rows.
        if not free[position] or (rows[0].data and rows[0].indent > row.indent):
            continue
        end = position
        while end < last and rows[end + 1].indent > row.indent and not totals[end + 1]:
            end += 1
        lone = end == position + 1 and not re.match("of which|incl", rows[end].text, re.I)
        if end > position and not lone and not _NO_PARENT.search(row.text):
            known, adds_up = parents.get(position, (end, False))
            parents[position] = (max(end, known), adds_up)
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
    if row.banner or (stack and (_key(stack[0].row.text), _key(row.text)) == _BALANCE_SHEET):
        return 0
    floor = 0
    for depth, old in enumerate(stack, 1):
        outranks = old.row.banner or (is_time(old.row.text) and not is_time(row.text))
        if old.end is not None or old.row.indent < row.indent or outranks:
            floor = depth
    styles = [_style(old.row) for old in stack[floor:]]
    if styles.count(_style(row)) == 1:
        return floor + styles.index(_style(row))
    if styles and stack[-1].row.text.isupper() and not row.text.isupper():
        return len(stack)
    return max(floor, len(stack) - run)


def _outdents(section: _Section, row: BodyRow) -> bool:
    return row.indent < section.row.indent + section.indented * 1e-6 and (
        section.indented or not (section.row.text.isupper() or is_time(section.row.text))
    )


def _style(row: BodyRow) -> tuple[bool, bool]:
    """The greater, the more prominent."""
    return row.text.isupper(), row.labels[-1].source.bold


@lru_cache(maxsize=1 << 14)
def _key(label: str) -> list[str]:
    return _FILLER.sub("", clean(label).lower()).split()


def _named_end(rows: list[BodyRow], position: int) -> int | None:
    """The row that sums a section by name: "Total revenues" for "Revenues:"."""
    name, key = clean(rows[position].text), _key(rows[position].text)
    for index in range(position + 1, min(len(rows), position + LOOK_AHEAD) if key else 0):
        row = rows[index]
        if _key(row.text) != key:
            continue
        if (
            not row.data
            or is_total(row.text)
            or _SUMS_UP.match(row.text)
            or clean(row.text) == name
        ):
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
