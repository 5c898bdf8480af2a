"""Whether a document prints a formula's value itself. Its own definition then goes before ours."""

from collections.abc import Iterator, Sequence

from crossfoot.document.model import Document, Period
from crossfoot.pipeline.contents import contents
from crossfoot.pipeline.formula_periods import asked_of
from crossfoot.pipeline.lines import lines
from crossfoot.question.analysis import Question
from crossfoot.question.glossary import label_keys, phrase_key
from crossfoot.question.request import Request
from crossfoot.question.words import stems, words


def is_printed(request: Request, question: Question, document: Document) -> bool:
    formula = request.formula
    names = (formula.name, *formula.also)
    if not formula.recipes[0].divides:
        names += request.term.synonyms
    found = (
        *_in_tables(request, names, question, document),
        *_in_sentences(request, names, question, document),
    )
    periods = {period for period in found if period}
    return bool(asked_of(request.want, question, periods, contents(document).calendar))


def _in_tables(
    request: Request, names: Sequence[str], question: Question, document: Document
) -> Iterator[Period | None]:
    qualifiers = stems(" ".join(request.qualifiers))
    for line in lines(document).named(names, qualifiers):
        # Some statements call gross profit "gross margin". That amount answers a question in
        # the same words, but not one for the percentage.
        label = line.path[-1]
        may_be_amount = set(question.glossary.synonyms(label)) - set(names)
        as_asked = phrase_key(question.said(request.term)) in label_keys(label)
        for cell in line.figures(qualifiers):
            if not may_be_amount or cell.unit == "percent" or (as_asked and not request.as_percent):
                yield cell.period


def _in_sentences(
    request: Request, names: Sequence[str], question: Question, document: Document
) -> Iterator[Period | None]:
    keys = set(map(phrase_key, names))
    wanted = [stems(" ".join((name, *request.qualifiers))) for name in names]
    is_ratio = request.formula.recipes[0].divides
    for sentence in document.sentences:
        if sentence.figures and any(name <= stems(sentence.text) for name in wanted):
            terms = question.glossary.find(words(sentence.text))
            if keys & {phrase_key(sentence.text[term.start : term.end]) for term in terms}:
                yield from (
                    f.period for f in sentence.figures if is_ratio == (f.scale in (None, 1))
                )
