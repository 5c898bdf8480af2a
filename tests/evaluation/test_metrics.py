import pytest

import crossfoot
from crossfoot.evaluation import finqa, hitab, multihiertt, official, tatqa, tatqa_metric
from crossfoot.evaluation.report import outcome, summary
from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse, parse_operand
from crossfoot.pipeline.result import Answer
from tests.datasets import records
from tests.datasets.records import write


def trace(case, program):
    return run(parse(program), case.document)


def gold_trace(case):
    return run(case.gold.program, case.document) if case.gold else None


@pytest.fixture
def growth(tmp_path):
    return finqa.cases(write(tmp_path / "dev.json", records.FINQA))[0]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("lookup(T1!B4)", "add(27%, const_0)"),
        ("sum(T1!B2, T1!C2, T1!B3)", "add(946, 811), add(#0, -84)"),
        ("average(T1!B2, T1!C2)", "add(946, 811), divide(#0, const_2)"),
        ("max(T1!D2, T1!B2, T1!C2)", "table_max(net sales, none)"),
        ("sum(T1!B3, T1!C3, T1!D3)", "add(-84, 0), add(#0, -55)"),
        ("abs(T1!B3), min(#0, T1!B2), divide(#1, T1!B2)", "divide(84, 946)"),
        ("divide(T1!B3, T1!B2), abs(#0)", "divide(-84, 946), multiply(#0, const_m1)"),
        ("add(T1!B2, T1!C2), add(T1!C2, T1!D2), max(#0, #1)", None),
        ("count(T1!B2, T1!C2)", "add(const_2, const_0)"),
    ],
)
def test_a_rewritten_program_is_official_and_has_the_same_value(growth, ours, theirs):
    result = trace(growth, ours)
    steps = official.rewritten(result, records.ROWS)
    assert steps == official.steps_of(theirs or "add(946, 811), add(811, 700), add(#0, const_0)")
    assert trace(growth, ", ".join("{}({}, {})".format(*s) for s in steps)).value == result.value


@pytest.mark.parametrize(
    ("gold", "predicted", "same"),
    [
        ("add(1, 2), add(#0, 3)", "add(3, 2), add(1, #0)", True),
        ("divide(1, 3), divide(2, 3), add(#0, #1)", "add(1, 2), divide(#0, 3)", True),
        ("subtract(1, 2)", "subtract(2, 1)", False),
        ("add(1, 2)", "add(1.0, 2)", False),
        ("greater(1, 2)", "subtract(1, 2)", False),
        ("table_sum(sales (net), none)", "table_max(sales (net), none)", False),
        ("", "", False),
    ],
)
def test_program_accuracy(gold, predicted, same):
    assert official.same_program(official.steps_of(gold), official.steps_of(predicted)) == same


def test_execution_accuracy_has_no_tolerance(growth):
    assert growth.judge(trace(growth, "add(0.166462, 0)"))
    assert not growth.judge(trace(growth, "add(0.16647, 0)"))
    assert not growth.judge(Answer.not_found("no"))
    assert growth.judge(Answer.unsure(gold_trace(growth), 0.1, "unsure"))


def test_gold_programs_score_in_every_set(tmp_path):
    cases = [
        *finqa.cases(write(tmp_path / "a.json", records.FINQA)),
        *finqa.cases(tmp_path / "a.json", raw=True),
        *tatqa.cases(write(tmp_path / "b.json", records.TATQA), 5),
        *multihiertt.cases(write(tmp_path / "c.json", records.MULTIHIERTT)),
        *hitab.cases(write(tmp_path / "d.jsonl", records.hitab(tmp_path))),
    ]
    assert [case.question for case in cases if not case.judge(gold_trace(case))] == []
    assert not any(case.judge(crossfoot.execute("add(77, 1)")) for case in cases)


def test_tatqa_needs_the_scale(tmp_path):
    change, rate, *_ = tatqa.cases(write(tmp_path / "dev.json", records.TATQA))
    assert change.predict(gold_trace(change)) == ["135", "thousand"]
    assert rate.predict(gold_trace(rate)) == ["-23.0769", "percent"]
    assert change.predict(trace(change, "subtract(T1!B2, T1!B2)")) == ["0", "thousand"]
    assert not change.judge(crossfoot.execute("add(135, 0)"))
    assert change.judge(crossfoot.execute("add(135000, 0)"))


