import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import crossfoot
from crossfoot.document.model import Cell, Column, Document, Row, Table
from crossfoot.explain.excerpt import Excerpt
from crossfoot.explain.grid import draw
from crossfoot.explain.page import render, render_page
from crossfoot.explain.words import printable
from crossfoot.explain.workings import answer_lines
from crossfoot.pipeline.result import Alternative, Answer

REPORT = crossfoot.read(Path(__file__).parents[2] / "examples" / "report.html")
GROWTH = "subtract(T3!B13, T3!C13), divide(#0, T3!C13)"
NASTY = "<script>alert(1)</script> [bold]x[/bold] \x1b[2J\x9b1m \u202e :smile: {body}"


def table_of(rows, columns, label="Row", header=lambda row, column: (f"Col {column}",)):
    cells = [
        Cell(1, r, c, str(1000 * r + c), 1000 * r + c, (f"{label} {r}",), header(r, c))
        for r in range(1, rows + 1)
        for c in range(1, columns + 1)
    ]
    return Table(
        1,
        label,
        tuple(Row(r, (f"{label} {r}",)) for r in range(1, rows + 1)),
        tuple(Column(c, header(1, c)) for c in range(1, columns + 1)),
        tuple(cells),
        corner=label,
    )


def drawn(table, width=80):
    return [line.plain for line in draw(Excerpt(table, table.rows, table.columns), width)]


def tree(answer):
    page = html.fromstring(render(answer))
    page.find("style").drop_tree()
    return page


def test_each_operand_has_its_steps_colour_in_the_table_and_the_sentence():
    page = tree(crossfoot.execute(f"{GROWTH}, multiply(#1, S5.1)", REPORT))
    marks = page.xpath("//*[@class='cf-place']//mark")
    assert [(mark.text, mark.get("class")) for mark in marks] == [
        ("112", "cf-step0"),
        ("96", "cf-step0"),
        ("$214 million", "cf-step2"),
    ]
    assert marks[1].getparent().text_content() == "#0#196"
    spans = [(th.text, th.get("colspan")) for th in page.find_class("cf-span")]
    assert spans == [("Defined benefit pension plans", "4"), ("U.S.", "2"), ("Non-U.S.", "2")]


def test_the_page_needs_nothing_else_and_its_styles_stay_inside():
    answer = crossfoot.execute(GROWTH, REPORT)
    assert answer._repr_html_() == render(answer) and render(answer) in render_page(answer)
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", render_page(answer))
    styles = re.sub(
        r"(?s)/\*.*?\*/|:is\(.*?\)", "", html.fromstring(render(answer)).findtext("style")
    )
    selectors = [each for rule in re.findall(r"([^{}]+)\{", styles) for each in rule.split(",")]
    assert len(selectors) > 30 and all(".crossfoot" in selector for selector in selectors)


def test_unsure_shows_the_best_reading_and_not_found_the_reason():
    best, other = (crossfoot.execute(p, REPORT).trace for p in (GROWTH, "lookup(T3!D13)"))
    unsure = Answer.unsure(best, 0.4, "Two fit.", alternatives=[Alternative(other, 0.3)])
    words = tree(unsure).text_content()
    assert all(part in words for part in ("Unsure", "Two fit.", "Best reading: 16.67%", "40%"))
    assert [mark.text for mark in tree(unsure).xpath("//table//mark")] == ["112", "96"]
    assert "$41 million" in tree(unsure).find("details").text_content()
    lines = "\n".join(line.plain for line in answer_lines(unsure, 100))
    assert "[112]" in lines and "30%  $41 million  lookup(T3!D13)" in lines
    absent = tree(Answer.not_found("No 2015.", REPORT))
    assert "No 2015." in absent.text_content() and not absent.xpath("//table")


def test_a_huge_table_is_shown_as_an_excerpt():
    answer = crossfoot.execute("add(T1!B11, T1!U401)", Document((table_of(500, 20),)))
    page = tree(answer)
    assert [mark.text for mark in page.xpath("//table//mark")] == ["10001", "400020"]
    rows = len(page.xpath("//tbody[not(@class)]/tr[th]"))
    hidden = sum(int(gap.text.split()[0]) for gap in page.find_class("cf-gap"))
    assert (rows, hidden) == (10, 490) and "12 columns not shown" in page.text_content()
    assert len(list(answer_lines(answer, 80))) < 15


def test_outside_text_stays_text():
    table = table_of(2, 2, NASTY, lambda row, column: (NASTY, NASTY))
    trace = crossfoot.execute("argmax(T1!B2, T1!B3)", Document((table,), name=NASTY)).trace
    answer = Answer.unsure(
        trace, 0.5, NASTY, alternatives=[Alternative(trace)], question=NASTY, notes=[NASTY]
    )
    page = html.fromstring(render_page(answer))
    assert not page.xpath("//script") and "<script>alert(1)</script>" in page.findtext(".//title")
    lines = "".join(line.plain for line in answer_lines(answer, 200))
    assert "[bold]x[/bold] \\x1b[2J\\x9b1m \\u202e :smile:" in lines
    assert not re.search("[\x1b\x9b\u202e]", lines + page.text_content())


@given(st.text(st.characters()))
def test_printable_text_is_one_encodable_line(text):
    shown = printable(text)
    assert len(shown.splitlines()) <= 1 and b"\x1b" not in shown.encode()


@pytest.mark.parametrize("width", [40, 80, 200])
def test_a_narrow_terminal_loses_no_figure(width):
    table = table_of(3, 15, "A rather long label that has to wrap somewhere")
    lines = drawn(table, width)[1:]
    assert max(map(len, lines)) <= width
    assert {cell.raw for cell in table.cells} <= set(" ".join(lines).split())


def test_headers_that_restart_part_way_down_are_drawn_again():
    table = table_of(4, 1, header=lambda row, column: ("Spring" if row < 3 else "Autumn",))
    words = [word for word in " ".join(drawn(table)).split() if len(word) > 3]
    assert words == ["Spring", "1001", "2001", "Autumn", "3001", "4001"]
