from pathlib import Path

import pytest

import crossfoot
from crossfoot.datasets import saved, taught
from crossfoot.grammar.printer import to_text

REPORT = crossfoot.read(Path(__file__).parents[2] / "examples" / "report.html")


@pytest.fixture
def correction(tmp_path):
    def make(question, program):
        saved.append(tmp_path / "fixes.jsonl", REPORT, question, program)
        return saved.examples(tmp_path / "fixes.jsonl").kept[-1]

    return make


def test_its_like_on_other_rows_and_years(correction):
    example = correction("industrial slice 2024", "divide(T2!B4, T2!B7)")
    likes = {each.question: to_text(each.program) for each in taught.likes(example)}
    assert likes["laboratory slice 2024"] == "divide(T1!B3, T1!B7)"
    assert likes["environmental slice 2023"] == "divide(T1!C5, T1!C7)"
    assert not any("2022" in question for question in likes)
    assert taught.glossary_of([example]) == {"terms": {}, "formulas": {}}


def test_the_names_that_it_coins(correction):
    examples = [
        correction("billables in 2023", "lookup(T1!C6)"),
        correction("What was the kicker in 2024?", "subtract(T1!B11, T1!B13), divide(#0, T1!C6)"),
    ]
    recipe = (
        "subtract({Gross profit}, {Research and development}), divide(#0, {prior: Total revenue})"
    )
    assert taught.glossary_of(examples) == {
        "terms": {"Total revenue": ["billables"]},
        "formulas": {"kicker": {"programs": [recipe]}},
    }


def test_a_calculation_may_be_named_in_usual_words(correction):
    formulas = taught.glossary_of([correction("keep rate 2024", "divide(T1!B22, T1!B6)")])
    assert formulas["formulas"] == {
        "keep rate": {"programs": ["divide({Net income}, {Total revenue})"]}
    }


@pytest.mark.parametrize(
    ("question", "program", "wordings"),
    [
        ("industrial slice 2024", "divide(T2!B4, T2!B7)", {("slic",)}),
        ("growth of net income in 2024", "subtract(T1!B22, T1!C22)", {("grow",)}),
        ("net income 2024", "lookup(T1!B22)", {("incom", "net")}),
    ],
)
def test_the_questions_that_it_bears_on(correction, question, program, wordings):
    assert taught.wordings(correction(question, program)) == wordings
