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
    text = source.text
    reader = csv.reader(io.StringIO(text[start:], newline=""), delimiter=separator)
    try:
        for row, fields in enumerate(reader):
            limits.COLUMNS.check(len(fields))
            for column, field in enumerate(fields):
                if content := field.strip():
                    written = content.replace('"', '""') if text.startswith('"', start) else content
                    start = text.find(written, start)
                    place = source.place(start, start + len(written))
                    yield text_cell(row, column, field, place=place)
                    start += len(written)
            if progress and row % 4096 == 0:
                progress(start, len(text))
    except csv.Error as error:
        raise ReadError(f"line {reader.line_num} is not CSV ({error}); check its quotes") from None
