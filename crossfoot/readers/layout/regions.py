"""Which lines are tables. A table grows from its figures, down and then up to its header."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from crossfoot.readers.headings import is_page_number
from crossfoot.readers.layout.lines import Line, Piece, overlap
from crossfoot.readers.tables.labels import is_time

_INTRODUCES = re.compile(r"\b(?:follow(?:s|ing)|below|were|was|is|are)\b|\w\w\. [A-Z]")
_MARK = re.compile(r"\(\d\)")
_MOST_LINES_BETWEEN_ROWS = 8
_MOST_LINES_ABOVE = 16
WIDEST_GAP = 3.2
"""In line heights."""


@dataclass(frozen=True, slots=True)
class Region:
    start: int
    body: int
    end: int
    """Line numbers: the header is `start:body`, and the rows are `body:end`."""


def regions(lines: Sequence[Line]) -> Iterator[Region]:
    floor = number = 0
    while number < len(lines):
        if not is_figure_row(lines[number]):
            number += 1
            continue
        end = _last_row(lines, number) + 1
        edge = _values_edge(lines[number:end])
        start, body = _header(lines, floor, number, edge)
        if _is_table(lines[number:end], headed=start < body):
            end += _trailing_lines(lines, end, edge)
            yield Region(start, body, end)
            floor = end
        number = end


def _is_table(rows: Sequence[Line], headed: bool) -> bool:
    """One row needs a header, and more than a postcode or a page number."""
    if sum(map(is_figure_row, rows)) > 1:
        return True
    values = _values(rows[0])
    if not any(character.isdigit() for value in values for character in value.text):
        return False
    return headed and (len(values) > 1 or not values[0].text.isdigit())


def is_figure_row(line: Line) -> bool:
    """Not a row of years, nor a header with a figure among its words, such as "12 months"."""
    if len(line.pieces) < 2:
        return False
    values = [piece for piece in _values(line) if not piece.is_year]
    if 2 * len(values) + 2 < len(line.pieces) and all(_MARK.fullmatch(p.text) for p in values):
        return False  # A header's footnote mark that wrapped to a line of its own.
    if any(not piece.text[-1].isalpha() for piece in values):
        return line.at_left or 3 * len(values) >= len(line.pieces)
    labelled = line.at_left and not line.text.startswith("(")
    return labelled and len(values) == len(line.pieces) - 1


def _values(line: Line) -> list[Piece]:
    return [piece for piece in line.pieces[1:] if piece.is_value]


def _values_edge(lines: Sequence[Line]) -> float:
    """Where the leftmost figure starts, with its sign."""
    return min(p.words[0].left for line in lines if is_figure_row(line) for p in _values(line))


def _last_row(lines: Sequence[Line], first: int) -> int:
    last, edge = first, _values_edge([lines[first]])
    seen = _values(lines[first])
    for number in range(first + 1, len(lines)):
        line = lines[number]
        between = lines[last + 1 : number]
        if lines[number - 1].gap_to(line) > WIDEST_GAP or len(between) > _MOST_LINES_BETWEEN_ROWS:
            break
        if is_figure_row(line):
            if not _continues(lines[last], between, line, seen, edge):
                break
            last, edge = number, min(edge, _values_edge([line]))
            seen = [*seen, *_values(line)][-60:]
        elif _is_bare_total(line, seen) and _continues(lines[last], between, line, seen, edge):
            last = number
    return last


def _is_bare_total(line: Line, seen: list[Piece]) -> bool:
    only = line.pieces[0]
    return len(line.pieces) == 1 and only.is_value and not only.is_year and _aligned(only, seen)


def _aligned(piece: Piece, seen: list[Piece]) -> bool:
    return any(overlap(piece.left, piece.right, other.left, other.right) > 0 for other in seen)


def _continues(
    last: Line, between: Sequence[Line], row: Line, seen: list[Piece], edge: float
) -> bool:
    """Whether a row of figures belongs with those above, given the lines that part them."""
    if not between and row.frame is last.frame:
        return True
    loose = [line for line in between if not _is_wrapped_text(line, (last, row))]
    headers = [line for line in loose if _heads_figures(line, edge, seen)]
    if len(headers) > 1 or (headers and not _stays_inside(headers[0], last, seen)):
        return False
    prose = [line for line in between if _is_prose(line, edge)]
    if len(prose) > 2 or any(map(_is_sentence, prose)) or any(map(_leads_in, between)):
        return False
    values = _values(row) or row.pieces
    aligned = sum(_aligned(piece, seen) for piece in values)
    if prose or headers or row.frame is not last.frame:
        return 2 * aligned > len(values) or aligned >= len(_values(last)) > 0
    return aligned > 0 or last.gap_to(between[0]) < 1


def _is_wrapped_text(line: Line, rows: Sequence[Line]) -> bool:
    """Whether a line ends in a column of words, short of the figures that a header would reach."""
    end = line.pieces[-1]
    return any(
        end.right < _values_edge([row]) and _aligned(end, words)
        for row in filter(is_figure_row, rows)
        if (words := [piece for piece in row.pieces[1:] if not piece.is_value])
    )


def _heads_figures(line: Line, edge: float, seen: list[Piece]) -> bool:
    if _is_bare_total(line, seen) or not _is_header(line, edge):
        return False
    return len(line.pieces) > 1 or line.left > edge - 6 * line.size


def _stays_inside(line: Line, last: Line, seen: list[Piece]) -> bool:
    """Whether a line over the figures is a section's title or a row of text, not a new header."""
    if len(line.pieces) == 1:
        return not line.pieces[0].is_year or len(_values(last)) > 1
    in_columns = all(_aligned(piece, seen) and not piece.bold for piece in line.pieces[1:])
    if line.frame is not last.frame and is_time(line.pieces[-1].text):
        return False
    return line.at_left and in_columns and last.gap_to(line) < 0.5


