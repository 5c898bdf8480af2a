"""Whether a filing printed to PDF is read as well as its HTML.

    python benchmarks/printed.py FOLDER FILING.html... [--misses] [--shared ../shared]

Chromium prints each filing into FOLDER, once. Both forms are read without their inline XBRL, and
each tagged figure that stands alone in a table cell is compared with its tag, by the measures of
`xbrl_check.py`. A PDF has no offsets, so in both forms a figure's cell is found by aligning the
cells that were read with the numbers in the HTML's table cells, in order.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterable
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import crossfoot
from crossfoot.document.model import Cell, Document

MEASURES = ("found", "amount", "end", "length")
MOST_POINTS_LOST = 2
FEWEST_FIGURES = 50

_NUMBER = re.compile(r"(?<![\d.,])\d[\d,]*(?:\.\d+)?|\.\d+")
_MARKUP_OR_NUMBER = re.compile(rf"<[^>]*>|&#?\w+;|(?P<number>{_NUMBER.pattern})")

Tagged = Any
"""As `untag.py` gives it."""


def printed(filing: Path, folder: Path) -> Path:
    pdf = (folder / f"{filing.stem}.pdf").absolute()
    if not pdf.exists():
        folder.mkdir(parents=True, exist_ok=True)
        options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", f"--print-to-pdf={pdf}"]
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        command = ["chromium", *options, offline, filing.absolute().as_uri()]
        subprocess.run(command, check=True, capture_output=True)
    return pdf


def numbers_in_cells(page: str) -> dict[int, str]:
    """Each number that stands alone in a table cell, tagged or not, by its offset."""
    from xbrl_check import in_a_cell

    found = (match for match in _MARKUP_OR_NUMBER.finditer(page) if match["number"])
    return {match.start(): match[0] for match in found if in_a_cell(page, match.start())}


def aligned(numbers: dict[int, str], document: Document) -> dict[int, Cell]:
    cells = [
        (cell, digits[0])
        for table in document.tables
        for cell in table.cells
        if cell.value is not None and (digits := _NUMBER.search(cell.raw))
    ]
    offsets = list(numbers)
    matcher = SequenceMatcher(None, list(numbers.values()), [text for _, text in cells], False)
    return {
        offsets[ours + step]: cells[theirs + step][0]
        for ours, theirs, length in matcher.get_matching_blocks()
        for step in range(length)
    }


def judged(figure: Tagged, cell: Cell | None) -> dict[str, bool]:
    from xbrl_check import _SCHEDULE

    if cell is None or cell.value is None:
        return dict.fromkeys(MEASURES, False)
    amount, period = abs(cell.value * (cell.scale or 1)), cell.period
    right = {"found": True, "amount": abs(amount / abs(figure.amount) - 1) < 1e-9}
    if not _SCHEDULE.search(figure.concept):
        right["end"] = bool(period and period.end and abs((period.end - figure.end).days) <= 7)
        right["length"] = period is not None and (period.months or 0) == figure.months
    return right


def percentages(verdicts: Iterable[dict[str, bool]]) -> dict[str, float]:
    rows = list(verdicts)
    return {name: 100 * mean(row[name] for row in rows if name in row) for name in MEASURES}


def compare(filing: Path, pdf: Path, misses: bool) -> list[dict[str, float]]:
    """The scores of the HTML and of the PDF; none for a filing with few figures."""
    from untag import untag

    page, tagged = untag(filing.read_text(encoding="utf-8", errors="replace"))
    numbers = numbers_in_cells(page)
    figures = [figure for figure in tagged if figure.amount and figure.offset in numbers]
    if len(figures) < FEWEST_FIGURES:
        return []
    with TemporaryDirectory() as folder:
        plain = Path(folder, "report.html")
        plain.write_text(page, encoding="utf-8")
        forms = [aligned(numbers, crossfoot.read(path)) for path in (plain, pdf)]
    for figure in figures if misses else ():
        cells = [form.get(figure.offset) for form in forms]
        before, after = (judged(figure, cell) for cell in cells)
        if lost := [name for name in after if before.get(name) and not after[name]]:
            print(lost, numbers[figure.offset], figure.concept, *map(described, cells), sep="\n  ")
    return [percentages(judged(f, form.get(f.offset)) for f in figures) for form in forms]


def described(cell: Cell | None) -> object:
    return cell and (cell.place.page, cell.row_path, cell.column_path, cell.scale, cell.period)


def line(name: str, html: dict[str, float], pdf: dict[str, float]) -> str:
    return f"{name:32}" + "".join(f"{html[key]:9.1f} {pdf[key]:5.1f}" for key in html)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("filings", type=Path, nargs="+")
    parser.add_argument("--misses", action="store_true", help="print what only the PDF gets wrong")
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    args = parser.parse_args()
    sys.path.append(str(args.shared))
    print(f"{'HTML, then PDF':32}" + "".join(f"{name:>15}" for name in MEASURES))
    scores = []
    for filing in args.filings:
        if pair := compare(filing, printed(filing, args.folder), args.misses):
            scores.append(pair)
            print(line(filing.stem, *pair), flush=True)
    html, pdf = ({key: mean(s[form][key] for s in scores) for key in MEASURES} for form in (0, 1))
    print(line(f"Mean of {len(scores)}", html, pdf))
    return any(html[key] - pdf[key] > MOST_POINTS_LOST for key in html)


if __name__ == "__main__":
    sys.exit(main())
