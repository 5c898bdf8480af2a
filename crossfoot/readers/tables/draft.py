"""A table whose shape is known, waiting for what only the whole report can tell."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from crossfoot.document.model import HeaderPath
from crossfoot.readers.tables.columns import anchor_columns, column_names
from crossfoot.readers.tables.entries import Entry
from crossfoot.readers.tables.layout import Header, Layout


@dataclass(frozen=True, slots=True)
class Draft:
    layout: Layout
    anchors: dict[tuple[int, int], int]
    columns: list[int]
    names: dict[Header, dict[int, HeaderPath]]
    """For each header and column, the names over it as printed."""

    def column_of(self, entry: Entry) -> int:
        return self.anchors[entry.first, entry.last]


def draft_table(layout: Layout) -> Draft:
    anchors = anchor_columns(entry for row in layout.rows for entry in row.data)
    columns = sorted(set(anchors.values()))
    used: dict[Header, set[int]] = defaultdict(set)
    for row in layout.rows:
        used[row.header].update(anchors[entry.first, entry.last] for entry in row.data)
    names = {}
    for header, filled in used.items():
        own = sorted(c for c in filled | _empty_columns(header, filled) if c >= layout.stub.edge)
        names[header] = dict.fromkeys(filled, tuple(header.corner[-1:]))
        names[header].update(zip(own, column_names(header.lines, own), strict=True))
    return Draft(layout, anchors, columns, names)


def _empty_columns(header: Header, filled: set[int]) -> set[int]:
    """Columns with a name and no figures, so that their names do not pass to a neighbour."""
    # A header that is written again in each column that it spans names no column of its own.
    distinct = ([next(run) for _, run in groupby(line, lambda e: e.text)] for line in header.lines)
    named = max(distinct, key=len, default=[])
    if len(named) <= len(filled):
        return set()
    return {entry.first for entry in named if entry.first == entry.last}
