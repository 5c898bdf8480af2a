from pathlib import Path

import pytest

import crossfoot
from crossfoot.datasets import synthetic
from crossfoot.pipeline.executing import executed
from crossfoot.pipeline.objections import Review
from crossfoot.question.roles import Role

REPORT = crossfoot.read(Path(__file__).parents[2] / "examples" / "report.html")


@pytest.fixture(scope="module")
def examples():
    return synthetic.examples("own", [REPORT], 300, seed=1).kept


def test_a_seed_fixes_the_questions():
    def made(seed):
        return [(e.question, e.program) for e in synthetic.examples("", [REPORT], 40, seed).kept]

    assert made(1) == made(1) != made(2)


def test_there_are_many_kinds_and_some_have_no_answer(examples):
    assert len(examples) == 300
    assert len({example.kind for example in examples}) > 30
    assert 5 < sum(example.program is None for example in examples) < 90


def test_programs_run_on_figures_of_the_periods_asked(examples):
    def review(example):
        trace = executed(example.program, example.document, example.frame)
        return Review(example.document, example.frame, trace, None)

    conflicts = [each.question for each in examples if each.program and review(each).time.objection]
    assert len(conflicts) <= 3, conflicts


def test_make_believe_questions_show_every_role():
    questions = synthetic.imagined([REPORT], 3000, seed=1)
    assert all(len(each.roles) == len(each.text) for each in questions)
    assert set().union(*(own for each in questions for own in each.roles)) == set(Role)


def test_held_out_questions_are_worded_otherwise(examples):
    held_out = synthetic.examples("own", [REPORT], 100, seed=1, held_out=True).kept
    assert len({e.question for e in held_out} & {e.question for e in examples}) < 3
