"""Which places a program used, in which steps, and how to say where they are."""

from collections import defaultdict
from dataclasses import dataclass
from textwrap import shorten
from typing import TYPE_CHECKING

from crossfoot.document.model import Cell, Sentence, Table
from crossfoot.executor.trace import Bound, Source, Trace, TracedStep
from crossfoot.explain.filters import rows_words
from crossfoot.explain.words import counted, path_words, place_words
from crossfoot.grammar.syntax import CellRef, Reference, TextRef

if TYPE_CHECKING:
    from crossfoot.pipeline.result import Alternative, Answer

SHOWN_ROWS = 24
_SHOWN_RECORDS = 8
_HEADING_LENGTH = 60
_LONG_LINE = 1_000
"""Characters, on average."""


@dataclass(frozen=True)
class TableUse:
    table: Table
    steps: dict[Cell, list[int]]
    """For each cell, the steps that take it."""


@dataclass(frozen=True)
class SentenceUse:
    sentence: Sentence
    steps: dict[int, list[int]]
    """For each figure's number, the steps that take it."""


def uses(trace: Trace) -> tuple[list[TableUse], list[SentenceUse]]:
    takers: dict[Reference, list[int]] = defaultdict(list)
    for step in trace.steps:
        for reference in {source.reference for source in trace.sources_of(step)}:
            takers[reference].append(step.index)
    tables: dict[int, TableUse] = {}
    sentences: dict[int, SentenceUse] = {}
    for source in trace.sources:
        match source.reference, source.within, source.item:
            case CellRef() as reference, Table() as table, Cell() as cell:
                use = tables.setdefault(table.number, TableUse(table, {}))
                use.steps[cell] = takers[reference]
            case TextRef() as reference, Sentence() as sentence, _:
                mention = sentences.setdefault(sentence.number, SentenceUse(sentence, {}))
                mention.steps[reference.figure] = takers[reference]
    return list(tables.values()), list(sentences.values())


def readings(answer: "Answer") -> tuple[Trace | None, tuple["Alternative", ...]]:
    """The reading whose workings are shown, and the others."""
    if answer.status == "unsure" and answer.alternatives:
        return answer.alternatives[0].trace, answer.alternatives[1:]
    return answer.trace, answer.alternatives


def all_notes(answer: "Answer") -> list[str]:
    best, _ = readings(answer)
    return list(dict.fromkeys([*answer.notes, *(best.notes if best else ())]))


def result_words(step: TracedStep) -> str:
    """A set's members are listed under its step, and so only counted here."""
    if step.members is None:
        return step.display
    return rows_words(step) or counted(len(step.members), "member")


def member_words(member: Bound) -> tuple[str, str]:
    """Its label, unless that is all there is to it, and its value."""
    return member.label * (member.label != member.display), member.display or "blank"


def source_words(source: Source) -> str:
    """A cell's header paths, or the words around a figure."""
    item, within = source.item, source.within
    if isinstance(item, Cell):
        return " | ".join(filter(None, map(path_words, (item.row_path, item.column_path))))
    assert isinstance(within, Sentence)
    start, end = max(item.start - 60, 0), item.end + 40
    return "..." * (start > 0) + within.text[start:end] + "..." * (end < len(within.text))


def source_place(source: Source) -> str:
    """Where to look in the file: "sheet Income, B4", "page 7, under Liquidity" or "line 96".

    Of several files, it starts with the name of its own.
    """
    report = source.report if source.document and source.document.reports else None
    return ", ".join(filter(None, (report.name if report else "", _within_file(source))))


def _within_file(source: Source) -> str:
    item, around = source.item, source.within.place
    if isinstance(item, Cell) and (sheet := item.place.sheet or around.sheet):
        return f"sheet {sheet}, {item.address}"
    own = bool(item.place.page or (place_words(item.place) and not around.page))
    place = item.place if own else around
    # Many a filing is a few lines of a megabyte each, where a line number finds nothing.
    long_lines = place.line and place.span and place.span[0] > _LONG_LINE * place.line
    if not source.heading or not (place.page or long_lines):
        return place_words(place)
    heading = shorten(source.heading, _HEADING_LENGTH, placeholder="...")
    return f"page {place.page}, under {heading}" if place.page else f"under {heading}"


def first_cells(use: TableUse) -> list[Cell]:
    """Those to draw. A range may take in thousands of rows."""
    most = _SHOWN_RECORDS if use.table.store else SHOWN_ROWS
    rows = set(list(dict.fromkeys(cell.row for cell in use.steps))[:most])
    return [cell for cell in use.steps if cell.row in rows]
