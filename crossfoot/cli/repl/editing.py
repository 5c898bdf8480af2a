"""Changing a program by its operands, and reading the numbers that are typed to do so."""

from fractions import Fraction

from crossfoot.cli.repl.state import UsageError
from crossfoot.document.figures import parse_figure
from crossfoot.document.model import Figure
from crossfoot.executor.display import decimal_text
from crossfoot.executor.interpreter import run
from crossfoot.executor.places import places_of
from crossfoot.executor.trace import Bound, Source, Trace, TracedStep
from crossfoot.grammar.errors import ProgramSyntaxError
from crossfoot.grammar.parser import parse_operand
from crossfoot.grammar.syntax import Number, Operand, Program, RowName, Step, StepRef, Text


def typed_operand(text: str) -> Operand:
    """An operand as a program has it, or a figure as a report prints it: 4,680 or (58)."""
    try:
        return parse_operand(text)
    except ProgramSyntaxError:
        figure = parse_figure(text)
        if figure is None:
            raise
        return Number(decimal_text(figure.value))


def typed_target(text: str, trace: Trace) -> Fraction:
    """A result as people write it (20%, 1.2 billion), in the scale of the trace's value."""
    figure = parse_figure(text)
    if figure is None:
        raise UsageError(f"{text!r} is not a number. Write one such as 20% or 1,500.")
    if figure.unit == "percent" or figure.scale not in (None, 1):
        return figure.value * (figure.scale or 1) / (trace.scale or 1)
    return figure.value


def swapped(trace: Trace, old: str, new: str) -> Trace:
    """The run of the program with `new` wherever `old` was."""
    program = _name_swapped(trace.bound_program, old, new)
    if program != trace.bound_program:
        return _run_like(trace, program, [])
    wanted, operand = typed_operand(old), typed_operand(new)
    replaced = _find(trace, wanted, old)
    supposed = []
    source = replaced.source or next(iter(replaced.candidates), None)
    if isinstance(operand, Number) and source:
        if place := _printed_like(operand, source, trace):
            operand = place.reference
        elif not operand.text.endswith("%"):
            item = source.item
            supposed = [Figure(new, operand.value, 0, 0, item.unit, item.scale)]
    steps = zip(trace.steps, trace.bound_program.steps, strict=True)
    program = Program(tuple(_step_swapped(*pair, wanted, operand) for pair in steps))
    return _run_like(trace, program, supposed)


def _run_like(trace: Trace, program: Program, supposed: list[Figure]) -> Trace:
    """Keeps what the question settled: its figures' units, ratio or percentage, year or name."""
    literals = [
        Figure(bound.operand.text, bound.operand.value, 0, 0, quantity.unit, quantity.scale)
        for step in trace.steps
        for bound in step.operands
        if isinstance(bound.operand, Number) and (quantity := bound.quantity) and not bound.constant
    ]
    plain = run(trace.bound_program, trace.document, given=literals)
    by_period = plain.value != trace.value
    changed = run(program, trace.document, given=supposed + literals, by_period=by_period)
    is_ratio = trace.unit is None and plain.unit == changed.unit == "percent"
    return changed.with_unit(None) if is_ratio else changed


def _printed_like(number: Number, old: Source, trace: Trace) -> Source | None:
    """The one place that a typed number can mean. With none, it is a what-if."""
    assert trace.document is not None
    alike = [
        place
        for place in places_of(number, trace.document)
        if (place.item.value, place.item.unit) == (number.value, old.item.unit)
    ]
    places = [place for place in alike if place.within is old.within] or alike
    return places[0] if len(places) == 1 else None


def _name_swapped(program: Program, old: str, new: str) -> Program:
    def swap(step: Step) -> Step:
        row = step.operands[0]
        is_old = isinstance(row, RowName) and row.name.casefold() == old.casefold()
        operands = (
            Text(new) if isinstance(each, Text) and each.text.casefold() == old.casefold() else each
            for each in step.operands
        )
        return Step(step.operation, (RowName(new),) if is_old else tuple(operands))

    return Program(tuple(map(swap, program.steps)))


def _find(trace: Trace, wanted: Operand, old: str) -> Bound:
    found = [bound for step in trace.steps for bound in step.operands if _is(bound, wanted)]
    if not found and any(source.reference == wanted for source in trace.sources):
        raise UsageError(f"{old} is part of a range. Swap the range, or list its cells in a set.")
    if not found:
        raise UsageError(f"{old} is not an operand of {trace.reference_text}. See :trace.")
    places = sorted({bound.source.name for bound in found if bound.source})
    if len(places) > 1:
        raise UsageError(f"{old} stands for {' and '.join(places)}. Name one of them.")
    return found[0]


def _step_swapped(traced: TracedStep, step: Step, old: Operand, new: Operand) -> Step:
    if not any(_is(bound, old) for bound in traced.operands):
        return step
    is_row = isinstance(step.operands[0], RowName)
    before = [bound.operand for bound in traced.operands] if is_row else step.operands
    pairs = zip(traced.operands, before, strict=True)
    operands = tuple(new if _is(bound, old) else operand for bound, operand in pairs)
    # A row with one cell exchanged is no longer a row, so table_sum becomes sum.
    return Step(traced.operation.removeprefix("table_"), operands)


def _is(bound: Bound, operand: Operand) -> bool:
    if bound.operand == operand or (bound.source and bound.source.reference == operand):
        return True
    is_figure = not isinstance(bound.operand, StepRef)
    return is_figure and isinstance(operand, Number) and bound.value == operand.value
