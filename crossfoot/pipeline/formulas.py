"""Programs for named formulas, such as operating margin, that a document does not print."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress, product

from crossfoot.document.model import Document, Period
from crossfoot.executor.interpreter import run
from crossfoot.executor.scales import align_scales
from crossfoot.executor.trace import Trace
from crossfoot.grammar.syntax import Constant, Operand, Program, Step, StepRef
from crossfoot.pipeline.company import company_stems
from crossfoot.pipeline.contents import contents
from crossfoot.pipeline.formula_periods import asked_of, same_period, shared_periods
from crossfoot.pipeline.formula_printed import is_printed
from crossfoot.pipeline.formula_terms import Candidate, LookUp, TermFinder
from crossfoot.question.analysis import Question
from crossfoot.question.fiscal import listed
from crossfoot.question.glossary import Recipe
from crossfoot.question.request import Request, Want, formula_request

_RIVALS = 3
"""How many figures are tried for each term."""
_OTHER_TABLE = 0.1
"""The weight of a reading for each further table that it draws on."""
_DOUBTFUL_SIGN = 0.6
_PERHAPS_A_PART = 0.5
_PART = 4
"""A figure so many times smaller than another of the same name may be a subsidiary's."""

_Reading = Mapping[str, Candidate]


@dataclass(frozen=True, slots=True)
class Worked:
    program: Program
    """On the printed figures. `run` adds any conversion of scale."""
    confidence: float
    note: str
    name: str
    """The formula's."""
    unit: str | None = None
    """"times" or "days", where the result is no percentage though it divides like by like."""

    def run(self, document: Document) -> Trace:
        return self.in_its_unit(run(align_scales(self.program, document), document))

    def in_its_unit(self, trace: Trace) -> Trace:
        if self.unit is None or not isinstance(trace.value, Fraction):
            return trace
        return trace.with_unit(None if self.unit == "times" else self.unit)


def by_formula(question: Question, document: Document, look_up: LookUp) -> Worked | None:
    """None unless the question asks for a formula whose terms are printed, while it is not."""
    if not any(term.formula for term in question.terms):
        return None
    request = formula_request(question, company_stems(question, document))
    if request is None or is_printed(request, question, document):
        return None
    finder = TermFinder(question, document, request.qualifiers, look_up)
    best = None
    for recipe in request.formula.recipes:
        worked = _worked(request, recipe, question, document, finder)
        if worked and (best is None or worked.confidence > best.confidence):
            best = worked
        if best and best.confidence > 0.8:
            break
    return best


def _worked(
    request: Request, recipe: Recipe, question: Question, document: Document, finder: TermFinder
) -> Worked | None:
    if not all(map(finder.candidates, recipe.terms)):
        return None
    found = {term: finder.candidates(term) for term in recipe.terms}
    shared = shared_periods([{each.period for each in term} for term in found.values()])
    if request.formula.unit == "days":
        # Days out of 365 are right only for a full year's flows.
        part_years = {period.end for period in shared if period.months not in (None, 12)}
        shared = [each for each in shared if each.months == 12 or each.end not in part_years]
    periods = asked_of(request.want, question, shared, contents(document).calendar)
    if not periods:
        return None
    readings = [_reading(found, period) for period in periods]
    steps: list[Step] = []
    values = [_append(steps, recipe, reading) for reading in readings]
    steps += _last_steps(request.want, values, len(steps))
    confidence = min(
        _confidence(recipe, found, reading, period)
        for reading, period in zip(readings, periods, strict=True)
    )
    note = _note(request, recipe, periods, readings[0])
    unit = None if request.want is Want.GROWTH or request.as_percent else request.formula.unit
    return Worked(Program(tuple(steps)), confidence, note, request.formula.name, unit)


def _rivals(candidates: Iterable[Candidate], period: Period) -> list[Candidate]:
    same = (each for each in candidates if same_period(each.period, period))
    return sorted(same, key=lambda each: (-each.weight, each.period != period))


