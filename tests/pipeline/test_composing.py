"""The frame's own program, from frames written by hand and the shipped retriever."""

from fractions import Fraction as F

import pytest

from crossfoot.pipeline.composing import Composer
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.linking import Retrieved
from crossfoot.pipeline.model import load_model
from crossfoot.question import task
from crossfoot.question.glossary import load_glossary
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Move
from crossfoot.readers.inputs import to_document
from tests.pipeline.framing import ANNUAL, INTERIM, REGIONS, framed

BALANCES = [
    ["Balance sheet ($ millions)", "2024", "2023"],
    ["Cash and cash equivalents", "25", "20"],
    ["Accounts receivable, net", "50", "44"],
    ["Total current assets", "210", "180"],
    ["Total assets", "900", "700"],
    ["Short-term borrowings", "15", "10"],
    ["Total current liabilities", "140", "150"],
    ["Long-term debt", "200", "180"],
]
CASH = [
    ["Cash flows ($ millions)", "2024", "2023"],
    ["Depreciation", "12", "11"],
    ["Amortization of intangible assets", "8", "7"],
    ["Net cash provided by operating activities", "110", "95"],
    ["Purchases of property and equipment", "(20)", "(35)"],
]
STATEMENTS = [ANNUAL, BALANCES, CASH]
WHICH = (Answer.LABEL, Across.MEMBERS, Gather.WHICH)
BEYOND = task.Test.BEYOND


def composed(tables, text, *choices, glossary=None):
    document = to_document(tables, None)
    frame = framed(document, text, *choices, glossary=glossary)
    linker = Retrieved(load_model().retriever, document, frame)
    first = next(Composer(document, frame, linker).programs(), None)
    return first and executed(first.program, document, frame, first.series[0].unit)


@pytest.mark.parametrize(
    ("tables", "text", "choices", "value"),
    [
        (ANNUAL, "{revenue} in {period:2023}", (), 400),
        (ANNUAL, "{revenue}", (), 500),
        (ANNUAL, "{revenue} growth in {period:2023}", (Move.GROWTH,), F(1, 4)),
        (ANNUAL, "{net income} from {period:2022 to 2024}", (Move.CHANGE,), 42),
        (ANNUAL, "{R&D} over {base:revenue}, {period:2024}", (Join.SHARE,), F(3, 25)),
        (ANNUAL, "did {R&D} rise", (Answer.TRUTH, Move.CHANGE, BEYOND), True),
        (ANNUAL, "was {net income} {figure:$90 million}", (Answer.TRUTH, task.Test.EQUAL), True),
        (ANNUAL, "was {net income} {figure:$80 million}", (Answer.TRUTH, task.Test.EQUAL), False),
        (
            ANNUAL,
            "mean {net income}, {period:2022-2024}",
            (Across.PERIODS, Gather.AVERAGE),
            F(218, 3),
        ),
        (
            ANNUAL,
            "{net income} in the year of lowest {tested:revenue}",
            (Across.PERIODS, Gather.EXTREME, Lean.LOW),
            48,
        ),
        (INTERIM, "{revenue} in {period:Q1 2025}", (), 120),
        (INTERIM, "{revenue} in {period:Q2 2025} {period:qoq}", (Move.CHANGE,), 10),
        (INTERIM, "{revenue} in {period:H1 2025}", (Move.CHANGE,), 35),
        (REGIONS, "which {noun:region} had most {sales}", WHICH, "East"),
        (REGIONS, "which {noun:region} had {rank:second} most {sales}", WHICH, "North"),
        (REGIONS, "which {noun:region} grew {sales} most", (*WHICH, Move.GROWTH), "West"),
        (REGIONS, "which {noun:region} but {excluded:East} had most {sales}", WHICH, "North"),
        (REGIONS, "{sales} without {excluded:East}", (Move.GROWTH,), F(17, 72)),
        (
            REGIONS,
            "how many {noun:regions} had {sales} above {figure:30}",
            (Across.MEMBERS, Gather.COUNT, BEYOND),
            2,
        ),
    ],
)
def test_the_frame_gives_its_program(tables, text, choices, value):
    assert composed(tables, text, *choices).value == value


@pytest.mark.parametrize("rows", [ANNUAL, list(zip(*ANNUAL, strict=True))], ids=["across", "down"])
def test_the_years_of_a_compound_rate_are_counted_from_its_periods(rows):
    trace = composed(rows, "{revenue} from {period:2022 to 2024}", Move.COMPOUND)
    assert float(trace.value) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("new", "old", "growth"),
    [("100", "(40)", 3.5), ("(20)", "(40)", 0.5), ("(60)", "(40)", -0.5), ("(20)", "40", -1.5)],
)
def test_a_change_has_the_sign_of_its_direction(new, old, growth):
    rows = [["", "2024", "2023"], ["Revenue", "900", "800"], ["Net income (loss)", new, old]]
    assert composed(rows, "{net income} growth", Move.GROWTH).value == growth


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("{operating margin} in {period:2024}", "28%"),
        ("{gross margin} in {period:2023}", "35%"),
        ("{effective tax rate} in {period:2023}", "-6.67%"),
        ("{free cash flow} in {period:2023}", "$60 million"),
        ("{current ratio}", "1.5"),
        ("{DSO} in {period:2024}", "36.5 days"),
        ("{net debt} in {period:2024}", "$190 million"),
        ("{EBITDA} in {period:2024}", "$160 million"),
        ("{rate}, that is {term:revenue} {over:/} {mean:average} {term:total assets}", "62.5%"),
    ],
)
def test_a_formula_has_all_its_parts(text, display):
    assert composed(STATEMENTS, text).display == display


