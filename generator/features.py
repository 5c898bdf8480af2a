"""What the encoder is told about each token besides its word: structure, matches and periods.

Every feature is a small whole number, 0 where it does not apply, and has its own embeddings.
"""

import math
from bisect import bisect
from collections.abc import Sequence
from enum import IntEnum, auto
from fractions import Fraction
from itertools import accumulate

from crossfoot.document.model import Cell, Figure
from crossfoot.document.survey import Rank, Survey
from crossfoot.facts.model import Meaning, TableKind
from crossfoot.facts.report import Facts
from crossfoot.question import roles, timing
from crossfoot.question.frame import Frame
from crossfoot.question.overlap import Overlap


class Role(IntEnum):
    MARK = 0
    QUESTION = auto()
    CONTEXT = auto()
    COLUMN_PARENT = auto()
    COLUMN = auto()
    ROW_PARENT = auto()
    ROW = auto()
    FIGURE_CELL = auto()
    TEXT_CELL = auto()
    MISSING_CELL = auto()
    SENTENCE = auto()


class Match(IntEnum):
    """Whether a word also stands on the other side, question or evidence."""

    STOP_WORD = 0
    NO = auto()
    LOOSE = auto()
    SYNONYM = auto()
    EXACT = auto()


_PRECISIONS = (0.01, 0.3, 0.5, 0.7, 0.99)
_SYNONYMS = (0.3, 0.6, 0.99)
_PROBABILITIES = (0.002, 0.01, 0.03, 0.1, 0.2, 0.4, 0.6, 0.8, 0.93)
_CHANCES = (0.2, 0.7)
_SCALES = (None, 1, 10**3, 10**6, 10**9, Fraction(1, 100))

SIZES = {
    "role": len(Role),
    "match": len(Match),
    "precision": len(_PRECISIONS) + 2,
    "synonym": len(_SYNONYMS) + 1,
    "retrieval": len(_PROBABILITIES) + 2,
    "table": 5,
    "row": 25,
    "column": 17,
    "depth": 5,
    **dict(zip(timing.Relation._fields, timing.SIZES, strict=True)),
    "digits": 13,
    "sign": 4,
    "unit": 5,
    "scale": len(_SCALES) + 2,
    "threshold": 6,
    "subtotal": 4,
    "row_edge": 4,
    "column_edge": 4,
    "row_rank": len(Rank),
    "column_rank": len(Rank),
    "part": len(roles.Role) + 1,
    "concept": 4,
    "company_wide": 4,
    "table_kind": len(TableKind) + 1,
    "natural_sign": 2,
}
"""An encoder knows the first so many of these."""
COLUMNS = {name: column for column, name in enumerate(SIZES)}
OFFSETS = (0, *accumulate(SIZES.values()))
"""Where each feature's embeddings start in one shared table; the last is its size."""

Features = dict[str, int]


def ordinal(name: str, position: int) -> Features:
    """Tells neighbouring tables, rows or columns apart, however many there are."""
    return {name: 1 + position % (SIZES[name] - 1)}


def of_overlap(overlap: Overlap) -> Features:
    return {
        "precision": 1 + bisect(_PRECISIONS, overlap.precision),
        "synonym": bisect(_SYNONYMS, overlap.synonym),
    }


def of_probability(probability: float) -> Features:
    return {"retrieval": 1 + bisect(_PROBABILITIES, probability)}


def of_meaning(meaning: Meaning, frame: Frame, facts: Facts) -> Features:
    asked = (chance * facts.chance(meaning, concept) for concept, chance in frame.concepts.items())
    return {
        "concept": 1 + bisect(_CHANCES, max(asked, default=0.0)) if meaning.concepts else 0,
        "company_wide": 1 + bisect(_CHANCES, meaning.company_wide),
        "natural_sign": meaning.sign < 0,
    }


def of_kind(kind: TableKind) -> Features:
    return {"table_kind": 1 + list(TableKind).index(kind)}


def of_amount(figure: Cell | Figure, asked: Sequence[Figure] = ()) -> Features:
    """All that the model learns of a figure, whose digits it never sees."""
    if figure.value is None:
        return {}
    size = abs(figure.value) * (100 if figure.unit == "percent" and figure.scale == 1 else 1)
    is_currency = figure.unit is not None and figure.unit.isupper()
    return {
        "digits": 1 if size < 1 else 2 + int(math.log10(min(size, Fraction(10**10)))),
        "sign": 2 + (figure.value > 0) - (figure.value < 0),
        "unit": 1 if not figure.unit else 2 if figure.unit == "percent" else 3 + is_currency,
        "scale": 1 + (_SCALES.index(figure.scale) if figure.scale in _SCALES else len(_SCALES)),
        "threshold": _threshold(figure, figure.value, asked),
    }


def _threshold(figure: Cell | Figure, value: Fraction, asked: Sequence[Figure]) -> int:
    """Against the question's own figures: equal to one, below all, among them, or above all."""
    if not asked:
        return 0
    if any(abs(value) in (abs(other.value), abs(other.value) * 100) for other in asked):
        return 1
    below = [
        value * figure.scale < other.value * other.scale
        if figure.scale and other.scale and (other.scale != 1 or other.unit == "percent")
        else value < other.value
        for other in asked
    ]
    return 2 if all(below) else 3 if any(below) else 4


def of_position(cell: Cell, layout: Survey) -> Features:
    def edge(order: dict[int, int], index: int) -> int:
        return (order[index] == 0) + 2 * (order[index] == len(order) - 1)

    return {
        "subtotal": (cell.row in layout.subtotal_rows)
        + 2 * (cell.column in layout.subtotal_columns),
        "row_edge": edge(layout.row_order, cell.row),
        "column_edge": edge(layout.column_order, cell.column),
        "row_rank": layout.rank_in_row(cell),
        "column_rank": layout.rank_in_column(cell),
    }
