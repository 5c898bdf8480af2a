"""Markdown, as people and converters write it.

Pipe tables are cut here, because the CommonMark extension needs a divider row and silently drops
cells that the first row has no column for. markdown-it reads all the rest, and each cell's text.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from markdown_it import MarkdownIt
from markdown_it.token import Token

from crossfoot.document.raw import Block, Grid, Paragraph, RawCell
from crossfoot.readers import html, limits, plain
from crossfoot.readers.headings import Look, heading_level
from crossfoot.readers.marks import is_footnote_mark
from crossfoot.readers.source import Progress, Source
from crossfoot.readers.tables.stacks import unstacked

_PARSER = MarkdownIt("commonmark").enable("strikethrough")
_HTML_TABLE_EDGE = re.compile(r"<table[\s>]|(</table\s*>)", re.I)
_CELL = re.compile(r"(?:[^|\\]+|\\.?)*+")
_DIVIDER = re.compile(r"[\s|:+=]*-[-\s|:+=]*")
_MARKUP = re.compile(r"[*_`<&\[\\]|~~")
_FOOTNOTE = re.compile(r"\[\^[\w-]{1,20}\]|<sup>([^<>]{1,24})</sup>|\^([^\s^]{1,8})\^", re.I)
_SPACE_ENTITY = re.compile(r"&(?:nbsp|ensp|emsp|#160|#xa0);", re.I)
_EMPHASIS = {"strong": "bold", "b": "bold", "em": "italic", "i": "italic", "u": "italic"}
_EMPHASIS |= dict.fromkeys(("s", "del", "strike"), "struck")
_CODE_OR_COMMENT = re.compile(r"`[^`\n]{1,200}`|<!--.*?(?:(-->)|\Z)", re.S)
_BLANKED = "\u2006"
"""A space that indents nothing, and that tells a line commented out from a blank one."""
_HEADING = re.compile(r"#{1,6} +[^|\s]")
_BORDER = re.compile(r"\s*\+[-=:+]+\+\s*")
_CONTAINERS = re.compile(r"(?: *>)+(?= +\D|[|:-]| *$)|\s*(?:[-*]|\d+\.) +(?=\|.*\|\s*$)")
_TAG = re.compile(r"<(/?)(\w+)")


def blocks(text: str, progress: Progress | None = None) -> list[Block]:
    if "<!--" in text:
        text = _CODE_OR_COMMENT.sub(_without_comment, text)
    source = Source(text)
    if text.count("|") > limits.CELLS.most // 2:
        rows = (line.strip().strip("|") for line in text.splitlines() if "|" in line)
        limits.CELLS.check(sum(row.count("|") + 1 for row in rows))
    found: list[Block] = []
    start = 0
    for first, end in _html_tables(text):
        found += _markdown(source, start, first)
        found += source.moved(html.blocks(text[first:end]), first)
        start = end
        if progress:
            progress(end, len(text))
    return [*found, *_markdown(source, start, len(text))]


def _without_comment(found: re.Match[str]) -> str:
    """Blanked, not removed, so that offsets stay true."""
    return re.sub(r"[^\r\n]", _BLANKED, found[0]) if found[1] else found[0]


def _html_tables(text: str) -> Iterator[tuple[int, int]]:
    """Found first, since to Markdown a blank line or an indent would end one."""
    depth = start = 0
    for edge in _HTML_TABLE_EDGE.finditer(text):
        if not edge[1]:
            start, depth = start if depth else edge.start(), depth + 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, edge.end()


def _markdown(source: Source, start: int, end: int) -> Iterator[Block]:
    prose: list[tuple[int, str]] = []
    shown = (line for line in source.lines(start, end) if not line[1] or line[1].strip(_BLANKED))
    for piped, group in groupby(shown, key=lambda line: _is_row(line[1])):
        lines = list(group)
        if piped and len(lines) > 2 and _stands_above(*(line for _, line in lines[:3])):
            prose.append(lines.pop(0))
        if piped and (len(lines) > 1 or lines[0][1].lstrip().startswith("|")):
            yield from _prose(source, prose)
            yield _grid(source, [_unquoted(*line) for line in lines])
            prose = []
        else:
            prose += lines
    yield from _prose(source, prose)


def _is_row(line: str) -> bool:
    return not _HEADING.match(line) if "|" in line else _BORDER.fullmatch(line) is not None


def _stands_above(first: str, second: str, third: str) -> bool:
    """Whether a line with a pipe in it is prose, with a whole table right under it."""
    framed = second.lstrip().startswith("|") and not first.lstrip().startswith(("|", "+", "-"))
    return framed and _DIVIDER.fullmatch(third) is not None and not _DIVIDER.fullmatch(second)


def _unquoted(start: int, line: str) -> tuple[int, str]:
    """A row without the marks of the quotation or list item that it stands in."""
    marks = _CONTAINERS.match(line)
    return (start + marks.end(), line[marks.end() :]) if marks else (start, line)


def _prose(source: Source, lines: list[tuple[int, str]]) -> Iterator[Block]:
    text = _without_footnote_marks("\n".join(line for _, line in lines))
    level = 0
    for token in _PARSER.parse(text):
        if token.type in ("heading_open", "heading_close"):
            level = int(token.tag[1]) if token.nesting > 0 else 0
        if not token.map or not token.content.strip():
            continue
        inside = lines[token.map[0] + (token.type == "fence") : token.map[1]]
        start, end = inside[0][0], inside[-1][0] + len(inside[-1][1].rstrip())
        if token.type == "inline":
            words, look = _words(token.children or [])
            start += max(inside[0][1].find(token.content.partition("\n")[0]), 0)
            if words:
                level_here = level or heading_level(words, look)
                leading = _FOOTNOTE.match(inside[0][1].lstrip())
                mark = "".join(_marks(leading[0])) if leading else ""
                yield Paragraph(
                    words.replace("\n", " "), level_here, source.place(start, end), mark
                )
        elif token.type == "html_block":
            yield from source.moved(html.blocks(source.text[start:end]), start)
        else:
            yield from source.moved(plain.blocks(source.text[start:end].rstrip("`~")), start)


def _grid(source: Source, lines: list[tuple[int, str]]) -> Grid:
    dividers = [
        line
        for number, (_, line) in enumerate(lines)
        if "|" not in line or (_DIVIDER.fullmatch(line) and (number == 1 or "---" in line))
    ]
    # In a centred or right-aligned first column, leading spaces are only padding.
    indented = not dividers or not dividers[0].strip("| ").partition("|")[0].strip().endswith(":")
    drawn = set(dividers)
    rows = [line for line in lines if line[1] not in drawn]
    widths = Counter(_width(line) for _, line in lines if line.lstrip()[:1] not in "|+")
    width = max(widths, key=widths.__getitem__, default=0)
    cells = [
        cell
        for row, (start, line) in enumerate(rows)
        for cell in _row(source, row, start, line, _is_framed(line, width), indented)
    ]
    return Grid(unstacked(cells, source), place=source.line_place(lines[0][0]))


def _width(line: str) -> int:
    return line.replace("\\|", "").strip().removesuffix("|").count("|") + 1


def _is_framed(line: str, width: int) -> bool:
    """Whether a first pipe is the table's edge. Among rows with none, it may end a blank cell."""
    return line.lstrip().startswith("|") and _width(line) != width


