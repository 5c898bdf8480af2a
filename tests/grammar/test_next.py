import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.grammar.check import check
from crossfoot.grammar.next import Allowed, Prefix
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import to_text
from crossfoot.grammar.syntax import CellRef, Constant, StepRef, TextRef

FIGURES = [CellRef(1, row, 1) for row in range(4)] + [TextRef(1, 1)]


def moves(prefix, allowed, figures=FIGURES):
    """Each prefix that may follow, and None for the end."""
    operands = [
        *figures * allowed.figure,
        *[CellRef(1, 0, 2)] * allowed.text,
        *[Constant("2")] * allowed.literal,
        *map(StepRef, allowed.steps),
    ]
    found = [prefix.operation(name) for name in sorted(allowed.operations)]
    found += [prefix.operand(operand) for operand in operands if operand not in allowed.excluded]
    return found + ([prefix.close()] if allowed.close else []) + [None] * allowed.end


@settings(max_examples=300)
@given(st.randoms(use_true_random=False), st.integers(1, 8), st.integers(2, 5))
def test_any_walk_ends_in_a_program_that_parses_and_checks(random, max_steps, max_operands):
    prefix = Prefix()
    while following := random.choice(moves(prefix, prefix.allowed(max_steps, max_operands))):
        prefix = following
    program = prefix.program()
    assert parse(to_text(program)) == program
    check(program)
    assert len(program.steps) <= max_steps
    assert all(len(step.operands) <= max_operands for step in program.steps)
    used = {o.index for step in program.steps for o in step.operands if isinstance(o, StepRef)}
    assert used == set(range(len(program.steps) - 1))


@pytest.mark.parametrize(
    "text",
    [
        "subtract(T1!B2, T1!C2), divide(#0, T1!C2)",
        "lookup(S1.1)",
        "labels(T1!B2, T1!B3)",
        "sum(T1!B2, T1!B3), count(T1!B2, T1!B3), divide(#0, #1)",
        "divide(T1!B2, T1!C2), divide(T1!B3, T1!C3), divide(T1!B4, T1!C4), argmax(#0, #1, #2)",
    ],
)
def test_ordinary_programs_are_allowed(text):
    program, prefix = parse(text), Prefix()
    for step in program.steps:
        assert step.operation in prefix.allowed().operations
        prefix = prefix.operation(step.operation)
        for operand in step.operands:
            allowed = prefix.allowed()
            assert (
                operand.index in allowed.steps if isinstance(operand, StepRef) else allowed.figure
            )
            prefix = prefix.operand(operand)
        if prefix.open:
            assert prefix.allowed().close
            prefix = prefix.close()
    assert prefix.allowed().end
    assert prefix.program() == program


def test_lookup_is_a_whole_program_of_one_place():
    assert not any(name.startswith("table_") for name in Prefix().allowed().operations)
    lookup = Prefix().operation("lookup")
    assert lookup.allowed() == Allowed(figure=True, text=True)
    assert lookup.operand(FIGURES[0]).allowed() == Allowed(end=True)
    assert "lookup" not in Prefix().operation("abs").operand(FIGURES[0]).allowed().operations


def test_a_variadic_step_takes_no_operand_twice():
    prefix = Prefix().operation("sum").operand(FIGURES[0])
    assert prefix.allowed().excluded == {FIGURES[0]}
    assert not prefix.allowed().close
    assert not Prefix().operation("add").operand(FIGURES[0]).allowed().excluded


def test_equal_prefixes_hash_alike():
    assert len({Prefix().operation("abs").operand(FIGURES[0]) for _ in range(2)}) == 1
