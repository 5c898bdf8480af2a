"""Choices of rows: some conditions, and then perhaps a pick by rank or by place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from crossfoot.grammar.syntax import Constant, Text
from crossfoot.pipeline.records.filters import Filter, Filters
from crossfoot.pipeline.records.search.asked import Asked, Numeral
from crossfoot.pipeline.records.search.conditions import Condition, conditions
from crossfoot.pipeline.records.search.sheet import Column, Sheet, bits
from crossfoot.pipeline.records.search.traits import Describer, Part, size_of

_WIDTHS = (28, 20, 6)
"""How many choices are kept with one condition, with two, and with three."""
_MOST_RANKED = 5
_MOST_TAKEN = 10
_ONE = Constant("1")
_OTHER_END = {"top": "bottom", "bottom": "top"}


@dataclass(eq=False, slots=True)
class Choice:
    conditions: tuple[Condition, ...]
    rows: list[int]
    filters: Filters
    words: int
    parts: tuple[Part, ...]
    pick: str = ""
    by: Column | None = None


def likeliest(asked: Asked, columns: Sequence[Column], most: int) -> list[Column]:
    """A wide table has too many columns to try, so those that are named go first."""
    return sorted(columns, key=lambda own: -asked.coverage[own])[:most]


def choices(describer: Describer) -> Iterator[Choice]:
    asked, picker = describer.asked, _Picker(describer)
    for own, rows in _combined(conditions(describer), asked.sheet.every):
        words, filters, parts = 0, Filters(), tuple[Part, ...]()
        left = asked.sheet.every
        for each in own:
            words |= each.words | asked.names[each.column]
            filters += _steps(each, left, asked.sheet)
            parts, left = parts + each.parts, left & each.rows
        idle = sum(_without(own, each, asked.sheet.every) == rows for each in own)
        form = " ".join(sorted(each.operation for each in own))
        traits = [f"conditions {len(own)} rows {size_of(rows.bit_count())}", f"idle {idle}", form]
        choice = Choice(own, bits(rows), filters, words, (*parts, Part(traits)))
        yield choice
        if rows:
            yield from picker.picks(choice)


def _combined(each: list[Condition], every: int) -> Iterator[tuple[tuple[Condition, ...], int]]:
    each = sorted(each, key=lambda own: -own.promise)[: _WIDTHS[0]]
    level: list[tuple[tuple[Condition, ...], int]] = [((), every)]
    yield from level
    for width in _WIDTHS:
        level = [
            ((*own, more), rows & more.rows)
            for own, rows in level
            for more in each[each.index(own[-1]) + 1 if own else 0 :]
            if not any(more.words & other.words for other in own)
            if rows & more.rows or not own or _are_named(*own, more)
        ]
        level = sorted(level, key=lambda pair: -sum(own.promise for own in pair[0]))[:width]
        yield from level


def _steps(condition: Condition, rows: int, sheet: Sheet) -> Filters:
    """Its filters for these rows. To drop a text that none of them has is an error."""
    steps = []
    for step in condition.filters:
        if step.operation == "drop" and rows != sheet.every:
            own = sheet.columns[sheet.records.fields.index(step.field)]
            held = (
                match
                for match in step.operands
                if not isinstance(match, Text) or rows & own.rows.get(match.text, own.blank)
            )
            step = replace(step, operands=tuple(held))
        steps.append(step)
    return tuple(step for step in steps if step.operands)


def _are_named(*own: Condition) -> bool:
    """Whether it could be worth an answer that no row has them all."""
    is_apart = len({each.column for each in own}) == len(own)
    return is_apart and all(each.operation == "keep" and each.promise > 1 for each in own)


def _without(own: Sequence[Condition], left: Condition, rows: int) -> int:
    for each in own:
        rows &= rows if each is left else each.rows
    return rows


class _Picker:
    def __init__(self, describer: Describer) -> None:
        asked = self._asked = describer.asked
        self._sheet, self._column = asked.sheet, cache(describer.column)
        self._part = cache(lambda *names: Part(names[:1], names[1:]))
        columns = self._sheet.columns
        self._dated = likeliest(asked, [own for own in columns if own.is_dated], 2)
        numeric = [own for own in columns if own.is_numeric and not own.is_dated]
        self._numeric = likeliest(asked, numeric, _MOST_RANKED)
        self._numerals = [n for n in asked.numerals if n.value in range(2, _MOST_TAKEN + 1)][:1]

    def picks(self, choice: Choice) -> Iterator[Choice]:
        own = choice.conditions
        if len(own) == 1 and own[0].operation in ("keep", "during") and len(choice.rows) < 4:
            yield from self._neighbours(choice)
        if len(choice.rows) < 2:
            return
        yield from self._ends(choice)
        is_named = any(self._asked.names[column] for column in self._numeric)
        for column in self._numeric:
            if self._asked.names[column] or len(own) < 2 - is_named or column is self._first:
                yield from self._ranked(choice, column)

    @property
    def _first(self) -> Column | None:
        return next((own for own in self._sheet.columns if own in self._numeric), None)

    def _neighbours(self, choice: Choice) -> Iterator[Choice]:
        (anchor,) = choice.conditions
        for operation, step in (("next", 1), ("previous", -1)):
            rows = [n + step for n in choice.rows if 0 <= n + step < self._sheet.size]
            before = self._asked.around(anchor.words)[1]
            part = self._part(
                f"{operation} < {before}", operation, f"{operation} {self._sheet.trend}"
            )
            if rows:
                yield self._picked(
                    choice, operation, rows, (Filter(anchor.column.field, operation),), part
                )

    def _ends(self, choice: Choice) -> Iterator[Choice]:
        lead, rows = self._sheet.lead, choice.rows
        for operation, end, extreme in (("first", 0, min), ("last", -1, max)):
            steps: Filters = (Filter(lead.field, operation),)
            part = self._part("in order", operation, f"{operation} {self._sheet.trend}")
            if not lead.is_dated:
                yield self._picked(choice, operation, [rows[end]], steps, part)
            for numeral in self._numerals if not (choice.conditions or lead.is_dated) else ():
                place = int(numeral.value) - 1
                if numeral.manner == "ordinal" and place < min(len(rows), 4):
                    steps += (Filter(lead.field, "previous" if end else "next"),) * place
                    name, row = f"nth {operation}", rows[~place if end else place]
                    yield self._counted(self._picked(choice, name, [row], steps, part), numeral)
            for column in self._dated:
                if days := [day for n in rows if (day := column.days[n])]:
                    steps = (*column.cleared(rows, of_dates=True), Filter(column.field, operation))
                    day, name = extreme(days), f"{operation} date"
                    won = [n for n in rows if column.days[n] == day]
                    yield self._picked(
                        choice, name, won, steps, self._column("rank", name, column), column
                    )

    def _ranked(self, choice: Choice, column: Column) -> Iterator[Choice]:
        figured = [(own, n) for n in choice.rows if (own := column.figures[n]) is not None]
        figures, cleared = sorted(own for own, _ in figured), column.cleared(choice.rows)
        if not figures or figures[0] == figures[-1]:
            return
        for operation, ranked in (("top", figures[::-1]), ("bottom", figures)):
            part = self._column("rank", operation, column)
            steps = (*cleared, Filter(column.field, operation, (_ONE,)))
            won = [n for own, n in figured if own == ranked[0]]
            yield self._picked(choice, operation, won, steps, part, column)
            for numeral in self._numerals:
                count = int(numeral.value)
                if count >= len(ranked) or numeral.words & choice.words:
                    continue
                steps = (*cleared, Filter(column.field, operation, (Constant(str(count)),)))
                name, taken = f"several {operation}", ranked[:count]
                if numeral.manner == "ordinal":
                    steps += (Filter(column.field, _OTHER_END[operation], (_ONE,)),)
                    name, taken = f"nth {operation}", taken[-1:]
                won = [n for own, n in figured if own in taken]
                yield self._counted(self._picked(choice, name, won, steps, part, column), numeral)

    def _counted(self, choice: Choice, numeral: Numeral) -> Choice:
        _, before, after, _ = self._asked.around(numeral.words)
        way = choice.pick.split()[0]
        choice.parts += (self._part(f"{way} < {before}", way), self._part(f"{way} > {after}"))
        choice.words |= numeral.words
        return choice

    def _picked(
        self,
        choice: Choice,
        name: str,
        rows: list[int],
        steps: Filters,
        part: Part,
        by: Column | None = None,
    ) -> Choice:
        words = choice.words | (self._asked.names[by] if by else 0)
        is_tested = any(each.column is by for each in choice.conditions)
        among = self._part(f"{name} among {len(choice.conditions)} {is_tested} {len(rows) > 1}")
        parts = (*choice.parts, part, among)
        return Choice(choice.conditions, rows, choice.filters + steps, words, parts, name, by)
