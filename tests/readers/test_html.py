"""An HTML page is read as a browser shows it."""

import pytest

from crossfoot.readers import html
from tests.readers.files import cell

HEAD = "<tr><th>Item<th>2024<th>2023"
REST = "<tr><td>Costs<td>60<td>50<tr><td>Tax<td>6<td>5"


def page(sales, before="", row="<tr>"):
    return f"{before}<table>{HEAD}{row}<td>Sales<td>{sales}<td>90{REST}</table>"


def labels(document):
    return [" > ".join(row.path) for row in document.tables[0].rows]


def written(text, place):
    return text[slice(*place.span)]


@pytest.mark.parametrize(
    "sales",
    [
        "<del>100</del> <ins>12</ins>",
        "<s>100</s>12",
        "<strike>1</strike>12",
        '<span style="text-decoration: red line-through">100</span> 12',
        '<span style="vertical-align:top">12</span>',
        '<span style="vertical-align:text-top;font-size:8pt">12</span>',
        '$<span style="vertical-align:top">12</span>',
        '<span style="position:relative;top:-1px">12</span>',
        '12<span style="vertical-align:top;font-size:70%">3</span>',
        '<b style="font-size:9pt">12</b><b style="vertical-align:top;font-size:6pt">3</b>',
        '12<a href="#note3">3</a>',
        "12<sub>3</sub>",
        '<div style="display:inline">1</div><div style="display:inline">2</div>',
        "$<br>12",
        "1<wbr>2",
        "<span><font>12<o:p>",
        "12<br>(1)",
        "12 (iii)",
        "&lrm;12&rlm;",
        "<table><tr><td>$<td>12</table>",
        "<table><tr><td>$<td>12<tr><td><td></table>",
    ],
)
def test_what_is_part_of_a_figure(saved, sales):
    (table,) = saved("page.html", page(sales)).tables
    assert [each.value for each in table.cells] == [12, 90, 60, 50, 6, 5]


@pytest.mark.parametrize(
    "sales",
    [
        "900<br>540",
        "<p>900</p><p>540</p>",
        '900<span style="display:block">540</span>',
        '900<span style="padding-left:9pt">540</span>',
        "<table><tr><td>900<td>540</table>",
        "<table><tr><td>900<tr><td>540</table>",
        "<ul><li>900<li>540</ul>",
        "900<sup>540</sup>",
        "1999<br>540",
        "<pre>900\n540</pre>",
        '<span style="white-space:pre-line">900\n540</span>',
        '<div style="display:flex"><span>900</span><span>540</span></div>',
        '900<span style="display:inline-block;width:4em">540</span>',
    ],
)
def test_two_figures_in_a_cell_are_not_one(saved, sales):
    found = cell(saved("page.html", page(sales)), "Sales", "2024")
    assert (found.value, found.missing) == (None, True)


def test_a_cell_struck_out_keeps_its_column(saved):
    text = page("12").replace("<td>12", '<td style="text-decoration:line-through">12')
    document = saved("page.html", text)
    assert [(c.column_path, c.value) for c in document.tables[0].cells[:1]] == [(("2023",), 90)]


@pytest.mark.parametrize(
    ("sheet", "shown"),
    [
        ("td.x{display:none}", True),
        ("tr.x{display:none}", False),
        ("TR.x.y{display:none}", False),
        (".x.z{display:none}", True),
        ("#row{display:none}", False),
        ("table .x{display:none}", False),
        (".print .x{display:none}", True),
        (".y{display:none}.x{display:table-row}", True),
        (".x{display:table-row}.y{display:none}", False),
        ("tr.x{display:table-row}.y{display:none}", True),
        (".x{display:none!important}#row{display:table-row}", False),
        ("@media print{.a{color:red}.x{display:none}}", True),
        ("@media print{.a{color:red}}.x{display:none}", False),
        ("@media screen{.x{display:none}}", False),
        ("@media screen and (max-width:300px){.x{display:none}}", True),
        ("@import 'a.css';.x{display:none}", False),
        (".x:hover{display:none}", True),
        ("body{display:none}", True),
    ],
)
def test_the_cascade(saved, sheet, shown):
    text = page("12", f"<style>{sheet}</style>", '<tr class="x y" id=row>')
    assert ("Sales" in labels(saved("page.html", text))) is shown


