"""The words and rules of a PDF's pages, from pdfium."""

import ctypes
import math
import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from crossfoot.readers import limits
from crossfoot.readers.layout.lines import Rule, Word
from crossfoot.readers.limits import ReadError

# pdfium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_WORD = re.compile(r"(?:[^\s.\0\u200b]|\.(?!\.\.| \. \.))+|(?P<leader>\.(?: ?\.)+)")
_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|medi", re.I)
_ITALIC = re.compile(rb"ital|oblique|-it\b", re.I)
_LINE_END_HYPHEN = str.maketrans("\x02\ufffe\xad", "---")
_THICKEST_RULE = 3.5

_Box = tuple[float, float, float, float]
"""Left, right, top, bottom."""


class Page(NamedTuple):
    words: list[Word]
    rules: list[Rule]
    pictured: bool


def pages(data: bytes) -> Iterator[tuple[Page, int]]:
    """Each page, and how many there are. The lock is never held while the caller runs."""
    document, count = _open(data)
    try:
        limits.PAGES.check(count)
        for number in range(count):
            with _LOCK, closing(document[number]) as page, closing(page.get_textpage()) as text:
                read = _PageReader(page.raw, text).read()
            yield read, count
    except pypdfium2.PdfiumError as error:
        raise ReadError("one of its pages is damaged; download it again") from error
    finally:
        with _LOCK:
            document.close()


def _open(data: bytes) -> tuple[Any, int]:
    with _LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise ReadError("it is encrypted; save a copy with no password") from error
            raise ReadError("it is truncated, damaged or not a PDF; download it again") from error
        return document, len(document)


class _PageReader:
    """Asks pdfium only about the first and last letter of most words: each call is slow."""

    def __init__(self, page: Any, text: Any) -> None:
        self._page, self._handle = page, text.raw
        self._rect = pdfium.FS_RECTF()
        self._font = ctypes.create_string_buffer(128)
        self._looks: dict[bytes, tuple[bool, bool]] = {}
        count = text.count_chars()
        self._text = text.get_text_range(errors="replace")
        if len(self._text) != count:
            codes = (pdfium.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join(
                chr(code if code < 0xD800 or code >> 13 == 7 else 32) for code in codes
            )
        self._turns = 0

    def read(self) -> Page:
        matches = [match for match in _WORD.finditer(self._text) if not match["leader"]]
        turns = [self._turn(match.start()) for match in matches]
        if matches:
            # A wide table is often set sideways. Text at any other angle is a stamp or a margin.
            self._turns = Counter(turns).most_common(1)[0][0] or 0
        words = [
            word
            for match, turn in zip(matches, turns, strict=True)
            if turn == self._turns
            for word in self._words(*match.span())
            if word.bottom > word.top
        ]
        kinds = [(pdfium.FPDFPageObj_GetType(item), item) for item in self._objects()]
        rules = (self._rule(item) for kind, item in kinds if kind == pdfium.FPDF_PAGEOBJ_PATH)
        pictured = any(kind == pdfium.FPDF_PAGEOBJ_IMAGE for kind, _ in kinds)
        return Page(words, [rule for rule in rules if rule], pictured)

    def _turn(self, index: int) -> int | None:
        """Quarter turns clockwise. A slanted font passes for a small angle."""
        quarters = pdfium.FPDFText_GetCharAngle(self._handle, index) / (math.pi / 2)
        return round(quarters) % 4 if abs(quarters - round(quarters)) < 0.25 else None

    def _words(self, start: int, end: int) -> Iterator[Word]:
        first = self._box(start)
        last = self._box(end - 1) if end - start > 1 else first
        size = first[3] - first[2]
        level = abs(first[3] - last[3]) < 0.12 * size and abs(first[2] - last[2]) < 0.2 * size
        if level and 0 < last[1] - first[0] < (0.62 * (end - start) + 0.4) * size:
            yield self._word(start, end, first, last)
            return
        # A raised mark, a jump across the page or a line break lies inside: go letter by letter.
        last = first
        for index in range(start + 1, end):
            box = self._box(index)
            if abs(box[3] - last[3]) > 0.15 * size or abs(box[0] - last[1]) > 0.5 * size:
                yield self._word(start, index, first, last)
                start, first = index, box
            last = box
        yield self._word(start, end, first, last)

    def _word(self, start: int, end: int, first: _Box, last: _Box) -> Word:
        pdfium.FPDFText_GetFontInfo(self._handle, start, self._font, len(self._font), None)
        name = self._font.value
        if name not in self._looks:
            self._looks[name] = bool(_BOLD.search(name)), bool(_ITALIC.search(name))
        text = self._text[start:end].translate(_LINE_END_HYPHEN)
        return Word(text, first[0], last[1], first[2], first[3], *self._looks[name])

    def _box(self, index: int) -> _Box:
        rect = self._rect
        pdfium.FPDFText_GetLooseCharBox(self._handle, index, rect)
        return self._upright(rect.left, rect.right, rect.top, rect.bottom)

    def _upright(self, left: float, right: float, top: float, bottom: float) -> _Box:
        box = left, right, -top, -bottom
        for _ in range(self._turns):
            box = box[2], box[3], -box[1], -box[0]
        return box

    def _objects(self) -> Iterator[Any]:
        count = pdfium.FPDFPage_CountObjects(self._page)
        return (pdfium.FPDFPage_GetObject(self._page, number) for number in range(count))

    def _rule(self, path: Any) -> Rule | None:
        edges = [ctypes.c_float() for _ in range(4)]
        pdfium.FPDFPageObj_GetBounds(path, *edges)
        left, right, top, bottom = self._upright(*(edges[n].value for n in (0, 2, 3, 1)))
        return Rule(left, right, (top + bottom) / 2) if bottom - top < _THICKEST_RULE else None
