"""From a file to a `Document`: a reader for each format, then one stage that all of them share."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from crossfoot.document.model import Document
from crossfoot.document.raw import Grid
from crossfoot.readers import formats
from crossfoot.readers.assemble import assemble
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import Progress
from crossfoot.readers.spans import with_exact_spans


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


@_collector_paused()
def read(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> Document:
    """Read a report: HTML, xlsx, a text PDF, Markdown, CSV, TSV or plain text.

    `encoding` is needed for text that is not UTF-8, UTF-16 or Windows-1252, and `decimal` ("."
    or ",") where a table's figures could be read either way. `progress(done, total)` is called
    as the pages, sheets or characters go by.
    """
    if decimal not in (None, ".", ","):
        raise ReadError(f'the decimal mark cannot be {decimal!r}; use "." or ","')
    file = Path(path)
    with formats.naming(file):
        content = formats.of_file(file, encoding)
        blocks = content.blocks(progress)
        if decimal:
            blocks = [replace(b, decimal=decimal) if isinstance(b, Grid) else b for b in blocks]
        document = assemble(blocks, file.name, keep_all=formats.is_one_table(file))
        if not (document.tables or document.sentences):
            raise ReadError("it holds no table and no text; check that it is the whole report")
    return with_exact_spans(document, content.data) if isinstance(content.data, str) else document
