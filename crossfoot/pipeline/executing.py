"""Runs a proposed program as its frame wants it run."""

from dataclasses import replace

from crossfoot.document.model import Document
from crossfoot.executor.interpreter import run
from crossfoot.executor.scales import align_scales
from crossfoot.executor.trace import Trace
from crossfoot.executor.units import CONVERSIONS
from crossfoot.grammar.syntax import Constant, Program, Step, StepRef
from crossfoot.question.frame import Frame
from crossfoot.question.task import Across, Join, Move


def executed(program: Program, document: Document, frame: Frame, unit: str | None = None) -> Trace:
    """`unit` is a formula's: "times" or "days". Raises a `ProgramError` if there is no value."""
    given, task = frame.question.figures, frame.task
    aligned = align_scales(program, document, given=given)
    trace = run(aligned, document, given=given, by_period=task.across is Across.PERIODS)
    is_multiple = task.join is Join.RATIO and trace.steps[-1].operation == "divide"
    if task.move in (Move.GROWTH, Move.COMPOUND) or not (unit or is_multiple):
        return trace
    if unit == "days":
        return trace.with_unit(unit)
    return trace.with_unit(None) if trace.unit in ("percent", "points") else trace


def in_asked_scale(trace: Trace, frame: Frame) -> Trace:
    """For "in billions", with a last step that makes it so."""
    wanted, scale = frame.scale, trace.scale
    if not (wanted and scale and trace.document and (trace.unit or "").isupper()):
        return trace
    operation, factor = (
        ("divide", wanted / scale) if wanted > scale else ("multiply", scale / wanted)
    )
    if (
        factor not in CONVERSIONS
        or trace.steps[-1].quantity is None
        or trace.steps[-1].quantity.each
    ):
        return trace
    step = Step(operation, (StepRef(len(trace.steps) - 1), Constant(str(factor))))
    program = replace(trace.program, steps=(*trace.program.steps, step))
    return run(program, trace.document, given=frame.question.figures)
