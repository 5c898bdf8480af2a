"""The words and rules of a PDF's pages, from pdfium."""

import ctypes
import math
import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from crossfoot.readers.layout.lines import UNKNOWN, Rule, Word
from crossfoot.readers.limits import ReadError

# pdfium is not thread-safe, even across documents.
_LOCK = threading.Lock()
_WORD = re.compile(r"(?:[^\s.\u200b]|\.(?!\.\.| \. \.))+|(?P<leader>\.(?: ?\.)+)")
_OPEN_FIGURE = re.compile(r"\d[.,]?$")
_BOLD = re.compile(rb"bold|black|heavy|demi|-bd|medi", re.I)
_ITALIC = re.compile(rb"ital|oblique|-it\b", re.I)
_LINE_END_HYPHEN = str.maketrans("\ufffe\xad", "--")
# Control and private codes, other than the line breaks that pdfium puts in.
_UNNAMED = re.compile(r"[\0-\t\v\f\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]|\r(?!\n)|(?<!\r)\n")
_THICKEST_RULE = 3.5
_ROUNDING = 1
"""In points: a browser sets text on whole pixels."""
_WIDEST_MARGIN = 72

_Box = tuple[float, float, float, float]
"""Left, right, top, bottom."""


class Layer(NamedTuple):
    """All on a page that runs in one direction, turned upright."""

    words: list[Word]
    rules: list[Rule]
    sideways: bool
    """As the page is shown."""


class Page(NamedTuple):
    layers: list[Layer]
    pictured: bool


def page_count(data: bytes) -> int:
    document = _open(data)
    with _LOCK, closing(document):
        return len(document)


def pages(data: bytes, numbers: range) -> Iterator[Page]:
    """Counted from 0. The lock is never held while the caller runs."""
    document = _open(data)
    try:
        for number in numbers:
            with _LOCK, closing(document[number]) as page, closing(page.get_textpage()) as text:
                read = _PageReader(page, text).read()
            yield read
    except pypdfium2.PdfiumError as error:
        raise ReadError("one of its pages is damaged; download it again") from error
    finally:
        with _LOCK:
            document.close()


def _open(data: bytes) -> Any:
    with _LOCK:
        try:
            return pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise ReadError("it is encrypted; save a copy with no password") from error
            raise ReadError("it is truncated, damaged or not a PDF; download it again") from error


class _PageReader:
    """Asks pdfium only about the first and last letter of most words: each call is slow."""

    def __init__(self, page: Any, text: Any) -> None:
        self._page, self._handle = page.raw, text.raw
        self._shown, self._rotation = page.get_bbox(), page.get_rotation() // 90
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
        self._text = _UNNAMED.sub(self._named, self._text)

    def read(self) -> Page:
        spans: dict[int | None, list[tuple[int, int]]] = defaultdict(list)
        for match in _WORD.finditer(self._text):
            if not match["leader"]:
                spans[self._turn(match.start())].append(match.span())
        kinds = [(pdfium.FPDFPageObj_GetType(item), item) for item in self._objects()]
        paths = [item for kind, item in kinds if kind == pdfium.FPDF_PAGEOBJ_PATH]
        # A wide table is often set sideways. Text at any other angle is a stamp.
        layers = [self._layer(turns, spans[turns], paths) for turns in spans if turns is not None]
        return Page(layers, any(kind == pdfium.FPDF_PAGEOBJ_IMAGE for kind, _ in kinds))

    def _layer(self, turns: int, spans: list[tuple[int, int]], paths: list[Any]) -> Layer:
        self._turns = turns
        left, right, top, bottom = self._upright(*(self._shown[n] for n in (0, 2, 3, 1)))
        placed = [(word, span[1] - 1) for span in spans for word in self._words(*span)]
        rules = [rule for path in paths if (rule := self._rule(path))]
        near_margin = max((word.right for word, _ in placed), default=0) - _WIDEST_MARGIN
        reach = max((rule.right for rule in rules), default=-math.inf)
        words = [
            self._uncut(word, last, reach) if word.right > near_margin else word
            for word, last in placed
            if left <= (word.left + word.right) / 2 <= right
            and top <= (word.top + word.bottom) / 2 <= bottom
            and word.bottom > word.top
        ]
        return Layer(words, rules, sideways=(turns + self._rotation) % 4 != 0)

    def _uncut(self, word: Word, last: int, reach: float) -> Word:
        """A browser prints no letter beyond the margin, so digits that meet it may go on.

        That is so if they cross it, or if the page's rules `reach` well past it.
        """
        if not _OPEN_FIGURE.search(word.text):
            return word
        clip = pdfium.FPDFPageObj_GetClipPath(pdfium.FPDFText_GetTextObject(self._handle, last))
        x, y = ctypes.c_float(), ctypes.c_float()
        for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
            across = []
            for number in range(pdfium.FPDFClipPath_CountPathSegments(clip, path)):
                segment = pdfium.FPDFClipPath_GetPathSegment(clip, path, number)
                pdfium.FPDFPathSegment_GetPoint(segment, x, y)
                across.append(self._upright(x.value, x.value, y.value, y.value)[0])
            size = word.bottom - word.top
            edge = max(across, default=math.inf)
            least = 0 if reach > edge + 3 * _ROUNDING else _ROUNDING
            if least < word.right - edge < size:
                return word._replace(text=word.text + UNKNOWN)
        return word

    def _named(self, match: re.Match[str]) -> str:
        """What a character with no meaningful code is, by its ink: a flat bar is a minus."""
        index = match.start()
        if pdfium.FPDFText_IsHyphen(self._handle, index) == 1:
            return "-"
        self._turns = self._turn(index) or 0
        edges = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(self._handle, index, *edges)
        left, right, top, bottom = self._upright(*(edges[n].value for n in (0, 1, 3, 2)))
        _, _, roof, floor = self._box(index)
        size = floor - roof
        if min(right - left, bottom - top) <= 0.01 * size or size <= 0:
            return " "
        if bottom - top < min(0.15 * size, (right - left) / 2) and 0.2 < (top - roof) / size < 0.7:
            return "-"
        in_figure = any(map(str.isdigit, self._text[max(index - 1, 0) : index + 2]))
        is_bullet = bottom - top < 0.5 * size and 0.75 < (right - left) / (bottom - top) < 1.33
        return "•" if is_bullet and not in_figure else UNKNOWN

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
        last = whole = first
        for index in range(start + 1, end):
            box = self._box(index)
            size = max(size, box[3] - box[2])
            shifted = abs(box[3] - last[3]) > 0.15 * size and not self._is_ligature(index)
            if shifted or abs(box[0] - last[1]) > 0.5 * size:
                yield self._word(start, index, whole, last)
                start, whole = index, box
            elif box[3] - box[2] > 1.2 * (whole[3] - whole[2]):
                whole = whole[0], whole[1], box[2], box[3]
            last = box
        yield self._word(start, end, whole, last)

    def _is_ligature(self, index: int) -> bool:
        """The letters of "fl" have boxes no larger than their ink, but share the baseline."""
        origins = [(ctypes.c_double(), ctypes.c_double()) for _ in range(2)]
        for at, origin in enumerate(origins, index - 1):
            pdfium.FPDFText_GetCharOrigin(self._handle, at, *origin)
        before, here = (origin[1 - self._turns % 2].value for origin in origins)
        return abs(before - here) < 0.1 and self._text[index - 1 : index + 1].isalpha()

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
