"""One way to write each calculation, whichever way its data set wrote it.

The decoder learns from tokens, so ``new / old - 1`` and ``(new - old) / old`` would compete.
"""

from collections import Counter
from dataclasses import replace
from fractions import Fraction

from crossfoot.executor.terms import Literal, Node, Term, node, rewrite
from crossfoot.grammar.syntax import Constant, Number

_SEVERAL = ("sum", "average", "min", "max")


def canonical(term: Term) -> Term:
    for rule in (_plain, _flat, _average, _growth):
        term = rewrite(term, rule)
    return term


def without_final_hundred(term: Term) -> Term:
    """A ratio is a fraction with the unit percent, so ``* 100`` only belongs to its display."""
    match term:
        case Node("multiply", (Node() as ratio, factor) | (factor, Node() as ratio)) if equals(
            factor, 100
        ):
            return ratio
        case Node("divide", (top, bottom)) if (part := _hundredth(top)) is not None:
            return node("divide", part, bottom)
        case Node("subtract", (top, whole)) if equals(whole, 100) and (part := _hundredth(top)):
            return node("subtract", part, Constant("1"))
        case Node("subtract" | "add" | "sum" | "average" as operation, operands):
            parts = tuple(map(without_final_hundred, operands))
            if all(part != operand for part, operand in zip(parts, operands, strict=True)):
                return Node(operation, parts)
    return term


def with_copies(term: Term) -> Term:
    """Numbers the equal literals of each step, so that each can be bound to its own place."""
    return rewrite(term, _number_copies)


def equals(term: Term, value: int | Fraction) -> bool:
    return isinstance(term, Literal | Number | Constant) and term.value == value


def _hundredth(term: Term) -> Term | None:
    match term:
        case Node("multiply", (part, factor)) if equals(factor, 100):
            return part
    return None


def _plain(term: Term) -> Term:
    match term:
        case Node("lookup", (only,)):
            return only
        case Node("add", (only, Literal(value, constant=True))) if value == 0:
            return only
        case Node(operation, (only,)) if operation in _SEVERAL:
            return only
        case Node("multiply" | "divide", (Node() as only, Literal(value, False))) if value == 1:
            return only
    return term


def _flat(term: Term) -> Term:
    if not (isinstance(term, Node) and term.operation in ("add", "sum")):
        return term
    parts = [part for operand in term.operands for part in _addends(operand)]
    return node("sum" if len(parts) > 2 else "add", *parts)


def _addends(term: Term) -> tuple[Term, ...]:
    is_sum = isinstance(term, Node) and term.operation in ("add", "sum")
    return term.operands if isinstance(term, Node) and is_sum else (term,)


def _average(term: Term) -> Term:
    match term:
        case Node("divide", (Node("multiply", (total, sign)), divisor)) if equals(sign, -1):
            return node("multiply", _average(node("divide", total, divisor)), sign)
        case Node("divide", (Node("add" | "sum", parts), divisor)):
            *figures, last = parts
            # FinQA's tool recorded some averages of n figures as (a + b + ... + n) / 2.
            miscounted = isinstance(last, Literal) and last.constant and equals(last, len(figures))
            if miscounted and len(figures) > 1 and equals(divisor, 2):
                return node("average", *figures)
            if equals(divisor, len(parts)):
                return node("average", *parts)
    return term


def _growth(term: Term) -> Term:
    match term:
        case Node("subtract", (Node("divide", (new, old)), one)) if equals(one, 1):
            return node("divide", node("subtract", new, old), old)
    return term


def _number_copies(term: Term) -> Term:
    match term:
        case Node("divide", (Node("subtract", (_, Literal() as old)) as change, Literal() as base)):
            if base.value == old.value:
                return node("divide", change, old)
        case Node(operation, operands) if operation != "multiply":
            seen: Counter[Term] = Counter()
            numbered = []
            for operand in operands:
                copy = seen[operand]
                seen[operand] += 1
                numbered.append(
                    replace(operand, copy=copy) if isinstance(operand, Literal) else operand
                )
            return node(operation, *numbered)
    return term
