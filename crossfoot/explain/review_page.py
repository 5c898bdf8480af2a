"""A check as HTML, with the failing cells marked in their tables."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from crossfoot.document.model import Cell, Figure, Sentence
from crossfoot.executor.trace import Source
from crossfoot.explain.markup import (
    element,
    escaped,
    heading,
    marked_sentence,
    marked_table,
    tag,
    whole_page,
)
from crossfoot.explain.page import marked_places, step_list
from crossfoot.explain.review_words import (
    also_words,
    claim_words,
    coverage_words,
    failing,
    shown_places,
)
from crossfoot.explain.uses import source_words
from crossfoot.explain.words import counted, place_words
from crossfoot.grammar.syntax import TextRef

if TYPE_CHECKING:
    from crossfoot.checking.review import Claim, Coverage, Finding, Review

_COLOURS = {"agrees": "cf-step2", "differs": "cf-step4", "unknown": "cf-step1"}


def render(review: "Review") -> str:
    kind = "cf-found" if review.found_something else "cf-declined" * review.is_empty
    parts = [
        tag("div", "cf-question", escaped(review.document.name)),
        tag("div", f"cf-result {kind}".strip(), escaped(str(review))),
        tag("div", "cf-facts", escaped(coverage_words(review.coverage))),
    ]
    if review.claims:
        parts += [heading("Claims"), *map(_claim, review.claims)]
    for number, finding in enumerate(review.findings, 1):
        parts += [heading(f"Finding {number}"), *_finding(finding)]
    return element([*parts, *(_unchecked(review.coverage) if review.claims is None else ())])


def render_page(review: "Review") -> str:
    """`render` as a whole document, for a file."""
    return whole_page(": ".join(filter(None, (review.document.name, str(review)))), render(review))


def _claim(claim: "Claim") -> str:
    """The workings of one that differs stand open."""
    colour, said = _COLOURS[claim.verdict], escaped(claim.sentence)
    item = claim.source.item if claim.source else None
    if isinstance(item, Figure):
        before, after = claim.sentence[: item.start], claim.sentence[item.end :]
        said = escaped(before) + tag("mark", colour, escaped(item.raw)) + escaped(after)
    elif item:
        said += " " + tag("mark", colour, escaped(item.raw))
    summary = tag("summary", "", f"{tag('span', f'cf-chip {colour}', claim.verdict)} {said}")
    parts = [tag("div", "cf-message", escaped(claim_words(claim)))]
    if trace := claim.answer.trace:
        parts += [step_list(trace), *marked_places(trace)]
    body = tag("div", "cf-claim", "".join(parts))
    return f"<details{' open' * (claim.verdict == 'differs')}>{summary}{body}</details>"


def _finding(finding: "Finding") -> Iterator[str]:
    yield tag("div", "cf-message", escaped(finding.message))
    for figure, trace in finding.workings:
        yield tag("div", "cf-call", escaped(also_words(figure, trace)))
    wrong = failing(finding)
    culprit = finding.places[0] if finding.correction is not None else None

    def mark(source: Source) -> str:
        """The words say what the colour says, for those who cannot tell the colours apart."""
        colour = "cf-step4" if source.name in wrong else "cf-step0"
        word = "likely slip" if source == culprit else "fails" * (source.name in wrong)
        chip = tag("span", f"cf-chip {colour}", word) if word else ""
        return chip + tag("mark", colour, escaped(source.item.raw))

    for within, sources in shown_places(finding).items():
        if isinstance(within, Sentence):
            figures = {
                s.reference.figure: mark(s) for s in sources if isinstance(s.reference, TextRef)
            }
            yield marked_sentence(within, figures)
        else:
            yield marked_table(
                within, {s.item: mark(s) for s in sources if isinstance(s.item, Cell)}
            )


def _unchecked(coverage: "Coverage") -> Iterator[str]:
    tables = [
        (f"T{table.number}", ", ".join(filter(None, (table.title, place_words(table.place)))))
        for table in coverage.unchecked_tables
    ]
    totals = [(total.name, source_words(total)) for total in coverage.unchecked_totals]
    if tables or totals:
        yield heading("Not checked")
    for summary, entries in (
        (f"Nothing could be checked in {counted(len(tables), 'table')}", tables),
        (f"No parts were found for {counted(len(totals), 'total')}", totals),
    ):
        lines = (
            tag("div", "cf-source", tag("span", "cf-name", name) + tag("span", "", escaped(words)))
            for name, words in entries
        )
        if entries:
            yield tag("details", "", tag("summary", "", summary) + "".join(lines))
