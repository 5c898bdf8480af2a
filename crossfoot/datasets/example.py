"""A question with the program that answers it: the one thing that training learns from."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from crossfoot.document.model import Document
from crossfoot.errors import CrossfootError
from crossfoot.grammar.syntax import Program, Reference
from crossfoot.question.frame import Frame


@dataclass(frozen=True)
class LookUp:
    """One of the things that a question names, as the retriever is asked for it."""

    frame: Frame
    figures: tuple[tuple[Reference, ...], ...]
    """For each figure wanted, the places that print it. Empty if the report lacks it."""


@dataclass(frozen=True)
class Labelled:
    """A question for the frame's network. A label is the set of right values; None if unknown."""

    text: str
    roles: Sequence[frozenset[int] | None]
    """For each character."""
    senses: Sequence[tuple[int, int, str | None]]
    """Character offsets, and what those words name."""
    choices: Sequence[frozenset[int] | None]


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
    look_ups: tuple[LookUp, ...] = ()
    frame: Frame | None = None
    """What its writer meant, for a generated question."""
    answers: tuple[str, ...] = ()
    """Where a set gives these and no program. They teach the searcher and the judge."""


class UnusableError(CrossfootError):
    """A question cannot be a training example. The message is the reason, as it is counted."""


@dataclass
class Examples:
    """What became of one data set."""

    name: str
    kept: list[Example] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)
    """How many questions were left out, by reason."""

    def extend(self, other: "Examples") -> None:
        self.kept += other.kept
        self.dropped += other.dropped

    def attempt(self, make: Callable[..., Example], *arguments: object) -> None:
        """Keeps `make(*arguments)`, or counts why there is no such example."""
        try:
            self.kept.append(make(*arguments))
        except UnusableError as reason:
            self.dropped[str(reason)] += 1
