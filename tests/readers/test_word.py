import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import crossfoot
from crossfoot.document.model import NOWHERE
from tests.readers.files import cell


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(content, properties=""):
    runs = content if content.startswith("<") else run(content)
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def box(content, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph(content)}</w:tc>"


def row(*cells, properties=""):
    boxes = "".join(each if each.startswith("<w:tc>") else box(each) for each in cells)
    return f"<w:tr><w:trPr>{properties}</w:trPr>{boxes}</w:tr>"


def table(*rows):
    return f"<w:tbl><w:tblPr/><w:tblGrid/>{''.join(rows)}</w:tbl>"


def as_docx(*parts):
    document, file = docx.Document(), io.BytesIO()
    document.styles.add_style("Aside", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.hidden = True
    document.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{''.join(parts)}</w:body>"))
    document.save(file)
    return file.getvalue()


def read(*parts):
    return crossfoot.read(as_docx(*parts))


TOP = row("", "2024", "2023"), row("Sales", "1,200", "1,100")
BY = 'w:id="1" w:author="A"'


def field(stage):
    return f'<w:r><w:fldChar w:fldCharType="{stage}"/></w:r>'


def test_headings_notes_prose_and_a_table():
    document = read(
        paragraph("Results", '<w:pStyle w:val="Heading1"/>'),
        paragraph("Rent &amp; rates were $3.1 million, or &lt;b&gt; 5%."),
        paragraph("(in thousands)"),
        table(*TOP, row("Costs", "(800)", "(750)")),
    )
    found = cell(document, "Costs", "2023")
    assert (found.value, found.scale, found.address, found.place) == (-750, 1000, "C3", NOWHERE)
    assert document.tables[0].headings == ("Results",)
    assert document.sentences[1].text == "Rent & rates were $3.1 million, or <b> 5%."


@pytest.mark.parametrize(
    ("content", "value"),
    [
        (
            f"<w:del {BY}>{run(900).replace('w:t', 'w:delText')}</w:del>{run(540)}",
            540,
        ),
        (f"<w:moveFrom {BY}>{run(900)}</w:moveFrom><w:moveTo {BY}>{run(540)}</w:moveTo>", 540),
        (f"<w:ins {BY}><w:del {BY}>{run(900)}</w:del>{run(540)}</w:ins>", 540),
        (run(900, "<w:strike/>") + run(540, '<w:strike w:val="0"/>'), 540),
        (run(900, "<w:vanish/>") + run(540), 540),
        (run(900, '<w:rStyle w:val="Aside"/>') + run(540), 540),
        (run(540) + run(1, '<w:vertAlign w:val="superscript"/>'), 540),
        (run(5, "<w:b/>") + run(40), 540),
        (f"<w:sdt><w:sdtPr/><w:sdtContent>{run(540)}</w:sdtContent></w:sdt>", 540),
        (field("begin") + run("=9*60") + field("separate") + run(540) + field("end"), 540),
        ("<w:r><w:noBreakHyphen/></w:r>" + run(540), -540),
        ('<w:r><w:sym w:font="Symbol" w:char="F02D"/></w:r>' + run(540), -540),
    ],
)
def test_a_figure_reads_as_it_does_with_the_changes_accepted(content, value):
    assert cell(read(table(*TOP, row("Costs", content, "750"))), "Costs", "2024").value == value


@pytest.mark.parametrize("between", ["br", "tab"])
def test_two_figures_in_a_cell_are_not_glued(between):
    stacked = run(900) + f"<w:r><w:{between}/></w:r>" + run(540)
    document = read(table(*TOP, row("Costs", stacked, "750")))
    assert not any(each.value == 900_540 for each in document.tables[0].cells)
    assert cell(document, "Sales", "2024").value == 1200


@pytest.mark.parametrize("mark", [f"<w:del {BY}/>", "<w:hidden/>"])
def test_a_deleted_or_hidden_row_is_left_out(mark):
    document = read(table(*TOP, row("Old", "5", "6", properties=mark), row("Costs", "8", "7")))
    assert [each.path for each in document.tables[0].rows] == [("Sales",), ("Costs",)]


def test_a_deleted_paragraph_mark_joins_two_paragraphs():
    document = read(paragraph("Rent was ", f"<w:rPr><w:del {BY}/></w:rPr>"), paragraph("$5 a day."))
    assert [sentence.text for sentence in document.sentences] == ["Rent was $5 a day."]


def test_merged_cells():
    document = read(
        table(
            row(
                box("Region", '<w:vMerge w:val="restart"/>'), box("Area", '<w:gridSpan w:val="2"/>')
            ),
            row(box("", "<w:vMerge/>"), "2023", "2024"),
            row("East", "4", "5"),
            row("West", "6", "7"),
        )
    )
    assert cell(document, "West", "Area > 2024").address == "C4"


def tabbed(text):
    return paragraph("<w:r><w:tab/></w:r>".join(map(run, text.split("|"))))


@pytest.mark.parametrize(
    "lines",
    [
        ["|2024|2023", "Sales|120|110", "Costs|80|70"],
        ["||2024|2023", "Sales||120|110", "Costs|80||70"],
        ["|2024|2023", "Sales|120|110", "Costs||70"],
        ["|||2024|2023", "Sales||120|110", "Costs|80||70"],
    ],
)
def test_columns_set_with_tabs_are_a_table(lines):
    assert cell(read(*map(tabbed, lines)), "Costs", "2023").value == 70


def test_a_text_box_is_read_once():
    inside = f"<w:txbxContent>{paragraph('Rent was $5 a day.')}</w:txbxContent>"
    both = (
        '<w:r><AlternateContent xmlns="http://schemas.openxmlformats.org/markup-compatibility/2006">'
        f"<Choice>{inside}</Choice><Fallback>{inside}</Fallback></AlternateContent></w:r>"
    )
    assert [sentence.text for sentence in read(paragraph(both)).sentences] == ["Rent was $5 a day."]


def test_a_span_past_the_limit_is_refused():
    with pytest.raises(crossfoot.CrossfootError, match="limit"):
        read(table(*TOP, row(box("a", '<w:gridSpan w:val="1000000000"/>'))))
