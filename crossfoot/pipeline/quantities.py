"""The series for what a question names: a line, a formula, or a whole less some of its parts.

Each function gives the likeliest few, since a phrase may link to more than one line.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crossfoot.document.model import Cell, Document, Table
from crossfoot.executor.terms import Term, node, value_of
from crossfoot.facts.model import Printing
from crossfoot.pipeline.exclusions import is_printed_without, without
from crossfoot.pipeline.lines import agreement, printing_of, series_of
from crossfoot.pipeline.linking import Linker
from crossfoot.pipeline.records.nature import ADDING
from crossfoot.pipeline.series import Link, Series, combined, shifted, total_of
from crossfoot.pipeline.wording import fit
from crossfoot.question.expressions import Apply, Expression, Slot, slots
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.glossary import DEEPEST, Formula, phrase_key
from crossfoot.question.task import Across, Join, Task
from crossfoot.question.words import resembles, stems, words

MOST_SERIES = 4
A_SECTION = "a section, added up"


def likeliest(options: Sequence[Sequence[Series]]) -> Iterator[list[Series]]:
    """The best of each operand, and then that with one operand's next best in its place."""
    if all(options):
        best = [each[0] for each in options]
        swaps = [(other, n) for n, each in enumerate(options) for other in each[1:]]
        swaps.sort(key=lambda swap: -swap[0].probability)
        yield best
        yield from ([*best[:n], other, *best[n + 1 :]] for other, n in swaps[: MOST_SERIES - 1])


