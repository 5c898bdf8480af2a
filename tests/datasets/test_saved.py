import json

import pytest

from crossfoot.datasets import saved
from crossfoot.errors import CrossfootError
from crossfoot.executor.interpreter import run
from crossfoot.grammar.printer import to_text
from crossfoot.readers.inputs import to_document
from tests.datasets.records import write

SALES = [["$ millions", "March 31, 2024", "March 31, 2023"], ["Sales", 946, 811], ["Rent", 2, 7]]
REPORT = to_document(
    [[["", "2024"], ["Stores", 12]], SALES], ["We sell bicycles.", "Freight cost $35 million."]
)


def test_a_saved_example_holds_its_own_tables_and_sentences(tmp_path):
    path = tmp_path / "mine.jsonl"
    saved.append(path, REPORT, "Freight's share of sales?", "divide(35, 946), multiply(#0, 100)")
    saved.append(path, REPORT, "When were sales higher?", "argmax(T2!B2, T2!C2)")
    saved.append(path, REPORT, "Sales in all?", "table_sum(Sales, none), divide(#0, const_12)")
    share, label, total = saved.examples(path).kept
    assert to_text(share.program) == "divide(S1.1, T1!B2)"
    assert "2024" in run(label.program, label.document).value
    assert to_text(total.program) == "add(T1!B2, T1!C2), divide(#0, const_12)"
    facts = [
        [
            (c.raw, c.value, c.row_path, c.column_path, c.unit, c.scale, c.period)
            for c in table.cells
        ]
        for table in (share.document.tables[0], REPORT.tables[1])
    ]
    assert facts[0] == facts[1]


def test_examples_written_by_hand(tmp_path):
    (tmp_path / "sales.csv").write_text("Item,2024,2023\nSales,946,811\n")
    lines = [
        {
            "file": "sales.csv",
            "question": "Growth?",
            "program": "divide(946, 811), subtract(#0, 1)",
        },
        {"table": SALES, "question": "Profit?", "program": None},
        {"table": SALES, "question": "Sales?", "program": "add(946, 123)"},
    ]
    found = saved.examples(write(tmp_path / "mine.jsonl", [{"version": 1, **x} for x in lines]))
    assert to_text(found.kept[0].program) == "subtract(T1!B2, T1!C2), divide(#0, T1!C2)"
    assert found.kept[1].program is None
    assert found.dropped.total() == 1


@pytest.mark.parametrize("program", ["add(946, 123)", "add(T9!B2, 1)", "add(", "add(1, 3)"])
def test_a_program_that_cannot_be_learned_is_not_saved(tmp_path, program):
    with pytest.raises(CrossfootError):
        saved.append(tmp_path / "mine.jsonl", REPORT, "What?", program)
    assert not list(tmp_path.iterdir())


def test_another_kind_of_file_is_left_alone(tmp_path):
    path = tmp_path / "sales.csv"
    path.write_text("a,b\n")
    with pytest.raises(CrossfootError, match="not a saved example"):
        saved.append(path, REPORT, "Sales?", "lookup(T2!B2)")
    assert path.read_text() == "a,b\n"


def test_a_last_line_without_its_end_is_kept_apart(tmp_path):
    line = {"version": 1, "table": SALES, "question": "Profit?", "program": None}
    path = write(tmp_path / "mine.jsonl", [line])
    saved.append(path, REPORT, "Sales?", "lookup(T2!B2)")
    assert len(saved.examples(path).kept) == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version 2"),
        ({"question": 5}, "question"),
        ({"program": "add("}, "line 2"),
        ({"document": {"tables": [{}]}}, "damaged"),
    ],
)
def test_a_wrong_line_is_named(tmp_path, change, message):
    line = {"version": 1, "table": SALES, "question": "Sales?", "program": "lookup(T1!B2)"}
    path = tmp_path / "mine.jsonl"
    path.write_text("\n" + json.dumps(line | change))
    with pytest.raises(CrossfootError, match=message):
        saved.examples(path)


@pytest.mark.parametrize(
    "other",
    [
        {"row": 1, "status": "answered", "file": "a.csv", "question": "Q?", "program": "add(1, 2)"},
        {"question": "Q?", "program": None},
        {"note": "mine"},
    ],
)
def test_only_a_file_of_examples_is_appended_to(tmp_path, other):
    example = {"version": 1, "table": SALES, "question": "Profit?", "program": None}
    path = write(tmp_path / "mine.jsonl", [example, {"version": 1, **other}])
    before = path.read_bytes()
    with pytest.raises(CrossfootError, match="line 2"):
        saved.append(path, REPORT, "Sales in all?", "add(946, 811)")
    assert path.read_bytes() == before
