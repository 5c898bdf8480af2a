"""Header paths, periods, subtotals and places."""

from datetime import date

import pytest
from openpyxl.styles import Alignment

import crossfoot
from crossfoot.readers import limits
from crossfoot.readers.inputs import to_document
from crossfoot.readers.tables.labels import clean
from tests.readers.files import (
    as_aligned,
    as_csv,
    as_html,
    as_markdown,
    as_pdf,
    as_workbook,
    cell,
    values,
)

SPANNED = """<table>
<tr><td></td><td colspan=2>Three Months Ended June 30,</td>
    <td colspan=2>Six Months Ended June 30,</td></tr>
<tr><td></td><td>2025</td><td>2024</td><td>2025</td><td>2024</td></tr>
<tr><td>Revenue:</td></tr>
<tr><td>Services</td><td>50</td><td>40</td><td>95</td><td>78</td></tr>
<tr><td>Cost of revenue:</td></tr>
<tr><td>Services</td><td>20</td><td>18</td><td>39</td><td>35</td></tr>
</table>"""
THREE, SIX = "Three Months Ended June 30,", "Six Months Ended June 30,"
BODY = [
    ["", "2025", "2024", "2025", "2024"],
    ["Revenue:", "", "", "", ""],
    ["Services", "50", "40", "95", "78"],
    ["Cost of revenue:", "", "", "", ""],
    ["Services", "20", "18", "39", "35"],
]
PLAIN = [["", "2024", "2023"], ["Sales", "1,200", "1,100"], ["Costs", "(800)", "(750)"]]


def test_one_date_with_two_lengths_is_two_periods():
    cells = to_document(SPANNED, None).tables[0].cells[:4]
    assert [(c.period.end, c.period.months) for c in cells] == [
        (date(year, 6, 30), months) for months in (3, 6) for year in (2025, 2024)
    ]


def test_the_length_may_stand_in_the_corner_alone():
    rows = [["Millions, for the Six Months Ended June 30,", "2025", "2024"], ["Fuel", "9", "8"]]
    period = cell(to_document(rows, None), "Fuel", "2024").period
    assert (period.end, period.months) == (date(2024, 6, 30), 6)


def test_periods_come_from_headers_and_not_from_position():
    rows = [["", "2022", "Change", "2023"], ["Sales", "10", "2", "12"], ["Tax", "3", "1", "4"]]
    cells = to_document(rows, None).tables[0].cells[:3]
    assert [c.period and c.period.year for c in cells] == [2022, None, 2023]


def test_one_label_under_two_sections():
    cells = to_document(SPANNED, None).tables[0].cells
    assert {c.row_path for c in cells} == {("Revenue", "Services"), ("Cost of revenue", "Services")}


@pytest.mark.parametrize("label", ["Total", "", "Operating revenues"])
def test_a_subtotal_is_known_by_adding_up(label):
    rows = [PLAIN[0], ["Freight", "51", "47"], ["Other", "13", "12"], [label, "64", "59"]]
    rows += [["Fuel", "9", "8"]]
    marks = [row.subtotal for row in to_document(rows, None).tables[0].rows]
    assert marks == [False, False, True, False]


@pytest.mark.parametrize(
    "rows",
    [
        [["Year", "Sales", "Costs"], ["2023", "10", "7"], ["2024", "12", "8"]],
        [
            ["", "Sales", "Costs"],
            ["December 31, 2023", "10", "7"],
            ["December 31, 2024", "12", "8"],
        ],
        [["", "Sales", "Costs"], ["2023"], ["East", "10", "7"], ["2024"], ["East", "12", "8"]],
    ],
)
def test_years_down_the_side(rows):
    cells = to_document(rows, None).tables[0].cells
    assert [(c.value, c.period.year) for c in cells] == [
        (10, 2023),
        (7, 2023),
        (12, 2024),
        (8, 2024),
    ]


@pytest.mark.parametrize("written", ["2024-03-31", "3/31/2024", "31.03.2024", "Mar. 31, 2024"])
def test_date_spellings(written):
    rows = [["", written, written.replace("2024", "2023")], *PLAIN[1:]]
    assert to_document(rows, None).tables[0].cells[0].period.end == date(2024, 3, 31)


@pytest.mark.parametrize("top", [["", THREE, THREE, SIX, SIX], ["", THREE, "", SIX, ""]])
@pytest.mark.parametrize("divider", [True, False])
def test_converted_markdown_is_the_table_that_it_came_from(top, divider):
    lines = as_markdown([top, *BODY]).splitlines()
    text = "\n".join(lines if divider else lines[:1] + lines[2:])
    assert values(to_document(text, None)) == values(to_document(SPANNED, None))


