"""Records as plain lists, where a set of rows is the bits of one integer."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from crossfoot.document.date_order import DateOrder
from crossfoot.document.periods import When
from crossfoot.pipeline.records.filters import Filters, keeping
from crossfoot.pipeline.records.nature import nature_of, spelled
from crossfoot.question.words import stems, words
from crossfoot.records.model import Field, Records, Type

Value = float | str
Outcome = frozenset[Value]
"""What a program gives, closely enough to tell it from what another gives."""

_LONGEST_TEXT = 300


def rough(value: Fraction | float | str) -> Value:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str) and not (value.isdecimal() and len(value) < 16):
        return value
    return round(float(value), 6)


def outcome_of(value: Fraction | str | bool | tuple[Fraction | str, ...]) -> Outcome:
    return frozenset(map(rough, value if isinstance(value, tuple) else (value,)))


def mask_of(positions: Iterable[int]) -> int:
    """The positions must differ."""
    return sum(1 << n for n in positions)


def bits(mask: int) -> list[int]:
    return [n for n, bit in enumerate(bin(mask)[:1:-1]) if bit == "1"]


class Column:
    """Its lists have an entry for each row, which is None where the row has no such thing."""

    def __init__(self, field: Field, order: DateOrder) -> None:
        self.field, self.type = field, field.type
        parts = field.records.parts.tolist()
        codes = field.codes[parts].tolist()
        self.texts: list[str] = [field.texts[code] for code in codes]
        self.rows: dict[str, int] = defaultdict(int)
        for row, text in enumerate(self.texts):
            self.rows[text] |= 1 << row
        self.blank = self.rows.pop("", 0)
        places = dict(zip(self.texts, parts, strict=True))
        read = {text: field.cell(places[text]).value for text in self.rows}
        self.is_numeric = self.type in (Type.NUMBER, Type.YEAR)
        figures = {text: rough(own) for text, own in read.items() if own is not None}
        self.values = [figures.get(text, text) if text else None for text in self.texts]
        self.figures = [
            v if self.is_numeric and isinstance(v, float) else None for v in self.values
        ]
        self.figured = mask_of(n for n, own in enumerate(self.figures) if own is not None)
        whens = field.times(order)[0] if self.type in (Type.TIME, Type.YEAR) else None
        self.whens = [whens[code] if whens else None for code in codes]
        self.days = [_day(when) for when in self.whens]
        self.name = stems(spelled(field)) or frozenset([field.name.casefold()])

    def cleared(self, rows: Sequence[int], *, of_dates: bool = False) -> Filters:
        """The step, if one is needed, that drops those of the rows which cannot be compared."""
        own = self.days if of_dates else self.figures
        texts = [self.texts[n] for n in rows if own[n] is None and self.texts[n]]
        return (keeping(self.field, list(dict.fromkeys(texts)), "drop"),) if texts else ()

    @cached_property
    def is_dated(self) -> bool:
        return 2 * self.days.count(None) < len(self.days)

    @property
    def is_unread(self) -> bool:
        """Whether it has figures that no step can get at, as in "451 m" or "W 3-1"."""
        return self.type is Type.TEXT and "9" in self.shape

    @cached_property
    def trend(self) -> str:
        own: list[float] = [n for n in (self.days if self.is_dated else self.figures) if n]
        rises, falls = (sum(b * way > a * way for a, b in pairwise(own)) for way in (1, -1))
        return "rising" if rises > 6 * falls else "falling" if falls > 6 * rises else "mixed"

    @cached_property
    def variety(self) -> str:
        size, filled = len(self.rows), len(self.texts) - self.blank.bit_count()
        if size < 2:
            return "constant"
        return "unique" if size == filled else "varied" if 2 * size > filled else "repeating"

    @cached_property
    def kind(self) -> str:
        return nature_of(self.field).name if self.type is Type.NUMBER else self.type.name

    @cached_property
    def shape(self) -> str:
        """How its texts usually look: "A A" for people's names, and "9-9" for scores."""
        shapes = (re.sub(r"\d+", "9", re.sub(r"[^\W\d]+", "A", text))[:5] for text in self.rows)
        return next((shape for shape, _ in Counter(shapes).most_common(1)), "")


class Sheet:
    def __init__(self, records: Records, order: DateOrder) -> None:
        self.records, self.size = records, len(records.parts)
        self.every = (1 << self.size) - 1
        self.columns = [Column(field, order) for field in records.fields]
        full = [own for own in self.columns if not own.blank]
        self.lead = min(full or self.columns, key=lambda own: (own.is_dated, own.is_numeric))
        """The column by which rows are counted, and taken in their order."""
        texts = [own for own in self.columns if own.type is Type.TEXT]
        self.key = next((own for own in texts if own.variety in ("unique", "varied")), None)
        """The one that says which row is which."""
        self.trend = next((own.trend for own in self.columns if own.is_dated), "undated")
        self.stems: dict[str, tuple[str, ...]] = {}
        self.holders: dict[str, list[tuple[Column, str]]] = defaultdict(list)
        """For each stem, the texts that have it."""
        for own in self.columns:
            for text, rows in own.rows.items():
                if not rows & own.figured and len(text) <= _LONGEST_TEXT:
                    self.stems[text] = tuple(word.stem for word in words(text))
                    for stem in dict.fromkeys(self.stems[text]):
                        self.holders[stem].append((own, text))


def _day(when: When | None) -> int | None:
    if when is None or not when.year:
        return None
    return 10_000 * when.year + 100 * (when.month or 3 * (when.quarter or 0)) + (when.day or 0)
