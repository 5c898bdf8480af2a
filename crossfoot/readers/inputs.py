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
from crossfoot.readers.limits import ReadError
from crossfoot.readers.placement import interleaved
from crossfoot.readers.rows import grid_of_frame, grid_of_records, grid_of_rows

_PARAGRAPH_BREAK = re.compile(r"\n\s*\n")


def to_document(table: object, text: str | Sequence[str] | None) -> Document:
    """Every table that is passed is kept; only a file is searched for mere page layout."""
    tables = list(_tables(table))
    blocks = interleaved(list(_passages(text)), [_blocks(one) for one in tables])
    return assemble(blocks, keep_all=not any(map(_is_report, tables)))


def _is_report(table: object) -> bool:
    return isinstance(table, os.PathLike) and not formats.is_one_table(Path(table))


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
    return isinstance(item, str | os.PathLike) or _is_pandas(item)


def _blocks(table: Any) -> list[Block]:
    if isinstance(table, os.PathLike):
        with formats.naming(Path(table)):
            return formats.of_file(Path(table)).blocks()
    if isinstance(table, str):
        return formats.of_string(table).blocks()
    if _is_pandas(table):
        return [grid_of_frame(table.to_frame() if table.ndim == 1 else table)]
    if isinstance(table, list) and all(isinstance(row, Mapping) for row in table):
        return [grid_of_records(table)]
    if isinstance(table, list) and all(map(_is_list, table)):
        return [grid_of_rows(table)]
    raise ReadError(
        f"this {type(table).__name__} is not a table; pass a list of rows, a DataFrame, "
        "an HTML, Markdown or CSV string, a Path, or a list of those"
    )


def _is_pandas(value: object) -> bool:
    return hasattr(value, "iloc")


def _is_list(value: object) -> bool:
    scalar = isinstance(value, str | bytes | Mapping) or _is_pandas(value)
    return isinstance(value, Iterable) and not scalar
