"""The lexical first pass: which rows, columns and sentences are worth encoding at all."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from crossfoot.document.model import Cell, Document, Sentence, Table
from crossfoot.document.survey import context, survey
from crossfoot.modeling.folder import Floats
from crossfoot.question.analysis import Question
from crossfoot.question.words import stems

MOST_ROWS = 72
MOST_COLUMNS = 24
MOST_SENTENCES = 10
WEAKEST_SENTENCE = 0.15
"""As a share of the best one's score. Sentences are most of what there is to encode."""
SYNONYM_WEIGHT = 0.6


@dataclass(frozen=True)
class Shortlist:
    rows: Sequence[tuple[Table, Sequence[Cell]]]
    sentences: Sequence[Sentence]
    """Both in the document's order."""


def row_texts(cells: Sequence[Cell]) -> str:
    """A row's text cells, which name it as much as its label does in a list of records."""
    return " ".join(cell.raw for cell in cells if cell.value is None and not cell.missing)


class _Postings:
    """Scores texts by the rare words that they share with a question."""

    def __init__(self, texts: Iterable[frozenset[str]]) -> None:
        self._holders: dict[str, list[int]] = defaultdict(list)
        sizes = []
        for number, own in enumerate(texts):
            sizes.append(len(own))
            for stem in own:
                self._holders[stem].append(number)
        self._sizes = np.array(sizes, np.float32)

    def scores(self, wanted: Mapping[str, float]) -> Floats:
        scores = np.zeros(len(self._sizes), np.float32)
        matched = np.zeros_like(scores)
        for stem, weight in wanted.items():
            if holders := self._holders.get(stem):
                scores[holders] += weight * math.log(2 + len(scores) / len(holders))
                matched[holders] += 1
        # A text that says nothing else is the better match.
        scores *= 0.6 + 0.4 * matched / np.maximum(self._sizes, 1)
        return scores


class Index:
    """Holds the document's parts but not the document, so that a weak reference can own it."""

    def __init__(self, document: Document) -> None:
        self._rows = [
            (table, cells) for table in document.tables for cells in survey(table).rows.values()
        ]
        self._table_of_row = np.array([table.number - 1 for table, _ in self._rows], np.int64)
        self._row_words = _Postings(
            _stems(*cells[0].row_path, row_texts(cells)) for _, cells in self._rows
        )
        self._table_words = _Postings(
            _stems(context(table), table.lead, *(n for c in table.columns for n in c.path))
            for table in document.tables
        )
        self._sentences = document.sentences
        self._has_figures = np.array([bool(s.figures) for s in document.sentences], bool)
        self._sentence_words = _Postings(stems(s.text) for s in document.sentences)

    def shortlist(self, question: Question) -> Shortlist:
        wanted = _wanted(question)
        own = self._row_words.scores(wanted)
        tables = self._table_words.scores(wanted)
        # The neighbours of a matching row matter too: totals, and the rivals in "which ...".
        best_row = np.zeros_like(tables)
        np.maximum.at(best_row, self._table_of_row, own)
        scores = own + (0.5 * tables + 0.4 * best_row)[self._table_of_row]
        rows = [self._rows[number] for number in _best(scores, MOST_ROWS)]
        sentences = np.where(self._has_figures, self._sentence_words.scores(wanted), -1)
        least = WEAKEST_SENTENCE * sentences.max(initial=0)
        return Shortlist(
            [(table, _narrowed(cells, wanted)) for table, cells in rows],
            [self._sentences[n] for n in _best(sentences, MOST_SENTENCES) if sentences[n] >= least],
        )

    def closest_sentence(self, question: Question) -> Sentence | None:
        scores = self._sentence_words.scores(_wanted(question))
        return self._sentences[int(scores.argmax())] if scores.any() else None


def _stems(*texts: str) -> frozenset[str]:
    return frozenset().union(*map(stems, texts))


def named_years(question: Question) -> set[int]:
    return {period.when.year for period in question.periods if period.when.year}


def _wanted(question: Question) -> dict[str, float]:
    # Sorted, so that floating-point sums do not follow the process's hash seed.
    synonyms = dict.fromkeys(sorted(question.synonym_stems), SYNONYM_WEIGHT)
    years = {str(year): 1.0 for year in sorted(named_years(question))}
    return synonyms | years | dict.fromkeys(sorted(question.stems), 1.0)


def _best(scores: Floats, count: int) -> list[int]:
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def _narrowed(cells: Sequence[Cell], wanted: Mapping[str, float]) -> Sequence[Cell]:
    if len(cells) <= MOST_COLUMNS:
        return cells

    def score(cell: Cell) -> float:
        return sum(wanted.get(stem, 0) for stem in sorted(_stems(*cell.column_path)))

    return sorted(heapq.nlargest(MOST_COLUMNS, cells, key=score), key=lambda cell: cell.column)
