"""Finds a program for an answer that is a header: "2018", or "women" for "women or men?".

No set says which cells were compared, so they are searched for: in the row or column that best
fits the question, under the answer's header and under those of its rivals.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crossfoot.datasets.places import words
from crossfoot.document.model import Cell, Document, HeaderPath
from crossfoot.executor.terms import Node, node, reference

_LEAST = re.compile(
    r"\b(?:low(?:er|est)|less(?:er)?|least|small(?:er|est)|few(?:er|est)|short(?:er|est)|"
    r"worst|worse|young(?:er|est)|slow(?:er|est)|cheap(?:er|est))\b"
)
_MOST = re.compile(
    r"\b(?:high(?:er|est)|larg(?:er|est)|great(?:er|est)|bigg(?:er|est)|more|most|"
    r"long(?:er|est)|best|fast(?:er|est)|top|ranks? first)\b"
)
_WHOLE = re.compile(r"(?:sub ?)?total\b|all\b|overall\b|both sexes")
_YEAR = re.compile(r"(?:19|20)\d\d")
_NEARLY_AS_GOOD = 0.01


@dataclass(frozen=True, slots=True)
class Clues:
    question: str
    linked: frozenset[str] = frozenset()
    """The headers that gold links to words of the question, as `plain_name` gives them."""


@dataclass(frozen=True, slots=True)
class _Under:
    """A cell with the answer in its row path or, if `across`, in its column path."""

    cell: Cell
    across: bool
    level: int

    def path(self, cell: Cell) -> HeaderPath:
        return tuple(map(plain_name, cell.column_path if self.across else cell.row_path))

    def in_line(self, cell: Cell) -> bool:
        mine = self.cell
        same = cell.row == mine.row if self.across else cell.column == mine.column
        return same and cell.table == mine.table


def plain_name(text: str) -> str:
    unmarked = re.sub(r"(?<=\w) ?\(\w\)$|(?<=\d)\.0$", "", text.lower().strip())
    return " ".join(re.findall(r"\w+", unmarked))


def names(header: str, answer: str) -> bool:
    """Whether a header is the answer. "2018" also names "December 31, 2018"."""
    header, answer = plain_name(header), plain_name(answer)
    return header == answer or (bool(_YEAR.search(answer)) and f" {answer} " in f" {header} ")


def direction(question: str) -> str | None:
    """ "argmax" or "argmin", if the question asks for an extreme."""
    searches = {"argmin": _LEAST.search(question.lower()), "argmax": _MOST.search(question.lower())}
    starts = {operation: found.start() for operation, found in searches.items() if found}
    return min(starts, key=starts.__getitem__, default=None)


def extremes(document: Document, answer: str, operation: str, clues: Clues) -> Iterator[Node]:
    """Comparisons that the answer's cell may win, the most plausible first."""
    for under in _best(document, answer, clues):
        if under.cell.value is None:
            continue
        line = [
            cell
            for cell in document.tables[under.cell.table - 1].cells
            if under.in_line(cell)
            and cell.value is not None
            and (cell.unit == "percent") == (under.cell.unit == "percent")
        ]
        siblings = _siblings(under, line, document, answer)
        for cells in (_named_rivals(under, line, siblings, clues), siblings):
            if len(cells) > 1:
                yield from comparisons(operation, cells)
                break


def comparisons(operation: str, cells: Sequence[Cell]) -> Iterator[Node]:
    """By value, then by magnitude: the larger of two expenses is printed as the smaller number."""
    places = [reference(cell) for cell in sorted(cells, key=lambda cell: (cell.row, cell.column))]
    yield node(operation, *places)
    if all(cell.value is not None and cell.value <= 0 for cell in cells):
        yield node("argmin" if operation == "argmax" else "argmax", *places)


def lines(document: Document, answers: Sequence[str], clues: Clues) -> Iterator[list[Cell]]:
    """A cell under each answer, all in one row or column."""
    under_each = [list(_under(document, answer)) for answer in answers[1:]]
    for first in _best(document, answers[0], clues):
        cells = [first.cell]
        for options in under_each:
            in_line = [
                o.cell for o in options if o.across == first.across and first.in_line(o.cell)
            ]
            if in_line := [cell for cell in in_line if cell not in cells]:
                cells.append(max(in_line, key=lambda cell: _likeness(first, cell)))
        if len(cells) == len(answers):
            yield cells


def _under(document: Document, answer: str) -> Iterator[_Under]:
    for table in document.tables:
        for across, axis in ((True, table.columns), (False, table.rows)):
            levels = {
                line.index: level
                for line in axis
                for level, header in enumerate(line.path)
                if names(header, answer)
            }
            for cell in table.cells if levels else ():
                if (index := cell.column if across else cell.row) in levels:
                    yield _Under(cell, across, levels[index])


def _best(document: Document, answer: str, clues: Clues) -> list[_Under]:
    """Of the cells under the answer, those whose other headers best fit the question."""
    asked = words(clues.question)

    def fit(under: _Under) -> float:
        headers = (*under.cell.row_path, *under.cell.column_path)
        own = words(" ".join(headers))
        linked = len(clues.linked.intersection(map(plain_name, headers)))
        return 2 * linked + len(own & asked) - (0 if clues.linked else len(own - asked) / 10)

    scored = [(fit(under), under) for under in _under(document, answer)]
    top = max((score for score, _ in scored), default=0)
    return [under for score, under in scored if score > top - _NEARLY_AS_GOOD]


def _siblings(under: _Under, line: list[Cell], document: Document, answer: str) -> list[Cell]:
    """The cells whose headers differ from the winner's only where it has the answer."""
    table = document.tables[under.cell.table - 1]
    totals = {a.index for a in (table.columns if under.across else table.rows) if a.subtotal}
    mine, level = under.path(under.cell), under.level

    def is_sibling(cell: Cell) -> bool:
        path = under.path(cell)
        if len(path) != len(mine) or path[level] == mine[level]:
            return False
        if (cell.column if under.across else cell.row) in totals or _WHOLE.match(path[level]):
            return False
        if _YEAR.fullmatch(answer) and len(_YEAR.findall(path[level])) != 1:
            return False
        return path[:level] == mine[:level] and path[level + 1 :] == mine[level + 1 :]

    return [cell for cell in line if cell is under.cell or is_sibling(cell)]


def _named_rivals(
    under: _Under, line: list[Cell], siblings: list[Cell], clues: Clues
) -> list[Cell]:
    """The winner and the alternatives that the question offers, if it offers any."""
    mine, question = under.path(under.cell), f" {plain_name(clues.question)} "
    offered = set(clues.linked)
    if f" {mine[under.level]} " in question:
        rivals = (under.path(cell)[under.level] for cell in siblings)
        offered.update(name for name in rivals if f" {name} " in question)
    elif " or " not in question:
        offered.intersection_update(under.path(cell)[under.level] for cell in siblings)
    cells = [under.cell]
    for name in sorted(offered.difference(mine)):
        if options := [cell for cell in line if name in under.path(cell)]:
            cells.append(max(options, key=lambda cell: _likeness(under, cell)))
    return list(dict.fromkeys(cells))


def _likeness(under: _Under, cell: Cell) -> tuple[int, int]:
    shared = set(under.path(cell)) & set(under.path(under.cell))
    return len(shared), -abs(cell.row - under.cell.row) - abs(cell.column - under.cell.column)
