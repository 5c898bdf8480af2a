from fractions import Fraction

import pytest

from crossfoot.datasets import derivations
from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import UnusableError
from crossfoot.datasets.places import Evidence
from crossfoot.executor.interpreter import run
from crossfoot.executor.terms import term_of, value_of
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import to_text
from crossfoot.grammar.syntax import CellRef, TextRef
from crossfoot.readers.inputs import to_document

PAGE = to_document(
    [
        ["(in millions)", "2024", "2023", "2022"],
        ["Sales", "946", "811", "700"],
        ["Interest expense", "(84)", "(60)", "(55)"],
        ["Rent", "40", "40", "35"],
        ["Freight", "35", "3", "5"],
        ["Margin", "27%", "25%", "24%"],
        ["Share index", "131", "112", "100"],
    ],
    ["Sales in 2024 were $946 million.", "We recorded a loss of $17 million on the plant."],
)


def bound(program, question="What is it?", **options):
    return bind("id", PAGE, question, term_of(parse(program), None), **options)


def text(program, question="What is it?"):
    return to_text(bound(program, question).program).replace("T1!", "")


GROWTH = "subtract(B2, C2), divide(#0, C2)"


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        ("subtract(946, 811), divide(#0, 811), multiply(#1, const_100)", GROWTH),
        ("divide(946, 811), subtract(#0, const_1)", GROWTH),
        ("divide(946, 811), multiply(#0, 100), subtract(#1, 100)", GROWTH),
        ("add(700, 811), subtract(946, 811), divide(#1, 811)", GROWTH),
        ("add(946, 811)", "add(B2, C2)"),
        ("add(946, 811), add(#0, 700)", "sum(B2, C2, D2)"),
        ("add(946, 811), add(#0, 700), divide(#1, const_3)", "average(B2, C2, D2)"),
        ("add(946, 811), add(#0, const_2), divide(#1, const_2)", "average(B2, C2)"),
        ("add(946, 811), add(946, 811), divide(700, #0), multiply(#2, #1)", None),
    ],
)
def test_one_form_for_each_calculation(gold, expected):
    assert text(gold) == (expected or "add(B2, C2), divide(D2, #0), multiply(#1, #0)")


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        ("subtract(84, 60), divide(#0, 60)", "subtract(B3, C3), divide(#0, C3)"),
        ("divide(84, 946)", "divide(B3, B2), abs(#0)"),
        ("subtract(84, 60)", "abs(B3), abs(C3), subtract(#0, #1)"),
        ("subtract(60, 84)", "abs(C3), abs(B3), subtract(#0, #1)"),
        ("subtract(946, 84)", "add(B2, B3)"),
        ("add(946, 84)", "abs(B3), add(B2, #0)"),
        ("add(811, -17)", "subtract(C2, S2.1)"),
        ("multiply(84, const_m1), divide(#0, 946)", "divide(B3, B2)"),
    ],
)
def test_another_sign_keeps_the_gold_answer(gold, expected):
    assert text(gold) == expected
    assert run(bound(gold).program, PAGE).value == run(parse(gold)).value


@pytest.mark.parametrize(
    ("gold", "expected"),
    [
        ("subtract(27, 25)", "subtract(B6, C6)"),
        ("divide(27, const_100), multiply(946, #0)", "multiply(B2, B6)"),
        ("subtract(const_100, 27)", "subtract(const_1, B6)"),
    ],
)
def test_the_page_wins_on_a_percent_sign(gold, expected):
    assert text(gold) == expected


@pytest.mark.parametrize(
    ("gold", "question", "expected"),
    [
        ("subtract(131, const_100), divide(#0, const_100)", "", "subtract(B7, D7), divide(#0, D7)"),
        ("subtract(35, const_5)", "freight from 2022 to 2024", "subtract(B5, D5)"),
        ("divide(946, const_3)", "a third of sales", "divide(B2, const_3)"),
        ("subtract(2024, 2022), divide(946, #0)", "", "divide(B2, const_2)"),
        ("multiply(946, 7.5%)", "What is 7.5% of sales?", "multiply(B2, 7.5%)"),
    ],
)
def test_constants_and_figures_of_the_question(gold, question, expected):
    assert text(gold, question) == expected


def test_the_question_and_the_other_operands_choose_among_equal_figures():
    assert text("divide(35, 946)", "What share of sales was freight?") == "divide(B5, B2)"
    assert text("subtract(40, 35)", "How did rent change from 2022 to 2023?") == "subtract(C4, D4)"
    assert text("add(40, 40)", "What was rent in all?") == "add(B4, C4)"


def test_gold_evidence_outweighs_the_preference_for_cells():
    evidence = Evidence(text="Sales in 2024 were $946 million.")
    assert "S1.1" in to_text(bound("divide(17, 946)", evidence=evidence).program)


def test_a_twin_is_the_same_fact_and_not_a_coincidence():
    example = bound("divide(35, 946)", "What share of sales was freight in 2024?")
    assert example.twins == {CellRef(1, 1, 1): (TextRef(1, 1),)}


@pytest.mark.parametrize(
    ("gold", "reason"),
    [
        ("add(946, 123)", "not among"),
        ("subtract(2024, 2022)", "constant"),
        ("add(946, 27)", "mixes percentages"),
        ("divide(946, 811)" + "".join(f", divide(#{n}, 700)" for n in range(16)), "16 steps"),
    ],
)
def test_each_drop_has_its_reason(gold, reason):
    with pytest.raises(UnusableError, match=reason):
        bound(gold)


@pytest.mark.parametrize(
    ("derivation", "values"),
    [
        ("($0.59-$0.04)/$0.04", [Fraction(55, 4)]),
        ("[1,000 + 2.5%] * 2", [Fraction("2000.05")]),
        ("(5) - 3", [2, -8]),
        ("-(9 + 12)/2", [Fraction(-21, 2)]),
        ("1.3 billion + 992 million", [2292]),
        ("the larger of 3 and 4", []),
    ],
)
def test_derivations(derivation, values):
    assert [value_of(term, PAGE) for term in derivations.readings(derivation)] == values
