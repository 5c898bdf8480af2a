"""Random ledgers, filters, ranks and groups: each program must give what SQLite gives."""

import sqlite3
from contextlib import closing
from datetime import date
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crossfoot.document.model import Cell, Column, Document, Row, Table
from crossfoot.executor.errors import EmptySetError, RankError, UnmatchedError
from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse

CITIES = ["Leeds", "York", "St Ives"]
COLUMNS = {"city": "T1!B:B", "day": "T1!C:C", "units": "T1!D:D", "price": "T1!E:E"}

ledgers = st.lists(
    st.tuples(
        st.sampled_from(CITIES),
        st.dates(date(2023, 9, 1), date(2024, 8, 31)).map(date.isoformat),
        st.integers(-3, 6),
        st.none() | st.integers(-20, 40),
    ),
    min_size=2,
    max_size=12,
)
comparisons = st.builds(
    lambda column, test, number: (column, test[0], number, f"{column} {test[1]} {number}"),
    st.sampled_from(["units", "price"]),
    st.sampled_from(
        [("above", ">"), ("below", "<"), ("at_least", ">="), ("at_most", "<="), ("keep", "=")]
    ),
    st.integers(-4, 8),
)
texts = st.builds(
    lambda test, city: ("city", test[0], f'"{city.upper()}"', f"city {test[1]} '{city}'"),
    st.sampled_from([("keep", "="), ("drop", "<>")]),
    st.sampled_from(CITIES),
)
SPANS = {
    "2024": ("2024-01-01", "2024-12-31"),
    '"2023-Q4"': ("2023-10-01", "2023-12-31"),
    '"H1 2024"': ("2024-01-01", "2024-06-30"),
    '"February 2024"': ("2024-02-01", "2024-02-29"),
    '"2024-03-15"': ("2024-03-15", "2024-03-15"),
}
dates = st.builds(
    lambda test, period: ("day", test[0], period, test[1].format(*SPANS[period])),
    st.sampled_from(
        [
            ("during", "day BETWEEN '{0}' AND '{1}'"),
            ("since", "day >= '{0}'"),
            ("until", "day <= '{1}'"),
        ]
    ),
    st.sampled_from(list(SPANS)),
)
filters = st.lists(comparisons | texts | dates, max_size=2)


class Ledger:
    """The same rows as a document and as a database, and the same filters on both."""

    def __init__(self, rows, conditions):
        self.rows = rows
        cells = tuple(
            Cell(1, row, column, str(value), _figure(value), (f"r{row}",), (name,))
            for row, values in enumerate(rows, 1)
            for column, (name, value) in enumerate(zip(COLUMNS, values, strict=True), 1)
            if value is not None
        )
        sides = tuple(Row(row, (f"r{row}",)) for row in range(1, len(rows) + 1))
        heads = tuple(Column(column, (name,)) for column, name in enumerate(COLUMNS, 1))
        self.document = Document((Table(1, "", sides, heads, cells),))
        self.steps, self.kept, clauses = [], COLUMNS["city"], ["1"]
        for column, operation, operand, clause in conditions:
            if operation == "drop" and not self._query(f"NOT ({clause})", clauses):
                with pytest.raises(UnmatchedError):
                    self.run(f"drop({self.column(column)}, {operand})")
                continue
            self.kept = self.step(f"{operation}({self.column(column)}, {operand})")
            clauses.append(clause)
        self.clauses = clauses

    def step(self, text):
        self.steps.append(text)
        return f"#{len(self.steps) - 1}"

    def column(self, name):
        return self.step(f"where({COLUMNS[name]}, {self.kept})")

    def run(self, last):
        return run(parse(", ".join([*self.steps, last])), self.document)

    def sql(self, query, clauses=None):
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute("CREATE TABLE ledger (city, day, units, price)")
            database.executemany("INSERT INTO ledger VALUES (?, ?, ?, ?)", self.rows)
            kept = " AND ".join(clauses or self.clauses)
            view = (
                f"WITH t AS (SELECT 'r' || rowid AS name, rowid AS n, * FROM ledger WHERE {kept})"
            )
            return database.execute(f"{view} {query}").fetchall()

    def _query(self, clause, clauses):
        return self.sql(f"SELECT 1 FROM t WHERE {clause}", clauses)