class Quantities:
    def __init__(
        self, document: Document, frame: Frame, linker: Linker, *, excluding: bool = True
    ) -> None:
        self._excluding = (
            excluding and bool(frame.excluded) and frame.task.across is not Across.MEMBERS
        )
        self._document, self._frame, self._linker = document, frame, linker
        self._glossary = frame.question.glossary

    def formula(self, subject: Subject) -> tuple[Formula, Subject] | None:
        """The one that a subject names, and the subject with any other words as its scope."""
        glossary = self._glossary
        for scope in (subject.scope, ()):
            for name in (subject.text, subject.name)[bool(scope) :][:1]:
                if named := glossary.formula(name):
                    return named, replace(subject, name=name, scope=scope)
        if glossary.concept(subject.name):
            return None
        if named := glossary.formulas.get(subject.sense or ""):
            return named, subject
        for term in () if subject.sense else glossary.find(words(subject.name)):
            rest = f"{subject.name[: term.start]} {subject.name[term.end :]}".strip()
            if term.formula and term.formula.divides and stems(rest):
                inner = Subject(subject.name[term.start : term.end], subject.scope)
                return term.formula, inner.within(rest)
        return None

    def of(self, subject: Subject, *, cost: bool = False, depth: int = 0) -> list[Series]:
        found = self.formula(subject) if depth < DEEPEST else None
        if not found:
            own = [*self._printed_without(subject), *self._linker.links(self.known(subject))]
            return [*self._section(own[:1], cost), *self._lines(own, cost)]
        formula, subject = found
        computed = self._computed(formula, subject.scope, depth + 1)
        links = self._linker.links(self.known(subject))
        printed = [link for link in links if self._prints(link, formula)]
        if not (printed or computed or formula.divides):
            return [each.marked("unnamed") for each in self._lines(links, cost)]
        lines = self._lines(printed, cost)
        merged = [
            _exactly(line, computed[0], formula, self._document, self._frame.task)
            for line in lines
            if computed
        ]
        rivals = [each.marked("printed otherwise") for each in computed] if lines else computed
        return [*(merged or lines), *rivals]

    def defined(
        self, expression: Expression, scope: tuple[str, ...], depth: int = 0
    ) -> list[Series]:
        """Every term must be found: a formula is complete, or it is declined."""
        leaves = list(dict.fromkeys(_leaves(expression)))
        options = []
        for slot, cost in leaves:
            found = self.of(Subject(slot.name, scope, slot.senses), cost=cost, depth=depth)
            found = [each for each in found if all(map(self._is_proven, each.links))]
            options.append([shifted(each, slot.way) for each in found])
            if not found:
                return []
        worked = (
            _worked(expression, dict(zip(leaves, c, strict=True))) for c in likeliest(options)
        )
        return [each for each in worked if isinstance(each, Series) and each.terms]

    def _is_proven(self, link: Link) -> bool:
        """A formula's term is taken on its concept or its words, never for being the nearest."""
        own = fit(self._document, self._frame, link.subject, link.printing)
        return not own.strays and (own.concept > SURE or not own.missing)

    def known(self, subject: Subject) -> Subject:
        """What the glossary says of a name goes before what the frame's network guessed."""
        concept = self._glossary.concept(subject.name)
        return replace(subject, senses={concept: 1.0}) if concept else subject

    def _printed_without(self, subject: Subject) -> list[Link]:
        """The report may have a line for all but the part: "Non-U.S."."""
        name = " ".join(each.name for each in self._frame.excluded)
        links = (
            self._linker.links(self.known(subject).within(f"non-{name}")) if self._excluding else ()
        )
        return [link for link in links[:1] if is_printed_without(link.printing, name)]

    def _section(self, links: Sequence[Link], cost: bool) -> Iterator[Series]:
        """The rows under a heading that is named, added up, where the table has no total."""
        document, frame = self._document, self._frame
        for link in links:
            cell, said = link.printing.item, stems(link.subject.text)
            is_whole = link.subject.text in (base.text for base in frame.bases)
            is_whole = is_whole and frame.task.join is Join.SHARE
            if not (isinstance(cell, Cell) and (is_whole or frame.question.stems & ADDING)):
                continue
            rows, heading = document.facts.siblings(cell), stems(" ".join(cell.row_path[-2:-1]))
            is_named = heading and all(resembles(stem, said) for stem in heading)
            if not (is_named and cell in rows and len(rows) > 1) or document.facts.whole(cell):
                continue
            table = document.tables[cell.table - 1]
            totals = (table.survey.rows[row][0].row_path for row in table.survey.subtotal_rows)
            has_total = any(path[:-1] == cell.row_path[:-1] for path in totals)
            adds_up = all(row.value is not None and row.unit != "percent" for row in rows)
            if adds_up and not has_total and not any(stems(r.row_path[-1]) & said for r in rows):
                each = [replace(link, printing=printing_of(document, row)) for row in rows]
                yield total_of(self._lines(each, cost)).marked(A_SECTION)

    def _lines(self, links: Sequence[Link], cost: bool) -> list[Series]:
        document, frame = self._document, self._frame
        lines = [series_of(document, frame, link, cost=cost) for link in links]
        if self._excluding:
            return [without(line, document, frame, self._linker) for line in lines]
        return lines

    def _computed(self, formula: Formula, scope: tuple[str, ...], depth: int) -> list[Series]:
        facts = self._document.facts
        if any(chance > SURE for c in formula.unless for _, chance in facts.lines_for(c)[:1]):
            return []
        if parts := [] if scope else self._parts(formula):
            whole = total_of(self._lines(parts, cost=True)).marked("formula")
            note = f"{_titled(formula)} is the sum of {len(parts)} lines of the statement."
            return [replace(whole, notes=(note,) if len(parts) > 1 else ())]
        found = []
        for recipe in formula.recipes:
            note = f"{_titled(formula)} was computed as {recipe.expression}."
            for series in self.defined(recipe.expression, scope, depth):
                if formula.unit == "days":  # out of 365, which is right only for a year's flows
                    terms = {
                        p: t for p, t in series.terms.items() if not p or p.months in (None, 12)
                    }
                    series = replace(series, terms=terms)
                noted = replace(series, notes=(note, *series.notes), unit=formula.unit)
                found.append(noted.marked("formula"))
            if found and found[0].probability > SURE:
                break
        return sorted(found, key=lambda each: -each.probability)[:MOST_SERIES]

    def _parts(self, formula: Formula) -> list[Link]:
        """Every line of the concepts' own statement that has one of them, totals aside."""
        facts = self._document.facts
        home = facts.concepts.homes.get(formula.parts[0]) if formula.parts else None
        tables = [table for table in self._document.tables if facts.kind(table).kind == home]
        found: dict[Table, dict[int, Link]] = {table: {} for table in tables}
        for line in facts.lines if tables else ():
            meaning = facts.meaning(line)
            chance = min(sum(meaning.concepts.get(concept, 0.0) for concept in formula.parts), 1.0)
            if line.table in found and chance > SURE and line.cells[0].unit != "percent":
                subject = Subject(line.label, senses={meaning.concept or "": 1.0})
                link = Link(subject, printing_of(self._document, line.cells[0]), chance)
                found[line.table].setdefault(line.cells[0].row, link)
        rows = next(filter(None, found.values()), {})
        wholes = {row: facts.whole(_cell(link.printing)) for row, link in rows.items()}
        return [link for row, link in rows.items() if not (w := wholes[row]) or w.row not in rows]

    def _prints(self, link: Link, formula: Formula) -> bool:
        """Whether a line is the formula itself. Some call gross profit "gross margin"."""
        document, item, glossary = self._document, link.printing.item, self._glossary
        is_amount = (item.scale or 1) > 1 or (item.unit or "").isupper()
        if formula.divides and is_amount and "per share" not in formula.name:
            return False
        if not formula.divides and item.unit == "percent":
            return False
        if agreement(document, link.subject, link.printing) > SURE and not formula.parts:
            return True
        if not isinstance(item, Cell):
            terms = glossary.find(words(getattr(link.printing.within, "text", "")))
            return any(term.formula is formula for term in terms)
        names = {phrase_key(name) for name in glossary.synonyms(formula.name)}
        return any(
            glossary.formula(name) is formula or (not formula.divides and phrase_key(name) in names)
            for name in (*item.row_path[-2:], *item.column_path)
        )


