from fractions import Fraction

import pytest
import sympy
from hypothesis import given, settings

from crossfoot.document.figures import find_figures
from crossfoot.document.model import Document
from crossfoot.executor import errors
from crossfoot.executor.interpreter import run
from crossfoot.grammar.errors import ProgramError, WrongKindError
from crossfoot.grammar.syntax import StepRef
from crossfoot.readers.assemble import assemble
from crossfoot.readers.rows import grid_of_rows
from tests.executor.report import REPORT, ran, table
from tests.grammar.strategies import any_programs, numeric_programs

IN_SYMPY = {
    "add": sympy.Add,
    "sum": sympy.Add,
    "subtract": lambda a, b: a - b,
    "multiply": sympy.Mul,
    "divide": lambda a, b: a / b,
    "exp": sympy.Pow,
    "abs": sympy.Abs,
    "min": sympy.Min,
    "max": sympy.Max,
    "average": lambda *terms: sympy.Add(*terms) / len(terms),
}


@settings(max_examples=100)
@given(numeric_programs())
def test_the_interpreter_agrees_with_sympy(program):
    results = []
    for step in program.steps:
        terms = [
            results[each.index] if isinstance(each, StepRef) else sympy.S(each.value)
            for each in step.operands
        ]
        results.append(IN_SYMPY[step.operation](*terms))
        if not results[-1].is_Rational:
            with pytest.raises(errors.DivisionByZeroError):
                run(program)
            return
    assert run(program).value == Fraction(results[-1].p, results[-1].q)


@given(any_programs())
def test_any_program_runs_or_raises_our_error(program):
    try:
        assert run(program, REPORT).display
    except ProgramError as error:
        assert str(error).startswith(f"Step #{error.step}: ")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("subtract (946, 811), divide (#0, 811)", Fraction(135, 811)),
        ("add(0.1, 0.2)", Fraction(3, 10)),
        ("exp(1.21, .5)", Fraction(11, 10)),
        ("exp(-2, 3)", -8),
        ("exp(1, 999999999)", 1),
        ("greater(T1!B2, T1!C2)", True),
        ("greater(1, 1)", False),
        ("lookup(S1.1)", Fraction(19, 10)),
        ("lookup(T1!D12)", "Roe LLP"),
        ("lookup(T1!C7), abs(#0)", 42),
        ("average(T1!B13, T1!C13, T1!D13)", 5),
        ("count(T1!B12, T1!C6, T1!B2)", 3),
        ("table_sum(stores, none)", 15),
        ("table_max(net income ( loss ), none)", 63),
        ("table_min(Revenue > Services, none)", 240),
        ("table_average(T1!cost > services, none)", 120),
    ],
)
def test_values(text, value):
    assert ran(text).value == value


def test_an_irrational_power_has_a_stated_precision():
    trace = ran("exp(2, 0.5)")
    assert abs(trace.value**2 - 2) < Fraction(1, 10**48)
    assert type(trace.value) is Fraction
    assert "50 significant digits" in trace.notes[0]
    assert ran("exp(1.0001, 10950)").display == "2.989"


@pytest.mark.parametrize(
    ("text", "error", "says"),
    [
        ("divide(#0, T1!D7)", errors.DivisionByZeroError, "by zero"),
        ("exp(0, -1)", errors.DivisionByZeroError, "by zero"),
        ("exp(9, 999999999)", errors.OutOfRangeError, "outside"),
        ("exp(9, -999999999)", errors.OutOfRangeError, "outside"),
        ("exp(-8, 0.5)", errors.OutOfRangeError, "negative"),
        ("table_sum(store, none)", errors.UnknownRowError, "Did you mean 'stores'"),
        ("table_sum(services, none)", errors.AmbiguousRowError, "T1!Cost > Services"),
        ("table_sum(auditor, none)", errors.MissingFigureError, "no figure"),
        ("add(T1!B12, 1)", WrongKindError, "Hale & Co"),
        ("add(T1!C6, 1)", errors.MissingFigureError, "n/a"),
        ("lookup(T1!C6)", errors.MissingFigureError, "n/a"),
        ("lookup(T1!D6)", errors.MissingFigureError, "blank"),
        ("lookup(T1!Z9)", errors.UnknownReferenceError, "not a data cell"),
        ("lookup(T0!B2)", errors.UnknownReferenceError, "no table 0"),
        ("lookup(S1.0)", errors.UnknownReferenceError, "no figure S1.0"),
        ("lookup(S9.1)", errors.UnknownReferenceError, "no figure S9.1"),
        ("argmax(T1!B2, 12345)", errors.NoLabelError, "12345"),
        ("argmax(T1!B2, T1!B2)", errors.NoLabelError, "apart"),
    ],
)
def test_each_fault_has_its_own_error_and_names_the_step(text, error, says):
    with pytest.raises(error, match=r"^Step #1: ") as caught:
        ran(f"add(1, 2), {text}")
    assert says in str(caught.value)


def test_text_cannot_be_added_through_a_lookup():
    with pytest.raises(WrongKindError):
        ran("lookup(T1!B12), add(#0, 1)")


@pytest.mark.parametrize("start", ["9", "0.5", "1.000000001"])
def test_repeated_squaring_is_refused_early(start):
    text = ", ".join([f"abs({start})", *(f"multiply(#{n}, #{n})" for n in range(999))])
    with pytest.raises(errors.OutOfRangeError) as caught:
        ran(text)
    assert caught.value.step < 12


