"""A document as it was understood, as terminal lines."""

from collections.abc import Iterator, Mapping, Sequence

from rich.text import Text

from crossfoot.document.model import Document, Sentence, Table
from crossfoot.errors import CrossfootError
from crossfoot.explain.excerpt import Excerpt
from crossfoot.explain.grid import draw, text, title_line
from crossfoot.explain.words import counted, place_words
from crossfoot.facts.report import Facts


def table_numbered(document: Document, name: str) -> Table:
    """`name` is "2" or "T2"."""
    for table in document.tables:
        if name.upper().removeprefix("T") == str(table.number):
            return table
    has = counted(len(document.tables), "table")
    raise CrossfootError(f"There is no table {name}: the document has {has}, numbered from 1.")


def summary_line(document: Document) -> Text:
    tables = counted(len(document.tables), "table")
    return text(f"{document.name}: {tables}, {counted(len(document.sentences), 'sentence')}", "dim")


def file_lines(document: Document) -> Iterator[Text]:
    """Of several files, which tables and sentences are whose."""
    for report in document.reports:
        parts = (("T", report.tables), ("S", report.sentences))
        runs = (
            " to ".join(dict.fromkeys(f"{mark}{each.number}" for each in (own[0], own[-1])))
            for mark, own in parts
            if own
        )
        yield text(f"{report.name}: {', '.join(runs)}", "dim")


def contents_lines(document: Document) -> Iterator[Text]:
    for table in document.tables:
        size = f"  {counted(table.height, 'row')}, {counted(len(table.columns), 'column')}"
        yield title_line(table, document.facts) + text(size, "dim")


def sentence_line(sentence: Sentence, marks: Mapping[int, str] | None = None) -> Text:
    """Each figure is followed by the reference that a program would use for it.

    `marks` gives the style of some figures, by their numbers.
    """
    line, start = text(f"S{sentence.number}", "bold cyan") + Text("  "), 0
    for number, figure in enumerate(sentence.figures, 1):
        line += text(sentence.text[start : figure.start])
        line += text(sentence.text[figure.start : figure.end], (marks or {}).get(number, "bold"))
        line += text(f" [S{sentence.number}.{number}]", "cyan")
        start = figure.end
    line += text(sentence.text[start:])
    place = place_words(sentence.place)
    return line + text(f"  ({place})", "dim") if place else line


def selection_lines(
    excerpts: Sequence[Excerpt],
    sentences: Sequence[Sentence],
    width: int,
    facts: Facts | None = None,
) -> Iterator[Text]:
    for position, excerpt in enumerate(excerpts):
        if position:
            yield Text()
        yield from draw(excerpt, width, understood=True, facts=facts)
        table = excerpt.table
        if len(excerpt.rows) < table.height:
            yield text(f"({len(excerpt.rows):,} of {counted(table.height, 'row')})", "dim")
    if excerpts and sentences:
        yield Text()
    yield from map(sentence_line, sentences)
