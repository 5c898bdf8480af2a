"""Signs, marks, missing values, decimal marks, encodings and scales."""

from fractions import Fraction as F

import pandas
import pytest

import crossfoot
from crossfoot.document.figures import find_figures
from crossfoot.readers.inputs import to_document
from tests.readers.files import as_csv, as_html, as_workbook, cell, values

HEADER = ["", "2024", "2023"]


def beside_others(printed):
    return [HEADER, ["Sales", "120", "110"], ["Other", printed, "7"], ["Costs", "80", "70"]]


@pytest.mark.parametrize(
    ("printed", "value"),
    [
        ("$(0.09)", F("-0.09")),
        ("−5", -5),
        ("(8)%", F("-0.08")),
        ("(.70)", F("-0.7")),
        ("$−4 633", -4633),
        ("1,234,567.5", F("1234567.5")),
        ("12.5 %", F("0.125")),
        ("１，２０４．５", F("1204.5")),
        ("（８）％", F("-0.08")),
        ("—", 0),
        ("-", 0),
    ],
)
def test_a_printed_figure(printed, value):
    assert cell(to_document(beside_others(printed), None), "Other", "2024").value == value


@pytest.mark.parametrize("mark", ["n/a", "N/A", "..", "NM", "n.m."])
def test_a_missing_figure_is_not_zero(mark):
    found = cell(to_document(beside_others(mark), None), "Other", "2024")
    assert (found.value, found.missing) == (None, True)


def test_a_blank_is_no_cell():
    assert (("Other",), ("2024",)) not in values(to_document(beside_others(""), None))


def test_symbols_and_spacers_in_cells_of_their_own(saved):
    document = saved(
        "report.html",
        """<table>
        <tr><td></td><td colspan=3>2024</td><td></td><td colspan=3>2023</td></tr>
        <tr><td>Sales</td><td>$</td><td>1,200</td><td></td><td></td><td>$</td><td>1,100</td></tr>
        <tr><td>Loss</td><td></td><td>(842</td><td>)</td><td></td><td colspan=2>75</td></tr>
        <tr><td>Margin</td><td></td><td>(8</td><td>)%</td><td></td><td></td><td>6</td><td>%</td></tr>
        </table>""",
    )
    assert values(document) == {
        (("Sales",), ("2024",)): 1200,
        (("Sales",), ("2023",)): 1100,
        (("Loss",), ("2024",)): -842,
        (("Loss",), ("2023",)): 75,
        (("Margin",), ("2024",)): F("-0.08"),
        (("Margin",), ("2023",)): F("0.06"),
    }


@pytest.mark.parametrize(
    "printed",
    [
        "45<sup>1</sup>",
        "45<sup>(1)</sup>",
        '45<span style="vertical-align:super">2</span>',
        '45<span style="position:relative;top:-3pt;font-size:6pt">2</span>',
        '4<span style="display:none">999</span>5',
        "45</td><td>(1)",
    ],
)
def test_footnote_marks_and_hidden_nodes_are_not_digits(saved, printed):
    rows = [[*row[:2], "", row[2]] for row in beside_others(printed)]
    if "<td>" in printed:
        del rows[2][2]
    found = values(saved("report.html", as_html(rows, markup=str)))
    assert [value for (row, _), value in found.items() if row == ("Other",)] == [45, 7]


@pytest.mark.parametrize("thousands", [".", " ", "\u00a0", "\u202f"])
def test_decimal_commas(saved, thousands):
    rows = [HEADER, ["Rate", "53,2", "51,0"], ["Sales", f"1{thousands}234,5", f"2{thousands}000"]]
    found = values(saved("table.csv", as_csv(rows, delimiter=";")))
    assert list(found.values()) == [F("53.2"), 51, F("1234.5"), 2000]


