"""The zip archives that xlsx, ods and docx files are, checked before a library opens them."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError

# What zipfile and the Office libraries raise on a damaged file; bad XML is a SyntaxError.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AssertionError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
_CELL_ENDS = (b"</c>", b":c>", b":table-cell>", b":tc>")


@contextmanager
def reporting_damage(*also: type[Exception]) -> Iterator[None]:
    damage: tuple[type[Exception], ...] = (*_DAMAGE, *also)
    try:
        yield
    except damage as error:
        raise ReadError("it is truncated or damaged; get it again, or save it afresh") from error


def repacked(data: bytes, edit: Callable[[bytes], bytes] = lambda xml: xml) -> io.BytesIO:
    """The archive with its pictures emptied and its XML edited.

    Strict OOXML differs from the usual kind in its namespaces, which the libraries do not know.
    """
    slim = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(slim, "w") as copy:
        parts = {part.filename: part for part in archive.infolist()}
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in parts.values()))
        read = {name for name in parts if name.endswith((".xml", ".rels")) or name == "mimetype"}
        _check(archive, read)
        for name in parts:
            xml = archive.read(name) if name in read else b""
            copy.writestr(
                name, edit(_STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", xml))
            )
    slim.seek(0)
    return slim


def _check(archive: zipfile.ZipFile, names: set[str]) -> None:
    """In pieces, so that a refusal needs little memory."""
    cells = tags = 0
    for name in sorted(names):
        with archive.open(name) as part:
            while piece := part.read(1 << 22):
                if b"<!ENTITY" in piece:
                    raise ReadError("it declares XML entities; open it and save it afresh")
                cells += sum(map(piece.count, _CELL_ENDS))
                tags += piece.count(b"<")
                limits.CELLS.check(cells)
                limits.TAGS.check(tags)
