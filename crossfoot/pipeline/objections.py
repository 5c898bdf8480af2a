"""A program set against its frame. One that contradicts it, or ignores part of it, is no answer.

Each objection is a matter of logic, and gives the user its reason. Matters of degree are the
judge's features.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import cached_property

from crossfoot.document.figures import find_figures
from crossfoot.document.model import Cell, Document, Table
from crossfoot.document.periods import without_periods
from crossfoot.document.scales import MONEY
from crossfoot.executor.scales import is_in_full
from crossfoot.executor.trace import Trace
from crossfoot.facts.model import Printing
from crossfoot.grammar.syntax import Constant, Number
from crossfoot.pipeline.composing import Composed
from crossfoot.pipeline.exclusions import is_printed_without
from crossfoot.pipeline.measuring import (
    names_over,
    not_spent,
    of_another_whole,
    passed_over,
    unaccounted,
)
from crossfoot.pipeline.records.cues import HIGH, LOW
from crossfoot.pipeline.records.nature import PLANS
from crossfoot.pipeline.timeliness import Timeliness
from crossfoot.pipeline.wording import Fit, fit, labels_of
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.overlap import Matcher
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Lean, Manner, Move, Test
from crossfoot.question.words import stems

_WANTED = {
    Answer.NUMBER: "one figure",
    Answer.TRUTH: "a yes or a no",
    Answer.LABEL: "a name",
    Answer.LIST: "several figures",
    Answer.PROSE: "an explanation",
}
_GATHERING = {"add", "sum", "average", "median", "min", "max", "argmax", "argmin", "set", "count"}
_BOUNDS = {"above": Lean.HIGH, "at_least": Lean.HIGH, "below": Lean.LOW, "at_most": Lean.LOW}
_SHARES = stems("percent cent points")
_ENDS = HIGH | LOW | stems("high low upper lower top bottom range")
_MOST_FITTED = 12


class Review:
    def __init__(
        self, document: Document, frame: Frame, trace: Trace, composed: Composed | None
    ) -> None:
        self.document, self.frame, self.trace, self.composed = document, frame, trace, composed
        self.time = Timeliness(document, frame, trace, composed)
        self.printings = [
            Printing(s.item, s.within, document.facts.meaning(s.item, s.within).sign)
            for s in trace.sources
        ]

    @cached_property
    def fits(self) -> list[tuple[Subject, Printing, Fit]]:
        """Each thing named, with the figure that stands for it, or that does so best."""
        document, frame = self.document, self.frame
        if self.composed:
            links = [link for series in self.composed.series for link in series.links]
            return [
                (link.subject, link.printing, fit(document, frame, link.subject, link.printing))
                for link in links[:_MOST_FITTED]
            ]
        found = []
        for subject in (*frame.subjects, *frame.bases, *filter(None, [frame.tested])):
            own = [(p, fit(document, frame, subject, p)) for p in self.printings[:_MOST_FITTED]]
            if own:
                best = min(own, key=lambda each: (len(each[1].strays), each[1].doubt))
                found.append((subject, *best))
        return found

    @cached_property
    def objection(self) -> str | None:
        return next(filter(None, self._objections()), None)

    @property
    def doubt(self) -> str | None:
        """What the wording leaves in doubt: the reason to give when the confidence is low."""
        missing = [word for _, _, own in self.fits if own.concept <= SURE for word in own.missing]
        return f"The nearest figures say nothing of {quoted(missing)}." if missing else None

    @property
    def unproven(self) -> str | None:
        """Why a best guess is no answer: nothing says that its figures are of the measure asked."""
        document, frame = self.document, self.frame
        for subject, printing, own in self.fits:
            if missing := unaccounted(document, frame, subject, printing, own):
                return f"The nearest figures say nothing of {quoted(missing)}."
        if missing_words := passed_over(document, frame, self.printings[:_MOST_FITTED]):
            return f"The nearest figures say nothing of {quoted(missing_words)}."
        named = [each[:2] for each in self.fits]
        reason = not_spent(frame, (n for p in self.printings[:1] for n in names_over(document, p)))
        return reason or of_another_whole(document, frame, named)

    def _objections(self) -> Iterator[str | None]:
        frame = self.frame
        if strangers := frame.texts(Role.COMPANY):
            yield f"The document never mentions {quoted(strangers)}."
        yield self._unreadable()
        yield self._wrong_kind()
        yield self.time.objection
        if strays := [word for _, _, own in self.fits for word in own.strays]:
            yield f"The nearest figures say nothing of {quoted(strays)}."
        yield self._another_line()
        yield self._wrong_unit() or self._no_scale()
        yield self._wrong_statement()
        yield self._only_planned()
        yield self._one_end() or self._one_of_several() or self._part_of_its_scope()
        if frame.task.answer is Answer.TRUTH and frame.task.manner is Manner.FREE:
            yield "A yes or a no to a negated question could be taken either way. Ask it plainly."
        if not self.composed:
            yield self._unused()

    def _wrong_kind(self) -> str | None:
        value, wanted = self.trace.value, self.frame.task.answer
        if isinstance(value, bool | Fraction):
            given = Answer.TRUTH if isinstance(value, bool) else Answer.NUMBER
        else:
            given = Answer.LIST if self.trace.labels else Answer.LABEL
        if given is wanted:
            return None
        return f"The question asks for {_WANTED[wanted]}, and no reading of it gives that."

    def _another_line(self) -> str | None:
        """The glossary knows what was asked, and knows the figure for something else."""
        glossary = self.frame.question.glossary
        for subject, printing, own in self.fits:
            if own.concept > SURE or not own.missing or self.frame.defining:
                continue
            formula = glossary.formula(subject.name) or glossary.formulas.get(subject.sense or "")
            if formula and not self.composed:
                return f"Not all the parts of {formula.name} were found."
            asked = glossary.concept(subject.name)
            labels = labels_of(printing) if isinstance(printing.item, Cell) else []
            if self.frame.task.across is Across.MEMBERS:  # Only what they share names the measure.
                each = [labels_of(member) for member in self.printings]
                labels = [label for label in labels if all(label in own for own in each)]
            others = [label for label in labels if glossary.concept(label) not in (None, asked)]
            if asked and others:
                return f'The nearest figure is of "{others[0]}", and not of "{subject.name}".'
        return None

    def _wrong_unit(self) -> str | None:
        unit, asked = self.trace.unit, self.frame.unit.unit
        if unit in MONEY and self.frame.task.manner is Manner.COUNTED:
            return "The question asks how many, and the nearest figure is an amount of money."
        is_a_share = unit == "percent" and not self.frame.question.stems & _SHARES
        if is_a_share and self.frame.task.manner is Manner.COUNTED:
            return "The question asks how many, and the nearest figure is a percentage."
        # Many currencies are called dollars.
        if (
            unit in MONEY
            and asked
            and asked != unit
            and not (asked == "USD" and unit.endswith("D"))
        ):
            return f"The figures are in {unit}, and the document gives no rate for {asked}."
        return None

    def _no_scale(self) -> str | None:
        """The question tests against "$900 million", and the report prints a bare 946."""
        items = [printing.item for printing in self.printings if printing.item.value]
        if (
            not items
            or any(item.scale for item in items)
            or self.trace.steps[-1].operation == "equal"
        ):
            return None
        largest = max(abs(item.value or Fraction(0)) for item in items)
        for figure in self.frame.figures:
            if (figure.scale or 1) > 1 and not is_in_full(largest, figure):
                return f'Nothing gives the scale of the figures to set against "{figure.raw}".'
        return None

    def _wrong_statement(self) -> str | None:
        facts, asked = self.document.facts, self.frame.statements
        if not asked or not asked <= {facts.kind(table).kind for table in self.document.tables}:
            return None
        places = (
            p.within for own in self.printings for p in facts.of(own.item, own.within).printings
        )
        if any(isinstance(place, Table) and facts.kind(place).kind in asked for place in places):
            return None
        return f"The nearest figures are not in the {' or the '.join(sorted(asked))}."

    def _only_planned(self) -> str | None:
        """A budget is no answer about what happened."""
        columns = (name for p in self.printings for name in getattr(p.item, "column_path", ()))
        for name in () if self.frame.question.stems & PLANS else columns:
            if (
                (said := stems(without_periods(name)))
                and said <= PLANS
                and not self.frame.task.join
            ):
                return f'The nearest figure is under "{name}", which was not asked for.'
        return None

    def _unused(self) -> str | None:
        """A constraint that a generated program has no part for."""
        frame, steps = self.frame, self.trace.steps
        if frame.defining:
            return "The formula in the question could not be worked out in full from the document."
        operands = [operand for step in steps for operand in step.step.operands]
        literals = {abs(each.value) for each in operands if isinstance(each, Number | Constant)}
        printed = {abs(source.item.value or 0) for source in self.trace.sources}
        labels = (label for each in self.printings for label in labels_of(each))
        if len(self.printings) == 1 and isinstance(self.printings[0].item, Cell):
            printed |= {abs(figure.value) for label in labels for figure in find_figures(label)}
        for figure in frame.figures:
            if abs(figure.value) not in literals | printed:
                return f'No reading makes use of "{figure.raw}".'
        bounds = {_BOUNDS[step.operation] for step in steps if step.operation in _BOUNDS}
        if frame.task.test in (Test.BEYOND, Test.REACHES) and bounds - {frame.task.lean}:
            return "No reading tests the figures in the direction that the question does."
        if frame.rank and frame.rank not in literals:
            return f"No reading makes use of {quoted(frame.texts(Role.RANK))}."
        years = {period.fiscal_year or period.year for period in self.time.periods}
        span = max(years, default=0) - min(years, default=0)
        is_spanned = span in literals and (span > 1 or len(frame.question.years) > 1)
        if frame.task.move is Move.COMPOUND and years and not is_spanned:
            return "No reading compounds over the years between its figures."
        if years & frame.excluded_years or (frame.excluded and not self._leaves_out()):
            return f"No reading leaves out {quoted(frame.texts(Role.EXCLUDED))}."
        return None

    def _leaves_out(self) -> bool:
        """By taking the part away, or by a line that is printed without it: "Non-U.S."."""
        name = " ".join(each.name for each in self.frame.excluded)
        if all(is_printed_without(printing, name) for printing in self.printings):
            return True
        said, labels = stems(name), [stems(" ".join(labels_of(each))) for each in self.printings]
        named = [said <= own for own in labels]
        takes_away = {"subtract", "drop"} & {step.operation for step in self.trace.steps}
        return bool(takes_away) and any(named) and not all(named)

    def _one_end(self) -> str | None:
        """Of a range, where the question asks for neither end."""
        if self.frame.task.gather is Gather.EXTREME or self.frame.question.stems & _ENDS:
            return None
        for printing in self.printings:
            cell, table = printing.item, printing.within
            if isinstance(table, Table) and getattr(cell, "row", None) in table.survey.range_ends:
                return f"T{table.number} gives a range. Ask for its low or its high end."
        return None

    def _one_of_several(self) -> str | None:
        """One row of a column in which others have the question's words just as well."""
        frame, matcher = self.frame, Matcher(self.frame.question)
        used = {printing.item for printing in self.printings}
        if frame.task.across in (Across.MEMBERS, Across.PERIODS) and self.composed:
            return None
        for _, printing, own in self.fits:
            cell, table = printing.item, printing.within
            if own.concept > SURE or not (isinstance(cell, Cell) and isinstance(table, Table)):
                continue

            def match(other: Cell, table: Table = table) -> tuple[frozenset[str], list[bool]]:
                texts = [c.raw for c in table.survey.rows[other.row] if c.value is None]
                found = [matcher(name) for name in (*other.row_path, *texts)]
                is_exact = [not matcher(name).unasked for name in other.row_path]
                return frozenset().union(*(each.covered for each in found)), is_exact

            mine, layout = match(cell), table.survey
            rivals = [
                other
                for other in layout.columns[cell.column]
                if other not in used and other.period == cell.period and other.value != cell.value
                if other.value is not None and other.row not in layout.subtotal_rows
                if match(other) == mine
            ]
            if rivals and mine[0] and cell.row not in layout.subtotal_rows:
                rows = f"{len(rivals) + 1} rows of T{cell.table}"
                return f"{rows} fit the question, and it does not say which."
        return None

    def _part_of_its_scope(self) -> str | None:
        """Under "Upstream", the column "U.S." is not all of it."""
        for subject, printing, own in self.fits:
            cell, table = printing.item, printing.within
            if not (own.unasked_column and isinstance(cell, Cell) and isinstance(table, Table)):
                continue
            if own.missing and own.concept <= SURE:
                continue  # The column may be the measure, by another name.
            *parents, name = cell.column_path
            scope, layout = stems(" ".join(subject.scope)), table.survey
            if scope & stems(" ".join(parents[-1:])) and cell.column not in layout.subtotal_columns:
                alike = (cell.column_path[:-1], cell.period, cell.unit)
                row = layout.rows[cell.row]
                parts = [c for c in row if (c.column_path[:-1], c.period, c.unit) == alike]
                used = {each.item for each in self.printings}
                if not used.issuperset(parts):
                    return f'The nearest figure is only for "{name}", within "{parents[-1]}".'
        return None

    def _unreadable(self) -> str | None:
        """The figure asked for cannot be had, or a sum or a choice passes over such a one."""
        cells = [each.item for each in self.printings if isinstance(each.item, Cell)]
        matcher = Matcher(self.frame.question)
        gathers = any(step.operation in _GATHERING for step in self.trace.steps)
        for cell in cells[:1]:
            table = self.document.tables[cell.table - 1]
            own = len(matcher(" ".join((*cell.row_path, *cell.column_path))).covered)
            is_row, is_column = (
                len({getattr(c, a) for c in cells}) == 1 for a in ("row", "column")
            )
            for other in table.survey.unreadable:
                covered = len(matcher(" ".join((*other.row_path, *other.column_path))).covered)
                is_passed = (is_row and other.row == cell.row) or (
                    is_column and other.column == cell.column
                )
                if covered > own or (gathers and is_passed and covered >= own):
                    name = f"T{other.table}!{other.address}"
                    return f"The figure in {name} cannot be read: {other.unreadable}."
        return None


def quoted(names: Iterable[str]) -> str:
    return " or ".join(f'"{name}"' for name in list(dict.fromkeys(names))[:3])
