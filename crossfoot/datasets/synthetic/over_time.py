"""Questions about one line: a figure, and how it moved."""

import re
from calendar import monthrange
from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from crossfoot.datasets.synthetic import calculations
from crossfoot.datasets.synthetic.asker import Asker, Draft, Slots, require
from crossfoot.datasets.synthetic.calculations import ONE, clear_winner, over
from crossfoot.datasets.synthetic.lines import Fact, Line, duration
from crossfoot.datasets.synthetic.times import Clock, monthly
from crossfoot.document.model import Period
from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant, Reference

_COUNTED = re.compile(r"(?:employees|shares|stores|units|customers|subscribers|options)$", re.I)
_EARNED = re.compile(r"(?:revenues?|sales|income|profit|earnings|fees)$(?<!of sales)", re.I)
_HELD = re.compile(
    r"^(?:total )?(?:cash and|inventor|goodwill|[\w -]*debt$)|(?:able|assets)$", re.I
)
_PAYING = re.compile(
    r"^(?:cash paid|payments?) (?:for|of) (?!acquisition)| (?:paid|spending)$"
    r"|(?:(?<=ment)|(?<=tion)|(?<=[sz]ing)|(?<=ting)(?<!operating)|(?<=rent)) (?:expense|cost)s?$",
    re.IGNORECASE,
)


def lookup(asker: Asker) -> Draft:
    return look_up(asker, asker.line())


def prose_lookup(asker: Asker) -> Draft:
    require(asker.page.prose, "no figure in prose")
    return look_up(asker, asker.rng.choice(asker.page.prose))


def look_up(asker: Asker, line: Line) -> Draft:
    fact, frames = asker.fact(line), "lookup"
    require(fact.value or asker.rng.random() < 0.3, "a nil figure")
    if line.positive and line.amount and not asker.terse and asker.rng.random() < 0.3:
        if _COUNTED.search(line.head):
            frames = "lookup" if fact.unit == "USD" else "count_lookup"
        elif not line.outflow:
            frames = "earned" if _EARNED.search(line.head) else frames
            frames = "held" if _HELD.search(line.head) else frames
    term = node("lookup", asker.use(line, fact.period))
    return asker.ask(frames, term, x=asker.name(line, [fact]), **asker.when(line, fact.period))


def spent(asker: Asker) -> Draft:
    line = asker.line(lambda line: line.outflow and (line.positive or line.negative))
    fact = asker.fact(line)
    term = node("abs" if line.negative else "lookup", asker.use(line, fact.period))
    x = bought(asker.name(line, [fact]))
    return asker.ask("spent", term, x=x, **asker.when(line, fact.period))


def bought(name: str) -> str:
    """What the money went on: "interest" for "cash paid for interest"."""
    return _PAYING.sub("", name)


def _moved(asker: Asker, line: Line) -> tuple[Fact, Fact, Slots]:
    old, new = asker.pair(line)
    require(old.value or new.value, "a nil figure")
    asker.use(line, old.period)
    asker.use(line, new.period)
    return old, new, {"x": asker.name(line, [old, new]), **asker.span(line, old, new)}


def change(asker: Asker) -> Draft:
    line = asker.series()
    old, new, slots = _moved(asker, line)
    term = node("subtract", new.reference, old.reference)
    if line.percent:
        return asker.ask("points", term, **slots)
    if asker.terse or asker.rng.random() < 0.55 or old.value == new.value:
        return asker.ask("change", term, **slots)
    if line.outflow and line.negative and new.value < old.value:
        sizes = node("abs", new.reference), node("abs", old.reference)
        return asker.ask("spent_more", node("subtract", *sizes), **slots)
    require(line.positive, "a direction is unclear below zero")
    if new.value < old.value:
        return asker.ask("fall", node("subtract", old.reference, new.reference), **slots)
    return asker.ask("spent_more" if line.outflow else "rise", term, **slots)


def grows(line: Line) -> bool:
    """Whether a growth rate of the line means anything."""
    return not line.percent and (line.positive or (line.negative and line.outflow))


def growth(asker: Asker) -> Draft:
    line = asker.series(lambda line: grows(line) or (line.negative and not line.percent))
    old, new, slots = _moved(asker, line)
    term = calculations.growth(old.reference, new.reference)
    yearly = old.period and new.period and Clock.a_year_apart(old.period, new.period)
    if yearly and asker.rng.random() < (0.4 if asker.terse else 0.1):
        return asker.ask("yoy", term, **slots, **asker.when(line, new.period))
    sequential = old.period and new.period and Clock.a_quarter_apart(old.period, new.period)
    if sequential and asker.rng.random() < 0.3:
        return asker.ask("qoq", term, **slots, **asker.when(line, new.period))
    fell = abs(new.value) < abs(old.value) and asker.rng.random() < 0.6
    rise = asker.choose("[fall|decline|decrease|drop]" if fell else "[increase|grow|grow|rise]")
    increase = asker.choose("[decrease|decline]" if fell else "increase")
    return asker.ask("growth", term, rise=rise, increase=increase, **slots)


