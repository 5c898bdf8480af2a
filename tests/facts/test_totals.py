import random

import pytest

from crossfoot.readers.inputs import to_document


def read(rows):
    document = to_document(rows, None)
    return document.tables[0], document.facts


def cell(table, label, column=1):
    return next(c for c in table.cells if c.row_path[-1] == label and c.column == column)


def parts(facts, whole, **options):
    return [(sign, part.raw) for sign, part in facts.parts(whole, **options)]


def test_parts_may_be_added_and_taken_away():
    table, facts = read(
        [
            ["", "2024", "2023"],
            ["Operating income", "4,120", "3,877"],
            ["Interest income", "215", "143"],
            ["Interest expense", "631", "598"],
            ["Other income", "47", "82"],
            ["Income before taxes", "3,751", "3,504"],
        ]
    )
    whole = cell(table, "Income before taxes")
    assert parts(facts, whole) == [(1, "4,120"), (1, "215"), (-1, "631"), (1, "47")]
    assert facts.whole(cell(table, "Interest expense")) is whole


def test_a_total_across_sums_the_columns_of_its_own_period():
    table, facts = read(
        [
            [
                "",
                "2024 North",
                "2023 North",
                "2024 South",
                "2023 South",
                "2024 Total",
                "2023 Total",
            ],
            ["Sales", "1,204", "1,111", "2,317", "2,050", "3,521", "3,161"],
            ["Wages", "433", "402", "815", "777", "1,248", "1,179"],
        ]
    )
    assert parts(facts, cell(table, "Sales", 5), across=True) == [(1, "1,204"), (1, "2,317")]
    assert [c.raw for c in facts.siblings(cell(table, "Sales"), across=True)] == ["1,204", "2,317"]


def test_a_change_is_no_total():
    table, facts = read(
        [["", "2024", "2023", "Change"], ["Sales", 5310, 4207, 1103], ["Wages", 2918, 1604, 1314]]
    )
    assert facts.totals(table) == ()


def test_proportional_columns_are_one_piece_of_evidence():
    rows = [["", "2024", "2023"], ["North", 100, 90], ["South", 200, 180], ["West", 300, 270]]
    table, facts = read(rows)
    assert not table.rows[-1].subtotal and facts.totals(table) == ()


def test_a_total_may_stand_before_its_parts():
    table, facts = read([["", "Farms"], ["Total", 9417], ["East", 4102], ["West", 5315]])
    assert parts(facts, cell(table, "Total")) == [(1, "4102"), (1, "5315")]


def test_a_total_that_does_not_add_up_is_known_from_its_label():
    table, facts = read([["", "2024"], ["Rent", 412], ["Wages", 938], ["Total", 1450]])
    (total,) = facts.totals(table)
    assert not total.adds_up
    assert parts(facts, cell(table, "Total")) == [(1, "412"), (1, "938")]


@pytest.mark.parametrize(("low", "high"), [(1, 99), (100, 9_999), (-5_000, 5_000), (1, 99_999)])
@pytest.mark.parametrize("columns", [1, 2])
def test_rows_that_add_up_by_chance_are_no_total(low, high, columns):
    draw = random.Random(f"{low} {columns}")
    rows = [[f"Item {n}", *(draw.randint(low, high) for _ in range(columns))] for n in range(2000)]
    table, facts = read([["Item", "Amount", "Cost"][: columns + 1], *rows])
    assert not any(row.subtotal for row in table.rows)
    assert facts.totals(table) == ()
