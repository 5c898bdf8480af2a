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


def test_a_hidden_column_is_no_gap():
    def edit(sheet):
        sheet.column_dimensions["D"].hidden = True

    rows = beside(SALES, [["Owner", "Target"], ["Ann", 500], ["Cy", 300], ["Bo", 200]])
    assert len(crossfoot.read(as_workbook(rows, edit)).tables) == 1