def years(asker: Asker, line: Line, least: int) -> list[Fact]:
    """Facts for consecutive full years."""
    facts = asker.run(line, least)
    dates = periods_of(facts)
    steady = all(Clock.a_year_apart(*pair) for pair in pairwise(dates))
    require(steady and duration(dates[0]) == 12, "not consecutive years")
    return facts


def periods_of(facts: Sequence[Fact]) -> list[Period]:
    return [fact.period for fact in facts if fact.period]


def uses(asker: Asker, line: Line, facts: Sequence[Fact]) -> list[Reference]:
    return [asker.use(line, fact.period) for fact in facts]


def cagr(asker: Asker) -> Draft:
    line = asker.series(lambda line: len(line.facts) > 2 and line.positive and not line.percent)
    facts = years(asker, line, 3)[-asker.rng.choice((3, 4, 5, 6, 11)) :]
    old, new, count = facts[0], facts[-1], str(len(facts) - 1)
    first, last = uses(asker, line, [old, new])
    power = node("exp", node("divide", last, first), node("divide", ONE, Constant(count)))
    slots = {"x": asker.name(line, [old, new]), "years": count, **asker.span(line, old, new)}
    return asker.ask("cagr", node("subtract", power, ONE), **slots)


def projection(asker: Asker) -> Draft:
    line = asker.series(lambda line: line.positive and not line.percent)
    old, new = facts = years(asker, line, 2)[-2:]
    first, last = uses(asker, line, facts)
    before, after = (period.fiscal_year or period.year for period in periods_of(facts))
    require(all(p.year <= after for p in asker.page.periods(line)), "the next year is printed")
    term = node("multiply", node("add", ONE, calculations.growth(first, last)), last)
    dates = {"a": str(before), "b": str(after), "c": str(after + 1)}
    return asker.ask("projection", term, x=asker.name(line, [old, new]), **dates)


def multiple(asker: Asker) -> Draft:
    old, new, slots = _moved(asker, asker.series(lambda line: line.positive and line.amount))
    return asker.ask("multiple", node("divide", new.reference, old.reference), **slots)


def remainder(asker: Asker) -> Draft:
    """The part of the year before the quarter: the year to date less the quarter."""
    require(asker.page.source.year_end, "not a quarterly report")
    line = asker.line(lambda line: line.amount and duration(line.facts[-1].period) in (3, 6, 9))
    alike = [
        (other, fact)
        for other in asker.page.called(line.head)
        if (other.qualifiers, asker.page.segment(other))
        == (line.qualifiers, asker.page.segment(line))
        for fact in other.facts
        if fact.period and fact.period.end
    ]
    end = getattr(asker.fact(line).period, "end", None)
    by_months = {duration(f.period): (o, f) for o, f in alike if f.period and f.period.end == end}
    require(len(by_months) == 2 and 3 in by_months and 12 not in by_months, "no year to date")
    (short_line, short), (long_line, long) = (by_months[months] for months in sorted(by_months))
    places = asker.use(long_line, long.period), asker.use(short_line, short.period)
    x, clock = asker.name(line, [short if line is short_line else long]), asker.clock(line)
    assert long.period and end
    if asker.rng.random() < 0.2 and line.positive:
        a, b = clock.when(long.period)[1], clock.when(short.period)[1]
        return asker.ask("quarter_share", node("divide", *reversed(places)), x=x, a=a, b=b)
    year, month = divmod(end.year * 12 + end.month - 4, 12)
    earlier = date(year, month + 1, monthrange(year, month + 1)[1])
    period = Period(year, earlier, duration(long.period) - 3)
    preposition, name = clock.part_of_year(period)
    return asker.ask(
        "remainder", node("subtract", *places), x=x, when=f"{preposition} {name}", p=name
    )


def _stretch(asker: Asker, line: Line, least: int = 2) -> tuple[list[Fact], Slots]:
    """Some consecutive periods of a line, named."""
    facts = asker.run(line, least)
    clock = asker.clock(line)
    year = periods_of(facts)[asker.rng.randrange(len(facts))].year
    within = [fact for fact in facts if fact.period and fact.period.year == year]
    if len(within) > 3 and clock.whole_year(periods_of(within)) and asker.rng.random() < 0.6:
        facts = within
    elif len(facts) > 12 or asker.rng.random() < 0.45:
        size = asker.rng.randint(least, min(len(facts), 8))
        start = asker.rng.choice((len(facts) - size, asker.rng.randint(0, len(facts) - size)))
        facts = facts[start : start + size]
    dates = periods_of(facts)
    return facts, {"x": asker.name(line, facts), "run": clock.run(dates), "unit": clock.unit(dates)}


def sum_over_time(asker: Asker) -> Draft:
    line = asker.series(lambda line: line.amount and not _balance(line))
    facts, slots = _stretch(asker, line)
    term = over("sum", uses(asker, line, facts))
    if line.outflow and (line.negative or line.positive) and asker.rng.random() < 0.5:
        term = node("abs", term) if line.negative else term
        return asker.ask("spent_sum", term, xs=bought(slots["x"]), when=slots["run"])
    return asker.ask("sum_over_time", term, **slots)


