"""The one way in which each calculation is written."""

from collections.abc import Sequence
from fractions import Fraction

from crossfoot.datasets.synthetic.asker import in_reading_order, require
from crossfoot.datasets.synthetic.lines import MAX_OPERANDS
from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant, Reference

ONE = Constant("1")


def growth(old: Term, new: Term) -> Term:
    return node("divide", node("subtract", new, old), old)


def over(operation: str, places: Sequence[Reference]) -> Term:
    """A sum, an average and so on. Of one place, that is the place itself."""
    require(0 < len(places) <= MAX_OPERANDS, "too many operands, or none")
    if len(places) == 1 and operation not in ("count", "labels"):
        return node("lookup", places[0])
    name = "add" if operation == "sum" and len(places) == 2 else operation
    return node(name, *in_reading_order(places))


def clear_winner(values: Sequence[Fraction], largest: bool) -> int:
    """The position of the extreme value, which must not be tied."""
    best = max(values) if largest else min(values)
    require(values.count(best) == 1, "a tie")
    return values.index(best)


def superlatives(largest: bool) -> dict[str, str]:
    """Frames for the words that say which end is meant."""
    if largest:
        return {
            "most": "[highest|highest|largest|largest|biggest|greatest]",
            "top": "[most|largest amount of|highest|greatest]",
            "more": "[higher|larger|greater|bigger]",
            "much": "most",
            "best": "[top|leading|best|number one]",
            "max": "[max|peak|maximum]",
            "faster": "[faster|more quickly]",
            "fastest": "fastest",
        }
    return {
        "most": "[lowest|lowest|smallest]",
        "top": "[least|lowest amount of|lowest|smallest]",
        "more": "[lower|smaller]",
        "much": "least",
        "best": "[bottom|weakest|worst]",
        "max": "[min|minimum]",
        "faster": "[more slowly|slower]",
        "fastest": "slowest",
    }
