import json
import os
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest
from openpyxl import Workbook
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document as Typed

import crossfoot
from crossfoot.cli.repl.completion import ReplCompleter
from crossfoot.cli.repl.editing import swapped
from crossfoot.cli.repl.prompt import highlighted
from crossfoot.cli.repl.shell import is_program
from crossfoot.cli.repl.state import State
from crossfoot.datasets import saved
from crossfoot.executor.interpreter import run
from crossfoot.grammar.parser import parse
from crossfoot.grammar.printer import to_text

GROWTH = "subtract(T3!B13, T3!C13), divide(#0, T3!C13)"
QUESTION = "What was the growth rate of total revenue in 2024?"


@pytest.fixture
def last(cli):
    """What the last of some lines prints."""

    def enter(*lines, file="report.html"):
        before = cli("repl", file, stdin="\n".join(lines[:-1]))
        after = cli("repl", file, stdin="\n".join(lines))
        return after.out.removeprefix(before.out) + after.err.removeprefix(before.err)

    return enter


def test_a_set_can_be_stepped_through_and_edited(last):
    program = 'drop(T3!B13:C13, "2024"), sum(#0)'
    assert "1 member" in last(program, ":step") and "2023  $96 million" in last(program, ":step")
    assert last(program, ':swap "2024" "2023"').startswith("$112 million")
    assert last(program, ":formula").startswith("=SUM(96)")
    assert "part of a range" in last(program, ":swap T3!C13 T3!D13")
    assert last("T3!B13:C13").startswith("2024  $112 million\n2023   $96 million")


