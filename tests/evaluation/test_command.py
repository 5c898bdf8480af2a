import json

import pytest

from crossfoot.cli import main
from tests.datasets import records
from tests.datasets.records import write


def test_scores_and_misses(tmp_path, capsys):
    wrong = records.finqa(5, "what were net sales in 2011?", "multiply(700, 55)", 38500.0)
    path = str(write(tmp_path / "dev.json", [*records.FINQA, wrong]))
    assert main(["eval", "finqa", path, "--json", "--misses"]) == 0
    scores = json.loads(capsys.readouterr().out)
    assert set(scores["metrics"]) == {"execution accuracy", "program accuracy", "retriever recall"}
    assert scores["metrics"]["execution accuracy"]["score"] == 100 - 20 * len(scores["misses"])
    assert scores["misses"][-1]["id"] == wrong["id"]
    assert main(["eval", "finqa", path, path, "--limit", "7", "--misses", "--raw"]) == 0
    assert "7 questions answered, 7 scored" in capsys.readouterr().out


def test_unlabelled_input_gives_a_prediction_file(tmp_path, capsys):
    path = write(tmp_path / "test.json", [records.finqa(1, "what was sales growth in 2011?")])
    assert main(["eval", "finqa", str(path), "--predictions", str(tmp_path / "out.json")]) == 0
    (entry,) = json.loads((tmp_path / "out.json").read_text())
    assert (entry["id"], entry["predicted"][-1]) == ("ABC/2011/page_1.pdf-1", "EOF")
    assert "0 scored" in capsys.readouterr().out


def test_the_other_prediction_files(tmp_path):
    def predictions(name, path):
        assert main(["eval", name, str(path), "--predictions", str(tmp_path / "out.json")]) == 0
        return json.loads((tmp_path / "out.json").read_text())

    assert list(predictions("tatqa", write(tmp_path / "a.json", records.TATQA))) == list("abcdef")
    entries = predictions("multihiertt", write(tmp_path / "b.json", records.MULTIHIERTT))
    assert set(entries[0]) == {"uid", "predicted_ans", "predicted_program"}
    assert len(predictions("hitab", write(tmp_path / "c.jsonl", records.hitab(tmp_path)))) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tatqa dev.json", "layout"),
        ("finqa nothing.json", "cannot read"),
        ("finqa dev.json --predictions dev.json", "one of the inputs"),
        ("finqa dev.json --predictions no/out.json", "no folder"),
        ("finqa other.json --predictions dev.json", "--overwrite"),
    ],
)
def test_bad_input_gets_one_line(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "dev.json", records.FINQA)
    assert main(["eval", *arguments.split()]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
