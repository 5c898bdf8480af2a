import gzip
import io
import zipfile
from datetime import date
from fractions import Fraction as F

import pandas
import polars
import pyarrow
import pytest

import crossfoot
from crossfoot.readers import limits
from crossfoot.readers.inputs import to_document
from tests.readers.files import as_csv, as_html, as_pdf, as_workbook, cell, values

ROWS = [["Item", "2024", "2023"], ["Sales", "120", "110"], ["Costs", "80", "70"]]
EXPECTED = values(to_document(ROWS, None))
CONTENTS = {
    "html": as_html(ROWS).encode(),
    "csv": as_csv(ROWS).encode(),
    "tsv": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "xlsx": as_workbook(ROWS),
    "pdf": as_pdf(ROWS),
}


@pytest.mark.parametrize("name", ["a.xls", "a.xlsx", "a.csv", "a.html", "a.docx", "a.dat", "a"])
@pytest.mark.parametrize("kind", CONTENTS)
def test_the_format_follows_the_content(saved, name, kind):
    assert values(saved(name, CONTENTS[kind])) == EXPECTED


@pytest.mark.parametrize("kind", CONTENTS)
@pytest.mark.parametrize("wrap", [bytes, bytearray, io.BytesIO])
def test_bytes_and_files_in_memory(kind, wrap):
    assert values(crossfoot.read(wrap(CONTENTS[kind]))) == EXPECTED
    assert values(to_document(wrap(CONTENTS[kind]), None)) == EXPECTED


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_an_open_file_keeps_its_name_and_stays_open(tmp_path, mode):
    (path := tmp_path / "sales.csv").write_bytes(CONTENTS["csv"])
    with path.open(mode) as file:
        first, second = crossfoot.read(file), crossfoot.read(file)
    assert (first.name, values(first), values(second)) == ("sales.csv", EXPECTED, EXPECTED)


def test_a_fragment_of_html_with_no_table():
    (sentence,) = crossfoot.read(b"<p>Rent was <b>$5</b> a day.</p>").sentences
    assert sentence.text == "Rent was $5 a day."


def zipped(name, content="x"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(name, content)
    return file.getvalue()


def closed():
    with io.BytesIO(b"a,b") as file:
        return file


class Endless:
    def read(self, size):
        return b"1" * min(size, limits.BYTES.most // 4)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: 5, "cannot read a int; pass a path"),
        (closed, "closed"),
        (Endless, "limit"),
        (lambda: io.TextIOWrapper(io.BytesIO(CONTENTS["xlsx"]), "utf-8"), "'rb'"),
        (lambda: zipped("a.csv"), "unpack"),
        (lambda: gzip.compress(CONTENTS["csv"]), "unpack"),
        (lambda: zipped("xl/workbook.bin"), "xlsb"),
        (lambda: zipped("word/document.xml"), "damaged"),
        (lambda: zipped("mimetype", "application/vnd.oasis.opendocument.spreadsheet"), "damaged"),
        (lambda: rb"{\rtf1 Sales, 120}", "save it as .docx"),
        (lambda: polars.LazyFrame({"a": [1]}), "collect"),
        (lambda: pyarrow.array([1, 2]), "not a table"),
    ],
)
def test_what_cannot_be_read_is_named(source, cause):
    with pytest.raises(crossfoot.CrossfootError, match=cause):
        crossfoot.read(source())


COLUMNS = {"Item": ["Sales", "Costs"], "2024": [120, 80], "2023": [110.0, 70.0]}
FRAMES = {
    "pandas": lambda: pandas.DataFrame(COLUMNS),
    "polars": lambda: polars.DataFrame(COLUMNS),
    "polars, no header": lambda: polars.DataFrame(ROWS, orient="row"),
    "arrow": lambda: pyarrow.table(COLUMNS),
    "arrow batch": lambda: pyarrow.record_batch(COLUMNS),
    "arrow stream": lambda: pyarrow.table(COLUMNS).to_reader(),
    "arrow, indexed": lambda: pyarrow.table(pandas.DataFrame(COLUMNS).set_index("Item")),
    "arrow, filtered": lambda: pyarrow.table(pandas.DataFrame(COLUMNS, index=[7, 3])),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_frames_read_alike(kind):
    make = FRAMES[kind]
    assert values(crossfoot.read(make())) == values(to_document(make(), None)) == EXPECTED
    assert len(to_document([make(), make()], None).tables) == 2


@pytest.mark.parametrize("convert", [lambda table: table, polars.from_arrow])
def test_dates_nulls_and_narrow_floats(convert):
    days = [date(2023, 12, 31), date(2024, 12, 31)]
    table = pyarrow.table({"Day": days, "Rate": pyarrow.array([None, 0.1], pyarrow.float32())})
    (found,) = crossfoot.read(convert(table)).tables[0].cells
    assert (found.value, found.period.year) == (F("0.1"), 2024)


def test_an_index_of_years_that_arrow_stores_as_a_range():
    frame = pandas.DataFrame({"Sales": [5, 6]}, index=range(2023, 2025))
    assert cell(crossfoot.read(pyarrow.table(frame)), "2024", "Sales").value == 6
