"""The text that leads up to a table: its headings, its title, and notes of scale."""

import re
from dataclasses import replace
from textwrap import shorten

from crossfoot.document.model import HeaderPath
from crossfoot.document.raw import Paragraph
from crossfoot.document.scales import read_note
from crossfoot.readers.standing import StandingNotes
from crossfoot.readers.tables.context import Context
from crossfoot.readers.tables.labels import clean, is_time

MAX_TITLE = 120
LINES_ABOVE = 6
_FURNITURE = re.compile(
    r"(?:table of contents|index|page)?[\W\d]*|[a-z]-\d+|.{0,60}\| ?\d+|\(?continued\)?"
    r"|(?:see|the) accompanying .{0,120}",
    re.IGNORECASE,
)
_COMPANY = re.compile(
    r".{0,80}\b(?:inc|corp|corporation|ltd|limited|plc|llc|l\.p|subsidiaries"
    r"|subsidiary companies)\W*",
    re.IGNORECASE,
)
_NOTES = re.compile(r"notes to .{0,40}statements", re.IGNORECASE)
_STATEMENT = re.compile(r"statements? of|balance sheets?|(?:income|flows?) statements?$", re.I)
_NEW_PART = re.compile(rf"^(?:item|note) \d|^\(?\d\d?[.)] |{_STATEMENT.pattern}", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:\(\w\)|\[\w\]|\*+) ?\S.{50}")
_INTRODUCES = re.compile(r":\W*$|\b(?:follow(?:s|ing)|tables?|below|schedule)\b", re.IGNORECASE)


class Surroundings:
    """Fed a report's paragraphs in order; asked for the context of each table between them."""

    def __init__(self) -> None:
        self._headings: list[Paragraph] = []
        self._recent: list[str] = []
        self.notes = StandingNotes()
        self._last = Context()
        self.headings: HeaderPath = ()

    def add_heading(self, heading: Paragraph) -> None:
        text = heading.text.strip().rstrip(":")
        self.notes.add_heading(text)
        if _names_a_subject(text):
            self._headings = [old for old in self._headings if old.heading < heading.heading]
            self._headings.append(heading)
            self.headings = tuple(clean(old.text) for old in self._headings)
            self._recent = [old for old in self._recent[-LINES_ABOVE:] if _is_title(old)]
            # "The following tables" may each have a heading, but end with their note or statement.
            goes_on = "tables" in self._last.lead and not _NEW_PART.search(text)
            self._last = Context(lead=self._last.lead * goes_on)
        self._add(text.rstrip("."))

    def add_sentences(self, sentences: list[str]) -> None:
        """Those of one paragraph. A footnote belongs to the table before it, not the next."""
        if sentences and not _FOOTNOTE.match(sentences[0]):
            for text in sentences:
                self._add(text)

    def _add(self, text: str) -> None:
        if len(text) < 200 and _FURNITURE.fullmatch(text):
            return
        self.notes.add(text, self._recent)
        self._recent.append(text)

    @property
    def interrupted(self) -> bool:
        """Whether there has been any prose since the last table."""
        return not all(map(_is_title, self._recent))

    def take(self, own_titles: list[str]) -> Context:
        """The context of the next table. `own_titles` are its title rows and its caption."""
        recent, self._recent = self._recent[: -LINES_ABOVE - 1 : -1], []
        count = next((n for n, text in enumerate(recent) if not _is_title(text)), len(recent))
        lines, prose = recent[:count], recent[count:]
        # The sentence that introduces a table may have a remark or two after it.
        lead = next(filter(_INTRODUCES.search, prose[:3]), prose[0] if prose else self._last.lead)
        title = (
            _best_title(own_titles)
            or _best_title(lines)
            or ("" if prose else self._last.title)
            or _best_title(list(self.headings[::-1][:1]))
            or _best_title(list(filter(_is_title, prose)))
        )
        # With nothing between them, what was said above the last table holds for this one.
        carried = () if recent else self._last.above
        asides = [" ".join(re.findall(r"\([^()]*\)", text)) for text in prose[:3] if text != lead]
        notes = [old.text for old in reversed(self._headings) if read_note(old.text).scale]
        above = tuple(filter(None, (*lines, lead, *asides, *carried[:LINES_ABOVE], *notes)))
        self._last = Context(title, self.headings, lead, above, (), self.notes.for_tables)
        about_time = (*own_titles, *lines, *filter(_INTRODUCES.search, [lead]))
        return replace(self._last, above=(*own_titles, *above), about_time=about_time)


def _is_title(text: str) -> bool:
    """Whether a line is a title or a note of scale, and not a sentence."""
    if len(text) <= MAX_TITLE and (text[-1] not in ".:;" or _COMPANY.fullmatch(text)):
        return True
    return text[0] == "(" and not clean(text).strip(" .")


def _names_a_subject(text: str) -> bool:
    """Whether a line says more than who, when and in what scale."""
    name = clean(text)
    aside = name.startswith("(") and name.endswith(")")
    return bool(name) and not (
        aside or is_time(name) or _FURNITURE.fullmatch(name) or _COMPANY.fullmatch(name)
    )


def _best_title(lines: list[str]) -> str:
    """The first line that names a statement, or else the first that names anything."""
    names = [clean(line) for line in lines if _names_a_subject(line) and not _NOTES.match(line)]
    title = next(filter(_STATEMENT.search, names), names[0] if names else "")
    return shorten(title, 2 * MAX_TITLE, placeholder=" …")
