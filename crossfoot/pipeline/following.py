"""Answers a question in the light of earlier ones: as a whole question, or as a step on results."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from math import prod

from crossfoot.document.model import Document
from crossfoot.executor.display import decimal_text
from crossfoot.executor.terms import Node, Term, node, program_of
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.pipeline.chooser import load_chooser
from crossfoot.pipeline.completing import FollowUp
from crossfoot.pipeline.executing import executed, in_asked_scale
from crossfoot.pipeline.hearer import Hearer, best_trace, term_in, why
from crossfoot.pipeline.moves import ASK, WORDS, Move, Operand, moves
from crossfoot.pipeline.result import Answer
from crossfoot.pipeline.routing import routed, with_company
from crossfoot.pipeline.stepping import stepped
from crossfoot.pipeline.turns import MOST_TURNS, Turn
from crossfoot.question.frame import Frame, plain_frame
from crossfoot.question.rewording import in_brief
from crossfoot.question.task import Task


def in_turn(hearer: Hearer, document: Document, frame: Frame, after: Answer | None) -> Answer:
    turns = _turns_of(after, document) if after else ()
    if not turns:
        answer = routed(hearer, document, frame)
        return replace(answer, turns=(_turn(with_company(document, frame), answer),))
    follow_up = FollowUp(
        with_company(document, _with_a_subject(hearer, frame)), turns, hearer.common
    )
    asked = cache(lambda: _asked(hearer, document, follow_up))
    move, chance = _chosen(follow_up, document, lambda: _turn(*asked()).value, hearer.usual)
    if move is ASK:
        whole, answer = asked()
        # One that names its own measure means something whichever move was meant.
        if follow_up.points_back or not follow_up.named or follow_up.lacks_a_side:
            answer = hearer.doubted(answer, chance)
        turn, is_as_typed = _turn(whole, answer), whole is follow_up.frame
    else:
        (answer, turn), is_as_typed = _stepped(hearer, document, follow_up, move, chance), False
    if is_as_typed:
        answer = replace(answer, question=frame.text)
    else:
        answer = replace(answer, notes=(f"Understood as: {answer.question}", *answer.notes))
    return replace(answer, document=document, turns=(*turns, turn)[-MOST_TURNS:])


def _with_a_subject(hearer: Hearer, frame: Frame) -> Frame:
    """ "As a share of sales?" has none, and is read more surely with "that" before it."""
    if not frame.text.lower().startswith("as "):
        return frame
    whole = hearer.read(f"that {frame.text}")
    return whole if whole.clarity > frame.clarity else frame


def corrected(answer: Answer | None, trace: Trace) -> Answer:
    """To follow up on the user's own program, in place of the last answer's."""
    own = Answer.answered(trace)
    if not (answer and answer.turns):
        return own
    last = replace(_turn(answer.turns[-1].frame, own), name=trace.display)
    return replace(own, turns=(*answer.turns[:-1], last))


def _chosen(
    follow_up: FollowUp, document: Document, asked: Callable[[], Fraction | None], enough: float
) -> tuple[Move, float]:
    """Moves that reach one value agree, and pool their probabilities.

    What the whole question comes to is `asked` only where the choice is in doubt.
    """
    options = moves(follow_up, document)
    if len(options) == 1:
        return ASK, 1.0
    pooled: dict[Hashable, list[tuple[float, Move]]] = defaultdict(list)
    chances = load_chooser().probabilities(follow_up, options)
    for move, chance in zip(options, chances, strict=True):
        value = move.value()
        pooled[(id(move),) if value is None else value].append((chance, move))

    def total(own: Sequence[tuple[float, Move]]) -> float:
        return min(sum(chance for chance, _ in own), 1.0)

    if max(map(total, pooled.values())) < enough and (value := asked()) is not None:
        pooled[value] += pooled.pop((id(ASK),))
    best = max(pooled.values(), key=total)
    return max(best, key=lambda each: each[0])[1], total(best)


def _turns_of(after: Answer, document: Document) -> tuple[Turn, ...]:
    """A question carries over to another report, but its figures do not."""
    turns, own = after.turns, after.document
    if not turns and after.trace:
        turns = (replace(_turn(plain_frame("that"), after), name=after.trace.display),)
    if own is None or (own.tables is document.tables and own.sentences is document.sentences):
        return turns
    return tuple(Turn(turn.frame) for turn in turns)


def _asked(hearer: Hearer, document: Document, follow_up: FollowUp) -> tuple[Frame, Answer]:
    tried = []
    for whole in follow_up.wholes(document):
        answer = routed(hearer, document, whole)
        tried.append((whole, answer))
        if hearer.is_sure(answer) or not follow_up.is_fragment:
            break
    return max(tried, key=lambda each: each[1].confidence or 0)


def _turn(frame: Frame, answer: Answer) -> Turn:
    grounds = {} if answer.confidence is None else {object(): answer.confidence}
    turn = Turn(frame, name=in_brief(frame), periods=answer.periods, grounds=grounds)
    turn = replace(turn, is_answered=answer.status == "answered")
    if (trace := best_trace(answer)) and isinstance(trace.value, Fraction):
        return replace(turn, term=term_in(trace), value=trace.value)
    return turn


def _stepped(
    hearer: Hearer, document: Document, follow_up: FollowUp, move: Move, chance: float
) -> tuple[Answer, Turn]:
    frame, parts = follow_up.frame, []
    if any(each.term is None for each in move.operands) and (wanted := follow_up.looked_up()):
        part = routed(hearer, document, wanted)
        if not (turn := _turn(wanted, part)).term:
            reason = part.reason or "That is not one figure."
            return Answer.not_found(reason, question=wanted.text), Turn(frame)
        found = Operand("new", turn.term, turn.value, turn)
        move = replace(move, operands=tuple(o if o.term else found for o in move.operands))
        parts = [replace(part, confidence=None)]
    used = [operand.turn for operand in move.operands if operand.turn]
    grounds = {key: own for turn in used for key, own in turn.grounds.items()} | {object(): chance}
    name = WORDS[move.operation].format(*(_named(each) for each in move.operands))
    question = f"{name[0].upper()}{name[1:]}"
    term, plain = _directed(move), replace(frame, task=Task())
    try:
        trace = in_asked_scale(executed(program_of(term), document, plain), frame)
    except ProgramError as error:
        return Answer.not_found(why(error), question=question), Turn(used[0].frame)
    periods = tuple(dict.fromkeys(period for turn in used for period in turn.periods))
    answer = hearer.built_on(trace, parts, prod(grounds.values()))
    turn = _turn(stepped(move.operation, used), answer)
    turn = replace(turn, name=f"({name})", periods=periods, grounds=grounds)
    return replace(answer, question=question, periods=periods), turn


def _directed(move: Move) -> Term:
    """A change from a negative base has the sign of its direction, as in a whole question."""
    match term := move.term():
        case Node("divide", (Node("subtract", pair) as change, base)) if base == pair[1]:
            if (move.operands[1].value or 0) < 0:
                return node("divide", change, node("abs", base))
    return term


def _named(operand: Operand) -> str:
    """A part of a result has no name of its own, and goes by its figure."""
    if operand.turn and operand.turn.term == operand.term:
        return operand.turn.name
    return decimal_text(operand.value or Fraction(0), 12)
