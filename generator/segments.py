"""The one renderer of evidence: a question and its evidence as a short sequence of segments.

    [CLS] growth of sales in 2015 ? [SEP] net sales by region : 2015 | 2014 |
    americas : products $ $ services $ $ [SEP] sales rose % to $ in 2015 . [SEP]

Each header is written once, and each figure is one placeholder. Years are shifted so that the
latest one asked about is always the same, which makes a report of any year look familiar.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Cell, Document, Figure, HeaderPath, Sentence, Table
from crossfoot.document.survey import context
from crossfoot.generator import features
from crossfoot.generator.features import Features, Role
from crossfoot.generator.selection import LONGEST_HEADER, LONGEST_SENTENCE
from crossfoot.question.frame import Frame
from crossfoot.question.overlap import Matcher
from crossfoot.question.timing import Timing
from crossfoot.question.words import spaced, words

LONGEST_QUESTION = 200
LONGEST_CONTEXT = 14
YEAR = re.compile(r"(?<![\d,.])(?:19|20)\d\d(?!\d|[,.]\d)")


@dataclass(eq=False)
class Segment:
    role: Role
    text: str
    features: Features = field(default_factory=dict)
    longest: int = LONGEST_HEADER
    """In tokens. Of a longer text, the words nearest its figures and matches are kept."""
    timing: Timing | None = None
    table: int = 0
    cell: Cell | None = None
    row: Sequence["Segment"] = ()
    column: Sequence["Segment"] = ()
    """With `row`, a cell's headers, outermost first."""
    sentence: Sentence | None = None
    figures: Sequence[Figure] = ()


def render(document: Document, frame: Frame, evidence: Evidence) -> list[Segment]:
    question = frame.question
    matcher, calendar = Matcher(question), document.facts.calendar
    cells: dict[int, dict[Cell, float]] = defaultdict(dict)
    sentences: list[tuple[Sentence, float]] = []
    for ranked in evidence:
        if isinstance(ranked.item, Cell):
            cells[ranked.item.table][ranked.item] = ranked.probability
        else:
            sentences.append((ranked.item, ranked.probability))
    sentences.sort(key=lambda pair: pair[0].number)
    periods = {f.period for sentence, _ in sentences for f in sentence.figures if f.period}
    in_prose = Timing(question, periods, calendar)

    asked = Segment(Role.QUESTION, question.text, {}, LONGEST_QUESTION, in_prose)
    asked.figures = question.figures
    segments = [_mark("[CLS]"), asked, _mark("[SEP]")]
    for position, number in enumerate(sorted(cells)):
        table = document.tables[number - 1]
        timing = Timing(question, table.survey.periods, calendar)
        shared = features.ordinal("table", position)
        shared |= features.of_kind(document.facts.kind(table).kind)
        segments += _TableWriter(table, matcher, timing, shared).write(
            cells[number], document, frame
        )
    for position, (sentence, probability) in enumerate(sentences):
        known = features.ordinal("row", position) | features.of_probability(probability)
        known |= features.of_overlap(matcher(sentence.text))
        segment = Segment(Role.SENTENCE, _masked(sentence), known, LONGEST_SENTENCE, in_prose)
        segment.sentence, segment.figures = sentence, sentence.figures
        segments += [segment, _mark("[SEP]")]
    return segments