@pytest.mark.parametrize(
    ("gold", "gold_scale", "answer", "scale", "scores"),
    [
        ("25 days", "", "25", "", (0, 0)),
        ("£59.1m", "", "59.1", "million", (0, 0)),
        ("$59.1 million", "", "59.1", "million", (1, 1)),
        ("1,496.5", "million", "1.4965", "billion", (0, 0)),
        ("(84)", "", "-84", "", (1, 1)),
        ("(1,234)", "", "-1234", "", (0, 0)),
        ("23.42", "percent", "0.2342", "", (1, 1)),
        ("23.42%", "", "23.4213", "percent", (1, 1)),
        ("the cost of sales", "", "Sales", "", (0, 0.5)),
    ],
)
def test_tatqa_reads_numbers_as_its_script_does(gold, gold_scale, answer, scale, scores):
    assert tatqa_metric.match([gold], gold_scale, [answer], scale) == scores


def test_a_multihiertt_program_is_predicted_with_a_number(tmp_path):
    total, *_ = multihiertt.cases(write(tmp_path / "dev.json", records.MULTIHIERTT))
    program, span = (total.predict(trace(total, p)) for p in ("add(1757, 0.5)", "lookup(T1!C4)"))
    assert program["predicted_ans"] == 1757.5 and program["predicted_program"]
    assert isinstance(span["predicted_ans"], str) and not span["predicted_program"]


def test_multihiertt_keeps_signs_and_has_its_tolerance(tmp_path):
    total, _, paid = multihiertt.cases(write(tmp_path / "dev.json", records.MULTIHIERTT))
    assert not paid.judge(trace(paid, "abs(T1!C4)"))
    assert paid.judge(trace(paid, "add(T1!C4, 0.01)"))
    assert not total.judge(trace(total, "add(1757, 0.01)"))


def test_questions_seen_in_training_are_not_scored(data):
    cases = multihiertt.cases(data / "multihiertt" / "dev_50.json")
    assert sum(case.score is None for case in cases) == 8


@pytest.mark.parametrize(
    ("program", "evidence", "cause"),
    [
        ("subtract(T1!B2, T1!C2), divide(#0, T1!C2)", "B2 C2", None),
        ("subtract(T1!B2, T1!D2), divide(#0, T1!D2)", "B2 D2", "retrieval"),
        ("subtract(T1!B2, T1!D2), divide(#0, T1!D2)", "B2 C2 D2", "operand"),
        ("subtract(T1!B2, T1!C2)", "B2 C2", "operation"),
        ("subtract(T1!B2, T1!C2), divide(#0, T1!C2), multiply(#1, 100)", "B2 C2", "scale"),
    ],
)
def test_causes_of_error(growth, program, evidence, cause):
    retrieved = [(parse_operand(f"T1!{address}"), 1.0) for address in evidence.split()]
    result = outcome(growth, Answer.answered(trace(growth, program), evidence=retrieved))
    assert result.cause == cause
    assert result.scores["retriever recall"] == (cause != "retrieval")


def test_a_question_without_an_answer_counts_against_the_score(growth):
    answers = Answer.answered(gold_trace(growth)), Answer.not_found("no")
    scores = summary([outcome(growth, answer) for answer in answers])
    assert scores["metrics"]["execution accuracy"] == {"score": 50, "questions": 2}
    assert scores["errors"] == {"declined": 1}


@pytest.mark.parametrize(
    ("module", "file"),
    [
        (finqa, "finqa/dev.json"),
        (tatqa, "tatqa/tatqa_dataset_dev.json"),
        (hitab, "hitab/dev_samples.jsonl"),
    ],
)
def test_real_gold_programs_mostly_score(data, module, file):
    bound = [case for case in module.cases(data / file, 100) if case.gold]
    assert sum(case.judge(gold_trace(case)) for case in bound) >= 0.8 * len(bound) > 50
