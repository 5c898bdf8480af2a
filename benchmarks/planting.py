"""How many errors `check` catches when they are planted in filings, and how often it cries wolf.

    python benchmarks/planting.py FILING.html...

A filing is checked without its tags, as filed and then with two digits swapped in one figure of
each of its statements. The tags only say which cells are company-wide amounts of money.
"""

import re
import sys
from pathlib import Path
from random import Random

import crossfoot
from crossfoot.document.model import Cell, Document

_TAGS = re.compile(r"(?is)<ix:header\b.*?</ix:header>|</?ix:[^>]*>")
_SWAPPABLE = re.compile(r"(?<=\d,)(\d)(?!\1)(\d)(?=\d)")


def victims(document: Document, random: Random) -> list[Cell]:
    def is_fit(cell: Cell) -> bool:
        tags = document.tags.get(cell.spot, ())
        is_money = tags and tags[0].unit.isupper() and not tags[0].dimensions
        return bool(is_money and _SWAPPABLE.search(cell.raw))

    statements = (t for t in document.tables if document.facts.kind(t).kind.is_statement)
    fit = (list(filter(is_fit, table.cells)) for table in statements)
    return [random.choice(cells) for cells in fit if cells]


def swapped(page: str, cell: Cell) -> str:
    """Its length stays the same, so the other cells' spans still hold."""
    assert cell.place.span
    start, end = cell.place.span
    return page[:start] + _SWAPPABLE.sub(r"\2\1", page[start:end], count=1) + page[end:]


def culprits(page: str) -> set[tuple[object, ...]]:
    """For each finding, the places that it names, the likeliest first."""
    findings = crossfoot.check(crossfoot.read(_TAGS.sub("", page).encode())).findings
    return {tuple(getattr(place.item, "spot", None) for place in each.places) for each in findings}


def main() -> None:
    planted = caught = pinned = alarms = 0
    for path in map(Path, sys.argv[1:]):
        page = path.read_text(encoding="utf-8", errors="replace")
        cells, as_filed = victims(crossfoot.read(page.encode()), Random(path.name)), culprits(page)
        for cell in cells:
            page = swapped(page, cell)
        new = culprits(page) - as_filed
        planted, alarms = planted + len(cells), alarms + len(as_filed)
        caught += sum(any(cell.spot in places for places in new) for cell in cells)
        pinned += sum(any(cell.spot == places[0] for places in new) for cell in cells)
    print(f"{planted} planted: {caught / planted:.1%} caught, {pinned / planted:.1%} named first")
    print(f"{alarms / len(sys.argv[1:]):.2f} findings in a filing as filed")


if __name__ == "__main__":
    main()
