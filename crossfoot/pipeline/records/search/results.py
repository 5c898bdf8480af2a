"""What may be asked of a choice of rows: a column's texts, a count, a sum, a difference."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from statistics import fmean, median
from typing import NamedTuple

from crossfoot.executor.terms import Term, node
from crossfoot.grammar.syntax import Constant
from crossfoot.pipeline.records import cues
from crossfoot.pipeline.records.filters import Filters, column, keeping, whole
from crossfoot.pipeline.records.search.asked import Asked
from crossfoot.pipeline.records.search.choices import Choice, likeliest
from crossfoot.pipeline.records.search.sheet import Column, Outcome, Value, rough

_LONGEST_LIST = 12
_MOST_COLUMNS = 10
_MOST_FIGURED = 4
_STATISTICS: dict[str, Callable[[list[float]], float]] = {"sum": sum, "max": max, "min": min}
_STATISTICS |= {"average": fmean, "median": median, "range": lambda own: max(own) - min(own)}


class Result(NamedTuple):
    operation: str
    columns: tuple[tuple[str, Column], ...]
    """Each with its role."""
    outcome: Outcome
    term: Callable[[], Term]


class Results:
    def __init__(self, asked: Asked) -> None:
        self._asked, self._lead = asked, asked.sheet.lead
        self._columns = likeliest(asked, asked.sheet.columns, _MOST_COLUMNS)
        self._named = [own for own in self._columns if asked.names[own]][:3]
        self._numeric = [own for own in self._columns if own.is_numeric][:_MOST_FIGURED]
        self._measured = [own for own in self._numeric if asked.names[own]][:2]
        self._is_truth = asked.at(0) in cues.AUXILIARIES
        self._statistics = ["sum", "max", "min", "range"]
        self._statistics += ["average"] * asked.has(cues.AVERAGING)
        self._statistics += ["median"] * asked.has(cues.MEDIAN)

    def of(self, choice: Choice) -> Iterator[Result]:
        rows, filters = choice.rows, choice.filters
        for own in self._columns if rows else ():
            values = frozenset([value for n in rows if (value := own.values[n]) is not None])
            if 0 < len(values) <= _LONGEST_LIST:
                operation = "only" if len(values) == 1 else "distinct"
                yield Result(
                    "value", (("answer", own),), values, partial(_of, operation, own, filters)
                )
        if choice.pick and not choice.pick.startswith("several"):
            return
        count = partial(_of, "count", self._lead, filters)
        if not choice.pick:
            yield Result("count", (), _one(len(rows)), count)
            if self._is_truth and filters:
                yield Result(
                    "any", (), _one(bool(rows)), lambda: node("greater", count(), Constant("0"))
                )
            yield from self._of_two_sides(choice)
            yield from self._of_two_columns(choice)
        if len(rows) > 1:
            yield from self._of_figures(choice)
        if len(rows) > 2 and not choice.pick:
            yield from self._of_groups(choice)

    def _of_figures(self, choice: Choice) -> Iterator[Result]:
        for own in self._numeric:
            figures = _figures(own, choice.rows)
            for name in self._statistics if len(figures) > 1 else ():
                if name == "range" or not (own.is_dated and name == "sum"):
                    term = partial(_statistic, name, own, choice.filters, choice.rows)
                    yield Result(name, (("figure", own),), _one(_STATISTICS[name](figures)), term)

    def _of_groups(self, choice: Choice) -> Iterator[Result]:
        for key in self._columns:
            groups: dict[Value, list[int]] = defaultdict(list)
            for n in choice.rows:
                if (value := key.values[n]) is not None:
                    groups[value].append(n)
            size, filters, role = sum(map(len, groups.values())), choice.filters, (("group", key),)
            if size < len(choice.rows):
                filters += (keeping(key.field, [""], "drop"),)
            if key in self._named and groups:
                term = partial(_then, "count", partial(_of, "distinct", key, filters))
                yield Result("count distinct", role, _one(len(groups)), term)
            if not 1 < len(groups) < size:
                continue
            counts = {value: float(len(rows)) for value, rows in groups.items()}
            term = partial(_of, "count_by", key, filters)
            yield from _winners("count", role, counts, term)
            if key in self._named:
                yield Result(
                    "max count", role, _one(max(counts.values())), partial(_then, "max", term)
                )
            is_kept = any(each.column is key and each.sides for each in choice.conditions)
            for own in self._measured if key in self._named or is_kept else ():
                name = "average" if "average" in self._statistics else "sum"
                each = ((value, _figures(own, rows)) for value, rows in groups.items())
                totals = {value: _STATISTICS[name](figures) for value, figures in each if figures}
                if totals and own is not key:
                    term = partial(_by, name, own, key, filters + own.cleared(choice.rows))
                    yield from _winners(name, (*role, ("figure", own)), totals, term)

    def _of_two_sides(self, choice: Choice) -> Iterator[Result]:
        either = next((each for each in choice.conditions if len(each.sides) == 2), None)
        if either is None:
            return
        shared = tuple(f for each in choice.conditions if each is not either for f in each.filters)
        rows = [[n for n in choice.rows if side.rows >> n & 1] for side in either.sides]
        filters = [shared + side.filters for side in either.sides]
        counts = [partial(_of, "count", self._lead, own) for own in filters]
        yield from self._compared("counts", (), [len(own) for own in rows], counts)
        for own in self._numeric:
            figures = [_figures(own, each) for each in rows]
            if all(figures):
                names = ["only" if len(each) == 1 else "sum" for each in figures]
                sides = zip(names, filters, rows, strict=True)
                terms = [partial(_statistic, name, own, kept, each) for name, kept, each in sides]
                yield from self._compared(
                    "rows", (("figure", own),), list(map(sum, figures)), terms
                )

    def _of_two_columns(self, choice: Choice) -> Iterator[Result]:
        pair = sorted(self._measured, key=self._asked.names.__getitem__)
        figures = [_figures(own, choice.rows) for own in pair]
        if len(pair) == 2 and all(figures):
            name = "only" if len(choice.rows) == 1 else "sum"
            terms = [partial(_statistic, name, own, choice.filters, choice.rows) for own in pair]
            roles, sums = tuple(("figure", own) for own in pair), [sum(own) for own in figures]
            yield from self._compared("columns", roles, sums, terms)
            yield Result("add columns", roles, _one(sum(sums)), partial(_then, "add", *terms))

    def _compared(
        self,
        what: str,
        roles: tuple[tuple[str, Column], ...],
        values: Sequence[float],
        terms: Sequence[Callable[[], Term]],
    ) -> Iterator[Result]:
        one, two = values
        apart = partial(_then, "abs", partial(_then, "subtract", *terms))
        yield Result(f"subtract {what}", roles, _one(abs(one - two)), apart)
        if self._is_truth:
            yield Result("greater", roles, _one(one > two), partial(_then, "greater", *terms))
            yield Result("less", roles, _one(one < two), partial(_then, "greater", *terms[::-1]))


def _winners(
    name: str,
    roles: tuple[tuple[str, Column], ...],
    totals: dict[Value, float],
    term: Callable[[], Term],
) -> Iterator[Result]:
    for operation, best in (("argmax", max(totals.values())), ("argmin", min(totals.values()))):
        won = frozenset(value for value, total in totals.items() if total == best)
        if len(won) <= _LONGEST_LIST:
            yield Result(f"{operation} {name}", roles, won, partial(_then, operation, term))


def _one(value: float) -> Outcome:
    return frozenset((rough(value),))


def _figures(own: Column, rows: Sequence[int]) -> list[float]:
    return [figure for n in rows if (figure := own.figures[n]) is not None]


def _of(operation: str, own: Column, filters: Filters) -> Term:
    return node(operation, column(own.field, filters))


def _then(operation: str, *terms: Callable[[], Term]) -> Term:
    return node(operation, *(term() for term in terms))


def _by(name: str, own: Column, key: Column, filters: Filters) -> Term:
    return node(f"{name}_by", column(own.field, filters), whole(key.field))


def _statistic(name: str, own: Column, filters: Filters, rows: Sequence[int]) -> Term:
    filters += own.cleared(rows)
    if name == "range":
        return node("subtract", _of("max", own, filters), _of("min", own, filters))
    return _of(name, own, filters)
