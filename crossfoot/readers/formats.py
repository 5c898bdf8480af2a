"""Which reader takes which file. Each is imported on first use, to keep the start quick."""

import re
from importlib import import_module
from pathlib import Path

from crossfoot.document.raw import Block
from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import Progress, decode

_BY_SUFFIX = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".htm": "html",
    ".html": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".txt": "plain",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".pdf": "pdf",
}
_HTML_TABLE = re.compile(r"<t(able|r)[\s>]", re.I)
_PIPE_ROW = re.compile(r"^[ \t]*\||^[ \t:]*-[- \t:]*\|", re.M)


def file_blocks(
    path: Path, encoding: str | None = None, progress: Progress | None = None
) -> list[Block]:
    limits.BYTES.check(path.stat().st_size)
    data = path.read_bytes()
    name = _BY_SUFFIX[path.suffix.lower()]
    return _run(name, data if name in ("pdf", "workbook") else decode(data, encoding), progress)


def string_blocks(text: str) -> list[Block]:
    if _HTML_TABLE.search(text):
        return _run("html", text, None)
    return _run("markdown" if _PIPE_ROW.search(text) else "delimited", text, None)


def _run(reader: str, content: str | bytes, progress: Progress | None) -> list[Block]:
    blocks: list[Block] = import_module(f"crossfoot.readers.{reader}").blocks(content, progress)
    return blocks
