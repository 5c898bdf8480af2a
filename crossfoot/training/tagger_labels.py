"""What the tagger is taught: a filing's tags, carried over to the places that repeat them.

Filers tag only the statements and their notes. A line of the management's discussion with the
figures of a tagged line is the same fact. Of any other line, it is known only that it is not the
company-wide line of a concept that the filing tags.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from crossfoot.document.model import Document, Figure, Sentence
from crossfoot.facts import features
from crossfoot.facts.features import Features
from crossfoot.facts.lines import find_lines
from crossfoot.facts.links import Roundings, equal_lines, named_alike, size_of, stems_of
from crossfoot.facts.model import Line, Meaning, Quantity, TableKind
from crossfoot.facts.tagged import as_tagged, kinds_of, meaning_of, tagged_lines

HEADCOUNT = "dei:EntityNumberOfEmployees"
# Filers all state their headcount, and hardly any tag it.
_STAFF = re.compile(r"(?: [\w-]+){0,3} (?:employees|people|associates|team members|colleagues)\b")
_EMPLOYS = re.compile(r"\b(?:had|has|have|employ(?:s|ed)?|workforce|headcount)\b[^\d.;]{0,45}$")


@dataclass(frozen=True, slots=True)
class Label:
    meaning: Meaning | None = None
    """None where no tag says."""
    kind: TableKind | None = None
    ratio: bool = False
    forecast: bool | None = None
    primary: bool | None = None
    size: float = 0.0
    """Of a tagged line's first figure, to tell whether two concepts differ in a filing."""
    printed: str = ""
    """The label of a tagged line."""


@dataclass(frozen=True)
class Labelled:
    lines: Features
    line_labels: list[Label]
    figures: Features
    figure_labels: list[Label]
    quarterly: bool = False


def of_other_tables(document: Document, most: int = 24) -> Labelled:
    """Of tables that are no financial statements."""
    lines = find_lines(document.tables)
    seen = features.of_lines(lines)
    seen.items = seen.items[:: len(lines) // most + 1]
    return Labelled(seen, [Label(kind=TableKind.NONE)] * len(seen.items), Features(), [])


def of_filing(document: Document) -> Labelled:
    """The features are of the figures as read, with no help from the tags."""
    lines, figures = find_lines(document.tables), features.figures_in(document)
    meanings = tagged_lines(document, lines)
    own = set(meanings)
    meanings |= _repeated(lines, meanings)
    kinds = kinds_of(document)
    for line in lines:
        if line.number in meanings or line.cells[0].unit:
            kinds.setdefault(line.table.number, TableKind.DISCUSSION)
    primary = _primary(document, lines, kinds)
    labels = [
        Label(
            meanings.get(line.number),
            kinds.get(line.table.number, TableKind.NONE),
            line.cells[0].unit == "percent",
            primary=line.number in primary,
            size=size_of(line.cells[0]),
            printed=line.label if line.number in own else "",
        )
        for line in lines
    ]
    in_prose = list(_figure_labels(document, figures, lines, meanings))
    spans = Counter(tags[0].months for tags in document.tags.values())
    seen = features.of_lines(lines), features.of_figures(figures)
    return Labelled(seen[0], labels, seen[1], in_prose, quarterly=spans[3] > spans[12])


def _primary(document: Document, lines: Sequence[Line], kinds: dict[int, TableKind]) -> set[int]:
    """For each concept, the first line to be cited among those with its latest figure."""
    offers = defaultdict(list)
    for line in lines:
        for cell in line.cells:
            for tag in document.tags.get(cell.spot, ()):
                if not tag.dimensions:
                    cited = -kinds[line.table.number].order, len(line.cells), -line.number
                    offers[tag.concept].append(((tag.end, *cited), line.number))
    return {max(own)[1] for own in offers.values()}


def _repeated(lines: Sequence[Line], tagged: dict[int, Meaning]) -> dict[int, Meaning]:
    offers = defaultdict(list)
    for taker, giver, turn, periods in (*_equal(lines), *_rounded(lines, tagged)):
        if giver.number in tagged and taker.number not in tagged:
            known, alike = tagged[giver.number], named_alike(taker, giver)
            if alike or periods > 1:
                merit = alike, known.company_wide, stems_of(taker.label) == stems_of(giver.label)
                offers[taker.number].append((merit, replace(known, sign=known.sign * turn)))
    return {number: max(own, key=lambda offer: offer[0])[1] for number, own in offers.items()}


def _equal(lines: Sequence[Line]) -> Iterator[tuple[Line, Line, int, int]]:
    for line, other, pairs, agree in equal_lines(lines):
        if agree:
            turn = 1 if (pairs[0][0].value or 0) * (pairs[0][1].value or 0) > 0 else -1
            yield from ((line, other, turn, len(pairs)), (other, line, turn, len(pairs)))


def _rounded(
    lines: Sequence[Line], tagged: dict[int, Meaning]
) -> Iterator[tuple[Line, Line, int, int]]:
    """The discussion often prints in millions what the statements print in thousands."""
    by_label = defaultdict(list)
    for number in tagged:
        by_label[stems_of(lines[number].label)].append(lines[number])
    for line in lines:
        if line.number not in tagged and (cell := line.cells[0]).value and cell.period:
            for other in by_label[stems_of(line.label)][:40]:
                for twin in other.cells:
                    if twin.value and twin.period and twin.period.year == cell.period.year:
                        ratio = size_of(twin) / size_of(cell)
                        if any(abs(ratio / scale - 1) < 0.006 for scale in (1e3, 1e6)):
                            yield line, other, 1 if twin.value * cell.value > 0 else -1, 1


def _figure_labels(
    document: Document,
    figures: Sequence[tuple[Sentence, Figure]],
    lines: Sequence[Line],
    meanings: dict[int, Meaning],
) -> Iterator[Label]:
    """A figure dated after the report's year is a forecast, which teaches the words of guidance."""
    years = Counter(tags[0].end.year for tags in document.tags.values()).most_common(3)
    last = max((year for year, _ in years), default=0)
    scaled = {cell.spot: cell for table in as_tagged(document).tables for cell in table.cells}
    known = [
        replace(line, cells=tuple(scaled[cell.spot] for cell in line.cells))
        for line in lines
        if line.number in meanings
    ]
    by_spot = {cell.spot: meanings[line.number] for line in known for cell in line.cells}
    roundings = Roundings(known)
    staff = {s.spot(f): f.value for s, f in figures if _counts_staff(s, f)}
    for sentence, figure in figures:
        spot, meaning = sentence.spot(figure), None
        forecast = figure.period.year > last if figure.period else None
        if tags := document.tags.get(spot):
            meaning = meaning_of(figure, tags)
            forecast = bool(meaning.forecast)
        elif spot in staff:
            whole = float(staff[spot] == max(staff.values()))
            meaning = Meaning(HEADCOUNT, 1.0, {HEADCOUNT: 1.0}, whole, 1.0, Quantity.COUNT)
        elif cell := next(roundings.of(figure, sentence, lambda _: False), None):
            meaning, forecast = by_spot[cell.spot], False
            natural = meaning.sign * (cell.value or 0)
            meaning = replace(meaning, sign=1 if natural * figure.value > 0 else -1)
        yield Label(meaning, ratio=figure.unit == "percent", forecast=forecast)


def _counts_staff(sentence: Sentence, figure: Figure) -> bool:
    if figure.unit == "percent" or (figure.unit or "").isupper():
        return False
    before = sentence.text[: figure.start]
    return bool(_STAFF.match(sentence.text, figure.end) and _EMPLOYS.search(before))
