"""MultiHiertt (Zhao et al. 2022): questions about documents with several hierarchical tables."""

import re
from collections.abc import Iterator
from pathlib import Path

from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import Example, Examples
from crossfoot.datasets.files import LEAK, HeldOut, Record, layout, load
from crossfoot.datasets.gold import gold_term
from crossfoot.datasets.places import Evidence
from crossfoot.datasets.spans import span_example
from crossfoot.datasets.tokenised import plain
from crossfoot.document.model import Document
from crossfoot.document.raw import Block, Paragraph
from crossfoot.grammar.syntax import CellRef
from crossfoot.readers import html
from crossfoot.readers.assemble import assemble

_MARKER = re.compile(r"## Table (\d+) ##")


def document(record: Record, name: str = "") -> Document:
    waiting = dict(enumerate(record["tables"]))
    blocks: list[Block] = []
    for text in record["paragraphs"]:
        if marker := _MARKER.fullmatch(text.strip()):
            blocks += html.blocks(waiting.pop(int(marker[1]), ""))
        elif text.strip():
            blocks.append(Paragraph(text))
    blocks += [block for table in waiting.values() for block in html.blocks(table)]
    return assemble(blocks, name, keep_all=True)


def pages(records: list[Record]) -> Iterator[tuple[Record, Document]]:
    """Each record with its document. Questions about one document share it."""
    read: dict[tuple[str, ...], Document] = {}
    for record in records:
        key = (*record["tables"], *record["paragraphs"])
        if key not in read:
            read[key] = document(record, record["uid"])
        yield record, read[key]


def documents(path: Path) -> dict[str, Document]:
    """Of a file of questions, or of one that maps identifiers to documents."""
    with layout("MultiHiertt", path):
        content = load(path)
        if isinstance(content, dict):
            content = [{**record, "uid": name} for name, record in content.items()]
        return {read.name: read for _, read in pages(_own(path, content))}


def examples(path: Path, limit: int | None = None) -> Examples:
    found = Examples("multihiertt")
    with layout("MultiHiertt", path):
        records = load(path)[:limit]
        own = _own(path, records)
        found.dropped.update([LEAK] * (len(records) - len(own)))
        for record, read in pages(own):
            found.attempt(example, record, read)
    return found


def example(record: Record, read: Document) -> Example:
    qa = record["qa"]
    question, evidence = question_of(record), _evidence(record)
    if not qa.get("program"):
        return span_example(record["uid"], read, question, [str(qa["answer"])], evidence)
    gold = gold_term(qa["program"], qa["answer"], read)
    return bind(record["uid"], read, question, gold, evidence)


def question_of(record: Record) -> str:
    """Many of the questions are FinQA's, tokenised."""
    return plain(record["qa"]["question"])


def _own(path: Path, records: list[Record]) -> list[Record]:
    held_out = HeldOut(path, lambda file: [t for record in load(file) for t in record["tables"]])
    return [record for record in records if not any(t in held_out for t in record["tables"])]


def _evidence(record: Record) -> Evidence:
    qa = record["qa"]
    addresses = [map(int, address.split("-")) for address in qa.get("table_evidence", ())]
    cells = frozenset(CellRef(table + 1, row, column) for table, row, column in addresses)
    return Evidence(cells, " ".join(record["paragraphs"][i] for i in qa.get("text_evidence", ())))
