"""Plain text: paragraphs, and tables whose columns are lined up with spaces."""

import re
from collections.abc import Iterator
from itertools import islice

from crossfoot.document.raw import Block
from crossfoot.readers import limits
from crossfoot.readers.layout.flow import blocks_of
from crossfoot.readers.layout.lines import Frame, Line, Rule, Word
from crossfoot.readers.source import Progress, Source

# A character is 1 wide and, as on a typewriter, 2 high.
_HEIGHT = 2
_FULL_LINE = 60
_WORD = re.compile(r"(?:[^\s.│║┃]|\.(?!\.\.))+|(?P<leader>\.{3,})")
_FIELD = re.compile(r"\S(?:  |\t|$|\r)", re.M)
_STROKE = re.compile(r"[-=_─═━]{3,}")
_RULED_LINE = re.compile(r"[-=_+\s─-╿]+")
_EDGAR_TAGS = re.compile(r"(?:\s*</?(?:TABLE|CAPTION|S|C|PAGE|FN|TEXT)>)+[\s\d]*")


def blocks(text: str, progress: Progress | None = None) -> list[Block]:
    source = Source(text)
    if len(text) > 2 * limits.CELLS.most:
        limits.CELLS.check(sum(1 for _ in islice(_FIELD.finditer(text), limits.CELLS.most + 1)))
    written_lines = list(source.lines(0, len(text)))
    widths = sorted(len(written) for _, written in written_lines if written.strip()) or [0]
    rules: list[Rule] = []
    frame = Frame(0, widths[len(widths) * 9 // 10], _FULL_LINE, 1 / _HEIGHT, rules)
    lines: list[Line] = []
    top = 0
    for start, written in written_lines:
        if _RULED_LINE.fullmatch(written) and _STROKE.search(written):
            strokes = _STROKE.finditer(written.expandtabs())
            rules += (Rule(*stroke.span(), top) for stroke in strokes)
        elif not _EDGAR_TAGS.fullmatch(written):
            if words := list(_words(written, start, top)):
                lines.append(Line(words, top, top + _HEIGHT, frame, source.line_place(start)))
            top += _HEIGHT
            if progress and top % 8192 == 0:
                progress(start, len(text))
    return blocks_of(lines)


def _words(written: str, start: int, top: int) -> Iterator[Word]:
    found = zip(_WORD.finditer(written), _WORD.finditer(written.expandtabs()), strict=True)
    for word, shown in found:
        if not word["leader"]:
            span = start + word.start(), start + word.end()
            yield Word(word[0], *shown.span(), top, top + _HEIGHT, span=span)
