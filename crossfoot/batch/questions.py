"""A file of questions: CSV, xlsx or JSON Lines, with a `file` and a `question` in each row."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import Any

from crossfoot.batch.errors import BatchError
from crossfoot.batch.work import Job
from crossfoot.document.model import column_letters
from crossfoot.document.raw import Grid
from crossfoot.readers import formats, limits
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import decode

Fields = dict[str, Any]

_REQUIRED = ("file", "question")
_SEPARATORS = ",;\t|"
_TITLE_ROWS = 20


@dataclass(frozen=True, slots=True)
class Entry:
    """One row. It has a job or, if it is faulty, the reason why not."""

    fields: Fields
    job: Job | None = None
    fault: str = ""

    @property
    def question(self) -> str:
        return str(self.fields.get("question") or "")


def read_questions(path: Path) -> list[Entry]:
    with formats.naming(path):
        entries = [entry if entry.fault else _with_job(entry, path) for entry in read_rows(path)]
        if not entries:
            raise BatchError("it has no questions; add a row with a file and a question")
    return entries


def read_rows(path: Path) -> Iterator[Entry]:
    if path.suffix.lower() == ".xlsx":
        return _tabulated(_sheet_rows(path))
    text = _text(path)
    if path.suffix.lower() in (".jsonl", ".ndjson") or text.lstrip().startswith("{"):
        return _json_lines(text)
    if re.match(r"\s*\[\s*\{", text):
        raise BatchError("it is one JSON array; write each object on a line of its own")
    top = list(islice(io.StringIO(text, newline=""), _TITLE_ROWS))
    fitting = (s for s in _SEPARATORS if any(map(_is_header, csv.reader(top, delimiter=s))))
    return _tabulated(_csv_rows(text, next(fitting, ",")))


def _with_job(entry: Entry, source: Path) -> Entry:
    for name in _REQUIRED:
        value = entry.fields.get(name)
        if not (isinstance(value, str) and value.strip()):
            return Entry(entry.fields, fault=f"The row has no {name}. Give one, as text.")
    file = source.parent / os.path.expanduser(entry.fields["file"].strip())
    return Entry(entry.fields, Job.of(file, entry.question.strip()))


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(limits.BYTES.most + 1)
    except OSError as error:
        raise BatchError(f"{str(error.strerror).lower()}; check the path") from None
    limits.BYTES.check(len(data))
    try:
        return decode(data, None)
    except ReadError:
        raise BatchError("it is not CSV or JSON Lines in UTF-8; save it as one of them") from None


def _json_lines(text: str) -> Iterator[Entry]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        if isinstance(record, dict):
            yield Entry({_name(key): value for key, value in record.items()})
        else:
            yield Entry({}, fault=f"Line {number} is not a JSON object. Write one on each line.")


def _csv_rows(text: str, separator: str) -> Iterator[list[str]]:
    reader = partial(csv.reader, delimiter=separator, skipinitialspace=True)
    # A stray quote within one line harms nothing. One that is left open swallows the rows below.
    rows, lines, start = reader(io.StringIO(text, newline="")), io.StringIO(text, newline=""), 1
    try:
        for fields in rows:
            written = list(islice(lines, rows.line_num - start + 1))
            if len(written) > 1:
                next(reader(written, strict=True))
            yield fields
            start = rows.line_num + 1
    except csv.Error:
        raise BatchError(f"a quote on line {start} is never closed; close or remove it") from None


def _sheet_rows(path: Path) -> Iterator[list[str]]:
    """The first sheet whole: a blank column does not part the user's notes from the questions."""
    content = formats.of_file(path)
    blocks = import_module(f"crossfoot.readers.{content.reader}").blocks(content.data, None)
    grids = (block for block in blocks if isinstance(block, Grid))
    for grid in islice(grids, 1):
        for _, cells in groupby(grid.cells, lambda cell: cell.row):
            texts = {cell.column: cell.text for cell in cells}
            yield [texts.get(column, "") for column in range(max(texts) + 1)]


def _tabulated(rows: Iterable[Sequence[str]]) -> Iterator[Entry]:
    """The header may have a title above it, and blank rows anywhere."""
    filled = (row for row in rows if any(field.strip() for field in row))
    header = next(filter(_is_header, islice(filled, _TITLE_ROWS)), None)
    if header is None:
        raise BatchError('it has no header with the columns "file" and "question"; add one')
    names = [_name(field) for field in header]
    if twice := next((name for name in names if name and names.count(name) > 1), None):
        raise BatchError(f"two columns are called {twice!r}; rename one")
    for row in filled:
        fields = {
            name or f"column {column_letters(column)}": field.strip()
            for column, (name, field) in enumerate(zip_longest(names, row, fillvalue=""))
            if name or field.strip()
        }
        if any(field.strip() for field in row[len(names) :]):
            fault = "The row has more fields than the header. Put the question in quotes."
            yield Entry(fields, fault=fault)
        else:
            yield Entry(fields)


def _is_header(row: Sequence[str]) -> bool:
    return set(_REQUIRED) <= {_name(field) for field in row}


def _name(written: str) -> str:
    plain = written.strip().strip('"').casefold()
    return plain if plain in _REQUIRED else written.strip()
