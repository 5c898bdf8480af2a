"""Totals that are known by adding up, whatever they are called.

Any row may be the sum of some rows before it by chance, about once in 10 ** digits. So the longer
the table, and the more ways of signing the parts, the more digits must agree.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import ceil, log10
from typing import NamedTuple

Figures = Sequence[float | None]
"""The figures of one row, or of one column; None where there is none that could be added."""
Signs = tuple[int, ...]

SAMPLE = 12
"""How many columns are added up to find total rows, and how many rows for total columns."""
MAX_PARTS = 40
MAX_MIXED = 7
"""The most parts for which every way of signing them is tried."""


class Sum(NamedTuple):
    parts: tuple[tuple[int, int], ...]
    """The sign and position of each."""
    first: int
    """The position of the first vector that goes into it, through the parts of its parts."""
    adds_up: bool = True


def find_sums(
    vectors: Sequence[Figures],
    named: Sequence[bool],
    signs: Signs = (1, -1),
    *,
    mixed: bool = False,
    sections: Mapping[int, int] | None = None,
) -> dict[int, Sum]:
    """The vectors that sum those just before them, by position.

    A total stands in for its parts in later sums. `named` marks the vectors that are called
    totals, for which less evidence is enough. With the sign -1, the later parts may be taken from
    the first, as costs are from revenue; with `mixed`, some may be added and others taken.
    `sections` says where the layout has a total's parts start, for when nothing adds up to it.
    """
    sums: dict[int, Sum] = {}
    open_parts: list[int] = []
    anywhere = max(ceil(log10(len(vectors) or 1)) + 2, 3)
    for position, vector in enumerate(vectors):
        before = [vectors[index] for index in open_parts[-MAX_PARTS:]]
        needed = 1 if named[position] else 3 if position == len(vectors) - 1 else anywhere
        found = _alike_signs(vector, before, needed, signs)
        if mixed and not found:
            found = _mixed_signs(vector, before[-MAX_MIXED:], max(needed, 2) + 2)
        adds_up = bool(found)
        if not found and sections and position in sections:
            found = (1,) * sum(part >= sections[position] for part in open_parts)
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
    if probe is None or len(before) < 2:
        return ()
    target, running = total[probe] or 0.0, 0.0
    slack = _slack(target)
    for count, part in enumerate(reversed(before), 1):
        value = part[probe] or 0.0
        gap, room = value - target, slack * count
        if abs(abs(gap) - abs(running)) <= room and count > 1:
            for sign in signs:
                found = (1, *[sign] * (count - 1))
                enough = needed + (sign < 0 and needed > 1)
                near = abs(gap + sign * running) <= room
                if near and _agreeing_digits(total, before[-count:], found) >= enough:
                    return found
        running += value
    return ()


def _mixed_signs(total: Figures, before: list[Figures], needed: int) -> Signs:
    """Also where the first column does not add up, as when the slip is there."""
    probes = [index for index, value in enumerate(total) if value][:2]
    for nth, probe in enumerate(probes):
        for found in _signings(total[probe] or 0.0, [part[probe] or 0.0 for part in before]):
            if _agreeing_digits(total, before[-len(found) :], found) >= needed + nth:
                return found
    return ()


def _signings(target: float, values: list[float]) -> Iterator[Signs]:
    """The signs by which the last few values give the target, the fewest values first."""
    reach, slack = [0.0], _slack(target)
    for count, value in enumerate(reversed(values), 1):
        gap, room = target - value, slack * count
        if count > 1 and min(map(abs, map(gap.__sub__, reach))) <= room:
            for rest, each in zip(product((1, -1), repeat=count - 1), reach, strict=True):
                if abs(gap - each) <= room:
                    yield (1, *rest)
        if count < len(values):
            reach = [each + value for each in reach] + [each - value for each in reach]


def _slack(value: float) -> float:
    """What rounding may cost for each part: half of the last digit, but never much of the sum."""
    return min(0.5 if value == int(value) else 0.05, abs(value) / 600) + 1e-9


def _agreeing_digits(total: Figures, parts: list[Figures], signs: Signs) -> int:
    """0 unless most of the figures add up. Those in the same proportions count only once."""
    digits: dict[tuple[float, ...], int] = {}
    agreed = compared = 0
    for index, target in enumerate(total):
        values = [sign * (part[index] or 0.0) for sign, part in zip(signs, parts, strict=True)]
        if target is None or not any(values):
            continue
        compared += 1
        error = abs(sum(values) - target)
        if error <= _slack(target) * len(parts):
            agreed += 1
            if sum(map(bool, values)) > 1:
                whole, _, decimals = f"{abs(target):.6f}".rstrip("0").partition(".")
                lost = ceil(log10(error * 10 ** len(decimals) + 1)) if error > 1e-6 else 0
                shares = tuple(round(value / (target or 1), 9) for value in values)
                own = len((whole + decimals).strip("0")) - lost
                digits[shares] = max(own, digits.get(shares, 0))
        elif not target and len(total) < 3:
            return 0
    return sum(digits.values()) if 3 * agreed >= 2 * compared - 1 else 0
