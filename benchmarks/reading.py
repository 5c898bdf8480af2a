"""How fast reports are read, and how time and memory grow with their size.

    python benchmarks/reading.py FILING.html [OTHER_REPORT ...]

Each run is a fresh process, so that no cache is warm. Times are CPU times without imports, the
median of several runs; memory is the growth of the process's peak size.
"""

import json
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

ROUNDS = 15
LONG_ROUNDS = 5
MOST_TIMES_LXML = 15
MOST_GROWTH = 12


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def measure_here(job: str, path: Path) -> None:
    import importlib

    import lxml.html

    from crossfoot.readers import read

    for reader in ("delimited", "html", "markdown", "pdf", "workbook"):
        importlib.import_module(f"crossfoot.readers.{reader}")
    importlib.import_module("bs4")
    memory, start = peak_megabytes(), time.process_time()
    _kept = read(path) if job == "read" else lxml.html.fromstring(path.read_bytes())
    print(json.dumps([time.process_time() - start, peak_megabytes() - memory]))


def peak_megabytes() -> float:
    per_megabyte = 1e6 if sys.platform == "darwin" else 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte


def measure(job: str, path: Path) -> Cost:
    command = [sys.executable, __file__, "--one", job, str(path)]
    return Cost(*json.loads(subprocess.check_output(command)))


def in_turn(rounds: int, *jobs: tuple[str, Path]) -> list[Cost]:
    """Each job's median cost. They take turns, so that a slow spell falls on all of them."""
    runs = zip(*([measure(*job) for job in jobs] for _ in range(rounds)), strict=True)
    costs = [Cost(*map(median, zip(*own, strict=True))) for own in runs]
    for (job, path), cost in zip(jobs, costs, strict=True):
        print(f"{job:5}{path.name:48}{cost.seconds:7.3f} s{cost.megabytes:7.0f} MB")
    return costs


def ten_filings(filing: Path, folder: Path) -> Path:
    """The body ten times over, with other figures each time so that caches do not flatter."""
    text = filing.read_text(encoding="latin-1")
    body = re.sub(r"(?is)^.*?<body[^>]*>|</body>.*", "", text)
    copies = (
        re.sub(r"(?<=\d,\d\d)\d\b", lambda digit, n=n: str((int(digit[0]) + n) % 10), body)
        for n in range(10)
    )
    path = folder / f"ten_times_{filing.name}"
    path.write_text(f"<html><body>{''.join(copies)}</body></html>", encoding="latin-1")
    return path


def ledger(rows: int, folder: Path) -> Path:
    draw = random.Random(0)
    lines = [
        f"Account {row}," + ",".join(f"{draw.uniform(0, 1e6):.2f}" for _ in range(4))
        for row in range(rows)
    ]
    path = folder / f"{rows}_rows.csv"
    path.write_text("\n".join(["Account,2021,2022,2023,2024", *lines]))
    return path


def within(what: str, ratio: float, most: int) -> bool:
    print(f"     {what}: {ratio:.1f} times (at most {most})")
    return ratio <= most


def growth(small: Path, large: Path) -> bool:
    once, tenfold = in_turn(LONG_ROUNDS, ("read", small), ("read", large))
    in_time = within("time", tenfold.seconds / once.seconds, MOST_GROWTH)
    return within("memory", tenfold.megabytes / once.megabytes, MOST_GROWTH) and in_time


def main(filing: Path, others: list[Path]) -> bool:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        bare, whole = in_turn(ROUNDS, ("lxml", filing), ("read", filing))
        met = [
            within("against lxml", whole.seconds / bare.seconds, MOST_TIMES_LXML),
            growth(filing, ten_filings(filing, folder)),
            growth(ledger(10_000, folder), ledger(100_000, folder)),
        ]
    in_turn(LONG_ROUNDS, *(("read", other) for other in others))
    return all(met)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    if sys.argv[1] == "--one":
        measure_here(sys.argv[2], Path(sys.argv[3]))
    else:
        sys.exit(0 if main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]) else 1)
