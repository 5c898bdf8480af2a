"""A report's calendar, and the periods that it gives to figures."""

from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.document.calendar import Calendar, find_calendar, implied_calendar, month_end
from crossfoot.document.model import Period
from crossfoot.document.periods import find_periods
from crossfoot.facts.tagger import load_tagger

RETAILER = [
    "Fiscal 2024 ended February 1, 2025.",
    "Sales rose in the 52 weeks ended February 1, 2025 and the 53 weeks ended February 3, 2024.",
]
JUNE = "This report is for the fiscal year ended June 30, 2024."


def table(*rows):
    return "\n\n" + "\n".join(f"| {row} |" for row in rows) + "\n\n"


def spans(document, number=1):
    periods = (cell.period for cell in document.tables[number - 1].cells)
    return [period and (period.end and str(period.end), period.months) for period in periods]


def test_a_retailer_names_its_year_by_its_start():
    calendar = find_calendar(RETAILER)
    assert (calendar.last_month, calendar.named_by_start, calendar.weekly) == (1, True, True)
    assert calendar.latest == Period(2025, date(2025, 2, 1), 12, None, 2024)
    assert [calendar.end_of(year) for year in (2022, 2023, 2025)] == [
        date(2023, 1, 28),
        date(2024, 2, 3),
        date(2026, 1, 31),
    ]
    assert calendar.half(2024, 1).end == date(2024, 8, 3)
    assert calendar.start_of(calendar.year(2024)) == date(2024, 2, 4)


def test_columns_of_bare_years_show_what_the_company_calls_them(saved):
    sales = table("| 2024 | 2023", "Sales | 510 | 490")
    assert saved("a.md", RETAILER[1] + sales).facts.calendar.named_by_start is True
    assert (
        saved("a.md", RETAILER[1] + sales.replace("2023", "2025")).calendar.named_by_start is False
    )
    assert saved("a.md", RETAILER[1]).facts.calendar.named_by_start is None


def test_a_quarter_of_thirteen_weeks_may_end_in_the_next_month():
    calendar = find_calendar(
        ["Nine months ended September 29, 2024 and October 1, 2023", "year ended December 31, 2023"]
    )
    assert calendar.interim
    assert calendar.quarter_ended(date(2023, 10, 1)) == calendar.quarter_of(date(2023, 10, 1)) == 3
    assert calendar.quarter_of(date(2023, 10, 2)) == 4
    assert calendar.year_of(date(2023, 1, 1)) == 2022


def test_quarters_of_twelve_weeks():
    calendar = find_calendar(
        ["52 weeks ended September 1, 2024"] * 2 + ["12 weeks ended May 11, 2025"]
    )
    assert calendar.quarter_ended(date(2025, 5, 11)) == 3
    assert calendar.end_of(2024, 3) == date(2024, 5, 12)


def test_a_year_may_end_on_any_day():
    calendar = find_calendar(["for the year ended 5 April 2024"])
    assert (calendar.end_of(2021), calendar.weekly) == (date(2021, 4, 5), False)


def test_months_roll_up_to_quarters_and_years():
    calendar = find_calendar([JUNE])
    assert [month.end for month in calendar.parts(calendar.quarter(2024, 1))] == [
        date(2023, 7, 31),
        date(2023, 8, 31),
        date(2023, 9, 30),
    ]
    quarters = calendar.parts(calendar.year(2024), 3)
    assert quarters == tuple(calendar.quarter(2024, quarter) for quarter in (1, 2, 3, 4))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.integers(1, 12),
    st.integers(0, 6),
    st.booleans(),
    st.dates(date(2015, 1, 1), date(2030, 1, 1)),
)
def test_every_day_is_in_the_quarter_that_ends_next(month, weekday, nearest, day):
    def end(year):
        last = month_end(12 * year + month) + timedelta(3 * nearest)
        return last - timedelta((last.weekday() - weekday) % 7)

    calendar = find_calendar([f"year ended {end(year):%B %d, %Y}" for year in range(2017, 2025)])
    year, quarter = calendar.year_of(day), calendar.quarter_of(day)
    span = calendar.quarter(year, quarter)
    assert calendar.start_of(span) <= day <= span.end
    assert calendar.end_of(year) == end(year)


def test_a_calendar_is_implied_by_periods_alone():
    periods = [Period(2025, date(2025, 2, 1), 12, fiscal_year=2024)]
    assert implied_calendar(periods).year(2024).end.year == 2025
    assert Calendar().year(2024) == Period(2024, date(2024, 12, 31), 12, None, 2024)


def test_named_years_quarters_and_halves_get_their_dates(saved):
    rows = table("| Fiscal 2024 | Q1 2024 | H1 2024 | Fiscal 2026", "Sales | 510 | 120 | 250 | 600")
    assert spans(saved("a.md", f"{JUNE}\n\nSales:{rows}")) == [
        ("2024-06-30", 12),
        ("2023-09-30", 3),
        ("2023-12-31", 6),
        (None, None),
    ]


def test_no_date_is_invented(saved):
    rows = table("| Fiscal 2024 | 2023 | Q1 2023", "Cash at beginning of year | 510 | 490 | 120")
    assert spans(saved("a.md", rows)) == [(None, None), (None, None), (None, 3)]


def test_an_opening_balance_is_dated_on_the_first_day(saved):
    rows = table("| Year ended June 30, 2024", "Cash at beginning of year | 510")
    document = saved("a.md", rows)
    period = document.tables[0].cells[0].period
    assert period == Period(2024, date(2023, 7, 1), None, None, 2024)
    assert document.facts.calendar.closing(period.end) == date(2023, 6, 30)


