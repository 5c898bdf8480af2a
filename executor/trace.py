"""The workings of a run: each step, its operands, and where each operand is printed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from crossfoot.document.model import Cell, Document, Figure, Period, Sentence, Table
from crossfoot.executor.display import Value, decimal_text, display
from crossfoot.executor.schema import OperandDict, PeriodDict, SourceDict, StepDict
from crossfoot.executor.units import Quantity
from crossfoot.grammar.operations import OPERATIONS, Kind
from crossfoot.grammar.printer import operand_text, step_text, to_text
from crossfoot.grammar.syntax import (
    Number,
    Operand,
    Program,
    RangeRef,
    Reference,
    Step,
    StepRef,
    Text,
)

_SHOWN_MEMBERS = 6
CITED_ROWS = 100
"""How many rows of records a step cites and lists. Its `members` has them all."""


@dataclass(frozen=True, slots=True)
class Source:
    """A place in the document: a cell of a table, or a figure of a sentence."""

    reference: Reference
    item: Cell | Figure
    within: Table | Sentence = field(repr=False, compare=False)
    document: Document | None = field(default=None, repr=False, compare=False)

    @property
    def name(self) -> str:
        """``T1!B3`` or ``S4.2``."""
        return operand_text(self.reference)

    @property
    def report(self) -> Document | None:
        """Of several files read as one, its own."""
        return self.document and self.document.report_of(self.within)

    @property
    def heading(self) -> str:
        """The nearest heading above it in the file."""
        return self.within.headings[-1] if self.within.headings else ""

    def to_dict(self) -> SourceDict:
        item, within, document = self.item, self.within, self.report
        span = item.place.span or (within.place.span if isinstance(item, Figure) else None)
        has_fact = item.value is not None and not (isinstance(within, Table) and _is_bare(self))
        fact = document.facts.of(item, within) if document and has_fact else None
        common: SourceDict = {
            "reference": self.name,
            "raw": item.raw,
            "value": json_value(item.value),
            "unit": item.unit,
            "scale": json_value(item.scale),
            "period": _period_dict(item.period),
            "concept": fact.meaning.concept if fact else None,
            "scope": list(fact.members) if fact and fact.meaning.quantity is not None else None,
            "file": (document.name or None) if document else None,
            "sheet": item.place.sheet or within.place.sheet,
            "page": item.place.page or within.place.page,
            "heading": self.heading or None,
            "line": item.place.line or within.place.line,
            "span": list(span) if span else None,
        }
        if isinstance(within, Sentence):
            return {**common, "sentence": within.number, "text": within.text}
        assert isinstance(item, Cell)
        return {
            **common,
            "table": within.number,
            "title": within.title,
            "address": item.address,
            "row_path": list(item.row_path),
            "column_path": list(item.column_path),
        }


@dataclass(frozen=True, slots=True)
class Bound:
    """An operand, with its value and its place."""

    operand: Operand
    """As written. The row of a ``table_*`` step becomes a reference for each of its cells."""
    quantity: Quantity | None
    """None for a set, for text, and for a cell that holds no figure."""
    source: Source | None = None
    candidates: tuple[Source, ...] = ()
    """The places that print a literal, where there are several and so none is its `source`."""
    constant: bool = False
    """A constant, or a literal that plays the part of one, as the 2 of an average does."""
    stated: str = ""
    """A claim or a threshold, as its question wrote it."""
    notes: tuple[str, ...] = ()
    """What binding it left out or took in."""
    members: Sequence["Bound"] | None = field(default=None, repr=False)
    """None unless it is a set."""
    label: str = ""
    """For a member, what tells it from the others of its set."""
    origin: Source | None = field(default=None, repr=False)
    """For a member, the place that gives its row, its column and its period."""
    working: "TracedStep | None" = field(default=None, repr=False, compare=False)
    """How a member was computed, or a figure converted, within a step."""
    shown: str = ""
    """How a converted figure read before."""

    @property
    def name(self) -> str:
        return self.source.name if self.source else self.label or operand_text(self.operand)

    @property
    def missing(self) -> bool:
        item = self.source.item if self.source else None
        return isinstance(item, Cell) and item.missing

    @property
    def blank(self) -> bool:
        return self.missing and not self.value

    @property
    def unreadable(self) -> str:
        """Why the figure that belongs here cannot be had, if it cannot."""
        item = self.source.item if self.source else None
        return item.unreadable if isinstance(item, Cell) else ""

    @property
    def value(self) -> Value:
        if self.quantity is not None:
            return self.quantity.value
        if self.members is not None:
            return list_value(cited(self.members))
        if isinstance(self.operand, Text):
            return self.operand.text
        assert self.source is not None
        return self.source.item.raw

    @property
    def display(self) -> str:
        if self.members is not None:
            return _listed(self.members, _SHOWN_MEMBERS)
        return self.shown or (_display(self.quantity) if self.quantity else str(self.value))

    def to_dict(self) -> OperandDict:
        return {
            "operand": operand_text(self.operand),
            "value": None if self.members is not None else json_value(self.value),
            "source": self.source.name if self.source else None,
            "candidates": [candidate.name for candidate in self.candidates],
        }


@dataclass(frozen=True, slots=True)
class TracedStep:
    index: int
    step: Step
    operands: tuple[Bound, ...]
    value: Value
    quantity: Quantity | None = None
    """None unless `value` is a number."""
    notes: tuple[str, ...] = ()
    picked: tuple[int, ...] = ()
    """For a label, the positions of the `inputs` that it names."""
    members: Sequence[Bound] | None = field(default=None, repr=False)
    """None unless the step gives a set."""
    taken: Sequence[Bound] | None = field(default=None, repr=False)
    """`inputs`, where they are not the operands."""

    @property
    def inputs(self) -> Sequence[Bound]:
        """What the result is made of: the operands, with each set's members in its place."""
        if self.members is not None:
            return self.members
        return self.operands if self.taken is None else self.taken

    @property
    def labels(self) -> tuple[str, ...] | None:
        return None if self.members is None else tuple(each.label for each in cited(self.members))

    @property
    def sources(self) -> list[Source]:
        """The places that it names. Of a range that it narrows down, only those that are left."""
        operation = OPERATIONS[self.operation]
        narrows = operation.takes is operation.gives is Kind.SET and "_by" not in operation.name
        used: list[Bound] = []
        for position, bound in enumerate(self.operands):
            if not isinstance(bound.operand, RangeRef):
                used.append(bound)
            else:
                used += cited((self.members if narrows and not position else bound.members) or ())
        return [bound.source for bound in used if bound.source and not bound.blank]

    @property
    def operation(self) -> str:
        return self.step.operation

    @property
    def unit(self) -> str | None:
        units = {quantity.unit for quantity in self._quantities} - {None}
        return units.pop() if len(units) == 1 else None

    @property
    def scale(self) -> Fraction | None:
        return next((each.scale for each in self._quantities if each.scale is not None), None)

    @property
    def _quantities(self) -> list[Quantity]:
        found = [self.quantity, *(member.quantity for member in cited(self.members or ()))]
        return [quantity for quantity in found if quantity]

    @property
    def display(self) -> str:
        """A long set is cut short."""
        if self.members is not None:
            return _listed(self.members, _SHOWN_MEMBERS)
        if self._is_a_year:
            return str(self.value)
        return _display(self.quantity) if self.quantity else display(self.value)

    @property
    def _is_a_year(self) -> bool:
        """Whether it only picks out a bare figure such as 2010, which takes no comma."""
        picks = self.operation in ("lookup", "only", "min", "max") and not (self.unit or self.scale)
        written = (source.item.raw for source in self.sources)
        return picks and self.value in range(1800, 2101) and str(self.value) in written

    @property
    def text(self) -> str:
        """The step with values in place of references: ``subtract(946, 811)``."""
        dated = OPERATIONS[self.operation].then is Kind.PERIOD
        return step_text(self.step, None if dated else _literals(self.operands))

    def to_dict(self) -> StepDict:
        return {
            "step": self.index,
            "operation": self.operation,
            "operands": [operand.to_dict() for operand in self.operands],
            "result": json_value(self.value),
            "labels": json_value(self.labels),
            "members": None if self.members is None else len(self.members),
            "unit": self.unit,
            "scale": json_value(self.scale),
            "display": self.display,
            "notes": list(self.notes),
        }


