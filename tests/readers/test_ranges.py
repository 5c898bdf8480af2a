"""A range in one cell keeps its address, and its ends become figures."""

from fractions import Fraction

import pytest

import crossfoot


def report(first, second="1%"):
    page = (
        "<p>Assumptions:</p><table><tr><td></td><td>2023</td><td>2022</td></tr>"
        f"<tr><td>Volatility</td><td>{first}</td><td>{second}</td></tr>"
        "<tr><td>Dividend yield</td><td>1%</td><td>2%</td></tr></table>"
    )
    return page, crossfoot.read(page.encode())


@pytest.mark.parametrize(
    ("printed", "low", "high"),
    [
        ("30% - 35%", "0.3", "0.35"),
        ("1.87-4.22%", "0.0187", "0.0422"),
        ("3.54%–3.65", "0.0354", "0.0365"),
        ("21.7% to 25.0%", "0.217", "0.25"),
        ("$1.2 - $1.4 billion", "1.2e9", "1.4e9"),
    ],
)
def test_the_ends_are_figures_under_the_table(printed, low, high):
    (table,) = report(printed)[1].tables
    assert table.at(1, 1).raw == printed and table.at(1, 1).value is None
    ends = [table.at(row, 1) for row in (3, 4)]
    assert [cell.value * cell.scale for cell in ends] == [Fraction(low), Fraction(high)]
    assert [cell.row_path for cell in ends] == [("Volatility", "low"), ("Volatility", "high")]
    assert {cell.period.year for cell in ends} == {2023}


@pytest.mark.parametrize("printed", ["3-1", "15 - 24", "2027 - 2062", "5.5 - 1.5", "1.2.3-4.5"])
def test_scores_groups_and_codes_stay_text(printed):
    assert len(report(printed)[1].tables[0].rows) == 2


def test_each_end_is_cited_at_its_own_digits():
    page, document = report("<b>30</b>% - 35%")
    spans = [document.tables[0].at(row, 1).place.span for row in (3, 4)]
    assert [page[start:end] for start, end in spans] == ["30", "35"]


def test_one_end_is_never_given_for_the_whole_range():
    answer = crossfoot.ask(report("30% - 35%", "40% - 45%")[1], "What was volatility in 2023?")
    assert answer.status != "answered" or answer.value == "30% - 35%"
