"""Questions that set two or more named lines against each other."""

import re
from collections.abc import Callable, Sequence

from crossfoot.datasets.synthetic import calculations, labels
from crossfoot.datasets.synthetic.asker import Asker, Draft, Slots, figure, require
from crossfoot.datasets.synthetic.calculations import clear_winner, over
from crossfoot.datasets.synthetic.lines import Fact, Line
from crossfoot.datasets.synthetic.over_time import bought, ends, grows
from crossfoot.datasets.synthetic.page import nameable, same_time
from crossfoot.datasets.synthetic.times import listing
from crossfoot.document.model import Period
from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import CellRef

_BASE = re.compile(r"(?:total |net |operating )*(?:revenues?|sales)|total assets", re.IGNORECASE)
_COUNT = re.compile(
    r"\b(?:employees|stores|units|customers|subscribers|tons|tonnes|barrels|gallons|members"
    r"|homes|vehicles|transactions|shares outstanding|restaurants|policies|passengers)$",
    re.IGNORECASE,
)


def peers(asker: Asker, count: int, fits: Callable[[Line], object] = bool) -> list[Line]:
    """Like lines of one table: in one column, or the same row in several."""
    first = asker.line(lambda line: line.table and not line.percent and fits(line))
    assert first.table
    lines = [line for line in asker.page.by_table[first.table] if line is not first]
    along = [o for o in lines if (o.head, o.parents) == (first.head, first.parents)]
    along = [o for o in along if all(_own_column(line) for line in (first, o))]
    down = [o for o in lines if o.across == first.across]
    near = [o for o in down if o.section == first.section and o.subtotal == first.subtotal]
    pool = asker.rng.choice((along or near, near, near, down))
    pool = [line for line in pool if _comparable(first, line) and nameable(line) and fits(line)]
    require(len(pool) >= count - 1, "too few like lines")
    return [first, *asker.rng.sample(pool, count - 1)]


def _own_column(line: Line) -> bool:
    return bool(line.across) and line.across[-1] in line.qualifiers


def _comparable(one: Line, other: Line) -> bool:
    units = {one.facts[-1].unit, other.facts[-1].unit} - {None}
    return one.amount and other.amount and len(units) < 2


def named(asker: Asker, lines: Sequence[Line], period: Period | None) -> Slots:
    naming = asker.naming(lines, [period])
    return _listed(asker, naming.names) | asker.when(lines[0], period, naming.shared)


def named_over(asker: Asker, lines: Sequence[Line], old: Fact, new: Fact) -> Slots:
    naming = asker.naming(lines, [old.period, new.period])
    return _listed(asker, naming.names) | asker.span(lines[0], old, new, naming.shared)


def _listed(asker: Asker, names: Sequence[str]) -> Slots:
    return {
        "x": names[0],
        "y": names[-1],
        "xs": listing(names, asker.rng),
        "either": listing(names, asker.rng, "or"),
        "plus": asker.choose(" [plus|plus|+] ").join(names),
    }


def _parts(line: Line) -> bool:
    return not line.subtotal and "total" not in labels.words(line.head)


def total(asker: Asker) -> Draft:
    lines = peers(asker, asker.rng.choice((2, 2, 2, 2, 3, 3, 4)), _parts)
    period = asker.fact(lines[0]).period
    require(
        len({line.negative for line in lines if line.outflow} | {lines[0].negative}) == 1,
        "mixed signs",
    )
    term, slots = over("sum", [asker.use(o, period) for o in lines]), named(asker, lines, period)
    if all(line.outflow and line.negative for line in lines):
        return asker.ask("spent_sum", node("abs", term), **slots)
    if all(line.outflow and line.positive for line in lines) and asker.rng.random() < 0.5:
        return asker.ask("spent_sum", term, **slots)
    return asker.ask("sum", term, **slots)


def spent_on_two(asker: Asker) -> Draft:
    sign = asker.rng.choice((-1, -1, 1))
    lines = peers(asker, 2, lambda o: _parts(o) and o.outflow and o.facts[-1].value * sign > 0)
    period = asker.fact(lines[0]).period
    require(all(figure(line, period).value * sign > 0 for line in lines), "mixed signs")
    term, slots = over("sum", [asker.use(o, period) for o in lines]), named(asker, lines, period)
    slots["xs"] = bought(slots["xs"])
    return asker.ask("spent_sum", node("abs", term) if sign < 0 else term, **slots)


