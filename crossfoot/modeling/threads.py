"""How many cores Crossfoot may use, and work that is given to another one."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from crossfoot.errors import CrossfootError

Job = TypeVar("Job")
Result = TypeVar("Result")


def default_threads() -> int:
    setting = os.environ.get("CROSSFOOT_THREADS") or str(min(os.cpu_count() or 1, 4))
    if not setting.isdecimal():
        raise CrossfootError(f"CROSSFOOT_THREADS is {setting!r}. Set it to a whole number.")
    return int(setting)


def started(
    work: Callable[[Job], Result], jobs: Sequence[Job], threads: int
) -> Callable[[], list[Result]]:
    """The function returned waits for the results. With one thread, it works them out.

    A job should spend its time outside Python, as a graph does, or it waits on the caller. No
    thread outlives its jobs, so a process may fork between questions.
    """
    if threads <= 1 or not jobs:
        return lambda: list(map(work, jobs))
    pool = ThreadPoolExecutor(threads)
    futures = [pool.submit(work, job) for job in jobs]
    pool.shutdown(wait=False)
    return lambda: [future.result() for future in futures]
