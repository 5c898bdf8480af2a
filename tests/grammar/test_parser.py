import contextlib
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.grammar import errors
from crossfoot.grammar.check import check
from crossfoot.grammar.parser import expected, parse, parse_operand
from crossfoot.grammar.printer import to_text
from crossfoot.grammar.syntax import CellRef, Program, RowName, Step, TextRef
from tests.grammar.strategies import any_programs, row_names

PIECES = [
    *'(),#!.%$-− \n"',
    "add",
    "sum",
    "table_sum",
    "none",
    "const_",
    "m",
    "T1",
    "B2",
    "S",
    "10",
]


@given(any_programs())
def test_printing_and_parsing_are_inverses(program):
    assert parse(to_text(program)) == program


@settings(max_examples=300)
@given(row_names, row_names)
def test_any_row_name_survives(first, second):
    program = Program((Step("table_sum", (first,)), Step("table_max", (second,))))
    assert parse(to_text(program)) == program


@settings(max_examples=300)
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_parses_or_raises_our_error(text):
    assert 0 <= expected(text).start <= len(text)
    with contextlib.suppress(errors.ProgramError):
        program = parse(text)
        assert parse(to_text(program)) == program
        check(program)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("subtract (946, 811), divide (#0, 811)\n", "subtract(946, 811), divide(#0, 811)"),
        ("\ufeffADD(−5,+.5),\r\nDivide(#0,CONST_M1),", "add(-5, .5), divide(#0, const_m1)"),
        ("add(1, 2)\nabs(#0)", "add(1, 2), abs(#0)"),
        ("add($5, -$2.50), add(#0, 5 %)", "add(5, -2.50), add(#0, 5%)"),
        ("add(t2!aa10, s4.2)", "add(T2!AA10, S4.2)"),
        ("sum(1,200,300)", "sum(1, 200, 300)"),
        ("table_sum(net sales)", "table_sum(net sales, none)"),
        ("table_max( 2016 , NONE )", "table_max(2016, none)"),
    ],
)
def test_what_people_type(typed, printed):
    assert to_text(parse(typed)) == printed


@pytest.mark.parametrize(
    "name",
    ["s&p 500", "net income ( loss )", "total ( a ) , net", "gain/(loss), net", "1 ) u.s .", "#3"],
)
def test_row_names_with_odd_characters(name):
    program = parse(f"table_sum({name}, none), divide(#0, 2)")
    assert program.steps[0].operands == (RowName(name),)
    assert len(program.steps) == 2


@pytest.mark.parametrize(
    ("text", "value"),
    [("-5", -5), (".5", "1/2"), ("5%", "1/20"), ("const_100", 100), ("const_m1", -1), ("7.", 7)],
)
def test_literals(text, value):
    assert parse_operand(text).value == Fraction(value)


def test_references():
    assert parse_operand("T1!B3") == CellRef(1, 2, 1)
    assert parse_operand("S4.2") == TextRef(4, 2)
    with pytest.raises(errors.ProgramSyntaxError, match="not an operand"):
        parse_operand("1, 2")


@pytest.mark.parametrize(
    ("text", "position", "says"),
    [
        ("", 0, "expected an operation, found the end"),
        ("add(1, 2", 8, "expected ',' or ')', found the end"),
        ("add(1 2)", 6, "expected ',' or ')', found '2'"),
        ("add(1, x)", 7, "expected a number"),
        ("add(1, 2), divde(#0, 2)", 11, "Did you mean divide?"),
        ("divide(add(1, 2), 3)", 7, "Steps do not nest"),
        ("sum(1,200, 3,400)", 5, "may be one number or two"),
        ("sum(1,000,5)", 5, "may be one number or two"),
    ],
)
def test_a_syntax_error_says_where_and_what(text, position, says):
    with pytest.raises(errors.ProgramSyntaxError) as caught:
        parse(text)
    assert caught.value.position == position
    assert says in str(caught.value)
    assert caught.value.excerpt == f"{text}\n{' ' * position}^"


@pytest.mark.parametrize(
    ("text", "error", "step"),
    [
        ("add(1, 2), add(#1, 1)", errors.ForwardReferenceError, 1),
        ("add(#5, 1)", errors.ForwardReferenceError, 0),
        ("greater(1, 2), add(#0, 1)", errors.WrongKindError, 1),
        ("add(1, 2), lookup(#0)", errors.WrongKindError, 1),
        ("argmax(const_1, T1!B2)", errors.WrongKindError, 0),
        ("subtract(1,946, 811)", errors.OperandCountError, 0),
        ("sum(1)", errors.OperandCountError, 0),
    ],
)
def test_the_check_names_the_step(text, error, step):
    with pytest.raises(error, match=f"^Step #{step}: ") as caught:
        check(parse(text))
    assert caught.value.step == step


def test_a_tree_with_an_unknown_operation():
    with pytest.raises(errors.UnknownOperationError):
        check(Program((Step("variance", (CellRef(1, 1, 1),)),)))


def test_limits_of_length():
    check(parse(", ".join(["abs(1)"] * 1000)))
    for text in (", ".join(["abs(1)"] * 1001), "abs(1)" * 10**6, f"sum({'1, ' * 10_000}1)"):
        with pytest.raises(errors.ProgramLengthError):
            check(parse(text))


@pytest.mark.parametrize(
    ("text", "start", "terminal", "operation", "step"),
    [
        ("", 0, "OPERATION", None, 0),
        ("add(1, 2), di", 11, "OPERATION", None, 1),
        ("add(1, 2), divide(T1!", 18, "CELL", "divide", 1),
        ("table_sum(net sa", 10, "ROW", "table_sum", 0),
        ("add(1, 2)", 9, "$END", None, 1),
    ],
)
def test_completion(text, start, terminal, operation, step):
    found = expected(text)
    assert (found.start, found.operation, found.step) == (start, operation, step)
    assert terminal in found.terminals


def test_nothing_completes_a_broken_program():
    assert not expected("add(1 2, ").terminals


def test_lark_and_sympy_load_only_when_needed():
    code = (
        "import sys, crossfoot.pipeline.result, crossfoot.executor.symbolic, "
        "crossfoot.executor.solving; print({'lark', 'sympy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
