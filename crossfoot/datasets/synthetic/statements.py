"""Made-up annual reports in the ordinary shapes, which the data sets have too few of."""

import re
import tomllib
from calendar import month_name, monthrange
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from crossfoot.datasets.synthetic import columns
from crossfoot.datasets.synthetic.frames import choose
from crossfoot.document.model import Document
from crossfoot.document.raw import Block, Grid, Paragraph, RawCell
from crossfoot.readers.assemble import assemble

Amounts = list[int]
"""One for each year, the latest first."""

_YEARS = 3


@cache
def templates() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("statements.toml").read_text(encoding="utf-8"))


def invented_report(year: int, rng: Random) -> Document:
    company = _Company(year, rng)
    statements = templates()["statements"]
    # Every table is worked out, since later ones use the amounts of earlier ones.
    drafts = {name: company.statement(template) for name, template in statements.items()}
    chosen = rng.sample(list(drafts), rng.choice((1, 2, 4, 5, 6, 7)))
    chosen = chosen if "income" in chosen or rng.random() < 0.4 else ["income", *chosen[1:]]
    blocks = [block for name in chosen for block in drafts[name]]
    document = assemble([*blocks, *company.prose()], "invented", keep_all=True)
    tables = (
        columns.grouped(table, rng) if statements[name].get("grouped") else table
        for name, table in zip(chosen, document.tables, strict=True)
    )
    return replace(document, tables=tuple(tables))


class _Company:
    def __init__(self, year: int, rng: Random) -> None:
        self.year, self.rng = year, rng
        month = rng.choice((12, 12, 12, 12, 9, 6, 5))
        self.day = f"{month_name[month]} {monthrange(year, month)[1]}"
        self.scale = choose("[millions|millions|thousands]", rng)
        size, trend = 10 ** rng.uniform(3.6, 5.6), rng.uniform(0.85, 1.05)
        self.sizes = [size * trend**back for back in range(_YEARS)]
        basic = self._share(0.03)
        self.amounts = {"basic": basic, "diluted": [round(n * 1.02) + 1 for n in basic]}
        self.lists = {
            name: rng.choice(block.strip().splitlines()).split(", ")
            for name, block in templates()["lists"].items()
        }

    def statement(self, template: dict[str, Any]) -> list[Block]:
        balances = template.get("balances", False)
        years = [str(self.year - back) for back in range(2 if balances else _YEARS)]
        over = f"{self.day}," if balances else choose(f"[Year|Years] Ended {self.day},", self.rng)
        cells = [RawCell(0, 1, over, colspan=len(years))]
        cells += [RawCell(1, column, year) for column, year in enumerate(years, 1)]
        form = self.rng.choice(template["forms"]) + template.get("ending", "")
        rows = (row for line in form.splitlines() for row in self._rows(line))
        for index, (label, indent, texts) in enumerate(rows, 2):
            cells.append(RawCell(index, 0, label, indent=indent))
            cells += [RawCell(index, n, text) for n, text in enumerate(texts[: len(years)], 1)]
        return [
            Paragraph(choose(template["title"], self.rng), heading=2),
            Paragraph(f"(In {self.scale}, except per share amounts)"),
            Grid(cells),
        ]

    def _rows(self, line: str) -> Iterator[tuple[str, int, list[str]]]:
        label, _, amount = (part.strip() for part in line.partition(";"))
        indent = len(line) - len(line.lstrip())
        if label.startswith("?") and self.rng.random() < 0.5:
            return
        label = choose(label.removeprefix("?"), self.rng)
        if label.startswith("@"):
            names = self.lists[label[1:]]
            for name, part in zip(
                names, self._split(self._amounts(amount), len(names)), strict=True
            ):
                yield name, indent, _printed(part, "$" * (name == names[0]))
        elif ratio := re.fullmatch(r"(\w+) ([/%]) (\w+)", amount):
            pairs = zip(self.amounts[ratio[1]], self.amounts[ratio[3]], strict=True)
            form = "${:.2f}" if ratio[2] == "/" else "{:.1%}"
            yield label, indent, [form.format(top / (bottom or 1)) for top, bottom in pairs]
        else:
            sign = "$" if re.search(r" [+-] |^sales", amount) else ""
            yield label, indent, _printed(self._amounts(amount), sign) if amount else []

    def _amounts(self, definition: str) -> Amounts:
        name, _, amount = definition.rpartition(" = ")
        if re.fullmatch(r"[~-]?[\d.]+", amount):
            found = self._share(float(amount.lstrip("~")))
            found = [n * self.rng.choice((1, -1)) for n in found] if "~" in amount else found
        else:
            terms = re.findall(r"(-?) ?(\w+)", amount)
            signed = [(-1 if sign else 1, self.amounts.get(t, [0] * _YEARS)) for sign, t in terms]
            found = [sum(sign * each[back] for sign, each in signed) for back in range(_YEARS)]
        self.amounts[name] = found
        return found

    def _share(self, share: float) -> Amounts:
        spread = 0.08 if abs(share) > 0.2 else 0.35
        share *= self.rng.uniform(1 - spread, 1 + spread)
        noise = (self.rng.uniform(1 - spread / 2, 1 + spread / 2) for _ in self.sizes)
        return [round(size * share * n) or 1 for size, n in zip(self.sizes, noise, strict=True)]

    def _split(self, totals: Amounts, count: int) -> list[Amounts]:
        weights = [self.rng.uniform(0.15, 1) for _ in range(count)]
        by_year = []
        for total in totals:
            drifted = [weight * self.rng.uniform(0.88, 1.12) for weight in weights]
            parts = [round(total * weight / sum(drifted)) for weight in drifted[1:]]
            by_year.append([total - sum(parts), *parts])
        return [list(row) for row in zip(*by_year, strict=True)]

    def prose(self) -> Iterator[Paragraph]:
        yield Paragraph(choose("[Other Information|Notes|Business]", self.rng), heading=2)
        frames = templates()["prose"]["sentences"].strip().splitlines()
        for frame in self.rng.sample(frames, self.rng.randint(1, 4)):
            size = self.rng.uniform(5, 600)
            a, b, c = (f"${size * self.rng.uniform(0.8, 1.2):.1f} million" for _ in range(3))
            years = {"Y": self.year, "Y1": self.year - 1, "Y2": self.year - 2}
            count, date = f"{self.rng.randint(30, 1900) * 100:,}", f"{self.day}, {self.year}"
            slots = {"a": a, "b": b, "c": c, "count": count, "date": date, **years}
            yield Paragraph(choose(frame, self.rng).format_map(slots))


def _printed(amounts: Amounts, sign: str) -> list[str]:
    return [f"{sign}{amount:,}" if amount >= 0 else f"{sign}({-amount:,})" for amount in amounts]
