"""Each example's frame and candidates, worked out once for all the stages and epochs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from crossfoot.datasets.example import Example
from crossfoot.document.model import Cell, Document, Sentence
from crossfoot.grammar.syntax import CellRef, Reference
from crossfoot.pipeline.company import for_report
from crossfoot.question.frame import Frame
from crossfoot.question.glossary import Glossary
from crossfoot.question.reading import Reader
from crossfoot.retriever.candidates import Candidates, candidates
from crossfoot.retriever.ranking import index_of
from crossfoot.retriever.vectors import Vectors

Marked = tuple[Candidates, list[list[int]]]
"""Candidates, and for each figure wanted, the positions of those that print it."""


class Prepared:
    def __init__(self, reader: Reader, vectors: Vectors, glossary: Glossary) -> None:
        self._reader, self._vectors, self._glossary = reader, vectors, glossary
        self._frames: dict[int, Frame] = {}
        self._parts: dict[int, list[Frame]] = {}
        self._candidates: dict[int, Candidates | None] = {}

    def frame(self, example: Example) -> Frame:
        """As the network reads it, mistakes and all, since that is what serving gives."""
        if id(example) not in self._frames:
            frame = self._reader.read(" ".join(example.question.split()), self._glossary)
            self._frames[id(example)] = for_report(frame, example.document)
        return self._frames[id(example)]

    def candidates(self, example: Example) -> Candidates | None:
        return self._for(example.document, self.frame(example))

    def marked(self, example: Example) -> Iterator[Marked]:
        """The question if it has an answer, and each of its look-ups, answered or not."""
        document = example.document
        looked_up = zip(self._look_ups(example), example.look_ups, strict=True)
        asked = [(frame, _items(document, each.figures)) for frame, each in looked_up]
        if example.program:
            asked.append((self.frame(example), list(operands_of(example))))
        for frame, wanted in asked:
            if found := self._for(document, frame):
                numbers = {id(item): number for number, item in enumerate(found.items)}
                places = [[numbers[id(i)] for i in own if id(i) in numbers] for own in wanted]
                if any(places) or not wanted:
                    yield found, [each for each in places if each]

    def _look_ups(self, example: Example) -> list[Frame]:
        """With the senses that the network gives their words, right or wrong."""
        if id(example) not in self._parts:
            senses = {span.text.lower(): span.senses for span in self.frame(example).spans}
            self._parts[id(example)] = [
                replace(
                    each.frame,
                    spans=tuple(
                        replace(span, senses=senses.get(span.text.lower(), span.senses))
                        for span in each.frame.spans
                    ),
                )
                for each in example.look_ups
            ]
        return self._parts[id(example)]

    def _for(self, document: Document, frame: Frame) -> Candidates | None:
        if id(frame) not in self._candidates:
            shortlist, found = index_of(document).shortlist(frame, document.facts), None
            if shortlist.rows or shortlist.sentences:
                found = candidates(document, shortlist, frame, self._vectors)
                found = replace(found, signals=found.signals.astype(np.float16))
            self._candidates[id(frame)] = found
        return self._candidates[id(frame)]


def operands_of(example: Example) -> Iterator[list[Cell | Sentence]]:
    """For each place that the program uses, it and its twins."""
    steps = example.program.steps if example.program else ()
    operands = dict.fromkeys(operand for step in steps for operand in step.operands)
    places = (operand for operand in operands if isinstance(operand, Reference))
    yield from _items(example.document, ((p, *example.twins.get(p, ())) for p in places))


def _items(
    document: Document, figures: Iterable[Sequence[Reference]]
) -> list[list[Cell | Sentence]]:
    def item(place: Reference) -> Cell | Sentence | None:
        if isinstance(place, CellRef):
            return document.tables[place.table - 1].at(place.row, place.column)
        return document.sentences[place.sentence - 1]

    return [[found for found in map(item, places) if found] for places in figures]
