import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.filters import filtered
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

YEARS = to_document(
    [
        ["($ millions)", "2024", "2023", "2022"],
        ["Tools", "300", "200", "150"],
        ["Paint", "1,900", "800", "700"],
        ["Glue", "(40)", "10", "500"],
        ["Total", "2,160", "1,010", "1,350"],
    ],
    None,
)
REGIONS = to_document(
    [
        ["", "Sales", "Margin"],
        ["North", "50", "12%"],
        ["South", "70", "8%"],
        ["West", "20", "15%"],
    ],
    None,
)


def value(question, program, document=YEARS):
    result = filtered(parse(program), document, analyse(question))
    return result and run(result, document).value


@pytest.mark.parametrize(
    ("question", "cell", "expected"),
    [
        ("How many products were above 250 in 2024?", "B2", 2),
        ("How many products were above 300 in 2024?", "B2", 1),
        ("How many products were at least 300 in 2024?", "B2", 2),
        ("How many products were over $1 billion in 2024?", "B5", 1),
        ("What is the sum of the products that are positive in 2024?", "B5", 2200),
        ("What is the total in 2023 excluding those greater than 500?", "C3", 210),
        ("What is the sum of amounts between 100 and 600 in 2022?", "D3", 650),
        ("What was the average of tools above 160?", "D2", 250),
        ("In which years was paint below 1000?", "B3", ["2023", "2022"]),
        ("How many years was paint above 5000?", "B3", None),
    ],
)
def test_the_comparison_is_exact_and_leaves_out_totals(question, cell, expected):
    got = value(question, f"lookup(T1!{cell})")
    assert (list(got) if isinstance(got, tuple) else got) == expected


def test_one_column_may_be_chosen_by_another():
    question = "What is the sum of sales in the regions where margin is above 10%?"
    assert value(question, "lookup(T1!B2)", REGIONS) == 70
    assert value("How many regions had a margin above 10?", "lookup(T1!C3)", REGIONS) == 2


@pytest.mark.parametrize(
    "question",
    [
        "What is the total of tools over 3 years?",
        "What is the total of tools under $100 million contracts?",
        "How many products grew above 10 in 2024?",
        "How many products had a margin above 10% in 2024?",
        "What is the sum of products whose headcount is above 100 in 2024?",
        "Were tools above 100 in 2024?",
    ],
)
def test_what_is_no_filter_on_these_figures_is_left_alone(question):
    program = parse("lookup(T1!B2)")
    assert filtered(program, YEARS, analyse(question)) == program
