"""Questions that name a formula of the glossary: "operating margin", "free cash flow"."""

import re
from collections.abc import Mapping

from crossfoot.datasets.synthetic.asker import Asker, Draft, figure, require
from crossfoot.datasets.synthetic.lines import Line
from crossfoot.datasets.synthetic.page import Page, Unfit, same_time
from crossfoot.document.model import Period
from crossfoot.executor.terms import Node, Term, node, rewrite, term_of
from crossfoot.question.glossary import Recipe, load_glossary

# The formulas that people ask for most come up most.
_COMMON = ("gross margin", "operating margin", "net margin", "effective tax rate", "current ratio")


def _line_for(page: Page, term: str) -> Line | None:
    """The consolidated line that a term means, unless the document has two that differ."""
    lines = [
        line
        for line in page.meaning(term)
        if line.table and not line.percent and not page.segment(line)
        if set(line.qualifiers) <= set(line.parents) and line.facts[-1].period
    ]
    clash = any(
        same_time(fact.period, other.period) and abs(fact.value) != abs(other.value)
        for line in lines[1:]
        for fact in lines[0].facts
        for other in line.facts
    )
    return lines[0] if lines and not clash else None


def _applicable(asker: Asker) -> tuple[str, Recipe, dict[str, Line]]:
    formulas = load_glossary().formulas
    for name in asker.rng.choices([*formulas, *_COMMON * 6, "free cash flow"], k=6):
        formula = formulas[name]
        printed = [line for each in (name, *formula.also) for line in asker.page.called(each)]
        said = asker.rng.choice((name, name, name, *formula.also))
        if asker.page.called(said) or (printed and name != "gross margin"):
            continue
        # A number such as the 365 of "days sales outstanding" is no operand that a model can write.
        for recipe in (each for each in formula.recipes if not re.search(r"[ (]\d", each.text)):
            lines = {t: line for t in recipe.terms if (line := _line_for(asker.page, t))}
            if len(lines) == len(recipe.terms) and not any(line.percent for line in printed):
                return said, recipe, lines
    raise Unfit("no formula applies")


def _worked(asker: Asker, recipe: Recipe, lines: Mapping[str, Line], period: Period | None) -> Term:
    """The recipe over one period's cells, with `abs` only where a figure is printed negative."""
    assert period
    own = {
        term: next((f.period for f in line.facts if f.period and same_time(period, f.period)), None)
        for term, line in lines.items()
    }
    facts = {term: figure(line, own[term]) for term, line in lines.items()}
    require(all(fact.value for fact in facts.values()), "a nil figure")
    require(len({fact.scale for fact in facts.values()}) == 1, "mixed scales")
    costs = (line for term, line in lines.items() if f"abs({{{term}}})" in recipe.text)
    require(all(line.positive or line.negative for line in costs), "a cost that changes sign")
    positive = {fact.reference for fact in facts.values() if fact.value > 0}
    places = {term: asker.use(line, own[term]) for term, line in lines.items()}

    def without_idle_abs(term: Term) -> Term:
        idle = isinstance(term, Node) and term.operation == "abs" and term.operands[0] in positive
        return term.operands[0] if isinstance(term, Node) and idle else term

    return rewrite(term_of(recipe.program(places), lambda _: []), without_idle_abs)


def formula(asker: Asker) -> Draft:
    name, recipe, lines = _applicable(asker)
    first = next(iter(lines.values()))
    period = asker.fact(first).period
    term = _worked(asker, recipe, lines, period)
    return asker.ask("formula", term, x=name, **asker.when(first, period))


def formula_change(asker: Asker) -> Draft:
    name, recipe, lines = _applicable(asker)
    require(len(lines) == 2, "too many steps")
    first = next(iter(lines.values()))
    old, new = asker.pair(first)
    after, before = (_worked(asker, recipe, lines, fact.period) for fact in (new, old))
    slots = asker.span(first, old, new)
    if asker.rng.random() < 0.25:
        return asker.ask("went_up", node("greater", after, before), x=name, **slots)
    frames = "points" if "margin" in name or "rate" in name else "change"
    require(frames == "points" or "divide" not in recipe.text, "a ratio has no dollar change")
    return asker.ask(frames, node("subtract", after, before), x=name, **slots)
