"""The confidence in a period that is worked out from others, as the last twelve months are.

The arithmetic is certain, and the generator cannot write it. All that is in doubt is whether the
line is the one meant, and that is judged by asking for a period that the line prints.
"""

from collections.abc import Callable
from dataclasses import replace

from crossfoot.document.calendar import end_point
from crossfoot.pipeline.decision import Hearing
from crossfoot.pipeline.executing import in_asked_scale
from crossfoot.pipeline.hearer import best_trace
from crossfoot.pipeline.periods import in_words, listed
from crossfoot.pipeline.readings import Reading
from crossfoot.pipeline.result import Answer
from crossfoot.question.frame import Frame
from crossfoot.question.rewording import TIMES, is_plain, plainly
from crossfoot.question.roles import Role, Span
from crossfoot.question.task import Move


def as_derived(hearing: Hearing, ask: Callable[[Frame], Answer], threshold: float) -> Answer | None:
    """None unless a reading works its period out, from the very lines that the look-up takes."""
    frame, document = hearing.frame, hearing.document
    readings = [each for each in hearing.readings if _is_derived(each)]
    if not readings or frame.task.across or not is_plain(frame.task, frame.spans):
        return None
    own = (s for s in readings[0].trace.sources if s.report is document.facts.document)
    printed = [source.item.period for source in own if source.item.period]
    if not printed:
        return None
    period = max(printed, key=lambda each: (end_point(each) or 0, each.months or 0))
    spans = [span for span in frame.spans if span.role not in (*TIMES, Role.UNIT)]
    when = Span(Role.PERIOD, in_words(period))
    looked_up = ask(plainly(frame, [*spans, when], frame.task._replace(move=Move.LEVEL)))
    if not (trace := best_trace(looked_up)) or looked_up.confidence is None:
        return None
    facts = document.facts
    wanted = {facts.of(source.item, source.within) for source in trace.sources}
    for reading in readings:
        used = {facts.of(source.item, source.within) for source in reading.trace.sources}
        if reading.composed and wanted <= used:
            periods = tuple(reading.composed.periods)
            notes = [note for series in reading.composed.series for note in series.notes]
            notes += [f"The figure for {listed(periods)} is worked out from other periods."]
            answer = Answer.judged(
                in_asked_scale(reading.trace, frame), looked_up.confidence, threshold, notes
            )
            evidence = tuple(hearing.proposals.places)
            return replace(answer, question=frame.text, evidence=evidence, periods=periods)
    return None


def _is_derived(reading: Reading) -> bool:
    composed = reading.composed
    if not composed or reading.review.objection:
        return False
    return any(
        each.key_for(p) in each.derived for each in composed.series for p in composed.periods
    )
