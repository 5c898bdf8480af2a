"""The unit and the scale of each cell. The nearest note wins."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from crossfoot.document.model import Figure, HeaderPath
from crossfoot.document.scales import (
    CURRENCIES,
    ONE,
    PERCENT,
    SILENT,
    Note,
    read_note,
    read_proportion,
)
from crossfoot.readers.tables.entries import Entry
from crossfoot.readers.tables.labels import clean

Measure = tuple[str | None, Fraction | None]
"""A unit and a scale."""

_MONEY = frozenset(CURRENCIES.values())
_SHARES = re.compile(
    r"\bshares\b(?! of (?:net|income))|\bshare count|^(?:stock )?(?:options|units|rsus)$"
    r"|number of (?:\w+ ){0,3}(?:options|units|awards|securities|rsus|warrants)|dilutive"
    r"|weighted.average.*(?:outstanding|basic|diluted)|denominator"
)
_SHARES_FOR_MONEY = re.compile(
    r"(?:purchases?|issuance|sale|cost|value|proceeds|payments?|redemption|settlement)s? "
    r"(?:of|for|from|related)|par value|at cost|tax|\d shares|\d (?:and|common)|(?:^|\W)income\W.*shares$"
)
_PER_SHARE = re.compile(
    r"per[ -](?:[\w-]+ ){0,4}?(?:share|unit|ads)\b|\beps\b|/ ?share"
    r"|average.*(?:grant.date|fair value|price)"
)
_PER_THING = re.compile(r"\bper\b(?! cent)|\baverage (?:\w+ ){0,2}(?:price|rate)")
_QUOTES_AMOUNT = re.compile(r"[$€£] ?\.?\d|\d per\b|par value")
_COUNT = re.compile(
    r"^(?:total |average )?(?:number|no\.|#) of|\b(?:headcount|employees|ratio|multiple)$"
    r"|^ratio of|^number$"
)
_DURATION = re.compile(
    r"(?:\( ?(?:in )?|\bin )(years|months|days)\b|^(years|days)$"
    r"|\b(?:useful li(?:fe|ves)|(?:expected|remaining|contractual)(?: \w+)? (?:life|term))\b"
)
_RATE = re.compile(r"\b(?:rate|margin|yield|ratio|volatility|growth|percent\w*)s?\b|%")
_AMOUNT = re.compile(r"\b(?:amount|value|capital|earnings|equity|deficit|cost)s?\b")
_EXCEPTS_SHARES = re.compile(r"(?<!per )(?<!per-)(?<!per common )\bshares?\b")


@dataclass(frozen=True, slots=True)
class Hint:
    """What a header path says of the figures under it."""

    note: Note = SILENT
    kind: str = ""
    """"percent", "points", "shares", "each" (as in per share), "count", a duration, or nothing."""
    scale: Fraction | None = None
    """The scale that goes with a kind of proportion."""
    own: bool = False
    """Whether the kind comes from the innermost name."""


@lru_cache(maxsize=1 << 14)
def hint_of(names: HeaderPath) -> Hint:
    note = merge_notes(*(read_note(name) for name in reversed(names)))
    for depth, name in enumerate(reversed(names)):
        kind, scale = _kind_of(name)
        if kind:
            return Hint(note, kind, scale, depth == 0)
        if read_note(name).scale or name == "$":
            break
    return Hint(note)


def merge_notes(*notes: Note) -> Note:
    """Each part from the first note that has it."""
    merged = SILENT
    for note in notes:
        if note is not SILENT:
            nearer = merged if merged.scale else note
            merged = Note(
                nearer.scale,
                merged.unit or note.unit,
                merged.share_scale or nearer.share_scale,
                nearer.exceptions,
            )
    return merged


@lru_cache(maxsize=1 << 16)
def _kind_of(name: str) -> tuple[str, Fraction | None]:
    label = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", clean(name)).lower()
    proportion = read_proportion(label)
    if proportion.unit:
        return proportion.unit, proportion.scale
    if duration := _DURATION.search(label):
        return duration[1] or duration[2] or "years", None
    if _QUOTES_AMOUNT.search(label):
        return "", None
    if re.search(r"(?:exercise|share|stock) price|price paid", label):
        return "each", None
    shares, each = _SHARES.search(label), _PER_SHARE.search(label)
    if (
        shares
        and not _SHARES_FOR_MONEY.search(label)
        and not (each and each.start() <= shares.start())
    ):
        return "shares", None
    if each or _PER_THING.search(label):
        return "each", None
    if _COUNT.search(label):
        return "count", None
    return ("amount", None) if label in ("amount", "amounts", "value") else ("", None)


def measure(entry: Entry, row: Hint, column: Hint, table: Note, currency: str | None) -> Measure:
    """`currency` is that of the signs printed elsewhere in the cell's column or table."""
    figure = entry.figure
    unit = figure.unit if figure else None
    if figure and (figure.scale or (unit and unit not in _MONEY)):
        return unit or (currency if figure.scale != ONE else None), figure.scale or ONE
    near = row.note if column.note is SILENT else merge_notes(row.note, column.note)
    note = table if near is SILENT else merge_notes(near, table)
    money = note.unit if unit in (None, "USD") and note.unit else unit or currency
    hint = _deciding(row, column, figure)
    if hint.kind in ("percent", "points") and unit is None:
        return hint.kind, hint.scale
    if hint.kind == "each":
        return money, ONE
    if hint.kind == "shares" and unit is None:
        excepted = _EXCEPTS_SHARES.search(note.exceptions)
        return "shares", hint.note.scale or note.share_scale or (ONE if excepted else note.scale)
    if hint.kind == "count" and unit is None:
        return None, row.note.scale or (hint.note.scale if hint.own else None)
    if hint.kind in ("years", "months", "days") and unit is None:
        return hint.kind, None
    return money, note.scale


