from fractions import Fraction

import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.magnitudes import by_magnitude, out_of_a_loss
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

ROWS = [["", "2024", "2023"], ["Interest expense", "(842)", "(872)"], ["Net income", "(5)", "(9)"]]
ROWS += [["Revenue", "1,684", "1,500"]]


@pytest.mark.parametrize(
    ("question", "program", "value"),
    [
        ("Did interest expense go up?", "greater(T1!B2, T1!C2)", False),
        ("Did interest expense go up?", "abs(T1!B2), abs(T1!C2), greater(#0, #1)", False),
        ("When was interest expense highest?", "argmax(T1!B2, T1!C2)", "2023"),
        ("When was interest expense highest?", "argmin(T1!B2, T1!C2)", "2023"),
        ("Interest as a share of revenue", "divide(T1!B2, T1!B4)", 0.5),
        ("Net margin", "divide(T1!B3, T1!B4)", Fraction(-5, 1684)),
        ("Did net income go up?", "greater(T1!B3, T1!C3)", True),
    ],
)
def test_costs_are_compared_by_size_and_results_by_value(question, program, value):
    document = to_document(ROWS, None)
    assert run(by_magnitude(parse(program), document, analyse(question)), document).value == value


@pytest.mark.parametrize(
    ("new", "old", "growth"), [("20", "(40)", 1.5), ("(60)", "(40)", 0.5), ("(20)", "40", -1.5)]
)
def test_a_loss_that_turns_into_a_profit_is_a_rise(new, old, growth):
    document = to_document([["", "2024", "2023"], ["Net income (loss)", new, old]], None)
    program = out_of_a_loss(parse("subtract(T1!B2, T1!C2), divide(#0, T1!C2)"), document)
    assert run(program, document).value == growth
