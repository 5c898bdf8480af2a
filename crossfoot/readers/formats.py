"""Which reader takes which input. Each is imported on first use, to keep the start quick.

The content decides. A file's name only chooses among the text formats, which can look alike.
"""

import io
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

from crossfoot.document.raw import Block, Grid
from crossfoot.errors import CrossfootError
from crossfoot.readers import limits, signatures
from crossfoot.readers.frames import is_frame
from crossfoot.readers.limits import ReadError
from crossfoot.readers.side_by_side import set_apart
from crossfoot.readers.source import Progress, decode

_BY_SUFFIX = {
    **dict.fromkeys((".csv", ".tsv", ".tab"), "delimited"),
    **dict.fromkeys((".htm", ".html", ".xhtml"), "html"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), "json_records"),
}
_ANY_TEXT = ("", ".txt", ".text")
_FORMATS = "HTML, xlsx, xls, ods, docx, PDF, Markdown, CSV, TSV, Parquet, JSON or plain text"

# Old EDGAR text filings wrap their aligned columns in <TABLE>, so only cells prove HTML.
_HTML = re.compile(r"<(?:\w+:)?(?:t[dhr]|html|body)[\s>]", re.I)
_OPENS_AS_HTML = re.compile(r"\s*<(?:!doctype html|!--|\?xml|html|head|meta|body|table)", re.I)
_OPENS_AS_PROSE = re.compile(r"\s*<(?:!doctype html|p|div|h[1-6])[\s>]", re.I)
_TAG = re.compile(r"<[a-z!/]|&#?\w+;", re.I)
_JSON_OR_XML = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{"]|<)')
_JSON_RECORDS = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
_PIPE_TABLE = re.compile(r"^[ \t]*\|.*\|[ \t\r]*$|^[ :]*-[- :]*\|[- :|\r]*$", re.M)
_FILE_NAME = re.compile(r"[^\n,;|]{1,255}\.[a-z]{2,5}", re.I)


@dataclass(frozen=True, slots=True)
class Content:
    reader: str
    data: Any
    """The text of a text format, the bytes of another, or a data frame."""
    path: Path | None = None

    @property
    def name(self) -> str:
        return self.path.name if self.path else ""

    @property
    def text(self) -> str:
        return self.data if isinstance(self.data, str) else ""

    @property
    def is_table(self) -> bool:
        """Whether it can hold nothing but tables. A text file that looks like CSV may be prose."""
        doubtful = self.path is not None and self.path.suffix.lower() in _ANY_TEXT
        is_stored = self.reader in ("frames", "parquet", "json_records")
        return is_stored or (self.reader == "delimited" and not doubtful)

    def blocks(self, progress: Progress | None = None) -> list[Block]:
        module = import_module(f"crossfoot.readers.{self.reader}")
        blocks: list[Block] = module.blocks(self.data, progress)
        if self.reader not in ("workbook", "delimited"):
            return blocks
        parts = (set_apart(b) if isinstance(b, Grid) and not b.store else [b] for b in blocks)
        return [part for own in parts for part in own]


def of(source: object, encoding: str | None = None) -> Content:
    """A path, bytes, an open file or a data frame. An error names the file."""
    path = _path_of(source)
    with naming(path):
        if path and isinstance(source, str | os.PathLike):
            return of_file(path, encoding)
        if is_frame(source):
            return Content("frames", source)
        if isinstance(source, bytes | bytearray | memoryview):
            return _of_data(bytes(source), None, encoding)
        if hasattr(source, "read"):
            return _of_data(_rest_of(source), path, encoding)
    raise ReadError(
        f"cannot read a {type(source).__name__}; pass a path, bytes, an open file or a data frame"
    )


def of_file(path: Path, encoding: str | None = None) -> Content:
    try:
        with path.open("rb") as file:
            data = file.read(_limit(path).most + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ReadError(f"{str(cause).lower()}; check the path") from error
    return _of_data(data, path, encoding)


def of_string(text: str) -> Content:
    if _FILE_NAME.fullmatch(text):
        raise ReadError(f"{text!r} is taken as a table's text; to read that file, pass a Path")
    return Content(_reader_of(text), text)


@contextmanager
def naming(path: Path | None) -> Iterator[None]:
    """Say in any error which file it is about."""
    try:
        yield
    except CrossfootError as error:
        name = repr(str(path)) if path else "the input"
        raise ReadError(f"cannot read {name}: {error}") from error


def _path_of(source: object) -> Path | None:
    if isinstance(source, str | os.PathLike):
        return Path(os.fsdecode(source))
    name = getattr(source, "name", None) if hasattr(source, "read") else None
    return Path(name) if isinstance(name, str) and name and not is_frame(source) else None


def _rest_of(file: Any) -> bytes | str:
    """A file that has just been written stands at its end, and is read from its start."""
    try:
        data = _drained(file)
        if not data and isinstance(file, io.IOBase) and file.seekable():
            file.seek(0)
            data = _drained(file)
    except UnicodeError:
        raise ReadError(
            "it is not text in the encoding it was opened with; use mode 'rb'"
        ) from None
    except (OSError, ValueError, EOFError) as error:
        raise ReadError(f"it is closed or unreadable ({error}); open it with mode 'rb'") from error
    return data


def _drained(file: Any) -> bytes | str:
    """A pipe gives less than it is asked for, and may never end."""
    pieces, room = [], limits.BYTES.most + 1
    while room > 0 and (piece := file.read(room)):
        pieces.append(piece)
        room -= len(piece)
    return "".join(pieces) if pieces and isinstance(pieces[0], str) else b"".join(pieces)


def _limit(path: Path | None) -> limits.Limit:
    is_records = path and path.suffix.lower() in (".csv", ".tsv", ".tab", ".parquet")
    return limits.RECORD_BYTES if is_records else limits.BYTES


def _of_data(data: bytes | str, path: Path | None, encoding: str | None) -> Content:
    _limit(path).check(len(data))
    if not data or data.isspace():
        raise ReadError("it is empty; save or download it again")
    if isinstance(data, str):
        if data.startswith("%PDF-") or "\0" in data:
            raise ReadError("it is binary, but was opened as text; use mode 'rb'")
        data, encoding = data.encode(errors="replace"), "utf-8"
    if data.startswith(b"PAR1\x15"):
        return Content("parquet", data, path)
    if signatures.is_pdf(data):
        return Content("pdf", data, path)
    if office := signatures.office_format(data):
        return Content("word" if office == "docx" else "workbook", data, path)
    signatures.refuse_unread(data)
    text = decode(data, encoding)
    return Content(_named_reader(text, path.suffix.lower() if path else ""), text, path)


def _named_reader(text: str, suffix: str) -> str:
    named = _BY_SUFFIX.get(suffix)
    if named == "delimited":
        return "html" if _OPENS_AS_HTML.match(text) and _HTML.search(text) else named
    if named in ("markdown", "json_records") or (named == "html" and _TAG.search(text)):
        return named
    reader = _reader_of(text)
    if named or suffix in _ANY_TEXT or reader in ("html", "markdown"):
        return reader
    if reader == "plain" or _JSON_OR_XML.match(text):
        raise ReadError(f"it is damaged, or its format is not supported; use {_FORMATS}")
    return reader


def _reader_of(text: str) -> str:
    from crossfoot.readers.delimited import is_delimited

    limits.check_text(text)
    if _JSON_RECORDS.match(text):
        return "json_records"
    if _HTML.search(text) or _OPENS_AS_PROSE.match(text):
        return "markdown" if _PIPE_TABLE.search(text) else "html"
    if _PIPE_TABLE.search(text):
        return "markdown"
    return "delimited" if is_delimited(text) else "plain"
