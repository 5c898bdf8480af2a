"""The built wheel, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LINKED = ("executor", "generator", "grammar", "retriever")

OFFLINE = """
import socket, sys

def refuse(*_, **__):
    raise OSError("the network is off")

socket.socket.connect = socket.getaddrinfo = refuse
sys.modules.update(dict.fromkeys(["torch", "transformers", "onnx", "pandas", "safetensors"]))
import crossfoot
from crossfoot.cli import main

assert crossfoot.__file__.startswith(sys.argv[1])
sys.exit(main(["ask", sys.argv[2], "What was net income in 2024?", "--json"]))
"""


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from a copy without the links, as a clone on Windows is."""
    source = tmp_path_factory.mktemp("source")
    ignore = shutil.ignore_patterns("__pycache__", *LINKED)
    for name in ("crossfoot", *LINKED):
        shutil.copytree(ROOT / name, source / name, ignore=ignore)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", str(source)]
    subprocess.run(command, check=True, capture_output=True)
    (path,) = (source / "dist").iterdir()
    return zipfile.ZipFile(path)


def test_the_wheel_holds_every_file_and_one_top_level_name(wheel):
    wanted = {
        Path(folder, name).relative_to(ROOT).as_posix()
        for folder, _, names in os.walk(ROOT / "crossfoot", followlinks=True)
        for name in names
        if "__pycache__" not in folder
    }
    assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted


def test_it_answers_with_no_network_and_no_torch(wheel, tmp_path):
    wheel.extractall(tmp_path)
    # A user's own module of this name must not get in the way.
    (tmp_path / "retriever.py").write_text("raise SystemExit('the wrong retriever')")
    command = [sys.executable, "-c", OFFLINE, str(tmp_path), str(ROOT / "examples/report.html")]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["display"] == "$552 million"
