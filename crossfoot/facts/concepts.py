"""The concepts that the tagger knows: their names, and which of them stand in for each other."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

TAGGER = "tagger.npz"
"""The file that holds them with the tagger's weights, in the package or in a model folder."""
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")


@dataclass(frozen=True)
class Concepts:
    known: Sequence[str] = ()
    """The commonest first."""
    labels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What filers print for each, the commonest first."""
    alternatives: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Concepts that filers choose between for the same printed line."""
    homes: Mapping[str, str] = field(default_factory=dict)
    """The kind of table that most often prints each."""

    def names(self, concept: str) -> tuple[str, ...]:
        """Its own name in words, then the labels that filers print for it."""
        return tuple(dict.fromkeys((in_words(concept).lower(), *self.labels.get(concept, ()))))

    def chance(self, chances: Mapping[str, float], concept: str) -> float:
        """The probability of the concept or of an alternative to it."""
        others = sum(chances.get(other, 0.0) for other in self.alternatives.get(concept, ()))
        return min(chances.get(concept, 0.0) + others, 1.0)


def in_words(name: str) -> str:
    """ "Greater China Segment" for "aapl:GreaterChinaSegmentMember"."""
    return " ".join(_WORDS.findall(name.rpartition(":")[2].removesuffix("Member")))
