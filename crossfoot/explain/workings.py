"""An answer as terminal lines: the result, the steps, then the cells and sentences used."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import TYPE_CHECKING

from rich.text import Text

from crossfoot.executor.trace import Bound, Source, Trace, TracedStep
from crossfoot.explain.document import sentence_line
from crossfoot.explain.excerpt import around
from crossfoot.explain.filters import rows_words
from crossfoot.explain.grid import draw, text
from crossfoot.explain.uses import (
    SHOWN_ROWS,
    all_notes,
    first_cells,
    member_words,
    readings,
    result_words,
    source_place,
    source_words,
    uses,
)
from crossfoot.explain.words import counted, percent_words
from crossfoot.grammar.printer import operand_text

if TYPE_CHECKING:
    from crossfoot.pipeline.result import Answer

_STEP_COLOURS = ("blue", "yellow", "green", "magenta", "red", "cyan")
_OTHER_READINGS = 3
_SHOWN_MEMBERS = 6


def answer_lines(answer: "Answer", width: int) -> Iterator[Text]:
    best, others = readings(answer)
    if members := answer.steps and answer.steps[-1].members:
        yield from _member_lines(members, len(members), "bold")
    else:
        yield text(str(answer), "bold" if answer.trace else "bold yellow")
    if best and not answer.trace:
        yield text(f"Best reading: {best.display}")
    if best and answer.confidence is not None:
        yield text(f"Confidence {percent_words(answer.confidence)}", "dim")
    for note in all_notes(answer):
        yield text(note, "yellow")
    if best:
        yield Text()
        yield from step_lines(best.steps)
        yield from _place_lines(best, width)
    if best and not answer.trace and others:
        yield Text()
        yield text("Other readings", "bold")
        for other in others[:_OTHER_READINGS]:
            yield reading_line(other.trace, other.confidence)


def step_lines(steps: Sequence[TracedStep], *, operands: bool = False) -> Iterator[Text]:
    """With `operands`, each step is followed by where its operands came from."""
    room = min(max(len(step.text) for step in steps), 48)
    for step in steps:
        number = text(f"#{step.index}", _style(step.index))
        yield number + text(f"  {step.text:{room}}  = ") + text(result_words(step), "bold")
        if operands:
            named = (b for b in step.operands if b.quantity or b.source or b.members is not None)
            yield from (Text("    ") + _operand_line(bound, step) for bound in named)
        # The rows of records are drawn once, below, and not under each step.
        if step.members and (operands or (step is not steps[-1] and not rows_words(step))):
            shown = SHOWN_ROWS if operands else _SHOWN_MEMBERS
            yield from (Text("      ") + line for line in _member_lines(step.members, shown))
        if operands:
            yield from (text(f"    {note}", "yellow") for note in step.notes)


def source_line(source: Source, style: str = "cyan") -> Text:
    place = source_place(source)
    line = text(source.name, style) + text(f"  {source.item.raw}  ", "bold")
    return line + text(source_words(source)) + text(f"  ({place})" if place else "", "dim")


def reading_line(trace: Trace, confidence: float | None) -> Text:
    line = text(f"{percent_words(confidence):>4}  ", "dim") + text(trace.display, "bold")
    return line + text(f"  {trace.reference_text}")


def _member_lines(members: Sequence[Bound], limit: int, style: str = "") -> Iterator[Text]:
    shown = [
        (text(label), text(value, style)) for label, value in map(member_words, members[:limit])
    ]
    left, right = (max(pair[side].cell_len for pair in shown) for side in (0, 1))
    figures = any(member.quantity for member in members[:limit])
    for label, value in shown:
        gap = left - label.cell_len + 2 * bool(left) + (right - value.cell_len) * figures
        yield label + Text(" " * gap) + value
    if len(members) > limit:
        yield text(f"and {len(members) - limit:,} more", "dim")


def _operand_line(bound: Bound, step: TracedStep) -> Text:
    if bound.source:
        return source_line(bound.source, _style(step.index))
    name = text(operand_text(bound.operand), "cyan")
    if bound.members is not None:
        return name + text(f"  {counted(len(bound.members), 'member')}", "bold")
    same = bound.display == name.plain
    return name + text("" if same else f"  {bound.display}", "bold")


def _place_lines(trace: Trace, width: int) -> Iterator[Text]:
    tables, sentences = uses(trace)
    for use in tables:
        marks = {(cell.row, cell.column): _style(steps[0]) for cell, steps in use.steps.items()}
        yield Text()
        cells = set(first_cells(use))
        yield from draw(around(use.table, cells, rows=3, columns=4), width, marks=marks)
        if not any(map(rows_words, trace.steps)):
            yield from _cell_places([each for each in trace.sources if each.item in cells])
        if any(map(rows_words, trace.steps)) and len(use.steps) > len(cells):
            yield text("and more rows: run the program up to a step to list all of its own", "dim")
        elif hidden := len(use.steps) - len(cells):
            yield text(f"and {counted(hidden, 'more cell')}, which --json lists", "dim")
    if sentences:
        yield Text()
    for mention in sentences:
        styles = {number: _style(steps[0]) for number, steps in mention.steps.items()}
        yield sentence_line(mention.sentence, styles)


def _cell_places(sources: list[Source]) -> Iterator[Text]:
    for place, together in groupby(sources, source_place):
        names = ", ".join(source.name for source in together)
        yield text(names, "cyan") + text(f"  ({place})" if place else "", "dim")


def _style(step: int) -> str:
    return f"bold {_STEP_COLOURS[step % len(_STEP_COLOURS)]}"
