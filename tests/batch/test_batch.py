"""The bookkeeping of a batch, with a stand-in for the model that runs the question as a program."""

import csv
import json
import os
import sqlite3
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from openpyxl import load_workbook
from openpyxl.comments import Comment

import crossfoot
from crossfoot import CrossfootError, ask_many, run_batch
from crossfoot.batch import work
from crossfoot.batch.schedule import chunks

ROWS = [
    (file, f"multiply(T1!B4, const_{n})") for n in range(9) for file in ("sales.csv", "report.html")
]
VALUES = [n * figure for n in range(9) for figure in (2865, 3412)]


@pytest.fixture(autouse=True)
def asked(monkeypatch):
    questions = []

    def ask(document, question, **options):
        questions.append(question)
        return crossfoot.execute(question, document)

    monkeypatch.setitem(vars(crossfoot), "ask", ask)
    return questions


def questions(rows, header=("file", "question"), name="q.csv"):
    with open(name, "w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return name


def written(name):
    if name.endswith(".jsonl"):
        return [json.loads(line) for line in Path(name).read_text().splitlines()]
    if name.endswith(".csv"):
        return list(csv.DictReader(Path(name).read_text("utf-8-sig").splitlines()))
    header, *rows = load_workbook(name).active.values
    return [dict(zip(header, row, strict=True)) for row in rows]


def interrupted(source, out, after, **options):
    def stop(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_batch(source, out, progress=stop, **options)


@pytest.mark.parametrize("out", ["a.jsonl", "a.csv", "a.xlsx"])
def test_rows_keep_their_order_and_each_file_is_read_once(out, monkeypatch):
    reads = []
    monkeypatch.setattr(work, "read", lambda path, **_: reads.append(path) or crossfoot.read(path))
    with ThreadPoolExecutor(4) as pool:
        assert run_batch(questions(ROWS), out, executor=pool) == {"answered": 18}
    rows = written(out)
    assert [(row["file"], row["question"]) for row in rows] == ROWS
    assert [int(row["value"]) for row in rows] == VALUES
    assert sorted(path.name for path in reads) == ["report.html", "sales.csv"]
    assert [path.name for path in Path().glob("[.a]*")] == [out]


def test_a_bad_file_or_question_is_an_error_row():
    Path("empty.csv").touch()
    rows = [
        ("gone.pdf", "x"),
        ("empty.csv", "x"),
        ("sales.csv", "add("),
        ("sales.csv", ""),
        ROWS[2],
    ]
    assert run_batch(questions(rows), "a.jsonl") == {"error": 4, "answered": 1}
    *errors, good = written("a.jsonl")
    for row, cause in zip(errors, ["gone.pdf", "empty", "Syntax", "no question"], strict=True):
        assert cause in row["reason"] and row.keys() == good.keys()


def test_ask_many_answers_a_repeated_question_once(asked):
    records = ask_many([ROWS[2], ("gone\0.csv", "x"), ROWS[2]])
    assert [record["value"] for record in records] == [2865, None, 2865] and len(asked) == 1


def test_one_file_is_shared_out_but_small_files_are_not_split():
    one = [work.Job.of("a.csv", str(n)) for n in range(40)]
    assert [len(chunk) for chunk in chunks(one)] == [5] * 8
    many = [work.Job.of(f"{n % 10}.csv", str(n)) for n in range(130)]
    assert [len(chunk) for chunk in chunks(many)] == [13] * 10


def test_other_columns_are_carried_through_and_stay_text():
    header = ("id", "file", "question", "value", "=cmd")
    source = questions([("=1+1", "report.html", "lookup(T1!B18)", "@x", "\x07+2")], header)
    run_batch(source, "a.csv")
    (row,) = written("a.csv")
    assert (row["id"], row["input_value"], row["'=cmd"]) == ("'=1+1", "'@x", "\\x07+2")
    assert (row["value"], row["display"]) == ("-58", "'-$58 million")
    assert row["sources"].startswith("T1!B18 = (58) (Interest expense | ")
    run_batch(source, "a.xlsx")
    assert (written("a.xlsx")[0]["id"], written("a.xlsx")[0]["value"]) == ("=1+1", -58)
    assert all(cell.data_type != "f" for row in load_workbook("a.xlsx").active for cell in row)


def test_resuming_does_only_what_is_left(asked):
    interrupted(questions(ROWS), "a.csv", after=5)
    assert len(asked) == 5 and not Path("a.csv").exists()
    run_batch("q.csv", "a.csv")
    assert len(asked) == 18 and [int(row["value"]) for row in written("a.csv")] == VALUES


def test_resuming_gives_no_stale_row(asked):
    rows = [("sales.csv", "lookup(T1!B2)"), ("report.html", "lookup(T1!B4)"), ROWS[3]]
    interrupted(questions([*rows, ("late.csv", "lookup(T1!B2)")]), "a.jsonl", after=4)
    Path("late.csv").write_text("Item,2024\nSales,7\n")
    Path("sales.csv").write_text(Path("sales.csv").read_text().replace("8120", "99"))
    rows = [ROWS[3], rows[0], ("report.html", "lookup(T1!B5)"), ("late.csv", "lookup(T1!B2)")]
    run_batch(questions(rows), "a.jsonl")
    assert [row["value"] for row in written("a.jsonl")] == [3412, 99, 1268, 7]
    assert asked.count(ROWS[3][1]) == 1


def test_other_options_are_not_resumed_from(asked):
    interrupted(questions(ROWS), "a.csv", after=5, min_confidence=0)
    run_batch("q.csv", "a.csv")
    assert len(asked) == 5 + 18


@pytest.mark.parametrize("out", ["q.csv", "sales.csv", "link.csv", "absent.csv"])
def test_an_input_is_never_overwritten(out):
    Path("link.csv").symlink_to("sales.csv")
    source = questions([*ROWS, ("absent.csv", "x")])
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    with pytest.raises(CrossfootError, match="one of the inputs"):
        run_batch(source, out, overwrite=True)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


@pytest.mark.parametrize("out", ["a.jsonl", "a.csv", "a.xlsx"])
def test_only_answers_to_the_same_questions_are_replaced(out):
    rows = [*ROWS[:2], ("sales.csv", "=odd\n question"), ("", "no file")]
    run_batch(questions(rows), out)
    run_batch(questions([*rows, ROWS[2]]), out)
    assert len(written(out)) == 5
    with pytest.raises(CrossfootError, match="overwrite"):
        run_batch(questions(ROWS[4:6]), out)
    assert len(written(out)) == 5
    run_batch("q.csv", out, overwrite=True)
    assert len(written(out)) == 2


def test_nothing_unrelated_is_destroyed():
    run_batch(questions(ROWS[:1]), "a.csv")
    header, row = Path("a.csv").read_text().splitlines()
    Path("a.csv").write_text(f"{header},checked\n{row},yes\n")
    Path("b.csv").write_text("my notes")
    Path("c.csv.partial").write_text("my notes")
    with closing(sqlite3.connect("d.csv.partial")) as database:
        database.execute("CREATE TABLE mine (x)")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    for out in ("a.csv", "b.csv", "c.csv", "d.csv"):
        with pytest.raises(CrossfootError, match=out):
            run_batch("q.csv", out)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def with_a_sheet(name):
    book = load_workbook(name)
    book.create_sheet("Mine")["A1"] = "my notes"
    book.save(name)


def with_a_comment(name):
    book = load_workbook(name)
    book.active["B2"].comment = Comment("check this", "me")
    book.save(name)


def with_a_correction(name):
    Path(name).write_bytes(Path(name).read_bytes().replace(b"answered", b"checked"))


@pytest.mark.parametrize(
    ("out", "edit"),
    [
        ("a.xlsx", with_a_sheet),
        ("a.xlsx", with_a_comment),
        ("a.csv", with_a_correction),
        ("a.jsonl", with_a_correction),
    ],
)
def test_edited_answers_are_kept(out, edit, asked):
    run_batch(questions(ROWS[:1]), out)
    edit(out)
    edited = Path(out).read_bytes()
    with pytest.raises(CrossfootError, match="--overwrite"):
        run_batch("q.csv", out)
    assert Path(out).read_bytes() == edited and len(asked) == 1
    run_batch("q.csv", out, overwrite=True)
    assert written(out)[0]["status"] == "answered"


def test_an_edit_during_the_run_is_kept_and_so_are_the_answers(asked):
    run_batch(questions(ROWS[:2]), "a.csv")
    with pytest.raises(CrossfootError, match="--overwrite"):
        run_batch("q.csv", "a.csv", progress=lambda *_: with_a_correction("a.csv"))
    assert written("a.csv")[0]["status"] == "checked"
    run_batch("q.csv", "a.csv", overwrite=True)
    assert len(asked) == 4


def test_a_report_is_known_by_its_content_and_not_by_size_or_time(asked):
    interrupted(questions([("sales.csv", "lookup(T1!B2)"), ROWS[3]]), "a.jsonl", after=2)
    sales, before = Path("sales.csv"), os.stat("sales.csv")
    sales.write_bytes(sales.read_bytes().replace(b"8120", b"8121"))
    os.utime(sales, ns=(before.st_atime_ns, before.st_mtime_ns))
    os.utime("report.html", (0, 0))
    run_batch("q.csv", "a.jsonl")
    assert [row["value"] for row in written("a.jsonl")] == [8121, 3412] and len(asked) == 3


def test_a_journal_that_knew_reports_by_size_and_time_still_opens():
    interrupted(questions(ROWS), "a.csv", after=5)
    with closing(sqlite3.connect("a.csv.partial")) as database, database:
        database.execute("UPDATE answers SET key = json_set(key, '$[1]', json('[120, 17]'))")
    run_batch("q.csv", "a.csv")
    assert [int(row["value"]) for row in written("a.csv")] == VALUES


def test_two_runs_do_not_share_an_output():
    def second(done, total):
        run_batch("q.csv", "a.csv")

    with pytest.raises(CrossfootError, match="Another batch"):
        run_batch(questions(ROWS), "a.csv", progress=second)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"out": "a.txt"}, "jsonl"),
        ({"model": "nowhere"}, "not a model folder"),
        ({"glossary": "none.toml"}, "none.toml"),
        ({"min_confidence": 80}, "0 to 1"),
    ],
)
def test_a_fault_of_the_whole_batch_stops_it_at_once(options, cause, asked):
    with pytest.raises(CrossfootError, match=cause):
        run_batch(questions(ROWS), **{"out": "a.csv"} | options)
    assert not asked and not list(Path().glob("a.*"))


def test_a_dead_worker_is_a_clear_error():
    class Dead(ThreadPoolExecutor):
        def submit(self, *arguments):
            raise BrokenExecutor

    with pytest.raises(CrossfootError, match="worker died"):
        ask_many(ROWS, executor=Dead())