def _figure(value):
    return Fraction(value) if isinstance(value, int) else None


def listed(trace):
    return list(zip(trace.labels, map(float, trace.value), strict=True))


MEDIAN = """SELECT AVG(price) FROM (
    SELECT price, ROW_NUMBER() OVER (ORDER BY price) AS place, COUNT(*) OVER () AS size
    FROM t WHERE price IS NOT NULL) WHERE place IN ((size + 1) / 2, (size + 2) / 2)"""
AGGREGATES = {name: f"SELECT {name}(price) FROM t" for name in ("sum", "min", "max", "count")} | {
    "average": "SELECT AVG(price) FROM t",
    "median": MEDIAN,
}
quick = settings(max_examples=60, derandomize=True, deadline=None)


@quick
@given(ledgers, filters)
def test_aggregates(rows, conditions):
    ledger = Ledger(rows, conditions)
    prices = ledger.column("price")
    for operation, query in AGGREGATES.items():
        ((expected,),) = ledger.sql(query)
        if expected is None:
            with pytest.raises(EmptySetError):
                ledger.run(f"{operation}({prices})")
        else:
            assert float(ledger.run(f"{operation}({prices})").value) == pytest.approx(expected)


@quick
@given(ledgers, filters, st.integers(1, 5), st.booleans())
def test_ranks(rows, conditions, rank, largest):
    ledger = Ledger(rows, conditions)
    units = ledger.column("units")
    nth, leading, order = ("largest", "top", "DESC") if largest else ("smallest", "bottom", "ASC")
    assert listed(ledger.run(f"{leading}({units}, {rank})")) == ledger.sql(
        f"SELECT name, units FROM (SELECT *, RANK() OVER (ORDER BY units {order}) AS r FROM t) "
        f"WHERE r <= {rank} ORDER BY r, n"
    )
    found = ledger.sql(f"SELECT units FROM t ORDER BY units {order} LIMIT 1 OFFSET {rank - 1}")
    if not found:
        with pytest.raises(RankError):
            ledger.run(f"{nth}({units}, {rank})")
        return
    assert ledger.run(f"{nth}({units}, {rank})").value == found[0][0]
    names = ledger.run(f"arg{nth}({units}, {rank})").value
    expected = ledger.sql(f"SELECT name FROM t WHERE units = {found[0][0]} ORDER BY n")
    assert [(name,) for name in ([names] if isinstance(names, str) else names)] == expected


@quick
@given(ledgers, filters)
def test_groups(rows, conditions):
    ledger = Ledger(rows, conditions)
    prices, cities = ledger.column("price"), ledger.column("city")
    for last, function in (
        (f"sum_by({prices}, T1!B:B)", "SUM(price)"),
        (f"average_by({prices}, {cities})", "AVG(price)"),
        (f"count_by({cities})", "COUNT(*)"),
    ):
        query = f"SELECT city, {function} AS x FROM t GROUP BY city HAVING x IS NOT NULL"
        assert dict(listed(ledger.run(last))) == pytest.approx(dict(ledger.sql(query)))
    distinct = ledger.step(f"distinct({prices})")
    expected = ledger.sql("SELECT COUNT(DISTINCT price) FROM t")
    assert [(ledger.run(f"count({distinct})").value,)] == expected


@quick
@given(ledgers, filters, st.sampled_from([("add", "+"), ("subtract", "-"), ("multiply", "*")]))
def test_arithmetic_member_by_member(rows, conditions, operation):
    ledger, (name, sign) = Ledger(rows, conditions), operation
    # Ranked first, so that the members must be paired by row and not by position.
    units, prices = ledger.step(f"top({ledger.column('units')}, 99)"), ledger.column("price")
    both = ledger.step(f"{name}({prices}, {units})")
    assert listed(ledger.run(f"{name}({both}, const_2)")) == ledger.sql(
        f"SELECT name, (price {sign} units) {sign} 2 FROM t WHERE price IS NOT NULL ORDER BY n"
    )
