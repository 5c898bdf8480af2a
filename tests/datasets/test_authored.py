from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import crossfoot
from crossfoot.datasets import authored
from crossfoot.datasets.authored import notation
from crossfoot.grammar.syntax import CellRef
from crossfoot.question.roles import Role
from crossfoot.question.task import Across, Gather, Join, Task

LINES = [
    "Share of [B sales] from [M Europe] [P in 2024]? | share | divide(T1!D3, T1!D6)",
    "What did [M Europe] gross [P in 2022] and [P 2023]? | periods sum | add(T1!B3, T1!C3)",
    "what did asia pacific gross in 2022 | ? | lookup(T1!B4)",
    "What did [M Mars] gross? |  | none",
    "[M Europe] [P 2030] |  | lookup(T1!Z99)",
]


@pytest.fixture
def found(monkeypatch):
    monkeypatch.setattr(authored, "lines", lambda: {"own/sales": LINES})
    sales = crossfoot.read(Path(__file__).parents[2] / "examples" / "sales.csv")
    return authored.examples("own", replace(sales, name="sales"), Random(0))


def test_a_line_gives_its_question_frame_and_program(found):
    share, total, unlabelled, unanswerable = found.kept
    assert found.dropped == {"the program does not run": 1}
    assert share.question == "Share of sales from Europe in 2024?"
    assert share.frame.task == Task(join=Join.SHARE)
    assert total.frame.task == Task(across=Across.PERIODS, gather=Gather.SUM)
    assert unlabelled.frame is None and unanswerable.program is None


def test_each_subject_is_looked_up_by_itself(found):
    wanted = {each.frame.subjects[0].name: each.figures for each in found.kept[0].look_ups}
    assert wanted == {"Europe": ((CellRef(1, 2, 3),),), "sales": ((CellRef(1, 5, 3),),)}


def test_the_frame_learns_them_with_their_names_exchanged(found):
    questions = list(authored.framed(found.kept, 60, Random(0)))
    assert len(questions) == 60 and all(len(q.roles) == len(q.text) for q in questions)
    (first, *_) = (q for q in questions if "from mars" in q.text.lower())
    assert first.roles[first.text.lower().index("mars")] == {Role.MEASURE}
    assert authored.asking_words(found.kept) == {"gross"}


def test_every_shipped_line_is_well_formed():
    lines = [notation.parsed(line) for own in notation.lines().values() for line in own[:1]]
    assert len(lines) > 2000
    for line in lines:
        has_base = any(s.role in (Role.BASE, Role.BASE_MEMBER) for s in line.question.spans())
        assert not line.task or line.task.is_coherent(has_base=has_base)
