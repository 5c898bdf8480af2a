"""A grid as a file, which appears whole or not at all; and its figures as people read them."""

import json
from collections.abc import Iterable
from pathlib import Path

from crossfoot.batch.output import plain, write_csv
from crossfoot.comparables.model import Grid, GridCell
from crossfoot.destination import Destination
from crossfoot.errors import CrossfootError


def check_format(out: Path) -> None:
    if out.suffix.lower() not in (".csv", ".json", ".xlsx"):
        raise CrossfootError(
            f"Cannot tell how to write {out}. End its name in .csv, .json or .xlsx."
        )


def write(grid: Grid, out: Destination) -> None:
    suffix = out.path.suffix.lower()
    with out.draft() as draft:
        if suffix == ".json":
            draft.write_text(json.dumps(grid.to_dict(), indent=1) + "\n", encoding="utf-8")
        elif suffix == ".csv":
            write_csv(draft, grid.header, ([*map(plain, row)] for row in grid.table()))
        else:
            from crossfoot.comparables.workbook import write_workbook

            write_workbook(grid, draft)


def decimals(column: Iterable[GridCell]) -> int:
    """The places to show throughout a column."""
    numbers = [cell for cell in column if isinstance(cell.value, float)]
    if any(cell.unit in ("percent", "points") for cell in numbers):
        return 1
    sizes = [
        abs(float(cell.value or 0)) for cell in numbers if not float(cell.value or 0).is_integer()
    ]
    if not sizes:
        return 0
    return 2 if min(sizes) < 1 or all(cell.scale == 1 for cell in numbers) else 1


def caption(grid: Grid) -> str:
    if grid.scale == "units":
        return "Amounts are in units."
    return f"Amounts are in {grid.scale}, except ratios and amounts per share."
