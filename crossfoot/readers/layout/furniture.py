"""Page numbers, and the running heads and feet that would cut tables and sentences."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from crossfoot.document.scales import read_note
from crossfoot.readers.headings import is_page_number
from crossfoot.readers.layout.lines import Line
from crossfoot.readers.tables.labels import is_time

_VARIABLE = re.compile(
    r"^\d{1,3}\b|\b\d{1,3}(?:/\d+| of \d+)?$|[-–—( ]*\b(?:continued|cont'd)\)?", re.I
)
_MOST_RUNNING_LINES = 6


def without_furniture(pages: Sequence[Sequence[Line]]) -> tuple[list[Line], list[Line]]:
    """The lines of the text, and the feet that were taken off it."""
    text: list[Line] = []
    dropped: list[Line] = []
    heads = [[_wording(line) for line in page[:_MOST_RUNNING_LINES]] for page in pages]
    feet = Counter(each for page in pages for each in {_wording(line) for line in page[-3:]})
    for number, page in enumerate(pages):
        start, end = 0, len(page)
        earlier = heads[max(number - 2, 0) : number]
        while start < end and _is_running_head(page, start, earlier):
            start += 1
        if 0 < start < end and _is_centred(page[start]) and page[start].text.isupper():
            start = 0  # The lines are the top of a title that goes on to say something new.
        if end > start and _is_numbered_foot(page, pages[max(number - 2, 0) : number + 3]):
            end -= 1
        while end > start and _is_running_foot(page, end - 1, feet, len(pages)):
            end -= 1
        text += page[start:end]
        dropped += page[end:]
    return text, dropped


def _is_centred(line: Line) -> bool:
    return line.off_centre < 2


def _wording(line: Line) -> str:
    return _VARIABLE.sub("", line.text).strip().lower() if len(line.pieces) < 4 else line.text


def _is_running_head(page: Sequence[Line], number: int, earlier: list[list[str]]) -> bool:
    """Its first appearance is kept, as a heading."""
    line = page[number]
    if is_page_number(line.text) and number == 0:
        return True
    wording = _wording(line)
    if not any(wording in head[number : number + 1] for head in earlier):
        return False
    # A table's header may be repeated too, but it stands over the columns, close to the next line.
    apart = number + 1 < len(page) and line.gap_to(page[number + 1]) > 1.6
    lone = len(line.pieces) == 1 and (_is_centred(line) or line.at_left)
    return (lone or (apart and number == 0)) and not _measures_the_page(page, number)


def _measures_the_page(page: Sequence[Line], number: int) -> bool:
    """A note of scale, or the period over one: a table that starts here needs them again."""
    lines = page[number : number + 1 + is_time(page[number].text)]
    return any(read_note(line.text).scale for line in lines)


def _blank_above(page: Sequence[Line], number: int) -> float:
    """In line heights, whichever column the line before is in."""
    if number == 0:
        return math.inf
    above, line = page[number - 1], page[number]
    return (line.top - above.bottom) / max(above.size, line.size)


def _is_numbered_foot(page: Sequence[Line], around: Sequence[Sequence[Line]]) -> bool:
    """A foot that names the section changes too often to be known by its words."""
    others = (_offset(other) for other in around if other and other is not page)
    return (offset := _offset(page)) is not None and offset in others


def _offset(page: Sequence[Line]) -> int | None:
    """How far the number at one end of a last line, set apart, is from that of the page."""
    last = page[-1]
    if _blank_above(page, len(page) - 1) < 1.5 or sum(p.is_value for p in last.pieces) > 1:
        return None
    ends = (word.text for word in (last.words[-1], last.words[0]))
    printed = next((int(text) for text in ends if text.isdecimal() and len(text) < 4), None)
    return None if printed is None else printed - int(last.place.page or 0)


def _is_running_foot(page: Sequence[Line], number: int, feet: Counter[str], pages: int) -> bool:
    line = page[number]
    apart = _blank_above(page, number) > 0.8
    if is_page_number(line.text):
        return apart or _is_centred(line)
    return apart and number >= len(page) - 3 and feet[_wording(line)] >= max(2, pages / 3)
