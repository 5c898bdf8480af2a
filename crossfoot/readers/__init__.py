"""From a file to a `Document`: a reader for each format, then one stage that all of them share."""

import gc
import os
from collections.abc import Iterator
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
    path: Readable,
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> Document:
    """Read a report: HTML, xlsx, xls, ods, docx, a text PDF, Markdown, CSV, TSV or plain text.

    In place of a path, it takes a file's bytes, an open file, or a pandas, polars or Arrow frame.
    `encoding` is needed for text that is not UTF-8, UTF-16 or Windows-1252, and `decimal` ("."
    or ",") where a table's figures could be read either way. `progress(done, total)` is called
    as the pages, sheets or characters go by.
    """
    return read_content(formats.of(path, encoding), decimal=decimal, progress=progress)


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
