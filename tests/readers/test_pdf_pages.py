"""What a PDF's page shows: its visible part, each direction, things side by side, odd signs."""

import io
import sys

import pytest
from reportlab.pdfgen.canvas import Canvas

from crossfoot.readers import pdf_shares
from tests.readers.files import cell

INCOME = [("", "2024", "2023"), ("Revenue", "1,100", "990"), ("Costs", "600", "550")]
BALANCE = [("", "2022", "2021"), ("Cash", "11", "12"), ("Debt", "13", "14"), ("Equity", "15", "16")]
PROSE = [
    "The group went on investing in its depots",
    "and in its people during the year under",
    "review, and it opened 14 of them in the",
    "north, where demand has been strongest for",
    "some years and is expected to remain so",
    "for as long as the ports keep growing.",
]


def table(canvas, rows, left=40, top=700, step=14):
    for down, (label, *texts) in enumerate(rows):
        canvas.drawString(left, top - step * down, label)
        for across, text in enumerate(texts):
            canvas.drawRightString(left + 110 + 50 * across, top - step * down, text)


@pytest.fixture
def drawn(saved):
    """Each drawing is a page."""

    def read(*drawings, **options):
        file = io.BytesIO()
        canvas = Canvas(file, pagesize=(800, 800), **options)
        for draw in drawings:
            canvas.setFont("Helvetica", 10)
            draw(canvas)
            canvas.showPage()
        canvas.save()
        return saved("report.pdf", file.getvalue())

    return read


def shapes(document):
    return [[row.path[-1] for row in each.rows] for each in document.tables]


def under(header, rows):
    return [header, *rows[1:]]


@pytest.mark.parametrize(
    ("header", "top", "step"),
    [
        (("", "2022", "2021"), 700, 14),
        (("", "2024", "2023"), 700, 14),
        (("Balances", "2024", "2023"), 700, 14),
        (("Balances", "2022", "2021"), 700, 14),
        (("Balances", "Opening", "Closing"), 693, 14),
        (("", "2022", "2021"), 714, 14),
        (("", "2022", "2021"), 686, 14),
        (("", "2022", "2021"), 700, 17),
    ],
)
def test_tables_side_by_side_are_two(drawn, header, top, step):
    document = drawn(lambda c: (table(c, INCOME), table(c, under(header, BALANCE), 300, top, step)))
    assert shapes(document) == [["Revenue", "Costs"], ["Cash", "Debt", "Equity"]]
    assert cell(document, "Equity", header[2]).value == 16
    assert cell(document, "Costs", "2023").value == 550


def test_three_tables_keep_their_titles_and_share_a_note_across_the_top(drawn):
    def draw(canvas):
        canvas.drawString(
            40, 740, "All of the amounts on this page are in millions of euros, as before."
        )
        for left, title in ((40, "North"), (290, "South"), (540, "West")):
            canvas.drawString(left - 9, 714, title)
            table(canvas, INCOME, left)

    tables = drawn(draw).tables
    assert [each.title for each in tables] == ["North", "South", "West"]
    assert {found.scale for each in tables for found in each.cells} == {10**6}


@pytest.mark.parametrize(
    "rows",
    [
        [("Shop", "Staff", "Town", "Sales"), ("A", "4", "Leeds", "90"), ("B", "7", "York", "80")],
        [("", "2024", "", "2023"), ("Term", "4", "years", "5"), ("Notice", "7", "months", "6")],
        [("", "Price", "Due", "Price"), ("A", "4", "May 2026", "5"), ("B", "7", "May 2027", "6")],
    ],
)
def test_a_column_of_words_starts_no_table(drawn, rows):
    assert shapes(drawn(lambda canvas: table(canvas, rows))) == [[row[0] for row in rows[1:]]]


@pytest.mark.parametrize(("prose", "figures"), [(40, 270), (270, 40)])
def test_a_table_beside_prose(drawn, prose, figures):
    document = drawn(lambda c: (table(c, zip(PROSE), prose), table(c, BALANCE, figures)))
    assert shapes(document) == [["Cash", "Debt", "Equity"]]
    assert [sentence.text for sentence in document.sentences] == [" ".join(PROSE)]


def test_only_what_the_crop_box_shows_is_read(drawn):
    def draw(canvas):
        table(canvas, INCOME)
        table(canvas, BALANCE, 440)
        canvas.drawString(40, 30, "Proof 3 of 12 March")

    document = drawn(draw, cropBox=(0, 100, 400, 800))
    assert shapes(document) == [["Revenue", "Costs"]] and not document.sentences


@pytest.mark.parametrize("angle", [90, 180, 270])
@pytest.mark.parametrize("prose", [PROSE, ["Sales rose by 11%."]])
def test_a_sideways_table_and_the_upright_text_are_both_read(drawn, angle, prose):
    def draw(canvas):
        table(canvas, zip(prose), top=760)
        canvas.translate(400, 300)
        canvas.rotate(angle)
        table(canvas, INCOME, 0, 0)

    document = drawn(draw)
    assert cell(document, "Costs", "2023").value == 550
    assert [sentence.text for sentence in document.sentences] == [" ".join(prose)]


def test_a_stamp_in_the_margin_is_not_read(drawn):
    def draw(canvas):
        table(canvas, INCOME)
        canvas.rotate(90)
        canvas.drawString(300, -20, "Received 12 March")

    assert not drawn(draw).sentences


