"""Notes of scale under a table: "Note: figures in $ thousands", or "(1) In thousands".

Between two tables, such a line may be the foot of one or the head of the other. It is a foot only
where the table above has no other note, and the one below has no need of it.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from crossfoot.document.scales import Note, read_note
from crossfoot.readers.tables.labels import marks_in

MOST_SENTENCES = 4
MOST_FOOTNOTES = 30
"""How many paragraphs under a table may be its footnotes."""

_SUBJECT = (
    r"(?:all )?(?:dollar |monetary |financial )?(?:figures|amounts|values|numbers|data|dollars)"
    r"(?: above)?(?: are)?(?: shown| stated| expressed| presented| reported| given)?"
)
_NOTE = re.compile(
    rf"(?:units? ?: ?(?:in )?|notes? ?: ?\(?(?:{_SUBJECT} )?in |(?P<bare>\(?{_SUBJECT} in ))"
    r"(?:\S{1,4} ?)?(?:thousands?|millions?|billions?|000s?|mm?|bn)\b.{0,80}",
    re.IGNORECASE,
)
_MARKED = re.compile(r"(\(\w\w?\)|\[\^?\w\w?\]:?|[*†‡]+|[¹²³⁴⁵⁶⁷⁸⁹]|\d\d?[.)]?(?= ))? ?(.*)")
_DECLARES = re.compile(
    r"(?:.{0,60}\b(?:is|are|shown|stated|expressed|presented|reported|figures|amounts|dollars) )?"
    r"(?:not )?(?:in )?(?:\S{1,4} ?)?"
    r"(?:thousands?|millions?|billions?|lakhs?|crores?|000s?|whole|actual)\b(?:\D|000){0,60}",
    re.IGNORECASE,
)
_LOOKS_AHEAD = re.compile(r"\b(?:below|follow)|:\W*$", re.IGNORECASE)


@dataclass
class _Footer:
    room: int
    """How many more sentences may hold the note."""
    text: str = ""
    labelled: bool = False
    meets_a_table: bool = False
    """Whether the next table comes with no heading in between."""
    footnotes: dict[str, Note] = field(default_factory=dict)
    left: int = MOST_FOOTNOTES


class Footers:
    """Fed a report's tables and sentences in order."""

    def __init__(self) -> None:
        self._all: list[_Footer] = []
        self._open = _Footer(room=0, left=0)

    def add_table(self, over_it: Iterable[str]) -> None:
        """`over_it` are its headers and the lines above it."""
        before = self._open
        before.meets_a_table = True
        noted = any(read_note(text).scale for text in over_it if text not in before.text)
        self._open = _Footer(room=0 if noted else MOST_SENTENCES)
        self._all.append(self._open)

    def add_sentence(self, text: str) -> None:
        footer = self._open
        if footer.room and not footer.text:
            footer.room -= 1
            match = _NOTE.fullmatch(text)
            if match and read_note(text).scale and not _LOOKS_AHEAD.search(text):
                footer.text, footer.labelled = text, not match["bare"]

    def add_footnote(self, text: str, raised: str) -> bool:
        """Whether a paragraph is a footnote that gives a scale. `raised` is its mark, if so set."""
        footer = self._open
        footer.left -= 1
        if footer.left < 0 or len(text) > 160 or not (match := _MARKED.fullmatch(text.strip())):
            return False
        marks, said = marks_in("", [raised or match[1] or ""]), text if raised else match[2]
        if not (marks and _DECLARES.fullmatch(said.strip(" ()")) and read_note(said).scale):
            return False
        if _LOOKS_AHEAD.search(said):
            return False
        footer.footnotes[marks[0]] = read_note(said)
        return True

    def footnotes(self) -> list[dict[str, Note]]:
        """For each table, by their marks."""
        return [footer.footnotes for footer in self._all]

    def close(self) -> None:
        """At a heading or a new sheet."""
        self._open = _Footer(room=0, left=0)

    def notes(self) -> list[str]:
        """For each table, the note under it that is its own, or nothing."""
        notes = [""]
        for footer in reversed(self._all):
            is_foot = footer.labelled or not footer.meets_a_table or notes[-1]
            notes.append(footer.text if is_foot else "")
        return notes[:0:-1]
