"""Rewrites of whole documents: other years, a 10-Q, segments, gaps, and long reports."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from random import Random

from crossfoot.datasets.synthetic import columns, labels
from crossfoot.datasets.synthetic.frames import choose
from crossfoot.datasets.synthetic.lines import duration, table_lines
from crossfoot.datasets.synthetic.page import Source, nameable, statement_likeness, statement_line
from crossfoot.datasets.synthetic.times import Clock, years_later
from crossfoot.document.calendar import Calendar
from crossfoot.document.model import NOWHERE, Document, HeaderPath, Period, Sentence, Table
from crossfoot.readers.sentences import figures_of

_TWO_DIGIT_YEAR = re.compile(r"(?:fy ?|f|['’/-]|q[1-4] ?|[1-4]q)\d\d(?!\d)", re.IGNORECASE)
_REVENUE = re.compile(r"(?:total |net |operating )*(?:revenues?|sales)", re.IGNORECASE)
_SEGMENTS = (
    ("North America", "Europe", "Asia Pacific", "Latin America"),
    ("Consumer", "Industrial", "Healthcare", "Aerospace"),
    ("Cloud", "Hardware", "Licensing", "Consulting"),
    ("Retail", "Wholesale", "Logistics", "Financial Services"),
    ("Upstream", "Refining", "Chemicals", "Midstream"),
)
_PARTS = (
    "[Sales to the largest customer|The ten largest customers|Exports|Government contracts"
    "|Online orders|Sales through distributors|Customers in Germany|Private-label products"
    "|Recurring contracts|New products|Sales to affiliates|Emerging markets]"
)
_REMARK = (
    "{x} {moved} [{by}|{rate}|{by}, or {rate},] [in|during] {span}[ due primarily to|, driven by"
    "|, reflecting] [changes in volume|pricing|currency movements|the timing of projects|mix]."
)
_MAX_SENTENCES = 400


def report_year(document: Document) -> int | None:
    """The last year across the tables that have several."""
    dated = (each for table in document.tables for each in columns.dated_columns(table))
    return max((each.period.year for each in dated), default=None)


def numbered(tables: Iterable[Table], sentences: Iterable[Sentence], name: str) -> Document:
    def renumbered(table: Table, number: int) -> Table:
        if table.number == number:
            return table
        cells = tuple(replace(cell, table=number) for cell in table.cells)
        return replace(table, number=number, cells=cells)

    return Document(
        tuple(renumbered(table, number) for number, table in enumerate(tables, 1)),
        tuple(s if s.number == n else replace(s, number=n) for n, s in enumerate(sentences, 1)),
        name,
    )


def shifted(document: Document, years: int) -> Document:
    """The same report some years later. One that writes "FY19" is left as it is."""
    tables = document.tables
    names = (name for t in tables for path in t.paths for name in path)
    if not years or any(map(_TWO_DIGIT_YEAR.search, names)):
        return document

    def text(old: str) -> str:
        return labels.YEAR.sub(lambda year: str(int(year[0]) + years), old)

    @cache
    def path(old: HeaderPath) -> HeaderPath:
        return tuple(map(text, old))

    @cache
    def period(old: Period | None) -> Period | None:
        return old and years_later(old, years)

    def table(old: Table) -> Table:
        cells = (
            replace(
                cell,
                row_path=path(cell.row_path),
                column_path=path(cell.column_path),
                period=period(cell.period),
            )
            for cell in old.cells
        )
        return replace(
            old,
            title=text(old.title),
            corner=text(old.corner),
            lead=text(old.lead),
            headings=path(old.headings),
            rows=tuple(replace(row, path=path(row.path)) for row in old.rows),
            columns=tuple(replace(column, path=path(column.path)) for column in old.columns),
            cells=tuple(cells),
        )

    def sentence(old: Sentence) -> Sentence:
        figures = tuple(replace(figure, period=period(figure.period)) for figure in old.figures)
        return replace(old, text=text(old.text), figures=figures, headings=path(old.headings))

    return Document(
        tuple(map(table, tables)), tuple(map(sentence, document.sentences)), document.name
    )


def lengthened(main: Document, others: Sequence[Document], rng: Random) -> Document:
    """One report of several. Another company's revenue or net income would contradict ours."""
    taken: set[frozenset[str]] = set()
    parts = []
    for document in (main, *others):
        own = {table: _statement_keys(table) for table in document.tables}
        parts.append(([t for t, keys in own.items() if not keys & taken], document.sentences))
        taken = taken.union(*own.values())
    room = _MAX_SENTENCES // len(parts)
    parts[1:] = [(tables, sentences[:room]) for tables, sentences in parts[1:]]
    rng.shuffle(parts)
    tables = [table for each, _ in parts for table in each]
    return numbered(tables, (sentence for _, each in parts for sentence in each), main.name)


def _statement_keys(table: Table) -> set[frozenset[str]]:
    return {labels.key(r.path[-1]) for r in table.rows if r.path and statement_line(r.path[-1])}


def as_quarterly(document: Document, year: int, rng: Random) -> Source:
    """Tables that cannot become a 10-Q's, and sentences about whole years, are left out."""
    year_end = rng.choice((12, 12, 12, 12, 12, 9, 9, 6, 5, 3))
    styles = ("usual",) * 6 + ("iso", "short", "quarter") + ("numbered",) * (year_end == 12)
    number, saturdays = rng.choice((1, 2, 2, 2, 3, 3, 3)), rng.random() < 0.3
    drifts = tuple(rng.uniform(0.92, 1.08) for _ in range(4))
    quarter = columns.Quarter(year, number, year_end, saturdays, rng.choice(styles), drifts)
    tables = []
    for table in document.tables:
        undated = not any(cell.period for cell in table.cells)
        tables += [table] if undated else columns.quarterly(table, quarter, rng)
    sentences = (s for s in document.sentences if not labels.YEAR.search(s.text))
    return Source(numbered(tables, sentences, document.name), year_end)


