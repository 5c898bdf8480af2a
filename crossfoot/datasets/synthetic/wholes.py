"""Questions about the parts of a whole: shares, section sums, and which part is the largest."""

import re
from dataclasses import dataclass

from crossfoot.datasets.synthetic import labels
from crossfoot.datasets.synthetic.across_lines import fastest, most_changed, named, share_moved
from crossfoot.datasets.synthetic.asker import Asker, Draft, Slots, figure, require
from crossfoot.datasets.synthetic.calculations import clear_winner, over
from crossfoot.datasets.synthetic.lines import Group, Line
from crossfoot.datasets.synthetic.over_time import ends
from crossfoot.datasets.synthetic.page import nameable
from crossfoot.document.model import Period
from crossfoot.executor.terms import node

_PLACES = re.compile(r"america|europe|asia|united states|u\.s|china|japan|emea|canada", re.I)


@dataclass(frozen=True)
class Whole:
    """A group at one period, with the words for it."""

    members: list[Line]
    period: Period | None
    slots: Slots


def _group(asker: Asker, *, totalled: bool | None = None, most: int = 12) -> Group:
    found = [
        group
        for group in asker.page.groups
        if totalled in (None, group.total is not None) and len(group.members) <= most
    ]
    require(found, "no whole with parts")
    weights = [asker.page.weight(group.total or group.members[0]) for group in found]
    return asker.rng.choices(found, weights)[0]


def _name_of(asker: Asker, group: Group, periods: list[Period | None]) -> tuple[str, str]:
    """The name of what the members are parts of, and the qualifiers that go with it."""
    if group.total:
        naming = asker.naming([group.total], periods)
        return re.sub(r"^total ", "", naming.names[0], flags=re.IGNORECASE), naming.shared
    first = group.members[0]
    section = first.whole
    require(labels.readable(section) and not labels.vague(section), "an unreadable label")
    require(not asker.page.meaning(section), "the total is printed elsewhere")
    facts = [figure(first, period) for period in periods]
    needed = asker.page.needed(first, facts, asker.page.called(first.head))
    return asker.spoken(section), asker.tail([name for name in needed if name != section])


def _noun(asker: Asker, group: Group) -> str:
    first = group.members[0]
    assert first.table
    names = " ".join({name for line in group.members for name in (line.head, *line.across)})
    around = " ".join((first.table.title, first.table.lead, first.table.corner, *first.section))
    if len(_PLACES.findall(names)) > 1:
        return asker.choose("[region|region|geography|market|geographic area]")
    if re.fullmatch(r"[A-Za-z]{4,12}", first.table.corner) and labels.timeless(first.table.corner):
        return first.table.corner.lower().removesuffix("s")
    if "segment" in around.lower():
        return asker.choose("[segment|segment|business segment|division]")
    if "product" in around.lower():
        return asker.choose("[product|product category|product line|category]")
    return asker.choose("[category|category|component|item|line item|type]")


def whole(asker: Asker, *, totalled: bool | None = None) -> Whole:
    group = _group(asker, totalled=totalled)
    anchor = group.total or group.members[0]
    period = asker.fact(anchor).period
    name, shared = _name_of(asker, group, [period])
    members = [line for line in group.members if line.at(period)]
    require(len(members) > 1, "a figure is missing")
    slots = {"y": name, "noun": _noun(asker, group), **asker.when(anchor, period, shared)}
    return Whole(members, period, slots)


def _part_and_total(asker: Asker) -> tuple[Line, Line]:
    group = _group(asker, totalled=True, most=16)
    assert group.total
    part = asker.rng.choice(group.members)
    require(part.positive and group.total.positive, "a nil part")
    return part, group.total


