"""The rows of records that add up other rows, and so must not be added with them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from crossfoot.records.store import Flags, Positions

if TYPE_CHECKING:
    from crossfoot.records.model import Field, Records

_BARE = re.compile(r"\W*(?:grand |sub-? ?)?totals?\W*(?:\(.*\))?", re.IGNORECASE)
_OF = re.compile(
    r"(?:grand |sub-? ?)?totals?\b\W*(?:for |of )?(.+)|(.+?)\W+(?:sub-?)?totals?", re.IGNORECASE
)
_WHOLE = re.compile(r"all\b|overall|sum$|world$|combined", re.IGNORECASE)
_FEWEST_PARTS = 3
_MOST_UNNAMED = 1000
_BEYOND_CHANCE = 1000
"""Smaller whole numbers, such as medals or goals, add up to the next one by chance too often."""


def total_rows(
    records: "Records", keys: Sequence["Field"], figures: Sequence["Field"]
) -> Positions:
    """`keys` are the columns that say which row is which."""
    size = len(records.store.rows)
    filled = sum((~field.blank[field.codes] for field in keys), np.zeros(size, int))
    found = np.zeros(size, bool)
    for field in keys:
        found |= _named(field, is_alone=(filled == 1) & (len(keys) > 1))
    # A row with no name is a total if it adds up those since the last one, or all so far.
    for position in np.flatnonzero(filled == 0)[:_MOST_UNNAMED].tolist() if keys else ():
        start = max(np.flatnonzero(found[:position]), default=-1) + 1
        for parts in (np.arange(start, position), np.flatnonzero(~found[:position])):
            found[position] |= len(parts) > 1 and any(_adds_up(f, position, parts) for f in figures)
    for position in (0, size - 1) if size > _FEWEST_PARTS and keys and not found.any() else ():
        texts = [field.texts[field.codes[position]] for field in keys]
        is_whole = any(map(_WHOLE.match, texts))
        # "Europe", over its countries, has a name of its own like any of them.
        is_apart = not records.store.is_long and not any(_repeats(f, position) for f in keys)
        for field in figures if is_whole or is_apart or not all(texts) else ():
            is_telling = is_whole or _is_unround(
                int(field.amounts.numerators[field.codes[position]])
            )
            found[position] |= is_telling and _adds_up(
                field, position, np.delete(np.arange(size), position)
            )
    return np.flatnonzero(found)


def _named(field: "Field", is_alone: Flags) -> Flags:
    """A name is not enough, since "Total Wine" is a customer."""
    found = np.zeros(len(field.codes), bool)
    if "total" not in "".join(field.texts).lower():
        return found
    others = {text.casefold() for text in field.texts}
    sure, doubtful = np.zeros((2, len(field.texts)), bool)
    for code, text in enumerate(field.texts):
        of = _OF.fullmatch(text)
        sure[code] = bool(_BARE.fullmatch(text) or (of and (of[1] or of[2]).casefold() in others))
        doubtful[code] = bool(of)
    found |= sure[field.codes] | (doubtful[field.codes] & is_alone)
    return found


def _adds_up(field: "Field", position: int, parts: Positions) -> bool:
    numerators = field.amounts.numerators
    own = int(numerators[field.codes[position]])
    # Each part may have been rounded.
    slack = len(parts) // 2 if abs(own) > _BEYOND_CHANCE * len(parts) else 0
    return own != 0 and abs(int(numerators[field.codes[parts]].sum()) - own) <= slack


def _repeats(field: "Field", position: int) -> bool:
    return bool(np.count_nonzero(field.codes == field.codes[position]) > 1)


def _is_unround(number: int) -> bool:
    return int(str(abs(number)).rstrip("0") or 0) >= _BEYOND_CHANCE
