"""The question that a step on earlier results amounts to, so that it too can be followed up."""

from collections.abc import Sequence
from dataclasses import replace

from crossfoot.pipeline.shifting import spanning, whens_of
from crossfoot.pipeline.turns import Turn
from crossfoot.question.frame import Frame
from crossfoot.question.rewording import (
    SCOPES,
    TIMES,
    is_plain,
    plainly,
    substituted,
)
from crossfoot.question.roles import Role
from crossfoot.question.task import Join, Move

_MOVES = {"subtract": Move.CHANGE, "growth": Move.GROWTH}
_JOINS = {"add": Join.SUM, "subtract": Join.DIFFERENCE, "divide": Join.SHARE}


def stepped(operation: str, used: Sequence[Turn]) -> Frame:
    """Where it amounts to none, that of its first operand."""
    first, last = used[0], used[-1]
    frame, whens = first.frame, [*whens_of(last)[-1:], *whens_of(first)[-1:]]
    if first is last:
        is_growth = operation == "divide" and frame.task.move is Move.CHANGE
        task, spans = frame.task._replace(move=Move.GROWTH), list(frame.spans)
        return plainly(frame, spans, task) if is_growth and is_plain(task, spans) else frame
    if frame.subjects != last.frame.subjects:
        return _joined(operation, frame, last.frame) if len(set(whens)) < 2 else frame
    if len(set(whens)) < 2:
        return frame
    is_change = frame.task.move is Move.CHANGE and operation == "divide"
    move = Move.GROWTH if is_change else _MOVES.get(operation, Move.LEVEL)
    task = frame.task._replace(move=move)
    if not (move and is_plain(task, frame.spans)):
        return frame
    spans = [*frame.spans] if is_change else substituted(frame.spans, TIMES, spanning(whens, task))
    return plainly(frame, spans, task)


def _joined(operation: str, first: Frame, second: Frame) -> Frame:
    """Two plain look-ups as one question, if the same scope holds for both."""
    is_alike = all(first.texts(role) == second.texts(role) for role in (*SCOPES, Role.COMPANY))
    is_bare = all(not (f.task.join or f.task.move or f.task.across) for f in (first, second))
    if not (is_alike and is_bare and operation in _JOINS):
        return first
    role = Role.MEASURE if operation == "add" else Role.BASE
    other = [replace(span, role=role) for span in second.said(Role.MEASURE)]
    return plainly(first, [*first.spans, *other], first.task._replace(join=_JOINS[operation]))
