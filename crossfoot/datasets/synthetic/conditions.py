"""Questions that choose their periods or rows by a condition on the figures."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import floor, log10

from crossfoot.datasets.synthetic import calculations
from crossfoot.datasets.synthetic.across_lines import peers
from crossfoot.datasets.synthetic.asker import Asker, Draft, figure, require
from crossfoot.datasets.synthetic.calculations import clear_winner, over
from crossfoot.datasets.synthetic.lines import Fact, Line
from crossfoot.datasets.synthetic.over_time import ends, grows, years
from crossfoot.datasets.synthetic.page import Unfit
from crossfoot.datasets.synthetic.times import listing
from crossfoot.datasets.synthetic.wholes import whole
from crossfoot.executor.terms import node, number

_ABOVE = "[greater than|greater than|above|more than|over|higher than|larger than]"
_BELOW = "[less than|below|under|lower than|smaller than]"
_SCALE_WORDS = {10**3: " thousand", 10**6: " million", 10**9: " billion"}


@dataclass(frozen=True)
class Condition:
    bound: Fraction
    above: bool
    words: str
    opposite: str

    def holds(self, fact: Fact) -> bool:
        return (fact.value > self.bound) == self.above


def _round_between(low: Fraction, high: Fraction) -> Fraction:
    """The roundest number strictly between two."""
    step = Fraction(10) ** floor(log10(max(abs(low), abs(high))))
    while (bound := (floor(low / step) + 1) * step) >= high:
        step /= 10
    return bound


def _with_sign(fact: Fact) -> bool:
    """Whether it is printed "5%", and so has the value 0.05."""
    return fact.unit == "percent" and fact.scale in (None, 1)


def _written(asker: Asker, bound: Fraction, fact: Fact) -> str:
    """In the figure's own scale, so that the two compare as printed."""
    if _with_sign(fact):
        return number(bound, percent=True).text
    text = number(bound).text
    if bound.denominator == 1 and asker.rng.random() < 0.5:
        text = f"{bound.numerator:,}"
    if bound > 0 and asker.rng.random() < 0.4:
        return "$" * (fact.unit == "USD") + text + _SCALE_WORDS.get(int(fact.scale or 1), "")
    return text


def _condition(asker: Asker, facts: Sequence[Fact]) -> Condition:
    values, above = sorted({fact.value for fact in facts}), asker.rng.random() < 0.7
    require(len(values) > 1, "a tie")
    if values[-1] > 0 and 0 not in values and asker.rng.random() < (0.7 if values[0] < 0 else 0.12):
        above = above or values[0] > 0
        plus, minus = asker.choose("[positive|greater than 0]"), asker.choose("[negative|below 0]")
        return Condition(Fraction(0), above, *((plus, minus) if above else (minus, plus)))
    cut = asker.rng.randrange(len(values) - 1)
    require(values[cut] >= 0, "a negative bound")
    bound = _round_between(values[cut], values[cut + 1])
    up, down = (f"{asker.choose(f)} {_written(asker, bound, facts[0])}" for f in (_ABOVE, _BELOW))
    return Condition(bound, above, *((up, down) if above else (down, up)))


def threshold(asker: Asker) -> Draft:
    line = asker.line(lambda line: line.positive)
    fact = asker.fact(line)
    low, high = asker.rng.choice(((60, 100), (85, 100), (100, 115), (100, 160)))
    bound = _round_between(fact.value * low / 100, fact.value * high / 100)
    literal = number(bound, percent=_with_sign(fact))
    place = asker.use(line, fact.period)
    slots = {"x": asker.name(line, [fact]), "n": _written(asker, bound, fact)}
    slots |= asker.when(line, fact.period)
    if asker.rng.random() < 0.7:
        return asker.ask("above", node("greater", place, literal), **slots)
    return asker.ask("below", node("greater", literal, place), **slots)


def _all_years(asker: Asker, line: Line) -> list[Fact]:
    facts = years(asker, line, 2)
    require(len(facts) == len(asker.page.periods(line)), "more years are printed elsewhere")
    return facts


def _over_the_same_years(asker: Asker, line: Line, facts: Sequence[Fact]) -> Line:
    wanted = [fact.period.year for fact in facts if fact.period]

    def fits(other: Line) -> bool:
        dates = [fact.period.year for fact in other.facts if fact.period]
        return other is not line and other.amount and dates == wanted

    return asker.series(fits)


def in_years(asker: Asker) -> Draft:
    tested = asker.series()
    facts = _all_years(asker, tested)
    condition, line = _condition(asker, facts), _over_the_same_years(asker, tested, facts)
    chosen = [own for own, fact in zip(line.facts, facts, strict=True) if condition.holds(fact)]
    operation = "average" if len(chosen) > 1 and asker.rng.random() < 0.5 else "sum"
    term = over(operation, [asker.use(line, fact.period) for fact in chosen])
    slots = {"x": asker.name(line, line.facts), "y": asker.name(tested, facts)}
    return asker.ask(f"in_years_{operation}", term, condition=condition.words, **slots)


def which_years(asker: Asker) -> Draft:
    line = asker.series()
    facts = _all_years(asker, line)
    condition, operation = _condition(asker, facts), asker.choose("[count|labels]")
    term = over(operation, [asker.use(line, f.period) for f in facts if condition.holds(f)])
    slots = {"y": asker.name(line, facts), "condition": condition.words}
    return asker.ask(f"years_{operation}", term, **slots)


def which_members(asker: Asker) -> Draft:
    found = whole(asker)
    require(not any(line.subtotal for line in found.members), "a subtotal among the parts")
    condition = _condition(asker, [figure(line, found.period) for line in found.members])
    require(condition.bound, "every part is positive")
    chosen = [line for line in found.members if condition.holds(figure(line, found.period))]
    operation = asker.choose("[sum|count|labels]")
    term = over(operation, [asker.use(line, found.period) for line in chosen])
    slots = {"condition": condition.words, "opposite": condition.opposite}
    return asker.ask(f"members_{operation}", term, **found.slots, **slots)


def in_top_year(asker: Asker) -> Draft:
    tested, largest = asker.series(lambda line: line.positive), asker.rng.random() < 0.65
    facts = _all_years(asker, tested)
    at = clear_winner([fact.value for fact in facts], largest)
    slots = {"y": asker.name(tested, facts), **ends(asker, largest)}
    line = _over_the_same_years(asker, tested, facts)
    fact, roll = line.facts[at], asker.rng.random()
    if roll < 0.2:
        lines = peers(asker, 2, lambda o: o is not tested and o.at(fact.period) and not o.subtotal)
        naming = asker.naming(lines, [fact.period])
        term = over("sum", [asker.use(each, fact.period) for each in lines])
        names = f"{listing(naming.names, asker.rng)} {naming.shared}"
        return asker.ask("in_top_year_sum", term, xs=names, **slots)
    slots["x"], place = asker.name(line, line.facts), asker.use(line, fact.period)
    if roll < 0.35:
        return asker.ask("in_top_year_lookup", node("lookup", place), **slots)
    if not (at and grows(line)):
        raise Unfit("no year before")
    term = calculations.growth(asker.use(line, line.facts[at - 1].period), place)
    return asker.ask("in_top_year_growth", term, **slots)
