"""Takes a negative figure by its size, where its sign would turn the answer round."""

from crossfoot.document.model import Document
from crossfoot.executor.terms import Node, node, program_of, term_of, value_of
from crossfoot.grammar.syntax import CellRef, Operand, Program, TextRef
from crossfoot.question.analysis import Question
from crossfoot.question.intent import LEAST, LESS, MORE, MOST
from crossfoot.question.outflows import is_outflow


def by_magnitude(program: Program, document: Document, question: Question) -> Program:
    """An expense of (872) is higher than one of (842), and is a positive share of revenue."""

    def is_negative_cost(operand: Operand) -> bool:
        if not isinstance(operand, CellRef):
            return False
        cell = document.tables[operand.table - 1].at(operand.row, operand.column)
        if cell is None or cell.value is None or cell.value >= 0:
            return False
        return is_outflow(cell.row_path) or is_outflow(cell.column_path)

    last = program.steps[-1]
    operation = last.operation
    if operation == "divide" and list(map(is_negative_cost, last.operands)) == [True, False]:
        cost, whole = term_of(program).operands
        if isinstance(whole, CellRef) and value_of(whole, document) > 0:
            return program_of(node("divide", node("abs", cost), whole))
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


def out_of_a_loss(program: Program, document: Document) -> Program:
    """From (40) to 20 is a rise of 150%, not a fall."""
    match term_of(program):
        case Node("divide", (Node("subtract", (new, old)) as change, base)) if base == old:
            places = all(isinstance(each, CellRef | TextRef) for each in (new, old))
            if places and value_of(old, document) < 0 < value_of(new, document):
                return program_of(node("divide", change, node("abs", base)))
    return program
