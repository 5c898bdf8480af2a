"""From a gold calculation on bare numbers to an example whose operands point into the document."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from functools import partial
from math import inf

from crossfoot.datasets import places
from crossfoot.datasets.canonical import canonical, equals, with_copies, without_final_hundred
from crossfoot.datasets.example import Example, UnusableError
from crossfoot.datasets.percentages import placed
from crossfoot.datasets.places import NO_EVIDENCE, Evidence, Match
from crossfoot.datasets.signs import MINUS_ONE
from crossfoot.datasets.targets import kind_of, target
from crossfoot.document.figures import find_figures
from crossfoot.document.model import Document
from crossfoot.executor.terms import (
    Leaf,
    Literal,
    Node,
    Term,
    leaves,
    node,
    number,
    parts,
    rewrite,
)
from crossfoot.executor.units import CONVERSIONS
from crossfoot.generator.symbols import CONSTANTS
from crossfoot.grammar.syntax import CellRef, Constant, Reference, TextRef

_CONSTANTS = {constant.value: constant for constant in CONSTANTS}
_PERIODS_IN_A_YEAR = (1, 2, 4, 12)
_YEARS = range(1950, 2061)
# The support that a place needs to be preferred to a constant, or to the question's own figure.
_OVER_A_COUNT, _OVER_A_SCALE, _OVER_THE_QUESTION = 3.0, 5.0, 2.0


def bind(
    identifier: str,
    document: Document,
    question: str,
    gold: Term,
    evidence: Evidence = NO_EVIDENCE,
) -> Example:
    """The canonical program with the result of `gold`, a factor of 100 for "%" aside."""
    asked = {abs(figure.value): figure for figure in find_figures(question)}
    if Fraction(100) not in asked:
        gold = without_final_hundred(gold)
    find = partial(places.matches, document=document, question=question, evidence=evidence)
    gold = rewrite(rewrite(canonical(gold), _minus_one), partial(_years_apart, document))
    gold = with_copies(gold)
    options = {leaf: find(leaf) for leaf in leaves(gold) if isinstance(leaf, Literal)}
    fixed = [leaf for leaf in leaves(gold) if isinstance(leaf, CellRef | TextRef)]
    chosen = places.choose({leaf: found for leaf, found in options.items() if found}, fixed)
    used = [*fixed, *(match.place for match in chosen.values())]

    bound: dict[Literal, Leaf] = {}
    for literal in options:
        match, other = chosen.get(literal), _off_the_page(literal, question)
        if match and (other is None or places.support(match, used) >= _bar(literal, other, gold)):
            bound[literal] = match.place
        elif other is not None:
            bound[literal] = other
        else:
            raise UnusableError("an operand is not among the document's figures")

    term = placed(gold, bound, document)
    program = target(term, document)
    kept = {literal: match for literal, match in chosen.items() if bound[literal] == match.place}
    return Example(identifier, document, question, program, _twins(kept, options), kind_of(term))


def _twins(
    chosen: Mapping[Literal, Match], options: Mapping[Literal, list[Match]]
) -> dict[Reference, tuple[Reference, ...]]:
    used = [match.place for match in chosen.values()]
    found = {m.place: places.twins(m, options[literal], used) for literal, m in chosen.items()}
    return {place: tuple(others) for place, others in found.items() if others}


def _minus_one(term: Term) -> Term:
    match term:
        case Node("multiply" | "divide", (part, Literal(value))) if value == -1:
            return node("multiply", part, MINUS_ONE)
        case Node("multiply", (Literal(value), part)) if value == -1:
            return node("multiply", part, MINUS_ONE)
    return term


def _years_apart(document: Document, term: Term) -> Term:
    """A model cannot point at a year, so ``2006 - 2003`` and that plus 1 become constants."""
    match term:
        case Node("subtract", (Literal() as late, Literal() as early)):
            years = late.value in _YEARS and early.value in _YEARS
            if years and not all(places.matches(year, document, "") for year in (late, early)):
                return _CONSTANTS.get(late.value - early.value, term)
        case Node("add", (Constant() as span, one) | (one, Constant() as span)) if equals(one, 1):
            return _CONSTANTS.get(span.value + 1, term)
    return term


def _off_the_page(literal: Literal, question: str) -> Leaf | None:
    """The literal as a figure of the question or as a constant, if it is one."""
    constant = None if literal.percent and literal.value != 1 else _CONSTANTS.get(literal.value)
    size = abs(literal.value)
    for figure in find_figures(question):
        percent = figure.unit == "percent"
        if abs(figure.value) == size or (percent and abs(figure.value) * 100 == size):
            small = constant is not None and size < 100 and not percent
            return constant if small else number(figure.value, percent)
    return constant


def _bar(literal: Literal, other: Leaf, gold: Term) -> float:
    """How well a place must be supported to win over `other`, a reading off the page."""
    if not isinstance(other, Constant):
        return -inf if places.is_distinctive(literal.value) else _OVER_THE_QUESTION
    steps = [part for part in parts(gold) if literal in part.operands]
    if any(step.operation == "exp" or _completes_a_ratio(literal, step) for step in steps):
        return inf
    if not steps or not all(_is_factor(literal, step) for step in steps):
        return -inf if literal.value < 100 else _OVER_THE_QUESTION
    if literal.value >= 100:
        return _OVER_A_SCALE
    is_count = literal.value in _PERIODS_IN_A_YEAR or steps[0].operation == "divide"
    return _OVER_A_COUNT if is_count else 0


def _is_factor(literal: Literal, step: Node) -> bool:
    """Of two constants multiplied, as in 100 times 1,000,000, the first is an amount."""
    first, last = step.operands[0], step.operands[-1]
    if step.operation == "multiply" and first == literal:
        return not (isinstance(last, Literal) and last.value in CONVERSIONS)
    return step.operation in ("multiply", "divide") and last == literal


def _completes_a_ratio(literal: Literal, step: Node) -> bool:
    """Whether this is the 1 of ``1 + rate`` or of ``1 / years``."""
    return literal == replace(literal, value=Fraction(1), percent=False) and any(
        (isinstance(other, Node) and other.operation in ("divide", "exp"))
        or (isinstance(other, Literal) and other.percent)
        or (step.operation == "divide" and other != literal and _is_constant(other))
        for other in step.operands
    )


def _is_constant(term: Term) -> bool:
    return isinstance(term, Literal | Constant) and term.value in _CONSTANTS
