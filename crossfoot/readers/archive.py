"""An xlsx archive, checked and slimmed before openpyxl sees it.

openpyxl's streaming mode skips merges and cannot tell a blank from a formula never calculated,
and it would visit every one of a million empty rows. Scanning the bytes first settles all three.
"""

import io
import re
import zipfile
from dataclasses import dataclass

from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError
from crossfoot.readers.marks import is_footnote_mark

_EMPTY_CELL = re.compile(rb"<c(?: [^<>]*)?/>")
_EMPTY_ROW = re.compile(rb"<row(?: [^<>]*)?(?:/>|></row>)")
_UNNUMBERED = re.compile(rb'<(?:row|c)(?:/?>| (?![^<>]*?\br="))')
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_FORMULA = re.compile(
    rb"<c ([^<>]*)><f\b[^<>]*(?:/>|>[^<]*</f>)(?:<v>([^<]*)</v>|<v ?/>)?</c>",
)
_ADDRESS = re.compile(rb'\br="(\w+)"')
_RAISED_RUN = re.compile(
    rb'<r><rPr>(?:<(?!vertAlign)[^<>]*/>){0,16}<vertAlign val="superscript" ?/>'
    rb"(?:<[^<>]*/>){0,16}</rPr><t[^<>]*>([^<]*)</t></r>"
)
_CALCULATE_ON_LOAD = re.compile(rb'fullCalcOnLoad="(?:1|true)"')


@dataclass(frozen=True, slots=True)
class SheetScan:
    merges: list[str]
    uncalculated: str | None
    """The address of a formula that has no stored result."""


def slimmed(data: bytes) -> tuple[io.BytesIO, dict[str, SheetScan]]:
    """The archive to open, and what was found in each part of it."""
    slim, scans = io.BytesIO(), {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(slim, "w") as copy:
        parts = {part.filename: part for part in archive.infolist()}
        limits.UNPACKED_BYTES.check(sum(part.file_size for part in parts.values()))
        names = [name for name in parts if name.endswith((".xml", ".rels"))]
        _check(archive, names)
        workbook = archive.read("xl/workbook.xml") if "xl/workbook.xml" in parts else b""
        for name in names:
            xml = _without_footnote_marks(archive.read(name))
            if b"sheetData" in xml:
                xml = _without_empty_rows(xml)
                merges = [match.decode() for match in _MERGE.findall(xml)]
                scans[name] = SheetScan(merges, _uncalculated(xml, workbook))
            copy.writestr(name, xml)
    return slim, scans


def _check(archive: zipfile.ZipFile, names: list[str]) -> None:
    """In pieces, so that a refusal needs little memory."""
    cells = tags = 0
    for name in names:
        with archive.open(name) as part:
            while piece := part.read(1 << 22):
                if b"<!DOCTYPE" in piece or b"<!ENTITY" in piece:
                    raise ReadError("it declares XML entities; open it in Excel and save it again")
                cells += piece.count(b"</c>") + piece.count(b":c>")
                tags += piece.count(b"<")
                limits.CELLS.check(cells)
                limits.TAGS.check(tags)


def _without_empty_rows(xml: bytes) -> bytes:
    if _UNNUMBERED.search(xml):
        return xml  # Positions come from counting, so the empty ones matter.
    return _EMPTY_ROW.sub(b"", _EMPTY_CELL.sub(b"", xml))


def _without_footnote_marks(xml: bytes) -> bytes:
    return _RAISED_RUN.sub(
        lambda run: b"" if is_footnote_mark(run[1].decode(errors="replace")) else run[0], xml
    )


def _uncalculated(xml: bytes, workbook: bytes) -> str | None:
    formulas = _FORMULA.findall(xml)
    # A result that is the empty string is stored as a blank of type "str".
    blank = [cell for cell, result in formulas if not result and b't="str"' not in cell]
    # Some libraries store 0 for every formula, and ask Excel to calculate on opening.
    if _CALCULATE_ON_LOAD.search(workbook) and all(result == b"0" for _, result in formulas):
        blank = [cell for cell, _ in formulas]
    if not blank:
        return None
    address = _ADDRESS.search(blank[0])
    return address[1].decode() if address else "a cell"