def test_movements_cover_the_time_between_balances(saved):
    across = table(
        "| June 30, 2023 | Additions | Releases | June 30, 2024", "Warranties | 51 | 30 | (20) | 61"
    )
    year = ("2024-06-30", 12)
    assert spans(saved("a.md", across)) == [("2023-06-30", None), year, year, ("2024-06-30", None)]


def test_the_total_of_a_schedule_is_at_the_date_above_it(saved):
    rows = table("| Amount", "2025 | $51", "2026 | $40", "Total | $91")
    document = saved("a.md", f"Payments due as of June 30, 2024 are as follows:{rows}")
    assert spans(document) == [(None, None), (None, None), ("2024-06-30", None)]


def test_the_year_in_which_loans_were_made_is_not_their_period(saved):
    rows = table("June 30, 2024 | 2024 | 2023 | Prior", "Pass | $51 | $40 | $300")
    document = saved("a.md", f"Loans by origination year:{rows}")
    assert spans(document) == [("2024-06-30", None)] * 3


def test_a_year_in_prose_is_a_span_or_its_end(saved):
    text = f"{JUNE} Sales were $5 million in fiscal 2024. Cash was $2 million at the end of FY23."
    periods = [f.period for sentence in saved("a.txt", text).sentences for f in sentence.figures]
    assert [(p.end, p.months) for p in periods] == [
        (date(2024, 6, 30), 12),
        (date(2023, 6, 30), None),
    ]


@pytest.mark.parametrize(
    ("content", "months"),
    [
        ("Account,Apr 2024,May 2024,Jun 2024\nRevenue,100,110,120", 1),
        ("Month,Revenue\n2024-11,100\n2024-12,110\n2025-01,120", 1),
        ("Account,Mar-22,Mar-23,Mar-24\nRevenue,100,110,120", None),
    ],
)
def test_months_that_follow_one_another_are_spans(saved, content, months):
    assert [span[1] for span in spans(saved("a.csv", content))] == [months] * 3


def test_the_months_of_a_fiscal_year_run_over_new_year(saved):
    names = [f"{date(2000, (month + 6) % 12 + 1, 1):%b}" for month in range(12)]
    document = saved("a.csv", f"FY2024,{','.join(names)}\nRevenue{',100' * 12}")
    assert spans(document)[5:7] == [("2023-12-31", 1), ("2024-01-31", 1)]


@pytest.mark.parametrize(
    ("rest", "second"),
    [
        ("13/03/2024,300", "2024-02-01"),
        ("03/13/2024,300", "2024-01-02"),
        ("01/03/2024,300\nClosed on 2 April 2024,", "2024-02-01"),
        ("01/03/2024,300\n01/12/2023,300", "2024-02-01"),
        ("01/03/2024,300", None),
        ("13/03/2024,300\n03/14/2024,300", None),
    ],
)
def test_the_file_settles_whether_the_day_comes_first(saved, rest, second):
    document = saved("a.csv", f"Date,Sales\n01/01/2024,100\n01/02/2024,200\n{rest}")
    assert spans(document)[1][0] == second
    assert document.tables[0].cells[1].period.year == 2024
    assert ("01/02/2024" in document.facts.calendar.order.doubt) == (second is None)


def test_decimal_commas_put_the_day_first(saved):
    document = saved("a.csv", "Date;Sales\n01/01/2024;100,5\n01/02/2024;200,5\n01/03/2024;300,5")
    assert [end for end, _ in spans(document)] == ["2024-01-01", "2024-02-01", "2024-03-01"]


def test_a_month_under_several_years_has_no_period(saved):
    rows = "<tr><td></td><td>2024 vs 2023</td></tr><tr><td></td><td>Year ended June 30</td></tr>"
    html = f"<p>{JUNE}</p><table>{rows}<tr><td>Sales</td><td>$51</td></tr></table>"
    assert spans(saved("a.html", html)) == [None]


@pytest.mark.skipif(load_tagger() is None, reason="the package has no tagger")
def test_a_bare_year_is_a_span_for_a_flow_and_a_date_for_a_balance(saved):
    flows = table(
        "| 2024 | 2023",
        "Net income | $510 | $490",
        "Net cash provided by operating activities | 720 | 655",
        "Cash and cash equivalents at beginning of year | 310 | 295",
        "Cash and cash equivalents at end of year | $402 | $310",
    )
    title = "## Consolidated Statements of Cash Flows"
    document = saved("a.md", " ".join(RETAILER) + f"\n\n{title}{flows}")
    year = ("2025-02-01", 12)
    assert spans(document)[::2] == [year, year, ("2024-02-04", None), ("2025-02-01", None)]
    assert {cell.period.year for cell in document.tables[0].cells[::2]} == {2024}


@pytest.mark.parametrize(
    ("latest", "last_month"),
    [((), 12), (("Six months ended December 31, 2024",), 6)],
    ids=["a transition period", "a trailing year in an interim report"],
)
def test_a_change_of_year_end_is_told_from_a_trailing_year(latest, last_month):
    years = ["Year ended June 30, 2023", "Year ended June 30, 2022"]
    spans = ["Twelve months ended December 31, 2024", "Six months ended December 31, 2023"]
    whens = [find_periods(each)[0].when for each in (*latest, *spans, *years)]
    assert find_calendar([], [whens]).last_month == last_month
