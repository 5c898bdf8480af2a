"""Which rows of a grid are titles, headers, sections and data, and which columns are labels."""

import re
from collections import Counter
from dataclasses import dataclass, field

from crossfoot.document.periods import find_periods
from crossfoot.readers.tables.doubts import refuse_spoilt, settle_sides, settle_years
from crossfoot.readers.tables.entries import Entry, Line
from crossfoot.readers.tables.labels import clean, is_time, is_unfinished, is_unit
from crossfoot.readers.tables.stub import Stub, find_stub, move_labels_left

MAX_HEADER_ROWS = 12
_NO_SECTION = re.compile(
    r"^(?:commitments and )?contingenc|\[(?:line items|roll forward)\]"
    r"|^statement of .*\[abstract\]",
    re.IGNORECASE,
)
_DATES_ARE_DATA = re.compile(r"date|matur|expir|year of|through|since|acquired|built", re.I)


@dataclass(slots=True, eq=False)
class Header:
    """The header rows in force for a run of rows. A table may start afresh part of the way down."""

    lines: list[Line]
    corner: list[str]


@dataclass(slots=True)
class BodyRow:
    index: int
    labels: list[Entry]
    """One for each label column, outermost first."""
    data: Line
    """Empty for a section row."""
    header: Header
    indent: float = 0
    text: str = ""
    """The innermost label, as printed."""
    banner: bool = False
    """Whether it is a section row that stands over the figures, not among the labels."""


@dataclass(slots=True)
class Layout:
    titles: list[str]
    header: Header
    stub: Stub
    rows: list[BodyRow] = field(default_factory=list)
    footnotes: list[Entry] = field(default_factory=list)


def lay_out(lines: list[Line]) -> Layout:
    if not lines:
        return Layout([], Header([], []), Stub(0))
    move_labels_left(lines)
    settle_years(lines)
    settle_sides(lines)
    left = min(line[0].first for line in lines)
    depth = _header_depth(lines, left)
    stub = find_stub(lines[:depth], lines[depth:])
    top = _title_depth(lines[:depth], stub)
    depth = _before_first_section(lines, top, depth, stub)
    header = _header(lines[top:depth], stub, lines[depth:])
    layout = Layout([line[0].text for line in lines[:top]], header, stub)
    _add_body(layout, lines[depth:])
    while layout.rows and not layout.rows[-1].data:
        layout.footnotes[:0] = layout.rows.pop().labels
    refuse_spoilt(header.lines, [row.data for row in layout.rows])
    return layout


def _header_depth(lines: list[Line], left: int) -> int:
    """How many lines stand above the first line of data."""
    numeric = _numeric_columns(lines, left)
    depth, covered, dated = 0, -1, False
    for position, line in enumerate(lines[: min(MAX_HEADER_ROWS, len(lines) - 1)]):
        labelled = line[0].first == left
        cells = line[labelled:]
        if not cells:
            if line[0].amount or (line[0].year and not numeric and depth):
                break
            # A lone word over a single column of figures is its header.
            depth = position + 1 if all(len(other) == 1 for other in lines[:20]) else depth
            if depth == position + 1 and not numeric:
                break
            continue
        beside_corner = line[0].source.row <= covered
        if not (beside_corner or _is_header(line, cells, numeric, depth == 0, dated)):
            break
        depth = position + 1
        dated = dated or any(entry.year for entry in cells)
        if labelled:
            covered = line[0].source.row + line[0].source.rowspan - 1
    if depth:
        return depth
    return next((index for index, line in enumerate(lines[:3]) if not _is_note(line)), 0) % len(
        lines
    )


def _is_note(line: Line) -> bool:
    return len(line) == 1 and not clean(line[0].text)


