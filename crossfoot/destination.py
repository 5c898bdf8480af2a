"""Writing a file without destroying one.

A file is replaced only if Crossfoot wrote it and nobody has changed it since. That is known from a
record of the checksums of all that it has written, since most formats have no room for a seal.
"""

import hashlib
import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from crossfoot.errors import CrossfootError


@dataclass(frozen=True, slots=True)
class Destination:
    path: Path
    kind: str
    """Such as "page". Output of one kind never takes the place of another."""
    overwrite: bool = False

    def check(self, inputs: Iterable[Path | None] = ()) -> None:
        """Call it before the work, so that a refusal comes at once."""
        check_destination(self.path, inputs)
        if self.overwrite or not self.path.is_file() or not self.path.stat().st_size:
            return
        if not os.path.exists(self._receipt(self.path)):
            raise CrossfootError(
                f"{self.path} exists, and is not Crossfoot's own unedited {self.kind}. "
                "Name another file, or replace it with --overwrite."
            )

    @contextmanager
    def draft(self) -> Iterator[Path]:
        """A file to write in. It takes the destination's place whole, or not at all."""
        from tempfile import TemporaryDirectory

        if self.path.exists() and not self.path.is_file():
            yield self.path  # A pipe or a device holds nothing to lose.
            return
        target = self.path.resolve()
        with TemporaryDirectory(prefix=".crossfoot-", dir=target.parent) as folder:
            draft = Path(folder, self.path.name)
            yield draft
            self.check()  # It may have been edited while the work went on.
            receipt = self._receipt(draft)
            with suppress(OSError):  # Without a receipt, the next run only has to ask.
                receipt.parent.mkdir(parents=True, exist_ok=True)
                receipt.touch()
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)

    def write_text(self, text: str) -> None:
        with self.draft() as draft:
            draft.write_text(text, encoding="utf-8")

    def _receipt(self, file: Path) -> Path:
        return state_folder() / "written" / self.kind.replace(" ", "-") / checksum(file)


def check_destination(path: Path, inputs: Iterable[Path | None]) -> None:
    """Refuses a place that cannot take a file, and any of `inputs`, under whatever name."""
    if path.is_dir():
        raise CrossfootError(f"{path} is a folder. Name a file to write.")
    if not path.parent.is_dir():
        raise CrossfootError(f"There is no folder {path.parent} to write in. Create it first.")
    if any(_same_file(path, source) for source in inputs if source):
        raise CrossfootError(f"{path} is one of the inputs. Name another file to write.")
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise CrossfootError(f"{path} is in a read-only place. Name another file to write.")


def checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def state_folder() -> Path:
    """Where Crossfoot keeps what it remembers between runs."""
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    return Path(state, "crossfoot")


def _same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return os.path.abspath(first) == os.path.abspath(second)
