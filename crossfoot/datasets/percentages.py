"""Keeps a calculation's meaning where gold and the page disagree on a "%". The page wins."""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial

from crossfoot.datasets.canonical import canonical
from crossfoot.datasets.example import UnusableError
from crossfoot.datasets.places import has_percent_sign
from crossfoot.datasets.signs import bind_signed
from crossfoot.document.model import Document
from crossfoot.executor.terms import Leaf, Literal, Node, Term, node, referent, rewrite, value_of
from crossfoot.grammar.syntax import CellRef, Constant, Number, TextRef

_ONE, _HUNDRED = Constant("1"), Constant("100")


def placed(gold: Term, bound: Mapping[Literal, Leaf], document: Document) -> Term:
    """The term on its bound operands, with gold's result but for a factor of 100."""
    value = partial(value_of, document=document)
    try:
        literal = canonical(bind_signed(gold, bound, value))
        term = rewrite(literal, partial(_in_fractions, document))
        if term != literal or all(abs(value(bound[each])) == abs(each.value) for each in bound):
            return canonical(term)
        # Gold wrote 35% for a bare 35, which has to be divided if it is applied to an amount.
        bare = {leaf for each, leaf in bound.items() if abs(value(leaf)) > abs(each.value)}
        divided = rewrite(term, partial(_hundredth_of, bare))
        for factor in (1, 100, Fraction(1, 100)):
            for reading in (term, divided):
                if value(reading) * factor == value(gold):
                    return reading
    except ZeroDivisionError:
        raise UnusableError("the gold program does not run") from None
    raise UnusableError("gold mixes percentages with other figures")


def _in_fractions(document: Document, term: Term) -> Term:
    """A printed 35% is already 0.35: it needs no dividing by 100, and its whole is 1."""
    is_percentage = partial(_is_percentage, document)
    match term:
        case Node("divide", (part, divisor)) if divisor == _HUNDRED and is_percentage(part):
            return part
        case Node("divide", (Node("multiply", (part, factor)), rate)) if factor == _HUNDRED:
            return node("divide", part, rate) if is_percentage(rate) else term
        case Node("divide", (Node("multiply", pair) as product, divisor)) if divisor == _HUNDRED:
            return product if any(map(is_percentage, pair)) else term
        case Node("add" | "subtract" as operation, operands) if any(map(is_percentage, operands)):
            return node(operation, *(_ONE if each == _HUNDRED else each for each in operands))
    return term


def _is_percentage(document: Document, term: Term) -> bool:
    if isinstance(term, Node):
        alike = term.operation in ("add", "subtract", "sum", "average")
        return alike and any(_is_percentage(document, each) for each in term.operands)
    if isinstance(term, CellRef | TextRef):
        figure = referent(document, term)
        return figure is not None and has_percent_sign(figure)
    return isinstance(term, Number) and term.text.endswith("%")


def _hundredth_of(bare: set[Leaf], term: Term) -> Term:
    if isinstance(term, Node) and term.operation in ("multiply", "divide"):
        operands = (node("divide", o, _HUNDRED) if o in bare else o for o in term.operands)
        return node(term.operation, *operands)
    return term
