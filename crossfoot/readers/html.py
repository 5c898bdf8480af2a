"""HTML, from old table soup to inline XBRL.

One pass over the page gathers visible text into runs. A run ends with its cell, or, outside a
table, at the edge of any block element.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from crossfoot.document.raw import Block, Paragraph, RawCell
from crossfoot.readers.css import BLOCKS, NO_ANCESTORS, Ancestors, Style, StyleSheet
from crossfoot.readers.elements import Element
from crossfoot.readers.headings import Look, heading_level, is_page_number
from crossfoot.readers.html_tables import GROUPS, Table, is_frame, stands_alone
from crossfoot.readers.marks import is_footnote_mark
from crossfoot.readers.markup import SPACERS, Markup
from crossfoot.readers.source import Progress
from crossfoot.readers.tables.entries import INVISIBLE

_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_SHAPING = {"a", *_HEADINGS}
_SPACE_POINTS = 2.5
_BODY_POINTS = 10
_LARGE_POINTS = 14
_BREAK = "\0"
"""Stands in a run for the end of a line, since a line end in the file is only a space."""


def blocks(markup: str, progress: Progress | None = None) -> list[Block]:
    """A cell's position counts the rows and columns of spans, and empty rows."""
    return _Walk(Markup(markup), progress).blocks()


class _Inherited(NamedTuple):
    bold: bool = False
    italic: bool = False
    size: float = _BODY_POINTS
    link: bool = False
    heading: int = 0
    indent: float = 0
    keeps_lines: bool = False


@dataclass(slots=True)
class _Run:
    """The visible text of a cell or paragraph, and what holds for all of it."""

    start: int | None = None
    parts: list[str] = field(default_factory=list)
    look: _Inherited | None = None
    indent: float = 0
    broken: bool = False
    """Whether the last thing in it is a line break."""
    marks: tuple[str, ...] = ()
    marked: bool = False
    """Whether it starts with a mark."""
    last: int | None = None
    """The offset of the last block tag that is part of it, as an inline `div` is."""

    def add(self, text: str, look: _Inherited) -> None:
        """Add text that is not all spaces."""
        self.parts.append(text.replace("\n", _BREAK) if look.keeps_lines else text)
        self.broken = False
        if self.look is None:
            self.look, self.indent = look, look.indent
            if not (start := "".join(self.parts)).isascii():
                lead = start[: len(start) - len(start.lstrip())]
                spaces = lead.count("\xa0") + 2 * lead.count("\u2002") + 4 * lead.count("\u2003")
                self.indent += _SPACE_POINTS * spaces
        elif look != self.look and any(map(str.isalnum, text)):
            self.look = _Inherited(*map(min, self.look, look))  # type: ignore[arg-type]

    def part(self) -> None:
        """Keep the text that follows apart from the text so far."""
        self.parts.append(_BREAK if self.look else " ")

    def ends_with_a_figure(self) -> bool:
        return bool(self.parts) and self.parts[-1][-1:].isdigit()

    def text(self, line_end: str = " ") -> str:
        text = "".join(self.parts)
        if not text.isascii() and not text.replace(_BREAK, "").replace("\xa0", "").isprintable():
            text = INVISIBLE.sub("", text)
        if _BREAK not in text:
            return " ".join(text.split())
        return line_end.join(filter(None, [" ".join(line.split()) for line in text.split(_BREAK)]))


class _Outer(NamedTuple):
    """A cell that waits while a table within it is read."""

    around: Element
    table: Table
    cell: Element
    run: _Run
    blocks: list[Block]


