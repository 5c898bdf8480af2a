"""crossfoot grid"""

import argparse
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path

from rich.cells import cell_len
from rich.text import Text

from crossfoot.cli.exits import Exit
from crossfoot.cli.options import (
    add_file_options,
    add_overwrite_option,
    add_question_options,
    positive_integer,
    question_options,
)
from crossfoot.cli.progress import progress_bar
from crossfoot.cli.screen import Screen
from crossfoot.cli.workers import worker_pool
from crossfoot.comparables import grid
from crossfoot.comparables.model import SCALES, Grid, GridCell
from crossfoot.comparables.output import caption, decimals
from crossfoot.explain.grid import text
from crossfoot.explain.words import printable

_SIDE = ("Report", "Period", "Currency")
_GAP = 2


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="the reports, one to a row")
    add(
        "--ask",
        nargs="+",
        action="extend",
        required=True,
        metavar="MEASURE",
        help='one to a column, in quotes if it has spaces: revenue "operating margin"',
    )
    add("--period", help='such as "2024" or "Q2 2025" (default: each report\'s latest)')
    add("--scale", choices=SCALES, help="of amounts (default: what most of the reports print)")
    add("--out", type=Path, help="also write a .csv, .json or .xlsx file")
    add("--json", action="store_true", help="print the grid as JSON")
    add("--jobs", type=positive_integer, metavar="N", help="processes, with one thread each")
    add_overwrite_option(parser)
    add_question_options(parser)
    add_file_options(parser)


def run(args: argparse.Namespace) -> int:
    pool = worker_pool(args.jobs) if args.jobs else nullcontext()
    with pool as executor, progress_bar("Answering") as progress:
        made = grid(
            args.files,
            args.ask,
            period=args.period,
            scale=args.scale,
            out=args.out,
            overwrite=args.overwrite,
            executor=executor,
            progress=progress,
            encoding=args.encoding,
            decimal=args.decimal,
            **question_options(args),
        )
    if args.json:
        print(json.dumps(made.to_dict()))
    else:
        screen = Screen()
        screen.show(grid_lines(made, screen.width))
    if args.out:
        print(printable(f"Wrote {args.out}."), file=sys.stderr)
    failed = any(cell.status == "error" for row in made.rows for cell in row.cells.values())
    return Exit.NOT_ANSWERED if failed else Exit.OK


def grid_lines(made: Grid, width: int) -> Iterator[Text]:
    """Columns that do not fit go on in a further block. A remark is a footnote."""
    remarks: dict[str, int] = {}
    marks = {
        (position, name): f"[{remarks.setdefault(remark, len(remarks) + 1)}]"
        for position, row in enumerate(made.rows)
        for name in made.measures
        if (remark := row.remark(name))
    }
    rows = [_SIDE, *((row.title, row.period or "", row.currency or "") for row in made.rows)]
    side = [_padded(column, str.ljust) for column in zip(*rows, strict=True)]
    blocks = [list(side)]
    for name in made.measures:
        cells = [row.cells[name] for row in made.rows]
        places = decimals(cells)
        shown = (f"{marks.get((n, name), '')} {_shown(c, places)}" for n, c in enumerate(cells))
        column = _padded((name, *map(str.strip, shown)), str.rjust)
        used = sum(len(each[0]) + _GAP for each in blocks[-1])
        if used + len(column[0]) > width and len(blocks[-1]) > len(side):
            blocks.append(list(side))
        blocks[-1].append(column)
    for block in blocks:
        for number, line in enumerate(zip(*block, strict=True)):
            yield text((" " * _GAP).join(line).rstrip(), "" if number else "bold")
        yield Text()
    yield text(caption(made), "dim")
    yield from (text(f"[{number}] {remark}", "yellow") for remark, number in remarks.items())


def _padded(column: tuple[str, ...], pad: Callable[[str, int], str]) -> list[str]:
    texts = list(map(printable, column))
    room = max(map(cell_len, texts))
    return [pad(each, room - cell_len(each) + len(each)) for each in texts]


def _shown(cell: GridCell, places: int) -> str:
    if not isinstance(cell.value, float):
        return cell.display or ""
    if cell.unit in ("percent", "points"):
        return f"{cell.value * 100:,.{places}f}{'%' if cell.unit == 'percent' else ' points'}"
    return f"{cell.value:,.{places}f}"
