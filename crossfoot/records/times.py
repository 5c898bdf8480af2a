"""The time that each text of a column names."""

import re
from collections.abc import Sequence

from crossfoot.document.date_order import DateOrder, find_date_order
from crossfoot.document.periods import When, find_periods

_ISO_DAY = re.compile(r"([12]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_CLOCK = re.compile(r",?[ T]\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AP]M|Z|UTC|[+-]\d\d:?\d\d)?$", re.I)
_LONGEST = 40


def when_of(text: str) -> When | None:
    """The time that is the whole of the text, its time of day aside."""
    day = _CLOCK.sub("", text.strip())
    if iso := _ISO_DAY.fullmatch(day):
        return When(int(iso[1]), int(iso[2]), int(iso[3]))
    found = find_periods(day) if len(day) < _LONGEST else ()
    return found[0].when if len(found) == 1 and found[0].end - found[0].start == len(day) else None


def whens_of(texts: Sequence[str], order: DateOrder) -> tuple[list[When | None], DateOrder]:
    """Also the order that its dates were read in: the column's own, or else the file's."""
    days = [_CLOCK.sub("", text) if ":" in text else text for text in texts]
    whens = {day: when_of(day) for day in dict.fromkeys(days)}
    if any(when and when.either_way for when in whens.values()):
        own = find_date_order(list(whens))
        order = order if own.day_first is None and order.example else own
        whens = {day: when and order.settle(when) for day, when in whens.items()}
    return [whens[day] for day in days], order
