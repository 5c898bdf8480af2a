"""The decoder's fixed vocabulary. Pointers into the evidence are numbered after it.

Trained weights depend on this order: a change needs a new model format version.
"""

from collections.abc import Iterable
from enum import Enum

from crossfoot.grammar.syntax import Constant, StepRef

MAX_STEPS = 8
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

SYMBOLS: tuple[Symbol, ...] = (
    *Control,
    *OPERATION_NAMES,
    *CONSTANTS,
    *(StepRef(index) for index in range(MAX_STEPS - 1)),
)
SYMBOL_IDS = {symbol: index for index, symbol in enumerate(SYMBOLS)}


def vocabulary(operations: Iterable[str] = (), max_steps: int = MAX_STEPS) -> tuple[Symbol, ...]:
    """`SYMBOLS`, which keep their ids, then further operations, then further steps."""
    return tuple(dict.fromkeys((*SYMBOLS, *operations, *map(StepRef, range(max_steps - 1)))))
