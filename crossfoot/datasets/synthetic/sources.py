"""Draws a document and rewrites it, ready to be asked about."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from random import Random

from crossfoot.datasets.synthetic import rewrites
from crossfoot.datasets.synthetic.page import Source, financial, statement_likeness
from crossfoot.datasets.synthetic.sheets import invented_sheet
from crossfoot.datasets.synthetic.statements import invented_report
from crossfoot.document.model import Document

_INVENTED = 0.2
_SHEET = 0.07
_LONG = 0.11
_QUARTERLY = 0.3
_RECENT_YEARS = (*range(2015, 2031), *range(2021, 2027), *range(2023, 2026))


class Sources:
    def __init__(self, documents: Sequence[Document], rng: Random) -> None:
        self.rng = rng
        self.documents = [document for document in documents if document.tables]
        self.years = {document: rewrites.report_year(document) for document in self.documents}
        self.weights = list(accumulate(map(self._weight, self.documents)))
        self.by_year: dict[int | None, list[Document]] = defaultdict(list)
        for document, year in self.years.items():
            if financial(document):
                self.by_year[year].append(document)

    def _weight(self, document: Document) -> float:
        """Statements are asked about most, and several tables teach more than one."""
        likeness = max(map(statement_likeness, document.tables))
        dated = 1 if self.years[document] else 0.35
        return (1 + likeness) * min(len(document.tables), 3) * dated

    def draw(self) -> Source:
        rng = self.rng
        if rng.random() < _SHEET:
            return Source(invented_sheet(rng.choice(_RECENT_YEARS), rng))
        document, year = self._original()
        invented, money = document not in self.years, financial(document)
        if money and rng.random() < _LONG:
            peers = self.by_year[year]
            others = rng.sample(peers, min(len(peers), rng.randint(5, 16)))
            document = rewrites.lengthened(document, [d for d in others if d is not document], rng)
        recent = rng.choice(_RECENT_YEARS)
        if year and money and rng.random() < _QUARTERLY:
            source = rewrites.as_quarterly(document, recent, rng)
        else:
            source = Source(self._annual(document, year, recent))
        if (invented or source.year_end) and rng.random() < 0.6:
            source = rewrites.with_commentary(source, rng)
        return rewrites.with_segments(source, rng) if rng.random() < 0.2 else source

    def _original(self) -> tuple[Document, int | None]:
        if self.documents:
            document = self.rng.choices(self.documents, cum_weights=self.weights)[0]
            year = self.years[document]
            if self.rng.random() >= _INVENTED:
                return document, year
        else:
            year = None
        year = year or self.rng.choice(_RECENT_YEARS)
        return invented_report(year, self.rng), year

    def _annual(self, document: Document, year: int | None, recent: int) -> Document:
        if year is None:
            return document
        if self.rng.random() < 0.3:
            document = rewrites.with_shares(document, year, self.rng)
        if self.rng.random() < 0.3:
            document = rewrites.with_gap(document, self.rng)
        if self.rng.random() < 0.55:
            document = rewrites.shifted(document, recent - year)
        return rewrites.reshaped(document, self.rng)
