import io
import json
from pathlib import Path

import pytest

import crossfoot
from crossfoot.cli import main
from crossfoot.datasets.conversations import conversations
from crossfoot.document.periods import When
from crossfoot.pipeline.model import load_model
from crossfoot.question.periods import asked_periods
from crossfoot.question.rewording import when_words
from crossfoot.training.chooser import fit, lessons


def last_of(document, *questions, **options):
    answer = None
    for question in questions:
        answer = crossfoot.ask(document, question, after=answer, **options)
    return answer


@pytest.mark.parametrize(
    ("questions", "value"),
    [
        (["revenue in 2024", "and the year before?"], 4152),
        (["net income", "and the prior year?", "and the year before that?"], 279),
        (["revenue in 2023", "what about net income?"], 420),
        (["revenue in 2024", "how about restructuring?"], 24),
        (["revenue in 2023", "what was it in 2022?"], 3785),
        (["Laboratory revenue in 2023", "what about Industrial?"], 1495),
        (["revenue growth in 2023", "and net income?"], 141 / 279),
        (["net income in 2023", "by what percentage did it rise?"], 141 / 279),
        (["revenue in 2024", "and 2022?", "what's the difference?"], 895),
        (["revenue in 2024", "and 2023?", "what's the difference?", "in percent?"], 528 / 4152),
        (["R&D in 2023", "divide that by 4"], 124.5),
        (["operating income 2024", "as a share of revenue?", "and in 2022?"], 425 / 3785),
        (["revenue 2024", "revenue 2023", "revenue growth in 2023"], 367 / 3785),
        (["revenue 2024", "net income 2024", "gross margin"], 2224 / 4680),
    ],
)
def test_conversations(report, questions, value):
    assert float(last_of(report, *questions, min_confidence=0).value) == pytest.approx(value)


def test_the_answer_shows_the_whole_question(report):
    answer = last_of(report, "What was revenue in 2024?", "and the year before?")
    assert answer.question == "What was revenue in 2023?"
    assert answer.notes[0] == "Understood as: What was revenue in 2023?"
    alone = last_of(report, "What was revenue in 2024?", "net income in 2022")
    assert (alone.question, alone.notes) == ("net income in 2022", ())


@pytest.mark.parametrize("question", ["and 2015?", "what about EBITDAX?", "the quarter before?"])
def test_what_the_report_lacks_is_not_answered(report, question):
    assert last_of(report, "revenue in 2024", question).status != "answered"


def test_quarters_and_companies_carry_over(filings, peers):
    assert last_of(filings, "revenue in Q2 2025", "and the previous quarter?").value == 1226
    assert last_of(filings, "revenue in Q2 2025", "and 2024?").value == 1158
    assert last_of(peers, "Dunmore's revenue in 2024", "net income in 2023").value == 201
    assert last_of(peers, "Dunmore's revenue in 2024", "what about Alderwick?").value == 4680


def test_a_ledger_is_followed_up_by_another_value_of_its_column():
    cities = ["Leeds", "York", "Hull"]
    rows = (f"2024-0{n % 9 + 1}-15,{cities[n % 3]},{10 + n}\n" for n in range(60))
    Path("ledger.csv").write_text("Date,City,Amount\n" + "".join(rows))
    questions = ("total amount for Leeds in 2024", "and York?", "add them")
    answer = last_of(crossfoot.read("ledger.csv"), *questions, min_confidence=0)
    assert answer.value == sum(10 + n for n in range(60) if n % 3 < 2)


def test_a_step_is_no_surer_than_its_operands(report):
    first = crossfoot.ask(report, "revenue in 2024")
    second = crossfoot.ask(report, "and 2023?", after=first)
    step = crossfoot.ask(report, "what is the difference?", after=second)
    assert step.confidence <= first.confidence * second.confidence
    assert step.reference_program == "subtract(T1!B6, T1!C6)"


def test_a_question_carries_over_to_another_report_but_its_figures_do_not(report):
    first, other = crossfoot.ask(report, "revenue in 2024"), crossfoot.read("peers/dunmore.md")
    assert crossfoot.ask(other, "and 2023?", after=first).value == 2711
    assert crossfoot.ask(other, "divide that by 4", after=first).value != 1170
    with pytest.raises(crossfoot.CrossfootError, match="after takes an Answer"):
        crossfoot.ask(report, "and 2023?", after="revenue in 2024")


def test_the_repl_follows_up_on_a_corrected_program(capsys, monkeypatch):
    lines = "revenue in 2024\nand 2023?\n:swap T1!C6 T1!C5\nmultiply that by 3\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(lines))
    assert main(["repl", "report.html", "quarter.md", "--min-confidence", "0"]) == 0
    shown = capsys.readouterr().out
    assert "Understood as: What was revenue in 2023?" in shown and "multiply(1047, 3)" in shown


@pytest.mark.parametrize(
    "when",
    [
        When(2024),
        When(2024, fiscal=True),
        When(2024, months=3, quarter=2, fiscal=True),
        When(2024, months=6, half=1),
        When(2024, 6, 30),
        When(2024, 6, months=9),
    ],
)
def test_a_period_in_words_is_read_back(when):
    assert [period.when for period in asked_periods(when_words(when))] == [when]


def test_the_chooser_learns():
    reader = load_model().reader
    taught = [each for record in conversations(80) for each in lessons(record, reader)]
    chooser = fit(taught)
    best = (chooser.scored(chooser.encoded(e.cues, e.manners, e.traits)).argmax() for e in taught)
    assert sum(each.right[n] for each, n in zip(taught, best, strict=True)) > 0.7 * len(taught)


def test_convfinqa_is_scored_with_our_own_history(capsys):
    turns = {
        "dialogue_break": ["what were sales in 2019?", "and in 2018?", "what is the change?"],
        "turn_program": ["946", "811", "subtract(946, 811)"],
        "exe_ans_list": [946.0, 811.0, 136.0],
    }
    table = [["", "2019", "2018"], ["sales", "946", "811"], ["costs", "610", "575"]]
    record = {"id": "A/2019/p.pdf-1", "pre_text": [], "post_text": [], "table": table}
    Path("dev.json").write_text(json.dumps([record | {"annotation": turns}]))
    assert main(["eval", "convfinqa", "dev.json", "--json", "--misses"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert scores["metrics"]["execution accuracy"] == {"score": 66.67, "questions": 3}
    assert scores["misses"][0]["program"] == "subtract(946, 811)"


def test_a_question_that_was_not_answered_is_followed_up_in_its_own_words(report):
    last = crossfoot.ask(report, "kindly dig up revenue for 2024", min_confidence=1)
    assert "dig up" in crossfoot.ask(report, "and 2023?", after=last).question
