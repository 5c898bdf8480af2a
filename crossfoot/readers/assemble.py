"""The one stage that turns any reader's grids and paragraphs into a `Document`."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from crossfoot.document.memo import trim_memos
from crossfoot.document.model import Document, HeaderPath, Place, Sentence, Table
from crossfoot.document.raw import Block, Grid, Paragraph
from crossfoot.document.scales import read_note
from crossfoot.facts.build import understand
from crossfoot.readers.dating import calendar_from
from crossfoot.readers.footers import Footers
from crossfoot.readers.records import with_records, with_store
from crossfoot.readers.running import RunningNotes, is_page_foot
from crossfoot.readers.sentences import figures_of, split_sentences
from crossfoot.readers.spans import with_exact_spans
from crossfoot.readers.standing import Stretch, with_scales
from crossfoot.readers.surroundings import Surroundings
from crossfoot.readers.tables.build import build_table
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.dates import spell_out_dates
from crossfoot.readers.tables.decimals import decimal_mark
from crossfoot.readers.tables.draft import Draft, draft_table
from crossfoot.readers.tables.entries import lines_of
from crossfoot.readers.tables.layout import Layout, lay_out
from crossfoot.readers.tables.page_layout import as_paragraph, is_page_layout
from crossfoot.readers.tables.ranges import with_range_ends


def assemble(
    blocks: Iterable[Block], name: str = "", *, keep_all: bool = False, source: str = ""
) -> Document:
    """Understand a report's blocks.

    With `keep_all`, no grid is taken for page layout, so table numbers follow the grids.
    `source` is the text that they were read from, for the spans of figures and for inline XBRL.
    """
    report = _Report(keep_all)
    # Each table of a filing is a statement, or a note to one.
    is_filing = "<ix:nonfraction" in source or "<ix:nonFraction" in source
    for block in blocks:
        report.turn_to(block.place.sheet)
        if isinstance(block, Paragraph):
            report.add_paragraph(block)
        else:
            report.add_grid(block if is_filing else with_store(block))
    document = report.document(name)
    document = understand(with_exact_spans(document, source) if source else document, source)
    trim_memos()
    return document


@dataclass
class _Report:
    keep_all: bool
    sheet: str | None = None
    surroundings: Surroundings = field(default_factory=Surroundings)
    footers: Footers = field(default_factory=Footers)
    sentences: list[tuple[str, HeaderPath, Place, Stretch | None]] = field(default_factory=list)
    tables: list[tuple[Draft, Context, Place]] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    """How many sentences come before each table."""

    def turn_to(self, sheet: str | None) -> None:
        """Nothing on one sheet of a workbook leads up to the next."""
        if sheet != self.sheet:
            self.sheet, self.surroundings = sheet, Surroundings()
            self.footers.close()

    def add_paragraph(self, paragraph: Paragraph, *, leads: bool = True) -> None:
        sentences = list(split_sentences(paragraph))
        if self.footers.add_footnote(paragraph.text, paragraph.mark):
            leads = False
        else:
            for text, _ in sentences:
                self.footers.add_sentence(text)
        if paragraph.heading and sentences:
            self.surroundings.add_heading(paragraph)
            if not read_note(paragraph.text).scale:
                self.footers.close()
        elif leads:
            self.surroundings.add_sentences([text for text, _ in sentences])
        headings, stretch = self.surroundings.headings, self.surroundings.notes.stretch
        self.sentences += [(text, headings, place, stretch) for text, place in sentences]

    def add_grid(self, grid: Grid) -> None:
        lines = lines_of(grid)
        prose = bool(self.sentences)
        if not self.keep_all and (is_page_foot(lines) or is_page_layout(lines, among_prose=prose)):
            for line in lines:
                self.add_paragraph(as_paragraph(line, grid))
            return
        self.grids.append(grid)
        self.starts.append(len(self.sentences))
        spell_out_dates(lines, grid.day_zero)
        layout = lay_out(lines)
        draft = draft_table(layout)
        continues = self._continues(draft, grid)
        context = self.surroundings.take(_own_titles(layout, grid))
        if continues:
            before, context, _ = self.tables[-1]
            header = before.layout.rows[-1].header
            names = (before.names[header].get(column, ()) for column in before.columns)
            draft.names[layout.header] = dict(zip(draft.columns, names, strict=True))
            layout.header.corner = header.corner
        self.tables.append((draft, context, grid.place))
        headers = (entry.text for line in layout.header.lines for entry in line)
        self.footers.add_table((*context.above, *layout.header.corner, *headers))
        for note in layout.footnotes:
            mark = "".join(note.source.marks[:1])
            self.add_paragraph(Paragraph(note.text, 0, note.source.place, mark), leads=False)

    def _continues(self, draft: Draft, grid: Grid) -> bool:
        """Whether a table with no header is the rest of the one before."""
        if not self.tables or draft.layout.header.lines or self.surroundings.interrupted:
            return False
        before, _, place = self.tables[-1]
        same_sheet = place.sheet == grid.place.sheet
        return same_sheet and bool(draft.columns) and len(before.columns) == len(draft.columns)

    def document(self, name: str) -> Document:
        texts = [text for text, *_ in self.sentences]
        calendar = calendar_from(
            texts,
            [(draft, context) for draft, context, _ in self.tables],
            (grid.continental or decimal_mark(grid) == "," for grid in self.grids),
        )
        running = RunningNotes(texts, self.starts)
        tables: list[Table] = []
        under = zip(self.footers.notes(), self.footers.footnotes(), self.starts, strict=True)
        for (draft, context, place), (note, marked, start) in zip(self.tables, under, strict=True):
            page = None if context.default.scale else running.over(start)
            noted = replace(
                context,
                above=(note, *context.above) if note else context.above,
                default=page.note if page else context.default,
                footnotes=marked,
            )
            table = build_table(len(tables) + 1, draft, noted, calendar, place)
            grid = self.grids[len(tables)]
            under_it = max((cell.row + cell.rowspan for cell in grid.cells), default=0)
            tables.append(with_range_ends(with_records(table, grid), under_it))
        sentences = [
            (
                Sentence(index + 1, text, figures_of(text, place, calendar), headings, place),
                stretch or running.over(index),
            )
            for index, (text, headings, place, stretch) in enumerate(self.sentences)
        ]
        return Document(tuple(tables), tuple(with_scales(sentences)), name, calendar=calendar)


def _own_titles(layout: Layout, grid: Grid) -> list[str]:
    """Title rows, then the caption. A sheet's name is often its corner cell, cut short."""
    start = grid.caption[:20].lower()
    whole = [text for text in layout.header.corner if start and text.lower().startswith(start)]
    return [*layout.titles, *(whole or filter(None, [grid.caption]))]