def reshaped(document: Document, rng: Random) -> Document:
    """Some tables reversed, transposed, grouped, or with their years written another way."""
    roll = rng.random()
    tables: Iterable[Table] = document.tables
    if roll < 0.15:
        tables = map(columns.reversed_columns, tables)
    elif roll < 0.22:
        tables = map(columns.transposed, tables)
    elif roll < 0.32:
        tables = [columns.grouped(t, rng) if rng.random() < 0.6 else t for t in tables]
    elif roll < 0.42:
        style = choose("[FY{Y}|FY{y}|FY {Y}|Fiscal {Y}|{iso}|{iso}]", rng)
        tables = (columns.restyled(table, style) for table in tables)
    return replace(document, tables=tuple(tables))


def with_segments(source: Source, rng: Random) -> Source:
    """Adds copies of a statement, each with other figures under a segment's heading."""
    tables = list(source.document.tables)
    if not tables:
        return source
    original = max(tables, key=lambda table: (_has_revenue(table), statement_likeness(table)))
    periods = {cell.column: cell.period for cell in original.cells}
    by_column = all(cell.period == periods[cell.column] for cell in original.cells)
    if not (_has_revenue(original) and by_column):
        return source
    printed = " ".join(name for t in tables for path in t.paths for name in path)
    names = [name for name in rng.choice(_SEGMENTS) if name not in printed][: rng.randint(1, 3)]
    rows = original.rows[: rng.choice((6, 10, 14))]
    heading, at = choose("[{s}|{s} Segment|{s} segment results]", rng), rng.randint(0, len(tables))
    copies = [
        replace(
            columns.with_other_figures(replace(original, rows=rows), rng),
            title=heading.format(s=name),
            headings=("Segment Results", heading.format(s=name)),
            lead=choose(f"[|Results of the {name} segment were as follows:]", rng),
        )
        for name in names
    ]
    tables[at:at] = copies
    document = numbered(tables, source.document.sentences, source.document.name)
    segments = dict(zip(document.tables[at:], names, strict=False))
    return Source(document, source.year_end, segments)


def _has_revenue(table: Table) -> bool:
    return any(row.path and _REVENUE.fullmatch(row.path[-1]) for row in table.rows)


def with_gap(document: Document, rng: Random) -> Document:
    """One cell of a dated table blank, or marked as having no figure."""
    dated = [table for table in document.tables if columns.dated_columns(table)]
    if not dated:
        return document
    table, mark = rng.choice(dated), choose("[n/a|N/A|NM|..||]", rng)
    gone = rng.choice(table.cells)
    left = [replace(gone, raw=mark, value=None, missing=True)] * bool(mark)
    cells = tuple(new for cell in table.cells for new in (left if cell is gone else [cell]))
    tables = (replace(table, cells=cells) if each is table else each for each in document.tables)
    return replace(document, tables=tuple(tables))


def with_commentary(source: Source, rng: Random) -> Source:
    """Adds remarks that use a line's words but give only its change, as a filing's do."""
    document = source.document
    lines = [line for table in document.tables[:6] for line in table_lines(table)]
    lines = [o for o in lines if len(o.facts) > 1 and o.positive and o.amount and nameable(o)]
    sentences = list(document.sentences)
    for line in rng.sample(lines, min(len(lines), 5)):
        new = line.facts[-1]
        old = next(
            (f for f in line.facts[-2::-1] if duration(f.period) == duration(new.period)), None
        )
        if old and old.period and new.period and new.scale == 10**6 and old.value != new.value:
            clock = Clock(rng, source.year_end, False, [old.period, new.period], current=False)
            text = choose(_REMARK, rng).format(
                x=line.head[0].upper() + line.head[1:],
                moved="increased" if new.value > old.value else "decreased",
                by=f"${float(abs(new.value - old.value)):,.0f} million",
                rate=f"{float(abs(new.value / old.value - 1)):.0%}",
                span=" compared to ".join(reversed(clock.names([old.period, new.period]))),
            )
            figures = figures_of(text, NOWHERE, Calendar(source.year_end))
            sentences.append(Sentence(len(sentences) + 1, text, figures))
    return replace(source, document=replace(document, sentences=tuple(sentences)))


def with_shares(document: Document, year: int, rng: Random) -> Document:
    """Adds a sentence or two that give a percentage of revenue."""
    rows = (row for table in document.tables for row in table.rows if row.path)
    whole = next((row.path[-1] for row in rows if _REVENUE.fullmatch(row.path[-1])), None)
    if whole is None:
        return document
    sentences = list(document.sentences)
    for part in dict.fromkeys(choose(_PARTS, rng) for _ in range(2)):
        frame = "{} [accounted for|represented|made up] [approximately |]{}% of {} in {}."
        text = choose(frame, rng).format(part, rng.randint(4, 48), whole.lower(), year)
        sentences.append(Sentence(len(sentences) + 1, text, figures_of(text, NOWHERE, Calendar())))
    return replace(document, sentences=tuple(sentences))
