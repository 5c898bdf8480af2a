"""The lines of another filing of the same company that print the same series as a line."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from weakref import WeakKeyDictionary

from crossfoot.facts.model import Line
from crossfoot.facts.report import Facts

_LIKELY = 0.5
_BY_NAME: WeakKeyDictionary[Facts, dict[Hashable, list[int]]] = WeakKeyDictionary()


def sequels(line: Line, own: Facts, other: Facts) -> list[Line]:
    """By concept where both reports know it, and otherwise by name. None if that is in doubt."""
    found = _by_concept(line, own, other) or _by_name(line, own, other)
    if not found:
        return []
    alike = (*found, *(twin for each in found for twin in other.twins(each)))
    return [
        each for each in dict.fromkeys(alike) if _is_a_proportion(each) == _is_a_proportion(line)
    ]


def _by_concept(line: Line, own: Facts, other: Facts) -> list[Line]:
    """A guessed concept is not enough: the label must agree too."""
    meaning = own.meaning(line)
    if not meaning.concept or meaning.probability <= _LIKELY:
        return []
    found = []
    for candidate, chance in other.lines_for(meaning.concept):
        theirs = other.meaning(candidate)
        if meaning.tagged and theirs.tagged:
            fits = theirs.dimensions == meaning.dimensions and (
                meaning.concept in theirs.concepts or _label(candidate) == _label(line)
            )
        else:
            fits = min(chance, meaning.company_wide) > _LIKELY and _label(candidate) == _label(line)
        if fits:
            found.append(candidate)
    exact = [each for each in found if meaning.concept in other.meaning(each).concepts]
    if exact and all(other.meaning(each).tagged for each in exact):
        return exact
    # A quarter and the year to date may have a statement each.
    kinds = [other.kind(each.table).kind for each in found]
    beside = [
        e for e, kind in zip(found, kinds, strict=True) if kind.is_statement and kind is kinds[0]
    ]
    return beside if beside and _agree(beside) else found[:1]


def _by_name(line: Line, own: Facts, other: Facts) -> list[Line]:
    if other not in _BY_NAME:
        named = defaultdict(list)
        for each in other.lines:
            named[_name(each)].append(each.number)
        _BY_NAME[other] = named
    found = [other.lines[number] for number in _BY_NAME[other].get(_name(line), ())]
    if own.meaning(line).tagged:
        found = [each for each in found if not other.meaning(each).tagged]
    # "Other" and "Total" are in many tables, and the next report may keep just one of those.
    kind = own.kind(line.table).kind
    if len(own.document.tables) + len(other.document.tables) > 2:
        found = [
            each
            for each in found
            if _setting(each) == _setting(line)
            or (kind.is_statement and other.kind(each.table).kind is kind)
        ]
    return found if _agree(found) else []


def _name(line: Line) -> Hashable:
    return tuple(_letters(name) for name in (*line.row_path, *line.column_path))


def _setting(line: Line) -> tuple[str, ...]:
    table = line.table
    return tuple(_letters(name) for name in (table.title, *table.headings[-1:], table.corner))


def _label(line: Line) -> str:
    return _letters(line.label)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _is_a_proportion(line: Line) -> bool:
    return line.cells[0].unit in ("percent", "points")


def _agree(lines: Sequence[Line]) -> bool:
    figures = {(cell.period, cell.value) for line in lines for cell in line.cells}
    return len(figures) == len({period for period, _ in figures})
