"""The header lines of a table, as cells that span columns.

Working upwards, each piece either continues the header below it ("Accumulated" over
"Amortization") or is a new header, whose columns are told by the rule under it, by the way the
headers below repeat, or by what it is centred on.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from crossfoot.document.model import Place
from crossfoot.document.raw import RawCell
from crossfoot.readers.layout.columns import Columns
from crossfoot.readers.layout.lines import Line, Piece, Rule, overlap, piece_of, unwrapped

_DATED = re.compile(r".*\b(?:19|20)\d\d\b\S{0,3}")
_MONTH = re.compile(r"(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?", re.I)
_NOTE = re.compile(r"\(.*\)")


@dataclass(slots=True)
class _Header:
    text: str
    first: int
    last: int
    level: int
    """0 for a header with none below it."""
    piece: Piece
    line: Line
    """With `piece`, its top line."""
    place: Place


def header_cells(lines: Sequence[Line], columns: Columns) -> list[RawCell]:
    """Row by row; column 0 is the corner."""
    stack = _Stack(columns)
    cut = [(line, *_cut(line, columns)) for line in lines]
    stack.reserve([piece for _, _, pieces in cut for piece in pieces])
    for line, _, pieces in reversed(cut):
        stack.add(line, pieces)
    depth = max((header.level for header in stack.headers), default=0)
    cells = [
        RawCell(
            depth - header.level,
            header.first + 1,
            header.text,
            colspan=header.last - header.first + 1,
            header=True,
            bold=header.piece.bold,
            place=header.place,
        )
        for header in stack.headers
    ]
    if corner := [(line, piece) for line, label, _ in cut for piece in label]:
        text, place = " ".join(p.text for _, p in corner), corner[0][0].place_of(corner[0][1].words)
        cells.append(RawCell(depth, 0, text, header=True, place=place))
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _cut(line: Line, columns: Columns) -> tuple[list[Piece], list[Piece]]:
    """The line's text over the labels, and its pieces over the columns."""
    start = columns.room(0, 0)[0]
    corner = [piece for piece in line.pieces if piece.centre < start and _off(piece, columns)]
    rest = line.pieces[len(corner) :]
    return corner, [part for piece in rest for part in _parts(piece, line, columns)]


def _off(piece: Piece, columns: Columns) -> bool:
    return piece.left < columns.labels_end or piece.right < columns.room(0, 0)[0]


def _parts(piece: Piece, line: Line, columns: Columns) -> Iterator[Piece]:
    """Headers of narrow columns can stand as close as the words of one."""
    words, start = piece.words, 0
    rules = _rules_under(line)
    space = 0.3 * line.size
    gaps = [after.left - word.right for word, after in pairwise(words)]
    for end, (word, after) in enumerate(pairwise(words), 1):
        if columns.nearest(word.left, word.right) == columns.nearest(after.left, after.right):
            continue
        gap = gaps[end - 1]
        wider = gap > 1.2 * space and (len(gaps) == 1 or gap > 1.3 * min(gaps))
        over = [_rule_under(one.left, one.right, rules) for one in (word, after)]
        if (wider and word.span is None) or (None not in over and over[0] != over[1]):
            yield piece_of(words[start:end])
            start = end
    yield piece_of(words[start:])


def _rules_under(line: Line) -> Sequence[Rule]:
    rules = line.frame.rules
    first = bisect_left(rules, line.bottom - 0.3 * line.size, key=lambda rule: rule.y)
    return rules[first : bisect_left(rules, line.bottom + 0.6 * line.size, key=lambda rule: rule.y)]


def _rule_under(left: float, right: float, rules: Sequence[Rule]) -> Rule | None:
    half = (right - left) / 2
    return next((rule for rule in rules if overlap(left, right, *rule[:2]) > half), None)


