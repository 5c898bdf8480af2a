"""Whether a filing's figures are read, without its tags, as those tags have them.

    python benchmarks/tags.py FILING.html... [--pdf FOLDER] [--misses]

Each tagged figure of a table, other than zero, is compared with the same cell of the filing read
without tags. With --pdf, Chromium also prints each filing into FOLDER, once. A PDF has no offsets,
so a figure's cell there is found by aligning the digits of all the cells, in order.
"""

import argparse
import re
import subprocess
import sys
from collections.abc import Mapping
from difflib import SequenceMatcher
from pathlib import Path
from statistics import mean

import crossfoot
from crossfoot.document.model import Cell, Document, Spot, Tag
from crossfoot.facts.build import without_tags

MEASURES = ("found", "amount", "end", "length")
MOST_POINTS_LOST = 2
FEWEST_FIGURES = 50


def printed(filing: Path, folder: Path) -> Path:
    pdf = (folder / f"{filing.stem}.pdf").absolute()
    if not pdf.exists():
        folder.mkdir(parents=True, exist_ok=True)
        options = ["--headless", "--no-sandbox", "--no-pdf-header-footer", f"--print-to-pdf={pdf}"]
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        command = ["chromium", *options, offline, filing.absolute().as_uri()]
        subprocess.run(command, check=True, capture_output=True)
    return pdf


def figures(document: Document) -> list[Cell]:
    return [cell for table in document.tables for cell in table.cells if cell.value]


def aligned(html: Document, pdf: Document) -> dict[Spot, Cell]:
    ours, theirs = figures(html), figures(pdf)
    one, other = ([re.sub(r"\D", "", cell.raw) for cell in each] for each in (ours, theirs))
    return {
        ours[first + step].spot: theirs[second + step]
        for first, second, length in SequenceMatcher(None, one, other, False).get_matching_blocks()
        for step in range(length)
    }


def judged(cell: Cell | None, tag: Tag, is_a_schedule: bool) -> dict[str, bool]:
    """A schedule of future years is tagged at the filing's date, so its periods are not judged."""
    if cell is None or cell.value is None:
        return dict.fromkeys(MEASURES, False)
    amount, period = abs(cell.value * (cell.scale or 1)), cell.period
    right = {"found": True, "amount": amount == abs(tag.value * tag.scale)}
    if not is_a_schedule:
        right["end"] = bool(period and period.end and abs((period.end - tag.end).days) <= 7)
        right["length"] = period is not None and (period.months or 0) == (tag.months or 0)
    return right


def scores(tagged: Document, read: Mapping[Spot, Cell], misses: bool) -> dict[str, float]:
    verdicts = []
    for cell in (cell for cell in figures(tagged) if cell.spot in tagged.tags):
        tag, own = tagged.tags[cell.spot][0], read.get(cell.spot)
        verdicts.append(judged(own, tag, bool(cell.period and cell.period.year > tag.end.year)))
        if misses and not all(verdicts[-1].values()):
            print(" ", verdicts[-1], cell.raw, tag, own and (own.scale, own.period))
    return {name: 100 * mean(v[name] for v in verdicts if name in v) for name in MEASURES}


def line(name: str, forms: list[dict[str, float]]) -> str:
    return f"{name:32}" + "".join(f"{form[key]:8.1f}" for key in MEASURES for form in forms)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filings", type=Path, nargs="+")
    parser.add_argument("--pdf", type=Path, metavar="FOLDER")
    parser.add_argument("--misses", action="store_true", help="print each figure that differs")
    args = parser.parse_args()
    print(", ".join(MEASURES), "of the HTML, each followed by that of the PDF" * bool(args.pdf))
    rows = []
    for filing in args.filings:
        tagged = crossfoot.read(filing)
        if sum(cell.spot in tagged.tags for cell in figures(tagged)) < FEWEST_FIGURES:
            continue
        forms = [{cell.spot: cell for cell in figures(without_tags(tagged))}]
        if args.pdf:
            forms.append(aligned(tagged, crossfoot.read(printed(filing, args.pdf))))
        rows.append([scores(tagged, form, args.misses) for form in forms])
        print(line(filing.stem, rows[-1]), flush=True)
    means = [
        {key: mean(each[key] for each in form) for key in MEASURES}
        for form in zip(*rows, strict=True)
    ]
    print(line(f"Mean of {len(rows)}", means))
    return any(means[0][key] - means[-1][key] > MOST_POINTS_LOST for key in MEASURES)


if __name__ == "__main__":
    sys.exit(main())
