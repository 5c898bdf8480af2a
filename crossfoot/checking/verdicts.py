"""Whether what a memo asserts is what its reports give, to as many digits as it states."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction

from crossfoot.checking.claims import Assertion, Memo
from crossfoot.checking.figures import Figures
from crossfoot.checking.printed import Interval, Printed, as_printed
from crossfoot.checking.review import Claim, Verdict
from crossfoot.checking.wording import name_of
from crossfoot.document.model import Cell, Document, Sentence
from crossfoot.executor.display import is_currency
from crossfoot.executor.interpreter import run
from crossfoot.executor.trace import Bound, Source, Trace
from crossfoot.executor.units import PROPORTIONS
from crossfoot.facts.links import SURE, may_coincide
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import CellRef, Program, Reference, Step, StepRef, TextRef
from crossfoot.pipeline.asking import Folder, check_confidence, hearer_for
from crossfoot.pipeline.hearer import best_trace
from crossfoot.pipeline.result import Answer
from crossfoot.pipeline.routing import routed
from crossfoot.question.frame import Frame
from crossfoot.question.task import Lean, Move, Test
from crossfoot.question.words import stems

DOUBT = 0.05
"""A claim does not differ while a reading with this much confidence agrees with it."""

_ROUNDED_RATES = 0.001
"""How far off a change in points may be, where it was taken between two rounded percentages."""
_BELOW_NIL = re.compile(r"(?<!\()\b(?:loss|lost|deficit|used|outflow|negative)", re.IGNORECASE)
_SIGNED = re.compile(r"IncomeLoss|ProfitLoss|EarningsPerShare|GrossProfit|ProvidedByUsedIn")


def claims_in(
    memo: Figures,
    report: Document,
    min_confidence: float | None,
    model: Folder | None,
    glossary: Folder | None,
) -> tuple[Claim, ...]:
    check_confidence(min_confidence)
    # To say that a figure differs takes the second opinion of the generator.
    hearer, report = hearer_for(report, min_confidence, model, glossary, in_full=True)
    answers: dict[object, Answer] = {}

    def ask(question: Frame) -> Answer:
        key = question.text, question.task, question.strange
        if key not in answers:
            answers[key] = routed(hearer, report, question)
        return answers[key]

    assertions = Memo(memo, hearer.read).assertions()
    claims = (_judged(each, ask, memo.document) for each in assertions)
    # Where nothing was found to have risen or fallen, the words may not have been of a figure.
    return tuple(claim for claim in claims if claim.source or claim.verdict != "unknown")


def _judged(assertion: Assertion, ask: Callable[[Frame], Answer], memo: Document) -> Claim:
    verdict, answer = _settled(assertion, ask)
    if verdict == "agrees" and assertion.moved:
        way, change = _settled(assertion.moved, ask)
        if way == "differs":
            verdict, answer = way, change
    figure, within = assertion.figure, assertion.within
    source = Source(figure.reference, figure.item, figure.within, memo) if figure else None
    if isinstance(within, Cell):
        return Claim(" | ".join((*within.row_path, *within.column_path)), source, verdict, answer)
    return Claim(within.text, source, verdict, answer)


def _settled(assertion: Assertion, ask: Callable[[Frame], Answer]) -> tuple[Verdict, Answer]:
    if assertion.question is None:
        return "unknown", Answer.not_found("It is not read as one figure that a report gives.")
    answer = ask(assertion.question)
    trace = best_trace(answer)
    verdict = _compared(assertion, trace) if trace else "unknown"
    if verdict == "agrees":
        # That the best reading comes to the very digits claimed is itself evidence for it.
        telling = assertion.figure and assertion.figure.significant >= SURE - 1
        if answer.trace or not trace:
            return verdict, answer
        confirmed = Answer.answered(trace, answer.confidence, question=answer.question)
        return ("agrees", confirmed) if telling else ("unknown", answer)
    other = ask(assertion.narrowed) if assertion.narrowed else answer
    if other.trace and _compared(assertion, other.trace) == "agrees":
        return "agrees", other
    rivals = (each.trace for each in answer.alternatives if (each.confidence or 0) >= DOUBT)
    is_open = any(_compared(assertion, rival) == "agrees" for rival in rivals)
    others = _namesakes(trace, assertion.question) if trace and verdict == "differs" else ()
    is_open = is_open or any(_compared(assertion, each) == "agrees" for each in others)
    is_firm = assertion.is_firm and answer.trace and _is_named(assertion.question, answer.trace)
    return verdict if is_firm and not is_open else "unknown", answer


def _is_named(question: Frame, trace: Trace) -> bool:
    """A near name may answer a question, but is no ground to contradict a writer."""
    cells = [source.item for source in trace.sources if isinstance(source.item, Cell)]
    labels = {name_of(label) for cell in cells for label in (*cell.row_path, *cell.column_path)}
    return not cells or all(s.sense or name_of(s.name) in labels for s in question.subjects)


def _namesakes(trace: Trace, question: Frame) -> Iterator[Trace]:
    """For one figure, the others of its period that go by its name, on a line or in a sentence."""
    if not (trace.document and len(trace.sources) == 1):
        return
    document, item, within = trace.document, trace.sources[0].item, trace.sources[0].within
    said = stems(" ".join(subject.text for subject in question.subjects))
    places: list[Reference] = [
        TextRef(sentence.number, number)
        for sentence in document.sentences
        if sentence.figures and (sentence is within or _opens_with(sentence, said))
        for number, figure in enumerate(sentence.figures, 1)
        if may_coincide(figure.period, item.period) and (sentence is within or number == 1)
    ]
    if isinstance(item, Cell) and (own := document.facts.line(item)):
        alike = (each for each in document.facts.lines if name_of(each.label) == name_of(own.label))
        cells = (c for each in alike if each.column_path == own.column_path for c in each.cells)
        places += [CellRef(*cell.spot) for cell in cells if may_coincide(cell.period, item.period)]
    for place in places:
        with suppress(ProgramError):
            yield run(Program((Step("lookup", (place,)),)), document)


def _opens_with(sentence: Sentence, said: frozenset[str]) -> bool:
    return said <= stems(sentence.text[: sentence.figures[0].start])


def _compared(assertion: Assertion, trace: Trace) -> Verdict:
    if not isinstance(trace.value, Fraction):
        return "unknown"
    figure, task = assertion.figure, assertion.task
    given = _interval(trace).times(Interval(float(trace.scale or 1), 0))
    falls = task.move is not Move.LEVEL and task.lean is Lean.LOW
    # Whether a larger loss "rose" or "fell" is for the writer to say.
    is_two_faced = task.move and any((s.item.value or 0) < 0 for s in trace.sources)
    if figure is None:
        if is_two_faced or abs(given.middle) < given.half:
            return "unknown"
        return "agrees" if (given.middle < 0) == falls else "differs"
    if not _is_comparable(figure, trace):
        return "unknown"
    if task.test in (Test.BEYOND, Test.REACHES):
        return _bounded(assertion, figure, given)
    size = _size(given)
    verdict = _in_size(figure, size)
    # With no scale given, a figure is in units, unless the claim is nearer to its thousands.
    is_unscaled = trace.scale is None and abs(figure.value) * figure.scale > 30 * size.middle
    is_unscaled = is_unscaled and figure.scale > 1
    # Nor need a memo repeat the "in millions" that stands over it.
    is_unscaled = is_unscaled or (
        figure.item.scale in (None, 1) and _in_size(figure, _size(_interval(trace))) == "agrees"
    )
    # A change to or from nothing is more often that of the wrong line.
    has_nil = task.move and not all(source.item.value for source in trace.sources)
    if verdict == "differs" and (is_unscaled or has_nil):
        return "unknown"
    if verdict != "agrees" or not given.middle:
        return verdict
    if task.move is Move.LEVEL:
        return _in_sign(assertion, figure, trace)
    if (given.middle < 0) == (falls or figure.value < 0):
        return "agrees"
    # A change that is quoted from a sentence has its direction in words, and not in its sign.
    is_quoted = len(trace.sources) == 1 and isinstance(trace.sources[0].within, Sentence)
    return "unknown" if is_two_faced or is_quoted else "differs"


def _size(amount: Interval) -> Interval:
    return Interval(abs(amount.middle), amount.half)


def _is_comparable(figure: Printed, trace: Trace) -> bool:
    """A change in a margin is in points, whatever the memo calls it."""
    units = figure.item.unit, trace.unit
    if (units[0] in PROPORTIONS) != (units[1] in PROPORTIONS):
        return False
    return not (all(units) and any(map(is_currency, units)) and units[0] != units[1])


def _in_size(figure: Printed, size: Interval) -> Verdict:
    """ "$30 billion" is no claim to the billion, though "20%" is one to the point."""
    amount = abs(figure.value) * figure.scale
    exact = Interval(amount, figure.step * figure.scale / 2)
    if exact.meets(Interval(size.middle, 0)):
        return "agrees"
    if abs(amount - size.middle) < 0.99 * (exact.half + size.half):
        return "agrees" if size.half <= exact.half else "unknown"
    if figure.item.unit == "points" and exact.meets(Interval(size.middle, _ROUNDED_RATES)):
        return "unknown"
    if figure.item.unit in PROPORTIONS or abs(amount - size.middle) > figure.half * figure.scale:
        return "differs"
    return "agrees" if figure.significant > 1 else "unknown"


def _in_sign(assertion: Assertion, figure: Printed, trace: Trace) -> Verdict:
    """Costs are printed with either sign, but a profit is not a loss."""
    assert assertion.question and trace.document and isinstance(trace.value, Fraction)
    is_negative = figure.value < 0 or bool(_BELOW_NIL.search(assertion.question.text))
    if len(trace.sources) > 1:
        return "agrees" if is_negative == (trace.value < 0) else "unknown"
    meaning = trace.document.facts.meaning(trace.sources[0].item, trace.sources[0].within)
    printed = trace.sources[0].item.value or 0
    if _SIGNED.search(meaning.concept or ""):
        if is_negative == (meaning.sign * printed < 0):
            return "agrees"
        within = assertion.within
        may_be = isinstance(within, Sentence) and _BELOW_NIL.search(within.text)
        return "unknown" if may_be and not is_negative else "differs"
    return "agrees" if is_negative or printed > 0 or meaning.sign < 0 else "unknown"


def _bounded(assertion: Assertion, figure: Printed, given: Interval) -> Verdict:
    """ "More than $4 billion". In "fell more than 5%", the lean may be of either word."""
    bound = Interval(figure.value * figure.scale, 0)
    if given.meets(bound) or given.middle < 0 or (assertion.task.move and assertion.task.lean):
        return "unknown"
    is_above = assertion.task.lean is Lean.HIGH
    return "agrees" if (given.middle > bound.middle) == is_above else "differs"


def _interval(trace: Trace) -> Interval:
    """All that the result may be, given the rounding of the figures that it comes from."""
    results: list[Interval] = []

    def of(bound: Bound) -> Interval:
        if isinstance(bound.operand, StepRef):
            return results[bound.operand.index]
        value = float(bound.quantity.value) if bound.quantity else 0.0
        source = bound.source if bound.quantity else None
        return Interval(value, as_printed(source.item, source.within).step / 2 if source else 0)

    for step in trace.steps:
        operands, half = [of(bound) for bound in step.operands], 0.0
        if step.operation == "multiply":
            half = operands[0].times(operands[1]).half
        elif step.operation == "divide":
            half = operands[0].over(operands[1]).half
        elif step.operation in ("lookup", "abs", "add", "subtract", "sum"):
            half = sum(each.half for each in operands)
        results.append(Interval(float(step.quantity.value) if step.quantity else 0.0, half))
    return results[-1]
