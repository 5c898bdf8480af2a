"""Word documents, through python-docx, as they read with every tracked change accepted.

The document is written out as plain HTML, so that one reader decides for both formats what a
heading, a footnote mark, a struck-out figure and a nested table are.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.opc.package import OpcPackage
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from crossfoot.document.model import NOWHERE
from crossfoot.document.raw import Block, Grid
from crossfoot.readers import html
from crossfoot.readers.archive import repacked, reporting_damage
from crossfoot.readers.source import Progress
from crossfoot.readers.word_styles import Styles, setting

_P, _R, _T, _TBL, _TR, _TC, _BOX, _SYMBOL, _FIELD = (
    qn(f"w:{name}") for name in ("p", "r", "t", "tbl", "tr", "tc", "txbxContent", "sym", "fldChar")
)
_WRAPPERS = {
    qn(f"w:{name}")
    for name in "sdt sdtContent ins moveTo hyperlink smartTag customXml fldSimple dir bdo".split()  # noqa: SIM905
}
"""What they hold is shown. Deletions are not among them."""
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_CHARACTERS = {
    qn("w:tab"): "\t",
    qn("w:ptab"): "\t",
    qn("w:br"): "<br>",
    qn("w:cr"): "<br>",
    qn("w:noBreakHyphen"): "-",
}
_NOTES = {qn("w:footnoteReference"): "footnote", qn("w:endnoteReference"): "endnote"}
_TAB_BETWEEN_FIGURES = re.compile(r"(?<=\d)((?:</\w+>)*)\t+(?=(?:<\w+>)*\d)")
"""As a space, it would pass for the separator in 120 110."""
_SYMBOL_FONT = 0xF000
"""Word moves the characters of that font, its minus among them, up by this much."""
_SYMBOLS = {
    **{_SYMBOL_FONT + ord(same): same for same in "0123456789()+,.%<=> "},
    **{0xF02D: "−", 0xF0A0: "€", 0xF0B1: "±", 0xF0B4: "×", 0xF0B7: "•", 0xF0BE: "—"},
}


def blocks(data: bytes, progress: Progress | None = None) -> list[Block]:
    with reporting_damage(OpcError):
        page = _Writer(OpcPackage.open(repacked(data)).main_document_part).page()
    return [_unplaced(block) for block in html.blocks(page, progress)]


def _unplaced(block: Block) -> Block:
    """A line of the HTML is no place in the file."""
    if isinstance(block, Grid):
        block = replace(block, cells=[replace(cell, place=NOWHERE) for cell in block.cells])
    return replace(block, place=NOWHERE)


@dataclass(slots=True)
class _Line:
    """A paragraph. Its markup keeps tabs, which may set a table's columns apart."""

    markup: str
    tag: str = "p"
    indent: float = 0

    @property
    def is_row(self) -> bool:
        return self.tag == "p" and "\t" in self.markup.strip(" \t")

    def written(self, in_cell: bool = False) -> str:
        markup = _TAB_BETWEEN_FIGURES.sub(r"\1<br>", self.markup) if in_cell else self.markup
        return f'<{self.tag} style="margin-left:{self.indent}pt">{markup}</{self.tag}>'


@dataclass(slots=True)
class _Cell:
    markup: str
    colspan: int
    rowspan: int = 1