def test_labels_in_the_last_column():
    rows = [["(in millions)", "2024", "2023"], *PLAIN[1:]]
    mirrored = to_document([row[::-1] for row in rows], None)
    assert values(mirrored) == values(to_document(rows, None))
    found = cell(mirrored, "Costs", "2023")
    assert (found.address, found.scale) == ("A3", 10**6)


def test_a_workbook_with_merges_and_indents(saved):
    def edit(sheet):
        sheet.merge_cells("B1:C1")
        for address in ("A4", "A5"):
            sheet[address].alignment = Alignment(indent=1)

    rows = [[None, "Area"], [None, 2023, 2024], ["Canada", 9, 11], ["East", 4, 5], ["West", 5, 6]]
    document = saved("book.xlsx", as_workbook(rows, edit))
    assert cell(document, "Canada > West", "Area > 2024").address == "C5"


def test_a_pdf_table_keeps_its_headers_on_the_next_page(saved):
    first = [*PLAIN, *([f"Line {name}", "30", "20"] for name in "ABCDEFGH")]
    document = saved("report.pdf", as_pdf(first, [["Tax", "45", "41"], ["Profit", "355", "309"]]))
    assert cell(document, "Costs", "2023").value == -750
    profit = cell(document, "Profit", "2023")
    assert (profit.value, profit.period.year, profit.place.page) == (309, 2023, 2)


@pytest.mark.parametrize(
    ("name", "render"),
    [("a.csv", as_csv), ("a.html", as_html), ("a.md", as_markdown), ("a.txt", as_aligned)],
)
def test_a_cell_knows_its_characters_in_the_file(saved, name, render):
    text = render(PLAIN)
    cells = saved(name, text).tables[0].cells
    assert [text[slice(*c.place.span)] for c in cells] == ["1,200", "1,100", "(800)", "(750)"]


def test_a_figure_in_prose_knows_its_characters_in_the_file(saved):
    text = "<html><body><p>Sales &amp; fees <b>rose</b> 5% to $3.1 million.</p></body></html>"
    figures = saved("a.html", text).sentences[0].figures
    assert [text[slice(*f.place.span)] for f in figures] == [f.raw for f in figures] != []


def test_a_layout_table_is_prose(saved):
    bullets = as_html([["•", "Sales rose by $5 million."], ["•", "Costs fell by $2 million."]])
    document = saved("report.html", bullets + as_html(PLAIN))
    assert len(document.tables) == 1
    assert [f.value for sentence in document.sentences for f in sentence.figures] == [5, 2]


def test_what_follows_the_end_of_a_page_is_read(saved):
    table = "<table><tr><td></td><td>2024</td></tr><tr><td>Sales</td><td>120</td></tr></table>"
    document = saved("a.html", f"<html><p>A cover letter.</p></html><html>{table}</html>")
    assert cell(document, "Sales", "2024").value == 120


def test_stray_text_beside_a_blank_cell_is_not_glued(saved):
    document = saved(
        "a.html", "<table><tr>Sold 12<td><font>&nbsp;</font></td>34 times</tr></table>"
    )
    assert [figure.value for figure in document.sentences[0].figures] == [12, 34]


def test_a_style_sheet_holds_for_what_comes_before_it(saved):
    page = '<p>Sales were $5<span class="x">00</span>.</p><style>.x {display: none}</style>'
    assert saved("a.html", page).sentences[0].text == "Sales were $5."


def test_the_label_cache_has_room_for_any_table_and_lets_a_long_one_go(monkeypatch):
    monkeypatch.setattr("crossfoot.document.memo.KEPT", 100)
    to_document([["", "2024"], *([f"Account {row}", row] for row in range(200))], None)
    assert clean.cache_info().currsize == 0
    assert clean.cache_info().maxsize >= limits.CELLS.most


def test_a_year_repeated_over_spacer_columns_leaves_the_names_under_it_to_their_figures():
    table = (
        "| | 2025 | 2025 | 2025 | 2025 | 2025 |\n|-|-|-|-|-|-|\n"
        "| | Class A | | | Class B | |\n"
        "| Net income | $ | 636 | | $ | 192 |\n| Shares | | 238 | | | 718 |\n"
    )
    (read,) = crossfoot.read(table.encode()).tables
    assert [column.path[-1] for column in read.columns] == ["Class A", "Class B"]
