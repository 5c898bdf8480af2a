"""The decoder's choices for one input: the fixed symbols, then the pointers.

Training and beam search both walk a program through this class, so they share one mask.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from crossfoot.generator.inputs import Pointer
from crossfoot.generator.symbols import (
    CONSTANTS,
    MAX_OPERANDS,
    SYMBOL_IDS,
    SYMBOLS,
    Control,
    Symbol,
)
from crossfoot.grammar.next import Prefix
from crossfoot.grammar.syntax import CellRef, Number, Operand, StepRef, TextRef
from crossfoot.modeling.graph import Ints

START, CLOSE, END, DECLINE = (SYMBOL_IDS[control] for control in Control)
LINKS = 16
"""The combinations of the four things that `Choices.links` says."""


class Choices:
    def __init__(self, pointers: Sequence[Pointer], symbols: Sequence[Symbol] = SYMBOLS) -> None:
        """`symbols` is the model's `vocabulary`: the mask allows no other operation or step."""
        self.symbols = symbols
        self._operations = frozenset(symbol for symbol in symbols if isinstance(symbol, str))
        self._max_steps = 1 + sum(isinstance(symbol, StepRef) for symbol in symbols)
        self.pointers = pointers
        self.size = len(symbols) + max(len(pointers), 1)
        self.meanings = [*symbols, *(pointer.operand for pointer in pointers)]
        self._figures, self._texts, self._literals = np.zeros((3, self.size), bool)
        self._literals[[SYMBOL_IDS[constant] for constant in CONSTANTS]] = True
        self._ids: dict[object, list[int]] = {}
        for choice, meaning in enumerate(self.meanings):
            self._ids.setdefault(meaning, []).append(choice)
        self._rows, self._columns = np.full((2, self.size), -1)
        lines: dict[object, int] = {}
        for choice, pointer in enumerate(pointers, len(symbols)):
            place = pointer.operand
            if isinstance(place, Number):
                self._literals[choice] = True
                continue
            (self._texts if pointer.value is None else self._figures)[choice] = True
            row, column = _lines(place)
            self._rows[choice] = lines.setdefault(row, len(lines))
            self._columns[choice] = lines.setdefault(column, len(lines))

    def ids(self, operand: Operand) -> list[int]:
        return self._ids.get(operand, [])

    def mask(self, prefix: Prefix) -> NDArray[np.bool_]:
        allowed = prefix.allowed(self._max_steps, MAX_OPERANDS, self._operations)
        mask = self._figures & allowed.figure | self._texts & allowed.text
        mask |= self._literals & allowed.literal
        mask[[self._ids[name][0] for name in allowed.operations]] = True
        mask[[self._ids[StepRef(index)][0] for index in allowed.steps]] = True
        mask[[choice for operand in allowed.excluded for choice in self.ids(operand)]] = False
        mask[CLOSE], mask[END] = allowed.close, allowed.end
        mask[DECLINE] = not prefix.steps and prefix.open is None
        return mask

    def after(self, prefix: Prefix, choice: int) -> Prefix:
        meaning = self.meanings[choice]
        if isinstance(meaning, Control):
            return prefix.close() if meaning is Control.CLOSE else prefix
        return prefix.operation(meaning) if isinstance(meaning, str) else prefix.operand(meaning)

    def links(self, chosen: Sequence[int]) -> Ints:
        """How each choice stands to the last place chosen.

        In its row; in its column; the next one along in either; and whether it was used before.
        """
        links = np.zeros(self.size, np.int64)
        if places := [choice for choice in chosen if self._rows[choice] >= 0]:
            last = places[-1]
            for bit, lines in ((1, self._rows), (2, self._columns)):
                same = lines == lines[last]
                links[same] |= bit
                links[last + 1 + np.flatnonzero(same[last + 1 :])[:1]] |= 4
        links[list(chosen)] |= 8
        return links


def _lines(place: CellRef | TextRef) -> tuple[object, object]:
    if isinstance(place, CellRef):
        return ("row", place.table, place.row), ("column", place.table, place.column)
    return ("sentence", place.sentence), ("figure", place.figure)