class _Writer:
    def __init__(self, main: Any) -> None:
        self._body = parse_xml(main.blob).find(qn("w:body"))
        related = {
            link.reltype: link.target_part for link in main.rels.values() if not link.is_external
        }
        roots = {
            kind: parse_xml(related[kind].blob)
            for kind in (
                RELATIONSHIP_TYPE.STYLES,
                RELATIONSHIP_TYPE.FOOTNOTES,
                RELATIONSHIP_TYPE.ENDNOTES,
            )
            if kind in related
        }
        self._styles = Styles(roots.pop(RELATIONSHIP_TYPE.STYLES, ()))
        self._notes = {(note.tag, note.get(qn("w:id"))): note for r in roots.values() for note in r}
        self._cited: list[Any] = []
        self._boxes: list[Any] = []
        self._in_code: list[bool] = []
        """For each open field, whether its instructions are going by, and not its result."""

    def page(self) -> str:
        parts = [self._flow(self._body)]
        while self._cited:
            cited, self._cited = self._cited, []
            parts += map(self._flow, cited)
        return f"<html><body>{''.join(parts)}</body></html>"

    def _flow(self, parent: Any, *, in_cell: bool = False) -> str:
        parts: list[str] = []
        items = self._items(parent)
        for rows, run in groupby(items, lambda item: isinstance(item, _Line) and item.is_row):
            lines = list(run)
            if rows and len(lines) > 1 and not in_cell:
                parts.append(_tabbed([line for line in lines if isinstance(line, _Line)]))
            else:
                parts += [
                    line if isinstance(line, str) else line.written(in_cell) for line in lines
                ]
        return "".join(parts)

    def _items(self, parent: Any) -> Iterator[_Line | str]:
        carried = ""
        for element in _shown(parent):
            if element.tag == _TBL:
                if carried:
                    yield _Line(carried)
                carried = ""
                yield self._table(element)
            elif element.tag == _P:
                carried += "".join(self._run(run, element) for run in _shown(element))
                # Where the mark that ends a paragraph is deleted, it runs on into the next.
                if not _is_deleted(element.find(f"{qn('w:pPr')}/{qn('w:rPr')}")):
                    level = self._styles.heading(element)
                    yield _Line(
                        carried, f"h{level}" if level else "p", self._styles.indent(element)
                    )
                    carried = ""
                boxes, self._boxes = self._boxes, []
                yield from map(self._flow, boxes)
        if carried:
            yield _Line(carried)

    def _run(self, run: Any, paragraph: Any) -> str:
        if run.tag != _R:
            return ""
        look, text = self._styles.look(run, paragraph), ""
        for part in run:
            if part.tag == _FIELD:
                self._turn(part.get(qn("w:fldCharType")))
            elif not (look.hidden or any(self._in_code)):
                text += self._piece(part)
        if look.struck:
            return "\t" * text.count("\t")
        # A tag must not reach over a tab, where the line may be cut into cells.
        return "\t".join(look.around(piece) if piece else "" for piece in text.split("\t"))

    def _turn(self, stage: str) -> None:
        if stage == "begin":
            self._in_code.append(True)
        elif self._in_code:
            self._in_code[-1:] = [False] if stage == "separate" else []

    def _piece(self, part: Any) -> str:
        if part.tag == _T:
            text = (part.text or "").translate(_SYMBOLS)
            return escape(text, quote=False).replace("  ", "\xa0\xa0")
        if part.tag == _SYMBOL:
            plain = (part.get(qn("w:font")) or "").lower() == "symbol"
            code = int(part.get(qn("w:char")) or "20", 16)
            known = _SYMBOLS.get(code | _SYMBOL_FONT) if plain else None
            return escape(known or (chr(code) if 0x20 <= code < 0xD800 else "•"))
        if part.tag in _NOTES:
            note = self._notes.pop((qn(f"w:{_NOTES[part.tag]}"), part.get(qn("w:id"))), None)
            self._cited += [] if note is None else [note]
        elif len(part) and part.tag != qn("w:rPr"):
            self._boxes += _text_boxes(part)
        return _CHARACTERS.get(part.tag, "")

    def _table(self, table: Any) -> str:
        rows: list[tuple[str, list[_Cell]]] = []
        above: dict[int, _Cell] = {}
        for row in _shown(table):
            properties = row.find(qn("w:trPr"))
            if row.tag != _TR or _is_deleted(properties) or setting(properties, "hidden"):
                continue
            column = int(setting(properties, "gridBefore") or 0)
            cells, reaching = [_Cell("", column)] if column else [], {}
            for element in (child for child in _shown(row) if child.tag == _TC):
                own = element.find(qn("w:tcPr"))
                width = max(int(setting(own, "gridSpan") or 1), 1)
                if setting(own, "vMerge") not in ("", "restart") and column in above:
                    cell = above[column]
                    cell.rowspan += 1
                elif setting(own, "hMerge") not in ("", "restart") and cells:
                    cell = cells[-1]
                    cell.colspan += width
                else:
                    gone = setting(own, "cellDel")
                    cells.append(
                        cell := _Cell("" if gone else self._flow(element, in_cell=True), width)
                    )
                reaching[column] = cell
                column += width
            above = reaching
            rows.append(("th" if setting(properties, "tblHeader") else "td", cells))
        return _written(rows)


def _shown(parent: Any) -> Iterator[Any]:
    """The children, with those of content controls, links and insertions in their places."""
    for child in parent:
        if child.tag not in _WRAPPERS:
            yield child
        elif not setting(child.find(qn("w:sdtPr")), "showingPlcHdr"):
            yield from _shown(child)


def _is_deleted(properties: Any) -> bool:
    return bool(setting(properties, "del") or setting(properties, "moveFrom"))


def _text_boxes(drawing: Any) -> Iterator[Any]:
    """Word writes each twice, the second time for older programs."""
    for child in drawing:
        if child.tag == _BOX:
            yield child
        elif child.tag != _FALLBACK:
            yield from _text_boxes(child)


def _tabbed(lines: list[_Line]) -> str:
    """Lines with tabs in them, as a table.

    Typists use as many tabs as it takes to line a column up. So either every line has as many
    fields, or every line has as many tabs; if neither, nothing says which column a figure is in.
    """
    cut = [line.markup.split("\t") for line in lines]
    filled = [[field for field in fields if field.strip()] for fields in cut]
    if len(filled[0]) + 1 == len(filled[1]) and not cut[0][0].strip():
        filled[0].insert(0, "")  # A header has nothing over the labels.
    split = next((rows for rows in (filled, cut) if len(set(map(len, rows))) == 1), None)
    if split is None:
        return "".join(line.written() for line in lines)
    rows = []
    for line, (label, *fields) in zip(lines, split, strict=True):
        cells = [_Line(label, indent=line.indent).written(), *fields]
        rows.append(("td", [_Cell(markup, 1) for markup in cells]))
    return _written(rows)


def _written(rows: list[tuple[str, list[_Cell]]]) -> str:
    parts = ["<table>"]
    for tag, cells in rows:
        parts.append("<tr>")
        for cell in cells:
            parts.append(
                f"<{tag} colspan={cell.colspan} rowspan={cell.rowspan}>{cell.markup}</{tag}>"
            )
        parts.append("</tr>")
    return "".join([*parts, "</table>"])