def _reading(found: Mapping[str, list[Candidate]], period: Period) -> _Reading:
    """A figure for each term: the likeliest, from as few tables as can be."""

    def weight(chosen: Sequence[Candidate]) -> float:
        tables = {each.line.table if each.line else None for each in chosen}
        return math.prod(each.weight for each in chosen) * _OTHER_TABLE ** len(tables)

    rivals = [_rivals(candidates, period) for candidates in found.values()]
    tables = {each.line.table for line in rivals for each in line[:1] if each.line}
    tried = [
        [*line[:_RIVALS], *[e for e in line[_RIVALS:] if e.line and e.line.table in tables][:1]]
        for line in rivals
    ]
    choices = product(*(line[: 1 if len(tried) > 5 else None] for line in tried))
    return dict(zip(found, max(choices, key=weight), strict=True))


def _confidence(
    recipe: Recipe, found: Mapping[str, list[Candidate]], reading: _Reading, period: Period
) -> float:
    confidence = 1.0
    for term, chosen in reading.items():
        tables = {each.line.table for other, each in reading.items() if each.line and other != term}
        rivals = _rivals(found[term], period)
        beside = [each for each in rivals if each.line and each.line.table in tables]
        weights = [each.weight * (1 if each in beside else _OTHER_TABLE) for each in rivals]
        agree = [abs(each.value) == abs(chosen.value) for each in rivals]
        confidence *= chosen.trust * sum(compress(weights, agree)) / sum(weights)
        # A part's figure is smaller than the whole's, and stands beside that part's other terms.
        is_apart = beside and all(abs(each.value) != abs(chosen.value) for each in beside)
        if is_apart or any(each.size > _PART * chosen.size for each in rivals):
            confidence *= _PERHAPS_A_PART
    steps = recipe.program({term: each.reference for term, each in reading.items()}).steps
    by_place: dict[Operand, Candidate] = {each.reference: each for each in reading.values()}
    for step in steps:
        last = by_place.get(step.operands[-1])
        below_zero = last and step.operation == "divide" and last.value < 0
        if below_zero or (last and step.operation == "abs" and not _usual_sign(last)):
            confidence *= _DOUBTFUL_SIGN
    return confidence


def _usual_sign(cost: Candidate) -> int:
    """The sign with which a line prints a cost; 0 where it has as many of each."""
    return cost.line.cost_sign() if cost.line else 1 if cost.value >= 0 else -1


def _append(steps: list[Step], recipe: Recipe, reading: _Reading) -> Operand:
    """Adds the recipe's steps, and gives its result.

    `abs` of a term means "as a cost". It is left out where costs are printed positive, and so a
    credit among them, such as a tax benefit, keeps its opposite sign.
    """
    by_place: dict[Operand, Candidate] = {each.reference: each for each in reading.values()}
    recipe_steps = recipe.program({term: each.reference for term, each in reading.items()}).steps
    results: list[Operand] = []
    for step in recipe_steps:
        operands = tuple(results[o.index] if isinstance(o, StepRef) else o for o in step.operands)
        operation = step.operation
        cost = by_place.get(operands[0]) if operation == "abs" else None
        if cost and step is not recipe_steps[-1]:
            sign = _usual_sign(cost) or (1 if cost.value >= 0 else -1)
            if sign > 0:
                results.append(operands[0])
                continue
            if cost.value > 0:
                operation, operands = "multiply", (operands[0], Constant("m1"))
        steps.append(Step(operation, operands))
        results.append(StepRef(len(steps) - 1))
    return results[-1]


def _last_steps(want: Want, values: Sequence[Operand], count: int) -> list[Step]:
    """What is done with the formula's values, the period asked about first."""
    if want is Want.VALUE:
        return []
    if want is Want.GROWTH:
        return [Step("subtract", tuple(values)), Step("divide", (StepRef(count), values[1]))]
    if want is Want.IS_LOWER:
        return [Step("greater", tuple(reversed(values)))]
    operations = {
        Want.CHANGE: "subtract",
        Want.AVERAGE: "average",
        Want.HIGHEST: "argmax",
        Want.LOWEST: "argmin",
        Want.IS_HIGHER: "greater",
    }
    return [Step(operations[want], tuple(values))]


def _note(request: Request, recipe: Recipe, periods: Sequence[Period], reading: _Reading) -> str:
    name = request.formula.name
    lengths = {each.period.months for each in reading.values()}
    part_year = None in lengths and bool(lengths - {None, 12}) and recipe.divides
    return (
        f"{name[0].upper()}{name[1:]} is not printed, so it was computed as "
        f"{recipe.text.replace('{', '').replace('}', '')}, "
        f"for {listed(periods)}{', not annualised' if part_year else ''}."
    )
