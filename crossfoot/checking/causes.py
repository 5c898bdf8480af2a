"""Failures with one cause are one finding, and the figure that explains them all comes first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Interval, Printed
from crossfoot.checking.relations import Kind, Relation, Sum
from crossfoot.checking.slips import Slip, slip_of
from crossfoot.document.model import Sentence, Spot
from crossfoot.facts.links import SURE, significant


@dataclass(frozen=True, eq=False)
class Suspect:
    """A figure, and what would follow if it alone were wrong."""

    printed: Printed
    meant: float
    """What it would then be."""
    mends: tuple[Relation, ...]
    """The failed relations that would then hold."""
    breaks: int
    """How many totals and changes that hold would then fail."""
    copies: int
    """How many other places print it as it is. A slip may have been copied."""
    witness: Printed | None
    """A cell that prints the right figure."""
    slip: Slip | None

    @cached_property
    def ways(self) -> int:
        """How many of those it mends share no other figure. All its ties count as one."""
        met, ways = {self.printed}, set[object]()
        for relation in self.mends if len(self.mends) > 1 else ():
            if len(met.intersection(relation.members)) == 1:
                ways.add(Kind.TIE if len(relation.members) == 2 else relation)
                met.update(relation.members)
        return len(ways) or 1

    @cached_property
    def grounds(self) -> tuple[int, ...]:
        """The greater, the likelier."""
        slip = len(Slip) - list(Slip).index(self.slip) if self.slip else 0
        telling = self.slip is Slip.SWAPPED, bool(self.witness), not self.copies, slip
        return self.ways, not self.breaks, *telling, len(self.mends), bool(self.printed.value)


@dataclass(frozen=True, slots=True)
class Cause:
    suspects: tuple[Suspect, ...]
    """The likeliest first."""
    failed: tuple[Relation, ...]

    @property
    def order(self) -> tuple[bool, Spot]:
        """Tables first, then sentences."""
        spot = self.suspects[0].printed.spot
        return not spot[0], spot

    @property
    def is_pinned(self) -> bool:
        """Whether anything points to the first suspect rather than to the next."""
        first = self.suspects[0]
        rivals = (each for each in self.suspects if each.printed.digits != first.printed.digits)
        return first.grounds > next(rivals, first).grounds


def find_causes(relations: Sequence[Relation], figures: Figures) -> Iterator[Cause]:
    suspects = sorted(_suspects(relations, figures), key=lambda each: each.grounds, reverse=True)
    by_relation = defaultdict(list)
    for suspect in suspects:
        for relation in suspect.mends:
            by_relation[relation].append(suspect)
    causes: dict[object, Cause] = {}
    explained: set[Relation] = set()
    for suspect in suspects:
        if not explained.isdisjoint(suspect.mends):
            continue
        explained.update(suspect.mends)
        if _is_borne_out(suspect):
            others = [each for failed in suspect.mends for each in by_relation[failed]]
            others.sort(key=lambda each: each.grounds, reverse=True)
            cause = Cause(_once_each([suspect, *others]), suspect.mends)
            key = _copy_key(cause)
            causes[key] = _joined(causes[key], cause) if key in causes else cause
    yield from causes.values()


def _suspects(relations: Sequence[Relation], figures: Figures) -> Iterator[Suspect]:
    needs: dict[Printed, dict[Relation, Interval]] = defaultdict(dict)
    for relation in relations:
        for member, right in () if relation.holds else relation.mends().items():
            needs[member][relation] = right
    holding: dict[Printed, list[Relation]] = defaultdict(list)
    for relation in relations if needs else ():
        for member in relation.members if relation.holds else ():
            holding[member].append(relation)
    for member, own in needs.items():
        for mends in _consistent(own):
            yield _suspect(member, mends, holding[member], figures)


def _consistent(needs: dict[Relation, Interval]) -> list[dict[Relation, Interval]]:
    """The relations that one figure in this place would mend together, the most exact first."""
    groups: list[dict[Relation, Interval]] = []
    for relation, right in sorted(needs.items(), key=lambda need: need[1].half):
        group = next((each for each in groups if next(iter(each.values())).meets(right)), None)
        if group is None:
            groups.append(group := {})
        group[relation] = right
    return groups


def _suspect(
    printed: Printed, mends: dict[Relation, Interval], holding: list[Relation], figures: Figures
) -> Suspect:
    right = next(iter(mends.values()))
    slip, meant = slip_of(printed, right) or (None, right.middle)
    copies = sum(each.kind is Kind.TIE for each in holding)
    breaks = sum(isinstance(each, Sum) for each in holding) - copies
    witness = None
    if significant(abs(meant)) >= SURE and slip is not Slip.SIGN:
        tied = {member for each in mends if each.kind is Kind.TIE for member in each.members}
        witness = next((w for w in figures.printing(meant, printed) if w not in tied), None)
    return Suspect(printed, meant, tuple(mends), breaks, copies, witness, slip)


def _is_borne_out(suspect: Suspect) -> bool:
    """A relation that the report may not mean needs a telling slip, or another that fails too."""
    if any(relation.sure for relation in suspect.mends):
        return True
    telling = suspect.slip is Slip.SWAPPED and suspect.printed.significant > 2
    # Between two printings, a factor of 1,000 is more often a note of scale that was misread.
    telling = telling or (suspect.slip is Slip.SCALE and len(suspect.mends[0].members) > 3)
    return not suspect.breaks and (telling or suspect.ways > 1)


def _once_each(suspects: Iterable[Suspect]) -> tuple[Suspect, ...]:
    first: dict[Printed, Suspect] = {}
    for suspect in suspects:
        first.setdefault(suspect.printed, suspect)
    return tuple(first.values())


def _copy_key(cause: Cause) -> object:
    """One slip that was copied from sentence to sentence is one cause."""
    first = cause.suspects[0].printed
    if isinstance(first.within, Sentence) and all(each.kind is Kind.TIE for each in cause.failed):
        return first.digits, cause.failed[0].members[1]
    return cause.suspects[0]


def _joined(one: Cause, other: Cause) -> Cause:
    suspects = _once_each((one.suspects[0], other.suspects[0], *one.suspects, *other.suspects))
    return Cause(suspects, one.failed + other.failed)