def test_a_piped_script_goes_on_after_an_error_and_loads_no_model():
    script = (
        f"\ufeff:load report.html\r\n# a comment\nadd(1,\n{GROWTH}\n:formula\n:quit\nadd(7, 70)"
    )
    program = (
        "import sys; from crossfoot.cli import main; status = main(['repl']); "
        "print({'onnxruntime', 'tokenizers', 'torch'} & set(sys.modules)); sys.exit(status)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=script, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 2 and done.stderr.startswith("line 3: Syntax error at character 7")
    assert "3 tables" in done.stdout and "=(112-96)/96" in done.stdout
    assert done.stdout.endswith("set()\n") and "77" not in done.stdout


def test_a_real_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")

    def start():
        arguments = ["-m", "crossfoot", "repl", "report.html"]
        terminal = pexpect.spawn(sys.executable, arguments, encoding="utf-8", timeout=120)
        terminal.expect_exact("3 tables")
        return terminal

    def type_(terminal, keys, shown):
        terminal.expect_exact("\x1b[?2004h")  # Each fresh prompt turns on bracketed paste.
        terminal.send(keys)
        terminal.expect_exact(shown)

    terminal = start()
    type_(terminal, "add(1,,\r", "Syntax error")
    type_(terminal, "half a line\x03", "\x1b[?2004l")
    type_(terminal, ":tab\t", "les")
    terminal.send("\r")
    terminal.expect_exact("Segment Results")
    type_(terminal, f"{GROWTH}\r", "16.67%")
    type_(terminal, ":swap T3!C13 T3!D13\r", "173.17%")
    type_(terminal, "multiply(111, 111)\r", "12,321")
    type_(terminal, "\x04", "\x1b[?2004l")
    terminal.expect(pexpect.EOF)
    terminal.close()
    assert terminal.exitstatus == 0

    terminal = start()
    type_(terminal, "", "crossfoot>")
    terminal.send("\x1b[A")
    terminal.expect_exact("multiply")
    terminal.send("\r")
    terminal.expect_exact("12,321")
    terminal.close()


def test_ctrl_c_during_a_command_returns_to_the_prompt(monkeypatch):
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    os.mkfifo("slow.csv")
    terminal = pexpect.spawn(sys.executable, ["-m", "crossfoot", "repl", "slow.csv"], timeout=120)
    with open("slow.csv", "w"):  # Returns once the REPL is reading.
        terminal.sendintr()
        terminal.expect_exact("Interrupted")
    terminal.expect_exact("crossfoot>")
    terminal.send("multiply(111, 111)\r")
    terminal.expect_exact("12,321")
    terminal.close()


def test_stepping_shows_each_operands_cell(last):
    first, second = last(GROWTH, ":step"), last(GROWTH, ":step", ":step")
    assert first.startswith("#0  subtract(112, 96)") and "U.S. > 2023  (line 96)" in first
    assert second.startswith("#1  divide(#0, 96)") and "#0  $16 million" in second
    assert last(GROWTH, ":step", ":step", ":back") == first
    assert "last step" in last(GROWTH, ":step", ":step", ":step")
    assert "start" in last(GROWTH, ":step", ":back", ":back")
    assert last(GROWTH, ":trace").count("T3!C13  96") == 2


@pytest.mark.parametrize(
    ("program", "swap", "result"),
    [
        (GROWTH, "T3!B13 t3!d13", "subtract(T3!D13, T3!C13), divide(#0, T3!C13)"),
        (GROWTH, "96 41", "subtract(T3!B13, T3!D13), divide(#0, T3!D13)"),
        ("add(4680, 4152)", "4,680 (58)", "add(T1!B18, 4152)"),
        ("add(T1!B22, T1!C22)", "420 5", "add(T1!B22, 5)"),
        ("table_sum(Net income, none)", "T1!D22 S5.1", "sum(T1!B22, T1!C22, S5.1)"),
        ("table_max(Net income)", '"net income" "Gross profit"', "table_max(Gross profit, none)"),
    ],
)
def test_swap(last, program, swap, result):
    assert last(program, f":swap {swap}", ":trace").splitlines()[0] == result


def test_a_supposed_figure_keeps_the_unit_of_the_one_it_replaces(last):
    assert last("add(T1!B22, T1!C22)", ":swap 420 5").startswith("$557 million\n\n")


def test_a_swap_keeps_what_the_question_settled():
    report = crossfoot.read("report.html")
    ratio = run(parse("divide(T1!B22, T1!B6)"), report).with_unit(None)
    assert swapped(ratio, "T1!B22", "T1!B11").display == "0.4752"
    year = run(parse("argmax(T1!B4, T1!C5)"), report, by_period=True)
    assert "2023" in swapped(year, "T1!C5", "T1!C6").value


def test_undo_goes_back_through_every_change(last):
    changes = [GROWTH, ":swap 96 41", ":load sales.csv", "add(1, 2)"]
    assert last(*changes, ":undo", ":undo").startswith("173.17%")
    assert last(*changes, ":undo", ":undo", ":undo") == last(GROWTH)


def test_formula_has_real_addresses_for_a_sheet(last):
    book = Workbook()
    for row in [[], ["", "Item", 2024, 2023], ["", "Sales", 946, 811], ["", "Costs", 500, 480]]:
        book.active.append(row)
    book.save("book.xlsx")
    lines = last("subtract(946, 811), divide(#0, 811)", ":formula", file="book.xlsx").splitlines()
    assert lines[:2] == ["=(C3-D3)/D3", "=(946-811)/811"] and "Sales_2024" in lines[2]


def test_equal_and_solve(last):
    assert last(GROWTH, ":equal divide(T3!B13, T3!C13), subtract(#0, const_1)") == "Equivalent.\n"
    assert last(GROWTH, ":equal divide(T3!B13, T3!C13)") == "Not equivalent.\n"
    assert last(GROWTH, ":solve T3!B13 = 25%") == "T3!B13 = 120\n"
    assert last("add(T1!B4, T1!B5)", ":solve T1!B4 = $5 billion") == "T1!B4 = 3732\n"
    assert last("add(T1!B4, T1!B5)", ":solve T1!B4=5,000") == "T1!B4 = 3732\n"


def test_looking_around(last):
    assert "Pension Plans" in last(GROWTH, ":show") and "Laboratory" in last(":show 2")
    assert "[S8.1]" in last(":find order backlog")
    assert last("T1!B22").startswith("$552 million")
    assert ":swap OLD NEW" in last(":help") and "argmax(" in last(":help")


def test_a_question_has_evidence_and_readings_to_pick(cli):
    answer = crossfoot.ask(crossfoot.read("report.html"), QUESTION, min_confidence=0)
    script = f"{QUESTION}\n:evidence 3\n:beams\n:pick 2\n:trace"
    result = cli("repl", "report.html", "--min-confidence", "0", stdin=script)
    assert result.status == 0 and result.out.startswith(f"{answer.display}\n")
    assert f"{answer.evidence[0][1]:7.2f}  " in result.out
    assert f"(3 of {len(answer.evidence)} retrieved)" in result.out
    assert f"{answer.display}  {answer.reference_program}" in result.out
    assert f"\n{answer.alternatives[0].trace.reference_text}\n#0" in result.out


def test_save_appends_the_question_with_the_corrected_program(cli):
    right = "subtract(T1!B6, T1!C6), divide(#0, T1!C6)"
    lines = [QUESTION, right.replace("C6", "D6"), ":swap T1!D6 T1!C6", ":save 'my fixes.jsonl'"]
    lines += [":question Net income in 2024?", "T1!B22", ":save my fixes.jsonl"]
    assert cli("repl", "report.html", stdin="\n".join(lines)).status == 0
    examples = saved.examples(Path("my fixes.jsonl")).kept
    assert [(each.question, to_text(each.program)) for each in examples] == [
        (QUESTION, right),
        ("Net income in 2024?", "lookup(T1!B22)"),
    ]
    assert json.loads(Path("my fixes.jsonl").read_text().splitlines()[0])["version"] == 1


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["add(1, 2), divide(#0, 0)"], "  add(1, 2), divide(#0, 0)\n             ^^^^^^^^^^^^^\n"),
        (["add(1; 2)"], "  add(1; 2)\n       ^\n"),
        ([":sav x"], "Did you mean :save?"),
        ([":load"], "Usage: :load FILE"),
        ([":load missing.csv"], "missing.csv"),
        ([":step"], "no current program"),
        ([":beams"], "No question"),
        ([GROWTH, ":swap 7 8"], "not an operand of"),
        ([GROWTH, ":swap 96"], "two operands"),
        (["add(T3!B9, T3!B15)", ":swap (76) 1"], "T3!B15 and T3!B9"),
        ([GROWTH, ":solve T3!B13 = lots"], "not a number"),
        ([GROWTH, ":save new.jsonl"], "no question"),
        ([GROWTH, ":question Why?", ":save report.html"], "one of the inputs"),
    ],
)
def test_errors_say_what_and_where(last, lines, message):
    assert message in last(*lines)


