"""Whether a file's 01/02/2024 is in January or in February.

>>> find_date_order(["01/02/2024", "13/02/2024"]).day_first
True
>>> find_date_order(["01/01/2024", "01/02/2024", "01/03/2024"]).day_first is None
True
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise

from crossfoot.document.periods import When, find_periods

_NUMERIC = re.compile(r"(?<![\d/.-])(\d\d?)([-/.])(\d\d?)\2(?:\d\d){1,2}(?![\d/-]|\.\d)")
_SPELLED = re.compile(r"(?<![a-z])[a-z]{3}", re.IGNORECASE)
_OUTWEIGHS = 4
"""One misprint among many dates does not put the rest in doubt."""


@dataclass(frozen=True, slots=True)
class DateOrder:
    day_first: bool | None = False
    """None where the file has dates that can be read either way, and nothing settles it."""
    example: str = ""
    """One such date, as printed."""

    @property
    def doubt(self) -> str:
        """Why some dates are unknown, as a sentence. Empty if none is."""
        if self.day_first is not None:
            return ""
        return (
            f"The file does not show whether dates such as {self.example} put the day or the "
            "month first; write them as YYYY-MM-DD."
        )

    def settle(self, when: When) -> When:
        """`when` read in this order. In doubt, only its year is kept."""
        if not when.either_way or self.day_first is False:
            return when
        if self.day_first:
            return replace(when, month=when.day, day=when.month, either_way=False)
        return replace(when, month=None, day=None)


def find_date_order(texts: Sequence[str], *, continental: Iterable[bool] = ()) -> DateOrder:
    """From the texts of a file, in order. `continental` says which tables have decimal commas."""
    numeric = [match for text in texts if len(text) > 5 for match in _NUMERIC.finditer(text)]
    whens = {
        match[0]: mention.when
        for match in {match[0]: match for match in numeric}.values()
        for mention in find_periods(match[0])
    }
    example = next((text for text, when in whens.items() if when.either_way), "")
    if not example:
        return DateOrder()
    telling = Counter(
        int(match[1]) > 12
        for match in numeric
        if match[0] in whens and max(int(match[1]), int(match[3])) > 12
    )
    if telling:
        return DateOrder(_verdict(telling), example)
    if any(continental):
        return DateOrder(True, example)
    day_first = _by_spacing([when for when in whens.values() if when.day])
    return DateOrder(
        _verdict(Counter(_spelled(texts))) if day_first is None else day_first, example
    )


def _verdict(day_first: Counter[bool]) -> bool | None:
    clear = (
        order for order in (True, False) if day_first[order] > _OUTWEIGHS * day_first[not order]
    )
    return next(clear, None)


def _spelled(texts: Iterable[str]) -> Iterable[bool]:
    """Who writes "1 March 2024" also writes 01/03/2024."""
    for text in dict.fromkeys(texts):
        for mention in find_periods(text):
            words = text[mention.start : mention.end]
            if mention.when.day and not _NUMERIC.search(words):
                day = re.search(rf"(?<!\d)0?{mention.when.day}(?!\d)", words)
                if day and _SPELLED.search(words) and not re.search(r"\d-\d", words):
                    yield _SPELLED.search(words, day.end()) is not None


def _by_spacing(whens: list[When]) -> bool | None:
    """The one order, if there is one, in which the dates are a regular series."""
    if len(whens) < 3:
        return None
    regular = [order for order in (True, False) if _is_regular(whens, DateOrder(order))]
    return regular[0] if len(regular) == 1 else None


def _is_regular(whens: list[When], order: DateOrder) -> bool:
    periods = (order.settle(when).period() for when in whens)
    days: list[date] = sorted(period.end for period in periods if period and period.end)
    gaps = [(later - earlier).days for earlier, later in pairwise(days)]
    # Months differ by up to three days, and working days by a weekend.
    return max(gaps) - min(gaps) <= 3
