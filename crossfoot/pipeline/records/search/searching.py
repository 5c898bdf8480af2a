"""The search itself: which tables are searched, and how likely each result is."""

from collections import defaultdict
from dataclasses import dataclass

from crossfoot.document.model import Document
from crossfoot.pipeline.records.search.asked import Asked
from crossfoot.pipeline.records.search.candidates import Candidate, candidates
from crossfoot.pipeline.records.search.ranker import encoded, load_ranker
from crossfoot.pipeline.records.search.sheet import Outcome, Sheet
from crossfoot.pipeline.records.search.traits import Describer

MOST_ROWS = 1000
_MOST_CELLS = 15_000
_MOST_TABLES = 3
_MOST_SENTENCES = 3
_MOST_WORDS = 50


@dataclass(frozen=True)
class Search:
    asked: Asked
    chances: dict[Outcome, float]
    """Of all the candidates with each outcome together, the likeliest first."""
    best: dict[Outcome, list[tuple[float, Candidate]]]
    """Those candidates, the likeliest first."""
    nothing: float
    """The probability that none is right."""


def sheets_of(document: Document) -> list[Sheet]:
    """None for a report, whose tables are not what the ranker was taught on, or for a long file."""
    if len(document.tables) > _MOST_TABLES or len(document.sentences) > _MOST_SENTENCES:
        return []
    found = []
    for records in filter(None, (table.records for table in document.tables)):
        size = len(records.store.rows)
        if size <= MOST_ROWS and size * len(records.fields) <= _MOST_CELLS and len(records.parts):
            # Kept on the records, so that it goes when they do.
            if "sheet" not in vars(records):
                vars(records)["sheet"] = Sheet(records, document.facts.calendar.order)
            found.append(vars(records)["sheet"])
    return found


def search(document: Document, question: str) -> Search | None:
    """Of several tables, that of the one which is likeliest to have the answer."""
    each = (Asked(question, sheet) for sheet in sheets_of(document))
    found = (_searched(asked) for asked in each if len(asked.words) <= _MOST_WORDS)
    return min(found, key=lambda own: own.nothing, default=None)


def _searched(asked: Asked) -> Search:
    describer = Describer(asked)
    found = list(candidates(describer))
    nothing, *chances = load_ranker().probabilities(encoded(describer, found)).tolist()
    best: dict[Outcome, list[tuple[float, Candidate]]] = defaultdict(list)
    for chance, candidate in sorted(zip(chances, found, strict=True), key=lambda pair: -pair[0]):
        best[candidate.result.outcome].append((chance, candidate))
    totals = {outcome: sum(chance for chance, _ in own) for outcome, own in best.items()}
    return Search(asked, dict(sorted(totals.items(), key=lambda pair: -pair[1])), best, nothing)
