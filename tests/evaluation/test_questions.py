"""`crossfoot eval questions`, and the floors of the shipped model on the project's own examples."""

import json
from pathlib import Path

import pytest

import crossfoot
from crossfoot.cli import main
from crossfoot.evaluation.questions import is_right
from crossfoot.readers.inputs import to_document

QUESTIONS = Path(__file__).parents[2] / "examples" / "questions.jsonl"
TABLE = [["($ millions)", "2024", "FY 2023"], ["Sales", 500, 400], ["Rent", 30, 20]]


def test_the_shipped_model_meets_its_floors(capsys):
    """Without the frame's programs, the objections or the judge, one of these is missed."""
    assert main(["eval", "questions", str(QUESTIONS), "--json", "--misses"]) == 0
    scores = json.loads(capsys.readouterr().out)
    floors = {"accuracy": 93, "precision": 100, "coverage": 85, "declined": 100}
    short = [name for name, floor in floors.items() if scores["metrics"][name]["score"] < floor]
    assert not short, scores


@pytest.mark.parametrize(
    ("program", "case", "right"),
    [
        ("lookup(T1!B2)", {"answer": 500}, True),
        ("lookup(T1!B2)", {"answer": 501}, False),
        ("lookup(T1!B2)", {"answer": 501, "tolerance": 1}, True),
        ("lookup(T1!B2)", {"answer": 0.5, "scale": 1e9}, True),
        ("lookup(T1!B2)", {"answer": 1, "also": [500]}, True),
        ("lookup(T1!B2)", {"answer": None}, False),
        ("divide(T1!B3, T1!B2)", {"answer": 0.06, "unit": "fraction"}, True),
        ("divide(T1!B3, T1!B2)", {"answer": 6}, True),
        ("greater(T1!B2, T1!C2)", {"answer": "yes"}, True),
        ("greater(T1!C2, T1!B2)", {"answer": "Rent"}, False),
        ("argmin(T1!B2, T1!C2)", {"answer": "2023"}, True),
        ("argmin(T1!B2, T1!B3)", {"answer": "rent"}, True),
        ("set(T1!B2, T1!C2)", {"answer": [400, 500]}, True),
        ("set(T1!B2, T1!C2)", {"answer": [400]}, False),
    ],
)
def test_what_counts_as_right(program, case, right):
    assert is_right(crossfoot.execute(program, to_document(TABLE, None)), case) is right


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sales?", "give a JSON object"),
        ('{"question": "x", "answer": 1}', "there is no report"),
        ('{"question": 3, "answer": 1, "file": "a.csv"}', '"question" cannot be 3'),
        ('{"question": "x", "answer": 1, "file": "a.csv"}', "a.csv"),
    ],
)
def test_a_bad_line_is_named(tmp_path, capsys, line, cause):
    (tmp_path / "q.jsonl").write_text(f"\n{line}\n")
    assert main(["eval", "questions", str(tmp_path / "q.jsonl")]) == 2
    error = " ".join(capsys.readouterr().err.split())
    assert "line 2" in error and cause in error
