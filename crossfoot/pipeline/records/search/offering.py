"""The search's best few results as readings, and what it tells the judge of every reading."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from crossfoot.document.model import Cell, Document
from crossfoot.executor.terms import program_of
from crossfoot.executor.trace import Trace
from crossfoot.grammar.errors import ProgramError
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.features import Features
from crossfoot.pipeline.readings import Reading
from crossfoot.pipeline.records.search.review import SearchReview
from crossfoot.pipeline.records.search.searching import Search
from crossfoot.pipeline.records.search.sheet import Outcome, outcome_of
from crossfoot.question.frame import Frame

MOST_OFFERED = 3
_MOST_RUN = 3
"""Of the programs with one result."""
_WORTH_OFFERING = 0.1
"""As a share of the best result's probability."""

Weighed = tuple[Reading, Features]


def with_search(
    search: Search, others: Sequence[Weighed], document: Document, frame: Frame, refusal: str | None
) -> list[Weighed]:
    """A result that another reading has is that reading's, and an objection to it stands."""
    found, held = list(others), {outcome_of(reading.trace.value) for reading, _ in others}
    open_ = [features for reading, features in others if not reading.review.objection]
    against = {
        "against the planner": any(own.get("records: program") for own in open_),
        "against a sound plan": any(own.get("records: sound") for own in open_),
        "against the generator": max((own.get("generated share", 0) for own in open_), default=0),
        "against the frame": max((own.get("linked share", 0) for own in open_), default=0),
        "refused": bool(refusal),
    }
    least = _WORTH_OFFERING * max(search.chances.values(), default=0)
    reviews: dict[Outcome, SearchReview] = {}
    for outcome, chance in islice(search.chances.items(), MOST_OFFERED):
        if chance >= least and (review := _reviewed(search, outcome, document, frame, refusal)):
            reviews[outcome] = review
            if outcome not in held:
                own = against | {"alone": True, "barred": bool(review.objection)}
                # To say that the generator did not write it is all that an older judge can hear.
                found.append((Reading(review), _named(own.items()) | {"generated": _odds(0)}))
    return [(own, features | _named(_features(search, own, reviews))) for own, features in found]


def _named(features: Iterable[tuple[str, float]]) -> Features:
    return {f"search: {name}": float(value) for name, value in features}


def _odds(chance: float) -> float:
    return math.log((chance + 1e-3) / (1 - chance + 1e-3)) / 4


def _reviewed(
    search: Search, outcome: Outcome, document: Document, frame: Frame, refusal: str | None
) -> SearchReview | None:
    """The likeliest program that runs. Another may dodge an objection only by chance."""
    for _, candidate in search.best[outcome][:_MOST_RUN]:
        try:
            trace = executed(program_of(candidate.result.term()), document, frame)
        except ProgramError:
            continue
        if outcome_of(trace.value) == outcome:
            return SearchReview(document, frame, trace, search.asked, candidate, refusal)
    return None


def _columns(trace: Trace) -> set[int]:
    return {source.item.column for source in trace.sources if isinstance(source.item, Cell)}


def _features(
    search: Search, reading: Reading, reviews: Mapping[Outcome, SearchReview]
) -> Iterator[tuple[str, float]]:
    outcome = outcome_of(reading.trace.value)
    chance = search.chances.get(outcome, 0.0)
    rival = next((other for own, other in search.chances.items() if own != outcome), 0.0)
    yield "done", True
    yield "share", chance
    yield "odds", _odds(chance)
    yield "share of any", chance / max(1 - search.nothing, 1e-3)
    yield "first", chance > rival
    yield "rival", rival
    yield "nothing", search.nothing
    yield "not found", outcome not in search.chances
    yield "yes or no", isinstance(reading.trace.value, bool)
    if review := reviews.get(outcome):
        yield "objection", bool(review.objection)
        yield "on other columns", not _columns(reading.trace) <= _columns(review.trace)
    if chance <= rival:
        return
    asked, (own, candidate) = search.asked, search.best[outcome][0]
    choice, result = candidate.choice, candidate.result
    columns = [column for _, column in result.columns]
    yield "by one program", own
    yield f"takes {result.operation.split()[0]}", True
    yield f"picks {choice.pick.split()[0] if choice.pick else 'nothing'}", True
    yield "conditions", len(choice.conditions)
    yield "words left", math.log1p((asked.content & ~candidate.words).bit_count())
    yield "column named", min((asked.coverage[column] for column in columns), default=0)
    yield "ranked by a guess", bool(choice.by and not asked.names[choice.by])
    yield "rows", math.log(max(len(choice.rows), 1)) / 2
    yield "by part of a text", any(c.promise < c.words.bit_count() for c in choice.conditions)
    yield "a list", len(outcome) > 1
    yield "nil", outcome == {0}
    unread = (c for c, share in asked.coverage.items() if share > 0.4 and c.is_unread)
    yield "figures in text", any(column not in columns for column in unread)
    named = (words for column, words in asked.names.items() if asked.coverage[column] > 0.75)
    yield "column left", any(not words & candidate.words for words in named)
