"""The page numbers that an HTML report prints.

A number beside a page break is taken for the page's only if the pages around it count along.
"""

import html
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

Folio = tuple[str, int]
"""A printed page number: ("F-", 5) for "F-5", and ("", 23) for "23"."""

_REACH = 4000
"""How many characters of markup a running header or footer may take."""
_BREAKS = [
    re.compile(r"<hr\b"),
    re.compile(
        r"break(?:[\"']|-(?:before|after) ?: ?(?:always|page)[^<>]{0,500}>(?:[^<>]{1,12}</\w+>)?)"
    ),
]
_LINE_EDGE = re.compile(r"</?(?:p|div|t[dhr]|br|center|h\d|li)\b[^<>]*>")
_INLINE_DIV = re.compile(r"<div[^<>]*display: ?inline\b[^<>]*>([^<]*+(?:<(?!/?div)[^<]*+)*+)</div>")
_ROW_EDGE = re.compile(r"</?t(?:r|able)\b[^<>]*>")
_FIGURE = re.compile(r"\W*\d[\d\W]*")
_TAG = re.compile(r"<[^<>]*>|<[^<>]*$")
_NUMBER = r"(?:([a-z]{1,2}) ?[-–‑] ?)?(\d{1,3})"
_AT_AN_END = [
    re.compile(rf"(?:^|[\s|])[-–—(\[]?{_NUMBER} ?[-–—)\]]?(?: of \d+)?$"),
    re.compile(rf"^(?:page )?{_NUMBER}[\s|]"),
]


class Pages:
    def __init__(self, text: str) -> None:
        # Offsets must hold, and this is the one letter that grows when made small.
        text = text.replace("İ", "i").lower()
        self._starts = sorted({0, *_breaks(text)})
        extents = list(pairwise([*self._starts, len(text)])) if len(self._starts) > 1 else []
        feet = _counted([_candidates(text, *extent, foot=True) for extent in extents])
        if 2 * len(feet) <= sum(end - start > _REACH // 2 for start, end in extents):
            heads = _counted([_candidates(text, *extent, foot=False) for extent in extents])
            feet = _spread(heads, 1) if len(heads) > len(feet) else _spread(feet, -1)
        else:
            feet = _spread(feet, -1)
        self._pages = {
            index: f"{prefix}{number}" if prefix else number
            for index, (prefix, number) in feet.items()
        }

    def at(self, offset: int) -> int | str | None:
        return self._pages.get(bisect_right(self._starts, offset) - 1)


def _breaks(text: str) -> Iterator[int]:
    """Each lies between tags. A number that bears the break itself ends the page before."""
    for pattern in _BREAKS:
        for found in pattern.finditer(text):
            if found[0].startswith("break-after"):
                yield found.end()
            elif (tag := text.rfind("<", max(found.start() - 500, 0), found.start() + 1)) > 0:
                yield tag


def _candidates(text: str, start: int, end: int, *, foot: bool) -> list[Folio]:
    """The numbers at either end of the short lines at the foot or head of a stretch of text."""
    if foot and end - start > _REACH:
        start = text.find("<", end - _REACH, end)
    excerpt = text[start : min(end, start + _REACH)] if start >= 0 else ""
    return [
        (f"{match[1].upper()}-" if match[1] else "", int(match[2]))
        for line in islice(_short_lines(excerpt, -1 if foot else 1), 3)
        for pattern in _AT_AN_END
        if (match := pattern.search(line))
    ]


def _short_lines(excerpt: str, step: int) -> Iterator[str]:
    """From one end, as far as the first paragraph or row of figures."""
    if "inline" in excerpt:
        excerpt = _INLINE_DIV.sub(r"\1", excerpt)
    for row in _ROW_EDGE.split(excerpt)[::step]:
        pieces = filter(None, _LINE_EDGE.split(row)[::step])
        texts = (" ".join(html.unescape(_TAG.sub("", piece)).split()) for piece in pieces)
        lines: Iterable[str] = filter(None, texts)
        if "<td" in row:
            lines = list(lines)
            if sum(_FIGURE.fullmatch(line) is not None for line in lines) > 1:
                return
        for line in lines:
            if len(line) > 120:
                return
            yield line


def _counted(candidates: list[list[Folio]]) -> dict[int, Folio]:
    """For each stretch whose number is next to that of a near one, the number."""
    offered = [(index, own) for index, own in enumerate(candidates) if own]
    counted: dict[int, Folio] = {}
    for position, (index, own) in enumerate(offered):
        before = {f for _, other in offered[max(position - 3, 0) : position] for f in other}
        after = {f for _, other in offered[position + 1 : position + 4] for f in other}
        support = {
            (prefix, n): ((prefix, n - 1) in before) + ((prefix, n + 1) in after)
            for prefix, n in own
        }
        if support[best := max(own, key=support.__getitem__)]:
            counted[index] = best
    return counted


def _spread(counted: dict[int, Folio], step: int) -> dict[int, Folio]:
    """Not every rule is a page break: all between the feet of pages 4 and 5 is on page 5."""
    spread = dict(counted)
    for (first, one), (last, other) in pairwise(counted.items()):
        if other == (one[0], one[1] + 1):
            spread.update(dict.fromkeys(range(first + 1, last), other if step < 0 else one))
    return spread
