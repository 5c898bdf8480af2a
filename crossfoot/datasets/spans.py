"""Programs for answers that a set gives as text: a figure, a text cell, or headers."""

import re
from collections.abc import Iterable, Iterator, Sequence

from crossfoot.datasets import headers
from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import Example, UnusableError
from crossfoot.datasets.headers import Clues
from crossfoot.datasets.places import NO_EVIDENCE, Evidence, has_percent_sign
from crossfoot.datasets.targets import kind_of, target
from crossfoot.document.figures import find_figures, parse_figure
from crossfoot.document.model import Cell, Document, Figure
from crossfoot.errors import CrossfootError
from crossfoot.executor.interpreter import run
from crossfoot.executor.terms import Literal, Node, node, program_of, reference
from crossfoot.executor.trace import Source

_YEAR = re.compile(r"(?:19|20)\d\d")
_COUNTS_OR_DERIVES = re.compile(
    r"\bhow (?:many|long)\b.*\b(?:exceed|greater|keep|show|less|more|above|below)|"
    r"\b(?:increasing|growth|growing) rate|\bsum of\b",
    re.IGNORECASE,
)
_WORDS_AROUND_A_FIGURE = 3


def span_example(
    identifier: str,
    document: Document,
    question: str,
    spans: Sequence[str],
    evidence: Evidence = NO_EVIDENCE,
    compared: Sequence[Cell] = (),
) -> Example:
    """`compared` are the cells that gold says were compared, if it says."""
    figures = [figure for span in spans if (figure := figure_of(span))]
    if len(figures) == len(spans) > 1:
        return bind(
            identifier, document, question, node("set", *map(literal_of, figures)), evidence
        )
    if len(figures) == len(spans) == 1:
        if _COUNTS_OR_DERIVES.search(question):
            raise UnusableError("a computed answer without a program")
        return bind(identifier, document, question, literal_of(figures[0]), evidence)
    return label_example(
        identifier, document, question, spans, _readings(document, question, spans, compared)
    )


def label_example(
    identifier: str,
    document: Document,
    question: str,
    answers: Sequence[str],
    readings: Iterable[Node],
) -> Example:
    """The first of the readings that executes to the answers."""
    reason = "the answer is prose, or no header of the table"
    for term in readings:
        reason = "no program was found that gives the label"
        if _gives(term, document, answers):
            return Example(
                identifier, document, question, target(term, document), {}, kind_of(term)
            )
    raise UnusableError(reason)


def figure_of(span: str) -> Figure | None:
    """The figure that a span is, but for a word or two: "about $4.1 million"."""
    span = span.strip().rstrip(".")
    if _YEAR.fullmatch(span):
        return None
    if figure := parse_figure(span):
        return figure
    figures = find_figures(span)
    if len(figures) == 1 and not _YEAR.search(span):
        around = span[: figures[0].start] + span[figures[0].end :]
        return figures[0] if len(around.split()) < _WORDS_AROUND_A_FIGURE else None
    return None


def literal_of(figure: Figure) -> Literal:
    return Literal(figure.value, percent=has_percent_sign(figure))


def text_lookups(document: Document, answer: str) -> Iterator[Node]:
    """Only where one cell has the text, since nothing here would choose among several."""
    name = headers.plain_name(answer)
    cells = [
        cell
        for table in document.tables
        for cell in table.cells
        if cell.value is None and not cell.missing and headers.plain_name(cell.raw) == name
    ]
    if len(cells) == 1:
        yield node("lookup", reference(cells[0]))


def _readings(
    document: Document, question: str, spans: Sequence[str], compared: Sequence[Cell]
) -> Iterator[Node]:
    clues = Clues(question)
    operation = headers.direction(question)
    is_filter = re.search(r"\bthan\b\D{0,6}\d|\bexceed", question) is not None
    if len(spans) == 1 and operation and not is_filter:
        if len(compared) > 1:
            yield from headers.comparisons(operation, compared)
        yield from headers.extremes(document, spans[0], operation, clues)
        return
    if len(spans) == 1:
        yield from text_lookups(document, spans[0])
    if len(spans) > 1 or is_filter:
        for cells in headers.lines(document, spans, clues):
            cells.sort(key=lambda cell: (cell.row, cell.column))
            yield node("labels", *map(reference, cells))


def _gives(term: Node, document: Document, answers: Sequence[str]) -> bool:
    try:
        by_period = all(map(_YEAR.search, answers))
        (step,) = run(program_of(term), document, by_period=by_period).steps
    except CrossfootError:
        return False
    labels = list(map(str, step.value if isinstance(step.value, tuple) else (step.value,)))
    if step.operation == "lookup":
        return headers.names(labels[0], answers[0])
    cells = [step.operands[position].source for position in step.picked]
    return len(labels) == len(answers) and all(
        any(_is_named(label, cell, answer) for label, cell in zip(labels, cells, strict=True))
        for answer in answers
    )


def _is_named(label: str, source: Source | None, answer: str) -> bool:
    """A label may join several headers, but "non-immigrants" does not hold "immigrants"."""
    if source is None or not isinstance(source.item, Cell):
        return False
    path = (*source.item.row_path, *source.item.column_path)
    in_label = f" {headers.plain_name(answer)} " in f" {headers.plain_name(label)} "
    return in_label and any(headers.names(header, answer) for header in path)