def _exactly(
    printed: Series, computed: Series, formula: Formula, document: Document, task: Task
) -> Series:
    """The report's own figure stands, unless it is too rough a rounding of the computed ratio.

    Any rounding is too rough to work on further.
    """
    is_fine = "." in printed.links[0].printing.item.raw and not (
        task.move or task.across or task.join
    )
    for period, term in printed.terms.items():
        if other := computed.at(period):
            if formula.divides and _rounds_to(other, term, document):
                return (printed if is_fine else computed).marked("printed alike")
            if formula.parts and value_of(other, document) != value_of(term, document):
                return printed.marked("printed", "computed otherwise")
    return printed.marked("printed")


def _rounds_to(exact: Term, printed: Term, document: Document) -> bool:
    try:
        value, shown = value_of(exact, document), value_of(printed, document)
    except ZeroDivisionError:
        return False
    return any(
        round(value * unit, n) == shown for unit in (1, 100) for n in range(5) if n or unit > 1
    )


def _leaves(expression: Expression) -> Iterator[tuple[Slot, bool]]:
    """Each slot, and whether it stands as a cost, which a formula writes as ``abs({term})``."""
    if cost := _cost(expression):
        yield cost, True
    elif isinstance(expression, Apply):
        for operand in expression.operands:
            yield from _leaves(operand)
    else:
        yield from ((slot, False) for slot in slots(expression))


def _cost(expression: Expression) -> Slot | None:
    match expression:
        case Apply("abs", (Slot() as slot,)):
            return slot
    return None


def _worked(expression: Expression, chosen: dict[tuple[Slot, bool], Series]) -> Series | Term:
    if cost := _cost(expression):
        return chosen[cost, True]
    if isinstance(expression, Slot):
        return chosen[expression, False]
    if not isinstance(expression, Apply):
        return expression
    operands = [_worked(operand, chosen) for operand in expression.operands]
    if any(isinstance(each, Series) for each in operands):
        return combined(expression.operation, operands)
    return node(expression.operation, *operands)  # type: ignore[arg-type]


def _cell(printing: Printing) -> Cell:
    assert isinstance(printing.item, Cell)
    return printing.item


def _titled(formula: Formula) -> str:
    return formula.name[0].upper() + formula.name[1:]
