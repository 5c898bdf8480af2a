"""The kinds of question: each is a section of the wordings, with the task that it means."""

from dataclasses import dataclass
from enum import Enum, auto

from crossfoot.question.task import (
    CHOICES,
    Across,
    Answer,
    Gather,
    Join,
    Lean,
    Manner,
    Move,
    Task,
    Test,
    Within,
)


class Cast(Enum):
    """What must be found in a report for the question to be asked of it."""

    QUANTITY = auto()
    LINE = auto()
    """One printed line, where a formula or a phrase would not read well."""
    TWO_LINES = auto()
    LINES = auto()
    PART = auto()
    LEFT_OUT = auto()
    HEADS = auto()
    TESTED = auto()
    MEMBER = auto()
    SOME_MEMBERS = auto()
    ALL_MEMBERS = auto()
    ROWS = auto()
    BUDGET = auto()


@dataclass(frozen=True)
class Kind:
    share: float
    """How often it is drawn, roughly in percent."""
    cast: Cast
    task: Task
    polar: bool


def _kind(share: float, cast: Cast, *choices: object, polar: bool = False) -> Kind:
    given = {type(choice): choice for choice in choices}
    return Kind(share, cast, Task._make(given.get(kind, kind(0)) for kind in CHOICES), polar)


_YES, _NAME, _LIST = Answer.TRUTH, Answer.LABEL, Answer.LIST
_TIME, _ALL, _NAMED = Across.PERIODS, Across.MEMBERS, Across.NAMED
_ANY, _LINE, _TWO, _ROWS = Cast.QUANTITY, Cast.LINE, Cast.TWO_LINES, Cast.ROWS
_SOME, _GROUP = Cast.SOME_MEMBERS, Cast.ALL_MEMBERS

