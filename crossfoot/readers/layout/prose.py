"""Paragraphs from the lines that no table has."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from crossfoot.document.raw import Paragraph
from crossfoot.readers.headings import Look, heading_level, is_page_number
from crossfoot.readers.layout.lines import Line, is_unfinished, unwrapped

_BULLET = re.compile(r"[•●◦▪■·*\ufffd-]|\(\w\)|\d\d?[.)]")
_LONGEST_RUN_IN = 8
_SENTENCE_END = (".", ":", "?", "!", ".”", '."', ".)")


def paragraphs(lines: Sequence[Line], body_size: float) -> Iterator[Paragraph]:
    start = 0
    for end in range(1, len(lines) + 1):
        if end == len(lines) or not _runs_on(lines[end - 1], lines[end]):
            group, start = lines[start:end], end
            if not is_page_number(group[0].text) or len(group) > 1:
                yield from (_paragraph(part, body_size) for part in _run_in(group))


def _run_in(lines: Sequence[Line]) -> list[Sequence[Line]]:
    """A heading that starts its paragraph's first line is parted from the rest."""
    first = lines[0]
    head = list(takewhile(lambda word: word.bold or word.italic, first.words))
    rest = first.words[len(head) :]
    if not (0 < len(head) <= _LONGEST_RUN_IN and rest and head[-1].text.endswith((":", "."))):
        return [lines]
    if not (head[0].text[0].isupper() and rest[0].text[0].isupper() and len(rest) > 3):
        return [lines]
    return [[replace(first, words=head)], [replace(first, words=rest), *lines[1:]]]


def _paragraph(lines: Sequence[Line], body_size: float) -> Paragraph:
    text = unwrapped(line.text for line in lines)
    place = lines[0].place_of([lines[0].words[0], lines[-1].words[-1]])
    return Paragraph(text, heading_level(text, _look(lines, body_size)), place)


def _look(lines: Sequence[Line], body_size: float) -> Look:
    """Small italics are a footnote's."""
    words = [word for line in lines for word in line.words if any(map(str.isalnum, word.text))]
    size = lines[0].size / body_size
    italic = size > 0.9 and all(word.italic for word in words)
    return Look(all(word.bold for word in words), italic, large=size > 1.25)


def _runs_on(line: Line, below: Line) -> bool:
    gap, first = line.gap_to(below), below.words[0]
    finished = line.text.endswith(_SENTENCE_END)
    if abs(line.size - below.size) > 0.12 * line.size or len(line.pieces) > 2:
        return False
    if _BULLET.fullmatch(first.text) and (finished or len(below.pieces) > 1 or len(first.text) < 2):
        return False
    is_full = line.right + first.right - first.left + 2 * line.size > line.frame.full
    is_title = _is_heading(line) and (gap > 0.55 or not (is_full or is_unfinished(line.text)))
    if first.text[0].islower() and not (finished or is_title):
        return gap < 1.4 or line.frame is not below.frame
    if gap > 0.55 or _is_heading(line) != _is_heading(below):
        return False
    if finished and (line.frame is not below.frame or below.left > line.left + line.size):
        return False
    return is_full


def _is_heading(line: Line) -> bool:
    return all(word.bold for word in line.words) or (line.text.isupper() and len(line.words) > 1)
