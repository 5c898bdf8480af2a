"""Programs written by hand, set against frames written by hand."""

import gc
import weakref
from dataclasses import replace

import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.objections import Review
from crossfoot.question.task import Answer, Manner, Move
from crossfoot.readers.inputs import to_document
from tests.pipeline.framing import ANNUAL, INTERIM, REGIONS, framed

BALANCES = [["", "June 30, 2025", "December 31, 2024"], ["Cash", "75", "60"], ["Debt", "9", "8"]]
ROLL = [["", "2024"], ["Balance at beginning of year", "10"], ["Balance at end of year", "14"]]
STAFF = [["", "2024", "2023"], ["Engineers", "80%", "78%"], ["Others", "20%", "22%"]]
CHANGE = (Move.CHANGE,)


def reviewed(tables, question, program, *choices, text=None, name=""):
    document = replace(to_document(tables, text), name=name)
    frame = framed(document, question, *choices)
    return Review(document, frame, run(parse(program), document), None)


@pytest.mark.parametrize(
    ("table", "period", "choices", "program", "wanted"),
    [
        (ANNUAL, "2023", (), "lookup(T1!B2)", "2023"),
        (ANNUAL, "2022 to 2024", CHANGE, "subtract(T1!B2, T1!C2)", "2022"),
        (ANNUAL, "2022", CHANGE, "subtract(T1!C2, T1!D2)", "2021"),
        (ANNUAL, "Q2 2024", (), "lookup(T1!B2)", '"Q2 2024"'),
        (INTERIM, "Q2 2025", (), "lookup(T1!D2)", '"Q2 2025"'),
        (INTERIM, "Q1 2025", (), "lookup(T1!B2)", '"Q1 2025"'),
        (INTERIM, "Q3", (), "lookup(T1!B2)", '"Q3"'),
        (INTERIM, "Q2", (), "lookup(T1!C2)", '"Q2"'),
        (INTERIM, "YTD", (), "lookup(T1!B2)", '"YTD"'),
        (INTERIM, "Q2 2025 yoy", CHANGE, "subtract(T1!B2, T1!E2)", '"Q2 2025"'),
        (INTERIM, "Q2 2025 qoq", CHANGE, "subtract(T1!B2, T1!C2)", '"Q2 2025" and "qoq"'),
        (INTERIM, "2024", (), "lookup(T1!E2)", '"2024"'),
        (INTERIM, "FY25", (), "lookup(T1!D2)", '"FY25"'),
        (INTERIM, "full year 2025", (), "lookup(T1!D2)", '"full year 2025"'),
        (BALANCES, "March 31, 2025", (), "lookup(T1!B2)", '"March 31, 2025"'),
        (BALANCES, "June 30, 2024", (), "lookup(T1!C2)", '"June 30, 2024"'),
    ],
)
def test_a_figure_of_another_period(table, period, choices, program, wanted):
    question = f"{{{table[1][0]}}} {{period:{period}}}"
    objection = reviewed(table, question, program, *choices).objection
    assert objection.startswith(f"No figure for {wanted} was found")


@pytest.mark.parametrize(
    ("table", "question", "choices", "program"),
    [
        (ANNUAL, "{revenue} in {period:2023}", (), "lookup(T1!C2)"),
        (ANNUAL, "{sales} in {period:2024}", CHANGE, "subtract(T1!B2, T1!C2)"),
        (ANNUAL, "{net income} at {period:December 31, 2024}", (), "lookup(T1!B8)"),
        (INTERIM, "{sales} in {period:H1} {period:yoy}", CHANGE, "subtract(T1!D2, T1!E2)"),
        (BALANCES, "{cash} since {period:year-end}", CHANGE, "subtract(T1!B2, T1!C2)"),
        (ROLL, "{balance} from {period:2023 to 2024}", CHANGE, "subtract(T1!B3, T1!B2)"),
        (REGIONS, "{sales} but {excluded:East}", (), "subtract(T1!B6, T1!B4)"),
    ],
)
def test_a_right_reading_meets_no_objection(table, question, choices, program):
    assert reviewed(table, question, program, *choices).objection is None


