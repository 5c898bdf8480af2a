"""The shortlist as the scorer's input: one row of signals for each cell and sentence.

A candidate is seen through five names: its row's leaf and whole path, its column's leaf and
whole path, and its table's context. Each distinct name is compared with the question once, by the
dual encoder and by words. A sentence stands as the row of a table without columns.
"""

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from crossfoot.document.model import Cell, Document, Sentence, Table
from crossfoot.document.survey import Rank, context
from crossfoot.modeling.graph import Floats, Ints
from crossfoot.question.analysis import Question
from crossfoot.question.frame import Frame
from crossfoot.question.overlap import Matcher, Overlap
from crossfoot.question.timing import SIZES, Timing
from crossfoot.retriever.index import Shortlist, row_texts
from crossfoot.retriever.meanings import MEANINGS, Meanings
from crossfoot.retriever.texts import name_text, sentence_text
from crossfoot.retriever.vectors import Vectors

_ENCODED_NAMES = 5
_NAMES = _ENCODED_NAMES + 2  # matched by words alone: the text around, and the row's text cells
_NAME_SIGNALS = 8
_LAYOUT = 20
_CATEGORIES = (*SIZES, len(Rank), len(Rank))
SIGNALS = {
    "names": _NAMES * _NAME_SIGNALS + 6,
    "layout": _LAYOUT,
    "periods and ranks": sum(_CATEGORIES),
    "meanings": MEANINGS,
}
"""How many there are of each sort. A scorer knows the first so many sorts."""


@dataclass(frozen=True)
class Candidates:
    items: Sequence[Cell | Sentence]
    question: Floats
    """(width,)"""
    signals: Floats
    """(items, signals)"""
    groups: Ints
    """(items, 3): for its row, its column and its table, the first item that shares it."""


@dataclass(frozen=True, slots=True)
class _Candidate:
    item: Cell | Sentence
    layout: tuple[float, ...]
    categories: tuple[int, ...]
    groups: tuple[Hashable, ...]


def candidates(
    document: Document,
    shortlist: Shortlist,
    frame: Frame,
    vectors: Vectors,
) -> Candidates:
    """The shortlist must not be empty."""
    question, matcher = frame.question, Matcher(frame.question)
    numbers: dict[str, int] = {}
    named = _names(document, shortlist)
    names = np.array([[numbers.setdefault(name, len(numbers)) for name in own] for own in named])
    texts = list(numbers)
    encoded = np.unique(names[:, :_ENCODED_NAMES])
    encoding = vectors.start([question.text, *(texts[number] for number in encoded)])

    found = [*_cells(document, shortlist, question), *_sentences(document, shortlist, question)]
    categories = np.array([candidate.categories for candidate in found])
    others = [
        np.array([candidate.layout for candidate in found], np.float32),
        *(np.eye(size)[categories[:, n]] for n, size in enumerate(_CATEGORIES)),
        Meanings(document, frame, matcher).of([candidate.item for candidate in found]),
    ]
    firsts: dict[Hashable, int] = {}
    groups = [[firsts.setdefault(key, n) for key in c.groups] for n, c in enumerate(found)]
    overlaps = list(map(matcher, texts))

    encodings, similarity = encoding(), np.zeros(len(texts), np.float32)
    similarity[encoded] = (encodings[1:] * encodings[0]).sum(1)
    by_name = _name_signals(texts, names, similarity, overlaps, question)
    signals = np.concatenate([by_name, *others], axis=1, dtype=np.float32)
    return Candidates([c.item for c in found], encodings[0], signals, np.array(groups, np.int64))


def _names(document: Document, shortlist: Shortlist) -> Iterator[tuple[str, ...]]:
    for table, cells in shortlist.rows:
        row = _leaf_and_path(cells[0].row_path)
        others = (context(table), table.lead, row_texts(cells))
        yield from ((*row, *_leaf_and_path(cell.column_path), *others) for cell in cells)
    for sentence in shortlist.sentences:
        text = sentence_text(sentence)
        before = document.sentences[sentence.number - 2].text if sentence.number > 1 else ""
        yield text, text, "", "", name_text(sentence.headings[-1:]), before, ""


