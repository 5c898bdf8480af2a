import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import crossfoot

COSTS = "Cost,2024,2023\nRent,4120,3877\n{label},9{digits}5,8641\nTotal,13505,12518\n"


@pytest.fixture(autouse=True)
def files(scratch):
    Path("right.csv").write_text(COSTS.format(label="Wages", digits="38"))
    Path("wrong.csv").write_text(COSTS.format(label="Wages", digits="83"))


def test_the_status_says_whether_anything_was_found(cli):
    right, wrong, absent = (cli("check", name) for name in ("right.csv", "wrong.csv", "no.csv"))
    assert (right.status, wrong.status, absent.status) == (0, 1, 2)
    assert "No findings in 2 checks" in right.out
    assert "swapped digits" in wrong.out and "[9835]" in wrong.out
    assert len(absent.err.splitlines()) == 1


def test_json_gives_the_culprit_first_with_its_span(cli):
    record = json.loads(cli("check", "wrong.csv", "--json").out)
    (finding,) = record["findings"]
    assert (record["version"], record["checked"]) == (1, 2)
    assert (finding["printed"], finding["expected"], finding["correction"]) == (13505, 13955, 9385)
    assert Path("wrong.csv").read_text()[slice(*finding["places"][0]["span"])] == "9835"


def test_the_page_marks_the_cell_and_keeps_text_as_text(cli):
    Path("odd.csv").write_text(COSTS.format(label="<img src=x>\x1b[2J", digits="83"))
    result = cli("check", "odd.csv", "--html", "page.html")
    page = Path("page.html").read_text()
    assert re.search(r"likely slip</span><mark[^>]*>9835<", page)
    assert "&lt;img" in page and "<img" not in page and "\x1b" not in page + result.out


def test_the_page_never_replaces_the_report(cli):
    before = Path("report.html").read_bytes()
    assert cli("check", "report.html", "--html", "report.html", "--overwrite").status == 2
    assert Path("report.html").read_bytes() == before


def test_many_files_are_each_checked_whatever_one_does(cli):
    result = cli("check", "wrong.csv", "no.csv", "right.csv", "--json")
    records = [json.loads(line) for line in result.out.splitlines()]
    assert [(len(r["findings"]), bool(r["error"])) for r in records] == [(1, 0), (0, 1), (0, 0)]
    assert result.status == 2
    listed = cli("check", "wrong.csv", "right.csv")
    assert listed.status == 1 and "right.csv: No findings" in listed.out


def test_any_executor_gives_the_same_records():
    files = ["wrong.csv", "report.html", "wrong.csv"]
    with ThreadPoolExecutor(2) as pool:
        assert crossfoot.check_many(files, executor=pool) == crossfoot.check_many(files)


def test_the_repl_checks_its_report(cli):
    assert "1 finding in 2 checks" in cli("repl", "wrong.csv", stdin=":check").out


def test_a_claim_that_differs_is_something_found(cli):
    arguments = "check", "memo.md", "--against", "report.html"
    result = cli(*arguments, "--json", "--html", "page.html")
    verdicts = [claim["verdict"] for claim in json.loads(result.out)["claims"]]
    assert (result.status, verdicts) == (1, ["agrees", "agrees", "differs", "unknown"])
    assert Path("page.html").read_text().count("<details open>") == 1
    assert cli(*arguments, "--html", "report.html", "--overwrite").status == 2
