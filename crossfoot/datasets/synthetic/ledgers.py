"""Invented tables of records and budgets, in the varied forms in which people keep them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from random import Random

from crossfoot.datasets.synthetic.marking import book
from crossfoot.document.model import Document
from crossfoot.readers.inputs import to_document
from crossfoot.records.model import Field

SIZES = (8, 15, 25, 40, 60)


@dataclass
class Ledger:
    row: str
    """What a row is, as "singular/plural". So are the keys of `texts`."""
    numbers: list[str]
    texts: dict[str, list[str]]
    years: list[int] = field(default_factory=list)
    is_daily: bool = False
    names: list[str] = field(default_factory=list)
    """One for each row, if rows have names."""
    document: Document = field(default_factory=Document)
    columns: list[str] = field(default_factory=list)

    def field(self, name: str) -> Field:
        records = self.document.tables[0].records
        assert records
        return records.fields[self.columns.index(name)]


def listed(name: str) -> list[str]:
    return list(book("ledgers")["words"][name].split())


def invented_ledger(rng: Random, sizes: Sequence[int] = SIZES) -> Ledger:
    schema, size = rng.choice(book("records")["schemas"]), rng.choice(sizes)
    numbers = rng.sample(schema["numbers"], rng.choice((1, 2, 3, len(schema["numbers"]))))
    if rng.random() < 0.15:
        numbers = ["amount"]
    texts = dict(rng.sample(list(schema["texts"].items()), rng.choice((2, 3, 3))))
    ledger = Ledger(schema["rows"], numbers, texts)
    columns: dict[str, list[str]] = {}
    people = [f"{a} {b}" for a in listed("first_names") for b in listed("last_names")]
    if (roll := rng.random()) < 0.45 and size <= len(people):
        columns["name"] = ledger.names = rng.sample(people, size)
    elif roll < 0.75:
        start = rng.randrange(100, 90_000)
        columns[f"{ledger.row.split('/')[0]} id"] = [str(start + n) for n in range(size)]
    if (roll := rng.random()) < 0.7:
        first = rng.randint(2012, 2028)
        ledger.years, ledger.is_daily = (
            [first + n for n in range(rng.choice((1, 2, 2, 3)))],
            roll < 0.5,
        )
        offsets = sorted(rng.randrange(365 * len(ledger.years)) for _ in range(size))
        form = rng.choice(("%Y-%m-%d", "%Y-%m-%d", "%d %b %Y", "%m/%d/%Y")) if roll < 0.5 else "%Y"
        days = [(date(first, 1, 1) + timedelta(n)).strftime(form) for n in offsets]
        columns["date" if ledger.is_daily else "year"] = days
    for noun, values in texts.items():
        columns[noun] = [rng.choice(values) for _ in range(size)]
        texts[noun] = [value for value in values if value in columns[noun]]
    for name in numbers:
        top, form = rng.choice((20, 500, 90_000)), rng.choice(("{:.0f}", "{:.2f}", "{:,.0f}"))
        columns[name] = [form.format(rng.uniform(1, top)) for _ in range(size)]
    return _printed(ledger, columns, rng)


def invented_budget(rng: Random) -> Ledger:
    """By columns or by rows, with a total or without."""
    noun = rng.choice(("department/departments", "account/accounts", "cost centre/cost centres"))
    accounts, plan = (
        rng.sample(listed("accounts"), rng.randint(4, 9)),
        rng.choice(("budget", "budget", "forecast")),
    )
    planned = [100 * rng.randint(20, 900) for _ in accounts]
    actual = [round(each * rng.uniform(0.7, 1.3)) for each in planned]
    figures = {plan: planned, "actual": actual}
    if rng.random() < 0.5:
        figures["variance"] = [a - b for a, b in zip(planned, actual, strict=True)]
    is_totalled = rng.random() < 0.5
    columns = {noun: accounts + ["Total"] * is_totalled}
    columns |= {k: list(map(str, own + [sum(own)] * is_totalled)) for k, own in figures.items()}
    return _printed(Ledger(noun, ["actual", plan], {noun: accounts}), columns, rng)


def _printed(ledger: Ledger, columns: dict[str, list[str]], rng: Random) -> Ledger:
    style = rng.choice((str.capitalize, str.title, str, _snake, _camel))
    header = [style(name.split("/")[0]) for name in columns]
    document = to_document([header, *map(list, zip(*columns.values(), strict=True))], None)
    name = rng.choice((ledger.row.split("/")[1], "data", "table", "sheet"))
    document = replace(document, name=f"{name}{rng.randrange(10**6)}.csv")
    return replace(ledger, document=document, columns=list(columns))


def _snake(name: str) -> str:
    return name.lower().replace(" ", "_")


def _camel(name: str) -> str:
    return name.title().replace(" ", "")
