import gc
import weakref
from dataclasses import replace

import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.checks import missing, review, wants_prose
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

ANNUAL = [
    ["", "2024", "2023", "2022"],
    ["Net sales", "500", "400", "320"],
    ["Deferred revenue", "50", "40", "30"],
    ["Research and development", "60", "55", "45"],
    ["Net income", "90", "70", "48"],
]
INTERIM = [
    ["", *(f"{n} months ended June 30, {y}" for n in ("Three", "Six") for y in (2025, 2024))],
    ["Net sales", "130", "110", "250", "215"],
    ["Net income", "26", "21", "49", "40"],
]
BALANCES = [["", "June 30, 2025", "December 31, 2024"], ["Cash", "75", "60"], ["Debt", "9", "8"]]
ROLL = [["", "2024"], ["Balance at beginning of year", "10"], ["Balance at end of year", "14"]]


def reviewed(tables, question, program, text=None):
    document = to_document(tables, text)
    return review(analyse(question), document, run(parse(program), document))


def lacking(question, name="", text=None, table=ANNUAL):
    return missing(analyse(question), replace(to_document(table, text), name=name))


@pytest.mark.parametrize(
    "question", ["Net sales in 2019?", "sales FY19", "sales growth from 2019 to 2024"]
)
def test_a_missing_year_is_named(question):
    assert (
        lacking(question) == "The document has nothing for 2019; its tables run from 2022 to 2024."
    )


def test_years_that_need_no_column():
    assert lacking("If sales keep growing at the same rate, what will they be in 2025?") is None
    assert lacking("What will sales be in 2025?") is not None
    assert lacking("Total sales after 2021") is None
    assert lacking("Sales in 2019", text="Sales were $200 in 2019.") is None
    assert lacking("Change in the balance from 2023 to 2024", table=ROLL) is None
    assert lacking("Sales in 2019", table=[["Region", "Sales"], ["East", "5"]]) is None


@pytest.mark.parametrize(
    "question", ["What was Globex's net income?", "How much did Globex earn?", "Globex Corp sales"]
)
def test_another_company_is_named(question):
    assert lacking(question, name="initech_2024.csv") == 'The document never mentions "Globex".'
    assert "Globex" in lacking(question, text="Initech, Inc. makes software.")


@pytest.mark.parametrize("name", ["", "income_statement.csv"])
def test_a_bare_table_may_be_any_companys(name):
    assert lacking("What was Globex's net income?", name=name) is None


@pytest.mark.parametrize("owner", ["Initech", "Initeck", "INTC", "the Company", "last year"])
def test_the_documents_own_company(owner):
    assert lacking(f"What was {owner}'s net income?", name="initech_2024.csv") is None


@pytest.mark.parametrize(
    ("question", "prose"),
    [
        ("Why did sales fall?", True),
        ("In 2024, what drove the increase in costs?", True),
        ("Please explain the tax rate", True),
        ("What were the main reasons for the loss?", True),
        ("How does the company recognize revenue?", True),
        ("What does the report say about tariffs?", True),
        ("Who is the CEO?", True),
        ("How did revenue change in 2024?", False),
        ("How much revenue was recognized in 2024?", False),
        ("How much of the increase was due to price?", False),
        ("What share of sales did Europe account for?", False),
        ("What was the mean price?", False),
        ("Who were more likely to smoke, men or women?", False),
    ],
)
def test_questions_that_want_prose(question, prose):
    assert wants_prose(analyse(question)) is prose


@pytest.mark.parametrize(
    ("table", "question", "program", "wanted"),
    [
        (ANNUAL, "sales in 2023", "lookup(T1!B2)", "2023"),
        (ANNUAL, "change in sales from 2022 to 2024", "subtract(T1!B2, T1!C2)", "2022"),
        (ANNUAL, "sales growth in 2022", "subtract(T1!C2, T1!D2)", "2021"),
        (ANNUAL, "sales yoy in 2022", "subtract(T1!C2, T1!D2)", "2021"),
        (ANNUAL, "sales in Q2 2024", "lookup(T1!B2)", '"Q2 2024"'),
        (INTERIM, "sales in Q2 2025", "lookup(T1!D2)", '"Q2 2025"'),
        (INTERIM, "sales in Q1 2025", "lookup(T1!B2)", '"Q1 2025"'),
        (INTERIM, "Q3 sales", "lookup(T1!B2)", '"Q3"'),
        (INTERIM, "Q2 sales", "lookup(T1!C2)", '"Q2"'),
        (INTERIM, "sales YTD", "lookup(T1!B2)", '"YTD"'),
        (INTERIM, "Q2 2025 sales yoy", "subtract(T1!B2, T1!E2)", '"Q2 2025"'),
        (INTERIM, "Q2 2025 sales qoq", "subtract(T1!B2, T1!C2)", '"Q2 2025" and "qoq"'),
        (INTERIM, "sales in 2024", "lookup(T1!E2)", "the whole of 2024"),
        (INTERIM, "sales in FY25", "lookup(T1!D2)", "the whole of 2025"),
        (INTERIM, "full year 2025 sales", "lookup(T1!D2)", '"full year 2025"'),
        (BALANCES, "cash at March 31, 2025", "lookup(T1!B2)", '"March 31, 2025"'),
        (BALANCES, "cash at June 30, 2024", "lookup(T1!C2)", '"June 30, 2024"'),
    ],
)
def test_a_figure_of_another_period_is_a_conflict(table, question, program, wanted):
    found = reviewed(table, question, program)
    assert found.reason.startswith(f"No figure for {wanted} was found")
    assert found.signals.conflict == 1


