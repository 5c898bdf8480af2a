import json
import shutil
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

import crossfoot
from crossfoot.datasets import synthetic
from crossfoot.document.calendar import Calendar
from crossfoot.generator.writing import Generator
from crossfoot.modeling.folder import SHIPPED, ModelError, ModelFolder, write_folder
from crossfoot.pipeline import asking
from crossfoot.pipeline.hearing import hear_briefly
from crossfoot.pipeline.judge import Judge
from crossfoot.pipeline.model import load_model
from crossfoot.training import assessment

PAGE = (Path(__file__).parents[2] / "examples" / "report.html").read_text(encoding="utf-8")
NOTES = "".join(
    f"<h2>Plant {n}</h2><table><tr><td></td><td>2024</td><td>2023</td></tr>"
    f"<tr><td>Shifts worked</td><td>{300 + n}</td><td>{200 + n}</td></tr>"
    f"<tr><td>Inspections</td><td>{30 + n}</td><td>{20 + n}</td></tr></table>"
    for n in range(20)
)
WHOLE = crossfoot.read(PAGE.replace("</body>", f"{NOTES}</body>").encode())
PLAIN = "What was the growth of net income in 2024?"


@pytest.fixture
def written(monkeypatch):
    calls, start = [], Generator.start
    monkeypatch.setattr(Generator, "start", lambda *given: calls.append(given) or start(*given))
    return calls


@pytest.fixture
def without_a_first_judge(tmp_path):
    folder = ModelFolder(SHIPPED)
    files = {name: folder.read(name) for name in folder.manifest["checksums"]}
    write_folder(tmp_path, files, {k: v for k, v in folder.manifest.items() if k != "first judge"})
    shutil.copy(SHIPPED / "tagger.npz", tmp_path)
    return tmp_path


def briefly(document, question):
    model = load_model()
    return hear_briefly(model, document, model.reader.read(question, model.glossary))


def test_a_settled_question_gets_the_full_hearings_answer_without_the_generator(
    written, without_a_first_judge
):
    brief = crossfoot.ask(WHOLE, PLAIN)
    assert not written
    full = crossfoot.ask(WHOLE, PLAIN, model=without_a_first_judge)
    assert written
    assert (brief.status, brief.program) == ("answered", full.program)
    assert brief.evidence[0][0] in dict(full.evidence)


def test_min_confidence_does_not_change_the_confidence():
    usual, eager, strict = (crossfoot.ask(WHOLE, PLAIN, min_confidence=c) for c in (None, 0, 1))
    assert usual.confidence == eager.confidence == strict.confidence
    assert strict.status == "unsure"


@pytest.mark.parametrize(
    "question",
    [
        "Laboratory revenue in 2024",
        "Which segment had the most revenue in 2024?",
        "revenue excluding Laboratory in 2024",
        "shifts worked at plant 7 in 2024",
    ],
)
def test_a_question_about_a_part_is_heard_in_full(question):
    assert briefly(WHOLE, question) is None


def test_a_short_report_is_heard_in_full():
    assert briefly(crossfoot.read(PAGE.encode()), PLAIN) is None


def test_only_a_full_hearing_declines(written):
    assert briefly(WHOLE, "net income in 2011")
    assert crossfoot.ask(WHOLE, "net income in 2011").status == "not_found"
    assert written


def test_the_first_judge_is_under_the_checksum(tmp_path):
    manifest = ModelFolder(SHIPPED).manifest
    manifest["first judge"]["threshold"] = 0
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match="does not match its checksum"):
        ModelFolder(tmp_path)


def test_a_first_judge_is_fitted_on_the_questions_that_can_be_heard_briefly(monkeypatch):
    reports = [replace(WHOLE, name=f"{n}.html") for n in range(3)]
    questions = [("filings", synthetic.examples("", reports, 30, 0).kept)]
    assert assessment.first_judged(SHIPPED, questions, 0, print) == {}
    monkeypatch.setattr(assessment, "FEWEST", 5)
    fitted = assessment.first_judged(SHIPPED, questions, 0, print)
    assert 5 <= fitted["first confidence"]["questions"] < len(questions[0][1])
    assert max(Judge(**fitted["first judge"]).confidences(briefly(WHOLE, PLAIN).features)) > 0.5


def test_an_undated_question_on_an_interim_report_is_heard_in_full():
    interim = replace(WHOLE, calendar=Calendar(last_month=12, reports_to=date(2024, 6, 30)))
    assert briefly(WHOLE, "net income")
    assert briefly(interim, "net income") is None
    assert briefly(interim, "net income in 2023")


def test_a_claim_is_heard_in_full(written):
    memo = crossfoot.read(b"<p>Net income was $1 million in 2024.</p>")
    crossfoot.check(memo, against=WHOLE)
    assert written


def test_a_claim_is_heard_in_full_where_a_tuned_model_hands_it_on(written, monkeypatch):
    tuned = replace(load_model(), wordings=[("billable",)], general=SHIPPED)
    monkeypatch.setattr(asking, "load_model", lambda _: tuned)
    crossfoot.check(crossfoot.read(b"<p>Net income was $1 million in 2024.</p>"), against=WHOLE)
    assert written