def test_a_failed_change_leaves_the_program(last):
    assert last(GROWTH, ":swap 96 0", ":load missing.csv", "add(", ":trace") == last(
        GROWTH, ":trace"
    )


@pytest.mark.parametrize(
    "line",
    ["add(1, 2)", "subtract (9, 8)", "subtrac(1, 2)", "foo(1)", "table_sum (x, none)", "add("],
)
def test_programs_are_told_from_questions(line):
    assert is_program(line)


@pytest.mark.parametrize(
    "line", ["revenue (2024)", "EPS(diluted) 2024", "average (mean) revenue", "max(2023, 2024)?"]
)
def test_questions_are_told_from_programs(line):
    assert not is_program(line) and highlighted(line) == [("", line)]


def test_highlighting_keeps_the_text():
    fragments = highlighted(GROWTH)
    assert "".join(text for _, text in fragments) == GROWTH
    assert {text for style, text in fragments if style} == {
        *("subtract", "divide", "T3!B13", "T3!C13", "#0")
    }


@pytest.mark.parametrize(
    ("typed", "offers"),
    [
        ("subt", ["subtract("]),
        ("add(1, 2), div", ["divide("]),
        ("add(1, 2), abs(#0), abs(#", ["#0", "#1"]),
        ("abs(t2!b", [f"T2!B{row}" for row in range(3, 8)]),
        ("abs(laborat", [f"T2!{column}3" for column in "BCDE"]),
        ("table_sum(net inc", ["Net income, none)"]),
        (
            "table_sum(produ",
            ["T1!Revenue > Products, none)", "T1!Cost of revenue > Products, none)"],
        ),
        (":sw", [":swap"]),
        (":swap T3!", ["T3!B13", "T3!C13"]),
        (":load sal", ["es.csv"]),
        ("what was the ", []),
    ],
)
def test_completion(typed, offers):
    report = crossfoot.read("report.html")
    completer = ReplCompleter(lambda: State(report, trace=run(parse(GROWTH), report)))
    assert [c.text for c in completer.get_completions(Typed(typed), CompleteEvent())] == offers
