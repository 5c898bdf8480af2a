"""An HTML page whose elements know where they stand in the text.

lxml keeps no offsets, so each block's start tag is given its own as an attribute before parsing.
"""

import re
from collections.abc import Iterable

from crossfoot.document.model import NOWHERE, Place
from crossfoot.document.raw import Block
from crossfoot.readers import limits
from crossfoot.readers.elements import Element, Elements
from crossfoot.readers.pages import Pages
from crossfoot.readers.source import Source

SPACERS = "_spacers"
"""The attribute of a cell that stands for several blank ones: their colspans, between commas."""
_OFFSET = "_at"
_BLOCK = r"(?:t[dh]|table|caption|p|div|h[1-6]|li|pre|blockquote|center|d[dt]|body)(?=[\s/>])"
_BLANK = r"(?:\s++|&nbsp;|&#160;|&#xa0;|</?(?:font|span|div|p|b|i|u|br)(?![^\s/>])[^<>]*+>)*+"
_SPACER = rf"td(?:\s[^<>]*+)?(?:(?<=/)>|>{_BLANK}</td>)"
_BLOCK_START = re.compile(rf"<(?:({_SPACER}(?:\s*+<{_SPACER})*+)|{_BLOCK}|br(?=[ />]))", re.I)
_CELL_TAG = re.compile(r"<td[^<>]*", re.I)
_ORDINARY_CELL = re.compile(
    r"""<td(?:\s+(?:colspan="?(\d{1,3})"?|(?:style|v?align|width|nowrap|bgcolor)="[^"<>]*+"))*+\s*/?>"""
)
_BLOCK_EDGE = re.compile(f"</?{_BLOCK}", re.I)
_CELL_EDGE = re.compile(r"</?t(?:[dhr]|able)[\s/>]", re.I)
_BEFORE_TEXT = re.compile(r"(?:<[^<>]*>|\s+|&nbsp;|&#160;|&#xa0;)*+", re.I)
_XHTML_PREFIX = re.compile(r"""xmlns:(\w+)\s*=\s*["']http://www\.w3\.org/1999/xhtml["']""")
_CDATA = re.compile(r"<!\[CDATA\[([^<>{}]*)\]\]>")
_SPACES = ("&nbsp;", "&#160;", "&#xa0;")


class Markup:
    def __init__(self, text: str) -> None:
        limits.TAGS.check(tags := text.count("<"))
        limits.check_text(text)
        text = _as_html(text)
        if tags > limits.CELLS.most:
            limits.CELLS.check(sum(map(text.count, ("<td", "<TD", "<th", "<TH"))))
        self.source = Source(text, Pages(text).at)
        self.length = len(text)
        self.elements = Elements(_BLOCK_START.sub(_marked, text))

    def start(self, element: Element) -> int | None:
        """None for an element that the parser supplied."""
        offset = element.attributes.get(_OFFSET, "")
        return int(offset) if offset.isdecimal() and len(offset) < 10 else None

    def place(self, start: int | None) -> Place:
        """The line of a start tag."""
        return NOWHERE if start is None else self.source.line_place(start)

    def placed(self, blocks: list[Block], text: str, start: int | None) -> Iterable[Block]:
        """Blocks read from an element's text. Where tags or entities shift it, only lines hold."""
        first = self.source.text.find(">", start or 0) + 1
        return self.source.moved(blocks, first, spans=self.source.text.startswith(text, first))

    def cell_place(self, start: int | None, last: int | None) -> Place:
        return self._text_place(start, last, _CELL_EDGE, self.length)

    def paragraph_place(self, start: int | None, last: int | None, limit: int | None) -> Place:
        return self._text_place(start, last, _BLOCK_EDGE, limit or self.length)

    def _text_place(
        self, start: int | None, last: int | None, edge: re.Pattern[str], limit: int
    ) -> Place:
        """From the first visible character after a start tag to the last before the next edge.

        `last` is the offset of the last element in the text whose own tags would pass for edges.
        """
        text = self.source.text
        before = None if start is None else _BEFORE_TEXT.match(text, start)
        if before is None:
            return NOWHERE
        first = before.end()
        found = edge.search(text, max(first, (last or 0) + 1), limit)
        if found and last and edge is _BLOCK_EDGE:
            found = edge.search(text, found.end(), limit)
        end = found.start() if found else max(first, limit)
        while end > first:
            if text[end - 1].isspace():
                end -= 1
            elif text.endswith(_SPACES, first, end):
                end -= len("&nbsp;")
            elif text[end - 1] == ">" and (tag := text.rfind("<", first, end)) > 0:
                end = tag
            else:
                break
        return self.source.place(first, end)


def _as_html(text: str) -> str:
    """XHTML without the prefixes and CDATA that an HTML parser does not know. Offsets hold."""
    if prefix := _XHTML_PREFIX.search(text, 0, 10_000):
        tag = re.compile(rf"(</?){prefix[1]}:(\w+)")
        text = tag.sub(lambda found: (found[1] + found[2]).ljust(len(found[0])), text)
    if "<![CDATA[" in text:
        # Empty comments of the same lengths as the two marks.
        text = _CDATA.sub(r"<!--  -->\1<!>", text)
    return text


def _marked(tag: re.Match[str]) -> str:
    """Most cells of a filing are spacers. They need no offset, nor the fonts of their spaces."""
    if not tag[1]:
        return f"{tag[0]} {_OFFSET}={tag.start()} "
    spacers = tag[0].lower()
    widths = _ORDINARY_CELL.findall(spacers)
    if len(widths) == spacers.count("<td") and "display" not in spacers:
        # Nor, if nothing could hide them, an element each.
        return f'<td {SPACERS}="{",".join(widths)}"></td>'
    return "".join(f"{start.removesuffix('/')}></td>" for start in _CELL_TAG.findall(tag[0]))
