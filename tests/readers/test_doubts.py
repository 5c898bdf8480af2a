"""Cells that could be read in more than one way: stacks, years, sides and spoilt figures."""

from fractions import Fraction

import pytest

from crossfoot.document.figures import find_figures
from tests.readers.files import as_csv, as_html, cell, values

HEADER = ["Item", "2024", "2023"]
LAST = ["Tax", "75", "61"]
WRITERS = {
    "t.csv": as_csv,
    "t.tsv": lambda rows: as_csv(rows, delimiter="\t"),
    "t.html": lambda rows: as_html(rows, lambda text: text.replace("\n", "<br>")),
}


def column(document, name):
    return [(path[-1], value) for (path, over), value in values(document).items() if name in over]


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("labels", "figures", "right"),
    [
        ("Sales\nCosts", "900\n540", [900, 540]),
        ("Sales\nCosts", "$1,900\n(54)", [1900, -54]),
        ("Sales\nCosts", "—\n540", [0, 540]),
        ("Sales\nCosts", "1950\n540", [1950, 540]),
        ("Trading:\nSales\nCosts", "900\n540", [900, 540]),
    ],
)
def test_stacked_rows_are_split(saved, name, labels, figures, right):
    text = WRITERS[name]([HEADER, [labels, figures, "820\n510"], LAST])
    document = saved(name, text)
    assert column(document, "2024") == list(
        zip(["Sales", "Costs", "Tax"], [*right, 75], strict=True)
    )
    assert text[slice(*cell(document, "Costs", "2023").place.span)] == "510"


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("label", ["Sales", "Cost of\nsales", "Sales\n(net)", "A\nB\nC"])
def test_a_stack_under_other_labels_is_unreadable(saved, name, label):
    document = saved(name, WRITERS[name]([HEADER, [label, "900\n540", "820\n510"], LAST]))
    assert [(c.value, c.missing) for c in document.tables[0].cells[:2]] == [(None, True)] * 2


def test_a_lone_figure_beside_stacks_belongs_to_no_row(saved):
    document = saved("t.csv", as_csv([HEADER, ["Sales\nCosts", "900\n540", "510"], LAST]))
    assert column(document, "2024")[:2] == [("Sales", 900), ("Costs", 540)]
    assert column(document, "2023")[:2] == [("Sales", None), ("Costs", None)]


def test_a_header_of_two_lines_is_no_stack(saved):
    rows = [["Year\nEnded", "2024\n52 weeks", "2023\n53 weeks"], ["Sales", "9", "8"], LAST]
    assert cell(saved("t.csv", as_csv(rows)), "Sales", "2023 53 weeks").value == 8


@pytest.mark.parametrize("position", range(4))
@pytest.mark.parametrize("header", [["Sales 2023", "Sales 2024"], ["2023", "2024"], ["In", "Out"]])
@pytest.mark.parametrize("figures", [["1939", "2091"], ["2010", "1985"], ["2000", "2000"]])
def test_a_row_of_year_like_figures_is_data(saved, position, header, figures):
    rows = [["Ashby", "3410", "3620"], ["Ely", "5200", "6480"], ["Frome", "880", "910"]]
    rows.insert(position, ["Dover", *figures])
    document = saved("t.csv", as_csv([["Store", *header], *rows]))
    assert column(document, header[1]) == [(row[0], int(row[2])) for row in rows]


@pytest.mark.parametrize(
    "rows",
    [
        [["Store", "Sales"], ["Dover", "2010"], ["Ely", "520"]],
        [["Store", "County", "Sales"], ["Dover", "Kent", "2010"], ["Ely", "Cambs", "520"]],
        [["Store", "Sales"], ["Dover", "2010"], ["Ely", "1995"], ["Frome", "2044"]],
        [["Store", "Opened", "Sales"], ["Dover", "2009", "2010"], *[["Ely", "1995", "1999"]] * 2],
        [["Store", "Cost", "Sales"], ["Ely", "1", "2"], ["Dover", "n/a", "2010"], ["F", "3", "4"]],
    ],
)
def test_other_shapes_of_year_like_data(saved, rows):
    assert cell(saved("t.csv", as_csv(rows)), "Dover", "Sales").value == 2010