@pytest.mark.parametrize(
    ("table", "question", "choices", "program", "reason"),
    [
        (ANNUAL, "{scope:adjusted} {net income}", (), "lookup(T1!B8)", 'nothing of "adjusted"'),
        (ANNUAL, "{sales} in {unit:euros}", (), "lookup(T1!B2)", "no rate for EUR"),
        (ANNUAL, "how many {sales}", (Manner.COUNTED,), "lookup(T1!B2)", "an amount of money"),
        (STAFF, "how many {engineers}", (Manner.COUNTED,), "lookup(T1!B2)", "a percentage"),
        (ANNUAL, "{sales} to {period:2024}", (Move.COMPOUND,), "divide(T1!B2, T1!C2)", "compounds"),
        (ANNUAL, "did {sales} rise", (Answer.TRUTH,), "lookup(T1!B2)", "a yes or a no"),
        (ANNUAL, "why did {sales} rise", (Answer.PROSE,), "lookup(T1!B2)", "an explanation"),
        (ANNUAL, "{sales} {period:some time ago}", (), "lookup(T1!B2)", "is no period"),
        (ANNUAL, "{sales} plus {figure:75}", (), "lookup(T1!B2)", 'use of "75"'),
        (REGIONS, "{sales} but {excluded:East}", (), "lookup(T1!B4)", 'leaves out "East"'),
        (REGIONS, "{rank:second} most {sales}", (), "max(T1!B2, T1!B4)", 'use of "second"'),
    ],
)
def test_every_part_of_the_question_must_be_used(table, question, choices, program, reason):
    assert reason in reviewed(table, question, program, *choices).objection


@pytest.mark.parametrize(
    ("company", "name", "is_a_stranger"),
    [
        ("Globex", "initech_2024.csv", True),
        ("Globex Corp", "initech_2024.csv", True),
        ("Globex", "", False),
        ("Initech", "initech_2024.csv", False),
        ("Initeck", "initech_2024.csv", False),
        ("INTC", "initech_2024.csv", False),
    ],
)
def test_whose_report_it_is(company, name, is_a_stranger):
    review = reviewed(ANNUAL, f"{{company:{company}}} {{net income}}", "lookup(T1!B8)", name=name)
    assert review.objection == (
        f'The document never mentions "{company}".' if is_a_stranger else None
    )


def test_a_sentence_of_another_year():
    text = ["We had 900 employees in 2024."]
    review = reviewed(ANNUAL, "{headcount} in {period:2023}", "lookup(S1.1)", text=text)
    assert "2023" in review.objection


def test_the_period_taken_is_noted():
    def time(question, program):
        return reviewed(ANNUAL, question, program).time

    assert time("{sales}", "lookup(T1!B2)").note == "No period was given; used the latest, 2024."
    older = time("{sales}", "lookup(T1!C2)")
    assert (older.note, older.skips_latest) == ("No period was given; used 2023.", True)
    assert time("{sales} in {period:2024}", "lookup(T1!B2)").note is None


def test_a_reviewed_document_is_freed():
    review = reviewed(ANNUAL, "{company:Acme} {sales}", "lookup(T1!B2)", text="Sales rose.")
    assert review.objection is None
    held = weakref.ref(review.document)
    del review
    gc.collect()
    assert held() is None


def test_a_half_year_is_not_averaged_with_years():
    spans = ["Year ended December 31, 2024", "Six months ended December 31, 2023"]
    table = [["", *spans, "Year ended June 30, 2023"], ["Revenue", "1,200", "520", "900"]]
    review = reviewed(table, "{Revenue}", "average(T1!B2, T1!C2, T1!D2)")
    assert "unlike length" in review.objection
