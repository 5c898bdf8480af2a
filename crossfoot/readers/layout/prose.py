"""Paragraphs from the lines that no table has."""

import re
from collections.abc import Iterator, Sequence

from crossfoot.document.raw import Paragraph
from crossfoot.readers.headings import Look, heading_level, is_page_number
from crossfoot.readers.layout.lines import Line, unwrapped

_BULLET = re.compile(r"[•●◦▪■·*\uf0b7-]|\(\w\)|\d\d?[.)]")
_SENTENCE_END = (".", ":", "?", "!", ".”", '."', ".)")


def paragraphs(lines: Sequence[Line], body_size: float) -> Iterator[Paragraph]:
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _runs_on(lines[end - 1], lines[end]):
            group, start = lines[start:end], end
            text = unwrapped(line.text for line in group)
            if not is_page_number(text):
                place = group[0].place_of([group[0].words[0], group[-1].words[-1]])
                yield Paragraph(text, heading_level(text, _look(group, body_size)), place)


def _look(lines: Sequence[Line], body_size: float) -> Look:
    words = [word for line in lines for word in line.words if any(map(str.isalnum, word.text))]
    large = lines[0].size > 1.25 * body_size
    return Look(all(word.bold for word in words), all(word.italic for word in words), large)


def _runs_on(line: Line, below: Line) -> bool:
    gap, first = line.gap_to(below), below.words[0]
    finished = line.text.endswith(_SENTENCE_END)
    if abs(line.size - below.size) > 0.12 * line.size or len(line.pieces) > 2:
        return False
    if _BULLET.fullmatch(first.text) and (finished or len(below.pieces) > 1 or len(first.text) < 2):
        return False
    if first.text[0].islower() and not finished:
        return gap < 1.4 or line.frame is not below.frame
    if gap > 0.55 or _is_heading(line) != _is_heading(below):
        return False
    if finished and (line.frame is not below.frame or below.left > line.left + line.size):
        return False
    return line.right + first.right - first.left + 2 * line.size > line.frame.full


def _is_heading(line: Line) -> bool:
    return all(word.bold for word in line.words) or (line.text.isupper() and len(line.words) > 1)
