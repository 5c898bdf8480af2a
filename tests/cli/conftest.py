import io
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

from crossfoot.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass
class Result:
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """A working folder with the examples in it, and no colour forced from outside."""
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "CROSSFOOT_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture
def cli(capsys, monkeypatch):
    def call(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        try:
            status = main(arguments)
        except SystemExit as leaving:
            status = leaving.code
        return Result(status, *capsys.readouterr())

    return call