# fmt: off
KINDS = {
    "value": _kind(26, _ANY),
    "spent": _kind(2, _LINE, Manner.SPENT),
    "earned": _kind(1.2, _LINE),
    "held": _kind(1.2, _LINE),
    "from_member": _kind(3, Cast.MEMBER),
    "how_many": _kind(1.8, _LINE, Manner.COUNTED),
    "change": _kind(5, _ANY, Move.CHANGE),
    "points": _kind(1, _ANY, Move.CHANGE),
    "fall": _kind(0.8, _ANY, Move.CHANGE, Lean.LOW),
    "growth": _kind(8, _ANY, Move.GROWTH),
    "shrink": _kind(0.6, _ANY, Move.GROWTH, Lean.LOW),
    "cagr": _kind(1.2, _ANY, Move.COMPOUND),
    "moved": _kind(2, _ANY, _YES, Move.CHANGE, Test.BEYOND, polar=True),
    "than": _kind(0.6, _ANY, _YES, Move.CHANGE, Test.BEYOND, polar=True),
    "share": _kind(5.5, Cast.PART, Join.SHARE),
    "member_share": _kind(2.2, Cast.MEMBER, Join.SHARE),
    "ratio": _kind(1.2, _TWO, Join.RATIO),
    "difference": _kind(1.4, _TWO, Join.DIFFERENCE),
    "points_apart": _kind(0.2, _TWO, Join.DIFFERENCE),
    "member_difference": _kind(0.8, _SOME, Join.DIFFERENCE),
    "sum": _kind(1.6, Cast.LINES, Join.SUM),
    "member_sum": _kind(1, _SOME, Join.SUM),
    "exceeds": _kind(0.9, _TWO, _YES, Join.VERSUS, polar=True),
    "member_exceeds": _kind(0.7, _SOME, _YES, Join.VERSUS, polar=True),
    "grew_faster": _kind(0.4, _TWO, _YES, Join.VERSUS, Move.GROWTH, polar=True),
    "claim": _kind(1.4, _ANY, _YES, Test.EQUAL),
    "claim_growth": _kind(0.7, _ANY, _YES, Move.GROWTH, Test.EQUAL),
    "claim_fall": _kind(0.3, _ANY, _YES, Move.GROWTH, Test.EQUAL, Lean.LOW),
    "meets": _kind(0.7, _ANY, _YES, Test.BEYOND),
    "passes": _kind(0.5, _ANY, _YES, Test.BEYOND, polar=True),
    "each_period": _kind(1.5, _ANY, _LIST, _TIME, Gather.EACH),
    "each_growth": _kind(0.3, _ANY, _LIST, Move.GROWTH, _TIME, Gather.EACH),
    "period_sum": _kind(1.2, _LINE, _TIME, Gather.SUM),
    "period_average": _kind(2, _ANY, _TIME, Gather.AVERAGE),
    "average_growth": _kind(0.4, _ANY, Move.GROWTH, _TIME, Gather.AVERAGE),
    "period_extreme": _kind(0.6, _ANY, _TIME, Gather.EXTREME, polar=True),
    "which_period": _kind(1.4, _ANY, _NAME, _TIME, Gather.WHICH, polar=True),
    "which_of_periods": _kind(0.4, _ANY, _NAME, _TIME, Gather.WHICH, polar=True),
    "which_period_ranked": _kind(0.25, _ANY, _NAME, _TIME, Gather.WHICH, polar=True),
    "which_period_grew": _kind(0.4, _ANY, _NAME, Move.GROWTH, _TIME, Gather.WHICH, polar=True),
    "count_periods": _kind(0.4, _LINE, _TIME, Gather.COUNT, Test.BEYOND),
    "which_periods": _kind(0.4, _LINE, _NAME, _TIME, Gather.LABELS, Test.BEYOND),
    "in_extreme_period": _kind(0.7, Cast.TESTED, _TIME, Gather.EXTREME, polar=True),
    "in_periods_where": _kind(0.3, Cast.TESTED, _TIME, Gather.SUM, Test.BEYOND),
    "breakdown": _kind(1.5, _GROUP, _LIST, _ALL, Gather.EACH),
    "each_member": _kind(0.7, _SOME, _LIST, _NAMED, Gather.EACH),
    "each_line": _kind(1.2, Cast.LINES, _LIST, _NAMED, Gather.EACH),
    "which_member": _kind(3, _GROUP, _NAME, _ALL, Gather.WHICH, polar=True),
    "which_member_ranked": _kind(0.9, _GROUP, _NAME, _ALL, Gather.WHICH, polar=True),
    "member_extreme": _kind(0.4, _GROUP, _ALL, Gather.EXTREME, polar=True),
    "top_members": _kind(0.8, _GROUP, _NAME, _ALL, Gather.TOP, polar=True),
    "top_sum": _kind(0.5, _GROUP, _ALL, Gather.TOP_SUM, polar=True),
    "member_average": _kind(0.4, _GROUP, _ALL, Gather.AVERAGE),
    "which_member_grew": _kind(1.4, _GROUP, _NAME, Move.GROWTH, _ALL, Gather.WHICH, polar=True),
    "which_member_changed": _kind(0.5, _GROUP, _NAME, Move.CHANGE, _ALL, Gather.WHICH, polar=True),
    "members_moved": _kind(
        0.5, _GROUP, _NAME, Move.CHANGE, _ALL, Gather.LABELS, Test.BEYOND, polar=True
    ),
    "count_members": _kind(0.6, _GROUP, _ALL, Gather.COUNT, Test.BEYOND),
    "which_members": _kind(0.6, _GROUP, _NAME, _ALL, Gather.LABELS, Test.BEYOND),
    "which_members_not": _kind(0.3, _GROUP, _NAME, _ALL, Gather.LABELS, Test.BEYOND),
    "which_of_members": _kind(0.6, _SOME, _NAME, _NAMED, Gather.WHICH, polar=True),
    "which_of_lines": _kind(0.5, _TWO, _NAME, _NAMED, Gather.WHICH, polar=True),
    "which_line_grew": _kind(0.4, _TWO, _NAME, Move.GROWTH, _NAMED, Gather.WHICH, polar=True),
    "bare_which": _kind(0.6, _GROUP, _NAME, _ALL, Gather.WHICH, polar=True),
    "bare_which_grew": _kind(0.7, _GROUP, _NAME, Move.GROWTH, _ALL, Gather.WHICH, polar=True),
    "bare_moved": _kind(
        0.3, _GROUP, _NAME, Move.CHANGE, _ALL, Gather.LABELS, Test.BEYOND, polar=True
    ),
    "stated": _kind(0.7, _ANY, _YES, Test.EQUAL),
    "stated_growth": _kind(0.4, _ANY, _YES, Move.GROWTH, Test.EQUAL),
    "stated_fall": _kind(0.25, _ANY, _YES, Move.GROWTH, Test.EQUAL, Lean.LOW),
    "stated_change": _kind(0.4, _ANY, _YES, Move.CHANGE, Test.EQUAL, polar=True),
    "stated_share": _kind(0.4, Cast.PART, _YES, Join.SHARE, Test.EQUAL),
    "share_without": _kind(0.5, Cast.LEFT_OUT, Join.SHARE),
    "per_head": _kind(0.6, Cast.HEADS, Join.RATIO),
    "projection": _kind(0.6, _LINE, Manner.FREE),
}
"""Those that a program can be written for."""

