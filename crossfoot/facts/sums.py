"""Totals that are known by adding up, whatever they are called.

Any row may be the sum of some rows before it by chance, about once in 10 ** digits. So the longer
the table, and the more ways of signing the parts, the more digits must agree.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import product
from math import ceil, inf, log10
from operator import mul, ne
from typing import NamedTuple

Figures = Sequence[float | None]
"""The figures of one row, or of one column; None where there is none that could be added."""
Signs = tuple[int, ...]

SAMPLE = 12
"""How many columns are added up to find total rows, and how many rows for total columns."""
MAX_PARTS = 40
MAX_MIXED = 7
"""The most parts for which every way of signing them is tried."""
NEAR = 0.1
"""The share of a total by which a sum may miss it, and still be taken for its parts."""


class Sum(NamedTuple):
    parts: tuple[tuple[int, int], ...]
    """The sign and position of each."""
    first: int
    """The position of the first vector that goes into it, through the parts of its parts."""
    adds_up: bool = True


class _Fit(NamedTuple):
    digits: int
    """How many agree. 0 unless most of the figures add up."""
    failed: tuple[int, ...]
    """The positions of the figures that do not add up."""
    off: float
    """By what share of themselves, in all."""


def find_sums(
    vectors: Sequence[Figures],
    named: Sequence[bool],
    signs: Signs = (1, -1),
    *,
    thorough: bool = False,
    sections: Mapping[int, int] | None = None,
    balances: Collection[int] = (),
) -> dict[int, Sum]:
    """The vectors that sum those just before them, by position.

    A total stands in for its parts in later sums. `named` marks the vectors that are called
    totals, for which less evidence is enough. With the sign -1, the later parts may be taken from
    the first, as costs are from revenue. A `thorough` search tries every way of signing them, and
    finds a total whichever of its figures is misprinted. `sections` says where the layout has a
    total's parts start, for when they are many or nothing adds up to it. The parts of those
    that are closing `balances` may have either sign.
    """
    sums: dict[int, Sum] = {}
    open_parts: list[int] = []
    anywhere = max(ceil(log10(len(vectors) or 1)) + 2, 3)
    for position, vector in enumerate(vectors):
        before = [vectors[index] for index in open_parts[-MAX_PARTS:]]
        needed = 1 if named[position] else 3 if position == len(vectors) - 1 else anywhere
        if thorough:
            found = _best_signs(vector, before, needed, named[position])
        else:
            found = _alike_signs(vector, before, needed, signs)
        adds_up = bool(found)
        if not found and sections and position in sections:
            start = bisect_left(open_parts, sections[position])
            own = [vectors[part] for part in open_parts[start:]]
            found = _movement_signs(vector, own) if position in balances else (1,) * len(own)
            adds_up = bool(own) and _agreement(vector, own, found).digits > 0
        elif not found and thorough and named[position]:
            found = _nearest_signs(vector, before)
        if found:
            parts = open_parts[-len(found) :]
            first = sums[parts[0]].first if parts[0] in sums else parts[0]
            sums[position] = Sum(tuple(zip(found, parts, strict=True)), first, adds_up)
            del open_parts[-len(found) :]
        if any(vector):
            open_parts.append(position)
    return sums


def _alike_signs(total: Figures, before: list[Figures], needed: int, signs: Signs) -> Signs:
    probe = next((index for index, value in enumerate(total) if value), None)
    if probe is None:
        return ()
    for found in _runs(total[probe] or 0.0, [part[probe] or 0.0 for part in before]):
        if len(found) > 1 and found[1] in signs:
            enough = needed + (found[1] < 0 and needed > 1)
            if _agreement(total, before[-len(found) :], found).digits >= enough:
                return found
    return ()


def _best_signs(total: Figures, before: list[Figures], needed: int, named: bool) -> Signs:
    """Those by which the most figures add up; then the plainest, and the nearest in the others."""
    probes = [index for index, value in enumerate(total) if value][: 2 + named]
    nearest: dict[tuple[int, ...], tuple[float, Signs]] = {}
    tried = set()
    for search, probe in product((_turned_runs, _signings), probes):
        for found in search(total[probe] or 0.0, [part[probe] or 0.0 for part in before]):
            if found in tried or (len(found) == 1 and not named):
                continue
            tried.add(found)
            fit = _agreement(total, before[-len(found) :], found, named=named)
            # Each freedom that the search takes has to be paid for with a digit.
            if search is _turned_runs:
                price = needed + (min(found) < 0 and not named) + (found[0] < 0)
            else:
                price = max(needed, 2) + 1 + (len(found) > 4 or not named)
            if fit.digits < price + bool(fit.failed):
                continue
            if not fit.failed:
                return found
            nearest[fit.failed] = min((fit.off, found), nearest.get(fit.failed, (inf, ())))
    ranked = (
        (len(failed), min(signs) < 0, sum(map(ne, signs, signs[1:])), off, signs)
        for failed, (off, signs) in nearest.items()
    )
    return min(ranked)[-1] if nearest else ()


def _movement_signs(total: Figures, parts: list[Figures]) -> Signs:
    """Where the parts are known, round figures are enough to settle their signs."""
    options = [(1,) * len(parts)]
    for probe, target in enumerate(total):
        found = _signings(target, [part[probe] or 0.0 for part in parts]) if target else ()
        options += [signs for signs in found if len(signs) == len(parts)]
    return min(options, key=lambda signs: len(_agreement(total, parts, signs).failed))


def _nearest_signs(total: Figures, before: list[Figures]) -> Signs:
    """For a total of one figure, which no other can bear out: the run that nearly gives it."""
    probes = [index for index, value in enumerate(total) if value]
    if len(probes) != 1:
        return ()
    target, values = total[probes[0]] or 0.0, [part[probes[0]] or 0.0 for part in before]

    def off(signs: Signs) -> float:
        return abs(sum(map(mul, signs, values[-len(signs) :])) - target)

    near = _turned_runs(target, values, NEAR * abs(target))
    return min((signs for signs in near if len(signs) > 1), key=off, default=())


def _runs(target: float, values: list[float], leeway: float = 0.0) -> Iterator[Signs]:
    """As `_signings`, where all but the first value have one sign."""
    rest, slack = 0.0, _slack(target)
    for count, value in enumerate(reversed(values), 1):
        gap, room = value - target, slack * count + leeway
        if abs(abs(gap) - abs(rest)) <= room:
            for sign in (1, -1)[:count]:
                if abs(gap + sign * rest) <= room:
                    yield (1, *[sign] * (count - 1))
        rest += value


def _turned_runs(target: float, values: list[float], leeway: float = 0.0) -> Iterator[Signs]:
    """Also where the total is printed with the other sign, as a loss may be."""
    yield from _runs(target, values, leeway)
    yield from (tuple(-sign for sign in found) for found in _runs(-target, values, leeway))


def _signings(target: float, values: list[float]) -> Iterator[Signs]:
    """The signs by which the last few values give the target, the fewest values first."""
    reach, slack = [0.0], _slack(target)
    for count, value in enumerate(reversed(values[-MAX_MIXED:]), 1):
        gap, room = target - value, slack * count
        if count > 2 and min(map(abs, map(gap.__sub__, reach))) <= room:
            for rest, each in zip(product((1, -1), repeat=count - 1), reach, strict=True):
                if abs(gap - each) <= room:
                    yield (1, *rest)
        if count < min(len(values), MAX_MIXED):
            reach = [each + value for each in reach] + [each - value for each in reach]


def _slack(value: float) -> float:
    """What rounding may cost for each part: half of the last digit, but never much of the sum."""
    return min(0.5 if value == int(value) else 0.05, abs(value) / 600) + 1e-9


def _agreement(total: Figures, parts: list[Figures], signs: Signs, *, named: bool = False) -> _Fit:
    """Figures in the same proportions count only once, and a lone part only in a `named` total."""
    digits: dict[tuple[float, ...], int] = {}
    failed: list[int] = []
    agreed, off = 0, 0.0
    for index, target in enumerate(total):
        if target is None:
            continue
        values = [sign * (part[index] or 0.0) for sign, part in zip(signs, parts, strict=True)]
        if not any(values):
            failed += [index] * (named and bool(target))
            continue
        error = abs(sum(values) - target)
        if error > _slack(target) * len(parts):
            if not target and len(total) < 3:
                return _Fit(0, (index,), 1.0)
            failed.append(index)
            off += error / (abs(target) + error)
            continue
        agreed += 1
        if named or sum(map(bool, values)) > 1:
            whole, _, decimals = f"{abs(target):.6f}".rstrip("0").partition(".")
            lost = ceil(log10(error * 10 ** len(decimals) + 1)) if error > 1e-6 else 0
            shares = tuple(round(value / (target or 1), 9) for value in values)
            own = len((whole + decimals).strip("0")) - lost
            digits[shares] = max(own, digits.get(shares, 0))
    most = agreed >= (len(failed) if named else 2 * len(failed) - 1)
    return _Fit(sum(digits.values()) if most else 0, tuple(failed), off)
