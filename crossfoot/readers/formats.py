"""Which reader takes which file. Each is imported on first use, to keep the start quick."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from crossfoot.document.raw import Block
from crossfoot.errors import CrossfootError
from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError
from crossfoot.readers.source import Progress, decode

_BY_SUFFIX = {
    ".csv": "delimited",
    ".tsv": "delimited",
    ".tab": "delimited",
    ".htm": "html",
    ".html": "html",
    ".xhtml": "html",
    ".md": "markdown",
    ".markdown": "markdown",
    ".xlsx": "workbook",
    ".xlsm": "workbook",
    ".pdf": "pdf",
}
_ANY_TEXT = ("", ".txt", ".text")
_SAVE_AS = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), "save it as .xlsx"),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf", ".ppt", ".pptx"), "save it as HTML or PDF"),
    **dict.fromkeys((".zip", ".gz", ".xz", ".7z", ".tar"), "unpack it first"),
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".tif", ".tiff"), "make a text PDF of it with OCR"),
}
_OFFICE_CONTAINER = b"\xd0\xcf\x11\xe0"

# Old EDGAR text filings wrap their aligned columns in <TABLE>, so only cells prove HTML.
_HTML = re.compile(r"<(?:t[dhr]|html|body)[\s>]", re.I)
_PIPE_TABLE = re.compile(r"^[ \t]*\|.*\|[ \t\r]*$|^[ :]*-[- :]*\|[- :|\r]*$", re.M)
_FILE_NAME = re.compile(r"[^\n,;|]{1,255}\.[a-z]{2,5}", re.I)


@dataclass(frozen=True, slots=True)
class Content:
    reader: str
    data: str | bytes

    def blocks(self, progress: Progress | None = None) -> list[Block]:
        module = import_module(f"crossfoot.readers.{self.reader}")
        blocks: list[Block] = module.blocks(self.data, progress)
        return blocks


def of_file(path: Path, encoding: str | None = None) -> Content:
    data, suffix = _bytes(path), path.suffix.lower()
    reader = "pdf" if data.startswith(b"%PDF-") else _BY_SUFFIX.get(suffix)
    if reader is None and suffix not in _ANY_TEXT:
        remedy = _SAVE_AS.get(suffix, "use HTML, xlsx, PDF, Markdown, CSV, TSV or plain text")
        raise ReadError(f"{suffix} files are not supported; {remedy}")
    if data.startswith(_OFFICE_CONTAINER):
        raise ReadError(
            "it is encrypted, or in an old Office format; save it as .xlsx with no password"
        )
    if reader in ("pdf", "workbook"):
        return Content(reader, data)
    text = decode(data, encoding)
    return Content(reader or _reader_of(text), text)


def of_string(text: str) -> Content:
    if _FILE_NAME.fullmatch(text):
        raise ReadError(f"{text!r} is taken as a table's text; to read that file, pass a Path")
    return Content(_reader_of(text), text)


def is_one_table(path: Path) -> bool:
    """Whether a file's format can hold nothing but a table."""
    return _BY_SUFFIX.get(path.suffix.lower()) == "delimited"


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Say in any error which file it is about."""
    try:
        yield
    except CrossfootError as error:
        raise ReadError(f"cannot read {str(path)!r}: {error}") from error


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limits.BYTES.most + 1)
    except OSError as error:
        raise ReadError(f"{str(error.strerror).lower()}; check the path") from error
    limits.BYTES.check(len(data))
    if not data or data.isspace():
        raise ReadError("it is empty; save or download it again")
    return data


def _reader_of(text: str) -> str:
    from crossfoot.readers.delimited import is_delimited

    limits.check_text(text)
    if _HTML.search(text):
        return "markdown" if _PIPE_TABLE.search(text) else "html"
    if _PIPE_TABLE.search(text):
        return "markdown"
    return "delimited" if is_delimited(text) else "plain"
