"""An HTML page as one flat list, in the order in which lxml's parser meets things.

Building lxml's own tree, visiting it from Python and freeing it take several times as long.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, takewhile
from typing import Any

from lxml import etree

from crossfoot.readers import limits

_GROUPS = frozenset({"table", "thead", "tbody", "tfoot"})
_PARENTS = {"tr": _GROUPS, "td": _GROUPS | {"tr"}, "th": _GROUPS | {"tr"}}
_MOST_LEFT_OPEN = 50


@dataclass(slots=True, eq=False)
class Element:
    tag: str
    attributes: Mapping[str, str]
    first: int
    last: int = 0
    """With `first`, the positions of its start and its end in the list."""
    rows: int = 0
    """In a table: how many rows there are, those of inner tables included."""
    frames: bool = False
    """Whether it is a table around another. A one-row table in a cell is just that cell's text."""
    cut_short: int = 0
    """How many elements within it have been ended, which the parser still holds open."""


Event = Element | str | None
"""The start of an element, some text, or the end of the innermost open element."""


class Elements:
    def __init__(self, html: str) -> None:
        listener = _Listener()
        # An HTML parser expands no entity that the page declares, and fetches nothing.
        options: dict[str, Any] = {"encoding": "utf-8", "huge_tree": True, "target": listener}
        etree.fromstring(html.encode(errors="replace"), etree.HTMLParser(**options))
        self.events, self.styles = listener.events.copy(), listener.styles
        # The parser is in a cycle, and would hold the whole page until the collector next runs.
        listener.events.clear()

    def text(self, element: Element, most: int | None = None) -> str:
        """The text within an element, or within as many of its first events."""
        stop = min(element.last, element.first + most) if most else element.last
        return "".join(
            event for event in self.events[element.first : stop] if isinstance(event, str)
        )


class _Listener:
    """What lxml calls a parser target."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.styles: list[Element] = []
        self.data = self.events.append
        self._open: list[Element] = []
        self._tables: list[Element] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag in _PARENTS and self._tables and self._open[-1].tag not in _PARENTS[tag]:
            self._end_sibling(_PARENTS[tag])
        element = Element(tag, attributes or {}, len(self.events))
        self.events.append(element)
        self._open.append(element)
        if len(self._open) > limits.NESTING.most:
            raise limits.NESTING.error()
        if tag == "tr" and self._tables:
            self._tables[-1].rows += 1
        elif tag == "table":
            self._tables.append(element)
        elif tag == "style":
            self.styles.append(element)

    def _end_sibling(self, parents: frozenset[str]) -> None:
        """A new cell or row ends the last, which the parser misses if a tag in that is open."""
        within = takewhile(lambda element: element.tag not in parents, reversed(self._open))
        ended = list(islice(within, _MOST_LEFT_OPEN))
        while ended and ended[-1].tag not in _PARENTS:
            ended.pop()
        held = sum(1 + element.cut_short for element in ended)
        for element in ended:
            element.cut_short = 0
            self.end("")
        self._open[-1].cut_short += held

    def end(self, _tag: str) -> None:
        if (element := self._open[-1]).cut_short:
            element.cut_short -= 1
            return
        self._open.pop()
        element.last = len(self.events)
        self.events.append(None)
        if element.tag == "table":
            self._tables.pop()
            for outer in self._tables[-1:]:
                outer.rows += element.rows
                outer.frames |= element.rows > 1

    def close(self) -> None:
        while self._open:
            self.end("")
