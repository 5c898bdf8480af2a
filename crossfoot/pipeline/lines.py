"""The series that a figure belongs to, cited from the statement and with its natural sign."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from crossfoot.document.model import Cell, Document, Figure, Period, Sentence, Table
from crossfoot.executor.terms import Term, node, reference
from crossfoot.facts.model import Line, Meaning, Printing, Quantity, TableKind
from crossfoot.facts.signs import is_spending
from crossfoot.grammar.syntax import Constant, Reference, TextRef
from crossfoot.pipeline.series import Link, Series, with_derived
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.glossary import load_glossary
from crossfoot.question.task import Manner
from crossfoot.question.words import stems

_BELOW_ZERO = stems("loss deficit benefit used")
_FLOWS = (TableKind.INCOME, TableKind.CASH_FLOWS)


def place_of(printing: Printing) -> Reference:
    if isinstance(printing.item, Cell):
        return reference(printing.item)
    assert isinstance(printing.within, Sentence)
    return TextRef(printing.within.number, printing.within.figures.index(printing.item) + 1)


def printing_of(
    document: Document, item: Cell | Figure, within: Sentence | None = None
) -> Printing:
    around: Table | Sentence = within or document.tables[getattr(item, "table", 1) - 1]
    return Printing(item, around, document.facts.meaning(item, around).sign)


def agreement(document: Document, subject: Subject, printing: Printing) -> float:
    """The probability that the words and the figure have one concept.

    Where the tagger is silent, as on a home-made table, the glossary may know the label.
    """
    facts, item = document.facts, printing.item
    meaning = facts.meaning(item, printing.within)
    if subject.senses and not meaning.concept and isinstance(item, Cell):
        named = map(load_glossary().concept, (*item.row_path[-1:], *item.column_path[-1:]))
        meaning = replace(
            meaning, concepts=dict.fromkeys(filter(None, named), 1.0) or meaning.concepts
        )
    return min(sum(p * facts.chance(meaning, name) for name, p in subject.senses.items()), 1.0)


def series_of(document: Document, frame: Frame, link: Link, *, cost: bool = False) -> Series:
    """As a `cost`, a line of unknown meaning that is mostly printed negative is turned round."""
    facts, own = document.facts, link.printing
    meaning = facts.meaning(own.item, own.within)
    natural = _is_natural(document, link, meaning)
    printings = list(_printings(document, frame, own, natural))
    balance = sum(1 if each.item.value > 0 else -1 for each in printings if each.item.value)
    is_cost = cost or frame.task.manner is Manner.SPENT or _is_a_cost(link, meaning)
    turned = is_cost and balance < 0
    if is_cost and all((each.item.value or 0) * each.sign <= 0 for each in printings):
        natural = False  # No cost is negative in every period, whatever its sign was taken for.
    terms: dict[Period | None, Term] = {}
    series = Series(terms, (link,))
    for printing in printings:
        if series.at(printing.item.period) is None:
            terms[printing.item.period] = _signed(
                printing, printing.sign < 0 if natural else turned
            )
    is_flow = _is_flow(document, link, meaning)
    return with_derived(series, facts.calendar) if is_flow else series


def _is_a_cost(link: Link, meaning: Meaning) -> bool:
    """By what it is, or else by what it was asked for as."""
    concept = meaning.concept or link.subject.sense or ""
    return is_spending(concept) and not concept.startswith("Other")


def _is_natural(document: Document, link: Link, meaning: Meaning) -> bool:
    """A net loss of 1,832 is -1,832 of net income, but 1,832 to one who asks for the net loss."""
    item = link.printing.item
    if not meaning.concept or agreement(document, link.subject, link.printing) <= SURE:
        return False
    # A movement in working capital is printed as its effect on cash, and tagged as its opposite.
    if (meaning.concept or "").startswith("IncreaseDecreaseIn"):
        return False
    if meaning.sign > 0 or (item.value or 0) < 0 or not isinstance(item, Cell):
        return True
    asked = stems(link.subject.name)
    return not (asked & _BELOW_ZERO and asked <= stems(" ".join(item.row_path[-1:])))


def _is_flow(document: Document, link: Link, meaning: Meaning) -> bool:
    """Whether its periods add up. Where nothing shows that they do, they are not added."""
    facts, item = document.facts, link.printing.item
    if item.unit in ("percent", "points") or meaning.quantity not in (None, Quantity.MONEY):
        return False
    if meaning.quantity and meaning.balance != 0.5:
        return meaning.balance < 0.5
    sense = link.subject.sense or ""
    if "Share" in sense and sense != "ShareBasedCompensation":
        return False
    totals = (facts.whole(item, across=way) for way in (True, False) if isinstance(item, Cell))
    over_time = any(whole and whole.period != item.period for whole in totals)
    return over_time or facts.concepts.homes.get(sense) in _FLOWS


def _printings(
    document: Document, frame: Frame, own: Printing, natural: bool
) -> Iterator[Printing]:
    """Its line's, and then for further periods those of the same series elsewhere."""
    facts = document.facts
    if isinstance(own.item, Figure):
        assert isinstance(own.within, Sentence)
        alike = [figure for figure in own.within.figures if figure.unit == own.item.unit]
        one_each = len({figure.period for figure in alike}) == len(alike)
        figures = [own.item, *(figure for figure in alike if one_each and figure.period)]
        yield from (Printing(figure, own.within, own.sign) for figure in figures)
        return
    line = facts.line(own.item)
    cells: Sequence[Cell] = line.cells if line else [own.item]
    yield from (_cited(document, frame, printing_of(document, cell), natural) for cell in cells)
    values = {cell.value for cell in cells if cell.value}
    for twin in facts.twins(line) if line else ():
        if natural or values & {cell.value for cell in twin.cells}:
            yield from (printing_of(document, cell) for cell in twin.cells if cell.period)
    for other in _continuations(document, line) if line else ():
        yield from (printing_of(document, cell) for cell in other.cells)
    for sequel in facts.sequels(line) if line else ():
        # Taken as it is printed, a line can only run on where it keeps its way with signs.
        if natural or facts.meaning(sequel).sign == facts.meaning(line or sequel).sign:
            yield from (printing_of(document, cell) for cell in sequel.cells if cell.period)


