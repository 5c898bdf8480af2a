"""Made-up statements, which teach the tagger bare tables and the labels that filings lack."""

import tomllib
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from crossfoot.facts import features
from crossfoot.facts.concepts import in_words
from crossfoot.facts.features import Features
from crossfoot.facts.model import Meaning, Quantity, TableKind
from crossfoot.readers.inputs import to_document
from crossfoot.training.tagger_labels import Label, Labelled

Row = tuple[str, Meaning]


@cache
def _source() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("tagger_sheets.toml").read_text("utf-8"))


def written() -> Iterator[tuple[str, TableKind, list[str]]]:
    """Each line's concept, the statement that it stands in, and its labels."""
    for statement in _source()["statements"]:
        for concept, labels in statement["lines"].items():
            yield concept, TableKind(statement["kind"]), labels.removeprefix("-").split("|")


def sheet(random: Random) -> Labelled:
    """One statement, or key figures from two; with years across, or down the side."""
    statements = _source()["statements"]
    chosen = random.choices(
        statements, [len(s["lines"]) for s in statements], k=random.choice((1, 1, 2))
    )
    share, cost_sign = random.uniform(0.15, 1) / len(chosen), random.choice((1, -1))
    rows = dict(row for each in chosen for row in _rows(each, share, cost_sign, random))
    for quantity, labels in _source()["others"].items():
        if random.random() < 0.3 or len(rows) < 2:
            other = Meaning(company_wide=1.0, balance=0.0, quantity=Quantity(quantity))
            rows.setdefault(random.choice(labels.split("|")), other)
    grid = _grid(rows, random)
    if len(rows) < 9 and random.random() < 0.3:
        grid = [list(column) for column in zip(*grid, strict=True)]
    lines = to_document(grid, None).facts.analysis.lines
    kind = TableKind(chosen[0]["kind"]) if len(chosen) == 1 else TableKind.DISCUSSION
    taught = [Label(rows.get(line.label), kind, primary=True) for line in lines]
    return Labelled(features.of_lines(lines), taught, Features(), [])


def _rows(statement: dict[str, Any], share: float, cost_sign: int, random: Random) -> Iterator[Row]:
    balance = float(statement["kind"] == TableKind.BALANCE_SHEET)
    for concept, labels in statement["lines"].items():
        if random.random() < share:
            label = random.choice([*labels.removeprefix("-").split("|") * 2, in_words(concept)])
            quantity = Quantity.PER_SHARE if "PerShare" in concept else Quantity.MONEY
            sign = cost_sign if labels.startswith("-") else 1
            yield label, Meaning(concept, 1.0, {concept: 1.0}, 1.0, balance, quantity, 1.0, sign)


def _grid(rows: dict[str, Meaning], random: Random) -> list[list[str]]:
    years = list(range(2021, 2021 + random.randint(1, 4)))[:: random.choice((1, -1))]
    heading = random.choice(
        ("{}", "{}", "FY{}", "Q3 {}", "31 December {}", "Year ended 31 March {}")
    )
    corner = random.choice(("", "", "Item", "Year", "Metric", "£m", "€ million", "(in thousands)"))
    size, currency = 10 ** random.uniform(2, 8), random.choice(("", "", "$"))
    grid = [[corner, *map(heading.format, years)]]
    for label, meaning in rows.items():
        amount = size * 10 ** random.uniform(-1.5, 0) * meaning.sign
        # A result, or a net flow, may really be negative.
        if (meaning.concept or "").startswith(("Net", "OperatingIncome")) and random.random() < 0.3:
            amount = -amount
        form = currency + "{:,.0f}"
        if meaning.quantity is Quantity.PER_SHARE:
            amount, form = random.uniform(0.1, 12), "{:.2f}"
        elif meaning.quantity is Quantity.RATIO:
            amount, form = random.uniform(1, 70), "{:.1f}%"
        elif meaning.quantity is Quantity.COUNT:
            form = "{:,.0f}"
        grid.append([label, *(form.format(amount * random.uniform(0.7, 1.3)) for _ in years)])
    return grid
