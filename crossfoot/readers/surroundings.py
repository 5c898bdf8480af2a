"""The text that leads up to a table: its headings, its title, and notes of scale."""

import re

from crossfoot.document.model import HeaderPath
from crossfoot.document.raw import Paragraph
from crossfoot.document.scales import SILENT, read_note
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.labels import clean, is_time

MAX_TITLE = 120
LINES_ABOVE = 6
_FURNITURE = re.compile(r"(?:table of contents|index|page)?[\W\d]*|[a-z]-\d+", re.IGNORECASE)
_COMPANY = re.compile(
    r".*\b(?:inc|corp|corporation|company|ltd|limited|plc|llc|l\.p|subsidiaries|companies)\W*",
    re.IGNORECASE,
)
_STATEMENT = re.compile(r"statements? of|balance sheets?|statements?$", re.IGNORECASE)
_FOR_ALL_TABLES = re.compile(
    r"(?:\ball|tabular|tables)\b.{0,60}\bin (?:thousands|millions|billions)"
    r"|in (?:thousands|millions|billions).{0,80}\bunless\b",
    re.IGNORECASE,
)


class Surroundings:
    """Fed a report's sentences in order; asked for the context of each table between them."""

    def __init__(self) -> None:
        self._headings: list[Paragraph] = []
        self._recent: list[str] = []
        self._default = SILENT
        self.headings: HeaderPath = ()

    def add_heading(self, heading: Paragraph) -> None:
        name = clean(heading.text)
        if name and not _FURNITURE.fullmatch(name) and not is_time(name):
            self._headings = [old for old in self._headings if old.heading < heading.heading]
            self._headings.append(heading)
            self.headings = tuple(clean(old.text) for old in self._headings)
            self._recent = [text for text in self._recent[-LINES_ABOVE:] if _is_title(text)]

    def add_sentence(self, text: str) -> None:
        if _FURNITURE.fullmatch(text):
            return
        self._recent.append(text)
        if "ions" in text or "ands" in text or text.isupper():
            notes = any(re.match("notes to", old, re.I) for old in self._recent[-3:-1])
            if _FOR_ALL_TABLES.search(text) or (notes and not clean(text)):
                self._default = read_note(text) if read_note(text).scale else self._default

    @property
    def interrupted(self) -> bool:
        """Whether there has been any prose since the last table."""
        return not all(map(_is_title, self._recent))

    def take(self, own_titles: list[str]) -> Context:
        """The context of the next table. `own_titles` are its caption and title rows."""
        recent, self._recent = self._recent[::-1][:LINES_ABOVE], []
        lead = next((text for text in recent if not _is_title(text)), "")
        lines = recent[: recent.index(lead)] if lead else recent
        earlier = [text for text in recent[len(lines) + 1 :][:2] if read_note(text).scale]
        notes = [old.text for old in reversed(self._headings) if read_note(old.text).scale]
        title = _best_title(own_titles) or _best_title(lines)
        if not title:
            title = _best_title(list(self.headings[::-1][:2])) or _best_title(
                [text for text in recent[len(lines) :] if _is_title(text)]
            )
        above = (*own_titles[::-1], *lines, lead, *(_brackets(text) for text in earlier), *notes)
        return Context(title, self.headings, lead, tuple(filter(None, above)), self._default)


def _is_title(text: str) -> bool:
    """Whether a line is a title or a note of scale, and not a sentence."""
    return not clean(text) or (
        len(text) <= MAX_TITLE and (text[-1] not in ".:;" or bool(_COMPANY.fullmatch(text)))
    )


def _brackets(text: str) -> str:
    return " ".join(re.findall(r"\([^()]*\)", text))


def _best_title(lines: list[str]) -> str:
    """The first line that names a statement, or else the first that says more than who and when."""
    names = [name for name in map(clean, lines) if name and not is_time(name)]
    names = [name for name in names if not _COMPANY.fullmatch(name) and name[0] != "("]
    return next(filter(_STATEMENT.search, names), names[0] if names else "")
