import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.order import in_asked_order
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

DOCUMENT = to_document([["", "2024", "2023"], ["Debt", 30, 20], ["Equity", 120, 100]], None)
DEBT, EARLIER_DEBT, EQUITY = "T1!B2", "T1!C2", "T1!B3"


def value(question, operation, *operands):
    program = parse(f"{operation}({', '.join(operands)})")
    return run(in_asked_order(program, DOCUMENT, analyse(question)), DOCUMENT).value


@pytest.mark.parametrize(
    ("question", "operation", "other", "expected"),
    [
        ("In 2024, what was the ratio of debt to equity?", "divide", EQUITY, 0.25),
        ("ratio of equity to debt, 2024", "divide", EQUITY, 4),
        ("Debt as a % of equity", "divide", EQUITY, 0.25),
        ("What was the ratio of debt in 2024 to 2023?", "divide", EARLIER_DEBT, 1.5),
        ("Was debt higher than equity in 2024?", "greater", EQUITY, False),
        ("Was debt lower than equity in 2024?", "greater", EQUITY, True),
        ("How much more debt was there in 2024 than in 2023?", "subtract", EARLIER_DEBT, 10),
        ("How much less debt was there in 2023 than in 2024?", "subtract", EARLIER_DEBT, 10),
    ],
)
def test_either_order_gives_what_was_asked(question, operation, other, expected):
    assert value(question, operation, DEBT, other) == expected
    assert value(question, operation, other, DEBT) == expected


@pytest.mark.parametrize("order", ["#0, #1", "#1, #0"])
def test_a_difference_of_two_calculations_follows_the_wording(order):
    program = parse(f"divide(T1!B2, T1!C2), divide(T1!B3, T1!C3), subtract({order})")
    question = analyse("What is the difference in growth of debt compared to equity?")
    assert run(in_asked_order(program, DOCUMENT, question), DOCUMENT).value * 10 == 3


@pytest.mark.parametrize(
    "question", ["What was the ratio of debt from 2023 to 2024?", "2023 and 2024 debt multiple"]
)
def test_wording_that_fixes_no_order_changes_nothing(question):
    assert value(question, "divide", DEBT, EARLIER_DEBT) == 1.5
    assert value(question, "divide", EARLIER_DEBT, DEBT) * 3 == 2
