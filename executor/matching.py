"""Which members go together: with a text or a value, with those of another set, or in a group."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from difflib import get_close_matches

from crossfoot.document.model import Cell
from crossfoot.executor.binding import no_figure
from crossfoot.executor.errors import UnmatchedError
from crossfoot.executor.members import Members, quantities
from crossfoot.executor.places import folded
from crossfoot.executor.trace import Bound
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import Reference, StepRef

BLANK = "(blank)"
_Key = Callable[[Bound], Hashable]


def matched(members: Sequence[Bound], matches: Sequence[Bound], work: Members) -> list[Bound]:
    """``keep`` and ``drop``. To drop what is not there is a mistake that would change a total."""
    found: set[int] = set()
    for match in matches:
        positions = _positions(members, match, work)
        if not positions:
            message = f"member matches {operand_text(match.operand)[:60]}.{_hint(members, match)}"
            if work.operation == "drop":
                raise UnmatchedError(f"nothing is dropped: no {message}", work.index)
            work.notes.append(f"No {message}")
        found.update(positions)
    return [each for n, each in enumerate(members) if (n in found) == (work.operation == "keep")]


def in_the_lines_of(
    members: Sequence[Bound], others: Sequence[Bound], work: Members
) -> list[Bound]:
    """``where``: in the order of `others`, so that the names of a ranking come out ranked."""
    if not members or not others:
        return []
    if not _in_one_table([*members, *others]):
        return _counterparts(members, others, work)
    line = _line(members, others, work)
    by_line = {line(member): member for member in members}
    return [by_line[key] for key in dict.fromkeys(map(line, others)) if key in by_line]


def groups(
    members: Sequence[Bound], keys: Sequence[Bound] | None, work: Members
) -> dict[str, list[Bound]]:
    """By the text or value of the key in each member's line. With no keys, by its own."""
    if keys is None or not members:
        keys = members
    else:
        line = _line(keys, members, work) if keys else _row
        by_line = {line(key): key for key in keys}
        if lacking := [member for member in members if line(member) not in by_line]:
            raise UnmatchedError(
                f"{lacking[0].name} has no member of the second set beside it. "
                "Group by a whole column.",
                work.index,
            )
        keys = [by_line[line(member)] for member in members]
    names: dict[Hashable, str] = {}
    found = defaultdict(list)
    for member, key in zip(members, keys, strict=True):
        _require_readable(key, work)
        name = (key.source.item.raw if key.source else key.display) or BLANK
        content = (key.quantity.value, key.quantity.unit) if key.quantity else folded(name)
        found[names.setdefault(content, name)].append(member)
    return found


def pairs(operands: Sequence[Bound], work: Members) -> list[tuple[Bound, ...]]:
    """The operands of each member's own step. A number goes with every member."""
    sets = [bound.members for bound in operands if bound.members is not None]
    if len(sets) == 1:
        return [tuple(b if b.members is None else each for b in operands) for each in sets[0]]
    first, second = sets
    if len(first) != len(second):
        raise UnmatchedError(
            f"the sets have {len(first):,} and {len(second):,} members, which cannot be paired. "
            "Keep the same ones in both.",
            work.index,
        )
    for key in (_label, _period, _row, _column):
        partners = {key(member): member for member in second}
        if len(partners) == len(second) and partners.keys() == set(map(key, first)):
            return [(member, partners[key(member)]) for member in first]
    if first[0].origin and second[0].origin:
        work.notes.append(
            f"Members are paired in order: {first[0].label} with {second[0].label}, and so on."
        )
    return list(zip(first, second, strict=True))


def _positions(members: Sequence[Bound], match: Bound, work: Members) -> list[int]:
    # A text cell stands for its text, wherever that is printed.
    if isinstance(match.operand, Reference | StepRef) and (match.quantity or match.missing):
        itself = [
            n
            for n, member in enumerate(members)
            if match.operand in (member.operand, member.origin and member.origin.reference)
        ]
        if itself:
            return itself
    if isinstance(match.value, str):
        wanted = folded(match.value)
        # An unreadable figure is matched by its headers, but unreadable text might be anything.
        for member in () if quantities(members) else members:
            _require_readable(member, work)
        return [n for n, member in enumerate(members) if wanted in map(folded, _texts(member))]
    figures = work.figures(members)
    *values, value = (each.value for each in quantities(work.agreeing("above", [*figures, match])))
    positions = (n for n, member in enumerate(members) if member.quantity)
    return [n for n, own in zip(positions, values, strict=True) if own == value]


