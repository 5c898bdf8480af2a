"""What kind of thing a column holds, as far as that decides what may be done with it."""

import re
from enum import Enum, auto

from crossfoot.document.figures import is_missing
from crossfoot.document.scales import MONEY
from crossfoot.question.words import spaced, stems, words
from crossfoot.records.model import Field, Records, Type

ADDING = stems("total sum combined together altogether overall aggregate add summed tot ttl tally")
QUANTITIES = stems("quantity qty units volume")
PRICES = stems("price")
AMOUNTS = stems("amount amt value total sum actual")
"""Names that do not say what they are amounts of."""
SPENDING = stems(
    "sales revenue turnover spend spent spending cost expense expenditure paid payment"
)
PLANS = stems("budget budgeted forecast plan planned target guidance projection")
ACTUAL = stems("actual")
LEFT = stems("left remain remaining unspent shortfall")
ADVERSE = stems("adverse unfavourable unfavorable")
FAVOURABLE = stems("favourable favorable")
COSTS = stems("cost expense expenditure spend spending")
INCOME = stems("revenue sales turnover income receipts")
EMPTY = ADDING | ACTUAL | ADVERSE | FAVOURABLE | LEFT
EMPTY |= stems("number amount count value rows records entries all one figure per")
EMPTY |= stems("table chart list listed data dataset file sheet column")
"""Words that a name may take in without meaning any more."""

RATES = stems(
    "rate ratio percent % average avg mean median per each margin share index score rating age "
    "expectancy temperature density probability speed height gpa bmi latitude longitude growth"
)
_EXTENDED = stems("total ext extended line")
BALANCES = stems(
    "balance stock inventory headcount population employment outstanding cumulative running ytd "
    "closing opening close level assets liabilities debt hand subscribers"
)
MOVES = stems("change movement added new")
_NAMES = stems(
    "id no number num code ref reference rank zip postcode sku key index pos position centre"
)
_DOCUMENTS = stems("order invoice account ticket transaction week round day month quarter place")
_OF_MEASURES = [
    stems(name) for name in ("metric", "measure", "indicator", "variable", "uom", "kpi")
]
_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0")


class Nature(Enum):
    FLOW = auto()
    BALANCE = auto()
    """Adds up over things, but not over time."""
    PRICE = auto()
    """Adds up only where each row is one of the thing."""
    RATE = auto()
    NAME = auto()
    """A number that only tells rows apart."""


def spelled(field: Field) -> str:
    """Its name in words: "Order Id" for "OrderId" and for "Order_Id"."""
    return re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", spaced(field.name))


def name_of(field: Field) -> frozenset[str]:
    return stems(spelled(field))


def nature_of(field: Field, also: frozenset[str] = frozenset()) -> Nature:
    """`also` is what the question calls it."""
    name, last = name_of(field), [word.stem for word in words(spelled(field))][-1:]
    is_named = not name or _NAMES.intersection(last) or (last and name <= _DOCUMENTS)
    is_named = is_named or (field.name.lower().endswith("id") and not name & SPENDING)
    is_plural = field.name.lower().endswith("s")
    if field.type is not Type.NUMBER or (
        is_named and not is_plural and field.amounts.denominator == 1
    ):
        return Nature.NAME
    if name & RATES or ("unit" in name and name & (PRICES | SPENDING) - stems("sales")):
        return Nature.RATE
    if name & PRICES and not name & _EXTENDED:
        has_quantity = any(name_of(other) & QUANTITIES for other in field.records.fields)
        return Nature.RATE if has_quantity else Nature.PRICE
    if (name | also) & BALANCES and not name & MOVES:
        return Nature.BALANCE
    is_share = any("%" in text for text in field.texts[:5])
    return Nature.RATE if is_share else Nature.FLOW


def is_money(field: Field) -> bool:
    is_named = name_of(field) & (AMOUNTS | SPENDING | PRICES)
    return bool(is_named) or any(unit in MONEY for unit, _ in field.amounts.measures)


def is_flag(field: Field) -> bool:
    return len(field.texts) < 6 and all(t.lower() in (*_YES, *_NO, "") for t in field.texts)


def flag_text(field: Field, wanted: bool) -> str | None:
    return next((text for text in field.texts if text.lower() in (_YES if wanted else _NO)), None)


def gaps_in(field: Field, *, adding: bool) -> list[str]:
    """The marks that say that a row has no figure. A sum passes over only those that programs
    write for a blank: where a person wrote "n/a" or "TBC", there may be an amount to come."""
    present = field.amounts.present
    marks = [field.texts[n] for n in field.used[~present[field.used]].tolist()]
    blanks = [text for text in marks if text in ("NA", "NaN", "nan", "NULL", "null", "None")]
    stated = [text for text in marks if is_missing(text) and text.lower()[:1] not in "t#"]
    return list(dict.fromkeys(blanks if adding else stated))


def currency_column(records: Records) -> Field | None:
    for field in records.of_type(Type.TEXT):
        if len(field.texts) < 50 and (
            "currency" in name_of(field) or all(t.upper() in MONEY for t in field.texts if t)
        ):
            return field
    return None


def measure_columns(records: Records) -> list[Field]:
    """Those that say what each row's figure is a figure of, as in a table in long form."""
    return [field for field in records.of_type(Type.TEXT) if name_of(field) in _OF_MEASURES]


def scenario_column(records: Records) -> Field | None:
    """One whose values are "Actual", "Budget" and the like."""
    for field in records.of_type(Type.TEXT):
        own = [stems(text) for text in field.texts[:8]]
        if len(field.texts) < 8 and ACTUAL in own and any(each & PLANS for each in own):
            return field
    return None
