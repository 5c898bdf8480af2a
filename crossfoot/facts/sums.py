"""Totals that are known by adding up, whatever they are called."""

from collections.abc import Sequence
from typing import NamedTuple

Figures = Sequence[float | None]
"""The figures of one row, or of one column; None where there is none that could be added."""

MAX_PARTS = 40


class Sum(NamedTuple):
    parts: tuple[tuple[int, int], ...]
    """The sign and position of each."""
    first: int
    """The position of the first vector that goes into it, through the parts of its parts."""


def find_sums(
    vectors: Sequence[Figures], named: Sequence[bool], signs: tuple[int, ...] = (1, -1)
) -> dict[int, Sum]:
    """The vectors that sum those just before them, by position.

    A total stands in for its parts in later sums. `named` marks the vectors that are called
    totals, for which less evidence is enough. With the sign -1, the later parts may be taken from
    the first, as costs are from revenue.
    """
    sums: dict[int, Sum] = {}
    open_parts: list[int] = []
    for position, vector in enumerate(vectors):
        before = [vectors[index] for index in open_parts[-MAX_PARTS:]]
        count, sign = _count_parts(vector, before, named[position], signs)
        if count:
            head, *rest = open_parts[-count:]
            parts = ((1, head), *((sign, part) for part in rest))
            sums[position] = Sum(parts, sums[head].first if head in sums else head)
            del open_parts[-count:]
        if any(vector):
            open_parts.append(position)
    return sums


def _count_parts(
    total: Figures, before: list[Figures], named: bool, signs: tuple[int, ...]
) -> tuple[int, int]:
    probe = next((index for index, value in enumerate(total) if value), None)
    if probe is None or len(before) < 2:
        return 0, 1
    target, running = total[probe] or 0.0, 0.0
    slack = _slack(target)
    for count, part in enumerate(reversed(before), 1):
        value = part[probe] or 0.0
        gap, room = value - target, slack * count
        if abs(abs(gap) - abs(running)) <= room and count > 1:
            for sign in signs:
                near = abs(gap + sign * running) <= room
                if near and _adds_up(total, before[-count:], sign, named):
                    return count, sign
        running += value
    return 0, 1


def _slack(value: float) -> float:
    """What rounding may cost for each part: half of the last digit, but never much of the sum."""
    return min(0.5 if value == int(value) else 0.05, abs(value) / 600) + 1e-9


def _adds_up(total: Figures, parts: list[Figures], sign: int, named: bool) -> bool:
    """Whether enough digits agree to rule out chance."""
    digits = agreed = compared = 0
    for index, target in enumerate(total):
        values = [part[index] or 0.0 for part in parts]
        if target is None or not any(values):
            continue
        compared += 1
        error = abs(values[0] + sign * sum(values[1:]) - target)
        if error <= _slack(target) * len(parts):
            agreed += 1
            if sum(map(bool, values)) > 1:
                digits += len(f"{abs(target):g}".strip("0.").replace(".", "")) - (error > 1e-6)
        elif not target and len(total) < 3:
            return False
    return 3 * agreed >= 2 * compared - 1 and digits >= (1 if named else 3 if sign > 0 else 4)
