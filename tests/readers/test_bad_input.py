"""A file that cannot be read gets one line, with the cause and a remedy."""

import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfgen.canvas import Canvas

import crossfoot
from crossfoot.cli import main
from crossfoot.readers import limits
from crossfoot.readers.inputs import to_document
from tests.readers.files import as_html, as_pdf, as_workbook, cell

ROWS = [["", "2024", "2023"], ["Sales", "120", "110"], ["Costs", "80", "70"]]


def drawing():
    file = io.BytesIO()
    canvas = Canvas(file)
    canvas.rect(10, 10, 500, 700, fill=1)
    canvas.save()
    return file.getvalue()


def with_sheet(change):
    file = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(as_workbook(ROWS))) as old,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, change(content) if name.endswith("sheet1.xml") else content)
    return file.getvalue()


BAD = {
    "empty.csv": (lambda: b"", "empty"),
    "blank.html": (lambda: b"<html><body></body></html>", "no table and no text"),
    "binary.txt": (lambda: bytes(range(256)) * 9, "binary"),
    "cut.xlsx": (lambda: as_workbook(ROWS)[:900], "truncated"),
    "cut.pdf": (lambda: as_pdf(ROWS)[:400], "truncated|damaged"),
    "cut.csv": (lambda: b'Item,2024\nSales,"1,2', "quote"),
    "unquoted.csv": (lambda: b"Item,2024,2023\nSales,1,200,1,100\n", "quotes around"),
    "locked.xlsx": (lambda: b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    "locked.pdf": (lambda: as_pdf(ROWS, encrypt="secret"), "password"),
    "scan.pdf": (drawing, "OCR"),
    "report.doc": (lambda: rb"{\rtf1 Sales}", "not supported; save it as"),
    "span.html": (lambda: b'<table><tr><td colspan="1000000000">a<tr><td>1<td>2', "limit"),
    "deep.html": (lambda: b"<div>" * 100_000 + b"5", "limit.*nesting"),
    "wide.csv": (lambda: b"1," * 20_000, "limit.*columns"),
    "bomb.xlsx": (lambda: with_sheet(lambda x: x + b" " * limits.UNPACKED_BYTES.most), "unpacked"),
}


@pytest.mark.parametrize("name", BAD)
def test_the_message_names_the_file_the_cause_and_a_remedy(saved, name):
    content, cause = BAD[name]
    with pytest.raises(crossfoot.CrossfootError, match=f"{name}.*(?:{cause})") as raised:
        saved(name, content())
    assert "; " in str(raised.value)


def test_the_command_prints_one_line(tmp_path, capsys, monkeypatch):
    monkeypatch.delenv("CROSSFOOT_DEBUG", raising=False)
    assert main(["show", str(tmp_path / "absent.csv")]) == 2
    out, error = capsys.readouterr()
    assert (out, error.count("\n"), "no such file" in error) == ("", 1, True)


def test_a_sheet_that_claims_a_million_empty_rows(saved):
    empty = b"".join(b'<row r="%d"/>' % number for number in range(4, 1_000_000))
    book = with_sheet(lambda xml: xml.replace(b"</sheetData>", empty + b"</sheetData>"))
    assert cell(saved("book.xlsx", book), "Costs", "2023").value == 70


def test_an_external_entity_is_not_read(saved, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hunter2 is 77")
    page = f'<!DOCTYPE html [<!ENTITY x SYSTEM "{secret.as_uri()}">]><p>Then &x; came.</p>'
    document = saved("page.html", page + as_html(ROWS))
    assert document.tables
    assert not any("hunter2" in sentence.text for sentence in document.sentences)


PIECES = [
    "<table>",
    "<tr>",
    "<td>",
    "<td rowspan=3 colspan=2>",
    "</table>",
    "|",
    "|---|",
    "\n",
    ",",
]
PIECES += [
    ";",
    '"',
    "   ",
    "2024",
    "(",
    ")",
    "$",
    "%",
    "1,5",
    "7",
    "—",
    "Total",
    "Q3",
    "in millions",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=60).map("".join))
def test_any_text_is_read_or_refused(text):
    try:
        document = to_document(text, text)
    except crossfoot.CrossfootError as error:
        assert str(error)
    else:
        assert all(t.at(c.row, c.column) is c for t in document.tables for c in t.cells)
