"""A question on several companies: each is asked its own part, and one more step joins those.

Acme's 2024 revenue minus Bolt's 2023 revenue
->  subtract(revenue of Acme in 2024, revenue of Bolt in 2023)
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from crossfoot.document.model import Document
from crossfoot.executor.terms import Term, node, program_of
from crossfoot.grammar.errors import ProgramError
from crossfoot.pipeline.executing import executed, in_asked_scale
from crossfoot.pipeline.filers import Filer, mentions
from crossfoot.pipeline.gathering import Gatherer
from crossfoot.pipeline.hearer import Hearer, best_trace, term_in, why
from crossfoot.pipeline.periods import listed
from crossfoot.pipeline.result import Answer
from crossfoot.question import task as tasks
from crossfoot.question.frame import Frame
from crossfoot.question.rewording import TIMES, plainly, reworded
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import Across, Gather, Join, Lean, Move, Task, Test
from crossfoot.question.words import stems

_COMPANIES = stems("company firm filer peer competitor business report")
_MEASURES = (Role.MEASURE, Role.BASE)
_OF_THE_WHOLE = (Role.ASKING, Role.NOUN, Role.ROWS, Role.RANK, Role.FIGURE, Role.UNIT)
_CHOOSING = (Across.NAMED, Across.MEMBERS)
_UNREAD = "It is not clear how the companies are to be compared. Ask about each, or name the step."


def is_about_all(frame: Frame) -> bool:
    """As "which company has the most cash" is, and "which segment" is not."""
    nouns = stems(" ".join(frame.texts(Role.NOUN, Role.ROWS)))
    return frame.task.across is Across.MEMBERS and nouns <= _COMPANIES and not frame.excluded


def compared(
    hearer: Hearer,
    whole: Document,
    frame: Frame,
    filers: Sequence[Filer],
    ask: Callable[[Filer, Frame], Answer],
) -> Answer:
    spans, named = mentions(frame, filers)
    periods = _one_each(spans, [each.span for each in named], TIMES)
    if periods:
        # Two periods in a question look like a change between them, so it is read without them.
        frame = hearer.read(reworded(frame, (span for span in spans if span not in periods)).text)
        spans, again = mentions(frame, filers)
        if [each.filers for each in again] != [each.filers for each in named]:
            return Answer.not_found(_UNREAD)
        named = again
    names = [each.span for each in named]
    meant = [each.filers[0] for each in named] or list(filers)
    if any(name.role is Role.EXCLUDED for name in names) or len(set(meant)) < len(meant):
        return Answer.not_found(_UNREAD)
    if not frame.defining and not any(s.role in _MEASURES for s in spans if s not in names):
        return Answer.not_found("The question does not say what to compare. Name a measure.")
    measures = _one_each(spans, names, _MEASURES)
    shared = [s for s in spans if s.role not in _OF_THE_WHOLE and s not in (*names, *measures)]
    outer, inner = _divided(frame.task, names, any(span.role is Role.BASE for span in shared))
    parts = []
    for position, filer in enumerate(meant):
        own = [replace(span, role=Role.MEASURE) for span in measures[position : position + 1]]
        when = [replace(span, role=Role.PERIOD) for span in periods[position : position + 1]]
        part = ask(filer, plainly(frame, [*own, *shared, *when], inner))
        if not (trace := best_trace(part)) or not isinstance(trace.value, Fraction):
            return Answer.not_found(f"For {filer.title}: {part.reason or 'there is no figure.'}")
        parts.append(part)
    return _joined(hearer, whole, replace(frame, task=outer), meant, parts)


def _one_each(spans: Sequence[Span], names: Sequence[Span], roles: Sequence[Role]) -> list[Span]:
    """The spans of those roles, if they take turns with the companies' names."""
    own = [span for span in spans if span.role in roles and span not in names]
    order = [span in names for span in spans if span in names or span in own]
    takes_turns = all(one != other for one, other in pairwise(order))
    return own if len(own) == len(names) > 1 and takes_turns else []


def _divided(task: Task, names: Sequence[Span], has_base: bool) -> tuple[Task, Task]:
    """What is done between the companies, and what is worked out for each."""
    inner = Task(move=task.move, manner=task.manner, join=task.join if has_base else Join.ONE)
    if task.across is Across.PERIODS and task.gather in (Gather.SUM, Gather.AVERAGE, Gather.MEDIAN):
        inner = inner._replace(across=task.across, gather=task.gather, lean=task.lean)
        task = task._replace(across=Across.NOTHING, gather=Gather.NONE)
    outer = task._replace(move=Move.LEVEL, join=Join.ONE if has_base else task.join)
    is_against = any(span.role is Role.BASE_MEMBER for span in names)
    if task.answer is tasks.Answer.TRUTH:
        outer = outer._replace(join=Join.VERSUS)
    elif is_against and outer.join is Join.ONE and not outer.across:
        outer = outer._replace(join=Join.DIFFERENCE)
    if is_against and task.join is Join.ONE and task.move is Move.CHANGE:
        inner = inner._replace(move=Move.LEVEL)  # the change is from one company to the other
    return outer, inner


def _joined(
    hearer: Hearer, whole: Document, frame: Frame, filers: list[Filer], parts: list[Answer]
) -> Answer:
    traces = [trace for part in parts if (trace := best_trace(part))]
    try:
        term = _step(frame, [term_in(trace) for trace in traces])
        if term is None:
            return Answer.not_found(_UNREAD)
        trace = in_asked_scale(executed(program_of(term), whole, frame), frame)
    except ProgramError as error:
        return Answer.not_found(why(error))
    if traces[0].unit is None and trace.unit in ("percent", "points") and not frame.task.join:
        trace = trace.with_unit(None)
    periods = [listed(part.periods) for part in parts]
    notes = [f"{filers[n].title}: {period}." for n, period in enumerate(periods) if period]
    return hearer.built_on(trace, parts, notes=notes if len(set(periods)) > 1 else ())


def _step(frame: Frame, terms: Sequence[Term]) -> Term | None:
    task = frame.task
    if task.across in _CHOOSING:
        return Gatherer(frame).gathered(terms, ())
    if task.across or frame.figures or task.test in (Test.BETWEEN, Test.EQUAL):
        return None
    if task.join in (Join.ONE, Join.SUM):
        return node("sum" if task.join else "set", *terms)
    if len(terms) != 2:
        return None
    first, base = terms
    pair = (first, base) if task.lean is Lean.HIGH else (base, first)
    return {
        Join.VERSUS: node("greater", *pair),
        Join.DIFFERENCE: node("subtract", *pair),
        Join.SHARE: node("divide", first, base),
        Join.RATIO: node("divide", first, base),
        Join.VARIANCE: node("divide", node("subtract", *pair), base),
    }.get(task.join)
