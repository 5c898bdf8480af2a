import io
import zipfile
from datetime import date, datetime
from decimal import Decimal
from fractions import Fraction as F

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.filters import AutoFilter
from openpyxl.worksheet.table import Table

import crossfoot
from crossfoot.cli import main
from crossfoot.document.figures import parse_figure
from crossfoot.readers.sheets.number_formats import number_text
from tests.readers.files import as_workbook, cell

ROWS = [["Region", 2024, 2023], ["North", 100, 90], ["South", 200, 180], ["West", 300, 270]]
ALL = ["North", "South", "West"]


def read(rows, edit=lambda sheet: None):
    return crossfoot.read(as_workbook(rows, edit))


def formatted(rows, code, area):
    def edit(sheet):
        for row in sheet[area]:
            for each in row:
                each.number_format = code

    return read(rows, edit)


def labels(document):
    return [row.path[-1] for table in document.tables for row in table.rows]


def amount(found):
    return found.value * (found.scale or 1)


def rewritten(data, *pairs):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for before, after in pairs:
                content = content.replace(before, after)
            new.writestr(name, content)
    return file.getvalue()


def test_an_escaped_line_end_is_no_note_of_thousands():
    document = read([["Item", "Actual_x000D_\n2024", "Actual_x000D_\n2023"], *ROWS[1:]])
    found = cell(document, "North", "Actual 2024")
    assert (found.value, found.scale, found.period.year) == (100, None, 2024)


@pytest.mark.parametrize(
    ("code", "stored", "raw", "true", "unit"),
    [
        ("#,##0,", 2_500_000, "2,500", 2_500_000, None),
        ('$0.0,,"M"', 2_500_000, "$2.5M", 2_500_000, "USD"),
        (r'0\.0,"M"', 2_500_000, "2,500", 2_500_000, None),
        ('"$"#,##0,"M"', 2_500_000, "$2,500", 2_500_000, "USD"),
        ('[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', 45_000, "45K", 45_000, None),
        ('[>=1000000]0.0,,"M";[>=1000]0.0,"K";0', 800, "800", 800, None),
        ('0.0"M"', 2.5, "2.5M", 2_500_000, None),
        ("# ?/8", 1.5, "1.5", F(3, 2), None),
        ("# ??/100", 1.5, "1.5", F(3, 2), None),
        ('0"000"', 25, "25", 25, None),
        ('"1"0', 25, "25", 25, None),
        ('0".5"', 25, "25", 25, None),
        ('0" units"', 2000, "2000", 2000, None),
        ('0.00" CR"', 25, "25", 25, None),
        ("0.00E+00", 12345, "12345", 12345, None),
        ("0", 2.49, "2.49", F("2.49"), None),
        ('0.0"%"', 7.5, "7.5%", F("0.075"), "percent"),
        ('0.0%" growth"', 0.075, "7.5%", F("0.075"), "percent"),
        ("#,##0.00 [$€-407];[Red]-#,##0.00 [$€-407]", -1234.5, "-1,234.5€", F("-1234.5"), "EUR"),
        ('_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)', -842, "-$842", -842, "USD"),
        (r"[>=100000]##\,##\,##0;##,##0", 250_000, "250000", 250_000, None),
        ('0.0" m"', 2.5, "2.5", F(5, 2), None),
        ('0.0" Mio. €"', 2.5, "2.5 €", 2_500_000, "EUR"),
        ('"kr "0" million"', 5, "5 million", 5_000_000, None),
        ("(0);0", 5, "5", 5, None),
    ],
)
def test_a_format_adds_a_unit_or_a_scale_and_changes_no_digit(code, stored, raw, true, unit):
    rows = [ROWS[0], ["North", stored, 90], *ROWS[2:]]
    found = cell(formatted(rows, code, "B2:B2"), "North", "2024")
    assert (found.raw, amount(found), found.unit) == (raw, true, unit)


