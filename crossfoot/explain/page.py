"""An answer as HTML."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from crossfoot.executor.trace import Bound, Source, Trace
from crossfoot.explain.filters import rows_words
from crossfoot.explain.markup import (
    element,
    escaped,
    heading,
    joined,
    marked_sentence,
    marked_table,
    tag,
    whole_page,
)
from crossfoot.explain.uses import (
    SHOWN_ROWS,
    SentenceUse,
    TableUse,
    all_notes,
    first_cells,
    member_words,
    readings,
    result_words,
    source_place,
    source_words,
    uses,
)
from crossfoot.explain.words import percent_words
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import StepRef

if TYPE_CHECKING:
    from crossfoot.pipeline.result import Alternative, Answer

_COLOURS = 6
"""As many as page.css defines."""
_SHOWN_MEMBERS = 8


def render(answer: "Answer") -> str:
    best, others = readings(answer)
    parts = list(_headline(answer, best))
    if best:
        places = marked_places(best)
        parts += [heading("Steps"), step_list(best)]
        parts += [heading("Sources"), *places] if places else []
    if others:
        parts += [
            heading("Other readings" if best else "Nearest readings"),
            *map(_alternative, others),
        ]
    return element(parts)


def render_page(answer: "Answer") -> str:
    """`render` as a whole document, for a file."""
    return whole_page(answer.question or str(answer), render(answer))


def _headline(answer: "Answer", best: Trace | None) -> Iterator[str]:
    if answer.question:
        yield tag("div", "cf-question", escaped(answer.question))
    if members := answer.steps and answer.steps[-1].members:
        yield _members(members, len(members), "cf-list")
    elif answer.trace:
        yield tag("div", "cf-result", escaped(answer.trace.display))
    else:
        yield tag("div", "cf-result cf-declined", "Unsure" if best else "Not found")
        yield tag("div", "cf-reason", escaped(answer.reason or ""))
    facts = [
        f"Best reading: {tag('b', '', escaped(best.display))}" if best and not answer.trace else "",
        f"Confidence {percent_words(answer.confidence)}" if best and answer.confidence else "",
        escaped(answer.document.name) if answer.document else "",
    ]
    yield tag("div", "cf-facts", joined(facts))
    yield from (tag("div", "cf-note", escaped(note)) for note in all_notes(answer))


def step_list(trace: Trace) -> str:
    """Each place is spelled out under the first step that takes it."""
    lines, unlisted = [], {source.reference for source in trace.sources}
    for step in trace.steps:
        operands = ", ".join(_operand(bound, step.index) for bound in step.operands)
        lines += [
            tag("div", "cf-number", _chip(step.index)),
            tag("div", "cf-call", f"{step.operation}({operands})"),
            tag("div", "cf-value", escaped(result_words(step))),
        ]
        new = {
            each.reference: each for each in trace.sources_of(step) if each.reference in unlisted
        }
        unlisted -= new.keys()
        lines += map(_source, list(new.values())[:SHOWN_ROWS])
        if len(new) > SHOWN_ROWS:
            lines.append(tag("div", "cf-source", f"and {len(new) - SHOWN_ROWS:,} more"))
        if step.members and step is not trace.steps[-1] and not rows_words(step):
            lines.append(_members(step.members, _SHOWN_MEMBERS, "cf-kept"))
    return tag("div", "cf-steps", "".join(lines))


def _members(members: Sequence[Bound], limit: int, kind: str) -> str:
    lines = [
        tag("span", "", escaped(label)) + tag("b", "", escaped(value))
        for label, value in map(member_words, members[:limit])
    ]
    if len(members) > limit:
        lines.append(tag("span", "", f"and {len(members) - limit:,} more"))
    return tag("div", f"cf-members {kind}", "".join(lines))


def _operand(bound: Bound, step: int) -> str:
    if isinstance(bound.operand, StepRef):
        return _chip(bound.operand.index)
    if bound.source and bound.source.item.value in (None, bound.value):
        return tag("mark", _colour(step), escaped(bound.source.item.raw))
    written = escaped(operand_text(bound.operand))
    return tag("mark", _colour(step), written) if bound.source else written


def _source(source: Source) -> str:
    name = tag("span", "cf-name", source.name)
    facts = joined([escaped(source_words(source)), escaped(source_place(source))])
    return tag("div", "cf-source", name + tag("span", "", facts))


def marked_places(trace: Trace) -> list[str]:
    tables, sentences = uses(trace)
    return [*map(_table, tables), *map(_sentence, sentences)]


def _table(use: TableUse) -> str:
    marks = {cell: _marked(cell.raw, use.steps[cell]) for cell in first_cells(use)}
    return marked_table(use.table, marks)


def _sentence(use: SentenceUse) -> str:
    figures = use.sentence.figures
    marks = {number: _marked(figures[number - 1].raw, steps) for number, steps in use.steps.items()}
    return marked_sentence(use.sentence, marks)


def _alternative(alternative: "Alternative") -> str:
    summary = (
        tag("b", "", escaped(alternative.display))
        + tag("span", "cf-call", escaped(alternative.program))
        + tag("span", "cf-odds", percent_words(alternative.confidence))
    )
    return tag("details", "", tag("summary", "", summary) + step_list(alternative.trace))


def _marked(raw: str, steps: Sequence[int]) -> str:
    """The step numbers say what the colour says, for those who cannot tell the colours apart."""
    return "".join(map(_chip, steps[:_COLOURS])) + tag("mark", _colour(steps[0]), escaped(raw))


def _chip(step: int) -> str:
    return tag("span", f"cf-chip {_colour(step)}", f"#{step}")


def _colour(step: int) -> str:
    return f"cf-step{step % _COLOURS}"
