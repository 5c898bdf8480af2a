"""Proposes, executes, and gathers what a judge will weigh: in full, or briefly."""

from crossfoot.document.model import Document
from crossfoot.pipeline.company import for_report
from crossfoot.pipeline.decision import Hearing
from crossfoot.pipeline.features import features_of
from crossfoot.pipeline.model import Model
from crossfoot.pipeline.proposals import Proposals, propose, propose_briefly
from crossfoot.pipeline.readings import execute_all
from crossfoot.pipeline.records.selecting import Selection, is_a_report
from crossfoot.question.frame import SURE, Frame
from crossfoot.question.roles import NAMING, Role
from crossfoot.question.task import Across, Manner


def hear(model: Model, document: Document, frame: Frame) -> Hearing:
    selection = Selection(document, frame, model.retriever.vectors)
    frame = for_report(frame, document)
    proposals = Proposals((), (), 0.0) if selection.is_alone else propose(model, document, frame)
    return _heard(document, frame, proposals, selection)


def hear_briefly(model: Model, document: Document, frame: Frame) -> Hearing | None:
    """Without the generator. None unless a whole report's facts may settle the question."""
    if not (is_a_report(document) and _is_plain(own := for_report(frame, document))):
        return None
    if document.facts.calendar.interim and not own.question.periods:
        return None  # The quarter and the year to date are rivals, and may be in different tables.
    concepts = (concept for concept, chance in own.concepts.items() if chance > SURE)
    if not any(map(document.facts.lines_for, concepts)):
        return None
    selection = Selection(document, frame, model.retriever.vectors)
    return _heard(document, own, propose_briefly(model, document, own), selection)


def _heard(document: Document, frame: Frame, proposals: Proposals, selection: Selection) -> Hearing:
    readings, failure = execute_all(proposals, document, frame)
    joined = selection.joined(readings, features_of(readings, proposals), failure)
    return Hearing(document, frame, proposals, *joined)


def _is_plain(frame: Frame) -> bool:
    """Whether it is only about the whole company's concepts, in words that the frame knows."""
    names = frame.said(*NAMING)
    return (
        all(span.role in (Role.MEASURE, Role.BASE) for span in names)
        and all(max(span.senses.values(), default=0) > SURE for span in names)
        and not (frame.strange or frame.defining or frame.said(Role.NOUN, Role.ROWS))
        and frame.task.across is not Across.MEMBERS
        and frame.task.manner is not Manner.FREE
    )
