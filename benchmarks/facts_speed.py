"""What the facts cost: reading a filing with all of them worked out, against another release.

    python benchmarks/facts_speed.py FILING.html [--against CHECKOUT]

Each run is a fresh process. Times are CPU times without imports, the median of several runs.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

ROUNDS = 9
MOST = 1.5
_READ = """
import importlib, sys, time
import numpy, lxml.html, crossfoot.readers.html
from crossfoot.readers import read
for name in ("bs4", "charset_normalizer", "crossfoot.facts.tagger"):
    try:
        importlib.import_module(name)
    except ImportError:
        pass
start = time.process_time()
document = read(sys.argv[1])
"""
_EVERYTHING = """
facts = document.facts
facts.company, facts.lines_for("Revenues"), facts.analysis.figure_meanings
facts.of(facts.lines[0].cells[0]), [facts.totals(table) for table in document.tables]
"""
_END = "print(time.process_time() - start)"


def seconds(checkout: Path, filing: Path, more: str) -> float:
    command = [sys.executable, "-c", _READ + more + _END, str(filing.absolute())]
    return float(
        subprocess.check_output(command, cwd=checkout, env=os.environ | {"PYTHONPATH": ""})
    )


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("filing", type=Path)
    parser.add_argument("--against", type=Path, help="a checkout of a release without facts")
    args = parser.parse_args()
    here = Path(__file__).parents[1]
    jobs = {"read": (here, ""), "read, and every fact": (here, _EVERYTHING)}
    if args.against:
        jobs["the other release"] = args.against, ""
    # They take turns, so that a slow spell falls on all of them.
    rounds = [[seconds(at, args.filing, more) for at, more in jobs.values()] for _ in range(ROUNDS)]
    times = [median(own) for own in zip(*rounds, strict=True)]
    for name, time in zip(jobs, times, strict=True):
        print(f"{name:22}{time:7.3f} s", f"{time / times[-1]:5.2f} times" if args.against else "")
    return not args.against or times[1] <= MOST * times[-1]


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
