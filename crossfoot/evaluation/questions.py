"""A user's own questions with their answers, and how a model fares on them.

    {"file": "report.html", "question": "Sales growth in 2024?", "answer": 0.1, "unit": "fraction"}

docs/accuracy.md describes the fields.
"""

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

import crossfoot
from crossfoot.datasets.files import DatasetError, Record
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.pipeline.result import Answer
from crossfoot.readers.inputs import to_document

VERSION = 1
TOLERANCE = 2e-4
"""As a share of the right answer, where a line gives no `tolerance` of its own."""
_UNITS = ("as printed", "fraction", "label", "bool")
_FIELDS: Mapping[str, Any] = {
    "question": str,
    "answer": int | float | str | list | None,
    "file": str | list,
    "after": list,
    "also": list,
    "scale": int | float | None,
    "tolerance": int | float,
    "kind": str,
}


@dataclass(frozen=True)
class Result:
    case: Record
    given: Answer
    """Under default settings."""
    guess: Answer

    @property
    def is_answered(self) -> bool:
        return self.given.status == "answered"

    @property
    def is_right(self) -> bool:
        """Of the best guess, which is the answer if one was given."""
        return is_right(self.guess, self.case)

    @property
    def is_miss(self) -> bool:
        is_wanted = self.case["answer"] is not None and not self.case.get("may_decline")
        return not self.is_right and (self.is_answered or is_wanted)


def cases(path: Path) -> list[Record]:
    """Every line is checked before any is asked. A file is named from the questions' folder."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except OSError as error:
        raise DatasetError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeDecodeError:
        raise DatasetError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    numbered = ((f"{path}, line {n}", line) for n, line in enumerate(lines, 1) if line.strip())
    return [_case(line, place, path.parent) for place, line in numbered]


def _case(line: str, place: str, folder: Path) -> Record:
    try:
        case = json.loads(line)
    except (ValueError, RecursionError):
        case = None
    if not isinstance(case, dict) or not {"question", "answer"} <= case.keys():
        raise DatasetError(f'{place}: give a JSON object with a "question" and an "answer"')
    if case.get("version", VERSION) != VERSION:
        raise DatasetError(f"{place}: version {case['version']!r} is unknown; upgrade Crossfoot")
    if wrong := [k for k, kind in _FIELDS.items() if k in case and not isinstance(case[k], kind)]:
        raise DatasetError(f'{place}: "{wrong[0]}" cannot be {case[wrong[0]]!r}; see the manual')
    if case.get("unit") not in (None, *_UNITS):
        raise DatasetError(f'{place}: "unit" is one of {", ".join(_UNITS)}')
    if case.keys().isdisjoint(("file", "table", "text")):
        raise DatasetError(f'{place}: there is no report; give a "file", or a "table" and "text"')
    return case | {"place": place, "folder": folder}


def results(cases: Sequence[Record], reports: Path | None, model: Path | None) -> Iterator[Result]:
    @lru_cache(maxsize=8)
    def read(*paths: Path) -> Document:
        return crossfoot.read(paths)

    for case in cases:
        try:
            if "file" in case:
                names = case["file"] if isinstance(case["file"], list) else [case["file"]]
                document = read(*((reports or case["folder"]) / str(name) for name in names))
            else:
                document = to_document(case.get("table"), case.get("text"))
            last = None
            for earlier in case.get("after", ()):
                last = crossfoot.ask(document, earlier, after=last, model=model)
            ask = partial(crossfoot.ask, document, case["question"], after=last, model=model)
            given = guess = ask()
            if given.status != "answered":
                guess = ask(min_confidence=0)
        except CrossfootError as error:
            raise DatasetError(f"{case['place']}: {error}") from None
        yield Result(case, given, guess)


def is_right(answer: Answer, case: Record) -> bool:
    wanted = case["answer"]
    if wanted is None or not answer.trace:
        return False
    value = answer.trace.value
    if not isinstance(wanted, list):
        value = value[0] if isinstance(value, tuple) and len(value) == 1 else value
        return any(_fits(value, each, answer, case) for each in (wanted, *case.get("also", ())))
    left = [] if isinstance(value, bool | Fraction | str) else list(value)
    for each in wanted:
        if not (fitting := [own for own in left if _fits(own, each, answer, case)]):
            return False
        left.remove(fitting[0])
    return not left


def _fits(value: object, wanted: object, answer: Answer, case: Record) -> bool:
    if isinstance(value, bool) or isinstance(wanted, bool):
        return value is (wanted in (True, "yes")) and wanted in (True, False, "yes", "no")
    if isinstance(wanted, str) or isinstance(value, str):
        return isinstance(value, str | Fraction) and _is_named(str(value), str(wanted))
    if not (isinstance(value, Fraction) and isinstance(wanted, int | float)):
        return False
    amount = value * (answer.scale or 1)
    if case.get("unit") == "fraction":
        value = amount
    elif answer.unit in ("percent", "points"):
        value = amount * 100
    elif case.get("scale"):
        value = amount / Fraction(case["scale"])
    return bool(abs(float(value) - wanted) <= case.get("tolerance", TOLERANCE * abs(wanted) + 1e-9))


def _is_named(label: str, wanted: str) -> bool:
    """A year is named by any header that has it and no other."""
    said, own = (set(re.findall(r"[^\W_]+", text.casefold())) for text in (label, wanted))
    years = set(re.findall(r"(?:19|20)\d\d", label))
    return said == own or years == {wanted}


def summary(found: Sequence[Result]) -> dict[str, Any]:
    """Each measure as how many, and out of how many."""
    scored = [each for each in found if not each.case.get("may_decline")]
    answerable = [each for each in scored if each.case["answer"] is not None]
    measures = {
        "accuracy": [each.is_right for each in answerable],
        "precision": [each.is_right for each in found if each.is_answered],
        "coverage": [each.is_answered for each in answerable],
        "declined": [not each.is_answered for each in scored if each.case["answer"] is None],
    }
    kinds = Counter(each.case["kind"] for each in answerable if "kind" in each.case)
    return {
        "questions": len(found),
        "scored": len(found),
        "metrics": {name: _mean(flags) for name, flags in measures.items() if flags},
        "kinds": {
            kind: _mean([each.is_right for each in answerable if each.case.get("kind") == kind])
            for kind in sorted(kinds)
        },
        "errors": Counter(_cause(each) for each in found if each.is_miss),
    }


def miss(result: Result) -> dict[str, Any]:
    guess = result.guess
    return {
        "place": result.case["place"],
        "question": result.case["question"],
        "wanted": result.case["answer"],
        "got": guess.display if guess.trace else guess.reason,
        "program": guess.program,
        "cause": _cause(result),
    }


def _cause(result: Result) -> str:
    return "given, and wrong" if result.is_answered else "withheld, and wrong"


def _mean(flags: Sequence[bool]) -> dict[str, float]:
    return {"score": round(100 * sum(flags) / len(flags), 2), "questions": len(flags)}
