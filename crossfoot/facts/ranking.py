"""Which line of a report is a concept's own."""

from collections.abc import Iterable

from crossfoot.facts.analysis import Analysis
from crossfoot.facts.model import Kind, Line

_CERTAIN = 0.95
"""A line that is this surely the concept's, in the statement that is its home, goes first."""


def rank_lines(analysis: Analysis, concept: str, numbers: Iterable[int]) -> list[tuple[int, float]]:
    """The numbers of lines, the best first, with the probability that each is the company's.

    What the filer says comes before what is guessed, and the concept itself before an alternative:
    where a report prints both net income and the parent's share of it, each is its own.
    """
    ranked, home = [], analysis.concepts.homes.get(concept)
    for number in numbers:
        meaning, line = analysis.meanings[number], analysis.lines[number]
        exact = meaning.concepts.get(concept, 0.0)
        loose = analysis.concepts.chance(meaning.concepts, concept)
        kind = analysis.kinds.get(line.table.number, Kind()).kind
        order = (
            meaning.tagged and meaning.company_wide > 0,
            kind.is_statement and kind == home and exact * meaning.company_wide > _CERTAIN,
            (exact + loose) * (meaning.company_wide + meaning.primary),
            _last_tagged(analysis, line),
            -kind.order,
            len(line.cells),
        )
        ranked.append((order, number, loose * meaning.company_wide))
    ranked.sort(key=lambda each: each[0], reverse=True)
    return [(number, chance) for _, number, chance in ranked]


def _last_tagged(analysis: Analysis, line: Line) -> int:
    """The cash at the start of each year has the concept of that at its end, a year behind."""
    tags = (tag for cell in line.cells for tag in analysis.document.tags.get(cell.spot, ()))
    return max((tag.end.toordinal() for tag in tags), default=0)
