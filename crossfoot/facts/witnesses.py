"""What a report prints elsewhere that shows the scale of a table's sums."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import log10
from typing import NamedTuple

from crossfoot.document.model import Cell, Document, Figure, Sentence
from crossfoot.document.scales import MONEY, ONE
from crossfoot.facts.links import may_coincide, significant, size_of, stems_of
from crossfoot.facts.model import Line
from crossfoot.facts.shares import shares_outstanding

SCALES = (ONE, Fraction(10**3), Fraction(10**6))
IN_FULL = 10**5
"""Prose that means thousands seldom prints a bare sum this large."""


class Twin(NamedTuple):
    """A line whose figures another table prints too."""

    other: int
    line: int
    digits: int


def find_twins(document: Document, sums: Mapping[int, Sequence[Line]]) -> dict[int, list[Twin]]:
    """By table number."""
    numbers = {line.number for lines in sums.values() for line in lines}
    twins = defaultdict(list)
    for line, other, pairs in document.facts.analysis.links:
        if line.number in numbers and other.number in numbers:
            digits = sum(map(significant, {size_of(cell) for cell, _ in pairs}))
            twins[line.table.number].append(Twin(other.table.number, line.number, digits))
            twins[other.table.number].append(Twin(line.table.number, other.number, digits))
    return twins


class _Sum(NamedTuple):
    amount: float
    rounding: float
    figure: Figure
    sentence: Sentence


class Prose:
    """The sums in prose whose size is beyond doubt: "$1.2 million", but not "$1,200"."""

    def __init__(self, document: Document) -> None:
        self._by_lead: dict[int, list[_Sum]] = defaultdict(list)
        for sentence in document.sentences:
            for figure in (figure for figure in sentence.figures if figure.unit in MONEY):
                size, scale = size_of(figure), float(figure.scale or 1)
                plain = figure.raw[-1].isalpha() if scale > 1 else size >= IN_FULL
                if plain and (digits := significant(size)) > 1:
                    half = 10 ** (int(log10(size) // 1) - digits + 1) * scale / 2
                    said = _Sum(size * scale, half, figure, sentence)
                    for lead in range(_lead(said.amount - half), _lead(said.amount + half) + 1):
                        self._by_lead[lead].append(said)

    def digits(self, lines: Sequence[Line], scale: Fraction) -> list[int]:
        """For each sum that names one of the lines and agrees with it in that scale, its digits."""
        agreed = {
            said.amount: significant(size_of(said.figure))
            for line in (lines if self._by_lead else ())
            for cell in line.cells
            for said in self._roundings(cell, scale)
            if (label := stems_of(line.label)) and label <= stems_of(said.sentence.text)
        }
        return list(agreed.values())

    def _roundings(self, cell: Cell, scale: Fraction) -> list[_Sum]:
        amount = size_of(cell) * scale.numerator
        return [
            said
            for said in (self._by_lead.get(_lead(amount), ()) if amount else ())
            if abs(amount - said.amount) <= said.rounding
            and may_coincide(said.figure.period, cell.period)
        ]


def _lead(amount: float) -> int:
    return int(log10(amount) * 100 // 1)


def scale_of_earnings(document: Document, lines: Sequence[Line]) -> Fraction | None:
    """Of an income statement's lines: net income is about earnings per share times the shares."""
    facts = document.facts

    def sizes(concept: str) -> dict[int, float]:
        line = max(lines, key=lambda line: facts.chance(facts.meaning(line), concept))
        likely = facts.chance(facts.meaning(line), concept) > 0.5
        return {cell.column: size_of(cell) for cell in line.cells if likely and cell.value}

    income, each = sizes("NetIncomeLoss"), sizes("EarningsPerShareBasic")
    shares = shares_outstanding(document) if income.keys() & each.keys() else 0
    fitting = Counter(
        scale
        for column in income.keys() & each.keys()
        for scale in SCALES
        if shares and 1 / 3 < income[column] * scale / (each[column] * shares) < 3
    )
    return next(iter(fitting)) if len(fitting) == 1 else None
