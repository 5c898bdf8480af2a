"""Tables in PDFs whose headers and labels wrap."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.readers.files import cell

COLUMNS = (290, 370, 450, 530)


@pytest.fixture
def drawn(saved):
    """Each line is its height on the page, its label, and a text centred in each column."""

    def read(*lines, bold=()):
        file = io.BytesIO()
        canvas = Canvas(file)
        for down, label, *texts in lines:
            canvas.setFont("Helvetica-Bold" if label in bold else "Helvetica", 10)
            canvas.drawString(60, 760 - down, label)
            for centre, text in zip(COLUMNS, texts, strict=False):
                canvas.drawCentredString(centre, 760 - down, text)
        canvas.save()
        return saved("report.pdf", file.getvalue())

    return read


def test_a_tall_header_stays_over_its_own_column(drawn):
    document = drawn(
        (0, "", "", "", "% Change"),
        (11, "", "", "", "2024"),
        (22, "", "", "", "to"),
        (33, "", "2024", "2023", "2023"),
        (48, "Sales", "7,107", "7,341", "(3)%"),
        (63, "Costs", "4,562", "4,142", "10%"),
    )
    paths = [column.path for column in document.tables[0].columns]
    assert paths == [("2024",), ("2023",), ("% Change 2024 to 2023",)]


def test_a_column_of_wrapped_words_does_not_cut_the_table(drawn):
    document = drawn(
        (0, "", "Shown under", "2024", "2023"),
        (16, "Futures on", "Prepaid"),
        (27, "commodities", "expenses", "16", "15"),
        (43, "Swaps on", "Accrued"),
        (54, "currencies", "liabilities", "26", "24"),
    )
    assert cell(document, "Futures on commodities", "2024").value == 16
    assert cell(document, "Swaps on currencies", "2023").value == 24


def test_a_year_over_three_names_covers_them_all(drawn):
    document = drawn(
        (0, "", "", "2024"),
        (12, "", "2026 Notes", "2028 Notes", "Total"),
        (27, "Interest", "630", "600", "1,230"),
        (42, "Fees", "40", "35", "75"),
    )
    assert {found.period.year for found in document.tables[0].cells} == {2024}


def test_a_mark_that_wraps_in_a_header_is_no_figure(drawn):
    document = drawn(
        (0, "", "Amount", "Asset", "Unit", "Market value"),
        (11, "Class", "owed", "cover", "price", "(4)"),
        (27, "Loans", "288", "685", "25", "31"),
        (42, "Bonds", "200", "143", "20", "22"),
    )
    assert cell(document, "Loans", "Amount owed").value == 288


def test_a_bold_section_is_not_the_rest_of_the_label_above(drawn):
    section = "Fiscal year ended December 31, 2023"
    long = "Dividends declared on the common stock"
    document = drawn(
        (0, "", "High", "Low"),
        (18, "Sales", "18", "17"),
        (36, long, "19", "15"),
        (47, section),
        (65, "Sales", "16", "14"),
        (83, "Costs", "12", "11"),
        bold=[section],
    )
    assert cell(document, long, "High").period is None
    assert cell(document, f"{section} > Costs", "High").period.year == 2023


@pytest.mark.parametrize("raised", [4, 6])
def test_signs_set_a_little_above_the_first_row_are_no_header(drawn, raised):
    document = drawn(
        (0, "", "", "2024", "", "2023"),
        (20, "Loans", "$", "", "$"),
        (20 + raised, "", "", "288", "", "685"),
        (42, "Bonds", "", "200", "", "143"),
        (60, "Notes", "", "150", "", "120"),
    )
    assert cell(document, "Loans", "2024").value == 288


def test_the_second_page_of_a_statement_keeps_its_period(saved):
    file = io.BytesIO()
    canvas = Canvas(file)
    title = ("Statements of Cash Flows", "Years ended June 30, 2024 and 2023", "(In thousands)")
    for first, second in (("Net income", "Depreciation"), ("Bonds sold", "Bonds bought")):
        for down, text in enumerate(title):
            canvas.drawCentredString(270, 780 - 16 * down, text)
        rows = [("", "2024", "2023"), (first, "510", "470"), (second, "120", "95")]
        for down, row in enumerate(rows):
            for left, text in zip((60, 400, 460), row, strict=True):
                canvas.drawString(left, 710 - 16 * down, text)
        canvas.showPage()
    canvas.save()
    found = cell(saved("report.pdf", file.getvalue()), "Bonds sold", "2024")
    assert (found.scale, found.period.months, str(found.period.end)) == (1000, 12, "2024-06-30")


ROWS = (50, "Sales", "510", "470", "430"), (65, "Costs", "120", "95", "90")


def test_a_note_of_scale_that_wraps_under_one_year_is_for_all(drawn):
    note = (12, "", "", "(in millions, except"), (23, "", "", "per share)")
    document = drawn((0, "", "2024", "2023", "2022"), *note, *ROWS)
    assert {found.scale for found in document.tables[0].cells} == {10**6}


def test_a_note_of_scale_holds_under_a_second_header(drawn):
    header = (20, "", "Gross", "Tax", "Net"), (32, "", "", "(in millions)")
    more = (
        (90, "", "Cost", "Wear", "Left"),
        (105, "Plant", "9", "4", "5"),
        (120, "Vans", "3", "1", "2"),
    )
    assert cell(drawn(*header, *ROWS, *more), "Plant", "Wear").scale == 10**6


def test_a_day_written_once_is_for_every_year(drawn):
    document = drawn((35, "", "June 30, 2024", "2023", "2022"), *ROWS)
    assert str(cell(document, "Sales", "2022").period.end) == "2022-06-30"


def test_a_day_that_wraps_is_for_its_own_column(drawn):
    header = (24, "", "", "December 31,"), (35, "", "June 30, 2024", "2023")
    document = drawn(*header, *(row[:4] for row in ROWS))
    ends = [str(found.period.end) for found in document.tables[0].cells[:2]]
    assert ends == ["2024-06-30", "2023-12-31"]


def test_a_year_under_three_names_covers_them_all(drawn):
    document = drawn((22, "", "Gross", "Tax", "Net"), (35, "", "", "2024"), *ROWS)
    assert {found.period.year for found in document.tables[0].cells} == {2024}


def test_rows_of_ranges_are_no_header(drawn):
    ranges = (
        (80, "Rate", "1.5-4.8%", "0.3% - 1.8%", "2.0-3.5%"),
        (95, "Growth", "2.0-3.2%", "2.0-3.5%", "1.0-3.0%"),
    )
    document = drawn((35, "", "2024", "2023", "2022"), *ROWS, *ranges, (110, "Tax", "7", "6", "5"))
    assert cell(document, "Tax", "2023").value == 6 and len(document.tables[0].columns) == 3


def test_columns_go_on_under_a_remark(drawn):
    remark = 90, "The profit for each share is worked out from the figures of the year as follows:"
    more = (115, "Profit", "390", "375", "340"), (130, "Shares", "10", "11", "12")
    document = drawn((35, "", "2024", "2023", "2022"), *ROWS, remark, *more)
    assert cell(document, "Profit", "2023").value == 375
