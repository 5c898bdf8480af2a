"""An HTML page whose elements know where they stand in the text.

lxml keeps no offsets, so each block's start tag is given its own as an attribute before parsing.
"""

import re
from collections.abc import Iterable

from crossfoot.document.model import NOWHERE, Place
from crossfoot.document.raw import Block
from crossfoot.readers import limits
from crossfoot.readers.elements import Element, Elements
from crossfoot.readers.source import Source

_OFFSET = "_at"
_BLOCK = r"(?:t[dh]|table|caption|p|div|h[1-6]|li|pre|blockquote|center|d[dt]|body)(?=[\s/>])"
_BLANK = r"(?:\s++|&nbsp;|&#160;|&#xa0;|</?(?:font|span|div|p|b|i|u|br)(?![^\s/>])[^<>]*+>)*+"
_BLOCK_START = re.compile(rf"<(?:(td(?:\s[^<>]*+)?>){_BLANK}</td>|{_BLOCK}|br(?=[ />]))", re.I)
_BLOCK_EDGE = re.compile(f"</?{_BLOCK}", re.I)
_CELL_EDGE = re.compile(r"</?t(?:[dhr]|able)[\s/>]", re.I)
_BEFORE_TEXT = re.compile(r"(?:<[^<>]*>|\s+|&nbsp;|&#160;|&#xa0;)*+", re.I)
_SPACES = ("&nbsp;", "&#160;", "&#xa0;")


class Markup:
    def __init__(self, text: str) -> None:
        limits.TAGS.check(tags := text.count("<"))
        if tags > limits.CELLS.most:
            limits.CELLS.check(sum(map(text.count, ("<td", "<TD", "<th", "<TH"))))
        self._source = Source(text)
        self.length = len(text)
        self.elements = Elements(_BLOCK_START.sub(_marked, text))

    def start(self, element: Element) -> int | None:
        """None for an element that the parser supplied."""
        offset = element.attributes.get(_OFFSET, "")
        return int(offset) if offset.isdecimal() and len(offset) < 10 else None

    def place(self, start: int | None) -> Place:
        """The line of a start tag."""
        return NOWHERE if start is None else self._source.line_place(start)

    def placed(self, blocks: list[Block], text: str, start: int | None) -> Iterable[Block]:
        """Blocks read from an element's text. Where tags or entities shift it, only lines hold."""
        first = self._source.text.find(">", start or 0) + 1
        return self._source.moved(blocks, first, spans=self._source.text.startswith(text, first))

    def cell_place(self, start: int | None) -> Place:
        return self._text_place(start, _CELL_EDGE, self.length)

    def paragraph_place(self, start: int | None, limit: int | None) -> Place:
        return self._text_place(start, _BLOCK_EDGE, limit or self.length)

    def _text_place(self, start: int | None, edge: re.Pattern[str], limit: int) -> Place:
        """From the first visible character after a start tag to the last before the next edge."""
        text = self._source.text
        before = None if start is None else _BEFORE_TEXT.match(text, start)
        if before is None:
            return NOWHERE
        first = before.end()
        found = edge.search(text, first, limit)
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
        return self._source.place(first, end)


def _marked(tag: re.Match[str]) -> str:
    """Most cells of a filing are spacers. They need no offset, nor the fonts of their spaces."""
    return f"<{tag[1]}</td>" if tag[1] else f"{tag[0]} {_OFFSET}={tag.start()} "
