"""Whatever is well typed gives workings that every view can show, or a `ProgramError`."""

import json
import random
from contextlib import suppress
from fractions import Fraction

import pytest

from crossfoot.executor.errors import SymbolicError
from crossfoot.executor.interpreter import run
from crossfoot.executor.scales import align_scales
from crossfoot.executor.solving import solve
from crossfoot.executor.spreadsheet import formula
from crossfoot.executor.symbolic import symbolic_form
from crossfoot.explain.page import render
from crossfoot.explain.workings import answer_lines, step_lines
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.result import Answer
from tests.executor.report import REPORT

SETS = ["T1!2:2", "T1!5:5", "T1!6:6", "T1!7:7", "T1!12:12", "T1!B2:B6", "T1!A:A", "T2!B:B"]
OTHERS = ["T1!B2", "T1!C6", "T1!B10", "T1!B12", "T2!B2", "S1.1", "S1.2", "2", "const_1", "5%", "0"]
TEXTS = ['"2024"', '"n/a"', '"Products"', '""', "2023"]


def grown(chance):
    """Each program that runs, on the way to one of five steps."""
    steps = []
    for _ in range(40):
        operation = chance.choice([o for o in OPERATIONS.values() if o.takes is not Kind.ROW])
        earlier = [f"#{index}" for index in range(len(steps))][-2:] * 5
        count = operation.count + chance.randint(0, 1) * operation.variadic
        pools = {Kind.SET: SETS, Kind.MATCH: OTHERS + TEXTS * 2, Kind.PERIOD: OTHERS + TEXTS}
        operands = [
            chance.choice(pools.get(operation.kind_at(n), OTHERS + SETS) + earlier)
            for n in range(count)
        ]
        step = f"{operation.name}({', '.join(operands)})"
        with suppress(ProgramError):
            trace = run(parse(", ".join([*steps, step])), REPORT)
            yield trace
            if len(steps) < 4 and operation.gives in (Kind.NUMBER, Kind.SET):
                steps.append(step)


@pytest.mark.parametrize("seed", range(12))
def test_every_view_takes_it(seed):
    traces = list(grown(random.Random(seed)))
    assert traces
    for trace in traces:
        answer = Answer.answered(trace)
        found = json.loads(json.dumps(answer.to_dict()))
        assert found["labels"] is None or len(found["labels"]) == len(found["value"])
        assert render(answer) and list(answer_lines(answer, 80))
        assert list(step_lines(trace.steps, operands=True))
        assert run(parse(trace.reference_text), REPORT).value == trace.value
        with suppress(ProgramError):
            run(align_scales(trace.program, REPORT), REPORT)
        with suppress(SymbolicError):
            assert formula(trace).startswith("=")
        with suppress(SymbolicError):
            assert symbolic_form(trace)
        with suppress(SymbolicError):
            for source in trace.sources[:1]:
                assert solve(trace, source.reference, Fraction(7))
