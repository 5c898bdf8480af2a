"""Which lines and figures of a report print the same thing.

Equal digits are not enough: total assets equal liabilities and equity, and small numbers recur
by chance. The two must also be about the same measure, by their concepts or by their words.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from math import log10

from crossfoot.document.model import Cell, Figure, Period, Sentence
from crossfoot.facts.model import Line

SURE = 4
"""How many significant digits must agree, over all periods, to rule out chance."""
COMMON = 24
"""Digits that more lines than this print say nothing, and are not followed up."""
_WORD = re.compile(r"([a-z]{4,5})[a-z]*")
_NOT_A_MEASURE = frozenset({"total", "other", "from", "with"})

_VAST = 10**100

Pairs = list[tuple[Cell, Cell]]


def size_of(item: Cell | Figure) -> float:
    if item.value is None:
        return 0.0
    numerator, denominator = item.value.as_integer_ratio()
    return abs(numerator) / denominator if abs(numerator) < _VAST else 0.0


def significant(size: float) -> int:
    return len(f"{size:.12g}".replace(".", "").strip("0"))


def may_coincide(one: Period | None, other: Period | None) -> bool:
    if one is None or other is None:
        return True
    if one.months and other.months and one.months != other.months:
        return False
    if one.end and other.end:
        return abs((one.end - other.end).days) <= 7
    return bool({one.year, one.fiscal_year or one.year} & {other.year, other.fiscal_year})


def equal_lines(lines: Sequence[Line]) -> Iterator[tuple[Line, Line, Pairs, bool]]:
    """Lines of different tables that print the same digits for the same periods.

    With each two come their equal cells, and whether they differ in no period that both have.
    """
    by_size: dict[float, list[tuple[Line, Cell]]] = defaultdict(list)
    for line in lines:
        for cell in line.cells:
            if size := size_of(cell):
                by_size[size].append((line, cell))
    pairs: dict[tuple[Line, Line], Pairs] = defaultdict(list)
    for printed in by_size.values():
        if 1 < len(printed) <= COMMON:
            for at, (line, cell) in enumerate(printed):
                for other, twin in printed[at + 1 :]:
                    if other.table is not line.table and may_coincide(cell.period, twin.period):
                        pairs[line, other].append((cell, twin))
    for (line, other), equal in pairs.items():
        sizes = {size_of(cell) for cell, _ in equal}
        if sum(map(significant, sizes)) >= SURE:
            yield line, other, equal, not _differ(line, other, sizes)


def _differ(line: Line, other: Line, equal: set[float]) -> bool:
    own = {cell.period for cell in line.cells if cell.period and size_of(cell) not in equal}
    rest = {cell.period: size_of(cell) for cell in other.cells if size_of(cell) not in equal}
    return any(rest.get(period) for period in own)


def rounded_lines(lines: Sequence[Line]) -> Iterator[tuple[Line, Line, Pairs]]:
    """Namesakes of which the first prints in millions what the second prints in thousands."""
    by_label: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        by_label[line.label.lower().removeprefix("total ")].append(line)
    for namesakes in by_label.values():
        if 1 < len(namesakes) <= 4 * COMMON:
            sized = [(line, max(map(size_of, line.cells))) for line in namesakes]
            for line, size in sized:
                for other, larger in sized:
                    if 0 < 300 * size < larger and line.table is not other.table:
                        yield from _rounding(line, other)


def _rounding(line: Line, other: Line) -> Iterator[tuple[Line, Line, Pairs]]:
    for unit in (1e3, 1e6):
        pairs = []
        for cell in line.cells:
            twins = [twin for twin in other.cells if may_coincide(cell.period, twin.period)]
            size = size_of(cell)
            gaps = ((abs(size_of(twin) / unit - size), twin) for twin in twins if size)
            near = [twin for gap, twin in gaps if gap <= 0.5 and gap <= _last_digit(cell) / 2]
            if size and twins and not near:
                break
            pairs += [(cell, twin) for twin in near[:1]]
        else:
            if sum(significant(size_of(cell)) for cell, _ in pairs) >= SURE:
                yield line, other, pairs


def stems_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower())) - _NOT_A_MEASURE


def named_alike(line: Line, other: Line) -> bool:
    """Whether all the words of either's label are among the other's names."""
    for one, two in ((line, other), (other, line)):
        label = stems_of(one.label) or stems_of(" ".join(one.row_path))
        if label and label <= stems_of(" ".join((*two.row_path, *two.column_path))):
            return True
    return False


class Roundings:
    """Finds the cells of which a figure in prose may be the rounding."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines

    @cached_property
    def _by_lead(self) -> dict[int, list[tuple[float, Line, Cell]]]:
        cells = defaultdict(list)
        for line in self._lines:
            for cell in line.cells:
                if amount := size_of(cell) * float(cell.scale or 1):
                    cells[_lead(amount)].append((amount, line, cell))
        return cells

    def of(
        self, figure: Figure, sentence: Sentence, same_concept: Callable[[Line], bool]
    ) -> Iterator[Cell]:
        size, scale = size_of(figure), float(figure.scale or 1)
        if significant(size) < 2:
            return
        amount, half = size * scale, _last_digit(figure) * scale / 2
        said = None
        for lead in range(_lead(amount - half), _lead(amount + half) + 1):
            for printed, line, cell in self._by_lead.get(lead, ()):
                if abs(printed - amount) > half or not may_coincide(figure.period, cell.period):
                    continue
                if (cell.unit == "percent") != (figure.unit == "percent"):
                    continue
                said = said or stems_of(sentence.text)
                label = stems_of(line.label)
                if same_concept(line) or (label and label <= said):
                    yield cell


def _lead(amount: float) -> int:
    return int(log10(amount) * 100 // 1)


def _last_digit(figure: Cell | Figure) -> float:
    decimals = re.search(r"\.(\d+)", figure.raw)
    places = (len(decimals[1]) if decimals else 0) + 2 * (figure.unit == "percent")
    return min(10.0**-places, size_of(figure))
