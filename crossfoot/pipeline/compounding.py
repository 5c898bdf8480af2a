"""Counts the years of a compound growth rate from the periods of its two figures."""

from fractions import Fraction

from crossfoot.document.model import Document
from crossfoot.executor.terms import leaves, node, number, program_of, referent, term_of
from crossfoot.grammar.syntax import CellRef, Constant, Program, TextRef
from crossfoot.question.analysis import Question
from crossfoot.question.words import stems

_COMPOUND = stems("compound compounded")
_RATE = stems("growth rate")


def compounded(program: Program, document: Document, question: Question) -> Program:
    """The generator need only find the first and the last figure."""
    said = question.stems
    if not (said & stems("cagr") or (said & _COMPOUND and said & _RATE)) or question.figures:
        return program
    term = term_of(program)
    years = {}
    for place in {leaf for leaf in leaves(term) if isinstance(leaf, CellRef | TextRef)}:
        figure = referent(document, place)
        if figure is None or figure.period is None or not figure.period.year:
            return program
        years[place] = figure.period.year
    if len(years) != 2 or len(set(years.values())) != 2:
        return program
    first, last = sorted(years, key=years.__getitem__)
    span, one = years[last] - years[first], Constant("1")
    root = node("divide", one, Constant(str(span)) if span <= 10 else number(Fraction(span)))
    return program_of(node("subtract", node("exp", node("divide", last, first), root), one))
