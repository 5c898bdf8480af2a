"""What a program must be for the decoder to learn it: a walk that its mask allows."""

from crossfoot.datasets.example import UnusableError
from crossfoot.document.model import Document
from crossfoot.executor.terms import Node, Term, leaves, parts, program_of, referent
from crossfoot.generator.symbols import MAX_OPERANDS, MAX_STEPS
from crossfoot.grammar.next import Allowed, Prefix
from crossfoot.grammar.operations import OPERATIONS
from crossfoot.grammar.syntax import CellRef, Constant, Operand, Program, StepRef, TextRef

_KINDS = {
    "add": "sum",
    "subtract": "difference",
    "multiply": "product",
    "divide": "ratio",
    "exp": "power",
    "greater": "comparison",
    "min": "extreme",
    "max": "extreme",
    "argmin": "label",
    "argmax": "label",
    "labels": "label",
}


def target(term: Term, document: Document) -> Program:
    if all(isinstance(leaf, Constant) for leaf in leaves(term)):
        raise UnusableError("every operand is a constant")
    program = program_of(term)
    if len(program.steps) > MAX_STEPS:
        raise UnusableError(f"more than {MAX_STEPS} steps")
    if any(len(step.operands) > MAX_OPERANDS for step in program.steps):
        raise UnusableError(f"more than {MAX_OPERANDS} operands in a step")
    if not _is_walk(program, document):
        raise UnusableError("the decoder's grammar does not allow the program")
    return program


def kind_of(term: Term) -> str:
    """A name for the kind of question, by which scores are broken down."""
    match term:
        case Node("abs", (inner,)):
            return kind_of(inner)
        case Node("divide", (Node("subtract", pair), base)) if base in pair:
            return "growth"
        case Node(operation) if operation in ("subtract", "multiply", "divide", "add"):
            if len(list(parts(term))) > 2:
                return "several steps"
    return _KINDS.get(term.operation, term.operation) if isinstance(term, Node) else "lookup"


def _is_walk(program: Program, document: Document) -> bool:
    prefix = Prefix()

    def allowed() -> Allowed:
        return prefix.allowed(MAX_STEPS, MAX_OPERANDS)

    for step in program.steps:
        if step.operation not in allowed().operations:
            return False
        prefix = prefix.operation(step.operation)
        for operand in step.operands:
            if not _allows(allowed(), operand, document):
                return False
            prefix = prefix.operand(operand)
        if OPERATIONS[step.operation].variadic:
            if not allowed().close:
                return False
            prefix = prefix.close()
    return allowed().end


def _allows(allowed: Allowed, operand: Operand, document: Document) -> bool:
    if operand in allowed.excluded:
        return False
    if isinstance(operand, StepRef):
        return operand.index in allowed.steps
    if isinstance(operand, CellRef | TextRef):
        figure = referent(document, operand)
        return figure is not None and (allowed.text if figure.value is None else allowed.figure)
    return allowed.literal
