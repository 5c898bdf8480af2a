"""The formula that a question defines, from the roles of its words.

    revenue  /     average  PP&E
    TERM     OVER  MEAN     TERM     ->  divide(revenue, average PP&E)

A CLOSE with no OPEN, as the comma of "A less B, divided by C" is, closes all that went before.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from crossfoot.document.figures import find_figures
from crossfoot.grammar.syntax import Constant, Number
from crossfoot.question.expressions import Apply, Expression, Slot, Way
from crossfoot.question.periods import Kind, asked_periods
from crossfoot.question.roles import Role, Span

_SUMS = {Role.PLUS: "add", Role.MINUS: "subtract"}
_PRODUCTS = {Role.TIMES: "multiply", Role.OVER: "divide"}
_WAYS = {Role.MEAN: Way.AVERAGE, Role.DELTA: Way.CHANGE}


class _UnreadableError(Exception):
    pass


def defined(spans: Sequence[Span], year: int | None) -> Expression | None:
    """None unless every span has its place. `year` is the one that the question asks about."""
    try:
        return _Parser(_bracketed(spans), year).whole()
    except _UnreadableError:
        return None


def _bracketed(spans: Sequence[Span]) -> deque[Span]:
    """One span for each bracket, with the missing ones supplied."""
    tokens: deque[Span] = deque()
    depth = 0
    for span in spans:
        is_bracket = span.role in (Role.OPEN, Role.CLOSE)
        for _ in range(max(sum(map(span.text.count, "()[]")), 1) if is_bracket else 1):
            depth += (span.role is Role.OPEN) - (span.role is Role.CLOSE)
            if depth < 0:
                depth = 0
                tokens.appendleft(Span(Role.OPEN, "("))
            tokens.append(span)
    return tokens + deque([Span(Role.CLOSE, ")")] * depth)


class _Parser:
    def __init__(self, tokens: deque[Span], year: int | None) -> None:
        self._tokens, self._year = tokens, year

    def whole(self) -> Expression:
        expression = self._sum()
        if self._tokens:
            raise _UnreadableError
        return expression

    def _take(self, *roles: Role) -> Span | None:
        return self._tokens.popleft() if self._tokens and self._tokens[0].role in roles else None

    def _sum(self) -> Expression:
        left = self._product()
        while sign := self._take(*_SUMS):
            left = Apply(_SUMS[sign.role], (left, self._product()))
        return left

    def _product(self) -> Expression:
        left = self._factor()
        while sign := self._take(*_PRODUCTS):
            left = Apply(_PRODUCTS[sign.role], (left, self._factor()))
        return left

    def _factor(self) -> Expression:
        if self._take(Role.OPEN):
            inner = self._sum()
            if not self._take(Role.CLOSE):
                raise _UnreadableError
            return inner
        if number := self._take(Role.NUMBER):
            return _literal(number.text)
        around = self._modifiers()
        if not (term := self._take(Role.TERM)):
            raise _UnreadableError
        around += self._modifiers()
        return replace(Slot(term.text, senses=term.senses), way=self._way(around))

    def _modifiers(self) -> list[Span]:
        return list(iter(lambda: self._take(Role.TERM_PERIOD, *_WAYS), None))

    def _way(self, around: Sequence[Span]) -> Way:
        ways = {_WAYS[span.role] for span in around if span.role in _WAYS}
        periods = [p for s in around if s.role is Role.TERM_PERIOD for p in asked_periods(s.text)]
        back = {self._year - p.when.year for p in periods if p.when.year and self._year}
        back |= {1 for period in periods if period.kind is Kind.YEAR_BEFORE}
        if len(ways) > 1 or not back <= {0, 1} or (len(back) > 1 and not ways):
            raise _UnreadableError
        return ways.pop() if ways else Way.PRIOR if back == {1} else Way.AT


def _literal(text: str) -> Constant | Number:
    figures = find_figures(text)
    if len(figures) != 1 or figures[0].value <= 0 or figures[0].scale not in (None, 1):
        raise _UnreadableError
    value = figures[0].value
    return Constant(str(value)) if value.denominator == 1 else Number(f"{float(value):f}")
