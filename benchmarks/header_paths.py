"""How well the inferred header paths agree with the ones that the data sets' authors give.

    python benchmarks/header_paths.py data [--split train] [--show 10]

HiTab gives a tree of headers for each side of a table, and MultiHiertt a sentence for each cell.
Paths are compared as sets of words, after footnote marks and scale notes are taken out of the gold.
"""

import argparse
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from crossfoot.datasets import hitab, multihiertt
from crossfoot.document.model import Cell
from crossfoot.readers.tables.labels import clean

Scores = dict[str, list[float]]
_DESCRIPTION = re.compile(r"Table \d+ shows (.*) is .*", re.DOTALL)
_FILLERS = {"of", "data"}


def words(names: Iterable[str]) -> set[str]:
    return {word for name in names for word in re.findall(r"\w+", clean(name).lower())}


def compare(scores: Scores, side: str, found: set[str], gold: set[str]) -> bool:
    shared = len(found & gold)
    scores[f"{side}, exact"].append(found == gold)
    scores[f"{side}, word F1"].append(2 * shared / (len(found) + len(gold)) if found or gold else 1)
    return found == gold


def gold_paths(
    node: dict[str, Any], texts: list[list[str]], axis: str, above: tuple[str, ...] = ()
) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The row or column of each header, with its path. Inner headers come after outer ones."""
    for child in node["children"]:
        row, column = child["row_index"], child["column_index"]
        inside = 0 <= row < len(texts) and 0 <= column < len(texts[row])
        path = (*above, str(texts[row][column])) if inside else above
        yield child[axis], path
        yield from gold_paths(child, texts, axis, path)


def score_hitab(folder: Path, split: str, misses: Counter[str]) -> Scores:
    samples = (folder / f"{split}_samples.jsonl").read_text(encoding="utf-8").splitlines()
    scores: Scores = defaultdict(list)
    for name in sorted({json.loads(line)["table_id"] for line in samples}):
        raw = json.loads((folder / "tables" / "raw" / f"{name}.json").read_text(encoding="utf-8"))
        table = hitab.table(folder, name).tables[0]
        rows = dict(gold_paths(raw["left_root"], raw["texts"], "row_index"))
        columns = dict(gold_paths(raw["top_root"], raw["texts"], "column_index"))
        for row in rows.keys() - {-1}:
            for column in columns.keys() - {-1}:
                if not re.fullmatch(r"-?[\d,.]*\d%?", str(raw["texts"][row][column])):
                    continue
                cell = table.at(row, column)
                scores["figures found"].append(cell is not None)
                across, down = _paths(cell)
                if not compare(scores, "column path", words(across), words(columns[column])):
                    misses[f"{name} column: {across} for {columns[column]}"] += 1
                if not compare(scores, "row path", words(down), words(rows[row])):
                    misses[f"{name} row: {down} for {rows[row]}"] += 1
    return scores


def _paths(cell: Cell | None) -> tuple[tuple[str, ...], tuple[str, ...]]:
    return (cell.column_path, cell.row_path) if cell else ((), ())


def score_multihiertt(path: Path, misses: Counter[str]) -> Scores:
    scores: Scores = defaultdict(list)
    for record in json.loads(path.read_text(encoding="utf-8")):
        tables = multihiertt.document(record).tables
        for key, sentence in record["table_description"].items():
            number, row, column = map(int, key.split("-"))
            cell = tables[number].at(row, column)
            scores["figures found"].append(cell is not None)
            described = _DESCRIPTION.fullmatch(sentence)
            gold = words([described[1]] if described else []) - _FILLERS
            found = words(name for side in _paths(cell) for name in side) - _FILLERS
            scores["both paths, gold words found"].append(len(found & gold) / (len(gold) or 1))
            if not compare(scores, "both paths", found, gold):
                misses[f"{record['uid'][:6]} {number}: +{found - gold} -{gold - found}"] += 1
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of unpacked data sets")
    parser.add_argument("--split", default="dev", choices=("dev", "train"), help="of HiTab")
    parser.add_argument("--show", type=int, default=0, help="how many disagreements to print")
    options = parser.parse_args()
    misses: Counter[str] = Counter()
    results = {f"HiTab {options.split}": score_hitab(options.data / "hitab", options.split, misses)}
    if options.split == "dev":
        dev_50 = options.data / "multihiertt" / "dev_50.json"
        results["MultiHiertt dev_50"] = score_multihiertt(dev_50, misses)
    for name, scores in results.items():
        print(f"{name}: {len(scores['figures found']):,} cells")
        for measure, values in scores.items():
            print(f"  {measure}: {100 * mean(values):.1f}")
    for miss, count in misses.most_common(options.show):
        print(count, miss)


if __name__ == "__main__":
    main()
