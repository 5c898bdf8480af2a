"""Which places a program used, in which steps, and how to say where they are."""

from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from crossfoot.document.model import Cell, Sentence, Table
from crossfoot.executor.trace import Source, Trace
from crossfoot.explain.words import path_words, place_words
from crossfoot.grammar.syntax import CellRef, Reference, TextRef

if TYPE_CHECKING:
    from crossfoot.pipeline.result import Alternative, Answer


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
        for reference in {bound.source.reference for bound in step.operands if bound.source}:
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


def source_words(source: Source) -> str:
    """A cell's header paths, or the words around a figure."""
    item, within = source.item, source.within
    if isinstance(item, Cell):
        return " | ".join(filter(None, map(path_words, (item.row_path, item.column_path))))
    assert isinstance(within, Sentence)
    start, end = max(item.start - 60, 0), item.end + 40
    return "..." * (start > 0) + within.text[start:end] + "..." * (end < len(within.text))


def source_place(source: Source) -> str:
    """Where to look in the original file: "sheet Income, B4", "page 7" or "line 96"."""
    item, around = source.item, source.within.place
    if isinstance(item, Cell) and (sheet := item.place.sheet or around.sheet):
        return f"sheet {sheet}, {item.address}"
    return place_words(item.place) or place_words(around)