PIECES = [
    "0",
    "#,##0",
    ".0",
    ",",
    r"\.",
    '"0"',
    r"\5",
    "/8",
    " ",
    '"$"',
    "-",
    "(",
    ")",
    ";",
    '"e3"',
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=6), st.integers(-(10**9), 10**9))
def test_no_format_changes_the_amount(pieces, cents):
    text, scale = number_text(Decimal(cents) / 100, "".join(pieces))
    assert parse_figure(text).value * (scale or 1) == F(cents, 100)


@pytest.mark.parametrize("note", ["Item", "(in thousands)", "(in millions)", "Shares in lakhs"])
def test_no_note_changes_the_scale_that_a_format_fixes(note):
    rows = [[note, 2024, 2023], ["Sales", 2_500_000, 2_000_000], ["Costs", 45_000, 40_000]]
    found = cell(formatted(rows, "#,##0,", "B2:C3"), "Sales", "2024")
    assert (found.value, found.scale) == (2500, 1000)


@pytest.mark.parametrize(
    ("code", "header", "name"),
    [
        ('"Q"0', [1, 2], "Q2"),
        ('"Year "0', [1, 2], "Year 2"),
        ('"FY"00', [23, 24], "FY24"),
        ('0"E"', [2024, 2025], "2025E"),
        ('0" Budget"', [2024, 2025], "2025 Budget"),
        ("mmm-yy", [date(2024, 1, 1), date(2024, 2, 1)], "Feb 2024"),
        ('"FY"yy', [date(2023, 6, 30), date(2024, 6, 30)], "FY2024"),
        ("d mmm yyyy", [date(2023, 6, 30), date(2024, 6, 30)], "2024-06-30"),
    ],
)
def test_a_format_may_make_headers_of_numbers(code, header, name):
    document = formatted([["Region", *header], *ROWS[1:]], code, "B1:C1")
    assert cell(document, "South", name).value == 180


def test_amounts_that_happen_to_count_up_are_no_names():
    document = formatted([["Item", "A", "B"], ["Rent", 5, 6], ["Tax", 7, 8]], '"Rs "0', "B2:C3")
    assert [each.value for each in document.tables[0].cells] == [5, 6, 7, 8]


def test_a_format_may_make_labels_of_numbers():
    document = formatted([["", "Sales"], [1, 50], [2, 60]], '"Week "0', "A2:A3")
    assert labels(document) == ["Week 1", "Week 2"]


@pytest.mark.parametrize("between", ["\n", "\t", "_x000D_"])
def test_two_figures_in_a_cell_are_not_glued(between):
    assert cell(read([*ROWS, ["East", f"120{between}110", 5]]), "East", "2024").unreadable


@pytest.mark.parametrize("day", [datetime(2024, 3, 31), 43920])
def test_dates_that_count_from_1904(day):
    def edit(sheet):
        sheet.parent.epoch = CALENDAR_MAC_1904

    document = read([["Date", "Sales", "Costs"], [day, 1, 2], [day, 3, 4]], edit)
    assert labels(document)[0] == "2024-03-31"


def hide(sheet):
    sheet.row_dimensions[3].hidden = True


def filter_buttons(sheet):
    hide(sheet)
    sheet.auto_filter.ref = "A1:C4"


def filtered(sheet):
    filter_buttons(sheet)
    sheet.auto_filter.add_filter_column(0, ["North", "West"])


def filtered_table(sheet):
    hide(sheet)
    sheet["B1"], sheet["C1"] = "2024", "2023"
    table = Table(displayName="Sales", ref="A1:C4", autoFilter=AutoFilter("A1:C4"))
    table.autoFilter.add_filter_column(0, ["North", "West"])
    sheet.add_table(table)


def hidden_under_a_filter(sheet):
    hide(sheet)
    sheet.auto_filter.ref = "A1:C2"
    sheet.auto_filter.add_filter_column(0, ["North"])


def folded(sheet):
    sheet.row_dimensions.group(2, 3, hidden=True)


def hidden_in_an_open_group(sheet):
    sheet.row_dimensions.group(2, 4)
    hide(sheet)


