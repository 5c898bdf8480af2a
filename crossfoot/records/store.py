"""Records as they are stored: each column's distinct texts, and which of them each row has.

Whatever is worked out about a text (its figure, its date, whether a filter keeps it) is then
worked out once, and reaches every row as one array operation.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice, zip_longest

import numpy as np
from numpy.typing import NDArray

Positions = NDArray[np.intp]
Flags = NDArray[np.bool_]

_CHUNK = 250
"""Rows at a time: few enough to stay in the processor's cache while they are turned to columns."""


@dataclass(frozen=True, eq=False)
class Stored:
    index: int
    """Its column in the grid."""
    name: str
    texts: Sequence[str]
    codes: NDArray[np.int32]
    """For each row, the position of its text."""


@dataclass(frozen=True, eq=False)
class Store:
    columns: tuple[Stored, ...]
    rows: Positions
    """Each record's row in the grid, rising."""
    decimal: str = "."
    unreadable: Mapping[str, str] = field(default_factory=dict)
    """For a text that stands where a figure cannot be had, why."""
    is_long: bool = False
    """Whether its table has cells only for the first rows."""
    first_line: int | None = None
    """The line of the file that the grid starts on, if each row takes one line."""
    as_text: frozenset[int] = frozenset()
    """The columns of a sheet in which some cell is stored as text, not as a number or a date."""


def encoded(names: Mapping[int, str], rows: Iterable[Sequence[str]]) -> tuple[Stored, ...]:
    """The columns that have a name. A row is its texts by grid column, and may stop short."""
    known: dict[int, dict[str, int]] = {n: defaultdict(count().__next__) for n in names}
    parts: dict[int, list[NDArray[np.int32]]] = {n: [np.zeros(0, np.int32)] for n in names}
    rows = iter(rows)
    while chunk := list(islice(rows, _CHUNK)):
        columns = list(zip_longest(*chunk, fillvalue=""))
        for n, codes in known.items():
            texts = columns[n] if n < len(columns) else ("",) * len(chunk)
            parts[n].append(np.fromiter(map(codes.__getitem__, texts), np.int32, len(chunk)))
    return tuple(
        Stored(n, name, list(map(str.strip, known.pop(n))), np.concatenate(parts.pop(n)))
        for n, name in names.items()
    )
