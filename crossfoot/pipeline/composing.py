"""Programs built from the frame: its quantity, moved over time, then gathered or tested.

    which segment grew fastest  ->  argmax(growth of A, growth of B, growth of C)

Formulas of the glossary and of the question itself are quantities like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from crossfoot.document.model import Document, Period
from crossfoot.executor.terms import Term, node, program_of, value_of
from crossfoot.grammar.syntax import Constant, Program
from crossfoot.pipeline.gathering import Gatherer
from crossfoot.pipeline.linking import Linker
from crossfoot.pipeline.operands import Operands
from crossfoot.pipeline.periods import Asked, Pair
from crossfoot.pipeline.records.cues import AVERAGING
from crossfoot.pipeline.series import Series, combined
from crossfoot.pipeline.wording import labels_of
from crossfoot.question.frame import Frame
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Manner, Move, Test
from crossfoot.question.words import stems

_ONE = Constant("1")
_CHANGES = stems("change growth increase")


@dataclass(frozen=True)
class Composed:
    program: Program
    series: Sequence[Series]
    periods: Sequence[Period]
    frame: Frame


class Composer:
    def __init__(self, document: Document, frame: Frame, linker: Linker) -> None:
        self._document, self._frame, self._linker = document, frame, linker
        self._task, self._high = frame.task, frame.task.lean is Lean.HIGH
        self._gatherer = Gatherer(frame)
        self._periods: list[Period] = []

    def programs(self) -> Iterator[Composed]:
        task = self._task
        if task.manner is Manner.FREE or task.answer is Answer.PROSE:
            return
        if self._is_a_printed_average():
            plain = replace(
                self._frame, task=task._replace(across=Across.NOTHING, gather=Gather.NONE)
            )
            yield from islice(Composer(self._document, plain, self._linker).programs(), 1)
        for series, left_out in Operands(self._document, self._frame, self._linker):
            self._periods = []
            try:
                term = self._term(series, left_out)
            except ZeroDivisionError:
                continue
            if term:
                periods = list(dict.fromkeys(self._periods))
                yield Composed(program_of(term), series, periods, self._frame)

    def _is_a_printed_average(self) -> bool:
        """ "Average headcount" names no members, and a line may be called just that."""
        frame, task = self._frame, self._task
        is_bare = (task.across, task.gather) == (Across.MEMBERS, Gather.AVERAGE) and not task.test
        if not is_bare or frame.said(Role.NOUN, Role.ROWS) or len(frame.subjects) != 1:
            return False
        links = self._linker.links(frame.subjects[0])[:1]
        return any(stems(" ".join(labels_of(link.printing))) & AVERAGING for link in links)

    def _term(self, series: Sequence[Series], left_out: Sequence[int]) -> Term | None:
        task = self._task
        if task.across is Across.PERIODS:
            return self._over_periods(*series)
        values = self._values(series)
        if not values:
            return None
        if self._frame.tested:
            half = len(values) // 2
            is_plain = task.across is Across.MEMBERS and not left_out
            return self._gatherer.where(values[:half], values[half:]) if is_plain else None
        if task.across:
            return self._gatherer.gathered(values, [values[position] for position in left_out])
        if task.join is Join.VERSUS:
            return node("greater", *(values if self._high else values[::-1]))
        return self._gatherer.tested(values[0]) if task.answer is Answer.TRUTH else values[0]

    def _values(self, series: Sequence[Series]) -> list[Term]:
        """One for each series, all in the same periods."""
        fullest = max(series, key=lambda each: len(each.terms))
        shared = fullest if self._task.across is Across.MEMBERS else combined("set", series)
        asked = Asked(self._frame, shared, self._document.facts.calendar)
        if self._task.move is Move.LEVEL or all(map(_is_a_printed_change, series)):
            period = asked.one()
            self._periods += filter(None, [period])
            found = [each.at(period) for each in series] if period or asked.undated else []
        elif pair := asked.pair():
            found = [self._moved(each, pair) for each in series]
        else:
            return []
        return [term for term in found if term] if all(found) else []

    def _moved(self, series: Series, pair: Pair) -> Term | None:
        task, (new, old) = self._task, map(series.at, pair)
        if not (new and old):
            return None
        self._periods += pair
        if task.move is Move.COMPOUND:
            years = (pair[0].fiscal_year or pair[0].year) - (pair[1].fiscal_year or pair[1].year)
            if years < 1 or min(value_of(term, self._document) for term in (new, old)) <= 0:
                return None
            root = node("divide", _ONE, Constant(str(years)))
            return node("subtract", node("exp", node("divide", new, old), root), _ONE)
        # "By how much did it fall" wants the size of the fall.
        fall = not (self._high or task.across) and task.test in (Test.NONE, Test.EQUAL)
        fall = fall and task.join is not Join.VERSUS
        change = node("subtract", old, new) if fall else node("subtract", new, old)
        if task.move is Move.CHANGE:
            return change
        return node(
            "divide", change, node("abs", old) if value_of(old, self._document) < 0 else old
        )

    def _over_periods(self, series: Series, tested: Series | None = None) -> Term | None:
        frame, task = self._frame, self._task
        shared = combined("set", [series, tested]) if tested else series
        asked = Asked(frame, shared, self._document.facts.calendar)
        if task.move is Move.LEVEL:
            periods = asked.run()
            found = [series.at(period) for period in periods]
            self._periods += periods
        else:
            periods = [new for new, _ in asked.pairs()]
            found = [self._moved(series, pair) for pair in asked.pairs()]
        values = [term for term in found if term]
        years = [period.fiscal_year or period.year for period in periods]
        if len(values) < max(len(found), 2) or not frame.excluded_years <= set(years):
            return None
        if tested:
            # The first year has no growth of its own, but may still be the one that is chosen.
            tests = [term for period in asked.run() if (term := tested.at(period))]
            return self._gatherer.where(values, tests)
        left_out = [
            v for v, year in zip(values, years, strict=True) if year in frame.excluded_years
        ]
        return self._gatherer.gathered(values, left_out)


def _is_a_printed_change(series: Series) -> bool:
    """A percentage under "Change" is the growth, and has none of its own to be worked out."""
    cells = [link.printing.item for link in series.links]
    return len(cells) == 1 and any(
        cell.unit == "percent" and stems(" ".join(getattr(cell, "column_path", ()))) & _CHANGES
        for cell in cells
    )