def _named_part(asker: Asker, part: Line, total: Line, period: Period | None) -> Slots:
    """Beside the whole, the part needs no more than its own label."""
    if part.head == total.head:
        require(part.across and labels.readable(part.across[-1]), "an unreadable label")
        naming = asker.naming([total], [period])
        slots = {"x": asker.spoken(part.across[-1]), "y": naming.names[0]}
        return slots | asker.when(part, period, naming.shared)
    if not nameable(total):
        naming = asker.naming([part], [period])
        slots = {"x": naming.names[0], "y": asker.choose("[the total|total]")}
        return slots | asker.when(part, period, naming.shared)
    if nameable(part) and asker.rng.random() < 0.6:
        naming = asker.naming([total], [period])
        slots = {"x": asker.spoken(part.head), "y": naming.names[0]}
        return slots | asker.when(part, period, naming.shared)
    return named(asker, [part, total], period)


def share(asker: Asker) -> Draft:
    part, total = _part_and_total(asker)
    period = asker.fact(part).period
    term = node("divide", asker.use(part, period), asker.use(total, period))
    return asker.ask("share", term, **_named_part(asker, part, total, period))


def excluding(asker: Asker) -> Draft:
    part, total = _part_and_total(asker)
    period = asker.fact(part).period
    slots = _named_part(asker, part, total, period)
    term = node("subtract", asker.use(total, period), asker.use(part, period))
    return asker.ask("excluding", term, **slots | {"x": slots["y"], "y": slots["x"]})


def share_of_two(asker: Asker) -> Draft:
    group = _group(asker, totalled=True, most=16)
    assert group.total
    require(len(group.members) > 2 and group.total.positive, "too few parts")
    parts, period = asker.rng.sample(group.members, 2), asker.fact(group.total).period
    require(all(map(nameable, parts)) and parts[0].head != parts[1].head, "an unreadable label")
    slots = _named_part(asker, parts[0], group.total, period)
    slots["x"] += f" and {asker.spoken(parts[1].head)}{asker.choose('[| together| combined]')}"
    top = over("sum", [asker.use(part, period) for part in parts])
    return asker.ask("share", node("divide", top, asker.use(group.total, period)), **slots)


def share_change(asker: Asker) -> Draft:
    return share_moved(asker, *_part_and_total(asker))


def share_of_sum(asker: Asker) -> Draft:
    found = whole(asker, totalled=False)
    part = asker.rng.choice(found.members)
    require(nameable(part) and part.positive, "an unreadable label")
    bottom = over("sum", [asker.use(line, found.period) for line in found.members])
    term = node("divide", asker.use(part, found.period), bottom)
    name = asker.choose("[total |all |]") + found.slots["y"]
    return asker.ask("share", term, **found.slots | {"x": asker.spoken(part.head), "y": name})


def section_sum(asker: Asker) -> Draft:
    found = whole(asker, totalled=False)
    term = over("sum", [asker.use(line, found.period) for line in found.members])
    return asker.ask("section_sum", term, **found.slots)


def section_average(asker: Asker) -> Draft:
    found = whole(asker)
    term = over("average", [asker.use(line, found.period) for line in found.members])
    return asker.ask("section_average", term, **found.slots)


def which_member(asker: Asker) -> Draft:
    found, largest = whole(asker), asker.rng.random() < 0.7
    require(not any(line.subtotal for line in found.members), "a subtotal among the parts")
    clear_winner([figure(line, found.period).value for line in found.members], largest)
    places = [asker.use(line, found.period) for line in found.members]
    operation = "max" if largest else "min"
    slots = found.slots | ends(asker, largest)
    if asker.rng.random() < 0.12:
        return asker.ask("extreme_member", over(operation, places), **slots)
    return asker.ask("which_member", over(f"arg{operation}", places), **slots)


def which_member_grew(asker: Asker) -> Draft:
    by_amount = asker.rng.random() < 0.5
    group = _group(asker, most=7 if by_amount else 3)
    anchor = group.total or group.members[0]
    old, new = asker.pair(anchor)
    term, words = (most_changed if by_amount else fastest)(asker, group.members, old, new)
    name, shared = _name_of(asker, group, [old.period, new.period])
    slots = {"y": name, "noun": _noun(asker, group), **asker.span(anchor, old, new, shared)}
    frames = "which_member_changed" if by_amount else "which_member_grew"
    return asker.ask(frames, term, **slots, **words)
