"""Net income, where a report prints it both before and after its minorities' share.

A question that only says "net income" is answered by either line, and is told of the other.
"""

from dataclasses import dataclass, replace

from crossfoot.document.model import Cell
from crossfoot.executor.terms import reference
from crossfoot.executor.trace import Trace
from crossfoot.facts.model import Line
from crossfoot.facts.report import STAND_INS, Facts
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Operand, Program, Step
from crossfoot.pipeline.executing import executed, in_asked_scale
from crossfoot.pipeline.result import Answer
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.glossary import load_glossary
from crossfoot.question.words import stems

_OWN = "NetIncomeLoss"
_WHOLE = STAND_INS[_OWN]


@dataclass(frozen=True)
class Counterpart:
    """The same calculation on the other line."""

    trace: Trace
    line: Line
    is_own: bool
    """Whether that line is the company's own share."""

    @property
    def note(self) -> str:
        return f'On the line "{self.line.label}", it is {self.trace.display}.'


def counterpart(trace: Trace, frame: Frame) -> Counterpart | None:
    if not (trace.document and _is_plain(frame)):
        return None
    facts = trace.document.facts
    cells = [source.item for source in trace.sources if isinstance(source.item, Cell)]
    sides = {cell: side for cell in cells if (side := _side(facts, cell))}
    if len(set(sides.values())) != 1:
        return None
    is_own = _WHOLE in sides.values()
    lines = [line for line, p in facts.lines_for(_OWN if is_own else _WHOLE) if p > SURE]
    moves = {cell: _beside(facts, cell, lines, frame) for cell in sides}
    found = {old: new for old, new in moves.items() if new}
    if len(found) < len(moves) or all(old.value == new.value for old, (_, new) in found.items()):
        return None
    places: dict[Operand, Operand] = {reference(o): reference(n) for o, (_, n) in found.items()}
    steps = (
        Step(step.operation, tuple(places.get(each, each) for each in step.operands))
        for step in trace.program.steps
    )
    try:
        other = executed(Program(tuple(steps)), trace.document, frame).with_unit(trace.unit)
    except ProgramError:
        return None
    return Counterpart(in_asked_scale(other, frame), next(iter(found.values()))[0], is_own)


def attributed(answer: Answer) -> Answer:
    """On the company's own share, so that reports which are set side by side mean one thing."""
    frame = answer.turns[-1].frame if answer.turns else None
    other = counterpart(answer.trace, frame) if answer.trace and frame else None
    if not (frame and other and other.is_own):
        return answer
    back = counterpart(other.trace, frame)
    notes = [note for note in answer.notes if note != other.note]
    return replace(answer, trace=other.trace, notes=(*notes, *([back.note] if back else [])))


def _is_plain(frame: Frame) -> bool:
    glossary, subjects = frame.question.glossary, (*frame.subjects, *frame.bases)
    return (
        frame.concepts.get(_OWN, 0.0) > SURE
        and not stems("consolidated") & frame.question.stems
        and not (frame.excluded or frame.statements or frame.figures or frame.strange)
        and all(glossary.concept(each.text) or glossary.formula(each.text) for each in subjects)
    )


def _side(facts: Facts, cell: Cell) -> str | None:
    """Filers tag the line before the minorities' share in several ways, but name it alike."""
    meaning = facts.meaning(cell)
    if not meaning.concept or meaning.company_wide <= SURE:
        return None
    if meaning.concept in (_OWN, _WHOLE):
        return meaning.concept
    return _WHOLE if _OWN in map(load_glossary().concept, cell.row_path[-1:]) else None


def _beside(facts: Facts, cell: Cell, lines: list[Line], frame: Frame) -> tuple[Line, Cell] | None:
    """None too where the question has a word that tells the two labels apart."""
    label = stems(" ".join(cell.row_path[-1:]))
    for line in sorted(lines, key=lambda each: each.table.number != cell.table):
        for other in line.cells:
            is_alike = (other.period, other.scale) == (cell.period, cell.scale)
            is_alike = is_alike and facts.meaning(other).sign == facts.meaning(cell).sign
            if is_alike and _side(facts, other) not in (None, _side(facts, cell)):
                telling = (stems(line.label) ^ label) - stems("net income")
                return None if telling & frame.question.stems else (line, other)
    return None
