"""Gold programs in FinQA's language, which MultiHiertt and ConvFinQA share."""

from fractions import Fraction

from crossfoot.datasets.example import UnusableError
from crossfoot.document.model import Cell, Document
from crossfoot.errors import CrossfootError
from crossfoot.executor.terms import RowCells, Term, term_of, value_of
from crossfoot.grammar.check import check
from crossfoot.grammar.parser import parse

_TOLERANCE = Fraction(6, 1_000_000)


def _no_rows(name: str) -> list[Cell]:
    return []


def gold_term(text: str, answer: object, document: Document, rows: RowCells = _no_rows) -> Term:
    """The program as a tree, once it is seen to give its stated answer."""

    def row_cells(name: str) -> list[Cell]:
        if cells := rows(name):
            return cells
        raise UnusableError("a row of the gold program has no figures")

    try:
        program = parse(text)
        check(program)
        term = term_of(program, row_cells)
        result = value_of(term, document)
    except UnusableError:
        raise
    except (CrossfootError, ZeroDivisionError):
        raise UnusableError("the gold program does not run") from None
    stated = Fraction(answer == "yes") if answer in ("yes", "no") else Fraction(str(answer))
    if abs(result - stated) > max(_TOLERANCE, abs(stated) / 10**12):
        raise UnusableError("the gold program does not give the gold answer")
    return term