def _deciding(row: Hint, column: Hint, figure: Figure | None) -> Hint:
    """Of what the row and the column say, the one that fits the figure."""
    if column.kind == "amount":
        return row if row.kind in ("each", "percent") and row.own else Hint()
    for hint in (row, column) if row.own and column.kind in ("each", "count") else (column, row):
        if hint.kind and hint.kind != "amount" and _fits(hint, figure):
            return hint
    return Hint()


def _fits(hint: Hint, figure: Figure | None) -> bool:
    """A section "per share" also holds the income and the shares that it is worked out from."""
    if figure is None:
        return True
    if hint.kind == "each":
        return hint.own or has_cents(figure)
    if hint.kind == "percent":
        return abs(figure.value) < 1000 or hint.own
    return True


def has_cents(figure: Figure) -> bool:
    return re.search(r"[.,]\d\d(?!\d)|\.\d{3,4}", figure.raw) is not None


def unsigned_percentages(column: list[tuple[Entry, int, str, bool]], about_rates: bool) -> set[int]:
    """The ids of the bare figures of a column that prints `%` only on its first row and totals.

    Each item is an entry, its section, its row label, and whether its whole row is percentages.
    """
    found: set[int] = set()
    run: list[tuple[int, str]] = []
    live = certain = False
    previous = None
    for entry, section, label, whole_row in column:
        figure = entry.figure
        if figure is None:
            run += [(id(entry), label)] * live
            continue
        if figure.unit == "percent":
            found.update(key for key, _ in run if not whole_row or len(run) < 25)
            if not live and (previous is None or section != previous or not whole_row):
                live, certain = True, about_rates or not whole_row
            run = []
        elif figure.unit or abs(figure.value) >= 1000 or (not certain and section != previous):
            live, run = False, []
        elif live and (certain or _RATE.search(label.lower())):
            found.add(id(entry))
        elif live:
            run.append((id(entry), label))
        previous = section
    return found


AS_PERCENT = Hint(SILENT, "percent", PERCENT, True)
