"""HTML, from old table soup to inline XBRL.

One pass over the page gathers visible text into runs. A run ends with its cell, or, outside a
table, at the edge of any block element.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Grid, Paragraph, RawCell
from crossfoot.readers import limits
from crossfoot.readers.css import Style, StyleSheet
from crossfoot.readers.elements import Element
from crossfoot.readers.headings import Look, heading_level, is_page_number, numbered_level
from crossfoot.readers.marks import is_footnote_mark
from crossfoot.readers.markup import Markup
from crossfoot.readers.source import Progress

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SHAPING = {"a", *_HEADINGS}
_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd div dl dt figcaption figure footer
    h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section table td th tr ul""".split()  # noqa: SIM905
)
_INVISIBLE = re.compile("[\u00ad\u200b-\u200d\u2060\ufeff]")
_SPACE_POINTS = 2.5


def blocks(markup: str, progress: Progress | None = None) -> list[Block]:
    """A cell's position counts the rows and columns of spans, and empty rows."""
    return _Walk(Markup(markup), progress).blocks()


class _Inherited(NamedTuple):
    bold: bool = False
    italic: bool = False
    large: bool = False
    link: bool = False
    heading: int = 0
    indent: float = 0


@dataclass(slots=True)
class _Run:
    """The visible text of a cell or paragraph, and what holds for all of it."""

    start: int | None = None
    parts: list[str] = field(default_factory=list)
    look: _Inherited | None = None
    indent: float = 0
    broken: bool = False
    """Whether the last thing in it is a line break."""

    def add(self, text: str, look: _Inherited) -> None:
        """Add text that is not all spaces."""
        self.parts.append(text)
        self.broken = False
        if self.look is None:
            self.look, self.indent = look, look.indent
            if not (start := "".join(self.parts)).isascii():
                lead = start[: len(start) - len(start.lstrip())]
                spaces = lead.count("\xa0") + 2 * lead.count("\u2002") + 4 * lead.count("\u2003")
                self.indent += _SPACE_POINTS * spaces
        elif look != self.look and any(map(str.isalnum, text)):
            self.look = _Inherited(*map(min, self.look, look))  # type: ignore[arg-type]

    def text(self) -> str:
        text = "".join(self.parts)
        return " ".join((text if text.isascii() else _INVISIBLE.sub("", text)).split())


@dataclass(slots=True)
class _Table:
    element: Element
    place: Place
    cells: list[RawCell] = field(default_factory=list)
    caption: str = ""
    row: int = -1
    column: int = 0
    taken_until: dict[int, int] = field(default_factory=dict)
    """For each column under a rowspan, the first row that is free."""

    def claim(self, rowspan: int, colspan: int) -> tuple[int, int, int, int]:
        """The row and column of the next cell, then its spans."""
        if self.row < 0:
            self.row = 0
        while self.taken_until and self.taken_until.get(self.column, 0) > self.row:
            self.column += 1
        first = self.column
        self.column += colspan
        limits.COLUMNS.check(self.column)
        if rowspan > 1:
            self.taken_until.update(dict.fromkeys(range(first, self.column), self.row + rowspan))
        return self.row, first, rowspan, colspan