def average(asker: Asker) -> Draft:
    lines = peers(asker, asker.rng.choice((2, 3, 3, 4)), _parts)
    period = asker.fact(lines[0]).period
    term = over("average", [asker.use(line, period) for line in lines])
    return asker.ask("average", term, **named(asker, lines, period))


def _larger_first(asker: Asker, lines: Sequence[Line]) -> tuple[list[Line], Period | None]:
    period = asker.fact(lines[0]).period

    def amount(line: Line) -> float:
        fact = figure(line, period)
        return float(fact.value * (fact.scale or 1))

    require(amount(lines[0]) != amount(lines[1]), "a tie")
    return sorted(lines, key=amount, reverse=True), period


def _positive(line: Line) -> bool:
    return line.positive


def difference(asker: Asker) -> Draft:
    return _difference(asker, peers(asker, 2, _positive))


def _difference(asker: Asker, lines: Sequence[Line]) -> Draft:
    lines, period = _larger_first(asker, lines)
    frames = "minus" if asker.terse or asker.rng.random() < 0.2 else "difference"
    if frames == "minus" and asker.rng.random() < 0.25:
        lines.reverse()
    term = node("subtract", *(asker.use(line, period) for line in lines))
    return asker.ask(frames, term, **named(asker, lines, period))


def ratio(asker: Asker) -> Draft:
    lines, period = _larger_first(asker, peers(asker, 2, _positive))
    frames = "times" if asker.rng.random() < 0.2 else "ratio"
    if frames == "ratio":
        asker.rng.shuffle(lines)
    term = node("divide", *(asker.use(line, period) for line in lines))
    return asker.ask(frames, term, **named(asker, lines, period))


def per_unit(asker: Asker) -> Draft:
    """An amount of money over a count or a quantity of the same table."""
    count = asker.line(lambda line: line.table and line.positive and _COUNT.search(line.head))
    assert count.table
    period = asker.fact(count).period
    pool = [
        line
        for line in asker.page.by_table[count.table]
        if line.positive and line.amount and line.at(period) and not _COUNT.search(line.head)
        if line.across == count.across and " per " not in f"{line.head} {count.head}".lower()
    ]
    require(pool and count.amount, "nothing to divide by a count")
    money = asker.rng.choice(pool)
    slots = named(asker, [money, count], period)
    slots["y"] = re.sub(r"(?i)^(?:total )?(?:number of )?|s$", "", slots["y"])
    return asker.ask(
        "per", node("divide", asker.use(money, period), asker.use(count, period)), **slots
    )


def percentages(asker: Asker) -> Draft:
    """The gap between two percentages of one column, or their sum."""
    first = asker.line(lambda line: line.table and line.percent and line.positive and _parts(line))
    assert first.table
    pool = [
        line
        for line in asker.page.by_table[first.table]
        if line is not first and line.percent and line.positive and _parts(line)
        if (line.across, line.section) == (first.across, first.section)
    ]
    require(pool, "too few like lines")
    lines, period = _larger_first(asker, [first, asker.rng.choice(pool)])
    places, slots = [asker.use(line, period) for line in lines], named(asker, lines, period)
    if asker.rng.random() < 0.35 and not any(labels.rate(line.head) for line in lines):
        return asker.ask("shares_together", over("sum", places), **slots)
    return asker.ask("points_apart", node("subtract", *places), **slots)


def _over_base(asker: Asker) -> list[Line]:
    """A line, and the revenue or total assets that it is usually measured against."""
    bases = [line for line in asker.page.lines if line.positive and _BASE.fullmatch(line.head)]
    require(bases, "no revenue line")
    base = asker.rng.choice(bases)
    period = base.facts[-1].period
    nearby = base.table and asker.rng.random() < 0.8
    pool = [
        line
        for line in (asker.page.by_table[base.table] if base.table and nearby else asker.page.lines)
        if line.across == base.across and _comparable(base, line) and (fact := line.at(period))
        if (line.positive or (line.negative and line.outflow))
        and fact.scale == base.facts[-1].scale
        if abs(fact.value) < base.facts[-1].value and nameable(line)
        if asker.page.segment(line) == asker.page.segment(base)
    ]
    require(pool, "nothing to measure against revenue")
    return [asker.rng.choice(pool), base]


