"""Programs built from the frame: its quantity, moved over time, then gathered or tested.

    which segment grew fastest  ->  argmax(growth of A, growth of B, growth of C)

Formulas of the glossary and of the question itself are quantities like any other.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from crossfoot.document.model import Document, Period
from crossfoot.executor.terms import Term, node, program_of, value_of
from crossfoot.grammar.syntax import Constant, Program
from crossfoot.pipeline.exclusions import KEPT_WHOLE, LESS_A_MEMBER, LESS_A_PART
from crossfoot.pipeline.lines import printing_of, series_of
from crossfoot.pipeline.linking import Group, Linker
from crossfoot.pipeline.periods import Asked, Pair
from crossfoot.pipeline.quantities import Quantities, likeliest
from crossfoot.pipeline.series import Link, Series, combined, total_of
from crossfoot.pipeline.wording import lacking
from crossfoot.question.analysis import literal
from crossfoot.question.expressions import slots
from crossfoot.question.frame import Frame, Subject
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Manner, Move, Test
from crossfoot.question.words import stems

_ZERO, _ONE = Constant("0"), Constant("1")
_STATISTICS = {Gather.SUM: "sum", Gather.AVERAGE: "average", Gather.MEDIAN: "median"}
_MOST_FORMULA_MEMBERS = 12


@dataclass(frozen=True)
class Composed:
    program: Program
    series: Sequence[Series]
    periods: Sequence[Period]


class Composer:
    def __init__(self, document: Document, frame: Frame, linker: Linker) -> None:
        self._document, self._frame, self._linker = document, frame, linker
        self._task, self._high = frame.task, frame.task.lean is Lean.HIGH
        self._quantities = Quantities(document, frame, linker)
        self._periods: list[Period] = []

    def programs(self) -> Iterator[Composed]:
        task = self._task
        if task.manner is Manner.FREE or task.answer is Answer.PROSE:
            return
        for series, left_out in self._operands():
            self._periods = []
            try:
                term = self._term(series, left_out)
            except ZeroDivisionError:
                continue
            if term:
                yield Composed(program_of(term), series, list(dict.fromkeys(self._periods)))

    def _operands(self) -> Iterator[tuple[list[Series], list[int]]]:
        """The series to work on, and the positions of any that are to be left out."""
        frame, task = self._frame, self._task
        if task.across is Across.MEMBERS:
            yield from self._members()
        elif task.across is Across.NAMED or task.join is Join.VERSUS:
            options = [self._quantities.of(each) for each in (*frame.subjects, *frame.bases)]
            yield from ((chosen, []) for chosen in likeliest(options) if len(options) > 1)
        else:
            tested = [self._quantities.of(frame.tested)] if frame.tested else []
            options = [[each for each in self._joined(frame.subjects) if self._is_whole(each)]]
            yield from ((chosen, []) for chosen in likeliest(options + tested))

    def _joined(self, subjects: Sequence[Subject]) -> list[Series]:
        frame, join = self._frame, self._task.join
        if frame.defining:
            scope = frame.texts(Role.SCOPE, Role.MEMBER)
            found = self._quantities.defined(frame.definition, scope) if frame.definition else []
            named = self._quantities.formula(subjects[0]) if subjects else None
            note = f"It was computed as the question defines it: {frame.definition}."
            unit = named[0].unit if named else None
            return [replace(s, notes=(note,), unit=unit).marked("defined") for s in found]
        if join is Join.SHARE:
            return self._shares(subjects)
        firsts = [self._quantities.of(subject) for subject in subjects]
        if not firsts or (join is Join.ONE) != (len(firsts) == 1 and not frame.bases):
            return []
        if join in (Join.ONE, Join.SUM):
            return [total_of(chosen) for chosen in likeliest(firsts) if not frame.bases]
        if join is Join.PRODUCT:
            return [
                combined("multiply", chosen) for chosen in likeliest(firsts) if len(firsts) == 2
            ]
        if len(frame.bases) != 1 or len(firsts) != 1:
            return []
        bases = self._quantities.of(frame.bases[0])
        return [self._against(*chosen) for chosen in likeliest([firsts[0], bases])]

    def _shares(self, subjects: Sequence[Subject]) -> list[Series]:
        frame, quantities = self._frame, self._quantities
        if len(frame.bases) != 1:
            is_bare = len(subjects) == 1 and not frame.bases
            return self._share_of_its_whole(quantities.of(subjects[0])) if is_bare else []
        (base,) = frame.bases
        options = []
        for subject in subjects or [base]:
            parts = quantities.of(subject)
            if subject is not base and not subject.sense:
                # In "what share of revenue came from Europe", the part is Europe's revenue.
                parts += quantities.of(base.within(subject.text))
            options.append(sorted(parts, key=lambda each: -each.probability))
        if all(subject.sense == base.sense for subject in subjects):
            quantities = Quantities(self._document, frame, self._linker, excluding=False)
        found = likeliest([*options, quantities.of(base)])
        return [self._against(total_of(parts), whole) for *parts, whole in found]

    def _against(self, first: Series, base: Series) -> Series:
        join = self._task.join
        if join is Join.DIFFERENCE:
            is_shortfall = not (self._high or self._task.move or self._task.across)
            return combined("subtract", [base, first] if is_shortfall else [first, base])
        if join is Join.VARIANCE:
            return combined("divide", [combined("subtract", [first, base]), base])
        if join is Join.SHARE:
            first = _by_size(first, self._document)
        return replace(
            combined("divide", [first, base]), unit="times" if join is Join.RATIO else None
        )

    def _share_of_its_whole(self, parts: Sequence[Series]) -> list[Series]:
        facts, found = self._document.facts, []
        for part in parts:
            link = part.links[0]
            for across in (False, True):
                item = link.printing.item
                if whole := hasattr(item, "row") and facts.whole(item, across=across):  # type: ignore[arg-type]
                    base = Link(Subject(""), printing_of(self._document, whole), link.probability)
                    found.append(self._against(part, series_of(self._document, self._frame, base)))
        return found

    def _is_whole(self, series: Series) -> bool:
        """Whether what was to be left out has been: a segment from every term, a cost from any."""
        if not self._frame.excluded:
            return True
        if LESS_A_MEMBER in series.marks:
            return KEPT_WHOLE not in series.marks or self._task.join is Join.SHARE
        return LESS_A_PART in series.marks

    def _members(self) -> Iterator[tuple[list[Series], list[int]]]:
        frame = self._frame
        subject = frame.subjects[0] if frame.subjects else Subject("")
        lead, formula = subject, self._quantities.formula(subject)
        noun = " ".join(frame.texts(Role.NOUN, Role.ROWS))
        if formula and formula[0].recipes:
            lead = Subject(next(slots(formula[0].recipes[0].expression)).name, subject.scope)
        for asked in dict.fromkeys((subject, lead)):
            is_plain = asked is subject and not (frame.bases or frame.defining)
            for group in self._linker.groups(self._quantities.known(asked), noun):
                if is_plain:
                    members = [series_of(self._document, frame, link) for link in group.links]
                elif len(group.labels) <= _MOST_FORMULA_MEMBERS:
                    each = (self._of_member(subject, label) for label in group.labels)
                    members = [found[0] for found in each if found]
                else:
                    continue
                left_out = self._left_out(group)
                if len(members) == len(group.labels) and left_out is not None:
                    mark = "all members" if group.complete else "some members"
                    yield [member.marked(mark) for member in members], left_out
                if not is_plain:
                    break

    def _of_member(self, subject: Subject, label: str) -> list[Series]:
        member = self._quantities.of(subject.within(label))
        if not (self._frame.bases and member):
            return member
        bases = self._quantities.of(self._frame.bases[0].within(label))
        return [self._against(member[0], base) for base in bases[:1]]

    def _left_out(self, group: Group) -> list[int] | None:
        """None if something that is to be left out is no member."""
        glossary, found = self._frame.question.glossary, []
        for excluded in self._frame.excluded:
            named = [
                (len(label), position)
                for position, label in enumerate(group.labels)
                if not lacking(excluded.name, stems(label), glossary)
            ]
            if not named:
                return None
            found.append(min(named)[1])
        return found

    def _term(self, series: Sequence[Series], left_out: Sequence[int]) -> Term | None:
        task = self._task
        if task.across is Across.PERIODS:
            return self._over_periods(*series)
        values = self._values(series)
        if not values:
            return None
        if task.across:
            return self._gathered(values, [values[position] for position in left_out])
        if task.join is Join.VERSUS:
            return node("greater", *(values if self._high else values[::-1]))
        return self._tested(values[0]) if task.answer is Answer.TRUTH else values[0]

    def _values(self, series: Sequence[Series]) -> list[Term]:
        """One for each series, all in the same periods."""
        fullest = max(series, key=lambda each: len(each.terms))
        shared = fullest if self._task.across is Across.MEMBERS else combined("set", series)
        asked = Asked(self._frame, shared, self._document.facts.calendar)
        if self._task.move is Move.LEVEL:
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
            chosen = self._chosen([term for p in periods if (term := tested.at(p))])
            return chosen and node("sum", node("where", node("set", *values), chosen))
        left_out = [
            v for v, year in zip(values, years, strict=True) if year in frame.excluded_years
        ]
        return self._gathered(values, left_out)

    def _chosen(self, values: Sequence[Term]) -> Term | None:
        members = node("set", *values)
        if self._task.test:
            return self._passing(members)
        return node("top" if self._high else "bottom", members, _ONE)

    def _gathered(self, values: Sequence[Term], left_out: Sequence[Term]) -> Term | None:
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
        return members if gather is Gather.EACH else None

    def _passing(self, members: Term) -> Term | None:
        test, bounds = self._task.test, [literal(figure) for figure in self._frame.figures]
        if test is Test.BETWEEN and len(bounds) == 2:
            return node("at_most", node("at_least", members, bounds[0]), bounds[1])
        if test is Test.BETWEEN or len(bounds) > 1:
            return None
        if test is Test.EQUAL:
            return node("keep", members, *bounds) if bounds else None
        names = ("above", "below") if test is Test.BEYOND else ("at_least", "at_most")
        return node(names[not self._high], members, *bounds or [_ZERO])

    def _tested(self, value: Term) -> Term | None:
        test, bounds = self._task.test, [literal(figure) for figure in self._frame.figures]
        if test is Test.EQUAL:
            return node("equal", value, *bounds) if len(bounds) == 1 else None
        if test is Test.BEYOND and len(bounds) < 2:
            sides = [value, *(bounds or [_ZERO])]
            return node("greater", *(sides if self._high else sides[::-1]))
        passing = self._passing(node("set", value)) if test else None
        return passing and node("greater", node("count", passing), _ZERO)


def _by_size(part: Series, document: Document) -> Series:
    """A part of unknown meaning that is always printed negative is a cost."""
    known = any(
        document.facts.meaning(k.printing.item, k.printing.within).concept for k in part.links
    )
    if known or len(part.terms) < 2 or any(value_of(t, document) >= 0 for t in part.terms.values()):
        return part
    return combined("abs", [part]).marked("by size")
