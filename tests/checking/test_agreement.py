from fractions import Fraction

import pytest

CHANGES = """
(In $ millions) | 2024 | 2023 | Change | % change
Goods | 4,680 | 4,152 | 528 | 12.7%
Services | 1,377 | 1,490 | (113) | (7.6)%
Licences | 912 | 604 | 308 | 51.0%
Rentals | 2,264 | 2,051 | 213 | 10.4%
"""
MARGINS = """
(In $ millions) | 2024 | 2023 | 2022
Revenue | 4,680 | 4,152 | 3,907
Cost of sales | 2,456 | 2,241 | 2,163
Gross profit | 2,224 | 1,911 | 1,744
Gross margin | 47.5% | 46.0% | 44.6%
"""
SHARES = """
Region | Sales | Share
North | 1,694 | 28%
South | 3,223 | 52%
West | 1,239 | 20%
Total | 6,156 | 100%
"""
ROWS = """
Acres | Wheat | Oats | Rye
March | 21,383 | 25,259 | 6,059
June | 22,740 | 24,710 | 6,499
Difference | 6.3% | -2.2% | 7.3%
"""
SUMMARY = """
# Summary

(In $ billions) | 2024 | 2023
Revenue | 4.68 | 4.15
Staff | 1.2 | 1.1
"""


@pytest.mark.parametrize("table", [CHANGES, MARGINS, SHARES, ROWS])
def test_right_changes_and_percentages_are_checked(checked, table):
    review = checked(table)
    assert not review.findings and review.coverage.relations["percentage"] >= 3


@pytest.mark.parametrize(
    ("table", "right", "wrong", "kind", "expected"),
    [
        (CHANGES, "308", "380", "change", 308),
        (CHANGES, "(113)", "113", "change", -113),
        (CHANGES, "51.0%", "15.0%", "percentage", Fraction(308, 604)),
        (CHANGES, "(7.6)%", "7.6%", "percentage", Fraction(-113, 1490)),
        (MARGINS, "46.0%", "48.2%", "percentage", Fraction(1911, 4152)),
        (SHARES, "52%", "57%", "percentage", Fraction(3223, 6156)),
    ],
)
def test_a_wrong_one_is_found(checked, table, right, wrong, kind, expected):
    (finding,) = checked(table, right, wrong).findings
    assert (finding.places[0].item.raw, finding.kind, finding.expected) == (wrong, kind, expected)


def test_a_figure_that_fails_its_change_and_its_growth_is_the_culprit(checked):
    (finding,) = checked(CHANGES, "4,152", "4,512").findings
    assert (finding.places[0].item.raw, finding.correction) == ("4,512", 4152)


def test_growth_worked_out_before_rounding_is_no_finding(checked):
    assert not checked("Sales | 2024 | 2023 | Change\nGoods | 12 | 10 | 27%").findings
    assert checked("Sales | 2024 | 2023 | Change\nGoods | 12 | 10 | 45%").findings


def test_changes_signed_as_good_or_bad_are_no_finding(checked):
    table = CHANGES.replace("| Change |", "| Favourable (adverse) |").replace("(113)", "113")
    assert not checked(table).findings


def test_a_line_in_another_scale_ties_to_its_twin(checked):
    assert checked(MARGINS + SUMMARY).coverage.relations["tie"] == 2
    (finding,) = checked(MARGINS + SUMMARY, "4.68", "4.86").findings
    assert (finding.kind, finding.places[0].item.raw) == ("tie", "4.86")
    assert finding.program == "divide(4680, const_1000)"


def test_a_table_that_was_not_updated_is_found(checked):
    stale = (
        "\n# Highlights\n\n(In $ millions) | 2024 | 2023 | 2022\nRevenue | 4,655 | 4,152 | 3,907\n"
    )
    (finding,) = checked(MARGINS + stale).findings
    assert (finding.kind, finding.printed, finding.expected) == ("tie", 4655, 4680)


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue was $4.7 billion in 2024.",
        "Revenue was $4,680 million in 2024, compared with $4,152 million in 2023.",
        "Revenue rose $528 million, or 13%, to $4,680 million in 2024 from $4,152 million in 2023.",
        "Gross margin was 47.5% in 2024.",
    ],
)
def test_prose_that_agrees_is_checked(checked, sentence):
    review = checked(f"{sentence}\n{MARGINS}")
    assert not review.findings and review.coverage.relations["tie"]


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("Revenue was $4,860 million in 2024.", "$4,860 million"),
        ("In 2023, gross profit was $2.1 billion.", "$2.1 billion"),
        ("Gross margin was 45.7% in 2024.", "45.7%"),
        ("Fees rose 15% to $912 million from $604 million.", "15%"),
        ("Fees fell by $31 million, from $212 million to $199 million.", "$31 million"),
    ],
)
def test_prose_that_disagrees_is_found(checked, sentence, wrong):
    (finding,) = checked(f"{sentence}\n{MARGINS}").findings
    assert finding.places[0].item.raw == wrong


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue in Europe was $4,100 million in 2024.",
        "Revenue was $4,100 million in 2024 in Europe.",
        "Revenue rose $4,100 million in 2024.",
        "Earnings rose $92.4 million, or 226.9%, to $51.7 million from $40.7 million.",
        "We expect revenue of $4,900 million in 2025.",
        "Adjusted gross profit was $2,310 million in 2024.",
    ],
)
def test_prose_about_something_else_is_no_finding(checked, sentence):
    assert not checked(f"{sentence}\n{MARGINS}").findings


def test_a_slip_that_is_copied_is_one_finding(checked):
    sentence = "Revenue was $4,860 million in 2024.\n\n"
    (finding,) = checked(sentence * 2 + MARGINS).findings
    assert [place.name for place in finding.places[:2]] == ["S1.1", "S2.1"]
