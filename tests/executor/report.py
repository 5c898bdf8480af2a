"""A small document built cell by cell, so that these tests do not depend on any reader."""

from fractions import Fraction

from crossfoot.document.figures import find_figures, is_missing, parse_figure
from crossfoot.document.model import Cell, Column, Document, Row, Sentence, Table
from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse

MILLION, THOUSAND, ONE, HUNDREDTH = (Fraction(n) for n in (10**6, 1000, 1, "0.01"))


def table(number, title, columns, rows):
    """Row 1 and column A hold the headers. Each row is a path, a unit, a scale and its texts."""
    paths = [tuple(column.split(" > ")) for column in columns]
    cells = []
    for row, (label, unit, scale, *texts) in enumerate(rows, 1):
        for column, (text, path) in enumerate(zip(texts, paths, strict=True), 1):
            value = figure.value if (figure := parse_figure(text)) else None
            place = (number, row, column, text, value, tuple(label.split(" > ")), path)
            cells += [Cell(*place, unit, scale, missing=is_missing(text))] * bool(text)
    return Table(
        number,
        title,
        tuple(Row(index, tuple(row[0].split(" > "))) for index, row in enumerate(rows, 1)),
        tuple(Column(index, path) for index, path in enumerate(paths, 1)),
        tuple(cells),
    )


YEARS = [f"Year ended June 30 > {year}" for year in (2024, 2023, 2022)]
INCOME = [
    ("Revenue > Products", "USD", MILLION, "946", "811", "600"),  # Row 2
    ("Revenue > Services", "USD", MILLION, "400", "250", "240"),
    ("Revenue > Total", "USD", MILLION, "1,346", "1,061", "840"),  # 4
    ("Cost > Products", "USD", MILLION, "510", "470", "470"),
    ("Cost > Services", "USD", MILLION, "120", "n/a", ""),  # 6
    ("Net income (loss)", "USD", MILLION, "63", "(42)", "0"),
    ("Earnings per share", "USD", ONE, "3.15", "(2.10)", "0"),  # 8
    ("Diluted shares", "shares", THOUSAND, "20,000", "20,100", "20,200"),
    ("Tax rate", "percent", ONE, "21.4%", "20.7%", "19%"),  # 10
    ("Yield (%)", "percent", HUNDREDTH, "2.9", "2.2", "1.5"),
    ("Auditor", None, None, "Hale & Co", "Hale & Co", "Roe LLP"),  # 12
    ("Stores", None, None, "8", "2", "5"),
]
DEBT = [
    ("Notes", "USD", THOUSAND, "52,000", "48,000"),
    ("Bonds", "EUR", THOUSAND, "7,000", "6,500"),
]
TEXT = "Backlog was $1.9 billion, and the shares closed at $35 per share. We employ 4,000."
REPORT = Document(
    (table(1, "Income", YEARS, INCOME), table(2, "Debt", ["2024", "2023"], DEBT)),
    (Sentence(1, TEXT, find_figures(TEXT)),),
)


def ran(text, document=REPORT, **options):
    return run(parse(text), document, **options)