def test_a_sheet_for_print_hides_nothing(saved):
    text = page("12", "<style media=print>.x{display:none}</style>", "<tr class=x>")
    assert "Sales" in labels(saved("page.html", text))


@pytest.mark.parametrize("span", ["0", "9", "2px"])
def test_a_rowspan_ends_with_its_group(saved, span):
    body = "".join(
        f"<tbody><tr><td rowspan={span}>{region}<td>Pumps<td>{n}1<td>{n}2<tr>"
        f"<td>Valves<td>{n}3<td>7"
        for n, region in enumerate(["East", "West"], 1)
    )
    text = f"<table><thead><tr><th rowspan=2>Region<th>Product<th>2024<th>2023{body}</table>"
    document = saved("page.html", text)
    assert cell(document, "East > Valves", "2024").value == 13
    assert cell(document, "West > Pumps", "2023").value == 22


def test_the_head_and_foot_stand_where_they_are_shown(saved):
    text = f"<table><tfoot><tr><td>Total<td>66<td>55</tfoot><tbody>{REST}</tbody><thead>{HEAD}"
    document = saved("page.html", text)
    assert labels(document) == ["Costs", "Tax", "Total"]
    assert cell(document, "Total", "2023").address == "C4"


def test_a_hidden_row_uses_up_no_rowspan(saved):
    text = (
        "<table><tr><th>Region<th>Product<th>2024<tr><td rowspan=2>East<td>Pumps<td>11"
        "<tr hidden><td>Old<td>5<tr><td>Valves<td>13<tr><td>West<td>Pumps<td>21</table>"
    )
    assert cell(saved("page.html", text), "Valves", "2024").value == 13


def test_cells_with_no_row_tag_start_a_row(saved):
    text = f"<table>{HEAD}</tr><td>Sales</td><td>12</td><td>9</td>{REST}</table>"
    assert cell(saved("page.html", text), "Sales", "2023").value == 9


def test_notes_in_a_table_within_a_statement_follow_it(saved):
    notes = "<table><tr><td>[1]<td>Recast by $3 million.<tr><td>[2]<td>Includes a charge.</table>"
    text = f"<table>{HEAD}<tr><td colspan=3>{notes}{REST}</table><p>The end.</p>"
    document = saved("page.html", text)
    assert (len(document.tables), labels(document)) == (1, ["Costs", "Tax"])
    assert [s.text for s in document.sentences][::2] == ["[1] Recast by $3 million.", "The end."]


def test_tables_in_a_frame_are_each_a_table(saved):
    text = f"<table><tr><td>{page('12')}<td>{page('13')}<tr><td>Page<td>4</table>"
    assert [t.cells[0].value for t in saved("page.html", text).tables] == [12, 13]


def test_a_label_lined_up_by_a_table(saved):
    label = "<table><tr><td>Cost of<tr><td>sales</table>"
    text = page("12").replace("Costs", label)
    assert labels(saved("page.html", text)) == ["Sales", "Cost of sales", "Tax"]


@pytest.mark.parametrize("display", ["inline", "inline-block"])
def test_an_inline_div_cuts_no_sentence(saved, display):
    box = f'<div style="display:{display}">{{}}</div>'.format
    text = f"<div>Fees were ${box('1.4')} million in 2024 and ${box('1.1')} million in 2023.</div>"
    (sentence,) = saved("page.html", text + "<div></div>").sentences
    assert [(f.scale, f.period.year, written(text, f.place)) for f in sentence.figures] == [
        (10**6, 2024, "1.4"),
        (10**6, 2023, "1.1"),
    ]
    assert written(text, sentence.place).endswith("in 2023.")


