"""The value, unit and scale of each cell. The nearest note wins."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from fractions import Fraction

from crossfoot.document.figures import is_nil
from crossfoot.document.model import Figure, HeaderPath
from crossfoot.document.scales import (
    MONEY,
    MOST_SHARES,
    ONE,
    PERCENT,
    SILENT,
    Note,
    merge_notes,
    read_note,
)
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.draft import Draft
from crossfoot.readers.tables.entries import Entry
from crossfoot.readers.tables.hints import DURATIONS, NO_HINT, PROPORTIONS, Hint, hint_of
from crossfoot.readers.tables.labels import clean, marks_in
from crossfoot.readers.tables.sections import Placed

Measure = tuple[str | None, Fraction | None]
"""A unit and a scale."""
Stack = list[tuple[Entry, Placed]]
"""The entries of one column, each with its row."""

ZERO = Fraction(0)
_RATE = re.compile(r"\b(?:rate|margin|yield|ratio|volatility|growth|percent\w*)s?\b|%", re.I)
_IN_PERCENT = re.compile(r"\((?:in )?(?:%|per ?cent(?:ages?)?)(?:\)| of )|\bin per ?cent\b", re.I)
_EXCEPTS_SHARES = re.compile(r"(?<!per )(?<!per-)(?<!per common )\bshares?\b")
_LISTED = re.compile(r",|\b(?:and|for|data|amounts|number of)\b")
_CENTS = re.compile(r"[.,]\d\d(?!\d)|\.\d{3}")


class Measurer:
    """Knows what a whole table shows: which columns print a currency, and which a percent sign."""

    def __init__(self, draft: Draft, placed: list[Placed], context: Context) -> None:
        self._draft = draft
        stacks: dict[int, Stack] = defaultdict(list)
        for item in placed:
            for entry in item.row.data:
                stacks[draft.column_of(entry)].append((entry, item))
        about_rates = bool(_RATE.search(f"{context.title} {context.lead}"))
        self._currencies: dict[int, str] = {}
        self._percentages: set[Entry] = set()
        self._of_words: set[int] = set()
        for column, stack in stacks.items():
            units = Counter(entry.figure.unit for entry, _ in stack if entry.figure)
            if money := [unit for unit, _ in units.most_common() if unit and unit in MONEY]:
                self._currencies[column] = money[0]
            if "percent" in units or any(_is_nil_percentage(entry) for entry, _ in stack):
                self._percentages.update(_unsigned_percentages(stack, about_rates))
            if not units and any(entry.words for entry, _ in stack):
                self._of_words.add(column)
        # Where sums carry their sign on every row, a column with none holds something else.
        signed = [stacks[column] for column in self._currencies]
        figures = [entry.figure for stack in signed for entry, _ in stack if entry.figure]
        always = len(placed) > 2 and all(figure.unit for figure in figures)
        self._currency = next(iter(self._currencies.values()), None)
        self._of_bare = None if always else self._currency
        sample = [entry.figure for item in placed[:50] for entry in item.row.data if entry.figure]
        self._cents_are_rare = 2 * sum(map(_has_cents, sample)) < len(sample)
        self._notes, self._hints = {}, {}
        for header, names in draft.names.items():
            texts = (*header.corner, *context.above)
            note = merge_notes(*map(read_note, texts), context.default)
            scaled = any(read_note(text).scale for text in texts)
            if not (scaled or self._currency) and any(map(_IN_PERCENT.search, texts)):
                note = Note(PERCENT, "percent")
            self._notes[header] = note
            self._hints[header] = {column: hint_of(own) for column, own in names.items()}

        notes = {hint.note for hints in self._hints.values() for hint in hints.values()}
        self._notes_differ = len({note.unit for note in notes if note.scale}) > 1
        own = [*notes, *(hint_of(item.names).note for item in placed[:50])]
        own += map(read_note, (*draft.layout.header.corner, *context.above))
        self.blanket = bool(context.default.scale) and not any(note.scale for note in own)
        """Whether the table's only note of scale is the one that stands over many."""
        self._footnotes = context.footnotes
        for header in draft.names if self._footnotes else ():
            for column, hint in self._hints[header].items():
                over = (e for line in header.lines for e in line if e.first <= column <= e.last)
                self._hints[header][column] = self._footnoted(hint, over)

    def _footnoted(self, hint: Hint, labels: Iterable[Entry]) -> Hint:
        """A footnote on a row or a column is nearer to it than any other note."""
        for label in labels:
            for mark in marks_in(label.text, label.source.marks):
                if mark in self._footnotes:
                    return replace(hint, note=merge_notes(self._footnotes[mark], hint.note))
        return hint

    def measure_row(
        self, item: Placed
    ) -> Iterator[tuple[Entry, int, Fraction | None, str | None, Fraction | None]]:
        """Each entry of the row, with its column, value, unit and scale."""
        row = item.row
        hint, hints, note = hint_of(item.names), self._hints[row.header], self._notes[row.header]
        if self._footnotes:
            hint = self._footnoted(hint, row.labels)
        is_excepted = not hint.note.scale and _is_excepted(item.names, note)
        for entry in row.data:
            column = self._draft.column_of(entry)
            if entry.figure:
                value = entry.figure.value
            elif entry.void and column not in self._of_words and is_nil(entry.text):
                value = ZERO
            else:
                yield entry, column, None, None, None
                continue
            unit, scale = self._measure(entry, column, hint, hints[column], note)
            if is_excepted and scale == note.scale and not (entry.figure and entry.figure.scale):
                unit, scale = entry.figure.unit if entry.figure else None, ONE
            yield entry, column, value, unit, entry.source.scale or scale

    def _measure(self, entry: Entry, column: int, row: Hint, over: Hint, note: Note) -> Measure:
        figure = entry.figure
        unit = figure.unit if figure else "percent" if _is_nil_percentage(entry) else None
        currency = self._currencies.get(column)
        if (figure and figure.scale) or (unit and unit not in MONEY):
            scale = (figure.scale if figure else None) or ONE
            return unit or (currency if scale != ONE else None), scale
        if entry in self._percentages:
            return "percent", PERCENT
        if row.note is not SILENT or over.note is not SILENT:
            note = merge_notes(row.note, over.note, note)
        hint = _deciding(row, over, figure, currency is not None)
        money = note.unit if unit in (None, "USD") and note.unit else unit or currency
        if self._notes_differ and over.note.scale and not (over.note.unit or currency):
            money = None  # "'000 kg" beside "$'000".
        elif money is None:
            money = self._of_bare
        if hint.kind == "each":
            return money, ONE
        if unit is None and hint.kind and hint.kind != "amount":
            return _not_money(hint, note, figure)
        if self._cents_are_rare and figure and "per" in note.exceptions and _has_cents(figure):
            return money, ONE
        return money, note.scale


