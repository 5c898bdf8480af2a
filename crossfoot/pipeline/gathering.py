"""The last steps of a frame's program: several values gathered into one, or one value tested."""

from collections.abc import Sequence

from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant
from crossfoot.question.analysis import literal
from crossfoot.question.frame import Frame
from crossfoot.question.task import Gather, Lean, Test

_ZERO, _ONE = Constant("0"), Constant("1")
_STATISTICS = {Gather.SUM: "sum", Gather.AVERAGE: "average", Gather.MEDIAN: "median"}


class Gatherer:
    def __init__(self, frame: Frame) -> None:
        self._frame, self._task, self._high = frame, frame.task, frame.task.lean is Lean.HIGH

    def where(self, values: Sequence[Term], tests: Sequence[Term]) -> Term | None:
        """The values of the years or the members in which another measure wins, or passes."""
        task, members = self._task, node("set", *tests)
        rank = Constant(str(self._frame.rank or 1))
        best = node("top" if self._high else "bottom", members, rank)
        chosen = self._passing(members) if task.test else best
        if not chosen or (self._frame.rank and task.gather is not Gather.TOP_SUM):
            return None
        if task.gather in (Gather.COUNT, Gather.LABELS):
            return node("count" if task.gather is Gather.COUNT else "labels", chosen)
        kept = node("where", node("set", *values), chosen)
        if task.gather in _STATISTICS and task.test:
            return node(_STATISTICS[task.gather], kept)
        is_of_the_best = not task.test and task.gather in (
            Gather.EXTREME,
            Gather.SUM,
            Gather.TOP_SUM,
        )
        return node("sum", kept) if is_of_the_best else None

    def gathered(self, values: Sequence[Term], left_out: Sequence[Term]) -> Term | None:
        gather, rank, high = self._task.gather, self._frame.rank, self._high
        members: Term | None = node("set", *values)
        if left_out:
            members = node("drop", node("set", *values), *left_out)
        if members and self._task.test:
            members = self._passing(members)
        if not members:
            return None
        spread = [members] if left_out or self._task.test else values
        if gather in _STATISTICS:
            return node(_STATISTICS[gather], *spread)
        if gather in (Gather.EXTREME, Gather.WHICH):
            prefix = "arg" * (gather is Gather.WHICH)
            if rank:
                return node(
                    prefix + ("largest" if high else "smallest"), members, Constant(str(rank))
                )
            return node(prefix + ("max" if high else "min"), *spread)
        if gather in (Gather.TOP, Gather.TOP_SUM) and rank:
            leading = node("top" if high else "bottom", members, Constant(str(rank)))
            return node("labels" if gather is Gather.TOP else "sum", leading)
        if gather in (Gather.COUNT, Gather.LABELS):
            return node("count" if gather is Gather.COUNT else "labels", members)
        return members if gather is Gather.EACH and not self._task.test else None

    def _passing(self, members: Term) -> Term | None:
        test, bounds = self._task.test, [literal(figure) for figure in self._frame.figures]
        if test is Test.BETWEEN and len(bounds) == 2:
            return node("at_most", node("at_least", members, bounds[0]), bounds[1])
        if test is Test.BETWEEN or len(bounds) > 1:
            return None
        if test is Test.EQUAL:
            return node("keep", members, *bounds) if bounds else None
        names = ("above", "below") if test is Test.BEYOND else ("at_least", "at_most")
        return node(names[not self._high], members, bounds[0] if bounds else _ZERO)

    def tested(self, value: Term) -> Term | None:
        test, bounds = self._task.test, [literal(figure) for figure in self._frame.figures]
        if test is Test.EQUAL:
            return node("equal", value, *bounds) if len(bounds) == 1 else None
        if test is Test.BEYOND and len(bounds) < 2:
            sides = [value, bounds[0] if bounds else _ZERO]
            return node("greater", *(sides if self._high else sides[::-1]))
        passing = self._passing(node("set", value)) if test else None
        return passing and node("greater", node("count", passing), _ZERO)