def _continuations(document: Document, line: Line) -> Iterator[Line]:
    """The same line for other periods, as where a quarter and a half have a statement each."""
    facts, periods = document.facts, {cell.period for cell in line.cells}
    meaning = facts.meaning(line)
    for other, chance in facts.lines_for(meaning.concept) if meaning.concept else ():
        is_alike = other.label == line.label and facts.meaning(other).sign == meaning.sign
        is_tagged = meaning.tagged and facts.meaning(other).tagged
        is_beside = line.table.title != "" and other.table.title == line.table.title
        is_alike = is_alike and (is_tagged or is_beside)
        is_new = all(cell.period and cell.period not in periods for cell in other.cells)
        if is_alike and is_new and min(chance, meaning.company_wide) > SURE:
            yield other


def _cited(document: Document, frame: Frame, own: Printing, natural: bool) -> Printing:
    """In the statement that the question names, or else in the first that prints it."""
    facts = document.facts
    alike = [
        each
        for each in facts.of(own.item, own.within).printings
        if isinstance(each.within, Table) and facts.kind(each.within).kind.is_statement
        if each.item.value == own.item.value or (natural and each.amount == own.amount)
        if each.item.period and own.item.period and each.item.period.year == own.item.period.year
    ]
    kinds = [facts.kind(each.within).kind for each in alike if isinstance(each.within, Table)]
    named = [each for each, kind in zip(alike, kinds, strict=True) if kind in frame.statements]
    return next(iter(named or alike), own)


def _signed(printing: Printing, turned: bool) -> Term:
    place, value = place_of(printing), printing.item.value
    if not (turned and value):
        return place
    return node("abs", place) if value < 0 else node("multiply", place, Constant("m1"))


def is_outflow(document: Document, item: Cell | Figure) -> bool:
    """Whether it is printed negative only because it is taken from something else."""
    if not isinstance(item, Cell):
        return False
    facts, whole = document.facts, document.facts.whole(item)
    meaning, line = facts.meaning(item), facts.line(item)
    if meaning.concept:
        return meaning.sign < 0 or is_spending(meaning.concept)
    is_always = line is not None and all((cell.value or 0) <= 0 for cell in line.cells)
    is_a_total = item.row in document.tables[item.table - 1].survey.subtotal_rows
    return is_always and whole is not None and not is_a_total
