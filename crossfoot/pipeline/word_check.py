"""Whether the figures that a program used are about what the question asks about."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from crossfoot.document.model import Cell, Document, Sentence, Table
from crossfoot.document.periods import without_periods
from crossfoot.document.survey import survey
from crossfoot.executor.trace import Source, Trace
from crossfoot.pipeline.company import company_stems
from crossfoot.pipeline.contents import contents, resembles
from crossfoot.question.analysis import Question
from crossfoot.question.glossary import Term
from crossfoot.question.intent import ASKING
from crossfoot.question.words import Word, stems, words


@dataclass(frozen=True, slots=True)
class Wording:
    asked: int
    """How many words say what the question is about."""
    uncovered: tuple[str, ...]
    """Those that the headers, titles and sentences of the figures used do not have."""
    absent: tuple[str, ...]
    """Those that the document has nowhere."""
    lost_terms: tuple[str, ...]
    """The glossary's line items that the question names, and the figures used are not."""
    unasked: tuple[str, ...]
    """The labels of the cells used that have words which the question does not."""
    unasked_share: float
    """The share of such words in those labels."""


def wording(question: Question, document: Document, trace: Trace) -> Wording:
    held = contents(document)
    near = frozenset().union(*(stems(text) for each in trace.sources for text in _context(each)))
    own_name = company_stems(question, document)
    subject = [w for w in question.subject if w.stem not in ASKING and not w.stem[0].isdigit()]
    subject = list({word.stem: word for word in subject}.values())
    near_list = sorted(near)
    uncovered = [
        word
        for word in _lacking(question, subject, near)
        if word.stem not in own_name and not resembles(word.stem, near_list)
    ]
    absent = [w for w in _lacking(question, uncovered, held.stems) if not held.resembles(w.stem)]
    lost = [term for term in question.terms if any(_inside(word, term) for word in uncovered)]
    return Wording(
        len(subject),
        tuple(map(question.said, uncovered)),
        tuple(map(question.said, absent)),
        tuple(map(question.said, lost)),
        *_unasked(question, trace),
    )


def _lacking(question: Question, subject: list[Word], known: frozenset[str]) -> list[Word]:
    """The words that `known` has neither as they are, nor by a synonym or a formula's terms."""

    def has(phrase: str) -> bool:
        return stems(phrase) - ASKING <= known and bool(stems(phrase) & known)

    met = [term for term in question.terms if _is_met(question, term, has)]
    return [
        word
        for word in subject
        if word.stem not in known and not any(_inside(word, term) for term in met)
    ]


def _is_met(question: Question, term: Term, has: Callable[[str], bool]) -> bool:
    recipes = term.formula.recipes if term.formula else ()
    return any(map(has, term.synonyms)) or any(
        all(any(map(has, (name, *question.glossary.synonyms(name)))) for name in recipe.terms)
        for recipe in recipes
    )


def _unasked(question: Question, trace: Trace) -> tuple[tuple[str, ...], float]:
    allowed = set(question.stems | question.synonym_stems | ASKING)
    for term in question.terms:
        for recipe in term.formula.recipes if term.formula else ():
            for name in recipe.terms:
                allowed.update(stems(name), *map(stems, question.glossary.synonyms(name)))
    asked = sorted(question.stems)
    cells = [source.item for source in trace.sources if isinstance(source.item, Cell)]
    labels = [
        {without_periods(name).strip() for name in (*cell.row_path[-1:], *cell.column_path[-1:])}
        for cell in cells
    ]
    if labels and trace.steps[-1].operation in (
        "argmax",
        "argmin",
        "labels",
        "count",
        "max",
        "min",
    ):
        # The question cannot name the rivals from which it wants one picked.
        labels = [set.intersection(*labels)]
    own = {
        label: [w.stem for w in words(label) if w.content and w.stem.isalpha()]
        for each in labels
        for label in each
    }
    extra = {
        label: sum(stem not in allowed and not resembles(stem, asked) for stem in found)
        for label, found in sorted(own.items())
    }
    share = sum(extra.values()) / max(sum(map(len, own.values())), 1)
    return tuple(label for label, count in extra.items() if count), share


def _inside(word: Word, term: Term) -> bool:
    return term.start <= word.start < term.end


def _context(source: Source) -> Iterator[str]:
    within, item = source.within, source.item
    yield from within.headings
    if isinstance(within, Sentence):
        yield within.text
    elif isinstance(within, Table) and isinstance(item, Cell):
        yield from (within.title, within.corner, within.lead, *item.row_path, *item.column_path)
        yield from (cell.raw for cell in survey(within).rows[item.row] if cell.value is None)
