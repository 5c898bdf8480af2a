from dataclasses import replace
from fractions import Fraction

import pytest

import crossfoot
from crossfoot.document.figures import find_figures
from crossfoot.document.model import Document
from crossfoot.executor import errors
from crossfoot.executor.scales import align_scales
from crossfoot.executor.solving import solve
from crossfoot.executor.spreadsheet import formula
from crossfoot.executor.symbolic import equivalent, symbolic_form
from crossfoot.grammar.errors import OperandCountError, ProgramLengthError, WrongKindError
from crossfoot.grammar.parser import parse, parse_operand
from crossfoot.grammar.printer import to_text
from tests.executor.report import REPORT, ran

LEDGER = """Id,Date,City,Price,Amount
A1,15/01/2024,Leeds,10,30
A2,02/04/2024,York,20,40
A3,20/05/2024,leeds,10,50
A4,30/06/2024,,7,6
A5,01/07/2024,Hull,n/a,12
A6,04/07/2024,Hull,3,
"""
STATEMENTS = """# Income

| In millions | 2024 | 2023 | 2022 |
|---|---|---|---|
| Revenue | $900 | $800 | $500 |
| Net income | 90 | 70 | 20 |

# Cash flows

| In millions | Fiscal 2022 | Fiscal 2023 | Fiscal 2024 |
|---|---|---|---|
| Capital expenditures | $(10) | $(45) | $(30) |
| Dividends | (5) | (7) | (9) |

# Segments

| In millions | Sales | Profit |
|---|---|---|
| Tools | $500 | $10 |
| Toys | 300 | 60 |
| Tiles | 100 | 20 |
| Total | $900 | $90 |

# Staff

| Segment | Employees |
|---|---|
| Toys | 71 |
| Tiles | 12 |
| Tools | 35 |
"""


@pytest.fixture
def read(tmp_path):
    def document(text, name):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return crossfoot.read(tmp_path / name)

    return document


@pytest.mark.parametrize(
    ("text", "display"),
    [
        ("set(T1!B2, T1!C2)", "2024: $946 million; 2023: $811 million"),
        ("set(T1!B2:B3)", "Products: $946 million; Services: $400 million"),
        ("set(T1!B2, T1!B10)", "Products: $946 million; Tax rate: 21.4%"),
        ("divide(T1!5:5, T1!2:2), average(#0)", "63.4%"),
        ("subtract(T1!B2:C2, T1!C2:D2)", "2024: $135 million; 2023: $211 million"),
        ("set(T1!C2, T1!B2), subtract(T1!B4:C4, #0)", "2024: $400 million; 2023: $250 million"),
        ("abs(T1!7:7), median(#0)", "$42 million"),
        ("largest(T1!2:2, 2)", "$811 million"),
        ("argsmallest(T1!13:13, 2)", "2022"),
        ('drop(T1!B2:B4, "total"), sum(#0)', "$1,346 million"),
        ('keep(T1!B2:B6, "Cost"), sum(#0)', "$630 million"),
        ('keep(T1!B2:B6, "Cost > Services"), sum(#0)', "$120 million"),
        ("drop(T1!2:2, T1!C2), labels(#0)", "2024, 2022"),
        ("abs(T1!B7), abs(T1!C7), set(#0, #1), drop(#2, #0)", "2023: $42 million"),
        ('drop(T1!6:6, "n/a"), sum(#0)', "$120 million"),
        ("above(T1!10:10, 20%), count(#0)", "2"),
        ("above(T1!11:11, 2%), count(#0)", "2"),
        ("above(T1!4:4, S1.1)", "none"),
        ("distinct(T1!12:12)", "Hale & Co; Roe LLP"),
        ("count_by(T1!12:12), argmax(#0)", "Hale & Co"),
        ("keep(T1!12:12, T1!B12), where(T1!2:2, #0), sum(#1)", "$1,757 million"),
        ("set(S1.1), sum(#0, T1!B4)", "$3,246 million"),
    ],
)
def test_a_program_gives(text, display):
    assert ran(text).display == display
    assert parse(to_text(parse(text))) == parse(text)


