"""The `table` and `text` arguments of `crossfoot.answer`, as one document."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from crossfoot.document.model import Document
from crossfoot.document.raw import Block
from crossfoot.readers import formats
from crossfoot.readers.assemble import assemble
from crossfoot.readers.frames import grid_of_frame, is_frame
from crossfoot.readers.limits import ReadError
from crossfoot.readers.placement import interleaved
from crossfoot.readers.rows import grid_of_records, grid_of_rows

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def to_document(table: object, text: str | Sequence[str] | None) -> Document:
    """Every table that is passed is kept; only a file is searched for mere page layout."""
    tables = [formats.of(one) if _is_file(one) else one for one in _tables(table)]
    blocks = interleaved(list(_passages(text)), [_blocks(one) for one in tables])
    reports = any(isinstance(one, formats.Content) and not one.is_table for one in tables)
    # Offsets, and so inline XBRL, only mean something where there is one text.
    only = tables[0] if len(tables) == 1 else None
    source = only.text if isinstance(only, formats.Content) else only
    name = table.name if isinstance(table, Path) else ""
    text = source if isinstance(source, str) else ""
    return assemble(blocks, name=name, keep_all=not reports, source=text)


def _passages(text: Any) -> Iterator[str]:
    for passage in [] if text is None else text if _is_list(text) else [text]:
        if not isinstance(passage, str):
            raise ReadError(f"text cannot be a {type(passage).__name__}; pass strings")
        for part in _PARAGRAPH_BREAK.split(passage):
            if part.strip():
                yield " ".join(part.split())


def _tables(table: Any) -> Iterator[object]:
    """One table, or each of a list of them."""
    if table is None:
        return
    if not _is_list(table):
        yield table
        return
    items = [list(item) if _is_list(item) else item for item in table]
    if any(map(_is_whole_table, items)):
        yield from (item for item in items if item is not None)
    elif items:
        yield items


def _is_whole_table(item: Any) -> bool:
    """As opposed to a row."""
    if isinstance(item, list):
        return any(_is_list(value) or isinstance(value, Mapping) for value in item)
    return isinstance(item, str) or _is_file(item) or is_frame(item)


def _blocks(table: Any) -> list[Block]:
    if isinstance(table, formats.Content):
        with formats.naming(table.path):
            return table.blocks()
    if isinstance(table, str):
        return formats.of_string(table).blocks()
    if is_frame(table):
        return [grid_of_frame(table)]
    if isinstance(table, list) and all(isinstance(row, Mapping) for row in table):
        return [grid_of_records(table)]
    if isinstance(table, list) and all(map(_is_list, table)):
        return [grid_of_rows(table)]
    raise ReadError(
        f"this {type(table).__name__} is not a table; pass a list of rows, a data frame, "
        "an HTML, Markdown or CSV string, a Path, or a list of those"
    )


def _is_file(value: object) -> bool:
    opened = callable(getattr(value, "read", None))
    return isinstance(value, os.PathLike | bytes | bytearray) or (opened and not is_frame(value))


def _is_list(value: object) -> bool:
    if isinstance(value, str | Mapping) or not isinstance(value, Iterable):
        return False
    return isinstance(value, list) or not (_is_file(value) or is_frame(value))
