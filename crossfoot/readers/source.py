"""The text of a file, and places in it."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from crossfoot.document.model import Place
from crossfoot.document.raw import Block, Grid
from crossfoot.readers import limits
from crossfoot.readers.limits import ReadError

Progress = Callable[[int, int], None]
"""Told how much is done, and of what total."""
PageAt = Callable[[int], int | str | None]
"""Gives the printed page of an offset."""

_LINE_END = re.compile(r"\r\n?|\n")
_COLOUR_CODE = re.compile(r"\x1b\[[\d;]{0,20}m")
_MARKUP = re.compile(r"<[a-zA-Z/!][^<>]*>|&#?\w+;")
_DIGITS = re.compile(r"\d+(?:[.,]\d+)*")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_MISDECLARED = ["iso-8859-1", "iso8859-1", "latin1", "latin-1", "utf-16"]
"""Browsers do not take a page at its word on these. Its dashes would become control codes."""


def decode(data: bytes, encoding: str | None) -> str:
    text = _decoded_as(data, encoding) if encoding else _detected(data)
    if text is None or "\0" in text or len(_CONTROL.findall(text, 0, 4096)) > 40:
        raise ReadError(
            "it is binary, or not in UTF-8, UTF-16 or Windows-1252; "
            "if it is text, name its encoding with the encoding option"
        )
    # Blanked, not removed, so that offsets stay true.
    return _COLOUR_CODE.sub(lambda code: " " * len(code[0]), text.removeprefix("\ufeff"))


def _detected(data: bytes) -> str | None:
    """By a byte-order mark, as UTF-8 if valid, as a page declares, or else as Windows-1252."""
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    # Any bytes pass for Latin-1, so naming it last keeps the library from guessing.
    found = UnicodeDammit(
        data,
        user_encodings=["utf-8", declared, "cp1252", "l1"],
        exclude_encodings=_MISDECLARED,
    )
    return None if found.original_encoding == "l1" else found.unicode_markup


def _decoded_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise ReadError(f"{encoding!r} is not an encoding; try one such as cp1250") from None
    except UnicodeError:
        raise ReadError(f"it is not in {encoding}; name another encoding, or none") from None


class Source:
    """A text whose character offsets can be turned into places."""

    def __init__(self, text: str, page_at: PageAt = lambda offset: None) -> None:
        limits.check_text(text)
        self.text, self._page_at = text, page_at
        # A pattern that starts with one fixed character is searched for much faster.
        ends = chain(re.finditer("\n", text), re.finditer("\r(?!\n)", text))
        self._line_starts = [0, *sorted(map(re.Match.end, ends))]

    def place(self, start: int, end: int) -> Place:
        return Place(
            None, self._page_at(start), bisect_right(self._line_starts, start), (start, end)
        )

    def line_place(self, offset: int) -> Place:
        return Place(None, self._page_at(offset), bisect_right(self._line_starts, offset))

    def narrowed(self, place: Place, parts: Iterable[str]) -> Iterator[Place]:
        """The place of each of the texts that stand one after another within a place."""
        start, end = place.span or (0, 0)
        shown = _MARKUP.sub(lambda markup: " " * len(markup[0]), self.text[start:end])
        position = 0
        for part in parts:
            # Tags or entities may part a sign from its digits.
            digits = _DIGITS.search(part)
            for written in (part, digits[0] if digits else part):
                if (found := shown.find(written, position)) >= 0:
                    position = found + len(written)
                    yield self.place(start + found, start + position)
                    break
            else:
                yield place

    def lines(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Each line between two offsets: where it starts, and its text without the line end."""
        for match in _LINE_END.finditer(self.text, start, end):
            yield start, self.text[start : match.start()]
            start = match.end()
        yield start, self.text[start:end]

    def moved(self, blocks: Iterable[Block], offset: int, *, spans: bool = True) -> Iterator[Block]:
        """Blocks read from the excerpt that starts at `offset`, placed in the whole text."""
        lines_before = bisect_right(self._line_starts, offset) - 1

        def move(place: Place) -> Place:
            if place.span and spans:
                return self.place(place.span[0] + offset, place.span[1] + offset)
            return Place(None, self._page_at(offset), lines_before + (place.line or 1))

        for block in blocks:
            if isinstance(block, Grid):
                cells = [replace(cell, place=move(cell.place)) for cell in block.cells]
                block = replace(block, cells=cells)
            yield replace(block, place=move(block.place))
