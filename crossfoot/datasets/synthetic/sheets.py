"""Made-up spreadsheets: years, quarters or months across the top, or one record to a row."""

from calendar import month_abbr
from collections.abc import Sequence
from itertools import product
from random import Random

from crossfoot.datasets.synthetic.marking import book, choose
from crossfoot.document.model import Document
from crossfoot.readers.assemble import assemble
from crossfoot.readers.rows import grid_of_rows

_ACCOUNTS = (
    "[Revenue|Sales|Net sales]",
    "[Cost of sales|COGS|Direct costs]",
    "[Marketing|Advertising|Salaries|Rent]",
    "[Operating income|EBITDA|Operating profit]",
    "[Net income|Profit after tax]",
)


def invented_sheet(year: int, rng: Random) -> Document:
    schema = rng.choice(book("records")["schemas"])
    noun, items = rng.choice(list(schema["texts"].items()))
    kind = noun.split("/")[0].capitalize()
    names = [*schema["numbers"], "revenue", "sales"]
    measures = [name.capitalize() for name in rng.sample(names, rng.randint(1, 3))]
    (unit, periods), roll = _periods(year, rng), rng.random()

    def figures(count: int, size: float = 5000) -> list[int]:
        return [round(size * rng.uniform(0.7, 1.3)) for _ in range(count)]

    rows: list[Sequence[object]]
    if roll < 0.12:
        rows = [[kind, *measures], *([item, *figures(len(measures))] for item in items)]
    elif roll < 0.25:
        records = product(items, periods[-4:])
        rows = [[kind, unit, *measures], *([*each, *figures(len(measures))] for each in records)]
    elif roll < 0.6:
        body = [figures(len(periods), rng.uniform(300, 9000)) for _ in items]
        rows = [[kind, *periods], *([item, *row] for item, row in zip(items, body, strict=True))]
        if rng.random() < 0.5:
            rows.insert(1, [measures[0]])
        else:
            rows[0] = [f"{measures[0]} by {kind.lower()}", *periods]
        if rng.random() < 0.5:
            rows.append(["Total", *map(sum, zip(*body, strict=True))])
    else:
        sized = zip(_ACCOUNTS, (9000, 4000, 900, 1500, 700), strict=True)
        rows = [[unit, *periods]]
        rows += [[choose(name, rng), *figures(len(periods), size)] for name, size in sized]
        rows = list(zip(*rows, strict=True)) if rng.random() < 0.5 else rows
    return assemble([grid_of_rows(rows)], keep_all=True)


def _periods(year: int, rng: Random) -> tuple[str, list[str]]:
    roll = rng.random()
    if roll < 0.2:
        return "Year", [str(each) for each in range(year - rng.randint(2, 7), year + 1)]
    if roll < 0.4:
        return "Month", [f"{month_abbr[m]} {year}" for m in range(1, rng.choice((6, 12, 12)) + 1)]
    style = choose("[Q{q} {Y}|Q{q} {Y}|{Y} Q{q}|Q{q} FY{y}|{Y}-Q{q}]", rng)
    quarters = [style.format(q=q, Y=y, y=y % 100) for y in (year - 1, year) for q in (1, 2, 3, 4)]
    return "Quarter", quarters[-rng.choice((4, 5, 8, 8)) :]
