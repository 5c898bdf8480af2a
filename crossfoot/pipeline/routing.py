"""A question over several reports goes to the company that it names, and to the aptest filing.

Only a few filings are ever searched, however many were read. The others lend the periods that
those lack, and their restatements.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from threading import Lock
from weakref import WeakKeyDictionary

from crossfoot.document.model import Document
from crossfoot.facts.joint import seen_from
from crossfoot.pipeline.comparing import compared, is_about_all
from crossfoot.pipeline.filers import Filer, Mention, filers_of, mentions
from crossfoot.pipeline.hearer import Hearer
from crossfoot.pipeline.objections import quoted
from crossfoot.pipeline.restatements import as_restated
from crossfoot.pipeline.result import Answer
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.periods import Kind
from crossfoot.question.rewording import reworded
from crossfoot.question.roles import Role, Span
from crossfoot.question.timing import Date, Duration, Timing
from crossfoot.question.words import stems
from crossfoot.retriever.ranking import index_of

MOST_SEARCHED = 3
_MOST_NAMED = 8

_filers: WeakKeyDictionary[Document, list[Filer]] = WeakKeyDictionary()
_lock = Lock()


def filers_in(whole: Document) -> list[Filer]:
    with _lock:
        if whole not in _filers:
            _filers[whole] = filers_of(whole.reports)
        return _filers[whole]


def routed(hearer: Hearer, document: Document, frame: Frame) -> Answer:
    if not document.reports:
        return hearer.answer(document, frame)
    return replace(_of_several(hearer, document, frame), document=document, question=frame.text)


def with_company(document: Document, frame: Frame) -> Frame:
    """With the one company that it names marked as that, so that a follow-up can keep it."""
    if not document.reports:
        return frame
    spans, named = mentions(frame, filers_in(document))
    if len(named) != 1 or named[0].span.role is Role.COMPANY:
        return frame
    return reworded(
        frame, (replace(s, role=Role.COMPANY) if s is named[0].span else s for s in spans)
    )


def views(document: Document, frame: Frame) -> Iterator[tuple[Document, Frame]]:
    """Where to look for what bears on a question: the aptest filings of each company meant."""
    if not document.reports:
        yield document, frame
        return
    filers = filers_in(document)
    spans, named = mentions(frame, filers)
    meant = list(dict.fromkeys(filer for each in named for filer in each.filers)) or filers
    own = _unnamed(frame, spans, named)
    for filer in meant:
        for report in islice(_aptest(filer, own), 2 if len(meant) == 1 else 1):
            yield _seen(document, filer, report), own


def _of_several(hearer: Hearer, whole: Document, frame: Frame) -> Answer:
    def ask(filer: Filer, own: Frame) -> Answer:
        return _of_one(hearer, whole, filer, own)

    filers = filers_in(whole)
    if len(filers) == 1:
        return ask(filers[0], frame)
    spans, named = mentions(frame, filers)
    if unclear := next((each for each in named if len(each.filers) > 1), None):
        return Answer.not_found(
            f'"{unclear.span.text}" may be {_listed(unclear.filers)}. Say which.'
        )
    meant = list(dict.fromkeys(each.filers[0] for each in named))
    if len(meant) > 1 or (not meant and is_about_all(frame)):
        return compared(hearer, whole, frame, filers, ask)
    if meant:
        return ask(meant[0], _unnamed(frame, spans, named))
    if strangers := frame.texts(Role.COMPANY):
        return Answer.not_found(
            f"None of the reports is that of {quoted(strangers)}. Name {_listed(filers)}."
        )
    return _of_whichever(frame, filers, ask)


def _of_whichever(
    frame: Frame, filers: Sequence[Filer], ask: Callable[[Filer, Frame], Answer]
) -> Answer:
    """With no company named, there is an answer only if just one company could have it."""
    fitting = (filer for filer in filers if any(_fits(report, frame) for report in filer.reports))
    likely = list(islice(fitting, MOST_SEARCHED + 1)) or filers[:MOST_SEARCHED]
    answers: dict[Filer, Answer] = {}
    found: list[Filer] = []
    for filer in likely if len(likely) <= MOST_SEARCHED else ():
        answers[filer] = ask(filer, frame)
        found += [filer] * (answers[filer].status != "not_found")
        if len(found) > 1:
            break
    if len(found) > 1 or not answers:
        whose = "companies" if any(filer.is_named for filer in filers) else "files"
        return Answer.not_found(
            f"Several {whose} fit, and the question names none. Name {_listed(filers)}."
        )
    if not found:
        return answers[likely[0]]
    answer = answers[found[0]]
    note = f"No company was named; this was found only for {found[0].title.rstrip('.')}."
    return replace(answer, notes=(note, *answer.notes))


def _of_one(hearer: Hearer, whole: Document, filer: Filer, frame: Frame) -> Answer:
    best: Answer | None = None
    for report in islice(_aptest(filer, frame), MOST_SEARCHED):
        answer = hearer.answer(_seen(whole, filer, report), frame)
        if best is None or (answer.confidence or 0) > (best.confidence or 0):
            best = answer
        # An earlier filing would take its own last period for the latest.
        if hearer.is_sure(best) or (best.status != "not_found" and not frame.question.years):
            break
    assert best is not None
    return as_restated(best, filer, frame)


def _seen(whole: Document, filer: Filer, lead: Document) -> Document:
    return seen_from(whole, lead, [other for other in filer.reports if other is not lead])


def _aptest(filer: Filer, frame: Frame) -> Iterator[Document]:
    """Those with the question's words: first those that print its period, the latest first."""
    ordered = sorted(filer.reports, key=lambda report: _has_period(report, frame), reverse=True)
    if any(period.kind is Kind.TRAILING for period in frame.question.periods):
        ordered = ordered[:1]
    found = False
    for report in ordered:
        if len(ordered) == 1 or _fits(report, frame):
            found = True
            yield report
    if not found:
        yield ordered[0]


