"""Why an answer is wrong: the first stage at which it parts from the gold program."""

from collections.abc import Iterable
from fractions import Fraction

from crossfoot.datasets.example import Example
from crossfoot.document.model import Document
from crossfoot.evaluation.case import Case, best_guess
from crossfoot.executor.interpreter import run
from crossfoot.executor.terms import referent
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import CellRef, Reference, TextRef
from crossfoot.pipeline.result import Answer

_POWERS_OF_TEN = frozenset(Fraction(10) ** n for n in (-9, -6, -3, -2, 0, 2, 3, 6, 9))


def cause(case: Case, answer: Answer) -> str:
    gold, trace = case.gold, best_guess(answer)
    if gold is None or gold.program is None:
        return "no program known"
    if trace is None:
        return "declined"
    if not retrieved(gold, answer):
        return "retrieval"
    if (wanted := gold_trace(gold)) and _differs_in_scale(trace, wanted):
        return "scale"
    used = _contents(case.document, (source.reference for source in trace.sources))
    return "operand" if used != _contents(gold.document, _references(gold)) else "operation"


def gold_trace(gold: Example) -> Trace | None:
    """None where the interpreter refuses it, as it does a sum of two currencies."""
    try:
        return run(gold.program, gold.document) if gold.program else None
    except ProgramError:
        return None


def retrieved(gold: Example, answer: Answer) -> bool:
    """Whether every gold operand, by magnitude, is among the evidence."""
    evidence = _contents(gold.document, (place for place, _ in answer.evidence))
    return _contents(gold.document, _references(gold)) <= evidence


def _references(gold: Example) -> list[Reference]:
    steps = gold.program.steps if gold.program else ()
    return [o for step in steps for o in step.operands if isinstance(o, CellRef | TextRef)]


def _contents(document: Document, places: Iterable[Reference]) -> set[Fraction | str]:
    items = (referent(document, place) for place in places)
    return {item.raw if item.value is None else abs(item.value) for item in items if item}


def _differs_in_scale(given: Trace, gold: Trace) -> bool:
    """The same digits, so what is wrong is a scale, a unit or a factor of 100."""
    one, other = given.value, gold.value
    if isinstance(one, Fraction) and isinstance(other, Fraction) and other:
        return one / other in _POWERS_OF_TEN
    return one == other
