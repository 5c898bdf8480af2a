import operator
import re
from fractions import Fraction

import openpyxl
import pytest
from hypothesis import assume, given, settings

from crossfoot.executor.errors import DivisionByZeroError, SymbolicError
from crossfoot.executor.interpreter import run
from crossfoot.executor.spreadsheet import formula
from crossfoot.readers import read
from tests.executor.report import ran
from tests.grammar.strategies import numeric_programs

LEVELS = [
    {">": operator.gt},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv},
    {"^": operator.pow},
]
FUNCTIONS = {
    "SUM": sum,
    "MIN": min,
    "MAX": max,
    "AVERAGE": lambda numbers: sum(numbers) / len(numbers),
    "ABS": lambda numbers: abs(*numbers),
}


def excel(text):
    """By Excel's rules: a minus sign binds tighter than ^, and ^ groups from the left."""
    tokens = [*re.findall(r"[A-Z]+|[\d.]+%?|.", text.removeprefix("=")), None]

    def expression(level=0):
        if level == len(LEVELS):
            return atom()
        value = expression(level + 1)
        while tokens[0] in LEVELS[level]:
            value = LEVELS[level][tokens.pop(0)](value, expression(level + 1))
        return value

    def arguments():
        values = [expression()]
        while tokens.pop(0) == ",":
            values.append(expression())
        return values

    def atom():
        token = tokens.pop(0)
        if token == "-":
            return -atom()
        if token == "(":
            (value,) = arguments()
            return value
        if token in FUNCTIONS:
            assert tokens.pop(0) == "("
            return FUNCTIONS[token](arguments())
        return Fraction(token.rstrip("%")) / (100 if token.endswith("%") else 1)

    value = expression()
    assert tokens == [None]
    return value


def test_the_evaluator_has_excels_rules():
    assert (excel("=-2^2"), excel("=2^3^2"), excel("=1-2^2*50%")) == (4, 64, -1)


@settings(max_examples=150)
@given(numeric_programs())
def test_a_formula_has_the_executors_value(program):
    try:
        trace = run(program)
    except DivisionByZeroError:
        assume(False)
    assert excel(formula(trace)) == trace.value


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("subtract(T1!B2, T1!C2), divide(#0, T1!C2)", "=(946-811)/811"),
        ("subtract(T1!B7, T1!C7), greater(#0, 5%)", "=63-(-42)>5%"),
        ("exp(-2, 3), exp(#0, 2)", "=((-2)^3)^2"),
        ("table_average(stores, none)", "=AVERAGE(8,2,5)"),
        ("lookup(T1!B12)", '="Hale & Co"'),
    ],
)
def test_formulas(text, written):
    assert formula(ran(text)) == written


def test_what_has_no_formula():
    doubling = ", ".join(["abs(1)", *(f"add(#{n}, #{n})" for n in range(900))])
    for text in (doubling, "argmax(T1!B2, T1!B3)", f"sum({'1, ' * 255}1)"):
        with pytest.raises(SymbolicError):
            formula(ran(text))


def workbook(path, *titles):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title in titles:
        sheet = book.create_sheet(title)
        for row in [("In thousands", "2024", "2023"), ("Sales", 946, 811), ("Cost", "510", 470)]:
            sheet.append(row)
        sheet.append(("Rent", 25_000, 24_000))
        sheet["B4"].number_format = sheet["C4"].number_format = "#,##0,"
    book.save(path)
    return read(path)


def test_a_workbooks_cells_are_named_by_address(tmp_path):
    document = workbook(tmp_path / "one.xlsx", "Income")
    growth = ran("subtract(946, 811), divide(#0, 811)", document)
    assert (formula(growth), formula(growth, addresses=False)) == ("=(B2-C2)/C2", "=(946-811)/811")
    assert formula(ran("sum(T1!B3, T1!C3)", document)) == "=SUM(510,C3)"
    assert formula(ran("divide(T1!B2, T1!B4)", document)) == "=B2/(B4/1000)"


def test_with_several_sheets_each_is_named(tmp_path):
    document = workbook(tmp_path / "two.xlsx", "Income", "Q1 '24")
    assert formula(ran("add(T1!B2, T2!B2)", document)) == "=Income!B2+'Q1 ''24'!B2"
