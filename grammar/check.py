"""The static check: operations, operand counts, kinds and references. It needs no document."""

from crossfoot.grammar.errors import (
    ForwardReferenceError,
    OperandCountError,
    ProgramLengthError,
    UnknownOperationError,
    WrongKindError,
)
from crossfoot.grammar.operations import OPERATIONS, Kind, Operation
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import CellRef, Constant, Number, Program, RowName, StepRef, TextRef

MAX_STEPS = 1_000
MAX_OPERANDS = 10_000
"""In a whole program."""

_ACCEPTED: dict[Kind, tuple[type, ...]] = {
    Kind.NUMBER: (Number, Constant, CellRef, TextRef, StepRef),
    Kind.SERIES: (Number, CellRef, TextRef, StepRef),
    Kind.PLACE: (Number, CellRef, TextRef),
    Kind.ROW: (RowName,),
}


def check(program: Program) -> None:
    """Raise a `ProgramError` for the first fault in the program, if it has one."""
    if not program.steps:
        raise ProgramLengthError("The program is empty. Write a step, such as add(1, 2).")
    if len(program.steps) > MAX_STEPS:
        raise ProgramLengthError(f"The program has over {MAX_STEPS:,} steps. Split it up.")
    if sum(len(step.operands) for step in program.steps) > MAX_OPERANDS:
        raise ProgramLengthError(f"The program has over {MAX_OPERANDS:,} operands. Split it up.")
    for index, step in enumerate(program.steps):
        if step.operation not in OPERATIONS:
            raise UnknownOperationError(
                f"there is no operation {step.operation!r}. Use one of {', '.join(OPERATIONS)}.",
                index,
            )
        operation = OPERATIONS[step.operation]
        _check_count(operation, len(step.operands), index)
        for operand in step.operands:
            if not isinstance(operand, _ACCEPTED[operation.takes]):
                raise WrongKindError(
                    f"{operation.name} cannot take {operand_text(operand)}. "
                    f"Write {operation.signature}.",
                    index,
                )
            if isinstance(operand, StepRef):
                _check_reference(program, operand.index, index)


def _check_count(operation: Operation, given: int, index: int) -> None:
    if given == operation.count or (operation.variadic and given > operation.count):
        return
    wanted = f"{operation.count}{' or more' if operation.variadic else ''}"
    raise OperandCountError(
        f"{operation.name} takes {wanted} operand{'' if wanted == '1' else 's'}, not {given}. "
        f"Write {operation.signature}, with no commas inside a number.",
        index,
    )


def _check_reference(program: Program, target: int, index: int) -> None:
    if not 0 <= target < index:
        raise ForwardReferenceError(
            f"#{target} is not an earlier step. Steps count from #0.", index
        )
    gives = OPERATIONS[program.steps[target].operation].gives
    if gives not in (Kind.NUMBER, Kind.CONTENT):
        raise WrongKindError(
            f"#{target} is a {gives}, not a number. Such a step can only come last.", index
        )