def test_a_sum_is_refused_before_its_denominator_grows_without_end():
    steps = [
        f"divide({n + 1}, {n}), exp(#{2 * i}, 150)" for i, n in enumerate(range(10**6, 10**6 + 400))
    ]
    with pytest.raises(errors.OutOfRangeError):
        ran(f"{', '.join(steps)}, sum({', '.join(f'#{2 * i + 1}' for i in range(400))})")


def test_a_program_prints_with_values_and_with_places():
    trace = ran("subtract(946, T1!C7), multiply(#0, T1!B10)")
    assert trace.text == "subtract(946, -42), multiply(#0, 21.4%)"
    assert trace.reference_text == "subtract(T1!B2, T1!C7), multiply(#0, T1!B10)"
    assert ran(trace.text, None).value == ran(trace.reference_text).value == trace.value


def test_a_literal_printed_twice_is_bound_to_neither_place():
    trace = ran("subtract(510, 470)")
    assert [source.name for source in trace.sources] == ["T1!B5"]
    assert [place.name for place in trace.steps[0].operands[1].candidates] == ["T1!C5", "T1!D5"]
    assert "2 places" in trace.notes[0]
    assert trace.display == "$40 million"


@pytest.mark.parametrize(
    ("literal", "place", "shown"),
    [("42", "T1!C7", "$42 million"), ("21.4", "T1!B10", "21.4%"), ("2.9%", "T1!B11", "2.9%")],
)
def test_a_literal_may_drop_a_sign_or_a_percent_and_the_trace_says_so(literal, place, shown):
    trace = ran(f"lookup({literal})", strict=True)
    assert (trace.sources[0].name, trace.display) == (place, shown)
    assert "is printed as" in trace.notes[0]
    assert trace.reference_text == f"lookup({literal})"


def test_the_2_of_an_average_is_not_a_cell():
    trace = ran("add(946, 811), divide(#0, 2)")
    assert (len(trace.sources), trace.display) == (2, "$878.5 million")


def test_literals_of_a_question_are_not_looked_up():
    trace = ran("add(T1!B2, 400)", given=find_figures("and with $400 thousand more?"))
    assert len(trace.sources) == 1
    assert "different scales" in trace.notes[0]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("subtract(946, 812)", "812 is nowhere"),
        ("subtract(946, const_812)", "812 is nowhere"),
        ("divide(946, 12)", "write const_12"),
        ("multiply(946, 8%)", "8% is nowhere"),
        ("subtract(2024, 2019)", "2019 is nowhere"),
    ],
)
def test_strict_mode_refuses_a_number_from_nowhere(text, says):
    ran(text)
    with pytest.raises(errors.UnboundLiteralError, match=says):
        ran(text, strict=True)


def test_strict_mode_takes_figures_years_and_constants():
    assert (
        ran("subtract(2024, 2022), divide(470, #0), divide(#1, const_5)", strict=True).value == 47
    )
    with pytest.raises(errors.UnboundLiteralError):
        ran("add(946, 811)", None, strict=True)


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("argmax(T1!B2, T1!C2, T1!D2)", "2024"),
        ("argmin(946, 400)", "Services"),
        ("argmax(T1!B2, T1!B5)", "Revenue"),
        ("argmax(T1!B4, T1!B7)", "Revenue"),
        ("argmax(T1!B2, T1!C2, T1!B3, T1!C3)", "Products 2024"),
        ("divide(T1!B2, T1!C2), divide(T1!B3, T1!C3), argmax(#0, #1)", "Services"),
        ("divide(T1!B2, T1!B4), divide(T1!B3, T1!B4), argmax(#0, #1)", "Products"),
        ("subtract(T1!B4, T1!B2), subtract(T1!B4, T1!B3), argmax(#0, #1)", "Services"),
        ("subtract(T1!B2, T1!C2), subtract(T1!C2, T1!D2), argmax(#0, #1)", "2023"),
        ("divide(T1!B7, T1!B4), divide(T1!C7, T1!C4), argmin(#0, #1)", "2023"),
        ("labels(T1!B12, T1!C12)", ("2024", "2023")),
        ("labels(T2!B2)", ("Notes",)),
    ],
)
def test_labels(text, label):
    assert ran(text).value == label


def test_a_label_can_be_asked_for_as_a_period():
    assert ran("labels(T2!B2)", by_period=True).value == ("2024",)


def test_a_cell_is_not_its_own_label():
    rows = [("Alder > 2018", None, None, "2018"), ("Birch > 2019", None, None, "2019")]
    clubs = Document((table(1, "", ["Season"], rows),))
    assert ran("labels(T1!B2)", clubs).value == ("Alder",)


def test_a_tie_names_every_winner():
    trace = ran("argmin(T1!B5, T1!C5, T1!D5)")
    assert (trace.value, trace.display) == (("2023", "2022"), "2023, 2022")
    assert "tie" in trace.notes[0]


def test_a_row_is_summed_whole_and_the_trace_points_out_a_total_in_it():
    rows = [["", "East", "West", "Total"], ["Sales", 5, 7, 12], ["Cost", 2, 4, 6], ["Tax", 1, 2, 3]]
    trace = ran("table_sum(sales, none)", assemble([grid_of_rows(rows)]))
    assert trace.value == 24
    assert "T1!D2, which is a total" in trace.notes[0]
