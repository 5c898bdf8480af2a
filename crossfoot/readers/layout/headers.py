"""The header lines of a table, as cells that span columns.

Working upwards, each piece either continues the header below it ("Accumulated" over
"Amortization") or is a new header, whose columns are told by the rule under it, by the way the
headers below repeat, or by what it is centred on.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from crossfoot.document.model import Place
from crossfoot.document.raw import RawCell
from crossfoot.document.scales import read_note
from crossfoot.readers.layout.columns import Columns
from crossfoot.readers.layout.lines import (
    Line,
    Piece,
    Rule,
    is_unfinished,
    overlap,
    piece_of,
    unwrapped,
)
from crossfoot.readers.tables.labels import is_time

_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_DATED = re.compile(rf".*{_YEAR.pattern}\S{{0,3}}")
_MONTH = re.compile(r"(?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)[a-z]*\.?", re.I)
_DAY_OF_MONTH = re.compile(rf"\b{_MONTH.pattern} \d\d?\b,?", re.I)
_DAY_AND_YEAR = re.compile(rf"{_DAY_OF_MONTH.pattern} {_YEAR.pattern}$", re.I)
_ONE_PHRASE = re.compile(rf"\([^()]*\)|(?:[^\d]* (?:ended|of|at) )?{_DAY_OF_MONTH.pattern}", re.I)
_OVER_SEVERAL = re.compile(r"^\(.*\)$|\b(?:ended|ending|as of|as at)\b", re.I)
_NOTE = re.compile(r"\(.*\)")

_Cut = tuple[Line, list[Piece], list[Piece]]
"""A line, its pieces over the labels, and those over the columns."""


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
    peers: int
    """How many pieces its lowest line has."""


def header_cells(lines: Sequence[Line], columns: Columns) -> list[RawCell]:
    """Row by row; column 0 is the corner."""
    stack = _Stack(columns)
    one_day = sum(bool(_DAY_OF_MONTH.search(line.text)) for line in lines) == 1
    cut = list(_with_whole_notes([(line, *_cut(line, columns, one_day)) for line in lines]))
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
    corner = [(line, piece) for line, label, _ in cut for piece in label]
    # A title keeps a row of its own over a note of scale, which its words might seem to qualify.
    if depth and len(corner) > 1 and read_note(corner[-1][1].text).scale:
        cells += [_corner(corner[:-1], depth - 1), _corner(corner[-1:], depth)]
    elif corner:
        cells.append(_corner(corner, depth))
    return sorted(cells, key=lambda cell: (cell.row, cell.column))


def _corner(pieces: list[tuple[Line, Piece]], row: int) -> RawCell:
    text, (line, first) = " ".join(piece.text for _, piece in pieces), pieces[0]
    return RawCell(row, 0, text, header=True, place=line.place_of(first.words))


def _with_whole_notes(cut: list[_Cut]) -> Iterator[_Cut]:
    """A note in brackets that has lines to itself is one piece, however it wraps."""
    held: list[_Cut] = []
    for line, label, pieces in cut:
        if len(pieces) == 1 and (held or pieces[0].text.startswith("(")):
            held.append((line, label, pieces))
            parts = [each[0] for _, _, each in held]
            text = " ".join(part.text for part in parts)
            if text.count("(") <= text.count(")"):
                whole = replace(max(parts, key=lambda part: part.right - part.left), text=text)
                yield line, [piece for _, corner, _ in held for piece in corner], [whole]
                held = []
        else:
            yield from (*held, (line, label, pieces))
            held = []
    yield from held


def _cut(line: Line, columns: Columns, one_day: bool) -> tuple[list[Piece], list[Piece]]:
    """The line's text over the labels, and its pieces over the columns."""
    start = columns.room(0, 0)[0]
    for number, (piece, after) in enumerate(pairwise(line.pieces)):
        # In "Years ended June 30, 2024   2023", the words are for every year.
        leads = one_day and after.is_year and piece.centre < columns[0].right
        if leads and _DAY_AND_YEAR.search(piece.text):
            words, year = piece_of(piece.words[:-1]), piece_of(piece.words[-1:])
            return [*line.pieces[:number], words], [year, *line.pieces[number + 1 :]]
    left = [piece for piece in line.pieces if piece.centre < start]
    rest = line.pieces[len(left) :]
    # A header centred over a wide first column stands well to the left of its figures.
    first_is_free = not rest or columns.nearest(rest[0].left, rest[0].right) > 0
    if left and first_is_free and left[-1].left > columns.labels_end:
        rest.insert(0, left.pop())
    return left, [part for piece in rest for part in _parts(piece, line, columns)]


