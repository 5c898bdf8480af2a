"""Puts two operands in the order that the wording fixes: "the ratio of A to B", "A less than B"."""

import re

from crossfoot.document.model import Document
from crossfoot.executor.terms import Node, Term, leaves, node, program_of, term_of
from crossfoot.grammar.syntax import CellRef, Program, TextRef
from crossfoot.question.analysis import Question
from crossfoot.question.intent import ASKING, LESS, MORE
from crossfoot.question.words import stems

_OVER = re.compile(
    r"\bratio of\b(?:(?!\b(?:from|to)\b).)*\b(to|over|versus|vs)\b(?!.*\bto\b)"
    r"|\b(as an? (?:percent(?:age)?|%|share|fraction|proportion) of|divided by)\b",
    re.IGNORECASE,
)
_THAN = re.compile(r"\b(than)\b(?! (?:\W?\d{1,2}|one|two|three|five)\b)", re.IGNORECASE)
_AGAINST = re.compile(
    r"\bdifference\b.*\b(compared (?:to|with)|versus|vs)\b|\bdifference\b.*\b(and)\b", re.IGNORECASE
)
_BESIDE = 50
"""The characters on each side of a figure in prose that say what it is."""


def in_asked_order(program: Program, document: Document, question: Question) -> Program:
    last, text = program.steps[-1], question.text
    backwards = False
    if last.operation == "divide":
        pivot = _OVER.search(text)
    elif last.operation in ("greater", "subtract") and (pivot := _THAN.search(text)):
        said = stems(text[: pivot.start()])
        backwards = bool(said & LESS)
        if backwards == bool(said & MORE):
            return program
    elif last.operation == "subtract" and _are_computed(term_of(program).operands):
        pivot = _AGAINST.search(text)
    else:
        return program
    if not pivot:
        return program
    first, second = term_of(program).operands
    one, other = _names(first, document), _names(second, document)
    if not one or not other:
        return program
    start, end = pivot.span(pivot.lastindex or 0)
    before, after = stems(text[:start]) - ASKING, stems(text[end:]) - ASKING
    before, after, one, other = before - after, after - before, one - other, other - one
    as_written, turned = (one & before) | (other & after), (one & after) | (other & before)
    if backwards:
        as_written, turned = turned, as_written
    if len(turned) > 2 * len(as_written):
        return program_of(node(last.operation, second, first))
    return program


def _are_computed(terms: tuple[Term, ...]) -> bool:
    return all(isinstance(term, Node) for term in terms)


def _names(term: Term, document: Document) -> frozenset[str]:
    """The words that name the term: those of its one figure, or of the line that it works on."""
    places = [leaf for leaf in leaves(term) if isinstance(leaf, CellRef | TextRef)]
    lines = {(p.table, p.row) if isinstance(p, CellRef) else p for p in places}
    columns = {(p.table, p.column) if isinstance(p, CellRef) else p for p in places}
    if 1 not in (len(lines), len(columns)):
        return frozenset()
    return frozenset.intersection(*(_words(place, document) for place in places))


def _words(place: CellRef | TextRef, document: Document) -> frozenset[str]:
    match place:
        case CellRef(table, row, column) if cell := document.tables[table - 1].at(row, column):
            year = cell.period.year if cell.period else ""
            return stems(" ".join((*cell.row_path, *cell.column_path, str(year))))
        case TextRef(number, position):
            sentence = document.sentences[number - 1]
            figure = sentence.figures[position - 1]
            near = sentence.text[max(figure.start - _BESIDE, 0) : figure.end + _BESIDE]
            year = figure.period.year if figure.period else ""
            return frozenset(s for s in stems(near) if not s[0].isdigit()) | stems(str(year))
    return frozenset()
