"""Seeded synthetic questions over real tables, each with the program that answers it."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

from crossfoot.datasets.example import Example, Examples
from crossfoot.datasets.synthetic import (
    across_lines,
    conditions,
    formulas,
    over_time,
    stated,
    unanswerable,
    wholes,
)
from crossfoot.datasets.synthetic.asker import Asker, Draft
from crossfoot.datasets.synthetic.page import Page, Unfit, synonyms
from crossfoot.datasets.synthetic.sources import Sources
from crossfoot.document.model import Document
from crossfoot.executor.terms import program_of

Kind = Callable[[Asker], Draft]

# The share of each kind that is aimed at, roughly in percent.
_KINDS: dict[str, tuple[float, Kind]] = {
    "lookup": (13, over_time.lookup),
    "prose lookup": (3, over_time.prose_lookup),
    "deed in prose": (0.8, stated.deed),
    "text lookup": (0.3, stated.text_lookup),
    "year of quarters": (0.3, over_time.year_of_quarters),
    "spent": (2.5, over_time.spent),
    "change": (8, over_time.change),
    "growth": (10, over_time.growth),
    "cagr": (1.6, over_time.cagr),
    "projection": (1.2, over_time.projection),
    "multiple": (0.3, over_time.multiple),
    "remainder": (1.2, over_time.remainder),
    "sum over time": (2, over_time.sum_over_time),
    "average over time": (2.4, over_time.average_over_time),
    "average growth": (0.5, over_time.average_growth),
    "change of average": (0.4, over_time.change_of_average),
    "extreme over time": (0.8, over_time.extreme_over_time),
    "which period": (2.2, over_time.which_period),
    "which period grew": (0.4, over_time.which_period_grew),
    "went up": (1.9, over_time.went_up),
    "sum": (4, across_lines.total),
    "spent sum": (0.8, across_lines.spent_on_two),
    "average": (0.6, across_lines.average),
    "difference": (2, across_lines.difference),
    "ratio": (1.1, across_lines.ratio),
    "per unit": (0.5, across_lines.per_unit),
    "percentages": (1, across_lines.percentages),
    "margin": (3.2, across_lines.margin),
    "margin change": (0.7, across_lines.margin_change),
    "exceeds": (1.3, across_lines.exceeds),
    "which named": (0.9, across_lines.which_named),
    "which grew": (1, across_lines.which_grew),
    "grew faster": (0.4, across_lines.grew_faster),
    "two tables": (1.2, across_lines.two_tables),
    "table and prose": (1, across_lines.table_and_prose),
    "by headers": (1.3, across_lines.by_headers),
    "share in prose": (0.6, across_lines.part_amount),
    "formula": (2.5, formulas.formula),
    "formula change": (0.8, formulas.formula_change),
    "share": (5, wholes.share),
    "share of two": (0.4, wholes.share_of_two),
    "share change": (0.5, wholes.share_change),
    "share of sum": (0.8, wholes.share_of_sum),
    "excluding": (0.6, wholes.excluding),
    "section sum": (1.2, wholes.section_sum),
    "section average": (0.2, wholes.section_average),
    "which member": (3.5, wholes.which_member),
    "which member grew": (1.1, wholes.which_member_grew),
    "threshold": (0.6, conditions.threshold),
    "in years": (1.1, conditions.in_years),
    "which years": (0.9, conditions.which_years),
    "which members": (0.9, conditions.which_members),
    "in top year": (1.3, conditions.in_top_year),
    "missing year": (2.6, unanswerable.missing_year),
    "missing quarter": (0.9, unanswerable.missing_quarter),
    "empty cell": (0.6, unanswerable.empty_cell),
}
_MISSING_LINE = 2.8
_TRIES = 3


def examples(
    documents: Sequence[Document], count: int, seed: int, *, held_out: bool = False
) -> Examples:
    """`count` questions, those about one rewritten document together.

    With `held_out`, only phrasings that training never sees. `dropped` counts the draws that
    made no clear question, each of which was replaced by another.
    """
    rng, found = Random(seed), Examples("synthetic")
    sources = Sources(documents, rng)
    seen_labels: deque[str] = deque(maxlen=400)
    missing_line = partial(unanswerable.missing_line, elsewhere=seen_labels)
    kinds = _KINDS | {"missing line": (_MISSING_LINE, missing_line)}
    made: Counter[str] = Counter()
    while len(found.kept) < count:
        page = Page(sources.draw())
        wanted = min(8 + len(page.by_table), len(page.lines), count - len(found.kept))
        asked: set[str] = set()
        weights = [
            _urgency(share, made[name], len(found.kept)) for name, (share, _) in kinds.items()
        ]
        for name in rng.choices(list(kinds), weights, k=4 * wanted):
            if len(asked) < wanted and (
                result := _attempt(kinds[name][1], page, rng, held_out, found)
            ):
                draft, asker = result
                if draft.question not in asked:
                    asked.add(draft.question)
                    made[name] += 1
                    found.kept.append(_example(f"{seed}-{len(found.kept)}", name, draft, asker))
        usual = [line.head for line in page.lines if line.amount and synonyms(line.head)]
        seen_labels.extend(rng.sample(usual, min(len(usual), 4)))
        seen_labels.extend(line.head for line in rng.sample(page.series, min(len(page.series), 1)))
    return found


def _urgency(share: float, made: int, total: int) -> float:
    """A kind that few documents suit falls behind its share, and is then tried more often."""
    return share * min(10, ((share * total / 100 + 3) / (made + 3)) ** 5)


def _attempt(
    kind: Kind, page: Page, rng: Random, held_out: bool, found: Examples
) -> tuple[Draft, Asker] | None:
    for _ in range(_TRIES):
        asker = Asker(page, rng, held_out)
        try:
            return kind(asker), asker
        except Unfit as unfit:
            found.dropped[str(unfit)] += 1
    return None


def _example(number: str, kind: str, draft: Draft, asker: Asker) -> Example:
    program = program_of(draft.term) if draft.term else None
    twins = asker.twins() if program else {}
    document = asker.page.source.document
    return Example(f"synthetic-{number}", document, draft.question, program, twins, kind)
