import pytest

import crossfoot
from tests.readers.files import as_csv, as_workbook, cell

SALES = [["Region", 2023, 2024], ["North", 410, 450], ["South", 300, 280], ["West", 150, 190]]
STAFF = [["Team", 2023, 2024], ["Design", 12, 15], ["Build", 40, 44], ["Test", 9, 11]]
WIDE = [["Item", "Q1", "Q2", "Q3", "Q4", "Year"], ["Rent", 5, 6, 7, 8, 26], ["Tax", 1, 2, 3, 4, 10]]


def beside(left, right, gap=1):
    width = max(map(len, left)) + gap
    rows = max(len(left), len(right))
    left, right = (side + [[]] * (rows - len(side)) for side in (left, right))
    return [
        [*one, *[None] * (width - len(one)), *two] for one, two in zip(left, right, strict=True)
    ]


@pytest.fixture(params=[as_workbook, lambda rows: as_csv(rows).encode()], ids=["xlsx", "csv"])
def read(request):
    return lambda rows: crossfoot.read(request.param(rows))


@pytest.mark.parametrize(
    ("rows", "tables", "address"),
    [
        (beside(SALES, STAFF), 2, "G3"),
        (beside(SALES, STAFF, gap=0), 2, "F3"),
        (beside(SALES, [[], [], *STAFF], gap=2), 2, "H5"),
        (beside(SALES, STAFF[:1] + STAFF[2:3]), 2, "G2"),
        (beside(beside(SALES, STAFF), SALES), 3, "G3"),
        ([*WIDE, [], *beside(SALES, STAFF)], 3, "G7"),
        ([*beside(SALES, STAFF), [], *WIDE], 3, "G3"),
    ],
)
def test_each_table_has_its_own_labels_at_its_real_address(read, rows, tables, address):
    document = read(rows)
    found = cell(document, "Build", "2024")
    assert (len(document.tables), found.value, found.address) == (tables, 44, address)
    assert found.row_path == ("Build",)


def test_a_title_is_its_own_tables_and_one_above_both_is_shared(read):
    own = read(beside([["Sales ($ thousands)"], *SALES], [["Headcount"], *STAFF]))
    assert [(t.title, t.cells[0].scale) for t in own.tables] == [
        ("Sales", 1000),
        ("Headcount", None),
    ]
    shared = read([["Budget ($ thousands)"], [], *beside(SALES, STAFF)])
    assert [table.cells[0].scale for table in shared.tables] == [1000, 1000]


@pytest.mark.parametrize(
    "right",
    [
        [["Change", "Share"], [40, "45%"], [-20, "28%"], [40, "19%"]],
        [["Comment"], ["New shop"], ["Closed"], ["Price rise"]],
        [[None, 2025], ["$", 470], ["$", 290], ["$", 200]],
        [["Unit", 2025], ["EUR", 470], ["EUR", 290], ["EUR", 200]],
        [["Owner", "Target"], ["Ann", 500], ["Ann", 300], ["Bo", 200]],
        [[2022, 2021], ["n/a", 1], ["n/a", 2], [7, 3]],
    ],
)
def test_a_blank_column_within_a_table_does_not_cut_it(read, right):
    assert len(read(beside(SALES, right)).tables) == 1


@pytest.mark.parametrize(
    "right",
    [
        [["Rank", "Team", "Staff"], [1, "Build", 44], [2, "Design", 15], [3, "Test", 11]],
        [["Week", "Staff"], [1, 44], [2, 45], [3, 45], [4, 47], [5, 48]],
    ],
)
def test_a_table_whose_rows_are_numbered(read, right):
    sales, staff = read(beside(SALES, right)).tables
    assert (len(sales.cells), 44 in [each.value for each in staff.cells]) == (6, True)


def test_blank_rows_within_the_tables_and_a_spaced_table_above_them(read):
    spaced = [["Item", 2023, 2024, None, "Change"], ["Rent", 5, 7, None, 2], ["Tax", 1, 4, None, 3]]
    head, *body = beside(SALES, STAFF)
    document = read([*spaced, [], head, [], *body])
    assert (cell(document, "Tax", "Change").value, cell(document, "Build", "2024").value) == (3, 44)


def test_labels_on_the_right_are_not_given_to_the_next_figures(read):
    document = read([row[::-1] for row in beside(SALES, STAFF)])
    assert not any(
        c.row_path == ("Build",) and c.value == 280 for t in document.tables for c in t.cells
    )


def test_a_hidden_column_is_no_gap():
    def edit(sheet):
        sheet.column_dimensions["D"].hidden = True

    rows = beside(SALES, [["Owner", "Target"], ["Ann", 500], ["Cy", 300], ["Bo", 200]])
    assert len(crossfoot.read(as_workbook(rows, edit)).tables) == 1


def test_a_table_with_blank_columns_between_all_its_others(read):
    owners = [["Owner", "Target"], ["Ann", 500], ["Cy", 300], ["Bo", 200]]
    rows = [
        [value for each in (*one, *two) for value in (each, None)]
        for one, two in zip(SALES, owners, strict=True)
    ]
    assert len(read(rows).tables) == 1