@dataclass(frozen=True, slots=True)
class Trace:
    """A finished run. Its value, unit, scale and display are those of its last step."""

    program: Program
    steps: tuple[TracedStep, ...]
    document: Document | None = field(default=None, repr=False)

    @property
    def value(self) -> Value:
        return self.steps[-1].value

    @property
    def unit(self) -> str | None:
        return self.steps[-1].unit

    @property
    def scale(self) -> Fraction | None:
        return self.steps[-1].scale

    @property
    def display(self) -> str:
        last = self.steps[-1]
        return last.display if last.members is None else _listed(last.members, len(last.members))

    @property
    def labels(self) -> tuple[str, ...] | None:
        """For a list, the name of each member."""
        return self.steps[-1].labels

    @property
    def notes(self) -> tuple[str, ...]:
        return tuple(f"Step #{step.index}: {note}" for step in self.steps for note in step.notes)

    @property
    def sources(self) -> tuple[Source, ...]:
        """Each place used, once, in the order of first use."""
        used = (source for step in self.steps for source in self.sources_of(step))
        return tuple({source.reference: source for source in used}.values())

    def sources_of(self, step: TracedStep) -> list[Source]:
        """Rows of records are cited by the step that uses them, not by each that narrows them."""
        if not isinstance(step.members, tuple | None):
            return []
        given = [b.members for b in step.operands if not isinstance(b.members, tuple | None)]
        if not given:
            return step.sources
        members: Sequence[Bound] = given[0] or ()
        is_narrowed = step.members is not None and not step.operation.endswith("_by")
        if is_narrowed or step.operation == "only":
            members = step.inputs
        parts = (
            p
            for each in cited(members)
            for p in (each.working.operands if each.working else (each,))
        )
        return [found for each in parts if not each.blank and (found := each.source or each.origin)]

    @property
    def text(self) -> str:
        """The program with values: ``subtract(946, 811), divide(#0, 811)``."""
        return ", ".join(step.text for step in self.steps)

    @property
    def reference_text(self) -> str:
        """The program with places, bound literals included: ``subtract(T1!B3, T1!C3), ...``."""
        return to_text(self.bound_program)

    @property
    def bound_program(self) -> Program:
        """The program with a reference for each literal whose place prints that very value."""
        return Program(tuple(_with_references(step) for step in self.steps))

    def needed_steps(self) -> tuple[TracedStep, ...]:
        """The steps that the result depends on, in order."""
        needed = {len(self.steps) - 1}
        for step in reversed(self.steps):
            if step.index in needed:
                needed.update(o.index for o in step.step.operands if isinstance(o, StepRef))
        return tuple(step for step in self.steps if step.index in needed)

    def with_unit(self, unit: str | None) -> "Trace":
        """The same number in another unit. With None, 150% is shown as the ratio 1.5."""
        last = self.steps[-1]
        if last.quantity is None:
            return self
        last = replace(last, quantity=replace(last.quantity, unit=unit))
        return replace(self, steps=(*self.steps[:-1], last))


