"""The figures that can stand for the terms of a formula.

A label proves that a line is the term; the models' look-up says which of several such lines, a
consolidated statement's or a segment's, is meant.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from crossfoot.document.model import Document, Period, Table
from crossfoot.grammar.syntax import CellRef, Reference, TextRef
from crossfoot.pipeline.lines import Line, lines
from crossfoot.question.analysis import Question
from crossfoot.question.glossary import label_keys, phrase_key
from crossfoot.question.words import stems, words

LookUp = Callable[[str], Sequence[tuple[Reference, float]]]
"""Gives the likeliest places for a look-up question, with their probabilities."""

EXACT, IN_PROSE, LOOSE = 0.98, 0.85, 0.6
"""How far a figure is trusted, by how its label or sentence names the term."""
_LIKELY = 0.3
"""Without an exact label, a figure needs this probability from the look-up."""
_UNRANKED = 0.002
_SEGMENT = 0.01
"""The odds on a label that its table repeats, section by section."""
_OWN_NAME = 8
"""The odds on "Operating income" where its near synonym "EBIT" is printed too."""


@dataclass(frozen=True, slots=True)
class Candidate:
    reference: Reference
    period: Period
    value: Fraction
    scale: Fraction | None
    weight: float
    trust: float
    line: Line | None = None

    @property
    def size(self) -> Fraction:
        return abs(self.value) * (self.scale or 1)


class TermFinder:
    def __init__(
        self, question: Question, document: Document, qualifiers: Sequence[str], look_up: LookUp
    ) -> None:
        self._question, self._document, self._look_up = question, document, look_up
        self._qualifiers = " ".join(qualifiers)
        self._found: dict[str, list[Candidate]] = {}

    def candidates(self, term: str) -> list[Candidate]:
        if term not in self._found:
            self._found[term] = self._find(term)
        return self._found[term]

    def _find(self, term: str) -> list[Candidate]:
        phrases = (term, *self._question.glossary.synonyms(term))
        index, qualifiers = lines(self._document), stems(self._qualifiers)
        exact = [each for each in index.named(phrases, qualifiers) if each.figures(qualifiers)]
        if qualifiers and not exact:
            return []
        # Lines that agree wherever they overlap leave the look-up nothing to decide.
        ranked = {} if exact and _agree(exact, qualifiers) else dict(self._ranked(term))
        if exact:
            odds = _odds(term, exact, qualifiers)
            return [
                each for line in exact for each in self._of_line(line, ranked, odds[line], EXACT)
            ]
        likely = [place for place, probability in ranked.items() if probability >= _LIKELY]
        rows = [index.row_of(at.table, at.row) for at in likely if isinstance(at, CellRef)]
        loose = [row for row in dict.fromkeys(rows) if row and self._nearly_names(row, phrases)]
        found = [each for line in loose for each in self._of_line(line, ranked, 1, LOOSE)]
        sentences = {at.sentence for at in likely if isinstance(at, TextRef)}
        return found + [each for n in sorted(sentences) for each in self._in_prose(n, phrases)]

    def _ranked(self, term: str) -> Sequence[tuple[Reference, float]]:
        dated = (each for each in self._question.periods if each.when.year)
        period = next((f", {self._question.said(each)}" for each in dated), "")
        return self._look_up(f"{self._qualifiers} {term}{period}".strip())

    def _of_line(
        self, line: Line, ranked: dict[Reference, float], odds: float, trust: float
    ) -> Iterator[Candidate]:
        places = (CellRef(cell.table, cell.row, cell.column) for cell in line.cells)
        weight = odds * (_UNRANKED + sum(ranked.get(place, 0) for place in places))
        for cell in line.figures(stems(self._qualifiers)):
            if cell.period and cell.value is not None and cell.unit != "percent":
                place = CellRef(cell.table, cell.row, cell.column)
                yield Candidate(place, cell.period, cell.value, cell.scale, weight, trust, line)

    def _nearly_names(self, line: Line, phrases: Sequence[str]) -> bool:
        """As "Net income attributable to Acme" does, but not "Deferred revenue" or "Other debt"."""
        label = phrase_key(line.path[-1]) if line.path else ()
        label = label[1:] if label[:1] == ("total",) else label
        starts = any(
            key[:1] == label[:1] and set(key) <= set(label) for key in map(phrase_key, phrases)
        )
        return starts and not self._question.glossary.synonyms(line.path[-1])

    def _in_prose(self, number: int, phrases: Sequence[str]) -> Iterator[Candidate]:
        """The figures of a sentence that is about the term alone, and gives one for each period."""
        sentence, keys = self._document.sentences[number - 1], set(map(phrase_key, phrases))
        terms = self._question.glossary.find(words(sentence.text))
        named = {phrase_key(sentence.text[term.start : term.end]) for term in terms}
        amounts = [
            (n, each) for n, each in enumerate(sentence.figures, 1) if each.unit != "percent"
        ]
        periods = {figure.period for _, figure in amounts}
        if named & keys and len(periods) == len(amounts):
            for position, figure in amounts:
                if figure.period:
                    trust = IN_PROSE if named <= keys else LOOSE
                    yield Candidate(
                        TextRef(number, position),
                        figure.period,
                        figure.value,
                        figure.scale,
                        1,
                        trust,
                    )


def _odds(term: str, found: Sequence[Line], qualifiers: frozenset[str]) -> dict[Line, float]:
    """What the labels alone say for each of the lines that print a term."""
    sections: dict[tuple[Table, str], list[frozenset[str]]] = defaultdict(list)
    for line in found:
        sections[line.table, line.path[-1]].append(line.sections)
    shared = {key: frozenset.intersection(*each) for key, each in sections.items()}
    return {
        line: (_OWN_NAME if phrase_key(term) in label_keys(line.path[-1]) else 1)
        * (_SEGMENT if line.sections - shared[line.table, line.path[-1]] - qualifiers else 1)
        for line in found
    }


def _agree(found: Sequence[Line], qualifiers: frozenset[str]) -> bool:
    amounts = {
        (cell.period, abs(cell.value or 0))
        for line in found
        for cell in line.figures(qualifiers)
        if cell.unit != "percent"
    }
    return len(amounts) == len({period for period, _ in amounts})