@pytest.mark.parametrize(
    "edit", [hide, filter_buttons, hidden_under_a_filter, hidden_in_an_open_group]
)
def test_a_row_hidden_by_hand_is_left_out(edit):
    document = read(ROWS, edit)
    assert labels(document) == ["North", "West"]
    assert cell(document, "West", "2024").address == "B4"


def test_a_row_that_is_dragged_shut_is_hidden():
    data = rewritten(as_workbook(ROWS), (b'<row r="3"', b'<row r="3" ht="0"'))
    assert labels(crossfoot.read(data)) == ["North", "West"]


@pytest.mark.parametrize("edit", [filtered, filtered_table, folded])
def test_a_filtered_or_folded_row_is_data(edit):
    assert labels(read(ROWS, edit)) == ALL


@pytest.mark.parametrize(("level", "years"), [(0, ["2023"]), (1, ["2024", "2023"])])
def test_a_column_hidden_by_hand_or_folded(level, years):
    document = read(
        ROWS, lambda s: s.column_dimensions.group("B", outline_level=level, hidden=True)
    )
    assert [column.path[-1] for column in document.tables[0].columns] == years


def test_a_merged_header_outlives_its_hidden_first_column():
    def edit(sheet):
        sheet.merge_cells("B1:D1")
        sheet.column_dimensions["B"].hidden = True

    rows = [[None, "Sales"], [None, 2022, 2023, 2024], ["North", 7, 8, 9], ["South", 4, 5, 6]]
    assert cell(read(rows, edit), "North", "Sales > 2024").value == 9


def test_what_is_hidden_is_not_shown(tmp_path, capsys):
    (path := tmp_path / "book.xlsx").write_bytes(as_workbook(ROWS, hide))
    assert main(["show", str(path), "--json"]) == 0
    out = capsys.readouterr().out
    assert ("West" in out, "South" in out, "180" in out) == (True, False, False)


@pytest.mark.parametrize(
    "change",
    [
        [],
        [(b"<v></v>", b"<v>0</v>"), (b"<v />", b"<v>0</v>"), (b"<v/>", b"<v>0</v>")],
    ],
)
def test_a_formula_without_a_result_is_missing_and_the_rest_is_read(change):
    data = rewritten(as_workbook([*ROWS, ["Total", "=SUM(B2:B4)", "=SUM(C2:C4)"]]), *change)
    document = crossfoot.read(data)
    total = cell(document, "Total", "2024")
    assert (total.value, total.missing, "recalculate" in total.unreadable) == (None, True, True)
    assert cell(document, "West", "2023").value == 270


@pytest.mark.parametrize(("error", "lost"), [("#REF!", True), ("#N/A", False), ("#DIV/0!", False)])
def test_an_error_is_missing(error, lost):
    found = cell(read([*ROWS, ["East", error, 5]]), "East", "2024")
    assert (found.missing, error in found.unreadable) == (True, lost)


def test_strict_ooxml():
    usual, strict = b"http://schemas.openxmlformats.org/", b"http://purl.oclc.org/ooxml/"
    names = [
        (usual + n + b"/2006/", strict + n + b"/") for n in (b"spreadsheetml", b"officeDocument")
    ]
    assert cell(crossfoot.read(rewritten(as_workbook(ROWS), *names)), "South", "2024").value == 200


@pytest.mark.parametrize("font", [InlineFont(strike=True), InlineFont(vertAlign="superscript")])
def test_a_struck_or_raised_part_is_not_glued_to_a_figure(font):
    rows = [*ROWS, ["East", CellRichText("45", TextBlock(font, "12")), 5]]
    assert cell(read(rows), "East", "2024").value == 45


def test_a_hidden_sheet_is_left_out():
    book, file = openpyxl.load_workbook(io.BytesIO(as_workbook(ROWS))), io.BytesIO()
    book.copy_worksheet(book.active).sheet_state = "hidden"
    book.save(file)
    assert len(crossfoot.read(file).tables) == 1
