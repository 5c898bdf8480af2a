"""The check that comes before anything is written."""

import os
from collections.abc import Iterable
from pathlib import Path

from crossfoot.errors import CrossfootError


def check_destination(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuses a place that cannot take a file, and any of `inputs`, under whatever name."""
    if path.is_dir():
        raise CrossfootError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise CrossfootError(f"There is no folder {path.parent} to write in. Create it first.")
    if any(_same_file(path, source) for source in inputs if source):
        raise CrossfootError(f"{path} is one of the inputs. Name another file to write.")


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return os.path.abspath(first) == os.path.abspath(second)
