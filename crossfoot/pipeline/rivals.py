"""Gives "which is the largest" all its rivals, not only those that the generator wrote.

The generator reads part of a table and writes at most 8 steps, so "which segment grew fastest" can
leave out the winner. The segments that it did compare show what to compute for the others.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Literal

from crossfoot.document.model import Cell, Column, Document, Row, Table
from crossfoot.document.periods import without_periods
from crossfoot.executor.terms import Node, Term, leaves, program_of, rewrite, term_of
from crossfoot.grammar.syntax import CellRef, Program, TextRef
from crossfoot.question.analysis import Question
from crossfoot.question.overlap import NAMED, Matcher

Axis = Literal["row", "column"]
Line = Row | Column

MOST_STEPS = 900
_NOT_THE_FIRST = re.compile(
    r"\b(?:(?:second|third|fourth|fifth|next|2nd|3rd)\W(?:most|least|\w+est)|follow\w*|after|behind"
    r"|than|besides?|apart|aside|except|exclud\w+|outside)\b",
    re.IGNORECASE,
)


def with_all_rivals(program: Program, document: Document, question: Question) -> Program:
    if program.steps[-1].operation not in ("argmax", "argmin"):
        return program
    term = term_of(program)
    places = [leaf for leaf in leaves(term) if isinstance(leaf, CellRef | TextRef)]
    tables = {place.table if isinstance(place, CellRef) else 0 for place in places}
    if len(tables) != 1 or 0 in tables or _NOT_THE_FIRST.search(question.text):
        return program
    table = document.tables[tables.pop() - 1]
    for axis in ("row", "column"):
        if chosen := _by_line(term, axis):
            rivals = chosen | dict(_left_out(chosen, axis, table, question))
            whole = program_of(Node(term.operation, tuple(rivals[n] for n in sorted(rivals))))
            return whole if len(chosen) < len(rivals) and len(whole.steps) < MOST_STEPS else program
    return program


def _by_line(choice: Node, axis: Axis) -> dict[int, Term]:
    """The operands by their row or column, if each is the same calculation on a line of its own."""
    found: dict[int, Term] = {}
    for operand in choice.operands:
        lines = {getattr(leaf, axis) for leaf in leaves(operand) if isinstance(leaf, CellRef)}
        if len(lines) != 1:
            return {}
        found[lines.pop()] = operand
    alike = len({_moved(operand, axis, 0) for operand in found.values()}) == 1
    return found if alike and len(found) > 1 else {}


def _moved(term: Term, axis: Axis, index: int) -> Term:
    return rewrite(term, lambda t: replace(t, **{axis: index}) if isinstance(t, CellRef) else t)


def _left_out(
    chosen: Mapping[int, Term], axis: Axis, table: Table, question: Question
) -> Iterator[tuple[int, Term]]:
    """The lines whose headers differ from those of the chosen ones as those do from each other."""
    lines: list[Line] = [*(table.rows if axis == "row" else table.columns)]
    own = [line for line in lines if line.index in chosen]
    if len({len(line.path) for line in own}) != 1:
        return
    first, model = own[0], chosen[own[0].index]
    levels = [n for n, name in enumerate(first.path) if any(o.path[n] != name for o in own)]
    if len(levels) != 1:
        return
    (level,), matcher = levels, Matcher(question)

    def kind(line: Line) -> object:
        """Equal for rivals. A question names all of them, or none."""
        label, cells = line.path[level], _cells(_moved(model, axis, line.index), table)
        is_time = not without_periods(label).strip()
        return (
            line.path[:level] + line.path[level + 1 :],
            line.subtotal,
            matcher(label).precision >= NAMED,
            line.index if is_time and question.periods else None,
            [cell and _measure(cell, is_time) for cell in cells],
        )

    wanted = kind(first)
    if all(kind(line) == wanted for line in own):
        for line in lines:
            if line.index not in chosen and len(line.path) == len(first.path):
                rival = _moved(model, axis, line.index)
                # Nothing grows from nil.
                nil = not all(cell and cell.value for cell in _cells(rival, table))
                if kind(line) == wanted and not (nil and isinstance(rival, Node)):
                    yield line.index, rival


def _cells(term: Term, table: Table) -> list[Cell | None]:
    return [table.at(leaf.row, leaf.column) for leaf in leaves(term) if isinstance(leaf, CellRef)]


def _measure(cell: Cell, across_time: bool) -> object:
    period = cell.period and (cell.period.months if across_time else cell.period)
    return cell.value is None, cell.unit, cell.scale, period
