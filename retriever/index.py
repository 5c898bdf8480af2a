"""The lexical first pass: which rows, columns and sentences are worth encoding at all."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from crossfoot.document.model import Cell, Document, Sentence, Table
from crossfoot.document.survey import context
from crossfoot.facts.report import Facts
from crossfoot.modeling.graph import Floats
from crossfoot.question.analysis import Question
from crossfoot.question.frame import Frame
from crossfoot.question.roles import Role
from crossfoot.question.task import Across
from crossfoot.question.words import resembles, stems

MOST_ROWS = 72
LOOK_UP_SHARE = 0.5
"""A look-up of one subject needs only this share of the rows and sentences."""
MOST_BY_CONCEPT = 16
MOST_COLUMNS = 24
MOST_SENTENCES = 10
WEAKEST_SENTENCE = 0.15
"""As a share of the best one's score. Sentences are most of what there is to encode."""
SYNONYM_WEIGHT = 0.6
_FAINT = 0.1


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

    @property
    def stems(self) -> Iterable[str]:
        return self._holders.keys()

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
            (table, cells) for table in document.tables for cells in table.survey.rows.values()
        ]
        self._row_numbers = {(c[0].table, c[0].row): n for n, (_, c) in enumerate(self._rows)}
        self._by_concept: Mapping[str | None, list[tuple[float, int]]] | None = None
        positions = {table: position for position, table in enumerate(document.tables)}
        self._table_of_row = np.array([positions[table] for table, _ in self._rows], np.int64)
        self._row_words = _Postings(
            _stems(*cells[0].row_path, row_texts(cells)) for _, cells in self._rows
        )
        self._table_words = _Postings(
            _stems(context(table), table.lead, *(n for c in table.columns for n in c.path))
            for table in document.tables
        )
        self._tables, self._sentences = document.tables, document.sentences
        self._has_figures = np.array([bool(s.figures) for s in document.sentences], bool)
        self._sentence_words = _Postings(stems(s.text) for s in document.sentences)

    def shortlist(self, frame: Frame, facts: Facts, share: float = 1) -> Shortlist:
        """A `share` of the rows and sentences with the question's words; its concepts' too."""
        wanted = _wanted(frame.question)
        share *= LOOK_UP_SHARE if frame.is_look_up and frame.task.across is Across.NOTHING else 1
        own = self._row_words.scores(wanted)
        tables = self._table_words.scores(wanted)
        # The neighbours of a matching row matter too: totals, and the rivals in "which ...".
        best_row = np.zeros_like(tables)
        np.maximum.at(best_row, self._table_of_row, own)
        scores = own + (0.5 * tables + 0.4 * best_row)[self._table_of_row]
        chosen = {*_best(scores, int(MOST_ROWS * share)), *self._rows_for(frame, facts)}
        rows = [self._rows[number] for number in sorted(chosen)]
        sentences = np.where(self._has_figures, self._sentence_words.scores(wanted), -1)
        least = WEAKEST_SENTENCE * sentences.max(initial=0)
        said = {n for n in _best(sentences, int(MOST_SENTENCES * share)) if sentences[n] >= least}
        return Shortlist(
            [(table, _narrowed(cells, wanted)) for table, cells in rows],
            [self._sentences[n] for n in sorted(said.union(self._sentences_for(frame, facts)))],
        )

    def knows(self, stem: str) -> bool:
        """Whether the document has the word anywhere, or one much like it."""
        return resembles(stem, self._stems)

    @cached_property
    def labels(self) -> frozenset[frozenset[str]]:
        """The stems of each name that a row or a column has."""
        return frozenset(stems(name) for t in self._tables for path in t.paths for name in path)

    @cached_property
    def _stems(self) -> frozenset[str]:
        postings = (self._row_words, self._table_words, self._sentence_words)
        return frozenset().union(*(each.stems for each in postings))

    def _rows_for(self, frame: Frame, facts: Facts) -> Iterator[int]:
        """The company's own lines; and where a part is asked about, the others of the concept."""
        of_parts = frame.task.across is Across.MEMBERS or frame.said(Role.SCOPE, Role.MEMBER)
        for concept, chance in frame.concepts.items():
            lines = facts.lines_for(concept) if chance > _FAINT else []
            parts = [line for line, own in lines if of_parts and own < 0.5]
            parts = [line for line in parts if facts.chance(facts.meaning(line), concept) > 0.5]
            best = [line for line, own in lines[:2] if own > _FAINT]
            cells = (cell for line in (*best, *parts) for cell in line.cells[:4])
            rows = dict.fromkeys(self._row_numbers[cell.table, cell.row] for cell in cells)
            yield from islice(rows, MOST_BY_CONCEPT)

    def _sentences_for(self, frame: Frame, facts: Facts) -> Iterator[int]:
        if self._by_concept is None:
            found = defaultdict(list)
            for number, sentence in enumerate(self._sentences):
                for meaning in (facts.meaning(figure, sentence) for figure in sentence.figures):
                    found[meaning.concept].append(
                        (meaning.probability * meaning.company_wide, number)
                    )
            self._by_concept = found
        for concept, chance in frame.concepts.items():
            if chance > _FAINT and not facts.lines_for(concept):
                yield from (
                    number for _, number in heapq.nlargest(2, self._by_concept.get(concept, ()))
                )

    def closest_sentence(self, question: Question) -> Sentence | None:
        scores = self._sentence_words.scores(_wanted(question))
        return self._sentences[int(scores.argmax())] if scores.any() else None


def _stems(*texts: str) -> frozenset[str]:
    return frozenset().union(*map(stems, texts))


def _wanted(question: Question) -> dict[str, float]:
    # Sorted, so that floating-point sums do not follow the process's hash seed.
    synonyms = dict.fromkeys(sorted(question.synonym_stems), SYNONYM_WEIGHT)
    years = {str(year): 1.0 for year in sorted(question.years)}
    return synonyms | years | dict.fromkeys(sorted(question.stems), 1.0)


def _best(scores: Floats, count: int) -> list[int]:
    return sorted(np.argsort(-scores, kind="stable")[:count].tolist())


def _narrowed(cells: Sequence[Cell], wanted: Mapping[str, float]) -> Sequence[Cell]:
    if len(cells) <= MOST_COLUMNS:
        return cells

    def score(cell: Cell) -> float:
        return sum(wanted.get(stem, 0) for stem in sorted(_stems(*cell.column_path)))

    return sorted(heapq.nlargest(MOST_COLUMNS, cells, key=score), key=lambda cell: cell.column)
