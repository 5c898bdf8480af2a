"""A cause, put in words and exact figures."""

from fractions import Fraction

from crossfoot.checking.causes import Cause, Suspect
from crossfoot.checking.printed import Printed
from crossfoot.checking.relations import Kind, Relation, Sum
from crossfoot.checking.review import Finding
from crossfoot.checking.slips import Slip
from crossfoot.checking.ties import tie
from crossfoot.document.model import Cell, Document
from crossfoot.executor.display import display
from crossfoot.executor.interpreter import run
from crossfoot.executor.trace import Source
from crossfoot.explain.words import counted, path_words

MAX_PLACES = 100
MAX_WORKINGS = 12

_BUT = {
    Kind.TOTAL: "its parts come to",
    Kind.CROSS_TOTAL: "its row comes to",
    Kind.ROLL_FORWARD: "the opening balance and the movements come to",
    Kind.BALANCE: "liabilities and equity come to",
    Kind.CHANGE: "its figures differ by",
    Kind.PERCENTAGE: "its figures give",
}


def finding_of(cause: Cause, document: Document) -> Finding:
    suspect = cause.suspects[0]
    failed = sorted(
        (_facing(relation, suspect.printed) for relation in cause.failed),
        key=lambda each: (
            each.kind is Kind.TIE,
            not each.sure,
            each.printed is not suspect.printed,
        ),
    )
    workings = tuple(
        (_source(each.printed, document), run(each.program(), document))
        for each in failed[:MAX_WORKINGS]
    )
    lead, expected = failed[0], workings[0][1].value
    assert isinstance(expected, Fraction)
    correction = _as_printed(suspect.meant, suspect.printed) if cause.is_pinned else None
    sentences = [_failure(lead, expected, document)]
    if correction is not None:
        sentences.append(_culprit(suspect, correction, lead, document))
    if len(failed) > 1:
        sentences.append(f"The same cause fails {counted(len(failed) - 1, 'other check')}.")
    return Finding(
        lead.kind.value,
        " ".join(filter(None, sentences)),
        workings[0][0],
        expected,
        tuple(_source(each.printed, document) for each in cause.suspects[:MAX_PLACES]),
        workings,
        correction,
        suspect.slip.value if suspect.slip and correction is not None else None,
    )


def _facing(relation: Relation, suspect: Printed) -> Relation:
    """A tie can be told from either side."""
    if isinstance(relation, Sum) and relation.kind is Kind.TIE and relation.members[1] is suspect:
        return tie(suspect, relation.printed, 1 / relation.factor, sure=relation.sure)
    return relation


def _failure(relation: Relation, expected: Fraction, document: Document) -> str:
    figure = relation.printed
    printed = figure.item.value or Fraction(0)
    but = _BUT.get(relation.kind) or f"{_name(relation.members[1], document)} has"
    gap = _shown(abs(printed - expected), figure, points=True)
    return (
        f"{_name(figure, document, capital=True)} is {_shown(printed, figure)}, "
        f"but {but} {_shown(expected, figure)}: a difference of {gap}."
    )


def _culprit(suspect: Suspect, correction: Fraction, lead: Relation, document: Document) -> str:
    figure, witness = suspect.printed, suspect.witness
    if figure is lead.printed and not (suspect.slip or witness):
        return ""
    if not correction and figure is not lead.printed:
        return f"{_name(figure, document, capital=True)} may have been left out."
    name = "It" if figure is lead.printed else _name(figure, document, capital=True)
    own = "" if figure is lead.printed else f", not {_shown(figure.item.value or 0, figure)}"
    seen = f", as {_source(witness, document).name} has it" if witness else ""
    slip = f": {suspect.slip}" if suspect.slip and suspect.slip is not Slip.DIGIT else ""
    return f"{name} is likely meant to be {_shown(correction, figure)}{own}{seen}{slip}."


def _name(figure: Printed, document: Document, *, capital: bool = False) -> str:
    item, address = figure.item, _source(figure, document).name
    if not isinstance(item, Cell):
        return f"{'The' if capital else 'the'} figure at {address}"
    # "Total" alone does not say of what.
    row = item.row_path[-2:] if len(" ".join(item.row_path[-1:])) < 8 else item.row_path[-1:]
    words = ", ".join(filter(None, (path_words(row), " ".join(item.column_path[-2:]))))
    return f"{words} ({address})" if words else address


def _shown(value: Fraction | int, like: Printed, *, points: bool = False) -> str:
    unit = like.item.unit
    return display(
        Fraction(value), "points" if points and unit == "percent" else unit, like.item.scale
    )


def _as_printed(value: float, like: Printed) -> Fraction:
    step = Fraction(f"{like.step:.0e}")
    return round(value / like.step) * step


def _source(figure: Printed, document: Document) -> Source:
    return Source(figure.reference, figure.item, figure.within, document)
