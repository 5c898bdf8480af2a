"""`ask` and `answer`: the best guess, or the reason for giving none."""

from collections.abc import Sequence
from os import PathLike
from textwrap import shorten

from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.pipeline.checks import missing, wants_prose
from crossfoot.pipeline.confidence import Calibration
from crossfoot.pipeline.guesses import Guesses, guess
from crossfoot.pipeline.model import load_model
from crossfoot.pipeline.result import Alternative, Answer
from crossfoot.question.analysis import Question, analyse
from crossfoot.question.glossary import load_glossary
from crossfoot.readers.inputs import to_document
from crossfoot.retriever.ranking import index_of

LONGEST_QUESTION = 600
"""In characters."""
DECLINING = 0.5
RULED_OUT = 0.1
"""What is left of the confidence in a guess that a rule says the document cannot support."""

Folder = str | PathLike[str]


def answer(
    table: object,
    text: str | Sequence[str] | None,
    question: str,
    *,
    min_confidence: float | None = None,
    model: Folder | None = None,
    glossary: Folder | None = None,
) -> Answer:
    """Answer a question about a table and its text. The options are those of `ask`.

    `table` is a list of rows, a DataFrame, an HTML, Markdown or CSV string, a `Path`, a list of
    such tables, or None.
    """
    document = to_document(table, text)
    return ask(document, question, min_confidence=min_confidence, model=model, glossary=glossary)


def ask(
    document: Document,
    question: str,
    *,
    min_confidence: float | None = None,
    model: Folder | None = None,
    glossary: Folder | None = None,
) -> Answer:
    """Answer a question about a document from `read`.

    Under `min_confidence`, by default the model's own threshold, the answer is "unsure"; 0 asks
    for the best guess whenever there is one. `model` is a folder that `crossfoot train` wrote,
    and `glossary` a file of further synonyms and formulas.
    """
    _check(document, question, min_confidence)
    asked = analyse(" ".join(question.split()), load_glossary(glossary))
    loaded = load_model(model)
    if wants_prose(asked):
        return Answer.not_found(_prose_reason(document, asked), document, question=question)
    lacking = missing(asked, document)
    if lacking and min_confidence != 0:
        return Answer.not_found(lacking, document, question=question)
    guesses = guess(loaded, document, asked)
    threshold = loaded.calibration.threshold if min_confidence is None else min_confidence
    return _decided(guesses, lacking, loaded.calibration, threshold, document, question)


def _decided(
    guesses: Guesses,
    lacking: str | None,
    calibration: Calibration,
    threshold: float,
    document: Document,
    question: str,
) -> Answer:
    evidence = guesses.evidence
    if not guesses.ranked:
        reason = "The document has no figures that bear on this question."
        return Answer.not_found(reason, document, question=question, evidence=evidence)
    readings: list[Alternative] = []
    ceiling = 1.0
    for each in guesses.ranked:  # each is at most as likely as the one before, and as what is left
        own = calibration.confidence(each.signals) * (RULED_OUT if lacking else 1)
        readings.append(Alternative(each.trace, confidence := min(own, ceiling)))
        ceiling = max(min(confidence, ceiling - confidence), 0.0)
    best, confidence = guesses.ranked[0], readings[0].confidence or 0.0

    absence = lacking or best.review.conflict
    doubtful = confidence < threshold and best.review.wording.absent
    if not absence and (guesses.declining > DECLINING or doubtful):
        absence = best.review.doubt or "The nearest figures are not the ones asked for."
    if absence and threshold > 0:
        return Answer.not_found(
            absence, document, alternatives=readings, question=question, evidence=evidence
        )
    others, notes = readings[1:], (*best.notes, *filter(None, [absence]))
    if confidence >= threshold:
        return Answer.answered(
            best.trace,
            confidence,
            alternatives=others,
            question=question,
            notes=notes,
            evidence=evidence,
        )
    reason = f"The best reading has confidence {confidence:.2f}, under {threshold:.2f}."
    return Answer.unsure(
        best.trace,
        confidence,
        f"{reason} {best.review.doubt or ''}".strip(),
        alternatives=others,
        question=question,
        notes=notes,
        evidence=evidence,
    )


def _prose_reason(document: Document, question: Question) -> str:
    reason = "The question asks for an explanation, not a figure."
    if sentence := index_of(document).closest_sentence(question):
        return (
            f'{reason} The closest sentence is S{sentence.number}: "{shorten(sentence.text, 500)}"'
        )
    return reason


def _check(document: object, question: object, min_confidence: object) -> None:
    if not isinstance(document, Document):
        raise CrossfootError(
            f"ask takes a Document, not {type(document).__name__}. Use crossfoot.read(path) for a "
            "file, or crossfoot.answer for a table."
        )
    if not isinstance(question, str):
        raise CrossfootError(f"A question is text, not {type(question).__name__}.")
    if not any(map(str.isalnum, question)):
        raise CrossfootError('The question is empty. Ask one such as "revenue growth in 2024?".')
    if len(question) > LONGEST_QUESTION:
        raise CrossfootError(
            f"The question has {len(question):,} characters, and the limit is {LONGEST_QUESTION}. "
            "Pass background as text, and ask one thing at a time."
        )
    if min_confidence is not None and not (
        isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1
    ):
        raise CrossfootError(f"min_confidence is {min_confidence!r}. Give a number from 0 to 1.")
