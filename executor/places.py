"""Finding in a document what an operand names: a reference, a row, or a literal's places."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from fractions import Fraction
from typing import TypeVar
from weakref import WeakKeyDictionary

from crossfoot.document.model import Cell, Document, Figure, HeaderPath, Row, Sentence, Table
from crossfoot.document.scales import ONE, PERCENT
from crossfoot.executor.errors import (
    AmbiguousRowError,
    MissingFigureError,
    UnknownReferenceError,
    UnknownRowError,
)
from crossfoot.executor.trace import Source
from crossfoot.executor.units import PROPORTIONS, Quantity
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import CellRef, Number, Reference, TextRef

_EACH = re.compile(r"\bper[ -](?!cent)|\bprice\b|\beps\b", re.IGNORECASE)
_Numbered = TypeVar("_Numbered", Table, Sentence)
_BY_MAGNITUDE: WeakKeyDictionary[Document, dict[Fraction, list[Source]]] = WeakKeyDictionary()


def locate(reference: Reference, document: Document | None, step: int | None = None) -> Source:
    name = operand_text(reference)
    if document is None:
        raise UnknownReferenceError(f"{name} needs a document. Give one, or write a number.", step)
    if isinstance(reference, TextRef):
        sentence = _numbered(document.sentences, reference.sentence)
        if sentence is None or not 1 <= reference.figure <= len(sentence.figures):
            has = (
                f"that sentence has {len(sentence.figures)}"
                if sentence
                else f"the document has {len(document.sentences)} sentences"
            )
            raise UnknownReferenceError(f"there is no figure {name}: {has}.", step)
        return Source(reference, sentence.figures[reference.figure - 1], sentence, document)
    table = table_of(reference.table, document, step)
    if cell := table.at(reference.row, reference.column):
        return Source(reference, cell, table, document)
    in_rows = any(row.index == reference.row for row in table.rows)
    if in_rows and any(column.index == reference.column for column in table.columns):
        raise MissingFigureError(f"{name} is blank. Use a cell that holds a figure.", step)
    raise UnknownReferenceError(
        f"{name} is not a data cell. 'crossfoot show' gives the addresses.", step
    )


def table_of(number: int, document: Document, step: int | None) -> Table:
    table = _numbered(document.tables, number)
    if table is None:
        raise UnknownReferenceError(
            f"there is no table {number}: the document has {len(document.tables)}.", step
        )
    return table


def quantity_of(source: Source) -> Quantity | None:
    item, within = source.item, source.within
    if item.value is None:
        return None
    if isinstance(item, Figure):
        assert isinstance(within, Sentence)
        if item.unit is None and item.scale is None:
            return Quantity(item.value, counted=True)
        each = bool(_EACH.search(within.text[item.end : item.end + 6]))
    else:
        names = " ".join(item.row_path + item.column_path)
        each = item.unit != "shares" and bool(_EACH.search(names))
    return printed(item.value, item, each=each and (item.scale or ONE) == 1)


def printed(value: Fraction, item: Cell | Figure, *, each: bool = False) -> Quantity:
    """`value` in the unit and scale of the item. The literal 5 for "5%" is in hundredths."""
    scale = item.scale
    if item.unit in PROPORTIONS:
        scale = scale or ONE
        if value and item.value and value is not item.value:
            scale *= abs(item.value / value)
    return Quantity(value, item.unit, scale, each=each)


def places_of(literal: Number, document: Document) -> list[Source]:
    """Where the literal is printed: as it is or, failing that, with another sign or a "%"."""
    if document not in _BY_MAGNITUDE:
        _BY_MAGNITUDE[document] = _index(document)
    index, value = _BY_MAGNITUDE[document], literal.value
    same = index.get(abs(value), [])
    if literal.text.endswith("%"):
        same = [source for source in same if source.item.unit in PROPORTIONS]
    bare = [s for s in index.get(abs(value) * 100, []) if s.item.scale == PERCENT]
    signed = [
        source
        for source in index.get(abs(value) / 100, [])
        if source.item.unit == "percent" and source.item.scale != PERCENT
    ]
    exact = [source for source in same if source.item.value == value]
    found = exact or same or bare or ([] if literal.text.endswith("%") else signed)
    # The index must not hold its document, or neither would ever be freed.
    return [replace(source, document=document) for source in found]


def mentions_year(document: Document, literal: Number) -> bool:
    """A year is no figure, yet a program may subtract one from another."""
    if not re.fullmatch(r"(19|20)\d\d", literal.text):
        return False
    year = re.compile(rf"(?<![\d.,]){literal.text}(?!\d)")
    texts = [sentence.text for sentence in document.sentences]
    for table in document.tables:
        texts += [name for row in table.rows for name in row.path]
        texts += [name for column in table.columns for name in column.path]
    return any(map(year.search, texts))


def row_cells(name: str, document: Document | None, step: int) -> list[Source]:
    """The cells of the row called "Services", "Net sales > Services" or "T2!Services"."""
    if document is None:
        raise UnknownRowError(f"the row {name!r} needs a document. Give one.", step)
    table, row = _row(name, document, step)
    cells = _cells(table, row)[0 if row.path else 1 :]
    if all(cell.value is None for cell in cells):
        raise MissingFigureError(f"the row {name!r} holds no figure.", step)
    return [cell_source(cell, table, document) for cell in cells]


def _row(name: str, document: Document, step: int) -> tuple[Table, Row]:
    prefix = re.match(r"[Tt]([0-9]{1,9})!", name)
    tables = [table for table in document.tables if not prefix or table.number == int(prefix[1])]
    label = name[prefix.end() :] if prefix else name
    rows = [(table, row, _path(table, row)) for table in tables for row in table.rows]
    for key in (folded, _letters_only, _without_marks):
        for wanted in ([key(label)], [key(part) for part in label.split(">")]):
            found = [
                (table, row, path)
                for table, row, path in rows
                if all(wanted) and [key(part) for part in path[-len(wanted) :]] == wanted
            ]
            if len(found) == 1:
                return found[0][:2]
            if found:
                names = (f"T{table.number}!{' > '.join(path)}" for table, _, path in found[:4])
                raise AmbiguousRowError(
                    f"{len(found)} rows are called {name!r} ({'; '.join(names)}). "
                    "Name one in that way, or list its cells.",
                    step,
                )
    leaves = {path[-1].casefold() for _, _, path in rows[:2000] if path}
    close = get_close_matches(label.casefold(), leaves)
    remedy = f"Did you mean {close[0]!r}?" if close else "'crossfoot show' lists the rows."
    raise UnknownRowError(f"no row is called {name!r}. {remedy}", step)


def _cells(table: Table, row: Row) -> list[Cell]:
    return [cell for column in table.columns if (cell := table.at(row.index, column.index))]


def _path(table: Table, row: Row) -> HeaderPath:
    """A row with no label goes by its first cell."""
    return row.path or tuple(cell.raw for cell in _cells(table, row)[:1])


def folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _letters_only(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold())


def _without_marks(name: str) -> str:
    return _letters_only(re.sub(r"\( ?\w{1,2} ?\)", "", name))


def _numbered(items: tuple[_Numbered, ...], number: int) -> _Numbered | None:
    if 1 <= number <= len(items) and items[number - 1].number == number:
        return items[number - 1]
    return next((item for item in items if item.number == number), None)


def cell_source(cell: Cell, table: Table, document: Document | None = None) -> Source:
    return Source(CellRef(table.number, cell.row, cell.column), cell, table, document)


def _sources(document: Document) -> Iterator[Source]:
    for table in document.tables:
        yield from (cell_source(cell, table) for cell in table.cells)
    for sentence in document.sentences:
        for number, figure in enumerate(sentence.figures, 1):
            yield Source(TextRef(sentence.number, number), figure, sentence)


def _index(document: Document) -> dict[Fraction, list[Source]]:
    index = defaultdict(list)
    for source in _sources(document):
        if source.item.value is not None:
            index[abs(source.item.value)].append(source)
    return dict(index)
