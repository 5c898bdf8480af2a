"""A table of one measure gives no answer about another, however it is laid out."""

from dataclasses import replace
from pathlib import Path

import pytest

import crossfoot
from crossfoot.pipeline.lines import printing_of
from crossfoot.pipeline.measuring import passed_over
from crossfoot.pipeline.model import load_model

REPORT = Path(__file__).parents[2] / "examples" / "report.html"
STORES = [["Leeds", 812, 894], ["Bristol", 531, 557], ["Glasgow", 286, 341]]
BODY = [*STORES, ["Total", 1629, 1792]]
HEAD = ["Store", "2023", "2024"]
LAYOUTS = {
    "in the corner": lambda name: [[f"{name} by store", "2023", "2024"], *BODY],
    "as a title": lambda name: [[name], HEAD, *BODY],
    "as a section": lambda name: [HEAD, [name], *BODY],
    "over the years": lambda name: [["", name, name], HEAD, *BODY],
    "as a column of records": lambda name: [
        ["Store", "Year", name],
        *([row[0], HEAD[n], row[n]] for row in STORES for n in (1, 2)),
    ],
}
WORDINGS = ("Bristol {} 2024", "What was total {} in 2024?", "Which store had the most {} in 2024?")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(
    ("printed", "others"),
    [
        ("Sales", ["profit", "headcount", "rent", "costs", "online sales"]),
        ("Headcount", ["revenue", "footfall"]),
        ("Operating profit", ["gross profit", "operating costs"]),
    ],
)
def test_a_table_answers_only_about_its_own_measure(layout, printed, others):
    table = LAYOUTS[layout](printed)
    assert crossfoot.answer(table, None, f"Bristol {printed.lower()} 2024").value == 557
    questions = [wording.format(other) for other in others for wording in WORDINGS]
    assert [q for q in questions if crossfoot.answer(table, None, q).value is not None] == []


@pytest.mark.parametrize("layout", LAYOUTS)
def test_another_name_for_the_measure_is_answered(layout):
    assert crossfoot.answer(LAYOUTS[layout]("Sales"), None, "Bristol revenue 2024").value == 557


@pytest.mark.parametrize("layout", LAYOUTS)
def test_sales_are_not_what_was_spent(layout):
    answer = crossfoot.answer(LAYOUTS[layout]("Sales"), None, "How much did Bristol spend in 2024?")
    assert answer.value is None


def test_the_reason_names_the_word_and_the_best_guess_remains():
    table, question = LAYOUTS["in the corner"]("Sales"), "What was Bristol's profit in 2024?"
    answer = crossfoot.answer(table, None, question)
    assert answer.status == "not_found" and '"profit"' in answer.reason
    guess = crossfoot.answer(table, None, question, min_confidence=0)
    assert guess.value == 557 and any('"profit"' in note for note in guess.notes)


def test_a_sentence_answers_only_about_its_own_measure():
    text = (
        "Sales in Bristol were £557,000 in 2024, up from £531,000 in 2023. Sales in Leeds were "
        "£894,000 in 2024. The company employed 120 people at the end of 2024."
    )
    assert crossfoot.answer(None, text, "Bristol sales 2024").value == 557_000
    assert crossfoot.answer(None, text, "Bristol employees 2024").value is None


def test_a_segment_has_a_share_only_of_what_is_given_by_segment():
    report = crossfoot.read(REPORT)
    assert crossfoot.ask(report, "Laboratory's share of revenue in 2024").display == "45%"
    for question in (
        "Laboratory's share of net income in 2024",
        "Laboratory's share of operating costs in 2024",
        "Which segment had the highest deferred revenue in 2024?",
    ):
        assert crossfoot.ask(report, question).value is None


@pytest.mark.parametrize(
    "question",
    [
        "What is the revenue guidance for 2024?",
        "What was the revenue projection in 2024?",
        "What was revenue per month in 2024?",
        "What was revenue per quarter in 2024?",
        "What was revenue shortfall in 2024?",
        "Laboratory revenue slice 2024",
    ],
)
def test_what_happened_is_no_plan_remainder_share_or_rate(question):
    assert crossfoot.ask(crossfoot.read(REPORT), question).value is None


def test_a_plan_and_a_rate_are_given_where_they_are_printed():
    table = [["", "2023", "2024"], ["Revenue guidance", 900, 950], ["Rent per month", 12, 14]]
    assert crossfoot.answer(table, None, "What is the revenue guidance for 2024?").value == 950
    assert crossfoot.answer(table, None, "What was rent per month in 2024?").value == 14


def test_a_word_that_was_taught_is_not_passed_over():
    report, model = crossfoot.read(REPORT), load_model()
    question = "What was revenue shortfall in 2024?"
    printings = [printing_of(report, report.tables[0].at(21, 1))]
    taught = replace(model, wordings=[("shortfall",)])
    assert passed_over(report, model.read(question, model.glossary), printings) == ["shortfall"]
    assert passed_over(report, taught.read(question, model.glossary), printings) == []


@pytest.mark.parametrize(
    ("question", "left"),
    [("How much budget does Sales have left?", 30), ("How much budget is left?", 45)],
)
def test_what_is_left_of_a_budget_is_not_the_budget(question, left):
    rows = [["Sales", 420, 390], ["Marketing", 180, 190], ["Legal", 90, 70], ["Support", 50, 45]]
    table = [["Department", "Budget", "Actual"], *rows]
    assert crossfoot.answer(table, None, question, min_confidence=0).value == left