def _is_excepted(names: HeaderPath, note: Note) -> bool:
    """As the row "Stores" is from "in millions, except employees and stores"."""
    if not (note.exceptions and note.scale and names):
        return False
    label = clean(names[-1]).lower().removesuffix("s")
    listed = {each.strip().removesuffix("s") for each in _LISTED.split(note.exceptions)}
    return label in listed - {""}


def _deciding(row: Hint, column: Hint, figure: Figure | None, among_money: bool) -> Hint:
    """Of what the row and the column say, the one that fits the figure."""
    if column.kind == "amount":
        return row if row.own and row.kind in ("each", "percent") else NO_HINT
    for hint in (row, column) if row.own and row.kind in PROPORTIONS else (column, row):
        doubtful = hint.kind == "maybe shares" or (hint is column and hint.kind == "shares")
        if hint.kind and not (doubtful and among_money) and _fits(hint, figure):
            return hint
    return NO_HINT


def _fits(hint: Hint, figure: Figure | None) -> bool:
    """A section "per share" also holds the income and the shares that it is worked out from."""
    if figure is None or hint.own:
        return True
    if hint.kind == "each":
        return _has_cents(figure)
    return hint.kind != "percent" or abs(figure.value) < 1000


def _not_money(hint: Hint, note: Note, figure: Figure | None) -> Measure:
    if hint.kind in PROPORTIONS or hint.kind in DURATIONS:
        return hint.kind, hint.scale
    own = None if hint.note.unit or hint.note.exceptions else hint.note.scale
    if hint.kind == "count":
        return None, own or (ONE if note.money_only and note.scale else None)
    if stated := own or note.share_scale:
        return "shares", stated
    if note.scale is None:
        return "shares", None
    # "Dollars in thousands" leaves shares whole. Beside "dollars in millions" they seldom are.
    whole = _EXCEPTS_SHARES.search(note.exceptions) or (note.money_only and note.scale == 1000)
    too_many = figure is not None and abs(figure.value) * note.scale > MOST_SHARES
    return "shares", ONE if whole or too_many else note.scale


def _has_cents(figure: Figure) -> bool:
    return (_CENTS.search(figure.raw) is not None and figure.value.denominator != 1) or (
        figure.raw.rstrip(") ").endswith((".00", ",00"))
    )


def _is_nil_percentage(entry: Entry) -> bool:
    return entry.void and "%" in entry.text


def _unsigned_percentages(stack: Stack, about_rates: bool) -> Iterator[Entry]:
    """The bare figures of a column that prints `%` only on its first row and its totals."""
    pending: list[Entry] = []
    live = certain = of_column = False
    section = None
    for entry, item in stack:
        figure = entry.figure
        if figure is None and not _is_nil_percentage(entry):
            pending += [entry] * (live and entry.void)
            continue
        if figure is None or figure.unit == "percent":
            yield from pending
            pending = []
            if not live:
                # A percentage beside amounts speaks for its column, one among its like may not.
                of_column = any(e.figure and e.figure.unit != "percent" for e in item.row.data)
                live, certain = of_column or item.section != section, of_column or about_rates
        elif figure.unit in MONEY or abs(figure.value) >= 1000:
            live, pending = False, []
        elif live and not figure.unit:
            rate = _RATE.search(item.row.text)
            if of_column or (hint_of(item.names).kind in ("", "percent") and (certain or rate)):
                yield entry
            elif hint_of(item.names).kind in ("", "percent") or rate:
                pending.append(entry)
        section = item.section
    yield from pending if certain else ()
