"""Which line of a report is a concept's own."""

from collections.abc import Iterable

from crossfoot.facts.analysis import Analysis
from crossfoot.facts.model import Kind


def rank_lines(analysis: Analysis, concept: str, numbers: Iterable[int]) -> list[tuple[int, float]]:
    """The numbers of lines, the best first, with the probability that each is the company's.

    What the filer says comes before what is guessed, and the concept itself before an alternative:
    where a report prints both net income and the parent's share of it, each is its own.
    """
    concepts, ranked = analysis.concepts, []
    for number in numbers:
        meaning = analysis.meanings[number]
        chance = concepts.chance(meaning.concepts, concept) * meaning.company_wide
        exact = meaning.concepts.get(concept, 0.0) * meaning.company_wide
        kind = analysis.kinds.get(analysis.lines[number].table.number, Kind()).kind
        order = (
            meaning.tagged and chance > 0,
            exact + chance,
            analysis.own_meanings[number].tagged,
            kind == concepts.homes.get(concept),
            kind.is_statement,
            len(analysis.lines[number].cells),
        )
        ranked.append((order, number, chance))
    ranked.sort(key=lambda each: each[0], reverse=True)
    return [(number, chance) for _, number, chance in ranked]
