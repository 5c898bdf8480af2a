"""The exact span of a figure in prose or in a range, where tags or entities have shifted it.

A paragraph's numbers come in the same order in the file as in its text, so the two are matched up.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from crossfoot.document.model import Cell, Document, Figure, Sentence, Table
from crossfoot.readers.source import Source

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_NUMBER_OR_MARKUP = re.compile(rf"<[a-zA-Z/!][^<>]*>|&#?\w+;|({_NUMBER.pattern})")


def with_exact_spans(document: Document, text: str) -> Document:
    ranged = {table for table in document.tables if any(r.is_range_end for r in table.rows[-1:])}
    if not ranged and not any(sentence.figures for sentence in document.sentences):
        return document
    source = Source(text)
    tables = (_with_ends_pinned(t, source) if t in ranged else t for t in document.tables)
    sentences: list[Sentence] = []
    # Sentences that could not be placed one by one share the span of their paragraph.
    for span, group in groupby(document.sentences, key=lambda sentence: sentence.place.span):
        paragraph = list(group)
        if span and any(sentence.figures for sentence in paragraph):
            written = (match for match in _NUMBER_OR_MARKUP.finditer(text, *span) if match[1])
            paragraph = [_pinned(sentence, written, source) for sentence in paragraph]
        sentences += paragraph
    return replace(document, tables=tuple(tables), sentences=tuple(sentences))


def _with_ends_pinned(table: Table, source: Source) -> Table:
    ends = {row.index for row in table.rows if row.is_range_end}
    written: dict[tuple[int, int], Iterator[re.Match[str]]] = {}

    def pinned(cell: Cell) -> Cell:
        if cell.row not in ends or not (span := cell.place.span):
            return cell
        matches = written.setdefault(span, _NUMBER_OR_MARKUP.finditer(source.text, *span))
        match = next((each for each in matches if each[1] and each[1] in cell.raw), None)
        place = source.place(*match.span()) if match else cell.place
        return replace(cell, place=replace(place, page=cell.place.page))

    return replace(table, cells=tuple(map(pinned, table.cells)))


def _pinned(sentence: Sentence, written: Iterator[re.Match[str]], source: Source) -> Sentence:
    found: dict[int, tuple[int, int]] = {}
    for number in _NUMBER.finditer(sentence.text):
        if match := next((match for match in written if match[0] == number[0]), None):
            found[number.start()] = match.span()
    figures = (_figure(figure, found, source) for figure in sentence.figures)
    return replace(sentence, figures=tuple(figures))


def _figure(figure: Figure, found: dict[int, tuple[int, int]], source: Source) -> Figure:
    """The span is the whole figure's if it is written in one piece, and otherwise its digits'."""
    digits = _NUMBER.search(figure.raw)
    if not digits or figure.start + digits.start() not in found:
        return figure
    start, end = found[figure.start + digits.start()]
    if source.text.startswith(figure.raw, start - digits.start()):
        start -= digits.start()
        end = start + len(figure.raw)
    return replace(figure, place=replace(source.place(start, end), page=figure.place.page))
