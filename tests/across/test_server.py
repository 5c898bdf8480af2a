import asyncio
import json
import os
import sys
from pathlib import Path

import pytest

from crossfoot.cli import main

mcp = pytest.importorskip("mcp")

from crossfoot.server import make_server  # noqa: E402
from crossfoot.server.library import Library  # noqa: E402


def talk(server, *calls):
    async def each():
        async with mcp.Client(server) as client:
            return [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(each())


@pytest.fixture
def call():
    server = make_server(Library([Path()]))

    def once(name, **arguments):
        (result,) = talk(server, (name, arguments))
        text = result.content[0].text
        return text if result.is_error or name == "find" else json.loads(text)

    return once


def test_over_standard_input_it_answers_and_writes_nothing(scratch):
    before = sorted(scratch.rglob("*"))
    command = mcp.StdioServerParameters(
        command=sys.executable,
        args=["-m", "crossfoot", "mcp", "."],
        env={**os.environ, "XDG_STATE_HOME": str(scratch)},
    )
    question = {"files": ["report.html"], "question": "and 2023?", "after": ["revenue in 2024"]}
    (result,) = talk(command, ("ask", question))
    reply = json.loads(result.content[0].text)
    assert (reply["amount"], reply["program"]) == (4.152e9, "lookup(T1!C6)")
    assert sorted(scratch.rglob("*")) == before


def test_find_gives_the_addresses_that_run_takes(call):
    files = ["report.html", "quarter.md"]
    found = call("find", files=files, question="operating margin in Q2 2025")
    assert "quarter.md: T4" in found and " 7  Operating income" in found and len(found) < 8000
    assert call("run", files=files, program="```\ndivide(T4!B7, T4!B2)\n```")["display"] == "17.97%"
    assert "nowhere in the document" in call("run", files=files, program="add(1286, 1047)")


def test_a_long_result_is_cut_short(call):
    Path("long.csv").write_text("Item,Cost\n" + "".join(f"Part {n},{n}\n" for n in range(3000)))
    reply = call("run", files=["long.csv"], program="set(T1!B:B)")
    assert len(json.dumps(reply)) < 6000 and reply["value"][-1] == "and 2,980 more"


def test_only_reports_under_the_folders_are_opened(call, scratch):
    (outside := scratch / "private.csv").write_text("Item,2024\nSalary,91000\n")
    Path("link.csv").symlink_to(outside)
    Path("up").symlink_to(scratch)
    Path(".hidden.csv").write_text(outside.read_text())
    Path("alias.csv").symlink_to("sales.csv")
    for name in ("../private.csv", str(outside), "link.csv", "up/private.csv", ".hidden.csv", ""):
        assert "list_files" in call("run", files=[name], program="lookup(T1!B2)")
    assert call("list_files", containing=".CSV")["files"] == [
        "alias.csv",
        "questions.csv",
        "sales.csv",
    ]
    assert call("run", files=["alias.csv"], program="lookup(T1!D3)")["value"] == 6240


def test_check_names_the_misprint(call):
    assert not call("check", file="report.html")["findings"]
    Path("slip.html").write_text(Path("report.html").read_text().replace("1,911", "1,191", 1))
    assert "1,191" in call("check", file="slip.html")["findings"][0]["places"][0]


def test_check_sets_a_memo_against_reports(call):
    Path("memo.md").write_text(
        "Revenue was $4,680 million in 2024. Net income was $525 million in 2024."
    )
    claims = call("check", file="memo.md", against=["report.html", "quarter.md"])["claims"]
    assert [each["verdict"] for each in claims] == ["differs", "agrees"]


def test_a_changed_file_is_read_again(call):
    for value in (17, 18):
        Path("a.csv").write_text(f"Item,2024\nRent,{value}\n")
        assert call("run", files=["a.csv"], program="lookup(T1!B2)")["value"] == value


def test_a_missing_folder_is_one_line(capsys):
    assert main(["mcp", "nowhere"]) == 2
    assert "not a folder" in capsys.readouterr().err


def test_show_about_has_the_terms_of_a_formula(capsys):
    assert main(["show", "report.html", "--about", "interest coverage in 2024"]) == 0
    shown = capsys.readouterr().out
    assert "Operating income" in shown and "Interest expense" in shown
