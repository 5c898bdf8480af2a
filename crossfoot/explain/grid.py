"""Tables as lines of terminal text.

Rich's own tables cannot span a header over columns, and they shorten figures to fit. Here a
figure is never cut: columns that do not fit go into a further block.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from textwrap import wrap

from rich.cells import cell_len
from rich.text import Text

from crossfoot.document.model import Cell, HeaderPath, Row, Table, column_letters
from crossfoot.explain.excerpt import Excerpt, Header, Label
from crossfoot.explain.words import measure_words, period_words, place_words, printable
from crossfoot.facts.model import TableKind
from crossfoot.facts.report import Facts

Marks = Mapping[tuple[int, int], str]
"""The style of each marked cell, by row and column."""

_SPACE = 2
_LONGEST_LABEL = 60
_LONGEST_TEXT = 40
_LONGEST_HEADER = 14
_FACETS: dict[str, Callable[[Cell], str]] = {
    "period": lambda cell: period_words(cell.period),
    "unit": lambda cell: measure_words(cell.unit, cell.scale),
}


def text(content: str, style: str = "") -> Text:
    """The one way that outside text gets to a terminal: never as markup, never as escape codes."""
    return Text(printable(content), style)


def title_line(table: Table, facts: Facts | None = None) -> Text:
    line = Text("  ").join([text(f"T{table.number}", "bold cyan"), text(table.title, "bold")])
    line.rstrip()
    if facts and (kind := facts.kind(table).kind) is not TableKind.NONE:
        line += text(f"  [{kind}]", "green")
    place = place_words(table.place)
    return line + text(f"  ({place})", "dim") if place else line


def draw(
    excerpt: Excerpt,
    width: int,
    *,
    marks: Marks | None = None,
    understood: bool = False,
    facts: Facts | None = None,
) -> Iterator[Text]:
    """With `understood`, also periods, units and scales; with `facts`, its kind and concepts."""
    yield title_line(excerpt.table, facts)
    for part in excerpt.parts():
        yield from _Grid(part, width, marks or {}, understood, facts).lines()


class _Grid:
    def __init__(
        self, excerpt: Excerpt, width: int, marks: Marks, understood: bool, facts: Facts | None
    ) -> None:
        self.excerpt, self.width, self.marks, self.facts = excerpt, width, marks, facts
        self.outline = [line for line in excerpt.outline() if isinstance(line, Label)]
        self.usual = {name: self._usual(facet) for name, facet in _FACETS.items() if understood}
        self.margin = len(str(excerpt.rows[-1].index + 1)) + _SPACE if excerpt.rows else _SPACE
        labels = map(_indented, self.outline)
        longest = max(
            cell_len(printable(label)) for label in [excerpt.table.corner, *self.usual, *labels]
        )
        self.widths = {each.index: self._width(each.index, each.path) for each in excerpt.columns}
        spare = width - self.margin - sum(_SPACE + each for each in self.widths.values())
        self.side = min(longest, _LONGEST_LABEL, max(spare, width // 3, 12))

    def lines(self) -> Iterator[Text]:
        marked = {column for _, column in self.marks}
        blocks = (
            block
            for block in self._blocks()
            if not marked or any(column.index in marked for column in block.columns)
        )
        for number, block in enumerate(blocks):
            if number:
                yield Text()
            for line in (*self._head(block), *self._body(block)):
                line.rstrip()
                yield line

    def _usual(self, facet: Callable[[Cell], str]) -> dict[int, str]:
        """What most figures of each column share. The exceptions are noted beside their rows."""
        usual = {}
        for column in self.excerpt.columns:
            seen = Counter(facet(cell) for cell in self._cells(column.index) if _is_figure(cell))
            words, count = seen.most_common(1)[0] if seen else ("", 0)
            usual[column.index] = words if 2 * count > seen.total() else ""
        return usual

    def _cells(self, column: int) -> list[Cell]:
        cells = (self.excerpt.table.at(row.index, column) for row in self.excerpt.rows)
        return [cell for cell in cells if cell]

    def _width(self, column: int, path: HeaderPath) -> int:
        figures = [self._cell(cell).cell_len for cell in self._cells(column)]
        notes = [usual[column] for usual in self.usual.values()]
        heads = [min(cell_len(printable(name)), _LONGEST_HEADER) for name in (*path[-1:], *notes)]
        words = [min(cell_len(word), 20) for name in path for word in printable(name).split()]
        return max(*figures, *heads, *words, len(column_letters(column)), 1)

    def _blocks(self) -> Iterator[Excerpt]:
        columns, start, taken = self.excerpt.columns, 0, self.margin + self.side
        for position, column in enumerate(columns):
            taken += _SPACE + self.widths[column.index]
            if taken > self.width and position > start:
                yield replace(self.excerpt, columns=columns[start:position])
                start = position
                taken = self.margin + self.side + _SPACE + self.widths[column.index]
        yield replace(self.excerpt, columns=columns[start:])

    def _head(self, block: Excerpt) -> Iterator[Text]:
        indexes = [column.index for column in block.columns]
        widths = [self.widths[index] for index in indexes]
        for level in block.headers():
            yield from self._header_lines(level, widths, "bold")
        for name, usual in self.usual.items():
            level = [Header(usual[index], 1) for index in indexes]
            yield from self._header_lines(level, widths, "green", name)
        letters = [_right(text(column_letters(i), "cyan"), self.widths[i]) for i in indexes]
        yield self._line("", text(block.table.corner, "bold"), letters)

    def _header_lines(
        self, level: list[Header], widths: list[int], style: str, name: str = ""
    ) -> Iterator[Text]:
        rooms, start = [], 0
        for header in level:
            rooms.append(sum(widths[start : start + header.span]) + _SPACE * (header.span - 1))
            start += header.span
        wrapped = [_wrap(header.text, room) for header, room in zip(level, rooms, strict=True)]
        for line in range(-max(map(len, wrapped), default=0), 0):
            parts = []
            for header, room, lines in zip(level, rooms, wrapped, strict=True):
                part = text(lines[line] if len(lines) >= -line else "", style)
                if header.span > 1 and header.text and line == -1:
                    part = _ruled(part, room)
                part.align("center" if header.span > 1 else "right", room)
                parts.append(part)
            yield self._line("", text(name.rjust(self.side), "dim"), parts)
            name = ""

    def _body(self, block: Excerpt) -> Iterator[Text]:
        for line in self.outline:
            if line.row is None:
                yield text(" " * self.margin + _indented(line), "italic")
            else:
                yield from self._row_lines(block, line, line.row)

    def _row_lines(self, block: Excerpt, label: Label, row: Row) -> Iterator[Text]:
        cells = block.cells(row)
        parts = [
            _right(self._cell(cell) if cell else Text(), self.widths[column.index])
            for column, cell in zip(block.columns, cells, strict=True)
        ]
        indent = " " * min(_SPACE * label.depth, self.side // 2)
        first, *rest = _wrap(label.text, self.side - len(indent)) or [""]
        style = "bold" if row.subtotal else ""
        note = text(self._note(row, [cell for cell in cells if cell]), "green")
        yield self._line(str(row.index + 1), text(indent + first, style), [*parts, note])
        for more in rest:
            yield self._line("", text(indent + more, style), [])

    def _note(self, row: Row, cells: list[Cell]) -> str:
        notes = ["subtotal"] if row.subtotal and self.usual else []
        figures = [cell for cell in cells if _is_figure(cell)]
        for name, usual in self.usual.items():
            facet = _FACETS[name]
            odd = {c.column: facet(c) or "-" for c in figures if facet(c) != usual[c.column]}
            if len(odd) == len(figures) and len(set(odd.values())) == 1:
                notes += set(odd.values())
            else:
                notes += [f"{column_letters(column)}: {words}" for column, words in odd.items()]
        notes += [
            f"{cell.address} is unreadable: {cell.unreadable}" for cell in cells if cell.unreadable
        ]
        return ", ".join([*notes, *self._concepts(figures)])

    def _concepts(self, figures: list[Cell]) -> Iterator[str]:
        """A guess has its probability, and a part of the company is called one."""
        meanings = [self.facts.meaning(cell) for cell in figures] if self.facts else []
        for concept in dict.fromkeys(each.concept for each in meanings if each.concept):
            own = [each for each in meanings if each.concept == concept]
            part = " (part)" * all(each.company_wide < 0.5 for each in own)
            chance = min(max(each.probability for each in own), 0.99)
            yield concept + part + ("" if own[0].tagged else f" {chance:.0%}")

    def _cell(self, cell: Cell) -> Text:
        shown = text(cell.raw)
        if not _is_figure(cell):
            shown.truncate(_LONGEST_TEXT, overflow="ellipsis")
        style = self.marks.get((cell.row, cell.column))
        return shown if style is None else text(f"[{shown.plain}]", style)

    def _line(self, number: str, label: Text, parts: Sequence[Text]) -> Text:
        label.truncate(self.side, overflow="ellipsis", pad=True)
        margin = text(number.rjust(self.margin - _SPACE), "cyan")
        return Text(" " * _SPACE).join([margin, label, *parts])


def _is_figure(cell: Cell) -> bool:
    return cell.value is not None


def _indented(label: Label) -> str:
    return " " * _SPACE * label.depth + label.text


def _wrap(content: str, width: int) -> list[str]:
    content = printable(content)
    if cell_len(content) <= width:
        return [content] if content else []
    return wrap(content, max(width * len(content) // cell_len(content), 1))


def _right(part: Text, width: int) -> Text:
    return Text(" " * (width - part.cell_len)) + part


def _ruled(header: Text, room: int) -> Text:
    """Draws how far a header reaches over its columns."""
    spare = room - header.cell_len - 2
    if spare < 2:
        return header
    left, right = "─" * (spare // 2), "─" * (spare - spare // 2)
    return Text.assemble((f"{left} ", "dim"), header, (f" {right}", "dim"))
