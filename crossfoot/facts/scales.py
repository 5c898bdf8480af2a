"""Scales that no note of a table's own gives, settled by the same figures printed elsewhere.

An unmarked 11,998 that the statement prints in millions is in millions, and so is the rest of its
table. A note over a whole part of the report yields to prose that says otherwise.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import inf, log10

from crossfoot.document.model import Cell, Document, Spot
from crossfoot.document.scales import MONEY, ONE
from crossfoot.facts.links import SURE, may_coincide, significant, size_of, stems_of
from crossfoot.facts.model import Line, Quantity, TableKind
from crossfoot.facts.report import Facts
from crossfoot.facts.revision import revised

_SCALES = (ONE, Fraction(10**3), Fraction(10**6))
_NOT_ACCOUNTS = (TableKind.NONE, TableKind.DISCUSSION)
USUAL = 0.3
"""A scale is lent if this share of the report's tables have it, or of a table's lines show it."""
LARGER = 30
"""How many times the largest noted sum a lent scale may give, as a bank's assets do its income."""
CLEAR = 0.9
"""How sure the tagger must be that a figure is no sum of money, to take its scale away."""


def settle_scales(document: Document) -> Document:
    facts = document.facts
    sums: dict[int, list[Line]] = defaultdict(list)
    scales: dict[Spot, Fraction] = {}
    for line in facts.lines:
        if _is_money(line, facts):
            sums[line.table.number].append(line)
        else:
            scales.update((cell.spot, ONE) for cell in _misscaled(line, facts))
    noted = {number: _scale_of(lines) for number, lines in sums.items()}
    doubtful = [n for n, lines in sums.items() if not noted[n] or lines[0].table.blanket_scale]
    if doubtful and (len(sums) > 1 or document.sentences):
        for number, scale in _Evidence(document, sums, noted).settle(doubtful).items():
            cells = (cell for line in sums[number] for cell in line.cells)
            scales.update((cell.spot, scale) for cell in cells if cell.scale == noted[number])
    return revised(document, "scale", {s: v for s, v in scales.items() if s not in document.tags})


def _is_money(line: Line, facts: Facts) -> bool:
    cell, meaning = line.cells[0], facts.meaning(line)
    if cell.unit and cell.unit not in MONEY:
        return False
    if meaning.quantity is None:
        return cell.unit is not None and cell.scale != ONE
    unsure = meaning.quantity_probability < (CLEAR if cell.scale else 0.5)
    return cell.scale != ONE and (
        meaning.quantity is Quantity.MONEY or (unsure and bool(cell.scale))
    )


def _misscaled(line: Line, facts: Facts) -> Iterator[Cell]:
    """Amounts per share that a note of scale was not meant for."""
    meaning = facts.meaning(line)
    if meaning.quantity is Quantity.PER_SHARE and meaning.quantity_probability >= CLEAR:
        cents = all("." in cell.raw for cell in line.cells if cell.value)
        yield from (cell for cell in line.cells if cents and (cell.scale or 1) > 1)


def _scale_of(lines: list[Line]) -> Fraction | None:
    scales = Counter(line.cells[0].scale for line in lines)
    return scales.most_common(1)[0][0]


