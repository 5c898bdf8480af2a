"""The conditions on rows that a question's words might state."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations

from crossfoot.document.periods import When
from crossfoot.executor.terms import Term, node, reference
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.records.filters import Filter, Filters, Refusal, column, keeping
from crossfoot.pipeline.records.search.asked import Link, Numeral
from crossfoot.pipeline.records.search.sheet import Column, bits, mask_of
from crossfoot.pipeline.records.search.traits import Describer, Part
from crossfoot.pipeline.records.timing import months_of, shifted, written
from crossfoot.question.periods import Kind
from crossfoot.question.words import stems
from crossfoot.records.model import Type

NEGATING = stems("not no non never without didn isn aren don doesn wasn weren neither")
# These three only save time: a question with none of the words is not tried that way.
_EXCLUDING = NEGATING | stems("other besides except excluding excl aside apart outside another")
_EXCLUDING |= stems("else") | {"but", "also"}
_EQUATING = stems("same tied equal identical") | {"as"}
_RELATING = stems("before after above below prior ahead behind previous since") | {"than"}
_TESTS: dict[str, Callable[[float, float], bool]] = {"above": operator.gt, "below": operator.lt}
_TESTS |= {"at_least": operator.ge, "at_most": operator.le, "keep": operator.eq}
_ZERO = Constant("0")
_MOST_LINKS = 10
_MOST_NUMERALS = 4


@dataclass(frozen=True, eq=False)
class Condition:
    column: Column
    operation: str
    filters: Filters
    rows: int
    words: int
    """Those that state it, but for the name of its column."""
    parts: tuple[Part, ...]
    promise: float
    """Only the most promising are combined."""
    sides: tuple["Condition", ...] = ()
    """For "Leeds or York", each alone."""


def conditions(describer: Describer) -> list[Condition]:
    asked, maker = describer.asked, _Maker(describer)
    links = sorted(asked.links, key=lambda k: -k.words.bit_count() - k.coverage)[:_MOST_LINKS]
    found = [maker.of_link(link) for link in links]
    for numeral in asked.numerals[:_MOST_NUMERALS]:
        found += maker.of_numeral(numeral)
    found += maker.of_periods()
    kept = [each for each in found if each.operation == "keep"]
    either = list(maker.either(kept))
    found += [*either, *maker.between(found), *maker.of_blanks()]
    if asked.has(_EXCLUDING):
        found += map(maker.negated, (*kept, *either))
    for anchor in sorted(kept, key=lambda each: -each.promise)[:2]:
        found += maker.relative_to(anchor)
    return found


class _Maker:
    def __init__(self, describer: Describer) -> None:
        self._describer, self._asked = describer, describer.asked
        self._sheet, self._all = self._asked.sheet, range(self._asked.sheet.size)

    def of_link(self, link: Link) -> Condition:
        own, rows = link.column, sum(link.column.rows[text] for text in link.texts)
        filters = (keeping(own.field, link.texts),)
        found = self._made("keep", link.manner, own, filters, rows, link.words)
        extra = [f"covers {round(5 * link.coverage)}", f"texts {min(len(link.texts), 4)}"]
        part = Part([*found.parts[0].traits, *extra], found.parts[0].manners)
        return replace(found, parts=(part,), promise=found.promise + link.coverage - 0.7)

    def of_numeral(self, numeral: Numeral) -> Iterator[Condition]:
        asked, value = self._asked, numeral.value
        numeric = [own for own in self._sheet.columns if own.is_numeric and own.figured]
        named = [own for own in numeric if asked.names[own] & ~numeral.words]
        named = sorted(named, key=lambda own: -asked.coverage[own])[:3]
        spanning = [own for own in numeric if _spans(own, value)]
        tested = named or spanning[:2]
        if numeral.manner == "year":
            tested = [own for own in spanning if own.type is Type.YEAR][:2] or tested
        is_plain = numeral.manner in ("word", "ordinal")
        for own in numeric:
            for operation in _TESTS if own in tested else ("keep",):
                if numeral.manner == "ordinal" and value == 1 and operation != "keep":
                    continue
                rows = _passing(own, operation, value)
                if own in tested or (rows and (own is numeric[0] or not is_plain)):
                    filters = (
                        *own.cleared(self._all),
                        Filter(own.field, operation, (numeral.written,)),
                    )
                    yield self._made(operation, numeral.manner, own, filters, rows, numeral.words)

    def of_periods(self) -> Iterator[Condition]:
        dated = [own for own in self._sheet.columns if own.type is Type.TIME and own.is_dated]
        dated.sort(key=lambda own: -self._asked.coverage[own])
        for period in self._asked.question.periods[:2]:
            said = self._asked.within(period.start, period.end)
            if period.kind is Kind.NAMED and said and not period.when.either_way:
                for own in dated[:2]:
                    yield from self._of_period(own, period.when, said)

    def either(self, kept: list[Condition]) -> Iterator[Condition]:
        kept = sorted(kept, key=lambda each: each.words)
        for own in (*combinations(kept, 2), *combinations(kept, 3)):
            if not all(_are_rivals(*pair) for pair in combinations(own, 2)):
                continue
            first, words = own[0], sum(each.words for each in own)
            operands = tuple(operand for each in own for operand in each.filters[-1].operands)
            filters = (*first.filters[:-1], replace(first.filters[-1], operands=operands))
            between = self._asked.stems[own[-2].words.bit_length() : bits(own[-1].words)[0]]
            joint = Part([f"either {stem}" for stem in (len(own), *between[:3])], ["either"])
            parts = (*(part for each in own for part in each.parts), joint)
            rows, promise = reduce(operator.or_, (e.rows for e in own)), sum(e.promise for e in own)
            yield Condition(first.column, "either", filters, rows, words, parts, promise, own)

    def between(self, found: list[Condition]) -> Iterator[Condition]:
        lows = [each for each in found if each.operation in ("at_least", "since")]
        highs = [each for each in found if each.operation in ("at_most", "until")]
        for low, high in ((low, high) for low in lows for high in highs):
            if low.column is high.column and low.words < high.words and low.rows & high.rows:
                filters, words = (*low.filters, high.filters[-1]), low.words | high.words
                yield self._made("between", "two", low.column, filters, low.rows & high.rows, words)

    def of_blanks(self) -> Iterator[Condition]:
        for own, name in self._asked.names.items():
            if name and own.blank:
                filled = self._sheet.every & ~own.blank
                drop, keep = ((keeping(own.field, [""], each),) for each in ("drop", "keep"))
                yield replace(self._made("filled", "blanks", own, drop, filled, name), promise=0.3)
                if self._asked.has(NEGATING):
                    yield self._made("blank", "blanks", own, keep, own.blank, name)
            if name and own.is_numeric and (zeros := _passing(own, "keep", 0)):
                for operation in ("above", *["keep"] * self._asked.has(NEGATING)):
                    rows = zeros if operation == "keep" else _passing(own, operation, 0)
                    filters = (*own.cleared(self._all), Filter(own.field, operation, (_ZERO,)))
                    found = self._made(f"{operation} 0", "zeros", own, filters, rows, name)
                    yield replace(found, promise=0.3)

    def negated(self, kept: Condition) -> Condition:
        filters = (*kept.filters[:-1], _dropping(kept))
        compared = kept.column.figured | kept.column.blank if filters[:-1] else self._sheet.every
        rows = compared & ~kept.rows
        found = self._made("drop", "negated", kept.column, filters, rows, kept.words)
        return replace(found, parts=(*kept.parts, *found.parts), promise=kept.promise)

    def relative_to(self, anchor: Condition) -> Iterator[Condition]:
        """Rows with the same as a named row, or with more or less than it."""
        asked = self._asked
        same = ("keep",) * asked.has(_EQUATING)
        apart = ("above", "below") * asked.has(_RELATING)
        first = next((own for own in self._sheet.columns if own.is_numeric), None)
        for own in self._sheet.columns if same or apart else ():
            values = {own.values[n] for n in bits(anchor.rows)} - {None}
            if len(values) != 1 or not (asked.names[own] or own is first):
                continue
            value = values.pop()
            its: Term = node("only", column(own.field, anchor.filters))
            if isinstance(value, str):
                # A step cannot pass on text, so its cell stands for it.
                row = next(n for n in bits(anchor.rows) if own.values[n] == value)
                its = reference(own.field.cell(int(self._sheet.records.parts[row])))
            for operation in same * (own is not anchor.column) + apart * own.is_numeric:
                if found := self._relative(anchor, own, operation, value, its):
                    yield found

    def _relative(
        self, anchor: Condition, own: Column, operation: str, value: object, its: Term
    ) -> Condition | None:
        filters = (*own.cleared(self._all) * own.is_numeric, Filter(own.field, operation, (its,)))
        if own.is_numeric != isinstance(value, float):
            return None
        if operation == "keep":
            rows = mask_of(n for n in self._all if own.values[n] == value) & ~anchor.rows
            filters += (_dropping(anchor),)
        elif isinstance(value, float) and not (own is anchor.column and own.figured & anchor.rows):
            rows = _passing(own, operation, value)
        else:
            return None
        name = f"{operation} another"
        found = self._made(name, "relative", own, filters, rows, anchor.words)
        parts = (*anchor.parts, *found.parts, self._describer.column("rank", name, own))
        return replace(found, parts=parts, promise=anchor.promise) if rows else None

    def _of_period(self, own: Column, when: When, said: int) -> Iterator[Condition]:
        years = {each.year for each in own.whens if each and each.year}
        if not when.year and len(years) == 1 and (when.month or when.quarter):
            when = replace(when, year=min(years))
        if not when.year:
            return
        ways = (("during", "during", 0), ("since", "since", 0), ("until", "until", 0))
        for name, operation, shift in (*ways, ("after", "since", 1), ("before", "until", -1)):
            try:
                bound = shifted(when, shift) if shift else when
            except Refusal:
                return
            year, months = 10_000 * (bound.year or 0), months_of(bound)
            start = year + (100 * months[0] + (bound.day or 0) if len(months) < 12 else 0)
            end = year + 100 * months[-1] + (bound.day or 31)
            start, end = start * (operation != "until"), 10**9 if operation == "since" else end
            rows = mask_of(n for n, day in enumerate(own.days) if day and start <= day <= end)
            test = Filter(own.field, operation, (written(bound),))
            if rows:
                filters = (*own.cleared(self._all, of_dates=True), test)
                yield self._made(name, "period", own, filters, rows, said)

    def _made(
        self, operation: str, manner: str, own: Column, filters: Filters, rows: int, words: int
    ) -> Condition:
        part = self._describer.condition(operation, manner, own, words, rows)
        promise = words.bit_count() + self._asked.coverage[own] / 2
        promise -= 0.5 * (manner in ("word", "ordinal"))
        return Condition(own, operation, filters, rows, words, (part,), promise)


def _dropping(kept: Condition) -> Filter:
    texts = dict.fromkeys(kept.column.texts[n] for n in bits(kept.rows))
    return keeping(kept.column.field, list(texts), "drop")


def _are_rivals(one: Condition, two: Condition) -> bool:
    is_alike = one.column is two.column and one.filters[:-1] == two.filters[:-1]
    return is_alike and not one.words & two.words and one.rows != two.rows


def _passing(own: Column, operation: str, value: float) -> int:
    test = _TESTS[operation]
    return mask_of(
        n for n, each in enumerate(own.figures) if each is not None and test(each, value)
    )


def _spans(own: Column, value: float) -> bool:
    figures = [each for each in own.figures if each is not None]
    return min(figures) - 1 <= value <= max(figures) + 1
