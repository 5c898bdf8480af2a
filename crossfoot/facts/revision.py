"""A document with the scales or the periods of some figures changed."""

from collections.abc import Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import Any

from crossfoot.document.model import Cell, Document, Spot

_FIELDS = [field.name for field in fields(Cell)]
_VALUES = attrgetter(*_FIELDS)


def revised(
    document: Document, names: tuple[str, ...], changes: Mapping[Spot, tuple[Any, ...]]
) -> Document:
    """`changes` holds a value for each of the fields named. Tagged figures keep theirs.

    Tables and sentences with no change stay the same objects.
    """
    changes = {spot: values for spot, values in changes.items() if spot not in document.tags}
    if not changes:
        return document
    positions = [_FIELDS.index(name) for name in names]

    def changed(cell: Cell) -> Cell:
        # Thousands of cells change in a filing, and `replace` takes three times as long.
        values = list(_VALUES(cell))
        for position, value in zip(positions, changes[cell.spot], strict=True):
            values[position] = value
        return Cell(*values)

    in_tables = {table for table, _, _ in changes}
    in_prose = {sentence for table, sentence, _ in changes if not table}
    tables = [
        replace(table, cells=tuple(changed(c) if c.spot in changes else c for c in table.cells))
        if table.number in in_tables
        else table
        for table in document.tables
    ]
    sentences = list(document.sentences)
    for index, sentence in enumerate(sentences):
        if sentence.number in in_prose:
            figures = (
                replace(figure, **dict(zip(names, changes[spot], strict=True)))
                if (spot := sentence.spot(figure)) in changes
                else figure
                for figure in sentence.figures
            )
            sentences[index] = replace(sentence, figures=tuple(figures))
    return replace(document, tables=tuple(tables), sentences=tuple(sentences))
