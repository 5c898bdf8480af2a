"""What is worked out from a report's words and digits, and holds whatever its scales and periods.

It is kept by position, so that it outlives the passes that settle those.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from crossfoot.document.model import Cell, Document, Figure, Sentence, Spot
from crossfoot.facts.concepts import Concepts
from crossfoot.facts.features import figures_in
from crossfoot.facts.lines import find_lines
from crossfoot.facts.links import Pairs, equal_lines, named_alike
from crossfoot.facts.model import UNKNOWN, Kind, Line, Meaning, TableKind
from crossfoot.facts.tagged import kinds_of, meaning_of

if TYPE_CHECKING:
    from crossfoot.facts.tagger import Tagger


class Analysis:
    def __init__(self, document: Document, tagger: Tagger | None = None) -> None:
        """Without a `tagger`, the package's is used."""
        self.document = document
        self._given = tagger

    @property
    def _tagger(self) -> Tagger | None:
        from crossfoot.facts.tagger import load_tagger

        return self._given or load_tagger()

    @property
    def concepts(self) -> Concepts:
        return tagger.concepts if (tagger := self._tagger) else Concepts()

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return find_lines(self.document.tables)

    @cached_property
    def line_numbers(self) -> dict[Spot, int]:
        return {cell.spot: line.number for line in self.lines for cell in line.cells}

    @cached_property
    def _guessed(self) -> tuple[list[Meaning], dict[int, Kind]]:
        if self.lines and (tagger := self._tagger):
            return tagger.tag_lines(self.lines)
        return [UNKNOWN] * len(self.lines), {}

    @cached_property
    def kinds(self) -> dict[int, Kind]:
        """By table number."""
        kinds = dict(self._guessed[1])
        if self.document.tags:
            known = kinds_of(self.document)
            if any(kind.is_statement for kind in known.values()):
                # The statements are tagged, so what looks like one and is not must be a summary.
                summary = TableKind.DISCUSSION
                kinds |= {
                    n: replace(k, kind=summary) for n, k in kinds.items() if k.kind.is_statement
                }
                kinds |= {number: Kind(kind) for number, kind in known.items()}
        return kinds

    @cached_property
    def own_meanings(self) -> list[Meaning]:
        """Of each line by itself: from its tags, or else from the tagger."""
        tags, meanings = self.document.tags, list(self._guessed[0])
        for line in self.lines if tags else ():
            if cells := [cell for cell in line.cells if cell.spot in tags]:
                cell = next((cell for cell in cells if cell.value), cells[0])
                meanings[line.number] = meaning_of(cell, tags[cell.spot])
        return meanings

    @cached_property
    def links(self) -> list[tuple[Line, Line, Pairs]]:
        """The lines that print one series, with their equal cells."""
        meanings = self.own_meanings
        return [
            (line, other, pairs)
            for line, other, pairs, agree in equal_lines(self.lines)
            if self._alike(line, other, meanings[line.number], meanings[other.number], agree)
        ]

    def _alike(self, line: Line, other: Line, one: Meaning, two: Meaning, agree: bool) -> bool:
        if one.tagged and two.tagged:
            return one.dimensions == two.dimensions and bool(one.concepts.keys() & two.concepts)
        if self.same_concept(one, two):
            return agree or abs(one.company_wide - two.company_wide) < 0.5
        distinct = min(one.probability, two.probability) > 0.8
        return agree and not distinct and named_alike(line, other)

    def same_concept(self, one: Meaning, two: Meaning) -> bool:
        if one.concept is None or two.concept is None:
            return False
        return one.concept == two.concept or (
            max(
                self.concepts.chance(one.concepts, two.concept),
                self.concepts.chance(two.concepts, one.concept),
            )
            > 0.5
        )

    @cached_property
    def twins(self) -> dict[int, list[int]]:
        twins = defaultdict(list)
        for line, other, _ in self.links:
            twins[line.number].append(other.number)
            twins[other.number].append(line.number)
        return twins

    @cached_property
    def meanings(self) -> list[Meaning]:
        """Of each line. An untagged one takes that of a tagged line with the same figures."""
        meanings = list(self.own_meanings)
        for line, other, pairs in self.links if self.document.tags else ():
            for (taker, giver), cells in (
                ((line, other), pairs[0]),
                ((other, line), pairs[0][::-1]),
            ):
                known = self.own_meanings[giver.number]
                held = meanings[taker.number]
                better = not held.tagged or known.company_wide > held.company_wide
                if known.tagged and better and not self.own_meanings[taker.number].tagged:
                    meanings[taker.number] = replace(known, sign=known.sign * _turn(*cells))
        return meanings

    @cached_property
    def figure_meanings(self) -> dict[Spot, Meaning]:
        figures = [pair for pair in figures_in(self.document) if not self._is_tagged(*pair)]
        if not figures or not (tagger := self._tagger):
            return {}
        spots = (sentence.spot(figure) for sentence, figure in figures)
        return dict(zip(spots, tagger.tag_figures(figures), strict=True))

    def _is_tagged(self, sentence: Sentence, figure: Figure) -> bool:
        return sentence.spot(figure) in self.document.tags


def _turn(cell: Cell, other: Cell) -> int:
    return 1 if (cell.value or 0) * (other.value or 0) >= 0 else -1
