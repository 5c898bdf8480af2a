"""The fitted model that gives each candidate a probability, and one to "none of them".

It is linear: a weight for each trait of a candidate's parts, and a hashed one for each pair of a
cue of the question and a manner of a part. A hidden layer did no better, and was overconfident.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from crossfoot.modeling.folder import SHIPPED
from crossfoot.modeling.graph import Floats
from crossfoot.pipeline.records.search.candidates import Candidate
from crossfoot.pipeline.records.search.traits import Describer, Part

FILE = "searcher.npz"

Codes = NDArray[np.uint32]


@dataclass(frozen=True)
class Bags:
    """Lists of numbers, laid end to end. None is empty."""

    members: Codes
    starts: NDArray[np.int32]

    @classmethod
    def of(cls, lists: Sequence[Sequence[int]]) -> "Bags":
        starts = np.cumsum([0, *map(len, lists)], dtype=np.int32)
        return cls(np.fromiter(chain.from_iterable(lists), np.uint32, starts[-1]), starts[:-1])

    def sums(self, weights: Floats) -> Floats:
        return np.add.reduceat(weights[self.members], self.starts)

    def spread(self, each: Floats) -> Floats:
        """From a number for each bag, to that number for each of its members."""
        return np.repeat(each, np.diff(self.starts, append=len(self.members)))


@dataclass(frozen=True)
class Slate:
    """A question's candidates in numbers. The first stands for "none of them"."""

    cues: Codes
    traits: Bags
    """For each part."""
    manners: Bags
    choices: Bags
    """The parts of each choice of rows."""
    candidates: Bags
    """The other parts of each candidate."""
    chosen: NDArray[np.int32]
    """The choice of each."""


def encoded(describer: Describer, candidates: Sequence[Candidate]) -> Slate:
    """Names become hashes, and `Ranker.known` makes positions of those."""
    parts: dict[Part, int] = {describer.nothing(): 0, Part(()): 1}
    choices = {own: n for n, own in enumerate(dict.fromkeys(c.choice for c in candidates), 1)}

    def numbered(own: Iterable[Part]) -> list[int]:
        return [parts.setdefault(part, len(parts)) for part in own]

    of_choices = Bags.of([[1], *(numbered(choice.parts) for choice in choices)])
    of_candidates = Bags.of([[0], *(numbered(candidate.parts) for candidate in candidates)])
    return Slate(
        np.array([_hashed(f"cue {cue}") for cue in describer.cues()], np.uint32),
        Bags.of([[*map(_hashed, (*part.traits, *part.manners))] or [0] for part in parts]),
        Bags.of([[*map(_hashed, part.manners)] or [0] for part in parts]),
        of_choices,
        of_candidates,
        np.array([0, *(choices[candidate.choice] for candidate in candidates)], np.int32),
    )


@dataclass(frozen=True)
class Ranker:
    names: Codes
    """The hashes that it knows, rising. The first is 0, and stands for all the others."""
    plain: Floats
    crossed: Floats

    def probabilities(self, slate: Slate) -> Floats:
        return softmax(self.scores(self.known(slate)))

    def known(self, slate: Slate) -> Slate:
        def positions(hashes: Codes) -> Codes:
            found = np.searchsorted(self.names, hashes) % len(self.names)
            return np.where(self.names[found] == hashes, found, 0).astype(np.uint32)

        traits, manners = (
            replace(own, members=positions(own.members)) for own in (slate.traits, slate.manners)
        )
        cues = positions(slate.cues)
        return replace(slate, cues=cues[cues > 0], traits=traits, manners=manners)

    def pairs(self, cues: Codes, manners: Codes) -> Codes:
        """(cues, manners): positions in `crossed`, where 0 is for an unknown manner."""
        mixed = self.names[cues, None] * (self.names[manners] | 1) >> 8
        return np.asarray(mixed % len(self.crossed) * (manners > 0), np.uint32)

    def scores(self, slate: Slate) -> Floats:
        manners, places = np.unique(slate.manners.members, return_inverse=True)
        crossed = self.crossed[self.pairs(slate.cues, manners)].sum(0)[places]
        parts = slate.traits.sums(self.plain) + np.add.reduceat(crossed, slate.manners.starts)
        return slate.candidates.sums(parts) + slate.choices.sums(parts)[slate.chosen]

    def save(self, path: Path) -> None:
        """The pairs' weights are kept in eight bits, and the faintest not at all."""
        step = np.abs(self.crossed).max(keepdims=True) / 127
        crossed, plain = np.rint(self.crossed / step).astype(np.int8), self.plain.astype(np.float16)
        crossed[np.abs(crossed) <= 2] = 0
        np.savez_compressed(path, names=self.names, plain=plain, crossed=crossed, step=step)


@cache
def load_ranker() -> Ranker:
    with np.load(SHIPPED / FILE) as file:
        crossed = file["crossed"] * file["step"]
        return Ranker(file["names"], file["plain"].astype(np.float32), crossed)


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max())
    return np.asarray(powers / powers.sum(), np.float32)


@lru_cache(maxsize=1 << 16)
def _hashed(name: str) -> int:
    return crc32(name.encode())