def _leaf_and_path(path: Sequence[str]) -> tuple[str, str]:
    return name_text(path[-1:]), name_text(path)


def _name_signals(
    texts: list[str], names: Ints, similarity: Floats, overlaps: list[Overlap], question: Question
) -> Floats:
    asked = sorted(question.stems)
    covers = np.array([[stem in o.covered for stem in asked] for o in overlaps], bool)
    # A question word counts for less the more names have it, and for nothing if none has.
    holders = covers.sum(0)
    weights = (holders > 0) / np.sqrt(np.maximum(holders, 1))
    weights /= max(weights.sum(), 1e-6)
    lexical = [
        (o.precision, o.loose, o.phrase, o.synonym, math.log1p(o.unasked) / 2, bool(text))
        for text, o in zip(texts, overlaps, strict=True)
    ]
    each = np.column_stack([2 * similarity, covers @ weights, np.array(lexical)])[names]

    covered = covers[names]  # (items, names, question words)
    headers, everything = covered[:, :4].any(1) @ weights, covered.any(1) @ weights
    titled = covered[:, :_ENCODED_NAMES].any(1) @ weights
    row, column = each[:, 1, 0], each[:, 3, 0]
    joint = [headers, titled, everything, titled - titled.max(), row - row.max()]
    joint.append(column - column.max())
    return np.column_stack([each.reshape(len(names), -1), *joint]).astype(np.float32)


def _cells(document: Document, shortlist: Shortlist, question: Question) -> Iterator[_Candidate]:
    mentioned = {abs(f.value) * by for f in question.figures for by in (1, 100) if f.value}
    timings: dict[Table, Timing] = {}
    for table, cells in shortlist.rows:
        layout = table.survey
        if table not in timings:
            timings[table] = Timing(question, layout.periods, document.facts.calendar)
        path, row = cells[0].row_path, cells[0].row
        is_mentioned = [bool(mentioned) and abs(c.value or 0) in mentioned for c in cells]
        row_layout = (
            any(is_mentioned),
            row in layout.subtotal_rows,
            layout.row_order[row] == 0,
            layout.row_order[row] == len(layout.rows) - 1,
            math.log(len(layout.rows)) / 3,
            math.log(len(layout.columns)) / 3,
            math.log(len(document.tables)) / 3,
            min(len(path), 4) / 2,
        )
        for cell, in_question in zip(cells, is_mentioned, strict=True):
            order = layout.column_order[cell.column]
            yield _Candidate(
                cell,
                (
                    False,
                    in_question,
                    cell.unit == "percent",
                    len(question.figures) > 0,
                    cell.value is None,
                    cell.missing,
                    cell.value == 0,
                    cell.value is not None and cell.value < 0,
                    cell.column in layout.subtotal_columns,
                    order == 0,
                    order == 1,
                    order == len(layout.columns) - 1,
                    *row_layout,
                ),
                (
                    *timings[table].relate(cell.period),
                    layout.rank_in_row(cell),
                    layout.rank_in_column(cell),
                ),
                (("row", table.number, row), ("column", table.number, cell.column), table.number),
            )


def _sentences(
    document: Document, shortlist: Shortlist, question: Question
) -> Iterator[_Candidate]:
    mentioned = {abs(figure.value) for figure in question.figures}
    periods = {f.period for s in shortlist.sentences for f in s.figures if f.period}
    timing = Timing(question, periods, document.facts.calendar)
    for sentence in shortlist.sentences:
        figures = sentence.figures
        layout = (
            True,
            any(abs(figure.value) in mentioned for figure in figures),
            sum(figure.unit == "percent" for figure in figures) / len(figures),
            len(question.figures) > 0,
            math.log(len(figures)) / 2,
            math.log(len(document.sentences)) / 5,
            sum(figure.scale not in (None, 1) for figure in figures) / len(figures),
        )
        asked = [f.period for f in figures if f.period and f.period.year in timing.years]
        yield _Candidate(
            sentence,
            layout + (0,) * (_LAYOUT - len(layout)),
            (*timing.relate(asked[0] if asked else figures[0].period), Rank.NONE, Rank.NONE),
            (("sentence", sentence.number), "sentences", "text"),
        )
