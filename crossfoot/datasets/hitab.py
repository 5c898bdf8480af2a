"""HiTab (Cheng et al. 2022): questions about hierarchical tables of statistics and of Wikipedia.

Training data has no formulas, only the cells involved and the kind of aggregation, so programs
are found by trying a few and keeping the first that gives the answer.
"""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import groupby, permutations
from operator import attrgetter
from pathlib import Path

from crossfoot.datasets import headers
from crossfoot.datasets.canonical import canonical
from crossfoot.datasets.example import Example, Examples, UnusableError
from crossfoot.datasets.files import LEAK, Record, layout, load
from crossfoot.datasets.spans import label_example
from crossfoot.datasets.targets import kind_of, target
from crossfoot.document.model import Cell, Document
from crossfoot.document.raw import Grid, RawCell
from crossfoot.executor.terms import Node, Term, node, reference, value_of
from crossfoot.grammar.syntax import CellRef, Constant
from crossfoot.readers.assemble import assemble

# Everyday questions that the product is scored on are asked of these two tables.
_RESERVED = frozenset({"9", "20"})
_ANSWER = "[ANSWER]"
_MOST = {"argmax", "pair-argmax", "max", "greater_than"}
_LEAST = {"argmin", "pair-argmin", "min", "less_than"}


def table(folder: Path, name: str) -> Document:
    """From the grid and its merged cells alone: the gold header trees are not read."""
    raw = load(_file(folder, name))
    spans = {
        (merged["first_row"], merged["first_column"]): (
            merged["last_row"] - merged["first_row"] + 1,
            merged["last_column"] - merged["first_column"] + 1,
        )
        for merged in raw["merged_regions"]
    }
    cells = [
        RawCell(row, column, " ".join(str(text).split()), *spans.get((row, column), (1, 1)))
        for row, texts in enumerate(raw["texts"])
        for column, text in enumerate(texts)
        if str(text).strip()
    ]
    return assemble([Grid(cells, caption=raw["title"])], name, keep_all=True)


def pages(path: Path, records: list[Record]) -> Iterator[tuple[Record, Document]]:
    read = cache(partial(table, path.parent))
    return ((record, read(record["table_id"])) for record in records)


def documents(path: Path) -> dict[str, Document]:
    with layout("HiTab", path):
        return {document.name: document for _, document in pages(path, _own(path, load(path)))}


def examples(path: Path, limit: int | None = None) -> Examples:
    found = Examples("hitab")
    with layout("HiTab", path):
        records = load(path)[:limit]
        own = _own(path, records)
        found.dropped.update([LEAK] * (len(records) - len(own)))
        for record, document in pages(path, own):
            found.attempt(example, record, document)
    return found


def example(record: Record, document: Document) -> Example:
    question, answers = " ".join(record["question"].split()), record["answer"]
    marked = _cells(document, _links(record, answer=True))
    numeric = all(isinstance(answer, int | float) for answer in answers)
    if numeric and marked and all(cell.value is not None for cell in marked):
        figures = [Fraction(str(answer)) for answer in answers]
        term = (
            _listed(marked, figures)
            if len(figures) > 1
            else _calculation(marked, record["aggregation"], figures[0], document)
        )
        return Example(record["id"], document, question, target(term, document), {}, kind_of(term))
    names = [str(answer).removesuffix(".0") for answer in answers]
    readings = _label_readings(record, document, names)
    return label_example(record["id"], document, question, names, readings)


def _file(folder: Path, name: str) -> Path:
    return folder / "tables" / "raw" / f"{name}.json"


def _own(path: Path, records: list[Record]) -> list[Record]:
    """Training records without those on a held-out table, which may be there under another id."""
    if "train" not in path.name:
        return records
    others = [file for file in path.parent.glob("*.jsonl") if re.search("dev|test", file.name)]
    held_out = _RESERVED.union(record["table_id"] for file in others for record in load(file))
    content = cache(partial(_content, path.parent))
    seen = {content(name) for name in held_out if _file(path.parent, name).exists()}
    return [record for record in records if content(record["table_id"]) not in seen]


def _content(folder: Path, name: str) -> tuple[str, ...]:
    """The cells with digits, in any order, since copies of a table differ in their labels."""
    texts = [str(text).strip() for row in load(_file(folder, name))["texts"] for text in row]
    return tuple(sorted([text for text in texts if re.search(r"\d", text)] or texts))


