"""Random programs, for the properties of the parser and the executor."""

from hypothesis import strategies as st

from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.syntax import (
    CellRef,
    Constant,
    Number,
    Program,
    RowName,
    Step,
    StepRef,
    TextRef,
)

NUMERIC = [
    name
    for name, operation in OPERATIONS.items()
    if operation.takes is Kind.NUMBER and operation.gives is Kind.NUMBER and name != "median"
]

numbers = st.builds(
    lambda sign, whole, part, percent: Number(f"{sign}{whole}{part}{percent}"),
    st.sampled_from(["", "", "-"]),
    st.integers(0, 999),
    st.sampled_from(["", "", ".5", ".25", ".07"]),
    st.sampled_from(["", "", "", "%"]),
)
constants = st.sampled_from(["1", "2", "100", "1000", "m1"]).map(Constant)
cells = st.builds(CellRef, st.integers(1, 99), st.integers(0, 9999), st.integers(0, 17000))
figures = st.builds(TextRef, st.integers(1, 999), st.integers(1, 20))
row_names = st.one_of(
    st.text(max_size=12),
    st.lists(st.sampled_from([*'(),"# \n', "a", "none", "add(", "1"]), max_size=8).map("".join),
).map(RowName)


@st.composite
def any_programs(draw):
    """Well formed, but with no regard to kinds or references."""
    operands = st.one_of(numbers, constants, cells, figures, st.builds(StepRef, st.integers(0, 20)))
    steps = []
    for name in draw(st.lists(st.sampled_from(list(OPERATIONS)), min_size=1, max_size=5)):
        if OPERATIONS[name].takes is Kind.ROW:
            steps.append(Step(name, (draw(row_names),)))
        else:
            steps.append(Step(name, tuple(draw(st.lists(operands, min_size=1, max_size=4)))))
    return Program(tuple(steps))


@st.composite
def numeric_programs(draw, leaves=numbers | constants):
    """Well typed, each step using the one before it, and with small whole exponents."""
    steps = []
    for index, name in enumerate(draw(st.lists(st.sampled_from(NUMERIC), min_size=1, max_size=6))):
        operation = OPERATIONS[name]
        earlier = st.sampled_from([StepRef(n) for n in range(index)]) if index else leaves
        count = operation.count + (draw(st.integers(0, 2)) if operation.variadic else 0)
        operands = [draw(leaves | earlier) for _ in range(count)]
        if index:
            operands[draw(st.integers(0, count - 1))] = StepRef(index - 1)
        if name == "exp":
            base = StepRef(index - 1) if index else operands[0]
            operands = [base, Number(str(draw(st.integers(-2, 3))))]
        steps.append(Step(name, tuple(operands)))
    return Program(tuple(steps))
