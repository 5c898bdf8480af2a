"""What may come next in a program: the constraint on a decoder. It knows no model.

A decoder emits an operation, then its operands, then "close" if the operation is variadic (any
other step closes by itself), then another operation or "end".

>>> from crossfoot.grammar.syntax import CellRef
>>> prefix = Prefix().operation("abs").operand(CellRef(1, 2, 1))
>>> prefix.allowed().end
True

The mask is narrower than the language: it has no ``table_*`` operation, whose operand is not a
pointer, and no step whose result goes unused. Whatever it allows can be finished within the limits.
"""

from dataclasses import dataclass
from functools import lru_cache

from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.operations import OPERATIONS, Kind, Operation
from crossfoot.grammar.syntax import Operand, Program, Step, StepRef


@dataclass(frozen=True, slots=True)
class Allowed:
    operations: frozenset[str] = frozenset()
    figure: bool = False
    """A numeric cell, or a figure in a sentence."""
    text: bool = False
    """A text cell."""
    literal: bool = False
    """A constant or a literal."""
    steps: tuple[int, ...] = ()
    """The ``#n`` that may be used."""
    excluded: frozenset[Operand] = frozenset()
    """Operands that this variadic step already has."""
    close: bool = False
    end: bool = False


@dataclass(frozen=True, slots=True)
class Prefix:
    """The start of a program. Each move returns a new prefix, and trusts that it was allowed."""

    steps: tuple[Step, ...] = ()
    open: Step | None = None
    """The step being written."""
    unused: frozenset[int] = frozenset()
    """The closed steps that no operand refers to yet."""

    def operation(self, name: str) -> "Prefix":
        return Prefix(self.steps, Step(name, ()), self.unused)

    def operand(self, operand: Operand) -> "Prefix":
        step = self._open_step()
        step = Step(step.operation, (*step.operands, operand))
        unused = self.unused - {operand.index} if isinstance(operand, StepRef) else self.unused
        longer = Prefix(self.steps, step, unused)
        operation = OPERATIONS[step.operation]
        full = not operation.variadic and len(step.operands) == operation.count
        return longer.close() if full else longer

    def close(self) -> "Prefix":
        return Prefix((*self.steps, self._open_step()), None, self.unused | {len(self.steps)})

    def program(self) -> Program:
        """The closed steps."""
        return Program(self.steps)

    def allowed(self, max_steps: int = 8, max_operands: int = 16) -> Allowed:
        """`max_operands`, at least 2, limits a variadic step."""
        if self.open is not None:
            return self._operands(self.open, max_steps, max_operands)
        if self.steps and OPERATIONS[self.steps[-1].operation].gives is not Kind.NUMBER:
            return Allowed(end=len(self.unused) == 1)
        return _between_steps(max_steps - len(self.steps), len(self.unused), max_operands)

    def _open_step(self) -> Step:
        if self.open is None:
            raise ProgramError("no step is open. Give an operation first.", len(self.steps))
        return self.open

    def _operands(self, step: Step, max_steps: int, max_operands: int) -> Allowed:
        operation = OPERATIONS[step.operation]
        room = _capacity(operation, max_operands) - len(step.operands)
        owed = _owed(operation, max_steps - len(self.steps), len(self.unused), max_operands)
        free = room > owed
        excluded = frozenset(step.operands if operation.variadic else ())
        steps: tuple[int, ...] = ()
        if room > 0 and operation.takes is not Kind.PLACE:
            usable = range(len(self.steps)) if free else sorted(self.unused)
            steps = tuple(n for n in usable if not excluded or StepRef(n) not in excluded)
        return Allowed(
            figure=free,
            text=free and operation.takes is Kind.PLACE,
            literal=free and operation.takes is Kind.NUMBER,
            steps=steps,
            excluded=excluded,
            close=operation.variadic and len(step.operands) >= operation.count and not owed,
        )


@lru_cache(maxsize=1024)
def _between_steps(steps_left: int, unused: int, max_operands: int) -> Allowed:
    def can_finish(operation: Operation) -> bool:
        room = 0 if operation.takes is Kind.PLACE else _capacity(operation, max_operands)
        return _owed(operation, steps_left, unused, max_operands) <= room

    names = frozenset(
        name
        for name, operation in OPERATIONS.items()
        if steps_left > 0 and operation.takes is not Kind.ROW and can_finish(operation)
    )
    return Allowed(operations=names, end=unused == 1)


def _capacity(operation: Operation, max_operands: int) -> int:
    return max_operands if operation.variadic else operation.count


def _owed(operation: Operation, steps_left: int, unused: int, max_operands: int) -> int:
    """How many of the unused steps this step must take, because no later one could."""
    later_steps = steps_left - 1 if operation.gives is Kind.NUMBER else 0
    return max(0, unused - later_steps * (max_operands - 1))