def _texts(member: Bound) -> list[str]:
    """Text answers only to itself: York, in a row labelled Leeds, is not Leeds."""
    own = [member.source.item.raw] if member.source else []
    if member.quantity is None and not member.missing:
        return own
    item = member.origin.item if member.origin else None
    paths = (item.row_path, item.column_path) if isinstance(item, Cell) else ()
    return [*own, member.label, *(name for path in paths for name in (*path, " > ".join(path)))]


def _require_readable(member: Bound, work: Members) -> None:
    if member.unreadable:
        raise no_figure(member, work.operation, work.index)


def _hint(members: Sequence[Bound], match: Bound) -> str:
    texts = {folded(text): text for member in members[:2000] for text in _texts(member)}
    close = get_close_matches(folded(str(match.value))[:100], texts, n=1)
    return f" Did you mean {texts[close[0]]!r}?" if close and isinstance(match.value, str) else ""


def _counterparts(members: Sequence[Bound], others: Sequence[Bound], work: Members) -> list[Bound]:
    """Across tables, each of `others` must have just one member of its period, or of its label."""
    for key in (_period, _label):
        by_key = {key(member): member for member in members}
        if len(by_key) < len(members) or any(key(other) not in by_key for other in others):
            continue
        if all(_as_long(by_key[key(other)], other) for other in others):
            return [by_key[each] for each in dict.fromkeys(map(key, others))]
    raise UnmatchedError(
        "the sets are in different tables, and neither periods nor labels pair them. "
        "List the members that you mean.",
        work.index,
    )


def _as_long(member: Bound, other: Bound) -> bool:
    """A balance goes with any span that ends on its date, but a quarter does not go with a year."""
    periods = (each.origin.item.period for each in (member, other) if each.origin)
    return len({period.months for period in periods if period and period.months}) < 2


def _in_one_table(members: Sequence[Bound]) -> bool:
    cells = (each.origin.item if each.origin else None for each in members)
    tables = {cell.table if isinstance(cell, Cell) else None for cell in cells}
    return len(tables) == 1 and None not in tables


def _line(members: Sequence[Bound], others: Sequence[Bound], work: Members) -> _Key:
    """Rows if `members` runs down a table, and columns if it runs across."""
    if _in_one_table([*members, *others]):
        lines = [key for key in (_row, _column) if len(set(map(key, members))) == len(members)]
        # One member runs neither way, and goes by the line that it shares with any other.
        shared = [key for key in lines if key(members[0]) in map(key, others)]
        if lines:
            return (shared or lines)[0] if len(members) == 1 else lines[0]
    raise UnmatchedError(
        f"{work.operation} needs two columns, or two rows, of one table. Check the sets.",
        work.index,
    )


def _label(member: Bound) -> Hashable:
    return folded(member.label)


def _period(member: Bound) -> Hashable:
    """A year and the date that ends it are one, since two tables may each print either."""
    period = member.origin.item.period if member.origin else None
    if period is None:
        return id(member)
    document, year = member.origin and member.origin.report, period.fiscal_year or period.year
    if period.end and document:
        calendar = document.facts.calendar
        unknown = calendar.last_month is None and period.months == 12
        ends_a_year = unknown or period.end == calendar.end_of(calendar.year_of(period.end))
        return year if ends_a_year else period.end
    return period.end or (year if period.quarter in (None, 4) else (year, period.quarter))


def _row(member: Bound) -> Hashable:
    item = member.origin.item if member.origin else None
    return (item.table, item.row) if isinstance(item, Cell) else id(member)


def _column(member: Bound) -> Hashable:
    item = member.origin.item if member.origin else None
    return (item.table, item.column) if isinstance(item, Cell) else id(member)
