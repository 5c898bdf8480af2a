"""JSON records: a list of objects, one object to a line, or an object that holds such lists."""

import json
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from crossfoot.document.raw import Block
from crossfoot.readers.limits import ReadError
from crossfoot.readers.rows import grid_of_records
from crossfoot.readers.source import Progress

_DECODER = json.JSONDecoder(parse_float=Decimal)


def blocks(text: str, progress: Progress | None = None) -> list[Block]:
    try:
        found: list[Block] = [
            replace(grid_of_records([dict(_flat(row)) for row in rows]), caption=name)
            for name, rows in _lists(list(_values(text)))
        ]
    except json.JSONDecodeError as error:
        raise ReadError(f"line {error.lineno} is not JSON ({error.msg}); correct it") from None
    except (RecursionError, ValueError, ArithmeticError):
        raise ReadError("its JSON is nested too deeply, or has too long a number") from None
    if not found:
        raise ReadError("its JSON has no list of records; write one object for each row")
    return found


def _values(text: str) -> Iterator[Any]:
    position = 0
    while (position := json.decoder.WHITESPACE.match(text, position).end()) < len(text):  # type: ignore[attr-defined]
        value, position = _DECODER.raw_decode(text, position)
        yield value


def _lists(values: list[Any]) -> list[tuple[str, list[dict[str, Any]]]]:
    whole = values[0] if len(values) == 1 else values
    named = whole.items() if isinstance(whole, dict) else [("", whole)]
    return [
        (name, rows)
        for name, rows in named
        if isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)
    ]


def _flat(row: dict[str, Any], within: str = "") -> Iterator[tuple[str, Any]]:
    """The city of {"customer": {"city": ...}} is in the column "customer city"."""
    for key, value in row.items():
        if isinstance(value, dict):
            yield from _flat(value, f"{within}{key} ")
        else:
            yield within + key, "; ".join(map(str, value)) if isinstance(value, list) else value
