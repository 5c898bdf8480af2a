"""The rows of records that add up other rows, and so must not be added with them."""

import re
from typing import TYPE_CHECKING

import numpy as np

from crossfoot.records.store import Positions

if TYPE_CHECKING:
    from crossfoot.records.model import Records

_BARE = re.compile(r"\W*(?:grand |sub-? ?)?totals?\W*(?:\(.*\))?", re.IGNORECASE)
_OF = re.compile(
    r"(?:grand |sub-? ?)?totals?\b\W*(?:for |of )?(.+)|(.+?)\W+(?:sub-?)?totals?", re.IGNORECASE
)
_FEWEST_PARTS = 3
"""Fewer rows than this add up to the next one by chance too often."""


def total_rows(records: "Records") -> Positions:
    """A name is not enough, since "Total Wine" is a customer."""
    from crossfoot.records.model import Type

    fields = [f for f in records.fields if f.type is not Type.NUMBER or f is records.fields[0]]
    size = len(records.store.rows)
    filled = np.sum([~field.blank[field.codes] for field in fields], axis=0)
    found = np.zeros(size, bool)
    for field in fields:
        if "otal" not in "".join(field.texts).lower():
            continue
        named = [n for n, text in enumerate(field.texts) if "otal" in text or "OTAL" in text]
        others = {text.casefold() for text in field.texts} if named else set()
        for code in named:
            text = field.texts[code]
            of = _OF.fullmatch(text)
            if _BARE.fullmatch(text) or (of and (of[1] or of[2]).casefold() in others):
                found |= field.codes == code
            elif of and len(fields) > 1:
                found |= (field.codes == code) & (filled == 1)
    for position in (0, size - 1) if size > _FEWEST_PARTS and not found.any() else ():
        for field in records.of_type(Type.NUMBER)[-3:] if _may_be_total(records, position) else ():
            own = field.amounts.numerators[field.codes]
            # Each part may have been rounded.
            slack = size // 2 if own[position] > 1000 * size else 0
            found[position] |= own[position] and abs(own.sum() - 2 * own[position]) <= slack
    return np.flatnonzero(found)


def _may_be_total(records: "Records", position: int) -> bool:
    """One with a gap, or with a name of its own where the other rows share theirs, or any other."""
    from crossfoot.records.model import Type

    fields = records.of_type(Type.TEXT, Type.TIME, Type.YEAR)
    if any(field.blank[field.codes[position]] for field in fields):
        return True
    is_alone = (np.count_nonzero(f.codes == f.codes[position]) == 1 for f in fields)
    is_dated = any(field.type is not Type.TEXT for field in fields)
    return not (records.store.is_long or is_dated) and bool(fields) and all(is_alone)
