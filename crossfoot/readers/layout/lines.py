"""Lines of positioned words, and the pieces into which wide gaps cut them.

x grows to the right and y downwards. The unit is the reader's own: distances are only ever
compared with the size of the type.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from crossfoot.document.figures import is_missing, is_nil, parse_figure
from crossfoot.document.model import Place

UNKNOWN = "\ufffd"
"""Stands for a character that is drawn but not named, or that is cut off."""

_CURRENCY_SIGN = re.compile(r"\(?(?:[A-Z]{0,2}\$|[€£¥₹₩])\(?|[(\ufffd]")
_CLOSER = re.compile(r"\)|\)?%\)?|pts?\.?|bps?|x")
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?\(\w\)|\*|\ufffd)?|20\d?\ufffd")
_DIGIT_GROUP = re.compile(r"\d{3}(?:[.,]\d+)?\)?")
_BROKEN_WORD = re.compile(r"(?<=\w-)\n(?=[^\W\d])")
_UNFINISHED = re.compile(
    r"(?:[&/(-]|\b(?:and|or|of|for|to|in|on|by|from|with|the|at|per|than|vs\.?|versus))$"
)
_DAMAGED_FIGURE = re.compile(r"\W*\d[\d\W]*")
_RANGE = re.compile(r"(?=.*[.%])\$?\d+(?:\.\d+)? ?%? ?(?:[-–—]|to) ?\$?\d+(?:\.\d+)? ?%?")
_YEARS = re.compile(r"(?:19|20)\d\d [-–—] (?:19|20)\d\d")
_MARK = re.compile(r"\(\w\)")
_WIDE_GAP = 1.45
"""In characters: more than any one space, and less than two of a typewriter's."""


class Word(NamedTuple):
    text: str
    left: float
    right: float
    top: float
    bottom: float
    bold: bool = False
    italic: bool = False
    span: tuple[int, int] | None = None


class Rule(NamedTuple):
    """A horizontal stroke."""

    left: float
    right: float
    y: float


@dataclass(frozen=True, slots=True)
class Piece:
    """Words that belong together: a label, a header, a figure with its signs."""

    words: Sequence[Word]
    text: str
    left: float
    """Of a figure, its first digit: the currency sign is often set far to the left."""
    right: float
    is_value: bool

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    @property
    def bold(self) -> bool:
        return all(word.bold for word in self.words)

    @property
    def is_year(self) -> bool:
        return _YEAR.fullmatch(self.text) is not None


@dataclass(frozen=True, eq=False)
class Frame:
    """A page, or one column of a page set in two."""

    left: float
    right: float
    full: float
    """How far a line of prose reaches before it has to wrap."""
    space: float
    """The usual gap between words, in line heights."""
    rules: Sequence[Rule]
    """From the top down."""


@dataclass(frozen=True, eq=False)
class Line:
    words: Sequence[Word]
    """From left to right."""
    top: float
    bottom: float
    frame: Frame
    place: Place
    marks: Sequence[Word] = ()
    """Raised footnote marks. Beside larger type in another column, a figure may pass for one."""

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def at_left(self) -> bool:
        return self.left - self.frame.left < (self.frame.right - self.frame.left) / 6

    @property
    def off_centre(self) -> float:
        """In line heights."""
        return abs(self.left + self.right - self.frame.left - self.frame.right) / 2 / self.size

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for run in _runs(self.words, self.at_left) for piece in _pieces(run)]

    def gap_to(self, below: "Line") -> float:
        """The white space between two lines, in line heights. A page break is none."""
        if below.frame is not self.frame:
            return 0
        return (below.top - self.bottom) / max(self.size, below.size)

    def place_of(self, words: Sequence[Word]) -> Place:
        first, last = words[0].span, words[-1].span
        if first is None or last is None:
            return self.place
        return Place(line=self.place.line, span=(first[0], last[1]))


def piece_of(words: Sequence[Word]) -> Piece:
    text = " ".join(word.text for word in words)
    is_value = len(text) < 32 and _is_value(text)
    signed = is_value and len(words) > 1 and _CURRENCY_SIGN.fullmatch(words[0].text)
    return Piece(words, text, words[1 if signed else 0].left, words[-1].right, is_value)


def is_unfinished(text: str) -> bool:
    """Whether a label or a header must go on in the next line."""
    return _UNFINISHED.search(text[-12:]) is not None


