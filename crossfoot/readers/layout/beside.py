"""Where a table stands beside another table, or beside prose.

Labels in the middle of a line may start a second table, or be a column of words in the only one.
They start a table if their rows keep their own heights, or if the headers say so.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise, takewhile

from crossfoot.document.scales import read_note
from crossfoot.readers.layout.lines import Line, Piece
from crossfoot.readers.layout.regions import WIDEST_GAP
from crossfoot.readers.tables.labels import is_time

_FEWEST_ROWS = 2
_FEWEST_PROSE_LINES = 4
_MOST_HEADER_LINES = 4


@dataclass(frozen=True, slots=True)
class Seam:
    start: int
    end: int
    """The lines `start:end` are two things, one on each side of `x`."""
    x: float


@dataclass(frozen=True, slots=True)
class _Halves:
    line: Line
    left: list[Piece]
    right: list[Piece]


def find_seam(lines: Sequence[Line]) -> Seam | None:
    """The leftmost one."""
    starts = sorted(
        piece.left - line.size / 2
        for line in lines
        for piece, after in pairwise(line.pieces)
        if _is_row([piece, after]) and piece.left > (4 * line.frame.left + line.frame.right) / 5
    )
    if len(starts) < _FEWEST_ROWS:
        return None
    for x in dict.fromkeys(map(round, starts)):
        if seam := next(_seams(lines, x), None):
            # A title may start a little to the left of its table's labels.
            band = lines[seam.start : seam.end]
            clear = max(p.right for line in band for p in line.pieces if p.left < x) + 1
            wider = (s for s in _seams(lines, clear) if s.start < seam.start and s.end >= seam.end)
            return next(wider, seam)
    return None


def _seams(lines: Sequence[Line], x: float) -> Iterator[Seam]:
    cut = [_halves(line, x) for line in lines]
    blanks = accumulate((a.gap_to(b) > WIDEST_GAP for a, b in pairwise(lines)), initial=0)
    start = 0
    for (parted, _), group in groupby(zip(_parted(cut, x), blanks, strict=True)):
        end = start + len(list(group))
        if parted and _are_two(cut[start:end]):
            yield Seam(start, end, x)
        start = end


def is_running_text(pieces: Sequence[Piece]) -> bool:
    """Whether pieces, one to a line, fill a column and run on from line to line, as prose does."""
    full = sum(len(piece.words) >= 5 for piece in pieces)
    running = sum(piece.text[0].islower() for piece in pieces)
    return full >= max(_FEWEST_PROSE_LINES, 0.7 * len(pieces)) and running > 0.55 * len(pieces)


def _halves(line: Line, x: float) -> _Halves:
    left = [piece for piece in line.pieces if piece.left < x]
    return _Halves(line, left, line.pieces[len(left) :])


def _parted(cut: Sequence[_Halves], x: float) -> list[bool]:
    """For each line, whether nothing ties its halves: no text across, no figures for its label."""
    parted = []
    for above, here in pairwise([cut[0], *cut]):
        is_total = _is_row(above.right) and above.line.gap_to(here.line) < 0.8
        tied = here.left and here.right and _is_figure(here.right[0]) and not is_total
        parted.append(not tied and all(piece.right < x for piece in here.left))
    return parted


def _is_figure(piece: Piece) -> bool:
    return piece.is_value and not piece.is_year


def _is_row(pieces: Sequence[Piece]) -> bool:
    """A label, and then a figure."""
    if len(pieces) < 2 or pieces[0].is_value or not _is_figure(pieces[1]):
        return False
    return any(map(str.isalpha, pieces[0].text))


def _are_two(band: Sequence[_Halves]) -> bool:
    rows = [each for each in band if _is_row(each.right)]
    labels = [row.right[0].text for row in rows]
    # A column of kinds repeats itself, and one of units or dates names no rows.
    names = {label for label in labels if not label[0].islower() and not is_time(label)}
    if len(names) < max(_FEWEST_ROWS, 0.7 * len(rows)):
        return False
    first = band.index(rows[0])
    corner, headers = _headers(band[:first], rows)
    own_corner = all(read_note(piece.text).scale for piece in corner)
    level = [each for each in band if rows[0].line.top <= each.line.top <= rows[-1].line.top]
    peer = next((each for each in level if _is_row(each.left)), None)
    if peer is None:
        return own_corner and is_running_text([each.left[0] for each in band if each.left])
    if 2 * sum(not row.left for row in rows) > len(rows):
        return True
    over = [each for each in band[: band.index(peer)] if not _is_row(each.left)]
    width = len(peer.left) - 1
    beside = next((each.left[-width:] for each in reversed(over) if len(each.left) >= width), [])
    if not (headers and beside):
        return False
    repeated = [piece.text for piece in beside] == [piece.text for piece in headers[:width]]
    dated = min(sum(is_time(piece.text) for piece in side) for side in (beside, headers)) > 1
    return own_corner or repeated or dated


def _headers(above: Sequence[_Halves], rows: Sequence[_Halves]) -> tuple[list[Piece], list[Piece]]:
    """What is over the right side's labels, titles apart, and what is just over its figures."""
    labels_end = max(row.right[0].right for row in rows)
    edge = max(labels_end, (rows[0].right[0].left + min(row.right[1].left for row in rows)) / 2)
    lines = [each for each in above if each.right][-_MOST_HEADER_LINES:]
    titles = list(takewhile(lambda each: each.right[-1].centre < edge, lines))
    lines = lines[len(titles) :]
    while lines and lines[-1].right[-1].centre < edge:
        if lines[0].line.gap_to(lines[-1].line) < 0:
            break
        lines.pop()  # The label of a section, under the header.
    corner = [piece for each in lines for piece in each.right if piece.centre < edge]
    return corner, [piece for each in lines[-1:] for piece in each.right if piece.centre >= edge]
