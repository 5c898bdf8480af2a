import json
from fractions import Fraction

import pytest

from crossfoot.errors import CrossfootError
from crossfoot.grammar.syntax import CellRef
from crossfoot.pipeline.result import Alternative, Answer, execute
from tests.executor.report import REPORT, ran

GROWTH = "subtract (946, 811), divide (#0, 811)"


def test_execute_needs_no_document():
    answer = execute(GROWTH)
    assert (answer.status, answer.value, answer.confidence) == (
        "answered",
        Fraction(135, 811),
        None,
    )
    assert round(answer.to_dict()["value"], 5) == 0.16646
    assert str(answer) == "16.65%"
    assert repr(answer) == "<Answer '16.65%' by subtract(946, 811), divide(#0, 811)>"


def test_the_dictionary_traces_each_operand():
    found = json.loads(json.dumps(execute(GROWTH, REPORT).to_dict()))
    assert found["program"] == "subtract(946, 811), divide(#0, 811)"
    assert found["reference_program"] == "subtract(T1!B2, T1!C2), divide(#0, T1!C2)"
    assert [step["display"] for step in found["steps"]] == ["$135 million", "16.65%"]
    assert [operand["source"] for operand in found["steps"][1]["operands"]] == [None, "T1!C2"]
    wanted = {"table": 1, "address": "B2", "raw": "946", "row_path": ["Revenue", "Products"]}
    assert wanted.items() <= found["sources"][0].items()


@pytest.mark.parametrize(
    ("program", "value"),
    [
        ("greater(2, 1)", True),
        ("labels(T1!B2, T1!B3)", ["Products", "Services"]),
        ("abs(S1.1)", 1.9),
    ],
)
def test_every_kind_of_value_is_json(program, value):
    assert json.loads(json.dumps(execute(program, REPORT).to_dict()))["value"] == value


def test_an_unsure_answer_has_no_value_but_shows_its_reading():
    other = Alternative(ran("lookup(T1!C2)"), 0.1)
    answer = Answer.unsure(
        ran("lookup(T1!B2)"),
        0.4,
        "Too close.",
        alternatives=[other],
        evidence=[(CellRef(1, 1, 1), 2)],
    )
    found = answer.to_dict()
    assert (answer.value, found["value"], found["program"]) == (None, None, None)
    assert [each["display"] for each in found["alternatives"]] == ["$946 million", "$811 million"]
    assert found["evidence"] == [{"reference": "T1!B2", "score": 2.0}]
    assert str(answer) == "Unsure: Too close."


def test_every_status_has_the_same_keys():
    assert Answer.not_found("No 2019.").to_dict().keys() == execute(GROWTH).to_dict().keys()


def test_a_notebook_shows_the_page():
    assert "16.65%" in execute(GROWTH, REPORT)._repr_html_()


@pytest.mark.parametrize("arguments", [(None,), (GROWTH, "report.html")])
def test_wrong_arguments_get_our_error(arguments):
    with pytest.raises(CrossfootError):
        execute(*arguments)
