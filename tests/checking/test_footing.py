import json
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import crossfoot
from crossfoot.readers.inputs import to_document

BALANCE_SHEET = """
# Balance sheet

(In $ millions) | 2024 | 2023
Cash | 1,204 | 987
Receivables | 2,317 | 2,050
Inventory | 3,846 | 3,511
Total current assets | 7,367 | 6,548
Property | 9,120 | 8,774
Total assets | 16,487 | 15,322
Payables | 4,431 | 4,102
Debt | 5,500 | 5,250
Total liabilities | 9,931 | 9,352
Share capital | 1,150 | 1,150
Retained earnings | 5,406 | 4,820
Total equity | 6,556 | 5,970
Total liabilities and equity | 16,487 | 15,322
"""
INVENTORY = """
# Inventory

(In $ millions) | 2024 | 2023
Raw materials | 1,433 | 1,302
Finished goods | 2,413 | 2,209
Inventory | 3,846 | 3,511
"""
SEGMENTS = """
2024 | North | South | West | Total
Goods | 1,204 | 2,317 | 846 | 4,367
Services | 433 | 815 | 129 | 1,377
Fees | 57 | 91 | 264 | 412
Total | 1,694 | 3,223 | 1,239 | 6,156
"""
INCOME = """
(In $ thousands) | 2024 | 2023
Revenue | 48,215 | 41,907
Cost of sales | 27,431 | 24,118
Gross profit | 20,784 | 17,789
Selling | 6,212 | 5,874
Research | 3,947 | 3,305
Operating income | 10,625 | 8,610
Interest income | 215 | 143
Interest expense | 631 | 598
Income before taxes | 10,209 | 8,155
"""


def test_a_report_that_foots_says_how_much_was_checked(checked):
    review = checked(BALANCE_SHEET + INVENTORY)
    assert not review.findings
    kinds = review.coverage.relations
    assert (kinds["total"], kinds["balance"], kinds["tie"]) == (12, 2, 2)
    assert review.coverage.figures_checked == review.coverage.figures == 32


def test_a_raised_part_fails_its_total_and_is_named_by_its_note(checked):
    (finding,) = checked(BALANCE_SHEET + INVENTORY, "3,846", "3,946").findings
    assert (finding.kind, finding.printed, finding.expected) == ("total", 7367, 7467)
    assert finding.difference == -100
    assert finding.program == "sum(1204, 2317, 3946)"
    assert (finding.places[0].item.raw, finding.correction) == ("3,946", 3846)
    assert len(finding.workings) == 2


def test_no_culprit_is_named_where_nothing_singles_one_out(checked):
    (finding,) = checked(BALANCE_SHEET, "3,846", "3,946").findings
    assert finding.correction is None and "meant" not in finding.message
    assert {"1,204", "2,317", "3,946", "7,367"} == {place.item.raw for place in finding.places}


@pytest.mark.parametrize(
    ("right", "wrong", "slip"),
    [
        ("2,317", "2,137", "swapped digits"),
        ("2,050", "(2,050)", "a flipped sign"),
        ("8,774", "87,740", "a slipped scale"),
        ("7,367", "7,637", "swapped digits"),
        ("15,322", "15,232", "swapped digits"),
    ],
)
def test_one_slip_is_one_finding_and_is_named(checked, right, wrong, slip):
    (finding,) = checked(BALANCE_SHEET, right, wrong).findings
    assert (finding.places[0].item.raw, finding.slip) == (wrong, slip)
    assert finding.correction == int(right.replace(",", ""))
    assert slip in finding.message


def test_a_balance_sheet_whose_sides_both_foot_may_not_balance(checked):
    changes = ("5,406", "5,481", "6,556", "6,631", "equity | 16,487", "equity | 16,562")
    (finding,) = checked(BALANCE_SHEET, *changes).findings
    assert (finding.kind, abs(finding.difference)) == ("balance", 75)


def test_a_cell_that_fails_down_and_across_is_the_culprit(checked):
    (finding,) = checked(SEGMENTS, "815", "838").findings
    assert (finding.places[0].item.raw, finding.correction) == ("838", 815)
    assert len(finding.workings) == 2


def test_two_slips_are_two_findings(checked):
    findings = checked(SEGMENTS, "815", "838", "846", "486").findings
    assert [finding.places[0].item.raw for finding in findings] == ["486", "838"]


@pytest.mark.parametrize("right", ["48,215", "3,947", "10,625", "631", "24,118", "8,155"])
def test_results_that_are_not_called_totals_are_footed_whichever_column_is_wrong(checked, right):
    wrong = f"{int(right.replace(',', '')) + 37:,}"
    (finding,) = checked(INCOME, right, wrong).findings
    assert wrong in [place.item.raw for place in finding.places]


def test_a_lone_column_is_footed_by_its_label(checked):
    table = "Cost | 2024\nRent | 412\nWages | 938\nPower | 77\nTotal | 1,427"
    assert not checked(table).findings
    (finding,) = checked(table, "1,427", "1,512").findings
    assert (finding.printed, finding.expected) == (1512, 1427)


