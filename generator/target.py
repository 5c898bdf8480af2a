"""A gold program as the decoder's choices. Labels enter here, after the input is built."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from crossfoot.generator.choices import CLOSE, DECLINE, END, START, Choices
from crossfoot.generator.symbols import CONSTANTS, MAX_LENGTH, SYMBOL_IDS, SYMBOLS
from crossfoot.grammar.next import Prefix
from crossfoot.grammar.operations import OPERATIONS
from crossfoot.grammar.syntax import (
    CellRef,
    Constant,
    Number,
    Operand,
    Program,
    Reference,
    StepRef,
    TextRef,
)
from crossfoot.modeling.graph import Ints


class UnreachableError(Exception):
    """The decoder cannot write this program from this input. The message is the reason."""


@dataclass(frozen=True)
class Target:
    chosen: Ints
    """(length,): what the decoder is fed, from START."""
    links: Ints
    allowed: NDArray[np.bool_]
    right: NDArray[np.bool_]
    """With `links` and `allowed`, (length, choices). Every place that holds an operand is right."""

    @property
    def supporting(self) -> NDArray[np.bool_]:
        """(pointers,)"""
        return np.asarray(self.right[:, len(SYMBOLS) :].any(0))


def target(
    choices: Choices, program: Program | None, twins: Mapping[Reference, Sequence[Reference]]
) -> Target:
    chosen, prefix = [START], Prefix()
    links, allowed, right = [], [], []
    for options in _options(choices, program, twins) if program else [[DECLINE]]:
        mask = choices.mask(prefix)
        possible = [choice for choice in options if mask[choice]]
        if not possible:
            raise UnreachableError("the grammar's mask forbids the program")
        links.append(choices.links(chosen))
        allowed.append(mask)
        right.append(np.isin(np.arange(choices.size), possible))
        chosen.append(possible[0])
        prefix = choices.after(prefix, possible[0])
    if len(chosen) > MAX_LENGTH:
        raise UnreachableError("the program is too long")
    return Target(np.array(chosen[:-1]), np.stack(links), np.stack(allowed), np.stack(right))


def _options(
    choices: Choices, program: Program, twins: Mapping[Reference, Sequence[Reference]]
) -> list[list[int]]:
    """For each position, the choices that are right, the preferred one first."""
    positions = []
    for step in program.steps:
        operation = OPERATIONS[step.operation]
        if step.operation not in SYMBOL_IDS:
            raise UnreachableError("the decoder lacks an operation")
        operands = [_holders(choices, operand, twins) for operand in step.operands]
        if not operation.ordered:  # one fixed order: steps, places as they are read, constants
            operands.sort(key=lambda ids: (_precedence(choices.meanings[ids[0]]), ids[0]))
        positions += [[SYMBOL_IDS[step.operation]], *operands, *[[CLOSE]] * operation.variadic]
    return [*positions, [END]]


def _precedence(operand: object) -> int:
    return 0 if isinstance(operand, StepRef) else 1 if isinstance(operand, Reference) else 2


def _holders(
    choices: Choices, operand: Operand, twins: Mapping[Reference, Sequence[Reference]]
) -> list[int]:
    if isinstance(operand, CellRef | TextRef):
        found = [id for place in (operand, *twins.get(operand, ())) for id in choices.ids(place)]
        reason = "the retriever missed an operand"
    elif isinstance(operand, Number):
        literals: list[Number | Constant] = [
            p.operand for p in choices.pointers if isinstance(p.operand, Number)
        ]
        equal = [other for other in (*literals, *CONSTANTS) if other.value == operand.value]
        found = [id for other in equal for id in choices.ids(other)]
        reason = "a literal is not in the question"
    else:
        found, reason = choices.ids(operand), "the decoder lacks a constant or a step"
    if not found:
        raise UnreachableError(reason)
    return found
