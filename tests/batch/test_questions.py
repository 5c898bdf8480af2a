from pathlib import Path

import pytest
from openpyxl import Workbook

from crossfoot import CrossfootError
from crossfoot.batch.questions import read_questions
from tests.readers.files import as_workbook

ASKED = [("sales.csv", "Sales in €, 2024?"), ("report.html", 'The "net" figure')]
CLEAN = 'file,question\nsales.csv,"Sales in €, 2024?"\nreport.html,"The ""net"" figure"\n'
SEMICOLONS = 'file;question\nsales.csv;Sales in €, 2024?\nreport.html;The "net" figure\n'


def read(content, name="q.csv"):
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_questions(Path(name))


def pairs(entries):
    return [(entry.job.file.name, entry.job.question) for entry in entries]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        CLEAN.replace("file,question", " File , QUESTION ").replace('v,"', 'v, "'),
        "Questions for May,\n,\n" + CLEAN.replace("\n", ",\n\n"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").encode("utf-16"),
        '{"file": "sales.csv", "question": "Sales in €, 2024?"}\r\n\r\n'
        '{"Question": "The \\"net\\" figure", "File": "report.html"}',
    ],
)
def test_every_way_of_saving_gives_the_same_questions(content):
    assert pairs(read(content)) == ASKED


def test_a_workbook_of_questions():
    book = Workbook()
    for row in [("File", "Question"), *ASKED]:
        book.active.append(row)
    book.save("q.xlsx")
    assert pairs(read_questions(Path("q.xlsx"))) == ASKED


def test_files_are_found_beside_the_questions(scratch):
    Path("sub").mkdir()
    entries = read("file,question\nhere.csv,a\n../sales.csv,b\n", "sub/q.csv")
    folder = scratch.resolve()
    assert [entry.job.file for entry in entries] == [folder / "sub/here.csv", folder / "sales.csv"]


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("file,question\nsales.csv,Sales in 2023, 2024?\n", "more fields"),
        ("file,question\nsales.csv\n", "no question"),
        ("file,question\n,Sales?\n", "no file"),
        ('{"file": "sales.csv", "question": 5}', "no question"),
        ('{"file": "sales.csv", "quest', "Line 1 is not"),
    ],
)
def test_a_faulty_row_is_kept_with_its_reason(content, fault):
    (entry,) = read(content)
    assert entry.job is None and fault in entry.fault


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("file,question\n", "no questions"),
        ("path,query\na,b\n", '"file" and "question"'),
        ("file,question,Question\na,b,c\n", "two columns"),
        ('file,question\na,"b\nc,d\ne,f\n', "line 2 is never closed"),
        ('file,question\na,"b\nc,"d, e"\n', "line 2 is never closed"),
        ('[{"file": "a", "question": "b"}]', "JSON array"),
        (b"\x00\x01\x02\xff" * 9, "not CSV"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(CrossfootError, match=cause):
        read(content)


def test_notes_beyond_a_blank_column_stay_with_their_questions(tmp_path):
    rows = [("file", "question", None, "owner", "due")]
    rows += [("a.csv", f"Sales in {year}?", None, f"Ann {year}", 3) for year in (2022, 2023, 2024)]
    (tmp_path / "q.xlsx").write_bytes(as_workbook(rows))
    owners = [entry.fields["owner"] for entry in read_questions(tmp_path / "q.xlsx")]
    assert owners == ["Ann 2022", "Ann 2023", "Ann 2024"]
