"""Segments as the arrays that the encoder takes, and the pointers that the decoder may use."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from fractions import Fraction

import numpy as np
from tokenizers import Tokenizer

from crossfoot.document.evidence import Evidence
from crossfoot.document.model import Document, Figure, Period
from crossfoot.facts.report import Facts
from crossfoot.generator import features
from crossfoot.generator.features import COLUMNS, Features, Match, Role
from crossfoot.generator.segments import YEAR, Segment, render
from crossfoot.grammar.syntax import CellRef, Number, TextRef
from crossfoot.modeling.graph import Floats, Ints
from crossfoot.question.analysis import literal
from crossfoot.question.frame import Frame
from crossfoot.question.overlap import LOOSE
from crossfoot.question.words import Word, words

USUAL_YEAR = 2015
LONGEST_INPUT = 512
VIEWS = 5
"""A pointer is seen as its own tokens, and the leaf and the parents of its row and its column."""
_NEARBY = 6


class Tie(IntEnum):
    """How a token stands to another that it may attend to."""

    NONE = 0
    SEGMENT = auto()
    TO_ROW_HEADER = auto()
    TO_COLUMN_HEADER = auto()
    TO_OWN_CELL = auto()
    ROW = auto()
    COLUMN = auto()
    TABLE = auto()
    WORD = auto()
    TO_QUESTION = auto()
    TO_CONTEXT = auto()
    PADDING = auto()


Header = tuple[str, Sequence[int]]
"""A name, and the positions of its tokens."""


@dataclass(frozen=True)
class Pointer:
    operand: CellRef | TextRef | Number
    value: Fraction | None
    """None for a text cell."""
    own: Header
    row: Sequence[Header] = ()
    """Outermost first. For a figure in prose: its sentence, then the words beside it."""
    column: Sequence[Header] = ()


@dataclass(frozen=True)
class ModelInput:
    tokens: Ints
    """(n,)"""
    features: Ints
    """(n, features)"""
    ties: Ints
    """(n, n)"""
    pointers: Sequence[Pointer]
    question: Sequence[int]
    """The positions of the question's tokens."""

    def views(self) -> Floats:
        """(pointers, VIEWS, n): weights that average the tokens of each view."""
        weights = np.zeros((max(len(self.pointers), 1), VIEWS, len(self.tokens)), np.float32)
        for number, pointer in enumerate(self.pointers):
            row, column = pointer.row, pointer.column
            for view, headers in enumerate(
                ([pointer.own], row[-1:], row[:-1], column[-1:], column[:-1])
            ):
                if positions := [position for _, own in headers for position in own]:
                    weights[number, view, positions] = 1 / len(positions)
        return weights


@dataclass(slots=True)
class _Token:
    id: int
    start: int
    features: Features
    word: Hashable = None
    """Equal for tokens of the same word, or of the same amount."""
    figure: int | None = None


