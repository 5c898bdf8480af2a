"""What a worker does: answers some questions on one file. Only plain values travel either way."""

import hashlib
import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

import crossfoot
from crossfoot.batch.errors import BatchError
from crossfoot.document.model import Document
from crossfoot.explain.words import error_line
from crossfoot.modeling.folder import SHIPPED, ModelError, ModelFolder
from crossfoot.pipeline.result import Answer
from crossfoot.question.glossary import load_glossary
from crossfoot.readers import read

Record = dict[str, Any]


def whole_record(answer: Answer) -> Record:
    return dict(answer.to_dict())


@dataclass(frozen=True, slots=True)
class Job:
    file: Path
    """Absolute, since a worker may have another working folder."""
    question: str

    @classmethod
    def of(cls, file: str | os.PathLike[str], question: str) -> "Job":
        path = Path(file).absolute()
        with suppress(OSError, ValueError):
            path = Path(os.path.realpath(path.parent), path.name)
        return cls(path, question)


@dataclass(frozen=True, slots=True)
class Settings:
    min_confidence: float | None
    model: Path | None
    glossary: Path | None
    encoding: str | None
    decimal: str | None
    record: Callable[[Answer], Record] = whole_record
    """What is kept of an answer. It has a "status", and is a function that workers can import."""

    @classmethod
    def checked(
        cls,
        min_confidence: float | None,
        model: str | os.PathLike[str] | None,
        glossary: str | os.PathLike[str] | None,
        encoding: str | None,
        decimal: str | None,
    ) -> "Settings":
        """A fault here would make every row an error, so it is raised instead."""
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise BatchError(f"min_confidence is {min_confidence}. Give a number from 0 to 1.")
        load_glossary(glossary)
        model, glossary = (Path(path).absolute() if path else None for path in (model, glossary))
        return cls(min_confidence, model, glossary, encoding, decimal)

    def fingerprint(self) -> str:
        """Covers whatever could change an answer, other than its file and question."""
        model = ModelFolder(self.model or SHIPPED).manifest["checksum"]
        glossary = self.glossary.read_bytes() if self.glossary else b""
        options = repr((self.min_confidence, self.encoding, self.decimal, model))
        options += "" if self.record is whole_record else self.record.__name__
        return hashlib.sha256(options.encode() + glossary).hexdigest()


def answer_chunk(jobs: Sequence[Job], settings: Settings, run: str) -> list[Record]:
    """All of `jobs` are on one file. `run` keeps one batch from using what another has read."""
    with _SHELF_LOCK:
        report = _report(jobs[0].file, run)
    document = report.read(settings)
    if isinstance(document, str):
        return [failure(job.question, document) for job in jobs]
    return [_answer(document, job.question, settings) for job in jobs]


def failure(question: str, reason: str) -> Record:
    """With every key that an answer has."""
    return Answer.not_found(reason, question=question).to_dict() | {"status": "error"}


def _answer(document: Document, question: str, settings: Settings) -> Record:
    try:
        answer: Answer = crossfoot.ask(
            document,
            question,
            min_confidence=settings.min_confidence,
            model=settings.model,
            glossary=settings.glossary,
        )
        return settings.record(answer)
    except ModelError:
        raise
    except Exception as error:  # Whatever one question does, the others are still answered.
        return failure(question, error_line(error))


@dataclass
class _Report:
    """A file that the chunks in one process share, and so read and index once."""

    path: Path
    outcome: Document | str | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    def read(self, settings: Settings) -> Document | str:
        """The document, or why it cannot be read."""
        with self.lock:
            if self.outcome is None:
                try:
                    self.outcome = read(
                        self.path, encoding=settings.encoding, decimal=settings.decimal
                    )
                except Exception as error:  # Likewise for one file.
                    self.outcome = error_line(error)
            return self.outcome


_SHELF_LOCK = threading.Lock()


@lru_cache(maxsize=4)
def _report(path: Path, run: str) -> _Report:
    """Chunks arrive file by file, so a few are enough, and memory does not grow with the files."""
    return _Report(path)
