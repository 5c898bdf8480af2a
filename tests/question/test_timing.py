from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from crossfoot.document.calendar import Calendar
from crossfoot.document.model import Period
from crossfoot.document.periods import When
from crossfoot.question.analysis import analyse
from crossfoot.question.periods import Kind
from crossfoot.question.timing import SIZES, Date, Duration, Length, Recency, Timing, Year


def ended(day, months=None, **more):
    end = date.fromisoformat(day)
    return Period(end.year, end, months, **more)


YEARS = [Period(year) for year in range(2018, 2025)]
JUNE = [ended(f"{year}-06-30", months) for months in (3, 6) for year in (2025, 2024)]
MARCH = [ended(day, months) for months in (3, 6) for day in ("2025-03-29", "2024-03-30")]
OCTOBER = [ended(day, months) for months in (3, 9) for day in ("2023-10-29", "2022-10-30")]
BALANCES = [ended("2025-03-29"), ended("2024-09-28")]


@pytest.mark.parametrize(
    ("phrase", "when", "kind"),
    [
        ("YE2024", When(2024, fiscal=True), Kind.NAMED),
        ("FY24", When(2024, fiscal=True), Kind.NAMED),
        ("2Q25", When(2025, months=3, quarter=2), Kind.NAMED),
        ("Q3 FY24", When(2024, months=3, quarter=3, fiscal=True), Kind.NAMED),
        ("June quarter", When(month=6, months=3), Kind.NAMED),
        ("June 2025 quarter", When(2025, 6, months=3), Kind.NAMED),
        ("six months ended March 29, 2025", When(2025, 3, 29, 6), Kind.NAMED),
        ("first half", When(months=6, half=1), Kind.NAMED),
        ("last quarter of 2019", When(2019, months=3, quarter=4), Kind.NAMED),
        ("YTD", When(to_date=True), Kind.NAMED),
        ("year-end 2008", When(2008), Kind.YEAR_END),
        ("end of 2008", When(2008), Kind.YEAR_END),
        ("last three years", When(), Kind.LAST_YEARS),
        ("yoy", When(), Kind.YEAR_BEFORE),
        ("a year earlier", When(), Kind.YEAR_BEFORE),
        ("vs last year", When(), Kind.YEAR_BEFORE),
        ("last year", When(), Kind.LATEST),
        ("qoq", When(months=3), Kind.QUARTER_BEFORE),
    ],
)
def test_a_period_is_found_with_its_span(phrase, when, kind):
    question = analyse(f"Sales {phrase} please")
    (period,) = question.periods
    assert (question.said(period), period.when, period.kind) == (phrase, when, kind)


@pytest.mark.parametrize(
    "text", ["what may we owe", "sales per quarter", "a loan of $2019 million"]
)
def test_no_period(text):
    assert analyse(text).periods == ()


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("2019-2021", {2019, 2021}),
        ("2019-21", {2019, 2021}),
        ("FY22-24", {2022, 2024}),
        ("2016/2017", {2016, 2017}),
        ("2018/19", {2019}),
        ("in '23 vs '22", {2022, 2023}),
        ("yoy", {2023, 2024}),
        ("2021 yoy", {2020, 2021}),
        ("last three years", {2022, 2024}),
        ("five years ended 2022", {2018, 2022}),
        ("since 2020", {2020, 2024}),
        ("this year", {2024}),
    ],
)
def test_years_are_resolved_against_the_table(text, years):
    assert Timing(analyse(text), YEARS).years == years


def test_years_relate_to_a_range():
    timing = Timing(analyse("from 2020 to 2022"), YEARS)
    names = "OTHER BEFORE EARLIEST INSIDE LATEST AFTER OTHER"
    assert [timing.relate(period).year.name for period in YEARS] == names.split()
    assert timing.relate(None).year is Year.UNKNOWN
    assert not any(Timing(analyse("sales"), YEARS).relate(None))


@pytest.mark.parametrize(
    ("text", "periods", "index"),
    [
        ("Q2 2025", JUNE, 0),
        ("second quarter", JUNE, 0),
        ("June quarter of 2024", JUNE, 1),
        ("in 2024, what were Q2 sales", JUNE, 1),
        ("H1 2025", JUNE, 2),
        ("2024 YTD", JUNE, 3),
        ("Q2 FY25", MARCH, 0),
        ("quarter ended March 31, 2025", MARCH, 0),
        ("first half of fiscal 2024", MARCH, 3),
        ("Q3 FY24", OCTOBER, 0),
        ("Q3 FY23", OCTOBER, 1),
        ("nine months of fiscal 2024", OCTOBER, 2),
        ("end of Q2 FY25", BALANCES, 0),
        ("at year-end", BALANCES, 1),
        ("fiscal 2024", BALANCES, 1),
        ("2015", [ended("2016-01-02", 12), ended("2015-01-03", 12)], 0),
        ("2023", [ended(f"{year}-10-29", 3, fiscal_year=year + 1) for year in (2023, 2022)], 0),
        ("on June 12, 2024", [ended("2024-06-11"), ended("2024-06-12")], 1),
    ],
)
def test_one_column_fits(text, periods, index):
    timing = Timing(analyse(text), periods)
    fitting = [
        period
        for period in periods
        if (relation := timing.relate(period)).year in (Year.NOT_ASKED, Year.ONLY)
        and relation.duration is not Duration.DIFFERS
        and relation.date in (Date.NOT_ASKED, Date.MATCHES)
    ]
    assert fitting == [periods[index]]


def test_dates_recency_and_length():
    relation = Timing(analyse("Q2 2025"), JUNE).relate(JUNE[3])
    assert relation[1:] == (Duration.DIFFERS, Date.YEAR_EARLIER, Recency.SECOND, Length.SIX)
    assert Timing(analyse("Q1 2025"), JUNE).relate(JUNE[0]).date is Date.DIFFERS
    since = Timing(analyse("since september"), BALANCES)
    assert {since.relate(period).date for period in BALANCES} == {Date.MATCHES}


def test_a_fiscal_quarter_is_unknown_without_a_calendar():
    question, quarters = analyse("Q2 FY25"), MARCH[:2]
    assert Timing(question, quarters).relate(MARCH[0]).date is Date.UNKNOWN
    assert Timing(question, quarters, Calendar(9)).relate(MARCH[0]).date is Date.MATCHES


_PIECES = "Q1 H2 FY24 2023 yoy qoq since june 30 last three years quarter end of ytd - to 00 99 '"


@given(
    st.lists(st.sampled_from(_PIECES.split())).map(" ".join) | st.text(),
    st.lists(st.sampled_from([*YEARS, *JUNE, *OCTOBER, *BALANCES, Period(2024, quarter=2), None])),
)
def test_any_question_relates_within_the_sizes(text, periods):
    question = analyse(text)
    assert all(0 <= each.start < each.end <= len(text) for each in question.periods)
    timing = Timing(question, periods)
    for period in periods:
        assert all(value < size for value, size in zip(timing.relate(period), SIZES, strict=True))
