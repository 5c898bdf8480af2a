"""An answer as HTML that needs no script, no network and no other file."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from crossfoot.document.model import Cell, column_letters
from crossfoot.executor.trace import Bound, Source, Trace
from crossfoot.explain.excerpt import Excerpt, Gap, Label, around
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
from crossfoot.explain.words import counted, measure_words, percent_words, place_words, printable
from crossfoot.grammar.printer import operand_text
from crossfoot.grammar.syntax import StepRef

if TYPE_CHECKING:
    from crossfoot.pipeline.result import Alternative, Answer

_COLOURS = 6
"""As many as page.css defines."""
_WHOLE_TABLE_ROWS = 24
_EXCERPT_ROWS = 10
_COLUMNS = 8
_SHOWN_MEMBERS = 8

_PAGE = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
</head>
<body style="margin: 0; padding: 20px 12px; display: flex; justify-content: center">
{body}
</body>
</html>
"""


def render(answer: "Answer") -> str:
    """One element with styles that reach nothing outside it, as a notebook needs."""
    best, others = readings(answer)
    parts = [f"<style>{_styles()}</style>", *_headline(answer, best)]
    if best:
        tables, sentences = uses(best)
        parts += [_heading("Steps"), _steps(best)]
        parts += [_heading("Sources")] if tables or sentences else []
        parts += [*map(_table, tables), *map(_sentence, sentences)]
    if others:
        parts += [
            _heading("Other readings" if best else "Nearest readings"),
            *map(_alternative, others),
        ]
    # The last two classes stop a notebook from typesetting what lies between two dollar signs.
    return _tag("div", "crossfoot tex2jax_ignore mathjax_ignore", "\n".join(parts))


def render_page(answer: "Answer") -> str:
    """`render` as a whole document, for a file."""
    return _PAGE.format(title=_text(answer.question or str(answer)), body=render(answer))


@cache
def _styles() -> str:
    return Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def _headline(answer: "Answer", best: Trace | None) -> Iterator[str]:
    if answer.question:
        yield _tag("div", "cf-question", _text(answer.question))
    if members := answer.steps and answer.steps[-1].members:
        yield _members(members, len(members), "cf-list")
    elif answer.trace:
        yield _tag("div", "cf-result", _text(answer.trace.display))
    else:
        yield _tag("div", "cf-result cf-declined", "Unsure" if best else "Not found")
        yield _tag("div", "cf-reason", _text(answer.reason or ""))
    facts = [
        f"Best reading: {_tag('b', '', _text(best.display))}" if best and not answer.trace else "",
        f"Confidence {percent_words(answer.confidence)}" if best and answer.confidence else "",
        _text(answer.document.name) if answer.document else "",
    ]
    yield _tag("div", "cf-facts", _joined(facts))
    yield from (_tag("div", "cf-note", _text(note)) for note in all_notes(answer))


def _steps(trace: Trace) -> str:
    """Each place is spelled out under the first step that takes it."""
    lines, unlisted = [], {source.reference for source in trace.sources}
    for step in trace.steps:
        operands = ", ".join(_operand(bound, step.index) for bound in step.operands)
        lines += [
            _tag("div", "cf-number", _chip(step.index)),
            _tag("div", "cf-call", f"{step.operation}({operands})"),
            _tag("div", "cf-value", _text(result_words(step))),
        ]
        new = {each.reference: each for each in step.sources if each.reference in unlisted}
        unlisted -= new.keys()
        lines += map(_source, list(new.values())[:SHOWN_ROWS])
        if len(new) > SHOWN_ROWS:
            lines.append(_tag("div", "cf-source", f"and {len(new) - SHOWN_ROWS:,} more"))
        if step.members and step is not trace.steps[-1]:
            lines.append(_members(step.members, _SHOWN_MEMBERS, "cf-kept"))
    return _tag("div", "cf-steps", "".join(lines))


def _members(members: Sequence[Bound], limit: int, kind: str) -> str:
    lines = [
        _tag("span", "", _text(label)) + _tag("b", "", _text(value))
        for label, value in map(member_words, members[:limit])
    ]
    if len(members) > limit:
        lines.append(_tag("span", "", f"and {len(members) - limit:,} more"))
    return _tag("div", f"cf-members {kind}", "".join(lines))


def _operand(bound: Bound, step: int) -> str:
    if isinstance(bound.operand, StepRef):
        return _chip(bound.operand.index)
    if bound.source and bound.source.item.value in (None, bound.value):
        return _tag("mark", _colour(step), _text(bound.source.item.raw))
    written = _text(operand_text(bound.operand))
    return _tag("mark", _colour(step), written) if bound.source else written


def _source(source: Source) -> str:
    name = _tag("span", "cf-name", source.name)
    facts = _joined([_text(source_words(source)), _text(source_place(source))])
    return _tag("div", "cf-source", name + _tag("span", "", facts))