def _balance(line: Line) -> bool:
    period = line.facts[-1].period
    return bool(period and period.end and not period.months) and not monthly(periods_of(line.facts))


def year_of_quarters(asker: Asker) -> Draft:
    """A plain question about a year, of a table that has only its quarters or months."""
    line = asker.series(lambda line: len(line.facts) > 3 and line.amount and not _balance(line))
    year = getattr(asker.fact(line).period, "year", None)
    facts = [fact for fact in line.facts if fact.period and fact.period.year == year]
    require(len(facts) > 3 and asker.clock(line).whole_year(periods_of(facts)), "no whole year")
    require(not _HELD.search(line.head), "a balance")
    name = asker.choose(f"[{year}|{year}|full-year {year}|FY{year}]")
    term = over("sum", uses(asker, line, facts))
    return asker.ask("lookup", term, x=asker.name(line, facts), when=f"in {name}", p=name)


def average_over_time(asker: Asker) -> Draft:
    line = asker.series(lambda line: "average" not in line.head.lower())
    facts, slots = _stretch(asker, line)
    return asker.ask("average_over_time", over("average", uses(asker, line, facts)), **slots)


def _yearly_growth(asker: Asker) -> tuple[Line, list[Fact], list[Term]]:
    line = asker.series(lambda line: len(line.facts) in (3, 4) and line.positive and grows(line))
    facts = years(asker, line, 3)
    return line, facts, [calculations.growth(*pair) for pair in pairwise(uses(asker, line, facts))]


def average_growth(asker: Asker) -> Draft:
    line, facts, rates = _yearly_growth(asker)
    first, *_, last = asker.clock(line).names(periods_of(facts))
    run = asker.choose(f"[from {first} to {last}|between {first} and {last}]")
    return asker.ask("average_growth", node("average", *rates), x=asker.name(line, facts), run=run)


def which_period_grew(asker: Asker) -> Draft:
    line, facts, rates = _yearly_growth(asker)
    largest = asker.rng.random() < 0.75
    clear_winner([new.value / old.value for old, new in pairwise(facts)], largest)
    term = node("argmax" if largest else "argmin", *rates)
    return asker.ask("which_period_grew", term, x=asker.name(line, facts), **ends(asker, largest))


def change_of_average(asker: Asker) -> Draft:
    line = asker.series(lambda line: len(line.facts) > 2)
    facts = years(asker, line, 3)[-3:]
    places = uses(asker, line, facts)
    term = node("subtract", over("average", places[1:]), over("average", places[:2]))
    slots = asker.span(line, facts[1], facts[2])
    return asker.ask("change_of_average", term, x=asker.name(line, facts), **slots)


def ends(asker: Asker, largest: bool) -> Slots:
    return {slot: asker.choose(f) for slot, f in calculations.superlatives(largest).items()}


def extreme_over_time(asker: Asker) -> Draft:
    line, largest = asker.series(lambda line: not line.negative), asker.rng.random() < 0.6
    facts, slots = _stretch(asker, line, 3)
    term = over("max" if largest else "min", uses(asker, line, facts))
    return asker.ask("extreme_over_time", term, **slots, **ends(asker, largest))


def which_period(asker: Asker) -> Draft:
    line = asker.series(lambda line: line.outflow or not line.negative)
    facts, largest = asker.run(line), asker.rng.random() < 0.65
    clock, frames = asker.clock(line), "which_period"
    if len(facts) > 4 and asker.rng.random() < 0.6:
        facts, slots = _stretch(asker, line, 3)
        clear_winner([fact.value for fact in facts], largest)
        term = over("argmax" if largest != line.negative else "argmin", uses(asker, line, facts))
        return asker.ask("which_period_within", term, **slots, **ends(asker, largest))
    slots = {"run": clock.run(periods_of(facts)), "unit": clock.unit(periods_of(facts))}
    if len(facts) < len(clock.periods) or asker.rng.random() < 0.2:
        facts, frames = list(asker.pair(line)), "which_of_two_periods"
        slots["a"], slots["b"] = asker.rng.sample(clock.names(periods_of(facts)), 2)
    clear_winner([fact.value for fact in facts], largest)
    term = over("argmax" if largest != line.negative else "argmin", uses(asker, line, facts))
    return asker.ask(frames, term, x=asker.name(line, facts), **slots, **ends(asker, largest))


def went_up(asker: Asker) -> Draft:
    line = asker.series(lambda line: line.outflow or not line.negative)
    old, new, slots = _moved(asker, line)
    require(old.value != new.value, "a tie")
    sizes: list[Term] = [new.reference, old.reference]
    sizes = [node("abs", size) for size in sizes] if line.negative else sizes
    if asker.rng.random() < 0.65:
        return asker.ask("went_up", node("greater", *sizes), **slots)
    return asker.ask("went_down", node("greater", *reversed(sizes)), **slots)
