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
from crossfoot.facts.links import Pairs, equal_lines, named_alike, rounded_lines
from crossfoot.facts.model import UNKNOWN, Kind, Line, Meaning, TableKind
from crossfoot.facts.tagged import kinds_of, tagged_lines

if TYPE_CHECKING:
    from crossfoot.facts.tagger import Tagger


class Analysis:
    def __init__(self, document: Document, tagger: Tagger | None = None) -> None:
        """Without a `tagger`, the package's is used."""
        self.document = document
        self.given = tagger
        self.retagged: dict[Tagger, Document] = {}

    @property
    def tagger(self) -> Tagger | None:
        return self.given or _shipped()

    @cached_property
    def concepts(self) -> Concepts:
        return tagger.concepts if (tagger := self.tagger) else Concepts()

    @cached_property
    def lines(self) -> tuple[Line, ...]:
        return find_lines(self.document.tables)

    @cached_property
    def line_numbers(self) -> dict[Spot, int]:
        return {cell.spot: line.number for line in self.lines for cell in line.cells}

    @cached_property
    def _tagged(self) -> dict[int, Meaning]:
        return tagged_lines(self.document, self.lines)

    @cached_property
    def _tagged_kinds(self) -> dict[int, TableKind]:
        """Empty under a taxonomy whose statements are not recognised."""
        kinds = kinds_of(self.document) if self.document.tags else {}
        return kinds if any(kind.is_statement for kind in kinds.values()) else {}

    @cached_property
    def _guessed(self) -> tuple[list[Meaning], dict[int, Kind]]:
        unsaid = {line.table.number for line in self.lines if line.number not in self._tagged}
        if self.lines and (tagger := self.tagger):
            return tagger.tag_lines(self.lines, self._tagged_kinds.keys() - unsaid)
        return [UNKNOWN] * len(self.lines), {}

    @cached_property
    def kinds(self) -> dict[int, Kind]:
        """By table number."""
        kinds = dict(self._guessed[1])
        for number, guess in kinds.items() if self._tagged_kinds else ():
            # The statements are tagged, so what looks like one and is not must be a summary.
            if guess.kind.is_statement:
                kinds[number] = replace(guess, kind=TableKind.DISCUSSION)
        return kinds | {number: Kind(kind) for number, kind in self._tagged_kinds.items()}

    @cached_property
    def own_meanings(self) -> list[Meaning]:
        """Of each line by itself: from its tags, or else from the tagger."""
        return [self._tagged.get(number, guess) for number, guess in enumerate(self._guessed[0])]

    @cached_property
    def links(self) -> list[tuple[Line, Line, Pairs]]:
        """The lines that print one series in the same digits, with their equal cells."""
        meanings = self.own_meanings
        return [
            (line, other, pairs)
            for line, other, pairs, agree in equal_lines(self.lines)
            if self._alike(line, other, meanings[line.number], meanings[other.number], agree)
        ]

    @cached_property
    def all_links(self) -> list[tuple[Line, Line, Pairs]]:
        """Also those of which the first rounds the second to a larger unit."""
        rounded = (link for link in rounded_lines(self.lines) if link[0].number not in self._tagged)
        return [*self.links, *rounded]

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
        for line, other, _ in self.all_links:
            twins[line.number].append(other.number)
            twins[other.number].append(line.number)
        return twins

    @cached_property
    def meanings(self) -> list[Meaning]:
        """Of each line. An untagged one takes that of a tagged line with the same figures."""
        meanings = list(self.own_meanings)
        for line, other, pairs in self.all_links if self.document.tags else ():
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
        if not figures or not (tagger := self.tagger):
            return {}
        spots = (sentence.spot(figure) for sentence, figure in figures)
        return dict(zip(spots, tagger.tag_figures(figures), strict=True))

    def _is_tagged(self, sentence: Sentence, figure: Figure) -> bool:
        return sentence.spot(figure) in self.document.tags


def _shipped() -> Tagger | None:
    """Imported here, so that a document with no figures to tag never waits for numpy."""
    from crossfoot.facts.tagger import load_tagger

    return load_tagger()


def _turn(cell: Cell, other: Cell) -> int:
    return 1 if (cell.value or 0) * (other.value or 0) >= 0 else -1
