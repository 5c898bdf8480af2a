"""The stub of a table: the columns on the left that label its rows."""

import re
from collections import defaultdict
from dataclasses import dataclass

from crossfoot.readers.tables.entries import Entry, Line

MAX_LABEL_COLUMNS = 4
_COLUMN_STEP = 1000
"""The indent of a label that starts one column further right: more than any real indent."""
_NUMBERS_ROWS = re.compile(
    r"rank|place|pos\b|no\b|#|id\b|week|round|age\b|year|month|day|quarter|game|code|index|level",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Stub:
    edge: int
    """The first column that is not part of the first label column."""
    inner: tuple[int, ...] = ()
    """Further label columns. Their entries are cells too, so that they can be looked up."""
    numbered: bool = False
    """Whether the labels are numbers, such as ranks, and so are cells too."""

    def split(self, line: Line, above: Line) -> tuple[Line, Line]:
        """A line's labels and its data. Labels that span, or are left blank, come from above."""
        count = 0
        while count < len(line) and line[count].first < self.edge:
            count += 1
        labels, data = line[:count][-1:], line[count:]
        if self.inner:
            labels += [entry for entry in data if entry.first in self.inner and not entry.void]
        if above and data:
            row, start = line[0].source.row, labels[0].first if labels else None
            labels[:0] = [
                label
                for label in above
                if (start is None and row < label.source.row + label.source.rowspan)
                or (start is not None and start >= self.edge and label.last < start)
            ]
        return labels, data

    def indent(self, label: Entry) -> float:
        return label.source.indent + (label.first * _COLUMN_STEP if not self.inner else 0)


def move_labels_left(lines: list[Line]) -> None:
    """Where only the last column has words, it is the stub, as in a right-to-left sheet."""
    body = [line for line in lines[:300] if line[0].amount]
    if 2 * len(body) < min(len(lines), 300) or not all(
        line[-1].words and not any(entry.words for entry in line[:-1]) for line in body
    ):
        return
    column = body[0][-1].first
    if len({line[-1].text for line in body if line[-1].first == column}) == len(body) > 1:
        for line in lines:
            if line[-1].first == column:
                line[-1].first = line[-1].last = -1
                line.insert(0, line.pop())


def find_stub(header: list[Line], body: list[Line]) -> Stub:
    sample = [line for line in body[:300] if len(line) > 1] or body[:300]
    # A header that comes again further down says nothing about the labels.
    sample = [line for line in sample if any(e.amount or e.void for e in line)] or sample
    columns: dict[int, Line] = defaultdict(list)
    for line in sample:
        for entry in line:
            columns[entry.first].append(entry)
    order = sorted(columns)
    left = min(line[0].first for line in (*header, *body[:300]))
    name = " ".join(line[0].text for line in header if line[0].first == order[0])
    numbered = _is_numeric(columns[order[0]])
    if len(order) == 1 and not any(entry.amount for entry in columns[order[0]]):
        return Stub(order[0])
    if numbered and not (len(order) > 1 and _numbers_rows(columns[order[0]], name, bool(header))):
        return Stub(order[0] if order[0] > left else left)
    worded = 1
    while worded < len(order) and not _is_numeric(columns[order[worded]], years=True):
        worded += 1
    staggered = 1
    while staggered < min(worded, len(order) - 1) and not any(
        line[0].first < order[staggered] and any(e.first == order[staggered] for e in line)
        for line in sample
    ):
        staggered += 1
    edge = order[staggered - 1] + 1
    candidates = order[staggered:worded] if worded < len(order) else []
    sectioned = any(len(line) == 1 for line in body[:300])
    if sectioned and all(line[0].first < edge for line in sample):
        candidates = []  # Its labels repeat from section to section, and need no telling apart.
    return Stub(edge, _inner(sample, edge, candidates, numbered), numbered)


def _is_numeric(column: Line, *, years: bool = False) -> bool:
    """Whether a column holds amounts. Dashes count, where they are not outnumbered by words."""
    amounts = sum(entry.amount for entry in column)
    voids = sum(entry.void for entry in column) if years else 0
    return 2 * (amounts + voids) >= len(column) + (not years)


def _numbers_rows(column: Line, name: str, headed: bool) -> bool:
    texts = [entry.text for entry in column if entry.amount]
    if not headed or not all(text.rstrip(".").isdigit() for text in texts):
        return False
    return bool(_NUMBERS_ROWS.search(name)) or texts[:3] in (["1", "2", "3"], ["0", "1", "2"])


def _inner(lines: list[Line], edge: int, candidates: list[int], numbered: bool) -> tuple[int, ...]:
    """As many further columns of words as it takes to tell the rows apart."""
    inner: list[int] = []
    for column in candidates[: MAX_LABEL_COLUMNS - 1]:
        keys = [
            tuple(entry.text for entry in line if entry.first < edge or entry.first in inner)
            for line in lines
        ]
        if len(set(keys) - {()}) > 0.75 * len(keys) and (inner or not numbered):
            break
        inner.append(column)
    return tuple(inner)
