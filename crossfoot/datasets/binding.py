"""From a gold calculation on bare numbers to an example whose operands point into the document."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

from crossfoot.datasets import places
from crossfoot.datasets.canonical import canonical, equals, with_copies, without_final_hundred
from crossfoot.datasets.example import Example, UnusableError
from crossfoot.datasets.places import NO_EVIDENCE, Evidence, Match
from crossfoot.datasets.signs import MINUS_ONE, bind_signed
from crossfoot.datasets.targets import kind_of, target
from crossfoot.datasets.terms import (
    Leaf,
    Literal,
    Node,
    Term,
    leaves,
    node,
    number,
    parts,
    rewrite,
    value_of,
)
from crossfoot.document.figures import find_figures
from crossfoot.document.model import Document
from crossfoot.generator.symbols import CONSTANTS
from crossfoot.grammar.syntax import CellRef, Constant, Reference, TextRef

_CONSTANTS = {constant.value: constant for constant in CONSTANTS}
_ONE, _HUNDRED = Constant("1"), Constant("100")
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

    term = _with_gold_result(gold, bound, document)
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
        return -_OVER_A_SCALE if places.is_distinctive(literal.value) else _OVER_THE_QUESTION
    steps = [part for part in parts(gold) if literal in part.operands]
    if any(step.operation == "exp" or _completes_a_ratio(literal, step) for step in steps):
        return float("inf")
    if all(_is_factor(literal, step) for step in steps) and steps:
        return _OVER_A_SCALE if literal.value >= 100 else _OVER_A_COUNT
    return -_OVER_A_SCALE if literal.value < 100 else _OVER_THE_QUESTION


def _is_factor(literal: Literal, step: Node) -> bool:
    return step.operation == "multiply" or (step.operation, step.operands[-1]) == (
        "divide",
        literal,
    )


def _completes_a_ratio(literal: Literal, step: Node) -> bool:
    """Whether this is the 1 of ``1 + rate`` or of ``1 / years``."""
    return literal.value == 1 and any(
        (isinstance(other, Node) and other.operation in ("divide", "exp"))
        or (isinstance(other, Literal) and other.percent and not literal.percent)
        or (step.operation == "divide" and equals(other, 3) | isinstance(other, Constant))
        for other in step.operands
    )


def _with_gold_result(gold: Term, bound: Mapping[Literal, Leaf], document: Document) -> Term:
    value = partial(value_of, document=document)
    try:
        term = canonical(bind_signed(gold, bound, value))
        if all(abs(value(leaf)) == abs(literal.value) for literal, leaf in bound.items()):
            return term
        wanted = value(gold)
        bare = {leaf for lit, leaf in bound.items() if abs(value(leaf)) > abs(lit.value)}
        readings = [term, *_percent_repairs(term, bare)]
        for factor in (1, 100, Fraction(1, 100)):
            for reading in readings:
                if value(reading) * factor == wanted:
                    return reading
    except ZeroDivisionError:
        raise UnusableError("the gold program divides by zero") from None
    raise UnusableError("gold mixes percentages with other figures")


def _percent_repairs(term: Term, bare: set[Leaf]) -> Iterator[Term]:
    """Other readings where gold wrote 35 for the page's 35%, or 35% for a `bare` 35."""

    def undivided(part: Term) -> Term:
        match part:
            case Node("divide", (percentage, divisor)) if divisor == _HUNDRED:
                return percentage
            case Node("add" | "subtract" as operation, operands):
                return node(operation, *(_ONE if o == _HUNDRED else o for o in operands))
        return part

    yield rewrite(term, undivided)
    if any(
        step.operation in ("multiply", "divide") or _ONE in step.operands for step in parts(term)
    ):
        yield rewrite(term, lambda part: node("divide", part, _HUNDRED) if part in bare else part)
