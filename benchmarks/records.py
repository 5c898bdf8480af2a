"""A cold filtered sum over a long CSV file, beside a pandas script: whole processes.

python benchmarks/records.py [ROWS ...]
"""

import os
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

QUESTION = "What is the total amount for Leeds in 2023?"
PANDAS = (
    "import sys, pandas; d = pandas.read_csv(sys.argv[1]); "
    "print(d[(d.City == 'Leeds') & d.Date.str.startswith('2023')].Amount.sum())"
)


def write(path: Path, rows: int) -> Decimal:
    """Ten columns, of which three have next to no repeats. Gives the right answer."""
    rng, total = Random(0), Decimal(0)
    days = [str(date(2022, 1, 1) + timedelta(n)) for n in range(1096)]
    with path.open("w") as file:
        file.write("Invoice,Date,City,Customer,Product,Channel,Quantity,Unit price,Tax,Amount\n")
        for n in range(rows):
            day, city = rng.choice(days), rng.choice(("Leeds", "York", "Bath", "Hull", "Derby"))
            amount, tax, price = (
                Decimal(rng.randrange(top)) / 100 for top in (10**7, 10**6, 10**4)
            )
            file.write(
                f"INV-{n:07},{day},{city},Customer {rng.randrange(5000)},P{rng.randrange(300)},"
                f"{rng.choice(('Web', 'Shop'))},{rng.randint(1, 40)},{price},{tax},{amount}\n"
            )
            total += amount * (city == "Leeds" and day < "2024" and day > "2023")
    return total


def measured(*arguments: str) -> tuple[float, float, str]:
    """Processor seconds, peak megabytes, and the first line printed."""
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE, text=True)
    assert process.stdout
    printed = process.stdout.read()
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, printed.partition("\n")[0]


def main() -> None:
    for rows in map(int, sys.argv[1:] or ["200000"]):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "ledger.csv")
            print(f"{rows:,} rows; the sum is {write(path, rows):,}")
            for name, arguments in (
                ("crossfoot", ("-m", "crossfoot", "ask", str(path), QUESTION)),
                ("pandas", ("-c", PANDAS, str(path))),
            ):
                seconds, memory, printed = measured(*arguments)
                print(f"  {name:10}{seconds:6.2f} s {memory:6.0f} MB  {printed}")


if __name__ == "__main__":
    main()
