"""The series that a frame works on: one quantity, a few that it names, or a list of members."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crossfoot.document.model import Cell, Document
from crossfoot.executor.terms import value_of
from crossfoot.facts.signs import is_two_sided
from crossfoot.pipeline.exclusions import KEPT_WHOLE, LESS_A_MEMBER, LESS_A_PART
from crossfoot.pipeline.lines import printing_of, series_of
from crossfoot.pipeline.linking import Group, Linker
from crossfoot.pipeline.quantities import Quantities, likeliest
from crossfoot.pipeline.series import Link, Series, combined, total_of
from crossfoot.pipeline.wording import lacking
from crossfoot.question.expressions import slots
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Join, Lean
from crossfoot.question.words import stems

_MOST_FORMULA_MEMBERS = 12


class Operands:
    def __init__(self, document: Document, frame: Frame, linker: Linker) -> None:
        self._document, self._frame, self._linker = document, frame, linker
        self._task, self._high = frame.task, frame.task.lean is Lean.HIGH
        self._quantities = Quantities(document, frame, linker)

    def __iter__(self) -> Iterator[tuple[list[Series], list[int]]]:
        """The likeliest first, each with the positions of any series that are to be left out."""
        frame, task = self._frame, self._task
        if task.across is Across.MEMBERS:
            yield from self._members()
        elif task.across is Across.NAMED or task.join is Join.VERSUS:
            options = [self._quantities.of(each) for each in (*frame.subjects, *frame.bases)]
            yield from ((chosen, []) for chosen in _distinct(options) if len(options) > 1)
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
        if join in (Join.SHARE, Join.RATIO) and self._is_a_ratio_already(subjects):
            return self._quantities.of(subjects[0])
        if join is Join.SHARE:
            return self._shares(subjects)
        firsts = [self._quantities.of(subject) for subject in subjects]
        if not firsts or (join is Join.ONE) != (len(firsts) == 1 and not frame.bases):
            return []
        if join in (Join.ONE, Join.SUM):
            return [total_of(chosen) for chosen in _distinct(firsts) if not frame.bases]
        if join is Join.PRODUCT:
            return [
                combined("multiply", chosen) for chosen in likeliest(firsts) if len(firsts) == 2
            ]
        if len(frame.bases) != 1 or len(firsts) != 1:
            return []
        bases = self._quantities.of(frame.bases[0])
        return [self._against(*chosen) for chosen in likeliest([firsts[0], bases])]

    def _is_a_ratio_already(self, subjects: Sequence[Subject]) -> bool:
        """As "the equity ratio" is, and "net margin on revenue"."""
        named = self._quantities.formula(subjects[0]) if len(subjects) == 1 else None
        if not (named and named[0].divides):
            return False
        terms = {
            self._quantities.known(Subject(s.name)).sense
            for s in slots(named[0].recipes[0].expression)
        }
        # In "the liabilities to equity ratio", the base may be taken for the ratio's own name.
        return all(base.sense in {*terms, named[0].name} - {None} for base in self._frame.bases)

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
        first = _by_size(first, self._document)
        return replace(
            combined("divide", [first, base]), unit="times" if join is Join.RATIO else None
        )

    def _share_of_its_whole(self, parts: Sequence[Series]) -> list[Series]:
        facts, found = self._document.facts, []
        for part in parts:
            link, item = part.links[0], part.links[0].printing.item
            for across in (False, True):
                if isinstance(item, Cell) and (whole := facts.whole(item, across=across)):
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
        subject = frame.subjects[0] if frame.subjects else frame.tested or self._main_measure()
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
                    if frame.tested:
                        tests = self._alongside(group, frame.tested, noun)
                        if not tests:
                            continue
                        members += tests
                    mark = "all members" if group.complete else "some members"
                    yield [member.marked(mark, *group.marks) for member in members], left_out
                if not is_plain:
                    break

    def _alongside(self, group: Group, tested: Subject, noun: str) -> list[Series]:
        """The measure that a condition is on, for the same members."""
        for other in self._linker.groups(self._quantities.known(tested), noun):
            is_another = other.links[0].printing != group.links[0].printing
            if other.labels == group.labels and (is_another or not self._frame.subjects):
                return [series_of(self._document, self._frame, link) for link in other.links]
        return []

    def _main_measure(self) -> Subject:
        """ "Which segment grew fastest" is about revenue, where the report has any."""
        revenue = self._quantities.known(Subject("revenue"))
        lines = self._document.facts.lines_for(revenue.sense or "")
        return revenue if any(chance > SURE for _, chance in lines[:1]) else Subject("")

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


def _distinct(options: Sequence[Sequence[Series]]) -> Iterator[list[Series]]:
    """Two names are two things, so one line cannot stand for both."""
    for chosen in likeliest(options):
        if len({frozenset(each.terms.values()) for each in chosen}) == len(chosen):
            yield chosen


def _by_size(part: Series, document: Document) -> Series:
    """A part that is always printed negative is a cost, unless it is one that goes both ways."""
    meanings = (document.facts.meaning(k.printing.item, k.printing.within) for k in part.links)
    senses = (*(each.concept for each in meanings), *(link.subject.sense for link in part.links))
    known = any(map(is_two_sided, filter(None, senses)))
    if known or any(value_of(t, document) >= 0 for t in part.terms.values()):
        return part
    return combined("abs", [part]).marked("by size")