def _numeric_columns(lines: list[Line], left: int) -> set[int]:
    """The columns that hold mostly figures, from the first line with a figure down."""
    votes: Counter[int] = Counter()
    started = False
    for line in lines[:200]:
        started = started or any(entry.amount and entry.first > left for entry in line)
        for entry in line if started and len(line) > 1 else ():
            if not entry.void and entry.first > left:
                votes[entry.last] += 1 if entry.figure else -1
    return {column for column, vote in votes.items() if vote >= 0}


def _over(entry: Entry, columns: set[int]) -> bool:
    return not columns.isdisjoint(range(entry.first, entry.last + 1))


def _is_header(line: Line, cells: Line, numeric: set[int], topmost: bool, dated: bool) -> bool:
    labelled = len(cells) < len(line)
    amounts = [entry for entry in cells if entry.amount]
    if amounts:
        if any(entry.text[0] in "$€£" for entry in amounts) and labelled:
            return False
        names = sum(
            not entry.amount and not entry.void and _over(entry, numeric) for entry in cells
        )
        plain = all(entry.text.isdigit() and len(entry.text) < 3 for entry in amounts)
        if labelled and not topmost:
            return False
        if not labelled:
            return topmost or names >= len(amounts) or (plain and _counts_up(amounts))
        marked = plain and all(entry.source.header for entry in line)
        return names > len(amounts) or marked or (plain and line[0].words and _counts_up(amounts))
    if all(entry.void for entry in cells):
        return False
    if topmost or not labelled or all(entry.source.header for entry in line):
        return True
    if all(entry.year or entry.void for entry in cells):
        return not dated or is_time(line[0].text) or is_unit(line[0].text)
    if any(entry.void for entry in cells) or (dated and _is_data_in_words(line)):
        return False
    return any(_over(entry, numeric) for entry in cells)


def _counts_up(amounts: Line) -> bool:
    return len(amounts) > 2 and [entry.text for entry in amounts[:3]] == ["1", "2", "3"]


def _is_data_in_words(line: Line) -> bool:
    """Whether a labelled line holds things like "1.2% - 2.5%" or maturity dates."""
    if is_unit(line[0].text) or all(is_unit(entry.text) for entry in line[1:]):
        return False
    return any(entry.text[0].isdigit() and not is_time(entry.text) for entry in line[1:]) or bool(
        _DATES_ARE_DATA.search(line[0].text) and all(is_time(entry.text) for entry in line[1:])
    )


def _title_depth(lines: list[Line], stub: Stub) -> int:
    """Titles are the lines at the top with a single entry that starts among the labels."""
    for position, line in enumerate(lines):
        if len(line) > 1 or line[0].first >= stub.edge:
            return position
    return len(lines)


def _before_first_section(lines: list[Line], top: int, depth: int, stub: Stub) -> int:
    """A banner at the foot of the header is a section, if others of its kind follow."""
    kinds = {_kind(line) for line in lines[depth:] if _is_banner(line, stub)} - {"unit"}
    for position in range(depth - 1, top, -1):
        if not _is_banner(lines[position], stub):
            break
        if _kind(lines[position]) in kinds:
            depth = position
    return depth


def _is_banner(line: Line, stub: Stub) -> bool:
    entry = line[0]
    return len(line) == 1 and entry.first >= stub.edge and not entry.amount and not entry.void


def _kind(line: Line) -> str:
    if all(is_unit(entry.text) for entry in line):
        return "unit"
    return "time" if all(find_periods(entry.text) for entry in line) else "name"


def _header(lines: list[Line], stub: Stub, body: list[Line]) -> Header:
    header = Header([], [])
    right = max((line[-1].last for line in body[:50]), default=0)
    for line in lines:
        _restore_corner(line, stub, right)
        header.corner += [entry.text for entry in line if entry.first < stub.edge]
        if cells := [entry for entry in line if entry.first >= stub.edge]:
            header.lines.append(cells)
    return header


