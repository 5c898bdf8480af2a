"""Several rows written as one, with a line of each cell for each row.

    Revenue         900         Revenue        900
    Cost of sales   540    ->   ------------------
                                Cost of sales  540

Run together, such figures would read as 900,540.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from crossfoot.document.figures import is_missing, is_nil, parse_figure
from crossfoot.document.memo import memo
from crossfoot.document.periods import find_periods
from crossfoot.document.raw import RawCell
from crossfoot.readers.source import Source
from crossfoot.readers.tables.labels import is_unfinished

STACKED = "several figures are stacked in it; give each a cell of its own"
_ADRIFT = "the rows beside it are stacked, and it could belong to any; give each a row of its own"
_FOOTNOTE = re.compile(r"\(\d\)|\*+")
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_stack(text: str) -> bool:
    """Whether a cell's lines are several figures, not one figure or a header that wrapped."""
    figures = []
    for line in _lines(text):
        if _is_figure(line):
            figures.append(line)
        elif any(map(str.isalpha, line)):
            return False
    return (
        len(figures) > 1
        and not all(map(_FOOTNOTE.fullmatch, figures[1:]))
        and not any(map(_YEAR.fullmatch, figures))
        and any(map(str.isdigit, text))
    )


def unstacked(cells: Sequence[RawCell], source: Source | None = None) -> Sequence[RawCell]:
    """The cells with each stacked row split, where its labels are stacked alike.

    Later rows move down. With the `source`, each line gets its own place.
    """
    suspects = {cell.row for cell in cells if "\n" in cell.text and _all_figures(cell.text)}
    if not suspects:
        return cells
    split: list[RawCell] = []
    spanning: list[int] = []
    added = 0
    for row, group in groupby(cells, key=lambda cell: cell.row):
        line = [replace(cell, row=row + added) if added else cell for cell in group]
        if row in suspects and (rows := _split(line, source)):
            more = rows[-1].row - line[0].row
            spanning = [i for i in spanning if split[i].row + split[i].rowspan > line[0].row]
            for index in spanning:
                split[index] = replace(split[index], rowspan=split[index].rowspan + more)
            line, added = rows, added + more
        spanning += (len(split) + i for i, cell in enumerate(line) if cell.rowspan > 1)
        split += line
    return split


def _lines(text: str) -> list[str]:
    return [line for written in text.splitlines() if (line := written.strip())]


@memo
def _is_figure(line: str) -> bool:
    return bool(parse_figure(line) or is_nil(line) or is_missing(line) or parse_figure(line, ","))


def _all_figures(text: str) -> bool:
    lines = _lines(text)
    return len(lines) > 1 and all(map(_is_figure, lines))


def _split(line: list[RawCell], source: Source | None) -> list[RawCell]:
    """Nothing, unless every stack is as high as the labels are many."""
    stacks = [cell for cell in line[1:] if _all_figures(cell.text)]
    heights = {len(_lines(cell.text)) for cell in stacks}
    if len(heights) != 1 or not any(is_stack(cell.text) for cell in stacks):
        return []
    (height,) = heights
    before = [cell for cell in line if cell.column < stacks[0].column]
    label, offsets = next(
        ((cell, offsets) for cell in before if len(offsets := _named(cell.text)) == height),
        (None, []),
    )
    if label is None:
        return []
    cells: list[RawCell] = []
    for cell in line:
        texts = _lines(cell.text)
        if cell is label:
            cells += _pieces(cell, texts, range(len(texts)), source)
        elif len(texts) == height:
            cells += _pieces(cell, texts, offsets, source)
        elif cell.column > label.column and _is_figure(cell.text):
            cells += (replace(cell, row=cell.row + n, unreadable=_ADRIFT) for n in offsets)
        elif cell.column < label.column:
            cells.append(replace(cell, rowspan=cell.rowspan + offsets[-1]))
        else:
            cells.append(replace(cell, row=cell.row + offsets[0]))
    return sorted(cells, key=lambda cell: cell.row)


def _named(label: str) -> list[int]:
    """The lines of a label that have figures: not a section's name, nor the start of a wrap."""
    lines = _lines(label)
    if len(lines) < 2 or not any(any(map(str.isalpha, n)) or find_periods(n) for n in lines):
        return []
    return [
        index
        for index, (line, after) in enumerate(zip(lines, [*lines[1:], ""], strict=True))
        if not after or not (line.endswith(":") or _wraps(line, after))
    ]


def _wraps(line: str, after: str) -> bool:
    goes_on = after[0] == "(" or (after[:2].islower() and not line.islower())
    return goes_on or is_unfinished(line)


def _pieces(
    cell: RawCell, texts: list[str], offsets: Sequence[int], source: Source | None
) -> list[RawCell]:
    places = source.narrowed(cell.place, texts) if source else [cell.place] * len(texts)
    return [
        replace(cell, row=cell.row + offset, text=text, rowspan=1, place=place)
        for text, offset, place in zip(texts, offsets, places, strict=True)
    ]
