"""How much Crossfoot agrees to read. Each limit is checked before the work that it guards."""

from dataclasses import dataclass

from crossfoot.errors import CrossfootError


class ReadError(CrossfootError):
    """A file or table that cannot be read."""


@dataclass(frozen=True, slots=True)
class Limit:
    most: int
    what: str
    remedy: str = "split it into smaller files"

    def check(self, count: int) -> None:
        if count > self.most:
            raise self.error()

    def error(self) -> ReadError:
        return ReadError(f"it is past the limit of {self.most:,} {self.what}; {self.remedy}")


BYTES = Limit(64_000_000, "bytes")
LONG = 5_000
"""Records with more rows than this get cells only for their first rows."""
RECORD_BYTES = Limit(256_000_000, "bytes of records")
RECORD_ROWS = Limit(1_048_576, "rows of records")
RECORD_CELLS = Limit(30_000_000, "cells of records")
UNPACKED_BYTES = Limit(200_000_000, "bytes unpacked")
PAGES = Limit(2_000, "pages")
CELLS = Limit(2_000_000, "cells")
LINES = Limit(2_000_000, "lines")
TAGS = Limit(8_000_000, "tags")
AREA = Limit(10_000_000, "cells in a sheet, blank ones counted", "delete its far-off columns")
COLUMNS = Limit(16_384, "columns in a table")
ALIGNED_COLUMNS = Limit(200, "columns in a table of aligned text", "save the table as CSV")
SPAN = Limit(1_000, "rows or columns in one merged cell", "correct or remove that merge")
NESTING = Limit(2_000, "levels of nesting", "close the tags that are left open")


def check_size(rows: int, columns: int) -> None:
    """Of a table that may be records, which are held more compactly than cells."""
    if rows <= LONG:
        CELLS.check(rows * columns)
    RECORD_ROWS.check(rows)
    RECORD_CELLS.check(rows * columns)


def check_text(text: str) -> None:
    BYTES.check(len(text))
    if len(text) > LINES.most:
        LINES.check(max(text.count("\n"), text.count("\r")))
