"""Many questions over many files, on any `concurrent.futures.Executor`."""

import os
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Executor
from pathlib import Path

from crossfoot.batch.journal import Journal, journal_path
from crossfoot.batch.output import check_format, check_same_batch, write
from crossfoot.batch.questions import read_questions
from crossfoot.batch.schedule import answer_all, resume
from crossfoot.batch.work import Job, Record, Settings, failure
from crossfoot.destination import Destination, check_destination
from crossfoot.readers.source import Progress

Location = str | os.PathLike[str]


def ask_many(
    questions: Iterable[tuple[Location, str]],
    *,
    executor: Executor | None = None,
    min_confidence: float | None = None,
    model: Location | None = None,
    glossary: Location | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> list[Record]:
    """`Answer.to_dict()` for each pair of file and question, in their order.

    A bad file or question gives a record with the status "error" and a reason.
    """
    settings = Settings.checked(min_confidence, model, glossary, encoding, decimal)
    jobs = [Job.of(file, question) for file, question in questions]
    records: dict[Job, Record] = {}
    answer_all(jobs, settings, executor, records.update)
    return [records[job] for job in jobs]


def run_batch(
    questions: Location,
    out: Location,
    *,
    executor: Executor | None = None,
    overwrite: bool = False,
    progress: Progress | None = None,
    min_confidence: float | None = None,
    model: Location | None = None,
    glossary: Location | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Counter[str]:
    """Answers a file of questions into `out`, and counts the rows of each status.

    Answers collect in ``OUT.partial`` until all are there, so a run that is stopped resumes.
    Without `overwrite`, `out` may replace only unedited earlier answers to these questions.
    """
    settings = Settings.checked(min_confidence, model, glossary, encoding, decimal)
    source, out = Path(questions), Path(out)
    check_format(out)
    entries = read_questions(source)
    jobs = [entry.job for entry in entries if entry.job]
    inputs = {source, settings.glossary, *(job.file for job in jobs)}
    destination = Destination(out, "batch output", overwrite)
    destination.check(inputs)
    check_destination(journal_path(out), inputs)
    if not overwrite:
        check_same_batch(out, entries)

    with Journal(journal_path(out), settings.fingerprint()) as journal:
        resume(journal, jobs, settings, executor, progress)
        records = (journal.get(e.job) if e.job else failure(e.question, e.fault) for e in entries)
        statuses = write(destination, entries, records)
        journal.discard()
    return statuses
