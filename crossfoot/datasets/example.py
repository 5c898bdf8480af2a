"""A question with the program that answers it: the one thing that training learns from."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.grammar.syntax import Program, Reference


@dataclass(frozen=True)
class Example:
    id: str
    document: Document
    question: str
    program: Program | None
    """Operands are references, steps, constants, or literals of the question.

    None where the document cannot answer.
    """
    twins: Mapping[Reference, tuple[Reference, ...]] = field(default_factory=dict)
    """For a reference of the program, the other places that print the same figure."""
    kind: str = ""


class UnusableError(CrossfootError):
    """A question cannot be a training example. The message is the reason, as it is counted."""


@dataclass
class Examples:
    """What became of one data set."""

    name: str
    kept: list[Example] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """How many questions were left out, by reason."""

    def attempt(self, make: Callable[..., Example], *arguments: object) -> None:
        """Keeps `make(*arguments)`, or counts why there is no such example."""
        try:
            self.kept.append(make(*arguments))
        except UnusableError as reason:
            self.dropped[str(reason)] += 1
