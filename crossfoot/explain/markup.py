"""The parts of a page that needs no script, no network and no other file."""

from collections.abc import Iterable, Mapping
from functools import cache
from html import escape
from pathlib import Path

from crossfoot.document.model import Cell, Sentence, Table, column_letters
from crossfoot.explain.excerpt import Excerpt, Gap, Label, around
from crossfoot.explain.words import counted, measure_words, place_words, printable

Marks = Mapping[Cell, str]
"""The markup of the cells that are to stand out."""

_WHOLE_TABLE_ROWS = 24
_EXCERPT_ROWS = 10
_COLUMNS = 8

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


def element(parts: Iterable[str]) -> str:
    """One element with styles that reach nothing outside it, as a notebook needs."""
    markup = "\n".join([f"<style>{_styles()}</style>", *parts])
    # The last two classes stop a notebook from typesetting what lies between two dollar signs.
    return tag("div", "crossfoot tex2jax_ignore mathjax_ignore", markup)


def whole_page(title: str, body: str) -> str:
    return _PAGE.format(title=escaped(title), body=body)


@cache
def _styles() -> str:
    return Path(__file__).with_name("page.css").read_text(encoding="utf-8")


def marked_table(table: Table, marks: Marks) -> str:
    rows = len(table.rows) if len(table.rows) <= _WHOLE_TABLE_ROWS else _EXCERPT_ROWS
    excerpt = around(table, marks, rows=rows, columns=_COLUMNS)
    hidden = len(table.columns) - len(excerpt.columns)
    facts = [
        *dict.fromkeys(measure_words(cell.unit, cell.scale) for cell in marks),
        place_words(table.place),
        f"{counted(hidden, 'column')} not shown" if hidden else "",
    ]
    lines = "".join(_head(part) + _body(part, marks) for part in excerpt.parts())
    grid = tag("div", "cf-scroll", tag("table", "", lines))
    return tag("div", "cf-place", _caption(f"T{table.number}", table.title, facts) + grid)


def _head(excerpt: Excerpt) -> str:
    lines = []
    for level in excerpt.headers():
        headers = (
            tag(
                "th",
                "cf-span" if each.span > 1 and each.text else "",
                escaped(each.text),
                each.span,
            )
            for each in level
        )
        lines.append(tag("td", "", "", 2) + "".join(headers))
    letters = (tag("td", "cf-address", column_letters(each.index)) for each in excerpt.columns)
    corner = tag("th", "cf-label", escaped(excerpt.table.corner))
    lines.append(tag("td", "", "") + corner + "".join(letters))
    return tag("tbody", "cf-head", "".join(tag("tr", "", line) for line in lines))


def _body(excerpt: Excerpt, marks: Marks) -> str:
    return tag("tbody", "", "".join(_row(line, excerpt, marks) for line in excerpt.outline()))


def _row(line: Label | Gap, excerpt: Excerpt, marks: Marks) -> str:
    blank, across = tag("td", "", ""), len(excerpt.columns) + 1
    if isinstance(line, Gap):
        gap = f"{counted(line.rows, 'row')} not shown"
        return tag("tr", "", blank + tag("td", "cf-gap", gap, across))
    label = f'<div style="margin-left: {line.depth}em">{escaped(line.text)}</div>'
    if line.row is None:
        return tag("tr", "", blank + tag("th", "cf-label cf-section", label, across))
    number = tag("td", "cf-address", str(line.row.index + 1))
    cells = "".join(_cell(cell, marks) for cell in excerpt.cells(line.row))
    kind = "cf-total" if line.row.subtotal else ""
    return tag("tr", kind, number + tag("th", "cf-label", label) + cells)


def _cell(cell: Cell | None, marks: Marks) -> str:
    if cell is None:
        return tag("td", "", "")
    content = marks.get(cell) or escaped(cell.raw)
    return tag("td", "" if cell.value is None else "cf-figure", content)


def marked_sentence(sentence: Sentence, marks: Mapping[int, str]) -> str:
    """`marks` holds the markup for some figures, by their numbers."""
    parts, start = [], 0
    for number, markup in sorted(marks.items()):
        figure = sentence.figures[number - 1]
        parts.append(escaped(sentence.text[start : figure.start]))
        parts.append(markup)
        start = figure.end
    quote = tag("div", "cf-quote", "".join(parts) + escaped(sentence.text[start:]))
    title = sentence.headings[-1] if sentence.headings else ""
    caption = _caption(f"S{sentence.number}", title, [place_words(sentence.place)])
    return tag("div", "cf-place", caption + quote)


def heading(words: str) -> str:
    return f'<div class="cf-heading" role="heading" aria-level="2">{words}</div>'


def _caption(name: str, title: str, facts: Iterable[str]) -> str:
    words = f"{tag('span', 'cf-name', name)} {tag('b', '', escaped(title))} "
    return tag("div", "cf-caption", words + tag("span", "cf-facts", joined(map(escaped, facts))))


def joined(parts: Iterable[str]) -> str:
    return " &middot; ".join(filter(None, parts))


def tag(name: str, classes: str, markup: str, span: int = 1) -> str:
    attributes = f' class="{classes}"' * bool(classes) + f' colspan="{span}"' * (span > 1)
    return f"<{name}{attributes}>{markup}</{name}>"


def escaped(content: str) -> str:
    """The one way that outside text gets into the page. ASCII suits any host page's encoding."""
    return escape(printable(content)).encode("ascii", "xmlcharrefreplace").decode()
