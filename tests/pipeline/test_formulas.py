from fractions import Fraction as F

import pytest

from crossfoot.grammar.printer import to_text
from crossfoot.grammar.syntax import CellRef, TextRef
from crossfoot.pipeline.formulas import by_formula
from crossfoot.question.analysis import analyse
from crossfoot.question.glossary import load_glossary
from crossfoot.question.request import formula_request
from crossfoot.readers import read
from crossfoot.readers.inputs import to_document

INCOME = [
    ["", "2024", "2023", "2022"],
    ["Net sales", "500", "400", "320"],
    ["Cost of sales", "(300)", "(260)", "(224)"],
    ["Income from operations", "125", "80", "72"],
    ["Income before income taxes", "120", "75", "64"],
    ["Provision for income taxes", "30", "(5)", "16"],
    ["Net income", "90", "80", "48"],
]
BALANCES = [
    ["", "2024", "2023"],
    ["Accounts receivable, net", "50", "44"],
    ["Total current assets", "210", "180"],
    ["Total current liabilities", "140", "150"],
]
CASH = [
    ["", "2024", "2023"],
    ["Net cash provided by operating activities", "110", "95"],
    ["Purchases of property and equipment", "(20)", "(35)"],
]
INTERIM = [
    ["", *(f"{n} months ended June 30, {y}" for n in ("Three", "Six") for y in (2025, 2024))],
    ["Revenue", "130", "110", "250", "215"],
    ["Net income", "26", "11", "40", "43"],
]
ANNUAL = [INCOME, BALANCES, CASH]


def worked(tables, question, places=None, text=None, glossary=None):
    document = to_document(tables, text)
    found = by_formula(
        analyse(question, glossary), document, lambda asked: (places or {}).get(asked, [])
    )
    return found, found and found.run(document)


@pytest.mark.parametrize(
    ("tables", "question", "value"),
    [
        (ANNUAL, "What was the operating margin in 2023?", F(1, 5)),
        (ANNUAL, "Acme's op margin", F(1, 4)),
        (ANNUAL, "gross margin as a percentage of sales, FY24", F(2, 5)),
        (ANNUAL, "FCF 2024", 90),
        (ANNUAL, "free cash flow growth", F(1, 2)),
        (ANNUAL, "change in working capital", 40),
        (ANNUAL, "operating margin yoy", F(1, 20)),
        (ANNUAL, "How did operating margin change from 2022 to 2024?", F(1, 40)),
        (ANNUAL, "percentage change in operating margin in 2024", F(1, 4)),
        (ANNUAL, "average operating margin, 2022-2024", F(9, 40)),
        (ANNUAL, "Did operating margin improve from 2022 to 2023?", False),
        (ANNUAL, "Was operating margin higher in 2022 than in 2023?", True),
        (ANNUAL, "Was operating margin lower in 2024 than in 2023?", False),
        (ANNUAL, "Which year had the lowest operating margin?", "2023"),
        (ANNUAL, "effective tax rate in 2023", F(-1, 15)),
        (ANNUAL, "DSO in 2024", F(73, 2)),
        (INTERIM, "net margin Q2 2025", F(1, 5)),
        (INTERIM, "net margin H1 2024", F(1, 5)),
        (INTERIM, "net margin ytd", F(4, 25)),
        (INTERIM, "Q2 net margin vs last year", F(1, 10)),
        ([list(row) for row in zip(*INCOME, strict=True)], "net margin 2023", F(1, 5)),
    ],
)
def test_a_formula_is_worked_out(tables, question, value):
    found, trace = worked(tables, question)
    assert trace.value == value
    assert found.confidence > 0.9


def test_the_program_and_the_note_show_the_formula():
    found, _ = worked(ANNUAL, "free cash flow in 2023")
    assert to_text(found.program) == "abs(T3!C3), subtract(T3!C2, #0)"
    assert found.note == (
        "Free cash flow is not printed, so it was computed as abs(capital expenditures), "
        "subtract(operating cash flow, #0), for 2023."
    )


def test_a_multiple_is_not_shown_as_a_percentage():
    assert worked(ANNUAL, "current ratio")[1].display == "1.5"
    assert worked(ANNUAL, "operating margin")[1].display == "25%"


