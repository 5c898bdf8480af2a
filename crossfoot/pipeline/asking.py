"""`ask` and `answer`: the public calls that use a model."""

from collections.abc import Sequence
from functools import partial
from os import PathLike

from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.facts.build import tagged_by
from crossfoot.pipeline.decision import decide
from crossfoot.pipeline.deriving import as_derived
from crossfoot.pipeline.following import in_turn
from crossfoot.pipeline.hearer import Hearer
from crossfoot.pipeline.hearing import hear, hear_briefly
from crossfoot.pipeline.model import Model, load_model
from crossfoot.pipeline.result import Answer
from crossfoot.question.frame import Frame
from crossfoot.question.glossary import load_glossary
from crossfoot.readers.inputs import to_document

LONGEST_QUESTION = 2000
"""In characters."""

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
    after: Answer | None = None,
    min_confidence: float | None = None,
    model: Folder | None = None,
    glossary: Folder | None = None,
) -> Answer:
    """Answer a question about a document from `read`.

    Under `min_confidence`, by default the model's own threshold, the answer is "unsure"; 0 asks
    for the best guess whenever there is one. `model` is a folder that `crossfoot train` wrote,
    and `glossary` a file of further synonyms and formulas. With `after`, an earlier answer, the
    question may be a follow-up, and the answer's `question` is the whole of it as understood.
    """
    check_question(document, question, min_confidence)
    if not isinstance(after, Answer | None):
        raise CrossfootError(f"after takes an Answer, not {type(after).__name__}. Pass the last.")
    hearer, document = hearer_for(document, min_confidence, model, glossary)
    return in_turn(hearer, document, hearer.read(" ".join(question.split())), after)


def hearer_for(
    document: Document,
    min_confidence: float | None,
    model: Folder | None,
    glossary: Folder | None,
    *,
    in_full: bool = False,
) -> tuple[Hearer, Document]:
    """Also the document as the model's own tagger reads it. `in_full`, no hearing is brief."""
    loaded = load_model(model)
    if loaded.tagger and not document.reports:
        document = tagged_by(document, loaded.tagger)
    terms = load_glossary(glossary, loaded.glossary)
    hearer = Hearer(
        lambda text: loaded.for_question(text).read(text, terms),
        partial(_of_one_report, loaded, min_confidence, in_full),
        loaded.judge.threshold if min_confidence is None else min_confidence,
        loaded.judge.threshold,
        loaded.reader.asking,
    )
    return hearer, document


def _of_one_report(
    model: Model, least: float | None, in_full: bool, document: Document, frame: Frame
) -> Answer:
    model = model.for_question(frame.question.text)

    def look_up(own: Frame) -> Answer:
        return decide(hear(model, document, own), model.judge, None)

    first = None if in_full else model.first_judge
    if first and (brief := hear_briefly(model, document, frame)):
        answer = decide(brief, first, None)
        if answer.status == "answered":
            return answer if least is None else decide(brief, first, least)
    hearing = hear(model, document, frame)
    answer = decide(hearing, model.judge, least)
    if (answer.confidence or 0) >= model.judge.threshold:
        return answer
    derived = as_derived(hearing, look_up, model.judge.threshold if least is None else least)
    return max(filter(None, (answer, derived)), key=lambda each: each.confidence or 0)


def check_question(document: object, question: object, min_confidence: object) -> None:
    if not isinstance(document, Document):
        raise CrossfootError(
            f"ask takes a Document, not {type(document).__name__}. Use crossfoot.read(path) for a "
            "file, or crossfoot.answer for a table."
        )
    if not isinstance(question, str):
        raise CrossfootError(f"A question is text, not {type(question).__name__}.")
    if not any(map(str.isalnum, question)):
        raise CrossfootError('The question is empty. Ask one such as "revenue growth in 2024?".')
    if any("\ud800" <= character <= "\udfff" for character in question):
        raise CrossfootError(
            "The question has a byte that is not text in this terminal's encoding. Type it again, "
            "in UTF-8."
        )
    if len(question) > LONGEST_QUESTION:
        raise CrossfootError(
            f"The question has {len(question):,} characters; the limit is {LONGEST_QUESTION:,}. "
            "Pass background as text, and ask one thing at a time."
        )
    check_confidence(min_confidence)


def check_confidence(min_confidence: object) -> None:
    if min_confidence is not None and not (
        isinstance(min_confidence, int | float) and 0 <= min_confidence <= 1
    ):
        raise CrossfootError(f"min_confidence is {min_confidence!r}. Give a number from 0 to 1.")
