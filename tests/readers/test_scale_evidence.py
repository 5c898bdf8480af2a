"""Scales from footnotes, from the feet of pages, and from the same figures elsewhere."""

import pytest

import crossfoot
from crossfoot.document.scales import read_note
from tests.readers.files import page

PROSE = [f"We make bleach in {place}." for place in ("Ohio", "Utah", "Iowa", "Maine", "Texas")]


def table(*rows, head=("", "2024", "2023")):
    cells = ("".join(f"<td>{cell}</td>" for cell in row) for row in (head, *rows))
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def scales(document, number):
    return [cell.scale for cell in document.tables[number - 1].cells[::2]]


SALES = table(("Sales", "$11,998", "$10,457"), ("Rent", "$312", "$290"))


@pytest.mark.parametrize(
    "note",
    ["Dollars & Shares in Millions", "($ and shares in millions)", "Shares/dollars in millions"],
)
def test_one_note_for_money_and_shares(note):
    assert (read_note(note).scale, read_note(note).money_only) == (10**6, False)


def test_rounding_is_no_scale():
    assert read_note("All figures are rounded to the nearest thousand").scale is None


def test_a_unit_mark_leaves_a_label_whole(saved):
    rows = table(("Revenue", "1,21,456", "1,04,320"), ("Basic EPS (₹)", "18.31", "12.51"))
    document = saved("a.html", page("(₹ in lakhs, except per share data)", rows))
    assert scales(document, 1) == [10**5, 1]
    assert document.tables[0].rows[1].path == ("Basic EPS (₹)",)


@pytest.mark.parametrize(
    ("mark", "note", "scale"),
    [
        (" (1)", "(1) In thousands of dollars.", 1000),
        ("<sup>(a)</sup>", "<sup>(a)</sup> Legal fees are stated in thousands.", 1000),
        ("*", "* In whole dollars", 1),
        (" (1)", "(1) Not in millions.", 1),
        (" (1)", "(2) In thousands of dollars.", 10**6),
        (" (1)", "(1) Includes $5 thousand of fines.", 10**6),
        (" (1)", "(1) Includes these (in thousands):", 10**6),
    ],
)
def test_a_footnote_gives_its_row_a_scale(saved, mark, note, scale):
    rows = table(("Sales", "$4,680", "$4,152"), (f"Legal fees{mark}", "950", "800"))
    assert scales(saved("a.html", page("(In millions)", rows, note)), 1) == [10**6, scale]


def test_a_footnote_gives_its_column_a_scale_and_none_to_the_next_table(saved):
    rows = table(("Ohio", "$4,680", "$950"), head=("", "Sales", "Fees (1)"))
    document = saved("a.html", page("(In millions)", rows, "(1) In thousands.", SALES))
    assert [cell.scale for cell in document.tables[0].cells] == [10**6, 1000]
    assert 1000 not in scales(document, 2)


def test_a_note_at_the_foot_of_every_page(saved):
    foot = "Dollar amounts in millions except per share amounts."
    document = saved(
        "a.html", page(SALES, *[*PROSE, foot] * 4, *PROSE * 20, SALES.replace("1", "3"))
    )
    assert (scales(document, 1), scales(document, 2)) == ([10**6] * 2, [None] * 2)


def test_the_notes_of_other_tables_do_not_run_on(saved):
    own = ["(In millions)", SALES, *PROSE]
    document = saved("a.html", page(*own * 3, table(("Salary", "$250,000", "$240,000"))))
    assert scales(document, 4) == [None]


def test_an_unmarked_table_has_the_scale_of_its_figures_elsewhere(saved):
    note = table(("Sales", "$11,998", "$10,457"), ("Returns", "$45", "$41"))
    assert scales(saved("a.html", page("(In millions)", SALES, *PROSE, note)), 2) == [10**6] * 2


def test_equal_digits_of_another_measure_lend_no_scale(saved):
    other = table(("Donations", "$11,998", "$7,100"))
    assert scales(saved("a.html", page("(In millions)", SALES, *PROSE, other)), 2) == [None]


def test_prose_gives_an_unmarked_table_its_scale(saved):
    said = "Sales were $12.0 billion in 2024 and $10.5 billion in 2023."
    assert scales(saved("a.html", page(said, *PROSE, SALES)), 1) == [10**6] * 2


@pytest.mark.parametrize(
    ("note", "said", "scale"),
    [
        (["All amounts are in thousands.", *PROSE * 2], "$1.25 million", 1),
        (["All amounts are in thousands.", *PROSE * 2], "$1.25 billion", 1000),
        (["(In thousands)"], "$1.25 million", 1000),
    ],
)
def test_prose_overrules_a_blanket_note_only(saved, note, said, scale):
    rows = table(("Goodwill", "$1,248,000", "$1,100,000"))
    document = saved("a.html", page(*note, rows, f"Goodwill was {said}."))
    assert scales(document, 1) == [scale]


def test_a_blanket_note_that_most_evidence_is_against_is_dropped(saved):
    parts = ["All amounts are in thousands.", *PROSE * 2]
    for label, size in (("Goodwill", "1,248,113"), ("Inventory", "2,310,457")):
        parts += [
            table((label, f"${size}", "$1,100,250")),
            f"{label} was ${size[0]}.{size[2]} million.",
            *PROSE,
        ]
    document = saved("a.html", page(*parts, table(("Deposits", "$12,400", "$11,900"))))
    assert [scales(document, number) for number in (1, 2, 3)] == [[1], [1], [1]]


def test_shares_are_no_more_than_the_cover_says(saved):
    rows = table(
        ("Net income", "$21,232", "$20,110"),
        ("Weighted average shares outstanding", "4,861,590", "4,861,590"),
    )
    cover = "There were 4,861,590 shares outstanding."
    assert scales(saved("a.html", page(cover, *PROSE, "(In thousands)", rows)), 1) == [1000, 1]


def test_a_column_of_quantities_is_no_money(saved):
    rows = "Item,Qty,Price\nBolts,40,$1.50\nNuts,25,$0.75\nNails,90,$0.10"
    assert [cell.unit for cell in saved("a.csv", rows).tables[0].cells[:2]] == [None, "USD"]


def test_plant_and_equipment_is_not_in_points(saved):
    rows = table(("Sales", "$4,680", "$4,152"), ("Gain on PP&amp;E", "739", "612"))
    assert scales(saved("a.html", page("(In thousands)", rows)), 1) == [1000, 1000]


def test_a_note_beside_a_page_number_is_no_table(saved):
    foot = table(head=("Dollar amounts in millions except per share amounts.", "17"))
    document = saved("a.html", page(SALES, *[*PROSE, foot] * 4))
    assert (len(document.tables), scales(document, 1)) == (1, [10**6] * 2)


def test_a_count_and_a_row_that_the_note_excepts_are_whole():
    rows = [
        ["($ in millions, except stores)", "2024", "2023"],
        ["Revenue", "$4,680", "$4,152"],
        ["Employees", "12,000", "11,900"],
        ["Stores", "300", "295"],
    ]
    report = crossfoot.read("\n".join("\t".join(row) for row in rows).encode())
    programs = "divide(T1!B2, T1!B3)", "divide(T1!B2, T1!B4)", "lookup(T1!B4)"
    amounts = [crossfoot.execute(program, report).amount for program in programs]
    assert amounts == [390_000, 15_600_000, 300]
