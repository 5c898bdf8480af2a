"""From a question to ranked guesses: retrieve, generate, execute, and pool those that agree."""

import math
import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from textwrap import shorten

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Document
from crossfoot.executor.interpreter import run
from crossfoot.executor.scales import align_scales
from crossfoot.executor.trace import Trace
from crossfoot.generator.selection import select
from crossfoot.grammar.errors import ProgramError
from crossfoot.grammar.syntax import CellRef, Program, Reference, Step, TextRef
from crossfoot.pipeline.checks import Review, missing, review, wants_prose
from crossfoot.pipeline.compounding import compounded
from crossfoot.pipeline.filters import filtered
from crossfoot.pipeline.formulas import Worked, by_formula
from crossfoot.pipeline.magnitudes import by_magnitude, out_of_a_loss
from crossfoot.pipeline.model import Model
from crossfoot.pipeline.order import in_asked_order
from crossfoot.pipeline.plausibility import support
from crossfoot.pipeline.pools import Pool, result_of, signals
from crossfoot.pipeline.rivals import with_all_rivals
from crossfoot.pipeline.years import Settled, with_years_settled
from crossfoot.question.analysis import Question, analyse
from crossfoot.question.conditions import bounds
from crossfoot.retriever.ranking import index_of

MOST_GUESSES = 5
PLAIN_LOOK_UP = 0.02
"""The share given to the retriever's best figure by itself, which wins if every beam is unfit."""

_ASKS_WHEN = re.compile(r"\b(?:(?:which|what)(?: \w+)? (?:year|quarter|period)s?|^when)\b", re.I)
_ASKS_RATIO = re.compile(r"\b(?:ratio|times|multiple|turnover|coverage|per(?! ?cent))\b", re.I)
_ASKS_PERCENT = re.compile(r"%|\b(?:per ?cent\w*|pct|margin|growth)\b", re.I)


@dataclass(frozen=True)
class Guess:
    trace: Trace
    review: Review
    signals: Mapping[str, float]
    """What the confidence is computed from."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Guesses:
    document: Document
    question: Question
    lacking: str | None
    """Why, by rule, the document cannot answer: a year or company that it lacks, or prose."""
    ranked: Sequence[Guess] = ()
    declining: float = 0.0
    """The generator's probability that the evidence holds no answer."""
    evidence: Sequence[tuple[Reference, float]] = ()


def guess(model: Model, document: Document, question: Question) -> Guesses:
    if wants_prose(question):
        return Guesses(document, question, _prose_reason(document, question))
    settled = with_years_settled(model.retriever, document, question)
    if settled is None:
        return _generated(model, document, question)
    if settled.question is None:
        return replace(_generated(model, document, question), lacking=settled.note)
    return replace(_generated(model, document, settled.question, settled), question=question)


def _generated(
    model: Model, document: Document, question: Question, settled: Settled | None = None
) -> Guesses:
    lacking = missing(question, document)
    evidence = select(model.retriever.rank(document, question))
    places = _places(evidence)
    readings = model.generator.write(document, question, evidence) if evidence else []
    programs: list[tuple[Program | None, float, str | None]] = [
        (reading.program, reading.probability, None) for reading in readings
    ]
    if places:
        place, probability = places[0]
        programs.append((Program((Step("lookup", (place,)),)), PLAIN_LOOK_UP * probability, None))
    if worked := by_formula(question, document, partial(_look_up, model, document, question)):
        rest = [(program, share * (1 - worked.confidence), None) for program, share, _ in programs]
        programs = [(worked.program, worked.confidence, worked.note), *rest]
    declining = sum(share for program, share, _ in programs if program is None)

    pools: dict[Hashable, Pool] = {}
    retrieval = dict(places)
    for program, probability, note in programs:
        if program and (trace := _executed(program, document, question, worked if note else None)):
            if (key := result_of(trace)) not in pools:
                backing = 1.0 if note else support(trace, retrieval)
                pools[key] = Pool(trace, review(question, document, trace), note, backing)
            pools[key].probability += probability * (settled.probability if settled else 1)
    ranked = sorted(pools.values(), key=lambda pool: pool.rank, reverse=True)[:MOST_GUESSES]
    if places and not ranked and (test := bounds(question)):
        lacking = (
            lacking or f'None of the nearest figures is "{question.text[test.start : test.end]}".'
        )
    shared = {"declining": math.sqrt(declining), "lacking": float(bool(lacking))}
    guesses = [
        Guess(
            pool.trace,
            pool.review,
            signals(pool, ranked, question, retrieval) | shared,
            tuple(filter(None, (settled.note if settled else None, pool.note, pool.review.note))),
        )
        for pool in ranked
    ]
    return Guesses(document, question, lacking, guesses, declining, places)


def _prose_reason(document: Document, question: Question) -> str:
    reason = "The question asks for an explanation, not a figure."
    if sentence := index_of(document).closest_sentence(question):
        quoted = shorten(sentence.text, 500)
        return f'{reason} The closest sentence is S{sentence.number}: "{quoted}"'
    return reason


def _executed(
    program: Program, document: Document, question: Question, formula: Worked | None
) -> Trace | None:
    """None for a reading that has no value, such as a division by zero."""
    for mend in () if formula else (in_asked_order, compounded):
        program = mend(program, document, question)
    if not (kept := program if formula else filtered(program, document, question)):
        return None
    program = by_magnitude(with_all_rivals(kept, document, question), document, question)
    aligned = align_scales(out_of_a_loss(program, document), document, given=question.figures)
    by_period = bool(_ASKS_WHEN.search(question.text))
    try:
        trace = run(aligned, document, given=question.figures, by_period=by_period)
    except ProgramError:
        return None
    if formula:
        return formula.in_its_unit(trace)
    is_ratio = _ASKS_RATIO.search(question.text) and not _ASKS_PERCENT.search(question.text)
    if is_ratio and trace.unit == "percent" and trace.steps[-1].operation == "divide":
        return trace.with_unit(None)
    return trace


def _places(evidence: Evidence) -> list[tuple[Reference, float]]:
    def each() -> Iterator[tuple[Reference, float]]:
        for ranked in evidence:
            item = ranked.item
            if isinstance(item, Cell):
                yield CellRef(item.table, item.row, item.column), ranked.probability
            else:
                for number in range(1, len(item.figures) + 1):
                    yield TextRef(item.number, number), ranked.probability

    return list(each())


def _look_up(
    model: Model, document: Document, asked: Question, text: str
) -> list[tuple[Reference, float]]:
    """The places that may hold one term of a formula."""
    question = analyse(text, asked.glossary)
    evidence = select(model.retriever.rank(document, question))
    found: dict[Reference, float] = {}
    for reading in model.generator.write(document, question, evidence) if evidence else ():
        steps = reading.program.steps if reading.program else ()
        if len(steps) == 1 and steps[0].operation in ("lookup", "abs"):
            (place,) = steps[0].operands
            if isinstance(place, Reference):
                found[place] = found.get(place, 0) + reading.probability
    return sorted(found.items(), key=lambda pair: -pair[1])