def model_input(
    tokenizer: Tokenizer, document: Document, frame: Frame, evidence: Evidence
) -> ModelInput:
    """The only way in which evidence reaches the generator, in training and in serving."""
    segments = render(document, frame, evidence)
    reader = _Reader(tokenizer, frame, document.facts, segments)
    tokens: list[_Token] = []
    spans: dict[Segment, range] = {}
    for segment in segments:
        own = reader.tokens(segment)
        spans[segment] = range(len(tokens), len(tokens) + len(own))
        tokens += own
    if len(tokens) > LONGEST_INPUT:  # the estimate was far out, as with another script
        return model_input(tokenizer, document, frame, evidence[: len(evidence) * 2 // 3])

    table = np.zeros((len(tokens), len(COLUMNS)), np.int64)
    for segment, span in spans.items():
        known = segment.features | {"role": segment.role}
        table[span.start : span.stop, [COLUMNS[name] for name in known]] = list(known.values())
    for position, token in enumerate(tokens):
        for name, value in token.features.items():
            table[position, COLUMNS[name]] = value
    return ModelInput(
        np.array([token.id for token in tokens], np.int64),
        table + features.OFFSETS[:-1],
        _ties(spans, tokens),
        list(_pointers(spans, tokens)),
        spans[segments[1]],
    )


class _Reader:
    """Turns one segment at a time into tokens, with the features that vary within it."""

    def __init__(
        self, tokenizer: Tokenizer, frame: Frame, facts: Facts, segments: list[Segment]
    ) -> None:
        self._tokenizer, self._frame, self._facts = tokenizer, frame, facts
        question = self._question = frame.question
        self._words = {s: words(s.text) if s.role is not Role.MARK else () for s in segments}
        shown = [s for s in segments if s.role not in (Role.QUESTION, Role.FIGURE_CELL)]
        self._shown = frozenset(word.stem for each in shown for word in self._words[each])
        self._beginnings = {stem[:LOOSE] for stem in question.stems if stem.isalpha()}
        self._shown_beginnings = {stem[:LOOSE] for stem in self._shown if stem.isalpha()}
        years = [asked.when.year for asked in question.periods if asked.when.year] or [
            int(year) for segment in shown for year in YEAR.findall(segment.text)
        ]
        self._shift = USUAL_YEAR - max(years, default=USUAL_YEAR)

    def tokens(self, segment: Segment) -> list[_Token]:
        text = YEAR.sub(lambda year: f"{int(year[0]) + self._shift:04}"[:4], segment.text)
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        tokens = [
            _Token(id, start, {})
            for id, (start, _) in zip(encoding.ids, encoding.offsets, strict=True)
        ]
        if segment.cell and segment.cell.value is not None:
            tokens[0].word = abs(segment.cell.value) or None
            return tokens
        at: dict[int, _Token] = {token.start: token for token in tokens}

        def within(start: int, end: int) -> list[_Token]:
            return [at[offset] for offset in range(start, end) if offset in at]

        for word in self._words[segment]:
            known = self._of_word(word, segment)
            for token in within(word.start, word.end):
                token.features, token.word = known, word.stem if word.content else None
        for number, figure in enumerate(segment.figures):
            known = self._of_figure(figure, segment)
            for token in within(figure.start, figure.end):
                token.features, token.word, token.figure = known, abs(figure.value) or None, number
        for span in self._frame.spans if segment.role is Role.QUESTION else ():
            for token in within(span.start, span.end):
                token.features = token.features | {"part": 1 + span.role}
        return _shortened(tokens, segment.longest)

    def _of_word(self, word: Word, segment: Segment) -> Features:
        known: Features = {"match": self._match(word, segment) if word.content else Match.STOP_WORD}
        if segment.timing and "year" not in segment.features and YEAR.fullmatch(word.stem):
            known["year"] = segment.timing.relate(Period(int(word.stem))).year
        return known

    def _match(self, word: Word, segment: Segment) -> Match:
        if segment.role is Role.QUESTION:
            exact, loose = self._shown, self._shown_beginnings
            synonym = any(term.start <= word.start < term.end for term in self._question.terms)
        else:
            exact, loose = self._question.stems, self._beginnings
            synonym = word.stem in self._question.synonym_stems
        if word.stem in exact:
            return Match.EXACT
        return Match.SYNONYM if synonym else Match.LOOSE if word.stem[:LOOSE] in loose else Match.NO

    def _of_figure(self, figure: Figure, segment: Segment) -> Features:
        if segment.role is Role.QUESTION or not segment.timing:
            return features.of_amount(figure)
        relation = segment.timing.relate(figure.period)._asdict()
        meaning = self._facts.meaning(figure, segment.sentence)
        known = features.of_meaning(meaning, self._frame, self._facts) | relation
        return features.of_amount(figure, self._question.figures) | known


def _shortened(tokens: list[_Token], longest: int) -> list[_Token]:
    if len(tokens) <= longest:
        return tokens
    anchors = [
        (position, 0 if token.figure is not None else 3)
        for position, token in enumerate(tokens)
        if token.figure is not None or token.features.get("match", 0) >= Match.SYNONYM
    ]
    positions, handicaps = np.array([(0, 3), *anchors[:LONGEST_INPUT]]).T
    distances = (np.abs(np.arange(len(tokens))[:, None] - positions) + handicaps).min(1)
    return [tokens[n] for n in sorted(np.argsort(distances, kind="stable")[:longest])]


def _ties(spans: dict[Segment, range], tokens: list[_Token]) -> Ints:
    numbers = {segment: number for number, segment in enumerate(spans)}

    def same(keys: Sequence[Hashable]) -> np.ndarray:
        ids: dict[Hashable, int] = {None: 0}
        column = np.array([ids.setdefault(key, len(ids)) for key in keys])[:, None]
        return np.asarray((column == column.T) & (column > 0))

    roles = np.array([segment.role for segment in spans])
    in_table = same([segment.table or None for segment in spans])
    ties = np.where(in_table, np.where(roles == Role.CONTEXT, Tie.TO_CONTEXT, Tie.TABLE), Tie.NONE)
    ties[:, roles == Role.QUESTION] = Tie.TO_QUESTION
    ties[same([s.cell and (s.table, s.cell.row) for s in spans])] = Tie.ROW
    ties[same([s.cell and (s.table, s.cell.column) for s in spans])] = Tie.COLUMN
    for segment, number in numbers.items():
        for tie, headers in (
            (Tie.TO_ROW_HEADER, segment.row),
            (Tie.TO_COLUMN_HEADER, segment.column),
        ):
            for depth, header in enumerate(headers):
                ties[number, numbers[header]], ties[numbers[header], number] = tie, Tie.TO_OWN_CELL
                ties[numbers[header], [numbers[parent] for parent in headers[:depth]]] = tie
    np.fill_diagonal(ties, Tie.SEGMENT)
    owners = np.repeat(np.arange(len(spans)), [len(span) for span in spans.values()])
    between = ties[owners][:, owners]
    between[same([token.word for token in tokens]) & (between != Tie.SEGMENT)] = Tie.WORD
    return np.asarray(between, np.int64)


def _pointers(spans: dict[Segment, range], tokens: list[_Token]) -> Iterator[Pointer]:
    def named(headers: Sequence[Segment]) -> list[Header]:
        return [(header.text, spans[header]) for header in headers]

    for segment, span in spans.items():
        if (cell := segment.cell) and not cell.missing:
            reference = CellRef(cell.table, cell.row, cell.column)
            yield Pointer(
                reference, cell.value, (cell.raw, span), named(segment.row), named(segment.column)
            )
        for number, figure in enumerate(segment.figures):
            if own := [position for position in span if tokens[position].figure == number]:
                beside = range(max(own[0] - _NEARBY, span.start), min(own[-1] + _NEARBY, span.stop))
                yield Pointer(
                    TextRef(segment.sentence.number, number + 1)
                    if segment.sentence
                    else literal(figure),
                    figure.value,
                    (figure.raw, own),
                    [(segment.text, span), (f"{figure.start} {segment.text}", beside)],
                )
