"""The step after reading: a document's figures settled by its tags and by each other."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from crossfoot.document.model import Document
from crossfoot.facts.analysis import Analysis
from crossfoot.facts.periods import settle_periods
from crossfoot.facts.report import Facts
from crossfoot.facts.scales import settle_scales
from crossfoot.facts.tagged import as_tagged
from crossfoot.facts.xbrl import with_tags

if TYPE_CHECKING:
    from crossfoot.facts.tagger import Tagger

Pass = Callable[[Document], Document]
"""Revises the scales, units or periods of figures, and moves, adds or drops none of them.

Its document's `facts` cost nothing more: they share one analysis with all the other passes.
"""

PASSES: tuple[Pass, ...] = (settle_periods, settle_scales)


def understand(document: Document, page: str = "", tagger: "Tagger | None" = None) -> Document:
    """`page` is the HTML that the document was read from, for its inline XBRL."""
    as_read = with_tags(document, page) if page else document
    analysis = Analysis(as_read, tagger)
    document = as_tagged(as_read)
    for revise in PASSES:
        document = revise(_sharing(document, analysis))
    return _sharing(as_tagged(document) if PASSES else document, analysis)


def without_tags(document: Document) -> Document:
    """A filing as it would be read had it no tags. Every cell and figure keeps its spot."""
    analysis = document.facts.analysis
    return understand(replace(analysis.document, tags={}, filer=None), tagger=analysis.given)


def tagged_by(document: Document, tagger: "Tagger | None") -> Document:
    """The document as another tagger has it, such as a model folder's. None changes nothing."""
    analysis = document.facts.analysis
    if tagger is None or tagger is analysis.tagger:
        return document
    if tagger not in analysis.retagged:
        analysis.retagged[tagger] = understand(analysis.document, tagger=tagger)
    return analysis.retagged[tagger]


def _sharing(document: Document, analysis: Analysis) -> Document:
    document = replace(document)
    # This is where the cached property keeps its value.
    vars(document)["facts"] = Facts(document, analysis)
    return document
