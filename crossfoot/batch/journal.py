"""The answers so far. SQLite keeps them whole through a kill, and keeps a second run out."""

import json
import sqlite3
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import TracebackType

from crossfoot.batch.errors import BatchError
from crossfoot.batch.work import Job, Record
from crossfoot.destination import checksum
from crossfoot.readers import limits

_APPLICATION = int.from_bytes(b"XFOO")
_VERSION = 1


def journal_path(out: Path) -> Path:
    return out.with_name(f"{out.name}.partial")


def _content(report: Path) -> str | None:
    """Size and time would not do: a corrected figure keeps the one, and a copy may keep both."""
    try:
        readable = report.is_file() and report.stat().st_size <= limits.BYTES.most
        return checksum(report) if readable else None
    except (OSError, ValueError):
        return None


class Journal:
    """An answer is found by all that it depends on, so nothing stale can be taken for done."""

    def __init__(self, path: Path, fingerprint: str) -> None:
        self._path, self._fingerprint = path, fingerprint
        self._content = cache(_content)
        try:
            self._database = sqlite3.connect(path, timeout=0)
        except sqlite3.Error as error:
            raise self._unusable(error) from None
        try:
            self._prepare()
        except sqlite3.Error as error:
            self._database.close()
            raise self._unusable(error) from None

    def __enter__(self) -> "Journal":
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        self._database.close()
        if isinstance(error, sqlite3.Error):
            raise self._unusable(error) from None

    def is_done(self, job: Job) -> bool:
        """An error does not count: its cause may have been mended since."""
        query = "SELECT 1 FROM answers WHERE key = ? AND status != 'error'"
        return self._database.execute(query, [self._key(job)]).fetchone() is not None

    def get(self, job: Job) -> Record:
        query = "SELECT record FROM answers WHERE key = ?"
        record: Record = json.loads(self._database.execute(query, [self._key(job)]).fetchone()[0])
        return record

    def add(self, records: Mapping[Job, Record]) -> None:
        rows = [(self._key(job), each["status"], json.dumps(each)) for job, each in records.items()]
        with self._database:
            self._database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", rows)

    def discard(self) -> None:
        self._database.close()
        self._path.unlink()

    def _prepare(self) -> None:
        execute = self._database.execute
        execute("PRAGMA locking_mode = EXCLUSIVE")
        with self._database:
            execute("BEGIN EXCLUSIVE")
            if not execute("SELECT 1 FROM sqlite_master").fetchone():
                execute(f"PRAGMA application_id = {_APPLICATION}")
                execute(f"PRAGMA user_version = {_VERSION}")
                execute("CREATE TABLE answers (key TEXT PRIMARY KEY, status TEXT, record TEXT)")
            marks = [
                execute(f"PRAGMA {n}").fetchone()[0] for n in ("application_id", "user_version")
            ]
            if marks != [_APPLICATION, _VERSION]:
                raise sqlite3.DatabaseError("it is not from this version of Crossfoot")

    def _key(self, job: Job) -> str:
        return json.dumps([str(job.file), self._content(job.file), job.question, self._fingerprint])

    def _unusable(self, error: sqlite3.Error) -> BatchError:
        if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
            return BatchError(f"Another batch is using {self._path}. Wait for it, or stop it.")
        return BatchError(
            f"Cannot keep progress in {self._path}: {error}. Move it, or name another output."
        )