@pytest.mark.parametrize(
    ("table", "right", "wrong"),
    [
        ("Item | 2024\nA | 100\nB | 200\nC | 300\nTotal | 600", "600", "700"),
        ("Item | 2024\nA | 100\nB | 200\nC | 350\nTotal | 650", "650", "6,500"),
        ("Item | 2024\nA | 100\nB | 200\nC | 350\nTotal | 650", "650", "975"),
        ("Item | 2024\nRevenue | 48,215\nCosts | 27,431\nGross profit | 20,784", "784", "984"),
        (
            "| 2024 | 2023\nSales | 1,000 | 900\nCosts | 600 | 550\nGross profit | 400 | 350",
            "400",
            "450",
        ),
        (
            """Debt | 2024 | 2023
            Opening balance | 1,200 | 1,000
            Borrowed | 300 | 350
            Repaid | 100 | 150
            Closing balance | 1,400 | 1,200""",
            "1,400",
            "1,450",
        ),
        (
            """| 2024 | 2023
            Revenue | 1,000 | 900
            Gross profit | 400 | 351
            Gross margin | 40.0% | 39.0%""",
            "40.0%",
            "45.0%",
        ),
    ],
)
def test_small_tables_of_round_figures_are_checked_by_their_labels(checked, table, right, wrong):
    review = checked(table)
    assert review.checked and not review.findings
    (finding,) = checked(table, right, wrong).findings
    assert wrong in finding.figure.item.raw


def test_a_year_opens_as_the_last_one_closed(checked):
    (finding,) = checked("""
    Debt | 2024 | 2023
    Opening balance | 1,260 | 1,017
    Borrowed | 312 | 354
    Repaid | (100) | (158)
    Closing balance | 1,472 | 1,213
    """).findings
    assert (finding.kind, {finding.printed, finding.expected}) == ("tie", {1260, 1213})


def test_an_opening_balance_and_its_movements_give_the_closing_one(checked):
    table = """
    Provision | 2024
    Opening balance | 4,120
    Charged | 655
    Used | (318)
    Closing balance | 4,457
    """
    assert checked(table).coverage.relations["roll_forward"] == 1
    (finding,) = checked(table, "4,457", "4,512").findings
    assert (finding.kind, finding.expected) == ("roll_forward", 4457)


@pytest.mark.parametrize(("total", "found"), [("10.1", 0), ("10.2", 0), ("9.8", 0), ("10.3", 1)])
def test_rounding_is_no_finding(checked, total, found):
    table = f"Cost | 2024\nRent | 3.3\nWages | 4.4\nPower | 2.3\nTotal | {total}"
    assert len(checked(table).findings) == found


def test_amounts_that_all_end_in_thousands_were_rounded_to_them(checked):
    table = "Cost | 2024\nRent | 412,000\nWages | 938,000\nTotal | 1,351,000"
    assert not checked(table).findings
    assert checked(table, "1,351", "1,355").findings


@pytest.mark.parametrize(
    "table",
    [
        """Options | Number | Average price | Years left
        Granted | 14,363 | $15.81 | 6.1
        Exercised | 1,831 | $9.20 | 2.4
        Total | 16,194 | $15.06 | 5.7""",
        """Options | Number | Average price
        Opening balance | 14,363 | $1.09
        Granted | 1,831 | $0.82
        Closing balance | 16,194 | $1.01""",
        """Costs | 2024 | 2023 | Variance
        Gross profit | 300 | 4,660 | (4,360)
        Expenses | 12,317 | 15,227 | 2,910
        Operating loss | (12,017) | (10,567) | (1,450)""",
        """Month | Shares bought | May yet be bought
        April | 1,204 | 278,498
        May | 2,317 | 209,682
        Total | 3,521 | 209,682""",
        """Due | 2025 | 2026 | Later | Total
        Notes | 1,204 | 2,317 | 846 | 4,367
        Leases | 433 | 815 | 129 | 1,377
        Rates | 57 | 91 | 264 | 412
        Uncertain tax | - | - | - | 139
        Total | 1,694 | 3,223 | 1,239 | 6,295""",
        """Selected data | 2024 | 2023
        Cash | 1,204 | 987
        Working capital | 2,936 | 2,446
        Total assets | 16,487 | 15,322""",
    ],
)
def test_what_is_not_meant_to_add_up_is_no_finding(checked, table):
    assert not checked(table).findings


def test_a_subtotal_that_only_one_column_prints_is_its_parts_in_the_others(checked):
    review = checked("""
    Equity | Retained | Reserves | Total
    Balance at January 1, 2024 | 5,406 | 1,312 | 6,718
    Net income | 1,947 | - | 1,947
    Translation | - | 263 | 263
    Total comprehensive income | | | 2,210
    Dividends | (512) | - | (512)
    Balance at December 31, 2024 | 6,841 | 1,575 | 8,416
    """)
    assert not review.findings and review.coverage.relations["roll_forward"] == 3


