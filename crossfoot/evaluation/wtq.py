"""WikiTableQuestions: whether the answers are the same, in any order."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path

from crossfoot.datasets import wtq
from crossfoot.document.figures import parse_figure
from crossfoot.evaluation import text
from crossfoot.evaluation.case import Case, Scores
from crossfoot.executor.trace import Trace, json_value

_ASIDE = re.compile(r"(?<=\S) ?(?:\([^()]*\)|\[[^\[\]]*\])$")
_LEADING_NUMBER = re.compile(r"([-\d,.]+) [a-z]+")


def cases(path: Path, limit: int | None = None) -> list[Case]:
    return [
        Case(
            *(each.id, each.document, each.question, "all", list(each.answers)),
            score=partial(_scores, each.answers),
            predict=partial(_entry, each.id),
        )
        for each in islice(wtq.questions(path, measured=True), limit)
    ]


def matches(answers: Sequence[str], trace: Trace) -> bool:
    value = trace.value
    if isinstance(value, bool):
        value = "yes" if value else "no"
    given: set[Fraction | str] = set(value) if isinstance(value, tuple) else {value}
    return len(given) == len(set(answers)) and all(
        any(_same(answer, each) for each in given) for answer in answers
    )


def _entry(name: str, trace: Trace | None) -> object:
    return {"id": name, "answer": trace and json_value(trace.value)}


def _scores(answers: Sequence[str], trace: Trace | None) -> Scores:
    return {"accuracy": trace is not None and matches(answers, trace)}


def _same(answer: str, given: Fraction | str) -> bool:
    """As in the set's own scorer, "17 years" is 17, and a closing aside is no part of a name."""
    if isinstance(given, str):
        return text.tokens(_ASIDE.sub("", answer)) == text.tokens(_ASIDE.sub("", given))
    counted = _LEADING_NUMBER.fullmatch(answer)
    figure = parse_figure(counted[1] if counted else answer)
    return figure is not None and abs(figure.value - given) < 1e-6
