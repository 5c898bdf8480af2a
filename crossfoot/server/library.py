"""The files that a server may open: those under its folders, once links are resolved."""

import os
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.readers import read

MOST_FILES = 20
"""In one call."""
_KEPT = 8
_REPORTS = frozenset(
    {".csv", ".docx", ".htm", ".html", ".markdown", ".md", ".ods", ".pdf", ".tab", ".tsv"}
    | {".json", ".jsonl", ".parquet", ".txt", ".xhtml", ".xls", ".xlsm", ".xlsx"}
)

Stamp = tuple[Path, int, int, int]


class Library:
    def __init__(
        self, folders: Sequence[Path], encoding: str | None = None, decimal: str | None = None
    ) -> None:
        for folder in folders:
            if not folder.is_dir():
                raise CrossfootError(f"{folder} is not a folder. Name one that holds reports.")
        self._folders = list(dict.fromkeys(folder.resolve() for folder in folders))
        self._encoding, self._decimal = encoding, decimal
        self._report = lru_cache(_KEPT)(self._read)
        self._joined = lru_cache(2)(self._join)

    def names(self) -> Iterator[str]:
        """As `open` takes them: from the folder if there is one, and whole if there are several."""
        for folder in self._folders:
            for parent, folders, files in os.walk(folder):
                folders[:] = sorted(name for name in folders if not name.startswith("."))
                for path in (Path(parent, name) for name in sorted(files)):
                    if self._is_served(real := Path(os.path.realpath(path))) and real.is_file():
                        yield str(path if self._folders[1:] else path.relative_to(folder))

    def open(self, names: Sequence[str]) -> Document:
        """A file that has changed since it was last read is read again."""
        if not 0 < len(names) <= MOST_FILES:
            raise CrossfootError(
                f"Name from 1 to {MOST_FILES} files. list_files gives their names."
            )
        stamps = tuple(_stamp(path) for path in dict.fromkeys(map(self._path, names)))
        return self._joined(stamps) if stamps[1:] else self._report(stamps[0])

    def _path(self, name: str) -> Path:
        """The refusal is the same whether or not a file outside the folders exists."""
        places = () if "\0" in name else (folder / name for folder in self._folders)
        real = dict.fromkeys(Path(os.path.realpath(place)) for place in places)
        found = [path for path in real if self._is_served(path) and os.path.isfile(path)]
        if len(found) > 1:
            raise CrossfootError(f"Several folders have a {name!r}. Give its whole path.")
        if not found:
            raise CrossfootError(
                f"{name[:200]!r} is no report in the folders served. Use a name from list_files."
            )
        return found[0]

    def _is_served(self, real: Path) -> bool:
        """Hidden files, and those that are no reports, often hold keys and settings."""
        inner = (real.relative_to(f) for f in self._folders if real.is_relative_to(f))
        is_shown = any(not any(part.startswith(".") for part in path.parts) for path in inner)
        return is_shown and real.suffix.lower() in _REPORTS

    def _read(self, stamp: Stamp) -> Document:
        return read(stamp[0], encoding=self._encoding, decimal=self._decimal)

    def _join(self, stamps: tuple[Stamp, ...]) -> Document:
        names = [path.name for path, *_ in stamps]
        # Files of one name are told apart by their paths, which a document does not keep.
        return read(
            [s[0] if names.count(s[0].name) > 1 else self._report(s) for s in stamps],
            encoding=self._encoding,
            decimal=self._decimal,
        )


def _stamp(path: Path) -> Stamp:
    status = path.stat()
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns
