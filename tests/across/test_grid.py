import csv
import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openpyxl
import pytest

import crossfoot
from crossfoot.batch import work
from crossfoot.cli import main

FILES = ["report.html", "peers/bramley.md", "peers/dunmore.md"]
MEASURES = ["revenue", "operating margin", "R&D", "diluted EPS"]


def values(grid):
    return [[row.cells[name].value for name in grid.measures] for row in grid.rows]


def test_one_scale_with_the_period_and_currency_and_no_guess():
    grid = crossfoot.grid(FILES, MEASURES)
    assert grid.scale == "millions"
    assert values(grid) == [
        [4680, 749 / 4680, 562, 3.72],
        [1873.412, 263663 / 1873412, 168.53, 2.41],
        [2954, 372 / 2954, None, 1.58],
    ]
    last = grid.rows[-1]
    assert (last.period, last.currency) == ("12m to 2024-12-31", "EUR")
    assert "R&D" in last.cells["R&D"].reason
    assert grid.to_frame().loc["peers/bramley.md", "revenue"] == 1873.412
    assert json.loads(json.dumps(grid.to_dict()))["rows"][0]["cells"]["revenue"]["amount"] == 4.68e9


def test_a_period_and_a_scale_may_be_named():
    grid = crossfoot.grid(
        "report.html", ["revenue", "revenue 2022"], period="2023", scale="billions"
    )
    assert values(grid) == [[4.152, 3.785]]
    assert grid.rows[0].remarks == "revenue 2022: 12m to 2022-12-31"


def test_net_income_is_the_company_s_own_share_and_the_other_line_is_named():
    page = Path("peers/bramley.md")
    shares = (
        "| Net income | 188,960 | 161,319 |\n"
        "| Less: net income attributable to noncontrolling interests | 8,460 | 7,019 |\n"
        "| Net income attributable to Bramley Sensors Corporation | $180,500 | $154,300 |"
    )
    page.write_text(page.read_text().replace("| Net earnings | $188,960 | $161,319 |", shares))
    measures = ["net income", "net margin", "consolidated net income"]
    grid = crossfoot.grid([page], measures)
    assert values(grid) == [[180500, 180500 / 1873412, 188960]]
    assert 'On the line "Net income", it is $188,960 thousand.' in (
        grid.rows[0].cells["net income"].notes
    )
    answer = crossfoot.ask(crossfoot.read(page), "What was net income in 2023?")
    told = " ".join((answer.display, *answer.notes))
    assert "161,319" in told and "154,300" in told


def test_a_figure_that_stops_before_the_latest_period_is_left_out():
    page = Path("peers/bramley.md")
    page.write_text(page.read_text().replace("| 168,530 |", "| |"))
    assert values(crossfoot.grid([page], ["R&D"], min_confidence=0.01)) == [[None]]


def test_a_bad_file_is_an_error_row(capsys):
    assert main(["grid", "gone.pdf", "report.html", "--ask", "revenue", "--out", "g.csv"]) == 1
    assert "4,680" in capsys.readouterr().out
    with open("g.csv", encoding="utf-8-sig") as file:
        bad, good = csv.DictReader(file)
    assert (bad["revenue"], good["revenue"]) == ("", "4680.0") and "gone.pdf" in bad["notes"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"out": "grid.txt"}, "End its name"),
        ({"out": "sales.csv"}, "--overwrite"),
        ({"period": "soon"}, "names no period"),
        ({"scale": "dozens"}, "scale"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(crossfoot.CrossfootError, match=cause):
        crossfoot.grid(FILES, MEASURES, **options)


def test_a_stopped_run_resumes_on_any_executor(monkeypatch):
    def stop(done, _):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        crossfoot.grid(FILES, ["revenue"], out="g.json", progress=stop)
    opened, read = [], work.read
    monkeypatch.setattr(work, "read", lambda path, **k: opened.append(path.name) or read(path, **k))
    with ThreadPoolExecutor(2) as executor:
        grid = crossfoot.grid(FILES, ["revenue"], out="g.json", executor=executor)
    assert (opened, values(grid)) == (["dunmore.md"], [[4680], [1873.412], [2954]])
    assert not Path("g.json.partial").exists()


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_the_workbook_is_live_and_libreoffice_agrees(scratch):
    shutil.copy("peers/corvid.md", "=1+1.md")
    grid = crossfoot.grid([*FILES, "=1+1.md"], [*MEASURES, "revenue growth"], out="g.xlsx")
    book = openpyxl.load_workbook("g.xlsx")
    assert book["Grid"]["D3"].value.endswith("/1000") and "Inputs!" in book["Grid"]["E2"].value
    assert book["Inputs"].cell(book["Inputs"].max_row, 1).data_type == "s"
    profile = f"-env:UserInstallation={(scratch / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
        "g.xlsx",
    ]
    subprocess.run(command, check=True, capture_output=True)
    sheet = openpyxl.load_workbook("out/g.xlsx", data_only=True)["Grid"]
    for row, own in zip(sheet["D2:H5"], values(grid), strict=True):
        assert [cell.value for cell in row] == pytest.approx(own)