OTHER_KINDS = {
    "follow_up": _kind(0.8, _LINE),
    "what_if": _kind(1, _TWO, Manner.FREE),
    "not_moved": _kind(0.8, _ANY, _YES, Manner.FREE),
    "prose": _kind(3, _TWO, Answer.PROSE),
    "rows_total": _kind(1.6, _ROWS),
    "rows_average": _kind(1.2, _ROWS, _ALL, Gather.AVERAGE),
    "rows_median": _kind(0.4, _ROWS, _ALL, Gather.MEDIAN),
    "rows_extreme": _kind(0.9, _ROWS, _ALL, Gather.EXTREME, polar=True),
    "rows_count": _kind(1.3, _ROWS, Manner.COUNTED),
    "rows_count_where": _kind(0.7, _ROWS, _ALL, Gather.COUNT, Test.BEYOND),
    "rows_total_where": _kind(0.4, _ROWS, _ALL, Gather.SUM, Test.BEYOND),
    "rows_average_where": _kind(0.3, _ROWS, _ALL, Gather.AVERAGE, Test.BEYOND),
    "rows_share": _kind(0.5, _ROWS, Join.SHARE),
    "rows_distinct": _kind(0.7, _ROWS, _ALL, Gather.DISTINCT),
    "rows_mode": _kind(0.9, _ROWS, _NAME, _ALL, Gather.WHICH, Within.COUNT, polar=True),
    "rows_top_count": _kind(0.25, _ROWS, _NAME, _ALL, Gather.TOP, Within.COUNT, polar=True),
    "rows_count_by": _kind(0.4, _ROWS, _LIST, _ALL, Gather.EACH, Within.COUNT),
    "rows_average_by": _kind(0.4, _ROWS, _LIST, _ALL, Gather.EACH, Within.AVERAGE),
    "rows_which_average": _kind(0.6, _ROWS, _NAME, _ALL, Gather.WHICH, Within.AVERAGE, polar=True),
    "rows_which": _kind(0.9, _ROWS, _NAME, _ALL, Gather.WHICH, polar=True),
    "rows_of_winner": _kind(0.6, _ROWS, _ALL, Gather.EXTREME, polar=True),
    "rows_which_period": _kind(0.4, _ROWS, _NAME, _TIME, Gather.WHICH, polar=True),
    "rows_by_period": _kind(0.3, _ROWS, _LIST, _TIME, Gather.EACH),
    "rows_product": _kind(0.35, _ROWS, Join.PRODUCT),
    "rows_text": _kind(0.6, _ROWS, _NAME),
    "over_budget": _kind(0.6, Cast.BUDGET, _YES, Join.VERSUS, polar=True),
    "variance": _kind(0.7, Cast.BUDGET, Join.DIFFERENCE),
    "under_variance": _kind(0.25, Cast.BUDGET, Join.DIFFERENCE, Lean.LOW),
    "variance_percent": _kind(0.4, Cast.BUDGET, Join.VARIANCE),
    "budget_used": _kind(0.3, Cast.BUDGET, Join.SHARE),
    "which_over_budget": _kind(
        0.4, Cast.BUDGET, _NAME, Join.DIFFERENCE, _ALL, Gather.WHICH, polar=True
    ),
    "list_over_budget": _kind(
        0.3, Cast.BUDGET, _NAME, Join.DIFFERENCE, _ALL, Gather.LABELS, Test.BEYOND, polar=True
    ),
}
"""Those that teach only the frame."""
# fmt: on
