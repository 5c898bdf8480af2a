"""The one stage that turns any reader's grids and paragraphs into a `Document`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from crossfoot.document.fiscal import find_calendar
from crossfoot.document.model import Document, HeaderPath, Place, Sentence, Table
from crossfoot.document.raw import Block, Grid, Paragraph
from crossfoot.readers.sentences import figures_of, split_sentences
from crossfoot.readers.surroundings import Surroundings
from crossfoot.readers.tables.build import Draft, build_table, draft_table
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.entries import Line, lines_of
from crossfoot.readers.tables.layout import Header, Layout, lay_out
from crossfoot.readers.tables.stub import Stub

LONG_CELL = 120
"""The length from which a cell is taken for prose."""
_BULLET = re.compile(r"[^\w\s]{1,3}|o|\(?\w{1,3}[.)]|(?:item|note|part) \w+\W*", re.IGNORECASE)


def assemble(blocks: Iterable[Block], name: str = "", *, keep_all: bool = False) -> Document:
    """Understand a report's blocks.

    With `keep_all`, no grid is taken for page layout, so table numbers follow the grids.
    """
    report = _Report(keep_all)
    for block in blocks:
        if isinstance(block, Paragraph):
            report.add_paragraph(block)
        else:
            report.add_grid(block)
    return report.document(name)


@dataclass
class _Report:
    keep_all: bool
    surroundings: Surroundings = field(default_factory=Surroundings)
    sentences: list[tuple[str, HeaderPath, Place]] = field(default_factory=list)
    tables: list[tuple[Draft, Context, Place]] = field(default_factory=list)

    def add_paragraph(self, paragraph: Paragraph, *, leads: bool = True) -> None:
        if paragraph.heading:
            self.surroundings.add_heading(paragraph)
        for text, place in split_sentences(paragraph):
            self.sentences.append((text, self.surroundings.headings, place))
            if leads and not paragraph.heading:
                self.surroundings.add_sentence(text)
        if paragraph.heading and paragraph.text.strip():
            self.surroundings.add_sentence(paragraph.text.strip().rstrip(".:") or ".")

    def add_grid(self, grid: Grid) -> None:
        lines = lines_of(grid)
        if not self.keep_all and _is_layout(lines):
            for line in lines:
                self.add_paragraph(_as_paragraph(line, grid))
            return
        layout = lay_out(lines) if lines else Layout([], Header([], []), Stub(0))
        draft = draft_table(layout)
        continues = self._continues(draft, grid)
        context = self.surroundings.take([*filter(None, [grid.caption]), *layout.titles])
        if continues:
            before, context, _ = self.tables[-1]
            names = before.names[id(before.layout.rows[-1].header)].values()
            draft.names[id(layout.header)] = dict(zip(draft.columns, names, strict=True))
            layout.header.corner = before.layout.header.corner
        self.tables.append((draft, context, grid.place))
        for note in layout.footnotes:
            self.add_paragraph(Paragraph(note.text, 0, note.source.place), leads=False)

    def _continues(self, draft: Draft, grid: Grid) -> bool:
        """Whether a table with no header is the rest of the one before."""
        if not self.tables or draft.layout.header.lines or self.surroundings.interrupted:
            return False
        before, _, place = self.tables[-1]
        same_sheet = place.sheet == grid.place.sheet
        return same_sheet and bool(draft.columns) and len(before.columns) == len(draft.columns)

    def document(self, name: str) -> Document:
        calendar = find_calendar(self._dated_texts())
        tables: list[Table] = [
            build_table(number, draft, context, calendar, place)
            for number, (draft, context, place) in enumerate(self.tables, 1)
        ]
        sentences = [
            Sentence(number, text, figures_of(text, place, calendar), headings, place)
            for number, (text, headings, place) in enumerate(self.sentences, 1)
        ]
        return Document(tuple(tables), tuple(sentences), name)

    def _dated_texts(self) -> Iterator[str]:
        yield from (text for text, _, _ in self.sentences if "nded" in text or "iscal" in text)
        for draft, _, _ in self.tables:
            yield " ".join(draft.layout.header.corner)
            for by_column in draft.names.values():
                yield from map(" ".join, by_column.values())


def _is_layout(lines: list[Line]) -> bool:
    """Whether a grid only arranges text on the page: a list, a footnote, a table of contents."""
    sample = lines[:100]
    if any(line[-1].text.lower() in ("page", "page no.", "page number") for line in sample[:3]):
        return True
    content = [
        line[1:] if len(line) > 1 and _BULLET.fullmatch(line[0].text) else line for line in sample
    ]
    figures = sum(entry.amount for line in content for entry in line)
    wide = [line for line in content if len(line) > 1]
    if not wide:
        return figures < max(1, len(sample) - 1) or (len(sample) == 1 and len(sample[0]) == 1)
    long = sum(len(entry.text) > LONG_CELL for line in wide for entry in line[1:])
    if figures and any(entry.amount for line in wide for entry in line[1:]):
        return long > figures
    return len(wide) < 2 or 4 * long >= len(wide)


def _as_paragraph(line: Line, grid: Grid) -> Paragraph:
    text = " ".join(entry.text for entry in line)
    heading = len(text) < LONG_CELL and all(entry.source.bold for entry in line)
    place = max(line, key=lambda entry: len(entry.text)).source.place
    return Paragraph(text, 3 * heading, place if place != Place() else grid.place)
