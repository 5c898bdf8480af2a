"""What a question wants done with the figures that it names, as a few independent choices.

"Which segment grew fastest?" is a LABEL: the GROWTH of each of the MEMBERS, then WHICH is HIGH.
The frame's network chooses among these values by position: add to their ends only.
"""

from enum import IntEnum, auto
from typing import NamedTuple


class Answer(IntEnum):
    NUMBER = 0
    TRUTH = auto()
    LABEL = auto()
    """One name or several."""
    LIST = auto()
    """Several numbers."""
    PROSE = auto()


class Join(IntEnum):
    """How the measures named make one quantity."""

    ONE = 0
    SUM = auto()
    DIFFERENCE = auto()
    SHARE = auto()
    RATIO = auto()
    VERSUS = auto()
    PRODUCT = auto()
    VARIANCE = auto()
    """The difference as a share of the base."""


class Move(IntEnum):
    LEVEL = 0
    CHANGE = auto()
    GROWTH = auto()
    COMPOUND = auto()


class Across(IntEnum):
    """What the quantity is worked out for, if more than once."""

    NOTHING = 0
    PERIODS = auto()
    MEMBERS = auto()
    """All the segments, regions or rows that the report has."""
    NAMED = auto()
    """Those that the question lists."""


class Gather(IntEnum):
    """What then becomes of those values."""

    NONE = 0
    EACH = auto()
    SUM = auto()
    AVERAGE = auto()
    MEDIAN = auto()
    EXTREME = auto()
    WHICH = auto()
    TOP = auto()
    TOP_SUM = auto()
    COUNT = auto()
    LABELS = auto()
    DISTINCT = auto()


class Test(IntEnum):
    """Against the question's figure, or else against zero."""

    NONE = 0
    BEYOND = auto()
    REACHES = auto()
    BETWEEN = auto()
    EQUAL = auto()


class Lean(IntEnum):
    HIGH = 0
    LOW = auto()


class Manner(IntEnum):
    PLAIN = 0
    SPENT = auto()
    """An outflow, wanted by its size."""
    COUNTED = auto()
    """A number of things, and so never money."""
    FREE = auto()
    """Beyond these choices: only the generator can write its program."""


class Within(IntEnum):
    """What stands for a member that has many rows."""

    TOTAL = 0
    AVERAGE = auto()
    COUNT = auto()


class Task(NamedTuple):
    answer: Answer = Answer.NUMBER
    join: Join = Join.ONE
    move: Move = Move.LEVEL
    across: Across = Across.NOTHING
    gather: Gather = Gather.NONE
    test: Test = Test.NONE
    lean: Lean = Lean.HIGH
    manner: Manner = Manner.PLAIN
    within: Within = Within.TOTAL

    def is_coherent(self, *, has_base: bool) -> bool:
        """Whether its choices go together, and with the roles of the question's words."""
        if self.manner is Manner.FREE or self.answer is Answer.PROSE:
            return True
        is_tested = bool(self.test or self.join is Join.VERSUS)
        is_naming = self.gather in (Gather.WHICH, Gather.TOP, Gather.LABELS)
        return (
            bool(self.across) == bool(self.gather)
            and (self.answer is Answer.LIST) == (self.gather is Gather.EACH)
            and (self.answer is Answer.TRUTH) == (is_tested and not self.across)
            and not (self.test and self.gather is Gather.EACH)
            and (not self.gather or (self.answer is Answer.LABEL) == is_naming)
            and (not has_base or self.join is not Join.ONE or self.across is Across.NAMED)
        )


CHOICES: tuple[type[IntEnum], ...] = tuple(type(default) for default in Task())
