import json
import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pexpect
import pytest

import crossfoot

COMMAND = [sys.executable, "-m", "crossfoot"]
GROWTH = "subtract(T3!B13, T3!C13), divide(#0, T3!C13)"
QUESTION = "What was net income in 2024?"


def test_version_and_help(cli):
    assert cli("--version").out == f"crossfoot {version('crossfoot')}\n"
    listing = cli().out
    assert all(name in listing for name in ("ask", "run", "show", "repl", "batch", "eval", "train"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["frobnicate"], "invalid choice"),
        (["ask", "report.html"], "QUESTION"),
        (["ask", "report.html", "x", "--min-confidence", "80"], "from 0 to 1"),
        (["ask", "report.html", QUESTION, "--model", "nowhere"], "not a model folder"),
        (["ask", "report.html", QUESTION, "--glossary", "none.toml"], "none.toml"),
        (["ask", "missing.html", QUESTION], "missing.html"),
        (["run", "add(1,"], "character 7"),
        (["run", "divide(1, 0)"], "division by zero"),
        (["run", "add(T1!B4, 12345)", "report.html", "--strict"], "12345 is nowhere"),
        (["run", "add(1, 2)", "--html", "no/page.html"], "no folder"),
        (["show", "report.html", "--table", "9"], "3 tables"),
        (["show", "sales.csv", "--encoding", "klingon"], "not an encoding"),
        (["show", "\x1b[2Jgone\n.csv"], "gone"),
        (["batch", "questions.csv", "--out", "a.csv", "--jobs", "0"], "from 1 up"),
    ],
)
def test_an_error_is_one_line_and_status_2(cli, arguments, cause):
    result = cli(*arguments)
    assert (result.status, result.out) == (2, "")
    assert cause in result.err
    assert result.err.count("\n") == 1 and "\x1b" not in result.err


@pytest.mark.parametrize(("fault", "status"), [(KeyError("x"), 2), (KeyboardInterrupt(), 130)])
def test_neither_a_bug_nor_ctrl_c_looks_like_no_answer(cli, monkeypatch, fault, status):
    def fail(*arguments, **options):
        raise fault

    monkeypatch.setattr("crossfoot.cli.run.execute", fail)
    result = cli("run", "add(1, 2)")
    assert result.status == status and result.err.count("\n") == 1


def test_run_prints_the_answer_then_the_steps_then_the_cells(cli):
    result = cli("run", GROWTH, "report.html")
    assert result.status == 0 and result.out.startswith("16.67%\n")
    order = ["subtract(112, 96)", "Pension Plans", "[112]", "[96]", "T3!B13, T3!C13  (line 96)"]
    positions = [result.out.index(part) for part in order]
    assert positions == sorted(positions)
    assert "Service cost" not in result.out
    assert "Actual return" in Path("report.html").read_text().splitlines()[96 - 1]


def test_run_json_is_the_answers_dictionary(cli):
    expected = crossfoot.execute(GROWTH, crossfoot.read("report.html")).to_dict()
    assert json.loads(cli("run", GROWTH, "report.html", "--json").out) == expected


def test_ask_agrees_with_the_library(cli):
    expected = crossfoot.ask(crossfoot.read("report.html"), QUESTION, min_confidence=0)
    result = cli("ask", "report.html", QUESTION, "--min-confidence", "0", "--json")
    assert (result.status, json.loads(result.out)) == (0, expected.to_dict())
    unquoted = cli("ask", "report.html", *QUESTION.split(), "--min-confidence", "0")
    assert unquoted.out.splitlines()[0] == expected.display


def test_no_answer_is_status_1_with_the_reason(cli):
    absent = cli("ask", "report.html", "What was net income in 2015?")
    assert absent.status == 1 and absent.out.startswith("Not found:") and "2015" in absent.out
    unsure = cli("ask", "report.html", QUESTION, "--min-confidence", "1")
    assert unsure.status == 1 and unsure.out.startswith("Unsure:")
    assert "Best reading:" in unsure.out and "#0" in unsure.out


def test_html_is_written_beside_the_usual_output(cli):
    assert cli("run", GROWTH, "report.html", "--html", "page.html").out.startswith("16.67%")
    assert Path("page.html").read_text().startswith("<!DOCTYPE html>")


def test_html_replaces_only_an_unedited_page_of_ours(cli):
    page = Path("page.html")
    assert [cli("run", f"add({n}, 70)", "--html", "page.html").status for n in (1, 2)] == [0, 0]
    assert "72" in page.read_text()
    for content in (page.read_text() + "<p>Checked</p>", "my notes"):
        page.write_text(content)
        refused = cli("run", "add(1, 2)", "--html", "page.html")
        assert (refused.status, page.read_text()) == (2, content) and "--overwrite" in refused.err
    assert cli("run", "add(1, 2)", "--html", "page.html", "--overwrite").status == 0
    assert page.read_text().startswith("<!DOCTYPE html>")


def test_html_can_go_to_a_pipe():
    done = subprocess.run(
        [*COMMAND, "run", "add(1, 2)", "--html", "/dev/stdout"], capture_output=True
    )
    assert done.stdout.startswith(b"<!DOCTYPE html>")


@pytest.mark.parametrize(
    "command", [["ask", "report.html", QUESTION], ["run", GROWTH, "report.html"]]
)
@pytest.mark.parametrize("name", ["report.html", "soft.html", "hard.html"])
def test_html_never_overwrites_the_input(cli, command, name):
    os.symlink("report.html", "soft.html")
    os.link("report.html", "hard.html")
    before = Path("report.html").read_bytes()
    assert "one of the inputs" in cli(*command, "--html", name).err
    assert Path("report.html").read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_a_closed_pipe_ends_quietly(options):
    reading, writing = os.pipe()
    os.close(reading)
    command = [*COMMAND, "show", "sales.csv", *options]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_an_ascii_terminal_is_no_obstacle():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*COMMAND, "show", "report.html"], capture_output=True, env=environment)
    assert done.returncode == 0 and b"4,680" in done.stdout


def test_a_long_file_shows_progress_on_a_terminal_only(cli, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    rows = "".join(f"{'Item ' * 40}{number},{number}\n" for number in range(600))
    Path("long.csv").write_text("Item,2024\n" + rows)
    arguments = ["run", "lookup(T1!B3)", "long.csv"]
    assert b"Reading long.csv" in pexpect.spawn(COMMAND[0], COMMAND[1:] + arguments).read()
    assert cli(*arguments).err == ""
