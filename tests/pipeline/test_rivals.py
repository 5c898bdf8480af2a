import pytest

from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.pipeline.rivals import with_all_rivals
from crossfoot.question.analysis import analyse
from crossfoot.readers.inputs import to_document

ROWS = [
    ["", "2024", "2023", "2022"],
    ["Sales:"],
    ["North", "50", "40", "61"],
    ["South", "30", "29", "20"],
    ["East", "70", "65", "50"],
    ["West", "9", "3", "2"],
    ["Islands", "n/a", "1", "1"],
    ["Total sales", "159", "138", "134"],
    ["Costs:"],
    ["North", "90", "10", "10"],
]
GROWTH = "divide(T1!B3, T1!C3), divide(T1!B4, T1!C4), argmax(#0, #1)"


@pytest.mark.parametrize(
    ("question", "program", "winner"),
    [
        ("Which region sold most in 2024?", "argmax(T1!B3, T1!B4)", "East"),
        ("Which region sold least in 2024?", "argmin(T1!B3, T1!B4)", "West"),
        ("Which region grew fastest in 2024?", GROWTH, "West"),
        ("In which year did North sell most?", "argmax(T1!B3, T1!C3)", "2022"),
        ("Did North sell more in 2023 or 2024?", "argmax(T1!B3, T1!C3)", "2024"),
        ("Which sold more in 2024, North or South?", "argmax(T1!B3, T1!B4)", "North"),
        ("Which sold least in 2024: North, South or East?", "argmin(T1!B3, T1!B5)", "South"),
        ("Which region was second largest in 2024?", "argmax(T1!B3, T1!B4)", "North"),
    ],
)
def test_the_winner_is_among_all_that_the_question_means(question, program, winner):
    document = to_document(ROWS, None)
    whole = with_all_rivals(parse(program), document, analyse(question))
    assert run(whole, document).value == winner
