"""Notes of scale that stand over a whole part of a report, and not over one table.

Under "Notes to Financial Statements (Dollars in millions)", the $9 of a sentence is $9 million.
Many reports print such a note and still write "$9 million" in their prose, so the prose decides.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from crossfoot.document.model import Figure, Sentence
from crossfoot.document.scales import MONEY, SILENT, Note, read_note
from crossfoot.readers.tables.labels import clean

TOO_MUCH = 10**11
"""A bare figure that a note would make this large is more likely written out in full."""

_SCALED = r"in (?:thousands|millions|billions)"
_PART = re.compile(r"notes to .{0,40}statements|(?:item \w+\W+)?management.?s discussion", re.I)
_ITEM = re.compile(r"item\s+(\d+[a-z]?)\b", re.I)
_FOR_ALL = re.compile(
    r"(?:\ball\b.{0,30}\b(?:amounts|figures)|tabular|columnar|in (?:the )?tables"
    rf"|^\W*(?:unless otherwise|(?:dollar )?amounts are (?:stated|presented|expressed)))"
    rf"\b.{{0,60}}\b{_SCALED}|{_SCALED}.{{0,80}}\bunless\b",
    re.I,
)
_OF_TABLES = re.compile(r"\btab(?:les?|ular)\b|columnar|\bfollow", re.I)
_OF_THE_REPORT = re.compile(r"\b(?:report|form 10|throughout|herein|document)", re.I)
_IN_A_SENTENCE = re.compile(rf"\([^()]{{0,40}}\b{_SCALED}[^()]{{0,80}}\)", re.I)
_A_PRICE_BEFORE = re.compile(
    r"(?:\bper|\beach|(?:par|stated) value|price|\beps\W?|per (?:\w+ ){1,2}?)"
    r" ?(?:(?:of|was|is|were|to) )?(?:\W\d[\d,.]* (?:and |to )?)*$",
    re.I,
)
_A_PRICE_AFTER = re.compile(
    r"(?:,? (?:and |to )?\W\d[\d,.]*){0,4}"
    r"(?: (?:par|stated|each)\b| (?:per|an?) (?!year|annum|quarter)|/)",
    re.I,
)
_CENTS = re.compile(r"\.\d\d")
_ROUND = re.compile(r"\d\d,?000(?![\d.])")


@dataclass(frozen=True, eq=False)
class Stretch:
    """The prose that one note stands over."""

    note: Note
    whole_report: bool = False


class StandingNotes:
    """Fed a report's lines in order, it knows the notes in force."""

    def __init__(self) -> None:
        self._for_the_rest = self._for_the_item = SILENT
        self._item = ""
        self.stretch: Stretch | None = None

    @property
    def for_tables(self) -> Note:
        return self._for_the_item if self._for_the_item.scale else self._for_the_rest

    def add_heading(self, text: str) -> None:
        """A filing's next item ends the notes of this one. Its heading may be on every page."""
        if (item := _ITEM.match(text)) and item[1].lower() != self._item:
            self._item, self._for_the_item = item[1].lower(), SILENT
            going_on = self.stretch if self.stretch and self.stretch.whole_report else None
            self.stretch = replace(going_on) if going_on else None

    def add(self, text: str, above: Sequence[str]) -> None:
        """`above` are the lines since the last table."""
        if not _may_declare(text) or not (note := read_note(text)).scale:
            return
        if _FOR_ALL.search(text):
            self._for_the_rest, self._for_the_item = note, SILENT
        elif _heads_a_part(text, above):
            self._for_the_item = note
        else:
            return
        if not _OF_TABLES.search(text) and not (self.stretch and self.stretch.note == note):
            self.stretch = Stretch(note, bool(_OF_THE_REPORT.search(text)))


def _may_declare(text: str) -> bool:
    return "llions" in (lower := text.lower()) or "thousands" in lower


def _heads_a_part(text: str, above: Sequence[str]) -> bool:
    if not clean(text):
        return any(map(_PART.match, above[-4:]))
    return bool(_PART.search(text[:120]) and len(text) < 200 and _IN_A_SENTENCE.search(text))


def with_scales(placed: Sequence[tuple[Sentence, Stretch | None]]) -> Iterable[Sentence]:
    """Give bare sums of money the scale that their sentence, or their stretch, declares."""
    votes: Counter[Stretch] = Counter()
    for sentence, stretch in placed:
        if stretch:
            votes[stretch] += sum(_vote(sentence.text, figure) for figure in sentence.figures)
    for sentence, stretch in placed:
        standing = stretch.note.scale if stretch and votes[stretch] > 0 else None
        if sentence.figures and (standing or _may_declare(sentence.text)):
            sentence = replace(sentence, figures=tuple(_scaled(sentence, standing)))
        yield sentence


def _vote(text: str, figure: Figure) -> int:
    """For the note if the figure is bare, and twice against it if it is written out in full."""
    if figure.unit in MONEY and ((figure.scale or 1) > 1 or _ROUND.search(figure.raw)):
        return -2
    return _is_bare_sum(text, figure)


def _is_bare_sum(text: str, figure: Figure) -> bool:
    """Prices and per-share amounts are never in a note's scale."""
    return (
        figure.unit in MONEY
        and figure.scale is None
        and not _CENTS.search(figure.raw)
        and not _A_PRICE_AFTER.match(text, figure.end)
        and not _A_PRICE_BEFORE.search(text[max(0, figure.start - 50) : figure.start])
    )


def _scaled(sentence: Sentence, scale: Fraction | None) -> Iterable[Figure]:
    """A note in the sentence holds from there on: "are (in millions) $171 and $135"."""
    position = 0
    for figure in sentence.figures:
        for note in _IN_A_SENTENCE.finditer(sentence.text, position, figure.start):
            scale = read_note(note[0]).scale or scale
        position = figure.end
        fits = (
            scale and _is_bare_sum(sentence.text, figure) and abs(figure.value) * scale < TOO_MUCH
        )
        yield replace(figure, scale=scale) if fits else figure
