"""What the judge is told of each reading. None of these has a weight until the judge is fitted."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from statistics import fmean

from crossfoot.document.model import Cell, Table
from crossfoot.executor.trace import Trace, TracedStep
from crossfoot.pipeline.exclusions import LESS_A_MEMBER, LESS_A_PART
from crossfoot.pipeline.lines import place_of
from crossfoot.pipeline.linking import MAKES_IT_UP, OF_THE_NOUN
from crossfoot.pipeline.objections import Review
from crossfoot.pipeline.proposals import Proposals
from crossfoot.pipeline.quantities import A_SECTION
from crossfoot.pipeline.readings import Reading
from crossfoot.pipeline.wording import words_around
from crossfoot.question.frame import SURE
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Join, Manner, Move
from crossfoot.question.words import resembles, stems
from crossfoot.retriever.ranking import index_of

Features = dict[str, float]

_MARKS = (
    *("formula", "defined", "printed", "printed alike", "printed otherwise", "computed otherwise"),
    *("unnamed", "all members", "some members", "by size", LESS_A_PART, LESS_A_MEMBER),
    *(MAKES_IT_UP, OF_THE_NOUN, A_SECTION),
)
_ROUNDING = Fraction(1, 200)
"""Prose gives a figure to about three digits."""
_LIKE_WITH_LIKE = {"add", "subtract", "sum", "average", "greater", "max", "min", "argmax", "argmin"}


def features_of(readings: Sequence[Reading], proposals: Proposals) -> list[Features]:
    sizes = {reading: _sizes(reading.trace) for reading in readings}
    return [
        dict(
            (
                *_support(reading, sizes, proposals),
                *_frame(reading.review),
                *_wording(reading.review),
                *_meaning(reading.review),
                *_time(reading.review),
                *_form(reading.review),
            )
        )
        for reading in readings
    ]


Named = Iterator[tuple[str, float]]


def _support(
    reading: Reading, sizes: Mapping[Reading, frozenset[Fraction]], proposals: Proposals
) -> Named:
    """Who proposed it, how surely, and how surely they proposed something else."""
    readings = list(sizes)
    akin = [other for other in readings if _is_akin(reading.trace, other.trace)]
    rivals = [other for other in readings if other not in akin and not other.review.objection]
    yield "generated", _odds(reading.generated)
    yield "generated share", reading.generated
    yield "generated alike", sum(other.generated for other in akin)
    yield "generated rival", max((other.generated for other in rivals), default=0.0)
    yield (
        "generated on its figures",
        sum(other.generated for other in readings if sizes[other] == sizes[reading]),
    )
    yield "declining", math.sqrt(proposals.declining)
    yield "composed", reading.composed is not None
    yield "composed first", reading.composed is not None and reading.order == 0
    yield "linked", _odds(_linked(reading)) if reading.composed else 0.0
    yield "linked share", _linked(reading)
    yield "linked alike", max(map(_linked, akin))
    yield "linked rival", max(map(_linked, rivals), default=0.0)
    yield "any composed", any(other.composed and not other.review.objection for other in readings)
    yield "objection", reading.review.objection is not None
    yield "objection to the first", readings[0].review.objection is not None
    retrieval, facts = dict(proposals.places), reading.review.document.facts
    found = [
        min(
            sum(retrieval.get(place_of(p), 0.0) for p in facts.of(own.item, own.within).printings),
            1,
        )
        for own in reading.review.printings
    ]
    yield "least retrieved", _odds(min(found, default=0.0))
    yield "retrieved", fmean(found or [0.0])
    series = reading.composed.series if reading.composed else ()
    marks = frozenset().union(*(each.marks for each in series))
    yield from ((mark, mark in marks) for mark in _MARKS)
    others = (s for other in rivals if other.composed for s in other.composed.series[:1])
    yield (
        "a rival is of the noun",
        OF_THE_NOUN not in marks and any(OF_THE_NOUN in s.marks for s in others),
    )
    first = readings[0].composed
    is_otherwise = bool(first) and _operations(reading.trace) != _operations(readings[0].trace)
    yield "of another form", is_otherwise * readings[0].review.frame.certainty
    periods = reading.composed.periods if reading.composed else ()
    yield "derived", any(each.key_for(p) in each.derived for each in series for p in periods)


def _frame(review: Review) -> Named:
    frame, task = review.frame, review.frame.task
    yield "certainty", _odds(frame.certainty)
    yield "clarity", _odds(frame.clarity)
    yield "free", task.manner is Manner.FREE
    yield "no subject", not frame.subjects
    yield "scoped", bool(frame.said(Role.SCOPE, Role.MEMBER))
    yield "asks a number", task.answer is Answer.NUMBER
    yield "asks a level", not (task.move or task.join or task.across)
    yield "asks a change", task.move is Move.CHANGE or task.join is Join.DIFFERENCE
    yield "asks a quotient", task.move > Move.CHANGE or task.join in (Join.SHARE, Join.RATIO)
    yield "asks across periods", task.across is Across.PERIODS
    yield "asks across members", task.across is Across.MEMBERS


def _wording(review: Review) -> Named:
    frame, fits = review.frame, [own for _, _, own in review.fits]
    yield "doubt", max((own.doubt for own in fits), default=0.0)
    yield "lacking", max((own.lacking for own in fits), default=0.0)
    yield "strays", any(own.strays for own in fits)
    # A question cannot name the members among which it wants a choice.
    unasked = [own.unasked * (1 - own.concept) for own in fits]
    yield "unasked", 0.0 if frame.task.across is Across.MEMBERS else max(unasked, default=0.0)
    yield (
        "unasked column",
        frame.task.across is not Across.MEMBERS and any(own.unasked_column for own in fits),
    )
    yield "worded exactly", bool(fits) and not any(own.missing or own.unasked for own in fits)
    index = index_of(review.document)
    missing = stems(" ".join(word for own in fits if own.concept <= SURE for word in own.missing))
    yield "absent", not all(map(index.knows, missing))
    around = frozenset().union(*(words_around(review.document, p) for p in review.printings[:4]))
    nouns = stems(" ".join(frame.texts(Role.NOUN)))
    yield "noun lacking", not all(resembles(stem, around) for stem in nouns)
    yield "strange words", math.log1p(sum(not resembles(stem, around) for stem in frame.strange))


def _meaning(review: Review) -> Named:
    facts = review.document.facts
    named = [(s, facts.meaning(p.item, p.within), own, p) for s, p, own in review.fits]
    sensed = [(s, m, own, p) for s, m, own, p in named if s.sense in facts.concepts.homes]
    yield "sensed", len(sensed) / max(len(named), 1)
    yield "concept", min((own.concept for _, _, own, _ in sensed), default=0.0)
    yield (
        "exact concept",
        min(
            (m.concepts.get(facts.meant(s.sense or ""), 0.0) for s, m, _, _ in sensed), default=0.0
        ),
    )
    yield (
        "other concept",
        max((m.probability * (1 - own.concept) for _, m, own, _ in sensed), default=0.0),
    )
    whole = [m.company_wide for s, m, _, _ in named if not s.scope]
    is_of_parts = review.frame.task.across is Across.MEMBERS
    yield (
        "a part for the whole",
        0.0 if is_of_parts else max((max(1 - 2 * p, 0) for p in whole), default=0.0),
    )
    yield (
        "the whole for a part",
        max((max(2 * m.company_wide - 1, 0) for s, m, _, _ in named if s.scope), default=0.0),
    )
    passed = [
        chance
        for subject, _, _, printing in sensed
        for line, chance in facts.lines_for(subject.sense or "")[:1]
        if not (subject.scope or is_of_parts)
        and line is not facts.of(printing.item, printing.within).line
    ]
    yield "passes over the best line", max(passed, default=0.0)
    firsts = [facts.of(p.item, p.within).printings[0] for p in review.printings]
    stated = [
        isinstance(p.within, Table) and facts.kind(p.within).kind.is_statement for p in firsts
    ]
    yield "in a statement", all(stated)
    yield "in prose", any(not isinstance(p.item, Cell) for p in review.printings)
    yield "only in prose", any(not isinstance(p.item, Cell) for p in firsts)
    yield "tagged", bool(named) and all(meaning.tagged for _, meaning, _, _ in named)
    yield "forecast", max((meaning.forecast for _, meaning, _, _ in named), default=0.0)
    signs = [p.sign < 0 for p in review.printings]
    yield "printed unnaturally", any(signs) and not review.composed


def _time(review: Review) -> Named:
    time = review.time
    yield "dated", bool(review.frame.question.periods)
    yield "stray periods", time.stray
    yield "unverified periods", time.unverified
    yield "unused years", bool(time.unused_years)
    yield "skips the latest", time.skips_latest
    yield "mixed lengths", len({period.months for period in time.periods if period.months}) > 1


def _form(review: Review) -> Named:
    trace = review.trace
    done = {step.operation for step in trace.steps}
    cells = [p.item for p in review.printings if isinstance(p.item, Cell)]
    yield "steps", math.log(len(trace.steps))
    yield "figures", math.log1p(len(trace.sources))
    yield "one figure", len(trace.sources) == 1
    yield "subtracts", "subtract" in done
    yield "divides", "divide" in done
    yield "gathers", not done.isdisjoint({"add", "sum", "average"})
    yield "a percentage", trace.unit in ("percent", "points")
    yield "negative", isinstance(trace.value, Fraction) and trace.value < 0
    yield (
        "over the whole",
        trace.unit == "percent"
        and isinstance(trace.value, Fraction)
        and abs(trace.value * (trace.scale or 1)) > 1,
    )
    yield "nil", trace.value == 0 and not isinstance(trace.value, bool)
    yield "warned", bool(trace.notes)
    yield "trivial", any(map(_is_trivial, trace.steps))
    yield "unlike", any(map(_is_unlike, trace.steps))
    yield (
        "unscaled beside scaled",
        len({(p.item.scale or 1) > 1 for p in review.printings if (p.item.unit or "").isupper()})
        > 1,
    )
    rows, columns, tables = ({getattr(c, a) for c in cells} for a in ("row", "column", "table"))
    yield "two tables", len(tables) > 1
    yield "crossed", len(tables) == 1 and min(len(rows), len(columns)) > 1
    subtotals = {c.row in review.document.tables[c.table - 1].survey.subtotal_rows for c in cells}
    yield "whole with part", len(subtotals) > 1 and "divide" not in done
    values = [trace.value] if isinstance(trace.value, str) else []
    yield "echo", any(stems(v) and stems(v) <= review.frame.question.stems for v in values)


def _linked(reading: Reading) -> float:
    series = reading.composed.series if reading.composed else ()
    if reading.review.frame.task.across is Across.MEMBERS:
        return fmean([each.probability for each in series] or [0.0])
    return min((each.probability for each in series), default=0.0)


def _odds(probability: float) -> float:
    """The logit, bounded, and scaled to about the range of the other features."""
    bounded = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(bounded / (1 - bounded)) / 4


def _operations(trace: Trace) -> frozenset[str]:
    return frozenset(step.operation for step in trace.steps) - {"abs", "lookup", "set", "multiply"}


def _sizes(trace: Trace) -> frozenset[Fraction]:
    return frozenset(abs(source.item.value or Fraction(0)) for source in trace.sources)


def _is_akin(one: Trace, other: Trace) -> bool:
    """The same but for rounding or sign, as "$206.8 million" in prose is to its table's figure."""
    if not (isinstance(one.value, Fraction) and isinstance(other.value, Fraction)):
        return one.value == other.value
    sizes = abs(one.value * (one.scale or 1)), abs(other.value * (other.scale or 1))
    return max(sizes) - min(sizes) <= _ROUNDING * max(sizes)


def _is_trivial(step: TracedStep) -> bool:
    """A figure set against itself, or gathered twice."""
    items = [source.item for source in step.sources]
    same = {(abs(item.value or 0), item.period) for item in items}
    return len(same) < len(items) or (len(step.operands) == 2 and len(set(step.step.operands)) == 1)


def _is_unlike(step: TracedStep) -> bool:
    return (
        step.operation in _LIKE_WITH_LIKE
        and len({s.item.unit == "percent" for s in step.sources}) > 1
    )