def _links(record: Record, *, answer: bool) -> Record:
    """The text at each position that is linked to the answer, or else to words of the question."""
    links = record["linked_cells"]
    return {
        position: text
        for side in (*links["entity_link"].values(), links["quantity_link"])
        for phrase, cells in side.items()
        if (phrase == _ANSWER) == answer
        for position, text in cells.items()
    }


def _cells(document: Document, links: Record) -> list[Cell]:
    """The data cells among linked positions such as "(3, 1)", in reading order."""
    positions = sorted(tuple(map(int, re.findall(r"\d+", key))) for key in links)
    found = (table.at(*position) for table in document.tables for position in positions)
    return [cell for cell in found if cell is not None]


def _listed(cells: Sequence[Cell], answers: Sequence[Fraction]) -> Term:
    chosen: list[Cell] = []
    for answer in answers:
        own = (
            c for c in cells if c not in chosen and answer / (100 if "%" in c.raw else 1) == c.value
        )
        if not (cell := next(own, None)):
            raise UnusableError("the answer is several figures, not all of them printed")
        chosen.append(cell)
    return node("set", *map(reference, chosen))


def _calculation(
    cells: Sequence[Cell], aggregation: list[str], answer: Fraction, document: Document
) -> Term:
    in_percent = any("%" in cell.raw for cell in cells)
    for term in _calculations([reference(cell) for cell in cells], aggregation):
        try:
            value = value_of(term, document)
        except ZeroDivisionError:
            continue
        scalable = in_percent or (isinstance(term, Node) and term.operation == "divide")
        for printed in (value, value * 100) if scalable else (value,):
            if abs(printed - answer) <= max(abs(answer) / 10**5, Fraction(1, 10**6)):
                return canonical(term)
    raise UnusableError("no program was found that gives the number")


def _calculations(cells: Sequence[CellRef], aggregation: list[str]) -> Iterator[Term]:
    if "counta" in aggregation:
        yield node("count", *cells)
    elif len(cells) == 1:
        yield cells[0]
        yield node("abs", cells[0])
        yield node("subtract", Constant("100"), cells[0])
        yield node("subtract", Constant("1"), cells[0])
        yield node("subtract", cells[0], Constant("1"))
    else:
        if aggregation == ["none"]:
            yield from cells
        yield from (node(name, *cells) for name in ("sum", "average", "max", "min"))
        yield node("abs", node("sum", *cells))
        yield from _differences_and_ratios(cells)
        for axis in (attrgetter("column"), attrgetter("row")):
            lines = [list(line) for _, line in groupby(sorted(cells, key=axis), axis)]
            if len(lines) == 2:
                yield from _differences_and_ratios([node("sum", *line) for line in lines])


def _differences_and_ratios(cells: Sequence[Term]) -> Iterator[Term]:
    if len(cells) == 2:
        for one, other in permutations(cells):
            yield node("subtract", one, other)
            yield node("divide", one, other)
            yield node("divide", node("subtract", one, other), other)
            yield node("divide", node("subtract", other, one), other)
            yield node("divide", one, node("add", one, other))
        return
    yield node("subtract", node("max", *cells), node("min", *cells))
    for cell in cells:
        rest = node("sum", *(other for other in cells if other != cell))
        yield node("divide", rest, cell)
        yield node("divide", cell, rest)
        yield node("divide", cell, node("sum", *cells))
        yield node("subtract", cell, rest)
        yield node("subtract", rest, cell)


def _label_readings(record: Record, document: Document, names: list[str]) -> Iterator[Node]:
    marked = _cells(document, _links(record, answer=True))
    linked = {headers.plain_name(str(text)) for text in _links(record, answer=False).values()}
    clues = headers.Clues(record["question"], frozenset(linked))
    kinds = set(record["aggregation"])
    if len(marked) == len(names) == 1 and marked[0].value is None:
        yield node("lookup", reference(marked[0]))
    elif len(names) == 1 and kinds & (_MOST | _LEAST):
        stated = "argmax" if kinds & _MOST else "argmin"
        for operation in dict.fromkeys((stated, headers.direction(record["question"]) or stated)):
            yield from headers.extremes(document, names[0], operation, clues)
    else:
        given = _cells(document, _links(record, answer=False))
        if given:
            yield node("labels", *map(reference, given))
        for cells in headers.lines(document, names, clues):
            yield node("labels", *map(reference, cells))
