import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.compounding import compounded
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

DOCUMENT = to_document([["", "2024", "2021", "2012"], ["Sales", 4096, 512, 1]], None)


@pytest.mark.parametrize(
    ("question", "program", "expected"),
    [
        ("sales cagr 2021-2024", "divide(T1!B2, T1!C2)", 1),
        ("Compound annual growth of sales since 2012?", "subtract(T1!D2, T1!B2)", 1),
        ("Sales growth from 2021 to 2024?", "divide(T1!B2, T1!C2)", 8),
        ("sales cagr", "lookup(T1!B2)", 4096),
        ("Sales in 2024 less 2021, at a CAGR of 5%?", "subtract(T1!B2, T1!C2)", 3584),
    ],
)
def test_the_years_are_counted_from_the_periods(question, program, expected):
    mended = compounded(parse(program), DOCUMENT, analyse(question))
    assert float(run(mended, DOCUMENT).value) == pytest.approx(expected)