@pytest.mark.parametrize("between", [[["Item", "2022", "2021"]], [[], ["Group", "2022", "2021"]]])
def test_a_header_further_down_is_still_one(saved, between):
    rows = [HEADER, ["Sales", "3410", "3620"], *between, ["Sales", "3100", "2900"]]
    assert cell(saved("t.csv", as_csv(rows)), "Sales", "2021").value == 2900


@pytest.mark.parametrize(
    ("figures", "right"),
    [
        (["4,210.00", "2,350.00 CR"], [4210, -2350]),
        (["4,210.00 Dr", "2,350.00Cr."], [4210, -2350]),
        (["₹4,210 Dr", "₹2,350 Cr"], [4210, -2350]),
        (["4,210.00", "2,350.00 DR"], [4210, -2350]),
        (["4,210.00 CR", "2,350.00 CR"], [4210, 2350]),
        (["₹4 Cr", "₹2.5 Cr"], [4 * 10**7, Fraction(5, 2) * 10**7]),
        (["4,210.00", "2,350.00 -"], [4210, -2350]),
        (["4,210/-", "<2,350>"], [4210, -2350]),
    ],
)
def test_credits_and_debits(saved, figures, right):
    rows = [["Account", "Balance"], *zip(["Cash", "Payables"], figures, strict=True)]
    (table,) = saved("t.csv", as_csv(rows)).tables
    assert [each.value * (each.scale or 1) for each in table.cells] == right


def test_a_credit_with_a_decimal_comma(saved):
    text = "Konto;Saldo\nKasse;4.210,50 DR\nBank;2.350,50 CR\n"
    assert cell(saved("t.csv", text), "Bank", "Saldo").value == Fraction("-2350.5")


@pytest.mark.parametrize(
    "text",
    [
        "\x03102",
        "\ufffd102",
        "âˆ’102",
        "?102",
        "<5",
        "1,2,3",
        "1..5",
        "#REF!",
        "#####",
        "about 500",
        "12 kg",
    ],
)
def test_a_spoilt_figure_is_missing_not_text(saved, text):
    document = saved("t.csv", as_csv([HEADER, ["Sales", text, "9"], ["Costs", "6", "5"], LAST]))
    found = cell(document, "Sales", "2024")
    assert (found.value, found.missing) == (None, True)


@pytest.mark.parametrize(
    "labels",
    [
        ["2024-01-05", "2024-01-06", "2024-01-07", "2024-01-08"],
        ["2021", "2022", "2023", "2024"],
        ["Q1", "Q2", "Q3", "Q4"],
        ["Year-end staff", "Sales", "Monthly users", "Tax"],
    ],
)
@pytest.mark.parametrize("width", [2, 3])
def test_year_like_amounts_beside_dates(saved, labels, width):
    figures = [["2000", "1950"], ["350", "5200"], ["2010", "1990"], ["20", "30"]]
    rows = [["Item", "In", "Out"], *([label, *f] for label, f in zip(labels, figures, strict=True))]
    document = saved("t.csv", as_csv([row[:width] for row in rows]))
    assert column(document, "In") == list(zip(labels, [2000, 350, 2010, 20], strict=True))


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("It cost 1.234,56 €.", ["1234.56"]),
        ("It rose 12,5 % to 3,4 million.", ["0.125", "3.4"]),
        ("Sales were ₹1,20,000 [1].", ["120000"]),
        ("Lots 10,20,30 went at 5%.", ["10", "20", "30", "0.05"]),
    ],
)
def test_a_figure_in_prose_is_not_cut_in_two(text, right):
    assert [figure.value for figure in find_figures(text)] == list(map(Fraction, right))


def test_a_code_among_numbers_stays_text(saved):
    rows = [["Part", "Invoice no."], ["Pump", "1001"], ["Hose", "1002"], ["Valve", "10.2.1"]]
    assert not cell(saved("t.csv", as_csv(rows)), "Valve", "Invoice no.").missing
