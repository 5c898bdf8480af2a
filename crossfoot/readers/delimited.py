"""CSV and TSV, with whichever separator the file uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator

from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Grid, RawCell
from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError
from crossfoot.readers.rows import text_cell
from crossfoot.readers.source import Progress, Source

# On a tie the comma comes last, since it also stands inside figures and labels.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?:\r\n?|\n)', re.I)
_SEPARATES = re.compile(r";\S|[^\d\s],\S|\d,(?!\d{3}\b)\S")
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?!\d)")
_SAMPLE = 20_000


def blocks(text: str, progress: Progress | None = None) -> list[Block]:
    hint = _EXCEL_HINT.match(text)
    separator = hint[1] if hint else _separator(_sample(text))
    limits.CELLS.check(text.count(separator))
    cells = _cells(Source(text), separator, hint.end() if hint else 0, progress)
    return [Grid(list(cells), place=Place(line=1), continental=separator == ";")]


def is_delimited(text: str) -> bool:
    """Whether a text of unknown format is a table of separated fields, not prose or columns."""
    lines = _sample(text)
    separator = _separator(lines)
    # Commas in a sentence have a space after them, and those in a figure three digits.
    if separator in ",;" and not any(_SEPARATES.search(line) for line in lines):
        return len(lines) > 1 and _agreement(lines, separator) == len(lines) and _is_terse(lines)
    return 2 * _agreement(lines, separator) >= len(lines) > 0


def _is_terse(lines: list[str]) -> bool:
    return not any(line.endswith(".") or "   " in line.strip() for line in lines)


def _sample(text: str) -> list[str]:
    return [line for line in text.lstrip()[:_SAMPLE].splitlines() if line.strip()]


def _separator(lines: list[str]) -> str:
    return max(_SEPARATORS, key=lambda separator: _agreement(lines, separator))


def _agreement(lines: list[str], separator: str) -> int:
    """How many of the lines the separator cuts into the same number of fields."""
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    widths = Counter(map(len, rows))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _cells(
    source: Source, separator: str, start: int, progress: Progress | None
) -> Iterator[RawCell]:
    text, widest = source.text, 0
    for row, (fields, first, end) in enumerate(_records(source, separator, start)):
        if len(fields) > widest:
            limits.COLUMNS.check(len(fields))
            if separator == "," and widest > 2:
                _check_quoting(text[first:end], len(fields) - widest, source.line_place(first))
            widest = len(fields)
        at = first
        for column, field in enumerate(fields):
            if content := field.strip():
                at, length = _find(text, content, at, end)
                # The csv module has dropped the spaces that indent an unquoted label.
                spaces = text[first:at] if column == 0 and text[first] == " " else ""
                yield text_cell(
                    row, column, spaces.strip('"') + field, place=source.place(at, at + length)
                )
                at += length
        if progress and row % 4096 == 0:
            progress(first, len(text))


def _records(source: Source, separator: str, start: int) -> Iterator[tuple[list[str], int, int]]:
    """Each record's fields, and the offsets at which it starts and ends."""
    end, exhausted = start, False

    def lines() -> Iterator[str]:
        nonlocal end, exhausted
        for line in io.StringIO(source.text[start:], newline=""):
            end += len(line)
            yield line
        exhausted = True

    first = start
    try:
        for fields in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if exhausted:
                raise csv.Error("a quote is never closed")
            yield fields, first, end
            first = end
    except csv.Error as error:
        line = source.line_place(first).line
        raise ReadError(
            f"line {line} is cut short or not CSV ({error}); check its quotes"
        ) from None


def _find(text: str, content: str, start: int, end: int) -> tuple[int, int]:
    """The offset and length of a field as it is written, with any quotes in it doubled."""
    for written in (content, content.replace('"', '""')):
        if (found := text.find(written, start, end)) >= 0:
            return found, len(written)
    return start, 0


def _check_quoting(record: str, extra: int, place: Place) -> None:
    """An unquoted 1,234 makes two fields, and pushes the rest under the wrong headers."""
    if (
        '"' not in record
        and not record.rstrip().endswith(",")
        and len(_THOUSANDS.findall(record)) >= extra
    ):
        raise ReadError(
            f"line {place.line} has more fields than the lines above it; "
            "put quotes around figures such as 1,234"
        )
