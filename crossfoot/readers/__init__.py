"""From a file to a `Document`: a reader for each format, then one stage that all of them share."""

import gc
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from crossfoot.document.model import Document
from crossfoot.document.raw import Grid
from crossfoot.readers import formats
from crossfoot.readers.assemble import assemble
from crossfoot.readers.frames import Frame
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import Progress

Readable = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[Any] | Frame


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Nearly all that reading makes is kept, and searching it for garbage outgrows the file."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


def read(
    path: Readable | Sequence[Readable | Document],
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> Document:
    """Read a report: HTML, xlsx, xls, ods, docx, a text PDF, Markdown, CSV, Parquet, JSON or text.

    In place of a path, it takes a file's bytes, an open file, or a pandas, polars or Arrow frame.
    `encoding` is needed for text that is not UTF-8, UTF-16 or Windows-1252, and `decimal` ("."
    or ",") where a table's figures could be read either way. `progress(done, total)` is called
    as the pages, sheets or characters go by.

    A list of any of these, or of documents, is read as one document.
    """
    if isinstance(path, list | tuple):
        return _read_several(path, encoding, decimal, progress)
    return read_content(formats.of(path, encoding), decimal=decimal, progress=progress)


@_collector_paused()
def _read_several(
    sources: Sequence[Readable | Document],
    encoding: str | None,
    decimal: str | None,
    progress: Progress | None,
) -> Document:
    from crossfoot.facts.joint import joined

    if not sources:
        raise ReadError("the list of files is empty; name at least one")
    if any(isinstance(source, list | tuple) for source in sources):
        raise ReadError("cannot read a list of lists; for rows of a table, use crossfoot.answer")
    reports, names = [], []
    for number, source in enumerate(sources, 1):
        if not isinstance(source, Document):
            report = read(source, encoding=encoding, decimal=decimal)
        elif source.reports:
            raise ReadError("a document of several files cannot be joined again; list the files")
        else:
            report = source
        reports.append(report)
        names.append(os.fsdecode(source) if isinstance(source, str | os.PathLike) else report.name)
        if progress:
            progress(number, len(sources))
    if len(reports) == 1:
        return reports[0]
    # Two files of one name are told apart by their paths, and one with no name by its position.
    counts = Counter(report.name for report in reports)
    for position, report in enumerate(reports):
        if not report.name or counts[report.name] > 1:
            names[position] = names[position] or f"#{position + 1}"
        else:
            names[position] = report.name
    return joined(reports, names)


@_collector_paused()
def read_content(
    content: formats.Content, *, decimal: str | None = None, progress: Progress | None = None
) -> Document:
    if decimal not in (None, ".", ","):
        raise ReadError(f'the decimal mark cannot be {decimal!r}; use "." or ","')
    with formats.naming(content.path):
        blocks = content.blocks(progress)
        if decimal:
            blocks = [replace(b, decimal=decimal) if isinstance(b, Grid) else b for b in blocks]
        document = assemble(blocks, content.name, keep_all=content.is_table, source=content.text)
        if not (document.tables or document.sentences):
            raise ReadError("it holds no table and no text; check that it is the whole report")
    return document
