"""What a follow-up may do with earlier results.

revenue in 2024?  and in 2023?  what is the difference?  ->  subtract(first, second)
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import permutations
from typing import TypeGuard

from crossfoot.document.model import Document
from crossfoot.executor.terms import Literal, Node, Term, leaves, node, parts, value_of
from crossfoot.grammar.syntax import Constant, RangeRef
from crossfoot.pipeline.completing import FollowUp
from crossfoot.pipeline.turns import Turn
from crossfoot.question.analysis import literal
from crossfoot.question.task import Answer
from crossfoot.question.task import Move as Change
from crossfoot.question.words import resembles

_MOST_RESULTS = 4
WORDS = {
    "subtract": "{} minus {}",
    "divide": "{} divided by {}",
    "growth": "the percentage change to {} from {}",
    "add": "{} plus {}",
    "average": "the average of {} and {}",
    "multiply": "{} times {}",
    "greater": "whether {} is greater than {}",
}
_EITHER_WAY = ("add", "average", "multiply")
_CONSTANTS = {
    "multiply": ("100", "1000", "1000000"),
    "subtract": ("1", "100"),
    "growth": ("100",),
}
"""For a percentage, a change of scale, and the base of a ratio or of an index."""


@dataclass(frozen=True)
class Operand:
    kind: str
    """The operation that gave a result; or "first" or "second" of one, "figure", "new"..."""
    term: Term | None
    """None for the figure that is still to be looked up."""
    value: Fraction | None = None
    turn: Turn | None = None
    age: int = 0
    """1 for the last result."""


@dataclass(frozen=True)
class Move:
    operation: str
    """One of `WORDS`, or "ask" for a question that is put to the report."""
    operands: tuple[Operand, ...] = ()

    def term(self, new: Term | None = None) -> Term:
        first, second = (each.term or new for each in self.operands)
        assert first and second
        if self.operation == "growth":
            return node("divide", node("subtract", first, second), second)
        return node(self.operation, first, second)

    def value(self, new: Fraction | None = None) -> Fraction | None:
        """Scales aside. None unless it is a number, of operands that are known."""
        values = [new if each.value is None else each.value for each in self.operands]
        known = [Operand("", Literal(value)) for value in values if value is not None]
        if len(known) < 2 or self.operation == "greater":
            return None
        return value_of(Move(self.operation, tuple(known)).term(), Document())


ASK = Move("ask")


def moves(follow_up: FollowUp, document: Document) -> list[Move]:
    """`ASK` first. None leaves unused a measure that the question names."""
    if follow_up.is_fragment or follow_up.stands_alone or not follow_up.turns[-1].term:
        return [ASK]
    held = _held(follow_up.turns, document)
    if follow_up.frame.task.answer is not Answer.NUMBER:
        is_test = follow_up.frame.task.answer is Answer.TRUTH and not follow_up.frame.figures
        found = [Move("greater", pair) for pair in permutations(held, 2) if is_test]
    else:
        found = [*_between(held), *_on_the_last(follow_up, held)]
    if follow_up.frame.task.move is Change.GROWTH:
        found = [move for move in found if not _is_an_amount(move)]
    return [ASK, *(move for move in found if _uses_all(follow_up, move))]


def _held(turns: Sequence[Turn], document: Document) -> list[Operand]:
    """The last few results, and the two operands of those that have two. No figure comes twice."""
    found: dict[Fraction, Operand] = {}
    for turn in reversed(turns):
        if turn.term and (value := turn.value) is not None and len(found) < _MOST_RESULTS:
            found.setdefault(
                value, Operand(kind_of(turn.term), turn.term, value, turn, len(found) + 1)
            )
    for result in list(found.values())[:2]:
        if _is_arithmetic(result.term) and len(result.term.operands) == 2:
            for place, part in zip(("first", "second"), result.term.operands, strict=True):
                value, kind = value_of(part, document), f"{place} of {result.kind}"
                found.setdefault(value, replace(result, kind=kind, term=part, value=value))
    return list(found.values())


def _is_arithmetic(term: Term | None) -> TypeGuard[Node]:
    """As opposed to a sum over the rows that pass a test, whose parts are no single figures."""
    return (
        isinstance(term, Node)
        and all(part.operation in (*WORDS, "sum", "abs") for part in parts(term))
        and not any(isinstance(leaf, RangeRef) for leaf in leaves(term))
    )


def kind_of(term: Term) -> str:
    if not isinstance(term, Node) or len(term.operands) < 2:
        return "lookup"
    if term.operation == "multiply" and term.operands[1] == Constant("m1"):
        return "lookup"
    return {"sum": "add"}.get(term.operation, term.operation)


def _between(held: Sequence[Operand]) -> Iterator[Move]:
    for (place, first), (other, second) in permutations(enumerate(held), 2):
        for operation in WORDS:
            is_again = operation in _EITHER_WAY and place > other
            divides_by_nil = operation in ("divide", "growth") and not second.value
            if not (is_again or divides_by_nil or operation == "greater"):
                yield Move(operation, (first, second))


def _on_the_last(follow_up: FollowUp, held: Sequence[Operand]) -> Iterator[Move]:
    last, figures = held[0], follow_up.frame.question.figures
    others = [Operand("figure", literal(f), f.value) for f in figures[:2] if f.value]
    others += [Operand("new", None)] if follow_up.looked_up() else []
    for other in others:
        for operation in ("subtract", "divide", "growth", "add", "multiply"):
            yield Move(operation, (last, other))
            if operation in ("subtract", "divide") and last.value:
                yield Move(operation, (other, last))
        # One share leads to the next, of the same whole.
        if last.kind == "divide" and isinstance(last.term, Node) and other.kind == "new":
            bases = (each for each in held if each.term == last.term.operands[1])
            yield from (Move("divide", (other, base)) for base in bases)
    for operation, names in _CONSTANTS.items():
        for name in names:
            yield Move(operation, (last, Operand(name, Constant(name), Fraction(name))))
    for result in held:
        if result.kind == "add" and result.term:
            count = _terms(result.term)
            yield Move("divide", (result, Operand("count", Constant(str(count)), Fraction(count))))


def _terms(term: Term) -> int:
    return (
        sum(map(_terms, term.operands)) if kind_of(term) == "add" and isinstance(term, Node) else 1
    )


def _is_an_amount(move: Move) -> bool:
    is_plain = all(operand.kind == "lookup" for operand in move.operands)
    return is_plain and move.operation in ("add", "subtract", "average")


def _uses_all(follow_up: FollowUp, move: Move) -> bool:
    """Beside "that", a stray word may be a loose name for a result; a known measure never is."""
    if any(operand.kind == "new" for operand in move.operands):
        return True
    frames = [operand.turn.frame for operand in move.operands if operand.turn]
    known = frozenset().union(*(frame.question.stems for frame in frames))
    years = frozenset().union(*(frame.question.years for frame in frames))
    if years and not (follow_up.frame.question.years <= years or follow_up.points_back):
        return False
    senses = {sense for frame in frames for span in frame.spans for sense in span.senses}
    for span in follow_up.named:
        sense = next((name for name, chance in span.senses.items() if chance > 0.5), None)
        is_met = sense in senses or all(resembles(s, known) for s in follow_up.own_stems(span))
        if not is_met and (sense or not follow_up.points_back):
            return False
    return True
