"""The header that names an operand: the one that tells it from the step's other operands."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, reduce
from itertools import combinations, takewhile
from operator import and_

from crossfoot.document.model import Cell, Table
from crossfoot.executor.errors import NoLabelError
from crossfoot.executor.trace import Bound, Source, TracedStep, cited
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Reference, StepRef

Name = tuple[str, str]
"""Where a name stands ("row", "column", "table", "period", "company"...), and its text."""

_MAX_NAMES = 12
_MAX_PARTS = 3
_SAYS_LITTLE = re.compile(r"(sub)?total|net|amount|\W+|\(.*\)", re.IGNORECASE)


def labels(
    operands: Sequence[Bound], picked: Sequence[int], earlier: Sequence[TracedStep], by_period: bool
) -> tuple[str, ...]:
    """The labels of the picked operands. `by_period` prefers a header that names a time."""
    behind = [places_behind(bound, earlier) for bound in operands]
    for position, places in enumerate(behind):
        if not places:
            raise NoLabelError(
                f"{operand_text(operands[position].operand)} stands for no one place, so it has "
                "no label. Write a reference such as T1!B3.",
                len(earlier),
            )
    for reading in _readings(behind):
        found = tuple(takewhile(bool, _told(reading, picked, by_period)))
        if len(found) == len(picked):
            return found
    raise NoLabelError("no header tells the operands apart. Compare other cells.", len(earlier))


def member_labels(behind: Sequence[list[Source]], by_period: bool) -> list[str]:
    """Of a set's members, from the places behind each. One with no place has the label ""."""
    placed = [places for places in behind if places]
    everyone = range(len(placed))
    best: list[str] = []
    for reading in _readings(placed) if placed else ():
        found = list(_told(reading, everyone, by_period))
        best = found if all(found) or not best else best
        if all(best):
            break
    # Rows of a ledger share their names, and then only the address tells them apart.
    told = (label or _addressed(places[0]) for label, places in zip(best, placed, strict=True))
    return [next(told) if places else "" for places in behind]


def places_behind(bound: Bound, earlier: Sequence[TracedStep]) -> list[Source]:
    """The places that an operand was computed from, the leftmost first."""
    places: dict[Reference, Source] = {}
    seen: set[int] = set()
    waiting = [bound]
    while waiting:
        bound = waiting.pop()
        if bound.source:
            places.setdefault(bound.source.reference, bound.source)
        elif isinstance(bound.operand, StepRef):
            step = bound.working or earlier[bound.operand.index]
            if id(step) not in seen:
                seen.add(id(step))
                waiting.extend(reversed(cited(step.inputs)))
    return list(places.values())


def _told(reading: list[list[Source]], picked: Sequence[int], by_period: bool) -> Iterator[str]:
    names = [_shared_names(places, by_period) for places in reading]
    holders = defaultdict(set)
    for position, own in enumerate(names):
        for name in own:
            holders[name].add(position)

    @cache
    def tells(parts: tuple[Name, ...]) -> bool:
        return len(reduce(and_, sorted((holders[part] for part in parts), key=len))) == 1

    return (_telling(names[position], tells) for position in picked)


def _addressed(place: Source) -> str:
    names = _names(place)
    return f"{names[0][1]} ({place.name})" if names and isinstance(place.item, Cell) else place.name


def _readings(behind: list[list[Source]]) -> Iterator[list[list[Source]]]:
    """Which of its places speak for each operand, from the most telling choice to the least."""
    yield behind
    # A year's growth uses two years, and goes by the one that comes first in its formula.
    yield [places[:1] for places in behind]
    # Each step may start from one shared total.
    common = set.intersection(*({place.reference for place in places} for places in behind))
    yield [[p for p in places if p.reference not in common] or places for places in behind]


def _shared_names(places: Sequence[Source], by_period: bool) -> list[Name]:
    others = [set(_names(place)) for place in places[1:]]
    shared = [name for name in _names(places[0]) if all(name in other for other in others)]
    if by_period:
        shared.sort(key=lambda name: not re.search(r"(?<!\d)(19|20)\d\d(?!\d)", name[1]))
    return shared


def _names(place: Source) -> list[Name]:
    """Best first: the row's own label before its parents, a short column name before a long one."""
    item, names = place.item, []
    if isinstance(item, Cell) and isinstance(place.within, Table):
        rows = [("row", name) for name in item.row_path[-1:]]
        rows += [("section", name) for name in reversed(item.row_path[:-1])]
        columns = [("column", name) for name in sorted(item.column_path, key=len)]
        one_row = len(place.within.rows) == 1 < len(place.within.columns)
        names = [*(columns + rows if one_row else rows + columns), ("table", place.within.title)]
        # A cell can be one of its own row's labels, and is no answer to "which one has it?".
        own = item.raw.casefold()
        names = [name for name in names if name[1].casefold() != own] or names
        names.sort(key=lambda name: bool(_SAYS_LITTLE.fullmatch(name[1])))
    if item.period:
        names.append(("period", str(item.period.fiscal_year or item.period.year)))
    if place.document and place.document.reports and (report := place.report):
        company = report.facts.company.names[:1]
        names = [*(("company", name) for name in company), *names, ("file", report.name)]
    return [name for name in dict.fromkeys(names) if name[1]][:_MAX_NAMES]


def _telling(own: list[Name], tells: Callable[[tuple[Name, ...]], bool]) -> str:
    """The fewest of an operand's names that no other operand has all of."""
    for size in range(1, _MAX_PARTS + 1):
        for parts in combinations(own, size):
            if tells(parts):
                return " ".join(text for _, text in parts)
    return ""
