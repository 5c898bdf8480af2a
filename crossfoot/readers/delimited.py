"""CSV and TSV, with whichever separator the file uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, islice
from typing import Any

from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Grid, RawCell
from crossfoot.readers import limits
from crossfoot.readers.limits import LONG, ReadError
from crossfoot.readers.records import HEAD, streamed
from crossfoot.readers.source import Progress, Source
from crossfoot.readers.tables.stacks import unstacked

Record = tuple[list[str], int, int]
"""Its fields, and the offsets at which it starts and ends."""

# On a tie the comma comes last, since it also stands inside figures and labels.
_SEPARATORS = "\t;|,"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?:\r\n?|\n)', re.I)
_SEPARATES = re.compile(r";\S|[^\d\s],\S|\d,(?!\d{3}\b)\S")
_THOUSANDS = re.compile(r"(?<=\d),\d{3}(?!\d)")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')
"""How an export keeps Excel from converting a field."""
_SAMPLE = 20_000
_PIECE = 1 << 18


def blocks(text: str, progress: Progress | None = None) -> list[Block]:
    hint = _EXCEL_HINT.match(text)
    separator = hint[1] if hint else _separator(_sample(text))
    start, quoted = hint.end() if hint else 0, _is_quoted(text, separator)
    if long := _long_records(text, separator, start, quoted):
        return [long]
    source = Source(text)
    if text.count(separator) + max(text.count("\n"), text.count("\r")) >= limits.CELLS.most:
        # Separators within quotes part nothing, so only the fields themselves can tell.
        for count in accumulate(len(f) for f, _, _ in _records(source, separator, start, quoted)):
            limits.CELLS.check(count)
    cells = list(_cells(source, separator, _records(source, separator, start, quoted), progress))
    return [Grid(unstacked(cells, source), place=Place(line=1), continental=separator == ";")]


def _long_records(text: str, separator: str, start: int, quoted: bool) -> Grid | None:
    """None leaves it to the reading of every cell, which can also say what is wrong, and where."""
    if (lines := text.count("\n", start) + (not text.endswith("\n"))) <= LONG + 1:
        return None
    options: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True, "strict": True}
    reader = csv.reader(_lines(text, start), **options)
    try:
        for _ in islice(reader, 2 * HEAD):
            pass
        source = Source(text[:start] + "".join(islice(_lines(text, start), reader.line_num)))
        cells = list(_cells(source, separator, _records(source, separator, start, quoted), None))
        head = Grid(cells, place=Place(line=1), continental=separator == ";")
        rows = csv.reader(_lines(text, start), **options)
        own = rows if quoted else _rows(_lines(text, start), separator, quoted)
        grid = streamed(head, map(_unkept, own) if '="' in text else own, 1 + bool(start))
    except csv.Error:
        return None
    if grid and grid.store and grid.store.rows[-1] < lines - 2:
        return replace(grid, store=replace(grid.store, first_line=None))
    return grid


def _lines(text: str, start: int) -> Iterator[str]:
    """A piece at a time, since `StringIO` takes four bytes for each character."""
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield from io.StringIO(text[start:end], newline="")
        start = end


def _unkept(fields: list[str]) -> list[str]:
    return [kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(field)) else field for field in fields]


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
    rows = _rows(lines, separator, _is_quoted("\n".join(lines), separator))
    widths = Counter(map(len, rows))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _rows(lines: Iterable[str], separator: str, quoted: bool) -> Iterator[list[str]]:
    if quoted:
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=csv.QUOTE_NONE)
    return (list(map(_unquoted, fields)) for fields in rows)


def _is_quoted(text: str, separator: str) -> bool:
    """Whether quotes enclose fields, as Excel's do. In most TSV a quote is just a character."""
    if separator not in "\t|" or '"' not in text:
        return True
    for found in _quoted_field(separator).finditer(text):
        inside = found[1]
        if inside is None or (separator in inside and ("\n" in inside or not inside.strip())):
            return False
    return True


def _cells(
    source: Source, separator: str, records: Iterator[Record], progress: Progress | None
) -> Iterator[RawCell]:
    text, widest = source.text, 0
    for row, (fields, first, end) in enumerate(records):
        if len(fields) > widest:
            limits.COLUMNS.check(len(fields))
            if separator == "," and widest > 1:
                _check_quoting(text[first:end], len(fields) - widest, source.line_place(first))
            widest = len(fields)
        at = first
        for column, field in enumerate(fields):
            if content := field.strip():
                at, length = _find(text, content, at, end)
                indent = len(field) - len(field.lstrip())
                if column == 0 and text[first] == " ":
                    # The csv module has dropped the spaces that indent an unquoted label.
                    indent += len(text[first:at].strip('"'))
                if content[0] == "=" and (kept := _KEPT_AS_TEXT.fullmatch(content)):
                    content = kept[1]
                place = source.place(at, at + length)
                yield RawCell(row, column, content, 1, 1, indent, place=place)
                at += length
        if progress and row % 4096 == 0:
            progress(first, len(text))


def _records(source: Source, separator: str, start: int, quoted: bool) -> Iterator[Record]:
    end, count, exhausted = start, 0, False

    def lines() -> Iterator[str]:
        nonlocal end, count, exhausted
        for line in io.StringIO(source.text[start:], newline=""):
            end, count = end + len(line), count + 1
            yield line
        exhausted = True

    first = start
    try:
        for fields in _rows(lines(), separator, quoted):
            if exhausted or (count > 1 and not _closes(source.text[first:end], separator)):
                raise csv.Error("a quote is never closed")
            yield fields, first, end
            first, count = end, 0
    except csv.Error as error:
        line = source.line_place(first).line
        raise ReadError(
            f"line {line} is cut short or not CSV ({error}); check its quotes"
        ) from None


def _closes(record: str, separator: str) -> bool:
    """Whether a record of several lines is meant so. A stray quote swallows rows up to the next."""
    return not re.search(r"[\r\n]", _quoted_field(separator).sub("", record).rstrip("\r\n"))


def _quoted_field(separator: str) -> re.Pattern[str]:
    """A quote that starts a field, with what it encloses if another ends that field."""
    edge = re.escape(separator) + r"\r\n"
    return re.compile(rf'(?<![^{edge}]) *+"(?:((?:[^"]++|"")*+)" *+(?![^{edge}]))?')


def _unquoted(field: str) -> str:
    enclosed = len(field) > 2 and field[0] == field[-1] == '"' and '"' not in field[1:-1]
    return field[1:-1] if enclosed else field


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
