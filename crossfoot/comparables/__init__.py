"""A comparables grid: reports down, measures across, and every figure cited."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from crossfoot.batch import Location
from crossfoot.batch.journal import Journal, journal_path
from crossfoot.batch.schedule import resume
from crossfoot.batch.work import Job, Settings
from crossfoot.comparables.cells import cell_record
from crossfoot.comparables.model import SCALES, Grid, grid_of
from crossfoot.comparables.output import check_format, write
from crossfoot.destination import Destination, check_destination
from crossfoot.errors import CrossfootError
from crossfoot.question.periods import asked_periods
from crossfoot.readers.source import Progress


def grid(
    files: Iterable[Location] | Location,
    measures: Iterable[str] | str,
    *,
    period: str | None = None,
    scale: str | None = None,
    out: Location | None = None,
    overwrite: bool = False,
    executor: Executor | None = None,
    progress: Progress | None = None,
    min_confidence: float | None = None,
    model: Location | None = None,
    glossary: Location | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> Grid:
    """Each measure of each file: for its latest period, unless the measure or `period` names one.

    `scale` is "units", "thousands", "millions" or "billions"; by default, what most reports print.
    With `out`, a .csv, .json or .xlsx file is written too, and a run that is stopped resumes.
    """
    settings = Settings.checked(min_confidence, model, glossary, encoding, decimal)
    settings = replace(settings, record=cell_record)
    paths = _paths([files] if isinstance(files, str | os.PathLike) else files)
    questions = _questions([measures] if isinstance(measures, str) else measures, period)
    if scale is not None and scale not in SCALES:
        raise CrossfootError(f"The scale cannot be {scale!r}. Give one of {', '.join(SCALES)}.")
    jobs = [[Job.of(path, question) for question in questions.values()] for path in paths]
    destination = Destination(Path(out), "grid", overwrite) if out else None
    if destination:
        check_format(destination.path)
        destination.check([*paths, settings.glossary])
        check_destination(journal_path(destination.path), paths)

    kept = destination and Journal(journal_path(destination.path), settings.fingerprint())
    with kept or nullcontext() as journal:
        record = resume(journal, [job for row in jobs for job in row], settings, executor, progress)
        made = grid_of(paths, list(questions), [list(map(record, row)) for row in jobs], scale)
        if destination and journal:
            write(made, destination)
            journal.discard()
    return made


def _paths(files: Iterable[Location]) -> list[Path]:
    given = list(files)
    if not given or not all(isinstance(file, str | os.PathLike) for file in given):
        raise CrossfootError("A grid takes the paths of one or more reports. Give a list of them.")
    return list(dict.fromkeys(map(Path, given)))


def _questions(measures: Iterable[str], period: str | None) -> dict[str, str]:
    given = list(measures)
    if not given or not all(isinstance(each, str) and each.strip() for each in given):
        raise CrossfootError('A grid takes one or more measures, as text. Give one like "revenue".')
    if period is not None and not asked_periods(str(period)):
        raise CrossfootError(f'{period!r} names no period. Give one like "2024" or "Q2 2025".')
    names = (" ".join(measure.split()) for measure in given)
    return {
        name: name if period is None or asked_periods(name) else f"{name.rstrip('?')} in {period}"
        for name in names
    }
