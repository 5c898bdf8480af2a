"""Keeps gold's answer where gold wrote an operand with another sign than the page has.

An expense printed as (842) is usually 842 in gold. The wrong sign is carried up the tree for
as long as it only flips the result, since it often cancels, as in the growth of an expense.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction

from crossfoot.executor.terms import Leaf, Literal, Node, Term, leaves, node, rewrite
from crossfoot.grammar.syntax import Constant

Value = Callable[[Term], Fraction]
MINUS_ONE = Constant("m1")


def bind_signed(term: Term, bound: Mapping[Literal, Leaf], value: Value) -> Term:
    """The term with its literals replaced, and with the same sign as before."""

    def flipped(leaf: Term) -> bool:
        return isinstance(leaf, Literal) and leaf.value * value(bound[leaf]) < 0

    def place(part: Term) -> Term:
        return bound[part] if isinstance(part, Literal) else part

    def negated(part: Term) -> Term:
        return node("abs", part) if value(part) < 0 else node("multiply", part, MINUS_ONE)

    def exact(part: Term) -> Term:
        """With gold's sign."""
        result, flip = carried(part)
        if not flip:
            return result
        # Which of two magnitudes is the larger must not decide the shape of the program.
        spread = isinstance(part, Node) and (part.operation == "subtract" or value(result) > 0)
        if spread and isinstance(part, Node) and not _negates(part):
            return Node(part.operation, tuple(map(exact, part.operands)))
        return negated(result)

    def carried(part: Term) -> tuple[Term, bool]:
        """With gold's sign or, if the flag is set, the opposite."""
        if not isinstance(part, Node):
            return place(part), flipped(part)
        if _negates(part):
            inner, flip = carried(part.operands[part.operands[0] == MINUS_ONE])
            return inner, not flip
        operands, flips = zip(*map(carried, part.operands), strict=True)
        match part.operation, flips:
            case "multiply" | "divide", (first, second):
                return Node(part.operation, operands), first != second
            case "add" | "subtract" | "sum" | "average", _ if len(set(flips)) == 1:
                return Node(part.operation, operands), flips[0]
            case "subtract", (False, True):
                return Node("add", operands), False
            case "add", (False, True) if value(operands[1]) > 0:
                return Node("subtract", operands), False
            case "add", (True, False) if value(operands[0]) > 0:
                return Node("subtract", operands[::-1]), False
        return Node(part.operation, tuple(map(exact, part.operands))), False

    if any(flipped(leaf) or leaf == MINUS_ONE for leaf in leaves(term)):
        return exact(term)
    return rewrite(term, place)


def _negates(term: Node) -> bool:
    return term.operation == "multiply" and MINUS_ONE in term.operands