def test_an_ambiguous_decimal_mark_names_the_option(saved):
    text = ";2024;2023\nSales;1,234;1,100\nCosts;2,500;2,400\n"
    with pytest.raises(crossfoot.CrossfootError, match="decimal"):
        saved("table.csv", text)
    assert cell(saved("table.csv", text, decimal=","), "Sales", "2024").value == F("1.234")
    assert cell(saved("table.csv", text, decimal="."), "Sales", "2024").value == 1234


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(saved, encoding):
    text = as_csv([HEADER, ["Café", "€12", "€10"], ["Tea", "£7", "£6"]])
    document = saved("table.csv", text.encode(encoding))
    assert [cell(document, row, "2024").unit for row in ("Café", "Tea")] == ["EUR", "GBP"]


def test_another_encoding_by_option(saved):
    text = as_csv([HEADER, ["Przychód ze sprzedaży", "12", "10"]])
    document = saved("table.csv", text.encode("cp1250"), encoding="cp1250")
    assert cell(document, "sprzedaży", "2023").value == 10


def test_the_scale_belongs_to_the_cell():
    rows = [
        ["(In millions, except per share)", "2024", "2023"],
        ["Net income", "$900", "$800"],
        ["Diluted earnings per share", "$1.80", "$1.60"],
        ["Tax rate", "21%", "22%"],
    ]
    document = to_document(rows, None)
    assert [cell(document, row[0], "2024").scale for row in rows[1:]] == [10**6, 1, 1]


def test_the_nearest_note_wins(saved):
    table = as_html([["(in thousands)", "2024", "2023"], ["Sales", "5", "4"], ["Tax", "2", "1"]])
    document = saved("report.html", f"<p>All amounts are in millions.</p>{table}")
    assert cell(document, "Sales", "2024").scale == 1000


@pytest.mark.parametrize(
    "name", ["S&P 500", "Standard & Poor's 500", "FTSE 100", "Note 5", "Tier 1"]
)
def test_a_number_in_a_name_is_no_figure(name):
    assert [figure.raw for figure in find_figures(f"The {name} line rose 7%.")] == ["7%"]


def test_a_figure_in_prose():
    text = "In 2024, sales were $3.1 billion, up 5%, and the loss was $(12) million."
    (sentence,) = to_document(None, text).sentences
    assert [(f.value, f.unit, f.scale, f.period.year) for f in sentence.figures] == [
        (F("3.1"), "USD", 10**9, 2024),
        (F("0.05"), "percent", 1, 2024),
        (-12, "USD", 10**6, 2024),
    ]


def test_a_workbook_percentage_and_numbers_stored_as_text(saved):
    def edit(sheet):
        sheet["B2"].number_format = "0.0%"

    rows = [[None, 2024, 2023], ["Growth", 0.075, None], ["Sales", "1,200", "1100"]]
    document = saved("book.xlsx", as_workbook(rows, edit))
    growth = cell(document, "Growth", "2024")
    assert (growth.raw, growth.value, growth.unit) == ("7.5%", F("0.075"), "percent")
    assert (growth.place.sheet, growth.address) == ("Sheet", "B2")
    assert [cell(document, "Sales", year).value for year in HEADER[1:]] == [1200, 1100]


@pytest.mark.parametrize("labels", ["string", "category", "object"])
@pytest.mark.parametrize("figures", ["Int64", "Float64", "float32", "string"])
def test_a_data_frame_reads_as_its_rows(labels, figures):
    rows = [["Item", "2024", "2023"], ["Sales", 120, 110], ["Costs", 80, None]]
    frame = pandas.DataFrame(rows[1:], columns=rows[0]).astype({"2023": "Int64"})
    frame = frame.astype({"Item": labels, "2024": figures, "2023": figures})
    assert values(to_document(frame, None)) == values(to_document(rows, None))


def test_a_data_frame_with_dates_and_levels():
    frame = pandas.DataFrame(
        [[1, 2], [3, 4]],
        index=pandas.to_datetime(["2023-12-31", "2024-12-31"]),
        columns=pandas.MultiIndex.from_tuples([("Sales", "East"), ("Sales", "West")]),
    )
    found = cell(to_document(frame, None), "2024-12-31", "Sales > West")
    assert (found.value, found.period.year) == (4, 2024)


