"""Whether to give the best reading as the answer, show it as unsure, or say what is missing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Any

from crossfoot.document.model import Document
from crossfoot.pipeline.executing import in_asked_scale
from crossfoot.pipeline.features import Features
from crossfoot.pipeline.judge import Judge
from crossfoot.pipeline.minorities import counterpart
from crossfoot.pipeline.objections import quoted
from crossfoot.pipeline.proposals import Proposals
from crossfoot.pipeline.readings import Reading, result_of
from crossfoot.pipeline.result import Alternative, Answer
from crossfoot.question import task
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.words import stems
from crossfoot.retriever.ranking import index_of

MOST_SHOWN = 5

Judged = tuple[Reading, float]


@dataclass(frozen=True)
class Hearing:
    """All that the judge is given."""

    document: Document
    frame: Frame
    proposals: Proposals
    readings: Sequence[Reading]
    features: Sequence[Features]
    failure: str | None
    """Why the frame's own program has no value."""


def decide(hearing: Hearing, judge: Judge, min_confidence: float | None) -> Answer:
    document, frame = hearing.document, hearing.frame
    threshold = judge.threshold if min_confidence is None else min_confidence
    judged = zip(hearing.readings, judge.confidences(hearing.features), strict=True)
    ranked = sorted(judged, key=lambda each: -each[1])[:MOST_SHOWN]
    ranked = _with_lines_pooled(ranked, frame, judge.threshold)
    shown = [Alternative(in_asked_scale(each.trace, frame), chance) for each, chance in ranked]
    shared: dict[str, Any] = {"question": frame.text, "evidence": hearing.proposals.places}
    if not ranked:
        reason = hearing.failure or "The document has no figures that bear on this question."
        return Answer.not_found(reason, document, **shared)

    (best, confidence), trace = ranked[0], shown[0].trace
    absence = hearing.failure or (best.review.objection and _absence(hearing, best))
    if not absence and confidence < threshold:
        absence = _lacks_the_year(hearing) or _is_empty(hearing) or _lacks_the_words(best)
    elif not absence:
        absence = best.review.unproven
    if absence and threshold > 0:
        return Answer.not_found(absence, document, alternatives=shown, **shared)

    notes = (
        [note for series in best.composed.series for note in series.notes] if best.composed else []
    )
    notes += [other.note] if (other := counterpart(best.trace, frame)) else []
    shared |= {"alternatives": shown[1:]}
    shared["notes"] = tuple(dict.fromkeys(filter(None, (*notes, best.review.time.note, absence))))
    periods = tuple(best.review.time.periods)
    if confidence >= threshold:
        return replace(Answer.answered(trace, confidence, **shared), periods=periods)
    reason = f"The best reading is under the confidence threshold of {threshold:.0%}."
    reason = f"{reason} {best.review.doubt or ''}".strip()
    return replace(Answer.unsure(trace, confidence, reason, **shared), periods=periods)


def _with_lines_pooled(ranked: list[Judged], frame: Frame, sure: float) -> list[Judged]:
    """Doubt between the two lines of net income is no doubt: it goes to the company's own share."""
    if not (ranked and (other := counterpart(ranked[0][0].trace, frame))):
        return ranked
    wanted = result_of(other.trace)
    rival = next((each for each in ranked[1:] if result_of(each[0].trace) == wanted), None)
    if rival is None:
        return ranked
    first, second = (
        (rival, ranked[0]) if other.is_own and ranked[0][1] < sure else (ranked[0], rival)
    )
    rest = [each for each in ranked[1:] if each is not rival]
    return [(first[0], first[1] + second[1]), second, *rest]


def _absence(hearing: Hearing, best: Reading) -> str | None:
    """The plainest way to put an objection."""
    if hearing.frame.task.answer is not task.Answer.PROSE:
        return _lacks_the_year(hearing) or best.review.objection
    reason = "The question asks for an explanation, not a figure."
    if sentence := index_of(hearing.document).closest_sentence(hearing.frame.question):
        return (
            f'{reason} The closest sentence is S{sentence.number}: "{shorten(sentence.text, 500)}"'
        )
    return reason


def _lacks_the_year(hearing: Hearing) -> str | None:
    periods = {period for table in hearing.document.tables for period in table.survey.periods}
    years = {year for period in periods for year in (period.year, period.fiscal_year) if year}
    if any(table.is_long for table in hearing.document.tables):
        return None
    if not periods or not (absent := hearing.frame.question.years - years):
        return None
    first, last = min(years), max(years)
    span = f"run from {first} to {last}" if first < last else f"are for {last}"
    return f"The document has nothing for {min(absent)}; its tables {span}."


def _is_empty(hearing: Hearing) -> str | None:
    """The row that is named, and the column of the year that is asked, meet in no figure."""
    frame = hearing.frame
    named = {stems(subject.text) for subject in frame.subjects}
    for table in hearing.document.tables if frame.question.years else ():
        rows = (cells for cells in table.survey.rows.values() if cells[0].row_path)
        dated = {period.year for period in table.survey.periods} & frame.question.years
        for cells in (cells for cells in rows if stems(cells[0].row_path[-1]) in named):
            filled = {cell.period.year for cell in cells if cell.period and cell.value is not None}
            if filled and (empty := dated - filled):
                return (
                    f'"{cells[0].row_path[-1]}" has no figure for {min(empty)}: its cell is empty.'
                )
    return None


def _lacks_the_words(best: Reading) -> str | None:
    index, fits = index_of(best.review.document), best.review.fits
    missing = (word for _, _, own in fits if own.concept <= SURE for word in own.missing)
    absent = [word for word in missing if not all(map(index.knows, stems(word)))]
    return f"The document never mentions {quoted(absent)}." if absent else None