def _parts(piece: Piece, line: Line, columns: Columns) -> Iterator[Piece]:
    """Headers of narrow columns can stand as close as the words of one."""
    if _ONE_PHRASE.fullmatch(piece.text):
        yield piece
        return
    words, start = piece.words, 0
    rules = _rules_under(line)
    space = line.frame.space * line.size
    gaps = [after.left - word.right for word, after in pairwise(words)]
    for end, (word, after) in enumerate(pairwise(words), 1):
        if columns.nearest(word.left, word.right) == columns.nearest(after.left, after.right):
            continue
        gap = gaps[end - 1]
        wider = gap > 1.4 * space and (len(gaps) == 1 or gap > 1.3 * min(gaps))
        over = [_rule_under(one.left, one.right, rules) for one in (word, after)]
        if wider or (None not in over and over[0] != over[1]):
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


def _form(dated: str) -> tuple[bool, int]:
    """What tells "2024" from "June 30, 2024" and from "2024 to 2023"."""
    return bool(_MONTH.search(dated)), len(_YEAR.findall(dated))


class _Stack:
    """The headers found so far, and the topmost over each column."""

    def __init__(self, columns: Columns) -> None:
        self.headers: list[_Header] = []
        self._columns = columns
        self._top: list[_Header | None] = [None] * len(columns)
        self._headed: set[int] = set()
        self._dated: set[int] = set()

    def reserve(self, pieces: list[Piece]) -> None:
        """Note the columns that have a header of their own, on whichever line."""
        self._dated = {self._own(piece) for piece in pieces if _DATED.fullmatch(piece.text)}
        self._headed = {
            self._own(piece)
            for piece in pieces
            if len(self._met(piece)) == 1 and not _OVER_SEVERAL.search(piece.text)
        }

    def add(self, line: Line, pieces: list[Piece]) -> None:
        rules = _rules_under(line)
        if len(pieces) == 1 and len(rules) > 1:
            # A broken rule is still one, if the only words above it are centred on the whole.
            whole = Rule(min(r.left for r in rules), max(r.right for r in rules), rules[0].y)
            if abs((whole.left + whole.right) / 2 - pieces[0].centre) < line.size / 2:
                rules = [whole] if _OVER_SEVERAL.search(pieces[0].text) else rules
        ruled = [_rule_under(piece.left, piece.right, rules) for piece in pieces]
        shares = self._shares(pieces) or self._shares_from_below(pieces)
        taken = -1
        for number, (piece, rule) in enumerate(zip(pieces, ruled, strict=True)):
            below = self._top[self._own(piece)]
            if below and not rule and self._continues(piece, line, pieces, below):
                below.text = unwrapped([piece.text, below.text])
                below.piece, below.line = piece, line
                taken = below.last
                continue
            span = self._noted(piece, pieces)
            if span is None and rule and ruled.count(rule) == 1:
                span = self._ruled(rule, piece)
            if span is None and len(pieces) == len(self._columns):
                span = number, number
            first, last = span or (shares[number] if shares else self._centred(piece, pieces))
            if last > taken:
                self._push(piece, line, max(first, taken + 1), last, len(pieces))
                taken = last

    def _push(self, piece: Piece, line: Line, first: int, last: int, peers: int) -> None:
        level = max((below.level + 1 for below in self._top[first : last + 1] if below), default=0)
        place = line.place_of(piece.words)
        header = _Header(piece.text, first, last, level, piece, line, place, peers)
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
        if _NOTE.fullmatch(below.text) and (below.last > below.first or len(pieces) > below.peers):
            return False
        runs_on = is_unfinished(piece.text) or below.text[0].islower()
        if piece.is_year and len(pieces) < below.peers and not runs_on:
            return False
        off_centre = abs(piece.centre - lower.centre)
        off_edge = min(abs(piece.right - lower.right), abs(piece.left - lower.left))
        if min(off_centre, off_edge) > line.size:
            return False
        if off_edge < min(off_centre, line.size / 8) or not _DATED.fullmatch(below.text):
            return True
        return runs_on or not self._leaves_out_a_date(piece, pieces, below)

    def _leaves_out_a_date(self, piece: Piece, pieces: list[Piece], below: _Header) -> bool:
        """Words centred on three years are just as well centred on the middle one."""
        if _MONTH.fullmatch(piece.text):
            return False
        covered = {self._own(other) for other in pieces}
        return any(
            _DATED.fullmatch(header.text)
            and _form(header.text) == _form(below.text)
            and covered.isdisjoint(range(header.first, header.last + 1))
            for header in self._top
            if header
        )

    def _ruled(self, rule: Rule, piece: Piece) -> tuple[int, int] | None:
        """None for a rule that only underlines the words, or that crosses the whole table."""
        columns = self._columns
        over = [n for n, column in enumerate(columns) if rule.left < column.centre < rule.right]
        underline = abs(rule.left - piece.left) + abs(rule.right - piece.right) < 2
        slack = (rule.right - rule.left) / 8
        across = rule.left < min(columns.labels_end, columns[0].start) - slack
        return (over[0], over[-1]) if over and not underline and not across else None

    def _noted(self, piece: Piece, pieces: list[Piece]) -> tuple[int, int] | None:
        """A note of scale at one column of years is for all that have no nearer note."""
        notes = all(_NOTE.fullmatch(each.text) and read_note(each.text).scale for each in pieces)
        if not (notes and self._own(piece) in self._dated):
            return None
        near = [number for number in self._dated if self._nearest(number, pieces) is piece]
        reach = [*near, *self._centred(piece, pieces)]
        return min(reach), max(reach)

    def _nearest(self, number: int, pieces: list[Piece]) -> Piece:
        centre = sum(self._columns.room(number, number)) / 2
        return min(pieces, key=lambda piece: abs(piece.centre - centre))

    def _shares(self, pieces: list[Piece]) -> list[tuple[int, int]]:
        """An equal share for each piece, if the headers below repeat once for each."""
        texts = [header.text if header else "" for header in self._top]
        names = {piece.text for piece in pieces}
        dated = all(map(_DATED.fullmatch, names)) and len(self._headed) <= len(pieces)
        # The first column may be one of text, which belongs to no share.
        for skipped in (0, 1):
            width, spare = divmod(len(texts) - skipped, len(pieces) or 1)
            pattern = texts[skipped : skipped + width]
            if len(names) < 2 or spare or width < 2 or not (dated or len(set(pattern)) > 1):
                continue
            shares = [(n, n + width - 1) for n in range(skipped, len(texts), width)]
            within = all(a <= self._own(p) <= b for p, (a, b) in zip(pieces, shares, strict=True))
            if within and texts[skipped:] == pattern * len(pieces):
                return shares
        return []

    def _shares_from_below(self, pieces: list[Piece]) -> list[tuple[int, int]]:
        """Dates alone on the lowest line, each centred under an equal share of the headers."""
        width, spare = divmod(len(self._top), len(pieces) or 1)
        if self.headers or spare or width < 3 or not all(is_time(p.text) for p in pieces):
            return []
        shares = [(n, n + width - 1) for n in range(0, len(self._top), width)]
        centred = (self._off_centre(p, *s) < 0.5 for p, s in zip(pieces, shares, strict=False))
        return shares if all(centred) else []

    def _centred(self, piece: Piece, pieces: list[Piece]) -> tuple[int, int]:
        """The widest run of free columns that has the piece at its centre."""
        met = self._met(piece)
        free = set(met) | {n for n in range(len(self._top)) if self._is_free(n, piece, pieces)}
        low, high = met[0], met[-1]
        while low - 1 in free:
            low -= 1
        while high + 1 in free:
            high += 1
        spans = [(a, b) for a in range(low, met[0] + 1) for b in range(met[-1], high + 1)]
        centred = [span for span in spans if self._off_centre(piece, *span) < 0.3]
        if not centred and _NOTE.fullmatch(piece.text):
            centred = [(low, high)]
        best = max(centred, key=lambda span: span[1] - span[0], default=(met[0], met[-1]))
        below = [header.text if header else "" for header in self._top[low : high + 1]]
        years = all(map(_DATED.fullmatch, below)) and len(set(below)) == len(below)
        return (low, high) if years else best

    def _off_centre(self, piece: Piece, first: int, last: int) -> float:
        """In column widths."""
        left, right = self._columns.room(first, last)
        return abs((left + right) / 2 - piece.centre) * (last - first + 1) / max(right - left, 1)

    def _is_free(self, number: int, piece: Piece, pieces: list[Piece]) -> bool:
        if self._nearest(number, pieces) is not piece:
            return False
        below = self._top[self._own(piece)]
        if below is None and len(pieces) == 1 and _NOTE.fullmatch(piece.text):
            return True
        is_leaf = below is None or _NOTE.fullmatch(below.text)
        return not is_leaf or number not in self._headed
