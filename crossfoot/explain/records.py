"""A document as it was understood, as JSON."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from crossfoot.document.model import Cell, Document, Figure, Place, Sentence
from crossfoot.executor.trace import json_value
from crossfoot.explain.excerpt import Excerpt

FORMAT_VERSION = 1

Record = dict[str, Any]


def document_record(
    document: Document, excerpts: Iterable[Excerpt], sentences: Iterable[Sentence]
) -> Record:
    return {
        "version": FORMAT_VERSION,
        "name": document.name,
        "tables": [_table(excerpt, document) for excerpt in excerpts],
        "sentences": [_sentence(sentence) for sentence in sentences],
    }


def _table(excerpt: Excerpt, document: Document) -> Record:
    table, facts = excerpt.table, document.facts
    totals = {column.index for column in table.columns if column.subtotal}
    return {
        "number": table.number,
        "title": table.title,
        "kind": facts.kind(table).kind.value,
        "headings": list(table.headings),
        "lead": table.lead,
        "place": _place(table.place),
        "cells": [
            {
                "address": cell.address,
                **_amount(cell),
                "row_path": list(cell.row_path),
                "column_path": list(cell.column_path),
                "subtotal": row.subtotal or cell.column in totals,
                "missing": cell.missing,
                "unreadable": cell.unreadable or None,
                "concept": facts.meaning(cell).concept,
            }
            for row in excerpt.rows
            for cell in excerpt.cells(row)
            if cell
        ],
    }


def _sentence(sentence: Sentence) -> Record:
    return {
        "number": sentence.number,
        "text": sentence.text,
        "headings": list(sentence.headings),
        "place": _place(sentence.place),
        "figures": [
            {"address": f"S{sentence.number}.{number}", **_amount(figure)}
            for number, figure in enumerate(sentence.figures, 1)
        ],
    }


def _amount(amount: Cell | Figure) -> Record:
    period = amount.period
    return {
        "raw": amount.raw,
        "value": json_value(amount.value),
        "scale": json_value(amount.scale),
        "unit": amount.unit,
        "period": period and {**asdict(period), "end": period.end and period.end.isoformat()},
        "place": _place(amount.place),
    }


def _place(place: Place) -> Record:
    return {"sheet": place.sheet, "page": place.page, "line": place.line, "span": place.span}
