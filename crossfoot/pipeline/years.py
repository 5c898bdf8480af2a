"""Settles "in the year with the most capex" from the table, before the generator is asked.

The generator sees no digits, so it cannot be trusted to compare them.
"""

from collections import defaultdict
from dataclasses import dataclass

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Document
from crossfoot.document.periods import without_periods
from crossfoot.document.survey import context, survey
from crossfoot.executor.terms import reference
from crossfoot.grammar.printer import operand_text
from crossfoot.question.analysis import Question, analyse
from crossfoot.question.conditions import Bounds, Clause, year_clause
from crossfoot.question.intent import ASKING
from crossfoot.question.overlap import Matcher
from crossfoot.retriever.ranking import Retriever

_LOOKED_AT = 30
_COVERED = 0.6
"""The share of the subject's words that a line's headers must have."""


@dataclass(frozen=True, slots=True)
class Settled:
    question: Question | None
    """With the years in place of the clause. None if no year meets it."""
    note: str
    probability: float
    """That the right line was tested."""


def with_years_settled(retriever: Retriever, document: Document, asked: Question) -> Settled | None:
    """None if there is no such clause, or the document has no yearly line of that name."""
    if not (clause := year_clause(asked)):
        return None
    subject = analyse(clause.subject, asked.glossary)
    lines = _lines(retriever.rank(document, subject), document, subject)
    if isinstance(test := clause.test, Bounds):
        lines = {line: weight for line, weight in lines.items() if test.suits(line[0])}
    if not lines:
        return None
    outcomes: dict[tuple[str, ...], float] = defaultdict(float)
    for line, weight in lines.items():
        outcomes[_years(clause, line)] += weight
    line = max(lines, key=lambda each: lines[each])
    years, said = _years(clause, line), asked.text[clause.start : clause.end]
    tested = ", ".join(f"{cell.raw} ({operand_text(reference(cell))})" for cell in line)
    if not years:
        return Settled(None, f'No year fits "{said}". The figures are {tested}.', 1.0)
    named = " and ".join(filter(None, (", ".join(years[:-1]), years[-1])))
    text = f"{asked.text[: clause.start]}in {named}{asked.text[clause.end :]}"
    return Settled(
        analyse(text, asked.glossary),
        f'"{said}" was taken as {named}, from {tested}.',
        outcomes[years] / sum(outcomes.values()),
    )


def _years(clause: Clause, line: tuple[Cell, ...]) -> tuple[str, ...]:
    periods = [cell.period for cell in clause.test.choose(line) if cell.period]
    return tuple(
        f"fiscal {period.fiscal_year}"
        if period.fiscal_year not in (None, period.year)
        else str(period.year)
        for period in periods
    )


def _lines(
    evidence: Evidence, document: Document, subject: Question
) -> dict[tuple[Cell, ...], float]:
    """The yearly lines that the subject may mean, each with its best cell's probability."""
    matcher, wanted = Matcher(subject), subject.stems - ASKING or subject.stems
    lines: dict[tuple[Cell, ...], float] = {}
    for ranked in evidence[:_LOOKED_AT]:
        if isinstance(cell := ranked.item, Cell) and len(line := _series(cell, document)) > 1:
            names = (*cell.row_path, *cell.column_path, context(document.tables[cell.table - 1]))
            covered = wanted & frozenset().union(*(matcher(name).covered for name in names))
            if len(covered) >= _COVERED * len(wanted):
                lines.setdefault(line, ranked.probability)
    longest: dict[tuple[Cell, ...], float] = defaultdict(float)
    for line, probability in lines.items():
        # A note may repeat two of the three years that a statement has.
        fuller = (other for other in lines if _amounts(line) <= _amounts(other))
        longest[max(fuller, key=len)] += probability
    return longest


def _amounts(line: tuple[Cell, ...]) -> set[object]:
    return {(cell.period and cell.period.year, cell.value) for cell in line}


def _series(cell: Cell, document: Document) -> tuple[Cell, ...]:
    """The cell and its like in other years, earliest first. Empty if a year has two."""

    def kind(each: Cell) -> object:
        words = without_periods(" ".join((*each.row_path, *each.column_path))).lower().split()
        return each.period and each.period.months, [word for word in words if word.isalpha()]

    layout, own = survey(document.tables[cell.table - 1]), kind(cell)
    for line in (layout.rows[cell.row], layout.columns[cell.column]):
        dated = [
            (each.period.year, each)
            for each in line
            if each.period and each.value is not None and kind(each) == own
        ]
        if len(by_year := dict(dated)) == len(dated) > 1:
            return tuple(by_year[year] for year in sorted(by_year))
    return ()
