"""WikiTableQuestions: people's questions about Wikipedia's tables, with answers but no programs."""

import re
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path

from crossfoot.datasets.example import Example
from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.readers.inputs import to_document

_ESCAPES = {"n": "\n", "p": "|", "\\": "\\"}


def is_measured(table: str) -> bool:
    """One table in four is kept for measuring, and nothing is fitted on it."""
    return zlib.crc32(table.encode()) % 4 == 0


def is_for_judge(table: str) -> bool:
    """An eighth of the others, which the searcher never sees, so that the judge sees it err."""
    return not is_measured(table) and zlib.crc32(table.encode()) // 4 % 8 == 0


def questions(path: Path, *, measured: bool) -> Iterator[Example]:
    """Those for measuring, or else those for the judge.

    `path` is such as data/training.tsv. Only that file has tables that are not for measuring.
    """
    if path.name != "training.tsv":
        return _questions(path, lambda _: measured)
    return _questions(path, is_measured if measured else is_for_judge)


def for_searcher(path: Path) -> Iterator[Example]:
    """All the rest."""
    is_training = path.name == "training.tsv"
    return _questions(path, lambda own: is_training and not (is_measured(own) or is_for_judge(own)))


def _questions(path: Path, is_wanted: Callable[[str], bool]) -> Iterator[Example]:
    try:
        lines = path.read_text(encoding="utf-8").splitlines()[1:]
        rows = [(a, b, c, d) for a, b, c, d in (line.split("\t") for line in lines)]
    except (OSError, ValueError) as error:
        raise CrossfootError(
            f"{path} is not in the layout of WikiTableQuestions; see docs/datasets.md"
        ) from error
    for name, question, table, target in rows:
        if is_wanted(table):
            answers = tuple(map(_unescaped, target.split("|")))
            document = _document((path.parent.parent / table).with_suffix(".tsv"))
            yield Example(name, document, _unescaped(question), None, answers=answers)


@lru_cache(maxsize=2048)
def _document(path: Path) -> Document:
    try:
        lines = path.read_text(encoding="utf-8").removesuffix("\n").split("\n")
    except (OSError, ValueError) as error:
        raise CrossfootError(
            f"cannot read the table {path}; keep the set's folders whole"
        ) from error
    rows = [[" ".join(_unescaped(text).split()) for text in line.split("\t")] for line in lines]
    return to_document(rows, None)


def _unescaped(text: str) -> str:
    return re.sub(r"\\([np\\])", lambda match: _ESCAPES[match[1]], text)
