"""FinQA (Chen et al. 2021): questions about one page of a filing, with one flat table."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import Example, Examples
from crossfoot.datasets.files import LEAK, HeldOut, Record, layout, load
from crossfoot.datasets.gold import gold_term
from crossfoot.datasets.places import Evidence
from crossfoot.datasets.tokenised import plain, plain_rows
from crossfoot.document.model import Cell, Document
from crossfoot.document.raw import Block, Paragraph
from crossfoot.executor.terms import Term, reference
from crossfoot.readers.assemble import assemble
from crossfoot.readers.rows import grid_of_rows


def page(record: Record) -> Document:
    grid = grid_of_rows(plain_rows(record["table"]))
    blocks: list[Block] = [
        *_paragraphs(record["pre_text"]),
        grid,
        *_paragraphs(record["post_text"]),
    ]
    return assemble(blocks, page_name(record), keep_all=True)


def page_name(record: Record) -> str:
    return str(record["id"]).rpartition("-")[0]


def pages(records: list[Record]) -> Iterator[tuple[Record, Document]]:
    """Each record with its page. Questions about one page share the document."""
    read: dict[tuple[str, str], Document] = {}
    for record in records:
        key = (str(record["table"]), "".join(record["pre_text"] + record["post_text"]))
        if key not in read:
            read[key] = page(record)
        yield record, read[key]


def documents(path: Path) -> dict[str, Document]:
    with layout("FinQA", path):
        return {page_name(record): document for record, document in pages(_own(path, load(path)))}


def examples(path: Path, limit: int | None = None) -> Examples:
    found = Examples("finqa")
    with layout("FinQA", path):
        records = load(path)[:limit]
        own = _own(path, records)
        found.dropped.update([LEAK] * (len(records) - len(own)))
        for record, document in pages(own):
            found.attempt(example, record, document)
    return found


def example(record: Record, document: Document) -> Example:
    question = plain(record["qa"]["question"])
    return bind(
        record["id"], document, question, gold(record, document), _evidence(record, document)
    )


def gold(record: Record, document: Document) -> Term:
    qa = record["qa"]
    return gold_term(qa["program"], qa["exe_ans"], document, partial(row_cells, record, document))


def row_cells(record: Record, document: Document, name: str) -> list[Cell]:
    """The figures of the row that a gold program names: the last, where two have that name."""
    rows = [index for index, row in enumerate(record["table"]) if row and row[0].strip() == name]
    return [cell for cell in _figures(document) if [cell.row] == rows[-1:]]


def tables(path: Path) -> list[object]:
    return [record["table"] for record in load(path)]


def _own(path: Path, records: list[Record]) -> list[Record]:
    held_out = HeldOut(path, tables)
    return [record for record in records if record["table"] not in held_out]


def _paragraphs(sentences: list[str]) -> list[Paragraph]:
    return [Paragraph(text) for text in map(plain, sentences) if text.strip(". ")]


def _figures(document: Document) -> list[Cell]:
    return [cell for table in document.tables for cell in table.cells if cell.value is not None]


def _evidence(record: Record, document: Document) -> Evidence:
    marked = record["qa"].get("gold_inds") or {}
    cells = [reference(cell) for cell in _figures(document) if f"table_{cell.row}" in marked]
    passages = [plain(text) for key, text in marked.items() if key.startswith("text")]
    return Evidence(frozenset(cells), " ".join(passages))
