"""What the tools send back, cut down to what a prompt has room for."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Any

from crossfoot.checking.review import Review
from crossfoot.document.model import Document, Sentence
from crossfoot.executor.trace import Source
from crossfoot.explain.document import file_lines, selection_lines
from crossfoot.explain.excerpt import Excerpt
from crossfoot.explain.uses import source_place, source_words
from crossfoot.explain.words import measure_words, period_words
from crossfoot.pipeline.result import Answer

Reply = dict[str, Any]

MOST_LISTED = 20
LONGEST_TEXT = 12_000
_LONGEST_LINE = 600
_MOST_PLACES = 2
_WIDTH = 200


def answer_reply(answer: Answer) -> Reply:
    whole = answer.to_dict()
    value, labels = whole["value"], whole["labels"]
    guess = answer.alternatives[0] if answer.status == "unsure" else None
    reply = {
        "status": answer.status,
        "question": answer.question,
        "display": _short(answer.display),
        "value": cut(value) if isinstance(value, list) else value,
        "labels": labels and cut(labels),
        **{key: whole.get(key) for key in ("amount", "scale", "unit", "reason")},
        "confidence": answer.confidence and round(answer.confidence, 3),
        "program": _short(answer.reference_program),
        "steps": cut([_short(f"#{s.index} {s.text} = {s.display}") for s in answer.steps]),
        "sources": cut(
            [source_text(source) for source in answer.sources[: MOST_LISTED + 1]],
            len(answer.sources),
        ),
        "notes": cut(list(map(_short, answer.notes))),
        "best_guess": guess and _short(f"{guess.display} by {guess.trace.reference_text}"),
    }
    return {key: each for key, each in reply.items() if each is not None and each != []}


def review_reply(review: Review) -> Reply:
    findings = [
        {
            "kind": finding.kind,
            "message": _short(finding.message),
            "places": [source_text(place) for place in finding.places[:_MOST_PLACES]],
        }
        for finding in review.findings[:MOST_LISTED]
    ]
    reply = {"summary": str(review), "findings": cut(findings, len(review.findings))}
    if review.claims is None:
        return reply
    # Those that differ go first, so that they are never among those that are cut.
    claims = sorted(review.claims, key=lambda c: (c.verdict != "differs", c.verdict == "agrees"))
    shown = [
        {
            "verdict": claim.verdict,
            "figure": claim.figure,
            "sentence": _short(claim.sentence),
            "reports_give": _short(str(claim.answer)),
            "program": _short(claim.answer.reference_program),
        }
        for claim in claims[:MOST_LISTED]
    ]
    return reply | {"claims": cut(shown, len(claims))}


def source_text(source: Source) -> str:
    item = source.item
    facts = (measure_words(item.unit, item.scale), period_words(item.period), source_place(source))
    said = "; ".join(filter(None, (source_words(source), *facts)))
    return _short(f"{source.name} = {item.raw} ({said})") or ""


def context_reply(
    document: Document, excerpts: Sequence[Excerpt], sentences: Sequence[Sentence]
) -> str:
    lines = [line.plain[:_LONGEST_LINE] for line in selection_lines(excerpts, sentences, _WIDTH)]
    whole = "\n".join([*(line.plain for line in file_lines(document)), *lines])
    if not lines:
        return "Nothing in the files bears on that. Try other words."
    if len(whole) > LONGEST_TEXT:
        return whole[:LONGEST_TEXT].rpartition("\n")[0] + "\n(Cut short. Ask about less.)"
    return whole


def cut(items: Sequence[Any], total: int | None = None) -> list[Any]:
    """The first few, and then how many more there are."""
    more = (len(items) if total is None else total) - MOST_LISTED
    return [*items[:MOST_LISTED], *[f"and {more:,} more"] * (more > 0)]


def _short(text: str | None) -> str | None:
    return text and shorten(text, _LONGEST_LINE, placeholder=" ...")