def _row(
    source: Source, row: int, start: int, line: str, framed: bool, indented: bool
) -> Iterator[RawCell]:
    position = line.index("|") + 1 if framed else 0
    column = 0
    while position < len(line) and (match := _CELL.match(line, position)):
        if written := match[0].strip():
            first = start + position + match[0].index(written)
            text, look = _cell_text(written)
            indent = _indent(match[0]) if column == 0 and indented else _indent(written)
            if text:
                place = source.place(first, first + len(written))
                yield RawCell(
                    row,
                    column,
                    text,
                    indent=indent,
                    bold=look.bold,
                    place=place,
                    marks=_marks(written),
                )
        position, column = match.end() + 1, column + 1
    limits.COLUMNS.check(column)


def _indent(written: str) -> int:
    spaced = _SPACE_ENTITY.sub("\xa0", written.removeprefix(" "))
    return len(spaced) - len(spaced.lstrip())


def _cell_text(written: str) -> tuple[str, Look]:
    written = _without_footnote_marks(written)
    if not _MARKUP.search(written):
        return " ".join(written.split()), Look()
    if "style=" in written:
        # CSS may hide, raise or strike out part of a figure.
        found = html.blocks(f"<table><tr><td>{_PARSER.renderInline(written)}")
        shown = next((c for grid in found if isinstance(grid, Grid) for c in grid.cells), None)
        return (shown.text, Look(shown.bold)) if shown else ("", Look())
    return _words(_PARSER.parseInline(written)[0].children or [])


def _marks(written: str) -> tuple[str, ...]:
    if "^" not in written and "<" not in written:
        return ()
    raised = (found[1] or found[2] or found[0][2:-1] for found in _FOOTNOTE.finditer(written))
    return tuple(filter(is_footnote_mark, raised))


def _without_footnote_marks(text: str) -> str:
    def kept(match: re.Match[str]) -> str:
        raised = match[1] or match[2]
        if not raised or is_footnote_mark(raised):
            return ""
        follows_a_figure = text[match.start() - 1 : match.start()].isdigit()
        return f"^{raised}" if follows_a_figure and raised[0].isdigit() else raised

    return _FOOTNOTE.sub(kept, text)


def _words(tokens: Sequence[Token]) -> tuple[str, Look]:
    """The lines of the text without their markup, and the emphasis that all of it has."""
    depth = {"bold": 0, "italic": 0, "struck": 0}
    parts: list[str] = []
    bold = italic = True
    for token in tokens:
        tag, nesting = token.tag, int(token.nesting)
        if token.type == "html_inline" and (written := _TAG.match(token.content)):
            tag, nesting = written[2].lower(), -1 if written[1] else 1
        if tag in _EMPHASIS:
            depth[_EMPHASIS[tag]] += nesting
        elif tag in ("br", "p", "div", "li"):
            parts.append("\n")
        elif token.type in ("text", "code_inline") and depth["struck"] <= 0:
            parts.append(token.content)
            if any(map(str.isalnum, token.content)):
                bold, italic = bold and depth["bold"] > 0, italic and depth["italic"] > 0
    text = "\n".join(filter(None, (" ".join(line.split()) for line in "".join(parts).split("\n"))))
    return text, Look(bold, italic) if any(map(str.isalnum, text)) else Look()
