"""Headings in reports that mark none: short paragraphs, known by their look and numbering."""

import re
from dataclasses import dataclass

# These come after the six levels that HTML and Markdown mark, so that they nest inside those.
_PART, _ITEM, _NOTE, _TITLE, _BOLD, _BOLD_ITALIC, _ITALIC = range(7, 14)
_LONGEST = 160

_NUMBERED = (
    (re.compile(r"part\s+[ivx]+\b(?!,)", re.I), _PART),
    (re.compile(r"item\s+\d+[a-z]?\b", re.I), _ITEM),
    (re.compile(r"note\s+\d+\b|\(?\d{1,2}[.)]\s+[^\W\d]", re.I), _NOTE),
)
_SUBTITLE = re.compile(r"for the |as (of|at) |unaudited|(\w+ ){1,3}ended ", re.I)
_WORD = re.compile(r"[^\W\d]{3}")
_PAGE_NUMBER = re.compile(r"(page\s+)?[-–— ]*([A-Z]-)?\d{1,3}[-–— ]*(of\s+\d+)?", re.I)


@dataclass(frozen=True, slots=True)
class Look:
    """How the whole of a paragraph is set."""

    bold: bool = False
    italic: bool = False
    """Underlining too: reports use the two alike."""
    large: bool = False


def heading_level(text: str, look: Look) -> int:
    """The level of a paragraph, or 0 for body text."""
    if len(text) > _LONGEST or not _WORD.search(text):
        return 0
    capitals = text.isupper()
    if not (look.bold or look.italic or look.large or capitals):
        return 0
    if level := numbered_level(text):
        return level
    is_sentence = text.endswith((".", ":", ";")) and text.count(" ") > 7
    if is_sentence or text.startswith(("(", "[", "*", "$")):
        return 0
    if _SUBTITLE.match(text):
        return _ITALIC
    if capitals or look.large:
        return _TITLE
    if look.bold:
        return _BOLD_ITALIC if look.italic else _BOLD
    return _ITALIC


def numbered_level(text: str) -> int:
    """The level of "Part II", "Item 7." or "Note 3" at the start of a text, or 0."""
    return next((level for pattern, level in _NUMBERED if pattern.match(text)), 0)


def is_page_number(text: str) -> bool:
    return _PAGE_NUMBER.fullmatch(text) is not None