@pytest.mark.parametrize(
    ("text", "error", "says"),
    [
        ("add(T2!B2, T2!B3)", errors.MixedUnitsError, "USD and EUR"),
        ("greater(T2!B2, T2!B3)", errors.MixedUnitsError, "USD and EUR"),
        ("abs(T2!B3), max(T2!B2, #0)", errors.MixedUnitsError, "USD and EUR"),
        ("sum(T2!B:B)", errors.MixedUnitsError, "USD and EUR"),
        ("subtract(T2!2:2, T2!3:3)", errors.MixedUnitsError, "USD and EUR"),
        ("top(T1!B9:B10, 1)", errors.MixedUnitsError, "shares and percent"),
        ("sum(T1!6:6)", errors.MissingFigureError, "T1!C6 has no figure"),
        ("set(T1!B6, T1!C6), max(#0)", errors.MissingFigureError, "T1!C6"),
        ("multiply(T1!6:6, 2), above(#0, 1)", errors.MissingFigureError, "T1!C6"),
        ("set(T1!6:6)", errors.MissingFigureError, "T1!C6"),
        ("max(T1!12:12)", WrongKindError, "Hale"),
        ('drop(T1!B2:B3, "Servces")', errors.UnmatchedError, "Did you mean 'Services'"),
        ("add(T1!2:2, T1!B3:C3)", errors.UnmatchedError, "3 and 2"),
        ("above(T1!2:2, 9999), sum(#0)", errors.EmptySetError, "no figure"),
        ("largest(T1!2:2, 4)", errors.RankError, "has 3"),
        ("top(T1!2:2, 0)", errors.RankError, "no rank"),
        ("top(T1!2:2, 1.5)", errors.RankError, "no rank"),
        ("divide(T1!2:2, T1!7:7)", errors.DivisionByZeroError, "'2022'"),
        ('during(T1!2:2, "soon")', errors.UndatedError, "no clear period"),
        ("sum(T1!Z:Z)", errors.UnknownReferenceError, "no data cell"),
        ("greater(T1!2:2, 1)", WrongKindError, "is a set"),
        ("top(T1!B2, 1)", WrongKindError, "cannot take"),
        ('add(1, "x")', WrongKindError, "cannot take"),
        ("sum(T1!B2)", OperandCountError, "2 or more"),
    ],
)
def test_a_program_fails(text, error, says):
    with pytest.raises(error, match=says):
        ran(text)


def test_an_exchange_rate_may_be_worked_out():
    assert ran("divide(T2!B2, T2!B3)").value == Fraction(52, 7)


def test_sets_that_double_are_refused(monkeypatch):
    for module in ("sets", "interpreter"):
        monkeypatch.setattr(f"crossfoot.executor.{module}.MAX_MEMBERS", 100)
    with pytest.raises(ProgramLengthError):
        ran("set(1, 2), " + ", ".join(f"set(#{n}, #{n})" for n in range(40)), None)


@pytest.mark.parametrize("text", ["table_sum(Cost > Services)", "sum(T1!6:6)", "top(T1!6:6, 1)"])
def test_an_unreadable_cell_stops_a_step(text):
    table = REPORT.tables[0]
    cells = tuple(replace(c, unreadable="it is torn") if c.missing else c for c in table.cells)
    with pytest.raises(errors.MissingFigureError, match="T1!C6 has no figure: it is torn"):
        ran(text, Document((replace(table, cells=cells),)))


def test_a_row_operation_says_what_it_passed_over():
    trace = ran("table_sum(Cost > Services)")
    assert (trace.value, trace.notes) == (120, ("Step #0: T1!C6 says 'n/a', and is left out.",))


def test_a_list_is_in_one_scale():
    found = crossfoot.execute("set(T1!B2, T2!B2)", REPORT).to_dict()
    assert (found["value"], found["scale"], found["unit"]) == ([946_000, 52_000], 1000, "USD")
    assert (found["labels"], found["amount"]) == (["Products", "Notes"], None)
    stores = ran("set(T1!B2, T1!B13)")
    assert (stores.value, stores.scale) == ((946_000_000, 8), 1)


@pytest.mark.parametrize(
    ("text", "value", "note"),
    [
        ('keep(T1!C:C, "LEEDS"), where(T1!E:E, #0), sum(#1)', 80, ""),
        ('drop(T1!C:C, "Leeds", "Hull"), where(T1!E:E, #0), sum(#1)', 46, ""),
        ('during(T1!B:B, "2024-Q2"), where(T1!E:E, #0), sum(#1)', 96, ""),
        ('since(T1!B:B, "July"), count(#0)', 2, ""),
        ("sum(T1!E:E)", 138, "1 blank cell is left out (T1!E7)"),
        ("top(T1!E:E, 2), where(T1!A:A, #0)", ("A3", "A2"), "blank"),
        ("sum_by(T1!E:E, T1!C:C), argmax(#0)", "Leeds", "blank"),
        ('keep(T1!C:C, "Paris"), count(#0)', 0, 'No member matches "Paris"'),
    ],
)
def test_a_ledger(read, text, value, note):
    trace = ran(text, read(LEDGER, "sales.csv"))
    assert trace.value == value
    assert note in " ".join(trace.notes) and bool(note) == bool(trace.notes)


def test_the_first_column_can_be_filtered_when_its_labels_repeat(read):
    rows = "".join(f"{city},2024-03-1{n},{n}\n" for n, city in enumerate(["Leeds", "York"] * 3, 1))
    ledger = read(f"City,Date,Amount\n{rows}", "a.csv")
    assert ran('keep(T1!A:A, "Leeds"), where(T1!C:C, #0), sum(#1)', ledger).value == 9
    assert ran("sum_by(T1!C:C, T1!A:A)", ledger).display == "Leeds: 9; York: 12"