def _is_bare(source: Source) -> bool:
    """A cell that was made from records to be cited, and is none of its table's own."""
    item, table = source.item, source.within
    assert isinstance(item, Cell) and isinstance(table, Table)
    return table.store is not None and item not in table.survey.rows.get(item.row, ())


def json_value(value: Value | None) -> Any:
    if isinstance(value, Fraction):
        return value.numerator if value.denominator == 1 else float(value)
    return [json_value(each) for each in value] if isinstance(value, tuple) else value


def cited(members: Sequence[Bound]) -> Sequence[Bound]:
    """Rows of records are no tuple, since a member is made only when it is looked at."""
    return members if isinstance(members, tuple) else members[:CITED_ROWS]


def spread(operands: Iterable[Bound]) -> list[Bound]:
    """The operands, with each set's members in its place."""
    return [m for bound in operands for m in ((bound,) if bound.members is None else bound.members)]


def list_value(members: Sequence[Bound]) -> tuple[Fraction, ...] | tuple[str, ...]:
    """Numbers if every member has one, and otherwise each as text."""
    numbers = tuple(member.quantity.value for member in members if member.quantity)
    return numbers if len(numbers) == len(members) else tuple(each.display for each in members)


def _listed(members: Sequence[Bound], limit: int) -> str:
    texts = [
        each.display
        if each.display == each.label or not (each.quantity or each.missing)
        else f"{each.label}: {each.display or 'blank'}"
        for each in members[:limit]
    ]
    more = [f"and {len(members) - limit:,} more"] * (len(members) > limit)
    return "; ".join(texts + more) or "none"


def _display(quantity: Quantity) -> str:
    # Millions over thousands of shares is 0.15 thousand a share, which people call $150.
    if quantity.each and quantity.scale and abs(quantity.value * quantity.scale) < 10**6:
        return display(quantity.value * quantity.scale, quantity.unit)
    return display(quantity.value, quantity.unit, quantity.scale)


def _literals(operands: tuple[Bound, ...]) -> dict[Operand, Number]:
    return {
        bound.operand: _literal(bound.quantity)
        for bound in operands
        if isinstance(bound.operand, Reference) and bound.quantity is not None
    }


def _literal(quantity: Quantity) -> Number:
    if quantity.unit == "percent" and quantity.scale in (None, 1):
        return Number(f"{decimal_text(quantity.value * 100)}%")
    return Number(decimal_text(quantity.value))


def _with_references(traced: TracedStep) -> Step:
    places = {
        bound.operand: bound.source.reference
        for bound in traced.operands
        if bound.source and bound.source.item.value == bound.value
    }
    return Step(traced.operation, tuple(places.get(each, each) for each in traced.step.operands))


def _period_dict(period: Period | None) -> PeriodDict | None:
    if period is None:
        return None
    return {
        "year": period.year,
        "end": period.end.isoformat() if period.end else None,
        "months": period.months,
        "quarter": period.quarter,
        "fiscal_year": period.fiscal_year,
    }
