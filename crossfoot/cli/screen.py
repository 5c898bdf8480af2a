"""Standard output, in colour where it is a terminal."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

_PIPED_WIDTH = 160


class Screen(Console):
    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, emoji=False, highlight=False)
        if not self.is_terminal:
            self.width = _PIPED_WIDTH

    def show(self, lines: Iterable[Text]) -> None:
        for line in lines:
            self.print(line, soft_wrap=True)

    def on_broken_pipe(self) -> None:
        """Rich would exit with 1, which here means "not answered"."""
        raise BrokenPipeError
