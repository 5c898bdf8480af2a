"""Signs that tags hardly teach: of a loss that is called one, and of costs all in brackets."""

import re
from dataclasses import replace

from crossfoot.facts.model import Line, Meaning

_TWO_SIDED = re.compile(
    r"IncomeLoss|ProfitLoss|Gains?Loss|GrossProfit|EarningsPerShare|ComprehensiveIncomeNetOfTax"
    r"|AccumulatedDeficit|^StockholdersEquity|ProvidedByUsedIn"
)
_SIDE = re.compile(
    r"\b(?:(loss|losses|deficit|used)|income|earnings|profit|gains?|provided|equity)\b"
)
_OTHER_SIDE = re.compile(r"\)| ?[(/]| (?:and|or)\b| (?:in|for) ?[(/]")
_SPENDING = re.compile(
    r"^(?!.*(?:Income|Benefit|Gain|Proceeds|Deferred|IncreaseDecrease))"
    r"(?:Payments|Repayments|CostOf|.*(?:Expenses?|Paid|PaidNet)$)"
)


def is_two_sided(concept: str) -> bool:
    """Whether a negative figure is a result, such as a loss, and not a way to print an outflow."""
    return _TWO_SIDED.search(concept) is not None or "Tax" in concept or "Income" in concept


def is_spending(concept: str) -> bool:
    """Whether it is a cost or a payment, and not one netted with income."""
    return _SPENDING.match(concept) is not None


def with_named_sign(line: Line, meaning: Meaning) -> Meaning:
    """Only for a concept that goes both ways, a label that names one, and figures of one sign."""
    if not meaning.concept or not _TWO_SIDED.search(meaning.concept):
        return meaning
    label = line.label.lower()
    side = _SIDE.search(label)
    if not side or not side[1] or _OTHER_SIDE.match(label, side.end()):
        return meaning
    signs = {-1 if cell.value > 0 else 1 for cell in line.cells if cell.value}
    return replace(meaning, sign=signs.pop()) if len(signs) == 1 else meaning
