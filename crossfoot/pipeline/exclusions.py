"""A line without some of its parts: "revenue excluding services", "profit before restructuring"."""

from collections.abc import Iterator

from crossfoot.document.model import Cell, Document
from crossfoot.facts.model import Printing
from crossfoot.pipeline.lines import agreement, printing_of, series_of
from crossfoot.pipeline.linking import Linker
from crossfoot.pipeline.series import Link, Series, combined
from crossfoot.pipeline.wording import fit, labels_of
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.words import stems

LESS_A_PART, LESS_A_MEMBER, KEPT_WHOLE = "less a part", "less a member", "kept whole"
_WITHOUT = stems("non ex excl excluding exclusive outside other before without")


def without(line: Series, document: Document, frame: Frame, linker: Linker) -> Series:
    """Marked with what was done. A line that has no such part is kept whole."""
    whole = line.links[0]
    for excluded in frame.excluded:
        if is_printed_without(whole.printing, excluded.name):
            line = line.marked(LESS_A_PART)
            continue
        found = _part(whole, excluded, document, frame, linker)
        if not found:
            return line.marked(KEPT_WHOLE)
        sign, link, mark = found
        part = series_of(document, frame, link)
        line = combined("subtract" if sign > 0 else "add", [line, part]).marked(mark)
    return line


def is_printed_without(printing: Printing, name: str) -> bool:
    """As "Non-U.S." is, and "Income before restructuring"."""
    paths = (getattr(printing.item, axis, ()) for axis in ("row_path", "column_path"))
    return any(stems(name) <= own and own & _WITHOUT for path in paths for own in map(stems, path))


def _part(
    whole: Link, excluded: Subject, document: Document, frame: Frame, linker: Linker
) -> tuple[int, Link, str] | None:
    """The part, with the sign by which its series enters the whole's."""
    member = whole.subject.within(excluded.name)
    named = []
    for sign, cell in _parts(document, whole):
        printing = printing_of(document, cell)
        own = fit(document, frame, excluded, printing, near=True)
        if not own.missing or own.concept > SURE:
            named.append((own.unasked, sign, printing))
    if named:
        _, sign, printing = min(named, key=lambda each: each[0])
        is_member = agreement(document, whole.subject, printing) > SURE
        # With no senses, its figures are taken as printed, as the total takes them.
        link = Link(Subject(labels_of(printing)[0]), printing, whole.probability)
        return sign, link, LESS_A_MEMBER if is_member else LESS_A_PART
    for link in linker.links(member)[:1]:
        own = fit(document, frame, member, link.printing)
        is_a_part = not fit(document, frame, excluded, link.printing, near=True).missing
        is_a_part = is_a_part or (not own.strays and not excluded.sense)
        if link.probability > SURE and is_a_part and (own.concept > SURE or not own.missing):
            return (1, link, LESS_A_MEMBER) if link.printing != whole.printing else None
    return None


def _parts(document: Document, whole: Link) -> Iterator[tuple[int, Cell]]:
    """All that adds up to it, at any depth, wherever it is printed."""
    facts, own = document.facts, whole.printing
    for printing in facts.of(own.item, own.within).printings:
        if isinstance(printing.item, Cell):
            waiting = [(printing.sign if whole.subject.sense else 1, printing.item)]
            seen = {printing.item}
            while waiting:
                outer, cell = waiting.pop()
                for sign, part in (*facts.parts(cell), *facts.parts(cell, across=True)):
                    if part not in seen and part.value is not None:
                        seen.add(part)
                        waiting.append((outer * sign, part))
                        yield outer * sign, part
