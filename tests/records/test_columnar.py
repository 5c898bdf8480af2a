import sqlite3
from datetime import date
from fractions import Fraction
from random import Random

import pytest
from openpyxl import Workbook

import crossfoot
from crossfoot.executor.errors import EmptySetError, MissingFigureError, MixedUnitsError
from crossfoot.executor.spreadsheet import formula
from crossfoot.explain.workings import answer_lines
from crossfoot.readers.inputs import to_document

HEADER = ["Date", "City", "Item", "Units", "Amount"]
LEDGER = [
    HEADER,
    ["2024-01-05", "Leeds", "Desk", "2", "120.50"],
    ["2024-03-31 17:45", "York", "Desk", "1", "340"],
    ["2024-02-02", "leeds", "Lamp", "4", "0.25"],
    ["2024-04-01", "Leeds", "Lamp", "3", ""],
]
LEEDS = 'keep(T1!B:B, "Leeds"), where(T1!E:E, #0), sum(#1)'


def run(program, rows=LEDGER):
    return crossfoot.execute(program, to_document(rows, None))


@pytest.mark.parametrize("seed", range(6))
def test_random_filters_and_groupings_agree_with_sqlite(seed):
    rng, database = Random(seed), sqlite3.connect(":memory:")
    rows = [
        (
            f"{rng.choice((2023, 2024))}-{rng.randint(1, 12):02}-{rng.randint(1, 28):02}",
            *(rng.choice(("Leeds", "York", "Hull")), rng.choice(("Desk", "Lamp", "Sofa"))),
            *(rng.randint(1, 9), rng.choice((None, *rng.sample(range(-9000, 90000), 9)))),
        )
        for _ in range(6000 if seed == 0 else 60)
    ]
    database.execute("create table t (day, city, item, units, cents)")
    database.executemany("insert into t values (?, ?, ?, ?, ?)", rows)
    printed = [[*row[:4], "" if row[4] is None else f"{row[4] / 100:.2f}"] for row in rows]
    document = to_document([HEADER, *printed], None)
    for _ in range(12):
        limit = rng.randint(2, 8)
        conditions = [
            ("B", 'keep({}, "Leeds", "Hull")', "city in ('Leeds', 'Hull')"),
            ("C", 'drop({}, "Sofa")', "item != 'Sofa'"),
            ("D", f"above({{}}, {limit}.5)", f"units > {limit}.5"),
            ("D", f"at_most({{}}, {limit})", f"units <= {limit}"),
            ("A", 'since({}, "2023-Q3")', "day >= '2023-07'"),
            ("A", 'until({}, "2024-05")', "day < '2024-06'"),
        ]
        steps, tests = ["where(T1!A:A, T1!A:A)"], ["1"]
        for letter, step, test in rng.sample(conditions, rng.randint(0, 2)):
            steps.append(f"where(T1!{letter}:{letter}, #{len(steps) - 1})")
            steps.append(step.format(f"#{len(steps) - 1}"))
            tests.append(test)
        kept, where = len(steps), " and ".join(tests)
        start = ", ".join([*steps, f"where(T1!E:E, #{kept - 1})"])
        select = "select sum(cents), count(cents), max(cents), sum(cents * units) from t"
        total, count, most, product = database.execute(f"{select} where {where}").fetchone()
        wanted = {
            f"count(#{kept})": count,
            f"sum(#{kept})": count and Fraction(total, 100),
            f"average(#{kept})": count and Fraction(total, 100 * count),
            f"max(#{kept})": count and Fraction(most, 100),
            f"where(T1!D:D, #{kept}), multiply(#{kept}, #{kept + 1}), sum(#{kept + 2})": count
            and Fraction(product, 100),
        }
        for end, right in list(wanted.items())[: None if count else 1]:
            assert crossfoot.execute(f"{start}, {end}", document).value == right
        groups = crossfoot.execute(f"{start}, sum_by(#{kept}, T1!B:B)", document)
        query = f"select city, sum(cents) from t where {where} and cents not null group by city"
        right = {city: Fraction(cents, 100) for city, cents in database.execute(query)}
        assert dict(zip(groups.labels, groups.value, strict=True)) == right


