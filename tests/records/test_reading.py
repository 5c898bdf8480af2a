import json
from fractions import Fraction

import pytest

import crossfoot
from crossfoot.readers.inputs import to_document
from crossfoot.readers.limits import LONG

ROWS = [
    ["City", "Item", "Amount"],
    ["Leeds", "Desk", 10.1],
    ["York", "Desk", 20.2],
    ["Leeds", "Lamp", 0.2],
    ["Hull", "Lamp", 7],
]
LEEDS = 'keep(T1!A:A, "Leeds"), where(T1!C:C, #0), sum(#1)'


def value(program, document):
    return crossfoot.execute(program, document).value


def long_csv(extra="", separator=",", amount="0.1"):
    lines = (separator.join((("Leeds", "York")[n % 2], f"N{n}", amount)) for n in range(LONG + 10))
    return "\n".join([separator.join(ROWS[0]), *lines, extra]).encode()


def test_json_records_in_each_form(tmp_path):
    rows = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
    forms = {
        "a.json": json.dumps(rows, indent=1),
        "b.json": json.dumps({"count": 4, "sales": rows}),
        "c.jsonl": "\n".join(map(json.dumps, rows)),
    }
    for name, text in forms.items():
        (tmp_path / name).write_text(text)
        assert value(LEEDS, crossfoot.read(tmp_path / name)) == Fraction("10.3")


@pytest.mark.parametrize("text", ['[{"a": 1}, {"a": ', '{"a": 1}', '[{"a": ' * 100_000])
def test_json_that_is_no_records_is_refused(tmp_path, text):
    (tmp_path / "a.json").write_text(text)
    with pytest.raises(crossfoot.CrossfootError, match="JSON"):
        crossfoot.read(tmp_path / "a.json")


def test_parquet_keeps_the_digits_of_narrow_floats(tmp_path):
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame(ROWS[1:], columns=ROWS[0], index=[9, 3, 5, 1])
    frame.astype({"Amount": "float32", "City": "category"}).to_parquet(tmp_path / "a.parquet")
    assert value(LEEDS, crossfoot.read(tmp_path / "a.parquet")) == Fraction("10.3")
    with pytest.raises(crossfoot.CrossfootError, match="damaged Parquet"):
        crossfoot.read((tmp_path / "a.parquet").read_bytes()[:-20])


def test_long_records_have_few_cells_and_every_row():
    document = crossfoot.read(long_csv("Leeds,last,1000"))
    (table,) = document.tables
    assert len(table.cells) < 500 and table.height == LONG + 11
    assert value(LEEDS, document) == Fraction(LONG + 10, 20) + 1000
    (source,) = crossfoot.execute(f"lookup(T1!C{LONG + 12})", document).to_dict()["sources"]
    assert (source["value"], source["line"]) == (1000, LONG + 12)


def test_a_decimal_comma_far_down_a_long_file_is_found():
    document = crossfoot.read(long_csv("Leeds;last;0,5", ";", "1"))
    assert value(LEEDS, document) == (LONG + 10) // 2 + Fraction(1, 2)


def test_a_long_list_of_rows_is_records():
    document = to_document([ROWS[0], *ROWS[1:] * LONG], None)
    assert document.tables[0].is_long
    assert value(LEEDS, document) == Fraction("10.3") * LONG


def test_an_unquoted_thousand_far_down_a_long_file_is_refused():
    with pytest.raises(crossfoot.CrossfootError, match="put quotes around"):
        crossfoot.read(long_csv("Leeds,last,1,000"))


@pytest.mark.parametrize(
    "last",
    [["Total", "", 37.5], ["", "", 37.5], ["Grand total", "All", 37.5], ["Leeds total", "", 10.3]],
)
def test_a_total_is_not_added_to_its_parts(last):
    assert value("sum(T1!C:C)", to_document([*ROWS, last], None)) == Fraction("37.5")


@pytest.mark.parametrize("last", [["Total Wine", "Desk", 5], ["Hull", "Desk", 37.5]])
def test_a_row_that_only_looks_like_a_total_counts(last):
    total = value("sum(T1!C:C)", to_document([*ROWS, last], None))
    assert total == Fraction("37.5") + Fraction(str(last[2]))


def test_small_numbers_that_add_up_by_chance_are_no_total():
    rows = [["Team", "Goals"], ["Red", 10], ["Blue", 5], ["Green", 3], ["Grey", 2]]
    assert value("max(T1!B:B)", to_document(rows, None)) == 10


def test_a_subtotal_with_no_name_is_not_added_to_its_parts():
    rows = [*ROWS[:3], ["", "", 30.3], *ROWS[3:], ["", "", 7.2], ["", "", 37.5]]
    rows[1:1] = [["Bath", "Desk", 0]] * 6
    assert value("sum(T1!C:C)", to_document(rows, None)) == Fraction("37.5")


def test_a_note_under_long_records_is_no_row():
    assert value("count(T1!A:A)", crossfoot.read(long_csv("Source: the till"))) == LONG + 10


def test_labels_that_are_left_blank_under_their_group_make_no_records():
    rows = [ROWS[0], *[["Leeds", "Desk", 1], ["", "Lamp", 2], ["", "Sofa", 4]] * (LONG // 2)]
    (table,) = to_document(rows, None).tables
    assert table.records is None and len(table.rows) == len(rows) - 1


def test_a_statement_is_no_records():
    lines = [["Sales", 90], ["Fees", 10], ["Total revenue", 100], ["Costs", 70], ["Profit", 30]]
    assert to_document([["Line", "Amount"], *lines], None).tables[0].records is None
    assert to_document([["Line", "2024"], *lines[:2], lines[3]], None).tables[0].records is None
