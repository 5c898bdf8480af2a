"""How an authored question is written down: one line, under a line that names its report.

    @ filings/ACME_10-K_2023-12-31.html
    How much [M cash] did [S Europe] hold [P in 2023]? |  | lookup(T4!B3)
    Which [N region] grew fastest? | label growth members which | subtract(T4!B3, T4!C3), ...

The brackets give the words' roles. The second field lists the task's choices that are not the
default, and is ``?`` where the frame is not labelled. The program is ``none`` where the report
cannot answer.
"""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from crossfoot.datasets.synthetic.marking import Marked, marked
from crossfoot.grammar.parser import parse
from crossfoot.grammar.syntax import Program
from crossfoot.question.roles import Role
from crossfoot.question.task import CHOICES, Join, Task, Within

ROLES = dict(zip("AMBSmbXNRTPpCFUKV", list(Role)[1:], strict=False)) | Role.__members__
"""The roles of a definition go by their names, and the others, in their order, by a letter."""
_CHOICES = {
    f"{'by_' * (kind is Within)}{choice.name.lower()}": choice
    for kind in CHOICES
    for choice in list(kind)[1:]
}
_SPAN = re.compile(r"\[(\w+) ([^\[\]]*)\]")


@dataclass(frozen=True)
class Line:
    question: Marked
    task: Task | None
    program: Program | None


def parsed(line: str) -> Line:
    text, task, program = (part.strip() for part in line.split("|"))
    first, *pieces = _SPAN.split(text)
    question = marked(first)
    for role, own, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        question += marked(own, ROLES[role]) + marked(after)
    return Line(
        question,
        None if task == "?" else _task(task.split()),
        None if program == "none" else parse(program),
    )


def _task(names: Sequence[str]) -> Task:
    """After a word for what is gone across, "sum" is the gathering. Before it, it is the join."""
    task = Task()
    for name in names:
        choice = Join.SUM if name == "sum" and not task.across else _CHOICES[name]
        task = Task._make(choice if type(own) is type(choice) else own for own in task)
    return task


@cache
def lines() -> Mapping[str, Sequence[str]]:
    """By report, named as in ``hitab/1204``."""
    found: dict[str, list[str]] = defaultdict(list)
    for file in sorted(files(__package__).iterdir(), key=lambda each: each.name):
        text = file.read_text(encoding="utf-8") if file.name.endswith(".txt") else ""
        for block in text.split("@ ")[1:]:
            report, *own = filter(None, block.splitlines())
            found[report] += own
    return dict(found)
