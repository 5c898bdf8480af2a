import pytest

import crossfoot
from crossfoot.pipeline.model import load_model
from crossfoot.pipeline.years import with_years_settled
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

ROWS = [
    ["($ millions)", "2024", "2023", "2022"],
    ["Revenue", "900", "1,200", "700"],
    ["Net income", "50", "(20)", "35"],
    ["Capital expenditures", "(60)", "(45)", "(80)"],
]


@pytest.mark.parametrize("rows", [ROWS, list(zip(*ROWS, strict=True))], ids=["across", "down"])
@pytest.mark.parametrize(
    ("clause", "years"),
    [
        ("in the year with the highest revenue", "2023"),
        ("in the year when revenue was lowest", "2022"),
        ("in the year with the most capex", "2022"),
        ("in the years where net income is positive", "2022 and 2024"),
        ("in the years when revenue was above $1 billion", "2023"),
        ("in the years when revenue exceeded 100", "2022, 2023 and 2024"),
    ],
)
def test_the_clause_becomes_its_years(rows, clause, years):
    question = analyse(f"What was the dividend {clause}?")
    settled = with_years_settled(load_model().retriever, to_document(rows, None), question)
    assert settled.question.text == f"What was the dividend in {years}?"


def test_the_table_with_the_most_years_is_tested():
    document = to_document([[row[:3] for row in ROWS[:2]], ROWS], None)
    question = analyse("What was net income in the year with the lowest revenue?")
    assert with_years_settled(load_model().retriever, document, question).question.years == {2022}


def test_a_line_that_the_document_lacks_settles_nothing():
    question = analyse("What was revenue in the year with the highest headcount?")
    assert with_years_settled(load_model().retriever, to_document(ROWS, None), question) is None


def test_the_answer_names_the_figures_that_chose_its_year():
    question = "What was net income in the year with the highest revenue?"
    answer = crossfoot.answer(ROWS, None, question)
    assert (answer.question, answer.value) == (question, -20)
    assert "2023, from 700 (T1!D2), 1,200 (T1!C2), 900 (T1!B2)" in answer.notes[0]


def test_a_condition_that_no_year_meets_is_not_found():
    answer = crossfoot.answer(ROWS, None, "Net income in the years when revenue was above 5000?")
    assert answer.status == "not_found"
    assert answer.reason.startswith("No year fits")
