"""What the chooser is told of a follow-up and of each move, none of it weighed by hand."""

from fractions import Fraction
from itertools import pairwise

from crossfoot.executor.terms import Node
from crossfoot.pipeline.completing import FollowUp
from crossfoot.pipeline.moves import Move, Operand, kind_of
from crossfoot.question.roles import NAMING
from crossfoot.question.words import stems


def cues(follow_up: FollowUp) -> list[str]:
    """What the question says, but for its figures."""
    frame, question = follow_up.frame, follow_up.frame.question
    said = ["0" if word.stem[0].isdigit() else word.stem for word in question.words]
    task = (f"{name}={choice.name}" for name, choice in frame.task._asdict().items())
    return [
        *dict.fromkeys((*said, *map(" ".join, pairwise(said)))),
        *task,
        *{f"role={span.role.name}" for span in frame.spans},
        f"years={min(len(question.years), 3)}",
        f"named={min(len(follow_up.named), 2)}",
        f"points={follow_up.points_back}",
        f"figures={bool(question.figures)}",
    ]


def manners(move: Move) -> list[str]:
    """The sorts that a move is of. Each cue has a weight for each of these."""
    if not move.operands:
        return [move.operation]
    first, second = move.operands
    kinds = [
        each.kind if not each.turn or each.kind != "lookup" else "one" for each in move.operands
    ]
    return [
        move.operation,
        f"{move.operation} from {kinds[0]}",
        f"{move.operation} by {kinds[1]}",
        f"{move.operation} order {_sign(first.age, second.age)}",
        f"{move.operation} size {_sign(first.value, second.value)}",
    ]


def traits(follow_up: FollowUp, move: Move) -> list[str]:
    """How a move fits the conversation. Each has one weight."""
    turns, question, name = follow_up.turns, follow_up.frame.question, move.operation
    recent = " ".join(kind_of(turn.term) if turn.term else "none" for turn in turns[-2:])
    said = frozenset().union(*map(follow_up.own_stems, follow_up.named))
    if not move.operands:
        earlier = [turn.frame.question for turn in turns]
        new_words = min(len(said.difference(*(each.stems for each in earlier))), 3)
        new_years = bool(question.years.difference(*(each.years for each in earlier)))
        return [f"ask after {recent}", f"ask words {new_words}", f"ask years {new_years}"]
    first, second = move.operands
    own = [each.turn.frame.question if each.turn else None for each in move.operands]
    years = [each.years if each else frozenset() for each in own]
    known = [each.stems if each else frozenset() for each in own]
    kinds, brings = f"{first.kind}, {second.kind}", "new" in (first.kind, second.kind)
    is_alike = own[0] and own[1] and _subject(first) == _subject(second)
    latest = _sign(*(max(each, default=None) for each in years))
    places = [_mentioned(follow_up, mine - theirs) for mine, theirs in (known, known[::-1])]
    return [
        f"{name} of {kinds}",
        f"{name} after {recent}",
        f"{name} ages {first.age} {second.age}",
        f"ages {min(first.age, second.age)} {max(first.age, second.age)} after {recent}",
        f"{name} of {kinds} aged {first.age} {second.age}",
        f"{name} years {latest} alike {bool(is_alike)}",
        f"{name} mentioned {_sign(*places)} {[place is not None for place in places]}",
        f"{name} years named {[bool(each & question.years) for each in years]}",
        f"{name} holds {_holds(first, second)}",
        f"words left {min(len(said - known[0] - known[1]), 3)} {brings}",
        f"years left {bool(question.years - years[0] - years[1])} {brings}",
    ]


def _subject(operand: Operand) -> frozenset[str]:
    return stems(" ".join(operand.turn.frame.texts(*NAMING))) if operand.turn else frozenset()


def _mentioned(follow_up: FollowUp, own: frozenset[str]) -> int | None:
    words = follow_up.frame.question.words
    return next((word.start for word in words if word.content and word.stem in own), None)


def _holds(first: Operand, second: Operand) -> str:
    """Where one operand stands in the other, as the base does in a change."""
    for name, whole, part in (("second", first, second), ("first", second, first)):
        if isinstance(whole.term, Node) and part.term in whole.term.operands:
            return f"{name} at {min(whole.term.operands.index(part.term), 1)} of {whole.kind}"
    return "no"


def _sign(one: Fraction | int | None, other: Fraction | int | None) -> str:
    if one is None or other is None:
        return "?"
    return "=" if one == other else "<" if one < other else ">"