class _Walk:
    def __init__(self, markup: Markup, progress: Progress | None) -> None:
        self._markup = markup
        self._elements = elements = markup.elements
        self._progress = progress
        self._sheet = StyleSheet(map(elements.text, elements.styles))
        self._blocks: list[Block] = []
        self._open: list[Element] = []
        self._looks = [_Inherited()]
        self._run = _Run()
        self._table: _Table | None = None
        self._cell: Element | None = None
        self._covered = 0

    def blocks(self) -> list[Block]:
        events, looks, position = self._elements.events, self._looks, 0
        while position < len(events):
            event = events[position]
            if event is None:
                looks.pop()
                if (element := self._open.pop()).tag in _BLOCKS:
                    self._leave_block(element)
            elif not isinstance(event, str):
                if not self._enter(event):
                    position = event.last
            elif event.isspace():
                self._run.parts.append(event)
            else:
                self._run.add(event, looks[-1])
            position += 1
        self._end_paragraph()
        return self._blocks

    def _enter(self, element: Element) -> bool:
        """Whether the element has content to visit."""
        tag, attributes = element.tag, element.attributes
        style = self._sheet[tag, attributes.get("class"), attributes.get("style")]
        is_cell = self._cell is None and tag in ("td", "th") and self._table is not None
        if style.hidden or "hidden" in attributes:
            self._pass_over(element, is_cell and style.keeps_room)
            return False
        if is_cell and element.last == element.first + 1:
            self._claim(element)
            self._run.parts.append(" ")  # Stray text on its two sides is not one word.
            return False
        if tag == "pre" and self._table is None:
            self._preformatted(element)
            return False
        if tag in _BLOCKS:
            self._enter_block(element, tag, is_cell)
        elif tag == "br":
            self._break_line(element)
        elif style.raised and is_footnote_mark(self._elements.text(element, most=40)):
            return False
        elif style.spaced:
            self._run.parts.append(" ")
        look = self._looks[-1]
        if is_cell or not style.plain or tag in _SHAPING:
            navigates = tag == "a" and attributes.get("href", "").startswith("#")
            look = _inherit(look, tag, style, is_cell, navigates)
        self._looks.append(look)
        self._open.append(element)
        return True

    def _break_line(self, element: Element) -> None:
        """Two breaks end a paragraph, and one ends a line of a title."""
        run = self._run
        if self._cell is None and run.look and (run.look.bold or run.broken):
            self._end_paragraph(start := self._markup.start(element))
            self._run.start = start
        else:
            run.parts.append(" ")
            run.broken = True

    def _preformatted(self, element: Element) -> None:
        from crossfoot.readers import plain

        self._end_paragraph()
        text = self._elements.text(element)
        self._blocks += self._markup.placed(plain.blocks(text), text, self._markup.start(element))

    def _pass_over(self, element: Element, is_blank_cell: bool) -> None:
        if is_blank_cell:
            self._claim(element)
        elif element.tag == "tr" and self._table and self._cell is None:
            self._table.row += 1

    def _enter_block(self, element: Element, tag: str, is_cell: bool) -> None:
        table = self._table
        if self._cell is not None:
            self._run.parts.append(" ")
        elif table and (is_cell or tag == "caption"):
            self._end_paragraph()
            self._cell, self._run.start = element, self._markup.start(element)
        elif table and tag == "tr":
            table.row, table.column = table.row + 1, 0
        else:
            self._end_paragraph()
            start = self._run.start = self._markup.start(element)
            if tag == "table" and not table and not element.frames:
                self._table = _Table(element, self._markup.place(start))
            if self._progress and start and tag == "table":
                self._progress(start, self._markup.length)

    def _leave_block(self, element: Element) -> None:
        if element is self._cell:
            self._end_cell(element)
        elif self._cell is not None:
            self._run.parts.append(" ")
        else:
            self._end_paragraph()
            if self._table and element is self._table.element:
                self._blocks.extend(_table_blocks(self._table))
                self._table = None

    def _claim(self, element: Element) -> tuple[int, int, int, int]:
        assert self._table
        attributes = element.attributes
        rowspan = _span(attributes["rowspan"]) if "rowspan" in attributes else 1
        colspan = _span(attributes["colspan"]) if "colspan" in attributes else 1
        self._covered += rowspan * colspan
        limits.CELLS.check(self._covered)
        return self._table.claim(rowspan, colspan)

    def _end_cell(self, element: Element) -> None:
        assert self._table
        run, self._run, self._cell = self._run, _Run(), None
        if element.tag == "caption":
            self._table.caption = run.text()
            return
        row, column, rowspan, colspan = self._claim(element)
        if run.look and (text := run.text()):
            header = element.tag == "th" or self._open[-2].tag == "thead"
            place = self._markup.cell_place(run.start)
            self._table.cells.append(
                RawCell(
                    row, column, text, rowspan, colspan, run.indent, header, run.look.bold,
                    place=place,
                )
            )  # fmt: skip

    def _end_paragraph(self, limit: int | None = None) -> None:
        run = self._run
        if run.look is None:
            run.parts.clear()
            return
        self._run = _Run()
        text, look = run.text(), run.look
        if text and not is_page_number(text) and not (look.link and len(text) < 80):
            level = look.heading or heading_level(text, Look(look.bold, look.italic, look.large))
            place = self._markup.paragraph_place(run.start, limit)
            self._blocks.append(Paragraph(text, level, place))


@lru_cache(maxsize=1 << 10)
def _inherit(
    look: _Inherited, tag: str, style: Style, is_cell: bool, navigates: bool
) -> _Inherited:
    return _Inherited(
        look.bold if style.bold is None else style.bold,
        look.italic if style.italic is None else style.italic,
        look.large if style.large is None else style.large,
        look.link or (navigates and look.heading not in (1, 2, 3)),
        _HEADINGS.get(tag, look.heading),
        style.indent + (0 if is_cell else look.indent),
    )


def _span(attribute: str) -> int:
    if not (digits := attribute.strip()).isdecimal():
        return 1
    span = int(digits[:12])
    limits.SPAN.check(span)
    return max(span, 1)


def _table_blocks(table: _Table) -> Iterator[Block]:
    """Filings set "Item 7." and its title side by side in a table: that is a heading."""
    cells = table.cells
    if 0 < len(cells) <= 2 and cells[0].row == cells[-1].row and cells[-1].bold:
        text = " ".join(cell.text for cell in cells)
        if numbered_level(text) and (level := heading_level(text, Look(bold=True))):
            yield Paragraph(text, level, cells[0].place)
            return
    yield Grid(cells, table.caption, place=table.place)
