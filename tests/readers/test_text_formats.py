"""Encodings, and CSV, TSV, Markdown and aligned text as people write them."""

import pytest

import crossfoot
from crossfoot.readers import limits
from tests.readers.files import as_html, cell


def amounts(document):
    return [each.value for table in document.tables for each in table.cells]


@pytest.mark.parametrize("sign", ["−", "–", "‐"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_short_file_keeps_its_minus(saved, sign, encoding):
    assert amounts(saved("t.csv", f"A,2024\nB,{sign}5\nC,3".encode(encoding))) == [-5, 3]


@pytest.mark.parametrize(
    ("label", "declared", "encoding"),
    [
        ("Łódź", '<meta charset="windows-1250">', "cp1250"),
        ("売上高", "<meta charset=shift_jis>", "shift_jis"),
        ("Выручка", '<meta http-equiv=Content-Type content="text/html; charset=koi8-r">', "koi8-r"),
        ("Łódź", '<?xml version="1.0" encoding="ISO-8859-2"?>', "iso-8859-2"),
        ("Łódź", '<meta charset="windows-1252">', "utf-8"),
        ("Łódź", '<meta charset="windows-1250">', "utf-16"),
        ("Nord–Süd", '<meta charset="ISO-8859-1">', "cp1252"),
        ("Nord–Süd", '<meta charset="utf-8">', "cp1252"),
        ("Nord–Süd", '<meta charset="klingon">', "cp1252"),
    ],
)
def test_a_declared_charset(saved, label, declared, encoding):
    text = declared + as_html([["", "2024"], [label, "5"], ["Other", "6"]])
    assert cell(saved("page.html", text.encode(encoding)), label, "2024").value == 5


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ('"Other', '12" pipes'),
        ('"Other', 'Pipes of 12"'),
        ('"Core" sales', "Pipes"),
        ('"', '"'),
        ('"Sales,\nnet"', '"12"" pipes"'),
    ],
)
@pytest.mark.parametrize("separator", ["\t", "|"])
def test_quotes_in_tsv_swallow_no_row(saved, first, second, separator):
    text = f'Item\t2024\t2023\n{first}\t"1,000"\t9\n{second}\t60\t50\nTax\t5\t4\n'
    assert amounts(saved("t.tsv", text.replace("\t", separator))) == [1000, 9, 60, 50, 5, 4]


@pytest.mark.parametrize(
    "text", ['Item,2024\n"Other,10\n12" pipes,60\nTax,5\n', "Item,Amount\nSales,1,200\nTax,5\n"]
)
def test_a_csv_whose_quoting_would_move_figures_is_refused(saved, text):
    with pytest.raises(crossfoot.CrossfootError, match=r"line 2 .*quotes"):
        saved("t.csv", text)


def test_a_field_guarded_from_excel(saved):
    assert amounts(saved("t.csv", 'Item,2024\nSales,="12"\nTax,5\n')) == [12, 5]


MARKDOWN = {
    "indented pipe": "Item | 2024 | 2023\n---|---|---\n | Sales | 12 | 9 |\nTax | 6 | 5",
    "one open row": "| Item | 2024 | 2023 |\n|-|-|-|\n  | Sales | 12 | 9 |\nTax | 6 | 5 |",
    "blank corner": " | 2024 | 2023\n---|---|---\nSales | 12 | 9\nTax | 6 | 5",
    "bare corner": "| 2024 | 2023\n---|---|---\nSales | 12 | 9\nTax | 6 | 5",
    "framed rows": "| Item | 2024 | 2023\n---|---|---\n| Sales | 12 | 9\n| Tax | 6 | 5",
    "quoted": "> | | 2024 | 2023 |\n> |---|---|---|\n> | Sales | 12 | 9 |\n> | Tax | 6 | 5 |",
    "in a list": "- | | 2024 | 2023 |\n  |---|---|---|\n  | Sales | 12 | 9 |\n  | Tax | 6 | 5 |",
    "ruled": "+-+-+-+\n| |2024|2023|\n+=+=+=+\n|Sales|12|9|\n+-+-+-+\n|Tax|6|5|\n+-+-+-+",
    "under a heading": "# Acme | 2019\n| |2024|2023|\n|-|-|-|\n|Sales|12|9|\n|Tax|6|5|",
    "struck": "| |2024|2023|\n|-|-|-|\n|Sales|~~100~~ 12|<del>1</del>9|\n|Tax|6|5|",
    "comment": "<!--\n|a|2024|\n|b|1|\n-->\n\n| |2024|2023|\n|Sales|12<!-- 1|2 -->|9|\n|Tax|6|5|",
    "html comment": f"<!-- {as_html([['a', '1'], ['b', '2']])} -->\n| |2024|2023|\n"
    "|Sales|12|9|\n|Tax|6|5|",
    "row commented": "| |2024|2023|\n|-|-|-|\n|Sales|12|9|\n<!-- |Old|1|2| -->\n|Tax|6|5|",
    "styled": "| |2024|2023|\n|-|-|-|\n|Sales|<i style='display:none'>1</i>12|9|\n|Tax|6|5|",
    "under prose": "Acme | results\n| |2024|2023|\n|-|-|-|\n|Sales|12|9|\n|Tax|6|5|",
    "stacked": "| |2024|2023|\n|-|-|-|\n|Sales<br>Tax|12<br>6|9<br/>5|",
}


@pytest.mark.parametrize("name", MARKDOWN)
def test_markdown_tables(saved, name):
    (table,) = saved("t.md", MARKDOWN[name]).tables
    assert [(c.row_path, c.column_path, c.value) for c in table.cells] == [
        (("Sales",), ("2024",), 12),
        (("Sales",), ("2023",), 9),
        (("Tax",), ("2024",), 6),
        (("Tax",), ("2023",), 5),
    ]


def test_a_table_drawn_with_box_characters(saved):
    text = """\
┌───────┬──────┬──────┐
│ Item  │ 2024 │ 2023 │
├───────┼──────┼──────┤
│ Sales │  120 │  110 │
│ Costs │  800 │  700 │
│ Tax   │    8 │    7 │
└───────┴──────┴──────┘
"""
    assert cell(saved("t.txt", text), "Costs", "2023").value == 700


@pytest.mark.parametrize(
    ("name", "row"),
    [("t.csv", '"a,b",1\n'), ("t.md", "|a|1|\n"), ("t.md", "a|1\n"), ("t.txt", "abc    1\n")],
)
def test_the_limit_counts_cells_not_separators(saved, monkeypatch, name, row):
    monkeypatch.setattr(limits, "CELLS", limits.Limit(20, "cells"))
    assert saved(name, row * 10)
    with pytest.raises(crossfoot.CrossfootError, match="limit of 20 cells"):
        saved(name, row * 11)


def test_each_figure_of_a_long_sentence_has_its_year(saved):
    text = " then ".join(f"sales were ${n} in {1950 + n % 50}" for n in range(1, 400))
    (sentence,) = saved("t.md", text).sentences
    assert [f.period.year for f in sentence.figures] == [1950 + n % 50 for n in range(1, 400)]
