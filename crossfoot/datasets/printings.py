"""The other places that print a program's operands. Any of them is as right as the one labelled."""

from collections.abc import Sequence

from crossfoot.document.model import Document
from crossfoot.executor.terms import referent
from crossfoot.facts.model import Printing
from crossfoot.grammar.syntax import Program, Reference, TextRef
from crossfoot.pipeline.lines import place_of


def places_of(program: Program | None) -> list[Reference]:
    operands = (operand for step in (program.steps if program else ()) for operand in step.operands)
    return list(dict.fromkeys(each for each in operands if isinstance(each, Reference)))


def printings_of(document: Document, place: Reference) -> Sequence[Printing]:
    item = referent(document, place)
    if not item or item.value is None:
        return ()
    within = document.sentences[place.sentence - 1] if isinstance(place, TextRef) else None
    return document.facts.of(item, within).printings


def twins_of(document: Document, place: Reference) -> tuple[Reference, ...]:
    """Those with the same digits."""
    own = referent(document, place)
    same = (p for p in printings_of(document, place) if own and p.item.value == own.value)
    return tuple(other for other in map(place_of, same) if other != place)
