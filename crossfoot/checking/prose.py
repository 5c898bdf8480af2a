"""A sentence agrees with itself, and with the tables."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Interval, Printed
from crossfoot.checking.relations import Kind, Relation, Sum, either_sign, ratio
from crossfoot.checking.ties import tie
from crossfoot.checking.wording import Role, Statement, name_of, statement_in
from crossfoot.document.model import Cell, Figure, Sentence
from crossfoot.facts.links import COMMON, may_coincide
from crossfoot.facts.model import Line
from crossfoot.facts.sums import NEAR


def statements(figures: Figures) -> Iterator[Relation]:
    named: dict[tuple[str, ...], list[Line]] = defaultdict(list)
    for line in figures.series:
        named[name_of(line.label)].append(line)
    failed: dict[Printed, list[Sum]] = defaultdict(list)
    for sentence in figures.document.sentences:
        if not sentence.figures:
            continue
        statement = statement_in(sentence, figures.in_sentence(sentence))
        yield from _own_changes(statement)
        lines = named.get(statement.subject, [])[: 4 * COMMON] if statement.subject else []
        found = list(_against_lines(statement, lines, figures)) if lines else []
        yield from (each for each in found if each.holds)
        differing = [each for each in found if not each.holds]
        # Where two periods both differ, the sentence means something else by the name.
        if len(differing) == 1 and _means_the_line(differing[0], sentence, figures):
            failed[differing[0].members[1]] += differing
    for together in failed.values():
        # Several figures for one name and period are each of some segment, and none is wrong.
        if len({each.printed.digits for each in together}) == 1:
            yield from together


def _own_changes(statement: Statement) -> Iterator[Relation]:
    levels, earlier = statement.playing(Role.LEVEL), statement.playing(Role.EARLIER)
    if (
        len(levels) == len(earlier) == 1
        and levels[0].item.unit == earlier[0].item.unit != "percent"
    ):
        yield from _changes(statement, levels[0], earlier[0])


def _changes(statement: Statement, new: Printed, old: Printed) -> Iterator[Relation]:
    changes = statement.playing(Role.CHANGE)
    if new.item.scale != old.item.scale or len({each.item.unit for each in changes}) < len(changes):
        return
    # From a loss to a profit, the loss is often written without its sign.
    across = Interval(
        (abs(new.value) + abs(old.value)) * new.scale, (new.half + old.half) * new.scale
    )
    if any(across.meets(Interval(abs(c.value) * c.scale, c.half * c.scale)) for c in changes):
        return
    for change in changes:
        relation: Relation | None = None
        if change.item.unit == "percent":
            relation = ratio(change, new, old, growth=True)
        elif change.item.unit == new.item.unit:
            relation = Sum(Kind.CHANGE, change, ((1, new), (-1, old)), True, _factor(new, change))
        if relation:
            yield either_sign(relation)


def _against_lines(statement: Statement, lines: list[Line], figures: Figures) -> Iterator[Sum]:
    """A figure fails only where its subject's name stands for one amount in its period."""
    stated = [figure for role, figure in statement.roles if role is not Role.CHANGE]
    periods = [figure.item.period for figure in stated]
    cells = [figures[cell] for line in lines for cell in line.cells if cell.value]
    for figure, period in zip(stated, periods, strict=True):
        ties = [
            tie(figure, cell, _factor(cell, figure)) for cell in cells if _are_alike(figure, cell)
        ]
        timely = [each for each in ties if may_coincide(period, each.members[1].item.period)]
        dated = [each for each in timely if each.members[1].item.period]
        if held := next((each for each in timely if each.holds), None):
            yield held
        elif (
            period
            and dated
            and periods.count(period) == 1
            and (statement.is_whole or figure is not statement.roles[-1][1])
            and not any(each.is_within(1) for each in ties)
            and all(_are_one(each.expected, dated[0].expected) for each in dated)
        ):
            yield replace(
                dated[0], sure=dated[0].miss < 3 * NEAR and not figures.has_rounding(figure)
            )


def _means_the_line(relation: Sum, sentence: Sentence, figures: Figures) -> bool:
    """A sentence's "total deferred revenue" is more than the line "Deferred revenue"."""
    figure, cell = (member.item for member in relation.members)
    assert isinstance(cell, Cell) and isinstance(figure, Figure)
    facts = figures.facts
    if "total" in sentence.text[: figure.start].lower() and len(cell.row_path) > 1:
        return "total" in cell.row_path[-1].lower() or bool(facts.parts(cell))
    said, own = facts.meaning(figure, sentence), facts.meaning(cell)
    known = min(said.probability, own.probability) > 0.5
    return said.forecast < 0.5 and (not known or facts.analysis.same_concept(said, own))


def _are_alike(figure: Printed, cell: Printed) -> bool:
    units = {figure.item.unit, cell.item.unit}
    return len(units - {None}) < 2 and units != {"percent", None}


def _are_one(one: Interval, other: Interval) -> bool:
    return Interval(abs(one.middle), one.half).meets(Interval(abs(other.middle), other.half))


def _factor(source: Printed, target: Printed) -> Fraction:
    return Fraction(source.item.scale or 1) / (target.item.scale or 1)
