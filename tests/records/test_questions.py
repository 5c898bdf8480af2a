"""The proposer for records, on frames written out: "[Leeds|SCOPE]" gives its words that role."""

import re
from fractions import Fraction

import numpy as np
import pytest

from crossfoot.datasets.synthetic import queries
from crossfoot.datasets.synthetic.marking import Marked, marked
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.readings import result_of
from crossfoot.pipeline.records.selecting import Selection
from crossfoot.question import task as t
from crossfoot.question.frame import frame_of
from crossfoot.question.glossary import load_glossary
from crossfoot.question.roles import Role
from crossfoot.readers.inputs import to_document

SALES = [
    ["OrderId", "Date", "Rep", "City", "UnitPrice", "Qty", "net_sales"],
    [501, "2023-11-05", "Ann Lee", "Leeds", 10, 2, 20],
    [502, "2024-01-19", "Bo Chan", "York", 30, 3, 90],
    [503, "2024-02-02", "Ann Lee", "Leeds", 15, 4, 60],
    [504, "2024-02-20", "Cy Diaz", "Leeds", 50, 1, 50],
    [505, "2024-04-01", "Bo Chan", "Hull", 5, 1, 5],
]
ACCOUNTS = [
    ["", *(f"{month} 2024" for month in ("Jan", "Feb", "Mar") for _ in range(2))],
    ["Account", *["Budget", "Actual"] * 3],
    ["Revenue", 500, 470, 500, 510, 500, 490],
    ["Travel", 40, 45, 40, 31, 40, 52],
    ["Rent", 70, 70, 70, 73, 70, 71],
]
WHICH = (t.Answer.LABEL, t.Across.MEMBERS, t.Gather.WHICH)
EXTREME = (t.Across.MEMBERS, t.Gather.EXTREME)


def heard(document, frame):
    """The first reading to which nothing objects, or else the reason."""
    selection = Selection(document, frame, lambda texts: np.zeros((len(texts), 2)))
    readings, _, failure = selection.joined([], [], None)
    open_ = [each.trace for each in readings if not each.review.objection]
    return failure or (open_[0] if open_ else readings and readings[0].review.objection)


def ask(rows, written, *choices):
    question = Marked()
    for plain, text, role in re.findall(r"([^\[]+)|\[(.*?)\|(\w+)\]", written):
        question += marked(plain) if plain else marked(text, Role[role])
    given = {type(choice): choice for choice in choices}
    task = t.Task._make(given.get(kind, kind(0)) for kind in t.CHOICES)
    frame = frame_of(question.text, question.spans(), task, load_glossary())
    return heard(to_document(rows, None), frame)


@pytest.mark.parametrize(
    ("question", "choices", "right"),
    [
        ("[net sales|MEASURE] in [Leeds|SCOPE]", (), 130),
        ("how much did [Ann Lee|COMPANY] spend", (), 80),
        ("[leeds quantity|MEASURE] [in Q1 2024|PERIOD]", (), 5),
        ("[net sales|MEASURE] [before February 2024|PERIOD]", (), 110),
        ("[net sales|MEASURE] [from January to February 2024|PERIOD]", (), 200),
        ("[net sales|MEASURE] [up to January 2024|PERIOD]", (), 110),
        (
            "[qty|MEASURE] in [Hull|SCOPE] or [York|SCOPE] with [unit price|TESTED] 10 or more",
            (),
            3,
        ),
        ("[net sales|MEASURE] not in [Leeds|SCOPE]", (), 95),
        ("[unit price|MEASURE] of [order 504|SCOPE]", (), 50),
        ("how many [orders|MEASURE] in [York|SCOPE] or [Hull|SCOPE]", (t.Manner.COUNTED,), 2),
        ("how many [reps|MEASURE]", (t.Manner.COUNTED,), 3),
        ("highest [unit price|MEASURE] for [Bo Chan|SCOPE]", EXTREME, 30),
        ("[qty|MEASURE] at the highest [net sales|TESTED]", EXTREME, 3),
        ("which [city|NOUN] has the highest [net sales|MEASURE]", WHICH, "Leeds"),
        ("which [rep|NOUN] has the highest [unit price|MEASURE]", WHICH, "Cy Diaz"),
        ("which [city|NOUN] had the latest [order|ROWS]", WHICH, "Hull"),
        ("[Hull|MEASURE] share of [net sales|BASE]", (t.Join.SHARE,), Fraction(5, 225)),
        ("[qty|MEASURE] times [unit price|MEASURE]", (t.Join.PRODUCT,), 225),
        ("[net sales|MEASURE] growth [in February 2024|PERIOD]", (t.Move.GROWTH,), Fraction(2, 9)),
        (
            "how many [orders|ROWS] in [Leeds|SCOPE] have [qty|TESTED] above [1|FIGURE]",
            (t.Across.MEMBERS, t.Gather.COUNT, t.Test.BEYOND),
            2,
        ),
        ("median [qty|MEASURE] with [unit price|MEASURE] over 5 and [qty|MEASURE] under 4", (), 2),
        ("is [Leeds|SCOPE] the most common [city|NOUN]", WHICH, True),
        ("are all [unit prices|MEASURE] at least 10", (t.Answer.TRUTH,), False),
        ("is the highest [qty|MEASURE] 4", (), True),
        ("what are the [2|RANK] lowest [unit prices|MEASURE]", WHICH, (5, 10)),
        (
            "which month had the most [net sales|MEASURE]",
            (t.Answer.LABEL, t.Across.PERIODS, t.Gather.WHICH),
            "February 2024",
        ),
    ],
)
def test_a_question_about_a_ledger(question, choices, right):
    assert ask(SALES, question, *choices).value == right


