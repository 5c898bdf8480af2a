"""Everything that can be read from a question without a document or a model."""

from dataclasses import dataclass, field
from decimal import Decimal

from crossfoot.document.figures import find_figures
from crossfoot.document.model import Figure
from crossfoot.grammar.syntax import Number
from crossfoot.question.glossary import Glossary, Term, load_glossary
from crossfoot.question.periods import AskedPeriod, asked_periods
from crossfoot.question.words import Word, stems, words


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    words: tuple[Word, ...]
    stems: frozenset[str]
    """Of the content words."""
    figures: tuple[Figure, ...]
    """The amounts that the question itself supplies."""
    terms: tuple[Term, ...]
    synonym_stems: frozenset[str]
    """The stems that the synonyms of `terms` add to `stems`."""
    periods: tuple[AskedPeriod, ...]
    glossary: Glossary = field(repr=False, compare=False)

    @property
    def years(self) -> frozenset[int]:
        """The years that it names outright. `Timing` adds those that it implies."""
        return frozenset(period.when.year for period in self.periods if period.when.year)

    @property
    def subject(self) -> tuple[Word, ...]:
        """The content words outside its periods and amounts."""
        spans = [(each.start, each.end) for each in self.periods]
        spans += [(each.start, each.end) for each in self.figures]
        taken = {offset for span in spans for offset in range(*span)}
        return tuple(word for word in self.words if word.content and word.start not in taken)

    def said(self, part: Word | Term | AskedPeriod) -> str:
        """A part of the question as it was typed."""
        return self.text[part.start : part.end]


def literal(figure: Figure) -> Number:
    """A figure of the question, as a program writes it."""
    percent = figure.unit == "percent" and figure.scale in (None, 1)
    value = figure.value * (100 if percent else 1)
    return Number(f"{Decimal(value.numerator) / value.denominator:f}{'%' * percent}")


def analyse(text: str, glossary: Glossary | None = None) -> Question:
    text_words, own = words(text), stems(text)
    glossary = glossary or load_glossary()
    terms = glossary.find(text_words)
    periods = asked_periods(text)
    figures = tuple(
        figure
        for figure in find_figures(text)
        if not any(
            period.when.year and period.start <= figure.start < period.end for period in periods
        )
    )
    synonyms = frozenset().union(*(stems(phrase) for term in terms for phrase in term.synonyms))
    return Question(text, text_words, own, figures, terms, synonyms - own, periods, glossary)
