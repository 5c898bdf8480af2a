"""A check as terminal lines: each finding with its program and its cells, then what was covered."""

from collections.abc import Iterator
from itertools import groupby
from textwrap import shorten, wrap
from typing import TYPE_CHECKING

from rich.text import Text

from crossfoot.document.model import Cell, Sentence
from crossfoot.explain.document import sentence_line
from crossfoot.explain.excerpt import around
from crossfoot.explain.grid import draw, text
from crossfoot.explain.review_words import (
    also_words,
    claim_words,
    coverage_words,
    failing,
    shown_places,
)
from crossfoot.explain.words import counted
from crossfoot.explain.workings import source_line, step_lines
from crossfoot.grammar.syntax import TextRef

if TYPE_CHECKING:
    from crossfoot.checking.review import Claim, Coverage, Finding, Review

_COLOURS = {"agrees": "green", "differs": "red", "unknown": "yellow"}
_SOURCES = 6
_LISTED = 40
_LONGEST_LINE = 100


def review_lines(review: "Review", width: int) -> Iterator[Text]:
    colour = "red" if review.found_something else "yellow" if review.is_empty else "green"
    name = review.document.name
    yield text(f"{name}: " if name else "", "bold") + text(f"{review}.", f"bold {colour}")
    for sentence, claims in groupby(review.claims or (), lambda claim: claim.sentence):
        yield Text()
        yield from _wrapped(sentence, width, "")
        for claim in claims:
            yield from map(_indented, _claim_lines(claim))
    for number, finding in enumerate(review.findings, 1):
        yield Text()
        yield from _wrapped(f"{number}. {finding.message}", width, "bold")
        yield from map(_indented, _finding_lines(finding, width - 3))
    if review.claims is None:
        yield from [Text()] * bool(review.findings)
        yield from _coverage_lines(review.coverage, width)


def _claim_lines(claim: "Claim") -> Iterator[Text]:
    verdict = text(f"{claim.verdict:9}", f"bold {_COLOURS[claim.verdict]}")
    yield (
        verdict + text(f"{claim.figure}  " * bool(claim.figure), "bold") + text(claim_words(claim))
    )
    if trace := claim.answer.trace:
        workings = [text(trace.text, "dim")] * (len(trace.sources) > 1)
        workings += map(source_line, trace.sources[:_SOURCES])
        yield from (Text(" " * 9) + line for line in workings)


def _finding_lines(finding: "Finding", width: int) -> Iterator[Text]:
    yield from step_lines(finding.workings[0][1].steps)
    for figure, trace in finding.workings[1:]:
        yield text(f"Also, {also_words(figure, trace)}", "dim")
    wrong = failing(finding)
    for within, sources in shown_places(finding).items():
        styles = {source: "bold red" if source.name in wrong else "cyan" for source in sources}
        yield Text()
        if isinstance(within, Sentence):
            numbered = {
                source.reference.figure: style
                for source, style in styles.items()
                if isinstance(source.reference, TextRef)
            }
            yield sentence_line(within, numbered)
        else:
            cells = {s.item: style for s, style in styles.items() if isinstance(s.item, Cell)}
            marks = {(cell.row, cell.column): style for cell, style in cells.items()}
            yield from draw(around(within, cells, rows=2, columns=3), width, marks=marks)


def _coverage_lines(coverage: "Coverage", width: int) -> Iterator[Text]:
    yield from _wrapped(coverage_words(coverage), width, "")
    if tables := coverage.unchecked_tables:
        names = [f"T{t.number} {shorten(t.title, 30, placeholder='...')}".strip() for t in tables]
        lead = f"Nothing could be checked in {counted(len(tables), 'table')}"
        yield from _wrapped(f"{lead}: {_listed(names)}.", width, "dim")
    if totals := coverage.unchecked_totals:
        lead = f"No parts were found for {counted(len(totals), 'total')}"
        yield from _wrapped(f"{lead}: {_listed([each.name for each in totals])}.", width, "dim")


def _indented(line: Text) -> Text:
    return Text("   ") + line if line else line


def _listed(names: list[str]) -> str:
    more = [f"and {len(names) - _LISTED:,} more, which --json lists"] * (len(names) > _LISTED)
    return "; ".join(names[:_LISTED] + more)


def _wrapped(words: str, width: int, style: str) -> Iterator[Text]:
    lines = wrap(
        words, min(max(width, 20), _LONGEST_LINE), subsequent_indent="   ", break_on_hyphens=False
    )
    return (text(line, style) for line in lines)
