"""What `check` costs beside reading, and how that grows with ten times the tables.

    python benchmarks/checking.py FILING.html

Times are CPU times without imports, each the median of a few runs on a freshly read report. The
check is charged with the facts that it is the first to use, such as the totals.
"""

import gc
import re
import sys
import time
from pathlib import Path
from statistics import median

import crossfoot

ROUNDS = 3
MOST_TIMES_READING = 2
MOST_GROWTH = 12


def costs(page: bytes, rounds: int) -> tuple[float, float, int]:
    reading, checking = [], []
    for _ in range(rounds):
        gc.collect()
        start = time.process_time()
        report = crossfoot.read(page)
        read = time.process_time()
        checked = crossfoot.check(report).checked
        reading.append(read - start)
        checking.append(time.process_time() - read)
    return median(reading), median(checking), checked


def main() -> int:
    gc.set_threshold(100_000)  # As the command line does.
    page = re.sub(
        rb"(?is)<ix:header\b.*?</ix:header>|</?ix:[^>]*>", b"", Path(sys.argv[1]).read_bytes()
    )
    body = re.search(rb"(?is)<body[^>]*>(.*)</body>", page)
    assert body, "the filing has no body"
    costs(page, 1)
    reading, checking, checked = costs(page, ROUNDS)
    _, longer, more = costs(page[: body.start(1)] + 10 * body[1] + page[body.end(1) :], 1)
    share, growth = checking / reading, longer / checking
    print(f"Reading {reading:.2f} s; {checked:,} checks {checking:.2f} s, {share:.2f} times that")
    print(f"Ten times the tables: {more:,} checks {longer:.2f} s, {growth:.1f} times as long")
    return int(share > MOST_TIMES_READING or growth > MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
