"""The rules by which Crossfoot declines: before the models run, and on what they chose."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from crossfoot.document.model import Document
from crossfoot.executor.trace import Trace
from crossfoot.pipeline.alignment import Misfits, misfits
from crossfoot.pipeline.company import other_company
from crossfoot.pipeline.contents import contents
from crossfoot.pipeline.empty import empty_cell
from crossfoot.pipeline.period_check import PeriodCheck
from crossfoot.pipeline.sense import Oddities, oddities
from crossfoot.pipeline.word_check import Wording, wording
from crossfoot.question.analysis import Question
from crossfoot.question.intent import bounding_years, projects, wants_prose, wants_several

__all__ = ["Review", "Signals", "missing", "review", "wants_prose"]


class Signals(NamedTuple):
    """Inputs of the confidence. Each is from 0 to 1, and 0 where nothing is amiss."""

    conflict: float
    stray_periods: float
    unverified_periods: float
    unused_years: float
    mixed_lengths: float
    skips_latest: float
    uncovered: float
    absent: float
    any_absent: float
    lost_term: float
    unasked: float


@dataclass(frozen=True, slots=True)
class Review:
    conflict: str | None
    """Why these figures cannot answer the question. Such a reading is not an answer."""
    doubt: str | None
    """What the wording leaves in doubt: the reason to give when the confidence is low."""
    note: str | None
    """Which period was taken, where the question left a choice."""
    signals: Signals
    wording: Wording
    oddities: Oddities
    misfits: Misfits

    @property
    def every_signal(self) -> dict[str, float]:
        return self.signals._asdict() | self.oddities._asdict() | self.misfits._asdict()

    @property
    def reason(self) -> str | None:
        return self.conflict or self.doubt


def missing(question: Question, document: Document) -> str | None:
    """The reason, if the question names a year or a company that the document lacks."""
    if company := other_company(question, document):
        return f'The document never mentions "{company}".'
    held = contents(document)
    covered = {period.year for period in held.periods}
    if not covered:
        return None
    for year in sorted(question.years - held.years - bounding_years(question)):
        opens = held.rolls_forward and year + 1 in covered
        if not opens and not (year > max(covered) and projects(question)):
            first, last = min(covered), max(covered)
            span = f"run from {first} to {last}" if first < last else f"are for {last}"
            return f"The document has nothing for {year}; its tables {span}."
    return None


def review(question: Question, document: Document, trace: Trace) -> Review:
    """Compares the figures that a program used with what the question asks."""
    periods, words = PeriodCheck(question, document, trace), wording(question, document, trace)
    conflict = empty_cell(question, trace) or periods.conflict()
    if wants_several(question) and isinstance(trace.value, Fraction):
        conflict = "The question asks for several figures. Ask for one at a time."
    signals = Signals(
        conflict=float(conflict is not None),
        stray_periods=periods.stray(),
        unverified_periods=periods.unverified(),
        unused_years=len(periods.unused_years()) / max(len(question.years), 1),
        mixed_lengths=float(periods.mixes_lengths()),
        skips_latest=float(periods.skips_latest()),
        uncovered=len(words.uncovered) / max(words.asked, 1),
        absent=len(words.absent) / max(words.asked, 1),
        any_absent=float(bool(words.absent)),
        lost_term=float(bool(words.lost_terms)),
        unasked=words.unasked_share,
    )
    form = oddities(question, trace), misfits(question, trace)
    return Review(conflict, _doubt(words), periods.note(), signals, words, *form)


def _doubt(words: Wording) -> str | None:
    if words.absent:
        return f"The document never mentions {_quoted(words.absent, 'or')}."
    if words.uncovered:
        named = words.lost_terms or words.uncovered
        return f"The nearest figures say nothing of {_quoted(named, 'or')}."
    if words.unasked:
        return f"The nearest figures are for {_quoted(words.unasked, 'and')}, which was not asked."
    return None


def _quoted(names: tuple[str, ...], conjunction: str) -> str:
    return f" {conjunction} ".join(f'"{name}"' for name in names[:3])
