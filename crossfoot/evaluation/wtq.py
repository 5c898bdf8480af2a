"""WikiTableQuestions: whether the answers are the same, in any order."""

import re
import unicodedata
from collections.abc import Sequence, Set
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from crossfoot.datasets import wtq
from crossfoot.document.figures import parse_figure
from crossfoot.evaluation import text
from crossfoot.evaluation.case import Case, Scores
from crossfoot.executor.trace import Trace, json_value

_ASIDE = re.compile(r"(?<=\S) ?(?:\([^()]*\)|\[[^\[\]]*\])$")
_PLAIN = str.maketrans("‐‑‒–—−‘’“”", "------''\"\"")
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
    return agrees(answers, set(value) if isinstance(value, tuple) else {value})


def agrees(answers: Sequence[str], given: Set[Fraction | float | str]) -> bool:
    return len(given) == len(set(answers)) and all(
        any(_same(answer, each) for each in given) for answer in answers
    )


def _entry(name: str, trace: Trace | None) -> object:
    return {"id": name, "answer": trace and json_value(trace.value)}


def _scores(answers: Sequence[str], trace: Trace | None) -> Scores:
    return {"accuracy": trace is not None and matches(answers, trace)}


def _same(answer: str, given: Fraction | float | str) -> bool:
    """As in the set's own scorer, "17 years" is 17, and a closing aside is no part of a name."""
    if isinstance(given, str):
        return _tokens(answer) == _tokens(given)
    value = _value(answer)
    return value is not None and abs(value - given) < 1e-6


@lru_cache(maxsize=1 << 16)
def _tokens(name: str) -> list[str]:
    """The set's own scorer also drops accents, and takes all dashes and quotes as plain ones."""
    letters = unicodedata.normalize("NFKD", _ASIDE.sub("", name).translate(_PLAIN))
    return text.tokens("".join(c for c in letters if not unicodedata.combining(c)))


@lru_cache(maxsize=64)
def _value(answer: str) -> float | None:
    counted = _LEADING_NUMBER.fullmatch(answer)
    figure = parse_figure(counted[1] if counted else answer)
    return float(figure.value) if figure else None