class _Evidence:
    def __init__(
        self, document: Document, sums: dict[int, list[Line]], noted: dict[int, Fraction | None]
    ) -> None:
        self._document, self._sums, self._noted = document, sums, noted
        self._prose = _WordedSums(document)

    def settle(self, doubtful: list[int]) -> dict[int, Fraction]:
        """By table number, the scales that differ from those noted."""
        known = {n: scale for n, scale in self._noted.items() if scale and n not in doubtful}
        twins = self._twins() if any(self._noted.values()) else {}
        said = {
            number: self._prose.votes(self._sums[number], self._noted[number])
            for number in doubtful
        }
        for number in doubtful:
            if blanket := self._noted[number]:
                backed = said[number][blanket] or any(t in known for t, *_ in twins.get(number, ()))
                known[number] = ONE if said[number][ONE] and not backed else blanket
        tally = Counter(known.values())
        usual = {scale for scale, count in tally.items() if count >= USUAL * len(self._sums)}
        largest = max((self._largest(n) * scale for n, scale in known.items()), default=inf)
        # A table that is settled may settle another.
        for lenders in (dict(known), known):
            for number in [number for number in doubtful if number not in known]:
                shared = [(lenders[t], *twin) for t, *twin in twins.get(number, ()) if t in lenders]
                scale = self._verdict(number, said[number], shared, usual)
                if scale and self._largest(number) * scale <= LARGER * largest:
                    known[number] = scale
        known |= self._like_neighbours(known, usual)
        return {n: known[n] for n in doubtful if known.get(n, ONE) != (self._noted[n] or ONE)}

    def _verdict(
        self,
        number: int,
        said: Counter[Fraction],
        shared: list[tuple[Fraction, int, int]],
        usual: set[Fraction],
    ) -> Fraction | None:
        votes = said.copy()
        lines = Counter(scale for scale, _ in {(scale, line) for scale, line, _ in shared})
        for scale, _, digits in shared:
            # One mistaken note must not scale a report that is written in ones.
            if scale in usual or lines[scale] >= USUAL * len(self._sums[number]):
                votes[scale] += digits
        (first, most), (_, second) = [*votes.most_common(2), (ONE, 0), (ONE, 0)][:2]
        return first if most >= SURE and most > 2 * second else None

    def _twins(self) -> dict[int, list[tuple[int, int, int]]]:
        """For each table: another that prints one of its sums, that line, and how many digits."""
        sums = {line.number for lines in self._sums.values() for line in lines}
        twins = defaultdict(list)
        for line, other, pairs in self._document.facts.analysis.links:
            if line.number in sums and other.number in sums:
                digits = sum(map(significant, {size_of(cell) for cell, _ in pairs}))
                twins[line.table.number].append((other.table.number, line.number, digits))
                twins[other.table.number].append((line.table.number, other.number, digits))
        return twins

    def _like_neighbours(
        self, known: dict[int, Fraction], usual: set[Fraction]
    ) -> dict[int, Fraction]:
        """Among the accounts, a table between two of one scale has it too, if its figures fit."""
        facts = self._document.facts
        accounts = [n for n in self._sums if facts.kind(n).kind not in _NOT_ACCOUNTS]
        largest = max((self._largest(n) * known[n] for n in accounts if n in known), default=0)
        found, before, between = {}, None, []
        for number in accounts:
            if number not in known:
                between.append(number)
                continue
            if (scale := known[number]) == before and scale in usual:
                found |= {n: scale for n in between if self._largest(n) * scale <= largest}
            before, between = scale, []
        return found

    def _largest(self, number: int) -> float:
        return max(size_of(cell) for line in self._sums[number] for cell in line.cells)


class _WordedSums:
    """The sums in prose whose size is beyond doubt: "$1.2 million", but not "$1,200"."""

    def __init__(self, document: Document) -> None:
        self._by_lead = defaultdict(list)
        for sentence in document.sentences:
            for figure in sentence.figures:
                size, scale = size_of(figure), float(figure.scale or 1)
                worded = scale > 1 and figure.raw[-1].isalpha()
                if figure.unit in MONEY and worded and (digits := significant(size)) > 1:
                    half = 10 ** (int(log10(size) // 1) - digits + 1) * scale / 2
                    amount = size * scale
                    for lead in range(_lead(amount - half), _lead(amount + half) + 1):
                        self._by_lead[lead].append((amount, half, digits, figure, sentence))

    def votes(self, lines: list[Line], noted: Fraction | None) -> Counter[Fraction]:
        """For each scale, how many digits of the lines' figures the prose then prints too."""
        votes: Counter[Fraction] = Counter()
        for scale in ((ONE, noted) if noted else _SCALES) if self._by_lead else ():
            agreed = {}
            for line in lines:
                for cell in line.cells:
                    if not (printed := size_of(cell) * scale.numerator):
                        continue
                    for amount, half, digits, figure, sentence in self._by_lead.get(
                        _lead(printed), ()
                    ):
                        if abs(printed - amount) <= half and may_coincide(
                            figure.period, cell.period
                        ):
                            label = stems_of(line.label)
                            if label and label <= stems_of(sentence.text):
                                agreed[amount] = digits
            # One sum may be a slip of the pen, but is enough to doubt a blanket note.
            votes[scale] = sum(agreed.values()) if noted or len(agreed) > 1 else 0
        return votes


def _lead(amount: float) -> int:
    return int(log10(amount) * 100 // 1)
