"""The shipped tagger, on tables with no tags."""

import pytest

from crossfoot.errors import CrossfootError
from crossfoot.facts.model import UNKNOWN
from crossfoot.facts.tagger import SHIPPED, load_tagger
from crossfoot.readers.inputs import to_document

YEARS = ["(In thousands)", "2024", "2023"]
INCOME = [
    YEARS,
    ["Net sales", "$48,217", "$41,903"],
    ["Cost of sales", "31,660", "28,114"],
    ["Gross profit", "16,557", "13,789"],
    ["Selling, general and administrative expenses", "18,389", "16,393"],
    ["Net loss", "$1,832", "$2,604"],
]
BALANCE = [
    YEARS,
    ["Cash and cash equivalents", "$5,120", "$6,342"],
    ["Inventories", "9,871", "8,004"],
    ["Total assets", "14,991", "14,346"],
    ["Accounts payable", "4,406", "3,918"],
    ["Total stockholders' equity", "10,585", "10,428"],
    ["Total liabilities and stockholders' equity", "$14,991", "$14,346"],
]
CASH = [
    YEARS,
    ["Net loss", "$(1,832)", "$(2,604)"],
    ["Changes in operating assets and liabilities:", "", ""],
    ["Inventories", "(1,867)", "212"],
    ["Accounts payable", "488", "(137)"],
    ["Net cash used in operating activities", "(3,211)", "(2,529)"],
    ["Purchases of property and equipment", "(740)", "(655)"],
    ["Net cash used in investing activities", "(740)", "(655)"],
]


@pytest.fixture(scope="module")
def facts():
    return to_document([CASH, INCOME, BALANCE], None).facts


def best(facts, concept):
    line, chance = facts.lines_for(concept)[0]
    assert chance > 0.5
    return facts.of(line.cells[0])


def test_it_knows_the_statements(facts):
    kinds = [facts.kind(number).kind for number in (1, 2, 3)]
    assert kinds == ["cash flow statement", "income statement", "balance sheet"]


def test_a_balance_is_not_its_movement(facts):
    payable = best(facts, "AccountsPayableCurrent")
    assert payable.amount == 4_406_000 and payable.meaning.balance > 0.9
    assert best(facts, "IncreaseDecreaseInAccountsPayable").amount == 488_000


def test_either_name_of_revenue_finds_it(facts):
    assert best(facts, "Revenues") is best(
        facts, "RevenueFromContractWithCustomerExcludingAssessedTax"
    )


def test_a_loss_is_negative_and_capex_positive_however_printed(facts):
    loss = best(facts, "NetIncomeLoss")
    assert [(each.item.raw, each.amount) for each in loss.printings] == [
        ("$1,832", -1_832_000),
        ("$(1,832)", -1_832_000),
    ]
    assert best(facts, "PaymentsToAcquirePropertyPlantAndEquipment").amount == 740_000


def test_total_assets_are_not_liabilities_and_equity(facts):
    assert len(best(facts, "Assets").printings) == 1


def test_it_reads_british_labels_and_years_down_the_side():
    rows = [["Year", "Turnover", "Profit before tax"], ["2023", 9120, 740], ["2024", 9870, 815]]
    assert best(to_document(rows, None).facts, "Revenues").line.label == "Turnover"


def test_it_is_silent_on_a_table_that_is_no_statement():
    rows = [["Team", "Played", "Won", "Points"], ["Ajax", 34, 25, 80], ["Twente", 34, 19, 64]]
    facts = to_document(rows, None).facts
    assert facts.kind(1).kind == "none"
    assert {facts.meaning(line) is UNKNOWN for line in facts.lines} == {True}


def test_it_finds_headcount_and_guidance_in_prose():
    document = to_document(
        None,
        [
            "As of December 31, 2024, we had approximately 12,400 full-time employees.",
            "We expect capital expenditures to be approximately $450 million in 2025.",
            "Capital expenditures were $410 million in 2024.",
        ],
    )
    staff, ahead, past = (document.facts.meaning(s.figures[0], s) for s in document.sentences)
    assert staff.concept == "dei:EntityNumberOfEmployees"
    assert ahead.forecast > 0.5 > past.forecast


def test_a_concept_has_the_names_that_filers_print(facts):
    assert {"cost of revenue", "cost of sales"} <= set(facts.concepts.names("CostOfRevenue"))


@pytest.mark.parametrize("length", [0, 100_000])
def test_a_damaged_tagger_is_named(tmp_path, length):
    (tmp_path / "tagger.npz").write_bytes(SHIPPED.read_bytes()[:length])
    with pytest.raises(CrossfootError, match="damaged"):
        load_tagger(tmp_path / "tagger.npz")
