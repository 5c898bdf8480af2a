"""Files as a real office program writes them."""

import shutil
import subprocess

import pytest

import crossfoot
from tests.readers.files import as_workbook

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("office")

    def convert(name, content, suffix):
        (source := folder / name).write_bytes(content)
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", suffix, "--outdir", "out"]
        subprocess.run([*command, name], cwd=folder, check=True, capture_output=True)
        return crossfoot.read(folder / "out" / f"{source.stem}.{suffix}")

    return convert


def facts(document):
    return [
        (each.address, each.row_path, each.column_path, each.value, each.scale, each.unit)
        for table in document.tables
        for each in table.cells
    ]


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_a_workbook_reads_the_same_in_another_format(converted, suffix):
    def edit(sheet):
        sheet.auto_filter.ref = "A1:C3"
        sheet.auto_filter.add_filter_column(0, ["North"])
        for row in (3, 5):
            sheet.row_dimensions[row].hidden = True
        sheet.row_dimensions.group(7, hidden=True)
        codes = {"B2": "$#,##0,;($#,##0,)", "C2": '[>=1000]0.0,"K";0', "B4": "0.0%", "C4": "# ?/8"}
        for address, code in codes.items():
            sheet[address].number_format = code

    names = ["North", "Filtered", "West", "Hidden", "East", "Folded"]
    rows = [["Region", 2024, 2023], *([name, 2500 + n * n, 1700.5] for n, name in enumerate(names))]
    data = as_workbook(rows, edit)
    document = converted("book.xlsx", data, suffix)
    assert facts(document) == facts(crossfoot.read(data))
    assert {row.path[-1] for row in document.tables[0].rows} == set(names) - {"Hidden"}


def test_a_footnote_is_read_and_a_comment_is_not(converted):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    flat = f"""<?xml version="1.0"?>
    <office:document xmlns:office="{space}:office:1.0" xmlns:text="{space}:text:1.0"
     office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
    <office:body><office:text><text:p>Sales were 540<text:note text:note-class="footnote"
    ><text:note-body><text:p>Returns were 40.</text:p></text:note-body></text:note
    >.<office:annotation><text:p>Or 99?</text:p></office:annotation></text:p>
    </office:text></office:body></office:document>"""
    document = converted("memo.fodt", flat.encode(), "docx")
    assert [each.text for each in document.sentences] == ["Sales were 540.", "Returns were 40."]
