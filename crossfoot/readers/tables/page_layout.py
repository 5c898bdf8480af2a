"""Grids that only arrange text on the page: lists, footnotes, cover pages, contents."""

import re

from crossfoot.document.model import NOWHERE
from crossfoot.document.raw import Grid, Paragraph
from crossfoot.readers.tables.entries import Line

LONG_CELL = 120
"""The length from which a cell is taken for prose."""
MINOR_HEADING = 99
_BULLET = re.compile(
    r"[^\w\s]{1,3}|o|\(?\w{1,3}[.)]|\[\w{1,3}\]|(?:item|note|part) \w+\W*", re.IGNORECASE
)
_CONTENTS = re.compile(r"item \d+[ab]?\.", re.IGNORECASE)
_FORM = re.compile(r"[☐☑☒¨þ]$|/s/|\((?:zip code|i\.?r\.?s\.? employer)", re.IGNORECASE)


def is_page_layout(lines: list[Line], among_prose: bool) -> bool:
    sample = lines[:100]
    if among_prose and _is_front_matter(sample):
        return True
    content = [
        line[1:] if len(line) > 1 and line[1].words and _BULLET.fullmatch(line[0].text) else line
        for line in sample
    ]
    wide = [line for line in content if len(line) > 1]
    figures = sum(entry.figure is not None for line in content for entry in line)
    if not wide:
        return figures < max(1 + among_prose, len(sample) - 1)
    long = sum(len(entry.text) > LONG_CELL for line in wide for entry in line[1:])
    if any(entry.amount or entry.void for line in wide for entry in line[1:]):
        return long > max(figures, len(wide) / 2) or (long > 0 and not figures)
    return (len(wide) < 2 and not figures) or 4 * long >= len(wide)


def _is_front_matter(lines: list[Line]) -> bool:
    paged = any(line[-1].text.lower() in ("page", "page no.", "page number") for line in lines[:3])
    items = sum(_CONTENTS.match(line[0].text) is not None for line in lines)
    return paged or items > 2 or any(_FORM.match(entry.text) for line in lines for entry in line)


def as_paragraph(line: Line, grid: Grid) -> Paragraph:
    text = " ".join(entry.text for entry in line)
    heading = len(text) < LONG_CELL and all(entry.source.bold for entry in line)
    place = max(line, key=lambda entry: len(entry.text)).source.place
    mark = next(iter(line[0].source.marks), "")
    return Paragraph(text, MINOR_HEADING * heading, grid.place if place == NOWHERE else place, mark)