class _Stack:
    """The headers found so far, and the topmost over each column."""

    def __init__(self, columns: Columns) -> None:
        self.headers: list[_Header] = []
        self._columns = columns
        self._top: list[_Header | None] = [None] * len(columns)
        self._headed: set[int] = set()

    def reserve(self, pieces: list[Piece]) -> None:
        """Note the columns that have a header of their own, on whichever line."""
        self._headed = {self._own(p) for p in pieces if len(self._met(p)) == 1}

    def add(self, line: Line, pieces: list[Piece]) -> None:
        rules = _rules_under(line)
        ruled = [_rule_under(piece.left, piece.right, rules) for piece in pieces]
        shares = self._shares(pieces)
        taken = -1
        for number, (piece, rule) in enumerate(zip(pieces, ruled, strict=True)):
            below = self._top[self._own(piece)]
            if below and not rule and self._continues(piece, line, pieces, below):
                below.text = unwrapped([piece.text, below.text])
                below.piece, below.line = piece, line
                taken = below.last
                continue
            span = self._ruled(rule, piece) if rule and ruled.count(rule) == 1 else None
            first, last = span or (shares[number] if shares else self._centred(piece, pieces))
            if last > taken:
                self._push(piece, line, max(first, taken + 1), last)
                taken = last

    def _push(self, piece: Piece, line: Line, first: int, last: int) -> None:
        level = max((below.level + 1 for below in self._top[first : last + 1] if below), default=0)
        header = _Header(piece.text, first, last, level, piece, line, line.place_of(piece.words))
        self.headers.append(header)
        self._top[first : last + 1] = [header] * (last - first + 1)

    def _own(self, piece: Piece) -> int:
        return self._columns.nearest(piece.left, piece.right)

    def _met(self, piece: Piece) -> list[int]:
        """The columns that a piece stands over."""
        margin = (piece.right - piece.left) / 12
        under = self._columns.under(piece.left + margin, piece.right - margin)
        return sorted({*under, self._own(piece)})

    def _continues(self, piece: Piece, line: Line, pieces: list[Piece], below: _Header) -> bool:
        """Whether a piece is an earlier line of the header below it."""
        met, lower = self._met(piece), below.piece
        if met[0] < below.first or met[-1] > below.last or line.gap_to(below.line) > 0.6:
            return False
        if sum(below.first <= self._own(other) <= below.last for other in pieces) > 1:
            return False
        if _NOTE.fullmatch(below.text) and below.last > below.first:
            return False
        off_centre = abs(piece.centre - lower.centre)
        off_edge = min(abs(piece.right - lower.right), abs(piece.left - lower.left))
        if min(off_centre, off_edge) > line.size:
            return False
        if (
            off_edge < off_centre
            or not _DATED.fullmatch(below.text)
            or _MONTH.fullmatch(piece.text)
        ):
            return True
        # "Year ended" is as well centred on the middle one of three years as on all three.
        others = {self._own(other) for other in pieces}
        return all(
            others & set(range(header.first, header.last + 1)) or header.line is line
            for header in self._beside(below)
        )

    def _beside(self, header: _Header) -> list[_Header]:
        """The neighbours of a header that are dates as short as itself."""
        around = self._top[max(header.first - 1, 0) : header.last + 2]
        return [
            other
            for other in around
            if other and other is not header and len(other.text) == len(header.text)
        ]

    def _ruled(self, rule: Rule, piece: Piece) -> tuple[int, int] | None:
        """None for a rule that only underlines the words, or that crosses the whole table."""
        columns = self._columns
        over = [n for n, column in enumerate(columns) if rule.left < column.centre < rule.right]
        underline = abs(rule.left - piece.left) + abs(rule.right - piece.right) < 2
        across = (
            rule.left < min(columns.labels_end, columns[0].start) - (rule.right - rule.left) / 8
        )
        return (over[0], over[-1]) if over and not underline and not across else None

    def _shares(self, pieces: list[Piece]) -> list[tuple[int, int]]:
        """An equal share for each piece, if the headers below repeat once for each."""
        texts = [header.text if header else "" for header in self._top]
        for count in range(len(texts), len(texts) - 2, -1):
            width, spare = divmod(count, len(pieces) or 1)
            skipped = len(texts) - count
            if (
                len({piece.text for piece in pieces}) < 2
                or spare
                or width < 2
                or len(set(texts[skipped:][:width])) < 2
            ):
                continue
            shares = [(n, n + width - 1) for n in range(skipped, len(texts), width)]
            within = all(a <= self._own(p) <= b for p, (a, b) in zip(pieces, shares, strict=True))
            if within and texts[skipped:] == texts[skipped : skipped + width] * len(pieces):
                return shares
        return []

    def _centred(self, piece: Piece, pieces: list[Piece]) -> tuple[int, int]:
        """The widest run of free columns that has the piece at its centre."""
        columns, met = self._columns, self._met(piece)
        free = set(met) | {n for n in range(len(columns)) if self._is_free(n, piece, pieces)}
        low, high = met[0], met[-1]
        while low - 1 in free:
            low -= 1
        while high + 1 in free:
            high += 1
        best = met[0], met[-1]
        for first in range(low, met[0] + 1):
            for last in range(met[-1], high + 1):
                left, right = columns.room(first, last)
                error = abs((left + right) / 2 - piece.centre) * (last - first + 1) / (right - left)
                if error < 0.27 and last - first > best[1] - best[0]:
                    best = first, last
        below = [header.text if header else "" for header in self._top[low : high + 1]]
        years = all(map(_DATED.fullmatch, below)) and len(set(below)) == len(below)
        return (low, high) if years else best

    def _is_free(self, number: int, piece: Piece, pieces: list[Piece]) -> bool:
        centre = sum(self._columns.room(number, number)) / 2
        if min(pieces, key=lambda other: abs(other.centre - centre)) is not piece:
            return False
        is_leaf = self._top[self._own(piece)] is None and not _NOTE.fullmatch(piece.text)
        return not is_leaf or number not in self._headed