@pytest.mark.parametrize(
    ("tables", "question"),
    [
        (ANNUAL, "net sales in 2024"),
        (ANNUAL, "What share of free cash flow went to dividends?"),
        (ANNUAL, "operating margin if sales were $600"),
        (ANNUAL, "operating margin less net margin"),
        (ANNUAL, "operating margin in Europe"),
        (ANNUAL, "adjusted operating margin"),
        (ANNUAL, "operating margin in 2023 and 2024"),
        (ANNUAL, "operating margin in Q2 2024"),
        (ANNUAL, "current ratio in 2022"),
        (ANNUAL, "change in current ratio in 2023"),
        (ANNUAL, "return on equity"),
        (INTERIM, "net margin Q3 2025"),
        (INTERIM, "net margin qoq"),
        ([INTERIM, [["", "June 30, 2025"], ["Receivables", "50"], ["Cash", "4"]]], "DSO"),
        ([*INCOME, ["Operating margin", "25.0%", "20.0%", "22.5%"]], "op margin 2024"),
        ([*INCOME, ["Gross margin", "200", "140", "96"]], "gross margin 2024"),
    ],
)
def test_other_questions_are_left_to_the_models(tables, question):
    assert worked(tables, question)[0] is None


def test_a_figure_that_the_text_gives_is_not_recomputed():
    text = "Our effective tax rate was 24.6% in 2024."
    assert worked(INCOME, "effective tax rate in 2024", text=text)[0] is None
    assert worked(INCOME, "effective tax rate in 2022", text=text)[1].value == F(1, 4)


def test_an_amount_called_gross_margin_is_not_the_percentage():
    table = [*INCOME, ["Gross margin", "200", "140", "96"]]
    assert worked(table, "gross margin % in 2024")[1].value == F(2, 5)


def test_segments():
    table = """<table><tr><th rowspan=2><th>Revenue<th>Operating income
        <tr><th>2024<th>2024<tr><td>East<td>200<td>30<tr><td>West<td>300<td>95
        <tr><td>Total<td>500<td>125</table>"""
    assert worked(table, "East operating margin")[1].value == F(3, 20)
    assert worked(table, "operating margin")[1].value == F(1, 4)


def test_the_look_up_settles_which_of_two_lines_is_meant():
    tables = [[INCOME[0], INCOME[1]], [INCOME[0], ["Net sales", "450", "380", "300"]]]
    tables.append([INCOME[0], INCOME[-1]])
    assert worked(tables, "net margin in 2024")[0].confidence < 0.5
    found, trace = worked(
        tables, "net margin in 2024", {"revenue, 2024": [(CellRef(2, 1, 1), 0.9)]}
    )
    assert (trace.value, found.confidence > 0.9) == (F(1, 5), True)


def test_terms_from_sentences():
    text = [
        "Capital expenditures were $20 million in 2024 and $35 million in 2023.",
        "Cash provided by operating activities was $1.1 billion in 2024.",
    ]
    places = {
        "capital expenditures, 2024": [(TextRef(1, 2), 0.8)],
        "operating cash flow, 2024": [(TextRef(2, 1), 0.9)],
    }
    _, trace = worked(None, "free cash flow in 2024", places, text)
    assert trace.value * trace.scale == 1_080_000_000


def test_a_wrong_look_up_is_not_taken_for_a_term():
    table = [INCOME[0], ["Deferred revenue", "5", "4", "3"], INCOME[-1]]
    assert worked(table, "net margin", {"revenue": [(CellRef(1, 1, 1), 0.99)]})[0] is None


def test_a_users_formula(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text('version = 1\n[formulas.markup]\nprograms = ["divide({sales}, {EBIT})"]')
    assert worked(INCOME, "markup in 2023", glossary=load_glossary(path))[1].value == 5


@pytest.mark.parametrize(
    ("file", "question", "value"),
    [
        ("apple_10q_2025q2_financial_report.xlsx", "Apple's op margin H1 FY24", F(68273, 210328)),
        ("oracle_10q_income_excerpt.html", "effective tax rate", F(240, 3169)),
        ("tesla_income_yahoo_style.csv", "TSLA's effective tax rate 2023", F(-5001, 9973)),
    ],
)
def test_real_reports(shared, file, question, value):
    document = read(shared / "reports" / file)
    found = by_formula(analyse(question), document, lambda _: [])
    assert (found.run(document).value, found.confidence > 0.75) == (value, True)


def test_only_the_whole_of_sales_is_a_margins_usual_base():
    whole = formula_request(analyse("gross margin on total revenues in 2024"))
    part = formula_request(analyse("gross margin as a percentage of product sales in 2024"))
    assert whole.qualifiers == ()
    assert "product" in part.qualifiers
