"""What a conversation keeps of each question, for those that follow it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from crossfoot.document.model import Period
from crossfoot.executor.terms import Term
from crossfoot.question.frame import Frame

MOST_TURNS = 8


@dataclass(frozen=True, eq=False)
class Turn:
    frame: Frame
    """The whole question. For a step on earlier results, that of its first operand."""
    term: Term | None = None
    value: Fraction | None = None
    """With `term`, None unless the result is one number."""
    name: str = ""
    """The result in words: "revenue in 2024"."""
    periods: tuple[Period, ...] = ()
    grounds: Mapping[object, float] = field(default_factory=dict)
    """The confidence of each choice that the result rests on. Two results may share some."""
    is_answered: bool = True
    """If not, the frame may have missed what some of its words meant, so they are all kept."""