def with_glyph(glyph, code, written):
    """A page on which the byte 3 draws `glyph`, and is said to be the character `code`."""
    rows = [("", "2024", "2023"), ("Sales", "845", "790"), ("Result", written, "196")]
    rows.append(("Net result", written, "158"))
    text = " ".join(
        f"1 0 0 1 {x} {740 - 16 * down} Tm ({each}) Tj"
        for down, row in enumerate(rows)
        for x, each in zip((60, 300, 400), row, strict=True)
    )
    names = "1 begincodespacerange <00> <FF> endcodespacerange"
    names += f" 1 beginbfchar <03> <{code:04X}> endbfchar"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/MediaBox[0 0 595 842]/Resources<</Font<</F 4 0 R>>>>/Contents 5 0 R>>",
        f"<</Subtype/Type1/BaseFont/Helvetica/Encoding<</Differences[3/{glyph}]>>"
        "/ToUnicode 6 0 R>>",
        *(
            f"<</Length {len(s)}>>\nstream\n{s}\nendstream"
            for s in (f"BT /F 10 Tf {text} ET", names)
        ),
    ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


@pytest.mark.parametrize("code", [0, 2, 3, 9, 10, 13, 31, 0x96, 0xF02D, 0xFFFD])
@pytest.mark.parametrize("written", [r"\003102", r"\003 102"])
def test_a_minus_is_known_by_its_shape(saved, code, written):
    document = saved("report.pdf", with_glyph("minus", code, written))
    assert cell(document, "Result", "2024").value == -102


def test_an_unnamed_character_with_no_ink_is_a_space(saved):
    document = saved("report.pdf", with_glyph("space", 3, r"\003102"))
    assert cell(document, "Result", "2024").value == 102


@pytest.mark.parametrize("written", [r"\003102", r"1\0032", r"\003 102"])
@pytest.mark.parametrize("code", [3, 0xF737])
def test_any_other_unnamed_character_makes_its_figure_unreadable(saved, code, written):
    document = saved("report.pdf", with_glyph("seven", code, written))
    assert cell(document, "Result", "2024").value is None
    assert cell(document, "Result", "2023").value == 196
    assert "character" in cell(document, "Result", "2024").unreadable


def test_a_figure_cut_off_at_the_margin_is_unreadable(drawn):
    def draw(canvas):
        margin = canvas.beginPath()
        margin.rect(0, 0, 197, 800)
        canvas.clipPath(margin, stroke=0)
        table(canvas, [("", "2024", "202"), ("Revenue", "1,100", "99"), ("Costs", "600", "55")])

    found = drawn(draw).tables[0].cells
    assert [each.value for each in found] == [1100, None, 600, None]
    assert "cut off" in found[1].unreadable


def test_a_figure_flush_with_the_margin_is_whole(drawn):
    def draw(canvas):
        margin = canvas.beginPath()
        margin.rect(0, 0, 199.3, 800)
        canvas.clipPath(margin, stroke=0)
        table(canvas, INCOME)

    assert cell(drawn(draw), "Costs", "2023").value == 550


def test_each_statement_keeps_its_page_whatever_the_foot_says(drawn):
    def statement(title, number, rows):
        def draw(canvas):
            table(canvas, [(title,), ("",), ("In millions", "2024", "2023"), *rows[1:]])
            table(canvas, [(title, "", str(number))], top=60)

        return draw

    document = drawn(statement("Income", 5, INCOME), statement("Balances", 6, BALANCE))
    assert shapes(document) == [["Revenue", "Costs"], ["Cash", "Debt", "Equity"]]
    assert [each.title for each in document.tables] == ["Income", "Balances"]
    assert [column.path for column in document.tables[1].columns] == [("2024",), ("2023",)]


def test_a_note_of_scale_in_the_running_foot_is_kept_and_cuts_no_table(drawn):
    note = "Dollar amounts in millions"
    rest = [INCOME[0], ("Tax", "60", "55"), ("Profit", "440", "385")]
    pages = [
        lambda canvas, rows=rows: (table(canvas, rows), canvas.drawString(40, 60, note))
        for rows in (INCOME, rest)
    ]
    document = drawn(*pages)
    assert shapes(document) == [["Revenue", "Costs", "Tax", "Profit"]]
    assert [(each.text, each.place.page) for each in document.sentences] == [(note, 1), (note, 2)]


def test_small_figures_beside_a_column_of_larger_prose_are_no_footnote_marks(drawn):
    def draw(canvas):
        table(canvas, zip(PROSE), 300)
        canvas.setFont("Helvetica", 7)
        table(canvas, BALANCE, top=703)

    assert [each.value for each in drawn(draw).tables[0].cells] == [11, 12, 13, 14, 15, 16]


def test_a_heading_that_runs_into_its_paragraph_is_the_title(drawn):
    def draw(canvas):
        text = canvas.beginText(40, 730)
        text.setFont("Helvetica-Bold", 10)
        text.textOut("Depots: ")
        text.setFont("Helvetica", 10)
        text.textOut("They did better than in any year before.")
        canvas.drawText(text)
        table(canvas, INCOME)

    assert drawn(draw).tables[0].title == "Depots"


@pytest.mark.parametrize("python", [sys.executable, "no-such-program"])
def test_pages_shared_among_processes_read_as_in_one(drawn, monkeypatch, python):
    drawings = [lambda canvas, rows=rows: table(canvas, rows) for rows in (INCOME, BALANCE) * 2]
    alone = drawn(*drawings)
    helped, by_a_helper = [], pdf_shares._by_a_helper
    monkeypatch.setattr(
        pdf_shares, "_by_a_helper", lambda *a: helped.append(by_a_helper(*a)) or helped[-1]
    )
    monkeypatch.setattr(pdf_shares, "FEWEST_PAGES", 2)
    monkeypatch.setattr(sys, "executable", python)
    monkeypatch.setenv("CROSSFOOT_THREADS", "2")
    assert [t.cells for t in drawn(*drawings).tables] == [t.cells for t in alone.tables] != []
    assert [bool(pages) for pages in helped] == [python != "no-such-program"]
