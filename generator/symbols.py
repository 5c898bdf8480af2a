"""The decoder's fixed vocabulary. Pointers into the evidence are numbered after it.

Trained weights depend on this order: add to its end only, and name the addition in the manifest.
"""

from collections.abc import Iterable
from enum import Enum

from crossfoot.grammar.syntax import Constant, StepRef

MAX_STEPS = 16
MAX_LENGTH = 145
"""Of a program, in the decoder's choices."""
MAX_OPERANDS = 16

CONSTANTS = tuple(
    Constant(str(name))
    for name in (*range(13), 52, 100, 360, 365, 1000, 10_000, 100_000, 10**6, 10**9, "m1")
)

OPERATION_NAMES = (
    *("add", "subtract", "multiply", "divide", "exp", "greater", "lookup", "abs"),
    *("sum", "average", "min", "max", "count", "argmax", "argmin", "labels"),
)
SET_OPERATION_NAMES = (
    *("median", "equal", "set", "largest", "smallest", "arglargest", "argsmallest"),
    *("top", "bottom", "above", "below", "at_least", "at_most", "keep", "drop"),
)


class Control(Enum):
    START = "start"
    CLOSE = "close"
    END = "end"
    DECLINE = "decline"
    """In place of a program: the evidence does not hold the answer."""


Symbol = Control | str | Constant | StepRef

_FIRST: tuple[Symbol, ...] = (*Control, *OPERATION_NAMES, *CONSTANTS, *map(StepRef, range(7)))


def vocabulary(operations: Iterable[str], steps: int) -> tuple[Symbol, ...]:
    """The symbols that every model has, then its further operations, then its further steps."""
    return tuple(dict.fromkeys((*_FIRST, *operations, *map(StepRef, range(steps - 1)))))


SYMBOLS = vocabulary(SET_OPERATION_NAMES, MAX_STEPS)
SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}
