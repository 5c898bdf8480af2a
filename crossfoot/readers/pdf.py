"""Text PDFs: each page's words are put into lines, and the pages into one flow."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from crossfoot.document.model import Place
from crossfoot.document.raw import Block
from crossfoot.document.scales import read_note
from crossfoot.readers import pdf_words
from crossfoot.readers.headings import is_page_number
from crossfoot.readers.layout.flow import blocks_of
from crossfoot.readers.layout.lines import Line
from crossfoot.readers.layout.page import page_lines
from crossfoot.readers.layout.regions import regions
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import Progress
from crossfoot.readers.tables.labels import is_time

_VARIABLE = re.compile(
    r"^\d{1,3}\b|\b\d{1,3}(?:/\d+| of \d+)?$|[-–—( ]*\b(?:continued|cont'd)\)?", re.I
)
_MOST_RUNNING_LINES = 6


def blocks(data: bytes, progress: Progress | None = None) -> list[Block]:
    pages: list[list[Line]] = []
    all_scanned = True
    for number, (page, count) in enumerate(pdf_words.pages(data), 1):
        pages += _parts(page.layers, Place(page=number))
        all_scanned &= page.pictured and sum(len(layer.words) for layer in page.layers) < 10
        if progress:
            progress(number, count)
    if all_scanned or not any(pages):
        raise ReadError("it is a scan, with no text in it; run it through OCR first")
    return blocks_of(list(_without_furniture(pages)))


def _parts(layers: Sequence[pdf_words.Layer], place: Place) -> Iterator[list[Line]]:
    """The upright text, then what is set sideways, unless that is a stamp or a chart's labels."""
    most = max((len(layer.words) for layer in layers), default=0)
    for layer in sorted(layers, key=lambda layer: layer.sideways):
        lines = page_lines(layer.words, layer.rules, place)
        if not layer.sideways or len(layer.words) == most or any(regions(lines)):
            yield lines


def _without_furniture(pages: list[list[Line]]) -> Iterator[Line]:
    """Drop page numbers, and the running heads and feet that would cut tables and sentences."""
    heads = [[_wording(line) for line in page[:_MOST_RUNNING_LINES]] for page in pages]
    feet = Counter(text for page in pages for text in {_wording(line) for line in page[-3:]})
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
        yield from page[start:end]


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


def _is_numbered_foot(page: Sequence[Line], around: Sequence[Sequence[Line]]) -> bool:
    """A foot that names the section changes too often to be known by its words."""
    others = (_offset(other) for other in around if other and other is not page)
    return (offset := _offset(page)) is not None and offset in others


def _offset(page: Sequence[Line]) -> int | None:
    """How far the number at one end of a last line, set apart, is from that of the page."""
    last = page[-1]
    if (len(page) > 1 and page[-2].gap_to(last) < 1.5) or sum(p.is_value for p in last.pieces) > 1:
        return None
    ends = (word.text for word in (last.words[-1], last.words[0]))
    printed = next((int(text) for text in ends if text.isdecimal() and len(text) < 4), None)
    return None if printed is None else printed - (last.place.page or 0)


def _is_running_foot(page: Sequence[Line], number: int, feet: Counter[str], pages: int) -> bool:
    line = page[number]
    apart = number == 0 or page[number - 1].gap_to(line) > 0.8
    if is_page_number(line.text):
        return apart or _is_centred(line)
    return apart and number >= len(page) - 3 and feet[_wording(line)] >= max(2, pages / 3)
