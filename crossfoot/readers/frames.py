"""Data frames of pandas, polars and Arrow, known by their attributes so that none is imported."""

import re
from collections.abc import Sequence
from itertools import chain
from typing import Any, Protocol

from crossfoot.document.raw import Block, Grid
from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError
from crossfoot.readers.rows import grid_of_rows
from crossfoot.readers.source import Progress

# The names that the libraries make up: for a blank header, and for a table that has none.
_UNNAMED = re.compile(r"Unnamed: \d+(_level_\d+)?|__UNNAMED__\d+|__index_level_\d+__")
_POSITION = re.compile(r"column_\d+|f\d+")
_REPEATED = re.compile(r"_duplicated_\d+$")
_NARROW_FLOATS = {"Float32": "float32", "float": "float32", "Float16": "float16"}
_MARKS = ("iloc", "collect_schema", "__arrow_c_stream__", "__arrow_c_array__", "__dataframe__")


class Frame(Protocol):
    @property
    def columns(self) -> Any: ...


def is_frame(value: object) -> bool:
    """Iterating over a frame gives its columns or their names, so none may pass for a list."""
    return any(hasattr(type(value), mark) for mark in _MARKS)


def blocks(frame: Any, progress: Progress | None = None) -> list[Block]:
    grid = grid_of_frame(frame)
    return [grid] if grid.cells else []


def grid_of_frame(frame: Any) -> Grid:
    kind = type(frame)
    if hasattr(kind, "compute") or hasattr(kind, "sink_csv"):
        raise ReadError(f"this {kind.__name__} is lazy; collect or compute it first")
    if hasattr(kind, "to_frame"):
        frame = frame.to_frame()
    elif hasattr(kind, "read_all"):
        frame = frame.read_all()
    if hasattr(type(frame), "iloc"):
        return _of_pandas(frame)
    if hasattr(frame, "get_columns"):
        limits.check_size(frame.height, frame.width)
        columns = [narrowed(series.to_list(), series.dtype) for series in frame.get_columns()]
        return _of_columns(frame.columns, columns)
    if hasattr(frame, "column_names") and hasattr(frame, "schema"):
        return _of_arrow(frame)
    raise ReadError(f"this {kind.__name__} is not a table; pass a pandas, polars or Arrow one")


def _of_pandas(frame: Any) -> Grid:
    limits.check_size(*frame.shape)
    index, columns = frame.index, frame.columns
    labels = [] if _only_counts(index) else _levels(index)
    header = [] if _only_counts(columns) else _levels(columns)
    corner = [[None] * len(labels) for _ in header]
    if header and labels:
        corner[-1] = list(index.names)
    top = [[*left, *map(_name, level)] for left, level in zip(corner, header, strict=True)]
    # Column by column, as arrays, since anything else widens float32 and integer columns.
    body = [frame.iloc[:, position].array for position in range(len(columns))]
    return grid_of_rows(chain(top, zip(*labels, *body, strict=True)), header_rows=len(top))


def _of_arrow(table: Any) -> Grid:
    """A table that was made from a pandas frame has that frame's index as its last columns."""
    limits.check_size(table.num_rows, table.num_columns)
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    named = [
        (name, narrowed(column.to_pylist(), column.type))
        for name, column in zip(table.column_names, table.columns, strict=True)
    ]
    for years in (spec for spec in index if isinstance(spec, dict)):  # Only its ends are stored.
        labels = range(years["start"], years["stop"], years["step"])
        if len(labels) == table.num_rows and (years["name"] or _are_years(labels)):
            named.insert(0, (years["name"] or "", list(labels)))
    named = [
        (name, values)
        for name, values in sorted(named, key=lambda column: column[0] not in index)
        if not (name in index and _UNNAMED.fullmatch(name) and _are_positions(values))
    ]
    return _of_columns([name for name, _ in named], [values for _, values in named])


def _of_columns(names: Sequence[str], columns: Sequence[Sequence[object]]) -> Grid:
    numbered = all(map(_POSITION.fullmatch, names))
    top = [] if numbered else [[_name(_REPEATED.sub("", name)) for name in names]]
    return grid_of_rows(chain(top, zip(*columns, strict=True)), header_rows=len(top))


def narrowed(values: list[Any], dtype: object) -> list[Any]:
    """Python widens a float32 0.1 to 0.10000000149, and those digits were never in the data."""
    if str(dtype) not in _NARROW_FLOATS:
        return values
    import numpy

    narrow = numpy.dtype(_NARROW_FLOATS[str(dtype)]).type
    return [None if value is None else narrow(value) for value in values]


def _name(name: object) -> object:
    return None if _UNNAMED.fullmatch(str(name)) else name


def _levels(axis: Any) -> list[list[Any]]:
    return [list(axis.get_level_values(level)) for level in range(axis.nlevels)]


def _only_counts(axis: Any) -> bool:
    """Whether an axis holds the positions that pandas gives by default, sorted or filtered."""
    if axis.nlevels > 1 or axis.name is not None or axis.dtype.kind not in "iu":
        return False
    return not _are_years(axis)


def _are_positions(labels: Sequence[Any]) -> bool:
    return all(isinstance(label, int) for label in labels) and not _are_years(labels)


def _are_years(labels: Sequence[int]) -> bool:
    return all(1800 <= label <= 2200 for label in labels)
