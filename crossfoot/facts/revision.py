"""A document with the scales or the periods of some figures changed."""

from collections.abc import Mapping
from dataclasses import fields, replace
from operator import attrgetter
from typing import Literal

from crossfoot.document.model import Cell, Document, Spot

_FIELDS = [field.name for field in fields(Cell)]
_VALUES = attrgetter(*_FIELDS)


def revised(
    document: Document, name: Literal["period", "scale"], changes: Mapping[Spot, object]
) -> Document:
    """Tables and sentences with no change stay the same objects."""
    if not changes:
        return document
    position = _FIELDS.index(name)

    def changed(cell: Cell) -> Cell:
        # Thousands of cells change in a filing, and `replace` takes three times as long.
        values = list(_VALUES(cell))
        values[position] = changes[cell.spot]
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
                replace(figure, **{name: changes[spot]})  # type: ignore[arg-type]
                if (spot := sentence.spot(figure)) in changes
                else figure
                for figure in sentence.figures
            )
            sentences[index] = replace(sentence, figures=tuple(figures))
    return replace(document, tables=tuple(tables), sentences=tuple(sentences))
