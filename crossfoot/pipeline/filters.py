"""Gives "how many were above 500" exactly the figures that are, in the line that a reading chose.

The generator sees no digits. It finds the row or column, and the comparison is made here.
"""

import re
from itertools import chain

from crossfoot.document.model import Cell, Document, HeaderPath, Table
from crossfoot.document.periods import without_periods
from crossfoot.document.survey import survey
from crossfoot.executor.terms import leaves, node, program_of, reference, referent, term_of
from crossfoot.grammar.syntax import CellRef, Program
from crossfoot.question.analysis import Question, analyse
from crossfoot.question.conditions import bounds, where_clause, year_clause
from crossfoot.question.overlap import NAMED, Matcher

_OPERATIONS = {
    "count": r"^\W*how many\b",
    "labels": r"^\W*(?:(?:in|for|during) )?(?:which\b|what (?:year|segment|section|region)s?\b)",
    "average": r"^\W*what\S* (?:\w+ )?the (?:average|mean)\b",
    "sum": r"^\W*(?:what\S* (?:\w+ )?the )?(?:sum|total|combined)\b|\b(?:sum|add) up\b",
}
_COMPUTED = re.compile(
    r"\b(?:gr[eo]w\w*|chang\w+|increas\w+|decreas\w+|rose|fell|ratio|if|for each|per)\b", re.I
)
_OVER_TIME = re.compile(r"\b(?:which|what|many) (?:\w+ )?(?:year|quarter|period)s?\b", re.I)
_GATHERING = {"lookup", "abs", "add", "sum", "average", "count", "labels", "argmax", "argmin"}


def filtered(program: Program, document: Document, question: Question) -> Program | None:
    """None if no figure of the reading's line meets the condition."""
    text = question.text
    operation = next((o for o, said in _OPERATIONS.items() if re.search(said, text, re.I)), None)
    if not operation or _COMPUTED.search(text) or year_clause(question):
        return program
    places = [leaf for leaf in leaves(term_of(program)) if isinstance(leaf, CellRef)]
    cells = [cell for place in places if isinstance(cell := referent(document, place), Cell)]
    gathers = {step.operation for step in program.steps} <= _GATHERING
    if not cells or not gathers or not (test := bounds(question)):
        return program
    table, clause = document.tables[cells[0].table - 1], where_clause(question, test)
    rest = analyse(text[: clause.start] + text[clause.end :], question.glossary) if clause else None
    line = _line(cells, table, rest or question)
    said = text[test.start : test.end].lower()
    if len(line) < 2 or any(said in name.lower() for name in chain(*table.paths)):
        return program
    tested = _beside(line, table, analyse(clause.subject, question.glossary)) if clause else line
    if not tested or not test.suits(tested[0]):
        return program
    met = test.choose(tested)
    chosen = [reference(cell) for cell, other in zip(line, tested, strict=True) if other in met]
    if not chosen:
        return None
    alone = len(chosen) == 1 and operation in ("sum", "average")
    return program_of(node("lookup" if alone else operation, *chosen))


def _headers(cell: Cell) -> HeaderPath:
    return (*cell.row_path, *cell.column_path)


def _beside(line: list[Cell], table: Table, subject: Question) -> list[Cell]:
    """The figures beside the line's, in the row or column that the subject names best."""
    layout, matcher = survey(table), Matcher(subject)
    if line[0].row == line[-1].row:
        others = [[table.at(row, cell.column) for cell in line] for row in layout.rows]
    else:
        others = [[table.at(cell.row, column) for cell in line] for column in layout.columns]

    def fit(cells: list[Cell]) -> tuple[float, bool]:
        shared = set(_headers(cells[0])) & set(_headers(cells[-1]))
        match = matcher(without_periods(" ".join(shared)))
        covered = len(match.covered) / max(len(subject.stems), 1)
        return min(covered, match.loose + 0.5), cells[0].period == line[0].period

    filled = ([cell for cell in other if cell and cell.value is not None] for other in others)
    best = max((cells for cells in filled if len(cells) == len(line)), key=fit)
    return best if fit(best)[0] >= NAMED else []


def _line(cells: list[Cell], table: Table, question: Question) -> list[Cell]:
    """Along the first cell's row if the question names that row, and otherwise down its column."""
    first, matcher = cells[0], Matcher(question)
    layout = survey(table)
    over_time = bool(_OVER_TIME.search(question.text))
    years = question.years

    def named(path: HeaderPath) -> set[str]:
        return {
            name
            for name in path
            if without_periods(name).strip() and matcher(name).precision >= NAMED
        }

    def fits(cell: Cell) -> bool:
        period, own = cell.period, first.period
        if period and own:
            in_time = min(years) <= period.year <= max(years) if years else True
            if period.months != own.months or not (in_time or period.year == own.year):
                return False
        is_like = cell.value is not None and (cell.unit == "percent") == (first.unit == "percent")
        return is_like and kept <= set(_headers(cell))

    kept = named(_headers(first))
    across = [c for c in layout.rows[first.row] if c.column not in layout.subtotal_columns]
    down = [c for c in layout.columns[first.column] if c.row not in layout.subtotal_rows]
    if over_time:
        line = max(across, down, key=lambda each: len({cell.period for cell in each}))
    elif len({cell.row for cell in cells if named(cell.row_path[-1:])}) > 1:
        line, kept = cells, set()
    elif named(first.row_path[-1:]) and first.row not in layout.subtotal_rows:
        line = across
    else:
        sections = {cell.row_path[:-1] for cell in cells}
        kept -= set(first.row_path[-1:])
        line = [cell for cell in down if cell.row_path[:-1] in sections]
    return [cell for cell in line if fits(cell)]