@pytest.mark.parametrize(
    ("label", "scale"),
    [
        ("Total cash per above", 10**6),
        ("Cash per consolidated balance sheets", 10**6),
        ("Cash per the statement of cash flows", 10**6),
        ("Profit as per accounts", 10**6),
        ("Income per books", 10**6),
        ("Revenue per car", 1),
        ("Average selling price", 1),
        ("Earnings per consolidated share", 1),
    ],
)
def test_per_may_name_a_source_and_not_a_unit(label, scale):
    rows = [["(in millions)", "2024"], ["Sales", "$120"], [label, "$1,083"]]
    assert cell(to_document(rows, None), label, "2024").scale == scale


@pytest.mark.parametrize("note", ["(in 000s)", "(in 1,000's)", "($000)", "x 1,000"])
def test_thousands_written_in_digits(note):
    rows = [[note, "2024"], ["Sales", "120"], ["Costs", "80"]]
    assert cell(to_document(rows, None), "Sales", "2024").scale == 1000


def test_a_nil_percentage_heads_a_column_of_percentages():
    rows = [
        ["(in millions)", "Sales", "Currency"],
        ["Health", "$900", "—%"],
        ["Abroad", "400", "(4)"],
        ["Home", "300", "2"],
    ]
    found = cell(to_document(rows, None), "Abroad", "Currency")
    assert (found.unit, found.value * found.scale) == ("percent", F("-0.04"))


def test_full_width_digits_in_prose():
    (found,) = find_figures("Sales were ＄１２．５ million.")
    assert (found.value, found.scale, found.start, found.end) == (F("12.5"), 10**6, 11, 24)


def test_dashes_under_the_header_are_no_zeros():
    rows = beside_others("5")
    ruled = [rows[0], ["", "-", "-"], *rows[1:]]
    assert values(to_document(ruled, None)) == values(to_document(rows, None))


@pytest.mark.parametrize(
    "stamp",
    [
        "# Exported: 2024-08-09",
        "Release date: 2024-08-09",
        "Generated by Finance on 9 August 2024",
        "Last updated August 2024",
        "Printed on Friday, August 9, 2024",
    ],
)
def test_the_date_of_an_export_is_no_period(saved, stamp):
    dated = saved("a.csv", as_csv([[stamp], *beside_others("5")]))
    assert cell(dated, "Sales", "2024").period.end is None
    rows = [[stamp], ["", "North", "South"], ["Sales", "120", "110"], ["Costs", "80", "70"]]
    assert cell(saved("b.csv", as_csv(rows)), "Sales", "North").period is None


@pytest.mark.parametrize(
    "dates",
    [("45382", "45473"), ("20240331", "20240630"), ("202403", "202406"), ("2024M03", "2024M06")],
)
def test_dates_saved_as_numbers(saved, dates):
    rows = [["Date", "Sales"], [dates[0], "120"], [dates[1], "131"], ["Total", "251"]]
    cells = saved("a.csv", as_csv(rows)).tables[0].cells
    ends = {found.value: found.period and str(found.period.end) for found in cells}
    assert ends == {120: "2024-03-31", 131: "2024-06-30", 251: None}


def test_amounts_to_date_are_no_dates(saved):
    rows = [["To date", "Sales"], ["45382", "120"], ["45473", "131"]]
    assert 45473 in values(saved("a.csv", as_csv(rows))).values()


@pytest.mark.parametrize(
    ("note", "unit", "scale"),
    [
        ("in TEUR", "EUR", 1000),
        ("k€", "EUR", 1000),
        ("MSEK", "SEK", 10**6),
        ("Item (M$)", "USD", 10**6),
        ("Loan of 5 MEUR", None, None),
    ],
)
def test_a_scale_in_front_of_its_currency(note, unit, scale):
    found = cell(
        to_document([[note, "2024"], ["Sales", "120"], ["Costs", "80"]], None), "Sales", ""
    )
    assert (found.unit, found.scale) == (unit, scale)
