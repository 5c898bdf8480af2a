"""Parquet files, read a batch of rows at a time."""

import io
from collections.abc import Iterator
from typing import Any

from arro3.io import read_parquet

from crossfoot.document.raw import Block
from crossfoot.readers.frames import narrowed
from crossfoot.readers.limits import ReadError
from crossfoot.readers.rows import grid_of_rows
from crossfoot.readers.source import Progress

_DAMAGED = "it is damaged Parquet, or of a kind that is not supported; save it again"
_INDEX = "__index_level_"
"""How pandas names an index that had no name."""


def blocks(data: bytes, progress: Progress | None = None) -> list[Block]:
    if not data.endswith(b"PAR1"):
        raise ReadError(_DAMAGED)
    grid = grid_of_rows(_rows(data), header_rows=1)
    return [grid] if grid.cells else []


def _rows(data: bytes) -> Iterator[Any]:
    try:
        reader = read_parquet(io.BytesIO(data))
        names = [name for name in reader.schema.names if not name.startswith(_INDEX)]
        yield names
        for batch in reader:
            yield from zip(*(_values(batch.column(name)) for name in names), strict=True)
    except (GeneratorExit, KeyboardInterrupt):
        raise
    except BaseException as error:  # The library panics, and a panic is no Exception.
        raise ReadError(_DAMAGED) from error


def _values(column: Any) -> list[Any]:
    kind = str(column.type).strip().removeprefix("arro3.core.DataType<").removesuffix(">")
    return narrowed(column.to_pylist(), kind)
