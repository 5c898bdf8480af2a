"""What the tagger sees of a line or of a figure in prose: a few groups of hashed texts.

A text is a bag of hashes: its words, its pairs of words, and the whole. A group is a bag of texts,
such as all the row labels of a table. Each line fills the same slots, each with one group. Nothing
here depends on a scale or a period, since those are settled later, with the tagger's help.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import log2, log10
from zlib import crc32

from crossfoot.document.model import Cell, Document, Figure, Sentence, Table
from crossfoot.facts.concepts import in_words
from crossfoot.facts.links import size_of
from crossfoot.facts.model import Line

LINE_SLOTS = (
    "label", "sections", "above", "below", "column", "title", "headings", "lead", "labels",
    "columns", "labels before", "shape", "standing",
)  # fmt: skip
FIGURE_SLOTS = ("next to", "before", "after", "sentence", "headings", "shape")
_WORD = re.compile(rb"[a-z]+|[%$]")
_LONGEST = 400
"""Of a text, in characters. What follows is not looked at."""


@dataclass
class Features:
    """Text 0 and group 0 are empty."""

    texts: list[list[int]] = field(default_factory=lambda: [[]])
    groups: list[tuple[int, ...]] = field(default_factory=lambda: [()])
    items: list[tuple[int, ...]] = field(default_factory=list)
    """For each line or figure, the group in each slot."""
    _known: dict[object, int] = field(default_factory=dict)
    _texts: dict[str, int] = field(default_factory=dict)

    def of_names(self, names: tuple[str, ...]) -> int:
        if (group := self._known.get(names)) is None:
            group = self._known[names] = self._group(map(self._text, filter(None, names)))
        return group

    def of_marks(self, marks: tuple[str, ...]) -> int:
        """Marks are taken whole, as against words."""
        if (group := self._known.get(key := (0, marks))) is None:
            group = self._known[key] = self.of_hashes([crc32(m.encode(), 1) for m in marks])
        return group

    def of_hashes(self, hashes: list[int]) -> int:
        self.texts.append(hashes)
        return self._group([len(self.texts) - 1])

    def _text(self, name: str) -> int:
        if (text := self._texts.get(name)) is None:
            words = words_of(name)
            text = self._texts[name] = len(self.texts)
            self.texts.append([*_hashed(words), crc32(b" ".join(words), 2)])
        return text

    def _group(self, texts: Iterable[int]) -> int:
        self.groups.append(tuple(texts))
        return len(self.groups) - 1


def words_of(text: str) -> list[bytes]:
    if text.isalpha():
        text = in_words(text)  # An export may have "TotalRevenue".
    return _WORD.findall(text[:_LONGEST].lower().encode(errors="ignore"))


def _hashed(words: list[bytes]) -> list[int]:
    hashes = list(map(crc32, words))
    return [*hashes, *map(crc32, words[1:], [each ^ 1 for each in hashes])]


def of_lines(lines: Sequence[Line], known: Container[int] = ()) -> Features:
    """The lines of the tables numbered in `known` get no item."""
    features = Features()
    sizes = [list(map(size_of, line.cells)) for line in lines]
    standings = _standings(lines, sizes)
    before: tuple[str, ...] = ()
    for table, own in groupby(lines, key=lambda line: line.table):
        rows = [row.path[-1] if row.path else "" for row in table.rows]
        earlier, before = before, tuple(dict.fromkeys(rows))
        if table.number in known:
            continue
        order = {row.index: at for at, row in enumerate(table.rows)}
        columns = dict.fromkeys(name for column in table.columns for name in column.path)
        shared = (
            features.of_names((table.title, table.corner)),
            features.of_names(table.headings[-3:]),
            features.of_names((table.lead,)),
            features.of_names(before),
            features.of_names(tuple(columns)),
            features.of_names(earlier),
        )
        siblings = list(own)
        largest = max(max(sizes[line.number]) for line in siblings)
        for line in siblings:
            cell = line.cells[0]
            at = order.get(cell.row, 0)
            down, across = cell.row_path, cell.column_path
            if line.column_path and not line.row_path:
                down, across = across, down
            shape = _shape(line, at, max(sizes[line.number]), largest)
            features.items.append(
                (
                    features.of_names(down[-1:]),
                    features.of_names(down[:-1]),
                    features.of_names(tuple(rows[max(at - 1, 0) : at])),
                    features.of_names(tuple(rows[at + 1 : at + 2])),
                    features.of_names(across),
                    *shared,
                    features.of_marks(shape),
                    features.of_marks(standings[line.number]),
                )
            )
    return features


def _shape(line: Line, at: int, size: float, largest: float) -> tuple[str, ...]:
    """How the line looks, and where it stands in its table."""
    table, cell = line.table, line.cells[0]
    numerators = [each.value.numerator for each in line.cells if each.value]
    signs = "-" * any(each < 0 for each in numerators) + "+" * any(each > 0 for each in numerators)
    last = len(table.rows) - 1
    return (
        f"signs {signs}",
        f"unit {_unit(cell)}",
        f"decimals {any(each.value and each.value.denominator > 1 for each in line.cells)}",
        f"digits {min(int(log10(size + 1)), 7)}",
        f"share {min(int(log2(largest / size)), 8) if size else None}",
        f"periods {min(len(line.cells), 5)}",
        f"rows {int(log2(last + 1))}",
        f"at {'last' if at == last else min(at, 2)}",
        f"total {cell.row in table.survey.subtotal_rows}",
        f"total column {cell.column in table.survey.subtotal_columns}",
        f"across {_across(table, cell, line)}",
    )


def _across(table: Table, cell: Cell, line: Line) -> str:
    row = table.survey.rows[cell.row]
    if len(row) <= len(line.cells):
        return "alone"
    return "last" if row[-1] is line.cells[-1] else "first" if row[0] is cell else "between"


def _unit(item: Cell | Figure) -> str:
    return "currency" if item.unit and item.unit.isupper() else item.unit or ""


def _standings(lines: Sequence[Line], sizes: list[list[float]]) -> list[tuple[str, ...]]:
    """How each line compares with the rest of the report: the whole is printed first, and often."""
    printed = Counter(size for each in sizes for size in set(each))
    namesakes: dict[str, list[float]] = defaultdict(list)
    labels = [line.label.lower().removeprefix("total ") for line in lines]
    nths = []
    for label, each in zip(labels, sizes, strict=True):
        nths.append(len(namesakes[label]))
        namesakes[label].append(max(each))
    largest = {label: max(each) for label, each in namesakes.items()}
    years = [max((c.period.year for c in line.cells if c.period), default=0) for line in lines]
    common = Counter(filter(None, years)).most_common()
    # Schedules reach years ahead, but each with few lines.
    current = max((year for year, count in common if 4 * count >= common[0][1]), default=0)
    standings: list[tuple[str, ...]] = []
    for label, each, nth, year in zip(labels, sizes, nths, years, strict=True):
        size = max(each)
        standings.append(
            (
                f"recurs {min(printed[size], 6) if size > 99 else None}",
                f"namesakes {min(int(log2(len(namesakes[label]))), 4)}",
                f"year {max(min(year - current, 7), -2) if year else None}",
                f"nth {min(nth, 3)}",
                f"largest {size == largest[label]}",
            )
        )
    return standings


def figures_in(document: Document) -> list[tuple[Sentence, Figure]]:
    return [(sentence, figure) for sentence in document.sentences for figure in sentence.figures]


def of_figures(figures: Sequence[tuple[Sentence, Figure]]) -> Features:
    features = Features()
    for sentence, own in groupby(figures, key=lambda pair: pair[0]):
        text = sentence.text
        whole = features.of_hashes(list(map(crc32, words_of(text))))
        headings = features.of_names(sentence.headings[-2:])
        for nth, (_, figure) in enumerate(own):
            before = words_of(text[max(figure.start - 110, 0) : figure.start])
            after = words_of(text[figure.end : figure.end + 70])
            near = [*map(crc32, before[:-4:-1], (3, 4, 5)), *map(crc32, after, (6, 7, 8))]
            shape = (
                f"unit {_unit(figure)}",
                f"negative {figure.value < 0}",
                f"decimals {figure.value.denominator > 1}",
                f"digits {min(len(str(abs(int(figure.value)))), 7)}",
                f"worded {figure.raw[-1:].isalpha()}",
                f"figure {min(nth, 3)}",
            )
            features.items.append(
                (
                    features.of_hashes(near),
                    features.of_hashes(_hashed(before)),
                    features.of_hashes(_hashed(after)),
                    whole,
                    headings,
                    features.of_marks(shape),
                )
            )
    return features
