"""What the retriever hands to the generator."""

from dataclasses import dataclass

from crossfoot.document.model import Cell, Sentence


@dataclass(frozen=True, slots=True)
class Ranked:
    """A cell or a sentence, with the retriever's probability that it holds an operand."""

    item: Cell | Sentence
    probability: float


Evidence = tuple[Ranked, ...]
"""The likeliest first."""
