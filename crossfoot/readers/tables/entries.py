"""A grid's cells as entries: one for each figure, with its `$`, `)` and `%` joined to it."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from crossfoot.document.figures import is_missing, is_nil, parse_figure
from crossfoot.document.model import Figure
from crossfoot.document.raw import Grid, RawCell
from crossfoot.document.scales import CURRENCY
from crossfoot.readers.tables.decimals import decimal_mark
from crossfoot.readers.tables.stacks import STACKED, is_stack, unstacked

INVISIBLE = re.compile(
    r"[\u00ad\u200b-\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]"
    r"(?<![^\s!-~\u200b-\u200d][\u200c\u200d])"
)
"""Soft hyphens, zero-width spaces, marks of direction, and joiners that join no script or emoji."""
_ERROR = re.compile(r"#(?:(?:value|ref|num|null)!|name\?|#{3,})", re.IGNORECASE)
_OPENER = re.compile(rf"(?:{CURRENCY}) ?\(?|\(\$?", re.IGNORECASE)
_CLOSER = re.compile(r"(?:\) ?%?|% ?\)?|\)? ?(?:pts?\.?|bps?|x))(?: ?\(\w\)| ?\*+)*")
_MARK = re.compile(r"(?:\((?:[1-9]|[a-z])\),? ?)+|\[\w\]")
_YEAR = re.compile(r"(?:19|20)\d\d(?:\.0)?(?: ?(?:\( ?\w{1,2} ?\)|\*+|[AEFPaefpr]),?)*")
_UNKNOWN_SIGN = re.compile("[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]|â[€ˆ].|Â.")
_RULE = re.compile(r"[-=_─ ]{4,}")


@dataclass(slots=True, eq=False)
class Entry:
    """A cell that is not blank. Layout widens and moves entries, so they are not frozen."""

    source: RawCell
    text: str
    first: int
    last: int
    """With `first`, the columns that it covers."""
    figure: Figure | None
    year: bool
    """Whether the figure might be a year."""
    void: bool
    """Whether it is a dash or a mark such as "n/a"."""
    unreadable: str = ""
    """As `RawCell.unreadable`. Such an entry is void."""

    @property
    def amount(self) -> bool:
        return self.figure is not None and not self.year

    @property
    def words(self) -> bool:
        return self.figure is None and not self.void

    def refuse(self, reason: str) -> None:
        self.figure, self.year, self.void, self.unreadable = None, False, True, reason
        if is_nil(self.text):
            self.text = "?"


Line = list[Entry]
"""The entries of one row, from left to right. Never empty."""


def lines_of(grid: Grid) -> list[Line]:
    # A workbook's rows keep their real numbers, so none can be split.
    if grid.place.sheet is None and (cells := unstacked(grid.cells)) is not grid.cells:
        grid = replace(grid, cells=cells)
    decimal = decimal_mark(grid)
    rows: dict[int, Line] = defaultdict(list)
    for cell in grid.cells:
        text, figure, year, void = _read(cell.text, "." if cell.typed else decimal)
        if text:
            last = cell.column + cell.colspan - 1
            entry = Entry(cell, text, cell.column, last, figure, year, void)
            if cell.unreadable:
                entry.refuse(cell.unreadable)
            elif "\n" in cell.text and is_stack(cell.text):
                entry.refuse(STACKED)
            elif text[0] == "#" and _ERROR.fullmatch(text):
                entry.refuse(f"it was saved as {text}; correct it in the spreadsheet")
            elif not figure and _is_garbled(text, decimal):
                entry.refuse("it has a character that may be a sign, and cannot be made out")
            rows[cell.row].append(entry)
    lines = [_merge_repeats(_join_signs(rows[row], decimal)) for row in sorted(rows)]
    return _without_marks(_without_twins([line for line in lines if line]))


@lru_cache(maxsize=1 << 16)
def _read(raw: str, decimal: str) -> tuple[str, Figure | None, bool, bool]:
    if not raw.isprintable():
        # Python takes the last four control codes for spaces. In a PDF, one may be a minus.
        raw = re.sub("[\x1c-\x1f]", "\ufffd", INVISIBLE.sub("", raw))
    text = " ".join(raw.split())
    if figure := parse_figure(text, decimal):
        return text, figure, text[:2] in ("19", "20") and bool(_YEAR.fullmatch(text)), False
    if _RULE.fullmatch(text):
        return "", None, False, False
    return text, None, False, is_nil(text) or is_missing(text)


def _is_garbled(text: str, decimal: str) -> bool:
    """Whether it is a figure but for characters that a font or a wrong encoding has lost."""
    if len(text) > 60 or not _UNKNOWN_SIGN.search(text):
        return False
    return parse_figure(_UNKNOWN_SIGN.sub("", text).strip(), decimal) is not None


def _join_signs(line: Line, decimal: str) -> Line:
    if not any(e.figure is None and (len(e.text) < 5 or e.text[0] in ")%pbx") for e in line):
        return line
    joined: Line = []
    for entry in line:
        before = joined[-1] if joined else None
        if before and (before.amount or before.void) and _is_closer(entry):
            _rewrite(before, before.text + entry.text, decimal)
        elif before and (entry.amount or entry.void) and _is_opener(before):
            _rewrite(entry, before.text + entry.text, decimal)
            joined[-1] = entry
        else:
            joined.append(entry)
    if len(joined) < len(line) or any(entry.amount for entry in line):
        return [entry for entry in joined if not (_is_opener(entry) or _is_closer(entry))]
    return joined


def _is_opener(entry: Entry) -> bool:
    # A currency code beside a figure is more often the label of its row.
    short = entry.figure is None and len(entry.text) < 5 and not entry.text.isalpha()
    return short and _OPENER.fullmatch(entry.text) is not None


def _is_closer(entry: Entry) -> bool:
    return entry.figure is None and not entry.void and _CLOSER.fullmatch(entry.text) is not None


def _rewrite(entry: Entry, text: str, decimal: str) -> None:
    read = _read(text, "." if entry.source.typed else decimal)
    if (read[1] or read[3]) and not entry.unreadable:
        entry.text, entry.figure, entry.year, entry.void = read


def _merge_repeats(line: Line) -> Line:
    """Converters write a cell that spans the whole row once in each column."""
    if len(line) > 1 and not line[0].amount and not line[0].void:
        text = line[0].text
        if all(entry.text == text for entry in line) and (line[0].first == 0 or len(line) > 2):
            line[0].last = line[-1].last
            return line[:1]
    return line


def _without_twins(lines: list[Line]) -> list[Line]:
    """Make one cell of a cell that was written in each of the columns that it spans.

    Two columns are twins if no row, header included, has different things in them.
    """
    same: dict[int, int] = defaultdict(int)
    differ: set[int] = set()
    headed: set[int] = set()
    for line in lines[:200]:
        for left, right in pairwise(line):
            if left.last + 1 == right.first:
                if left.text != right.text:
                    differ.add(right.first)
                else:
                    same[right.first] += 1
                    headed.update([] if left.amount or left.void else [right.first])
    twins = {column for column in headed - differ if same[column] > 1}
    if not twins:
        return lines
    merged: list[Line] = []
    for line in lines:
        merged.append(line[:1])
        for entry in line[1:]:
            before = merged[-1][-1]
            if (
                entry.first in twins
                and entry.first == before.last + 1
                and entry.text == before.text
            ):
                before.last = entry.last
            else:
                merged[-1].append(entry)
    return merged


def _without_marks(lines: list[Line]) -> list[Line]:
    """Drop the columns that only hold footnote marks and have no header of their own."""
    marks: dict[int, int] = {}
    covered: dict[int, int] = {}
    for line in lines:
        for index in range(1, len(line)):
            entry, before = line[index], line[index - 1]
            if entry.text[0] in "([" and before.figure and _MARK.fullmatch(entry.text):
                marks[entry.first] = before.last
                covered.update(dict.fromkeys(range(entry.first, entry.last + 1), entry.first))
    if not marks:
        return lines
    for line in lines:
        for entry in line:
            if not _MARK.fullmatch(entry.text):
                for column in range(entry.first, entry.last + 1):
                    if column in covered and marks.get(covered[column], entry.first) < entry.first:
                        del marks[covered[column]]
    if len(lines) == 1 or all(any(entry.amount for entry in line[1:]) for line in lines[:1]):
        # With no header to go by, a column that is full holds figures.
        full = {entry.first for entry in lines[0]}
        full.intersection_update(*({entry.first for entry in line} for line in lines))
        marks = {column: left for column, left in marks.items() if column not in full}
    kept = (
        [entry for entry in line if not (entry.first in marks and _MARK.fullmatch(entry.text))]
        for line in lines
    )
    return [line for line in kept if line]