def unwrapped(texts: Iterable[str]) -> str:
    """The lines of a paragraph or a cell as one. A hyphen at a line's end joins what follows."""
    return _BROKEN_WORD.sub("", "\n".join(texts)).replace("\n", " ")


def overlap(left: float, right: float, other_left: float, other_right: float) -> float:
    """Negative for the distance between two stretches that do not meet."""
    return min(right, other_right) - max(left, other_left)


def _is_value(text: str) -> bool:
    if UNKNOWN in text:
        return _DAMAGED_FIGURE.fullmatch(text) is not None
    if _RANGE.fullmatch(text):
        return True
    return bool(parse_figure(text) or is_nil(text) or is_missing(text) or parse_figure(text, ","))


def _runs(words: Sequence[Word], at_left: bool) -> Iterator[list[Word]]:
    """Cut at wide gaps, but never between a figure and its signs."""
    character = sum(w.right - w.left for w in words) / sum(len(w.text) for w in words)
    gaps = [after.left - word.right for word, after in pairwise(words)]
    wide = _WIDE_GAP * character
    if not gaps or max(gaps) <= wide or (at_left and _is_justified(words, gaps)):
        yield list(words)
        return
    run = [words[0]]
    for word, gap in zip(words[1:], gaps, strict=True):
        after_sign = _CURRENCY_SIGN.fullmatch(run[-1].text) and _is_value(word.text)
        closes = _CLOSER.fullmatch(word.text) and gap < 2 * wide and _is_value(run[-1].text)
        if gap > wide and not after_sign and not closes:
            yield run
            run = []
        run.append(word)
    yield run


def _is_justified(words: Sequence[Word], gaps: list[float]) -> bool:
    """Whether a line of prose was stretched to the margin, which widens every gap alike."""
    lower_case = sum(word.text[0].islower() for word in words)
    return lower_case >= 3 and max(gaps) < 1.25 * sorted(gaps)[len(gaps) // 4]


def _pieces(run: list[Word]) -> list[Piece]:
    """Figures in narrow columns stand closer than a wide gap, and are parted here."""
    groups: list[list[Word]] = []
    if 1 < len(run) < 6 and _is_range(run):
        return [piece_of(run)]
    end = len(run)
    while end and (start := _figure_start(run, end)) is not None:
        groups.append(run[start:end])
        end = start
    if not groups:
        return [piece_of(run)]
    if end:
        # Words come first, so this is a label or a sentence, unless a sign stands off its figure.
        apart = [n for n, group in enumerate(groups) if _has_distant_sign(group)]
        groups = groups[: apart[-1] + 1] if apart else []
        groups.append(run[: len(run) - sum(map(len, groups))])
    return [piece_of(group) for group in reversed(groups)]


def _is_range(run: list[Word]) -> bool:
    """As in "1.5% - 4.8%", where the dash is no nil."""
    tight = all(_is_one_space(*pair) for pair in pairwise(run))
    text = " ".join(word.text for word in run)
    return tight and bool(_RANGE.fullmatch(text) or _YEARS.fullmatch(text))


def _has_distant_sign(group: list[Word]) -> bool:
    first = group[0]
    return len(group) > 1 and group[1].left - first.right > (first.bottom - first.top) * 0.6


def _figure_start(run: list[Word], end: int) -> int | None:
    """Where the figure that ends at `end` starts, with its signs and groups of digits."""
    start = end - 1
    while start and (_CLOSER.fullmatch(run[start].text) or _is_mark_after_figure(run, start)):
        start -= 1
    while start and _continues_digits(run[start - 1], run[start]):
        start -= 1
    if start and _CURRENCY_SIGN.fullmatch(run[start - 1].text):
        start -= 1
    return start if _is_value(" ".join(word.text for word in run[start:end])) else None


def _is_mark_after_figure(run: list[Word], at: int) -> bool:
    return bool(_MARK.fullmatch(run[at].text)) and _is_one_space(run[at - 1], run[at])


def _continues_digits(before: Word, word: Word) -> bool:
    """As in "1 234,5"."""
    digits = before.text.lstrip("(-−–$€£")
    grouped = digits.isdigit() and len(digits) <= 3 and _DIGIT_GROUP.fullmatch(word.text)
    return bool(grouped) and _is_one_space(before, word)


def _is_one_space(before: Word, word: Word) -> bool:
    return word.left - before.right < 0.35 * (word.bottom - word.top)