@pytest.mark.parametrize(
    ("tables", "text", "choices"),
    [
        (STATEMENTS, "{return on equity}", ()),
        (STATEMENTS, "{current ratio} in {period:2022}", ()),
        (STATEMENTS, "{current ratio} in {period:2023}", (Move.CHANGE,)),
        (STATEMENTS, "{operating margin} in {period:Q2 2024}", ()),
        (INTERIM, "{net margin} in {period:Q3 2025}", ()),
        (ANNUAL, "{revenue} to {period:2024}", (Move.COMPOUND,)),
        (REGIONS, "{sales} without {excluded:Africa}", ()),
        (REGIONS, "which {noun:region} but {excluded:Africa} had most {sales}", WHICH),
    ],
)
def test_what_is_incomplete_is_not_composed(tables, text, choices):
    assert composed(tables, text, *choices) is None


def test_an_amount_called_gross_margin_is_not_the_percentage():
    rows = [*ANNUAL[:3], ["Gross margin", "200", "140", "96"], *ANNUAL[3:]]
    assert composed(rows, "{gross margin} in {period:2024}").value == F(2, 5)


def test_a_users_formula(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text('version = 1\n[formulas.markup]\nprograms = ["divide({sales}, {net income})"]')
    assert composed(ANNUAL, "{markup} in {period:2023}", glossary=load_glossary(path)).value == 5


@pytest.mark.parametrize(("name", "value"), [("net income", -1832), ("net loss", 1832)])
def test_a_loss_printed_without_a_sign_has_one_unless_it_is_asked_for(name, value):
    rows = [ANNUAL[0][:3], ANNUAL[1][:3], ["Total expenses", "2,332", "1,400"]]
    assert composed([*rows, ["Net loss", "1,832", "1,000"]], f"{{{name}}}").value == value


SEGMENTS = [
    ["Segment", "Sales", "Staff"],
    ["North", "50", "12"],
    ["South", "30", "40"],
    ["East", "70", "25"],
]


@pytest.mark.parametrize(
    ("table", "text", "choices", "expected"),
    [
        (SEGMENTS, "{sales} of the {noun:segment} with most {tested:staff}",
         (Across.MEMBERS, Gather.EXTREME), 30),
        (SEGMENTS, "{sales} of {noun:segments} with {tested:staff} over {figure:20}",
         (Across.MEMBERS, Gather.SUM, BEYOND), 100),
        (REGIONS, "mean {North} in years with {tested:South} over {figure:25}",
         (Across.PERIODS, Gather.AVERAGE, BEYOND), 45),
        (REGIONS, "growth of {South} in the year of least {tested:North}",
         (Move.GROWTH, Across.PERIODS, Gather.EXTREME, Lean.LOW), F(9, 20)),
    ],
)  # fmt: skip
def test_a_condition_on_another_measure(table, text, choices, expected):
    assert composed(table, text, *choices).value == expected


EXPORTS = [
    ["Exports ($ thousands)", "2024", "2023"],
    ["Apples", "", ""],
    ["  Japan", "30", "20"],
    ["  Korea", "10", "15"],
    ["Pears", "", ""],
    ["  Japan", "7", "6"],
    ["  Korea", "2", "4"],
]


def test_a_section_with_no_total_is_added_up_for_its_total_and_as_a_whole():
    assert composed(EXPORTS, "total {apples} in {period:2024}").value == 40
    share = composed(
        EXPORTS, "share of {base:apples} that went to {Korea} in {period:2024}", Join.SHARE
    )
    assert share.value == F(1, 4)


def test_a_letter_tells_one_class_from_another():
    table = [
        ["Shares outstanding", "2024"],
        ["Class A", "900"],
        ["Class B", "40"],
        ["Class C", "7"],
    ]
    found = [composed(table, f"{{scope:{name}}} {{shares}}") for name in ("class a", "Class B")]
    assert [each.value for each in found] == [900, 40]


def test_a_month_with_no_year_is_that_month_of_every_year():
    months = [f"{month} {year}" for year in (2022, 2023, 2024) for month in ("March", "June")]
    table = [["", *months], ["Acres", "9", "5", "3", "7", "8", "6"]]
    assert (
        composed(table, "most {acres} in {period:June}", Across.PERIODS, Gather.EXTREME).value == 7
    )


def test_names_that_the_frame_parted_or_ran_together():
    share = composed(REGIONS, "{North} as a share of {base:total} of the {base:sales}", Join.SHARE)
    assert share.value == F(50, 159)
    assert composed(REGIONS, "{member:North and West} {sales} together", Join.SUM).value == 59


def test_an_average_that_is_printed_is_looked_up():
    table = [["", "2024"], ["Stores", "12"], ["Employees (average)", "410"], ["Vans", "31"]]
    assert composed(table, "average {employees}", Across.MEMBERS, Gather.AVERAGE).value == 410
