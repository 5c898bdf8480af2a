"""What a file's own bytes say that it is, whatever it is called."""

import io
import re

from crossfoot.readers.limits import ReadError

_ZIP = b"PK\x03\x04"
_COMPOUND = b"\xd0\xcf\x11\xe0"
"""The container of Office 97 files, and of any Office file with a password."""
_BARE_XLS = re.compile(rb"\x09[\0\x02\x04\x08][\x04\x06\x08\x10]\0")
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."

ENCRYPTED = "it is encrypted; save it with no password"
_AS_XLSX, _AS_DOCX = "save it as .xlsx", "save it as .docx"
_UNREAD = tuple(
    (re.compile(signature, re.S), what, remedy)
    for signature, what, remedy in (
        (rb"\{\\rtf", "Rich Text", _AS_DOCX),
        (rb"\x1f\x8b|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|BZh\d1AY|.{257}ustar", "an archive", "unpack it"),
        (rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a", "a picture", "make a text PDF with OCR"),
        (rb"ARROW1\0", "a stored data frame", "load it, and pass the frame to read"),
        (rb"(?:From: [^\n]*\n.{0,400})?MIME-Version:", "a web archive", "save it as plain HTML"),
        (rb".{0,400}<(?:\w+:)?Workbook\s[^>]*office:spreadsheet", "Excel 2003 XML", _AS_XLSX),
        (rb".{0,400}<(?:w:wordDocument|pkg:package)\s", "Word XML", _AS_DOCX),
        (rb".{0,400}<office:document\s", "flat OpenDocument", "save it as .ods or .docx"),
    )
)


def is_pdf(data: bytes) -> bool:
    return data[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"%PDF-")


def office_format(data: bytes) -> str | None:
    """One of xlsx, xls, ods and docx. Any other archive or Office file is refused."""
    if data.startswith(_ZIP):
        return _archived(data)
    if data.startswith(_COMPOUND):
        return _compound(data)
    return "xls" if _BARE_XLS.match(data) else None


def refuse_unread(data: bytes) -> None:
    """Name a format that has no reader, since some of them would pass for text."""
    for signature, what, remedy in _UNREAD:
        if signature.match(data, 0, 2048):
            raise _unsupported(what, remedy)


def _archived(data: bytes) -> str:
    import zipfile

    from crossfoot.readers.archive import reporting_damage

    def start(name: str) -> bytes:
        if name not in names:
            return b""
        with archive.open(name) as part:
            return part.read(1 << 20)

    with reporting_damage(), zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = set(archive.namelist())
        if any(part.flag_bits & 1 for part in archive.infolist()):
            raise ReadError(ENCRYPTED)
        kind, types = start("mimetype"), start("[Content_Types].xml")
        if b"encryption-data" in start("META-INF/manifest.xml"):
            raise ReadError(ENCRYPTED)
    if kind.startswith(_OPEN_DOCUMENT + b"spreadsheet"):
        return "ods"
    if kind.startswith(_OPEN_DOCUMENT + b"text"):
        raise _unsupported("OpenDocument text", _AS_DOCX)
    if kind.startswith(_OPEN_DOCUMENT) or "ppt/presentation.xml" in names:
        raise _unsupported("a presentation", "save it as PDF")
    if "xl/workbook.bin" in names or "Index/Document.iwa" in names:
        raise _unsupported("an xlsb or iWork file", _AS_XLSX)
    if any(name.startswith("word/") for name in names):
        return "docx"
    if b"spreadsheetml" in types:
        return "xlsx"
    raise _unsupported("an archive", "unpack it")


def _compound(data: bytes) -> str:
    def has(stream: str) -> bool:
        return f"{stream}\0".encode("utf-16-le") in data

    if has("EncryptedPackage"):
        raise ReadError(ENCRYPTED)
    # Either may be embedded in the other. Word keeps what it embeds in an ObjectPool.
    workbook = any(map(has, ("Workbook", "Book", "WORKBOOK", "BOOK", "workbook")))
    if has("WordDocument") and (not workbook or has("ObjectPool")):
        raise _unsupported("a Word 97 file", _AS_DOCX)
    if has("PowerPoint Document"):
        raise _unsupported("a presentation", "save it as PDF")
    if not workbook:
        raise ReadError(f"it is truncated, encrypted or no workbook; {_AS_XLSX} with no password")
    return "xls"


def _unsupported(what: str, remedy: str) -> ReadError:
    return ReadError(f"it is {what}, which is not supported; {remedy}")
