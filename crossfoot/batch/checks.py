"""Many reports checked, on any `concurrent.futures.Executor`."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path

from crossfoot.batch.schedule import run_each
from crossfoot.checking import check
from crossfoot.checking.review import FORMAT_VERSION, Record
from crossfoot.explain.words import error_line
from crossfoot.readers import read
from crossfoot.readers.source import Progress


def check_many(
    files: Iterable[str | os.PathLike[str]],
    *,
    executor: Executor | None = None,
    progress: Progress | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> list[Record]:
    """`Review.to_dict()` for each file, in their order, with the key "error".

    That is None, or the reason why the file could not be read.
    """
    if isinstance(files, str | os.PathLike):
        files = [files]
    paths = [Path(file).absolute() for file in files]
    distinct = list(dict.fromkeys(paths))
    records: dict[Path, Record] = {}

    def keep(path: Path, record: Record) -> None:
        records[path] = record
        if progress:
            progress(len(records), len(distinct))

    run_each(partial(_check_file, encoding=encoding, decimal=decimal), distinct, executor, keep)
    return [records[path] for path in paths]


def _check_file(path: Path, encoding: str | None, decimal: str | None) -> Record:
    try:
        record = check(read(path, encoding=encoding, decimal=decimal)).to_dict() | {"error": None}
    except Exception as error:  # Whatever one file does, the others are still checked.
        record = {"version": FORMAT_VERSION, "checked": 0, "findings": [], "coverage": None}
        record["error"] = error_line(error)
    return record | {"file": str(path)}
