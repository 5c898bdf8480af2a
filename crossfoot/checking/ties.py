"""One series printed in several places agrees with itself.

Namesakes often differ by right: depreciation in the cash flow statement may include what the
income statement puts in cost of sales. So a difference is believed outright only between lines of
one name that agree in other periods, and where the report nowhere prints the gap between them.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Printed
from crossfoot.checking.relations import NUDGE, Kind, Sum
from crossfoot.checking.wording import name_of
from crossfoot.facts.links import COMMON, SURE, may_coincide
from crossfoot.facts.model import Line
from crossfoot.facts.sums import NEAR


def ties(figures: Figures) -> Iterator[Sum]:
    tied: set[Printed] = set()
    for line, copies in figures.series.items():
        for copy in copies:
            yield from _once(_judged(copy, line, figures), tied)
    for line, other in _candidates(figures):
        found = list(_judged(line, other, figures))
        yield from _once(found, tied)
        if not all(each.holds for each in found):
            copied = [(copy, other) for copy in figures.series[line][:COMMON]]
            copied += [(line, copy) for copy in figures.series[other][:COMMON]]
            for pair in copied:
                yield from _once(_judged(*pair, figures), tied)


def _once(found: Iterable[Sum], tied: set[Printed]) -> Iterator[Sum]:
    """A figure that agrees with several others is one check."""
    for each in found:
        if not (each.holds and each.printed in tied):
            yield each
        if each.holds:
            tied.add(each.printed)


def _judged(line: Line, other: Line, figures: Figures) -> Iterator[Sum]:
    facts, pairs = figures.facts, _compared(line, other, figures)
    failed = [pair for pair in pairs if not pair.holds]
    if not pairs or len(failed) > 1:
        return
    digits = sum({p.printed.value: p.printed.significant for p in pairs if p.holds}.values())
    borne_out = digits >= SURE
    named = name_of(line.label) == name_of(other.label)
    alike = named or facts.analysis.same_concept(facts.meaning(line), facts.meaning(other))
    if alike and borne_out:
        yield from (pair for pair in pairs if pair.holds)
    for pair in failed:
        dated = all(member.item.period for member in pair.members)
        if pair.factor != 1 and pair.is_within(NUDGE):
            continue
        if named and borne_out and dated and _is_one_series(line, other, figures):
            reconciled = any(figures.printing(pair.gap, pair.printed))
            yield replace(pair, sure=pair.miss <= NEAR and not reconciled)
            continue
        # One table has no cause to print a figure twice, so there the other periods must agree.
        apart = dated and line.table is not other.table
        telling = borne_out or (apart and digits + pair.printed.significant >= SURE)
        if (alike and telling) or (borne_out and _is_unreconciled_swap(pair, figures)):
            yield replace(pair, sure=False)


def _is_unreconciled_swap(pair: Sum, figures: Figures) -> bool:
    """Diluted shares may be the basic ones with two digits swapped, if the table shows why."""
    tables = [member.within for member in pair.members]
    swapped = sorted(pair.members[0].digits) == sorted(pair.members[1].digits)
    return swapped and not any(f.within in tables for f in figures.printing(pair.gap, pair.printed))


def _is_one_series(line: Line, other: Line, figures: Figures) -> bool:
    meanings = figures.facts.meaning(line), figures.facts.meaning(other)
    return (
        line.table is not other.table
        and line.column_path == other.column_path
        and bool(name_of(line.label))
        and meanings[0].concept == meanings[1].concept
        and line.cells[0].unit != "percent"
    )


def _candidates(figures: Figures) -> Iterator[tuple[Line, Line]]:
    """Lines with the same digits in some cell, in any order. The one to cite comes second."""
    by_digits: dict[str, dict[Line, None]] = defaultdict(dict)
    for line in figures.series:
        for cell in line.cells:
            if (printed := figures[cell]).significant > 1:
                by_digits["".join(sorted(printed.digits))][line] = None
    pairs = {
        (line, other): None
        for digits, group in by_digits.items()
        if len(digits) > 2 and len(lines := list(group)) > 1
        for at, line in enumerate(lines)
        for other in lines[: min(at, COMMON)]
    }
    yield from pairs
    # A line in millions has other digits than its twin in thousands.
    by_name: dict[tuple[str, ...], dict[Fraction, Line]] = defaultdict(dict)
    for line in figures.series:
        name, scale = name_of(line.label), line.cells[0].scale
        if name and scale and not line.column_path:
            for own, other in by_name[name].items():
                if own != scale and (line, other) not in pairs and (other, line) not in pairs:
                    yield line, other
            by_name[name].setdefault(scale, line)


def _compared(line: Line, other: Line, figures: Figures) -> list[Sum]:
    """For each period that both print once, that the two figures are one."""
    scales = line.cells[0].scale, other.cells[0].scale
    twins = []
    for cell in line.cells:
        found = [twin for twin in other.cells if may_coincide(cell.period, twin.period)]
        if len(found) == 1 and cell.value and found[0].value:
            twins.append((figures[cell], figures[found[0]]))
    # Equal digits show one scale, whatever the notes over the tables were taken to say.
    rescaled = not any(sorted(one.digits) == sorted(two.digits) for one, two in twins)
    factor = scales[1] / scales[0] if rescaled and scales[0] and scales[1] else Fraction(1)
    if factor > 1:
        return [tie(two, one, 1 / factor) for one, two in twins]
    return [tie(one, two, factor) for one, two in twins]


def tie(printed: Printed, other: Printed, factor: Fraction, *, sure: bool = True) -> Sum:
    """Whatever their signs: a cost is positive in one table and negative in the next."""
    sign = 1 if printed.value * other.value >= 0 else -1
    return Sum(Kind.TIE, printed, ((sign, other),), sure, factor)
