"""What the facts say of a candidate, set against what the frame asks: signals for the scorer."""

import math
from collections.abc import Iterable

import numpy as np

from crossfoot.document.model import Cell, Document, Sentence
from crossfoot.facts.model import Meaning, TableKind
from crossfoot.modeling.graph import Floats
from crossfoot.question.frame import Frame
from crossfoot.question.overlap import Matcher
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Manner
from crossfoot.question.words import stems

_KINDS = list(TableKind)
_ASKED, _OWN, _PLACED = 7, 6, 11
MEANINGS = _ASKED + _OWN + _PLACED + len(_KINDS)


class Meanings:
    def __init__(self, document: Document, frame: Frame, matcher: Matcher) -> None:
        self._document, self._facts, self._frame = document, document.facts, frame
        self._matcher = matcher
        self._scope = stems(" ".join(frame.texts(Role.SCOPE, Role.MEMBER, Role.BASE_MEMBER)))
        self._name = stems(" ".join(frame.texts(Role.MEASURE, Role.BASE, Role.TESTED)))
        self._noun = stems(" ".join(frame.texts(Role.NOUN)))
        self._best = {
            line: chance * asked
            for concept, asked in frame.concepts.items()
            for line, chance in self._facts.lines_for(concept)[:1]
        }
        self._asked = (
            max(frame.concepts.values(), default=0.0),
            max(self._best.values(), default=0.0),
            bool(self._scope),
            bool(frame.statements),
            frame.task.across is Across.MEMBERS,
            frame.task.manner is Manner.COUNTED,
            frame.is_look_up,
        )

    def of(self, items: Iterable[Cell | Sentence]) -> Floats:
        """(items, MEANINGS). They are the same for all the cells of a line."""
        numbers: dict[object, int] = {}
        rows: list[tuple[float, ...]] = []
        chosen = []
        for item in items:
            key = (self._facts.line(item) if isinstance(item, Cell) else None) or item
            if key not in numbers:
                numbers[key] = len(rows)
                rows.append(
                    self._of_cell(item) if isinstance(item, Cell) else self._of_sentence(item)
                )
            chosen.append(numbers[key])
        return np.array(rows, np.float32)[chosen]

    def _of_sentence(self, sentence: Sentence) -> tuple[float, ...]:
        facts = self._facts
        own, figure = max(
            ((self._own(facts.meaning(f, sentence)), f) for f in sentence.figures),
            key=lambda each: each[0],
        )
        printings = facts.of(figure, sentence).printings
        covered = self._matcher(sentence.text).covered
        placed = (
            *(0.0, printings[0].item is figure, math.log(len(printings)), 0.0),
            *(_share(self._scope, covered),) * 2,
            *(_share(self._name, covered),) * 2,
            *(0.0, 0.0, (figure.unit or "").isupper()),
        )
        return (*self._asked, *own, *placed, *(0.0 for _ in _KINDS))

    def _of_cell(self, cell: Cell) -> tuple[float, ...]:
        facts, table, matcher = self._facts, self._document.tables[cell.table - 1], self._matcher
        kind, line = facts.kind(table), facts.line(cell)
        fact = facts.of(cell) if cell.value is not None else None
        near = frozenset().union(*(matcher(n).covered for n in (*cell.row_path, *cell.column_path)))
        around = (table.title, table.corner, table.lead, *table.headings[-2:])
        far = near.union(*(matcher(n).covered for n in (*around, *(fact.members if fact else ()))))
        placed = (
            self._best.get(fact.line, 0.0) if fact and fact.line else 0.0,
            bool(fact and fact.printings[0].item is cell),
            math.log(len(fact.printings)) if fact else 0.0,
            kind.kind in self._frame.statements,
            _share(self._scope, near),
            _share(self._scope, far),
            _share(self._name, near),
            _share(self._name, far),
            _share(self._noun, far),
            math.log(len(line.cells)) if line else 0.0,
            (cell.unit or "").isupper(),
        )
        kinds = (kind.probability * (kind.kind is each) for each in _KINDS)
        return (*self._asked, *self._own(facts.meaning(cell)), *placed, *kinds)

    def _own(self, meaning: Meaning) -> tuple[float, ...]:
        asked = self._frame.concepts.items()
        return (
            max((p * self._facts.chance(meaning, concept) for concept, p in asked), default=0.0),
            max(
                (p * meaning.concepts.get(self._facts.meant(concept), 0.0) for concept, p in asked),
                default=0.0,
            ),
            meaning.probability,
            2 * meaning.company_wide - 1,
            2 * meaning.balance - 1,
            meaning.tagged,
        )


def _share(wanted: frozenset[str], covered: frozenset[str]) -> float:
    return len(wanted & covered) / len(wanted) if wanted else 0.0
