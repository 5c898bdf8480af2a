"""The rows and sentences that bear on a question, for a prompt that cannot hold the report."""

from collections import defaultdict
from itertools import zip_longest
from os import PathLike

from crossfoot.document.model import Cell, Document, Sentence
from crossfoot.executor.terms import referent
from crossfoot.explain.excerpt import Excerpt
from crossfoot.grammar.syntax import CellRef, TextRef
from crossfoot.pipeline.asking import check_question
from crossfoot.pipeline.company import for_report
from crossfoot.pipeline.model import Model, load_model
from crossfoot.pipeline.proposals import propose
from crossfoot.pipeline.routing import views
from crossfoot.question.frame import Frame
from crossfoot.question.glossary import load_glossary

MOST_ROWS = 16
MOST_COLUMNS = 12
MOST_SENTENCES = 5
_MOST_PROPOSALS = 4


def about(
    document: Document,
    question: str,
    *,
    model: str | PathLike[str] | None = None,
    glossary: str | PathLike[str] | None = None,
) -> tuple[list[Excerpt], list[Sentence]]:
    """The likeliest table first. A row has all its periods, so that the reader can choose."""
    check_question(document, question, None)
    loaded = load_model(model)
    terms, loaded = load_glossary(glossary, loaded.glossary), loaded.for_question(question)
    frame = loaded.reader.read(" ".join(question.split()), terms)
    each = [_bearing(loaded, view, own) for view, own in views(document, frame)]
    items = list(dict.fromkeys(item for rank in zip_longest(*each) for item in rank if item))
    cells = [item for item in items if isinstance(item, Cell)]
    rows = list(dict.fromkeys((cell.table, cell.row) for cell in cells))[:MOST_ROWS]
    by_table = defaultdict(list)
    for cell in cells:
        if (cell.table, cell.row) in rows:
            by_table[cell.table].append(cell)
    sentences = [item for item in items if isinstance(item, Sentence)][:MOST_SENTENCES]
    return [_excerpt(document, own) for own in by_table.values()], sentences


def _bearing(model: Model, document: Document, frame: Frame) -> list[Cell | Sentence]:
    """A formula's terms share no word with its name, so the programs' operands come first."""
    frame = for_report(frame, document)
    proposals = propose(model, document, frame).each[:_MOST_PROPOSALS]
    places = (o for each in proposals for step in each.program.steps for o in step.operands)
    used: list[Cell | Sentence] = []
    for place in places:
        if isinstance(place, TextRef):
            used.append(document.sentences[place.sentence - 1])
        elif isinstance(place, CellRef) and isinstance(cell := referent(document, place), Cell):
            used.append(cell)
    return [*used, *(ranked.item for ranked in model.retriever.rank(document, frame))]


def _excerpt(document: Document, cells: list[Cell]) -> Excerpt:
    table = document.tables[cells[0].table - 1]
    indexes = (*(cell.column for cell in cells), *(column.index for column in table.columns))
    kept, rows = list(dict.fromkeys(indexes))[:MOST_COLUMNS], {cell.row for cell in cells}
    return Excerpt(
        table,
        [row for row in table.rows if row.index in rows],
        [column for column in table.columns if column.index in kept],
    )
