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
from crossfoot.grammar.syntax import (
    CellRef,
    Constant,
    Number,
    Operand,
    Program,
    RangeRef,
    RowName,
    Step,
    StepRef,
    Text,
    TextRef,
)

MAX_STEPS = 1_000
MAX_OPERANDS = 10_000
"""In a whole program."""

_ACCEPTED: dict[Kind, tuple[type, ...]] = {
    Kind.NUMBER: (Number, Constant, CellRef, TextRef, StepRef),
    Kind.SERIES: (Number, CellRef, TextRef, StepRef),
    Kind.PLACE: (Number, CellRef, TextRef),
    Kind.ROW: (RowName,),
    Kind.SET: (),
    Kind.MATCH: (Text, Number, Constant, CellRef, TextRef, StepRef),
    Kind.PERIOD: (Text, Number, Constant, CellRef, TextRef),
}
"""Sets aside."""


def check(program: Program) -> None:
    """Raise a `ProgramError` for the first fault in the program, if it has one."""
    kinds(program)


def kinds(program: Program) -> list[Kind]:
    """What each step gives. Raises as `check` does."""
    if not program.steps:
        raise ProgramLengthError("The program is empty. Write a step, such as add(1, 2).")
    if len(program.steps) > MAX_STEPS:
        raise ProgramLengthError(f"The program has over {MAX_STEPS:,} steps. Split it up.")
    if sum(len(step.operands) for step in program.steps) > MAX_OPERANDS:
        raise ProgramLengthError(f"The program has over {MAX_OPERANDS:,} operands. Split it up.")
    found: list[Kind] = []
    for index, step in enumerate(program.steps):
        if step.operation not in OPERATIONS:
            raise UnknownOperationError(
                f"there is no operation {step.operation!r}. Use one of {', '.join(OPERATIONS)}.",
                index,
            )
        found.append(_checked(step, found))
    return found


def _checked(step: Step, earlier: list[Kind]) -> Kind:
    operation, index = OPERATIONS[step.operation], len(earlier)
    sets = [_is_set(operand, earlier) for operand in step.operands]
    if not (operation.spreads and any(sets)):
        _check_count(operation, len(step.operands), index)
    for position, operand in enumerate(step.operands):
        if sets[position] and not operation.takes_set_at(position):
            raise WrongKindError(
                f"{operand_text(operand)} is a set, which {operation.name} cannot take there. "
                f"Write {operation.signature}.",
                index,
            )
        if not sets[position] and not isinstance(operand, _ACCEPTED[operation.kind_at(position)]):
            raise WrongKindError(
                f"{operation.name} cannot take {operand_text(operand)}. "
                f"Write {operation.signature}.",
                index,
            )
    return operation.result(any(sets))


def _check_count(operation: Operation, given: int, index: int) -> None:
    if given == operation.count or (operation.variadic and given > operation.count):
        return
    wanted = f"{operation.count}{' or more' if operation.variadic else ''}"
    raise OperandCountError(
        f"{operation.name} takes {wanted} operand{'' if wanted == '1' else 's'}, not {given}. "
        f"Write {operation.signature}, with no commas inside a number.",
        index,
    )


def _is_set(operand: Operand, earlier: list[Kind]) -> bool:
    if not isinstance(operand, StepRef):
        return isinstance(operand, RangeRef)
    target, index = operand.index, len(earlier)
    if not 0 <= target < index:
        raise ForwardReferenceError(
            f"#{target} is not an earlier step. Steps count from #0.", index
        )
    if earlier[target] not in (Kind.NUMBER, Kind.CONTENT, Kind.SET):
        raise WrongKindError(
            f"#{target} is a {earlier[target]}, not a number. Such a step can only come last.",
            index,
        )
    return earlier[target] is Kind.SET
