"""The shipped frame network, and the formulas that a question defines."""

import pytest

from crossfoot.errors import CrossfootError
from crossfoot.pipeline.model import load_model
from crossfoot.question.glossary import load_glossary
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Answer, Gather, Join, Lean, Move, Task
from crossfoot.readers.inputs import to_document
from tests.pipeline.framing import ANNUAL, framed


def read(text):
    return load_model().reader.read(text, load_glossary())


@pytest.mark.parametrize(
    ("text", "task"),
    [
        ("What was net income in 2024?", Task()),
        ("sales yoy % 2023", Task(move=Move.GROWTH)),
        ("By how much did inventory fall in 2022?", Task(move=Move.CHANGE, lean=Lean.LOW)),
        ("What share of revenue came from Europe?", Task(join=Join.SHARE)),
        ("Why did sales fall?", Task(Answer.PROSE)),
        (
            "Which segment grew fastest in 2024?",
            Task(Answer.LABEL, move=Move.GROWTH, across=Across.MEMBERS, gather=Gather.WHICH),
        ),
    ],
)
def test_the_task(text, task):
    assert read(text).task == task


def test_each_constraint_is_tied_to_its_words():
    frame = read(
        "You are an analyst. Using the cash flow statement, what was Boeing's capex in FY2023, "
        "in billions? Thanks!"
    )
    assert [subject.name for subject in frame.subjects] == ["capex"]
    assert frame.subjects[0].sense == "PaymentsToAcquirePropertyPlantAndEquipment"
    assert (frame.texts(Role.COMPANY), frame.question.years) == (("Boeing",), {2023})
    assert (frame.scale, [kind.name for kind in frame.statements]) == (10**9, ["CASH_FLOWS"])
    assert not {"analyst", "thank"} & frame.question.stems


def test_an_exclusion_and_a_rank():
    frame = read("Which region other than Europe had the second highest sales in 2024?")
    assert ([each.name for each in frame.excluded], frame.rank) == (["Europe"], 2)


def test_a_question_of_too_many_tokens_is_refused():
    with pytest.raises(CrossfootError, match="too many words and signs"):
        read("? " * 900)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("{term:a} {minus:-} {term:b} {over:/} {term:c}", "subtract(a, divide(b, c))"),
        (
            "{term:a} {minus:less} {term:b}{close:,} {over:over} {term:c}",
            "divide(subtract(a, b), c)",
        ),
        (
            "{number:365} {times:*} {mean:average} {term:a} {over:/} {term:b}",
            "divide(multiply(365, average a), b)",
        ),
        ("{term:a} {over:/}", "None"),
        ("{term:a} {term:b}", "None"),
    ],
)
def test_a_definition_is_read_whole_or_not_at_all(text, formula):
    assert str(framed(to_document(ANNUAL, None), "{x} is " + text).definition) == formula