def test_xhtml_with_a_prefix(saved):
    rows = [["Item", "2024"], ["Sales", "<![CDATA[12]]>"], ["Costs", "6"]]
    body = "".join(f"<h:tr>{''.join(f'<h:td>{t}</h:td>' for t in row)}</h:tr>" for row in rows)
    text = (
        '<?xml version="1.0"?><h:html xmlns:h="http://www.w3.org/1999/xhtml"><h:head><h:title/>'
        f"<h:script/></h:head><h:body><h:table>{body}</h:table></h:body></h:html>"
    )
    document = saved("page.xhtml", text)
    assert cell(document, "Sales", "2024").value == 12
    assert written(text, cell(document, "Costs", "2024").place) == "6"


@pytest.mark.parametrize(
    ("form", "prefix"),
    [
        ("{body}<p>{n}</p><hr>", ""),
        ("{body}<p>F-{n}</p><hr>", "F-"),
        ("{body}<p>F-<!-- number -->{n}</p><hr>", "F-"),
        ('{body}<div>F-<div style="display:inline">{n}</div></div><hr>', "F-"),
        (
            '{body}<p>Acme | 2024 Form 10-K | {n}</p><div style="page-break-before:always"></div>',
            "",
        ),
        ('{body}<p style="page-break-after: always">- {n} -</p>', ""),
        ("<hr><p>Page {n} of 30</p>{body}", ""),
        ("{body}<hr><p>A footnote.</p><table><tr><td>{n}<td>Acme Inc.</table><hr>", ""),
    ],
)
def test_places_have_the_printed_page(saved, form, prefix):
    body = "<p>One.</p><p>Two.</p><p>Three.</p><p>Fees were $5.</p>" + page("12") + "<p>End.</p>"
    document = saved("page.html", "".join(form.format(body=body, n=n) for n in (7, 8, 9)))
    table = [each for each in document.tables if len(each.rows) == 3][1]
    figure = [s.figures[0] for s in document.sentences if s.text.startswith("Fees")][1]
    pages = {table.place.page, table.cells[0].place.page, figure.place.page}
    assert pages == {f"{prefix}8" if prefix else 8}


@pytest.mark.parametrize("last", [("60", "12", "31"), ("1", "2", "3")])
def test_a_figure_above_a_rule_is_no_page_number(saved, last):
    text = "".join(f"<table>{HEAD}{REST}<tr><td>Stores<td>7<td>{n}</table><hr>" for n in last)
    assert [table.place.page for table in saved("page.html", text).tables] == [None] * 3


def test_a_small_loss_that_spans_the_currency_column_is_no_mark(saved):
    text = (
        "<table><tr><td>Assets<td>$<td>19<td>$<td>42<tr><td>Dues<td colspan=2>(1)"
        "<td colspan=2>(2)<tr><td>Net<td>$<td>18<td>$<td>40</table>"
    )
    assert [c.value for c in saved("page.html", text).tables[0].cells] == [19, 42, -1, -2, 18, 40]


def test_raised_marks_are_kept_apart():
    grid, note = html.blocks(
        "<table><tr><td>Fees<sup>(1)</sup><td>5<td><sup>a</sup></table><p><sup>(1)</sup> In cents."
    )
    assert [(c.text, c.marks) for c in grid.cells] == [("Fees", ("(1)",)), ("5", ("a",))]
    assert (note.text, note.mark) == ("In cents.", "(1)")


@pytest.mark.parametrize(
    ("spacers", "address"),
    [
        ('<td>&nbsp;</td><td colspan="2" style="padding:0"/><TD COLSPAN=2><p> </p></TD>', "G2"),
        ('<td></td><td style="display:none"/><td class="x"></td>', "D2"),
    ],
)
def test_spacers_count_in_addresses(saved, spacers, address):
    text = f"<table><tr><td>Item<td colspan=9>2024<tr><td>Sales</td>{spacers}<td>12</table>"
    assert cell(saved("page.html", text), "Sales", "2024").address == address
