import shutil
from pathlib import Path

import pytest

import crossfoot

EXAMPLES = Path(__file__).parents[2] / "examples"
PEERS = ["report.html", "peers/bramley.md", "peers/corvid.md", "peers/dunmore.md"]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "reports")
    monkeypatch.chdir(tmp_path / "reports")
    return tmp_path


@pytest.fixture(scope="module")
def report():
    return crossfoot.read(EXAMPLES / "report.html")


@pytest.fixture(scope="module")
def filings():
    return crossfoot.read([EXAMPLES / "report.html", EXAMPLES / "quarter.md"])


@pytest.fixture(scope="module")
def peers():
    return crossfoot.read([EXAMPLES / name for name in PEERS])