@pytest.mark.parametrize(
    ("question", "reason"),
    [
        ("[net sales|MEASURE] in [Bath|SCOPE]", 'has "Bath"'),
        ("[net sales|MEASURE] for [Cy Diaz|SCOPE] in [York|SCOPE]", "No row matches"),
        ("[net sales|MEASURE] [in 2021|PERIOD]", 'do not reach "2021"'),
        ("[net sales|MEASURE] [in February|PERIOD]", "several years"),
        ("[unit price|MEASURE] in [Leeds|SCOPE]", "Several rows fit"),
        ("[net sales|MEASURE] last month", "depends on the day"),
        ("[qty|MEASURE] for [Hull|SCOPE] or [Ann Lee|SCOPE]", 'makes use of "or"'),
        ("how many [columns|ROWS]", "counts columns"),
        ("weighted average [unit price|MEASURE]", 'makes use of "weighted"'),
    ],
)
def test_a_question_that_the_ledger_cannot_answer(question, reason):
    assert reason in ask(SALES, question)


def test_balances_and_currencies_are_not_added():
    days = ("2024-01-31", "2024-02-29", "2024-03-31")
    rows = [["Date", "Bank", "Balance"], *([day, "Alder", 5 + n] for n, day in enumerate(days))]
    assert "do not add up" in ask(rows, "[balance|MEASURE] at [Alder|SCOPE]")
    rows = [["Payee", "Currency", "Amount"], ["A", "EUR", 5], ["B", "USD", 6], ["C", "EUR", 9]]
    assert 'differ in "Currency"' in ask(rows, "total [amount|MEASURE]")
    assert ask(rows, "total [amount|MEASURE] in [EUR|UNIT]").value == 14


def test_a_value_is_kept_however_it_was_typed_into_the_table():
    rows = [["City", "Fee"], ["Leeds.", 1], ["ＬＥＥＤＳ", 2], ["York", 9], ["Leeds", 4]]
    assert ask(rows, "[fee|MEASURE] in [Leeds|SCOPE]").value == 7


def test_unlike_rows_are_not_added():
    rows = [["Period", "Sales"], ["Q1 2024", 5], ["Q2 2024", 7], ["H1 2024", 12], ["Q3 2024", 1]]
    assert "different lengths" in ask(rows, "[sales|MEASURE] [in 2024|PERIOD]")
    rows = [["Year", "Sales"], [2022, 5], [2023, 7], [2024, 9]]
    assert "series over time" in ask(rows, "[sales|MEASURE]")
    assert ask(rows, "total [sales|MEASURE]").value == 21
    rows = [
        ["City", "Metric", "Value"],
        ["York", "Staff", 5],
        ["York", "Rent", 80],
        ["Hull", "Rent", 9],
    ]
    assert 'differ in "Metric"' in ask(rows, "[value|MEASURE] in [York|SCOPE]")


def test_a_value_that_the_frame_took_for_an_aside_is_not_passed_over():
    assert 'use of "Hull"' in ask(SALES, "[net sales|MEASURE] [over at Hull|ASIDE]")


def test_a_column_of_scenarios_defaults_to_actuals():
    rows = [["Team", "Version", "Amount"], ["Ops", "Budget", 50], ["Ops", "Actual", 62]]
    rows += [["Legal", "Budget", 20], ["Legal", "Actual", 11]]
    assert ask(rows, "[amount|MEASURE] for [Ops|SCOPE]").value == 62
    assert ask(rows, "[Legal|MEASURE] against [budget|BASE_MEMBER]", t.Join.DIFFERENCE).value == -9


@pytest.mark.parametrize(
    ("question", "choices", "right"),
    [
        ("[travel|MEASURE] [in February|PERIOD]", (), 31),
        ("[travel|MEASURE] [budget|BASE_MEMBER] [in Q1 2024|PERIOD]", (), 120),
        ("[rent|MEASURE] [year to date|PERIOD]", (), 214),
        ("[travel|MEASURE] change [in March|PERIOD]", (t.Move.CHANGE,), 21),
        ("[rent|MEASURE] over [budget|BASE_MEMBER]", (t.Answer.TRUTH, t.Join.VERSUS), True),
        ("[revenue|MEASURE] adverse variance [in March|PERIOD]", (t.Join.DIFFERENCE,), 10),
        ("[travel|MEASURE] adverse variance [in March|PERIOD]", (t.Join.DIFFERENCE,), 12),
        ("[line|NOUN] most over [budget|BASE_MEMBER]", (*WHICH, t.Join.DIFFERENCE), "Travel"),
    ],
)
def test_a_question_about_management_accounts(question, choices, right):
    assert ask(ACCOUNTS, question, *choices).value == right


def test_a_quarter_that_the_accounts_lack_has_no_answer():
    assert "do not have" in ask(ACCOUNTS, "[travel|MEASURE] [in Q2 2024|PERIOD]")


def test_generated_questions_are_seeded_and_mostly_found_from_their_own_frames():
    examples = queries.examples("records", 60, 1).kept
    again = queries.examples("records", 60, 1).kept
    assert [each.question for each in examples] == [each.question for each in again]
    answerable = [each for each in examples if each.program]
    found = [
        (heard(e.document, e.frame), executed(e.program, e.document, e.frame)) for e in answerable
    ]
    right = sum(hasattr(own, "value") and result_of(own) == result_of(gold) for own, gold in found)
    assert len(examples) > len(answerable) >= right > 0.75 * len(answerable)