def _fraction(asker: Asker, part: Line, base: Line, period: Period | None) -> Term:
    top: Term = asker.use(part, period)
    return node("divide", node("abs", top) if part.negative else top, asker.use(base, period))


def margin(asker: Asker) -> Draft:
    part, base = _over_base(asker)
    period = asker.fact(part).period
    term = _fraction(asker, part, base, period)
    return asker.ask("relative", term, **named(asker, [part, base], period))


def margin_change(asker: Asker) -> Draft:
    return share_moved(asker, *_over_base(asker))


def share_moved(asker: Asker, part: Line, base: Line) -> Draft:
    require(part.positive, "a negative part")
    old, new = asker.pair(part)
    term = node("subtract", *(_fraction(asker, part, base, f.period) for f in (new, old)))
    slots = named_over(asker, [part, base], old, new)
    frame = "[{x} as [a percentage|a share|a percent|%] of {y}|{x} share of {y}]"
    return asker.ask("points", term, **slots | {"x": asker.choose(frame).format_map(slots)})


def exceeds(asker: Asker) -> Draft:
    lines = peers(asker, 2, _positive)
    period = _larger_first(asker, lines)[1]
    term = node("greater", *(asker.use(line, period) for line in lines))
    return asker.ask("exceeds", term, **named(asker, lines, period))


def which_named(asker: Asker) -> Draft:
    lines, largest = peers(asker, asker.rng.choice((2, 2, 3)), _positive), asker.rng.random() < 0.75
    period = asker.fact(lines[0]).period
    clear_winner([figure(line, period).value for line in lines], largest)
    term = over("argmax" if largest else "argmin", [asker.use(line, period) for line in lines])
    return asker.ask("which_named", term, **named(asker, lines, period), **ends(asker, largest))


def _growing(line: Line) -> bool:
    return len(line.facts) > 1 and line.positive and grows(line)


def fastest(asker: Asker, lines: Sequence[Line], old: Fact, new: Fact) -> tuple[Term, Slots]:
    largest = asker.rng.random() < 0.8
    require(all(map(_growing, lines)), "growth from zero or below")
    clear_winner(
        [figure(o, new.period).value / figure(o, old.period).value for o in lines], largest
    )
    places = [(asker.use(line, old.period), asker.use(line, new.period)) for line in lines]
    rates = (calculations.growth(*pair) for pair in places)
    return node("argmax" if largest else "argmin", *rates), ends(asker, largest)


def most_changed(asker: Asker, lines: Sequence[Line], old: Fact, new: Fact) -> tuple[Term, Slots]:
    changes = [figure(o, new.period).value - figure(o, old.period).value for o in lines]
    rose = max(changes) > 0 and (min(changes) >= 0 or asker.rng.random() < 0.6)
    clear_winner(changes, rose)
    terms = (node("subtract", asker.use(o, new.period), asker.use(o, old.period)) for o in lines)
    increase = asker.choose("[increase|rise|gain]" if rose else "[decrease|decline|drop]")
    verb = asker.choose("[increased|rose|grew]" if rose else "[decreased|fell|declined]")
    return node("argmax" if rose else "argmin", *terms), {"increase": increase, "rose": verb}


def which_grew(asker: Asker) -> Draft:
    lines = peers(asker, asker.rng.choice((2, 2, 3)), _growing)
    old, new = asker.pair(lines[0])
    by_amount = asker.rng.random() < 0.3
    term, words = (most_changed if by_amount else fastest)(asker, lines, old, new)
    slots = named_over(asker, lines, old, new)
    return asker.ask("which_changed" if by_amount else "which_grew", term, **slots, **words)


def grew_faster(asker: Asker) -> Draft:
    lines = peers(asker, 2, _growing)
    old, new = asker.pair(lines[0])
    rates = (calculations.growth(asker.use(o, old.period), asker.use(o, new.period)) for o in lines)
    return asker.ask("grew_faster", node("greater", *rates), **named_over(asker, lines, old, new))


def two_tables(asker: Asker) -> Draft:
    first = asker.line(lambda line: line.table and line.amount and line.facts[0].period)
    return _two_places(asker, first)


def table_and_prose(asker: Asker) -> Draft:
    prose = [line for line in asker.page.prose if line.amount and line.facts[0].period]
    require(prose, "no figure in prose")
    return _two_places(asker, asker.rng.choice(prose))


