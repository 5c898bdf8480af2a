"""How far the place of a figure says what a subject's words say."""

from collections.abc import Iterator
from typing import NamedTuple

from crossfoot.document.model import Cell, Document, Sentence, Table
from crossfoot.document.periods import without_periods
from crossfoot.facts.model import Printing
from crossfoot.pipeline.lines import agreement
from crossfoot.question.frame import SURE, Frame, Subject
from crossfoot.question.glossary import Glossary
from crossfoot.question.words import resembles, stems, words

_MOST_PRINTINGS = 6
_OF_THE_WHOLE = stems("total consolidated")
"""A label has these where it names nothing narrower."""


class Fit(NamedTuple):
    concept: float
    """The probability that the words and the figure have one concept."""
    missing: tuple[str, ...]
    """The words of the subject's name that the place lacks."""
    lacking: float
    """Their share of those words."""
    strays: tuple[str, ...]
    """The words of its scope that the place lacks."""
    unasked: float
    """The share of the words in the figure's own labels that the question lacks."""
    unasked_column: bool
    """Whether its column has a name, such as "Budget", that the question lacks."""

    @property
    def doubt(self) -> float:
        """How much of the name neither the concept nor the words account for."""
        return self.lacking * (1 - self.concept)


def fit(
    document: Document, frame: Frame, subject: Subject, printing: Printing, *, near: bool = False
) -> Fit:
    """Any printing of the fact may have the words; `near`, only this one's own labels count."""
    glossary = frame.question.glossary
    own = frozenset().union(*map(stems, labels_of(printing)))
    known = own if near else own | words_around(document, printing)
    missing = lacking(subject.name, known, glossary)
    asked = frame.question.stems | frame.question.synonym_stems | _OF_THE_WHOLE
    asked = asked.union(stems(subject.text), *map(stems, glossary.synonyms(subject.name)))
    said = [stem for stem in own if stem.isalpha() and isinstance(printing.item, Cell)]
    line = document.facts.line(printing.item) if isinstance(printing.item, Cell) else None
    column = line.column_path[-1] if line and line.row_path and line.column_path else ""
    # A statement's line is no segment's for being repeated under a heading that names one.
    is_stated = (
        isinstance(printing.within, Table)
        and document.facts.kind(printing.within).kind.is_statement
    )
    scoped = words_around(document, printing, alone=True) if is_stated and subject.scope else known
    strays = [word for text in subject.scope for word in lacking(text, scoped, glossary)]
    concept = agreement(document, subject, printing)
    if concept <= SURE and "non" in map(str.lower, missing):
        strays.append("non")  # "Non-U.S." is no near miss for "U.S.".
    return Fit(
        concept,
        missing,
        len(missing) / max(len(stems(subject.name)), 1),
        tuple(strays),
        sum(not resembles(stem, asked) for stem in said) / max(len(said), 1),
        any(not resembles(stem, asked) for stem in stems(column) if stem.isalpha()),
    )


def lacking(text: str, known: frozenset[str], glossary: Glossary) -> tuple[str, ...]:
    """Its words that are not known as they are, by a synonym, or but for a slip of the pen."""
    found = words(text)
    met = [
        range(term.start, term.end)
        for term in glossary.find(found)
        if any((own := stems(other) - _OF_THE_WHOLE) and own <= known for other in term.synonyms)
    ]
    return tuple(
        text[word.start : word.end]
        for word in found
        if word.content and word.stem not in _OF_THE_WHOLE and not resembles(word.stem, known)
        if not any(word.start in span for span in met)
    )


def words_around(document: Document, printing: Printing, *, alone: bool = False) -> frozenset[str]:
    """The stems of all that stands over its fact: in the tables that print it, or in its own."""
    fact = document.facts.of(printing.item, printing.within)
    tables = [each for each in fact.printings if isinstance(each.item, Cell)][:_MOST_PRINTINGS]
    tables = [] if alone else tables
    texts = (text for each in (printing, *tables) for text in _around(each))
    return frozenset().union(*map(stems, (*fact.members, *labels_of(printing), *texts)))


def labels_of(printing: Printing) -> list[str]:
    """The innermost names of a cell, but for its period; or a figure's sentence."""
    item, within = printing.item, printing.within
    if not isinstance(item, Cell):
        return [within.text] if isinstance(within, Sentence) else []
    paths = (
        [without_periods(name).strip() for name in p] for p in (item.row_path, item.column_path)
    )
    return [name for path in paths for name in list(filter(stems, path))[-1:]]


def _around(printing: Printing) -> Iterator[str]:
    item, within = printing.item, printing.within
    yield from within.headings[-3:]
    if isinstance(within, Table) and isinstance(item, Cell):
        yield from (within.title, within.corner, within.lead, within.place.sheet or "")
        yield from (*item.row_path, *item.column_path)
        yield from (cell.raw for cell in within.survey.rows[item.row] if cell.value is None)