def _leads_in(line: Line) -> bool:
    return len(line.pieces) == 1 and len(line.words) > 7 and line.text.endswith("follows:")


def _is_sentence(line: Line) -> bool:
    """As opposed to the long label of a section."""
    return line.text.endswith((".", "):")) or _INTRODUCES.search(line.text) is not None


def _is_prose(line: Line, edge: float) -> bool:
    """Whether text runs from among the labels to among the figures."""
    start = _label_zone(line, edge)
    return any(
        piece.right > edge + line.size
        and (piece.left < start or (len(piece.words) > 12 and len(line.pieces) == 2))
        for piece in line.pieces
    )


def _label_zone(line: Line, edge: float) -> float:
    """Text that starts left of this is a label, a title or prose, and no column's header."""
    return line.frame.left + (edge - line.frame.left) * 0.45


def _header(lines: Sequence[Line], floor: int, first: int, edge: float) -> tuple[int, int]:
    """The lines where the header starts and the rows start."""
    headers: list[int] = []
    top = first
    for number in range(first - 1, max(floor, first - _MOST_LINES_ABOVE) - 1, -1):
        line, gap = lines[number], lines[number].gap_to(lines[number + 1])
        widest = 2.2 if len(line.pieces) > 1 and line.pieces[-1].bold else 1.6
        if gap > (widest if headers else WIDEST_GAP) or (headers and headers[-1] - number > 3):
            break
        if _is_prose(line, edge) and (headers or _is_sentence(line) or first - number > 2):
            break
        below = lines[number + 1]
        if line.frame is not below.frame and _ends_header(line, below, edge, headers):
            break
        if gap > 0.8 and is_page_number(line.text):
            break
        heads = _is_header(line, edge) or _heads_a_lone_column(line, lines[first], edge)
        in_first_row = line.gap_to(lines[first]) < -0.25 or _is_wrapped_text(line, [lines[first]])
        if heads and (headers or not in_first_row):
            if _is_title(line, below) and (headers or not line.text.startswith("(")):
                break
            headers.append(number)
        top = number
    if headers:
        return headers[-1], headers[0] + 1
    above = lines[first - 1]
    section = top < first and len(above.words) < 6 and above.text[-1] == ":"
    start = first - (section and not above.text[0].islower())
    return start, start


def _ends_header(line: Line, below: Line, edge: float, headers: list[int]) -> bool:
    """A header may be left at the foot of the page before, but it is rarely cut in two."""
    if line.place.page == below.place.page:
        return True
    alike = abs(line.size - below.size) < 0.05 * below.size
    return bool(headers) and not (alike and _is_header(line, edge))


def _is_header(line: Line, edge: float) -> bool:
    last = line.pieces[-1]
    over_figures = last.right > edge - (2 if len(line.pieces) == 1 else 6) * line.size
    return last.left > _label_zone(line, edge) and over_figures


def _heads_a_lone_column(line: Line, row: Line, edge: float) -> bool:
    """A table's only column can be so wide that its centre is far from its figures."""
    return len(row.pieces) == 2 and line.left > (row.pieces[0].right + edge) / 2


def _is_title(line: Line, below: Line) -> bool:
    """Whether a line is centred on the page, and so not over the columns."""
    if len(line.pieces) > 1:
        return False
    if line.text.isupper() and len(line.words) > 2 and "ENDED" not in line.text:
        return line.off_centre < 6
    joined = line.gap_to(below) < 0.3 and len(line.words) < 5 and line.text.istitle()
    return line.off_centre < 0.6 and (line.text.startswith("(") or not joined)


def _trailing_lines(lines: Sequence[Line], end: int, edge: float) -> int:
    """1 if the last row's label runs on under its figures."""
    if end == len(lines):
        return 0
    row, line = lines[end - 1], lines[end]
    runs_on = line.text[0].islower() or row.gap_to(line) < -0.2
    return int(runs_on and line.frame is row.frame and row.gap_to(line) < 0.4 and line.right < edge)