def _restore_corner(line: Line, stub: Stub, right: int) -> None:
    """Move right a header row that has lost its corner cell, as when a rowspan is dropped."""
    head, tail = line[0], line[-1]
    if len(line) < 2 or head.first >= stub.edge or tail.last >= right or head.last > head.first:
        return
    repeats = any(entry.text == head.text for entry in line[2:])
    if repeats or (head.year and line[1].year and tail.last - head.first < len(line)):
        for entry in line:
            entry.first, entry.last = entry.first + 1, entry.last + 1


def _add_body(layout: Layout, lines: list[Line]) -> None:
    header, stub = layout.header, layout.stub
    known = {entry.text for line in header.lines for entry in line}
    pending: list[Line] = []
    final = max((i for i, line in enumerate(lines) if any(e.amount for e in line)), default=-1)
    above: list[Entry] = []
    for position, line in enumerate(lines):
        labels, data = stub.split(line, above)
        if position < final and data and _restarts(labels, data, known, header, bool(pending)):
            pending.append(line)
            continue
        if pending:
            header = _renew(header, _header(pending, stub, lines[position : position + 5]))
            pending = []
        if not (labels or layout.rows) and position < final and all(e.void for e in data):
            continue  # Dashes under the header are a rule, or say "no unit".
        if not data and _NO_SECTION.search(line[-1].text):
            continue
        if stub.numbered and data and line[0].amount and line[0].first < stub.edge:
            data.insert(0, line[0])
        row = BodyRow(line[0].source.row, labels, data, header)
        if position < final and _is_banner(line, stub):
            row.labels, row.data, row.banner = line, [], True
        if row.labels:
            row.text, row.indent = row.labels[-1].text, stub.indent(row.labels[-1])
        if layout.rows and _continues(layout.rows[-1], row):
            start = layout.rows.pop()
            row.text, row.indent = f"{start.text} {row.text}", start.indent
        above = labels if data else []
        layout.rows.append(row)


def _restarts(labels: Line, data: Line, known: set[str], header: Header, begun: bool) -> bool:
    """Whether a line in the body is a header row."""
    if any(entry.amount or entry.void for entry in data):
        return False
    kind = _kind(data)
    if not labels and len(data) == 1:
        # A banner replaces its like above the column names. Otherwise it starts a section.
        alike = any(len(line) == 1 and _kind(line) == kind for line in header.lines)
        return kind == "unit" or alike or begun
    if not labels or (len(data) > 1 and all(entry.text in known for entry in data)):
        return True
    if _is_data_in_words([labels[-1], *data]):
        return False
    if begun or not clean(labels[-1].text) or kind == "unit":
        return True
    return kind == "time" and len(data) > 1 and any(_kind(line) == kind for line in header.lines)


def _renew(old: Header, new: Header) -> Header:
    """One new header row replaces its like and keeps the rest. Several replace them all."""
    corner = new.corner or old.corner
    kinds = [_kind(line) for line in new.lines]
    if len(kinds) - kinds.count("unit") > 1 or (kinds == ["name"] and len(new.lines[0]) > 1):
        units = [] if "unit" in kinds else [line for line in old.lines if _kind(line) == "unit"]
        return Header(new.lines + [line for line in units if len(line) == 1], corner)
    lines = list(old.lines)
    for line, kind in zip(new.lines, kinds, strict=True):
        alike = [index for index, other in enumerate(lines) if _kind(other) == kind]
        if alike:
            lines[min(alike, key=lambda index: abs(len(lines[index]) - len(line)))] = line
        else:
            lines.append(line)
    return Header(lines, corner)


def _continues(before: BodyRow, row: BodyRow) -> bool:
    """Whether a row's label is the rest of one that wrapped."""
    if before.data or before.banner or not row.text or before.text.endswith(":"):
        return False
    if is_time(before.text):
        return False
    wraps = row.text[0].islower() and not before.text.islower() and not row.text[1:2].isupper()
    return wraps or is_unfinished(before.text)
