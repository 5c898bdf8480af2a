"""A note of scale under a table."""

import pytest

from tests.readers.files import as_csv, as_html, as_markdown, as_pdf, as_workbook, page

ROWS = [["Item", "2024", "2023"], ["Sales", "120", "110"], ["Costs", "80", "70"]]
TABLE = as_html(ROWS)
STAFF = as_html([ROWS[0], ["Clerks", "45", "41"], ["Drivers", "18", "17"]])


def scales(document):
    return [table.cells[0].scale for table in document.tables]


@pytest.mark.parametrize(
    "note",
    [
        "Note: figures in $ thousands",
        "All amounts are in thousands of euros.",
        "Unit: $'000",
        "Note: In thousands, except per share data.",
        "(Dollars in thousands)",
        "Source: accounts. Figures in thousands.",
    ],
)
def test_every_format(saved, note):
    files = {
        "a.csv": as_csv([*ROWS, [], [note]]),
        "b.csv": as_csv([*ROWS, [note, "", ""]]),
        "c.xlsx": as_workbook([*ROWS, [], [note]]),
        "d.html": page(TABLE, note),
        "e.md": f"{as_markdown(ROWS)}\n\n{note}",
        "f.pdf": as_pdf([*ROWS, [""], [note]]),
    }
    found = {name: scales(saved(name, content)) for name, content in files.items()}
    assert found == {name: [1000] for name in files}


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ([TABLE, "Figures in thousands", TABLE, "Figures in millions"], [1000, 10**6]),
        ([TABLE, "Figures in thousands", TABLE, "Figures in millions", TABLE], [None, 1000, 10**6]),
        ([TABLE, "Figures in thousands", "<h2>Staff</h2>", "We employ:", STAFF], [1000, None]),
        (["(in millions)", TABLE, "Note: figures in thousands"], [10**6]),
        ([TABLE, "<h2>Debt</h2>", "Amounts in thousands"], [None]),
        ([TABLE, "Note: amounts in thousands in the table below."], [None]),
        ([TABLE, "Note: we serve thousands of shops."], [None]),
        ([TABLE, "Note: thousands of shops closed."], [None]),
        ([TABLE, "Note: $5 million was repaid."], [None]),
        ([TABLE, "Sales figures in thousands."], [None]),
    ],
)
def test_whose_note_it_is(saved, parts, expected):
    assert scales(saved("a.html", page(*parts))) == expected
