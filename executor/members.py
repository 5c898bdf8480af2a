"""What every step on a set needs: its members' figures, labels and common scale."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from crossfoot.document.scales import ONE
from crossfoot.executor.binding import no_figure
from crossfoot.executor.display import scale_name
from crossfoot.executor.labels import member_labels, places_behind
from crossfoot.executor.steps import converted
from crossfoot.executor.trace import Bound, TracedStep
from crossfoot.executor.units import PROPORTIONS, Quantity, factors


class Members:
    """The work of one step on sets, and the notes that it gathers."""

    def __init__(self, operation: str, earlier: Sequence[TracedStep], by_period: bool) -> None:
        self.operation, self.earlier, self.by_period = operation, earlier, by_period
        self.index = len(earlier)
        self.notes: list[str] = []

    def labelled(self, members: Sequence[Bound]) -> list[Bound]:
        """Each named by what tells it from the others. A group keeps the name that it has."""
        fresh = [n for n, member in enumerate(members) if member.origin or not member.label]
        behind = [places_behind(members[n], self.earlier) for n in fresh]
        named = list(members)
        for n, places, label in zip(
            fresh, behind, member_labels(behind, self.by_period), strict=True
        ):
            origin = places[0] if places else None
            named[n] = replace(members[n], label=label or members[n].display, origin=origin)
        return named

    def filled(self, members: Sequence[Bound]) -> list[Bound]:
        """Blanks are left out, and named."""
        if blanks := [member.name for member in members if member.blank]:
            self.note_blanks(blanks[:5], len(blanks))
        return [member for member in members if not member.blank]

    def note_blanks(self, first: Sequence[str], count: int) -> None:
        listed = ", ".join([*first, *["..."] * (count > len(first))])
        counted = "1 blank cell is" if count == 1 else f"{count:,} blank cells are"
        self.notes.append(f"{counted} left out ({listed}).")

    def note_rank(self, kept: int, wanted: int) -> None:
        if kept > wanted:
            self.notes.append("Members tie for the last place, so all of them are kept.")
        elif kept < wanted:
            self.notes.append(f"The set has only {kept:,}, not {wanted:,}.")

    def figures(self, members: Sequence[Bound]) -> list[Bound]:
        """Any other member without a figure might change the result, so there is none."""
        members = self.filled(members)
        for member in members:
            if member.quantity is None:
                raise no_figure(member, self.operation, self.index)
        return members

    def agreeing(self, operation: str, operands: Sequence[Bound]) -> tuple[Bound, ...]:
        """The operands in one scale, where the operation needs that."""
        found = factors(operation, quantities(operands))
        return tuple(self._converted(bound, found.get(n, ONE)) for n, bound in enumerate(operands))

    def in_one_scale(self, members: Sequence[Bound]) -> tuple[Bound, ...]:
        """A list has one scale, whatever its members measure. Unlike things go to units."""
        known = quantities(members)
        scaled_units = {each.unit for each in known if each.scale is not None}

        def scale(quantity: Quantity) -> Fraction | None:
            # A count of stores listed beside millions of dollars is not in millions.
            unlike = quantity.scale is None and scaled_units and quantity.unit not in scaled_units
            return ONE if unlike else quantity.scale

        scales = {found for each in known if (found := scale(each)) is not None}
        if len(scales) < 2:
            return tuple(members)
        target = ONE if scaled_units.intersection(PROPORTIONS) else min(scales)
        return tuple(
            self._converted(member, (scale(member.quantity) or target) / target)
            if member.quantity
            else member
            for member in members
        )

    def _converted(self, bound: Bound, factor: Fraction) -> Bound:
        after = converted(bound, factor, self.index)
        if after is not bound and after.quantity and after.quantity.scale:
            scale = after.quantity.scale
            note = f"Figures in {scale_name(scale * factor)} are converted to {scale_name(scale)}."
            self.notes += [note] * (note not in self.notes)
        return after


def quantities(bounds: Sequence[Bound]) -> list[Quantity]:
    return [bound.quantity for bound in bounds if bound.quantity]
