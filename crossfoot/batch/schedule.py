"""Cutting a batch into chunks, and handing them to an executor."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from functools import partial
from pathlib import Path
from typing import TypeVar
from uuid import uuid4

from crossfoot.batch.errors import BatchError
from crossfoot.batch.journal import Journal
from crossfoot.batch.work import Job, Record, Settings, answer_chunk
from crossfoot.readers.source import Progress

_FEWEST_CHUNKS = 8
_SMALLEST_CHUNK = 4
_LARGEST_CHUNK = 64

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def answer_all(
    jobs: Sequence[Job],
    settings: Settings,
    executor: Executor | None,
    keep: Callable[[dict[Job, Record]], None],
) -> None:
    """Gives `keep` the records of each chunk as it finishes, in any order."""
    work = partial(answer_chunk, settings=settings, run=uuid4().hex)
    # With no executor, each answer is kept as soon as it is there.
    parts = (
        chunks(jobs) if executor is not None else ([job] for chunk in chunks(jobs) for job in chunk)
    )
    run_each(work, parts, executor, lambda part, found: keep(dict(zip(part, found, strict=True))))


def run_each(
    work: Callable[[Item], Outcome],
    items: Iterable[Item],
    executor: Executor | None,
    keep: Callable[[Item, Outcome], None],
) -> None:
    """Gives `keep` each item with its outcome as it finishes, in any order."""
    if executor is None:
        for item in items:
            keep(item, work(item))
        return
    pending = {}
    try:
        for item in items:
            pending[executor.submit(work, item)] = item
        for future in as_completed(pending):
            keep(pending.pop(future), future.result())
    except BrokenExecutor:
        raise BatchError(
            "A worker died, perhaps for lack of memory. Run the batch again, with fewer workers."
        ) from None
    finally:
        for future in pending:
            future.cancel()


def resume(
    journal: Journal | None,
    jobs: Sequence[Job],
    settings: Settings,
    executor: Executor | None,
    progress: Progress | None,
) -> Callable[[Job], Record]:
    """Answers what the journal lacks, and gives the means of looking up any job's record."""
    left = {job: None for job in jobs if not (journal and journal.is_done(job))}
    total = len(set(jobs))
    held: dict[Job, Record] = {}

    def keep(records: dict[Job, Record]) -> None:
        (journal.add if journal else held.update)(records)
        for job in records:
            del left[job]
        if progress:
            progress(total - len(left), total)

    keep({})
    answer_all(list(left), settings, executor, keep)
    return journal.get if journal else held.__getitem__


def chunks(jobs: Sequence[Job]) -> Iterator[list[Job]]:
    """Each chunk is on one file, and a job that is repeated is done once.

    Every worker that gets a part of a file has to read it, so a file is split only when it has a
    large share of the questions, or more than a kill should lose.
    """
    by_file: dict[Path, list[Job]] = defaultdict(list)
    for job in dict.fromkeys(jobs):
        by_file[job.file].append(job)
    size = min(max(math.ceil(len(jobs) / _FEWEST_CHUNKS), _SMALLEST_CHUNK), _LARGEST_CHUNK)
    for together in by_file.values():
        count = math.ceil(len(together) / size)
        yield from (together[start::count] for start in range(count))