def _has_period(report: Document, frame: Frame) -> tuple[int, ...]:
    question, facts = frame.question, report.facts
    if not question.periods:
        return ()
    statements = [table for table in report.tables if facts.kind(table).kind.is_statement]
    periods = {period for table in statements or report.tables for period in table.survey.periods}
    timing = Timing(question, periods, facts.calendar)
    is_trailing = any(period.kind is Kind.TRAILING for period in question.periods)
    dated = [p for p in periods if not timing.ends or timing.relate(p).date is Date.MATCHES]
    if is_trailing and not question.years:
        return (bool(dated),)
    if timing.durations:
        whole = [p for p in dated if timing.relate(p).duration is Duration.MATCHES]
    else:
        whole = [p for p in dated if timing.ends or p.months == 12 or not (p.months or p.end)]
    if not question.years:
        return (bool(whole) or bool(timing.ends and dated),)
    years = [{timing.year_of(period) for period in own} & timing.years for own in (whole, dated)]
    return *(max(timing.years) in own for own in years), *map(len, years)


def _fits(report: Document, frame: Frame) -> bool:
    """Whether it has the concept, or every word, of each thing that the question names."""
    glossary = frame.question.glossary
    for subject in (*frame.subjects, *frame.bases):
        concepts = glossary.concepts_for(subject.name, subject.senses)
        lines = (line for concept, _ in concepts for line in report.facts.lines_for(concept)[:1])
        is_known = any(chance > SURE for _, chance in lines)
        needed = stems(" ".join(subject.scope) if is_known else subject.text)
        if needed and not all(map(index_of(report).knows, needed)):
            return False
    return True


def _unnamed(frame: Frame, spans: Sequence[Span], named: Sequence[Mention]) -> Frame:
    """Once it has been sent to its company, a question's name for that constrains nothing."""
    own = [mention.span for mention in named]
    return reworded(frame, (replace(s, role=Role.ASKING) if s in own else s for s in spans))


def _listed(filers: Sequence[Filer]) -> str:
    *names, last = (filer.title for filer in filers)
    if len(names) >= _MOST_NAMED:
        return f"{', '.join(names[:_MOST_NAMED])} or one of the other {len(filers) - _MOST_NAMED}"
    return f"{', '.join(names)} or {last}".rstrip(".")