class _TableWriter:
    def __init__(self, table: Table, matcher: Matcher, timing: Timing, shared: Features) -> None:
        self._table, self._matcher, self._timing, self._shared = table, matcher, timing, shared
        self._segments: list[Segment] = []

    def write(self, cells: dict[Cell, float], document: Document, frame: Frame) -> list[Segment]:
        facts = document.facts
        self._context(alone=len(document.tables) == 1)
        by_column: dict[int, list[Cell]] = defaultdict(list)
        by_row: dict[int, list[Cell]] = defaultdict(list)
        for cell in sorted(cells, key=lambda cell: (cell.row, cell.column)):
            by_column[cell.column].append(cell)
            by_row[cell.row].append(cell)

        def common(name: str, position: int, members: list[Cell]) -> Features:
            known = features.of_probability(max(cells[cell] for cell in members))
            if len({cell.period for cell in members}) == 1:
                known |= self._timing.relate(members[0].period)._asdict()
            return known | features.ordinal(name, position)

        columns: dict[int, list[Segment]] = {}
        headers: list[Segment] = []
        for position, index in enumerate(sorted(by_column)):
            known = common("column", position, by_column[index])
            headers = self._headers(by_column[index][0].column_path, headers, Role.COLUMN, known)
            columns[index] = headers
            if headers:
                self._segments.append(_mark("|"))
        positions = {index: position for position, index in enumerate(columns)}
        headers = []
        for position, members in enumerate(by_row.values()):
            known = common("row", position, members)
            headers = self._headers(members[0].row_path, headers, Role.ROW, known)
            for cell in members:
                own = features.ordinal("row", position) | features.of_probability(cells[cell])
                own |= features.of_meaning(facts.meaning(cell), frame, facts)
                segment = self._cell(cell, own | features.ordinal("column", positions[cell.column]))
                segment.row, segment.column = headers, columns[cell.column]
        return [*self._segments, _mark("[SEP]")]

    def _context(self, alone: bool) -> None:
        """The title, and what the lead sentence adds of the question's words."""
        title, lead = context(self._table), self._table.lead
        extra = self._matcher(lead).covered - self._matcher(title).covered
        if alone and not extra and not self._matcher(title).covered:
            return
        added = {w.stem: lead[w.start : w.end] for w in words(lead) if w.stem in extra}
        if text := " ".join([title, *added.values()]).strip():
            self._add(Role.CONTEXT, spaced(text), {}).longest = LONGEST_CONTEXT
            self._segments.append(_mark(":"))

    def _headers(
        self, path: HeaderPath, previous: list[Segment], role: Role, known: Features
    ) -> list[Segment]:
        """Write the names of `path`, but for the parents that `previous` has already."""
        parent_role = Role.ROW_PARENT if role is Role.ROW else Role.COLUMN_PARENT
        headers: list[Segment] = []
        for depth, name in enumerate(map(spaced, path)):
            level = {"depth": min(depth + 1, features.SIZES["depth"] - 1)}
            if depth == len(path) - 1:
                headers.append(self._add(role, name, known | level))
            elif headers == previous[:depth] and [name] == [s.text for s in previous[depth:][:1]]:
                headers.append(previous[depth])
            else:
                headers.append(self._add(parent_role, name, level))
                self._segments.append(_mark(":"))
        return headers

    def _cell(self, cell: Cell, known: Features) -> Segment:
        known |= features.of_position(cell, self._table.survey)
        known |= self._timing.relate(cell.period)._asdict()
        if cell.value is not None:
            known |= features.of_amount(cell, self._matcher.question.figures)
            segment = self._add(Role.FIGURE_CELL, _placeholder(cell), known)
        elif cell.missing:
            segment = self._add(Role.MISSING_CELL, "none", known)
        else:
            segment = self._add(Role.TEXT_CELL, cell.raw, known)
        segment.cell = cell
        return segment

    def _add(self, role: Role, text: str, known: Features) -> Segment:
        if role not in (Role.FIGURE_CELL, Role.MISSING_CELL):
            known = known | features.of_overlap(self._matcher(text))
        segment = Segment(role, text, known | self._shared, timing=self._timing)
        segment.table = self._table.number
        self._segments.append(segment)
        return segment


def _mark(text: str) -> Segment:
    return Segment(Role.MARK, text)


def _placeholder(figure: Cell | Figure) -> str:
    return "%" if figure.unit == "percent" else "$" if (figure.unit or "").isupper() else "#"


def _masked(sentence: Sentence) -> str:
    """Padded with spaces, so that the figures' offsets still hold."""
    pieces, done = [], 0
    for figure in sentence.figures:
        pieces += [sentence.text[done : figure.start], _placeholder(figure)]
        pieces.append(" " * (figure.end - figure.start - 1))
        done = figure.end
    return "".join([*pieces, sentence.text[done:]])
