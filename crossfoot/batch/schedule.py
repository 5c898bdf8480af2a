"""Cutting a batch into chunks, and handing them to an executor."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, as_completed
from pathlib import Path
from uuid import uuid4

from crossfoot.batch.errors import BatchError
from crossfoot.batch.journal import Journal
from crossfoot.batch.work import Job, Record, Settings, answer_chunk
from crossfoot.readers.source import Progress

_FEWEST_CHUNKS = 8
_SMALLEST_CHUNK = 4
_LARGEST_CHUNK = 64


def answer_all(
    jobs: Sequence[Job],
    settings: Settings,
    executor: Executor | None,
    keep: Callable[[dict[Job, Record]], None],
) -> None:
    """Gives `keep` the records of each chunk as it finishes, in any order."""
    run = uuid4().hex
    if executor is None:
        for chunk in chunks(jobs):
            for job in chunk:
                keep({job: answer_chunk([job], settings, run)[0]})
        return
    pending = {}
    try:
        for chunk in chunks(jobs):
            pending[executor.submit(answer_chunk, chunk, settings, run)] = chunk
        for future in as_completed(pending):
            keep(dict(zip(pending.pop(future), future.result(), strict=True)))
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
