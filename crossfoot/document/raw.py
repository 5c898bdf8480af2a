"""What a reader yields: grids and paragraphs in reading order, with nothing interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import TYPE_CHECKING

from crossfoot.document.model import NOWHERE, Place

if TYPE_CHECKING:
    from crossfoot.records.store import Store


@dataclass(slots=True)
class RawCell:
    """Never changed, but not frozen: that makes a cell four times as slow to create."""

    row: int
    column: int
    """With `row`, the top left position, from 0. In a workbook, the real position."""
    text: str
    rowspan: int = 1
    colspan: int = 1
    indent: float = 0
    """In any unit: only the order of indents within a grid counts."""
    header: bool = False
    """Whether the file itself marks a header, as `<th>` does."""
    bold: bool = False
    typed: bool = False
    """Whether the file stored a number, so that `text` has a decimal point in any locale."""
    place: Place = NOWHERE
    unreadable: str = ""
    """Why a figure that belongs here cannot be had, as in "its formula has no stored result".

    Whatever `text` says, the cell is then missing. Unlike "n/a", it stands for some number, so a
    sum or a maximum that passed over it would be wrong.
    """
    scale: Fraction | None = None
    """Where the file fixes it, as a number format that shows thousands does. No note changes it."""
    marks: tuple[str, ...] = ()
    """The raised footnote marks that were taken out of `text`, as printed."""


@dataclass(frozen=True, slots=True)
class Grid:
    cells: Sequence[RawCell]
    """Row by row. Blank cells may be left out."""
    caption: str = ""
    decimal: str | None = None
    """"." or "," where the user or the format says; None leaves it to the figures."""
    place: Place = NOWHERE
    continental: bool = False
    """Whether decimal commas are usual in files of its kind, as with semicolon separators."""
    day_zero: date = date(1899, 12, 30)
    """The day from which dates that were saved as numbers count. Some workbooks start in 1904."""
    hidden_columns: frozenset[int] = frozenset()
    """They are empty here, but leave no gap on the screen."""
    store: "Store | None" = None
    """Its records. If they are long, `cells` has only the first rows."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    text: str
    heading: int = 0
    """The level of a heading, 1 outermost; 0 for body text."""
    place: Place = NOWHERE
    mark: str = ""
    """The raised mark that it starts with, as a footnote does. It is not in `text`."""


Block = Grid | Paragraph