class _Walk:
    def __init__(self, markup: Markup, progress: Progress | None) -> None:
        self._markup = markup
        self._elements = elements = markup.elements
        self._progress = progress
        self._sheet = StyleSheet(
            (style.attributes.get("media", ""), elements.text(style)) for style in elements.styles
        )
        self._blocks: list[Block] = []
        self._open: list[tuple[Element, Style, _Inherited, Ancestors]] = []
        self._look = _Inherited()
        self._ancestors = NO_ANCESTORS
        self._run = _Run()
        self._table: Table | None = None
        self._cell: Element | None = None
        self._outer: list[_Outer] = []
        self._covered = 0
        """How many cells the tables so far cover."""

    def blocks(self) -> list[Block]:
        events, position = self._elements.events, 0
        while position < len(events):
            event = events[position]
            if event is None:
                element, style, self._look, self._ancestors = self._open.pop()
                if style.block:
                    self._leave_block(element)
                elif style.boxed and (self._cell is None or element.tag in BLOCKS):
                    self._run.part()
            elif not isinstance(event, str):
                if not self._enter(event):
                    position = event.last
            elif event.isspace():
                self._run.parts.append(event)
            else:
                self._run.add(event, self._look)
            position += 1
        self._end_paragraph()
        return self._blocks

    def _enter(self, element: Element) -> bool:
        """Whether the element has content to visit."""
        tag, attributes, sheet = element.tag, element.attributes, self._sheet
        name = attributes.get("id") if sheet.ids and attributes.get("id") in sheet.ids else None
        style = sheet[tag, attributes.get("class"), name, attributes.get("style"), self._ancestors]
        table = self._table
        is_cell = self._cell is None and tag in ("td", "th") and table is not None
        if style.hidden or "hidden" in attributes:
            self._pass_over(element, is_cell, style.keeps_room and "hidden" not in attributes)
            return False
        if is_cell and table and element.last == element.first + 1:
            if SPACERS in attributes:
                table.pass_spacers(attributes[SPACERS])
            else:
                table.claim(attributes)
            self._run.parts.append(" ")  # Stray text on its two sides is not one word.
            return False
        if tag == "pre" and table is None:
            self._preformatted(element)
            return False
        navigates = tag == "a" and attributes.get("href", "").startswith("#")
        if style.block:
            self._enter_block(element, tag, is_cell)
        elif tag == "br":
            self._break_line(element)
        elif style.flows and not self._run.parts:
            pass  # Most are the font of a whole cell, and this is quicker to tell.
        elif not self._enter_inline(element, style, navigates):
            return False
        self._open.append((element, style, self._look, self._ancestors))
        self._ancestors = style.ancestors
        if is_cell or not style.plain or tag in _SHAPING:
            self._look = _inherit(self._look, tag, style, is_cell, navigates)
        return True

    def _enter_inline(self, element: Element, style: Style, navigates: bool) -> bool:
        """Whether it is part of the text, as opposed to a footnote mark."""
        run = self._run
        if style.raised or (
            (style.shifted or navigates) and self._is_set_off(element, style, navigates)
        ):
            text = self._elements.text(element, most=40)
            if is_footnote_mark(text):
                run.marks = (*run.marks[:8], text.strip())
                run.marked |= run.look is None
                return False
            if self._meets_a_figure(element):
                run.parts.append("^")
        # In a cell, a box may hold just a bracket or a sign of the figure beside it.
        apart = style.spaced or (style.boxed and (self._cell is None or element.tag in BLOCKS))
        boxed = style.boxed or (self._open and self._open[-1][1].boxes)
        if apart or (boxed and self._meets_a_figure(element)):
            run.part()
        if element.tag in BLOCKS:
            self._take_in(element)
        return True

    def _meets_a_figure(self, element: Element) -> bool:
        """Whether its digits would run on from those before it."""
        return self._run.ends_with_a_figure() and self._elements.text(element, 40)[:1].isdigit()

    def _is_set_off(self, element: Element, style: Style, navigates: bool) -> bool:
        """A link, a subscript, or small type at the top of the line, can mark what it follows."""
        run = self._run
        if run.look is None:
            return False
        if navigates or element.tag == "sub":
            return run.ends_with_a_figure() and not run.look.link
        smaller = style.smaller or (style.size or run.look.size) < run.look.size
        return smaller and any(map(str.isalnum, "".join(run.parts[-8:])))

    def _take_in(self, element: Element) -> None:
        """Stretch the place of a paragraph over an element that its tag would have ended."""
        if self._cell is None and (start := self._markup.start(element)) is not None:
            if self._run.start is None:
                self._run.start = start
            self._run.last = start

    def _break_line(self, element: Element) -> None:
        """Two breaks end a paragraph, and one ends a line of a title."""
        run = self._run
        if self._cell is None and run.look and (run.look.bold or run.broken):
            self._end_paragraph(start := self._markup.start(element))
            self._run.start = start
        else:
            run.part()
            run.broken = True

    def _preformatted(self, element: Element) -> None:
        from crossfoot.readers import plain

        self._end_paragraph()
        text = self._elements.text(element)
        self._blocks += self._markup.placed(plain.blocks(text), text, self._markup.start(element))

    def _pass_over(self, element: Element, is_cell: bool, keeps_room: bool) -> None:
        if is_cell and keeps_room and self._table:
            self._table.claim(element.attributes)
        elif element.tag == "tr" and self._table and self._cell is None:
            if keeps_room:
                self._table.start_row()
            else:
                self._table.skip_row()
            self._table.column = None
        elif element.tag in BLOCKS:
            self._take_in(element)

    def _enter_block(self, element: Element, tag: str, is_cell: bool) -> None:
        table = self._table
        if table and self._cell is not None:
            if not (tag == "table" and stands_alone(element, self._elements)):
                self._run.part()
                if tag in ("td", "th"):
                    self._run.last = self._markup.start(element) or self._run.last
                return
            self._outer.append(_Outer(element, table, self._cell, self._run, self._blocks))
            self._blocks, self._run, self._covered = table.inner, _Run(), table.covered
            table = self._table = self._cell = None
        if table and (is_cell or tag == "caption"):
            self._end_paragraph()
            self._cell, self._run.start = element, self._markup.start(element)
        elif table and tag == "tr":
            table.start_row()
        elif table and tag in GROUPS:
            table.start_group(tag)
        else:
            self._end_paragraph()
            start = self._run.start = self._markup.start(element)
            if tag == "table" and not table and not is_frame(element, self._elements):
                self._table = Table(element, self._markup.place(start), self._covered)
            if self._progress and start and tag == "table":
                self._progress(start, self._markup.length)

    def _leave_block(self, element: Element) -> None:
        if element is self._cell:
            self._end_cell(element)
        elif self._cell is not None:
            self._run.part()
        else:
            table = self._table
            self._end_paragraph()
            if table and element.tag == "tr":
                table.column = None
            elif table and element.tag in GROUPS:
                table.start_group("tbody")
            elif table and element is table.element:
                self._blocks.extend(table.blocks(self._markup.source))
                self._table, self._covered = None, table.covered
            if self._outer and element is self._outer[-1].around:
                _, self._table, self._cell, self._run, self._blocks = self._outer.pop()
                self._run.part()
                self._table.covered = self._covered

    def _end_cell(self, element: Element) -> None:
        assert self._table
        run, self._run, self._cell = self._run, _Run(), None
        if element.tag == "caption":
            self._table.caption = run.text()
            return
        column, rowspan, colspan = self._table.claim(element.attributes)
        if run.look and (text := run.text("\n")):
            header = element.tag == "th" or self._open[-2][0].tag == "thead"
            place = self._markup.cell_place(run.start, run.last)
            self._table.add(
                RawCell(
                    self._table.row, column, text, rowspan, colspan, run.indent, header,
                    run.look.bold, place=place, marks=run.marks,
                )
            )  # fmt: skip
        elif run.marks:
            self._table.mark(run.marks)

    def _end_paragraph(self, limit: int | None = None) -> None:
        run = self._run
        if run.look is None:
            run.parts.clear()
            run.last, run.marks, run.marked = None, (), False
            return
        self._run = _Run()
        text, look = run.text(), run.look
        if text and not is_page_number(text) and not (look.link and len(text) < 80):
            large = look.size >= _LARGE_POINTS
            level = look.heading or heading_level(text, Look(look.bold, look.italic, large))
            place = self._markup.paragraph_place(run.start, run.last, limit)
            self._blocks.append(Paragraph(text, level, place, run.marks[0] if run.marked else ""))


@lru_cache(maxsize=1 << 10)
def _inherit(
    look: _Inherited, tag: str, style: Style, is_cell: bool, navigates: bool
) -> _Inherited:
    return _Inherited(
        look.bold if style.bold is None else style.bold,
        look.italic if style.italic is None else style.italic,
        style.size or look.size,
        look.link or (navigates and look.heading not in (1, 2, 3)),
        _HEADINGS.get(tag, look.heading),
        style.indent + (0 if is_cell else look.indent),
        look.keeps_lines if style.keeps_lines is None else style.keeps_lines,
    )
