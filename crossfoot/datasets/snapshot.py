"""A document as JSON and back, as it was understood. Tables and sentences are numbered afresh."""

from datetime import date
from fractions import Fraction

from crossfoot.datasets.files import DatasetError, Record
from crossfoot.document.model import Cell, Column, Document, Figure, Period, Row, Sentence, Table


def to_record(document: Document) -> Record:
    return {
        "name": document.name,
        "tables": [_table_record(table) for table in document.tables],
        "sentences": [
            {
                "text": sentence.text,
                "headings": sentence.headings,
                "figures": [
                    {"start": figure.start, "end": figure.end, **_amount_record(figure)}
                    for figure in sentence.figures
                ],
            }
            for sentence in document.sentences
        ],
    }


def from_record(record: Record) -> Document:
    try:
        tables = tuple(_table(n, table) for n, table in enumerate(record["tables"], 1))
        sentences = tuple(_sentence(n, each) for n, each in enumerate(record["sentences"], 1))
        return Document(tables, sentences, record["name"])
    except (LookupError, TypeError, ValueError, ZeroDivisionError) as error:
        raise DatasetError(f"its document is damaged ({error!r}); save it again") from None


def _table_record(table: Table) -> Record:
    return {
        "title": table.title,
        "corner": table.corner,
        "headings": table.headings,
        "lead": table.lead,
        "rows": [[row.index, row.path, row.subtotal] for row in table.rows],
        "columns": [[column.index, column.path, column.subtotal] for column in table.columns],
        "cells": [
            {
                "at": [cell.row, cell.column],
                "paths": [cell.row_path, cell.column_path],
                "missing": cell.missing,
                **({"unreadable": cell.unreadable} if cell.unreadable else {}),
                **_amount_record(cell),
            }
            for cell in table.cells
        ],
    }


def _amount_record(item: Cell | Figure) -> Record:
    period = item.period
    return {
        "raw": item.raw,
        "value": None if item.value is None else str(item.value),
        "unit": item.unit,
        "scale": None if item.scale is None else str(item.scale),
        "period": period
        and {
            "year": period.year,
            "end": period.end and period.end.isoformat(),
            "months": period.months,
            "quarter": period.quarter,
            "fiscal_year": period.fiscal_year,
        },
    }


def _amount(record: Record) -> Record:
    period = record["period"]
    return {
        "raw": record["raw"],
        "value": record["value"] and Fraction(record["value"]),
        "unit": record["unit"],
        "scale": record["scale"] and Fraction(record["scale"]),
        "period": period
        and Period(**{**period, "end": period["end"] and date.fromisoformat(period["end"])}),
    }


def _table(number: int, record: Record) -> Table:
    cells = (
        Cell(
            table=number,
            row=cell["at"][0],
            column=cell["at"][1],
            row_path=tuple(cell["paths"][0]),
            column_path=tuple(cell["paths"][1]),
            missing=cell["missing"],
            unreadable=cell.get("unreadable", ""),
            **_amount(cell),
        )
        for cell in record["cells"]
    )
    return Table(
        number,
        record["title"],
        tuple(Row(index, tuple(path), total) for index, path, total in record["rows"]),
        tuple(Column(index, tuple(path), total) for index, path, total in record["columns"]),
        tuple(cells),
        record["corner"],
        tuple(record["headings"]),
        record["lead"],
    )


def _sentence(number: int, record: Record) -> Sentence:
    figures = (Figure(start=f["start"], end=f["end"], **_amount(f)) for f in record["figures"])
    return Sentence(number, record["text"], tuple(figures), tuple(record["headings"]))
