"""A batch's answers as JSON Lines, CSV or xlsx. The file appears whole, or not at all."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from crossfoot.batch.errors import BatchError
from crossfoot.batch.questions import Entry, Fields, read_rows
from crossfoot.batch.work import Record, failure
from crossfoot.destination import Destination
from crossfoot.errors import CrossfootError
from crossfoot.explain.words import path_words, printable

FORMAT_VERSION = 1

_JSON_LINES = (".jsonl", ".ndjson")
_COLUMNS = (
    *("status", "display", "value", "scale", "unit", "confidence", "program"),
    *("reference_program", "sources", "notes", "reason", "best_reading"),
)
_OURS = {"row", "version", *_COLUMNS, *failure("", "")} - {"question"}
_FORMULA = re.compile(r"\s*[-+=@]")
_PLAIN_NUMBER = re.compile(r"-[0-9][0-9,.]*%?")
_LONGEST_CELL = 32_767


def check_format(out: Path) -> None:
    if out.suffix.lower() not in (*_JSON_LINES, ".csv", ".xlsx"):
        raise BatchError(f"Cannot tell how to write {out}. End its name in .jsonl, .csv or .xlsx.")


def check_same_batch(out: Path, entries: Sequence[Entry]) -> None:
    """Even unedited, earlier answers may hold rows or columns that these questions lack."""
    if not out.is_file() or not out.stat().st_size:
        return
    asked = {_identity(entry.fields) for entry in entries}
    columns = {*_OURS, *_input_columns(entries)}
    try:
        earlier = [entry.fields for entry in read_rows(out)]
    except CrossfootError:
        earlier = []
    if not earlier or not all(
        {"row", "status"} <= row.keys() <= columns and _identity(row) in asked for row in earlier
    ):
        raise BatchError(
            f"{out} holds something other than answers to these questions. "
            "Name another file, or replace it with --overwrite."
        )


def write(out: Destination, entries: Sequence[Entry], records: Iterable[Record]) -> Counter[str]:
    """Gives the number of rows with each status."""
    statuses: Counter[str] = Counter()

    def rows() -> Iterator[Record]:
        for number, (entry, record) in enumerate(zip(entries, records, strict=True), 1):
            statuses[record["status"]] += 1
            given = {_column(name): value for name, value in entry.fields.items()}
            yield {"row": number, **given, **record, "question": entry.question}

    suffix = out.path.suffix.lower()
    with out.draft() as draft:
        if suffix in _JSON_LINES:
            _write_json_lines(draft, rows())
        else:
            header = ["row", *_input_columns(entries), *_COLUMNS]
            table = ([plain(flat.get(name)) for name in header] for flat in map(_flat, rows()))
            (write_csv if suffix == ".csv" else _write_workbook)(draft, header, table)
    return statuses


def _input_columns(entries: Sequence[Entry]) -> list[str]:
    names = [name for entry in entries for name in entry.fields]
    return list(dict.fromkeys(map(_column, [*names, "file", "question"])))


def _column(name: str) -> str:
    """The user's own column is carried through, under another name if we have one like it."""
    return f"input_{name}" if name in _OURS else name


def _identity(fields: Fields) -> tuple[str, ...]:
    """The same whichever format it has been through."""
    texts = (str(plain(fields.get(name) or "")) for name in ("file", "question"))
    return tuple(" ".join(text.split()).lstrip("' ") for text in texts)


def _flat(row: Record) -> Record:
    best = row["alternatives"][0]["display"] if row["status"] == "unsure" else None
    return row | {"sources": list(map(_source, row["sources"])), "best_reading": best}


def _source(source: Record) -> str:
    paths = (path_words(source.get(name, ())) for name in ("row_path", "column_path"))
    names = ("sheet", "page") if source["page"] else ("sheet", "line")
    places = (f"{name} {source[name]}" for name in names if source[name])
    facts = filter(None, [*paths, *places, source["page"] and source.get("heading")])
    return f"{source['reference']} = {source['raw']} ({' | '.join(facts)})"


def plain(value: Any) -> str | int | float | None:
    """What one spreadsheet cell can hold."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value is None or isinstance(value, int | float):
        return value
    written = "; ".join(map(str, value)) if isinstance(value, list) else str(value)
    return printable(written)[:_LONGEST_CELL]


def _write_json_lines(path: Path, rows: Iterable[Record]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row | {"version": FORMAT_VERSION}) + "\n" for row in rows)


def write_csv(path: Path, header: list[str], table: Iterable[list[Any]]) -> None:
    # Without the byte order mark, Excel takes UTF-8 for Windows-1252.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(_as_text(plain(name)) for name in header)
        writer.writerows(map(_as_text, row) for row in table)


def _as_text(value: Any) -> Any:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    risky = isinstance(value, str) and _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def _write_workbook(path: Path, header: list[str], table: Iterable[list[Any]]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Answers")
    sheet.freeze_panes = "A2"
    for position, name in enumerate(header, 1):
        width = {"row": 6, "question": 60, "program": 36, "sources": 60}.get(name, 16)
        sheet.column_dimensions[get_column_letter(position)].width = width

    def cell(value: Any) -> Any:
        written = WriteOnlyCell(sheet, value)
        if isinstance(value, str):
            written.data_type = "s"  # openpyxl makes a formula of any text that starts with "=".
        return written

    sheet.append([cell(plain(name)) for name in header])
    for row in table:
        sheet.append([cell(value) for value in row])
    book.save(path)
