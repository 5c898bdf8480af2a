import io
import zipfile
from datetime import date
from fractions import Fraction as F

import pytest
import xlwt

import crossfoot
from tests.readers.files import cell

ROWS = [["Region", 2024, 2023], ["North", 100, 90], ["South", 200, 180], ["West", 300, 270]]


def labels(document):
    return [row.path[-1] for table in document.tables for row in table.rows]


def as_xls(edit=lambda sheet: None):
    book, file = xlwt.Workbook(), io.BytesIO()
    sheet = book.add_sheet("Sales", cell_overwrite_ok=True)
    for row, values in enumerate(ROWS):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    edit(sheet)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    ("code", "stored", "value", "scale"),
    [("#,##0,", 2_500_000, 2500, 1000), ("0.0%", 0.075, F("0.075"), 1), ("# ?/8", 1.5, 1.5, None)],
)
def test_xls_formats(code, stored, value, scale):
    data = as_xls(lambda sheet: sheet.write(1, 1, stored, xlwt.easyxf(num_format_str=code)))
    found = cell(crossfoot.read(data), "North", "2024")
    assert (found.value, found.scale, found.place.sheet) == (value, scale, "Sales")


@pytest.mark.parametrize("mac", [False, True])
def test_xls_dates(mac):
    def edit(sheet):
        sheet.parent.dates_1904 = mac
        sheet.write(1, 0, date(2024, 3, 31), xlwt.easyxf(num_format_str="dd/mm/yyyy"))

    assert labels(crossfoot.read(as_xls(edit)))[0] == "2024-03-31"


@pytest.mark.parametrize(("level", "kept"), [(0, 2), (1, 3)])
def test_xls_rows_and_columns_hidden_by_hand_or_folded(level, kept):
    def edit(sheet):
        for line in (sheet.row(2), sheet.col(2)):
            line.hidden, line.level = True, level
        other = sheet.parent.add_sheet("Old")
        other.write(0, 0, "Bonus 999")
        other.visibility = 1

    document = crossfoot.read(as_xls(edit))
    (table,) = document.tables
    assert (len(table.rows), len(table.columns) + 1, document.sentences) == (kept, kept, ())


def test_an_xls_formula_without_a_result():
    document = crossfoot.read(as_xls(lambda sheet: sheet.write(3, 1, xlwt.Formula("B2+B3"))))
    assert "recalculate" in cell(document, "West", "2024").unreadable


def test_a_truncated_xls():
    with pytest.raises(crossfoot.CrossfootError, match="truncated"):
        crossfoot.read(as_xls()[:2000])


SPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [(n, n) for n in ("office", "table", "text", "style")]
    + [("number", "datastyle")]
)
STYLES = """
<number:number-style style:name="N1">
  <number:number number:grouping="true" number:display-factor="1000"/></number:number-style>
<style:style style:name="k" style:family="table-cell" style:data-style-name="N1"/>
<style:style style:name="off" style:family="table">
  <style:table-properties table:display="false"/></style:style>"""


def ods_cell(value, more=""):
    if isinstance(value, int):
        return f'<table:table-cell office:value-type="float" office:value="{value}" {more}/>'
    text = (
        f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
    )
    return value if value.startswith("<table:") else text


def ods_row(values, more=""):
    return f"<table:table-row {more}>{''.join(map(ods_cell, values))}</table:table-row>"


def as_ods(*rows, after=""):
    top = "".join(map(ods_row, ROWS[:2]))
    content = (
        f"<office:document-content {SPACES}><office:automatic-styles>{STYLES}"
        "</office:automatic-styles><office:body><office:spreadsheet>"
        f'<table:table table:name="Sales">{top}{"".join(rows)}</table:table>{after}'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", content)
    return file.getvalue()


@pytest.mark.parametrize(
    ("written", "value", "scale"),
    [
        (ods_cell(2_500_000, 'table:style-name="k"'), 2500, 1000),
        ('<table:table-cell office:value-type="percentage" office:value="0.075"/>', F("0.075"), 1),
        ("45<office:annotation><text:p>12</text:p></office:annotation>", 45, None),
    ],
)
def test_ods_values(written, value, scale):
    found = cell(crossfoot.read(as_ods(ods_row(["South", written, 180]))), "South", "2024")
    assert (found.value, found.scale, found.address) == (value, scale, "B3")


@pytest.mark.parametrize(
    ("visibility", "grouped", "kept"),
    [("collapse", False, False), ("filter", False, True), ("collapse", True, True)],
)
def test_ods_rows_hidden_by_hand_filtered_or_folded(visibility, grouped, kept):
    row = ods_row(ROWS[2], f'table:visibility="{visibility}"')
    row = f"<table:table-row-group>{row}</table:table-row-group>" if grouped else row
    old = f'<table:table table:name="Old" table:style-name="off">{ods_row(ROWS[2])}</table:table>'
    document = crossfoot.read(as_ods(row, ods_row(ROWS[3]), after=old))
    assert labels(document) == ["North", *["South"] * kept, "West"]


def test_ods_repeats_cost_nothing_where_they_are_blank():
    blank = '<table:table-cell table:number-columns-repeated="16384"/>'
    twice = ods_row(["South", ods_cell(7, 'table:number-columns-repeated="2"')])
    document = crossfoot.read(
        as_ods(twice, ods_row([blank], 'table:number-rows-repeated="1048000"'))
    )
    assert cell(document, "South", "2023").value == 7


def test_ods_repeats_count_towards_the_limit():
    wide = ods_cell(7, 'table:number-columns-repeated="10000"')
    with pytest.raises(crossfoot.CrossfootError, match=r"limit.*cells"):
        crossfoot.read(as_ods(ods_row([wide], 'table:number-rows-repeated="1000000"')))


def test_a_repeated_text_counts_towards_the_limit():
    row = ods_row(["word " * 10_000], 'table:number-rows-repeated="10000"')
    with pytest.raises(crossfoot.CrossfootError, match="limit"):
        crossfoot.read(as_ods(row))


def test_an_ods_formula_without_a_result():
    row = ods_row(["Total", '<table:table-cell table:formula="of:=[.B2]"/>', 90])
    assert "recalculate" in cell(crossfoot.read(as_ods(row)), "Total", "2024").unreadable