def test_a_total_column_that_is_blank_in_some_rows_is_their_sum(checked):
    review = checked("""
    Equity | Total | Capital | Retained | Reserves
    Opening balance | 62,146 | 73,812 | (214) | (11,452)
    Shares issued | | 5,003 | |
    Net income | 57,552 | | 57,552 |
    Dividends | | | (52,999) |
    Translation | 2,492 | | | 2,492
    Closing balance | 74,194 | 78,815 | 4,339 | (8,960)
    """)
    assert not review.findings and review.coverage.relations["roll_forward"] == 4


def test_a_long_ledger_is_footed_with_a_range():
    amounts = [(37 * n * n) % 9_973 + 11 for n in range(1_200)]
    rows = [["Entry", "Amount"], *([f"Entry {n}", a] for n, a in enumerate(amounts))]
    right = crossfoot.check(to_document([*rows, ["Total", sum(amounts)]], None))
    assert (right.checked, right.findings) == (1, ())
    (finding,) = crossfoot.check(
        to_document([*rows, ["Total", sum(amounts) + 5_011]], None)
    ).findings
    assert (finding.program, finding.difference) == ("sum(T1!B2:B1201)", 5_011)


@pytest.mark.parametrize("slip", [0, 90_000])
def test_records_too_long_for_cells_are_footed_to_their_last_row(slip):
    amounts = [(37 * n * n) % 9_973 + 11 for n in range(6_000)]
    lines = ["Customer,Amount", *(f"Shop {n % 50},{amount}" for n, amount in enumerate(amounts))]
    review = crossfoot.check(
        crossfoot.read("\n".join([*lines, f"Total,{sum(amounts) + slip}"]).encode())
    )
    assert review.checked == 1
    assert [finding.to_dict()["difference"] for finding in review.findings] == [slip] * bool(slip)


def test_what_could_not_be_checked_is_listed(checked):
    review = checked(INVENTORY + "\n# Staff\n\nSite | Staff\nLeeds | 412\nYork | 97\n")
    assert [table.title for table in review.coverage.unchecked_tables] == ["Staff"]


def test_a_file_with_nothing_to_check_says_so(checked):
    review = checked("The meeting is at noon. Bring 3 copies.")
    assert review.checked == 0 and str(review).startswith("Nothing to check")


def test_a_finding_as_json_has_a_program_that_runs(checked):
    review = checked(INCOME, "6,212", "6,122")
    (record,) = json.loads(json.dumps(review.to_dict()))["findings"]
    assert (
        crossfoot.execute(record["reference_program"], review.document).value == record["expected"]
    )
    assert (record["printed"], record["expected"], record["scale"]) == (10625, 10715, 1000)
    assert record["places"][0]["raw"] == "6,122"


def test_files_that_are_read_together_are_each_checked_alone(tmp_path):
    table = "Cost,2024,2023\nRent,{},3877\nWages,9385,8641\nTotal,{},12518\n"
    paths = [tmp_path / name for name in ("a.csv", "b.csv", "c.csv")]
    for path, figures in zip(paths, [(4120, 13505), (4210, 13595), (4120, 13055)], strict=True):
        path.write_text(table.format(*figures))
    review = crossfoot.check(crossfoot.read(paths))
    (finding,) = review.to_dict()["findings"]
    assert (review.checked, finding["reference"], finding["places"][0]["file"]) == (
        6,
        "T3!B4",
        "c.csv",
    )


def test_check_takes_a_document():
    with pytest.raises(crossfoot.CrossfootError, match=r"crossfoot\.read"):
        crossfoot.check("report.html")


@given(st.randoms(use_true_random=True), st.integers(2, 9), st.integers(2, 5), st.integers(0, 2))
def test_rounded_tables_that_foot_pass_and_a_spoiled_cell_is_found(draw, height, width, decimals):
    exact = [
        [Fraction(draw.randint(10**6, 10**8), 1000) for _ in range(width)] for _ in range(height)
    ]
    exact = [[*row, sum(row)] for row in exact]
    exact.append([sum(column) for column in zip(*exact, strict=True)])

    def findings():
        labels = [*(f"Product {chr(65 + n)}" for n in range(height)), "Total"]
        rows = [["", *(f"Region {chr(65 + n)}" for n in range(width)), "Total"]]
        for label, row in zip(labels, exact, strict=True):
            rows.append([label, *(f"{float(value):,.{decimals}f}" for value in row)])
        return crossfoot.check(to_document(rows, None)).findings

    assert findings() == ()
    row, column = draw.randint(0, height), draw.randint(0, width)
    shift = draw.choice([1, -1]) * draw.randint(20, 900)
    assume(exact[row][column] + shift > 0)
    exact[row][column] += shift
    (finding,) = findings()
    assert finding.places[0].item.spot[1:] == (row + 1, column + 1)
