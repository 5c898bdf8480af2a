"""What the terminal and the page both say of a check."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

from crossfoot.document.model import Sentence, Table
from crossfoot.executor.trace import Source, Trace
from crossfoot.explain.uses import SHOWN_ROWS
from crossfoot.explain.words import counted

if TYPE_CHECKING:
    from crossfoot.checking.review import Claim, Coverage, Finding

_KINDS = {
    "total": "total",
    "cross_total": "cross-total",
    "roll_forward": "roll-forward",
    "balance": "balance sheet",
    "change": "change",
    "percentage": "percentage",
    "tie": "repeated figure",
}
_SHOWN_PLACES = 3


def headline(findings: int, checked: int) -> str:
    if not checked:
        return "Nothing to check: no total, change or repeated figure was found"
    found = counted(findings, "finding") if findings else "No findings"
    return f"{found} in {counted(checked, 'check')}"


def claims_headline(verdicts: Sequence[str]) -> str:
    if not verdicts:
        return "Nothing to check: it states no figure"
    agree, differ, unknown = map(verdicts.count, ("agrees", "differs", "unknown"))
    decided = f"{agree:,} agree{'s' * (agree == 1)}, {differ:,} differ{'s' * (differ == 1)}"
    return f"{counted(len(verdicts), 'claim')}: {decided}, {unknown:,} unknown"


def claim_words(claim: "Claim") -> str:
    """What was asked of the reports, and what they say."""
    answer = claim.answer
    return " ".join(filter(None, (answer.question, answer.display or answer.reason)))


def also_words(figure: Source, trace: Trace) -> str:
    return f"{figure.name} is {figure.item.raw}, but {trace.text} = {trace.display}"


def coverage_words(coverage: "Coverage") -> str:
    kinds = [counted(count, _KINDS[kind]) for kind, count in coverage.relations.items() if count]
    if not kinds:
        return ""
    figures = (
        f" They take in {coverage.figures_checked:,} of the {coverage.figures:,} figures in tables."
    )
    return f"Checked {', '.join(kinds)}.{figures if coverage.figures else ''}"


def shown_places(finding: "Finding") -> dict[Table | Sentence, list[Source]]:
    """By table or sentence, that of the likeliest culprit first."""
    places: dict[Table | Sentence, list[Source]] = defaultdict(list)
    first, lead = finding.places[0], finding.workings[0][1].sources[:SHOWN_ROWS]
    others = (figure for figure, _ in finding.workings)
    tied = (trace.sources[0] for _, trace in finding.workings if len(trace.sources) == 1)
    for source in dict.fromkeys((first, finding.figure, *lead, *others, *tied)):
        places[source.within].append(source)
    return dict(list(places.items())[:_SHOWN_PLACES])


def failing(finding: "Finding") -> set[str]:
    """The names of the figures that fail, and of the culprit if one is singled out."""
    culprit = finding.places[:1] if finding.correction is not None else ()
    return {source.name for source in (*culprit, *(figure for figure, _ in finding.workings))}
