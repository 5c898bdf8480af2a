"""An HTML tree whose elements know where they stand in the text.

lxml keeps no offsets, so each block's start tag is given its own as an attribute before parsing.
"""

import re
from collections.abc import Iterable
from typing import Any

from lxml import etree

from crossfoot.document.model import NOWHERE, Place
from crossfoot.document.raw import Block
from crossfoot.readers import limits
from crossfoot.readers.source import Source

_OFFSET = "_at"
_BLOCK = r"(?:t[dh]|table|caption|p|div|h[1-6]|li|pre|blockquote|center|d[dt]|body)(?=[\s/>])"
_BLOCK_START = re.compile(f"<(?:{_BLOCK}|br(?=[ />]))", re.I)
_BLOCK_EDGE = re.compile(f"</?{_BLOCK}", re.I)
_CELL_EDGE = re.compile(r"</?t(?:[dhr]|able)[\s/>]", re.I)
_BEFORE_TEXT = re.compile(r"(?:<[^<>]*>|\s+|&nbsp;|&#160;|&#xa0;)*+", re.I)
_SPACES = ("&nbsp;", "&#160;", "&#xa0;")


class Markup:
    def __init__(self, text: str) -> None:
        limits.TAGS.check(text.count("<"))
        limits.CELLS.check(sum(map(text.count, ("<td", "<TD", "<th", "<TH"))))
        self._source = Source(text)
        self.length = len(text)
        marked = _BLOCK_START.sub(lambda tag: f"{tag[0]} {_OFFSET}={tag.start()} ", text)
        # An HTML parser expands no entity that the page declares, and fetches nothing.
        parser = etree.HTMLParser(
            encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True
        )
        root = etree.fromstring(marked.encode(errors="replace"), parser)
        if any("depth" in error.message for error in parser.error_log):
            raise limits.NESTING.error()
        self.root: Any = etree.Element("html") if root is None else root

    def start(self, element: Any) -> int | None:
        """None for an element that the parser supplied."""
        offset = element.get(_OFFSET, "")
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
