import json
from dataclasses import replace
from fractions import Fraction

import pytest

import crossfoot
from crossfoot.document.model import Place
from crossfoot.errors import CrossfootError
from crossfoot.executor.schema import SourceDict, StepDict
from crossfoot.explain.uses import source_place
from crossfoot.grammar.syntax import CellRef
from crossfoot.pipeline.result import Alternative, Answer, AnswerDict, execute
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


@pytest.mark.parametrize(
    ("program", "amount"),
    [
        ("lookup(T1!B2)", 946e6),
        ("lookup(T1!B11)", 0.029),
        ("add(1, 2)", 3),
        ("greater(2, 1)", None),
    ],
)
def test_the_amount_has_the_scale_applied(program, amount):
    assert execute(program, REPORT).amount == amount


def test_the_type_of_the_dictionary_names_its_keys():
    found = execute(GROWTH, REPORT).to_dict()
    assert found.keys() == AnswerDict.__required_keys__
    assert found["steps"][0].keys() == StepDict.__required_keys__
    assert found["sources"][0].keys() == SourceDict.__annotations__.keys() - {"sentence", "text"}


@pytest.mark.parametrize(
    "fenced", ["```\n{}\n```", " ```text\r\n{}\r\n```\n", "~~~\n{}\n~~~", "`{}`", "```{}```"]
)
def test_a_program_may_come_in_a_code_fence(fenced):
    assert execute(fenced.format(GROWTH)).display == "16.65%"


def test_a_source_says_where_a_person_would_find_it(tmp_path):
    table = (
        "<table><tr><td></td><td>2024</td><td>2023</td></tr>"
        "<tr><td>Revenue</td><td>946</td><td>811</td></tr></table>"
    )
    path = tmp_path / "filing.html"
    path.write_text(f"<p>{'Some words. ' * 200}</p><h2>Results</h2>{table}", encoding="utf-8")
    (source,) = execute("lookup(946)", crossfoot.read(path)).sources
    found = source.to_dict()
    assert found["file"].endswith("filing.html") and found["heading"] == "Results"
    assert source_place(source) == "under Results"
    paged = replace(source, within=replace(source.within, place=Place(page="F-5", line=1)))
    assert source_place(paged) == "page F-5, under Results"
