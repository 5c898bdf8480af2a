"""The shipped model, through the public calls."""

from fractions import Fraction
from pathlib import Path

import pytest

import crossfoot

REPORT = crossfoot.read(Path(__file__).parents[2] / "examples" / "report.html")

# The shape of the MGCC paper's example. But for 946, 811 and -4,633, the figures are invented.
PENSIONS = """<table>
<tr><td rowspan=3></td><td colspan=4>Defined benefit pension plans</td></tr>
<tr><td colspan=2>U.S.</td><td colspan=2>Non-U.S.</td></tr>
<tr><td>2004 (a)</td><td>2003 (a)</td><td>2004 (a)</td><td>2003 (a)</td></tr>
<tr><td colspan=5>Change in benefit obligation</td></tr>
<tr><td>Benefit obligation at beginning of year</td>
    <td>$−4 633</td><td>$−4 241</td><td>$−1 659</td><td>$−1 329</td></tr>
<tr><td>Interest cost on benefit obligations</td>
    <td>−348</td><td>−274</td><td>−87</td><td>−73</td></tr>
<tr><td colspan=5>Change in plan assets</td></tr>
<tr><td>Fair value of plan assets at beginning of year</td>
    <td>$4 866</td><td>$4 114</td><td>$1 603</td><td>$1 281</td></tr>
<tr><td>Actual return on plan assets</td><td>946</td><td>811</td><td>164</td><td>133</td></tr>
<tr><td>Firm contributions</td><td>1 100</td><td>200</td><td>78</td><td>87</td></tr>
</table>"""


@pytest.mark.parametrize(
    ("line", "plan", "addresses", "new", "old"),
    [
        ("actual return on plan assets", "U.S.", ["B9", "C9"], 946, 811),
        ("actual return on plan assets", "Non-U.S.", ["D9", "E9"], 164, 133),
        ("firm contributions", "Non-U.S.", ["D10", "E10"], 78, 87),
    ],
)
def test_the_papers_example(line, plan, addresses, new, old):
    answer = crossfoot.answer(
        PENSIONS, None, f"What's the growth rate of {line} for {plan} in 2004?"
    )
    assert answer.value == Fraction(new - old, old)
    assert [source["address"] for source in answer.to_dict()["sources"]] == addresses


ANSWERS = {
    "What was net income in 2023?": "$420 million",
    "R&D 2022": "$447 million",
    "What was the change in gross profit from 2023 to 2024?": "$313 million",
    "Which segment had the highest revenue in 2024?": "Laboratory",
    "How much was capex in 2023?": "$178 million",
    "What was the effective tax rate in 2024?": "22.03%",
    "free cash flow 2024": "$592 million",
}


@pytest.mark.parametrize("question", ANSWERS)
def test_everyday_questions(question):
    assert crossfoot.ask(REPORT, question, min_confidence=0).display == ANSWERS[question]


def test_with_no_period_it_uses_the_latest_and_says_so():
    answer = crossfoot.ask(REPORT, "What was net income?", min_confidence=0)
    assert answer.value == 552
    assert "the latest" in answer.notes[0]


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("What was net income in 2019?", "2019"),
        ("What was Microsoft's revenue in 2024?", "Microsoft"),
        ("What was goodwill in 2024?", "goodwill"),
        ("Why was demand for monitors strong?", "water-quality monitors"),
    ],
)
def test_it_says_what_is_missing(question, reason):
    answer = crossfoot.ask(REPORT, question)
    assert (answer.status, answer.value) == ("not_found", None)
    assert reason in answer.reason


@pytest.mark.parametrize("empty", ["", "n/a"])
def test_an_empty_cell_is_no_answer(empty):
    table = [["", "2024", "2023"], ["Sales", "9", "8"], ["Rent", empty, "3"], ["Wages", "4", "5"]]
    assert crossfoot.answer(table, None, "What was rent in 2024?").status == "not_found"


def test_an_unsure_answer_shows_its_best_reading():
    answer = crossfoot.ask(REPORT, "What was net income in 2023?", min_confidence=1)
    assert (answer.status, answer.value) == ("unsure", None)
    assert answer.alternatives[0].sources[0].item.raw == "$420"


def test_a_formula_in_days():
    table = [["", "2024", "2023"], ["Revenue", 730, 700], ["Accounts receivable", 80, 70]]
    assert crossfoot.answer(table, None, "DSO in 2024", min_confidence=0).display == "40 days"


@pytest.mark.parametrize(
    ("revenue", "bound", "expected"),
    [
        ("$9,750,627", "$10 million", False),
        ("$9,750,627", "$9m", True),
        ("$946", "$1 billion", None),
        ("$1,200,400", "$1 billion", None),
    ],
)
def test_a_bound_in_millions_against_figures_that_have_no_scale(revenue, bound, expected):
    table = [["", "2024", "2023"], ["Revenue", revenue, "$811"], ["Cost of sales", "$500", "$440"]]
    answer = crossfoot.answer(table, None, f"Was revenue above {bound} in 2024?")
    assert (answer.value if answer.status == "answered" else None) is expected