def _two_places(asker: Asker, first: Line) -> Draft:
    """One period's figures from two places, which may date it more or less exactly."""
    fact = asker.fact(first)

    def match(line: Line) -> Fact | None:
        dated = (f for f in line.facts if f.period and same_time(fact.period, f.period))
        return next((f for f in dated if f.value > 0 and bool(f.scale) == bool(fact.scale)), None)

    other = asker.line(
        lambda o: o.table not in (None, first.table) and _comparable(first, o) and match(o)
    )
    second = match(other)
    assert second
    require(fact.value > 0 and fact.value != second.value, "one figure twice")
    require(fact.unit == second.unit, "mixed units")
    pairs = sorted(
        [(first, fact), (other, second)], key=lambda pair: -pair[1].value * (pair[1].scale or 1)
    )
    frames = asker.choose("[sum|sum|average|difference|minus|relative|relative|ratio]")
    if frames == "relative" or (frames in ("sum", "average", "ratio") and asker.rng.random() < 0.5):
        pairs.reverse()
    places = [asker.use(line, each.period) for line, each in pairs]
    names = [asker.name(line, [each]) for line, each in pairs]
    require(labels.key(names[0]) != labels.key(names[1]), "two lines have one name")
    if frames in ("sum", "average"):
        term = over(frames, places)
    else:
        term = node("divide" if frames in ("relative", "ratio") else "subtract", *places)
    preposition, name = asker.clock(first, other).when(fact.period)
    return asker.ask(frames, term, **_listed(asker, names), when=f"{preposition} {name}", p=name)


def by_headers(asker: Asker) -> Draft:
    """The stiff style that names each cell by its row and column, in any tables and periods."""
    lines = [asker.line(lambda line: line.table and line.amount and line.positive)]
    for _ in range(asker.rng.choice((1, 1, 2))):
        lines.append(asker.line(lambda o: o.table and o.amount and o.positive and o not in lines))
    chosen = [(line, asker.rng.choice(line.facts)) for line in lines]
    frames = asker.choose("[sum|sum|sum|average|average|difference]")
    if frames == "difference":
        chosen = sorted(chosen[:2], key=lambda pair: -pair[1].value * (pair[1].scale or 1))
    places = [asker.use(line, fact.period) for line, fact in chosen]
    term = node("subtract", *places) if frames == "difference" else over(frames, places)
    names = [_by_headers(asker, line, fact) for line, fact in chosen]
    slots = _listed(asker, names) | {"xs": f"{', '.join(names[:-1])}, and {names[-1]}"}
    return asker.ask(f"stiff_{frames}", term, **slots)


def _by_headers(asker: Asker, line: Line, fact: Fact) -> str:
    needed = asker.page.needed(line, [fact], asker.page.called(line.head))
    assert line.table and isinstance(fact.reference, CellRef)
    cell = line.table.at(fact.reference.row, fact.reference.column)
    assert cell
    column = " ".join(filter(None, map(labels.clean, cell.column_path)))
    dated = fact.period is None or str(fact.period.year) in column
    require(column and dated and len(column) < 60, "an unreadable column")
    row = " ".join([line.head, *(name for name in needed if name not in line.across)])
    return f"{row} {asker.choose('[of|of|of|in|for]')} {column}"


def part_amount(asker: Asker) -> Draft:
    """A percentage in prose, of a figure in a table."""
    require(asker.page.shares, "no share in prose")
    share = asker.rng.choice(asker.page.shares)
    wholes = [
        (line, fact)
        for line in asker.page.called(share.whole)
        if line.table and line.amount and not asker.page.segment(line)
        for fact in line.facts
        if fact.period and same_time(share.fact.period, fact.period)
    ]
    require(len({fact.value for _, fact in wholes}) == 1, "no one whole for a share")
    line, fact = wholes[0]
    slots = {"x": asker.spoken(share.part), "y": asker.name(line, [fact])}
    slots["when"] = " ".join(asker.clock(line).when(fact.period))
    if asker.rng.random() < 0.3:
        return asker.ask("part_percentage", node("lookup", share.fact.reference), **slots)
    term = node("multiply", asker.use(line, fact.period), share.fact.reference)
    return asker.ask("part_amount", term, **slots)
