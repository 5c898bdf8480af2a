import contextlib
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from crossfoot.executor.errors import DivisionByZeroError, SymbolicError
from crossfoot.executor.interpreter import run
from crossfoot.executor.solving import solve
from crossfoot.executor.symbolic import equivalent, symbolic_form
from crossfoot.grammar.parser import parse, parse_operand
from crossfoot.grammar.syntax import CellRef, Program, Step, StepRef
from tests.executor.report import REPORT, ran
from tests.grammar.strategies import constants, numeric_programs

GROWTH = "subtract(T1!B2, T1!C2), divide(#0, T1!C2)"
CELLS = st.builds(CellRef, st.just(1), st.integers(1, 3), st.integers(1, 3))


@pytest.mark.parametrize(
    ("first", "second", "document", "same"),
    [
        ("subtract(946, 811), divide(#0, 811)", "divide(946, 811), subtract(#0, 1)", None, True),
        ("subtract(946, 811), divide(#0, 811)", "subtract(946, 811), divide(#0, 946)", None, False),
        ("add(3, 7), divide(#0, 2)", "average(7, 3)", None, True),
        ("add(3, 7)", "add(4, 6)", None, False),
        (GROWTH, "divide(T1!B2, T1!C2), subtract(#0, const_1)", None, True),
        (GROWTH, "divide(946, 811), subtract(#0, const_1)", REPORT, True),
        ("lookup(T1!C5)", "lookup(T1!D5)", REPORT, False),
        ("subtract(510, 470)", "subtract(T1!B5, T1!C5)", REPORT, True),
        ("table_sum(stores, none)", "add(T1!B13, T1!C13), add(T1!D13, #0)", REPORT, True),
        ("table_sum(stores, none)", "table_max(stores, none)", None, False),
        ("greater(9, 5)", "greater(5, 9)", None, False),
        ("greater(9, 5)", "subtract(9, 5)", None, False),
        ("greater(9, 5)", "subtract(9, 5), greater(#0, const_0)", None, True),
        ("abs(946)", "lookup(946)", None, False),
        ("max(9, 5), min(9, 5), add(#0, #1)", "add(9, 5)", None, True),
        ("max(9, const_1000000)", "abs(const_1000000)", None, False),
        ("divide(9, 5), exp(#0, .5)", "exp(9, .5), exp(5, .5), divide(#0, #1)", None, True),
        ("argmax(T1!B2, T1!B3)", "argmax(T1!B3, T1!B2)", REPORT, True),
        ("argmax(T1!B2, T1!B3)", "argmin(T1!B2, T1!B3)", REPORT, False),
    ],
)
def test_equivalence(first, second, document, same):
    assert equivalent(parse(first), parse(second), document) is same
    assert equivalent(parse(second), parse(first), document) is same


@given(numeric_programs(CELLS | constants))
def test_a_program_is_equivalent_to_itself_rearranged_but_not_to_itself_plus_a_cell(program):
    last, cell = len(program.steps) - 1, CellRef(1, 12, 1)
    more = Program((*program.steps, Step("add", (StepRef(last), cell))))
    back = Program((*more.steps, Step("subtract", (StepRef(last + 1), cell))))
    with contextlib.suppress(DivisionByZeroError):
        assert equivalent(program, back, REPORT)
        assert symbolic_form(run(program, REPORT))
        assert not equivalent(program, more, REPORT)


@pytest.mark.parametrize(
    ("text", "form"),
    [
        (GROWTH, "(-Products_2023 + Products_2024)/Products_2023"),
        ("divide(T1!B7, T1!B9)", "Net_income_loss/Diluted_shares"),
        ("max(T1!B13, S1.1)", "Max(Stores, S1_1)"),
        ("greater(T1!B13, const_2)", "Stores > 2"),
        (
            "divide(T1!B7, T1!B9), exp(#0, .5), subtract(#1, 1)",
            "-1 + sqrt(Net_income_loss/Diluted_shares)",
        ),
    ],
)
def test_symbolic_form(text, form):
    assert symbolic_form(ran(text)) == form


@pytest.mark.parametrize(
    ("text", "unknown", "target", "values"),
    [
        (GROWTH, "T1!B2", "0.2", ["973.2"]),
        (GROWTH, "811", "1", ["473"]),
        ("divide(T1!B4, T1!D4), exp(#0, .5), subtract(#1, 1)", "T1!B4", "0.1", ["1016.4"]),
        ("abs(T1!C7)", "T1!C7", "50", ["-50", "50"]),
        ("multiply(T1!B13, T1!B13)", "T1!B13", "9", ["3", "-3"]),
        ("subtract(T1!B7, T1!C7), abs(T1!C7), divide(#0, #1)", "T1!C7", "2", ["-63"]),
        ("table_average(stores, none)", "T1!C13", "10", ["17"]),
    ],
)
def test_solve(text, unknown, target, values):
    assert solve(ran(text), parse_operand(unknown), Fraction(target)) == tuple(
        map(Fraction, values)
    )


def test_solve_for_an_exponent():
    (years,) = solve(ran("exp(1.1, T1!B13)"), parse_operand("T1!B13"), Fraction(2))
    assert float(years) == pytest.approx(7.2725409)


@pytest.mark.parametrize(
    ("text", "unknown", "says"),
    [
        (GROWTH, "T1!B3", "does not depend"),
        (GROWTH, "T1!C2", "no value"),
        ("max(T1!B2, T1!B3)", "T1!B2", "no value"),
        ("add(T1!C5, T1!D5)", "470", "T1!C5 and T1!D5"),
        ("greater(T1!B2, T1!B3)", "T1!B2", "gives a number"),
        ("exp(T1!B13, T1!B13)", "T1!B13", "too hard"),
    ],
)
def test_what_cannot_be_solved(text, unknown, says):
    with pytest.raises(SymbolicError, match=says):
        solve(ran(text), parse_operand(unknown), Fraction(-1))


@given(numeric_programs(CELLS))
def test_solving_for_the_present_result_finds_the_present_value(program):
    with contextlib.suppress(DivisionByZeroError):
        trace = run(program, REPORT)
        source = trace.sources[0]
        try:
            values = solve(trace, source.reference, trace.value)
        except SymbolicError:
            assume(False)
        if {step.operation for step in program.steps}.isdisjoint({"min", "max"}):
            assert values[0] == pytest.approx(source.item.value)


def chain(first, step, count):
    return ", ".join([first, *(step.format(n=n) for n in range(count))])


@pytest.mark.parametrize(
    "text",
    [
        chain("abs(1)", "add(#{n}, #{n})", 900),
        chain("abs(1)", "multiply(#{n}, #{n})", 900),
        chain("abs(1)", "exp(#{n}, 12)", 900),
        chain("abs(1)", "divide({n}.5, #{n})", 300),
        "multiply(1, 0.5), multiply(#0, const_2), exp(#1, 999999999)",
        "divide(1, 1), multiply(#0, const_2), exp(#1, 0.123456789123)",
        "sum(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17), exp(#0, 12)",
    ],
    ids=range(7),
)
def test_hostile_programs_end(text):
    """Each call returns or refuses. One that reached SymPy unguarded would never come back."""
    program, trace = parse(text), ran(text, None)
    longer = parse(f"{text}, add(#{len(program.steps) - 1}, const_0)")
    with contextlib.suppress(SymbolicError):
        assert equivalent(program, longer)
    with contextlib.suppress(SymbolicError):
        assert symbolic_form(trace)
    with contextlib.suppress(SymbolicError):
        assert solve(trace, parse_operand("1"), Fraction(7))
