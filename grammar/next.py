"""What may come next in a program: the constraint on a decoder. It knows no model.

A decoder emits an operation, then its operands, then "close" if the operation is variadic (any
other step closes by itself), then another operation or "end".

>>> from crossfoot.grammar.syntax import CellRef
>>> prefix = Prefix().operation("abs").operand(CellRef(1, 2, 1))
>>> prefix.allowed().end
True

The mask is narrower than the language: it has no row name, range or quoted text, which are not
pointers, and no step whose result goes unused. Whatever it allows can be finished within the
limits.
"""

from dataclasses import dataclass
from functools import lru_cache

from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.operations import OPERATIONS, Kind, Operation
from crossfoot.grammar.syntax import Operand, Program, Step, StepRef

_USABLE = (Kind.NUMBER, Kind.SET)
"""What a later step can take."""
_TAKE_STEPS = (Kind.NUMBER, Kind.SERIES, Kind.MATCH)
"""Where a step that gave a number may stand."""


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
    sets: frozenset[int] = frozenset()
    """The closed steps that give a set."""

    def operation(self, name: str) -> "Prefix":
        return Prefix(self.steps, Step(name, ()), self.unused, self.sets)

    def operand(self, operand: Operand) -> "Prefix":
        step = self._open_step()
        step = Step(step.operation, (*step.operands, operand))
        unused = self.unused - {operand.index} if isinstance(operand, StepRef) else self.unused
        longer = Prefix(self.steps, step, unused, self.sets)
        operation = OPERATIONS[step.operation]
        full = not operation.variadic and len(step.operands) == operation.count
        return longer.close() if full else longer

    def close(self) -> "Prefix":
        step, index = self._open_step(), len(self.steps)
        gives = OPERATIONS[step.operation].result(self._has_a_set(step))
        sets = self.sets | {index} if gives is Kind.SET else self.sets
        return Prefix((*self.steps, step), None, self.unused | {index}, sets)

    def program(self) -> Program:
        """The closed steps."""
        return Program(self.steps)

    def allowed(
        self, max_steps: int = 8, max_operands: int = 16, operations: frozenset[str] | None = None
    ) -> Allowed:
        """`max_operands`, at least 2, limits a variadic step.

        `operations` are those that the decoder knows, by default all. They must include ``sum``,
        which can always gather what is left unused.
        """
        unused_sets = len(self.unused & self.sets)
        room = _Room(
            max_steps - len(self.steps), max_operands, len(self.unused) - unused_sets, unused_sets
        )
        if self.open is not None:
            return self._operands(self.open, room)
        if self.steps and OPERATIONS[self.steps[-1].operation].gives not in _USABLE:
            return Allowed(end=len(self.unused) == 1)
        return _between_steps(room, bool(self.sets), operations)

    def _open_step(self) -> Step:
        if self.open is None:
            raise ProgramError("no step is open. Give an operation first.", len(self.steps))
        return self.open

    def _has_a_set(self, step: Step) -> bool:
        return any(isinstance(o, StepRef) and o.index in self.sets for o in step.operands)

    def _operands(self, step: Step, room: "_Room") -> Allowed:
        operation, position = OPERATIONS[step.operation], len(step.operands)
        excluded = frozenset(step.operands if operation.variadic else ())
        enough = position >= operation.count or (operation.spreads and self._has_a_set(step))
        close = operation.variadic and enough and not room.owed(operation)
        if position == room.capacity(operation):
            return Allowed(excluded=excluded, close=close)
        kind, spare = operation.kind_at(position), room.spare(operation, position + 1)
        free = spare >= 0 and kind is not Kind.SET

        def usable(index: int) -> bool:
            is_set = index in self.sets
            if not (operation.takes_set_at(position) if is_set else kind in _TAKE_STEPS):
                return False
            if excluded and StepRef(index) in excluded:
                return False
            if spare >= 0 or index not in self.unused:
                return spare >= 0
            return room.after(is_set).spare(operation, position + 1) >= 0

        return Allowed(
            figure=free,
            text=free and kind in (Kind.PLACE, Kind.MATCH, Kind.PERIOD),
            literal=free and kind in (Kind.NUMBER, Kind.MATCH, Kind.PERIOD),
            steps=tuple(filter(usable, range(len(self.steps)))),
            excluded=excluded,
            close=close,
        )


@dataclass(frozen=True, slots=True)
class _Room:
    """What is left of the limits, and the unused steps that must still find a place."""

    steps: int
    operands: int
    numbers: int
    sets: int

    def after(self, is_set: bool) -> "_Room":
        return _Room(self.steps, self.operands, self.numbers - (not is_set), self.sets - is_set)

    def capacity(self, operation: Operation) -> int:
        return self.operands if operation.variadic else operation.count

    def owed(self, operation: Operation) -> int:
        """How many of the unused steps this step must take, because no later one could."""
        later_steps = self.steps - 1 if operation.gives in _USABLE else 0
        return max(0, self.numbers + self.sets - later_steps * (self.operands - 1))

    def spare(self, operation: Operation, start: int) -> int:
        """How many more unused steps than it owes the operands from `start` on could take."""
        if not (owed := self.owed(operation)):
            return 0
        slots = [
            (operation.kind_at(position) in _TAKE_STEPS, operation.takes_set_at(position))
            for position in range(start, self.capacity(operation))
        ]
        only_numbers = min(self.numbers, slots.count((True, False)))
        only_sets = min(self.sets, slots.count((False, True)))
        either = slots.count((True, True))
        return min(self.numbers + self.sets, only_numbers + only_sets + either) - owed


@lru_cache(maxsize=1024)
def _between_steps(room: _Room, any_set: bool, known: frozenset[str] | None) -> Allowed:
    names = frozenset(
        name
        for name, operation in OPERATIONS.items()
        if room.steps > 0
        and (known is None or name in known)
        and operation.takes is not Kind.ROW
        and (any_set or operation.takes is not Kind.SET)
        and room.spare(operation, 0) >= 0
    )
    return Allowed(operations=names, end=room.numbers + room.sets == 1)
