"""Where a company's filings disagree on a figure, the latest wins, and the other is shown."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from crossfoot.document.model import Cell, Document
from crossfoot.executor.display import display
from crossfoot.executor.terms import reference
from crossfoot.executor.trace import Source, Trace
from crossfoot.facts.sequels import sequels
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import Operand, Step
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.filers import Filer, reach
from crossfoot.pipeline.periods import in_words
from crossfoot.pipeline.result import Alternative, Answer
from crossfoot.pipeline.series import same_period
from crossfoot.question.frame import Frame


def as_restated(answer: Answer, filer: Filer, frame: Frame) -> Answer:
    if not (trace := answer.trace) or len(filer.reports) < 2:
        return answer
    latest: dict[Operand, Cell] = {}
    other: dict[Operand, Cell] = {}
    notes, is_settled = [], True
    for source in trace.sources:
        rest = _printings(source, filer)
        report, new = next(rest, (None, None))
        differing = next(((r, cell) for r, cell in rest if new and _differ(cell, new)), None)
        if not (report and new and new.period and differing):
            notes += _stale(source, filer)
            continue
        earlier, old = differing
        latest[source.reference], other[source.reference] = new, old
        is_settled = is_settled and reach(earlier) < reach(report)
        label = (new.row_path or new.column_path or ("The figure",))[-1]
        notes.append(
            f"{label} for {in_words(new.period)} is {_shown(new)} in {report.name}, "
            f"{'which restates the' if reach(earlier) < reach(report) else 'but'} "
            f"{_shown(old)} in {earlier.name}."
        )
    own = tuple(note for note in answer.notes if note not in trace.notes)
    notes = list(dict.fromkeys((*own, *notes)))
    if not latest:
        return replace(answer, notes=(*notes, *trace.notes))
    best, first = (_with(trace, cells, frame) for cells in (latest, other))
    others = (*([Alternative(first)] if first else []), *answer.alternatives)
    answer = replace(answer, notes=(*notes, *(best or trace).notes), alternatives=others)
    if best and is_settled:
        return replace(answer, trace=best)
    confidence = (answer.confidence or 0) / 2
    return replace(
        answer,
        status="unsure",
        trace=None,
        confidence=confidence,
        reason="The files disagree on a figure, and nothing shows which of them to take.",
        alternatives=(Alternative(best or trace, confidence), *others),
    )


def _printings(source: Source, filer: Filer) -> Iterator[tuple[Document, Cell]]:
    """Of its fact, one from each filing that has it, the latest first."""
    cell, own = source.item, source.report
    if not (own and isinstance(cell, Cell) and cell.period and (line := own.facts.line(cell))):
        return
    for report in filer.reports:
        lines = [] if report is own else sequels(line, own.facts, report.facts)
        alike = [cell] if report is own else [c for each in lines for c in each.cells]
        alike = [each for each in alike if _is_of_one_period(each, cell)]
        if alike:
            yield report, next((each for each in alike if not _differ(each, cell)), alike[0])


def _stale(source: Source, filer: Filer) -> list[str]:
    """A figure that was never printed again may be on another footing than those that were."""
    cell, own = source.item, source.report
    if not (own and isinstance(cell, Cell) and cell.period and (line := own.facts.line(cell))):
        return []
    for report in filer.reports[: filer.reports.index(own)]:
        later = [c for each in sequels(line, own.facts, report.facts) for c in each.cells]
        if any(_is_of_one_period(each, cell) for each in later):
            return []
        for old in line.cells:
            alike = [each for each in later if _is_of_one_period(each, old)]
            if alike and all(_differ(each, old) for each in alike):
                return [
                    f"{report.name} restates {line.label} for other periods. The figure for "
                    f"{in_words(cell.period)} is from {own.name}, and may not be comparable."
                ]
    return []


def _is_of_one_period(one: Cell, other: Cell) -> bool:
    if not (one.period and other.period and same_period(one.period, other.period)):
        return False
    return (one.period.months or 12) == (other.period.months or 12)


def _differ(one: Cell, other: Cell) -> bool:
    """By more than the rounding of the coarser. A cost may change its sign between filings."""
    sizes = [abs(cell.value or Fraction(0)) * (cell.scale or 1) for cell in (one, other)]
    if one.scale and other.scale and one.scale != other.scale:
        return abs(sizes[0] - sizes[1]) > max(map(_last_place, (one, other))) / 2
    return abs(one.value or 0) != abs(other.value or 0)


def _last_place(cell: Cell) -> Fraction:
    value = cell.value or Fraction(0)
    places = next((n for n in range(9) if 10**n % value.denominator == 0), 9)
    return Fraction(cell.scale or 1, 10**places)


def _with(trace: Trace, cells: dict[Operand, Cell], frame: Frame) -> Trace | None:
    """The same steps on other printings. None if one of those has its sign the other way round."""
    assert trace.document is not None
    facts = trace.document.facts
    for source in trace.sources:
        cell = cells.get(source.reference)
        if cell and facts.meaning(cell).sign != facts.meaning(source.item, source.within).sign:
            return None
    places = {old: reference(cell) for old, cell in cells.items()}
    steps = tuple(
        Step(step.operation, tuple(places.get(each, each) for each in step.operands))
        for step in trace.program.steps
    )
    try:
        again = executed(replace(trace.program, steps=steps), trace.document, frame)
    except ProgramError:
        return None
    return again.with_unit(trace.unit) if again.unit in ("percent", None) else again


def _shown(cell: Cell) -> str:
    return display(cell.value or Fraction(0), cell.unit, cell.scale)
