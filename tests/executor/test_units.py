from fractions import Fraction

import pytest

from crossfoot.executor.display import display
from crossfoot.executor.interpreter import run
from crossfoot.executor.scales import align_scales
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import to_text
from tests.executor.report import REPORT, ran


@pytest.mark.parametrize(
    ("text", "unit", "scale", "shown"),
    [
        ("lookup(T1!B4)", "USD", 10**6, "$1,346 million"),
        ("lookup(T1!C7)", "USD", 10**6, "-$42 million"),
        ("lookup(T1!C8)", "USD", 1, "-$2.10"),
        ("lookup(T1!B11)", "percent", "0.01", "2.9%"),
        ("lookup(T1!B9)", "shares", 1000, "20,000 thousand shares"),
        ("subtract(T1!B2, T1!C2), divide(#0, T1!C2)", "percent", 1, "16.65%"),
        ("divide(T1!B2, T1!C2), subtract(#0, const_1)", "percent", 1, "16.65%"),
        ("divide(T1!B2, T1!B4), subtract(const_1, #0)", "percent", 1, "29.72%"),
        ("divide(T1!B2, T1!B4), multiply(#0, const_100)", "percent", "0.01", "70.28%"),
        ("divide(T1!B4, T1!D4), exp(#0, 0.5), subtract(#1, 1)", "percent", 1, "26.59%"),
        ("subtract(T1!B13, T1!C13), divide(#0, T1!C13)", "percent", 1, "300%"),
        ("divide(T1!B13, T1!C13)", None, None, "4"),
        ("divide(T1!B13, T1!C13), subtract(#0, const_1)", "percent", 1, "300%"),
        ("subtract(T1!B10, T1!C10)", "points", 1, "0.7 points"),
        ("subtract(T1!B11, T1!C11)", "points", "0.01", "0.7 points"),
        ("subtract(T1!B11, T1!C11), divide(#0, T1!C11)", "percent", 1, "31.82%"),
        ("subtract(T1!B10, T1!C10), add(T1!B10, #0)", "percent", 1, "22.1%"),
        (
            "divide(T1!B7, T1!B4), divide(T1!C7, T1!C4), subtract(#0, #1)",
            "points",
            1,
            "8.64 points",
        ),
        ("divide(T1!B11, const_100)", "percent", 1, "2.9%"),
        ("multiply(T1!B3, T1!B10)", "USD", 10**6, "$85.6 million"),
        ("multiply(T1!B3, T1!B11)", "USD", 10**4, "$11.6 million"),
        ("divide(T1!B7, T1!B10)", "USD", 10**6, "$294.39 million"),
        ("divide(T1!B7, T1!B9)", "USD", 1000, "$3.15"),
        ("multiply(T1!B7, const_1000), divide(#0, T1!B9)", "USD", 1, "$3.15"),
        ("divide(T1!B7, T1!B9), multiply(#0, const_1000)", "USD", 1, "$3.15"),
        ("multiply(T1!B8, T1!B9)", "USD", 1000, "$63,000 thousand"),
        ("divide(T1!B7, T1!B8)", None, 10**6, "20 million"),
        ("divide(T1!B3, T1!B13)", "USD", 10**6, "$50 million"),
        ("divide(T1!B4, const_1000)", "USD", 10**9, "$1.346 billion"),
        ("multiply(S1.1, const_1000)", "USD", 10**6, "$1,900 million"),
        ("multiply(T1!B8, const_1000)", "USD", 1, "$3,150"),
        ("divide(T2!B2, T1!B3)", "percent", "0.001", "13%"),
        ("add(T1!B2, T1!C2), divide(#0, const_2)", "USD", 10**6, "$878.5 million"),
        ("divide(T1!B4, S1.3)", "USD", 10**6, "$336,500"),
        ("multiply(T1!B3, T1!B3), divide(#0, T1!C3)", "USD", 10**6, "$640 million"),
        ("divide(T1!B7, T1!B4), multiply(#0, const_365)", "days", 1, "17.08 days"),
        ("divide(T1!B4, const_365), divide(T1!B7, #0)", None, 1, "17.08"),
        ("count(T1!B2, T1!B3)", None, None, "2"),
        ("greater(T1!B2, T1!C2)", None, None, "yes"),
    ],
)
def test_unit_scale_and_display(text, unit, scale, shown):
    trace = ran(text)
    assert (trace.unit, trace.scale, trace.display) == (unit, scale and Fraction(scale), shown)


