"""TAT-QA (Zhu et al. 2021): a table of an annual report, its paragraphs, and several questions."""

import re
from fractions import Fraction
from pathlib import Path

from crossfoot.datasets import derivations, headers, places
from crossfoot.datasets.binding import bind
from crossfoot.datasets.example import Example, Examples, UnusableError
from crossfoot.datasets.files import LEAK, HeldOut, Record, layout, load
from crossfoot.datasets.places import Evidence
from crossfoot.datasets.spans import literal_of, span_example
from crossfoot.datasets.targets import target
from crossfoot.document.figures import find_figures
from crossfoot.document.model import Cell, Document
from crossfoot.executor.terms import Term, node, reference, value_of
from crossfoot.readers.inputs import to_document

_ROUNDING = Fraction(11, 1000)


def page(record: Record) -> Document:
    """The set does not say where the table stood among the paragraphs."""
    return to_document(record["table"]["table"], [part["text"] for part in record["paragraphs"]])


def documents(path: Path) -> dict[str, Document]:
    with layout("TAT-QA", path):
        held_out = HeldOut(path, _tables)
        own = [record for record in load(path) if record["table"]["table"] not in held_out]
        return {record["table"]["uid"]: page(record) for record in own}


def examples(path: Path, limit: int | None = None) -> Examples:
    found = Examples("tatqa")
    with layout("TAT-QA", path):
        held_out = HeldOut(path, _tables)
        for record in load(path):
            room = None if limit is None else limit - len(found.kept) - found.dropped.total()
            if room == 0:
                break
            questions = record["questions"][:room]
            if record["table"]["table"] in held_out:
                found.dropped[LEAK] += len(questions)
                continue
            document = page(record)
            for qa in questions:
                found.attempt(example, record, qa, document)
    return found


def example(record: Record, qa: Record, document: Document) -> Example:
    question, evidence = " ".join(qa["question"].split()), _evidence(record, qa, document)
    if qa["answer_type"] == "arithmetic":
        return bind(qa["uid"], document, question, _derivation(qa, document), evidence)
    if qa["answer_type"] == "count":
        return _count(qa, document, question)
    compared = _compared(qa["derivation"], document, question)
    return span_example(qa["uid"], document, question, qa["answer"], evidence, compared)


def _tables(path: Path) -> list[object]:
    return [record["table"]["table"] for record in load(path)]


def _evidence(record: Record, qa: Record, document: Document) -> Evidence:
    """Only whether the answer is in the table or the text, and in which paragraphs."""
    if qa.get("answer_from") != "text":
        return Evidence(frozenset(reference(c) for t in document.tables for c in t.cells))
    orders = qa.get("rel_paragraphs")
    texts = [p["text"] for p in record["paragraphs"] if not orders or str(p["order"]) in orders]
    return Evidence(text=" ".join(" ".join(texts).split()))


def _derivation(qa: Record, document: Document) -> Term:
    """The reading of the derivation that gives the answer, which is in percent for a ratio."""
    terms = derivations.readings(qa["derivation"])
    if not terms:
        raise UnusableError("the derivation is not a formula")
    answer = Fraction(str(qa["answer"]))
    for term in terms:
        try:
            value = value_of(term, document)
        except ZeroDivisionError:
            continue
        if min(abs(value - answer), abs(value * 100 - answer)) <= _ROUNDING:
            return term
    raise UnusableError("the gold program does not give the gold answer")


def _compared(derivation: str, document: Document, question: str) -> list[Cell]:
    """The cells of a derivation such as ``1,406 > 1,028``."""
    figures = [f for part in re.split("[<>]", derivation) for f in find_figures(part)]
    if not re.search("[<>]", derivation):
        return []
    options = {
        literal: in_table
        for literal in map(literal_of, figures)
        if (
            in_table := [
                match
                for match in places.matches(literal, document, question)
                if isinstance(match.figure, Cell)
            ]
        )
    }
    chosen = [match.figure for match in places.choose(options).values()]
    return [cell for cell in chosen if isinstance(cell, Cell)]


def _count(qa: Record, document: Document, question: str) -> Example:
    """Gold lists what it counted by name: ``2019##2018``."""
    names = [name.strip() for name in qa["derivation"].split("##")]
    if str(len(names)) == str(qa["answer"]):
        for cells in headers.lines(document, names, headers.Clues(question)):
            program = target(node("count", *map(reference, cells)), document)
            return Example(qa["uid"], document, question, program, kind="count")
    raise UnusableError("what was counted is not among the table's headers")