@pytest.mark.parametrize(
    ("program", "right"),
    [
        (LEEDS, Fraction("120.75")),
        ('during(T1!A:A, "2024-Q1"), count(#0)', 3),
        ('periods(T1!A:A, "quarter"), sum_by(T1!D:D, #0), argmin(#1)', "Q2 2024"),
        ("top(T1!E:E, 1), where(T1!B:B, #0), only(#1)", "York"),
        ("last(T1!A:A), where(T1!D:D, #0), only(#1)", 3),
        ('keep(T1!B:B, "York"), previous(#0), where(T1!D:D, #1), only(#2)', 2),
        ("distinct(T1!B:B), count(#0)", 2),
        ("median(T1!D:D)", Fraction(5, 2)),
    ],
)
def test_a_program(program, right):
    assert run(program).value == right


def test_blanks_are_named_and_an_unreadable_amount_stops_only_its_own_sum():
    assert run(LEEDS).notes == ("Step #2: 1 blank cell is left out (T1!E5).",)
    rows = [*LEDGER, ["2024-05-01", "Hull", "Desk", "1", "#REF!"]]
    assert run(LEEDS, rows).value == Fraction("120.75")
    with pytest.raises(MissingFigureError, match="T1!E6"):
        run("sum(T1!E:E)", rows)


def test_what_has_no_one_value_is_an_error():
    with pytest.raises(crossfoot.CrossfootError, match="several rows fit"):
        run('keep(T1!B:B, "Leeds"), where(T1!D:D, #0), only(#1)')
    with pytest.raises(EmptySetError):
        run(LEEDS.replace("Leeds", "Bath"))
    with pytest.raises(MixedUnitsError):
        run("sum(T1!B:B)", [["Name", "Fee"], ["a", "$1"], ["b", "€7"], ["c", "$3"]])


@pytest.mark.parametrize(
    ("program", "written"),
    [
        (LEEDS, '=SUMIFS(E2:E5,B2:B5,"Leeds")'),
        ("above(T1!D:D, 2), count(#0)", '=COUNTIFS(D2:D5,">2")'),
        (
            'during(T1!A:A, "2024-02"), where(T1!E:E, #0), average(#1)',
            '=AVERAGEIFS(E2:E5,A2:A5,">="&DATE(2024,2,1),A2:A5,"<"&DATE(2024,3,1))',
        ),
        (
            'keep(T1!C:C, "Desk", "Lamp"), where(T1!D:D, #0), sum(#1), sum(T1!E:E), divide(#3, #2)',
            '=SUM(E2:E5)/SUMPRODUCT(SUMIFS(D2:D5,C2:C5,{"Desk","Lamp"}))',
        ),
        ("top(T1!D:D, 2), sum(#0)", "=SUM(4,3)"),
    ],
)
def test_the_formula_filters_anew(program, written):
    assert formula(run(program).trace) == written


@pytest.mark.parametrize(
    ("stored", "start"), [(date.fromisoformat, "=SUMIFS("), (str, "=SUM(B2:B3)")]
)
def test_dates_that_a_sheet_stores_as_text_get_no_criteria(tmp_path, stored, start):
    book = Workbook()
    book.active.append(["Date", "Fee"])
    for day, fee in (("2024-01-05", 5), ("2024-01-19", 7), ("2024-02-02", 30)):
        book.active.append([stored(day), fee])
    book.save(tmp_path / "a.xlsx")
    program = 'during(T1!A:A, "2024-01"), where(T1!B:B, #0), sum(#1)'
    answer = crossfoot.execute(program, crossfoot.read(tmp_path / "a.xlsx"))
    assert answer.value == 12 and formula(answer.trace).startswith(start)


def test_a_list_cites_only_its_own_rows():
    answer = run('keep(T1!B:B, "York"), where(T1!D:D, #0)')
    assert [source.name for source in answer.sources] == ["T1!D3"]


def test_the_workings_count_the_rows_and_cite_only_the_first():
    answer = run(LEEDS, [HEADER, *LEDGER[1:4] * 2000])
    lines = [line.plain for line in answer_lines(answer, 100)]
    assert any("4,000 of 6,000 rows, where City is Leeds" in line for line in lines)
    assert len(lines) < 50 and len(answer.sources) == 100
    assert answer.to_dict()["steps"][1]["members"] == len(answer.steps[1].members) == 4000
