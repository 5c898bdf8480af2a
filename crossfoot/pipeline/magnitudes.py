"""Compares costs by their size: an expense of (872) is higher than one of (842)."""

from crossfoot.document.model import Document
from crossfoot.executor.terms import node, program_of, term_of
from crossfoot.grammar.syntax import CellRef, Operand, Program
from crossfoot.question.analysis import Question
from crossfoot.question.intent import LEAST, LESS, MORE, MOST
from crossfoot.question.outflows import is_outflow


def by_magnitude(program: Program, document: Document, question: Question) -> Program:
    def is_negative_cost(operand: Operand) -> bool:
        if not isinstance(operand, CellRef):
            return False
        cell = document.tables[operand.table - 1].at(operand.row, operand.column)
        if cell is None or cell.value is None or cell.value >= 0:
            return False
        return is_outflow(cell.row_path) or is_outflow(cell.column_path)

    last = program.steps[-1]
    operation = last.operation
    if operation in ("argmax", "argmin"):
        # The generator may or may not have turned the choice round for the sign.
        most, least = bool(question.stems & (MOST | MORE)), bool(question.stems & (LEAST | LESS))
        operation = "" if most == least else "argmax" if most else "argmin"
    if operation not in ("greater", "argmax", "argmin"):
        return program
    if not all(map(is_negative_cost, last.operands)):
        return program
    costs = term_of(program).operands
    return program_of(node(operation, *(node("abs", cost) for cost in costs)))
