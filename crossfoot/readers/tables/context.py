"""What the text above a table says about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from crossfoot.document.model import HeaderPath
from crossfoot.document.scales import SILENT, Note


@dataclass(frozen=True, slots=True)
class Context:
    title: str = ""
    headings: HeaderPath = ()
    lead: str = ""
    above: tuple[str, ...] = ()
    """Its footer of scale, the caption and the lines just above, nearest first, as printed."""
    about_time: tuple[str, ...] = ()
    """Those of them that may give the table its period."""
    default: Note = SILENT
    """What the report declares for all of its tables."""
    footnotes: Mapping[str, Note] = field(default_factory=dict)
    """By their marks, the notes under it that give one row or column its scale."""