@pytest.mark.parametrize(
    ("value", "unit", "scale", "shown"),
    [
        ("391035", "USD", 10**6, "$391,035 million"),
        ("0.04125", "percent", 1, "4.125%"),
        ("1/300000", "percent", 1, "0.00033%"),
        ("50", "points", "0.0001", "0.5 points"),
        ("0.01", "points", 1, "1 point"),
        ("1000/3", "CHF", None, "CHF 333.33"),
        ("2/3", None, None, "0.6667"),
        ("0.004", "EUR", 10**6, "€4,000"),
        ("0", "USD", 10**6, "$0 million"),
        ("1e200", None, "1e200", "1e+388 trillion"),
    ],
)
def test_display(value, unit, scale, shown):
    assert display(Fraction(value), unit, scale and Fraction(scale)) == shown


def test_a_percentage_can_be_shown_as_a_plain_ratio():
    trace = ran("divide(T1!B2, T1!B3)")
    assert (trace.display, trace.with_unit(None).display) == ("236.5%", "2.365")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("add(T1!B2, T2!B2)", "different scales (millions and thousands)"),
        ("add(946, 52000)", "different scales"),
        ("add(T2!B2, T1!B9)", "different units (USD and shares)"),
        ("subtract(T1!B7, T1!C7), divide(#0, T1!C7)", "base is negative"),
        ("subtract(T1!B7, T1!C7), abs(T1!C7), divide(#0, #1)", "base is negative"),
        ("divide(T1!B7, T1!C7), subtract(#0, const_1)", "base is negative"),
    ],
)
def test_the_trace_warns(text, says):
    (note,) = ran(text).notes
    assert says in note


def test_a_hand_written_mix_runs_as_written():
    trace = ran("add(T1!B2, T2!B2)")
    assert (trace.value, trace.scale) == (52946, None)


@pytest.mark.parametrize(
    ("text", "aligned", "shown"),
    [
        ("add(S1.1, T1!B2)", "multiply(S1.1, const_1000), add(#0, T1!B2)", "$2,846 million"),
        (
            "subtract(T1!B2, T1!C2), greater(T2!B2, #0)",
            "subtract(T1!B2, T1!C2), multiply(#0, const_1000), greater(T2!B2, #1)",
            "no",
        ),
        (
            "divide(T2!B2, T1!B3), subtract(const_1, #0)",
            "multiply(T1!B3, const_1000), divide(T2!B2, #0), subtract(const_1, #1)",
            "87%",
        ),
        ("argmax(T2!B2, T1!B2)", "multiply(T1!B2, const_1000), argmax(T2!B2, #0)", "Products"),
        (
            "subtract(T1!B10, T1!B11)",
            "divide(T1!B11, const_100), subtract(T1!B10, #0)",
            "18.5 points",
        ),
        ("add(const_1, T1!B11)", "divide(T1!B11, const_100), add(const_1, #0)", "102.9%"),
    ],
)
def test_a_conversion_is_a_visible_step(text, aligned, shown):
    program = align_scales(parse(text), REPORT)
    assert to_text(program) == aligned
    assert (run(program, REPORT).display, run(program, REPORT).notes) == (shown, ())
    assert align_scales(program, REPORT) == program


@pytest.mark.parametrize(
    "text",
    [
        "add(T1!B2, T1!B13)",
        "divide(T1!B7, T1!B9)",
        "divide(T1!B7, T1!B8)",
        "add(T1!B2, T1!B10)",
        "divide(T2!B2, const_1000), add(#0, T1!B2)",
        "divide(S1.1, T1!B4), multiply(#0, const_1000)",
        "add(T1!B2, T9!B2)",
    ],
)
def test_other_programs_are_left_alone(text):
    assert to_text(align_scales(parse(text), REPORT)) == text
