"""The language's pages, and the examples in its docstrings, say what the code does."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

from crossfoot.executor import errors as running
from crossfoot.grammar import errors as static
from crossfoot.grammar.operations import OPERATIONS
from crossfoot.pipeline.result import execute
from crossfoot.readers import read

ROOT = Path(__file__).parents[2]
LANGUAGE, AGENTS = (
    (ROOT / "docs" / name).read_text(encoding="utf-8") for name in ("language.md", "agents.md")
)


def test_the_reference_is_the_operation_table():
    listed = re.findall(r"^\| `(\w+\([a-z ,.]+\))` \| (.+) \| (.+) \|$", LANGUAGE, re.MULTILINE)
    assert listed == [(each.signature, each.gives, each.help) for each in OPERATIONS.values()]


def test_the_prompt_has_every_operation():
    assert all(f"  {each.signature}: {each.help}\n" in AGENTS for each in OPERATIONS.values())


def test_every_error_of_a_program_text_is_listed():
    names = {name for name in (*vars(static), *vars(running)) if name.endswith("Error")}
    assert {name for name in names if f"`{name}`" not in LANGUAGE} == {"UnknownOperationError"}


def test_the_table_of_sets():
    report = read(ROOT / "examples" / "report.html")
    section = LANGUAGE.partition("| To get |")[2].partition("\n\n")[0]
    rows = re.findall(r"\| `(.+)` \| (.+) \|$", section, re.MULTILINE)
    assert rows and rows == [(program, execute(program, report).display) for program, _ in rows]


def test_the_table_of_units():
    report = read(ROOT / "examples" / "report.html")
    rows = re.findall(r"^\| `(.+)` \| ([\d.]+) \| (\w+) \| ([\d.]+) \| (.+) \|$", LANGUAGE, re.M)
    assert rows
    for program, value, unit, scale, display in rows:
        answer = execute(program, report)
        assert float(answer.value) == pytest.approx(float(value), rel=1e-3)
        assert (answer.unit, float(answer.scale), answer.display) == (unit, float(scale), display)


@pytest.mark.parametrize(
    "name",
    [
        "grammar.next",
        "grammar.operations",
        "grammar.parser",
        "executor.interpreter",
        "pipeline.result",
    ],
)
def test_the_docstrings_run(name):
    result = doctest.testmod(importlib.import_module(f"crossfoot.{name}"))
    assert result.attempted and not result.failed
