"""Every example in the README and the docs runs, and prints what the page shows."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import crossfoot
from crossfoot.cli import parse_arguments
from crossfoot.cli.repl.commands import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))
}


def blocks(language):
    return [
        pytest.param(block, id=f"{path.name}-{number}")
        for path, text in PAGES.items()
        for number, block in enumerate(re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S))
    ]


@pytest.fixture(autouse=True)
def clone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in PAGES[p]], ids=lambda p: p.name)
def test_python_examples(page):
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted and not result.failed


@pytest.mark.parametrize("block", blocks("console"))
def test_transcripts(block):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.defpath])
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
        done = subprocess.run(
            command,
            shell=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            env={"PATH": path, "COLUMNS": "100", "PYTHONUTF8": "1"},
        )
        assert without_confidence(done.stdout) == without_confidence(shown)


def without_confidence(output):
    """Its last digit may differ from one processor to another."""
    lines = re.sub(r"(?<=[Cc]onfidence )\d+%", "", output).strip().splitlines()
    return [line.rstrip() for line in lines]


@pytest.mark.parametrize("block", blocks("sh"))
def test_commands_that_need_data_or_hours_are_well_formed(block):
    for command in re.findall(r"^crossfoot (.*)", block.replace("\\\n", ""), re.M):
        assert parse_arguments(command.split()).run_command
    for script in re.findall(r"python (benchmarks/\S+)", block):
        assert (ROOT / script).is_file()


@pytest.mark.parametrize("block", blocks("toml"))
def test_the_glossary(block):
    Path("glossary.toml").write_text(block, encoding="utf-8")
    report = crossfoot.read("examples/report.html")
    answer = crossfoot.ask(report, "lab ratio 2024", glossary="glossary.toml")
    assert answer.program == "divide(562, 4680)"


def test_the_repl_page_lists_every_command():
    listed = re.findall(r"^\| `(:.+)` \| (.+) \|$", PAGES[ROOT / "docs" / "repl.md"], re.M)
    assert listed == [(f"{name} {c.arguments}".strip(), c.help) for name, c in COMMANDS.items()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", PAGES[path], re.M)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


def test_python_examples_pass_mypy(tmp_path):
    """Each page as a module. Our own code is only read here: CI checks that by itself."""
    for page in PAGES:
        source = "".join(each.source for each in doctest.DocTestParser().get_examples(PAGES[page]))
        (tmp_path / f"page_{page.stem}.py").write_text(source, encoding="utf-8")
    options = ["--strict", "--follow-imports=silent", f"--cache-dir={ROOT / '.mypy_cache'}"]
    pages = sorted(map(str, tmp_path.glob("page_*.py")))
    command = [sys.executable, "-m", "mypy", *options, *pages]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