@pytest.mark.parametrize(
    ("table", "question", "program"),
    [
        (ANNUAL, "revenue in 2023", "lookup(T1!C2)"),
        (ANNUAL, "sales growth in 2024", "subtract(T1!B2, T1!C2), divide(#0, T1!C2)"),
        (ANNUAL, "sales growth in the year after 2022", "subtract(T1!C2, T1!D2)"),
        (ANNUAL, "average R&D, 2022-2024", "average(T1!B4, T1!C4, T1!D4)"),
        (ANNUAL, "sales in 2025 at the same rate", "divide(T1!B2, T1!C2), multiply(#0, T1!B2)"),
        (ANNUAL, "net margin at December 31, 2024", "divide(T1!B5, T1!B2)"),
        (INTERIM, "sales in Q1 2025", "subtract(T1!D2, T1!B2)"),
        (INTERIM, "Q2 2025 sales qoq", "subtract(T1!D2, T1!B2), subtract(T1!B2, #0)"),
        (INTERIM, "Q2 share of first half 2025 sales", "divide(T1!B2, T1!D2)"),
        (INTERIM, "sales so far in FY25", "lookup(T1!D2)"),
        (INTERIM, "H1 sales yoy", "subtract(T1!D2, T1!E2)"),
        (BALANCES, "change in cash since year-end", "subtract(T1!B2, T1!C2)"),
        (ROLL, "change in the balance from 2023 to 2024", "subtract(T1!B3, T1!B2)"),
    ],
)
def test_a_right_reading_raises_no_alarm(table, question, program):
    found = reviewed(table, question, program)
    assert found.conflict is None
    assert found.signals.uncovered == 0


def test_a_sentence_of_another_year():
    text = ["We had 900 employees in 2024.", "Rent rose by $4 million from 2023."]
    assert "2023" in reviewed(ANNUAL, "headcount in 2023", "lookup(S1.1)", text).conflict
    assert reviewed(ANNUAL, "rise in rent in 2024", "lookup(S2.1)", text).conflict is None


def test_the_period_taken_is_noted():
    note = "No period was given; used the latest, 2024."
    assert reviewed(ANNUAL, "sales", "lookup(T1!B2)").note == note
    older = reviewed(ANNUAL, "sales", "lookup(T1!C2)")
    assert (older.note, older.signals.skips_latest) == ("No period was given; used 2023.", 1)
    assert reviewed(ANNUAL, "sales in 2024", "lookup(T1!B2)").note is None
    assert reviewed(ANNUAL, "best year for sales", "argmax(T1!B2, T1!C2, T1!D2)").note is None
    assert "6 months ended June 30, 2025" in reviewed(INTERIM, "2025 sales", "lookup(T1!D2)").note


def test_words_that_the_figures_or_the_document_lack():
    absent = reviewed(ANNUAL, "Goodwill in 2024", "lookup(T1!B2)")
    assert (absent.reason, absent.signals.absent) == ('The document never mentions "Goodwill".', 1)
    elsewhere = reviewed(ANNUAL, "R&D in 2024", "lookup(T1!B2)")
    assert elsewhere.reason == 'The nearest figures say nothing of "R&D".'
    assert (elsewhere.signals.absent, elsewhere.signals.lost_term) == (0, 1)
    unasked = reviewed(ANNUAL, "revenue in 2024", "lookup(T1!B3)")
    assert unasked.reason == 'The nearest figures are for "Deferred revenue", which was not asked.'
    assert unasked.signals.unasked == 0.5


@pytest.mark.parametrize("question", ["bottom line, 2024", "Acme's net incme in 2024"])
def test_synonyms_typos_and_the_companys_name_are_no_cause_for_doubt(question):
    found = reviewed(ANNUAL, question, "lookup(T1!B5)")
    assert found.reason is None
    assert not any(found.signals)


def test_a_checked_document_is_freed():
    document = to_document(ANNUAL, "Sales rose.")
    review(analyse("sales"), document, run(parse("lookup(T1!B2)"), document))
    held = weakref.ref(document)
    del document
    gc.collect()
    assert held() is None


@pytest.mark.parametrize(
    ("rows", "program"),
    [
        ([["", "2024", "2023"], ["Sales", "9", "8"], ["Rent", "", "3"]], "subtract(T1!C3, T1!B2)"),
        ([["Year", "Sales", "Rent"], ["2024", "9", "n/a"], ["2023", "8", "3"]], "lookup(T1!C3)"),
    ],
)
def test_another_year_does_not_stand_in_for_an_empty_cell(rows, program):
    document = to_document(rows, None)
    trace = run(parse(program), document)
    reason = review(analyse("What was rent in 2024?"), document, trace).conflict
    assert reason == '"Rent" has no figure for 2024: its cell is empty.'
