"""A grid of twelve measures scored against filings' own tags, and the cost of reading many at once.

python benchmarks/across.py data/filings/dev
"""

import argparse
import random
import statistics
import time
import tracemalloc
from pathlib import Path

import crossfoot
from crossfoot.comparables.cells import cell_record
from crossfoot.comparables.model import grid_of
from crossfoot.facts.build import without_tags

MEASURES = {
    "revenue": ["Revenues", "RevenueFromContractWithCustomerExcludingAssessedTax"],
    "gross profit": ["GrossProfit"],
    "operating income": ["OperatingIncomeLoss"],
    "income tax expense": ["IncomeTaxExpenseBenefit"],
    "net income": ["NetIncomeLoss"],
    "diluted EPS": ["EarningsPerShareDiluted"],
    "cash and cash equivalents": ["CashAndCashEquivalentsAtCarryingValue"],
    "total assets": ["Assets"],
    "total liabilities": ["Liabilities"],
    "stockholders' equity": ["StockholdersEquity"],
    "operating cash flow": ["NetCashProvidedByUsedInOperatingActivities"],
    "capital expenditures": ["PaymentsToAcquirePropertyPlantAndEquipment"],
}


def tagged(document, concepts):
    """The company's own amounts for the period that the filing is about, by their months."""
    tags = [tag for each in document.tags.values() for tag in each if not tag.dimensions]
    end = max((tag.end for tag in tags if tag.concept in ("Assets", "NetIncomeLoss")), default=None)
    return {(t.months, t.value * t.scale) for t in tags if t.concept in concepts and t.end == end}


def score_grid(paths, documents, untagged):
    asked = map(without_tags, documents) if untagged else documents
    records = [[cell_record(crossfoot.ask(each, name)) for name in MEASURES] for each in asked]
    grid, exist, filled, right = grid_of(paths, list(MEASURES), records, None), 0, 0, 0
    for row, document in zip(grid.rows, documents, strict=True):
        for name, cell in row.cells.items():
            if truths := tagged(document, MEASURES[name]):
                is_right = cell.value is not None and any(
                    months == cell.months and abs(cell.value * cell.scale - x) <= 1e-9 * abs(x)
                    for months, x in truths
                )
                exist, filled = exist + 1, filled + (cell.value is not None)
                right += is_right
                if not is_right:
                    wanted = [(months, float(amount)) for months, amount in truths]
                    print(f"{document.name}: {name}: {cell.display or cell.reason} for {wanted}")
    print(
        f"{exist} cells exist, {filled / exist:.1%} are filled, {right / filled:.1%} of them right"
    )


def cost(documents):
    def seconds(document, question):
        start = time.process_time()
        crossfoot.ask(document, question)
        return time.process_time() - start

    for count in (len(documents) // 2, len(documents)):
        tracemalloc.start()
        whole = crossfoot.read(documents[:count])
        print(f"joining {count} filings takes {tracemalloc.get_traced_memory()[0] / 1e6:.0f} MB")
        tracemalloc.stop()
    named = [each for each in documents if each.facts.company.names][:5]
    one_company = crossfoot.read([named[0]] * len(documents))
    for title, many, own in (("companies", whole, named), ("one company", one_company, named[:1])):
        ratios = []
        for document in own:
            for name in ("revenue", "operating margin", "growth of net income"):
                question = f"{document.facts.company.names[0]}'s {name}"
                times = [min(seconds(d, question) for _ in range(2)) for d in (many, document)]
                ratios.append(times[0] / times[1])
        middle = statistics.median(ratios)
        print(f"{title}: {middle:.2f} times one filing's time, and {max(ratios):.2f} at most")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sample", type=int, help="a seeded sample of this many filings")
    parser.add_argument("--untagged", action="store_true", help="answer without the tags")
    args = parser.parse_args()
    paths = sorted(args.folder.glob("*.*htm*"))
    paths = random.Random(0).sample(paths, args.sample or len(paths))
    documents = [crossfoot.read(path) for path in paths]
    score_grid(paths, documents, args.untagged)
    cost(documents[:20])


if __name__ == "__main__":
    main()
