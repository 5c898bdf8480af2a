"""The part that each word plays in a question.

    Hi!    What was  Europe  revenue  excluding  services  in 2024?
    ASIDE  ASKING    SCOPE   MEASURE  ASKING     EXCLUDED  PERIOD

The frame's network chooses among these values by position: add to their end only.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, auto


class Role(IntEnum):
    ASKING = 0
    """Words that ask, and name nothing."""
    ASIDE = auto()
    """Courtesy and instructions, which change no figure."""
    MEASURE = auto()
    BASE = auto()
    """The measure that is divided by, taken away or compared with."""
    SCOPE = auto()
    """Narrows every measure: a segment, or a qualifier such as "adjusted"."""
    MEMBER = auto()
    BASE_MEMBER = auto()
    """With MEMBER, narrows only one side, or is one of a list."""
    EXCLUDED = auto()
    NOUN = auto()
    """What the members are: "segment"."""
    ROWS = auto()
    """What a row of records is: "orders"."""
    TESTED = auto()
    """The measure that a condition is on, where the answer is of another."""
    PERIOD = auto()
    BASE_PERIOD = auto()
    """The period after "than"."""
    COMPANY = auto()
    STATEMENT = auto()
    UNIT = auto()
    RANK = auto()
    FIGURE = auto()
    # The rest make up a formula that the question defines.
    TERM = auto()
    TERM_PERIOD = auto()
    NUMBER = auto()
    PLUS = auto()
    MINUS = auto()
    TIMES = auto()
    OVER = auto()
    MEAN = auto()
    DELTA = auto()
    OPEN = auto()
    CLOSE = auto()

    @property
    def defines(self) -> bool:
        return self >= Role.TERM


NAMING = frozenset(
    {Role.MEASURE, Role.BASE, Role.SCOPE, Role.MEMBER, Role.BASE_MEMBER, Role.EXCLUDED, Role.TESTED}
)
"""The roles of words that the report must have."""


@dataclass(frozen=True, slots=True)
class Span:
    """Neighbouring words with one role."""

    role: Role
    text: str
    start: int = 0
    senses: Mapping[str, float] = field(default_factory=dict, compare=False)
    """The probability that it names each concept, formula or kind of statement."""

    @property
    def end(self) -> int:
        return self.start + len(self.text)
