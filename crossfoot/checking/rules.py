"""Which rule a column of changes or percentages follows.

What they are worked out from is seldom said, so each way that it might be is tried, and the one
that most of the figures follow is taken for the one that was meant.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil, log10

from crossfoot.checking.printed import Printed
from crossfoot.checking.relations import NUDGE, Ratio, Relation, either_sign
from crossfoot.facts.links import SURE
from crossfoot.facts.sums import SAMPLE

Rule = Callable[[Printed], Relation | None]
"""From a printed figure to what it should be worked out from, where that is there."""
Rules = Mapping[object, Rule]


@dataclass(frozen=True, slots=True)
class Targets:
    """A column or a row of figures that were worked out from others."""

    figures: Sequence[Printed]
    plain: bool = False
    """Whether its header leaves only one rule, which then needs no proof."""
    named: bool = False
    """Whether it is known to hold shares or margins, so that less will prove its first rule."""
    turned: bool = False
    """Whether its signs say good or bad, and not up or down."""


def followed(targets: Targets, rules: Rules, taken: set[object]) -> Iterator[Relation]:
    """`taken` holds the keys of the rules that the table's earlier targets follow."""
    proofs = {key: _proof(rule, targets.figures[:SAMPLE]) for key, rule in rules.items()}
    if targets.named and proofs.get(first := next(iter(rules), None)):
        proofs[first] += 1
    best = max(proofs, key=proofs.__getitem__, default=None)
    if best is None or not (targets.plain or proofs[best] >= SURE - targets.named):
        return
    written = [each for figure in targets.figures if (each := rules[best](figure))]
    found = list(map(either_sign, written))
    few = sum(not each.holds for each in found) <= max(len(found) / 4, 1)
    # A second column of the same change is at constant currency, or some such.
    sure = few and best not in taken and (targets.plain or targets.named or proofs[best] > SURE)
    taken.add(best)
    flipped = [one for one, two in zip(written, found, strict=True) if two.holds and not one.holds]
    for as_written, each in zip(written, found, strict=True):
        if (
            flipped == [as_written]
            and not targets.turned
            and _has_a_plain_sign(as_written, written)
        ):
            yield replace(as_written, sure=sure)
        elif each.holds:
            yield each
        elif not _is_nudged(each) and (targets.plain or not _follows_another(each.printed, rules)):
            if each.miss < 1:
                # Its operands, too, may have been rounded the other way.
                room = 1.5 * each.expected.half
                believed = (
                    3 * room < abs(each.expected.middle) and each.gap > room + each.printed.half
                )
            else:
                believed = targets.plain or len(found) > 3
            yield replace(each, sure=sure and believed)


def _proof(rule: Rule, figures: Sequence[Printed]) -> int:
    """How many digits follow the rule. 0 unless most of the figures do."""
    digits: dict[float, int] = {}
    held = failed = 0
    for figure in figures:
        if (relation := rule(figure)) is None:
            continue
        if either_sign(relation).holds:
            held += 1
            # From rough operands, nearly anything follows.
            known = ceil(log10(1 + abs(figure.value) / (relation.expected.half + figure.half) / 4))
            digits[figure.value] = min(len(figure.digits), known)
        elif (failed := failed + 1) > held + 1:
            return 0
    return sum(digits.values()) if held >= 2 * failed - 1 else 0


def _follows_another(figure: Printed, rules: Rules) -> bool:
    relations = (rule(figure) for rule in rules.values() if figure.significant > 1)
    return any(each and either_sign(each).holds for each in relations)


def _has_a_plain_sign(relation: Relation, fellows: list[Relation]) -> bool:
    """Between positive figures, in a column whose other signs are all those of the arithmetic."""
    return len(fellows) > 3 and all(member.value > 0 for member in relation.members[1:])


def _is_nudged(relation: Relation) -> bool:
    """Shares are made to add up to 100, and whole percentages of growth to match their causes."""
    if not isinstance(relation, Ratio):
        return False
    if relation.growth:
        is_whole = relation.printed.step * relation.printed.scale > 0.005
        return relation.is_within(0.8 if is_whole else 0.55)  # The latter is rounding twice.
    return relation.is_within(NUDGE)
