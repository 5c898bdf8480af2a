"""Random tables, saved in every format and in the ways that people save them, read back."""

import tempfile
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import crossfoot
from tests.readers.files import as_aligned, as_csv, as_html, as_markdown, as_pdf, as_workbook

LABELS = ["Sales", "R&D", "Selling, general", "Café", "Interest", "Other", "Cash flow", "Rent"]
FORMATS = {
    "comma.csv": as_csv,
    "tab.tsv": lambda rows: as_csv(rows, delimiter="\t"),
    "page.html": as_html,
    "page.md": as_markdown,
    "page.txt": as_aligned,
    "page.pdf": as_pdf,
    "book.xlsx": as_workbook,
}


@st.composite
def tables(draw):
    """Each figure by its label and year."""
    labels = draw(st.lists(st.sampled_from(LABELS), min_size=2, max_size=5, unique=True))
    years = draw(st.lists(st.integers(2001, 2030), min_size=2, max_size=4, unique=True))
    tenths = st.integers(-(10**7), 10**7).map(lambda n: Decimal(n).scaleb(-1))
    return {label: {year: draw(tenths) for year in years} for label in labels}


def printed(table, write):
    years = next(iter(table.values()))
    body = [[label, *map(write, row.values())] for label, row in table.items()]
    return [["Item", *map(str, years)], *body]


def read_back(name, content):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        (table,) = crossfoot.read(path).tables
    return {
        (name.lower(), cell.period.year): cell.value
        for cell in table.cells
        for name in (*cell.row_path, *cell.column_path)
        if not name.isdigit()
    }


def expected(table):
    return {
        (label.lower(), year): Fraction(value)
        for label, row in table.items()
        for year, value in row.items()
    }


def accounting(value):
    return f"({-value:,})" if value < 0 else f"{value:,}"


@pytest.mark.parametrize("name", FORMATS)
@given(tables(), st.sampled_from([str, accounting, lambda value: f"${accounting(value)}"]))
def test_every_format(name, table, write):
    assert read_back(name, FORMATS[name](printed(table, write))) == expected(table)


@given(tables())
def test_a_workbook_of_numbers(table):
    assert read_back("book.xlsx", as_workbook(printed(table, float))) == expected(table)


@given(
    tables(),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sets(st.sampled_from(["comma", "transposed", "capitals", "blank", "title"])),
)
def test_the_ways_people_save_a_csv(table, separator, line_end, encoding, habits):
    rows = printed(table, lambda value: str(value).replace(".", "," if "comma" in habits else "."))
    if "transposed" in habits:
        rows = [list(column) for column in zip(*rows, strict=True)]
    if "capitals" in habits:
        rows = [[text.upper() for text in row] for row in rows]
    if "blank" in habits:
        rows = [*rows[:2], [""] * len(rows[0]), *rows[2:], []]
    if "title" in habits:
        rows = [["Acme summary"], [], *rows]
    text = as_csv(rows, delimiter=separator, lineterminator=line_end)
    assert read_back("table.csv", text.encode(encoding)) == expected(table)
