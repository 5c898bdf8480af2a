"""A formula as a question would spell it out: "revenue / (average PP&E of both years)"."""

from random import Random

from crossfoot.datasets.synthetic.marking import Marked, choose, fill, marked, wordings
from crossfoot.datasets.synthetic.topics import Source, Topic
from crossfoot.grammar.syntax import Constant, Number
from crossfoot.question.expressions import Apply, Expression, Slot, Way
from crossfoot.question.glossary import Formula, load_glossary
from crossfoot.question.roles import Role

_SIGNS = {
    "add": ("plus", Role.PLUS, 1),
    "sum": ("plus", Role.PLUS, 1),
    "subtract": ("minus", Role.MINUS, 1),
    "multiply": ("times", Role.TIMES, 2),
    "divide": ("over", Role.OVER, 2),
}
_SPACE = marked(" ", Role.ASIDE)


class Speller:
    def __init__(self, source: Source, rng: Random, year: int | None) -> None:
        self._source, self._rng = source, rng
        self._year = year if rng.random() < 0.4 else None
        self._style = choose("[FY{}|FY{}|FY{}|{}|fiscal {}]", rng)
        self._averages = rng.random() < 0.6
        self.topics: list[Topic] = []

    def spelled(self, formula: Formula | None) -> Marked:
        """With no formula, one of the asker's own devising."""
        recipes = formula.recipes if formula else ()
        return self._said(self._rng.choice(recipes).expression if recipes else self._devised(2), 0)

    def _devised(self, depth: int) -> Expression:
        rng = self._rng
        if depth < 2 and (not depth or rng.random() < 0.6):
            name = rng.choice(list(load_glossary().concepts))
            return Slot(name, rng.choice((*[Way.AT] * 8, Way.CHANGE, Way.PRIOR)))
        operation = rng.choice(("divide", "divide", "divide", "add", "subtract")[3 * (depth < 2) :])
        whole = Apply(operation, (self._devised(depth - 1), self._devised(depth - 1)))
        by = Constant(choose("[365|365|360|100]", rng))
        is_scaled = operation == "divide" and rng.random() < 0.2
        return Apply("multiply", rng.choice(((by, whole), (whole, by)))) if is_scaled else whole

    def _said(self, expression: Expression, binding: int, dividing: bool = False) -> Marked:
        rng = self._rng
        if isinstance(expression, Number | Constant):
            return marked(str(expression.value), Role.NUMBER)
        if isinstance(expression, Slot):
            inner = load_glossary().formulas.get(expression.name)
            if inner and not inner.parts and rng.random() < 0.6:
                return self._said(inner.recipes[0].expression, binding)
            return self._term(expression, dividing)
        if expression.operation == "abs":
            return self._said(expression.operands[0], binding, dividing)
        name, role, own = _SIGNS[expression.operation]
        dividing = dividing or role is Role.OVER
        first, *rest = expression.operands
        said = self._said(first, own, dividing)
        for operand in rest:
            sign = choose(rng.choice(wordings(name, False)), rng)
            gap = Marked() if sign in "/+*" and rng.random() < 0.25 else _SPACE
            said += gap + marked(sign, role) + gap + self._said(operand, own + 1, dividing)
        if own == 1 and binding == 2 and rng.random() < 0.25:
            return said + marked(",", Role.CLOSE)
        return self._bracketed(said) if own < binding else said

    def _term(self, slot: Slot, dividing: bool) -> Marked:
        rng, topic = self._rng, self._source.term(slot.name)
        self.topics.append(topic)
        concept = load_glossary().concept(slot.name) or ""
        is_held = any(word in concept for word in ("Assets", "Equity", "Inventory", "Accounts"))
        is_held = is_held or concept.startswith("PropertyPlant")
        way = Way.AVERAGE if is_held and dividing and self._averages else slot.way
        said = marked(topic.name, Role.TERM, topic.sense)
        if rng.random() < 0.06:
            said = marked(choose("[unadjusted |the |its ]", rng), Role.ASIDE) + said
        this, last = (self._style.format(self._year - n) if self._year else "" for n in (0, 1))
        if way in (Way.AVERAGE, Way.CHANGE):
            name, role = ("mean", Role.MEAN) if way is Way.AVERAGE else ("delta", Role.DELTA)
            term = said
            said = fill(choose(rng.choice(wordings(name, False)), rng), lambda _: term, role)
            if this and said.marks[-1][0] is Role.TERM:
                span = choose(
                    f"[between {last} and {this}|for {last} and {this}|{last}-{this}]", rng
                )
                said += _SPACE + marked(span, Role.TERM_PERIOD)
        elif when := (last or "prior year") if way is Way.PRIOR else this:
            dated = marked(when, Role.TERM_PERIOD)
            said = (
                dated + _SPACE + said
                if rng.random() < 0.75
                else said + marked(" in ", Role.ASIDE) + dated
            )
        if rng.random() < 0.05:
            said += marked(choose(" [(|(as shown |(taken ]from [the |]", rng), Role.ASIDE)
            said += marked(choose("[cash flow statement|balance sheet|P&L])", rng), Role.ASIDE)
        return self._bracketed(said) if way and rng.random() < 0.4 else said

    def _bracketed(self, said: Marked) -> Marked:
        opening, closing = "()" if self._rng.random() < 0.93 else "[]"
        return marked(opening, Role.OPEN) + said + marked(closing, Role.CLOSE)