def _table(use: TableUse) -> str:
    table = use.table
    rows = len(table.rows) if len(table.rows) <= _WHOLE_TABLE_ROWS else _EXCERPT_ROWS
    excerpt = around(table, first_cells(use), rows=rows, columns=_COLUMNS)
    hidden = len(table.columns) - len(excerpt.columns)
    facts = [
        *dict.fromkeys(measure_words(cell.unit, cell.scale) for cell in use.steps),
        place_words(table.place),
        f"{counted(hidden, 'column')} not shown" if hidden else "",
    ]
    lines = "".join(_head(part) + _body(part, use) for part in excerpt.parts())
    grid = _tag("div", "cf-scroll", _tag("table", "", lines))
    return _tag("div", "cf-place", _caption(f"T{table.number}", table.title, facts) + grid)


def _head(excerpt: Excerpt) -> str:
    lines = []
    for level in excerpt.headers():
        headers = (
            _tag(
                "th", "cf-span" if each.span > 1 and each.text else "", _text(each.text), each.span
            )
            for each in level
        )
        lines.append(_tag("td", "", "", 2) + "".join(headers))
    letters = (_tag("td", "cf-address", column_letters(each.index)) for each in excerpt.columns)
    corner = _tag("th", "cf-label", _text(excerpt.table.corner))
    lines.append(_tag("td", "", "") + corner + "".join(letters))
    return _tag("tbody", "cf-head", "".join(_tag("tr", "", line) for line in lines))


def _body(excerpt: Excerpt, use: TableUse) -> str:
    return _tag("tbody", "", "".join(_row(line, excerpt, use) for line in excerpt.outline()))


def _row(line: Label | Gap, excerpt: Excerpt, use: TableUse) -> str:
    blank, across = _tag("td", "", ""), len(excerpt.columns) + 1
    if isinstance(line, Gap):
        gap = f"{counted(line.rows, 'row')} not shown"
        return _tag("tr", "", blank + _tag("td", "cf-gap", gap, across))
    label = f'<div style="margin-left: {line.depth}em">{_text(line.text)}</div>'
    if line.row is None:
        return _tag("tr", "", blank + _tag("th", "cf-label cf-section", label, across))
    number = _tag("td", "cf-address", str(line.row.index + 1))
    cells = "".join(_cell(cell, use) for cell in excerpt.cells(line.row))
    kind = "cf-total" if line.row.subtotal else ""
    return _tag("tr", kind, number + _tag("th", "cf-label", label) + cells)


def _cell(cell: Cell | None, use: TableUse) -> str:
    if cell is None:
        return _tag("td", "", "")
    content = _marked(cell.raw, use.steps[cell]) if cell in use.steps else _text(cell.raw)
    return _tag("td", "" if cell.value is None else "cf-figure", content)


def _sentence(use: SentenceUse) -> str:
    sentence, parts, start = use.sentence, [], 0
    for number, steps in sorted(use.steps.items()):
        figure = sentence.figures[number - 1]
        parts.append(_text(sentence.text[start : figure.start]))
        parts.append(_marked(sentence.text[figure.start : figure.end], steps))
        start = figure.end
    quote = _tag("div", "cf-quote", "".join(parts) + _text(sentence.text[start:]))
    title = sentence.headings[-1] if sentence.headings else ""
    caption = _caption(f"S{sentence.number}", title, [place_words(sentence.place)])
    return _tag("div", "cf-place", caption + quote)


def _alternative(alternative: "Alternative") -> str:
    summary = (
        _tag("b", "", _text(alternative.display))
        + _tag("span", "cf-call", _text(alternative.program))
        + _tag("span", "cf-odds", percent_words(alternative.confidence))
    )
    return _tag("details", "", _tag("summary", "", summary) + _steps(alternative.trace))


def _heading(words: str) -> str:
    return f'<div class="cf-heading" role="heading" aria-level="2">{words}</div>'


def _caption(name: str, title: str, facts: Iterable[str]) -> str:
    words = f"{_tag('span', 'cf-name', name)} {_tag('b', '', _text(title))} "
    return _tag("div", "cf-caption", words + _tag("span", "cf-facts", _joined(map(_text, facts))))


def _marked(raw: str, steps: Sequence[int]) -> str:
    """The step numbers say what the colour says, for those who cannot tell the colours apart."""
    return "".join(map(_chip, steps[:_COLOURS])) + _tag("mark", _colour(steps[0]), _text(raw))


def _chip(step: int) -> str:
    return _tag("span", f"cf-chip {_colour(step)}", f"#{step}")


def _colour(step: int) -> str:
    return f"cf-step{step % _COLOURS}"


def _joined(parts: Iterable[str]) -> str:
    return " &middot; ".join(filter(None, parts))


def _tag(name: str, classes: str, markup: str, span: int = 1) -> str:
    attributes = f' class="{classes}"' * bool(classes) + f' colspan="{span}"' * (span > 1)
    return f"<{name}{attributes}>{markup}</{name}>"


def _text(content: str) -> str:
    """The one way that outside text gets into the page. ASCII suits any host page's encoding."""
    return escape(printable(content)).encode("ascii", "xmlcharrefreplace").decode()
