"""One page's words as lines in reading order."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby, pairwise
from operator import attrgetter
from statistics import median

from crossfoot.document.model import Place
from crossfoot.document.scales import read_note
from crossfoot.readers.layout.beside import find_seam, is_running_text
from crossfoot.readers.layout.lines import Frame, Line, Rule, Word
from crossfoot.readers.marks import is_footnote_mark

_FEWEST_COLUMN_LINES = 5


def page_lines(words: list[Word], rules: list[Rule], place: Place) -> list[Line]:
    if not words:
        return []
    joined = _joined(rules)
    lines = _lines(words, joined, place)
    gutter = _gutter(lines)
    if gutter is None:
        return _unseamed(lines)
    ordered: list[Line] = []
    for crossing, group in groupby(lines, key=lambda line: _crosses(line, gutter)):
        band = list(group)
        if crossing or not _is_set_in_two(band, gutter):
            ordered += band
        else:
            ordered += chain(*_sides(band, gutter))
    return [line for _, run in groupby(ordered, attrgetter("frame")) for line in _unseamed([*run])]


def _sides(band: Sequence[Line], x: float) -> tuple[list[Line], list[Line]]:
    words = [word for line in band for word in (*line.words, *line.marks)]
    rules, place = band[0].frame.rules, band[0].place
    left, right = [w for w in words if w.left < x], [w for w in words if w.left >= x]
    return _lines(left, rules, place), _lines(right, rules, place)


def _unseamed(lines: list[Line]) -> list[Line]:
    """With each table that stands beside something put after it."""
    seam = find_seam(lines)
    if seam is None:
        return lines
    left, right = _sides(lines[seam.start : seam.end], seam.x)
    above, below = lines[: seam.start], lines[seam.end :]
    # A note of scale across the top is for both.
    notes = [line for line in above[-2:] if len(line.pieces) == 1 and _is_note(line)]
    return [*_unseamed(above), *left, *notes, *_unseamed(right), *_unseamed(below)]


def _is_note(line: Line) -> bool:
    return len(line.words) < 16 and bool(read_note(line.text).scale)


def _lines(words: list[Word], rules: Sequence[Rule], place: Place) -> list[Line]:
    if not words:
        return []
    right = max(word.right for word in words)
    frame = Frame(min(word.left for word in words), right, right, _space(words), rules)
    lines: list[Line] = []
    for level in _levels(words):
        main = sorted(level, key=_size)[len(level) * 2 // 3]
        level.sort(key=lambda word: word.left)
        marks = [word for number, word in enumerate(level) if _is_mark(level, number, main)]
        kept = list(_mended([word for word in level if word not in marks], _size(main)))
        if lines and any(word.text == ")" for word in kept):
            lines[-1], kept = _closed(lines[-1], kept)
        if kept:
            lines.append(Line(kept, main.top, main.bottom, frame, place, marks))
    return lines


def _closed(above: Line, words: list[Word]) -> tuple[Line, list[Word]]:
    """A bracket with a cell of its own can drop a line below its figure. It is put back."""
    upper, rest = list(above.words), list(words)
    for number, word in enumerate(upper):
        if word.text.count("(") > word.text.count(")") and word.text[-1].isdigit():
            near = (w for w in rest if w.text == ")" and abs(w.left - word.right) < above.size / 3)
            if closer := next(near, None):
                upper[number] = word._replace(text=f"{word.text})", right=closer.right)
                rest.remove(closer)
    return replace(above, words=upper), rest


def _space(words: list[Word]) -> float:
    gaps = [(after.left - word.right) / _size(word) for word, after in pairwise(words[:200])]
    return median([gap for gap in gaps if 0.1 < gap < 0.7] or [0.25])


def _size(word: Word) -> float:
    return word.bottom - word.top


def _levels(words: list[Word]) -> Iterator[list[Word]]:
    """Words that share most of their height. Small raised ones come first, and wait for theirs."""
    level: list[Word] = []
    tallest = words[0]
    for word in sorted(words, key=lambda word: word.top + word.bottom):
        small, large = sorted((_size(word), _size(tallest)))
        shared = min(word.bottom, tallest.bottom) - max(word.top, tallest.top)
        if level and shared < (0.35 if small < 0.85 * large else 0.62) * small:
            yield level
            level = []
        if not level or _size(word) > 1.1 * _size(tallest):
            tallest = word
        level.append(word)
    yield level


def _is_mark(level: list[Word], number: int, main: Word) -> bool:
    """Small digits that stand alone are a figure, set at the top of its cell."""
    word, size = level[number], _size(main)
    raised = word.bottom < main.bottom - 0.18 * size and _size(word) < 0.9 * size
    if not (raised and is_footnote_mark(word.text)):
        return False
    near = pairwise(level[max(number - 1, 0) : number + 2])
    attached = any(after.left - before.right < size for before, after in near)
    return attached or number == 0 or not word.text.isdigit()


def _mended(words: list[Word], size: float) -> Iterator[Word]:
    """With words that were drawn in parts made whole."""
    last: Word | None = None
    for word in words:
        if last and word.text == last.text and abs(word.left - last.left) < 0.1 * size:
            continue  # Drawn twice, to look bold.
        if last and abs(word.left - last.right) < 0.06 * size and not _both_figures(last, word):
            last = last._replace(text=last.text + word.text, right=word.right)
            continue
        if last:
            yield last
        last = word
    if last:
        yield last


def _both_figures(word: Word, after: Word) -> bool:
    return word.text[-1] in "0123456789)%" and after.text[0] in "($€£"


def _joined(rules: list[Rule]) -> list[Rule]:
    """A border is drawn cell by cell."""
    joined: list[Rule] = []
    for rule in sorted(rules, key=lambda rule: (round(rule.y), rule.left)):
        last = joined[-1] if joined else None
        if last and round(last.y) == round(rule.y) and rule.left < last.right + 0.6:
            joined[-1] = last._replace(right=max(last.right, rule.right))
        else:
            joined.append(rule)
    return sorted(joined, key=lambda rule: rule.y)


def _gutter(lines: list[Line]) -> float | None:
    """Where a second column of prose starts, if the page is set in two."""
    frame = lines[0].frame
    third = (frame.right - frame.left) / 3
    starts = Counter(
        round(piece.left)
        for line in lines
        for piece in line.pieces
        if len(piece.words) >= 5 and frame.left + third < piece.left < frame.right - third
    )
    for start, count in starts.most_common(1):
        if count >= _FEWEST_COLUMN_LINES:
            return start - 1
    return None


def _crosses(line: Line, gutter: float) -> bool:
    return any(piece.left < gutter < piece.right for piece in line.pieces)


def _is_set_in_two(band: Sequence[Line], gutter: float) -> bool:
    """Prose on the left, or a table there with prose on its right."""
    if sum(_column_starts(line, gutter) for line in band) >= _FEWEST_COLUMN_LINES:
        return True
    right = [piece for line in band for piece in line.pieces if piece.left > gutter]
    return is_running_text(right) and not any(piece.is_value for piece in right)


def _column_starts(line: Line, gutter: float) -> bool:
    """Whether prose fills the line up to the gutter, as a table's labels do not."""
    return any(
        len(piece.words) >= 5 and 0 < gutter - piece.right < 6 * line.size for piece in line.pieces
    )
