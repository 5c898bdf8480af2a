"""Opens a data set's files, and keeps their training part away from the held-out pages."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from crossfoot.errors import CrossfootError

Record = dict[str, Any]
LEAK = "its table is also on a dev or test page"
_FEWEST_DIGITS = 24


class DatasetError(CrossfootError):
    """A data file cannot be read, or is not in its set's layout."""


def load(path: Path) -> Any:
    """The content of a JSON file, or the list of a JSON Lines file's records."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        if path.suffix == ".jsonl":
            return [json.loads(line) for line in text.split("\n") if line.strip()]
        return json.loads(text)
    except OSError as error:
        raise DatasetError(f"cannot read {path}: {error.strerror}; check the path") from None
    except (ValueError, RecursionError) as error:
        raise DatasetError(f"{path} is not JSON ({error}); download it again") from None


@contextmanager
def layout(name: str, path: Path) -> Iterator[None]:
    """Turns the failure of reading a field into a message that names the file."""
    try:
        yield
    except (KeyError, TypeError, AttributeError) as error:
        cause = f"a record has no {error}" if isinstance(error, KeyError) else str(error)
        raise DatasetError(
            f"{path} is not in {name}'s layout ({cause}); check the file and the name of the set"
        ) from error


class HeldOut:
    """The tables of the dev and test files that lie beside a training file.

    A table is known by its digits alone, since the sets print the same table in different ways.
    """

    def __init__(self, path: Path, tables: Callable[[Path], Iterable[object]]) -> None:
        beside = sorted(path.parent.glob("*.json*")) if "train" in path.name else []
        files = [file for file in beside if re.search("dev|test", file.name) and file != path]
        self._digits = {_digits(table) for file in files for table in tables(file)}

    def __contains__(self, table: object) -> bool:
        digits = _digits(table)
        return len(digits) >= _FEWEST_DIGITS and digits in self._digits


def _digits(table: object) -> str:
    return re.sub(r"<[^>]*>|\D", "", str(table))
