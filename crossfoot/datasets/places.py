"""Finds the cell or the figure in prose that each literal of a gold program stands for.

A value is often printed in several places. The choice weighs gold evidence, the words and years
that a place shares with the question, and whether the operands lie in one row, column or sentence.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from crossfoot.document.model import Cell, Document, Figure
from crossfoot.executor.terms import Literal, reference
from crossfoot.grammar.syntax import CellRef, Reference, TextRef

_EVIDENCE, _CELL, _WORDS, _YEAR = 3.0, 1.0, 4.0, 1.0
_OTHER_SIGN, _OTHER_PERCENT = 1.0, 1.5
_IN_LINE, _SAME_TABLE, _REUSED = 2.0, 0.5, 20.0
_TIE = 0.5
_BEAM = 12
_STOP_WORDS = frozenset(
    """the and for was what were are how much many from that this with between percent
    percentage change total which did does million billion thousand year""".split()  # noqa: SIM905
)


@dataclass(frozen=True, slots=True)
class Evidence:
    """Where gold says the operands are, as far as it says."""

    cells: frozenset[CellRef] = frozenset()
    text: str = ""
    """The passages, which the document may have cut into sentences in its own way."""


NO_EVIDENCE = Evidence()


@dataclass(frozen=True, slots=True)
class Match:
    """A place that prints a literal's digits."""

    place: Reference
    figure: Cell | Figure
    value: Fraction
    score: float


def words(text: str) -> frozenset[str]:
    """Content words and years, cut short so that "increased" meets "increase"."""
    found = re.findall(r"[a-z]{3,}|(?:19|20)\d\d", text.lower())
    return frozenset(w.removesuffix("s")[:6] for w in found if w not in _STOP_WORDS)


def matches(
    literal: Literal, document: Document, question: str, evidence: Evidence = NO_EVIDENCE
) -> list[Match]:
    """The places of the literal's value, or of its digits with another sign or "%"."""
    size, index, asked = abs(literal.value), _index(document), words(question)
    if literal.percent:
        other = [entry for entry in index.get(size * 100, ()) if not has_percent_sign(entry[1])]
    else:
        other = [entry for entry in index.get(size / 100, ()) if has_percent_sign(entry[1])]
    found = []
    for place, figure in dict([*index.get(size, ()), *other]).items():
        value = figure.value or Fraction(0)
        score = _fit(place, figure, document, asked, evidence)
        score -= _OTHER_SIGN * (value * literal.value < 0)
        score -= _OTHER_PERCENT * (abs(value) != size)
        found.append(Match(place, figure, value, score))
    return found


def choose(
    options: Mapping[Literal, Sequence[Match]], fixed: Sequence[Reference] = ()
) -> dict[Literal, Match]:
    """The places that fit best together, by a beam search from the least ambiguous literal."""
    order = sorted(options, key=lambda literal: len(options[literal]))
    beam: list[tuple[float, tuple[Match, ...]]] = [(0.0, ())]
    for position, literal in enumerate(order):
        grown = []
        for score, chosen in beam:
            others = [*fixed, *(match.place for match in chosen)]
            # Gold may write one figure with both signs; only copies must stand apart.
            taken = {
                match.place
                for other, match in zip(order[:position], chosen, strict=True)
                if other.copy != literal.copy
            }
            for match in options[literal]:
                gain = support(match, others) - _REUSED * (match.place in taken)
                grown.append((score + gain, (*chosen, match)))
        beam = sorted(grown, key=lambda entry: -entry[0])[:_BEAM]
    return dict(zip(order, beam[0][1], strict=True))


def support(match: Match, others: Iterable[Reference]) -> float:
    """The score of a place beside the other operands."""
    closeness = [_closeness(match.place, other) for other in others if other != match.place]
    if not closeness:
        return match.score
    return match.score + (max(closeness) + sum(closeness) / len(closeness)) / 2


def twins(chosen: Match, options: Sequence[Match], used: Sequence[Reference]) -> list[Reference]:
    """The other places that print the same figure, unless that looks like chance."""
    others = [place for place in used if place != chosen.place]
    floor = support(chosen, others) - _TIE
    return [
        match.place
        for match in options
        if match.place not in used
        and match.value == chosen.value
        and (support(match, others) >= floor or _same_fact(chosen, match))
    ]


def has_percent_sign(figure: Cell | Figure) -> bool:
    """As opposed to a bare 2.9 under a "%" header, whose value is 2.9."""
    return figure.unit == "percent" and figure.scale == 1


def is_distinctive(value: Fraction) -> bool:
    """Whether a value has too many digits to be on a page twice by chance."""
    return len(f"{float(abs(value)):.6f}".replace(".", "").strip("0")) >= 3


def _same_fact(one: Match, other: Match) -> bool:
    first, second = one.figure, other.figure
    if first.scale and second.scale and first.scale != second.scale:
        return False
    if _closeness(one.place, other.place) == _IN_LINE and first.period != second.period:
        return False
    return is_distinctive(one.value)


def _closeness(one: Reference, other: Reference) -> float:
    if isinstance(one, CellRef) and isinstance(other, CellRef) and one.table == other.table:
        return _IN_LINE if one.row == other.row or one.column == other.column else _SAME_TABLE
    if isinstance(one, TextRef) and isinstance(other, TextRef):
        return {0: _IN_LINE, 1: _SAME_TABLE}.get(abs(one.sentence - other.sentence), 0.0)
    return 0.0


def _fit(
    place: Reference,
    figure: Cell | Figure,
    document: Document,
    asked: frozenset[str],
    evidence: Evidence,
) -> float:
    if isinstance(place, TextRef):
        text = document.sentences[place.sentence - 1].text
        score = _EVIDENCE * (text in evidence.text)
    else:
        assert isinstance(figure, Cell)
        text = " ".join((*figure.row_path, *figure.column_path))
        score = _CELL + _EVIDENCE * (place in evidence.cells)
    own = words(text)
    # A long sentence shares words with any question, so its length counts against it.
    score += _WORDS * len(own & asked) / (len(asked) + len(own - asked) / 4 + 1)
    if figure.period and any(word.isdigit() for word in asked):
        score += _YEAR if str(figure.period.year) in asked else -_YEAR / 2
    return score


@lru_cache(maxsize=64)
def _index(document: Document) -> dict[Fraction, list[tuple[Reference, Cell | Figure]]]:
    """Every figure by its magnitude."""
    figures: list[tuple[Reference, Cell | Figure]] = [
        (reference(cell), cell) for table in document.tables for cell in table.cells
    ]
    for sentence in document.sentences:
        figures += [(TextRef(sentence.number, n), f) for n, f in enumerate(sentence.figures, 1)]
    index = defaultdict(list)
    for place, figure in figures:
        if figure.value is not None:
            index[abs(figure.value)].append((place, figure))
    return dict(index)
