import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.grammar.syntax import CellRef
from crossfoot.pipeline.checks import review
from crossfoot.pipeline.plausibility import plausibility, support
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

ROWS = [
    ["", "2024", "2023", "2022"],
    ["Tools", "30", "20", "15"],
    ["Paint", "90", "80", "70"],
    ["Total sales", "120", "100", "85"],
    ["Tax rate", "21%", "22%", "20%"],
]
DOCUMENT = to_document(ROWS, None)
SHARE = "What share of total sales was tools in 2024?"
AHEAD = "At the same rate, what will tools be in 2025?"
TOOLS = "T1!B2, T1!C2"
CHANGE = f"subtract({TOOLS})"
GROWTH = f"{CHANGE}, divide(#0, T1!C2)"


def reviewed(question, program):
    trace = run(parse(program), DOCUMENT)
    return trace, review(analyse(question), DOCUMENT, trace)


@pytest.mark.parametrize(
    ("question", "right", "wrong", "oddity"),
    [
        ("Which sold most in 2024?", "argmax(T1!B2, T1!B3)", "max(T1!B2, T1!B3)", "wrong_kind"),
        ("Did tools rise in 2024?", "greater(T1!B2, T1!C2)", CHANGE, "wrong_kind"),
        ("How much did tools rise in 2024?", CHANGE, "greater(T1!B2, T1!C2)", "wrong_kind"),
        (SHARE, "divide(T1!B2, T1!B4)", "divide(T1!B2, T1!B2)", "trivial"),
        (SHARE, "divide(T1!B2, T1!B4)", "divide(T1!B4, T1!B2)", "over_the_whole"),
        ("Tools and paint in 2024", "add(T1!B2, T1!B3)", "add(T1!B2, T1!B5)", "unlike"),
        ("tools % change in 2024", f"{CHANGE}, divide(#0, T1!C2)", CHANGE, "no_quotient"),
        ("Tools in 2024", "lookup(T1!B2)", "divide(T1!B2, T1!B3)", "unasked_quotient"),
        ("What was the change in tools in 2024?", CHANGE, "lookup(T1!B2)", "no_difference"),
        (SHARE, "divide(T1!B2, T1!B4)", "divide(T1!B2, T1!B5)", "by_a_percentage"),
        (SHARE, "divide(T1!B2, T1!B4)", "divide(T1!B2, T1!C4)", "crossed"),
        ("Which line had sales of 90?", "argmax(T1!B2, T1!B3)", "lookup(T1!B3)", "echo"),
        ("Change in tools, 2023 to 2024", CHANGE, "subtract(T1!C2, T1!B2)", "backwards"),
        ("tools growth 2024", GROWTH, f"{CHANGE}, divide(#0, T1!B2)", "odd_base"),
        ("Average of tools", f"average({TOOLS}, T1!D2)", f"average({TOOLS})", "part_of_a_range"),
        ("Tools and paint in 2024", "add(T1!B2, T1!B3)", "add(T1!B2, T1!B4)", "whole_and_part"),
        ("Tools and paint combined", "add(T1!B2, T1!B3)", "subtract(T1!B3, T1!B2)", "no_sum"),
        ("Which product led?", "argmax(T1!B2, T1!B3)", f"argmax({TOOLS})", "wrong_kind"),
        ("What is included in total sales?", "labels(T1!B2, T1!B3)", "lookup(T1!B4)", "wrong_kind"),
        (AHEAD, f"{GROWTH}, add(#1, const_1), multiply(#2, T1!B2)", GROWTH, "no_projection"),
    ],
)
def test_a_program_of_the_wrong_form_ranks_lower(question, right, wrong, oddity):
    good, bad = reviewed(question, right), reviewed(question, wrong)
    assert not any((*good[1].oddities, *good[1].misfits))
    assert bad[1].every_signal[oddity] == 1
    assert plausibility(*good) > plausibility(*bad)


def test_a_program_that_leaves_out_a_named_line_ranks_lower():
    question = "Tools plus paint in 2024"
    both, one = reviewed(question, "add(T1!B2, T1!B3)"), reviewed(question, "add(T1!B2, T1!B4)")
    assert plausibility(*both) > 5 * plausibility(*one)


@pytest.mark.parametrize(
    ("wrong", "oddity"),
    [
        ("multiply(T1!B2, T1!B3)", "squared"),
        ("add(T1!B2, const_1)", "unlike"),
        ("subtract(T1!B2, T1!B4)", "trivial"),
        ("sum(T1!B2, T1!B3, T1!B4)", "counted_twice"),
    ],
)
def test_amounts_that_make_no_sense_together(wrong, oddity):
    rows = [["($ millions)", "2024"], ["Loans", "3,921"], ["Allowance", "77"], ["Lent", "3,921"]]
    document, question = to_document(rows, None), analyse("What were gross loans in 2024?")
    for program, odd in ((wrong, 1), ("add(T1!B2, T1!B3)", 0)):
        trace = run(parse(program), document)
        assert review(question, document, trace).every_signal[oddity] == odd


def test_figures_that_the_retriever_doubts_give_less_support():
    retrieval = {CellRef(1, 1, 1): 0.9, CellRef(1, 1, 2): 0.8, CellRef(1, 2, 2): 0.01}
    backed, doubted = (run(parse(f"add(T1!B2, T1!{cell})"), DOCUMENT) for cell in ("C2", "C3"))
    assert support(backed, retrieval) > 3 * support(doubted, retrieval)


def test_years_are_added_only_when_a_sum_is_asked_for():
    def review_of(question):
        return reviewed(question, f"add({TOOLS})")[1]

    assert not review_of("Total tools in 2024 and 2023").oddities.unasked_sum
    assert review_of("What were tools in 2024 and 2023?").oddities.unasked_sum
    assert "one at a time" in review_of("Total tools in 2024 and 2023, respectively").conflict
