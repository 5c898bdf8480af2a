"""From a file to a `Document`: a reader for each format, then one stage that all of them share."""

import os
from pathlib import Path

from crossfoot.document.model import Document
from crossfoot.readers.source import Progress


def read(
    path: str | os.PathLike[str],
    *,
    encoding: str | None = None,
    decimal: str | None = None,
    progress: Progress | None = None,
) -> Document:
    """Read a report: HTML, xlsx, PDF, Markdown, CSV, TSV or plain text."""
    from crossfoot.readers import formats
    from crossfoot.readers.assemble import assemble

    return assemble(formats.file_blocks(Path(path), encoding, progress), Path(path).name)