def test_dates_that_could_be_either_way_round_are_not_filtered_by_month(read):
    ledger = read("Id,Date,Amount\nA,03/04/2024,5\nB,07/02/2024,9\nC,01/11/2024,4\n", "a.csv")
    assert ran("during(T1!B:B, 2024), count(#0)", ledger).value == 3
    with pytest.raises(errors.UndatedError):
        ran('during(T1!B:B, "2024-03")', ledger)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("abs(T2!2:2), top(#0, 1), where(T1!3:3, #1), sum(#2)", 70),
        ("abs(T2!B2), abs(T2!D2), set(#0, #1), top(#2, 1), where(T1!3:3, #3), sum(#4)", 90),
        ("top(T3!C:C, 1), where(T4!B:B, #0), sum(#1)", 71),
        ("add(T1!3:3, T2!2:2)", (60, 25, 10)),
        ("until(T1!2:2, 2023)", (800, 500)),
        ("during(T2!2:2, T1!B2)", (-30,)),
        ("sum(T3!B:B)", 900),
        ("argmax(T3!B:B)", "Tools"),
    ],
)
def test_statements(read, text, value):
    assert ran(text, read(STATEMENTS, "report.md")).value == value


def test_a_member_with_no_counterpart_is_an_error(read):
    with pytest.raises(errors.UnmatchedError):
        ran("where(T1!B3:C3, T2!2:2), sum(#0)", read(STATEMENTS, "report.md"))


@pytest.mark.parametrize(
    ("figure", "claim", "holds"),
    [
        ("T1!B4", "$1.3 billion", True),
        ("T1!B4", "$1.35 billion", True),
        ("T1!B4", "$1.30 billion", False),
        ("T1!B4", "$1.4 billion", False),
        ("T1!B4", "$1,346 million", True),
        ("T1!B4", "$1,346 billion", False),
        ("T1!B4", "$1,346,000,000", True),
        ("T1!B4", "1,346", True),
        ("T1!B8", "$3.15", True),
        ("T1!B8", "$3.2", True),
        ("T1!B8", "$3.20", False),
        ("T1!C8", "$2.10", False),
        ("T1!B10", "21%", True),
        ("T1!B10", "21.0%", False),
        ("T1!B11", "2.9%", True),
        ("T1!B11", "3%", True),
        ("S1.1", "$1,900 million", True),
        ("S1.1", "$1,800 million", False),
    ],
)
def test_a_claim_is_judged_at_its_own_precision(figure, claim, holds):
    given = find_figures(f"Was it {claim}?")
    program = parse(f"equal({figure}, {float(given[0].value):f})".replace(".000000", ""))
    assert ran(to_text(program), given=given).value is holds
    # Once aligned, the program needs no question to mean the same.
    assert ran(to_text(align_scales(program, REPORT, given=given)), strict=True).value is holds


def test_a_figure_of_unknown_scale_settles_no_claim_in_millions():
    with pytest.raises(errors.ImpreciseError):
        ran("equal(T1!B13, 8)", given=find_figures("8 million"))


def test_a_rounded_figure_does_not_refute_an_exact_claim():
    with pytest.raises(errors.ImpreciseError):
        ran("equal(S1.1, 1912)", given=find_figures("$1,912 million"))


@pytest.mark.parametrize(
    "text", ["above(T1!4:4, 1.1), count(#0)", "keep(T1!4:4, 1.346), count(#0)"]
)
def test_a_threshold_has_the_scale_of_its_question(text):
    given = find_figures("$1.1 billion or $1.346 billion")
    assert ran(text, given=given).value == 1
    assert ran(to_text(align_scales(parse(text), REPORT, given=given))).value == 1


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("set(T1!2:2)", "={946,811,600}"),
        ("largest(T1!2:2, 2)", "=LARGE({946,811,600},2)"),
        ("divide(T1!B5:C5, T1!B2:C2), median(#0)", "=MEDIAN(510/946,470/811)"),
        ("divide(T1!B5:C5, T1!B2:C2), smallest(#0, 1)", "=SMALL(CHOOSE({1,2},510/946,470/811),1)"),
        ("above(T1!2:2, 700), sum(#0)", "=SUM(946,811)"),
        ("equal(T1!B8, 3.2)", "=ROUND(3.15,1)=3.2"),
    ],
)
def test_the_formula(text, written):
    assert formula(ran(text)) == written


def test_algebra_sees_through_sets():
    margin = "divide(T1!B5:C5, T1!B2:C2), average(#0)"
    spelled = "divide(T1!B5, T1!B2), divide(T1!C5, T1!C2), average(#0, #1)"
    assert equivalent(parse(margin), parse(spelled), REPORT)
    assert equivalent(parse("largest(T1!2:2, 2)"), parse("median(T1!2:2)"), REPORT)
    assert not equivalent(parse("largest(T1!2:2, 2)"), parse("lookup(T1!C2)"), REPORT)
    assert symbolic_form(ran(margin)) == symbolic_form(ran(spelled))
    assert solve(ran("multiply(T1!2:2, 2), sum(#0)"), parse_operand("T1!D2"), 4000) == (243,)
    assert solve(ran("median(T1!B2, T1!C2)"), parse_operand("T1!B2"), 1000) == (1189,)
    with pytest.raises(errors.SymbolicError, match="depends on the figures"):
        equivalent(parse("above(T1!2:2, 700), sum(#0)"), parse("add(T1!B2, T1!C2)"), REPORT)
